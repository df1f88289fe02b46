//! IDA*: depth-first searches under a rising bound on cost plus estimate.
//!
//! The first states met are remembered with their lowest cost. While they are all that there is, no state is searched
//! twice at one cost in a round, and running out of them proves that there is no path. Once the table is full it goes
//! on cutting transpositions near the start, where the subtrees are largest; further out, nothing is looked up.

pub(super) mod by_moves;
mod subtree;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::run::{Halting, Run, add};
use super::store::Index;
use super::{Bound, Cost, Limit, Path, PathOf, Space, Starts, StepOf};

/// A number of states and not of bytes, so that the search is the same however they are stored.
const REMEMBERED: usize = 196_608;

pub(super) fn search<S: Space>(run: &mut Run<S>, starts: &Starts<S::State>) -> Halting<Option<PathOf<S>>, S> {
    search_remembering(run, starts, REMEMBERED)
}

pub(super) fn search_remembering<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    capacity: usize,
) -> Halting<Option<PathOf<S>>, S> {
    let estimates = starts.all().iter().map(|start| run.estimate(start, None)).collect::<Result<Vec<_>, _>>()?;
    let estimate = estimates.iter().copied().min_by_key(|estimate| estimate.rank()).unwrap_or(S::Cost::ZERO);
    let mut search = Deepening {
        memory: Memory::new(run.space, capacity),
        round: 0,
        bound: estimate.rank(),
        next_bound: None,
        next_rank: i128::MAX,
        has_met_goal: false,
        path: Vec::new(),
        pending: Vec::new(),
        steps: Vec::new(),
        chosen: Vec::new(),
        entered_free: IndexSet::default(),
        subtree: subtree::Stacks::default(),
    };
    run.lower_bound = Some(estimate);
    run.begin_round(Bound::Total(estimate));
    loop {
        for (start, &estimate) in starts.all().iter().zip(&estimates).rev() {
            let cost = S::Cost::ZERO;
            match search.memory.offer(run, start, cost, search.round)? {
                Some(place) if estimate.rank() <= search.bound => {
                    search.pending.push(Visit { state: start.clone(), action: None, cost, estimate, depth: 0, place });
                }
                _ => search.note_beyond(estimate),
            }
        }
        if search.run_round(run)? {
            return Ok(Some(path_of(search.path)));
        }
        let is_exhausted = search.memory.is_exhausted() && !search.has_met_goal;
        let Some(bound) = search.next_bound.take().filter(|_| !is_exhausted) else { return Ok(None) };
        (search.bound, search.next_rank, run.lower_bound) = (bound.rank(), i128::MAX, Some(bound));
        search.round = search.round.wrapping_add(1);
        run.begin_round(Bound::Total(bound));
    }
}

struct Visit<S: Space> {
    state: S::State,
    action: Option<S::Action>,
    cost: S::Cost,
    estimate: S::Cost,
    depth: u32,
    place: Place,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Remembered(u32),
    Beyond,
    /// Beyond the table, by a move that added nothing to the cost: only there can the bound not end a cycle.
    BeyondForFree,
}

struct Deepening<S: Space> {
    memory: Memory<S, S::Cost>,
    round: u32,
    /// The rank of the bound.
    bound: i128,
    /// The lowest total that was above the bound, and the highest rank that would be lower still.
    next_bound: Option<S::Cost>,
    next_rank: i128,
    has_met_goal: bool,
    path: Vec<Visit<S>>,
    /// The successors within the bound that are still to be visited, the next one last.
    pending: Vec<Visit<S>>,
    steps: Vec<StepOf<S>>,
    /// Which of `steps` to visit.
    chosen: Vec<(usize, Place)>,
    /// The states of the path that are [`Place::BeyondForFree`].
    entered_free: IndexSet<S::State, FxBuildHasher>,
    subtree: subtree::Stacks<S::State>,
}

