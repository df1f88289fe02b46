//! Holding other rules against a reference.
//!
//! The reference's graph is found once. Each submission is then asked for the moves of every state in that graph,
//! nearest to the start first, so the first difference is the smallest. It never leads the way itself: a wrong move
//! counts once, and does not open up a wrong space.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::calls::{Predicate, predicate_of};
use super::estimates::{Judge, Judged, exceeds};
use super::finding::Findings;
use super::numbered::Numbered;
use super::survey::Survey;
use super::{DEFAULT_EXPANDED, moves, reach};
use crate::engine::{Ground, Machine};
use crate::problem::{EngineSpace, Fault, Task, Watcher};
use crate::search::{Budget, Cost, Limit, Space};
use crate::syntax::{Diagnostic, Severity};
use crate::term::{Number, Term};

/// How many states a thread takes from the reference at a time.
const STATES_A_TURN: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Same,
    Differs,
    /// It does not load, or raises an error.
    Error,
    /// A limit was met before any difference, so whether there is one is unknown.
    Stopped,
}

/// What was made of a submission's heuristic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Estimates {
    Admissible,
    /// It overestimates, or has no number for some state.
    Faulty,
    /// No goal is known, or not all was seen.
    Unjudged,
    /// The reference has one, and the submission has none.
    Missing,
}

#[derive(Clone, Debug)]
pub(crate) struct Mark {
    pub(crate) verdict: Verdict,
    /// The numbers of moves, where every state was compared. A move at another cost counts as one of each.
    pub(crate) missing: Option<u64>,
    pub(crate) extra: Option<u64>,
    /// `None` where neither side has a heuristic, or it was not got that far.
    pub(crate) estimates: Option<Estimates>,
    /// The smallest counterexample, or else why there is no answer.
    pub(crate) reason: Option<Diagnostic>,
}

impl Mark {
    pub(crate) fn of_fault(fault: Fault) -> Self {
        let verdict = if fault.limit().is_some() { Verdict::Stopped } else { Verdict::Error };
        let reason = match fault {
            Fault::Engine(raised) => {
                let mut diagnostic = raised.stop.diagnostic();
                diagnostic.message.extend(raised.call.map(|call| format!(", calling {call}")));
                diagnostic
            }
            Fault::Invalid(mut diagnostics) if !diagnostics.is_empty() => diagnostics.swap_remove(0),
            other => Diagnostic::error(other.render(false)),
        };
        Self { verdict, missing: None, extra: None, estimates: None, reason: Some(reason) }
    }

    /// Takes in the outcome of a later test. The first difference or error stands, whatever comes after it.
    pub(crate) fn note(&mut self, verdict: Verdict, reason: Option<Diagnostic>) {
        if self.verdict == Verdict::Same || (self.verdict == Verdict::Stopped && verdict != Verdict::Stopped) {
            (self.verdict, self.reason) = (verdict, reason);
        }
    }

    fn note_fault(&mut self, fault: Fault) {
        let Self { verdict, reason, .. } = Self::of_fault(fault);
        self.note(verdict, reason);
    }
}

/// The rules that others are held against. Threads share it.
pub(crate) struct Reference {
    /// It holds the survey's states.
    machine: Mutex<Machine>,
    survey: Survey,
    goal_test: Option<Term>,
    goals: Vec<u32>,
    has_heuristic: bool,
    pub(crate) start: Term,
    /// The goal that a heuristic is told, where there is one such.
    pub(crate) goal: Option<Term>,
    /// The predicates that the goal of the moves calls.
    pub(crate) movers: Vec<Predicate>,
}

