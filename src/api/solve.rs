//! `solve`: a cheapest path, by whatever means is quickest.

use std::num::NonZeroUsize;

use super::{Outcome, PathAnswer, PathOptions};
use crate::problem::{self, Fault, Task, Watcher};

/// Uses all cores unless `threads` says otherwise.
pub(crate) fn solve(
    task: &mut Task,
    threads: Option<NonZeroUsize>,
    watcher: &mut dyn Watcher,
) -> Result<PathAnswer, Fault> {
    let (searched, account) = problem::solve(task, threads, watcher)?;
    if !account.rests_on_heuristic {
        // What is said of the answer must not hedge on a heuristic that played no part in it.
        task.conventions.heuristic = None;
    }
    watcher.finish();
    task.machine.flush()?;
    Ok(PathAnswer { account: Some(account), ..PathAnswer::new(PathOptions::default(), searched) })
}

/// What [`Search::solve`](super::Search::solve) came to, and how.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Solved {
    /// How the search ended.
    pub outcome: Outcome,
    /// Short sentences for a reader on what was chosen, and where there is no path on why. Their wording may change.
    pub method: Vec<String>,
}
