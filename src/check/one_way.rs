//! Moves that cannot be undone, in rules where that looks like a slip.
//!
//! It does where nearly all moves can be undone, or where a piece has a few fixed jumps and most have their opposite.
//! But a move that changes more of the state than any reversible one, as a push does in Sokoban, is of another kind.

use rustc_hash::FxHashMap;

use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::Numbered;
use super::survey::Survey;
use crate::problem::{Fault, Task};
use crate::term::Term;

/// With fewer moves in a hundred than this that can be undone, one-way moves are taken to be meant.
const REVERSIBLE_PERCENT: usize = 85;
/// The same for the jumps of a piece, which has from six to so many of them.
const PAIRED_PERCENT: usize = 70;
const FEWEST_JUMPS: usize = 6;
const MOST_JUMPS: usize = 32;
/// The reversible moves of this many states show how much such a move changes.
const SAMPLED_STATES: u32 = 2_000;

pub(super) fn find(task: &mut Task, survey: &Survey, moves: &Numbered, findings: &mut Findings) -> Result<(), Fault> {
    let (graph, expanded) = (&survey.explored.graph, survey.explored.expanded as u32);
    // A move can be judged only if the moves from its end are known.
    let judged = |from| graph.successors(from).iter().copied().filter(move |&to| to < expanded);
    let one_way = |from| judged(from).filter(move |&to| graph.edge(to, from).is_none());
    let all: usize = (0..expanded).map(|from| judged(from).count()).sum();
    let reversible = all - (0..expanded).map(|from| one_way(from).count()).sum::<usize>();
    if reversible == all || (100 * reversible < REVERSIBLE_PERCENT * all && !has_unpaired_jumps(task, survey)) {
        return Ok(());
    }
    let change = |task: &Task, from, to| {
        changed_parts(&task.machine.outline(survey.state(from)), &task.machine.outline(survey.state(to)))
    };
    let sampled = (0..expanded.min(SAMPLED_STATES)).flat_map(|from| judged(from).map(move |to| (from, to)));
    let two_way = sampled.filter(|&(from, to)| graph.edge(to, from).is_some());
    let widest_reversible = two_way.map(|(from, to)| change(task, from, to)).max().unwrap_or(usize::MAX);

    for (from, state) in survey.expanded().filter(|&(from, _)| one_way(from).next().is_some()) {
        let successors = moves.successors(&mut task.machine, state)?;
        for to in one_way(from).filter(|&to| change(task, from, to) <= widest_reversible) {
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

/// The number of places at which two terms part.
fn changed_parts(before: &Term, after: &Term) -> usize {
    let (mut pending, mut changed) = (vec![(before, after)], 0);
    while let Some(pair) = pending.pop() {
        match pair {
            (Term::Compound(left), Term::Compound(right))
                if left.name == right.name && left.arguments.len() == right.arguments.len() =>
            {
                pending.extend(left.arguments.iter().zip(&right.arguments));
            }
            (left, right) => changed += usize::from(left != right),
        }
    }
    changed
}

/// Whether states are squares, moves are a few jumps, and most jumps can be undone always and the rest never.
fn has_unpaired_jumps(task: &Task, survey: &Survey) -> bool {
    let (graph, expanded) = (&survey.explored.graph, survey.explored.expanded as u32);
    let coordinates = |number| {
        let state = task.machine.outline(survey.state(number));
        match (&state, state.as_callable()) {
            (&Term::Integer(square), _) => Some([square, 0]),
            (_, Some((_, &[Term::Integer(row), Term::Integer(column)]))) => Some([row, column]),
            _ => match state.split_list().0[..] {
                [&Term::Integer(row), &Term::Integer(column)] => Some([row, column]),
                _ => None,
            },
        }
    };
    let mut is_reversible = FxHashMap::default();
    for from in 0..expanded {
        for &to in graph.successors(from).iter().filter(|&&to| to < expanded) {
            let Some((start, end)) = coordinates(from).zip(coordinates(to)) else { return false };
            let jump = [0, 1].map(|axis| end[axis].wrapping_sub(start[axis]));
            let can_be_undone = graph.edge(to, from).is_some();
            if *is_reversible.entry(jump).or_insert(can_be_undone) != can_be_undone || is_reversible.len() > MOST_JUMPS
            {
                return false;
            }
        }
    }
    let paired = is_reversible.values().filter(|&&is_paired| is_paired).count();
    is_reversible.len() >= FEWEST_JUMPS && 100 * paired >= PAIRED_PERCENT * is_reversible.len()
}
