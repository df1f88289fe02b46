//! Questions that need a walk over a whole term or list.

use std::ops::ControlFlow;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::Heap;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};

impl Heap {
    /// Visits unbound variables from left to right, some of them more than once.
    fn visit_variables(&self, root: Cell, mut visit: impl FnMut(Cell) -> ControlFlow<()>) -> ControlFlow<()> {
        let mut pending: SmallVec<[Cell; 16]> = smallvec![root];
        let (mut steps, mut seen) = (0, FxHashSet::default());
        while let Some(cell) = pending.pop() {
            let cell = self.resolve(cell);
            if cell.is(Tag::Reference) {
                visit(cell)?;
            } else if cell.is_compound() && cell.address() >= self.floor {
                // Only sharing or a cycle makes a walk longer than the heap.
                if steps <= self.cells.len() || seen.insert(cell) {
                    let block = &self.cells[cell.block(&self.cells)];
                    steps += block.len();
                    pending.extend(block.iter().rev().copied().filter(|cell| cell.is_pointer()));
                }
            }
        }
        self.note_work(steps);
        ControlFlow::Continue(())
    }

    pub(crate) fn is_ground(&self, root: Cell) -> bool {
        self.visit_variables(root, |_| ControlFlow::Break(())).is_continue()
    }

    /// The distinct variables of a term, in order of first appearance.
    pub(crate) fn variables(&self, root: Cell) -> Vec<Cell> {
        let mut found = IndexSet::with_hasher(FxBuildHasher);
        let _ = self.visit_variables(root, |variable| {
            found.insert(variable);
            ControlFlow::Continue(())
        });
        found.into_iter().collect()
    }

    pub(crate) fn is_cyclic(&self, root: Cell) -> bool {
        let mut finished = FxHashMap::default();
        let mut pending = vec![(root, false)];
        while let Some((cell, leaving)) = pending.pop() {
            let cell = self.resolve(cell);
            if !cell.is_compound() || cell.address() < self.floor {
                continue;
            }
            match finished.get(&cell) {
                Some(false) if !leaving => return true,
                Some(_) => {
                    finished.insert(cell, true);
                }
                None => {
                    finished.insert(cell, false);
                    pending.push((cell, true));
                    pending.extend(self.cells[cell.block(&self.cells)].iter().map(|&child| (child, false)));
                }
            }
        }
        self.note_work(finished.len());
        false
    }

    /// The number of leading items of a list, and the resolved term that follows them.
    pub(crate) fn skip_list(&self, list: Cell) -> Step<(usize, Cell)> {
        let (mut length, mut rest) = (0, self.resolve(list));
        while rest.is(Tag::List) {
            if length > self.cells.len() {
                return Err(signal::cyclic());
            }
            length += 1;
            rest = self.at(rest.address() + 1);
        }
        self.note_work(length);
        Ok((length, rest))
    }

    /// The resolved items of a proper list.
    pub(crate) fn items(&self, list: Cell) -> Step<Vec<Cell>> {
        let (length, end) = self.skip_list(list)?;
        if end != Cell::NIL {
            return Err(if end.is(Tag::Reference) { signal::unbound() } else { self.wrong_type("list", list) });
        }
        // Sorting, the hungriest use, takes five cells an item outside the heap.
        if 5 * length > self.available().max(1 << 16) {
            return Err(signal::out_of_memory());
        }
        let mut rest = self.resolve(list);
        let next = |_| {
            let address = rest.address();
            rest = self.at(address + 1);
            self.at(address)
        };
        Ok((0..length).map(next).collect())
    }
}
