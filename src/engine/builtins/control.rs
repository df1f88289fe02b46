//! The primitives under exceptions, cleanup handlers and `findall/3`, and counting.

use super::{Builtin, effect, is_unbound, pure};
use crate::engine::cell::{Cell, Tag};
use crate::engine::heap;
use crate::engine::machine::{Bag, Resume};
use crate::engine::signal::{self, Cause, Step};
use crate::engine::{Machine, Stop};
use crate::term::Number;
use crate::term::arithmetic::{ArithmeticError, Binary};

pub(super) static BUILTINS: &[Builtin] = &[
    pure("throw", 1, throw),
    effect("halt", 1, |machine| Err(Stop::Halt(machine.integer(machine.arguments::<1>()[0])? as i32).into())),
    pure("cut_", 1, |machine| machine.cut(machine.arguments::<1>()[0].as_level()).map(|()| true)),
    pure("start_catch_", 2, start_catch),
    pure("leave_catch_", 1, leave_catch),
    // A handler is there for its effects, and may run where nobody could be told that one was forbidden.
    effect("start_cleanup_", 2, start_cleanup),
    pure("leave_cleanup_", 1, leave_cleanup),
    pure("open_bag_", 0, open_bag),
    pure("add_to_bag_", 1, add_to_bag),
    pure("close_bag_", 2, close_bag),
    pure("garbage_collect", 0, collect_garbage),
    pure("between", 3, between),
    pure("succ", 2, successor),
    pure("plus", 3, plus),
];

fn throw(machine: &mut Machine) -> Step {
    let [ball] = machine.arguments();
    Err(if is_unbound(ball) { signal::unbound() } else { Box::new(Cause::Throw(machine.heap.term(ball)?)) })
}

fn start_catch(machine: &mut Machine) -> Step {
    machine.push_choice(Resume::Catch, 2);
    Ok(true)
}

/// If the goal has left choice points, the catch is switched off until backtracking undoes this binding.
fn leave_catch(machine: &mut Machine) -> Step {
    let [outcome] = machine.arguments();
    if machine.newest_choice_catches(outcome) {
        machine.drop_choices(machine.choices.len() - 1);
    }
    machine.unify(outcome, Cell::NIL)
}

fn start_cleanup(machine: &mut Machine) -> Step {
    let [_, level] = machine.arguments();
    machine.heap.unify(level, Cell::level(machine.choices.len()));
    machine.push_cleanup();
    Ok(true)
}

fn leave_cleanup(machine: &mut Machine) -> Step {
    let level = machine.arguments::<1>()[0].as_level();
    if level + 1 == machine.choices.len() {
        machine.cut(level)?;
    }
    Ok(true)
}

fn open_bag(machine: &mut Machine) -> Step {
    let mut cells = Vec::new();
    heap::grow(&mut cells, 1, &mut machine.heap.room)?;
    cells.push(Cell::NIL);
    machine.bags.push(Bag { cells, tail: 0, level: machine.choices.len() });
    Ok(true)
}

fn add_to_bag(machine: &mut Machine) -> Step {
    let [answer] = machine.arguments();
    let Some(bag) = machine.bags.last_mut() else { return Ok(false) };
    let (start, mut room) = (bag.cells.len(), machine.heap.room);
    machine.heap.copy_out(&[answer, Cell::NIL], &mut bag.cells, &mut room, heap::Attributes::Kept)?;
    machine.heap.room = room;
    bag.cells[bag.tail] = Cell::pointer(Tag::List, start);
    bag.tail = start + 1;
    Ok(true)
}

fn close_bag(machine: &mut Machine) -> Step {
    let [list, tail] = machine.arguments();
    let Some(bag) = machine.bags.pop() else { return Ok(false) };
    let start = machine.heap.copy_in(&bag.cells)?;
    if machine.heap.is_watching() {
        machine.heap.watch_all();
    }
    machine.heap.room += bag.cells.capacity();
    machine.heap.cells[start + bag.tail] = tail;
    machine.unify(list, machine.heap.cells[start])
}

fn collect_garbage(machine: &mut Machine) -> Step {
    machine.heap.note_work(machine.heap.cells.len() - machine.heap.floor);
    machine.collect(0);
    Ok(true)
}

fn between(machine: &mut Machine) -> Step {
    let [first, last, value] = machine.arguments();
    let low = machine.integer(first)?;
    let is_endless = last.as_atom().is_some_and(|name| matches!(name.name(), "inf" | "infinite"));
    let high = if is_endless { i64::MAX } else { machine.integer(last)? };
    if let Some(value) = machine.optional_integer(value)? {
        return Ok((low..=high).contains(&value));
    }
    if low < high {
        let next = machine.heap.number(Number::Integer(low + 1));
        machine.retry_with(between, &[next, last, value]);
    }
    Ok(low <= high && machine.heap.unify(value, first))
}

fn successor(machine: &mut Machine) -> Step {
    let [before, after] = machine.arguments();
    let natural = |cell| match machine.optional_integer(cell)? {
        Some(..0) => Err(machine.heap.out_of_domain("not_less_than_zero", cell)),
        value => Ok(value),
    };
    match (natural(before)?, natural(after)?) {
        (Some(value), _) => machine.unify_integer(after, value.checked_add(1).ok_or(ArithmeticError::IntegerOverflow)?),
        (None, Some(value)) => Ok(value > 0 && machine.unify_integer(before, value - 1)?),
        (None, None) => Err(signal::unbound()),
    }
}

fn plus(machine: &mut Machine) -> Step {
    let [left, right, sum] = machine.arguments();
    let (function, first, second, result) = match (is_unbound(left), is_unbound(right)) {
        (false, false) => (Binary::Add, left, right, sum),
        (false, true) => (Binary::Subtract, sum, left, right),
        (true, _) => (Binary::Subtract, sum, right, left),
    };
    let number = |cell| machine.heap.as_number(cell).ok_or_else(|| machine.heap.wrong_type("number", cell));
    let value = function.apply(number(first)?, number(second)?)?;
    let value = machine.heap.number(value);
    machine.unify(result, value)
}
