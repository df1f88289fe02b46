//! Clauses that do less than they say: those that never make a move or rule one out, and those that a cut shuts out.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::calls::{own_clauses, predicate_of, reachable, shows_its_clauses};
use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::{Numbered, clause_of, conjuncts, is_table_entry};
use super::probe::TRIAL_INFERENCES;
use super::survey::Survey;
use crate::engine::{Clause, Ground, Limit, Limits, Machine, Prepared, Stop};
use crate::problem::conventions::STATE;
use crate::problem::{Fault, Task};
use crate::syntax::goals;
use crate::term::{Atom, Term};

/// How many silent clauses are told why they are.
const MOST_EXPLAINED: usize = 20;
/// Cuts are tried out in this many states, and in predicates of at most this many clauses.
const STATES_FOR_CUTS: usize = 2_000;
const CLAUSES_FOR_CUTS: usize = 200;

/// For a survey that has every move of the whole space.
pub(super) fn find_never_fires(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let Some(predicate) = moves.predicate else { return Ok(()) };
    let is_idle_start = survey.explored.states.len() == 1;
    if is_idle_start || !shows_its_clauses(task.machine.program(), predicate) {
        return Ok(());
    }
    let mut silent: BTreeSet<_> = (0..moves.clauses.len())
        .filter(|&clause| !is_table_entry(&moves.clauses[clause]) && !only_throws(&moves.clauses[clause]))
        .collect();
    let (mut only_unsafe, mut only_staying) = (FxHashSet::default(), FxHashSet::default());
    for (number, state) in survey.expanded() {
        if silent.is_empty() {
            break;
        }
        for (next, clause) in moves.successors(&mut task.machine, state)? {
            let Some(clause) = clause.filter(|clause| silent.contains(clause)) else { continue };
            if next == state && (only_staying.contains(&clause) || means_a_change(&moves.clauses[clause])) {
                only_staying.insert(clause);
            } else if survey.successors(number).any(|safe| safe == next) {
                silent.remove(&clause);
            } else {
                only_unsafe.insert(clause);
            }
        }
    }
    for (rank, clause) in silent.into_iter().enumerate() {
        let hint = match rank {
            _ if only_unsafe.contains(&clause) => {
                "it answers, but unsafe/1 holds for every state that it leads to".into()
            }
            _ if only_staying.contains(&clause) => {
                "it only ever gives back the same state: a new value needs a new variable, as in `B is A + 1`".into()
            }
            0..MOST_EXPLAINED => briefly(task, |task| why_silent(task, survey, moves, clause))?,
            _ => "its head may fit no state, or its conditions may contradict each other".into(),
        };
        let message = format!("this clause makes no move from any state that {} can reach", survey.show(task, 0));
        findings.add(Finding::new(Kind::NeverFires, message, moves.place(Some(clause)), hint));
    }
    Ok(())
}

/// Whether a clause works out a new state. One that waits on purpose repeats its state, and at most works out a cost.
fn means_a_change(clause: &Clause) -> bool {
    let arguments = clause.head.as_callable().map_or(&[][..], |(_, arguments)| arguments);
    let repeats_state = (1..arguments.len()).any(|place| arguments[..place].contains(&arguments[place]));
    goals(&clause.body).filter_map(Term::as_callable).any(|goal| match goal {
        (name, [result, sum]) if name.name() == "is" => !repeats_state || sum.subterms().any(|part| part == result),
        _ => false,
    })
}

