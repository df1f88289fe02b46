//! The terms of a running program, and the trail that undoes bindings.

mod attributes;
mod convert;
mod ground;
mod record;
mod unify;
mod walk;

use std::ops::Range;

pub(crate) use ground::{Ground, GroundTerms};
pub(crate) use record::{Attributes, Record};

use super::cell::{Cell, Tag};
use super::signal::{self, Step};
use crate::term::{Atom, Number};

/// The cell that holds the backtrackable global variables.
pub(crate) const GLOBALS: usize = 0;

pub(crate) struct Heap {
    pub(crate) cells: Vec<Cell>,
    /// Addresses, with the values that backtracking puts back.
    pub(crate) trail: Vec<(usize, Cell)>,
    /// Cells below this are older than the newest choice point, so changes to them are trailed.
    pub(crate) boundary: usize,
    /// Attributed variables lie below this, and the boundary never does. It is 0 until there is one.
    pub(crate) watched: usize,
    /// How much of the trail has been searched for attributed variables.
    pub(crate) scanned: usize,
    /// Cells below this are hash-consed ground terms, which outlive every call.
    pub(crate) floor: usize,
    /// How many more cells the memory limit allows, beyond those reserved.
    pub(crate) room: usize,
    /// Cells walked since the machine last asked, so that work on long terms counts towards its limits.
    pub(crate) work: std::cell::Cell<usize>,
    pairs: Vec<(Cell, Cell)>,
}

impl Heap {
    pub(crate) fn new(room: usize) -> Self {
        let (trail, pairs) = (Vec::new(), Vec::new());
        Self {
            cells: vec![Cell::NIL],
            trail,
            boundary: 0,
            watched: 0,
            scanned: 0,
            floor: 1,
            room,
            work: 0.into(),
            pairs,
        }
    }

    #[inline(always)]
    pub(crate) fn resolve(&self, cell: Cell) -> Cell {
        cell.resolve(&self.cells)
    }

    /// The resolved value of the cell at an address.
    #[inline(always)]
    pub(crate) fn at(&self, address: usize) -> Cell {
        self.resolve(self.cells[address])
    }

    #[inline(always)]
    pub(crate) fn bind(&mut self, variable: Cell, value: Cell) {
        let address = variable.address();
        self.cells[address] = value;
        if address < self.boundary {
            self.trail.push((address, variable));
        }
    }

    /// Overwrites a cell until backtracking.
    pub(crate) fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.cells[address], value);
        if address < self.boundary {
            self.trail.push((address, old));
        }
    }

    /// Undoes the changes made since the trail had this length.
    #[inline(always)]
    pub(crate) fn undo(&mut self, length: usize) {
        while self.trail.len() > length
            && let Some((address, old)) = self.trail.pop()
        {
            self.cells[address] = old;
        }
    }

    /// Reads the heap as it was when the trail had this length.
    pub(crate) fn as_it_was<T>(&mut self, length: usize, read: impl FnOnce(&Self) -> T) -> T {
        let swap = |cells: &mut [Cell], (address, old): &mut (usize, Cell)| std::mem::swap(&mut cells[*address], old);
        self.trail[length..].iter_mut().rev().for_each(|change| swap(&mut self.cells, change));
        let result = read(self);
        self.trail[length..].iter_mut().for_each(|change| swap(&mut self.cells, change));
        result
    }

    /// Makes sure of space for `count` more cells, within the memory limit.
    #[inline]
    pub(crate) fn reserve(&mut self, count: usize) -> Step<()> {
        grow(&mut self.cells, count, &mut self.room)
    }

    /// How many cells a new term may take.
    pub(crate) fn available(&self) -> usize {
        self.room.saturating_add(self.cells.capacity() - self.cells.len())
    }

    pub(crate) fn note_work(&self, cells: usize) {
        self.work.set(self.work.get() + cells);
    }

    #[inline(always)]
    pub(crate) fn variable(&mut self) -> Cell {
        let variable = Cell::reference(self.cells.len());
        self.cells.push(variable);
        variable
    }

    #[inline(always)]
    pub(crate) fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        let list = Cell::pointer(Tag::List, self.cells.len());
        self.cells.push(head);
        self.cells.push(tail);
        list
    }

    pub(crate) fn list(&mut self, items: &[Cell]) -> Step<Cell> {
        self.reserve(2 * items.len())?;
        self.note_work(items.len());
        Ok(items.iter().rfold(Cell::NIL, |tail, &head| self.cons(head, tail)))
    }

    /// `name(arguments...)`, or the bare atom where there are none.
    pub(crate) fn compound(&mut self, name: Atom, arguments: &[Cell]) -> Cell {
        match (name, arguments) {
            (_, []) => Cell::atom(name),
            (Atom::CONS, &[head, tail]) => self.cons(head, tail),
            _ => {
                let structure = Cell::pointer(Tag::Structure, self.cells.len());
                self.cells.push(Cell::functor(name, arguments.len()));
                self.cells.extend_from_slice(arguments);
                structure
            }
        }
    }

    #[inline]
    pub(crate) fn number(&mut self, number: Number) -> Cell {
        convert::encode_number(&mut self.cells, number)
    }

    #[inline]
    pub(crate) fn as_number(&self, cell: Cell) -> Option<Number> {
        convert::decode_number(|address| self.cells[address], cell)
    }

    /// The name of a resolved atom or compound, and the addresses of its arguments.
    #[inline]
    pub(crate) fn as_callable(&self, cell: Cell) -> Option<(Atom, Range<usize>)> {
        let start = cell.address();
        match cell.tag() {
            Tag::Atom => Some((cell.name(), 0..0)),
            Tag::List => Some((Atom::CONS, start..start + 2)),
            Tag::Structure => Some((self.cells[start].name(), start + 1..start + 1 + self.cells[start].arity())),
            _ => None,
        }
    }

    /// The resolved arguments of a resolved term, if it is `name(_, _)`.
    #[inline]
    pub(crate) fn as_pair(&self, cell: Cell, name: Atom) -> Option<(Cell, Cell)> {
        let (found, arguments) = self.as_callable(cell)?;
        (found == name && arguments.len() == 2).then(|| (self.at(arguments.start), self.at(arguments.start + 1)))
    }
}

/// Makes space for `count` more items, paid from `room`, which counts cells.
/// It grows by a quarter, since doubling would waste up to half of the memory limit.
#[inline]
pub(crate) fn grow<T>(items: &mut Vec<T>, count: usize, room: &mut usize) -> Step<()> {
    let spare = items.capacity() - items.len();
    if spare >= count {
        return Ok(());
    }
    let cells_each = size_of::<T>().div_ceil(size_of::<Cell>());
    let extra = (count - spare).max((items.len() / 4 + 64).min(*room / cells_each / 2));
    if extra > *room / cells_each || items.try_reserve_exact(spare + extra).is_err() {
        return Err(signal::out_of_memory());
    }
    *room -= extra * cells_each;
    Ok(())
}
