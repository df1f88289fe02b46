//! Adding, finding and removing clauses.

use super::{Builtin, effect, is_protected, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::compile::{FAIL, MAX_ARITY};
use crate::engine::database::{Entry, PredicateId, Resolved, Scope};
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
    effect("make_dynamic_", 1, make_dynamic),
    effect("declare_", 3, declare),
    effect("abolish_", 2, abolish),
    pure("user_predicates_", 2, user_predicates),
    pure("properties_", 3, properties),
    effect("list_", 2, list),
];

fn is_static(name: Atom, arity: usize) -> Signal {
    signal::forbidden("modify", "static_procedure", signal::indicator(name, arity))
}

/// The scope whose predicates a term is about, and the term without its `module:`.
#[inline]
pub(super) fn split_home(machine: &Machine, outer: Scope, term: Cell) -> Step<(Scope, Cell)> {
    machine.split_module(outer, term).map(|(scope, inner)| (scope.for_goals(), inner))
}

/// The scope and name of a head, and the addresses of its arguments.
fn split_head(machine: &Machine, outer: Scope, head: Cell) -> Step<(Scope, Atom, std::ops::Range<usize>)> {
    let (scope, head) = split_home(machine, outer, head)?;
    match machine.heap.as_callable(head) {
        Some((_, arguments)) if arguments.len() > MAX_ARITY => Err(signal::unrepresentable("max_procedure_arity")),
        Some((name, arguments)) => Ok((scope, name, arguments)),
        None => Err(machine.heap.wrong_type("callable", head)),
    }
}

fn split_clause(machine: &Machine) -> Step<(Scope, Cell, Cell)> {
    let (scope, clause) = split_home(machine, Scope::User, machine.registers[0])?;
    let (head, body) = machine.heap.as_pair(clause, Atom::NECK).unwrap_or((clause, Cell::TRUE));
    Ok((scope, head, body))
}

/// For `retractall/1`, which creates a predicate only if it can see none.
fn make_dynamic(machine: &mut Machine) -> Step {
    let (scope, name, arguments) = split_head(machine, Scope::User, machine.registers[0])?;
    let seen = machine.program.find_in(scope, name, arguments.len());
    if seen.is_some_and(|id| machine.program.predicate(id).is_dynamic) {
        return Ok(true);
    }
    changeable(machine, Scope::User, machine.registers[0]).map(|_| true)
}

/// The dynamic predicate of a head, which is created if it does not exist.
fn changeable(machine: &mut Machine, outer: Scope, head: Cell) -> Step<(PredicateId, std::ops::Range<usize>)> {
    let (scope, name, arguments) = split_head(machine, outer, head)?;
    let id = machine.program.own_or_imported(scope, name, arguments.len());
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
    let (scope, head, body) = split_clause(machine)?;
    let mut body = if body == Cell::TRUE { body } else { machine.checked_body(None, body)? };
    let (id, arguments) = changeable(machine, scope, head)?;
    if body != Cell::TRUE && machine.program.predicate(id).scope != scope {
        body = machine.checked_body(Some(scope), body)?;
    }
    machine.unpack_rows(id)?;
    let mut roots = smallvec::SmallVec::<[Cell; 8]>::from_slice(&machine.heap.cells[arguments]);
    roots.push(body);
    let entry = Entry::new(machine.heap.record(&roots)?);
    machine.store(entry.bytes())?;
    machine.program.add(id, entry, at_front);
    Ok(true)
}

fn retract(machine: &mut Machine) -> Step {
    let (scope, head, body) = split_clause(machine)?;
    search(machine, scope, head, body, Purpose::Retract)
}

fn clause(machine: &mut Machine) -> Step {
    let [head, body] = machine.arguments();
    search(machine, Scope::User, head, body, Purpose::Inspect)
}

fn search(machine: &mut Machine, outer: Scope, head: Cell, body: Cell, purpose: Purpose) -> Step {
    let (scope, name, arguments) = split_head(machine, outer, head)?;
    let arity = arguments.len();
    match machine.program.find_in(scope, name, arity) {
        Some(id) if purpose == Purpose::Inspect || machine.program.predicate(id).is_dynamic => {
            machine.registers.0[..arity].copy_from_slice(&machine.heap.cells[arguments]);
            machine.registers.0[arity] = body;
            Ok(machine.scan_table(id, purpose)? != FAIL)
        }
        Some(_) => Err(is_static(name, arity)),
        None if !matches!(machine.program.resolve(scope, name, arity), Resolved::Builtin) => Ok(false),
        None if purpose == Purpose::Retract => Err(is_static(name, arity)),
        None => Err(signal::forbidden("access", "private_procedure", signal::indicator(name, arity))),
    }
}

/// The first two arguments, as `Module:Name` and an arity.
fn indicated(machine: &Machine) -> Step<(Scope, Atom, usize)> {
    let [name, arity] = machine.arguments();
    let (scope, name) = split_home(machine, Scope::User, name)?;
    Ok((scope, machine.atom(name)?, machine.size(arity)?))
}

/// The predicate that the first two arguments name, unless it is protected.
pub(super) fn named(machine: &mut Machine) -> Step<PredicateId> {
    let (scope, name, arity) = indicated(machine)?;
    if arity > MAX_ARITY {
        return Err(signal::unrepresentable("max_procedure_arity"));
    }
    if is_protected(name, arity) {
        Err(is_static(name, arity))
    } else {
        Ok(machine.program.own_or_imported(scope, name, arity))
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
        "static" => predicate.is_dynamic = false,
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

/// `user_predicates_(Module:_, Indicators)`.
fn user_predicates(machine: &mut Machine) -> Step {
    let predicates = machine.program.predicates_of(split_home(machine, Scope::User, machine.registers[0])?.0);
    let indicators = predicates.into_iter().map(|(name, arity)| signal::indicator(name, arity));
    machine.unify_term(machine.registers[1], &Term::list(indicators))
}

fn properties(machine: &mut Machine) -> Step {
    let ((scope, name, arity), list) = (indicated(machine)?, machine.registers[2]);
    let (words, clauses) = match machine.program.resolve(scope, name, arity) {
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
    let ((scope, name, arity), program) = (indicated(machine)?, &machine.program);
    let Resolved::Predicate(definition) = program.resolve(scope, name, arity) else { return Ok(false) };
    let mut text = match definition.is_dynamic() {
        true => format!(":- dynamic {}.\n\n", program.indicator(name, arity)),
        false => String::new(),
    };
    for clause in definition.clauses() {
        text += &syntax::write_clause(&clause.to_term(), &program.operators, &clause.variable_names);
    }
    machine.emit(Stream::Current, &(text + "\n"))
}
