//! The graph of a task's reachable states.

use web_time::Instant;

use super::{Break, Fault, Job, RuleSpace, Task, TierReport, Watcher, Watching, tier};
use crate::engine::{Ground, Limits};
use crate::search::{self, Budget, Explored, Limit};
use crate::term::Number;

/// What to make of a graph that a limit has cut short.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Partial {
    Keep,
    /// Only its stop and counts are of use.
    Drop,
}

/// On whichever tier suits. The states belong to the task's machine.
pub(crate) fn explore(
    task: &mut Task,
    budget: &Budget,
    partial: Partial,
    watcher: &mut dyn Watcher,
) -> Result<(Explored<Ground, Number>, TierReport), Fault> {
    let limits = task.machine.limits().clone();
    tier::run(task, &mut Explore { budget, partial, limits, watching: Watching::new(watcher) })
}

struct Explore<'a> {
    budget: &'a Budget,
    partial: Partial,
    limits: Limits,
    watching: Watching<'a>,
}

impl Job for Explore<'_> {
    type Output = Explored<Ground, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break> {
        self.watching.restart();
        let mut explored = search::explore(space, start, self.budget, &mut self.watching)?;
        if explored.stop.is_some() && self.partial == Partial::Drop {
            explored.states = Vec::new();
        }
        // States that compiled code packs in a word take many times that as terms.
        let room = space.memory().saturating_add(self.limits.memory);
        // Half of the time that is left stays for whatever the graph is wanted for.
        let now = Instant::now();
        let deadline = self.limits.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 2);
        let allows = |space: &S| match () {
            () if self.budget.is_interrupted() => Err(Limit::Interrupt),
            () if deadline.is_some_and(|deadline| Instant::now() > deadline) => Err(Limit::Time),
            () if space.memory() > room => Err(Limit::Memory),
            () => Ok(()),
        };
        Ok(explored.convert(space, S::ground, allows))
    }
}
