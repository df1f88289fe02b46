//! Watching a search in terms, whichever tier runs it and however often it starts again.

use super::{Break, Fault, RuleSpace};
use crate::search::{Bound, Counts, Observer, StepOf};
use crate::term::{Number, Term};

/// What a watcher wants to hear of, each with all that comes before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    Ticks,
    Expansions,
    Moves,
}

/// A move out of the state that was last expanded.
#[derive(Clone)]
pub(crate) struct Move {
    pub(crate) to: Term,
    /// Missing in compiled code.
    pub(crate) action: Option<Term>,
    pub(crate) cost: Number,
    /// The cost and estimate of `to`, if the move put it in the queue.
    pub(crate) queued: Option<(Number, Number)>,
}

/// Hears of each event once. `()` hears nothing.
pub(crate) trait Watcher {
    /// It may fall during a search, but not rise.
    fn interest(&self) -> Interest {
        Interest::Ticks
    }

    /// Iterative deepening starts again, under a bound on cost plus estimate or on moves.
    fn round_began(&mut self, _bound: Number) {}

    /// The state before the one that is about to be expanded.
    fn came_from(&mut self, _parent: &Term) {}

    fn expanding(&mut self, _state: &Term, _cost: Number, _estimate: Number) -> Result<(), Fault> {
        Ok(())
    }

    fn moved(&mut self, _: Move) {}

    /// The last move was not queued only because it ends beyond the bound.
    fn cut_off(&mut self, _state: &Term, _cost: Number, _estimate: Number) {}

    /// What a search with several stages is doing as of the next tick.
    fn stage(&mut self, _name: &'static str) {}

    /// Whether the next tick is to come with a sample.
    fn wants_sample(&self) -> bool {
        false
    }

    /// The outline of a state that is being expanded.
    fn sample(&mut self, _state: &Term) {}

    fn tick(&mut self, _: Counts, _lower_bound: Option<Number>) {}

    /// The search is over, and its results are about to be printed.
    fn finish(&mut self) {}
}

impl Watcher for () {}

/// The observer that feeds a watcher. Every tier makes the same search, so a restart skips what was already told.
pub(crate) struct Watching<'a> {
    pub(super) watcher: &'a mut dyn Watcher,
    events: u64,
    told: u64,
}

impl<'a> Watching<'a> {
    pub(crate) fn new(watcher: &'a mut dyn Watcher) -> Self {
        Self { watcher, events: 0, told: 0 }
    }

    /// To be called before each run of a job.
    pub(crate) fn restart(&mut self) {
        self.events = 0;
    }

    pub(super) fn finish(&mut self) {
        self.watcher.finish();
    }

    fn is_news(&mut self, interest: Interest) -> bool {
        self.events += 1;
        let is_new = self.events > self.told;
        self.told = self.told.max(self.events);
        is_new && self.watcher.interest() >= interest
    }
}

impl<S: RuleSpace> Observer<S> for Watching<'_> {
    fn watches(&self) -> bool {
        self.watcher.interest() > Interest::Ticks
    }

    fn round_began(&mut self, bound: Bound<Number>) {
        if self.is_news(Interest::Moves) {
            self.watcher.round_began(match bound {
                Bound::Total(total) => total,
                Bound::Moves(moves) => Number::Integer(moves.into()),
            });
        }
    }

    fn came_from(&mut self, space: &mut S, parent: &S::State) {
        if self.is_news(Interest::Moves) {
            self.watcher.came_from(&space.term(parent));
        }
    }

    fn expanding(&mut self, space: &mut S, state: &S::State, cost: Number, estimate: Number) -> Result<(), Break> {
        if self.is_news(Interest::Expansions) {
            self.watcher.expanding(&space.term(state), cost, estimate)?;
        }
        Ok(())
    }

    fn moved(
        &mut self,
        space: &mut S,
        _: &S::State,
        step: &StepOf<S>,
        queued: Option<(Number, Number)>,
    ) -> Result<(), Break> {
        if self.is_news(Interest::Moves) {
            let (to, action) = (space.term(&step.state), space.action(&step.action));
            self.watcher.moved(Move { to, action, cost: step.cost, queued });
        }
        Ok(())
    }

    fn cut_off(&mut self, space: &mut S, state: &S::State, cost: Number, estimate: Number) {
        if self.is_news(Interest::Moves) {
            self.watcher.cut_off(&space.term(state), cost, estimate);
        }
    }

    fn passing(&mut self, space: &mut S, state: &S::State) {
        if self.watcher.wants_sample() {
            self.watcher.sample(&space.outline(state));
        }
    }

    fn tick(&mut self, counts: Counts, lower_bound: Option<Number>) {
        self.watcher.tick(counts, lower_bound);
    }
}
