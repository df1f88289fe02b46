//! `path`: a path from the start to a goal, or all the shortest ones.

use crate::problem::{self, Fault, Route, ShortestPaths, Task, TierReport, Watcher};
use crate::search::{Counts, Ending, Strategy};
use crate::term::{Number, Term};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PathOptions {
    pub(crate) strategy: Strategy,
    pub(crate) wanted: Wanted,
}

/// The kind of answer. All but the first need best-first search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    #[default]
    One,
    /// The number of shortest paths.
    Count,
    /// Every shortest path.
    All,
}

/// The result of one query, whether alone or in a batch.
pub(crate) struct PathAnswer {
    /// What was asked for.
    pub(crate) options: PathOptions,
    pub(crate) ending: Ending<Route, Term, Number>,
    /// Where they were asked for and there are any.
    pub(crate) paths: Option<ShortestPaths>,
    pub(crate) counts: Counts,
    pub(crate) tier: TierReport,
}

impl PathAnswer {
    pub(crate) fn route(&self) -> Option<&Route> {
        if let Ending::Found(route) = &self.ending { Some(route) } else { None }
    }
}

pub(crate) fn path(task: &mut Task, options: PathOptions, watcher: &mut dyn Watcher) -> Result<PathAnswer, Fault> {
    let answer = if options.wanted == Wanted::One {
        let (report, tier) = problem::shortest_path(task, options.strategy, watcher)?;
        PathAnswer { options, ending: report.ending, paths: None, counts: report.counts, tier }
    } else {
        let (report, tier) = problem::shortest_paths(task, options.wanted == Wanted::All, watcher)?;
        let (ending, paths) = match report.ending {
            Ending::Found(paths) => (Ending::Found(paths.first.clone()), Some(paths)),
            Ending::Unreachable => (Ending::Unreachable, None),
            Ending::Stopped(stop) => (Ending::Stopped(stop), None),
        };
        PathAnswer { options, ending, paths, counts: report.counts, tier }
    };
    watcher.finish();
    task.machine.flush()?;
    Ok(answer)
}
