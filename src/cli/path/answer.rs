//! The result of one query, whether alone or in a batch.

use super::Arguments;
use crate::cli::{Exit, Failure, report};
use crate::problem::{self, Fault, Route, ShortestPaths, Task, TierReport, Watcher};
use crate::render::json::{self, Object};
use crate::search::{Counts, Ending, Strategy};
use crate::term::{Number, Term};

pub(super) struct Answer {
    pub(super) ending: Ending<Route, Term, Number>,
    /// Where they were asked for and there are any.
    pub(super) paths: Option<ShortestPaths>,
    pub(super) counts: Counts,
    pub(super) tier: TierReport,
}

impl Answer {
    pub(super) fn find(task: &mut Task, arguments: &Arguments, watcher: &mut dyn Watcher) -> Result<Self, Fault> {
        if !arguments.count && !arguments.all {
            let (report, tier) = problem::shortest_path(task, arguments.strategy, watcher)?;
            return Ok(Self { ending: report.ending, paths: None, counts: report.counts, tier });
        }
        let (report, tier) = problem::shortest_paths(task, arguments.all, watcher)?;
        let (ending, paths) = match report.ending {
            Ending::Found(paths) => (Ending::Found(paths.first.clone()), Some(paths)),
            Ending::Unreachable => (Ending::Unreachable, None),
            Ending::Stopped(stop) => (Ending::Stopped(stop), None),
        };
        Ok(Self { ending, paths, counts: report.counts, tier })
    }

    pub(super) fn route(&self) -> Option<&Route> {
        if let Ending::Found(route) = &self.ending { Some(route) } else { None }
    }

    pub(super) fn exit(&self, task: &Task) -> Result<Exit, Failure> {
        match &self.ending {
            Ending::Found(_) => Ok(Exit::Done),
            Ending::Unreachable => Ok(Exit::No),
            Ending::Stopped(stop) => Err(report::stopped(task, stop, self.counts)),
        }
    }

    pub(super) fn json(&self, task: &Task, arguments: &Arguments) -> Object {
        let mut fields = match &self.ending {
            Ending::Found(route) => json::outcome("found").into_iter().chain(json::route(task, route)).collect(),
            Ending::Unreachable => json::outcome("unreachable"),
            Ending::Stopped(stop) => json::stopped(stop),
        };
        fields.extend(match (&self.ending, self.paths.as_ref().map(|paths| &paths.count)) {
            (_, Some(Ok(count))) => json::object([("count", count.to_string().into())]),
            (_, Some(Err(state))) => json::object([("count", ().into()), ("free_cycle", task.write(state).into())]),
            (Ending::Unreachable, _) if arguments.count => json::object([("count", "0".into())]),
            (Ending::Found(_), _) if !arguments.strategy.is_shortest() => json::object([("shortest", false.into())]),
            _ => Object::new(),
        });
        fields.extend(self.effort());
        fields
    }

    pub(super) fn effort(&self) -> Object {
        json::object([("expanded", self.counts.expanded.into()), ("tier", json::tier(&self.tier))])
    }

    /// What must be said about a path besides its states and length.
    pub(super) fn remark(&self, task: &Task, arguments: &Arguments) -> Option<String> {
        self.route()?;
        Some(match (self.paths.as_ref().map(|paths| &paths.count), arguments.strategy) {
            (Some(Err(state)), _) => format!(
                "There are infinitely many shortest paths: moves of cost 0 form a cycle through {}.{}",
                task.abridge(state),
                if arguments.all { " Those that repeat no state are listed." } else { "" }
            ),
            (Some(Ok(_)), _) if arguments.all || arguments.searching.json => return None,
            (Some(Ok(count)), _) if count.bits() == 1 => "This is the only shortest path.".into(),
            (Some(Ok(count)), _) => format!("There are {count} shortest paths."),
            (None, Strategy::Greedy) => "Greedy search found this path, so it may not be shortest.".into(),
            (None, Strategy::DepthFirst) => "Depth-first search found this path, so it may not be shortest.".into(),
            (None, _) => return None,
        })
    }
}
