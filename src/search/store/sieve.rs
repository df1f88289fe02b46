//! The least cost at which each state has been reached, where states index an array.
//!
//! On a map, five moves in six lead to a state that is known at no greater cost. One read of this array drops them
//! before they become steps. It may let more through, so it never changes what a search does.

use super::table::Table;
use crate::search::Cost;
use crate::search::budget::Meter;

/// A search pays for the array once it has a node for so many entries.
const ENTRIES_PER_NODE: usize = 32;
const MOST_ENTRIES: usize = 1 << 23;

/// The complement of each state's rank, so that 0 is for a state that has not been reached.
pub(in crate::search) struct Sieve(Table<u64>);

impl Sieve {
    /// How many nodes make a sieve worth having, for codes below `dense_size`.
    pub(in crate::search) fn due_at(dense_size: Option<usize>) -> usize {
        dense_size.filter(|&size| size <= MOST_ENTRIES).map_or(usize::MAX, |size| size / ENTRIES_PER_NODE)
    }

    /// `None` where memory is short.
    pub(in crate::search) fn new(dense_size: usize, meter: &mut Meter) -> Option<Self> {
        Table::zeroed(dense_size, meter).ok().map(Self)
    }

    /// A test of whether a state, by its code, may be new or cheaper at some cost. It notes each that passes.
    #[inline]
    pub(in crate::search) fn test<C: Cost>(&mut self) -> impl FnMut(u64, C) -> bool {
        let entries = &mut *self.0;
        move |code, cost| {
            let (Ok(rank), entry) = (u64::try_from(cost.rank()), &mut entries[code as usize]) else { return true };
            let passes = !rank > *entry || rank == u64::MAX;
            *entry = (*entry).max(!rank);
            passes
        }
    }
}
