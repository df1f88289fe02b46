//! Breadth-first search from the start and from the goals at once, for moves that all cost the same.
//!
//! The side with the smaller frontier grows by a whole layer. While the sides share no state, every path is longer than
//! their depths together, so the first shared state lies on a shortest one. No parents are kept: a path is found again
//! by looking through each layer for a neighbour of the state after it.
//!
//! Where the goals are too many to list, their side stays empty and each new state is tested instead.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::control::{Claim, locked};
use super::key_set::{Shard, Sharding};
use super::packing::{Key, PackedRules, by_width};
use super::two_way_costs::ByCost;
use super::{Control, Exhausted, Pace, Packing, Verdict};
use crate::analysis::puzzle::{Puzzle, Rule};
use crate::search::Limit;

/// The states that a thread expands at a time.
const BATCH: usize = 1024;
/// A layer with fewer states starts no thread.
const WORTH_THREADS: usize = 16 * BATCH;
const SHARD_BITS: u32 = 4;

/// A search from both ends.
pub(crate) trait TwoWay {
    /// Goes on until its work in all would pass `allowance`. After an error it must not be called again.
    fn advance(&mut self, allowance: u64, pace: &mut Pace) -> Result<Verdict, Limit>;

    /// No path costs less.
    fn lower_bound(&self) -> u64;

    fn work(&self) -> u64;

    fn states(&self) -> u64;
}

/// What two-way searches on one puzzle share.
pub(crate) struct TwoWayMoves(Box<dyn Begin>);

trait Begin: Send + Sync {
    fn begin<'c>(&self, start: &[u8], claim: Claim<'c, '_>, threads: usize) -> Result<Box<dyn TwoWay + 'c>, Limit>;
}

/// The rules forwards and backwards, and the goals.
pub(super) struct Ends<const WORDS: usize> {
    pub(super) rules: [PackedRules<WORDS>; 2],
    pub(super) goals: Vec<Key<WORDS>>,
    /// Where the goals are not listed, a rule that applies in each of them.
    pub(super) goal_test: Option<PackedRules<WORDS>>,
    pub(super) costs: Vec<u64>,
    packing: Packing,
    uniform_cost: Option<u32>,
}

impl TwoWayMoves {
    pub(crate) fn new(puzzle: &Puzzle, packing: &Packing, goals: Option<&[Vec<u8>]>) -> Self {
        fn ends<const WORDS: usize>(puzzle: &Puzzle, packing: &Packing, goals: Option<&[Vec<u8>]>) -> Box<dyn Begin> {
            let tests = puzzle.goals.iter().map(|goal| Rule { guard: goal.clone(), changes: Vec::new(), cost: 0 });
            Box::new(Arc::new(Ends::<WORDS> {
                rules: [&puzzle.rules, &puzzle.reversed_rules()]
                    .map(|rules| PackedRules::new(packing, &puzzle.sizes, rules)),
                goals: goals.into_iter().flatten().map(|goal| packing.pack(goal)).collect(),
                goal_test: goals.is_none().then(|| PackedRules::new(packing, &puzzle.sizes, &Vec::from_iter(tests))),
                costs: puzzle.rules.iter().map(|rule| rule.cost.into()).collect(),
                packing: packing.clone(),
                uniform_cost: puzzle.uniform_cost(),
            }))
        }
        Self(by_width!(packing, ends(puzzle, packing, goals)))
    }

    /// `start` is no goal.
    pub(crate) fn begin<'c>(&self, start: &[u8], control: &'c Control) -> Result<Box<dyn TwoWay + 'c>, Limit> {
        self.0.begin(start, control.claim(0)?, control.threads)
    }
}

impl<const WORDS: usize> Begin for Arc<Ends<WORDS>> {
    fn begin<'c>(&self, start: &[u8], claim: Claim<'c, '_>, threads: usize) -> Result<Box<dyn TwoWay + 'c>, Limit> {
        let (ends, start) = (self.clone(), self.packing.pack(start));
        let Some(cost) = self.uniform_cost else { return Ok(Box::new(ByCost::new(ends, start, claim))) };
        let sharding = Sharding { bits: if threads > 1 { SHARD_BITS } else { 0 }, key_bits: self.packing.bits() };
        let sides = [Side::new(&[start], sharding, &claim)?, Side::new(&self.goals, sharding, &claim)?];
        Ok(Box::new(ByLayer { ends, sides, sharding, cost: cost.into(), claim, work: 0 }))
    }
}

