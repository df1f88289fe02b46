//! Hash-consed ground terms: each is stored once, at the bottom of the heap, and known by one word.
//!
//! A goal reads them in place, and the parts of a state that a move leaves alone cost nothing to store again.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Heap, convert, grow};
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};
use crate::term::Term;

/// A ground term of one machine. Equal terms have equal handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Ground(pub(in crate::engine) Cell);

impl Ground {
    /// Its value, if it is an integer of at most 61 bits.
    pub(crate) fn as_integer(self) -> Option<i64> {
        self.0.as_small()
    }

    /// A number that no other term of this machine has.
    pub(crate) fn code(self) -> u64 {
        self.0.bits()
    }
}

#[derive(Clone, Copy)]
struct Slot {
    hash: u32,
    address: u32,
}

impl Slot {
    /// The table takes its position from the low bits and its tag from the high ones.
    fn spread(hash: u32) -> u64 {
        u64::from(hash).wrapping_mul(0x9E37_79B9_0000_0001)
    }
}

/// A compound whose arguments are being interned.
struct Open {
    original: Cell,
    next: usize,
    end: usize,
    /// Where its cells start among the values.
    start: usize,
}

#[derive(Default)]
pub(crate) struct GroundTerms {
    table: HashTable<Slot>,
    /// New terms, addressed from the heap's floor, where they go once the running call has left that space.
    pending: Vec<Cell>,
    open: Vec<Open>,
    values: Vec<Cell>,
}

impl GroundTerms {
    /// `None` where the term holds a variable.
    #[inline]
    pub(crate) fn intern(&mut self, heap: &mut Heap, root: Cell) -> Step<Option<Ground>> {
        let root = heap.resolve(root);
        if root.is_pointer() { self.intern_pointer(heap, root) } else { Ok(Some(Ground(root))) }
    }

    fn intern_pointer(&mut self, heap: &mut Heap, root: Cell) -> Step<Option<Ground>> {
        self.open.clear();
        self.values.clear();
        // Only sharing or a cycle makes a walk longer than the working part of the heap.
        let size = heap.cells.len() - heap.floor;
        let (mut steps, mut known) = (0, None::<FxHashMap<Cell, Cell>>);
        let mut cell = root;
        loop {
            if cell.is(Tag::Reference) {
                return Ok(None);
            } else if !cell.is_pointer() || cell.address() < heap.floor {
                self.values.push(cell);
            } else if let Some(&interned) = known.as_ref().and_then(|known| known.get(&cell)) {
                self.values.push(interned);
            } else if self.open.len() > size {
                return Err(signal::cyclic());
            } else {
                let block = cell.block(&heap.cells);
                self.open.push(Open { original: cell, next: block.start, end: block.end, start: self.values.len() });
                steps += 1;
            }
            loop {
                let Some(open) = self.open.last_mut() else { return Ok(self.values.pop().map(Ground)) };
                if open.next < open.end {
                    cell = heap.at(open.next);
                    open.next += 1;
                    break;
                }
                let (original, start) = (open.original, open.start);
                let interned = original.moved_to(self.store(heap, start)?);
                self.open.pop();
                self.values.truncate(start);
                self.values.push(interned);
                if steps > size {
                    known.get_or_insert_default().insert(original, interned);
                }
            }
        }
    }

    /// The address of the block that equals the values from `start` on.
    #[inline]
    fn store(&mut self, heap: &mut Heap, start: usize) -> Step<usize> {
        let block = &self.values[start..];
        let hash = (FxBuildHasher.hash_one(block).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        let is_block = |slot: &Slot| {
            slot.hash == hash && {
                let address = slot.address as usize;
                let stored = match address.checked_sub(heap.floor) {
                    Some(offset) => &self.pending[offset..],
                    None => &heap.cells[address..],
                };
                stored.iter().zip(block).all(|(stored, wanted)| stored == wanted)
            }
        };
        if let Some(slot) = self.table.find(Slot::spread(hash), is_block) {
            return Ok(slot.address as usize);
        }
        let rehash = |slot: &Slot| Slot::spread(slot.hash);
        if self.table.len() == self.table.capacity() {
            // The old table lives on while the new one, of twice its size, is filled.
            let cells = self.table.allocation_size() / size_of::<Cell>();
            if 2 * cells > heap.room || self.table.try_reserve(1, rehash).is_err() {
                return Err(signal::out_of_memory());
            }
            heap.room -= cells;
        }
        let address = heap.floor + self.pending.len();
        grow(&mut self.pending, block.len(), &mut heap.room)?;
        self.pending.extend_from_slice(block);
        heap.reserve(self.pending.len())?;
        self.table.insert_unique(Slot::spread(hash), Slot { hash, address: address as u32 }, rehash);
        Ok(address)
    }

    /// Empties the working part of the heap, and moves the new terms there.
    #[inline]
    pub(crate) fn settle(&mut self, heap: &mut Heap) {
        heap.cells.truncate(heap.floor);
        if !self.pending.is_empty() {
            heap.cells.append(&mut self.pending);
            heap.floor = heap.cells.len();
        }
    }

    pub(crate) fn term(&self, heap: &Heap, ground: Ground) -> Term {
        let read = |address: usize| match address.checked_sub(heap.floor) {
            Some(offset) => self.pending[offset],
            None => heap.cells[address],
        };
        convert::decode_finite(read, ground.0, convert::numbering())
    }

    /// The cells that [`GroundTerms::settle`] will add to the heap.
    pub(crate) fn pending(&self) -> usize {
        self.pending.len()
    }

    /// Its memory outside the heap.
    pub(crate) fn bytes(&self) -> usize {
        self.table.allocation_size() + self.pending.capacity() * size_of::<Cell>()
    }
}
