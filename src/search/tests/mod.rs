//! The algorithms against plain restatements of what they promise.

mod limits;
mod many;
mod order;
mod shortest;

use std::convert::Infallible;

use super::{Budget, Ending, PathOf, ReportOf, Space, Step, StepOf, Strategy, find_path};

/// How a [`Map`] lets its states be stored.
const HASHED: u8 = 0;
const CODED: u8 = 1;
const DENSE: u8 = 2;

/// An explicit graph whose actions are the places of the moves in their state's list.
#[derive(Clone, Debug)]
struct Map<const STORAGE: u8> {
    moves: Vec<Vec<(usize, u32)>>,
    estimates: Vec<u32>,
    goals: Vec<usize>,
    is_unit: bool,
}

impl Map<HASHED> {
    /// With free moves, loops and repeated moves, and estimates up to `most_estimate` that follow no rule.
    fn random(seed: u64, most_states: usize, is_unit: bool, most_estimate: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let states = random.usize(1..=most_states);
        let costs = if is_unit { 1..2 } else { random.u32(0..2)..random.u32(3..9) };
        let mut moves_of_one =
            || (0..random.usize(0..6)).map(|_| (random.usize(..states), random.u32(costs.clone()))).collect();
        Self {
            moves: (0..states).map(|_| moves_of_one()).collect(),
            estimates: (0..states).map(|_| random.u32(0..=most_estimate)).collect(),
            goals: (0..random.usize(0..3)).map(|_| random.usize(..states)).collect(),
            is_unit,
        }
    }

    /// A square grid with four moves of cost 1, no goal and no heuristic.
    fn grid(side: usize) -> Self {
        let moves_of = |cell: usize| {
            let (row, column) = (cell / side, cell % side);
            let ends =
                [(row + 1, column), (row, column + 1), (row.wrapping_sub(1), column), (row, column.wrapping_sub(1))];
            ends.into_iter().filter(|&(row, column)| row.max(column) < side).map(|(r, c)| (r * side + c, 1)).collect()
        };
        let cells = side * side;
        Self { moves: (0..cells).map(moves_of).collect(), estimates: vec![0; cells], goals: Vec::new(), is_unit: true }
    }

    fn stored<const STORAGE: u8>(&self) -> Map<STORAGE> {
        let Self { moves, estimates, goals, is_unit } = self.clone();
        Map { moves, estimates, goals, is_unit }
    }

    /// The cost from `start` to each state, by Bellman and Ford.
    fn costs_from(&self, start: usize) -> Vec<Option<u32>> {
        let mut costs = vec![None; self.moves.len()];
        costs[start] = Some(0);
        loop {
            let before = costs.clone();
            for (from, moves) in self.moves.iter().enumerate() {
                for &(to, cost) in moves {
                    costs[to] = costs[to].into_iter().chain(costs[from].map(|sum| sum + cost)).min();
                }
            }
            if costs == before {
                return costs;
            }
        }
    }

    fn least_cost(&self, start: usize) -> Option<u32> {
        let costs = self.costs_from(start);
        self.goals.iter().filter_map(|&goal| costs[goal]).min()
    }

    /// Lowers the estimates until none is too high. They may still be inconsistent.
    fn admissible(mut self) -> Self {
        for state in 0..self.moves.len() {
            self.estimates[state] = self.estimates[state].min(self.least_cost(state).unwrap_or(u32::MAX));
        }
        self
    }

    /// Checks that `path` takes real moves from state 0 to a goal, at the cost that it claims.
    fn assert_real(&self, path: &PathOf<Self>) {
        assert_eq!((path.states[0], path.states.len()), (0, path.actions.len() + 1));
        assert!(self.goals.contains(path.states.last().unwrap()));
        let cost_of = |(ends, &action): (&[usize], &usize)| {
            let mut moves = self.moves[ends[0]].iter().enumerate();
            moves.find(|&(place, &(to, _))| to == ends[1] && (self.is_unit || place == action)).unwrap().1.1
        };
        assert_eq!(path.states.windows(2).zip(&path.actions).map(cost_of).sum::<u32>(), path.cost);
    }
}

impl<const STORAGE: u8> Map<STORAGE> {
    fn search(&mut self, strategy: Strategy, budget: &Budget) -> ReportOf<PathOf<Self>, Self> {
        let mut report = find_path(self, 0, strategy, budget, &mut ()).unwrap();
        report.counts.memory = 0;
        if let Ending::Found(path) = &mut report.ending {
            assert!(std::mem::take(&mut path.totals).last().is_none_or(|&total| total == path.cost));
        }
        report
    }
}

fn found<T, State, Cost>(ending: Ending<T, State, Cost>) -> Option<T> {
    match ending {
        Ending::Found(found) => Some(found),
        Ending::Unreachable => None,
        Ending::Stopped(stop) => panic!("stopped at {:?}", stop.limit),
    }
}

impl<const STORAGE: u8> Space for Map<STORAGE> {
    type State = usize;
    type Action = usize;
    type Cost = u32;
    type Error = Infallible;

    fn steps(
        &mut self,
        &state: &usize,
        estimate: Option<u32>,
        steps: &mut Vec<StepOf<Self>>,
    ) -> Result<(), Infallible> {
        assert!(estimate.is_none_or(|estimate| estimate == self.estimates[state]));
        for (place, &(state, cost)) in self.moves[state].iter().enumerate() {
            let estimate = (STORAGE == CODED && estimate.is_some()).then(|| self.estimates[state]);
            steps.push(Step { state, action: if self.is_unit { 0 } else { place }, cost, estimate });
        }
        Ok(())
    }

    fn neighbours(&mut self, &state: &usize, states: &mut Vec<usize>) -> Result<(), Infallible> {
        states.extend(self.moves[state].iter().map(|&(to, _)| to));
        Ok(())
    }

    fn estimate(&mut self, &state: &usize) -> Result<u32, Infallible> {
        Ok(self.estimates[state])
    }

    fn is_goal(&mut self, state: &usize) -> Result<bool, Infallible> {
        Ok(self.goals.contains(state))
    }

    fn unit_move(&self) -> Option<(usize, u32)> {
        self.is_unit.then_some((0, 1))
    }

    fn is_blind(&self) -> bool {
        self.estimates.iter().all(|&estimate| estimate == 0)
    }

    fn code(&state: &usize) -> Option<u64> {
        // Spread out, so that an array for them pays only once the search has grown.
        (STORAGE != HASHED).then_some(state as u64 * 37)
    }

    fn dense_size(&self) -> Option<usize> {
        (STORAGE == DENSE).then_some(self.moves.len() * 37)
    }
}
