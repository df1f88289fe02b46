//! The debugger's switches, and the primitives of the library's interpreter that watches goals.

use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::database::Scope;
use crate::engine::machine::Port;
use crate::engine::signal::Step;

pub(super) static BUILTINS: &[Builtin] = &[
    effect("trace", 0, |machine| switch(machine, true, true)),
    effect("notrace", 0, |machine| switch(machine, machine.debugger.is_on, false)),
    effect("nodebug", 0, |machine| switch(machine, false, false)),
    effect("start_debugging_", 0, start_debugging),
    effect("spy_", 3, spy),
    effect("leash_", 2, leash),
    effect("port_", 4, port),
    pure("is_watching_", 0, |machine| Ok(machine.debugger.is_watching())),
    pure("level_", 1, |machine| machine.unify(machine.registers[0], Cell::level(machine.choices.len()))),
    pure("clauses_home_", 3, clauses_home),
];

fn switch(machine: &mut Machine, is_on: bool, is_tracing: bool) -> Step {
    machine.debugger.set_tracing(is_tracing);
    machine.debugger.is_on = is_on;
    Ok(true)
}

fn start_debugging(machine: &mut Machine) -> Step {
    machine.debugger.is_on = true;
    Ok(true)
}

/// `spy_(Name, Arity, IsSpied)`. An unbound arity means all and so, where it is not to be spied, does an unbound name.
fn spy(machine: &mut Machine) -> Step {
    let [name, arity, is_spied] = machine.arguments();
    let arity = machine.optional_integer(arity)?.map(|_| machine.size(arity)).transpose()?;
    let is_meant = |point: &(_, Option<usize>)| {
        name.as_atom().is_none_or(|name| name == point.0) && (arity.is_none() || arity == point.1)
    };
    machine.debugger.spied.retain(|point| !is_meant(point));
    if is_spied == Cell::TRUE {
        let name = machine.atom(name)?;
        machine.debugger.spied.push((name, arity));
    }
    Ok(true)
}

fn port_named(machine: &Machine, name: Cell) -> Step<(Port, &'static str)> {
    let text = machine.atom(name)?.name();
    let found = Port::ALL.into_iter().find(|(_, label)| label.eq_ignore_ascii_case(text));
    found.ok_or_else(|| machine.heap.out_of_domain("port", name))
}

/// `leash_(Port, Waits)`.
fn leash(machine: &mut Machine) -> Step {
    let [name, waits] = machine.arguments();
    let (port, _) = port_named(machine, name)?;
    machine.debugger.unleashed.retain(|&other| other != port);
    machine.debugger.unleashed.extend((waits != Cell::TRUE).then_some(port));
    Ok(true)
}

/// `port_(Port, Depth, Goal, Level)`.
fn port(machine: &mut Machine) -> Step {
    let [name, depth, goal, level] = machine.arguments();
    let level = if level.is_level() { level.as_level() } else { 0 };
    machine.pass_port(port_named(machine, name)?, machine.size(depth)?, goal, level)
}

/// `clauses_home_(Module:Goal, Home, Passed)`, for a goal whose answers are those of the user's clauses: the module of
/// those clauses, and the goal as they get it.
fn clauses_home(machine: &mut Machine) -> Step {
    let [qualified, home, passed] = machine.arguments();
    let (scope, goal) = machine.split_module(Scope::User, qualified)?;
    let Some((name, addresses)) = machine.heap.as_callable(goal) else { return Ok(false) };
    let found = machine.program.find_in(scope, name, addresses.len()).map(|id| machine.program.predicate(id));
    let Some(owner) = found.filter(|predicate| predicate.tabling.is_none()).map(|predicate| predicate.scope) else {
        return Ok(false);
    };
    let (goals, mut arguments) =
        (machine.program.goal_arguments(scope, name, addresses.len()), machine.heap.cells[addresses].to_vec());
    for (_, argument) in (0..u32::BITS).zip(&mut arguments).filter(|(position, _)| goals >> position & 1 != 0) {
        *argument = machine.qualified(scope, *argument);
    }
    let goal = if goals == 0 { goal } else { machine.heap.compound(name, &arguments) };
    Ok(machine.heap.unify(home, Cell::atom(owner.name())) && machine.heap.unify(passed, goal))
}
