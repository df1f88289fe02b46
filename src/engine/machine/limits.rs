//! Counting inferences, time and memory, and stopping at their limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use web_time::{Instant, SystemTime};

use super::Machine;
use crate::engine::cell::Cell;
use crate::engine::database::PredicateId;
use crate::engine::heap;
use crate::engine::signal::{self, Cause, Step};
use crate::engine::stop::{Limit, Stop};
use crate::term::Atom;

/// The limits are checked once in this many inferences.
const PERIOD: i64 = 1024;
/// A walk over this many cells counts as one inference.
const CELLS_PER_INFERENCE: usize = 8;
/// Stacks longer than this are kept this far from full, so that they grow in checked steps and not by doubling.
const HEADROOM: usize = 1 << 15;
/// The heap grows by at least this many cells between collections.
pub(super) const NURSERY: usize = 1 << 18;
/// Recursion may take this much or an eighth of the limit, so that an endless one stops soon on a large machine.
const MIN_RECURSION_BYTES: usize = 1 << 29;
/// Addresses are kept in 32 bits.
const MAX_MEMORY: u64 = 1 << 34;

#[derive(Clone, Debug)]
pub(crate) struct Limits {
    /// For each goal, over all its answers.
    pub(crate) inferences: Option<u64>,
    pub(crate) deadline: Option<Instant>,
    /// In bytes, for all that [`Machine::bytes`] counts.
    pub(crate) memory: usize,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { inferences: None, deadline: None, memory: 1 << 30, interrupt: None }
    }
}

#[derive(Default)]
pub(in crate::engine) struct Meter {
    limits: Limits,
    /// Inferences left until the next check.
    fuel: i64,
    /// What the count of inferences will be when the fuel runs out.
    horizon: i64,
    /// The count beyond which the current goal stops.
    last_allowed: i64,
    /// The length of the heap at which it is next collected.
    pub(super) collect_at: usize,
    /// The bytes of asserted clauses, global variables and new atoms.
    pub(in crate::engine) stored: usize,
    newest_atom: u32,
}

impl Meter {
    /// Counts inferences, and says whether it is time to check the limits.
    #[inline(always)]
    pub(super) fn spend(&mut self, inferences: i64) -> bool {
        self.fuel -= inferences;
        self.fuel < 0
    }

    pub(in crate::engine) fn inferences(&self) -> i64 {
        self.horizon - self.fuel
    }

    fn refuel(&mut self, fuel: i64) {
        let now = self.inferences();
        self.fuel = fuel.min(self.last_allowed - now);
        self.horizon = now + self.fuel;
    }

    /// Gives a new goal its own allowance.
    #[inline]
    pub(super) fn start_goal(&mut self, heap_length: usize) {
        let allowance = self.limits.inferences.and_then(|limit| i64::try_from(limit).ok()).unwrap_or(i64::MAX);
        self.last_allowed = self.inferences().saturating_add(allowance);
        self.refuel(self.fuel);
        self.collect_at = heap_length + NURSERY;
    }
}

fn capacity_bytes<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

fn keep_headroom<T>(items: &mut Vec<T>, room: &mut usize) -> Step<()> {
    if items.len() < HEADROOM { Ok(()) } else { heap::grow(items, HEADROOM, room) }
}

impl Machine {
    pub(crate) fn set_limits(&mut self, limits: Limits) {
        self.meter.limits = limits;
        self.update_room();
    }

    /// How many inferences this machine has made.
    pub(crate) fn inferences(&self) -> u64 {
        self.meter.inferences() as u64
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.meter.limits
    }

    /// The memory of its stacks and ground terms, and of what goals have asserted or interned.
    pub(crate) fn bytes(&self) -> usize {
        let stacks = capacity_bytes(&self.heap.cells)
            + capacity_bytes(&self.heap.trail)
            + capacity_bytes(&self.stack)
            + capacity_bytes(&self.choices)
            + capacity_bytes(&self.saved);
        let lasting = self.ground.bytes() + self.program.bytes() + self.meter.stored;
        stacks + lasting + self.bag_bytes() + self.streams.captured_bytes()
    }

    /// The memory of the frames and choice points in use.
    fn recursion_bytes(&self) -> usize {
        (self.frame.max(self.protected) + self.saved.len()) * size_of::<Cell>() + size_of_val(&self.choices[..])
    }

    fn bag_bytes(&self) -> usize {
        /// Beyond so many nested bags the rest are estimated, to keep this quick under runaway recursion.
        const COUNTED: usize = 256;
        let counted: usize = self.bags.iter().take(COUNTED).map(|bag| capacity_bytes(&bag.cells)).sum();
        capacity_bytes(&self.bags) + counted * self.bags.len().div_ceil(COUNTED)
    }

