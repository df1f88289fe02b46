//! The graph of a task's reachable states.

use super::{Fault, Job, RuleSpace, Task, TierReport, Watcher, Watching, tier};
use crate::engine::{Exceeded, Ground, Limit, Stop};
use crate::search::{self, Budget, Explored};
use crate::syntax::Diagnostic;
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
    let memory = task.machine.limits().memory;
    tier::run(task, &mut Explore { budget, partial, memory, watching: Watching::new(watcher) })
}

struct Explore<'a> {
    budget: &'a Budget,
    partial: Partial,
    memory: usize,
    watching: Watching<'a>,
}

impl Job for Explore<'_> {
    type Output = Explored<Ground, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Fault> {
        self.watching.restart();
        let mut explored = search::explore(space, start, self.budget, &mut self.watching)?;
        if explored.stop.is_some() && self.partial == Partial::Drop {
            explored.states = Vec::new();
        }
        // States that compiled code packs in a word take many times that as terms.
        let room = space.memory().saturating_add(self.memory);
        explored.try_map(|state| if space.memory() <= room { Ok(space.ground(state)) } else { Err(out_of_memory()) })
    }
}

fn out_of_memory() -> Fault {
    let diagnostic = Diagnostic::error("the states need more memory than is free or allowed");
    Stop::Limit(Box::new(Exceeded { limit: Limit::Memory, diagnostic })).into()
}
