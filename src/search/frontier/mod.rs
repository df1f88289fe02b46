//! The queue of best-first search: lowest key first, and among equal keys the newest.
//!
//! In a puzzle millions of nodes share a few keys, and on a road map hardly any two do. So a node waits in whichever
//! of three places suits it, and each place gives up its own nodes in the one order. Where a node waits changes only
//! the speed.

mod buckets;
mod heap;

use std::cmp::Reverse;

use super::budget::Meter;
use super::{Cost, Limit};
use buckets::Buckets;
use heap::Heap;

/// Two ranks of costs; the second breaks ties.
pub(super) type Key = (i128, i128);

/// A node in the queue. Nodes are numbered in the order in which they are queued.
#[derive(Clone, Copy)]
pub(super) struct Waiting<C> {
    pub(super) key: Key,
    pub(super) node: u32,
    pub(super) estimate: C,
}

/// What a node's turn depends on. The least comes first.
type Turn = (Key, Reverse<u32>);

pub(super) struct Frontier<C> {
    /// For nodes whose keys are rare.
    heap: Heap<C>,
    /// For the others.
    buckets: Buckets<C>,
    /// A good heuristic keeps making nodes that beat all that wait. They are stacked here, best last.
    front: Vec<Waiting<C>>,
    /// The length of `front` at the last pop: later nodes are not yet in order.
    sorted: usize,
    last_popped: Option<Key>,
}

impl<C: Cost> Frontier<C> {
    pub(super) fn new() -> Self {
        Self { heap: Heap::new(), buckets: Buckets::new(), front: Vec::new(), sorted: 0, last_popped: None }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, waiting: Waiting<C>, meter: &mut Meter) -> Result<(), Limit> {
        if self.last_popped.is_none_or(|popped| waiting.key <= popped) {
            return meter.push(&mut self.front, waiting);
        }
        if self.heap.push_if_rare(&waiting, meter)? { Ok(()) } else { self.buckets.push(waiting, meter) }
    }

    /// The best node, and one that is likely to follow soon.
    #[inline(always)]
    pub(super) fn pop(&mut self, meter: &mut Meter) -> Option<(Waiting<C>, u32)> {
        let popped =
            if self.front.is_empty() && self.buckets.is_empty() { self.heap.pop() } else { self.pop_best(meter) }?;
        (self.sorted, self.last_popped) = (self.front.len(), Some(popped.0.key));
        Some(popped)
    }

    #[inline]
    fn pop_best(&mut self, meter: &mut Meter) -> Option<(Waiting<C>, u32)> {
        if self.front.len() > self.sorted + 1 {
            self.front[self.sorted..].sort_by_key(|waiting| Reverse(waiting.key));
        }
        let stacked: Option<Turn> = self.front.last().map(|waiting| (waiting.key, Reverse(waiting.node)));
        let heaped = self.heap.peek().filter(|&heaped| stacked.is_none_or(|stacked| heaped < stacked));
        if self.buckets.come_before(heaped.or(stacked)) {
            self.buckets.pop(meter)
        } else if heaped.is_some() {
            self.heap.pop()
        } else {
            self.front.pop().map(|waiting| (waiting, waiting.node))
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::search::Budget;

    #[test]
    fn nodes_come_in_order_whether_their_keys_are_rare_common_or_wide() {
        let budget = Budget::default();
        for seed in 0..60 {
            let (mut random, mut meter) = (fastrand::Rng::with_seed(seed), Meter::new(&budget));
            let (mut frontier, mut expected) = (Frontier::<u32>::new(), BTreeSet::<Turn>::new());
            let (spread, mut nodes) = ([3, 40, 5000][seed as usize % 3], 0..);
            for round in 0..2000 {
                for node in nodes.by_ref().take(random.usize(..if round < 1000 { 5 } else { 2 })) {
                    let scale = if random.u8(..20) == 0 { 1 << 70 } else { 1 };
                    let key = (round / 100 + random.i128(-1..spread) * scale, random.i128(-1..2) * scale);
                    frontier.push(Waiting { key, node, estimate: node / 7 }, &mut meter).unwrap();
                    expected.insert((key, Reverse(node)));
                }
                let popped = frontier.pop(&mut meter).map(|(best, _)| (best.key, best.node, best.estimate));
                assert_eq!(popped, expected.pop_first().map(|(key, Reverse(node))| (key, node, node / 7)), "{seed}");
            }
        }
    }
}
