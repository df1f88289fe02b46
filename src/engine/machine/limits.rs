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
/// A recursion that holds this much is deep enough for the terms that it keeps to count as part of it.
const DEEP_RECURSION_BYTES: usize = 1 << 25;
/// The limits are also checked once in this many returns from a clause.
const RETURN_PERIOD: u32 = 1 << 16;
/// A goal may take this much processor time for each inference that it is allowed, several times the usual.
const SECONDS_PER_INFERENCE: f64 = 2e-7;
/// However few inferences it is allowed, it may take this long.
const MIN_SECONDS: f64 = 10.0;
/// The processor's clock is slow to read, so it is read once in this many checks.
const CHECKS_PER_READING: u32 = 16;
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
    goal: GoalMeter,
    /// The length of the heap at which it is next collected.
    pub(super) collect_at: usize,
    /// The bytes of asserted clauses, global variables and new atoms.
    pub(in crate::engine) stored: usize,
    newest_atom: u32,
}

/// Work of the current goal that inferences do not measure.
///
/// After `p(X) :- p(Y), X is Y + 1`, the millionth answer takes one inference and a million returns. So returns have
/// an allowance of their own, and the clock catches whatever else may make an inference dear.
#[derive(Default)]
struct GoalMeter {
    first_inference: i64,
    returns: u64,
    checks: u32,
    /// The thread's processor time when it was first read.
    began: Option<f64>,
}

impl Meter {
    /// Counts a return from a clause, and says whether it is time to check the limits.
    #[inline(always)]
    pub(super) fn count_return(&mut self) -> bool {
        self.goal.returns += 1;
        self.goal.returns.is_multiple_of(RETURN_PERIOD.into())
    }

    /// Whether the goal has done as much work as its inferences stand for, in other ways.
    fn is_overworked(&mut self) -> bool {
        let Some(allowance) = self.limits.inferences else { return false };
        self.goal.checks = self.goal.checks.wrapping_add(1);
        let is_late = self.goal.checks.is_multiple_of(CHECKS_PER_READING) && {
            let now = thread_seconds();
            now - *self.goal.began.get_or_insert(now) > MIN_SECONDS.max(allowance as f64 * SECONDS_PER_INFERENCE)
        };
        is_late || self.goal.returns > allowance.saturating_mul(2)
    }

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
        self.goal = GoalMeter { first_inference: self.inferences(), ..GoalMeter::default() };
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

    /// Whether the latest goal did so much work that, if the time ran out in it, it is to blame.
    pub(crate) fn was_latest_goal_long(&self) -> bool {
        const LONG_GOAL: u64 = 250_000;
        let inferences = (self.meter.inferences() - self.meter.goal.first_inference) as u64;
        inferences.max(self.meter.goal.returns) >= LONG_GOAL
    }

    /// Whether the current goal has used up its inferences, and not some other share of work.
    pub(super) fn is_out_of_inferences(&self) -> bool {
        self.meter.inferences() > self.meter.last_allowed
    }

    /// Lets the current goal make no more inferences.
    pub(super) fn end_allowance(&mut self) {
        self.meter.last_allowed = self.meter.inferences();
        self.meter.refuel(0);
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

    /// An interpreted clause keeps its body on the heap, so that is where most of an asserted recursion lies.
    fn is_recursion_too_deep(&self) -> bool {
        let (held, allowed) = (self.recursion_bytes(), MIN_RECURSION_BYTES.max(self.meter.limits.memory / 8));
        let terms = (self.heap.cells.len() - self.heap.floor) * size_of::<Cell>();
        held > allowed || (held > DEEP_RECURSION_BYTES && held + terms > 2 * allowed)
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
        if self.is_out_of_inferences() || self.meter.is_overworked() {
            return Err(Box::new(Cause::Limit(Limit::Inferences)));
        }
        self.meter.refuel(PERIOD);
        self.check_clock()?;
        self.update_room();
        if self.is_recursion_too_deep() {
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
        self.drop_stale_tables();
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

/// Other threads and waiting for input do not count, where the system can tell.
#[cfg(unix)]
fn thread_seconds() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

#[cfg(not(unix))]
fn thread_seconds() -> f64 {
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
