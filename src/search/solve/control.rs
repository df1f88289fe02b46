//! Holds the threads of one search to its limits.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::Pod;

use crate::search::budget::Meter;
use crate::search::store::Table;
use crate::search::threads::on_threads;
use crate::search::{Budget, Counts, Limit, default_memory};

/// The expansions between two looks at the limits.
const STRIDE: u64 = 1024;

/// What the threads share.
pub(crate) struct Control<'a> {
    budget: &'a Budget,
    meter: Mutex<Meter<'a>>,
    pub(super) threads: usize,
    is_report_due: AtomicBool,
}

impl<'a> Control<'a> {
    pub(crate) fn new(budget: &'a Budget, threads: usize) -> Self {
        Self { budget, meter: Mutex::new(Meter::new(budget)), threads, is_report_due: AtomicBool::new(false) }
    }

    fn meter(&self) -> MutexGuard<'_, Meter<'a>> {
        locked(&self.meter)
    }

    pub(crate) fn counts(&self) -> Counts {
        let meter = self.meter();
        Counts { expanded: meter.expanded, states: 0, memory: meter.peak }
    }

    /// The bytes that may still be claimed.
    pub(crate) fn room(&self) -> usize {
        self.budget.memory.unwrap_or_else(default_memory).saturating_sub(self.meter().held())
    }

    /// Claims `bytes` for as long as the result is kept.
    pub(crate) fn claim(&self, bytes: usize) -> Result<Claim<'_, 'a>, Limit> {
        let claim = Claim { control: self, bytes: Mutex::new(0) };
        claim.add(bytes)?;
        Ok(claim)
    }
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Memory that counts towards the limit until this is dropped.
pub(crate) struct Claim<'c, 'a> {
    control: &'c Control<'a>,
    bytes: Mutex<usize>,
}

impl Claim<'_, '_> {
    pub(crate) fn add(&self, bytes: usize) -> Result<(), Limit> {
        self.control.meter().claim(bytes)?;
        *locked(&self.bytes) += bytes;
        Ok(())
    }

    pub(super) fn release(&self, bytes: usize) {
        self.control.meter().release(bytes);
        *locked(&self.bytes) -= bytes;
    }

    pub(super) fn zeroed<T: Pod>(&self, length: usize) -> Result<Table<T>, Limit> {
        self.add(length.saturating_mul(size_of::<T>()))?;
        Table::unclaimed(length)
    }

    /// Makes room for `additional` more items.
    pub(super) fn reserve<T>(&self, items: &mut Vec<T>, additional: usize) -> Result<(), Limit> {
        let before = items.capacity();
        if before - items.len() < additional {
            self.control.meter().reserve(items, additional)?;
            *locked(&self.bytes) += (items.capacity() - before) * size_of::<T>();
        }
        Ok(())
    }
}

impl Drop for Claim<'_, '_> {
    fn drop(&mut self) {
        self.control.meter().release(*locked(&self.bytes));
    }
}

/// One thread's hold on the control. Only the thread that began the search reports progress.
pub(crate) struct Pace<'c, 'a> {
    pub(crate) control: &'c Control<'a>,
    report: Option<&'c mut dyn FnMut(Counts)>,
}

impl<'c, 'a> Pace<'c, 'a> {
    pub(crate) fn new(control: &'c Control<'a>, report: &'c mut dyn FnMut(Counts)) -> Self {
        Self { control, report: Some(report) }
    }

    pub(super) fn threads(&self) -> usize {
        self.control.threads
    }

    /// Counts `expanded` more states and checks every limit. Gives the number to expand before the next call.
    pub(crate) fn spend(&mut self, expanded: u64) -> Result<u64, Limit> {
        let control = self.control;
        let mut meter = control.meter();
        meter.expanded += expanded;
        if meter.poll(0)? {
            control.is_report_due.store(true, Ordering::Relaxed);
        }
        let left = control.budget.expanded.map_or(STRIDE, |most| most - meter.expanded);
        drop(meter);
        if let Some(report) = &mut self.report
            && control.is_report_due.swap(false, Ordering::Relaxed)
        {
            report(control.counts());
        }
        Ok(left.min(STRIDE))
    }

    /// Counts the last expansions of a turn, which no limit can take back.
    pub(super) fn settle(&self, expanded: u64) {
        self.control.meter().expanded += expanded;
    }

    /// Runs `work` on a thread for each of `scratches`, of which it may leave all but the first unused.
    pub(super) fn spread<Scratch: Send>(
        &mut self,
        scratches: &mut [Scratch],
        work: impl Fn(&mut Scratch, &mut Pace<'_, 'a>) -> Result<(), Limit> + Sync,
    ) -> Result<(), Limit> {
        let (control, met) = (self.control, Mutex::new(Ok(())));
        let helper = |scratch: &mut Scratch| {
            if let limit @ Err(_) = work(scratch, &mut Pace { control, report: None }) {
                *locked(&met) = limit;
            }
        };
        on_threads(scratches, helper, |scratch| work(scratch, self))?;
        *locked(&met)
    }
}
