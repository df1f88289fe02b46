//! Adding, finding and removing clauses, and global variables.

use super::{Builtin, effect, is_protected, pure};
use crate::engine::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{FAIL, MAX_ARITY};
use crate::engine::database::{Entry, PredicateId, Resolved, Scope};
use crate::engine::heap::GLOBALS;
use crate::engine::machine::{Purpose, Stream};
use crate::engine::signal::{self, Signal, Step};
use crate::syntax;
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    effect("assert", 1, |machine| assert(machine, false)),
    effect("assertz", 1, |machine| assert(machine, false)),
    effect("asserta", 1, |machine| assert(machine, true)),
    effect("retract", 1, retract),
    pure("clause", 2, clause),
    effect("make_dynamic_", 1, |machine| changeable(machine, machine.registers[0]).map(|_| true)),
    effect("declare_", 3, declare),
    effect("abolish_", 2, abolish),
    pure("user_predicates_", 1, user_predicates),
    pure("properties_", 3, properties),
    effect("list_", 2, list),
    effect("nb_setval", 2, set_global),
    effect("b_setval", 2, set_global_until_backtracking),
    effect("get_global_", 2, get_global),
];

fn is_static(name: Atom, arity: usize) -> Signal {
    signal::forbidden("modify", "static_procedure", signal::indicator(name, arity))
}

/// The name of a head, and the addresses of its arguments.
fn split_head(machine: &Machine, head: Cell) -> Step<(Atom, std::ops::Range<usize>)> {
    let head = machine.strip_module(head)?;
    match machine.heap.as_callable(head) {
        Some((_, arguments)) if arguments.len() > MAX_ARITY => Err(signal::unrepresentable("max_procedure_arity")),
        callable => callable.ok_or_else(|| machine.heap.wrong_type("callable", head)),
    }
}

fn split_clause(machine: &Machine) -> Step<(Cell, Cell)> {
    let clause = machine.strip_module(machine.registers[0])?;
    Ok(machine.heap.as_pair(clause, Atom::NECK).unwrap_or((clause, Cell::TRUE)))
}

/// The dynamic predicate of a head, which is created if it does not exist.
fn changeable(machine: &mut Machine, head: Cell) -> Step<(PredicateId, std::ops::Range<usize>)> {
    let (name, arguments) = split_head(machine, head)?;
    let id = machine.program.identify(Scope::User, name, arguments.len());
    let predicate = machine.program.predicate(id);
    if !predicate.is_dynamic {
        if predicate.len() > 0 || is_protected(name, arguments.len()) {
            return Err(is_static(name, arguments.len()));
        }
        machine.program.change(id).is_dynamic = true;
    }
    Ok((id, arguments))
}

fn assert(machine: &mut Machine, at_front: bool) -> Step {
    let (head, body) = split_clause(machine)?;
    let body = if body == Cell::TRUE { body } else { machine.checked_body(body)? };
    let (id, arguments) = changeable(machine, head)?;
    machine.unpack_rows(id)?;
    let mut roots = smallvec::SmallVec::<[Cell; 8]>::from_slice(&machine.heap.cells[arguments]);
    roots.push(body);
    let entry = Entry::new(machine.heap.record(&roots)?);
    machine.store(entry.bytes())?;
    machine.program.add(id, entry, at_front);
    Ok(true)
}

fn retract(machine: &mut Machine) -> Step {
    let (head, body) = split_clause(machine)?;
    search(machine, head, body, Purpose::Retract)
}

fn clause(machine: &mut Machine) -> Step {
    let [head, body] = machine.arguments();
    search(machine, head, body, Purpose::Inspect)
}

