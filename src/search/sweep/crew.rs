//! The threads of a sweep, the limits that they share, and the count of its layers.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::{Halt, Key, SweepStop, Swept, Ticker, Trouble};
use crate::search::memory::headroom;
use crate::search::threads::on_threads;
use crate::search::{Budget, Counts, Limit};

/// A thread is started only for this many states or more, which take far longer than starting it.
const STATES_FOR_A_THREAD: u64 = 4096;
const TICK_PERIOD: Duration = Duration::from_millis(50);
/// The system is asked for its free memory each time that what is held passes a multiple of this.
const MEMORY_STEP: usize = 8 << 20;

/// The first reason to halt that any thread has found.
pub(crate) type Alarm = Arc<OnceLock<Halt>>;

/// Holds all threads to the limits. Memory is claimed here before it is taken.
pub(super) struct Watch<'a> {
    budget: &'a Budget,
    pub(super) alarm: Alarm,
    pub(super) memory: usize,
    held: AtomicUsize,
    peak: AtomicUsize,
    /// How many states of the last layer have been expanded, roughly.
    progress: AtomicU64,
}

impl Watch<'_> {
    pub(super) fn check(&self) -> Result<(), Halt> {
        self.alarm.get().map_or_else(|| Ok(self.budget.check()?), |halt| Err(halt.clone()))
    }

    pub(super) fn claim(&self, bytes: usize) -> Result<(), Limit> {
        let with_bytes = |held: usize| held.checked_add(bytes).filter(|&total| total <= self.memory);
        let before = self.held.fetch_update(Relaxed, Relaxed, with_bytes).map_err(|_| Limit::Memory)?;
        let total = before + bytes;
        let peak = self.peak.fetch_max(total, Relaxed);
        let is_step = total / MEMORY_STEP > peak / MEMORY_STEP;
        if is_step && headroom().is_some_and(|room| room < bytes) { Err(Limit::Memory) } else { Ok(()) }
    }

    pub(super) fn release(&self, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
    }

    /// The bytes that may still be claimed.
    pub(super) fn spare(&self) -> usize {
        self.memory - self.held.load(Relaxed)
    }

    /// Makes `items` hold `capacity` items.
    pub(super) fn grow<T>(&self, items: &mut Vec<T>, capacity: usize) -> Result<(), Limit> {
        self.claim(capacity.saturating_sub(items.capacity()) * size_of::<T>())?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| Limit::Memory)
    }

    /// Makes room for `additional` more items.
    #[inline]
    pub(super) fn reserve<T>(&self, items: &mut Vec<T>, additional: usize) -> Result<(), Limit> {
        let capacity = capacity_for(items, additional);
        if capacity > items.capacity() { self.grow(items, capacity) } else { Ok(()) }
    }

    /// Drops a vector that grew by [`Watch::grow`].
    pub(super) fn free<T>(&self, items: Vec<T>) {
        self.release(items.capacity() * size_of::<T>());
    }

    pub(super) fn count_expanded(&self, states: usize) {
        self.progress.fetch_add(states as u64, Relaxed);
    }
}

/// The capacity that [`Watch::reserve`] leaves.
#[inline]
pub(super) fn capacity_for<T>(items: &Vec<T>, additional: usize) -> usize {
    let needed = items.len() + additional;
    if needed <= items.capacity() { items.capacity() } else { needed + items.capacity() / 4 }
}

/// How many of the `most` threads work on so many `states`.
pub(super) fn threads_for(states: u64, most: usize) -> usize {
    (states / STATES_FOR_A_THREAD).clamp(1, most as u64) as usize
}

/// Pieces of work, known by number, of which each goes to the first thread that asks.
pub(super) struct Queue {
    next: AtomicUsize,
    length: usize,
}

impl Queue {
    pub(super) fn new(length: usize) -> Self {
        Self { next: AtomicUsize::new(0), length }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.next.load(Relaxed) >= self.length
    }
}

/// One thread's hold on the limits, while it works.
pub(super) struct Shift<'a> {
    pub(super) watch: &'a Watch<'a>,
    /// Only the thread that began the sweep reports progress.
    tick: Option<&'a mut dyn FnMut()>,
}

