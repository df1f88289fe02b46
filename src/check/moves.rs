//! Moves that no search can use: those that raise, hold a variable, change when asked again, or are not there.

use rustc_hash::FxHashSet;

use super::calls::{may_vary, predicate_of};
use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::{Numbered, clause_of};
use super::probe::{Failure, Probe};
use super::survey::Survey;
use crate::engine::Stop;
use crate::problem::conventions::STATE;
use crate::problem::{EngineSpace, Fault, Task, number_hint};
use crate::search::Space;
use crate::term::Term;

/// How many states are asked for their moves again, where the clauses show nothing that could change them.
const ASKED_AGAIN: usize = 200;

/// Finds what lay behind `fault`, or else gives it back. True if it hid any moves.
pub(super) fn explain(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    fault: Fault,
    findings: &mut Findings,
) -> Result<bool, Fault> {
    let mut has_hidden_moves = matches!(&fault, Fault::Engine(raised) if note_undefined(&raised.stop, findings));
    let mut has_holes = false;
    for (number, state) in survey.expanded() {
        let (mut answers, mut holes) = (task.machine.call(moves.goal, &[state]), Vec::new());
        loop {
            match answers.next() {
                Ok(true) if answers.ground(0)?.is_none() => holes.push((answers.term(0)?, clause_of(&mut answers))),
                Ok(true) => {}
                Ok(false) => break,
                Err(stop) if note_undefined(&stop, findings) => has_hidden_moves = true,
                Err(stop) => return Err(stop.into()),
            }
        }
        drop(answers);
        for (next, clause) in holes {
            has_holes = true;
            findings.count(Case::of_state(Kind::NonGround, clause, state), || {
                let (from, to) = (survey.show(task, number), task.abridge(&next));
                let message = format!("a move from {from} leads to {to}, which holds a variable");
                let hint = "give every part of the next state a value: look for a misspelt name, a stray `_` or a missing goal, such as label/1 after constraints";
                Finding::new(Kind::NonGround, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
            });
        }
    }
    if has_holes || has_hidden_moves { Ok(has_hidden_moves) } else { Err(fault) }
}

/// Whether `stop` is the call of an undefined predicate. It is reported unless reading the clauses has shown it.
pub(super) fn note_undefined(stop: &Stop, findings: &mut Findings) -> bool {
    let Stop::Exception(exception) = stop else { return false };
    let (ball, diagnostic) = (&exception.ball, &exception.diagnostic);
    let formal = ball.as_callable().and_then(|(_, arguments)| arguments.first()?.as_callable());
    let Some((name, [kind, _])) = formal else { return false };
    if name.name() != "existence_error" || kind.as_callable().is_none_or(|(kind, _)| kind.name() != "procedure") {
        return false;
    }
    if !findings.has(Kind::Undefined, diagnostic.place.as_ref()) {
        let hint = diagnostic.hint.as_deref().unwrap_or("define it, or declare it dynamic if it may have no clauses");
        findings.add(Finding::new(Kind::Undefined, diagnostic.message.clone(), diagnostic.place.clone(), hint));
    }
    true
}

/// Asks states for their moves again, last to first and then first to last. Says whether any gave others.
pub(super) fn find_impure(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<bool, Fault> {
    let roots = [&task.conventions.moves].into_iter().chain(&task.conventions.unsafe_test);
    let most = if may_vary(task.machine.program(), roots) { usize::MAX } else { ASKED_AGAIN };
    let asked = 0..survey.explored.expanded.min(most) as u32;
    let (mut space, mut again) = (EngineSpace::new(task), Vec::new());
    for number in asked.clone().rev().chain(asked) {
        again.clear();
        space.neighbours(&survey.state(number), &mut again)?;
        let (first, later): (FxHashSet<_>, FxHashSet<_>) =
            (survey.successors(number).collect(), again.iter().copied().collect());
        let gone = survey.successors(number).find(|next| !later.contains(next));
        let (next, change) = match (gone, again.iter().find(|next| !first.contains(next))) {
            (Some(gone), _) => (gone, "was a move at first, but not when the rules were asked again"),
            (_, Some(&new)) => (new, "was no move at first, but is one when the rules are asked again"),
            (None, None) => continue,
        };
        let task = space.task();
        let message =
            format!("{} -> {} {change}", survey.show(task, number), task.abridge(&task.machine.outline(next)));
        let hint = "the moves must depend on the state alone: keep the whole position in the state's term, not in \
                    asserted facts, and leave it to the search to remember where it has been";
        let state = task.machine.to_term(survey.state(number));
        findings.add(Finding::new(Kind::Impure, message, moves.place(None), hint).at_state(state));
        return Ok(true);
    }
    Ok(false)
}

/// Says whether the start has no move to another state, and is no goal.
pub(super) fn find_no_moves(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<bool, Fault> {
    let start = survey.state(0);
    if survey.explored.expanded == 0 || survey.explored.states.len() > 1 || EngineSpace::new(task).is_goal(&start)? {
        return Ok(false);
    }
    let mut message = format!("no move leads from the start, {}", survey.show(task, 0));
    let mut place = moves.place(None);
    let answers = moves.successors(&mut task.machine, start)?;
    let call = task.conventions.moves.replace_variables(|variable| match variable {
        STATE => task.start.clone(),
        _ => Term::Variable(variable),
    });
    let hint = if answers.iter().any(|&(next, _)| next != start) {
        "the rules make moves from it, but unsafe/1 holds for every state that they lead to"
    } else if !answers.is_empty() {
        "its moves only lead back to itself: the next state needs a variable of its own, with the new value"
    } else if let Some(Failure { goal, place: failing }) = Probe::new(task).failure(&call) {
        message += &format!(": `{}` fails", task.abridge(&goal));
        place = failing.or(place);
        hint_for_failed(&goal)
    } else {
        "see that it is written as the rules write their states: the same shape, order and spelling"
    };
    findings.count(Case::of_state(Kind::NoMoves, None, start), || {
        Finding::new(Kind::NoMoves, message, place, hint).at_state(task.start.clone())
    });
    Ok(true)
}

fn hint_for_failed(goal: &Term) -> &'static str {
    let compares = |name: &str| predicate_of(goal).is_some_and(|(called, arity)| called.name() == name && arity == 2);
    let holds_arithmetic = goal.subterms().skip(1).any(|part| number_hint(part).is_some());
    if compares("is") {
        "a variable keeps its first value: give a new value a new name, and part different moves with `;`, not `,`"
    } else if compares("==") && !goal.is_ground() {
        "`==` gives a variable no value: write `=`, or `is` for arithmetic"
    } else if holds_arithmetic && (compares("=") || compares("==")) {
        "`=` and `==` do not work out arithmetic: write `is` or `=:=`"
    } else {
        "no clause gets further than this goal; goals joined by `,` must all hold, and `;` parts alternatives"
    }
}
