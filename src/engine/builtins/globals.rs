//! Global variables.

use super::{Builtin, effect};
use crate::engine::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::heap::GLOBALS;
use crate::engine::signal::Step;
use crate::term::Atom;

pub(super) static BUILTINS: &[Builtin] = &[
    effect("nb_setval", 2, set_global),
    effect("b_setval", 2, set_global_until_backtracking),
    effect("get_global_", 2, get_global),
    effect("global_names_", 1, global_names),
];

/// The address of a variable's value in the heap's list of backtrackable globals, which runs `[Name, Value, ...]`.
pub(super) fn backtrackable(machine: &Machine, name: Cell) -> Option<usize> {
    let heap = &machine.heap;
    let mut rest = heap.cells[GLOBALS];
    while rest.is(Tag::List) {
        let value = heap.cells[rest.address() + 1].address();
        if heap.cells[rest.address()] == name {
            return Some(value);
        }
        rest = heap.cells[value + 1];
    }
    None
}

fn set_global(machine: &mut Machine) -> Step {
    let [name, value] = machine.arguments();
    let (key, record) = (machine.atom(name)?, machine.heap.record(&[value])?);
    machine.live_globals.forget(key);
    machine.store(record.bytes())?;
    let freed = machine.program.globals.insert(key, record).map_or(0, |old| old.bytes());
    machine.meter.stored = machine.meter.stored.saturating_sub(freed);
    if backtrackable(machine, name).is_some() {
        return set_global_until_backtracking(machine);
    }
    Ok(true)
}

fn set_global_until_backtracking(machine: &mut Machine) -> Step {
    let [name, value] = machine.arguments();
    machine.atom(name)?;
    set_backtrackable(machine, name, value);
    Ok(true)
}

pub(super) fn set_backtrackable(machine: &mut Machine, name: Cell, value: Cell) {
    if let Some(address) = backtrackable(machine, name) {
        machine.heap.assign(address, value);
    } else {
        let rest = machine.heap.cons(value, machine.heap.cells[GLOBALS]);
        let list = machine.heap.cons(name, rest);
        machine.heap.assign(GLOBALS, list);
    }
}

/// Fails where there is no such variable.
fn get_global(machine: &mut Machine) -> Step {
    let [name, value] = machine.arguments();
    let found = match backtrackable(machine, name) {
        Some(address) => Some(machine.heap.cells[address]),
        None => machine.global(machine.atom(name)?)?,
    };
    Ok(found.is_some_and(|found| machine.heap.unify(value, found)))
}

/// In no order, and perhaps twice.
fn global_names(machine: &mut Machine) -> Step {
    let pairs = machine.heap.items(machine.heap.cells[GLOBALS])?;
    let lasting = machine.program.globals.keys().map(|&name| Cell::atom(name));
    let mut names: Vec<Cell> = pairs.into_iter().step_by(2).chain(lasting).collect();
    // The library's own, for flags, counters and constraints, are not the program's.
    names.retain(|name| name.name() != Atom::ATTRIBUTED && !name.name().name().starts_with("flag "));
    machine.unify_list(machine.registers[0], &names)
}
