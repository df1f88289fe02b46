//! The primitives under `dif/2`, `freeze/2`, `when/2` and constraints.

use super::globals::{backtrackable, set_backtrackable};
use super::{Builtin, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::{Cause, Step};
use crate::term::Atom;

pub(super) static BUILTINS: &[Builtin] = &[
    pure("attributes_", 2, attributes),
    pure("add_attributes_", 1, add_attributes),
    pure("attributed_variables_", 2, attributed_variables),
    pure("unifier_", 3, unifier),
    pure("constraint_store_", 2, constraint_store),
];

/// Fails unless the first argument is an attributed variable.
fn attributes(machine: &mut Machine) -> Step {
    let [variable, structure] = machine.arguments();
    Ok(machine.heap.attributes(variable).is_some_and(|found| machine.heap.unify(structure, found)))
}

/// Does nothing unless the argument is a plain variable.
fn add_attributes(machine: &mut Machine) -> Step {
    let ([variable], was_watching) = (machine.arguments(), machine.heap.is_watching());
    if is_unbound(variable) && machine.heap.attributes(variable).is_none() {
        machine.heap.add_attributes(variable);
    }
    if machine.heap.is_watching() == was_watching { Ok(true) } else { Err(Box::new(Cause::Watch)) }
}

fn attributed_variables(machine: &mut Machine) -> Step {
    let [term, list] = machine.arguments();
    machine.unify_list(list, &machine.heap.attributed_variables(term))
}

/// The `Variable = Value` pairs that would make two terms equal. It wakes nothing.
fn unifier(machine: &mut Machine) -> Step {
    let [left, right, list] = machine.arguments();
    let Some(bindings) = machine.heap.unifier(left, right) else { return Ok(false) };
    machine.heap.reserve(3 * bindings.len())?;
    let pair = |(variable, value)| machine.heap.compound(Atom::EQUALS, &[variable, value]);
    let pairs: Vec<Cell> = bindings.into_iter().map(pair).collect();
    machine.unify_list(list, &pairs)
}

/// `constraint_store_(Empty, Store)`: the term that the constraints of this goal share, which starts as Empty.
fn constraint_store(machine: &mut Machine) -> Step {
    let ([empty, store], name) = (machine.arguments(), Cell::atom(Atom::ATTRIBUTED));
    match backtrackable(machine, name) {
        Some(address) => machine.unify(store, machine.heap.cells[address]),
        None => {
            set_backtrackable(machine, name, empty);
            machine.unify(store, empty)
        }
    }
}
