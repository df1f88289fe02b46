//! The length of lists, and sorting.

use super::{Builtin, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::{self, Step};
use crate::term::Atom;

pub(super) static BUILTINS: &[Builtin] = &[
    pure("length", 2, length),
    pure("is_list", 1, |machine| {
        Ok(machine.heap.skip_list(machine.registers[0]).is_ok_and(|(_, end)| end == Cell::NIL))
    }),
    pure("msort", 2, |machine| sort_whole(machine, false)),
    pure("sort", 2, |machine| sort_whole(machine, true)),
    pure("sort", 4, sort_on_key),
    pure("keysort", 2, keysort),
];

fn length(machine: &mut Machine) -> Step {
    let [list, length] = machine.arguments();
    let wanted = (!is_unbound(length)).then(|| machine.size(length)).transpose()?;
    let (known, end) = machine.heap.skip_list(list)?;
    if end == Cell::NIL {
        return machine.unify(length, Cell::count(known));
    }
    if !is_unbound(end) {
        return Err(machine.heap.wrong_type("list", list));
    }
    match wanted {
        Some(wanted) => Ok(wanted >= known && extend(machine, end, wanted - known)?),
        None if end == length => Err(signal::error("resource_error", &["finite_memory"], None)),
        None => {
            machine.registers.0[..4].copy_from_slice(&[end, length, Cell::count(known), Cell::count(0)]);
            each_length(machine)
        }
    }
}

fn each_length(machine: &mut Machine) -> Step {
    let [end, length, known, extra] = machine.arguments();
    machine.retry_with(each_length, &[end, length, known, Cell::count(extra.address() + 1)]);
    Ok(extend(machine, end, extra.address())?
        && machine.heap.unify(length, Cell::count(known.address() + extra.address())))
}

/// Binds the open end of a list to `count` fresh items.
fn extend(machine: &mut Machine, end: Cell, count: usize) -> Step {
    let heap = &mut machine.heap;
    heap.reserve(count.saturating_mul(2))?;
    heap.note_work(count);
    // Each cell of the list points at the next, so that older items are older variables.
    let mut tail = end;
    for _ in 0..count {
        let start = heap.cells.len();
        let list = heap.cons(Cell::reference(start), Cell::reference(start + 1));
        heap.bind(tail, list);
        tail = Cell::reference(start + 1);
    }
    heap.bind(tail, Cell::NIL);
    Ok(true)
}

/// Sorts pairs of a key and an item, stably, and unifies `sorted` with the items.
fn finish(machine: &mut Machine, mut keyed: Vec<(Cell, Cell)>, descending: bool, distinct: bool, sorted: Cell) -> Step {
    let heap = &machine.heap;
    keyed.sort_by(|left, right| if descending { heap.compare(right.0, left.0) } else { heap.compare(left.0, right.0) });
    if distinct {
        keyed.dedup_by(|later, earlier| heap.identical(later.0, earlier.0));
    }
    heap.note_work(8 * keyed.len());
    machine.unify_list(sorted, &keyed.into_iter().map(|(_, item)| item).collect::<Vec<_>>())
}

fn sort_whole(machine: &mut Machine, distinct: bool) -> Step {
    let [list, sorted] = machine.arguments();
    let keyed = machine.heap.items(list)?.into_iter().map(|item| (item, item)).collect();
    finish(machine, keyed, false, distinct, sorted)
}

fn keysort(machine: &mut Machine) -> Step {
    let [list, sorted] = machine.arguments();
    let heap = &machine.heap;
    let key =
        |item| heap.as_pair(item, Atom::MINUS).map(|(key, _)| (key, item)).ok_or_else(|| heap.wrong_type("pair", item));
    let keyed = heap.items(list)?.into_iter().map(key).collect::<Step<_>>()?;
    finish(machine, keyed, false, false, sorted)
}

fn sort_on_key(machine: &mut Machine) -> Step {
    let [position, order, list, sorted] = machine.arguments();
    let heap = &machine.heap;
    let path = if position.is_compound() { heap.items(position)? } else { vec![position] };
    let mut path = path.into_iter().map(|index| machine.size(index)).collect::<Step<Vec<_>>>()?;
    path.retain(|&index| index > 0);
    let (descending, distinct) = match machine.atom(order)?.name() {
        "@<" | "<" => (false, true),
        "@=<" | "=<" => (false, false),
        "@>" | ">" => (true, true),
        "@>=" | ">=" => (true, false),
        _ => return Err(heap.out_of_domain("order", order)),
    };
    let argument = |term: Cell, &index: &usize| match heap.as_callable(term).filter(|_| term.is_compound()) {
        Some((_, mut arguments)) => match arguments.nth(index - 1) {
            Some(address) => Ok(heap.at(address)),
            None => Err(heap.blame(term, |term| signal::missing("argument", term))),
        },
        None => Err(heap.wrong_type("compound", term)),
    };
    let key = |item: Cell| path.iter().try_fold(item, argument).map(|key| (key, item));
    let keyed = heap.items(list)?.into_iter().map(key).collect::<Step<_>>()?;
    finish(machine, keyed, descending, distinct, sorted)
}
