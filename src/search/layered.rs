//! Breadth-first search, the fast path for unit costs and no heuristic.
//!
//! Expanding each layer from its last state to its first is best-first's order: lowest cost, then the newest.

use super::run::{Halt, Halting, Run, add};
use super::store::{Lineage, Seen};
use super::{Cost, Limit, Path, PathOf, Space, Starts};

/// Successors wait in a batch while their slots load. More would push the first of them out of the cache.
const BATCH: usize = 256;

/// The one kind of move, where this search can stand in for best-first search.
pub(super) fn unit_move<S: Space>(run: &Run<S>) -> Option<(S::Action, S::Cost)> {
    run.space.unit_move().filter(|_| run.is_blind && !run.is_watched)
}

pub(super) fn search<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    (action, unit): (S::Action, S::Cost),
) -> Halting<Option<PathOf<S>>, S> {
    let mut flood = Flood::new(run, starts.first(), Keep::Paths);
    let Some(goal) = flood.spread(run, starts, unit)? else { return Ok(None) };
    let states = flood.path_to(goal);
    let cost = flood.layers.last().map_or(S::Cost::ZERO, |&(cost, _)| cost);
    Ok(Some(Path { actions: vec![action; states.len() - 1], states, cost, totals: Vec::new() }))
}

/// What a flood must be able to give back.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keep {
    /// The size of each layer.
    Counts,
    States,
    /// The way to a goal. Only such a flood looks for one.
    Paths,
}

pub(super) struct Flood<S: Space> {
    keep: Keep,
    /// The states in order of arrival, less the layers that nothing needs any more.
    pub(super) states: Vec<S::State>,
    /// The cost and size of each layer that has been begun.
    pub(super) layers: Vec<(S::Cost, u64)>,
    seen: Seen<S>,
    lineage: Lineage,
    batch: Vec<S::State>,
    /// Where the successors of each expansion end in `batch`.
    marks: Vec<usize>,
}

impl<S: Space> Flood<S> {
    pub(super) fn new(run: &Run<S>, sample: &S::State, keep: Keep) -> Self {
        let (seen, lineage) = (Seen::new(run.space, sample), Lineage::default());
        Self { keep, states: Vec::new(), layers: Vec::new(), seen, lineage, batch: Vec::new(), marks: Vec::new() }
    }

    /// Expands layer after layer, and gives the place in `states` of the first goal.
    pub(super) fn spread(
        &mut self,
        run: &mut Run<S>,
        starts: &Starts<S::State>,
        unit: S::Cost,
    ) -> Halting<Option<usize>, S> {
        let mut layer: Vec<_> = starts.all().iter().rev().cloned().collect();
        self.seen.sift(&mut layer, &mut [starts.all().len()], &mut self.states, &mut run.meter)?;
        run.states = self.states.len();
        let (mut first, mut cost) = (0, S::Cost::ZERO);
        loop {
            let end = self.states.len();
            run.meter.push(&mut self.layers, (cost, (end - first) as u64))?;
            run.lower_bound = Some(cost);
            let goal = self.expand_layer(run, first);
            // Even after the last expansion, so that the count of states is the one that best-first search gives.
            let flushed = self.flush(run);
            if !matches!(goal, Ok(None)) {
                return goal;
            }
            flushed?;
            if self.states.len() == end {
                return Ok(None);
            }
            cost = add(cost, unit)?;
            first = end;
            if self.keep == Keep::Counts && !self.seen.reads_the_list() {
                self.states.drain(..end);
                first = 0;
            }
        }
    }

    fn expand_layer(&mut self, run: &mut Run<S>, first: usize) -> Halting<Option<usize>, S> {
        for place in (first..self.states.len()).rev() {
            let state = &self.states[place];
            if self.keep == Keep::Paths && run.is_goal(state)? {
                return Ok(Some(place));
            }
            run.count(state)?;
            let before = self.batch.len();
            run.space.neighbours(state, &mut self.batch).map_err(Halt::Failed)?;
            self.seen.prefetch(&self.batch[before..]);
            self.marks.push(self.batch.len());
            if self.batch.len() + self.marks.len() >= BATCH {
                self.flush(run)?;
            }
        }
        Ok(None)
    }

    fn flush(&mut self, run: &mut Run<S>) -> Result<(), Limit> {
        let before = self.states.len();
        let mut result = self.seen.sift(&mut self.batch, &mut self.marks, &mut self.states, &mut run.meter);
        run.states += self.states.len() - before;
        if self.keep == Keep::Paths {
            result = result.and_then(|()| self.lineage.record(&self.marks, &mut run.meter));
        }
        self.batch.clear();
        self.marks.clear();
        result
    }

    /// The states from the start to the one at `place`, which is in the last layer.
    fn path_to(&self, mut place: usize) -> Vec<S::State> {
        let mut maker_of = self.lineage.makers();
        let sizes = self.layers[..self.layers.len() - 1].iter().map(|&(_, size)| size as usize);
        let mut end: usize = sizes.clone().sum();
        let mut path = vec![self.states[place].clone()];
        for size in sizes.rev() {
            let first = end - size;
            place = end - 1 - (maker_of(place) - first);
            path.push(self.states[place].clone());
            end = first;
        }
        path.reverse();
        path
    }
}
