//! Nodes that share their keys with many others. Only the distinct keys are ordered, and each has a stack of nodes.

use std::cmp::Reverse;

use indexmap::IndexMap;
use indexmap::map::Entry;
use priority_queue::PriorityQueue;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Key, Turn, Waiting};
use crate::search::budget::Meter;
use crate::search::{Cost, Limit};

pub(super) struct Buckets<C> {
    buckets: IndexMap<Key, Bucket<C>, FxBuildHasher>,
    /// Each bucket's key, under the number of the node that opened it.
    order: PriorityQueue<u32, Reverse<Key>, FxBuildHasher>,
}

struct Bucket<C> {
    nodes: Vec<u32>,
    /// The nodes' estimates, each with the place from which it holds. They differ only by rounding or as 1 and 1.0 do.
    estimates: SmallVec<[(usize, C); 1]>,
}

impl<C: Cost> Buckets<C> {
    /// The bytes for one bucket in `buckets` and `order`, with their hashes and indices.
    const BUCKET_BYTES: usize = size_of::<(Key, Bucket<C>)>() + size_of::<(u32, Key)>() + 80;

    pub(super) fn new() -> Self {
        Self { buckets: IndexMap::default(), order: PriorityQueue::with_default_hasher() }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    pub(super) fn push(&mut self, waiting: Waiting<C>, meter: &mut Meter) -> Result<(), Limit> {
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

    /// Whether there is a node here, and the best comes before `other`.
    #[inline]
    pub(super) fn come_before(&self, other: Option<Turn>) -> bool {
        let Some((_, &Reverse(key))) = self.order.peek() else { return false };
        other.is_none_or(|(other_key, Reverse(other_node))| {
            key < other_key || (key == other_key && self.buckets[&key].nodes.last() > Some(&other_node))
        })
    }

    /// The best node, and one that is likely to follow soon.
    pub(super) fn pop(&mut self, meter: &mut Meter) -> Option<(Waiting<C>, u32)> {
        let &Reverse(key) = self.order.peek()?.1;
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