impl Reference {
    /// Rules that cannot serve as a reference are a fault: those that raise, loop, vary or have no moves.
    pub(crate) fn new(mut task: Task, watcher: &mut dyn Watcher) -> Result<Self, Fault> {
        let budget = Budget { expanded: task.budget.expanded.or(Some(DEFAULT_EXPANDED)), ..task.budget.clone() };
        let start = task.start.clone();
        let mut survey = Survey::new(&mut task, start.clone(), &budget, watcher)?;
        survey.fault.take().map_or(Ok(()), Err)?;
        if let Some(stop) = survey.explored.stop.as_ref().filter(|stop| stop.limit != Limit::Expanded) {
            let unfinished = || Diagnostic::error("the states of the reference were not all found");
            return Err(Fault::at_limit(stop.limit, task.exceeded.take().unwrap_or_else(unfinished)));
        }
        let (numbered, mut findings) = (Numbered::moves(&mut task), Findings::default());
        if moves::find_impure(&mut task, &survey, &numbered, &mut findings)?
            || moves::find_no_moves(&mut task, &survey, &numbered, &mut findings)?
        {
            return Err(Fault::Invalid(findings.into_sorted().into_iter().map(|found| found.diagnostic).collect()));
        }
        let goals = reach::goals_among(&mut task, &survey, &mut findings)?;
        let goal = task.only_goal()?;
        task.machine.flush()?;
        let movers = crate::syntax::goals(&task.conventions.moves).filter_map(predicate_of).collect();
        let (goal_test, has_heuristic) = (task.conventions.goal_test, task.conventions.heuristic.is_some());
        Ok(Self { machine: Mutex::new(task.machine), survey, goal_test, goals, has_heuristic, start, goal, movers })
    }

    /// The numbers of states and moves that are compared.
    pub(crate) fn size(&self) -> (u64, u64) {
        (self.survey.explored.expanded as u64, self.survey.explored.graph.edge_count() as u64)
    }

    /// Whether the reference reaches more states than were expanded.
    pub(crate) fn is_partial(&self) -> bool {
        self.survey.explored.stop.is_some()
    }

    /// Marks the moves and the heuristic of `task`.
    pub(crate) fn compare(&self, task: &mut Task) -> Mark {
        let mut mark = Mark { verdict: Verdict::Same, missing: None, extra: None, estimates: None, reason: None };
        let compared = self.copied_into(task).and_then(|survey| {
            compare_moves(task, &survey, &mut mark)?;
            if mark.verdict == Verdict::Same {
                ask_again(task, &survey, &mut mark)?;
            }
            self.judge_heuristic(task, &survey, &mut mark)
        });
        if let Err(fault) = compared {
            mark.note_fault(fault);
        }
        if self.is_partial() {
            let message = format!("no difference in the first {} states, but the reference has more", self.size().0);
            mark.note(Verdict::Stopped, Some(Diagnostic::error(message)));
        }
        mark
    }

    /// The reference's graph, with its states in the machine of `task`.
    fn copied_into(&self, task: &mut Task) -> Result<Survey, Fault> {
        let Survey { explored, reversed, tier, .. } = &self.survey;
        let mut explored = explored.clone();
        for states in explored.states.chunks_mut(STATES_A_TURN) {
            let is_full = task.machine.bytes() > task.machine.limits().memory;
            if let Err(limit) = if is_full { Err(Limit::Memory) } else { task.budget.check() } {
                return Err(Fault::at_limit(
                    limit,
                    Diagnostic::error("the reference has too many states for the limits"),
                ));
            }
            let machine = self.machine.lock().unwrap_or_else(PoisonError::into_inner);
            let terms: Vec<_> = states.iter().map(|&state| machine.to_term(state)).collect();
            drop(machine);
            for (state, term) in states.iter_mut().zip(&terms) {
                *state = task.machine.intern(term).expect("a state holds no variable");
            }
        }
        Ok(Survey { explored, reversed: reversed.clone(), tier: tier.clone(), fault: None })
    }

