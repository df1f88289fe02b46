//! Moves that cannot be undone, in rules where that looks like a slip.
//!
//! It does where nearly all moves can be undone, or where there are a few kinds of move and most have their opposite.
//! So it does where only the moves into dead ends cannot, which is what a guard on the wrong state gives.
//! But a move that changes more of the state than any reversible one, as a push does in Sokoban, is of another kind.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::{Numbered, is_table_entry};
use super::reach::{goals_among, sorted};
use super::survey::Survey;
use crate::problem::{Fault, Task};
use crate::term::Term;

/// With fewer moves in a hundred than this that can be undone, one-way moves are taken to be meant.
const REVERSIBLE_PERCENT: usize = 85;
/// The same for kinds of move, which are a piece's jumps or the clauses, where there are neither few nor many.
const PAIRED_PERCENT: usize = 70;
/// The same where every other move leads to a state that has no move.
const DEAD_END_PERCENT: usize = 30;
const FEWEST_JUMPS: usize = 6;
const FEWEST_CLAUSES: usize = 5;
const MOST_KINDS: usize = 32;
/// The reversible moves of this many states show how much such a move changes.
const SAMPLED_STATES: u32 = 2_000;

pub(super) fn find(task: &mut Task, survey: &Survey, moves: &Numbered, findings: &mut Findings) -> Result<(), Fault> {
    let (graph, expanded) = (&survey.explored.graph, survey.explored.expanded as u32);
    // A move can be judged only if the moves from its end are known.
    let judged = |from| graph.successors(from).iter().copied().filter(move |&to| to < expanded);
    let one_way = |from| judged(from).filter(move |&to| graph.edge(to, from).is_none());
    let all: usize = (0..expanded).map(|from| judged(from).count()).sum();
    let reversible = all - (0..expanded).map(|from| one_way(from).count()).sum::<usize>();
    let ends = || (0..expanded).flat_map(one_way);
    let only_into_dead_ends = reversible < all
        && 100 * reversible >= DEAD_END_PERCENT * all
        && ends().all(|to| graph.successors(to).is_empty())
        && {
            let goals = goals_among(task, survey, findings)?;
            ends().any(|to| goals.binary_search(&to).is_err())
        };
    let looks_like_a_slip = reversible < all
        && (100 * reversible >= REVERSIBLE_PERCENT * all
            || only_into_dead_ends
            || has_unpaired_jumps(task, survey)
            || has_unpaired_clauses(task, survey, moves)?);
    if !looks_like_a_slip {
        return Ok(());
    }
    let change = |task: &Task, from, to| {
        Change::between(&task.machine.outline(survey.state(from)), &task.machine.outline(survey.state(to)))
    };
    let sampled = (0..expanded.min(SAMPLED_STATES)).flat_map(|from| judged(from).map(move |to| (from, to)));
    let two_way = sampled.filter(|&(from, to)| graph.edge(to, from).is_some());
    let widest = two_way.map(|(from, to)| change(task, from, to)).reduce(Change::joined);

    for (from, state) in survey.expanded().filter(|&(from, _)| one_way(from).next().is_some()) {
        let successors = moves.successors(&mut task.machine, state)?;
        for to in one_way(from).filter(|&to| widest.is_none_or(|widest| widest.covers(change(task, from, to)))) {
            let next = survey.state(to);
            let clause = successors.iter().find(|successor| successor.0 == next).and_then(|successor| successor.1);
            findings.count(Case { kind: Kind::OneWay, clause, subject: (state, next), size: 0 }, || {
                let reordered = way_back_in_another_order(task, survey, from, to);
                let (from, to, percent) = (survey.show(task, from), survey.show(task, to), 100 * reversible / all);
                let message = format!("{from} -> {to} cannot be undone, though {percent}% of all moves can");
                let hint = if let Some(back) = reordered.map(|back| survey.show(task, back)) {
                    format!("the way back leads to {back}, which differs only in order: keep every state sorted, the start too")
                } else if only_into_dead_ends {
                    format!(
                        "no move leads on from {to}: does a guard test the state before the move, and not the next?"
                    )
                } else {
                    format!("if {to} -> {from} should be a move, its clause is missing or its guard is too strict")
                };
                Finding::new(Kind::OneWay, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
            });
        }
    }
    Ok(())
}

/// A successor of `to` that is `from` but for the order of its lists, unless order is all that the move changed.
fn way_back_in_another_order(task: &Task, survey: &Survey, from: u32, to: u32) -> Option<u32> {
    let in_order = |number| sorted(&task.machine.outline(survey.state(number)), 0);
    let wanted = Some(in_order(from)).filter(|wanted| *wanted != in_order(to))?;
    survey.explored.graph.successors(to).iter().copied().find(|&back| in_order(back) == wanted)
}

/// How much of a state a move changes.
#[derive(Clone, Copy, Default)]
struct Change {
    /// The number of places at which the two terms part.
    places: usize,
    /// Whether it is more than one number for another at any of them.
    is_symbolic: bool,
}

impl Change {
    fn between(before: &Term, after: &Term) -> Self {
        let (mut pending, mut change) = (vec![(before, after)], Self::default());
        while let Some(pair) = pending.pop() {
            match pair {
                (Term::Compound(left), Term::Compound(right))
                    if left.name == right.name && left.arguments.len() == right.arguments.len() =>
                {
                    pending.extend(left.arguments.iter().zip(&right.arguments));
                }
                (left, right) if left != right => {
                    change.places += 1;
                    change.is_symbolic |= left.as_number().is_none() || right.as_number().is_none();
                }
                _ => {}
            }
        }
        change
    }

    fn joined(self, other: Self) -> Self {
        Self { places: self.places.max(other.places), is_symbolic: self.is_symbolic || other.is_symbolic }
    }

    fn covers(self, other: Self) -> bool {
        self.places >= other.places && (self.is_symbolic || !other.is_symbolic)
    }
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
    let mut kinds = Kinds::default();
    for from in 0..expanded {
        for &to in graph.successors(from).iter().filter(|&&to| to < expanded) {
            let Some((start, end)) = coordinates(from).zip(coordinates(to)) else { return false };
            let jump = [0, 1].map(|axis| end[axis].wrapping_sub(start[axis]));
            if !kinds.note(jump, graph.edge(to, from).is_some()) {
                return false;
            }
        }
    }
    kinds.are_mostly_paired(FEWEST_JUMPS)
}

/// The same for the clauses of the moves, as the states near the start show them.
fn has_unpaired_clauses(task: &mut Task, survey: &Survey, moves: &Numbered) -> Result<bool, Fault> {
    let (graph, mut kinds) = (&survey.explored.graph, Kinds::default());
    if moves.clauses.iter().any(is_table_entry) {
        return Ok(false);
    }
    for (from, state) in survey.expanded().take(SAMPLED_STATES as usize) {
        for (next, clause) in moves.successors(&mut task.machine, state)? {
            let to = graph.successors(from).iter().find(|&&to| survey.state(to) == next);
            if let Some(&to) = to.filter(|&&to| (to as usize) < survey.explored.expanded)
                && !kinds.note(clause, graph.edge(to, from).is_some())
            {
                return Ok(false);
            }
        }
    }
    Ok(kinds.are_mostly_paired(FEWEST_CLAUSES))
}

/// For each kind of move, whether it can be undone.
#[derive(Default)]
struct Kinds<Key>(FxHashMap<Key, bool>);

impl<Key: Hash + Eq> Kinds<Key> {
    /// Says whether the kinds are still few, and each is still of one mind.
    fn note(&mut self, kind: Key, can_be_undone: bool) -> bool {
        *self.0.entry(kind).or_insert(can_be_undone) == can_be_undone && self.0.len() <= MOST_KINDS
    }

    fn are_mostly_paired(&self, fewest: usize) -> bool {
        let paired = self.0.values().filter(|&&is_paired| is_paired).count();
        self.0.len() >= fewest && 100 * paired >= PAIRED_PERCENT * self.0.len()
    }
}