fn search(machine: &mut Machine, head: Cell, body: Cell, purpose: Purpose) -> Step {
    let (name, arguments) = split_head(machine, head)?;
    let arity = arguments.len();
    match machine.program.find(name, arity) {
        Some(id) if purpose == Purpose::Inspect || machine.program.predicate(id).is_dynamic => {
            machine.registers.0[..arity].copy_from_slice(&machine.heap.cells[arguments]);
            machine.registers.0[arity] = body;
            Ok(machine.scan_table(id, purpose)? != FAIL)
        }
        Some(_) => Err(is_static(name, arity)),
        None if !matches!(machine.program.resolve(Scope::User, name, arity), Resolved::Builtin) => Ok(false),
        None if purpose == Purpose::Retract => Err(is_static(name, arity)),
        None => Err(signal::forbidden("access", "private_procedure", signal::indicator(name, arity))),
    }
}

/// The predicate that the first two arguments name, unless it is protected.
pub(super) fn named(machine: &mut Machine) -> Step<PredicateId> {
    let [name, arity] = machine.arguments();
    let (name, arity) = (machine.atom(name)?, machine.size(arity)?);
    if arity > MAX_ARITY {
        return Err(signal::unrepresentable("max_procedure_arity"));
    }
    if is_protected(name, arity) {
        Err(is_static(name, arity))
    } else {
        Ok(machine.program.identify(Scope::User, name, arity))
    }
}

fn declare(machine: &mut Machine) -> Step {
    let id = named(machine)?;
    let [_, _, property] = machine.arguments();
    let source = machine.loading.open.last().map(|open| open.source);
    let predicate = machine.program.change(id);
    predicate.is_declared = true;
    match property.name().name() {
        "dynamic" => (predicate.is_dynamic, predicate.source) = (true, source.or(predicate.source)),
        "multifile" => predicate.is_multifile = true,
        _ => predicate.is_discontiguous = true,
    }
    Ok(true)
}

fn abolish(machine: &mut Machine) -> Step {
    let id = named(machine)?;
    machine.program.erase_where(id, |_| true);
    machine.tidy(id);
    let predicate = machine.program.change(id);
    (predicate.is_dynamic, predicate.is_declared, predicate.is_packed) = (false, false, false);
    predicate.tabling = None;
    Ok(true)
}

fn user_predicates(machine: &mut Machine) -> Step {
    let indicators = machine.program.user_predicates().into_iter().map(|(name, arity)| signal::indicator(name, arity));
    machine.unify_term(machine.registers[0], &Term::list(indicators))
}

fn properties(machine: &mut Machine) -> Step {
    let [name, arity, list] = machine.arguments();
    let (words, clauses) = match machine.program.resolve(Scope::User, machine.atom(name)?, machine.size(arity)?) {
        Resolved::Unknown => return Ok(false),
        Resolved::Builtin => ("defined visible static built_in system", None),
        Resolved::Predicate(found) if found.is_tabled() => {
            ("defined visible static tabled", Some(found.clause_count()))
        }
        Resolved::Predicate(found) if found.is_dynamic() => ("defined visible dynamic", Some(found.clause_count())),
        Resolved::Predicate(found) => ("defined visible static", Some(found.clause_count())),
    };
    let count = clauses.map(|count| Term::compound(Atom::new("number_of_clauses"), [Term::Integer(count as i64)]));
    machine.unify_term(list, &Term::list(words.split(' ').map(Term::atom).chain(count)))
}

fn list(machine: &mut Machine) -> Step {
    let [name, arity] = machine.arguments();
    let (name, arity, program) = (machine.atom(name)?, machine.size(arity)?, &machine.program);
    let Resolved::Predicate(definition) = program.resolve(Scope::User, name, arity) else { return Ok(false) };
    let mut text = match definition.is_dynamic() {
        true => format!(":- dynamic {}.\n\n", program.indicator(name, arity)),
        false => String::new(),
    };
    for clause in definition.clauses() {
        text += &syntax::write_clause(&clause.to_term(), &program.operators, &clause.variable_names);
    }
    machine.emit(Stream::Current, &(text + "\n"))
}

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
    let found = match (backtrackable(machine, name), machine.program.globals.get(&machine.atom(name)?)) {
        (Some(address), _) => machine.heap.cells[address],
        (None, Some(record)) => machine.heap.recall(record)?,
        (None, None) => return Ok(false),
    };
    machine.unify(value, found)
}
