//! A sweep with two bits for each state, found by its rank.
//!
//! The bits say whether a state is unseen (`00`), in the layer that is being expanded, in the next one, or done (`11`).
//! The two layers take `01` and `10` by turns. Every change only sets bits, so threads need no lock: two that find the
//! same new state both set its bit, and the one that finds the bit clear counts the state.
//!
//! A layer is made in one of two ways. To *push* is to expand the last layer and mark what is unseen. To *pull* is to
//! expand the unseen states, and mark each that has a neighbour in the last layer. That needs reversible moves, and
//! pays late: of the 39,916,800 stacks of 11 pancakes, 9,123,648 lie 11 flips away and only 956,360 beyond them.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zerocopy::FromBytes;

use super::crew::{Crew, Queue, Shift, threads_for};
use super::{Halt, Key, PureSpace, Ranking, Swept, Trouble};
use crate::search::Limit;
use crate::search::store::{Table, prefetch};

const STATES_IN_A_WORD: u64 = 32;
const UNSEEN: u64 = 0b00;
const DONE: u64 = 0b11;
/// The lower bit of each state in a word.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A thread takes this many words of the table at a time, or this many ranks of a list.
const PIECE: usize = 512;
/// States are expanded this many at a time.
const BATCH: usize = 64;
/// Neighbours wait until there are this many, so that their words can load side by side.
const WAITING: usize = 256;
/// A layer is also kept as a list while it has no more than one of this many states, since reading the whole table for
/// it would take longer than expanding it.
const SPARSE: u64 = 1024;
const SHORT_LIST: usize = 1 << 15;
/// Pulling a state costs less than pushing one, as it ends at the first neighbour in the last layer.
const PULLS_FOR_A_PUSH: u64 = 2;

/// The least memory for a sweep of `size` ranks.
pub(super) fn bytes_needed<const WORDS: usize>(size: u64) -> Option<usize> {
    let words = usize::try_from(size.div_ceil(STATES_IN_A_WORD)).ok()?;
    words.checked_mul(size_of::<u64>())?.checked_add(2 * Scratch::<WORDS>::BYTES)
}

pub(super) fn sweep<const WORDS: usize>(
    space: &PureSpace<WORDS>,
    ranking: &dyn Ranking<WORDS>,
    mut crew: Crew,
) -> Result<Swept<WORDS>, Trouble> {
    let (mut starts, mut keys) = (Vec::new(), Vec::new());
    ranking.rank(space.starts, &mut starts);
    let mut recent = starts[0];
    let ending = spread(space, ranking, starts, &mut crew, &mut recent);
    ranking.unrank(&[recent], &mut keys);
    crew.finish(ending, keys[0])
}

/// `list` has the ranks of the starts. `recent` becomes the least rank in the last layer.
fn spread<const WORDS: usize>(
    space: &PureSpace<WORDS>,
    ranking: &dyn Ranking<WORDS>,
    mut list: Vec<u64>,
    crew: &mut Crew,
    recent: &mut u64,
) -> Result<(), Halt> {
    let ranks = ranking.size();
    let length = ranks.div_ceil(STATES_IN_A_WORD) as usize;
    crew.watch.claim(length * size_of::<u64>())?;
    let mut table: Table<u64> = Table::unclaimed(length)?;
    // The end of the last word stands for no states, and must not be pulled.
    table[length - 1] = (u64::MAX << 2) << (2 * ((ranks - 1) % STATES_IN_A_WORD));
    let words = <[AtomicU64]>::mut_from_bytes(bytemuck::cast_slice_mut(&mut table)).map_err(|_| Limit::Memory)?;

    let threads = crew.threads.min(crew.watch.spare() / 2 / Scratch::<WORDS>::BYTES).max(1);
    crew.watch.claim(threads * Scratch::<WORDS>::BYTES)?;
    let mut scratches: Vec<Scratch<WORDS>> = (0..threads).map(|_| Scratch::default()).collect();
    // The layer, and each thread's part of the next, may have twice the room that they need.
    let longest_list = ((ranks / SPARSE) as usize).max(SHORT_LIST).min(ranks as usize).min(crew.watch.spare() / 64);
    crew.watch.claim(longest_list * 6 * size_of::<u64>())?;

    let mut step = Step { space, ranking, words, current: 0b10, longest_list, is_shared: false };
    list.retain(|&rank| step.mark_next(rank));
    let mut size = list.len() as u64;
    while size > 0 {
        if crew.add_layer(size)? < size {
            return Err(Limit::Expanded.into());
        }
        step.current ^= DONE;
        let unseen = ranks - crew.states;
        if unseen == 0 {
            break;
        }
        let is_listed = list.len() as u64 == size;
        let sharers = threads_for(size, threads);
        (step.is_shared, step.longest_list) = (sharers > 1, longest_list / sharers);
        let pieces = || Queue::new(length.div_ceil(PIECE));
        if !is_listed && unseen < PULLS_FOR_A_PUSH * size && (space.is_reversible)() {
            let (pulling, retiring) = (pieces(), pieces());
            crew.share(&mut scratches, size, |scratch, shift| step.scan(UNSEEN, &pulling, scratch, shift))?;
            crew.share(&mut scratches, size, |_, shift| step.retire(&retiring, shift))?;
        } else if is_listed {
            let queue = Queue::new(list.len().div_ceil(PIECE));
            crew.share(&mut scratches, size, |scratch, shift| step.push_list(&list, &queue, scratch, shift))?;
        } else {
            let queue = pieces();
            crew.share(&mut scratches, size, |scratch, shift| step.scan(step.current, &queue, scratch, shift))?;
        }

        size = 0;
        list.clear();
        *recent = scratches.iter().filter_map(|scratch| scratch.found.least).min().unwrap_or(*recent);
        for Scratch { found, .. } in &mut scratches {
            size += std::mem::take(&mut found.count);
            list.append(&mut found.list);
            found.least = None;
        }
    }
    Ok(())
}