/// Reports an `unsafe/1` that rules nothing out. For a survey that has every move of the whole space.
pub(super) fn find_idle_unsafe(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let Some(test) = task.conventions.unsafe_test.as_ref().and_then(predicate_of) else { return Ok(()) };
    let Some(place) = own_clauses(task.machine.program(), test).first().map(Clause::place) else { return Ok(()) };
    // Moves that ask it themselves never lead to a state for which it holds.
    if reachable(task.machine.program(), [&task.conventions.moves].into_iter()).contains(&test) {
        return Ok(());
    }
    for (number, state) in survey.expanded() {
        let made = moves.successors(&mut task.machine, state)?;
        if made.iter().any(|&(next, _)| survey.successors(number).all(|safe| safe != next)) {
            return Ok(());
        }
    }
    let message = "unsafe/1 holds for no state that a move leads to".to_owned();
    let hint = format!(
        "see that its head is written as the states are, such as {}, and that its conditions can all hold",
        survey.show(task, 0)
    );
    findings.add(Finding::new(Kind::NeverFires, message, place, hint));
    Ok(())
}

fn why_silent(task: &mut Task, survey: &Survey, moves: &Numbered, clause: usize) -> Result<String, Fault> {
    let (written, machine) = (&moves.clauses[clause], &mut task.machine);
    let goals = conjuncts(&written.body);
    for length in 0..=goals.len() {
        let beginning = moves.as_far_as(machine, clause, &goals[..length]);
        if holds_somewhere(machine, survey, beginning)? {
            continue;
        }
        let Some(last) = length.checked_sub(1) else { return Ok("its head fits no state that can be reached".into()) };
        let text = written.goal_place(&goals[last]).map(|place| {
            let goal = &place.source.text()[place.span.start as usize..place.span.end as usize];
            format!("`{}` on line {}", goal.lines().next().unwrap_or_default(), place.line())
        });
        return Ok(format!("it never gets past {}", text.unwrap_or_else(|| task.abridge(&goals[last]))));
    }
    let unfiltered = moves.unfiltered(machine);
    for (_, state) in survey.expanded() {
        let mut answers = machine.call(unfiltered, &[state]);
        while succeeds(answers.next())? {
            if clause_of(&mut answers) == Some(clause) {
                return Ok("it answers, but the goals after its call reject every answer".into());
            }
        }
    }
    Ok("it would answer, but a cut above always shuts it out".into())
}