impl<S: Space> Deepening<S> {
    /// Whether the round ended with a goal at the end of the path.
    fn run_round(&mut self, run: &mut Run<S>) -> Halting<bool, S> {
        while let Some(visit) = self.pending.pop() {
            self.back_up_to(visit.depth as usize);
            match visit.place {
                Place::Remembered(number) if !self.memory.enter(number, visit.cost) => continue,
                Place::BeyondForFree if !self.enter_for_free(&visit.state, run)? => continue,
                _ => {}
            }
            run.meter.push(&mut self.path, visit)?;
            let visit = &self.path[self.path.len() - 1];
            let is_at_goal = match visit.place {
                _ if run.is_goal(&visit.state)? => true,
                Place::Beyond if !run.is_watched => match self.search_subtree(run)? {
                    subtree::End::Goal => true,
                    subtree::End::Exhausted => false,
                    subtree::End::Unable => self.expand::<true>(run).map(|()| false)?,
                },
                _ => self.expand::<false>(run).map(|()| false)?,
            };
            if is_at_goal {
                // An estimate below zero lets a goal through that costs more than the bound, and may not be the best.
                let cost = self.path[self.path.len() - 1].cost;
                if cost.rank() <= self.bound {
                    return Ok(true);
                }
                self.has_met_goal = true;
                self.note_beyond(cost);
            }
        }
        Ok(false)
    }

    /// Adds `state` to those that the path has entered for free, and says whether it is new among them.
    fn enter_for_free(&mut self, state: &S::State, run: &mut Run<S>) -> Result<bool, Limit> {
        if self.entered_free.len() == self.entered_free.capacity() {
            // Each has its hash beside it, and a place in a table that is copied when it grows.
            let growth = self.entered_free.len().max(4);
            run.meter.claim(growth * (size_of::<S::State>() + 3 * size_of::<usize>()))?;
            self.entered_free.try_reserve_exact(growth).map_err(|_| Limit::Memory)?;
        }
        Ok(self.entered_free.insert(state.clone()))
    }

    /// Notes a total that is above the bound.
    fn note_beyond(&mut self, total: S::Cost) {
        if total.rank() <= self.next_rank {
            (self.next_bound, self.next_rank) = (Some(total), total.rank() - 1);
        }
    }

    #[inline]
    fn back_up_to(&mut self, depth: usize) {
        if !self.entered_free.is_empty() {
            let left = self.path[depth..].iter().filter(|visit| visit.place == Place::BeyondForFree).count();
            for _ in 0..left {
                self.entered_free.pop();
            }
        }
        self.path.truncate(depth);
    }

    /// Stacks the successors of the visit that ends the path. Nearly all the time goes to visits that are
    /// `PLAIN`, that is beyond the table and not watched, so they have a copy of this without the other cases.
    #[inline]
    fn expand<const PLAIN: bool>(&mut self, run: &mut Run<S>) -> Halting<(), S> {
        let Some((visit, before)) = self.path.split_last() else { return Ok(()) };
        if !PLAIN {
            run.came_from(|| before.last().map(|parent| &parent.state));
        }
        run.expand(&visit.state, visit.cost, visit.estimate, &mut self.steps)?;
        let is_remembered = !PLAIN && matches!(visit.place, Place::Remembered(_));
        if is_remembered {
            self.steps.iter().for_each(|step| self.memory.index.prefetch(&step.state));
        }
        if self.chosen.len() < self.steps.len() {
            self.chosen.resize(self.steps.len(), (0, Place::Beyond));
        }
        let (parent, mut count) = (before.last().map(|parent| &parent.state), 0);
        for (number, step) in self.steps.iter_mut().enumerate() {
            let cost = add(visit.cost, step.cost)?;
            let mut place = Some(Place::Beyond);
            if is_remembered {
                place = self.memory.offer(run, &step.state, cost, self.round)?;
            }
            let is_wanted = place.is_some() & (Some(&step.state) != parent);
            if step.estimate.is_none() && is_wanted {
                step.estimate = Some(run.estimate(&step.state, None)?);
            }
            // Whether a step is within the bound cannot be predicted, so no branch depends on it.
            let estimate = step.estimate.unwrap_or(S::Cost::ZERO);
            let total = add(cost, estimate)?;
            let is_within = total.rank() <= self.bound;
            if is_wanted & !is_within & (total.rank() <= self.next_rank) {
                (self.next_bound, self.next_rank) = (Some(total), total.rank() - 1);
            }
            self.chosen[count] = (number, place.unwrap_or(Place::Beyond));
            count += usize::from(is_wanted & is_within);
            if !PLAIN {
                run.moved(&visit.state, step, (is_wanted && is_within).then_some((cost, estimate)))?;
                if is_wanted && !is_within {
                    run.cut_off(&step.state, cost, estimate);
                }
            }
        }

        run.meter.reserve(&mut self.pending, count)?;
        let depth = visit.depth.checked_add(1).ok_or(Limit::Memory)?;
        for &(number, place) in self.chosen[..count].iter().rev() {
            let step = &self.steps[number];
            let (cost, estimate) = (add(visit.cost, step.cost)?, step.estimate.unwrap_or(S::Cost::ZERO));
            let is_free = place == Place::Beyond && cost.rank() == visit.cost.rank();
            let place = if is_free { Place::BeyondForFree } else { place };
            let (state, action) = (step.state.clone(), Some(step.action.clone()));
            self.pending.push(Visit { state, action, cost, estimate, depth, place });
        }
        Ok(())
    }
}

