//! A set of states in shards, which threads fill side by side. Each is a hash table until a bitmap would be as small.

use super::control::Claim;
use super::packing::Key;
use crate::search::Limit;
use crate::search::store::{Table, prefetch, scramble};

/// Keys that differ only below this bit are in one shard, and in one cache line of a bitmap.
const LINE_BITS: u32 = 9;
/// How far ahead of the key in hand the memory is asked for another's place.
const LOOK_AHEAD: usize = 24;
const FIRST_SLOTS: usize = 64;

/// How keys are dealt to shards.
#[derive(Clone, Copy)]
pub(super) struct Sharding {
    /// There are 2 to this power.
    pub(super) bits: u32,
    /// The bits in a key, where it is one word.
    pub(super) key_bits: u32,
}

impl Sharding {
    #[inline]
    pub(super) fn shard<const WORDS: usize>(self, key: &Key<WORDS>) -> usize {
        let spread = match WORDS {
            1 => {
                u64::from(key[0] >> LINE_BITS)
                    ^ u64::from(key[0] >> (LINE_BITS + self.bits)).wrapping_mul(0x9E37_79B9) >> 24
            }
            _ => hash(key) >> 8,
        };
        spread as usize & ((1 << self.bits) - 1)
    }

    /// A key of one word, less the bits that its shard and its other bits give away.
    #[inline]
    fn bit(self, word: u32) -> usize {
        let (line, within) = (word >> (LINE_BITS + self.bits), word % (1 << LINE_BITS));
        (line << LINE_BITS | within) as usize
    }

    fn bitmap_words(self) -> usize {
        1 << (self.key_bits.saturating_sub(self.bits).max(LINE_BITS) - 5)
    }
}

#[inline]
fn hash<const WORDS: usize>(key: &Key<WORDS>) -> u64 {
    let pair = |words: &[u32]| words.iter().fold(0, |pair, &word| pair << 32 | u64::from(word));
    key.chunks(2).fold(0, |hash, words| scramble(hash ^ pair(words)))
}

pub(super) struct Shard<const WORDS: usize> {
    sharding: Sharding,
    /// A bitmap, or slots of which those that are all zeros are free.
    words: Table<u32>,
    is_bitmap: bool,
    has_zero: bool,
    length: usize,
}

impl<const WORDS: usize> Shard<WORDS> {
    pub(super) fn new(sharding: Sharding, claim: &Claim) -> Result<Self, Limit> {
        Ok(Self { sharding, words: claim.zeroed(FIRST_SLOTS * WORDS)?, is_bitmap: false, has_zero: false, length: 0 })
    }

    /// Adds `keys`, and leaves in them only those that are new.
    pub(super) fn keep_new(&mut self, keys: &mut Vec<Key<WORDS>>, claim: &Claim) -> Result<(), Limit> {
        while !self.is_bitmap && 4 * (self.length + keys.len()) > 3 * (self.words.len() / WORDS) {
            self.grow(claim)?;
        }
        let (sharding, words, mut kept) = (self.sharding, &mut *self.words, 0);
        for index in 0..keys.len() {
            let (key, soon) = (keys[index], keys.get(index + LOOK_AHEAD));
            let is_new = if self.is_bitmap {
                soon.into_iter().for_each(|soon| prefetch(words, sharding.bit(soon[0]) / 32));
                set_bit(words, sharding.bit(key[0]))
            } else if key == [0; WORDS] {
                !std::mem::replace(&mut self.has_zero, true)
            } else {
                let slots = words.as_chunks_mut::<WORDS>().0;
                soon.into_iter().for_each(|soon| prefetch(slots, home(slots, soon)));
                std::mem::replace(&mut slots[find(slots, &key)], key) != key
            };
            keys[kept] = key;
            kept += usize::from(is_new);
        }
        keys.truncate(kept);
        self.length += kept;
        Ok(())
    }

    /// One of `keys` that the shard holds.
    pub(super) fn any_of(&self, keys: &[Key<WORDS>]) -> Option<Key<WORDS>> {
        let (sharding, words) = (self.sharding, &*self.words);
        let slots = words.as_chunks::<WORDS>().0;
        let is_held = |&(index, key): &(usize, &Key<WORDS>)| {
            let soon = keys.get(index + LOOK_AHEAD);
            if self.is_bitmap {
                soon.into_iter().for_each(|soon| prefetch(words, sharding.bit(soon[0]) / 32));
                words[sharding.bit(key[0]) / 32] >> (sharding.bit(key[0]) % 32) & 1 == 1
            } else if *key == [0; WORDS] {
                self.has_zero
            } else {
                soon.into_iter().for_each(|soon| prefetch(slots, home(slots, soon)));
                slots[find(slots, key)] == *key
            }
        };
        keys.iter().enumerate().find(is_held).map(|(_, key)| *key)
    }

    #[cold]
    fn grow(&mut self, claim: &Claim) -> Result<(), Limit> {
        let doubled = 2 * self.words.len();
        let is_bitmap = WORDS == 1 && self.sharding.bitmap_words() <= 16 * doubled;
        let mut grown = claim.zeroed::<u32>(if is_bitmap { self.sharding.bitmap_words() } else { doubled })?;
        let words = &mut *grown;
        for key in self.words.as_chunks::<WORDS>().0.iter().filter(|key| **key != [0; WORDS]) {
            if is_bitmap {
                set_bit(words, self.sharding.bit(key[0]));
            } else {
                let slots = words.as_chunks_mut::<WORDS>().0;
                slots[find(slots, key)] = *key;
            }
        }
        if is_bitmap && self.has_zero {
            set_bit(words, 0);
        }
        claim.release(self.words.bytes());
        (self.words, self.is_bitmap) = (grown, is_bitmap);
        Ok(())
    }
}

/// Says whether the bit was clear.
#[inline]
fn set_bit(words: &mut [u32], bit: usize) -> bool {
    let (word, mask) = (&mut words[bit / 32], 1 << (bit % 32));
    std::mem::replace(word, *word | mask) & mask == 0
}

#[inline]
fn home<const WORDS: usize>(slots: &[Key<WORDS>], key: &Key<WORDS>) -> usize {
    (hash(key) >> (u64::BITS - slots.len().trailing_zeros())) as usize
}

/// The slot that holds `key`, or else the free one that should.
#[inline]
fn find<const WORDS: usize>(slots: &[Key<WORDS>], key: &Key<WORDS>) -> usize {
    let mut slot = home(slots, key);
    while slots[slot] != *key && slots[slot] != [0; WORDS] {
        slot = (slot + 1) & (slots.len() - 1);
    }
    slot
}
