//! Loading files, and modules.

use super::database::{named, split_home};
use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::database::{Scope, goal_positions};
use crate::engine::load::Imports;
use crate::engine::signal::Step;
use crate::term::Atom;

pub(super) static BUILTINS: &[Builtin] = &[
    effect("load_", 4, load),
    effect("include", 1, include),
    effect("module_", 2, module),
    effect("mark_goals_", 3, mark_goals),
    pure("strip_module", 3, strip_module),
];

fn indicator(machine: &Machine, cell: Cell) -> Step<(Atom, usize)> {
    let parts = machine.heap.as_pair(cell, Atom::SLASH);
    let (name, arity) = parts.ok_or_else(|| machine.heap.wrong_type("predicate_indicator", cell))?;
    Ok((machine.atom(name)?, machine.size(arity)?))
}

/// `load_(Module:Name, Again, HasRest, Listed)`, where Listed holds `Name/Arity - Alias`, with `[]` for no alias.
fn load(machine: &mut Machine) -> Step {
    let [file, again, has_rest, list] = machine.arguments();
    let mut listed = Vec::new();
    for (export, alias) in
        machine.heap.items(list)?.into_iter().filter_map(|item| machine.heap.as_pair(item, Atom::MINUS))
    {
        listed.push((indicator(machine, export)?, (alias != Cell::NIL).then(|| machine.atom(alias)).transpose()?));
    }
    let (into, name) = split_home(machine, Scope::User, file)?;
    let imports = Imports::Chosen { has_rest: has_rest == Cell::TRUE, listed };
    machine.consult_named(&machine.atomic(name)?, again == Cell::TRUE, into, &imports)
}

fn include(machine: &mut Machine) -> Step {
    let (into, name) = split_home(machine, Scope::User, machine.registers[0])?;
    machine.consult_named(&machine.atomic(name)?, true, into, &Imports::Chosen { has_rest: true, listed: Vec::new() })
}

fn module(machine: &mut Machine) -> Step {
    let [name, list] = machine.arguments();
    let exports = machine.heap.items(list)?.into_iter().map(|item| indicator(machine, item)).collect::<Step<_>>()?;
    machine.declare_module(machine.atom(name)?, exports)
}

/// `mark_goals_(Module:Name, Arity, Specification)`.
fn mark_goals(machine: &mut Machine) -> Step {
    let (id, specification) = (named(machine)?, machine.heap.term(machine.registers[2])?);
    let markers = specification.as_callable().map_or(&[][..], |(_, markers)| markers);
    machine.program.change(id).goal_arguments = goal_positions(markers);
    Ok(true)
}

fn strip_module(machine: &mut Machine) -> Step {
    let [term, module, plain] = machine.arguments();
    let (scope, inner) = machine.split_module(Scope::User, term)?;
    Ok(machine.heap.unify(module, Cell::atom(scope.name())) && machine.heap.unify(plain, inner))
}
