//! The heap's collector. It slides live cells down in order, so choice points and the ages of variables still hold.

use rustc_hash::FxHashSet;

use super::Machine;
use super::limits::NURSERY;
use super::run::unpack_header;
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{ANSWER, Address};

struct Bits(Vec<u64>);

impl Bits {
    fn new(length: usize) -> Self {
        Self(vec![0; length / 64 + 1])
    }

    fn contains(&self, position: usize) -> bool {
        self.0[position / 64] >> (position % 64) & 1 != 0
    }

    /// Says whether the position is new.
    fn insert(&mut self, position: usize) -> bool {
        let is_new = !self.contains(position);
        self.0[position / 64] |= 1 << (position % 64);
        is_new
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros() as usize)
        })
    }
}

/// The live cells from `base` up. Cells below it belong to an outer goal and stay where they are.
struct Marks {
    base: usize,
    live: Bits,
    /// For each word of `live`, the number of live cells before it.
    before: Vec<u32>,
    pending: Vec<Cell>,
}

impl Marks {
    fn mark(&mut self, cells: &[Cell], root: Cell) {
        self.pending.push(root);
        while let Some(cell) = self.pending.pop() {
            if !cell.is_pointer() || cell.address() < self.base {
                continue;
            }
            let block = match cell.tag() {
                // An attributed variable keeps what waits on it.
                Tag::Reference if cells[cell.address() - 1] == Cell::ATTRIBUTED => {
                    Cell::pointer(Tag::Structure, cell.address() - 1).block(cells)
                }
                Tag::Reference => cell.address()..cell.address() + 1,
                _ => cell.block(cells),
            };
            // A list's head is marked before its tail, so that a long list needs no long stack.
            for address in block.rev() {
                if self.live.insert(address - self.base) && cells[address].is_pointer() {
                    self.pending.push(cells[address]);
                }
            }
        }
    }

    fn count(&mut self) {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        self.before = self.live.0.iter().scan(0, running).collect();
    }

    fn survives(&self, address: usize) -> bool {
        address < self.base || self.live.contains(address - self.base)
    }

    fn new_address(&self, address: usize) -> usize {
        let Some(offset) = address.checked_sub(self.base) else { return address };
        let earlier = self.live.0[offset / 64] & ((1 << (offset % 64)) - 1);
        self.base + (self.before[offset / 64] + earlier.count_ones()) as usize
    }

    fn relocate(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { cell.moved_to(self.new_address(cell.address())) } else { cell }
    }
}

impl Machine {
    /// Collects at the call of a predicate, when only its arguments are live in the registers.
    pub(in crate::engine) fn collect(&mut self, arity: usize) {
        let barrier = self.choices[self.base_level - 1];
        let (base, first_saved) = (barrier.heap as usize, barrier.saved as usize);
        self.filter_trail(|_| true);
        let slots = self.live_slots();
        let changes = &self.heap.trail[barrier.trail as usize..];
        // Whatever an older cell points at here, it was changed to, so it is on the trail.
        let outer: FxHashSet<usize> =
            changes.iter().map(|&(address, _)| address).filter(|&address| address < base).collect();

        let cells = &self.heap.cells;
        let mut marks = Marks { base, live: Bits::new(cells.len() - base), before: Vec::new(), pending: Vec::new() };
        let overwritten =
            changes.iter().filter(|&&(address, old)| old != Cell::reference(address)).map(|&(_, old)| old);
        (self.registers.0[..arity].iter().chain(&self.saved[first_saved..]).copied())
            .chain(slots.iter().map(|slot| self.stack[slot]))
            .chain(outer.iter().map(|&address| cells[address]))
            .chain(overwritten)
            .chain(self.live_globals.cells().map(|cell| *cell))
            .for_each(|root| marks.mark(cells, root));
        marks.count();
        self.filter_trail(|address| marks.survives(address));

        for cell in
            self.registers.0[..arity].iter_mut().chain(&mut self.saved[first_saved..]).chain(self.live_globals.cells())
        {
            *cell = marks.relocate(*cell);
        }
        slots.iter().for_each(|slot| self.stack[slot] = marks.relocate(self.stack[slot]));
        outer.iter().for_each(|&address| self.heap.cells[address] = marks.relocate(self.heap.cells[address]));
        for (address, old) in &mut self.heap.trail[barrier.trail as usize..] {
            (*address, *old) = (marks.new_address(*address), marks.relocate(*old));
        }
        for choice in &mut self.choices[self.base_level..] {
            choice.heap = marks.new_address(choice.heap as usize) as u32;
        }
        // Backtracking does not lower the watched mark, so it may lie beyond the heap's end.
        let relocated = |mark: usize| marks.new_address(mark.min(self.heap.cells.len()));
        (self.heap.boundary, self.heap.watched) = (relocated(self.heap.boundary), relocated(self.heap.watched));
        self.heap.scanned = self.heap.trail.len();
        let mut length = base;
        marks.live.iter().for_each(|offset| {
            self.heap.cells[length] = marks.relocate(self.heap.cells[base + offset]);
            length += 1;
        });
        self.heap.cells.truncate(length);

        // The next collection waits until new cells can pay for it.
        let work = length - base + self.frame.max(self.protected) + 4 * self.choices.len() + self.heap.trail.len();
        self.meter.collect_at = length + (2 * work).max(NURSERY);
    }

    /// The stack's slots that some continuation will read.
    fn live_slots(&self) -> Bits {
        let (mut slots, mut visited) = (Bits::new(self.stack.len()), Bits::new(self.stack.len()));
        let resumptions =
            self.choices[self.base_level..].iter().map(|choice| (choice.frame as usize, choice.continuation));
        for start in resumptions.chain([(self.frame, self.continuation)]) {
            let (mut frame, mut continuation): (usize, Address) = start;
            while continuation != ANSWER {
                let mut live = self.program.code.sites[continuation as usize - 1].live_slots;
                while live != 0 {
                    slots.insert(frame - 2 - live.trailing_zeros() as usize);
                    live &= live - 1;
                }
                if !visited.insert(frame) {
                    break;
                }
                (frame, continuation) = unpack_header(self.stack[frame - 1]);
            }
        }
        slots
    }

    /// Drops the trail's entries for unwanted cells, and those that cuts have made pointless.
    fn filter_trail(&mut self, is_wanted: impl Fn(usize) -> bool) {
        let trail = &mut self.heap.trail;
        let mut kept = self.choices[self.base_level - 1].trail as usize;
        for level in self.base_level - 1..self.choices.len() {
            let end = self.choices.get(level + 1).map_or(trail.len(), |next| next.trail as usize);
            let choice = &mut self.choices[level];
            // Of several assignments to one cell, only the first has a value to go back to.
            let mut assigned = FxHashSet::default();
            for position in std::mem::replace(&mut choice.trail, kept as u32) as usize..end {
                let (address, old) = trail[position];
                let is_first = old == Cell::reference(address) || assigned.insert(address);
                if address < choice.heap as usize && is_first && is_wanted(address) {
                    trail[kept] = (address, old);
                    kept += 1;
                }
            }
        }
        trail.truncate(kept);
    }
}
