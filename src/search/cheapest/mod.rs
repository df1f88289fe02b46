//! The cheapest few paths that repeat no state.
//!
//! A* runs on past the first goal and keeps every move that it sees. Where the heuristic never overestimates, a path
//! that leaves this network costs at least the lowest total in the queue. So the paths within the network that cost no
//! more than that are the cheapest of all, and [`yen`] lists them. If they are too few, the network grows by half and
//! they are listed again. Each state is expanded once, and the space may be endless.

mod yen;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::run::{Halting, Run, add};
use super::store::Index;
use super::{Budget, Cost, Counts, Limit, Observer, Path, PathOf, Space, Starts, StepOf, Stop};
use yen::{Edge, Network, Vertex};

pub(crate) struct Cheapest<S: Space> {
    /// In order of cost. Without a stop, there are fewer than were asked for only if there are no more.
    pub(crate) paths: Vec<PathOf<S>>,
    pub(crate) stop: Option<Stop<S::State, S::Cost>>,
    pub(crate) counts: Counts,
}

/// Finds up to `most` paths. Each ends at the first goal that it meets, and no two have the same states.
pub(crate) fn find_cheapest<S: Space>(
    space: &mut S,
    starts: impl Into<Starts<S::State>>,
    most: usize,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<Cheapest<S>, S::Error> {
    let (starts, mut paths) = (starts.into(), Vec::new());
    let mut run = Run::new(space, starts.first(), budget, observer);
    let result = search(&mut run, &starts, most, &mut paths);
    let counts = run.counts();
    Ok(Cheapest { paths, stop: result.err().map(|halt| run.stop(halt)).transpose()?, counts })
}

fn search<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    most: usize,
    paths: &mut Vec<PathOf<S>>,
) -> Halting<(), S> {
    let mut explorer = Explorer::new(run, starts)?;
    let (mut visits, mut next_listing) = (0_u64, 0);
    loop {
        let bound = explorer.queue.peek().map(|&Reverse((total, ..))| total);
        if bound.is_none() || (explorer.has_goal && visits >= next_listing) {
            let ways = yen::cheapest_ways(&explorer.network, most, bound, &mut run.meter)?;
            *paths = ways.iter().map(|way| explorer.path_along(way)).collect::<Result<_, _>>()?;
            // Sums of floats that were taken in another order may differ in their last bit.
            paths.sort_by_key(|path| path.cost.rank());
            if paths.len() == most || bound.is_none() {
                return Ok(());
            }
            next_listing = visits + visits / 2 + 1;
        }
        explorer.visit_best(run)?;
        visits += 1;
    }
}

struct Label<S: Space> {
    state: S::State,
    /// The least that is known.
    cost: S::Cost,
    estimate: S::Cost,
    is_visited: bool,
}

/// The rank of cost plus estimate, the rank of the cost, and the state's number.
type Queued = Reverse<(i128, Reverse<i128>, u32)>;

struct Explorer<S: Space> {
    network: Network<S::Cost>,
    /// One for each vertex.
    labels: Vec<Label<S>>,
    /// One for each edge. Those that lead to the starts have none.
    actions: Vec<Option<S::Action>>,
    index: Index<S>,
    queue: BinaryHeap<Queued>,
    has_goal: bool,
    steps: Vec<StepOf<S>>,
}

impl<S: Space> Explorer<S> {
    fn new(run: &mut Run<S>, starts: &Starts<S::State>) -> Halting<Self, S> {
        let network = Network { vertices: Vec::new(), edges: Vec::new(), entries: 0..starts.all().len() };
        let (labels, actions, queue, steps) = Default::default();
        let mut explorer =
            Self { network, labels, actions, index: Index::new(run.space), queue, has_goal: false, steps };
        for start in starts.all() {
            let (to, _) = explorer.number(run, start, S::Cost::ZERO, None)?;
            run.meter.push(&mut explorer.network.edges, Edge { to, cost: S::Cost::ZERO })?;
            run.meter.push(&mut explorer.actions, None)?;
        }
        Ok(explorer)
    }

