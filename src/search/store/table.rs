//! Flat arrays for tables that are read at random.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::search::Limit;
use crate::search::budget::Meter;

const HUGE_PAGE: usize = 2 << 20;

/// An array that starts as zeros. A large one sits on huge pages, or each read would also miss the TLB.
pub(in crate::search) enum Table<T> {
    Small(Vec<T>),
    Large(MmapMut),
}

impl<T: Pod> Table<T> {
    pub(in crate::search) fn empty() -> Self {
        Self::Small(Vec::new())
    }

    pub(super) fn zeroed(length: usize, meter: &mut Meter) -> Result<Self, Limit> {
        meter.claim(length.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?)?;
        Self::unclaimed(length)
    }

    /// For a caller that counts the memory itself.
    pub(in crate::search) fn unclaimed(length: usize) -> Result<Self, Limit> {
        let bytes = length * size_of::<T>();
        // A browser has no pages to map.
        if bytes < HUGE_PAGE || cfg!(target_family = "wasm") {
            return Ok(Self::Small(vec![T::zeroed(); length]));
        }
        let map = MmapMut::map_anon(bytes).map_err(|_| Limit::Memory)?;
        // Only advice: the table works without.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Large(map))
    }

    pub(in crate::search) fn bytes(&self) -> usize {
        size_of_val::<[T]>(self)
    }
}

impl<T: Pod> Deref for Table<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Small(items) => items,
            Self::Large(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Table<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Small(items) => items,
            Self::Large(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Starts to load `items[position]` into the cache.
#[inline]
#[allow(unsafe_code)]
pub(in crate::search) fn prefetch<T>(items: &[T], position: usize) {
    let address = items.as_ptr().wrapping_add(position);
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the target has SSE, and a prefetch neither reads nor faults, whatever its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// Spreads the bits of `word` into the high ones. No two words give the same result, and only 0 gives 0.
#[inline]
pub(in crate::search) fn scramble(word: u64) -> u64 {
    let word = word.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (word ^ word >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// Undoes [`scramble`]: the factors are its factors' inverses modulo 2^64.
pub(in crate::search) fn unscramble(hash: u64) -> u64 {
    let word = hash.wrapping_mul(0xCFEE_444D_8B59_A89B);
    (word ^ word >> 32).wrapping_mul(0xF1DE_83E1_9937_733D)
}

/// Where the search for `hash` starts in a table of `length` slots, a power of two. Taking the high bits keeps the
/// entries in the order of their hashes, so that growing is one sequential pass.
#[inline]
pub(super) fn home<const ALIGN: usize>(hash: u64, length: usize) -> usize {
    (hash >> (u64::BITS - length.trailing_zeros())) as usize & !(ALIGN - 1)
}

/// The number of slots that holds `entries` with short probes.
pub(in crate::search) fn slots_for(entries: usize) -> usize {
    (entries + entries / 3 + 1).next_power_of_two().max(128)
}

/// Moves the nonzero entries of `old`, whose high bits are their hash, to a table of `length` slots.
pub(super) fn rehash<const ALIGN: usize>(old: &[u64], length: usize, meter: &mut Meter) -> Result<Table<u64>, Limit> {
    let mut table = Table::zeroed(length, meter)?;
    let slots = &mut *table;
    for &entry in old.iter().filter(|&&entry| entry != 0) {
        let mut position = home::<ALIGN>(entry, length);
        while slots[position] != 0 {
            position = (position + 1) & (length - 1);
        }
        slots[position] = entry;
    }
    Ok(table)
}

/// Whether an array of `dense_bytes`, indexed by code, should take the place of a hash table of `slots`.
/// It is several times as fast, but a search that meets few of the possible states must not pay for them all.
pub(super) fn is_worth_an_array(dense_bytes: usize, slots: usize) -> bool {
    let table_bytes = slots * size_of::<u64>();
    dense_bytes <= table_bytes.max((8 * table_bytes).min(32 << 20))
}
