//! A pattern database: the distance to a goal from every state of an abstraction, in a byte each.
//!
//! It is filled backwards from the goals, one distance after another, and needs no queue: the array is scanned for the
//! states at the distance in hand. That visits them in order, so their neighbours come in order too, which is kind to
//! the cache. Threads scan different stretches, and the result does not depend on how many there are.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::Pace;
use crate::analysis::abstraction::{Abstraction, BARRED, COST_SHIFT, RULES_IN_A_ROW};
use crate::search::Limit;
use crate::search::store::Table;

/// The entry of a state from which no goal can be reached. Distances stop growing one below it.
pub(super) const DEAD: u8 = u8::MAX;
/// The words that a thread scans at a time.
const STRETCH: usize = 1 << 13;
/// A distance with fewer states before it starts no thread.
const WORTH_THREADS: usize = 4096;
const ONES: u64 = u64::MAX / 255;

pub(crate) struct PatternTable {
    pub(super) entries: Table<u8>,
    /// The piece of each digit of an entry's number, the lowest first.
    pub(crate) pieces: Vec<usize>,
}

impl PatternTable {
    /// The lowest digit of `abstraction` is kept where `pieces` has one for it. Otherwise its best value is assumed.
    pub(crate) fn build(abstraction: &Abstraction, pieces: Vec<usize>, pace: &mut Pace) -> Result<Self, Limit> {
        let (size, mut words) = (abstraction.size(), Vec::new());
        let claim = pace.control.claim(0)?;
        claim.reserve(&mut words, size.div_ceil(8))?;
        words.resize_with(size.div_ceil(8), || AtomicU64::new(u64::MAX));
        let mut filling = Filling { abstraction, words: &words, is_shared: false };
        let mut goals = 0;
        abstraction.each_goal(|goal| {
            goals += 1;
            filling.lower(goal, 0);
            if goals % (1 << 16) == 0 { pace.spend(0).map(drop) } else { Ok(()) }
        })?;

        let mut scanners: Vec<Scanner> = (0..pace.threads()).map(|_| Scanner::new(abstraction)).collect();
        scanners[0].is_pending[0] = true;
        for distance in 0..DEAD {
            if scanners.iter().any(|scanner| scanner.is_pending[usize::from(distance)]) {
                let visited = goals + scanners.iter().map(|scanner| scanner.visited).sum::<usize>();
                let is_large = words.len() > 4 * STRETCH && (visited > WORTH_THREADS || words.len() > 64 * STRETCH);
                let threads = if is_large { scanners.len() } else { 1 };
                filling.is_shared = threads > 1;
                filling.settle(distance, &mut scanners[..threads], pace)?;
            }
        }

        let merged = if pieces.len() > abstraction.radices.len() { 1 } else { abstraction.fans.len() };
        let mut entries = claim.zeroed::<u8>(size / merged)?;
        let mut bytes = words.iter().flat_map(|word| word.load(Relaxed).to_le_bytes());
        entries.fill_with(|| (0..merged).fold(DEAD, |least, _| least.min(bytes.next().unwrap_or(DEAD))));
        Ok(Self { entries, pieces })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.entries.len()
    }

    /// The mean of the distances that there are.
    pub(crate) fn mean(&self) -> f64 {
        let live = || self.entries.iter().filter(|&&entry| entry != DEAD);
        live().map(|&entry| f64::from(entry)).sum::<f64>() / live().count().max(1) as f64
    }
}

struct Filling<'a> {
    abstraction: &'a Abstraction<'a>,
    /// Eight entries to a word, so that a scan passes over them together.
    words: &'a [AtomicU64],
    is_shared: bool,
}

/// What one thread keeps.
struct Scanner {
    /// The distances that it has written.
    is_pending: [bool; 256],
    /// States that a free move has brought to the distance in hand, which the scan will not meet.
    missed: Vec<u32>,
    /// The digits above the lowest of the last state, and for each the term that it picks from a row of a fan.
    placement: u32,
    terms: Vec<usize>,
    visited: usize,
}

