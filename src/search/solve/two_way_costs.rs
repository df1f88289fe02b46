//! Dijkstra's algorithm from the start and from the goals at once, for moves of different costs.
//!
//! Each state that both sides know gives a path. Once the next states of the two queues together cost as much as the
//! best of those, no path is cheaper. Where the goals are not listed, only the start's side grows, and it tests each state.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::control::Claim;
use super::packing::Key;
use super::two_way::Ends;
use super::{Exhausted, Pace, TwoWay, Verdict};
use crate::search::Limit;

/// The work of generating a state and looking it up on both sides.
const WORK_OF_A_STATE: u64 = 6;

/// The cheapest way to a state so far: its cost, and its last rule unless the side begins there.
type Arrival = (u64, Option<u16>);

#[derive(Default)]
struct Side<const WORDS: usize> {
    arrivals: FxHashMap<Key<WORDS>, Arrival>,
    queue: BinaryHeap<Reverse<(u64, Key<WORDS>)>>,
    claimed: usize,
}

impl<const WORDS: usize> Side<WORDS> {
    fn new(first: &[Key<WORDS>]) -> Self {
        let arrivals = first.iter().map(|&key| (key, (0, None))).collect();
        Self { arrivals, queue: first.iter().map(|&key| Reverse((0, key))).collect(), claimed: 0 }
    }

    fn next_cost(&self) -> Option<u64> {
        self.queue.peek().map(|Reverse((cost, _))| *cost)
    }

    /// Makes room for `additional` more states. While a table grows, both it and its successor are held.
    fn reserve(&mut self, additional: usize, claim: &Claim) -> Result<(), Limit> {
        let (arrivals, queue) = (&mut self.arrivals, &mut self.queue);
        if arrivals.capacity() - arrivals.len() < additional || queue.capacity() - queue.len() < additional {
            let states = 2 * arrivals.len().max(queue.len()) + additional;
            let bytes = states * (2 * size_of::<(Key<WORDS>, Arrival)>() + size_of::<(u64, Key<WORDS>)>());
            claim.add(bytes)?;
            arrivals.try_reserve(additional).and(queue.try_reserve(additional)).map_err(|_| Limit::Memory)?;
            claim.release(std::mem::replace(&mut self.claimed, bytes));
        }
        Ok(())
    }
}

pub(super) struct ByCost<'c, 'a, const WORDS: usize> {
    ends: Arc<Ends<WORDS>>,
    sides: [Side<WORDS>; 2],
    /// The cost of the cheapest path so far, and a state on it that both sides know.
    best: Option<(u64, Key<WORDS>)>,
    lower_bound: u64,
    claim: Claim<'c, 'a>,
    work: u64,
}

impl<'c, 'a, const WORDS: usize> ByCost<'c, 'a, WORDS> {
    pub(super) fn new(ends: Arc<Ends<WORDS>>, start: Key<WORDS>, claim: Claim<'c, 'a>) -> Self {
        Self { sides: [Side::new(&[start]), Side::new(&ends.goals)], ends, best: None, lower_bound: 0, claim, work: 0 }
    }

    fn expand(&mut self, side: usize) -> Result<(), Limit> {
        let [own, other] = self.sides.get_disjoint_mut([side, 1 - side]).expect("there are two sides");
        own.reserve(self.ends.costs.len(), &self.claim)?;
        let Some(Reverse((cost, key))) = own.queue.pop().filter(|Reverse((cost, key))| own.arrivals[key].0 == *cost)
        else {
            return Ok(());
        };
        self.ends.rules[side].each_step(&key, |rule, next| {
            let (cost, known) = (cost + self.ends.costs[rule], own.arrivals.entry(next).or_insert((u64::MAX, None)));
            self.work += WORK_OF_A_STATE;
            if cost < known.0 {
                *known = (cost, Some(rule as u16));
                own.queue.push(Reverse((cost, next)));
                let through = match &self.ends.goal_test {
                    Some(test) => test.admits(&next).then_some((cost, next)),
                    None => other.arrivals.get(&next).map(|(rest, _)| (cost + rest, next)),
                };
                self.best = self.best.into_iter().chain(through).min();
            }
        });
        Ok(())
    }

    fn path_through(&self, meeting: Key<WORDS>) -> Vec<usize> {
        let [mut first_half, second_half] = [0, 1].map(|side| {
            let (mut key, mut rules) = (meeting, Vec::new());
            while let Some(&(_, Some(rule))) = self.sides[side].arrivals.get(&key) {
                key = self.ends.rules[1 - side].apply(rule.into(), &key);
                rules.push(rule.into());
            }
            rules
        });
        first_half.reverse();
        [first_half, second_half].concat()
    }
}

impl<const WORDS: usize> TwoWay for ByCost<'_, '_, WORDS> {
    fn advance(&mut self, allowance: u64, pace: &mut Pace) -> Result<Verdict, Limit> {
        let (mut expanded, mut stride) = (0, 0);
        let is_two_way = self.ends.goal_test.is_none();
        let verdict = loop {
            let back = if is_two_way { self.sides[1].next_cost() } else { Some(0) };
            let next = self.sides[0].next_cost().zip(back).map(|(forth, back)| forth + back);
            match (next, self.best) {
                (next, Some((cost, meeting))) if next.is_none_or(|next| next >= cost) => {
                    break Verdict::Cheapest(self.path_through(meeting));
                }
                (Some(next), _) => self.lower_bound = next,
                (None, _) => {
                    let side = usize::from(!self.sides[0].queue.is_empty());
                    let exhausted = [Exhausted::FromStart, Exhausted::ToGoal][side];
                    break Verdict::NoPath(exhausted(self.sides[side].arrivals.len() as u64));
                }
            }
            if self.work >= allowance {
                break Verdict::Paused;
            }
            if expanded == stride {
                stride = pace.spend(std::mem::take(&mut expanded))?;
            }
            expanded += 1;
            self.expand(usize::from(is_two_way && self.sides[1].queue.len() < self.sides[0].queue.len()))?;
        };
        pace.settle(expanded);
        Ok(verdict)
    }

    fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn states(&self) -> u64 {
        self.sides.iter().map(|side| side.arrivals.len() as u64).sum()
    }
}
