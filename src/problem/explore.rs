//! The graph of a task's reachable states.

use super::{Fault, Job, RuleSpace, Task, TierReport, Watcher, Watching, tier};
use crate::engine::Ground;
use crate::search::{self, Budget, Explored};
use crate::term::Number;

/// On whichever tier suits. The states belong to the task's machine.
pub(super) fn explore(
    task: &mut Task,
    budget: &Budget,
    watcher: &mut dyn Watcher,
) -> Result<(Explored<Ground, Number>, TierReport), Fault> {
    tier::run(task, &mut Explore { budget, watching: Watching::new(watcher) })
}

struct Explore<'a> {
    budget: &'a Budget,
    watching: Watching<'a>,
}

impl Job for Explore<'_> {
    type Output = Explored<Ground, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Fault> {
        self.watching.restart();
        Ok(search::explore(space, start, self.budget, &mut self.watching)?.map(|state| space.ground(state)))
    }
}