struct ByLayer<'c, 'a, const WORDS: usize> {
    ends: Arc<Ends<WORDS>>,
    sides: [Side<WORDS>; 2],
    sharding: Sharding,
    cost: u64,
    claim: Claim<'c, 'a>,
    work: u64,
}

struct Side<const WORDS: usize> {
    shards: Vec<Mutex<Shard<WORDS>>>,
    /// Each layer in the parts that its threads made.
    layers: Vec<Vec<Vec<Key<WORDS>>>>,
    states: u64,
    /// The successors that a state of the last expanded layer had.
    branching: u64,
}

impl<const WORDS: usize> Side<WORDS> {
    fn new(first: &[Key<WORDS>], sharding: Sharding, claim: &Claim) -> Result<Self, Limit> {
        let shard = |number: usize| {
            let mut shard = Shard::new(sharding, claim)?;
            shard.keep_new(&mut first.iter().copied().filter(|key| sharding.shard(key) == number).collect(), claim)?;
            Ok(Mutex::new(shard))
        };
        let shards = (0..1 << sharding.bits).map(shard).collect::<Result<_, Limit>>()?;
        Ok(Self { shards, layers: vec![vec![first.to_vec()]], states: first.len() as u64, branching: 1 })
    }

    fn frontier(&self) -> &[Vec<Key<WORDS>>] {
        &self.layers[self.layers.len() - 1]
    }

    fn width(&self) -> usize {
        self.frontier().iter().map(Vec::len).sum()
    }

    /// The rules that lead from `key`, which lies at `depth`, to the first layer. `back` undoes this side's rules.
    fn way_back(&self, mut key: Key<WORDS>, depth: usize, back: &PackedRules<WORDS>) -> Vec<usize> {
        let mut rules = Vec::new();
        for layer in self.layers[..depth].iter().rev() {
            let mut steps: Vec<(usize, Key<WORDS>)> = Vec::new();
            back.each_step(&key, |rule, before| steps.push((rule, before)));
            // Most states of the layer are turned away by one bit.
            let mark = |key: &Key<WORDS>| {
                key.iter().fold(0_u32, |sum, word| sum.wrapping_add(*word)).wrapping_mul(0x9E37_79B9) >> 22
            };
            let mut is_marked = [false; 1024];
            steps.iter().for_each(|step| is_marked[mark(&step.1) as usize] = true);
            let mut likely = layer.iter().flatten().filter(|state| is_marked[mark(state) as usize]);
            let step = likely.find_map(|state| steps.iter().find(|step| step.1 == *state));
            let &(rule, before) = step.expect("each state has a neighbour in the layer before");
            rules.push(rule);
            key = before;
        }
        rules
    }
}

/// What one thread makes of a layer.
#[derive(Default)]
struct Harvest<const WORDS: usize> {
    states: Vec<Key<WORDS>>,
    generated: u64,
}

