//! Finds faults in the moves and the heuristic, and reports only what it has proved.

mod calls;
mod estimates;
mod finding;
mod moves;
mod numbered;
mod survey;
mod wrapping;

use std::time::Instant;

use super::{Board, Fault, Task, TierReport, Watcher};
use crate::search::{Budget, Counts, Limit, Stop};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};
use estimates::Judge;
pub(crate) use estimates::{Judged, exceeds};
use finding::Findings;
pub(crate) use finding::{Finding, Kind};
use numbered::Numbered;
use survey::Survey;

/// How many states are expanded unless the user says otherwise.
const DEFAULT_EXPANDED: u64 = 400_000;

/// Integer states that number a board row by row.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    pub(crate) board: Board,
    pub(crate) first: i64,
}

impl Numbering {
    /// The row and column of the square with this number.
    pub(crate) fn square(self, number: i64) -> Option<(u64, u64)> {
        let place = u64::try_from(i128::from(number) - i128::from(self.first)).ok()?;
        Some((place.checked_div(self.board.columns)?, place % self.board.columns))
            .filter(|&(row, _)| row < self.board.rows)
    }
}

pub(crate) struct Checked {
    /// Errors first.
    pub(crate) findings: Vec<Finding>,
    pub(crate) counts: Counts,
    /// Distinct pairs of states.
    pub(crate) edges: usize,
    /// The limit that left part of the work undone.
    pub(crate) stop: Option<Stop<Term, Number>>,
    /// Whether a call of an undefined predicate hid some moves.
    pub(crate) has_hidden_moves: bool,
    pub(crate) judged: Judged,
    pub(crate) tier: TierReport,
}

impl Checked {
    pub(crate) fn is_complete(&self) -> bool {
        self.stop.is_none() && !self.has_hidden_moves && !matches!(self.judged, Judged::SomeGoals(_))
    }
}

/// Those of the loader's `warnings` that are findings are taken out, unless there is an error that they may explain.
pub(crate) fn check(
    task: &mut Task,
    numbering: Option<Numbering>,
    warnings: &mut Vec<Diagnostic>,
    watcher: &mut dyn Watcher,
) -> Result<Checked, Fault> {
    let mut findings = Findings::default();
    calls::find_undefined(task, &mut findings);
    let numbered_moves = Numbered::moves(task);

    let expanded = task.budget.expanded.unwrap_or(DEFAULT_EXPANDED);
    let start = task.start.clone();
    let survey = Survey::new(task, start, &share(&task.budget, expanded), watcher)?;
    let mut checked = Checked {
        findings: Vec::new(),
        counts: survey.explored.counts,
        edges: survey.explored.graph.edge_count(),
        stop: survey.stop(task),
        has_hidden_moves: false,
        judged: Judged::Unfinished,
        tier: survey.tier.clone(),
    };
    let mut examine = |mut survey: Survey| -> Result<(), Fault> {
        if let Some(fault) = survey.fault.take() {
            checked.has_hidden_moves = moves::explain(task, &survey, &numbered_moves, fault, &mut findings)?;
        } else {
            moves::find_no_moves(task, &survey, &numbered_moves, &mut findings)?;
        }
        if !checked.has_hidden_moves {
            wrapping::find(task, &survey, &numbered_moves, numbering, &mut findings)?;
            moves::find_one_way(task, &survey, &numbered_moves, &mut findings)?;
            moves::find_never_fires(task, &survey, &numbered_moves, &mut findings)?;
        }
        let Some(mut judge) = Judge::new(task) else {
            checked.judged = Judged::NoHeuristic;
            return Ok(());
        };
        checked.judged = judge.judge(task, &survey, &mut findings)?;
        // In a space too large to cross, true costs can still be had close to the goal.
        if let (Judged::GoalNotMet, Some(goal), Some(_)) =
            (checked.judged, task.conventions.goal_state.clone(), &checked.stop)
        {
            drop(survey);
            let near_goal = Survey::new(task, goal, &share(&task.budget, expanded.div_ceil(4)), watcher)?;
            judge.judge(task, &near_goal, &mut findings)?;
            checked.judged = Judged::NearGoal;
        }
        Ok(())
    };
    // Nothing more can be asked of rules that loop, or of a user who has had enough.
    let is_over =
        matches!(&survey.explored.stop, Some(stop) if matches!(stop.limit, Limit::Interrupt | Limit::Inferences));
    if !is_over && let Err(fault) = examine(survey) {
        let limit = fault.limit().filter(|&limit| limit != Limit::Inferences).ok_or(fault)?;
        checked.stop = Some(Stop { limit, lower_bound: None, recent: task.start.clone() });
    }
    for diagnostic in warnings.extract_if(.., |warning| warning.message.starts_with("singleton variable")) {
        findings.add(Finding { kind: Kind::Singleton, diagnostic, state: None, count: None });
    }
    checked.findings = findings.into_sorted();
    Ok(checked)
}

/// What one survey may spend. It leaves most of the time to the questions that are then asked of its states.
fn share(budget: &Budget, expanded: u64) -> Budget {
    let now = Instant::now();
    let deadline = budget.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 3);
    Budget { expanded: Some(expanded), deadline, ..budget.clone() }
}