/// What a thread has to itself.
#[derive(Default)]
#[repr(align(128))]
struct Scratch<const WORDS: usize> {
    /// The ranks that are to be expanded next, and their keys.
    batch: Vec<u64>,
    keys: Vec<Key<WORDS>>,
    neighbours: Vec<Key<WORDS>>,
    ranks: Vec<u64>,
    pulls: Vec<Pull>,
    found: Found,
}

impl<const WORDS: usize> Scratch<WORDS> {
    /// About what one takes.
    const BYTES: usize = 8 * WAITING * (WORDS + 1) * size_of::<u64>();
}

/// A thread's part of the next layer.
#[derive(Default)]
struct Found {
    count: u64,
    least: Option<u64>,
    /// All of it, while it is small.
    list: Vec<u64>,
}

/// An unseen state, with the places in [`Scratch::neighbours`] of those that have not yet been looked at.
#[derive(Clone, Copy)]
struct Pull {
    rank: u64,
    next: usize,
    end: usize,
}

/// The making of one layer.
struct Step<'a, const WORDS: usize> {
    space: &'a PureSpace<'a, WORDS>,
    ranking: &'a dyn Ranking<WORDS>,
    words: &'a [AtomicU64],
    /// The bits of the layer that is being expanded.
    current: u64,
    /// Of each thread.
    longest_list: usize,
    /// Whether there are several threads. One alone needs no atomic instruction.
    is_shared: bool,
}

/// The word that holds `rank`, and how far up in it.
#[inline]
fn locate(rank: u64) -> (usize, u64) {
    ((rank / STATES_IN_A_WORD) as usize, rank % STATES_IN_A_WORD * 2)
}

/// The lower bit of each state of `word` that has these `bits`.
#[inline]
fn matching(word: u64, bits: u64) -> u64 {
    let same = !(word ^ (bits * LOW_BITS));
    same & (same >> 1) & LOW_BITS
}

