//! Watching a search as it runs.

use super::{Counts, Space, StepOf};

/// What ends the branches in one round of iterative deepening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound<Cost> {
    /// The most that cost plus estimate may be.
    Total(Cost),
    Moves(u32),
}

/// Hears of a search's progress. `()` hears nothing.
pub(crate) trait Observer<S: Space> {
    /// Whether to call anything but [`Observer::passing`] and [`Observer::tick`], which rules out the fast paths.
    fn watches(&self) -> bool {
        false
    }

    /// Iterative deepening starts again.
    fn round_began(&mut self, _: Bound<S::Cost>) {}

    /// The state before the one that a search for a path is about to expand. The start has none.
    fn came_from(&mut self, _: &mut S, _parent: &S::State) {}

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

    /// The last move was not queued only because it ends beyond the bound.
    fn cut_off(&mut self, _: &mut S, _: &S::State, _cost: S::Cost, _estimate: S::Cost) {}

    /// Called before each tick, with the state that is being expanded.
    fn passing(&mut self, _: &mut S, _: &S::State) {}

    /// Called twenty times a second.
    fn tick(&mut self, _: Counts, _lower_bound: Option<S::Cost>) {}
}

impl<S: Space> Observer<S> for () {}
