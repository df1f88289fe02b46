//! IDA* on the plain form, on any number of threads. No move may be free.
//!
//! A large round is cut into the subtrees below a few thousand short paths. Threads take them from a list, and between
//! two of them the search can pause and come back with better tables. Where costs vary, a round would add only a few
//! states to the last, so the bound leaps; a path that is found then lowers it, until nothing cheaper is left.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::control::locked;
use super::walk::{Listener, Walk};
use super::{DEAD_END, Exhausted, Hint, Pace, Verdict, Walkway};
use crate::analysis::pieces::Pieces;
use crate::analysis::pruning::Followers;
use crate::search::Limit;

/// A round with more work than this is cut into subtrees.
const SMALL_ROUND: u64 = 40_000;
const SUBTREES: usize = 1500;
/// The most moves in a path, which is as deep as the stack of any thread is sure to go.
const DEEPEST: u64 = 1000;

pub(crate) struct Deepening<'a> {
    pieces: &'a Pieces,
    followers: &'a Followers,
    /// With its like pieces numbered. It is no goal.
    start: Vec<u8>,
    /// No path costs less.
    pub(crate) lower_bound: u64,
    pub(crate) work: u64,
    round: Option<Round>,
    /// How far the next round's bound lies beyond the lower bound, and the work of the last round.
    leap: u64,
    last_work: u64,
    is_large: bool,
}

/// What the threads of one round share.
struct Round {
    bound: AtomicU64,
    next_bound: AtomicU64,
    /// A path that costs no more than this ends the round.
    lower_bound: u64,
    subtrees: Vec<Vec<usize>>,
    next_subtree: AtomicUsize,
    best: Mutex<Option<(u64, Vec<usize>)>>,
    is_won: AtomicBool,
    work: AtomicU64,
}

/// One thread's link between its walk and the round.
struct Reporter<'r, 'c, 'a> {
    round: &'r Round,
    pace: &'r mut Pace<'c, 'a>,
    /// The work in the round at which the walk is given up.
    most_work: u64,
    limit: Option<Limit>,
    cuts: Vec<Vec<usize>>,
}

impl Listener for Reporter<'_, '_, '_> {
    fn poll(&mut self, expanded: u64, generated: u64) -> Option<(u64, u64)> {
        let work = self.round.work.fetch_add(generated, Relaxed) + generated;
        let stride = self.pace.spend(expanded).map_err(|limit| self.limit = Some(limit)).ok()?;
        (work < self.most_work && !self.round.is_won.load(Relaxed)).then(|| (self.round.bound.load(Relaxed), stride))
    }

    fn found(&mut self, path: &[usize], cost: u64) -> Option<u64> {
        let mut best = locked(&self.round.best);
        if best.as_ref().is_none_or(|best| cost < best.0) {
            *best = Some((cost, path.to_vec()));
        }
        self.round.is_won.fetch_or(cost <= self.round.lower_bound, Relaxed);
        (cost > self.round.lower_bound).then(|| self.round.bound.fetch_min(cost - 1, Relaxed).min(cost - 1))
    }

    fn cut(&mut self, path: &[usize]) {
        self.cuts.push(path.to_vec());
    }
}

/// How some walks ended: whether all ran to their ends, and the paths at which they were cut.
type Walked = Result<(bool, Vec<Vec<usize>>), Limit>;

impl<'a> Deepening<'a> {
    pub(crate) fn new(pieces: &'a Pieces, followers: &'a Followers, start: Vec<u8>) -> Self {
        Self { pieces, followers, start, lower_bound: 0, work: 0, round: None, leap: 0, last_work: 0, is_large: false }
    }

