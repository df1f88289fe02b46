//! Finds faults in the moves and the heuristic, and says what it has not examined.
//!
//! A check reads the clauses, follows every move from the start (the *survey*), and then puts questions to the graph.
//! Some faults leave that graph meaningless, as where `=` for `is` makes it endless. The check ends at such a fault,
//! and is partial.

mod calls;
mod costs;
mod estimates;
mod finding;
mod firing;
mod ignored;
mod mark;
mod misshapen;
mod moves;
mod numbered;
mod one_way;
mod probe;
mod reach;
mod survey;
mod tables;
mod unevaluated;
mod unjudged;
mod vacuous;
mod wrapping;

use std::time::Duration;

use web_time::Instant;

use crate::engine::Machine;
use crate::problem::{Board, EngineSpace, Fault, Task, Tier, TierReport, Watcher};
use crate::search::{Budget, Counts, Limit, Space, Stop, default_memory};
use crate::syntax::{Diagnostic, Topic};
use crate::term::{Number, Term};
use estimates::Judge;
pub(crate) use estimates::{Judged, exceeds};
use finding::Findings;
pub(crate) use finding::{Finding, Kind};
pub(crate) use mark::{Estimates, Mark, Reference, Verdict};
use numbered::Numbered;
use survey::Survey;
use unevaluated::Expressions;

/// How many states are expanded unless the user says otherwise, and in how long: states may grow ever dearer.
const DEFAULT_EXPANDED: u64 = 400_000;
const DEFAULT_SURVEY_TIME: Duration = Duration::from_secs(20);
/// How many states get a first look, where the moves may leave arithmetic in them.
const GLANCE: u64 = 300;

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
    /// The kind of fault after which nothing more could be examined.
    pub(crate) ended_by: Option<Kind>,
    pub(crate) judged: Judged,
    /// Predicates that look like heuristics and were not judged, as `--heuristic` takes them.
    pub(crate) unjudged: Vec<String>,
    /// Whether states are integers that may number a board, though no board is known.
    pub(crate) lacks_board: bool,
    /// One of the last states that were met, where a limit came while their numbers were still growing.
    pub(crate) growing: Option<String>,
    /// The number of warnings, from loading and about costs, that are not among the findings.
    pub(crate) other_warnings: usize,
    pub(crate) tier: TierReport,
}

impl Checked {
    pub(crate) fn is_complete(&self) -> bool {
        self.stop.is_none() && self.ended_by.is_none() && !matches!(self.judged, Judged::SomeGoals(_))
    }
}

/// What a search should say before it starts: what it ignores of the rules, and a cost below zero.
pub(crate) fn cautions(task: &Task) -> Vec<Diagnostic> {
    let ignored = ignored::predicates(task).into_iter().chain(ignored::state(task));
    ignored.chain(costs::negative(task)).chain(tables::warnings(task)).collect()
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
    for ignored in
        ignored::predicates(task).into_iter().chain(ignored::second_start(task)).chain(ignored::stray_facts(task))
    {
        findings.add(Finding::from_warning(Kind::Ignored, ignored));
    }
    vacuous::find(task, &mut findings);
    warnings.extend(costs::negative(task).into_iter().chain(tables::warnings(task)));

    let expressions = Expressions::of(task);
    let survey = survey(task, expressions.as_ref(), watcher)?;
    misshapen::twins(task, &survey).into_iter().for_each(|twins| findings.add(twins));
    let mut checked = Checked {
        findings: Vec::new(),
        counts: survey.explored.counts,
        edges: survey.explored.graph.edge_count(),
        stop: survey.stop(task),
        ended_by: None,
        judged: Judged::Unfinished,
        unjudged: Vec::new(),
        lacks_board: numbering.is_none() && task.board.is_none() && may_number_a_board(&survey),
        growing: survey.growing(task).map(|number| survey.show(task, number)),
        other_warnings: 0,
        tier: survey.tier.clone(),
    };
    let is_interrupted = checked.stop.as_ref().is_some_and(|stop| stop.limit == Limit::Interrupt);
    if is_interrupted {
        // Nothing more is asked of a user who has had enough.
    } else if expressions.is_some_and(|expressions| expressions.find(task, &survey, &mut findings)) {
        checked.ended_by = Some(Kind::Unevaluated);
    } else if let Some(endless) = endless_moves(task, &survey) {
        findings.add(endless);
        checked.ended_by = Some(Kind::NoEnd);
    } else if let Err(fault) = examine(task, survey, numbering, &mut checked, &mut findings, watcher) {
        let Some(limit) = fault.limit() else { return Err(fault) };
        match fault {
            Fault::Engine(raised) if is_runaway(task, limit) => {
                findings.add(no_end(raised.stop.diagnostic(), raised.call, limit));
                checked.ended_by = Some(Kind::NoEnd);
            }
            _ => checked.stop = Some(Stop { limit, lower_bound: None, recent: task.start.clone() }),
        }
    }
    if matches!(checked.ended_by, Some(Kind::Unevaluated | Kind::NoEnd)) {
        // The fault is what the limit was met for.
        (checked.stop, checked.growing) = (None, None);
    }
    for diagnostic in warnings.extract_if(.., |warning| warning.topic == Some(Topic::SingletonVariables)) {
        findings.add(Finding::from_warning(Kind::Singleton, diagnostic));
    }
    (checked.findings, checked.other_warnings) = (findings.into_sorted(), warnings.len());
    Ok(checked)
}

