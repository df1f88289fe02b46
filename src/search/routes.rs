//! All the shortest paths: counted without being listed, or listed one at a time.

use std::collections::VecDeque;
use std::mem::take;

use num_bigint::BigUint;

use super::best_first::{BestFirst, Order};
use super::run::{Halting, Run};
use super::store::Tree;
use super::{Budget, Cost, Limit, Observer, Path, ReportOf, Space, Starts};

/// The limits are checked once in this many steps.
const PERIOD: usize = 256;

/// The moves that lie on shortest paths. A path is a sequence of states that ends at the first goal it meets.
#[derive(Clone, Debug)]
pub(crate) struct Routes<State, Action, Cost> {
    states: Vec<State>,
    /// The moves into each state, ordered by that state, and with the one that the search came by first.
    arrivals: Vec<Arrival<Action>>,
    /// Where each state's arrivals begin, and where the last one's end.
    firsts: Vec<usize>,
    /// The rank of the cost of reaching each state.
    ranks: Vec<i128>,
    /// In rising order.
    starts: Vec<u32>,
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
///
/// `is_tie` says whether two costs count as equal, which sums of floats may do although they were rounded apart.
pub(crate) fn find_routes<S: Space>(
    space: &mut S,
    starts: impl Into<Starts<S::State>>,
    is_tie: impl Fn(S::Cost, S::Cost) -> bool,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<ReportOf<RoutesOf<S>, S>, S::Error> {
    let starts = starts.into();
    let mut run = Run::new(space, starts.first(), budget, observer);
    let result = search(&mut run, &starts, is_tie);
    run.report(result)
}

fn search<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    is_tie: impl Fn(S::Cost, S::Cost) -> bool,
) -> Halting<Option<RoutesOf<S>>, S> {
    let mut search = BestFirst::new(run, starts, Order::Total)?;
    let (mut ties, mut goals, mut least) = (Vec::new(), Vec::new(), None::<S::Cost>);
    while let Some(best) = search.next(run) {
        let node = search.node(&best);
        let may_tie = |least| node.cost.plus(best.estimate).is_some_and(|total| is_tie(total, least));
        if least.is_some_and(|least| best.key.0 > least.rank() && !may_tie(least)) {
            break;
        }
        if !run.is_goal(&node.state)? {
            search.expand(run, &best, |run, (to, known_cost), (action, cost)| match is_tie(known_cost, cost) {
                true => run.meter.push(&mut ties, Arrival { to, from: best.node, action: action.clone() }),
                false => Ok(()),
            })?;
            continue;
        }
        // Only a heuristic that is not 0 at the goals brings them out of order.
        if least.is_none_or(|least| node.cost.rank() < least.rank() && !is_tie(node.cost, least)) {
            least = Some(node.cost);
            goals.clear();
        }
        if least.is_some_and(|least| is_tie(node.cost, least)) {
            run.meter.push(&mut goals, best.node)?;
        }
    }
    let Some(cost) = least else { return Ok(None) };
    let tree = &search.tree;
    // A node that was superseded by a mere rounding is the same as the one that took its place.
    let latest = |number: u32| {
        let node = &tree.nodes[number as usize];
        let latest = node.is_superseded.then(|| tree.find(&node.state).number).flatten();
        latest.filter(|&latest| is_tie(node.cost, tree.nodes[latest as usize].cost)).unwrap_or(number)
    };
    for (to, node) in (0..).zip(&tree.nodes).filter(|&(number, _)| latest(number) != number) {
        if let Some(action) = node.action.clone() {
            run.meter.push(&mut ties, Arrival { to, from: node.parent, action })?;
        }
    }
    ties.iter_mut().for_each(|tie| (tie.to, tie.from) = (latest(tie.to), latest(tie.from)));
    Ok(Some(walk_back(run, tree, ties, &goals, cost, latest)?))
}

/// Goes back from the goals by parents and ties, and numbers afresh the nodes that are met.
fn walk_back<S: Space>(
    run: &mut Run<S>,
    tree: &Tree<S>,
    mut ties: Vec<Arrival<S::Action>>,
    goals: &[u32],
    cost: S::Cost,
    latest: impl Fn(u32) -> u32,
) -> Result<RoutesOf<S>, Limit> {
    let (nodes, meter) = (&tree.nodes, &mut run.meter);
    ties.sort_by_key(|tie| (tie.to, tie.from));
    ties.dedup_by_key(|tie| (tie.to, tie.from));
    let (mut met, mut numbers) = (Vec::new(), Vec::new());
    meter.reserve(&mut met, nodes.len())?;
    meter.reserve(&mut numbers, nodes.len())?;
    numbers.resize(nodes.len(), u32::MAX);
    let mut number_of = |node: u32, met: &mut Vec<u32>| {
        if numbers[node as usize] == u32::MAX {
            numbers[node as usize] = met.len() as u32;
            met.push(node);
        }
        numbers[node as usize]
    };
    goals.iter().for_each(|&goal| _ = number_of(latest(goal), &mut met));
    let (states, arrivals, ranks, starts) = Default::default();
    let goals = (0..met.len() as u32).collect();
    let mut routes = Routes { states, arrivals, firsts: vec![0], ranks, starts, goals, cost };
    while let Some(&old) = met.get(routes.states.len()) {
        let (node, to) = (&nodes[old as usize], routes.states.len() as u32);
        if routes.states.len().is_multiple_of(PERIOD) {
            meter.check()?;
        }
        let first = node.action.as_ref().map(|action| (latest(node.parent), action));
        let others = ties[ties.partition_point(|tie| tie.to < old)..].iter().take_while(|tie| tie.to == old);
        let others = others.filter(|tie| first.is_none_or(|(parent, _)| tie.from != parent));
        for (from, action) in first.into_iter().chain(others.map(|tie| (tie.from, &tie.action))) {
            meter
                .push(&mut routes.arrivals, Arrival { to, from: number_of(from, &mut met), action: action.clone() })?;
        }
        if first.is_none() {
            meter.push(&mut routes.starts, to)?;
        }
        meter.push(&mut routes.firsts, routes.arrivals.len())?;
        meter.push(&mut routes.ranks, node.cost.rank())?;
        meter.push(&mut routes.states, node.state.clone())?;
    }
    Ok(routes)
}

impl<State: Clone, Action: Clone, C: Cost> Routes<State, Action, C> {
    /// Every state that lies on a shortest path, nearest to the start first.
    pub(crate) fn states(&self) -> impl Iterator<Item = &State> {
        let mut order: Vec<usize> = (0..self.states.len()).rev().collect();
        order.sort_by_key(|&state| self.ranks[state]);
        order.into_iter().map(|state| &self.states[state])
    }

