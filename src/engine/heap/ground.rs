//! Hash-consed ground terms: each is stored once, at the bottom of the heap, and known by one word.
//!
//! A goal reads them in place, and the parts of a state that a move leaves alone cost nothing to store again.

use rustc_hash::FxHashMap;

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

/// Empty where the address is 0.
#[derive(Clone, Copy, Default)]
struct Slot {
    hash: u32,
    address: u32,
}

/// Where probing for a hash starts. Slots keep the order of their hashes, so growing is one pass in order.
#[inline(always)]
fn home(hash: u32, slots: usize) -> usize {
    ((u64::from(hash) * slots as u64) >> 32) as usize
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
    /// Open addressing in one array: a search is bound by cache misses, and this has one where `hashbrown` has two.
    table: Vec<Slot>,
    count: usize,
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
        if 4 * self.count >= 3 * self.table.len() {
            self.enlarge(&mut heap.room)?;
        }
        let block = &self.values[start..];
        let hash = (block.iter().fold(0, |hash, cell| cell.mixed_into(hash)) >> 32) as u32;
        let mut position = home(hash, self.table.len());
        while let Slot { hash: found, address: address @ 1.. } = self.table[position] {
            if found == hash {
                let stored = match (address as usize).checked_sub(heap.floor) {
                    Some(offset) => &self.pending[offset..],
                    None => &heap.cells[address as usize..],
                };
                if stored.iter().zip(block).all(|(stored, wanted)| stored == wanted) {
                    return Ok(address as usize);
                }
            }
            position = (position + 1) & (self.table.len() - 1);
        }
        let address = heap.floor + self.pending.len();
        grow(&mut self.pending, block.len(), &mut heap.room)?;
        heap.reserve(self.pending.len() + block.len())?;
        block.iter().for_each(|&cell| self.pending.push(cell));
        self.table[position] = Slot { hash, address: address as u32 };
        self.count += 1;
        Ok(address)
    }

    #[cold]
    fn enlarge(&mut self, room: &mut usize) -> Step<()> {
        let (size, mut table) = ((2 * self.table.len()).max(256), Vec::new());
        if size > *room || table.try_reserve_exact(size).is_err() {
            return Err(signal::out_of_memory());
        }
        table.resize(size, Slot::default());
        *room -= size - self.table.len();
        for slot in self.table.iter().filter(|slot| slot.address != 0) {
            let mut position = home(slot.hash, size);
            while table[position].address != 0 {
                position = (position + 1) & (size - 1);
            }
            table[position] = *slot;
        }
        self.table = table;
        Ok(())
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
        convert::decode_finite(|address| self.read(heap, address), ground.0, convert::numbering())
    }

    pub(crate) fn outline(&self, heap: &Heap, ground: Ground) -> Term {
        convert::decode_outline(|address| self.read(heap, address), ground.0)
    }

    fn read(&self, heap: &Heap, address: usize) -> Cell {
        address.checked_sub(heap.floor).map_or_else(|| heap.cells[address], |offset| self.pending[offset])
    }

    /// The cells that [`GroundTerms::settle`] will add to the heap.
    pub(crate) fn pending(&self) -> usize {
        self.pending.len()
    }

    /// Its memory outside the heap.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.table[..]) + self.pending.capacity() * size_of::<Cell>()
    }
}
