//! Guessing which predicate holds the moves, and the order of its arguments, by trying them on the start.

use std::mem::discriminant;

use super::conventions::{ACTION, COST, NEXT, ROLES, STATE};
use crate::engine::{Limits, Machine, Program, Resolved, Scope};
use crate::syntax::{WriteOptions, goals, write_term};
use crate::term::{Atom, Term};

/// Names, and words in names, that programs give to their moves.
const USUAL: [&str; 24] = [
    "move",
    "moves",
    "mov",
    "s",
    "edge",
    "arc",
    "step",
    "next",
    "succ",
    "successor",
    "neighbor",
    "neighbour",
    "adjacent",
    "link",
    "road",
    "connected",
    "connects",
    "transition",
    "action",
    "operator",
    "child",
    "jump",
    "door",
    "flight",
];
/// Predicates that have another meaning.
const TAKEN: [&str; 3] = ["heuristic", "board", "square"];
const MOST_TRIED: usize = 100;
const MOST_SHOWN: usize = 4;
const INFERENCES_A_TRY: u64 = 20_000;

/// A hint that lists the likely `--move` options, for the predicates named `wanted` if there are such.
pub(super) fn likely_moves(program: &Program, wanted: Option<Atom>, start: Option<&Term>) -> String {
    let mut predicates = program.user_predicates();
    let keeps_position_in_facts = predicates.iter().any(|&predicate| calls(program, predicate, retracts));
    predicates.retain(|(name, arity)| (2..=5).contains(arity) && !TAKEN.contains(&name.name()));
    if predicates.iter().any(|&(name, _)| Some(name) == wanted) {
        predicates.retain(|&(name, _)| Some(name) == wanted);
    }
    // A move answers from its arguments alone, and one that calls itself is more likely a search or a list's helper.
    predicates.retain(|&(name, arity)| {
        let is_meant = is_usual(name) || Some(name) == wanted;
        !calls(program, (name, arity), retracts)
            && (is_meant || !calls(program, (name, arity), |called| called == name))
    });
    predicates.sort_by_key(|&(name, _)| !is_usual(name));
    predicates.truncate(MOST_TRIED);

    let mut machine = Machine::new(program);
    machine.forbid_effects(true);
    machine.set_limits(Limits { inferences: Some(INFERENCES_A_TRY), ..Limits::default() });
    let mut guesses: Vec<_> = (predicates.iter())
        .map(|&(name, arity)| {
            let tried = start.and_then(|start| try_orders(&mut machine, name, arity, start));
            let score = 2 * usize::from(is_usual(name)) + tried.as_ref().map_or(0, |tried| 1 + tried.0);
            (score, name, tried.map_or_else(|| usual_order(arity), |tried| tried.1))
        })
        .collect();
    guesses.retain(|&(score, name, _)| score > 0 || start.is_none() || Some(name) == wanted);
    guesses.sort_by_key(|guess| std::cmp::Reverse(guess.0));
    let Some(best) = guesses.first().map(|guess| guess.0) else {
        return match keeps_position_in_facts {
            true => {
                "a search cannot undo assert and retract: make the whole position one term, such as a sorted list \
                     of those facts, and write the moves as `move(State, Next) :- ...`"
            }
            false => "write the moves as `move(State, Next) :- ...`, or give a goal: --move 'edge(From,To)'",
        }
        .into();
    };
    let lines = guesses.iter().take(MOST_SHOWN).filter(|guess| guess.0 * 2 >= best).map(|(_, name, roles)| {
        let name = write_term(&Term::Atom(*name), program.operators(), WriteOptions::QUOTED);
        format!("\n  for {name}/{}, try --move '{name}({})'", roles.len(), roles.join(","))
    });
    format!(
        "name the moves with --move, as a goal over From, To and, if they have them, Action and Cost:{}",
        lines.collect::<String>()
    )
}

/// Whether a clause of the predicate has a goal with such a name.
fn calls(program: &Program, (name, arity): (Atom, usize), is_sought: impl Fn(Atom) -> bool) -> bool {
    let Resolved::Predicate(definition) = program.resolve(Scope::User, name, arity) else { return false };
    let rules = definition.rules();
    rules.iter().flat_map(|rule| goals(&rule.body)).filter_map(Term::as_callable).any(|(called, _)| is_sought(called))
}

fn retracts(name: Atom) -> bool {
    matches!(name.name(), "retract" | "retractall")
}

fn is_usual(name: Atom) -> bool {
    name.name().split('_').any(|word| USUAL.contains(&word))
}

fn usual_order(arity: usize) -> Vec<&'static str> {
    let roles: &[u32] = if arity == 3 { &[STATE, NEXT, COST] } else { &[STATE, NEXT, ACTION, COST] };
    (0..arity).map(|place| roles.get(place).map_or("_", |&role| ROLES[role as usize])).collect()
}

/// The order of arguments that leads furthest from `start`, with the number of moves (1 or 2) that it made.
fn try_orders(machine: &mut Machine, name: Atom, arity: usize, start: &Term) -> Option<(usize, Vec<&'static str>)> {
    let mut best: Option<(usize, Vec<&str>)> = None;
    for (from, to) in (0..arity).flat_map(|from| (from + 1..arity).map(move |to| (from, to))) {
        let mut step = |state: &Term| {
            let arguments = (0..arity).map(|place| if place == from { state.clone() } else { Term::Variable(0) });
            first_answer(machine, name, arguments.collect()).filter(|answer| is_another_like(&answer[to], state))
        };
        let Some(answer) = step(start) else { continue };
        let moves = 1 + usize::from(step(&answer[to]).is_some());
        if best.as_ref().is_none_or(|best| moves > best.0) {
            let mut roles = Vec::new();
            for (place, value) in answer.iter().enumerate() {
                let extra = if value.as_number().is_some() { COST } else { ACTION };
                let role = ROLES[if place == from {
                    STATE
                } else if place == to {
                    NEXT
                } else {
                    extra
                } as usize];
                roles.push(if roles.contains(&role) || !value.is_ground() { "_" } else { role });
            }
            best = Some((moves, roles));
        }
    }
    best
}

/// The arguments as the first answer leaves them. Each variable among them stands for a fresh one.
fn first_answer(machine: &mut Machine, name: Atom, mut arguments: Vec<Term>) -> Option<Vec<Term>> {
    let is_open = |argument: &&mut Term| matches!(argument, Term::Variable(_));
    for (number, argument) in arguments.iter_mut().filter(is_open).enumerate() {
        *argument = Term::Variable(number as u32);
    }
    let mut answers = machine.solve(&Term::compound(name, arguments.clone()));
    answers.next().ok().filter(|&found| found)?;
    for (argument, value) in arguments.iter_mut().filter(is_open).zip(answers.terms().ok()?) {
        *argument = value;
    }
    Some(arguments)
}

fn is_another_like(next: &Term, state: &Term) -> bool {
    let same_kind = match (next, state) {
        (Term::Compound(next), Term::Compound(state)) => next.name == state.name,
        _ => discriminant(next) == discriminant(state),
    };
    same_kind && next.is_ground() && next != state
}
