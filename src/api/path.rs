//! `path`: a path from the start to a goal, or an answer about many such paths.

use std::num::NonZeroUsize;

use crate::problem::{self, Account, Fault, Guide, Route, Searched, ShortestPaths, Task, TierReport, Watcher};
use crate::search::{Counts, Ending, Report, Strategy};
use crate::term::{Number, Term};

/// The names of the strategies: our own, and then those of the textbooks.
pub(crate) const STRATEGIES: &[(&str, Strategy)] = &[
    ("best-first", Strategy::BestFirst),
    ("ida", Strategy::Ida),
    ("greedy", Strategy::Greedy),
    ("depth-first", Strategy::DepthFirst),
    ("astar", Strategy::BestFirst),
    ("dijkstra", Strategy::Dijkstra),
    ("bfs", Strategy::BreadthFirst),
    ("dfs", Strategy::DepthFirst),
    ("iddfs", Strategy::IterativeDeepening),
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PathOptions {
    pub(crate) strategy: Strategy,
    pub(crate) wanted: Wanted,
}

/// The kind of answer. All but the first are found by best-first search, whatever the strategy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    #[default]
    One,
    /// The number of shortest paths.
    Count,
    /// Every shortest path.
    All,
    /// The states that lie on any shortest path.
    OnPaths,
    /// So many of the cheapest paths that repeat no state.
    Best(NonZeroUsize),
}

/// The result of one query, whether alone or in a batch.
pub(crate) struct PathAnswer {
    /// What was asked for.
    pub(crate) options: PathOptions,
    pub(crate) ending: Ending<Route, Term, Number>,
    /// For [`Wanted::Count`] and [`Wanted::All`], where there are any.
    pub(crate) paths: Option<ShortestPaths>,
    /// For [`Wanted::OnPaths`], nearest to the start first.
    pub(crate) on_paths: Vec<Term>,
    /// For [`Wanted::Best`], cheapest first. After a stop, those that were proved before it.
    pub(crate) best: Vec<Route>,
    /// For `solve`, what it chose.
    pub(crate) account: Option<Account>,
    pub(crate) counts: Counts,
    pub(crate) tier: TierReport,
}

impl PathAnswer {
    /// An answer with one path at most.
    pub(crate) fn new(options: PathOptions, (Report { ending, counts }, tier): Searched<Route>) -> Self {
        Self { options, ending, paths: None, on_paths: Vec::new(), best: Vec::new(), account: None, counts, tier }
    }

    pub(crate) fn route(&self) -> Option<&Route> {
        if let Ending::Found(route) = &self.ending { Some(route) } else { None }
    }

    /// Sentences on what `solve` chose. `path` has none.
    pub(crate) fn method(&self) -> &[String] {
        self.account.as_ref().map_or(&[], |account| &account.method)
    }

    /// The answer with the path alone, and what else was found with it.
    fn apart<T>(options: PathOptions, (report, tier): Searched<(Route, T)>) -> (Self, Option<T>) {
        let (ending, more) = match report.ending {
            Ending::Found((route, more)) => (Ending::Found(route), Some(more)),
            Ending::Unreachable => (Ending::Unreachable, None),
            Ending::Stopped(stop) => (Ending::Stopped(stop), None),
        };
        (Self::new(options, (Report { ending, counts: report.counts }, tier)), more)
    }
}

pub(crate) fn path(task: &mut Task, options: PathOptions, watcher: &mut dyn Watcher) -> Result<PathAnswer, Fault> {
    let answer = match options.wanted {
        Wanted::One => PathAnswer::new(options, problem::shortest_path(task, options.strategy, watcher)?),
        Wanted::Count | Wanted::All => {
            let searched = problem::shortest_paths(task, options.wanted == Wanted::All, watcher)?;
            let (answer, paths) = PathAnswer::apart(options, searched);
            PathAnswer { paths, ..answer }
        }
        Wanted::OnPaths => {
            let (answer, states) = PathAnswer::apart(options, problem::states_on_paths(task, watcher)?);
            PathAnswer { on_paths: states.unwrap_or_default(), ..answer }
        }
        Wanted::Best(most) => {
            let (cheapest, tier) = problem::cheapest_paths(task, most.get(), watcher)?;
            let ending = match cheapest.stop {
                Some(stop) => Ending::Stopped(stop),
                None => cheapest.paths.first().cloned().map_or(Ending::Unreachable, Ending::Found),
            };
            let answer = PathAnswer::new(options, (Report { ending, counts: cheapest.counts }, tier));
            PathAnswer { best: cheapest.paths, ..answer }
        }
    };
    watcher.finish();
    task.machine.flush()?;
    Ok(answer)
}

/// One path, by a heuristic that is no part of the rules. The task should have none of its own.
pub(crate) fn guided_path(
    task: &mut Task,
    strategy: Strategy,
    guide: Guide,
    watcher: &mut dyn Watcher,
) -> Result<PathAnswer, Fault> {
    let searched = problem::guided_path(task, strategy, guide, watcher)?;
    watcher.finish();
    task.machine.flush()?;
    Ok(PathAnswer::new(PathOptions { strategy, wanted: Wanted::One }, searched))
}
