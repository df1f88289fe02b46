//! Faults of the heuristic, judged against the true costs to the goal.

use super::finding::{Case, Finding, Findings, Kind};
use super::moves::note_undefined;
use super::numbered::{Numbered, clause_of};
use super::survey::Survey;
use crate::engine::{Ground, Limit, Stop};
use crate::problem::conventions::{ESTIMATE, STATE};
use crate::problem::{Fault, Task, number_hint};
use crate::search::{Cost, Way};
use crate::term::{Number, Term};

/// The variable of the goal, where each state takes its turn as that.
const GOAL: u32 = 2;
/// Where no goal is given, as many states take a turn as this many estimates allow, and at least one.
const MOST_ESTIMATES: usize = 1_000_000;
/// How many later answers are compared with the first: for each state, and besides those for all states together.
const LATER_ANSWERS: usize = 4;
const SPARE_ANSWERS: usize = 1_000_000;
/// Floats that differ by less than this share are taken to differ by rounding.
const ROUNDING: f64 = 1e-9;
/// A longer path is shown by its ends.
const LONGEST_SHOWN: usize = 6;

/// What the heuristic's estimates were held against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Judged {
    NoHeuristic,
    /// A limit came first.
    Unfinished,
    /// There is no goal, and the heuristic takes none.
    NoGoal,
    GoalNotMet,
    Goal,
    /// The goal was out of reach, so the states around it stood in.
    NearGoal,
    EveryGoal,
    /// This many of the states.
    SomeGoals(usize),
}

pub(super) struct Judge {
    heuristic: Numbered,
    name: String,
    /// Whether the heuristic is told a goal that nobody has chosen.
    tries_goals: bool,
    spare_answers: usize,
    /// False once the search for a later answer has run away.
    seeks_later_answers: bool,
    /// The most that an estimate was too high by, as a difference and as a factor.
    worst_excess: f64,
    worst_factor: f64,
}

#[derive(Clone, Copy)]
struct Estimate {
    value: Number,
    clause: Option<usize>,
}

/// What the heuristic says of one state.
enum Reply {
    Number(Estimate, Option<Estimate>),
    Other(Term, Option<usize>),
    Nothing,
    Raised(Stop),
}

/// One goal's view of the graph.
struct Round<'a> {
    survey: &'a Survey,
    /// The state whose turn it is to be the goal.
    goal: Option<u32>,
    ways: Vec<Option<Way<Number>>>,
}

impl Judge {
    pub(super) fn new(task: &mut Task) -> Option<Self> {
        let (call, (name, arity)) = task.conventions.heuristic.clone().zip(task.conventions.heuristic_predicate)?;
        let tries_goals = arity == 3 && task.conventions.goal_test.is_none();
        let heuristic = if tries_goals {
            let call = Term::compound(name, [STATE, GOAL, ESTIMATE].map(Term::Variable));
            Numbered::heuristic(&mut task.machine, call, &[STATE, GOAL])
        } else {
            Numbered::heuristic(&mut task.machine, call, &[STATE])
        };
        let name = if name.name() == "heuristic" { "the heuristic".into() } else { task.write(&Term::Atom(name)) };
        Some(Self {
            heuristic,
            name,
            tries_goals,
            spare_answers: SPARE_ANSWERS,
            seeks_later_answers: true,
            worst_excess: 0.0,
            worst_factor: 1.0,
        })
    }

    /// `goals` are the numbers of the states that are goals.
    pub(super) fn judge(
        &mut self,
        task: &mut Task,
        survey: &Survey,
        goals: &[u32],
        findings: &mut Findings,
    ) -> Result<Judged, Fault> {
        let ways_to = |goals: &[u32]| survey.explored.ways_to(goals, &survey.reversed);
        if self.tries_goals {
            let states = survey.explored.expanded;
            let turns = (MOST_ESTIMATES / states.max(1)).max(1).min(states);
            for goal in (0..turns).map(|turn| (turn * states / turns) as u32) {
                self.judge_round(task, &Round { survey, goal: Some(goal), ways: ways_to(&[goal]) }, findings)?;
            }
            return Ok(if turns == survey.explored.states.len() {
                Judged::EveryGoal
            } else {
                Judged::SomeGoals(turns)
            });
        }
        self.judge_round(task, &Round { survey, goal: None, ways: ways_to(goals) }, findings)?;
        Ok(match task.conventions.goal_test {
            None => Judged::NoGoal,
            Some(_) if goals.is_empty() => Judged::GoalNotMet,
            Some(_) => Judged::Goal,
        })
    }

