//! `compare`: the same search with one heuristic or strategy after another.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::{Limits, Question, Rules};
use crate::problem::{self, Aim, Fault, Route, Task, TierReport, Watcher};
use crate::search::{Ending, Limit, Report, Strategy};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// A strategy, with the name that the user knows it by.
pub(crate) type NamedStrategy = (&'static str, Strategy);

/// One of the searches.
pub(crate) struct Trial {
    pub(crate) strategy: NamedStrategy,
    pub(crate) heuristic: String,
    pub(crate) report: Report<Route, Term, Number>,
    pub(crate) tier: TierReport,
    pub(crate) time: Duration,
}

/// The searches that are still to run. Each has the limits to itself.
pub(crate) struct Comparison {
    waiting: VecDeque<(NamedStrategy, String, Task)>,
    limits: Limits,
}

impl Comparison {
    /// Loads every heuristic first, so that a misspelt name does not wait for the searches before it.
    ///
    /// Given no heuristics, one strategy is tried with zero and the rules' own, and several with the rules' own. Among
    /// several, a strategy that takes no heuristic runs once.
    pub(crate) fn new(
        rules: &Rules,
        question: &Question,
        heuristics: &[String],
        strategies: &[NamedStrategy],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Fault> {
        let are_several = strategies.len() > 1;
        let mut choices: Vec<_> = heuristics.iter().map(|choice| Some(choice.as_str())).collect();
        if choices.is_empty() {
            choices = if are_several { vec![None] } else { vec![Some("zero"), None] };
        }
        let load = |choice| Ok((choice, rules.with_heuristic(choice, &question.limits, warnings)?));
        let guided = choices.into_iter().map(load).collect::<Result<Vec<_>, Fault>>()?;
        let blind = [(Some("zero"), rules.with_heuristic(Some("zero"), &question.limits, warnings)?)];
        let mut waiting = VecDeque::new();
        for &strategy in strategies {
            for (choice, rules) in if are_several && !strategy.1.uses_heuristic() { &blind[..] } else { &guided } {
                let task = rules.task(question, Aim::Goal)?;
                let own = task.conventions.heuristic_predicate.map(|(name, _)| name.name());
                let name = choice.or(own).or(are_several.then_some("zero"));
                waiting.extend(name.map(|name| (strategy, name.to_owned(), task)));
            }
        }
        Ok(Self { waiting, limits: question.limits.clone() })
    }

    /// Runs the next search. Its task should be dropped before the one after, as it holds the states that were met.
    pub(crate) fn run_next(&mut self, watcher: &mut dyn Watcher) -> Result<Option<(Trial, Task)>, Fault> {
        let Some((strategy, heuristic, mut task)) = self.waiting.pop_front() else { return Ok(None) };
        task.budget = self.limits.budget();
        task.machine.set_limits(problem::engine_limits(&task.budget, task.machine.limits().inferences));
        let began = Instant::now();
        let (report, tier) = problem::shortest_path(&mut task, strategy.1, watcher)?;
        let time = began.elapsed();
        task.machine.flush()?;
        if matches!(&report.ending, Ending::Stopped(stop) if stop.limit == Limit::Interrupt) {
            self.waiting.clear();
        }
        Ok(Some((Trial { strategy, heuristic, report, tier, time }, task)))
    }
}