    pub(in crate::engine) fn update_room(&mut self) {
        let limit = self.meter.limits.memory.min(usize::try_from(MAX_MEMORY).unwrap_or(usize::MAX));
        self.heap.room = limit.saturating_sub(self.bytes()) / size_of::<Cell>();
    }

    /// Pays for memory that stays after the goal.
    pub(in crate::engine) fn store(&mut self, bytes: usize) -> Step<()> {
        let cells = bytes.div_ceil(size_of::<Cell>());
        if cells > self.heap.room {
            self.release_memory();
        }
        self.heap.room = self.heap.room.checked_sub(cells).ok_or_else(signal::out_of_memory)?;
        self.meter.stored += bytes;
        Ok(())
    }

    /// Interns a name that a goal has made. Atoms are never freed, so a new one is paid for.
    pub(in crate::engine) fn new_atom(&mut self, name: &str) -> Step<Atom> {
        /// An atom's share of the table that interns it.
        const ATOM_BYTES: usize = 128;
        self.store(name.len() + ATOM_BYTES)?;
        self.heap.note_work(name.len() / size_of::<Cell>());
        let atom = Atom::new(name);
        if atom.index() > self.meter.newest_atom {
            self.meter.newest_atom = atom.index();
        } else {
            self.meter.stored -= name.len() + ATOM_BYTES;
            self.heap.room += (name.len() + ATOM_BYTES).div_ceil(size_of::<Cell>());
        }
        Ok(atom)
    }

    /// Counts the cells that built-ins and unification have walked as inferences.
    #[inline]
    pub(super) fn charge_work(&mut self) {
        self.meter.spend((self.heap.work.take() / CELLS_PER_INFERENCE) as i64);
    }

    /// `entering` is the predicate whose arguments are in the registers. Only then can the heap be collected.
    #[cold]
    pub(super) fn check_limits(&mut self, entering: Option<PredicateId>) -> Step<()> {
        self.charge_work();
        if self.meter.inferences() > self.meter.last_allowed {
            return Err(Box::new(Cause::Limit(Limit::Inferences)));
        }
        self.meter.refuel(PERIOD);
        self.check_clock()?;
        self.update_room();
        if self.recursion_bytes() > MIN_RECURSION_BYTES.max(self.meter.limits.memory / 8) {
            return Err(signal::out_of_memory());
        }
        let length = self.heap.cells.len();
        let is_cramped = length > HEADROOM && self.heap.available() < 4 * HEADROOM;
        if let Some(id) = entering.filter(|_| is_cramped || length > self.meter.collect_at) {
            self.collect(self.program.predicate(id).arity);
            // Going on would mean little but collecting.
            if is_cramped && self.heap.available() < self.heap.cells.len() / 8 {
                return Err(signal::out_of_memory());
            }
        }
        let room = &mut self.heap.room;
        keep_headroom(&mut self.heap.cells, room)?;
        keep_headroom(&mut self.heap.trail, room)?;
        keep_headroom(&mut self.choices, room)?;
        keep_headroom(&mut self.saved, room)?;
        keep_headroom(&mut self.bags, room)
    }

    pub(in crate::engine) fn check_clock(&self) -> Step<()> {
        let limits = &self.meter.limits;
        if limits.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(Stop::Interrupted.into());
        }
        if limits.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(Box::new(Cause::Limit(Limit::Time)));
        }
        Ok(())
    }

    /// Gives back what the stacks have reserved and do not use.
    pub(super) fn release_memory(&mut self) {
        self.stack.truncate(self.frame.max(self.protected));
        self.stack.shrink_to(self.stack.len() + HEADROOM);
        self.heap.cells.shrink_to(self.heap.cells.len() + self.ground.pending() + HEADROOM);
        self.heap.trail.shrink_to(self.heap.trail.len() + HEADROOM);
        self.choices.shrink_to(self.choices.len() + HEADROOM);
        self.saved.shrink_to(self.saved.len() + HEADROOM);
        self.bags.shrink_to(self.bags.len() + HEADROOM);
        self.update_room();
    }
}

/// The processor time that this process has used.
#[cfg(unix)]
pub(in crate::engine) fn cpu_seconds() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[cfg(not(unix))]
pub(in crate::engine) fn cpu_seconds() -> f64 {
    wall_seconds()
}

/// The time since a program first asked for it.
pub(in crate::engine) fn wall_seconds() -> f64 {
    static START: std::sync::LazyLock<Instant> = std::sync::LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

pub(in crate::engine) fn epoch_seconds() -> f64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0.0, |elapsed| elapsed.as_secs_f64())
}
