//! Where the cost of a move comes from.

use indexmap::IndexSet;

use super::calls::{Predicate, clause_count, data_column, own_clauses, passed_to};
use super::numbered::{conjunction, conjuncts};
use super::probe::Probe;
use crate::problem::Task;
use crate::problem::conventions::{COST, FIRST_LOCAL, STATE};
use crate::syntax::{Diagnostic, goals};
use crate::term::{Atom, Term};

/// A predicate with more clauses is a table, which the engine scans faster than its clauses can be read.
const LARGE_TABLE: usize = 2_000;

/// A clause that gives a cost below zero. A search may stop before it gets there, with a path that is not the cheapest.
pub(super) fn negative(task: &Task) -> Option<Diagnostic> {
    let program = task.machine.program();
    let mut sources: IndexSet<_> = passed_to(&task.conventions.moves, &Term::Variable(COST)).collect();
    let mut done = 0;
    while let Some(&(predicate, argument)) = sources.get_index(done) {
        done += 1;
        if let Some(cost) = data_column(program, predicate, argument).find(is_negative) {
            let table = format!("a row of {}/{}", predicate.0.name(), predicate.1);
            return Some(warning(&table, &task.write(&cost)));
        }
        let is_data = data_column(program, predicate, argument).next().is_some();
        if is_data || (clause_count(program, predicate) > LARGE_TABLE && !has_negative_row(task, predicate, argument)) {
            continue;
        }
        for clause in own_clauses(program, predicate) {
            let cost = &clause.head.as_callable()?.1[argument];
            let assigned = goals(&clause.body).filter_map(|goal| match goal.as_callable()? {
                (name, [result, value]) if result == cost && matches!(name.name(), "=" | "is") => Some(value),
                _ => None,
            });
            if let Some(value) = [cost].into_iter().chain(assigned).find(|value| is_negative(value)) {
                return Some(Diagnostic { place: clause.place(), ..warning("this", &task.write(value)) });
            }
            if matches!(cost, Term::Variable(_)) {
                sources.extend(passed_to(&clause.body, cost));
            }
        }
    }
    None
}

fn is_negative(cost: &Term) -> bool {
    cost.as_number().is_some_and(|cost| cost.to_float() < 0.0)
}

fn warning(source: &str, cost: &str) -> Diagnostic {
    Diagnostic::warning(format!("{source} gives a move the cost {cost}"))
        .with_hint("costs must be zero or more: a search that ends before it meets this move may miss a cheaper path")
}

fn has_negative_row(task: &Task, (name, arity): Predicate, argument: usize) -> bool {
    let cost = Term::Variable(argument as u32);
    let row = Term::compound(name, (0..arity as u32).map(Term::Variable).collect::<Vec<_>>());
    let tests =
        [Term::compound(Atom::new("number"), [cost.clone()]), Term::compound(Atom::LESS, [cost, Term::Integer(0)])];
    Probe::thorough(task).first(&conjunction([row].into_iter().chain(tests).collect())).is_some()
}

/// Whether moves that all cost 1 come from a goal such as `road(From, To, _)`, which drops a number.
pub(super) fn drops_a_number(task: &Task) -> bool {
    let moves = &task.conventions.moves;
    let start = Term::compound(Atom::EQUALS, [Term::Variable(STATE), task.start.clone()]);
    let is_dropped = |variable: usize| {
        let uses = moves.subterms().filter(|term| **term == Term::Variable(variable as u32));
        variable >= FIRST_LOCAL as usize && uses.count() == 1
    };
    let has_number = |values: Vec<Term>| {
        values.iter().enumerate().any(|(variable, value)| is_dropped(variable) && value.as_number().is_some())
    };
    let from_start = conjunction([start].into_iter().chain(conjuncts(moves)).collect());
    !task.conventions.costed && Probe::new(task).first(&from_start).is_some_and(has_number)
}