fn holds_somewhere(machine: &mut Machine, survey: &Survey, goal: Prepared) -> Result<bool, Fault> {
    for (_, state) in survey.expanded() {
        if succeeds(machine.call(goal, &[state]).next())? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A clause that is run out of its turn may raise or loop where the rules do not, and that is no fault of theirs.
fn succeeds(outcome: Result<bool, Stop>) -> Result<bool, Stop> {
    match outcome {
        Err(Stop::Exception(_) | Stop::Halt(_)) => Ok(false),
        Err(Stop::Limit(exceeded)) if exceeded.limit != Limit::Time => Ok(false),
        other => other,
    }
}

/// Does `work` with the allowance of a trial for each call.
fn briefly<T>(task: &mut Task, work: impl FnOnce(&mut Task) -> T) -> T {
    let limits = task.machine.limits().clone();
    task.machine.set_limits(Limits { inferences: Some(TRIAL_INFERENCES), ..limits.clone() });
    let result = work(task);
    task.machine.set_limits(limits);
    result
}

/// A clause of the moves, as it would be without cuts.
struct Uncut {
    moves: Prepared,
    /// The goals before its first cut, where it has one.
    reaches_cut: Option<Prepared>,
    /// Whether the cut comes after all the work, where it can do nothing but drop other moves.
    ends_in_cut: bool,
    /// Whether it says for itself when it applies. If not, it is the "otherwise" that a cut is meant to shut out.
    has_conditions: bool,
}

impl Uncut {
    fn new(machine: &mut Machine, moves: &Numbered, clause: usize) -> Self {
        let goals = conjuncts(&moves.clauses[clause].body);
        let cut = goals.iter().position(is_cut);
        let others: Vec<Term> = goals.iter().filter(|goal| !is_cut(goal)).cloned().collect();
        let only_assigns = |goal: &Term| goal.as_callable().is_some_and(|(name, _)| matches!(name.name(), "is" | "="));
        Self {
            moves: moves.by_clause(machine, clause, &others),
            reaches_cut: cut.map(|cut| moves.as_far_as(machine, clause, &goals[..cut])),
            ends_in_cut: cut == Some(others.len()) && !others.is_empty(),
            has_conditions: !others.iter().all(only_assigns),
        }
    }
}

fn is_cut(goal: &Term) -> bool {
    matches!(goal, Term::Atom(Atom::CUT))
}

/// A cut that chooses between cases is good Prolog. So one is reported only where it ends its clause, as it does in
/// a predicate that wants one answer; where the move that it hides is the way back of one that is made; or where it
/// drops its own clause's choices, and leaves no state with more than one move.
pub(super) fn find_stray_cuts(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let has_cuts = moves.clauses.iter().any(|clause| conjuncts(&clause.body).iter().any(is_cut));
    if !has_cuts || moves.clauses.len() > CLAUSES_FOR_CUTS {
        return Ok(());
    }
    let clauses: Vec<_> = (0..moves.clauses.len()).map(|clause| Uncut::new(&mut task.machine, moves, clause)).collect();
    let unsafe_test = task.conventions.unsafe_test.as_ref().map(|test| task.machine.prepare(test, &[STATE], &[]));
    let is_chain = survey.expanded().all(|(number, _)| survey.successors(number).nth(1).is_none());
    for (number, state) in survey.expanded().take(STATES_FOR_CUTS) {
        let Some((cutter, hidden)) = briefly(task, |task| hidden_moves(&mut task.machine, &clauses, state))? else {
            continue;
        };
        for (clause, next) in hidden {
            let leads_here = survey.reversed.successors(number).iter().any(|&before| survey.state(before) == next);
            let is_suspect = clauses[cutter].ends_in_cut || leads_here || (clause == cutter && is_chain);
            if !is_suspect || next == state || survey.successors(number).any(|made| made == next) {
                continue;
            }
            if let Some(test) = unsafe_test
                && succeeds(task.machine.call(test, &[next]).next())?
            {
                continue;
            }
            findings.count(Case::of_state(Kind::Ignored, Some(cutter), state), || {
                let (from, to) = (survey.show(task, number), task.abridge(&task.machine.outline(next)));
                let line = moves.place(Some(clause)).map(|place| format!(" of line {}", place.line()));
                let message = format!("this cut hides the move {from} -> {to}{}", line.unwrap_or_default());
                let place = moves.clauses[cutter].goal_place(&Term::Atom(Atom::CUT));
                let hint = "a search needs every move, and a cut drops those that come after it: take it out";
                Finding::new(Kind::Ignored, message, place, hint).at_state(task.machine.to_term(state))
            });
        }
    }
    Ok(())
}

/// The clause whose cut is reached from `state`, and each move that it and the clauses below would make without cuts.
type Hidden = (usize, Vec<(usize, Ground)>);

fn hidden_moves(machine: &mut Machine, clauses: &[Uncut], state: Ground) -> Result<Option<Hidden>, Stop> {
    let mut cut: Option<Hidden> = None;
    for (position, clause) in clauses.iter().enumerate() {
        if let (None, Some(reaches_cut)) = (&cut, clause.reaches_cut)
            && succeeds(machine.call(reaches_cut, &[state]).next())?
        {
            cut = Some((position, Vec::new()));
        }
        if let Some((_, hidden)) = cut.as_mut().filter(|_| clause.has_conditions) {
            let mut answers = machine.call(clause.moves, &[state]);
            while succeeds(answers.next())? {
                hidden.extend(answers.ground(0)?.map(|next| (position, next)));
            }
        }
    }
    Ok(cut)
}

/// Such a clause is meant never to be reached, as is the one that ends a predicate of `=>` rules.
fn only_throws(clause: &Clause) -> bool {
    matches!(clause.body.as_callable(), Some((name, [_])) if name.name() == "throw")
}