    /// The number of `state`, and whether it is new, in which case it is queued at `cost`.
    fn number(
        &mut self,
        run: &mut Run<S>,
        state: &S::State,
        cost: S::Cost,
        estimate: Option<S::Cost>,
    ) -> Halting<(u32, bool), S> {
        self.index.reserve(1, |number| &self.labels[number].state, &mut run.meter)?;
        let slot = self.index.find(state, |number| &self.labels[number].state);
        if let Some(known) = slot.number {
            return Ok((known, false));
        }
        let (number, estimate) = (self.labels.len() as u32, run.estimate(state, estimate)?);
        run.meter.push(&mut self.labels, Label { state: state.clone(), cost, estimate, is_visited: false })?;
        run.meter.push(&mut self.network.vertices, Vertex::default())?;
        self.index.set(slot, number);
        run.states = self.labels.len();
        self.enqueue(run, number)?;
        Ok((number, true))
    }

    fn enqueue(&mut self, run: &mut Run<S>, number: u32) -> Result<(), Limit> {
        let Label { cost, estimate, .. } = self.labels[number as usize];
        run.meter.claim(size_of::<Queued>())?;
        self.queue.push(Reverse((add(cost, estimate)?.rank(), Reverse(cost.rank()), number)));
        Ok(())
    }

    /// Takes the best state from the queue, and passes its cost on to its successors.
    fn visit_best(&mut self, run: &mut Run<S>) -> Halting<(), S> {
        let Some(Reverse((_, Reverse(rank), number))) = self.queue.pop() else { return Ok(()) };
        run.meter.release(size_of::<Queued>());
        let label = &mut self.labels[number as usize];
        let cost = label.cost;
        if cost.rank() < rank {
            return Ok(());
        }
        if std::mem::replace(&mut label.is_visited, true) {
            run.meter.check()?;
        } else {
            self.expand(run, number as usize)?;
        }
        for edge in self.network.vertices[number as usize].edges.clone() {
            let Edge { to, cost: step } = self.network.edges[edge];
            let (cost, known) = (add(cost, step)?, &mut self.labels[to as usize].cost);
            if cost.rank() < known.rank() {
                *known = cost;
                self.enqueue(run, to)?;
            }
        }
        Ok(())
    }

    /// Adds to the network the cheapest move to each successor.
    fn expand(&mut self, run: &mut Run<S>, number: usize) -> Halting<(), S> {
        let Label { ref state, cost, estimate, .. } = self.labels[number];
        let state = state.clone();
        if run.is_goal(&state)? {
            (self.network.vertices[number].is_goal, self.has_goal) = (true, true);
            return Ok(());
        }
        let (mut steps, mut row) = (std::mem::take(&mut self.steps), Vec::new());
        run.expand(&state, cost, estimate, &mut steps)?;
        for step in steps.drain(..) {
            let reached_at = add(cost, step.cost)?;
            let (to, is_new) = self.number(run, &step.state, reached_at, step.estimate)?;
            let label = &self.labels[to as usize];
            let is_queued = is_new || reached_at.rank() < label.cost.rank();
            run.moved(&state, &step, is_queued.then_some((reached_at, label.estimate)))?;
            row.push((Edge { to, cost: step.cost }, step.action));
        }
        self.steps = steps;
        row.sort_by_key(|(edge, _)| (edge.to, edge.cost.rank()));
        row.dedup_by_key(|(edge, _)| edge.to);
        let first = self.network.edges.len();
        for (edge, action) in row {
            run.meter.push(&mut self.network.edges, edge)?;
            run.meter.push(&mut self.actions, Some(action))?;
        }
        self.network.vertices[number].edges = first..self.network.edges.len();
        Ok(())
    }

    fn path_along(&self, way: &[usize]) -> Result<PathOf<S>, Limit> {
        let edges = way.iter().map(|&edge| &self.network.edges[edge]);
        Ok(Path {
            states: edges.clone().map(|edge| self.labels[edge.to as usize].state.clone()).collect(),
            actions: way.iter().filter_map(|&edge| self.actions[edge].clone()).collect(),
            cost: edges.map(|edge| edge.cost).try_fold(S::Cost::ZERO, add)?,
            totals: Vec::new(),
        })
    }
}
