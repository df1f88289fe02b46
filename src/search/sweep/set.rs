//! Keys with their hash in place of their first word, and a set of them.

use super::Key;
use super::crew::Watch;
use crate::search::Limit;
use crate::search::store::{Table, prefetch, scramble, slots_for, unscramble};

/// The parts of a store, and the most that any sweep has.
pub(super) const PARTS: usize = 256;

/// A key whose first word is a hash of all its words. The key can be had back, so a state is hashed once, wherever it
/// travels, and to sort these is to sort by part. Stores hold them, so the hash is a part of their format.
pub(super) type Hashed<const WORDS: usize> = [u64; WORDS];

#[inline]
fn hash_of_rest(key: &[u64]) -> u64 {
    key[1..].iter().fold(0_u64, |hash, &word| scramble(hash.rotate_left(32) ^ word)).rotate_left(32)
}

#[inline]
pub(super) fn hash<const WORDS: usize>(mut key: Key<WORDS>) -> Hashed<WORDS> {
    key[0] = scramble(key[0] ^ hash_of_rest(&key));
    key
}

#[inline]
pub(super) fn unhash<const WORDS: usize>(mut state: Hashed<WORDS>) -> Key<WORDS> {
    state[0] = unscramble(state[0]) ^ hash_of_rest(&state);
    state
}

/// Which of `parts` has `state`, by the highest bits. They are a power of two, and more than one.
#[inline]
pub(super) fn part_of<const WORDS: usize>(state: &Hashed<WORDS>, parts: usize) -> usize {
    (state[0] >> (u64::BITS - parts.trailing_zeros())) as usize
}

/// Which of `processes` keeps `state`. It goes by the low bits, so that each process has as much of every part.
#[inline]
pub(super) fn owner_of<const WORDS: usize>(state: &Hashed<WORDS>, processes: usize) -> usize {
    ((u64::from(state[0] as u32) * processes as u64) >> 32) as usize
}

pub(super) fn sort<const WORDS: usize>(states: &mut [Hashed<WORDS>]) {
    // The order is the same, but whole numbers are compared without a branch.
    if WORDS == 1 { states.sort_unstable_by_key(|state| state[0]) } else { states.sort_unstable() }
}

/// The states of one part, in an open-addressed table.
pub(super) struct Set<const WORDS: usize> {
    /// A hash of 0 marks a free slot.
    words: Table<u64>,
    length: usize,
    /// How many of the highest bits all hashes here have in common.
    part_bits: u32,
    with_hash_zero: Vec<Hashed<WORDS>>,
}

impl<const WORDS: usize> Set<WORDS> {
    /// The slots in a cache line. A probe starts at the start of one, so that it seldom needs a second.
    const LINE: usize = if WORDS < 8 { 8 / WORDS } else { 1 };

    pub(super) fn new(parts: usize) -> Self {
        Self { words: Table::empty(), length: 0, part_bits: parts.trailing_zeros(), with_hash_zero: Vec::new() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.bytes()
    }

    /// The bytes that the table will take once it has room for `additional` more states.
    pub(super) fn bytes_with(&self, additional: usize) -> usize {
        let (needed, slots) = (self.length + additional, self.words.len() / WORDS);
        if needed <= slots / 4 * 3 { self.bytes() } else { slots_for(needed) * size_of::<Hashed<WORDS>>() }
    }

    /// Adds `states`, moves those that are new to the front, and gives their number.
    pub(super) fn insert(&mut self, states: &mut [Hashed<WORDS>], watch: &Watch) -> Result<usize, Limit> {
        let bytes = self.bytes_with(states.len());
        if bytes > self.bytes() {
            self.grow(bytes, watch)?;
        }
        let (slots, part_bits) = (self.words.as_chunks_mut::<WORDS>().0, self.part_bits);
        states.iter().for_each(|state| prefetch(slots, Self::home(state, part_bits, slots.len())));
        // Most states are old and lie in their home line. A first pass drops those without a branch.
        let in_doubt = retain(states, |state| {
            let line = &slots[Self::home(state, part_bits, slots.len())..][..Self::LINE];
            (state[0] == 0) | !line.iter().fold(false, |is_found, slot| is_found | (slot == state))
        });
        let new = retain(&mut states[..in_doubt], |state| {
            if state[0] != 0 {
                return Self::place(state, part_bits, slots);
            }
            let is_new = !self.with_hash_zero.contains(state);
            self.with_hash_zero.extend(is_new.then_some(state));
            is_new
        });
        self.length += new;
        Ok(new)
    }

    #[inline]
    fn home(state: &Hashed<WORDS>, part_bits: u32, slots: usize) -> usize {
        (state[0] << part_bits >> (u64::BITS - slots.trailing_zeros())) as usize & !(Self::LINE - 1)
    }

    /// Puts `state` in the first free slot, unless it is there already.
    #[inline]
    fn place(state: &Hashed<WORDS>, part_bits: u32, slots: &mut [Hashed<WORDS>]) -> bool {
        let mut position = Self::home(state, part_bits, slots.len());
        while slots[position] != *state {
            if slots[position][0] == 0 {
                slots[position] = *state;
                return true;
            }
            position = (position + 1) & (slots.len() - 1);
        }
        false
    }

    #[cold]
    fn grow(&mut self, bytes: usize, watch: &Watch) -> Result<(), Limit> {
        watch.claim(bytes)?;
        let old = std::mem::replace(&mut self.words, Table::unclaimed(bytes / size_of::<u64>())?);
        let slots = self.words.as_chunks_mut::<WORDS>().0;
        for state in old.as_chunks::<WORDS>().0.iter().filter(|state| state[0] != 0) {
            Self::place(state, self.part_bits, slots);
        }
        watch.release(old.bytes());
        Ok(())
    }
}

/// Moves the items to `keep` to the front, without a branch on the answer, and gives their number.
#[inline]
fn retain<T: Copy>(items: &mut [T], mut keep: impl FnMut(&T) -> bool) -> usize {
    let mut kept = 0;
    for place in 0..items.len() {
        let item = items[place];
        items[kept] = item;
        kept += usize::from(keep(&item));
    }
    kept
}
