//! `compare`: the same search with one heuristic after another.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::{Limits, Question, Rules};
use crate::problem::{self, Aim, Fault, Route, Task, TierReport, Watcher};
use crate::search::{Ending, Limit, Report, Strategy};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// One heuristic's search.
pub(crate) struct Trial {
    pub(crate) heuristic: String,
    pub(crate) report: Report<Route, Term, Number>,
    pub(crate) tier: TierReport,
    pub(crate) time: Duration,
}

/// The searches that are still to run. Each has the limits to itself.
pub(crate) struct Comparison {
    waiting: VecDeque<(String, Task)>,
    strategy: Strategy,
    limits: Limits,
}

impl Comparison {
    /// Loads every heuristic first, so that a misspelt name does not wait for the searches before it.
    /// With none, it compares zero and the rules' own.
    pub(crate) fn new(
        rules: &Rules,
        question: &Question,
        heuristics: &[String],
        strategy: Strategy,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Fault> {
        let mut choices: Vec<_> = heuristics.iter().map(|choice| Some(choice.as_str())).collect();
        if choices.is_empty() {
            choices = vec![Some("zero"), None];
        }
        let mut waiting = VecDeque::new();
        for choice in choices {
            let task = rules.with_heuristic(choice, &question.limits, warnings)?.task(question, Aim::Goal)?;
            let name = choice.or(task.conventions.heuristic_predicate.map(|(name, _)| name.name()));
            waiting.extend(name.map(|name| (name.to_owned(), task)));
        }
        Ok(Self { waiting, strategy, limits: question.limits.clone() })
    }

    /// Runs the next search. Its task should be dropped before the one after, as it holds the states that were met.
    pub(crate) fn run_next(&mut self, watcher: &mut dyn Watcher) -> Result<Option<(Trial, Task)>, Fault> {
        let Some((heuristic, mut task)) = self.waiting.pop_front() else { return Ok(None) };
        task.budget = self.limits.budget();
        task.machine.set_limits(problem::engine_limits(&task.budget, task.machine.limits().inferences));
        let began = Instant::now();
        let (report, tier) = problem::shortest_path(&mut task, self.strategy, watcher)?;
        let time = began.elapsed();
        task.machine.flush()?;
        if matches!(&report.ending, Ending::Stopped(stop) if stop.limit == Limit::Interrupt) {
            self.waiting.clear();
        }
        Ok(Some((Trial { heuristic, report, tier, time }, task)))
    }
}