impl<const WORDS: usize> ByLayer<'_, '_, WORDS> {
    /// Adds a layer to one side, unless it finds a state of that layer which the other side has.
    fn grow(&mut self, side: usize, pace: &mut Pace) -> Result<Option<Key<WORDS>>, Limit> {
        let [own, other] = self.sides.get_disjoint_mut([side, 1 - side]).expect("there are two sides");
        let theirs: Vec<&Shard<WORDS>> =
            other.shards.iter_mut().filter_map(|shard| Some(&*shard.get_mut().ok()?)).collect();
        let (rules, sharding, claim, width) = (&self.ends.rules[side], self.sharding, &self.claim, own.width());
        let batches: Vec<&[Key<WORDS>]> = own.frontier().iter().flat_map(|part| part.chunks(BATCH)).collect();
        let (next_batch, meeting) = (AtomicUsize::new(0), OnceLock::new());
        let mut harvests: Vec<Harvest<WORDS>> = Vec::new();
        harvests.resize_with(if width < WORTH_THREADS { 1 } else { pace.threads() }, Harvest::default);
        let grown = pace.spread(&mut harvests, |harvest, pace| {
            let mut by_shard = vec![Vec::new(); own.shards.len()];
            while meeting.get().is_none() {
                let number = next_batch.fetch_add(1, Ordering::Relaxed);
                let Some(mut batch) = batches.get(number).copied() else { break };
                while !batch.is_empty() {
                    let allowed = batch.split_off(..batch.len().min(pace.spend(0)? as usize)).unwrap_or_default();
                    expand(rules, allowed, sharding, &mut by_shard);
                    pace.settle(allowed.len() as u64);
                }
                // Threads begin at different shards, so as not to queue behind each other.
                for shard in (0..by_shard.len()).map(|turn| (turn + 7 * number) % own.shards.len()) {
                    let keys = &mut by_shard[shard];
                    harvest.generated += keys.len() as u64;
                    locked(&own.shards[shard]).keep_new(keys, claim)?;
                    let met = match &self.ends.goal_test {
                        Some(test) => keys.iter().copied().find(|key| test.admits(key)),
                        None => theirs[shard].any_of(keys),
                    };
                    if let Some(key) = met {
                        meeting.get_or_init(|| key);
                    }
                    claim.reserve(&mut harvest.states, keys.len())?;
                    harvest.states.append(keys);
                }
            }
            Ok(())
        });
        let generated: u64 = harvests.iter().map(|harvest| harvest.generated).sum();
        self.work += work_of::<WORDS>(generated) + LAYER_WORK;
        if let Some(key) = meeting.into_inner() {
            return Ok(Some(key));
        }
        grown?;
        claim.add(LAYER_BYTES)?;
        own.layers.push(harvests.into_iter().map(|harvest| harvest.states).collect());
        (own.states, own.branching) = (own.states + own.width() as u64, generated.div_ceil(width as u64));
        Ok(None)
    }
}

/// What a layer costs beside its states.
const LAYER_WORK: u64 = 40;
const LAYER_BYTES: usize = 96;

fn work_of<const WORDS: usize>(generated: u64) -> u64 {
    if WORDS == 1 { generated / 2 } else { 2 * generated }
}

fn expand<const WORDS: usize>(
    rules: &PackedRules<WORDS>,
    states: &[Key<WORDS>],
    sharding: Sharding,
    by_shard: &mut [Vec<Key<WORDS>>],
) {
    match by_shard {
        [only] => states.iter().for_each(|key| rules.each_step(key, |_, next| only.push(next))),
        _ => states.iter().for_each(|key| rules.each_step(key, |_, next| by_shard[sharding.shard(&next)].push(next))),
    }
}

impl<const WORDS: usize> TwoWay for ByLayer<'_, '_, WORDS> {
    fn advance(&mut self, allowance: u64, pace: &mut Pace) -> Result<Verdict, Limit> {
        loop {
            let outlay = |side: &Side<WORDS>| work_of::<WORDS>(side.width() as u64 * side.branching.max(2));
            let side = usize::from(self.ends.goal_test.is_none() && outlay(&self.sides[1]) < outlay(&self.sides[0]));
            if self.sides[side].width() == 0 {
                let exhausted = [Exhausted::FromStart, Exhausted::ToGoal][side];
                return Ok(Verdict::NoPath(exhausted(self.sides[side].states)));
            }
            if self.work + outlay(&self.sides[side]) > allowance {
                return Ok(Verdict::Paused);
            }
            if let Some(key) = self.grow(side, pace)? {
                let [forwards, backwards] = &self.ends.rules;
                // Had the other side met it before its last layer, the sides would have met sooner.
                let depth = |end: usize| self.sides[end].layers.len() - usize::from(end != side);
                let mut path = self.sides[0].way_back(key, depth(0), backwards);
                path.reverse();
                path.extend(self.sides[1].way_back(key, depth(1), forwards));
                return Ok(Verdict::Cheapest(path));
            }
        }
    }

    fn lower_bound(&self) -> u64 {
        (self.sides[0].layers.len() + self.sides[1].layers.len() - 1) as u64 * self.cost
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn states(&self) -> u64 {
        self.sides[0].states + self.sides[1].states
    }
}
