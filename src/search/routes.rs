//! All the shortest paths: counted without being listed, or listed one at a time.

use std::collections::VecDeque;
use std::mem::take;

use num_bigint::BigUint;

use super::best_first::{BestFirst, Order};
use super::run::{Halting, Run};
use super::{Budget, Cost, Observer, Path, ReportOf, Space};

/// The moves that lie on shortest paths. A path is a sequence of states that ends at the first goal it meets.
#[derive(Clone, Debug)]
pub(crate) struct Routes<State, Action, Cost> {
    /// The start is the first.
    states: Vec<State>,
    /// The moves into each state, ordered by that state, and with the one that the search came by first.
    arrivals: Vec<Arrival<Action>>,
    /// Where each state's arrivals begin, and where the last one's end.
    firsts: Vec<usize>,
    goals: Vec<u32>,
    cost: Cost,
}

#[derive(Clone, Debug)]
struct Arrival<Action> {
    to: u32,
    from: u32,
    action: Action,
}

pub(crate) type RoutesOf<S> = Routes<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;

/// Runs best-first search on past the first goal, until nothing in the queue can tie with it.
pub(crate) fn find_routes<S: Space>(
    space: &mut S,
    start: S::State,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<ReportOf<RoutesOf<S>, S>, S::Error> {
    let mut run = Run::new(space, &start, budget, observer);
    let result = search(&mut run, start);
    run.report(result)
}

fn search<S: Space>(run: &mut Run<S>, start: S::State) -> Halting<Option<RoutesOf<S>>, S> {
    let mut search = BestFirst::new(run, start, Order::Total)?;
    let (mut ties, mut goals, mut least) = (Vec::new(), Vec::new(), None::<S::Cost>);
    while let Some(best) = search.next(run) {
        if least.is_some_and(|least| best.key.0 > least.rank()) {
            break;
        }
        let node = search.node(&best);
        if !run.is_goal(&node.state)? {
            search.expand(run, &best, |run, to, action| {
                run.meter.push(&mut ties, Arrival { to, from: best.node, action: action.clone() })
            })?;
            continue;
        }
        // Only a heuristic that is not 0 at the goals brings them out of order.
        if least.is_none_or(|least| node.cost.rank() < least.rank()) {
            least = Some(node.cost);
            goals.clear();
        }
        if least.is_some_and(|least| node.cost.rank() == least.rank()) {
            run.meter.push(&mut goals, best.node)?;
        }
    }
    let Some(cost) = least else { return Ok(None) };

    // Walk back from the goals, and number afresh the nodes that are met.
    let nodes = &search.tree.nodes;
    ties.sort_by_key(|tie| (tie.to, tie.from));
    ties.dedup_by_key(|tie| (tie.to, tie.from));
    let mut routes = Routes { states: Vec::new(), arrivals: Vec::new(), firsts: vec![0], goals, cost };
    let (mut met, mut numbers) = (Vec::new(), Vec::new());
    run.meter.reserve(&mut met, nodes.len())?;
    run.meter.reserve(&mut numbers, nodes.len())?;
    numbers.resize(nodes.len(), u32::MAX);
    let mut number_of = |node: u32, met: &mut Vec<u32>| {
        if numbers[node as usize] == u32::MAX {
            numbers[node as usize] = met.len() as u32;
            met.push(node);
        }
        numbers[node as usize]
    };
    number_of(0, &mut met);
    routes.goals.iter_mut().for_each(|goal| *goal = number_of(*goal, &mut met));
    while let Some(&old) = met.get(routes.states.len()) {
        let (node, to) = (&nodes[old as usize], routes.states.len() as u32);
        let first = node.action.as_ref().map(|action| (node.parent, action));
        let others = ties[ties.partition_point(|tie| tie.to < old)..].iter().take_while(|tie| tie.to == old);
        let others = others.filter(|tie| first.is_none() || tie.from != node.parent);
        for (from, action) in first.into_iter().chain(others.map(|tie| (tie.from, &tie.action))) {
            let arrival = Arrival { to, from: number_of(from, &mut met), action: action.clone() };
            run.meter.push(&mut routes.arrivals, arrival)?;
        }
        run.meter.push(&mut routes.firsts, routes.arrivals.len())?;
        run.meter.push(&mut routes.states, node.state.clone())?;
    }
    Ok(Some(routes))
}

impl<State: Clone, Action: Clone, C: Cost> Routes<State, Action, C> {
    /// The number of shortest paths or, where free moves form a cycle and make it endless, a state on that cycle.
    pub(crate) fn count(&self) -> Result<BigUint, State> {
        // A state's count of ways to a goal is whole once all its moves are in. It is then passed back and dropped.
        let mut moves_left = vec![0u32; self.states.len()];
        self.arrivals.iter().for_each(|arrival| moves_left[arrival.from as usize] += 1);
        let mut ways = vec![BigUint::ZERO; self.states.len()];
        self.goals.iter().for_each(|&goal| ways[goal as usize] = BigUint::from(1u8));
        let mut whole: VecDeque<_> = self.goals.iter().map(|&goal| goal as usize).collect();
        while let Some(state) = whole.pop_front() {
            let count = take(&mut ways[state]);
            if state == 0 {
                return Ok(count);
            }
            for arrival in &self.arrivals[self.firsts[state]..self.firsts[state + 1]] {
                let from = arrival.from as usize;
                ways[from] += &count;
                moves_left[from] -= 1;
                if moves_left[from] == 0 {
                    whole.push_back(from);
                }
            }
        }
        // Each state that is not whole has a move to another such, so following them ends in a cycle.
        let mut onward = vec![0; self.states.len()];
        for arrival in self.arrivals.iter().filter(|arrival| moves_left[arrival.to as usize] > 0) {
            onward[arrival.from as usize] = arrival.to as usize;
        }
        Err(self.states[(0..self.states.len()).fold(0, |state, _| onward[state])].clone())
    }

    /// The shortest paths that repeat no state. The first is the one that best-first search finds.
    pub(crate) fn paths(&self) -> impl Iterator<Item = Path<State, Action, C>> {
        let mut goals = self.goals.iter();
        // From a goal backwards: each state, with the place of the next arrival to try.
        let mut trail: Vec<(usize, usize)> = Vec::new();
        let mut is_on_trail = vec![false; self.states.len()];
        std::iter::from_fn(move || {
            loop {
                let state = match trail.last_mut() {
                    None => *goals.next()? as usize,
                    Some((state, next)) if *next == self.firsts[*state + 1] => {
                        is_on_trail[*state] = false;
                        trail.pop();
                        continue;
                    }
                    Some((_, next)) => {
                        *next += 1;
                        self.arrivals[*next - 1].from as usize
                    }
                };
                if state == 0 {
                    return Some(self.path_along(&trail));
                }
                if !std::mem::replace(&mut is_on_trail[state], true) {
                    trail.push((state, self.firsts[state]));
                }
            }
        })
    }

    /// The same paths, over another form of the states and actions.
    pub(crate) fn map<Context, NewState, NewAction>(
        self,
        context: &mut Context,
        state: impl Fn(&mut Context, &State) -> NewState,
        action: impl Fn(&mut Context, &Action) -> NewAction,
    ) -> Routes<NewState, NewAction, C> {
        let states = self.states.iter().map(|old| state(context, old)).collect();
        let arrival =
            |old: &Arrival<Action>| Arrival { to: old.to, from: old.from, action: action(context, &old.action) };
        let arrivals = self.arrivals.iter().map(arrival).collect();
        Routes { states, arrivals, firsts: self.firsts, goals: self.goals, cost: self.cost }
    }

    fn path_along(&self, trail: &[(usize, usize)]) -> Path<State, Action, C> {
        let states = std::iter::once(0).chain(trail.iter().rev().map(|&(state, _)| state));
        Path {
            states: states.map(|state| self.states[state].clone()).collect(),
            actions: trail.iter().rev().map(|&(_, next)| self.arrivals[next - 1].action.clone()).collect(),
            cost: self.cost,
        }
    }
}
