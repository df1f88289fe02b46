//! Faults of the moves that show in their graph.

use std::collections::BTreeSet;

use super::calls::shows_its_clauses;
use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::{Numbered, clause_of, is_table_entry};
use super::survey::Survey;
use crate::engine::Stop;
use crate::problem::{EngineSpace, Fault, Task};
use crate::search::Space;

/// With fewer moves in a hundred than this that can be undone, one-way moves are taken to be meant.
const REVERSIBLE_PERCENT: usize = 85;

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
                let hint = "give every part of the next state a value: look for a misspelt name, a stray `_` or a missing goal";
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

pub(super) fn find_no_moves(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let start = survey.state(0);
    if survey.explored.expanded == 0
        || !survey.explored.graph.edges(0).is_empty()
        || EngineSpace::new(task).is_goal(&start)?
    {
        return Ok(());
    }
    let hint = if moves.successors(&mut task.machine, start)?.is_empty() {
        "see that it is written as the rules write their states: the same shape, order and spelling"
    } else {
        "the rules make moves from it, but unsafe/1 holds for every state that they lead to"
    };
    let message = format!("no move leads from the start, {}", survey.show(task, 0));
    findings.count(Case::of_state(Kind::NoMoves, None, start), || {
        Finding::new(Kind::NoMoves, message, moves.place(None), hint).at_state(task.start.clone())
    });
    Ok(())
}

pub(super) fn find_one_way(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let (graph, expanded) = (&survey.explored.graph, survey.explored.expanded as u32);
    // A move can be judged only if the moves from its end are known.
    let judged = |from| graph.successors(from).iter().copied().filter(move |&to| to < expanded);
    let one_way = |from| judged(from).filter(move |&to| graph.edge(to, from).is_none());
    let all: usize = (0..expanded).map(|from| judged(from).count()).sum();
    let reversible = all - (0..expanded).map(|from| one_way(from).count()).sum::<usize>();
    if 100 * reversible < REVERSIBLE_PERCENT * all {
        return Ok(());
    }
    for (from, state) in survey.expanded().filter(|&(from, _)| one_way(from).next().is_some()) {
        let successors = moves.successors(&mut task.machine, state)?;
        for to in one_way(from) {
            let next = survey.state(to);
            let clause = successors.iter().find(|successor| successor.0 == next).and_then(|successor| successor.1);
            findings.count(Case { kind: Kind::OneWay, clause, subject: (state, next), size: 0 }, || {
                let (from, to, percent) = (survey.show(task, from), survey.show(task, to), 100 * reversible / all);
                let message = format!("{from} -> {to} cannot be undone, though {percent}% of all moves can");
                let hint =
                    format!("if {to} -> {from} should be a move, its clause is missing or its guard is too strict");
                Finding::new(Kind::OneWay, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
            });
        }
    }
    Ok(())
}

pub(super) fn find_never_fires(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let Some(predicate) = moves.predicate else { return Ok(()) };
    let is_idle_start = survey.explored.graph.edge_count() == 0;
    if survey.explored.stop.is_some() || is_idle_start || !shows_its_clauses(task.machine.program(), predicate) {
        return Ok(());
    }
    let mut silent: BTreeSet<_> =
        (0..moves.clauses.len()).filter(|&clause| !is_table_entry(&moves.clauses[clause])).collect();
    for (_, state) in survey.expanded() {
        if silent.is_empty() {
            break;
        }
        let mut answers = task.machine.call(moves.goal, &[state]);
        while answers.next()? {
            silent.remove(&clause_of(&mut answers).unwrap_or(usize::MAX));
        }
    }
    for clause in silent {
        let message = format!("this clause makes no move from any state that {} can reach", survey.show(task, 0));
        let hint =
            "its head may fit no state, its conditions may contradict each other, or a cut above may shut it out";
        findings.add(Finding::new(Kind::NeverFires, message, moves.place(Some(clause)), hint));
    }
    Ok(())
}