    /// The number of shortest paths or, where free moves form a cycle and make it endless, a state on that cycle.
    pub(crate) fn count(&self, budget: &Budget) -> Result<Result<BigUint, State>, Limit> {
        // A state's count of ways to a goal is whole once all its moves are in. It is then passed back and dropped.
        let mut moves_left = vec![0u32; self.states.len()];
        self.arrivals.iter().for_each(|arrival| moves_left[arrival.from as usize] += 1);
        let (mut ways, mut total) = (vec![BigUint::ZERO; self.states.len()], BigUint::ZERO);
        self.goals.iter().for_each(|&goal| ways[goal as usize] = BigUint::from(1u8));
        let mut whole: VecDeque<_> = self.goals.iter().map(|&goal| goal as usize).collect();
        while let Some(state) = whole.pop_front() {
            if state.is_multiple_of(PERIOD) {
                budget.check()?;
            }
            let count = take(&mut ways[state]);
            if self.is_start(state) {
                total += &count;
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
        let Some(&start) = self.starts.iter().find(|&&start| moves_left[start as usize] > 0) else {
            return Ok(Ok(total));
        };
        // Each state that is not whole has a move to another such, so following them ends in a cycle.
        let mut onward = vec![0; self.states.len()];
        for arrival in self.arrivals.iter().filter(|arrival| moves_left[arrival.to as usize] > 0) {
            onward[arrival.from as usize] = arrival.to as usize;
        }
        Ok(Err(self.states[(0..self.states.len()).fold(start as usize, |state, _| onward[state])].clone()))
    }

    /// The path that best-first search finds.
    pub(crate) fn first_path(&self) -> Path<State, Action, C> {
        let (mut trail, mut state) = (Vec::new(), self.goals[0] as usize);
        while !self.is_start(state) {
            trail.push((state, self.firsts[state] + 1));
            state = self.arrivals[self.firsts[state]].from as usize;
        }
        self.path_along(state, &trail)
    }

    /// The shortest paths that repeat no state, beginning with [`Routes::first_path`]. Free moves can make the wait for
    /// the next one long, so a limit may come in its place.
    pub(crate) fn paths(&self, budget: &Budget) -> impl Iterator<Item = Result<Path<State, Action, C>, Limit>> {
        let (mut goals, mut steps) = (self.goals.iter(), 0_usize);
        // From a goal backwards: each state, with the place of the next arrival to try.
        let mut trail: Vec<(usize, usize)> = Vec::new();
        let mut is_on_trail = vec![false; self.states.len()];
        std::iter::from_fn(move || {
            loop {
                steps += 1;
                if let Some(Err(limit)) = steps.is_multiple_of(PERIOD).then(|| budget.check()) {
                    return Some(Err(limit));
                }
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
                if is_on_trail[state] {
                    continue;
                }
                let path = self.is_start(state).then(|| self.path_along(state, &trail));
                // Free moves may lead to one start from another.
                if path.is_none() || self.starts.len() > 1 {
                    is_on_trail[state] = true;
                    trail.push((state, self.firsts[state]));
                }
                if let Some(path) = path {
                    return Some(Ok(path));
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
        let Self { states, arrivals, firsts, ranks, starts, goals, cost } = self;
        let states = states.iter().map(|old| state(context, old)).collect();
        let arrival =
            |old: &Arrival<Action>| Arrival { to: old.to, from: old.from, action: action(context, &old.action) };
        Routes { states, arrivals: arrivals.iter().map(arrival).collect(), firsts, ranks, starts, goals, cost }
    }

    fn is_start(&self, state: usize) -> bool {
        self.starts.binary_search(&(state as u32)).is_ok()
    }

    fn path_along(&self, start: usize, trail: &[(usize, usize)]) -> Path<State, Action, C> {
        let states = std::iter::once(start).chain(trail.iter().rev().map(|&(state, _)| state));
        Path {
            states: states.map(|state| self.states[state].clone()).collect(),
            actions: trail.iter().rev().map(|&(_, next)| self.arrivals[next - 1].action.clone()).collect(),
            cost: self.cost,
            totals: Vec::new(),
        }
    }
}