impl Scanner {
    fn new(abstraction: &Abstraction) -> Self {
        let terms = vec![0; abstraction.radices.len()];
        Self { is_pending: [false; 256], missed: Vec::new(), placement: u32::MAX, terms, visited: 0 }
    }
}

impl Filling<'_> {
    /// Says whether the entry of `state` was above `distance`, which it now is not.
    #[inline]
    fn lower(&self, state: usize, distance: u8) -> bool {
        let (word, shift) = (&self.words[state / 8], 8 * (state % 8));
        let lowered = |old: u64| {
            let entry = (old >> shift) as u8;
            (entry > distance).then(|| old - (u64::from(entry - distance) << shift))
        };
        if self.is_shared {
            word.fetch_update(Relaxed, Relaxed, lowered).is_ok()
        } else {
            lowered(word.load(Relaxed)).map(|new| word.store(new, Relaxed)).is_some()
        }
    }

    /// Follows the rules back from every state at `distance`.
    fn settle(&self, distance: u8, scanners: &mut [Scanner], pace: &mut Pace) -> Result<(), Limit> {
        let next_stretch = AtomicUsize::new(0);
        pace.spread(scanners, |scanner, pace| {
            loop {
                let first = next_stretch.fetch_add(STRETCH, Relaxed);
                let Some(rest) = self.words.get(first..).filter(|rest| !rest.is_empty()) else { return Ok(()) };
                let stretch = &rest[..rest.len().min(STRETCH)];
                let end = 8 * if self.is_shared { first + stretch.len() } else { self.words.len() };
                pace.spend(0)?;
                for (index, word) in (first..).zip(stretch) {
                    let mut ahead = u64::MAX;
                    while let found @ 1.. = equal_bytes(word.load(Relaxed), distance) & ahead {
                        ahead = !(found ^ (found - 1));
                        let state = 8 * index + found.trailing_zeros() as usize / 8;
                        self.visit(state as u32, distance, state + 1..end, scanner);
                        while let Some(missed) = scanner.missed.pop() {
                            self.visit(missed, distance, state + 1..end, scanner);
                            if scanner.visited % (1 << 16) == 0 {
                                pace.spend(0)?;
                            }
                        }
                    }
                }
            }
        })
    }

    /// `ahead` are the states that this thread's scan is still to come to.
    #[inline]
    fn visit(&self, state: u32, distance: u8, ahead: std::ops::Range<usize>, scanner: &mut Scanner) {
        let Abstraction { radices, fans, .. } = self.abstraction;
        let (placement, fan) = (state / fans.len() as u32, &fans[(state % fans.len() as u32) as usize]);
        if std::mem::replace(&mut scanner.placement, placement) != placement {
            let (mut rest, mut first) = (placement, 1);
            for (term, &radix) in scanner.terms.iter_mut().zip(radices) {
                *term = first + (rest % radix as u32) as usize;
                (rest, first) = (rest / radix as u32, first + radix);
            }
        }
        scanner.visited += 1;
        for row in fan.terms.chunks_exact(self.abstraction.row_length) {
            let add =
                |sums: [u64; RULES_IN_A_ROW], &term: &usize| std::array::from_fn(|rule| sums[rule] + row[term][rule]);
            for sum in scanner.terms.iter().fold(row[0], add).into_iter().filter(|&sum| sum < BARRED) {
                let before = sum as u32;
                let further = (u64::from(distance) + (sum >> COST_SHIFT)).min(u64::from(DEAD - 1)) as u8;
                if self.lower(before as usize, further) {
                    scanner.is_pending[usize::from(further)] = true;
                    if further == distance && !ahead.contains(&(before as usize)) {
                        scanner.missed.push(before);
                    }
                }
            }
        }
    }
}

/// The top bit of each byte of `word` that is `byte`.
#[inline]
fn equal_bytes(word: u64, byte: u8) -> u64 {
    let (difference, low_bits) = (word ^ (ONES * u64::from(byte)), ONES * 0x7F);
    !(((difference & low_bits) + low_bits) | difference | low_bits)
}