/// The graph from the start. Only its beginning, if that already shows arithmetic in a state or a call with no end.
fn survey(task: &mut Task, expressions: Option<&Expressions>, watcher: &mut dyn Watcher) -> Result<Survey, Fault> {
    let budget = share(&task.budget, 1);
    if let Some(expressions) = expressions.filter(|_| budget.expanded > Some(GLANCE)) {
        // On a machine of its own, so that what the rules print and assert is done once.
        let mut spare = Machine::new(task.machine.program());
        spare.set_limits(task.machine.limits().clone());
        let (own, tier) =
            (std::mem::replace(&mut task.machine, spare), std::mem::replace(&mut task.tier, Tier::Engine));
        let glance =
            Survey::new(task, task.start.clone(), &Budget { expanded: Some(GLANCE), ..budget.clone() }, &mut ());
        task.tier = tier;
        match glance {
            Ok(glance)
                if expressions.find(task, &glance, &mut Findings::default())
                    || endless_moves(task, &glance).is_some() =>
            {
                return Ok(glance);
            }
            _ => task.machine = own,
        }
    }
    Survey::new(task, task.start.clone(), &budget, watcher)
}

fn endless_moves(task: &Task, survey: &Survey) -> Option<Finding> {
    let (limit, exceeded) = (survey.explored.stop.as_ref()?.limit, task.exceeded.clone()?);
    let state = *survey.explored.states.get(survey.explored.expanded).filter(|_| is_runaway(task, limit))?;
    let asked = format!("the moves from {}", task.abridge(&task.machine.outline(state)));
    Some(no_end(exceeded, Some(asked), limit).at_state(task.machine.outline(state)))
}

/// Whether one call is to blame for a limit that the engine met. A survey leaves most of the memory to each call.
fn is_runaway(task: &Task, limit: Limit) -> bool {
    match limit {
        Limit::Inferences | Limit::Memory => true,
        Limit::Time => task.machine.was_latest_goal_long(),
        _ => false,
    }
}

fn no_end(exceeded: Diagnostic, asked: Option<String>, limit: Limit) -> Finding {
    let asked = asked.map(|asked| format!(", when asked for {asked}")).unwrap_or_default();
    let cause = exceeded.hint.as_deref().unwrap_or(
        "does a rule call itself with nothing that brings it nearer to an end, or does a goal such as `repeat` or \
         `length(_, N)` have endless answers?",
    );
    let flag = match limit {
        Limit::Time => "--timeout",
        Limit::Memory => "--max-memory",
        _ => "--max-inferences",
    };
    let hint = format!("{cause} If the call only needs more, {flag} raises the limit");
    Finding::new(Kind::NoEnd, format!("{}{asked}", exceeded.message), exceeded.place, hint)
}

