//! Taking terms apart, building them, and changing them in place.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Builtin, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::heap::Attributes;
use crate::engine::signal::{self, Step};
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    pure("functor", 3, functor),
    pure("arg", 3, argument),
    pure("=..", 2, univ),
    pure("copy_term", 2, |machine| copy_term(machine, Attributes::Kept)),
    pure("copy_term_nat", 2, |machine| copy_term(machine, Attributes::Dropped)),
    pure("term_variables", 2, term_variables),
    pure("ground", 1, |machine| Ok(machine.heap.is_ground(machine.registers[0]))),
    pure("cyclic_term", 1, |machine| Ok(machine.heap.is_cyclic(machine.registers[0]))),
    pure("compare", 3, compare),
    pure("term_hash", 2, term_hash),
    pure("setarg", 3, set_argument),
    pure("nb_setarg", 3, set_argument_for_good),
];

fn functor(machine: &mut Machine) -> Step {
    let [term, name, arity] = machine.arguments();
    if !is_unbound(term) {
        let (found, count) =
            machine.heap.as_callable(term).map_or((term, 0), |(name, arguments)| (Cell::atom(name), arguments.len()));
        return Ok(machine.heap.unify(name, found) && machine.heap.unify(arity, Cell::count(count)));
    }
    if is_unbound(name) || name.is_compound() {
        return Err(machine.heap.wrong_type("atomic", name));
    }
    let count = machine.size(arity)?;
    machine.heap.reserve(count.saturating_mul(2).saturating_add(1))?;
    let variables: Vec<Cell> = (0..count).map(|_| machine.heap.variable()).collect();
    let built = build(machine, name, &variables)?;
    machine.unify(term, built)
}

fn build(machine: &mut Machine, name: Cell, arguments: &[Cell]) -> Step<Cell> {
    if arguments.len() > Cell::MAX_ARITY {
        return Err(signal::unrepresentable("max_arity"));
    }
    machine.heap.reserve(arguments.len() + 1)?;
    machine.heap.note_work(arguments.len());
    match name.as_atom() {
        Some(name) => Ok(machine.heap.compound(name, arguments)),
        None if arguments.is_empty() && !is_unbound(name) && !name.is_compound() => Ok(name),
        None => Err(machine.heap.wrong_type("atom", name)),
    }
}

fn argument_addresses(machine: &Machine, term: Cell) -> Step<std::ops::Range<usize>> {
    let callable = machine.heap.as_callable(term).filter(|_| term.is_compound());
    callable.map(|(_, addresses)| addresses).ok_or_else(|| machine.heap.wrong_type("compound", term))
}

/// The address of argument `position`, counted from 1.
fn argument_address(machine: &Machine, position: Cell, term: Cell) -> Step<Option<usize>> {
    let mut addresses = argument_addresses(machine, term)?;
    Ok(usize::try_from(machine.integer(position)?.saturating_sub(1)).ok().and_then(|offset| addresses.nth(offset)))
}

fn argument(machine: &mut Machine) -> Step {
    let [position, term, value] = machine.arguments();
    if is_unbound(position) {
        machine.registers[3] = Cell::count(0);
        return each_argument(machine);
    }
    let address = argument_address(machine, position, term)?;
    Ok(address.is_some_and(|address| machine.heap.unify(value, machine.heap.cells[address])))
}

fn each_argument(machine: &mut Machine) -> Step {
    let [position, term, value, done] = machine.arguments();
    let (addresses, next) = (argument_addresses(machine, term)?, Cell::count(done.address() + 1));
    if next.address() < addresses.len() {
        machine.retry_with(each_argument, &[position, term, value, next]);
    }
    Ok(machine.heap.unify(position, next)
        && machine.heap.unify(value, machine.heap.cells[addresses.start + done.address()]))
}

fn univ(machine: &mut Machine) -> Step {
    let [term, list] = machine.arguments();
    if is_unbound(term) {
        let items = machine.heap.items(list)?;
        let (&name, arguments) =
            items.split_first().ok_or_else(|| signal::out_of_domain("non_empty_list", Term::NIL))?;
        let built = build(machine, name, arguments)?;
        return machine.unify(term, built);
    }
    let items = match machine.heap.as_callable(term) {
        Some((name, arguments)) => [&[Cell::atom(name)], &machine.heap.cells[arguments]].concat(),
        None => vec![term],
    };
    machine.unify_list(list, &items)
}

fn copy_term(machine: &mut Machine, attributes: Attributes) -> Step {
    let [original, copy] = machine.arguments();
    let duplicate = machine.heap.duplicate(original, attributes)?;
    machine.unify(copy, duplicate)
}

fn term_variables(machine: &mut Machine) -> Step {
    let [term, list] = machine.arguments();
    machine.unify_list(list, &machine.heap.variables(term))
}

fn compare(machine: &mut Machine) -> Step {
    const ORDERS: [Atom; 3] = [Atom::LESS, Atom::EQUALS, Atom::GREATER];
    let [order, left, right] = machine.arguments();
    if !is_unbound(order) && !ORDERS.contains(&machine.atom(order)?) {
        return Err(machine.heap.out_of_domain("order", order));
    }
    machine.unify(order, Cell::atom(ORDERS[(machine.heap.compare(left, right) as i8 + 1) as usize]))
}

/// Hashes the text of names, not their numbers, so that every run agrees.
fn term_hash(machine: &mut Machine) -> Step {
    let [term, hash] = machine.arguments();
    if !machine.heap.is_ground(term) {
        return Ok(true);
    }
    let value = machine.heap.record(&[term])?.cells().iter().fold(0, |hash: u64, cell| match cell.tag() {
        Tag::Atom | Tag::Text | Tag::Functor => FxBuildHasher.hash_one((hash, cell.name().name())),
        _ => FxBuildHasher.hash_one((hash, cell.bits())),
    });
    machine.unify(hash, Cell::count((value & 0xFF_FFFF) as usize))
}

/// The address of the argument to change, which must not be below `lowest`.
fn changeable(machine: &Machine, lowest: usize) -> Step<Option<usize>> {
    let [position, term] = machine.arguments();
    match argument_address(machine, position, term)? {
        Some(address) if address < lowest => {
            Err(machine.heap.blame(term, |term| signal::forbidden("modify", "shared_term", term)))
        }
        address => Ok(address),
    }
}

fn set_argument(machine: &mut Machine) -> Step {
    let [_, _, value] = machine.arguments();
    let address = changeable(machine, machine.heap.floor)?;
    Ok(address.map(|address| machine.heap.assign(address, value)).is_some())
}

fn set_argument_for_good(machine: &mut Machine) -> Step {
    let [_, _, mut value] = machine.arguments();
    // What an inner goal builds is gone when it ends, so an outer goal's terms must not point at it.
    let lowest =
        if value.is_pointer() { machine.choices[machine.base_level - 1].heap as usize } else { machine.heap.floor };
    let Some(address) = changeable(machine, lowest)? else { return Ok(false) };
    if value.is_pointer() {
        value = machine.heap.duplicate(value, Attributes::Kept)?;
        machine.keep_heap();
    }
    machine.heap.cells[address] = value;
    machine.live_globals.may_have_changed = true;
    Ok(true)
}