    /// Against the reference's costs and, where it has one, its goal.
    fn judge_heuristic(&self, task: &mut Task, survey: &Survey, mark: &mut Mark) -> Result<(), Fault> {
        if task.conventions.heuristic.is_none() {
            mark.estimates = match task.conventions.heuristic_predicate {
                // It always answers 0.
                Some(_) => Some(Estimates::Admissible),
                None => self.has_heuristic.then_some(Estimates::Missing),
            };
            return Ok(());
        }
        mark.estimates = Some(Estimates::Unjudged);
        let mut findings = Findings::default();
        let goals = if self.goal_test.is_some() {
            task.conventions.goal_test.clone_from(&self.goal_test);
            self.goals.clone()
        } else {
            reach::goals_among(task, survey, &mut findings)?
        };
        let Some(mut judge) = Judge::new(task) else { return Ok(()) };
        let judged = judge.judge(task, survey, &goals, &mut findings)?;
        match findings.into_sorted().into_iter().find(|finding| finding.kind.severity() == Severity::Error) {
            Some(error) => {
                mark.estimates = Some(Estimates::Faulty);
                mark.note(Verdict::Differs, Some(error.diagnostic));
            }
            None if matches!(judged, Judged::Goal | Judged::EveryGoal) && !self.is_partial() => {
                mark.estimates = Some(Estimates::Admissible);
            }
            None => {}
        }
        Ok(())
    }
}

/// A move that only one side makes, or that both make at different costs.
struct Difference {
    to: Ground,
    wanted: Option<Number>,
    made: Option<Number>,
}

fn compare_moves(task: &mut Task, survey: &Survey, mark: &mut Mark) -> Result<(), Fault> {
    let (mut space, explored) = (EngineSpace::new(task), &survey.explored);
    let (mut steps, mut cheapest) = (Vec::new(), FxHashMap::<Ground, Number>::default());
    let (mut missing, mut extra) = (0, 0);
    for (number, state) in survey.expanded() {
        steps.clear();
        space.steps(&state, None, &mut steps)?;
        for step in &steps {
            let cost = cheapest.entry(step.state).or_insert(step.cost);
            *cost = std::cmp::min_by_key(*cost, step.cost, |cost| cost.rank());
        }
        let mut differences = Vec::new();
        for (edge, to) in explored.graph.edges(number).zip(survey.successors(number)) {
            let (wanted, made) = (explored.cost(edge), cheapest.remove(&to));
            if made.is_none_or(|made| exceeds(made, wanted) || exceeds(wanted, made)) {
                differences.push(Difference { to, wanted: Some(wanted), made });
            }
        }
        let unwanted = steps.iter().filter_map(|step| cheapest.remove_entry(&step.state));
        differences.extend(unwanted.map(|(to, made)| Difference { to, wanted: None, made: Some(made) }));
        missing += differences.iter().filter(|difference| difference.wanted.is_some()).count() as u64;
        extra += differences.iter().filter(|difference| difference.made.is_some()).count() as u64;
        if let Some(difference) = differences.first().filter(|_| mark.verdict == Verdict::Same) {
            mark.note(Verdict::Differs, Some(difference.describe(space.task(), state)));
        }
    }
    (mark.missing, mark.extra) = (Some(missing), Some(extra));
    Ok(())
}

/// Moves that assert what they have done can agree once, and still be of no use to a search.
fn ask_again(task: &mut Task, survey: &Survey, mark: &mut Mark) -> Result<(), Fault> {
    let (numbered, mut findings) = (Numbered::moves(task), Findings::default());
    if moves::find_impure(task, survey, &numbered, &mut findings)? {
        mark.note(Verdict::Differs, findings.into_sorted().pop().map(|impure| impure.diagnostic));
    }
    Ok(())
}

impl Difference {
    fn describe(&self, task: &Task, from: Ground) -> Diagnostic {
        let [from, to] = [from, self.to].map(|state| task.abridge(&task.machine.outline(state)));
        let [wanted, made] = [self.wanted, self.made].map(|cost| cost.map(|cost| task.write(&cost.into())));
        Diagnostic::error(match (wanted, made) {
            (Some(wanted), Some(made)) => format!("the move {from} -> {to} costs {made}, not {wanted}"),
            (Some(_), None) => format!("the move {from} -> {to} is missing"),
            (None, _) => format!("the move {from} -> {to} is extra"),
        })
    }
}
