//! The queue of best-first search: lowest key first, and among equal keys the newest.

use std::cmp::Reverse;

use indexmap::IndexMap;
use indexmap::map::Entry;
use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::budget::Meter;
use super::{Cost, Limit};

/// Two ranks of costs; the second breaks ties.
pub(super) type Key = (i128, i128);

/// A node in the queue. Nodes are numbered in the order in which they are queued.
#[derive(Clone, Copy)]
pub(super) struct Waiting<C> {
    pub(super) key: Key,
    pub(super) node: u32,
    pub(super) estimate: C,
}

/// Many nodes share a key, so the heap orders only the distinct keys, each of which has a stack of nodes.
pub(super) struct Frontier<C> {
    buckets: IndexMap<Key, Bucket<C>, FxBuildHasher>,
    /// Each bucket's key, under the number of the node that opened it.
    order: PriorityQueue<u32, Reverse<Key>, FxBuildHasher>,
    /// A good heuristic keeps making nodes that beat all that wait. They are stacked here, best last, and so never
    /// open a bucket.
    front: Vec<Waiting<C>>,
    /// The length of `front` at the last pop: later nodes are not yet in order.
    sorted: usize,
    last_popped: Option<Key>,
}

struct Bucket<C> {
    nodes: Vec<u32>,
    /// The nodes' estimates, each with the place from which it holds. They differ only by rounding or as 1 and 1.0 do.
    estimates: SmallVec<[(usize, C); 1]>,
}

impl<C: Cost> Frontier<C> {
    /// The bytes for one bucket in `buckets` and `order`, with their hashes and indices.
    const BUCKET_BYTES: usize = size_of::<(Key, Bucket<C>)>() + size_of::<(u32, Key)>() + 80;

    pub(super) fn new() -> Self {
        let order = PriorityQueue::with_default_hasher();
        Self { buckets: IndexMap::default(), order, front: Vec::new(), sorted: 0, last_popped: None }
    }

    #[inline]
    pub(super) fn push(&mut self, waiting: Waiting<C>, meter: &mut Meter) -> Result<(), Limit> {
        if self.last_popped.is_none_or(|popped| waiting.key <= popped) {
            return meter.push(&mut self.front, waiting);
        }
        if self.buckets.len() == self.buckets.capacity() {
            self.grow(meter)?;
        }
        let bucket = match self.buckets.entry(waiting.key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                self.order.push(waiting.node, Reverse(waiting.key));
                entry.insert(Bucket { nodes: Vec::new(), estimates: SmallVec::new() })
            }
        };
        if bucket.estimates.last().is_none_or(|&(_, estimate)| estimate != waiting.estimate) {
            bucket.estimates.push((bucket.nodes.len(), waiting.estimate));
        }
        meter.push(&mut bucket.nodes, waiting.node)
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        let growth = self.buckets.len().max(7);
        meter.claim(growth * Self::BUCKET_BYTES)?;
        self.buckets.try_reserve(growth).map_err(|_| Limit::Memory)?;
        self.order.try_reserve(growth).map_err(|_| Limit::Memory)
    }

    /// The best node, and one that is likely to follow soon.
    #[inline]
    pub(super) fn pop(&mut self, meter: &mut Meter) -> Option<(Waiting<C>, u32)> {
        if self.front.len() > self.sorted + 1 {
            self.front[self.sorted..].sort_by_key(|waiting| Reverse(waiting.key));
        }
        let best_bucket = self.order.peek().map(|(_, &Reverse(key))| key);
        let popped = match (self.front.last(), best_bucket) {
            (Some(stacked), Some(key)) if self.beats(key, stacked) => self.pop_bucket(key, meter),
            (None, Some(key)) => self.pop_bucket(key, meter),
            _ => self.front.pop().map(|waiting| (waiting, waiting.node)),
        }?;
        (self.sorted, self.last_popped) = (self.front.len(), Some(popped.0.key));
        Some(popped)
    }

    /// Whether the bucket of `key` comes before `stacked`.
    #[inline]
    fn beats(&self, key: Key, stacked: &Waiting<C>) -> bool {
        key < stacked.key || (key == stacked.key && self.buckets[&key].nodes.last() > Some(&stacked.node))
    }

    fn pop_bucket(&mut self, key: Key, meter: &mut Meter) -> Option<(Waiting<C>, u32)> {
        let (place, _, bucket) = self.buckets.get_full_mut(&key)?;
        let (node, &(from, estimate)) = (bucket.nodes.pop()?, bucket.estimates.last()?);
        let soon = bucket.nodes.get(bucket.nodes.len().saturating_sub(4)).copied().unwrap_or(node);
        if bucket.nodes.is_empty() {
            meter.release(bucket.nodes.capacity() * size_of::<u32>());
            self.buckets.swap_remove_index(place);
            self.order.pop();
        } else if from == bucket.nodes.len() {
            bucket.estimates.pop();
        }
        Some((Waiting { key, node, estimate }, soon))
    }
}