    /// Goes on until its work in all has passed `allowance`. `hint` takes states with their like pieces numbered.
    pub(crate) fn advance(
        &mut self,
        way: &Walkway,
        mut hint: Option<Hint>,
        allowance: u64,
        pace: &mut Pace,
    ) -> Result<Verdict, Limit> {
        while self.work < allowance {
            let round = match self.round.take() {
                Some(round) => round,
                None => self.begin_round(way, hint.as_mut().map(|hint| &mut **hint as Hint), pace)?,
            };
            let before = round.work.load(Relaxed);
            let most_work = before.saturating_add(allowance.saturating_sub(self.work));
            let next = || {
                let is_due = round.work.load(Relaxed) < most_work;
                is_due.then(|| round.subtrees.get(round.next_subtree.fetch_add(1, Relaxed))).flatten()
            };
            let walk = |hint: Option<Hint>, pace: &mut Pace| {
                self.walk(&round, way, hint, &next, (usize::MAX, u64::MAX), pace).map(drop)
            };
            let threads = if round.subtrees.len() > 1 { pace.threads() } else { 1 };
            let walked = match &mut hint {
                Some(hint) => walk(Some(&mut **hint), pace),
                None => pace.spread(&mut vec![(); threads], |(), pace| walk(None, pace)),
            };
            self.work += round.work.load(Relaxed) - before;
            if !round.is_won.load(Relaxed) {
                walked?;
                if round.next_subtree.load(Relaxed) < round.subtrees.len() {
                    self.round = Some(round);
                    continue;
                }
            }
            if let Some((_, path)) = locked(&round.best).take() {
                return Ok(Verdict::Cheapest(path));
            }
            let (next_bound, work) = (round.next_bound.into_inner(), round.work.into_inner());
            if next_bound >= DEAD_END {
                return Ok(Verdict::NoPath(Exhausted::LiveStates));
            }
            self.lower_bound = self.lower_bound.max(next_bound);
            if self.pieces.puzzle.uniform_cost().is_none() {
                self.leap =
                    if work < 2 * self.last_work { self.leap + 1 + self.leap / 2 } else { self.leap - self.leap / 4 };
                self.last_work = work;
            }
        }
        Ok(Verdict::Paused)
    }

    /// A round that has been walked down to its subtrees, or in full if it is small.
    fn begin_round(&mut self, way: &Walkway, mut hint: Option<Hint>, pace: &mut Pace) -> Result<Round, Limit> {
        let cheapest = self.pieces.puzzle.rules.iter().map(|rule| rule.cost).min().map_or(1, u64::from);
        let bound = self.lower_bound + self.leap;
        if bound / cheapest > DEEPEST {
            return Err(Limit::Memory);
        }
        let mut depth = 0;
        loop {
            let mut round = Round {
                bound: bound.into(),
                next_bound: u64::MAX.into(),
                lower_bound: self.lower_bound,
                subtrees: Vec::new(),
                next_subtree: 0.into(),
                best: Mutex::new(None),
                is_won: false.into(),
                work: 0.into(),
            };
            depth += if self.is_large { 1 + depth / 8 } else { 0 };
            let reach = if self.is_large { (depth, u64::MAX) } else { (usize::MAX, SMALL_ROUND) };
            let (root, is_taken) = (Vec::new(), AtomicBool::new(false));
            let only_root = || (!is_taken.swap(true, Relaxed)).then_some(&root);
            let hint = hint.as_mut().map(|hint| &mut **hint as Hint);
            let (is_whole, cuts) = self.walk(&round, way, hint, &only_root, reach, pace)?;
            self.work += round.work.load(Relaxed) + 1;
            if round.is_won.load(Relaxed) || (is_whole && !(1..SUBTREES).contains(&cuts.len())) {
                round.subtrees = cuts;
                return Ok(round);
            }
            self.is_large = true;
        }
    }

    /// Walks below each path that `next` gives, to the depth and for the work of `reach`.
    fn walk<'p>(
        &self,
        round: &Round,
        way: &Walkway,
        hint: Option<Hint>,
        next: &dyn Fn() -> Option<&'p Vec<usize>>,
        (cut_depth, most_work): (usize, u64),
        pace: &mut Pace,
    ) -> Walked {
        let mut reporter = Reporter { round, pace, most_work, limit: None, cuts: Vec::new() };
        let mut walk = Walk::new(self.pieces, way, &mut reporter, hint);
        walk.cut_depth = cut_depth;
        let is_whole = std::iter::from_fn(next).all(|path| {
            let list = path.last().map_or(0, |&rule| self.followers.list_after(rule));
            walk.below(&self.start, path, list).is_some()
        });
        round.next_bound.fetch_min(walk.next_bound, Relaxed);
        round.work.fetch_add(walk.generated, Relaxed);
        let expanded = walk.expanded;
        reporter.pace.settle(expanded);
        reporter.limit.map_or(Ok((is_whole, reporter.cuts)), Err)
    }
}
