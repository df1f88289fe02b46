//! Finds faults in the moves and the heuristic, and reports only what it has proved.

mod calls;
mod estimates;
mod finding;
mod moves;
mod numbered;
mod survey;
mod wrapping;

use std::time::Instant;

use crate::problem::{Board, EngineSpace, Fault, Task, TierReport, Watcher};
use crate::search::{Budget, Counts, Limit, Space, Stop, default_memory};
use crate::syntax::{Diagnostic, Topic};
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

    let mut survey = Survey::new(task, task.start.clone(), &share(&task.budget, 1), watcher)?;
    let mut checked = Checked {
        findings: Vec::new(),
        counts: survey.explored.counts,
        edges: survey.explored.graph.edge_count(),
        stop: survey.stop(task),
        has_hidden_moves: false,
        judged: Judged::Unfinished,
        tier: survey.tier.clone(),
    };
    // Nothing more can be asked of rules that loop, or of a user who has had enough.
    let is_over = checked.stop.as_ref().is_some_and(|stop| matches!(stop.limit, Limit::Interrupt | Limit::Inferences));
    let examine = || {
        checked.has_hidden_moves = check_moves(task, &mut survey, numbering, &mut findings)?;
        check_heuristic(task, survey, &mut findings, watcher).map(|judged| checked.judged = judged)
    };
    if !is_over && let Err(fault) = examine() {
        let limit = fault.limit().filter(|&limit| limit != Limit::Inferences).ok_or(fault)?;
        checked.stop = Some(Stop { limit, lower_bound: None, recent: task.start.clone() });
    }
    for diagnostic in warnings.extract_if(.., |warning| warning.topic == Some(Topic::SingletonVariables)) {
        findings.add(Finding { kind: Kind::Singleton, diagnostic, state: None, count: None });
    }
    checked.findings = findings.into_sorted();
    Ok(checked)
}

/// Says whether an undefined predicate hid some moves, in which case their graph proves nothing.
fn check_moves(
    task: &mut Task,
    survey: &mut Survey,
    numbering: Option<Numbering>,
    findings: &mut Findings,
) -> Result<bool, Fault> {
    let numbered = Numbered::moves(task);
    match survey.fault.take() {
        None => moves::find_no_moves(task, survey, &numbered, findings)?,
        Some(fault) => {
            if moves::explain(task, survey, &numbered, fault, findings)? {
                return Ok(true);
            }
        }
    }
    wrapping::find(task, survey, &numbered, numbering, findings)?;
    moves::find_one_way(task, survey, &numbered, findings)?;
    moves::find_never_fires(task, survey, &numbered, findings)?;
    Ok(false)
}

fn check_heuristic(
    task: &mut Task,
    survey: Survey,
    findings: &mut Findings,
    watcher: &mut dyn Watcher,
) -> Result<Judged, Fault> {
    let Some(mut judge) = Judge::new(task) else { return Ok(Judged::NoHeuristic) };
    let mut judged = judge.judge(task, &survey, findings)?;
    // In a space too large to cross, true costs can still be had close to the goal.
    if judged == Judged::GoalNotMet
        && survey.explored.stop.is_some()
        && let Some(goal) = goal_state(task)?
    {
        drop(survey);
        let near_goal = Survey::new(task, goal, &share(&task.budget, 4), watcher)?;
        judge.judge(task, &near_goal, findings)?;
        judged = Judged::NearGoal;
    }
    if let Some(repair) = judge.repair() {
        findings.advise(Kind::Inadmissible, &repair);
    }
    Ok(judged)
}

/// The one state that is a goal, where the arguments or `goal/1` name it.
fn goal_state(task: &mut Task) -> Result<Option<Term>, Fault> {
    let named = task.conventions.goal_state.clone().map_or_else(|| task.only_goal(), |state| Ok(Some(state)))?;
    let Some(ground) = named.as_ref().and_then(|state| task.machine.intern(state)) else { return Ok(None) };
    Ok(if EngineSpace::new(task).is_goal(&ground)? { named } else { None })
}

/// What one survey may spend: the given part of the expansions, and so much of the time and memory that most is left
/// for the questions that are then asked of its states.
fn share(budget: &Budget, part: u64) -> Budget {
    let (now, expanded) = (Instant::now(), budget.expanded.unwrap_or(DEFAULT_EXPANDED).div_ceil(part));
    let deadline = budget.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 3);
    let free = 2 * default_memory();
    let memory = budget.memory.unwrap_or(free / 2).min(free) / 4;
    Budget { expanded: Some(expanded), memory: Some(memory), deadline, ..budget.clone() }
}
