//! What every algorithm has at hand while it runs.

use super::budget::Meter;
use super::{Bound, Budget, Cost, Counts, Ending, Limit, Observer, Report, ReportOf, Space, StepOf, Stop};

/// Why an algorithm gave up.
pub(super) enum Halt<Error> {
    Limit(Limit),
    Failed(Error),
}

impl<Error> From<Limit> for Halt<Error> {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub(super) type Halting<T, S> = Result<T, Halt<<S as Space>::Error>>;

/// The sum of two costs.
#[inline(always)]
pub(super) fn add<C: Cost>(left: C, right: C) -> Result<C, Limit> {
    left.plus(right).ok_or(Limit::CostOverflow)
}

pub(super) struct Run<'a, S: Space> {
    pub(super) space: &'a mut S,
    pub(super) meter: Meter<'a>,
    observer: &'a mut dyn Observer<S>,
    pub(super) is_watched: bool,
    /// Whether estimates are left out, as being 0 or of no use.
    pub(super) is_blind: bool,
    pub(super) states: usize,
    pub(super) lower_bound: Option<S::Cost>,
    /// Noted only at polls, the last of which is the one that stops the search.
    recent: S::State,
}

impl<'a, S: Space> Run<'a, S> {
    pub(super) fn new(
        space: &'a mut S,
        start: &S::State,
        budget: &'a Budget,
        observer: &'a mut dyn Observer<S>,
    ) -> Self {
        let (is_watched, is_blind, meter) = (observer.watches(), space.is_blind(), Meter::new(budget));
        Self { space, meter, observer, is_watched, is_blind, states: 1, lower_bound: None, recent: start.clone() }
    }

    /// Counts an expansion, if the limits allow one more.
    #[inline]
    pub(super) fn count(&mut self, state: &S::State) -> Result<(), Limit> {
        if self.meter.is_due() {
            self.poll(state)?;
        }
        self.meter.expanded += 1;
        Ok(())
    }

    /// Counts an expansion and replaces `steps` with its moves.
    #[inline]
    pub(super) fn expand(
        &mut self,
        state: &S::State,
        cost: S::Cost,
        estimate: S::Cost,
        steps: &mut Vec<StepOf<S>>,
    ) -> Halting<(), S> {
        self.count(state)?;
        if self.is_watched {
            self.observer.expanding(self.space, state, cost, estimate).map_err(Halt::Failed)?;
        }
        steps.clear();
        self.space.steps(state, (!self.is_blind).then_some(estimate), steps).map_err(Halt::Failed)
    }

    #[inline(always)]
    pub(super) fn moved(
        &mut self,
        from: &S::State,
        step: &StepOf<S>,
        queued: Option<(S::Cost, S::Cost)>,
    ) -> Halting<(), S> {
        if !self.is_watched {
            return Ok(());
        }
        // With a copy, the step itself can stay in registers where nobody watches.
        self.observer.moved(self.space, from, &step.clone(), queued).map_err(Halt::Failed)
    }

    pub(super) fn begin_round(&mut self, bound: Bound<S::Cost>) {
        if self.is_watched {
            self.observer.round_began(bound);
        }
    }

    /// To be called before [`Run::expand`].
    #[inline]
    pub(super) fn came_from<'s>(&mut self, parent: impl FnOnce() -> Option<&'s S::State>)
    where
        S::State: 's,
    {
        if self.is_watched
            && let Some(parent) = parent()
        {
            self.observer.came_from(self.space, parent);
        }
    }

    pub(super) fn cut_off(&mut self, state: &S::State, cost: S::Cost, estimate: S::Cost) {
        if self.is_watched {
            self.observer.cut_off(self.space, state, cost, estimate);
        }
    }

    /// The estimate for `state`, which the space may have `given` with the move to it.
    #[inline]
    pub(super) fn estimate(&mut self, state: &S::State, given: Option<S::Cost>) -> Halting<S::Cost, S> {
        match given {
            _ if self.is_blind => Ok(S::Cost::ZERO),
            Some(estimate) => Ok(estimate),
            None => self.space.estimate(state).map_err(Halt::Failed),
        }
    }

    #[inline]
    pub(super) fn is_goal(&mut self, state: &S::State) -> Halting<bool, S> {
        self.space.is_goal(state).map_err(Halt::Failed)
    }

    #[cold]
    fn poll(&mut self, state: &S::State) -> Result<(), Limit> {
        self.recent.clone_from(state);
        if self.meter.poll(self.space.memory())? {
            let counts = self.counts();
            self.observer.passing(self.space, state);
            self.observer.tick(counts, self.lower_bound);
        }
        Ok(())
    }

    pub(super) fn counts(&self) -> Counts {
        Counts { expanded: self.meter.expanded, states: self.states as u64, memory: self.meter.peak }
    }

    /// Tells a limit, which is a result, from an error.
    pub(super) fn stop(self, halt: Halt<S::Error>) -> Result<Stop<S::State, S::Cost>, S::Error> {
        let limit = match halt {
            Halt::Limit(limit) => limit,
            Halt::Failed(error) => S::limit_behind(&error).ok_or(error)?,
        };
        Ok(Stop { limit, lower_bound: self.lower_bound, recent: self.recent })
    }

    pub(super) fn report<T>(self, result: Halting<Option<T>, S>) -> Result<ReportOf<T, S>, S::Error> {
        let counts = self.counts();
        let ending = match result {
            Ok(Some(found)) => Ending::Found(found),
            Ok(None) => Ending::Unreachable,
            Err(halt) => Ending::Stopped(self.stop(halt)?),
        };
        Ok(Report { ending, counts })
    }
}