    /// A change that would make every estimate that has been judged admissible.
    pub(super) fn repair(&self) -> Option<String> {
        let rounded_up = |value: f64| (value * (1.0 - ROUNDING) * 100.0).ceil() / 100.0;
        let (excess, factor) = (rounded_up(self.worst_excess), rounded_up(self.worst_factor));
        Some(match (excess, factor.is_finite()) {
            (0.0, _) => return None,
            (1.0, _) => {
                "it is never more than 1 too high: it may round up, or count something that costs nothing".into()
            }
            (_, true) => format!("it says up to {factor} times the true cost: divide it by {factor}, or count less"),
            (_, false) => format!("it must be 0 at a goal, and it is up to {excess} too high"),
        })
    }

    fn judge_round(&mut self, task: &mut Task, round: &Round, findings: &mut Findings) -> Result<(), Fault> {
        let survey = round.survey;
        let mut estimates = Vec::with_capacity(survey.explored.expanded);
        for (number, state) in survey.expanded() {
            let reply = self.ask(task, state, round.goal.map(|goal| survey.state(goal)))?;
            let estimate = if let Reply::Number(estimate, _) = reply { Some(estimate) } else { None };
            if let Some((Estimate { value, .. }, way)) = estimate.zip(round.ways[number as usize])
                && exceeds(value, way.cost)
            {
                self.worst_excess = self.worst_excess.max(value.to_float() - way.cost.to_float());
                self.worst_factor = self.worst_factor.max(value.to_float() / way.cost.to_float());
            }
            estimates.push(estimate);
            self.judge_reply(task, round, number, reply, findings);
        }
        let (explored, estimate_of) = (&survey.explored, |state: u32| *estimates.get(state as usize)?);
        for (from, here) in (0..).zip(&estimates).filter_map(|(from, here)| Some((from, (*here)?))) {
            for (edge, &to) in explored.graph.edges(from).zip(explored.graph.successors(from)) {
                let cost = explored.cost(edge);
                let falls_too_far =
                    |there: &Estimate| cost.plus(there.value).is_some_and(|most| exceeds(here.value, most));
                let Some(there) = estimate_of(to).filter(falls_too_far) else { continue };
                let case = Case {
                    size: here.value.rank(),
                    ..Case::of_state(Kind::Inconsistent, here.clause, survey.state(from))
                };
                findings.count(case, || {
                    let [high, low, cost] = [here.value, there.value, cost].map(|number| task.write(&number.into()));
                    let (step_from, step_to) = (survey.show(task, from), survey.show(task, to));
                    let said = format!("falls from {high} to {low} over {step_from} -> {step_to}, which costs {cost}");
                    let hint = "let no move lower the estimate by more than it costs, or A* may expand a state again";
                    self.finding(task, round, (Kind::Inconsistent, here.clause, from), &said, hint)
                });
            }
        }
        Ok(())
    }

    fn ask(&mut self, task: &mut Task, state: Ground, goal: Option<Ground>) -> Result<Reply, Fault> {
        let inputs = [state, goal.unwrap_or(state)];
        let mut answers = task.machine.call(self.heuristic.goal, &inputs[..1 + usize::from(goal.is_some())]);
        match answers.next() {
            Ok(true) => {}
            Ok(false) => return Ok(Reply::Nothing),
            Err(stop @ Stop::Exception(_)) => return Ok(Reply::Raised(stop)),
            Err(stop) => return Err(stop.into()),
        }
        let clause = clause_of(&mut answers);
        let Some(value) = answers.number(0).filter(|value| !value.to_float().is_nan()) else {
            return Ok(Reply::Other(answers.term(0)?, clause));
        };
        let (first, mut taken) = (Estimate { value, clause }, 0);
        // A search takes only the first answer, so nothing that goes wrong from here on is an error of the rules.
        while self.seeks_later_answers && (taken < LATER_ANSWERS || self.spare_answers > 0) {
            match answers.next() {
                Ok(true) => {}
                Ok(false) | Err(Stop::Exception(_)) => break,
                Err(Stop::Limit(exceeded)) if exceeded.limit != Limit::Time => {
                    self.seeks_later_answers = false;
                    break;
                }
                Err(stop) => return Err(stop.into()),
            }
            if let Some(other) = answers.number(0).filter(|&other| exceeds(other, value) || exceeds(value, other)) {
                return Ok(Reply::Number(first, Some(Estimate { value: other, clause: clause_of(&mut answers) })));
            }
            taken += 1;
            self.spare_answers = self.spare_answers.saturating_sub(usize::from(taken > LATER_ANSWERS));
        }
        Ok(Reply::Number(first, None))
    }

