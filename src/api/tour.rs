//! `tour`: a path through every reachable state.

use crate::problem::{self, Fault, Task, TourReport, Watcher};

/// Finds a tour or, if `count` is set, their number.
pub(crate) fn tour(
    task: &mut Task,
    is_closed: bool,
    count: bool,
    watcher: &mut dyn Watcher,
) -> Result<TourReport, Fault> {
    let toured = problem::tour(task, is_closed, count, watcher)?;
    watcher.finish();
    task.machine.flush()?;
    Ok(toured)
}