impl Shift<'_> {
    /// To be called every few milliseconds.
    pub(super) fn check(&mut self) -> Result<(), Halt> {
        if let Some(tick) = &mut self.tick {
            tick();
        }
        self.watch.check()
    }

    /// The next piece of `queue`, if the limits allow more work.
    pub(super) fn take(&mut self, queue: &Queue) -> Result<Option<usize>, Halt> {
        let piece = queue.next.fetch_add(1, Relaxed);
        if piece < queue.length { self.check().map(|()| Some(piece)) } else { Ok(None) }
    }
}

pub(super) struct Crew<'a> {
    pub(super) watch: Watch<'a>,
    pub(super) threads: usize,
    pub(super) layers: Vec<u64>,
    /// The states in all layers.
    pub(super) states: u64,
    tick: Ticker<'a>,
    last_tick: Instant,
}

impl<'a> Crew<'a> {
    pub(super) fn new(budget: &'a Budget, memory: usize, threads: usize, tick: Ticker<'a>) -> Self {
        let (alarm, held, peak, progress) = Default::default();
        let watch = Watch { budget, alarm, memory, held, peak, progress };
        Self { watch, threads, layers: Vec::new(), states: 0, tick, last_tick: Instant::now() }
    }

    /// Runs `work` on as many threads as `states` states are worth, each with one of `scratches`, until one halts.
    pub(super) fn share<Scratch: Send>(
        &mut self,
        scratches: &mut [Scratch],
        states: u64,
        work: impl Fn(&mut Scratch, &mut Shift) -> Result<(), Halt> + Sync,
    ) -> Result<(), Halt> {
        let threads = threads_for(states, scratches.len());
        let Self { watch, layers, states, tick, last_tick, .. } = self;
        let watch = &*watch;
        let mut tick = || {
            if last_tick.elapsed() >= TICK_PERIOD {
                *last_tick = Instant::now();
                tick(counts(watch, layers, *states), layers.len().saturating_sub(1));
            }
        };
        let run = |scratch: &mut Scratch, mut shift: Shift| {
            if let Err(halt) = work(scratch, &mut shift) {
                watch.alarm.get_or_init(|| halt);
            }
        };
        on_threads(
            &mut scratches[..threads],
            |scratch| run(scratch, Shift { watch, tick: None }),
            |scratch| run(scratch, Shift { watch, tick: Some(&mut tick) }),
        );
        watch.alarm.get().map_or(Ok(()), |halt| Err(halt.clone()))
    }

    /// Notes a layer of `size` states, and gives how many of them the limit on expansions leaves in it.
    pub(super) fn add_layer(&mut self, size: u64) -> Result<u64, Limit> {
        let size = self.watch.budget.expanded.map_or(size, |most| size.min(most - self.states));
        self.watch.reserve(&mut self.layers, 1)?;
        self.layers.push(size);
        self.states += size;
        self.watch.progress.store(0, Relaxed);
        Ok(size)
    }

    /// Leaves only `size` states in the last layer.
    pub(super) fn shorten_layer(&mut self, size: u64) {
        if let Some(last) = self.layers.last_mut() {
            self.states -= std::mem::replace(last, size) - size;
        }
    }

    /// Tells a limit, which is a result, from a failure.
    pub(super) fn finish<const WORDS: usize>(
        mut self,
        ending: Result<(), Halt>,
        recent: Key<WORDS>,
    ) -> Result<Swept<WORDS>, Trouble> {
        let mut counts = counts(&self.watch, &self.layers, self.states);
        let stop = match ending {
            Ok(()) => None,
            Err(Halt::Limit(limit)) => Some(SweepStop { limit, distance: self.layers.len().saturating_sub(1), recent }),
            Err(Halt::Failed(trouble)) => return Err(trouble),
        };
        if stop.as_ref().is_none_or(|stop| stop.limit == Limit::Expanded) {
            counts.expanded = self.states;
        }
        self.layers.pop_if(|size| *size == 0);
        Ok(Swept { layers: self.layers, stop, counts })
    }
}

fn counts(watch: &Watch, layers: &[u64], states: u64) -> Counts {
    let waiting = layers.last().map_or(0, |size| size.saturating_sub(watch.progress.load(Relaxed)));
    Counts { expanded: states - waiting, states, memory: watch.peak.load(Relaxed) }
}
