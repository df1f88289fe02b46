//! From a space to the graph of its reachable states.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::run::{Halting, Run};
use super::store::Index;
use super::{Budget, Cost, Counts, Limit, Observer, Space, StateGraph, Stop};

/// The states in breadth-first order from the start, which is number 0, and the moves between them.
#[derive(Clone)]
pub(crate) struct Explored<State, Cost> {
    pub(crate) states: Vec<State>,
    pub(crate) graph: StateGraph,
    /// The number of states whose moves are known. After a stop, the rest have none in the graph.
    pub(crate) expanded: usize,
    /// The least cost of each edge, or of all edges alike.
    costs: Costs<Cost>,
    pub(crate) stop: Option<Stop<State, Cost>>,
    pub(crate) counts: Counts,
}

#[derive(Clone)]
enum Costs<Cost> {
    All(Cost),
    Each(Vec<Cost>),
}

/// The cheapest known way from a state to a goal.
#[derive(Clone, Copy)]
pub(crate) struct Way<Cost> {
    pub(crate) cost: Cost,
    /// The next state on it; `None` at a goal.
    pub(crate) next: Option<u32>,
}

/// Follows every move from `start`, whatever the goal and the heuristic.
pub(crate) fn explore<S: Space>(
    space: &mut S,
    start: S::State,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<Explored<S::State, S::Cost>, S::Error> {
    let costs = space.unit_move().map_or(Costs::Each(Vec::new()), |(_, cost)| Costs::All(cost));
    let mut run = Run::new(space, &start, budget, observer);
    run.is_blind = true;
    let graph = StateGraph { firsts: vec![0], ends: Vec::new() };
    let mut explored = Explored { states: vec![start], graph, expanded: 0, costs, stop: None, counts: run.counts() };
    let result = spread(&mut run, &mut explored);
    explored.graph.firsts.resize(explored.states.len() + 1, explored.graph.ends.len());
    explored.counts = run.counts();
    explored.stop = result.err().map(|halt| run.stop(halt)).transpose()?;
    Ok(explored)
}

fn spread<S: Space>(run: &mut Run<S>, explored: &mut Explored<S::State, S::Cost>) -> Halting<(), S> {
    let Explored { states, graph, expanded, costs, .. } = explored;
    let (mut index, mut steps, mut row) = (Index::new(run.space), Vec::new(), Vec::new());
    index.reserve(1, |number| &states[number], &mut run.meter)?;
    index.set(index.find(&states[0], |number| &states[number]), 0);
    while let Some(state) = states.get(*expanded) {
        run.expand(state, S::Cost::ZERO, S::Cost::ZERO, &mut steps)?;
        index.reserve(steps.len(), |number| &states[number], &mut run.meter)?;
        run.meter.reserve(states, steps.len())?;
        run.meter.reserve(&mut graph.ends, steps.len())?;
        // Also for the states that a stop would leave unexpanded.
        run.meter.reserve(&mut graph.firsts, states.len() + steps.len() - *expanded)?;
        if let Costs::Each(costs) = costs {
            run.meter.reserve(costs, steps.len())?;
        }
        steps.iter().for_each(|step| index.prefetch(&step.state));
        for step in steps.drain(..) {
            let slot = index.find(&step.state, |number| &states[number]);
            let number = slot.number.unwrap_or(states.len() as u32);
            if slot.number.is_none() {
                index.set(slot, number);
                states.push(step.state);
            }
            row.push((number, step.cost));
        }
        row.sort_by(|left, right| left.0.cmp(&right.0).then_with(|| left.1.rank().cmp(&right.1.rank())));
        row.dedup_by_key(|&mut (number, _)| number);
        if let Costs::Each(costs) = costs {
            costs.extend(row.iter().map(|&(_, cost)| cost));
        }
        graph.ends.extend(row.drain(..).map(|(number, _)| number));
        graph.firsts.push(graph.ends.len());
        *expanded += 1;
        run.states = states.len();
    }
    Ok(())
}

impl<State, C: Cost> Explored<State, C> {
    /// The same graph with its states in another form. Where `allows` gives a limit, only the part before it is kept.
    pub(crate) fn convert<Other, Context>(
        self,
        context: &mut Context,
        convert: impl Fn(&mut Context, &State) -> Other,
        allows: impl Fn(&Context) -> Result<(), Limit>,
    ) -> Explored<Other, C> {
        /// How many states are converted between two looks at the limits.
        const STRIDE: usize = 256;
        let Self { states: originals, mut graph, mut expanded, costs, stop, mut counts } = self;
        let mut stop = stop.map(|Stop { limit, lower_bound, recent }| Stop {
            limit,
            lower_bound,
            recent: convert(context, &recent),
        });
        let mut states = Vec::with_capacity(originals.len());
        for stride in originals.chunks(STRIDE) {
            if let (Err(limit), false) = (allows(context), states.is_empty()) {
                stop = Some(Stop { limit, lower_bound: None, recent: convert(context, &stride[0]) });
                break;
            }
            states.extend(stride.iter().map(|state| convert(context, state)));
        }
        if states.len() < originals.len() {
            let leaves =
                |&state: &u32| graph.successors(state).last().is_some_and(|&next| next as usize >= states.len());
            expanded = (0..expanded.min(states.len()) as u32).take_while(|state| !leaves(state)).count();
            graph.ends.truncate(graph.firsts[expanded]);
            graph.firsts.truncate(expanded + 1);
            graph.firsts.resize(states.len() + 1, graph.ends.len());
            (counts.states, counts.expanded) = (states.len() as u64, expanded as u64);
        }
        Explored { states, graph, expanded, costs, stop, counts }
    }

    pub(crate) fn cost(&self, edge: usize) -> C {
        match &self.costs {
            Costs::All(cost) => *cost,
            Costs::Each(costs) => costs[edge],
        }
    }

    /// Each state's way to the nearest of `goals`, by Dijkstra's algorithm on `reversed`, this graph's reverse.
    pub(crate) fn ways_to(&self, goals: &[u32], reversed: &StateGraph) -> Vec<Option<Way<C>>> {
        let mut ways = vec![None; self.states.len()];
        goals.iter().for_each(|&goal| ways[goal as usize] = Some(Way { cost: C::ZERO, next: None }));
        let mut queue: BinaryHeap<_> = goals.iter().map(|&goal| Reverse((C::ZERO.rank(), goal))).collect();
        while let Some(Reverse((rank, state))) = queue.pop() {
            let Some(way) = ways[state as usize].filter(|way| way.cost.rank() == rank) else { continue };
            for &before in reversed.successors(state) {
                let step = match self.costs {
                    Costs::All(cost) => Some(cost),
                    Costs::Each(_) => self.graph.edge(before, state).map(|edge| self.cost(edge)),
                };
                let Some(cost) = step.and_then(|step| step.plus(way.cost)) else { continue };
                if ways[before as usize].is_none_or(|known| cost.rank() < known.cost.rank()) {
                    ways[before as usize] = Some(Way { cost, next: Some(state) });
                    queue.push(Reverse((cost.rank(), before)));
                }
            }
        }
        ways
    }
}
