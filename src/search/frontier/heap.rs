//! Nodes whose keys are rare, as they are where costs are lengths. A binary heap holds them in three words each.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::{Key, Turn, Waiting};
use crate::search::Limit;
use crate::search::budget::Meter;

/// A key is rare until it has come this often.
const RARE: u8 = 24;
/// The bits of a hash that choose a counter. The bits after them tell which key it counts.
const COUNTER_BITS: u32 = 10;
const LEAST_RANK: i128 = i64::MIN as i128;

pub(super) struct Heap<C> {
    entries: BinaryHeap<Entry>,
    /// Kept aside, since the heap moves its entries about.
    estimates: Vec<C>,
    free_estimates: Vec<u32>,
    /// How often some recent keys have come. A key that takes another's counter starts it again.
    counters: Box<[(u8, u8); 1 << COUNTER_BITS]>,
}

/// Its ranks are counted from `i64::MIN`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry {
    first: u64,
    second: u64,
    node: u32,
    estimate: u32,
}

impl Entry {
    #[inline]
    fn key(self) -> Key {
        (i128::from(self.first) + LEAST_RANK, i128::from(self.second) + LEAST_RANK)
    }

    /// Without a branch, as which of two children is better cannot be predicted.
    #[inline(always)]
    fn comes_after(&self, other: &Self) -> bool {
        let is_older = self.node < other.node;
        let (_, is_later_by_second) = other.second.borrowing_sub(self.second, is_older);
        other.first.borrowing_sub(self.first, is_later_by_second).1
    }
}

/// The greatest comes first.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        other.comes_after(self).cmp(&self.comes_after(other))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// All that the heap asks.
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !other.comes_after(self)
    }
}

impl<C: Copy> Heap<C> {
    pub(super) fn new() -> Self {
        let (entries, estimates, free_estimates) = Default::default();
        Self { entries, estimates, free_estimates, counters: Box::new([(0, 0); _]) }
    }

    /// Takes a node and says so, unless its key is common or its ranks need more than a word.
    #[inline(always)]
    pub(super) fn push_if_rare(&mut self, waiting: &Waiting<C>, meter: &mut Meter) -> Result<bool, Limit> {
        let (Ok(first), Ok(second)) = (i64::try_from(waiting.key.0), i64::try_from(waiting.key.1)) else {
            return Ok(false);
        };
        if !self.count(first, second) {
            return Ok(false);
        }
        if self.entries.len() == self.entries.capacity() {
            self.grow(meter)?;
        }
        let estimate = match self.free_estimates.pop() {
            Some(free) => {
                self.estimates[free as usize] = waiting.estimate;
                free
            }
            None => {
                self.estimates.push(waiting.estimate);
                self.estimates.len() as u32 - 1
            }
        };
        let [first, second] = [first, second].map(|rank| rank.abs_diff(i64::MIN));
        self.entries.push(Entry { first, second, node: waiting.node, estimate });
        Ok(true)
    }

    /// Counts a key, and says whether it is still rare.
    #[inline(always)]
    fn count(&mut self, first: i64, second: i64) -> bool {
        // The ranks of small whole numbers differ only in their high bits.
        let mixed = (first ^ second.rotate_left(17)) as u64;
        let hash = (mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let (counter, mark) =
            (&mut self.counters[(hash >> (64 - COUNTER_BITS)) as usize], (hash >> (56 - COUNTER_BITS)) as u8);
        let earlier = counter.1 * u8::from(counter.0 == mark);
        *counter = (mark, (earlier + 1).min(RARE));
        earlier < RARE
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let growth = (self.entries.len() / 2).max(16);
        meter.claim(growth * (size_of::<Entry>() + size_of::<C>() + size_of::<u32>()))?;
        self.entries.try_reserve_exact(growth).map_err(|_| Limit::Memory)?;
        self.estimates.try_reserve_exact(growth).map_err(|_| Limit::Memory)?;
        self.free_estimates.try_reserve_exact(self.entries.capacity()).map_err(|_| Limit::Memory)
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<Turn> {
        self.entries.peek().map(|entry| (entry.key(), Reverse(entry.node)))
    }

    /// The best node, and the one after it.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(Waiting<C>, u32)> {
        let best = self.entries.pop()?;
        self.free_estimates.push(best.estimate);
        let waiting = Waiting { key: best.key(), node: best.node, estimate: self.estimates[best.estimate as usize] };
        Some((waiting, self.entries.peek().map_or(best.node, |next| next.node)))
    }
}