fn may_number_a_board(survey: &Survey) -> bool {
    /// Fewer states than on a board of 3x3 are hardly a board.
    const FEWEST_SQUARES: usize = 8;
    let states = &survey.explored.states;
    survey.explored.stop.is_none()
        && states.len() >= FEWEST_SQUARES
        && states.iter().all(|state| state.as_integer().is_some())
}

fn examine(
    task: &mut Task,
    mut survey: Survey,
    numbering: Option<Numbering>,
    checked: &mut Checked,
    findings: &mut Findings,
    watcher: &mut dyn Watcher,
) -> Result<(), Fault> {
    let numbered = Numbered::moves(task);
    let mut is_whole = survey.explored.stop.is_none();
    match survey.fault.take() {
        Some(fault) => {
            is_whole = false;
            checked.ended_by = moves::explain(task, &survey, &numbered, fault, findings)?.then_some(Kind::Undefined);
        }
        None if moves::find_impure(task, &survey, &numbered, findings)? => {
            checked.ended_by = Some(Kind::Impure);
            return Ok(());
        }
        // That nothing else is reached then goes without saying.
        None => is_whole &= !moves::find_no_moves(task, &survey, &numbered, findings)?,
    }
    if checked.ended_by.is_none() {
        wrapping::find(task, &survey, &numbered, numbering, findings)?;
        one_way::find(task, &survey, &numbered, findings)?;
        if is_whole {
            firing::find_never_fires(task, &survey, &numbered, findings)?;
            firing::find_idle_unsafe(task, &survey, &numbered, findings)?;
        }
        firing::find_stray_cuts(task, &survey, &numbered, findings)?;
    }
    let goals = reach::goals_among(task, &survey, findings)?;
    if is_whole {
        misshapen::find(task, &survey, &numbered, &goals, findings)?;
    }
    if is_whole && goals.is_empty() {
        reach::report_goal(task, &survey, findings);
    }
    let goal = goals.first().map(|&goal| task.machine.to_term(survey.state(goal)));
    checked.unjudged = unjudged::heuristics(task, goal.as_ref().or(task.conventions.goal_state.as_ref()));
    checked.judged = check_heuristic(task, survey, &goals, findings, watcher)?;
    Ok(())
}

fn check_heuristic(
    task: &mut Task,
    survey: Survey,
    goals: &[u32],
    findings: &mut Findings,
    watcher: &mut dyn Watcher,
) -> Result<Judged, Fault> {
    let Some(mut judge) = Judge::new(task) else { return Ok(Judged::NoHeuristic) };
    let mut judged = judge.judge(task, &survey, goals, findings)?;
    // In a space too large to cross, true costs can still be had close to the goal.
    if judged == Judged::GoalNotMet
        && survey.explored.stop.is_some()
        && let Some(goal) = goal_state(task)?
    {
        drop(survey);
        let near_goal = Survey::new(task, goal, &share(&task.budget, 4), watcher)?;
        let goals = reach::goals_among(task, &near_goal, findings)?;
        judge.judge(task, &near_goal, &goals, findings)?;
        judged = Judged::NearGoal;
    }
    match judge.repair() {
        Some(_) if costs::drops_a_number(task) => {
            for kind in [Kind::Inadmissible, Kind::Inconsistent] {
                findings.merge(kind);
                findings.advise(kind, "every move costs 1 here: if the `_` in --move is its cost, write `Cost` there");
            }
        }
        Some(repair) => findings.advise(Kind::Inadmissible, &repair),
        None => {}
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
    let time = match budget.deadline {
        Some(deadline) => Some(deadline.saturating_duration_since(now) / 3),
        None => budget.expanded.is_none().then_some(DEFAULT_SURVEY_TIME),
    };
    let free = 2 * default_memory();
    let memory = budget.memory.unwrap_or(free / 2).min(free) / 4;
    Budget { expanded: Some(expanded), memory: Some(memory), deadline: time.map(|time| now + time), ..budget.clone() }
}
