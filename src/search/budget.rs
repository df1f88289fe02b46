//! The limits of a search, and the meter that holds it to them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::memory::{default_memory, headroom};

/// What a search may spend.
#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    pub(crate) expanded: Option<u64>,
    /// In bytes; [`default_memory`] where it is not given.
    pub(crate) memory: Option<usize>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
}

impl Budget {
    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// The limits that hold for any work, whether or not it expands states: Ctrl-C and the time.
    pub(crate) fn check(&self) -> Result<(), Limit> {
        if self.is_interrupted() {
            return Err(Limit::Interrupt);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) { Err(Limit::Time) } else { Ok(()) }
    }
}

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It expanded as many states as it may.
    Expanded,
    /// Its time ran out.
    Time,
    /// It needs more memory than it may take, or than the system has.
    Memory,
    /// One call of the rules did more work than it may.
    Inferences,
    /// Its interrupt flag was set.
    Interrupt,
    /// The cost of a path no longer fits its type.
    CostOverflow,
}

/// Asking the system takes as long as a small search, so less memory than this is taken without asking.
const TRIFLE: usize = 4 << 20;
const POLL_PERIOD: Duration = Duration::from_micros(500);
const LONGEST_STRIDE: u64 = 4096;
const TICK_PERIOD: Duration = Duration::from_millis(50);

/// Counts the work and memory of one search. Memory is claimed here before it is taken.
pub(super) struct Meter<'a> {
    budget: &'a Budget,
    pub(super) expanded: u64,
    /// The clock is read once in `stride` expansions, which adapts to how long they take.
    stride: u64,
    next_poll: u64,
    last_poll: Instant,
    last_tick: Instant,
    held: usize,
    held_by_space: usize,
    pub(super) peak: usize,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        let now = Instant::now();
        Self {
            budget,
            expanded: 0,
            stride: 1,
            next_poll: 0,
            last_poll: now,
            last_tick: now,
            held: 0,
            held_by_space: 0,
            peak: 0,
        }
    }

    /// Whether [`Meter::poll`] must be called before the next expansion.
    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.expanded >= self.next_poll
    }

    /// Checks every limit, and says whether it is time to report progress.
    pub(super) fn poll(&mut self, held_by_space: usize) -> Result<bool, Limit> {
        let (now, most) = (Instant::now(), self.budget.expanded.unwrap_or(u64::MAX));
        if self.budget.is_interrupted() {
            return Err(Limit::Interrupt);
        }
        if self.expanded >= most {
            return Err(Limit::Expanded);
        }
        if self.budget.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Limit::Time);
        }
        self.held_by_space = held_by_space;
        self.claim(0)?;

        let is_early = now - self.last_poll < POLL_PERIOD;
        self.stride = if is_early { self.stride * 2 } else { self.stride / 2 }.clamp(1, LONGEST_STRIDE);
        self.next_poll = most.min(self.expanded + self.stride);
        self.last_poll = now;
        if now - self.last_tick < TICK_PERIOD {
            return Ok(false);
        }
        self.last_tick = now;
        // Other threads, and states that own memory, take room that no meter sees.
        if headroom() == Some(0) { Err(Limit::Memory) } else { Ok(true) }
    }

    pub(super) fn check(&self) -> Result<(), Limit> {
        self.budget.check()
    }

    /// Does some work, and releases all that it claims.
    pub(super) fn borrowing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let held = self.held;
        let result = work(self);
        self.held = held;
        result
    }

    pub(super) fn claim(&mut self, bytes: usize) -> Result<(), Limit> {
        let total = (self.held + self.held_by_space).saturating_add(bytes);
        let limit = self.budget.memory.unwrap_or_else(|| if total <= TRIFLE { TRIFLE } else { default_memory() });
        if total > limit || (bytes > TRIFLE && headroom().is_some_and(|room| bytes > room)) {
            return Err(Limit::Memory);
        }
        self.held += bytes;
        self.peak = self.peak.max(total);
        Ok(())
    }

    pub(super) fn held(&self) -> usize {
        self.held
    }

    pub(super) fn release(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes);
    }

    /// Makes room for `additional` more items.
    #[inline]
    pub(super) fn reserve<T>(&mut self, items: &mut Vec<T>, additional: usize) -> Result<(), Limit> {
        if items.capacity() - items.len() >= additional { Ok(()) } else { self.grow(items, additional) }
    }

    #[inline]
    pub(super) fn push<T>(&mut self, items: &mut Vec<T>, item: T) -> Result<(), Limit> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, additional: usize) -> Result<(), Limit> {
        // Spare capacity counts as used, so large vectors grow by less.
        let is_small = items.capacity() * size_of::<T>() < TRIFLE;
        let growth = additional.max(4).max(if is_small { items.capacity() } else { items.capacity() / 4 });
        self.claim(growth.saturating_mul(size_of::<T>()))?;
        items.try_reserve_exact(items.capacity() - items.len() + growth).map_err(|_| Limit::Memory)
    }
}
