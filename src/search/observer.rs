//! Watching a search as it runs.

use super::{Counts, Space, StepOf};

/// Hears of a search's progress. `()` hears nothing.
pub(crate) trait Observer<S: Space> {
    /// Whether to call [`Observer::expanding`] and [`Observer::moved`], which rules out the fast paths.
    fn watches(&self) -> bool {
        false
    }

    fn expanding(&mut self, _: &mut S, _: &S::State, _cost: S::Cost, _estimate: S::Cost) -> Result<(), S::Error> {
        Ok(())
    }

    /// A move out of the state being expanded. `_queued` has the cost and estimate of its end, if that was queued.
    fn moved(
        &mut self,
        _: &mut S,
        _from: &S::State,
        _: &StepOf<S>,
        _queued: Option<(S::Cost, S::Cost)>,
    ) -> Result<(), S::Error> {
        Ok(())
    }

    /// Called twenty times a second.
    fn tick(&mut self, _: Counts, _lower_bound: Option<S::Cost>) {}
}

impl<S: Space> Observer<S> for () {}
