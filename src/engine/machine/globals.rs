//! The values of global variables while a goal uses them.
//!
//! A value is kept as a record, so that it outlives goals. A compound one that a goal reads is copied to the heap once
//! and stays there, so `nb_setarg/3` on it changes the variable. It is recorded again when that goal ends.

use super::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::Step;
use crate::term::Atom;

struct Live {
    name: Atom,
    value: Cell,
    /// How many goals from Rust were running when it was copied in.
    depth: usize,
}

#[derive(Default)]
pub(in crate::engine) struct LiveGlobals {
    values: Vec<Live>,
    /// Whether `nb_setarg/3` has changed any term since there were none.
    pub(in crate::engine) may_have_changed: bool,
}

impl LiveGlobals {
    pub(in crate::engine) fn forget(&mut self, name: Atom) {
        self.values.retain(|live| live.name != name);
    }

    /// Makes those of deeper goals belong to the goal at this depth.
    pub(super) fn hand_over(&mut self, depth: usize) {
        self.values.iter_mut().for_each(|live| live.depth = live.depth.min(depth));
    }

    pub(super) fn cells(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.values.iter_mut().map(|live| &mut live.value)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }
}

impl Machine {
    /// The value that `nb_setval/2` gave a name.
    pub(in crate::engine) fn global(&mut self, name: Atom) -> Step<Option<Cell>> {
        if let Some(live) = self.live_globals.values.iter().find(|live| live.name == name) {
            return Ok(Some(live.value));
        }
        let Some(record) = self.program.globals.get(&name) else { return Ok(None) };
        let value = self.heap.recall(record)?;
        if value.is_compound() {
            self.keep_heap();
            self.live_globals.may_have_changed &= !self.live_globals.is_empty();
            self.live_globals.values.push(Live { name, value, depth: self.depth });
        }
        Ok(Some(value))
    }

    /// Records the values that the innermost goal has copied in. Its bindings are undone first.
    #[cold]
    pub(super) fn record_globals(&mut self) {
        self.heap.undo(self.choices[self.base_level - 1].trail as usize);
        while let Some(live) = self.live_globals.values.pop_if(|live| live.depth >= self.depth) {
            // One that has become cyclic or too large keeps its old value.
            if self.live_globals.may_have_changed
                && let Ok(record) = self.heap.record(&[live.value])
            {
                self.meter.stored += record.bytes();
                let freed = self.program.globals.insert(live.name, record).map_or(0, |old| old.bytes());
                self.meter.stored = self.meter.stored.saturating_sub(freed);
            }
        }
    }
}
