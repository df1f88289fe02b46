//! Tests in the moves that, as they are written, can rule nothing out, so that a path may go through a wall.
//!
//! A test that merely never fails may be a precaution, and is left alone. These cannot fail whatever the state is:
//! `\+ wall(X + 1, Y)` beside facts of numbers, `Sign \= "#"` beside a grid of atoms, and `To \== 3` before `To is ...`.

use super::calls::{predicate_of, reachable_clauses};
use super::finding::{Finding, Findings, Kind};
use super::numbered::conjuncts;
use super::probe::Probe;
use crate::engine::{Clause, Resolved, Scope};
use crate::problem::Task;
use crate::problem::conventions::NEXT;
use crate::term::{Atom, Term};

const ATOM_FOR_STRING: &str = "double quotes make a string: an atom has single quotes, as in '#'";

pub(super) fn find(task: &Task, findings: &mut Findings) {
    let (program, conventions) = (task.machine.program(), &task.conventions);
    let roots = conventions.unsafe_test.iter().chain([&conventions.moves]);
    for clause in reachable_clauses(program, roots) {
        let goals = conjuncts(&clause.body);
        for (position, test) in goals.iter().enumerate() {
            let earlier = &goals[..position];
            let cause = match test.as_callable().map(|(name, arguments)| (name.name(), arguments)) {
                Some(("\\+" | "not", [goal])) => unmatched_argument(task, goal),
                Some((name @ ("\\==" | "\\="), [left, right])) => {
                    [(left, right), (right, left)].into_iter().find_map(|(one, other)| {
                        let unbound = (name == "\\==").then(|| unbound_side(task, &clause, earlier, one, other));
                        unbound.flatten().or_else(|| unmatched_string(task, earlier, one, other))
                    })
                }
                _ => None,
            };
            if let Some(Cause { reason, hint }) = cause {
                let message = format!("this test rules nothing out: {reason}");
                findings.add(Finding::new(Kind::NeverFires, message, clause.goal_place(test), hint));
            }
        }
    }
}

struct Cause {
    reason: String,
    hint: &'static str,
}

/// An argument of `goal` whose form none of the predicate's clauses has, where one side is a sum or a pair. Other
/// terms, as in `\+ holds(locked(Door))`, may well have no facts in some levels of a puzzle.
fn unmatched_argument(task: &Task, goal: &Term) -> Option<Cause> {
    let any_of = |name, arity: usize| Term::compound(name, (0..arity as u32).map(Term::Variable).collect::<Vec<_>>());
    goal.as_callable()?.1.iter().enumerate().find_map(|(position, argument)| match argument {
        Term::Text(_) => Some(Cause { reason: lack(task, goal, position, argument)?, hint: ATOM_FOR_STRING }),
        Term::Compound(compound) if !argument.is_ground() => {
            let reason = lack(task, goal, position, &any_of(compound.name, compound.arguments.len()))?;
            let has_pairs = |pair: &str| lack(task, goal, position, &any_of(Atom::new(pair), 2)).is_none();
            let is_slip = matches!(compound.name.name(), "+" | "-" | "*" | "/") || has_pairs("-") || has_pairs("/");
            let hint =
                "write the argument as the clauses do; arithmetic in a call is not worked out, so use `is` first";
            is_slip.then_some(Cause { reason, hint })
        }
        _ => None,
    })
}

/// A string that is compared with a `variable`, which an `earlier` goal has taken from data.
fn unmatched_string(task: &Task, earlier: &[Term], variable: &Term, string: &Term) -> Option<Cause> {
    let (Term::Variable(_), Term::Text(text)) = (variable, string) else { return None };
    task.machine.program().data_atom(text)?;
    let reason = earlier.iter().find_map(|goal| {
        let position = goal.as_callable()?.1.iter().position(|argument| argument == variable)?;
        lack(task, goal, position, string)
    })?;
    Some(Cause { reason, hint: ATOM_FOR_STRING })
}

/// Says so where `goal` calls a static predicate of the user, none of whose clauses takes `pattern` at `position`.
fn lack(task: &Task, goal: &Term, position: usize, pattern: &Term) -> Option<String> {
    let (name, arity) = predicate_of(goal)?;
    match task.machine.program().resolve(Scope::User, name, arity) {
        Resolved::Predicate(found) if found.scope() == Scope::User && !found.is_dynamic() => {}
        _ => return None,
    }
    let pattern_size = pattern.subterms().count();
    let any = |number: usize| Term::Variable((pattern_size + number) as u32);
    let arguments: Vec<_> =
        (0..arity).map(|place| if place == position { pattern.clone() } else { any(place) }).collect();
    let has_clause = Term::compound(Atom::new("clause"), [Term::compound(name, arguments), any(arity)]);
    Probe::thorough(task).first(&Term::compound(Atom::NOT_PROVABLE, [has_clause]))?;
    let shown = match pattern.as_callable() {
        Some((form, parts)) => format!("a term {}/{}", task.write(&Term::Atom(form)), parts.len()),
        None => task.abridge(pattern),
    };
    Some(format!("no clause of {}/{arity} has {shown} as argument {}", task.write(&Term::Atom(name)), position + 1))
}

/// A variable in one `side` of `\==` that nothing has yet given a value.
fn unbound_side(task: &Task, clause: &Clause, earlier: &[Term], side: &Term, other_side: &Term) -> Option<Cause> {
    let moves = &task.conventions.moves;
    let arguments_given = moves.as_callable().filter(|_| predicate_of(moves) == predicate_of(&clause.head));
    let is_input = |position: usize| arguments_given.is_none_or(|(_, given)| given[position] != Term::Variable(NEXT));
    let head = clause.head.as_callable()?.1.iter().enumerate();
    let inputs = head.filter(|&(position, _)| is_input(position)).map(|(_, argument)| argument);
    let known: Vec<_> = inputs.chain(earlier).chain([other_side]).flat_map(Term::subterms).collect();
    let variable = side.subterms().find_map(|term| match term {
        Term::Variable(variable) if !known.contains(&term) => clause.variable_name(*variable),
        _ => None,
    })?;
    let hint = "goals run from left to right: put the test after the goal that gives the value";
    Some(Cause { reason: format!("{variable} has no value yet"), hint })
}