    fn judge_reply(&self, task: &Task, round: &Round, number: u32, reply: Reply, findings: &mut Findings) {
        let case = |kind, clause| Case::of_state(kind, clause, round.survey.state(number));
        let finding =
            |kind, clause, said: &str, hint: &str| self.finding(task, round, (kind, clause, number), said, hint);
        let fails = Kind::HeuristicFails;
        match reply {
            Reply::Nothing => findings.count(case(fails, None), || {
                finding(
                    fails,
                    None,
                    "has no answer",
                    "it must answer for every state; a last clause that gives 0 is always safe",
                )
            }),
            Reply::Other(answer, clause) => findings.count(case(fails, clause), || {
                let said = format!("answers {}, which is not a number", task.abridge(&answer));
                finding(
                    fails,
                    clause,
                    &said,
                    number_hint(&answer).unwrap_or("its last argument must be bound to the estimate"),
                )
            }),
            Reply::Raised(stop) if note_undefined(&stop, findings) => {}
            Reply::Raised(stop) => findings.count(case(fails, None), || {
                let raised = stop.diagnostic();
                let hint =
                    raised.hint.as_deref().unwrap_or("it must give a number for every state that can be reached");
                let mut finding = finding(fails, None, &format!("raises an error: {}", raised.message), hint);
                finding.diagnostic.place = raised.place.or(finding.diagnostic.place);
                finding
            }),
            Reply::Number(Estimate { value, clause }, other) => {
                let write = |number: Number| task.write(&number.into());
                if let Some(other) = other {
                    findings.count(case(Kind::HeuristicAmbiguous, clause), || {
                        let said = format!("says {}, and then {}", write(value), write(other.value));
                        let hint = "only the first answer counts: add a cut, or make the cases exclude each other";
                        finding(Kind::HeuristicAmbiguous, clause, &said, hint)
                    });
                }
                if let Some(way) = round.ways[number as usize].filter(|way| exceeds(value, way.cost)) {
                    findings.count(Case { size: way.cost.rank(), ..case(Kind::Inadmissible, clause) }, || {
                        let said = format!("says {}, but {}", write(value), round.way_in_words(task, number, way.cost));
                        let hint = "an estimate must never be above the true cost";
                        finding(Kind::Inadmissible, clause, &said, hint)
                    });
                }
            }
        }
    }

    /// "At 9, manhattan" and what it `said`.
    fn finding(
        &self,
        task: &Task,
        round: &Round,
        (kind, clause, state): (Kind, Option<usize>, u32),
        said: &str,
        hint: &str,
    ) -> Finding {
        let survey = round.survey;
        let towards = round.goal.map(|goal| format!(" with the goal {}", survey.show(task, goal))).unwrap_or_default();
        let message = format!("at {}{towards}, {} {said}", survey.show(task, state), self.name);
        Finding::new(kind, message, self.heuristic.place(clause), hint)
            .at_state(task.machine.to_term(survey.state(state)))
    }
}

impl Round<'_> {
    fn way_in_words(&self, task: &Task, from: u32, cost: Number) -> String {
        let states: Vec<u32> = std::iter::successors(Some(from), |&state| self.ways[state as usize]?.next).collect();
        let (moves, show) = (states.len() - 1, |&state: &u32| self.survey.show(task, state));
        let shown = match &states[..] {
            [_] => return "that is a goal".into(),
            [first, second, .., last] if moves > LONGEST_SHOWN => {
                vec![show(first), show(second), "...".into(), show(last)]
            }
            all => all.iter().map(show).collect(),
        };
        let length = match cost {
            Number::Integer(1) if moves == 1 => "takes 1 move".into(),
            Number::Integer(cost) if cost == moves as i64 => format!("takes {moves} moves"),
            _ => format!("costs {}", task.write(&cost.into())),
        };
        format!("{} {length}", shown.join(" -> "))
    }
}

/// Whether `high` is above `low` by more than rounding can explain.
pub(crate) fn exceeds(high: Number, low: Number) -> bool {
    match (high, low) {
        (Number::Integer(high), Number::Integer(low)) => high > low,
        _ => high.to_float() > low.to_float() + ROUNDING * low.to_float().abs(),
    }
}