impl<const WORDS: usize> Step<'_, WORDS> {
    #[inline]
    fn bits(&self, rank: u64) -> u64 {
        let (word, shift) = locate(rank);
        self.words[word].load(Relaxed) >> shift & DONE
    }

    /// Sets the bit of the next layer, and says whether the state was unseen. One of this layer becomes done.
    #[inline]
    fn mark_next(&self, rank: u64) -> bool {
        let (word, shift) = locate(rank);
        let bit = 1 << (shift + (self.current & 1));
        if self.is_shared {
            return self.words[word].fetch_or(bit, Relaxed) & bit == 0;
        }
        let before = self.words[word].load(Relaxed);
        self.words[word].store(before | bit, Relaxed);
        before & bit == 0
    }

    #[inline]
    fn discover(&self, rank: u64, found: &mut Found) {
        if self.mark_next(rank) {
            found.count += 1;
            found.least = Some(found.least.map_or(rank, |least| least.min(rank)));
            if found.list.len() < self.longest_list {
                found.list.push(rank);
            }
        }
    }

    /// Leaves the ranks of `keys` in `ranks`, and starts to load their words.
    fn look_up(&self, keys: &[Key<WORDS>], ranks: &mut Vec<u64>) {
        ranks.clear();
        self.ranking.rank(keys, ranks);
        ranks.iter().for_each(|&rank| prefetch(self.words, locate(rank).0));
    }

    fn piece(&self, piece: usize) -> impl Iterator<Item = (u64, &AtomicU64)> {
        let first = piece * PIECE;
        (first as u64..).zip(&self.words[first..self.words.len().min(first + PIECE)])
    }

    /// Pulls the unseen states, or pushes the current ones, as `bits` says.
    fn scan(&self, bits: u64, queue: &Queue, scratch: &mut Scratch<WORDS>, shift: &mut Shift) -> Result<(), Halt> {
        let expand = if bits == UNSEEN { Self::pull } else { Self::push };
        while let Some(piece) = shift.take(queue)? {
            let mut expanded = 0;
            for (place, word) in self.piece(piece) {
                let mut chosen = matching(word.load(Relaxed), bits);
                if chosen != 0 && bits != UNSEEN {
                    word.fetch_or(chosen * DONE, Relaxed);
                }
                while chosen != 0 {
                    scratch.batch.push(place * STATES_IN_A_WORD + u64::from(chosen.trailing_zeros() / 2));
                    chosen &= chosen - 1;
                }
                if scratch.batch.len() >= BATCH {
                    expanded += scratch.batch.len();
                    expand(self, scratch);
                }
            }
            shift.watch.count_expanded(expanded);
        }
        expand(self, scratch);
        Ok(())
    }

    fn push_list(
        &self,
        list: &[u64],
        queue: &Queue,
        scratch: &mut Scratch<WORDS>,
        shift: &mut Shift,
    ) -> Result<(), Halt> {
        while let Some(piece) = shift.take(queue)? {
            for ranks in list[piece * PIECE..].chunks(BATCH).take(PIECE / BATCH) {
                for &rank in ranks {
                    self.mark_next(rank);
                }
                scratch.batch.extend(ranks);
                self.push(scratch);
            }
        }
        Ok(())
    }

    /// Marks the unseen neighbours of the batch, which it empties.
    fn push(&self, scratch: &mut Scratch<WORDS>) {
        let Scratch { batch, keys, neighbours, ranks, found, .. } = scratch;
        keys.clear();
        self.ranking.unrank(batch, keys);
        batch.clear();
        for (count, key) in (1..).zip(&*keys) {
            (self.space.neighbours)(key, neighbours);
            if neighbours.len() < WAITING && count < keys.len() {
                continue;
            }
            self.look_up(neighbours, ranks);
            neighbours.clear();
            // Whether a state is unseen cannot be predicted, so the others are dropped without a branch.
            let mut unseen = 0;
            for place in 0..ranks.len() {
                let rank = ranks[place];
                ranks[unseen] = rank;
                unseen += usize::from(self.bits(rank) == UNSEEN);
            }
            ranks[..unseen].iter().for_each(|&rank| self.discover(rank, found));
        }
    }

    /// Marks the states of the batch that have a neighbour in the current layer, and empties it. Each round looks at
    /// one more neighbour of every state that is still in doubt.
    fn pull(&self, scratch: &mut Scratch<WORDS>) {
        let Scratch { batch, keys, neighbours, ranks, pulls, found } = scratch;
        keys.clear();
        self.ranking.unrank(batch, keys);
        for (rank, key) in batch.drain(..).zip(&*keys) {
            let next = neighbours.len();
            (self.space.neighbours)(key, neighbours);
            if neighbours.len() > next {
                pulls.push(Pull { rank, next, end: neighbours.len() });
            }
        }
        batch.resize(pulls.len() + 1, 0);
        let mut reached = 0;
        while !pulls.is_empty() {
            keys.clear();
            keys.extend(pulls.iter().map(|pull| neighbours[pull.next]));
            self.look_up(keys, ranks);
            let mut in_doubt = 0;
            for (place, &neighbour) in ranks.iter().enumerate() {
                let (pull, is_reached) = (pulls[place], self.bits(neighbour) == self.current);
                batch[reached] = pull.rank;
                reached += usize::from(is_reached);
                pulls[in_doubt] = Pull { next: pull.next + 1, ..pull };
                in_doubt += usize::from(!is_reached & (pull.next + 1 < pull.end));
            }
            pulls.truncate(in_doubt);
        }
        batch[..reached].iter().for_each(|&rank| self.discover(rank, found));
        batch.clear();
        neighbours.clear();
    }

    /// Marks the current layer as done, once nothing is pulled from it any more.
    fn retire(&self, queue: &Queue, shift: &mut Shift) -> Result<(), Halt> {
        while let Some(piece) = shift.take(queue)? {
            for (_, word) in self.piece(piece) {
                let bits = word.load(Relaxed);
                word.store(bits | (matching(bits, self.current) * DONE), Relaxed);
            }
        }
        Ok(())
    }
}