fn path_of<S: Space>(visits: Vec<Visit<S>>) -> PathOf<S> {
    let cost = visits.last().map_or(S::Cost::ZERO, |goal| goal.cost);
    let actions = visits.iter().filter_map(|visit| visit.action.clone()).collect();
    let totals = visits.iter().map(|visit| visit.cost).collect();
    Path { states: visits.into_iter().map(|visit| visit.state).collect(), actions, cost, totals }
}

/// The table of remembered states, each with its lowest cost or its fewest moves.
struct Memory<S: Space, C> {
    index: Index<S>,
    entries: Vec<Entry<S, C>>,
    capacity: usize,
    /// How many entries no round has expanded.
    unexpanded: usize,
    /// Whether every state met so far is here.
    is_whole: bool,
}

struct Entry<S: Space, C> {
    state: S::State,
    cost: C,
    /// The last round that reached the state at `cost`.
    round: u32,
    was_expanded: bool,
}

impl<S: Space, C: Cost> Memory<S, C> {
    fn new(space: &S, capacity: usize) -> Self {
        Self { index: Index::new(space), entries: Vec::new(), capacity, unexpanded: 0, is_whole: true }
    }

    /// Whether every state that can be reached has been expanded.
    fn is_exhausted(&self) -> bool {
        self.is_whole && self.unexpanded == 0
    }

    /// Notes a way to `state`, and gives `None` if a better one is known or this round has taken one as good.
    #[inline(never)]
    fn offer(&mut self, run: &mut Run<S>, state: &S::State, cost: C, round: u32) -> Result<Option<Place>, Limit> {
        let has_room = self.entries.len() < self.capacity;
        self.index.reserve(usize::from(has_room), |number| &self.entries[number].state, &mut run.meter)?;
        let slot = self.index.find(state, |number| &self.entries[number].state);
        if let Some(number) = slot.number {
            let entry = &mut self.entries[number as usize];
            let is_better =
                cost.rank() < entry.cost.rank() || (cost.rank() == entry.cost.rank() && entry.round != round);
            if is_better {
                (entry.cost, entry.round) = (cost, round);
            }
            return Ok(is_better.then_some(Place::Remembered(number)));
        }
        if !has_room {
            self.is_whole = false;
            return Ok(Some(Place::Beyond));
        }
        let number = self.entries.len() as u32;
        run.meter.push(&mut self.entries, Entry { state: state.clone(), cost, round, was_expanded: false })?;
        self.index.set(slot, number);
        self.unexpanded += 1;
        run.states = self.entries.len();
        Ok(Some(Place::Remembered(number)))
    }

    /// Whether `cost` is still the best way to the entry, which then counts as expanded.
    #[inline]
    fn enter(&mut self, number: u32, cost: C) -> bool {
        let entry = &mut self.entries[number as usize];
        if entry.cost.rank() < cost.rank() {
            return false;
        }
        self.unexpanded -= usize::from(!std::mem::replace(&mut entry.was_expanded, true));
        true
    }
}
