//! From a state to its number in a list that the caller keeps.

use std::hash::BuildHasher;
use std::marker::PhantomData;
use std::mem::needs_drop;

use rustc_hash::FxBuildHasher;

use super::table::{Table, home, is_worth_an_array, prefetch, rehash, scramble, slots_for};
use crate::search::budget::Meter;
use crate::search::{Limit, Space};

/// A slot has the high half of a hash, which also gives its place in the table, and the state's number plus one.
const TAG: u64 = !0 << 32;

pub(in crate::search) struct Index<S: Space> {
    hashed: Table<u64>,
    /// Each code's number plus one. Once there is this array, `hashed` is empty.
    direct: Option<Table<u32>>,
    dense_size: Option<usize>,
    length: usize,
    capacity: usize,
    space: PhantomData<fn(S)>,
}

/// Where a state is or would be. It is good until the index changes.
#[derive(Clone, Copy)]
pub(in crate::search) struct Slot {
    position: usize,
    tag: u64,
    pub(in crate::search) number: Option<u32>,
}

impl<S: Space> Index<S> {
    /// The most that a state's number may be.
    pub(in crate::search) const LAST_NUMBER: usize = i32::MAX as usize;

    pub(in crate::search) fn new(space: &S) -> Self {
        let dense_size = space.dense_size();
        Self { hashed: Table::empty(), direct: None, dense_size, length: 0, capacity: 0, space: PhantomData }
    }

    /// The number of distinct states.
    pub(in crate::search) fn len(&self) -> usize {
        self.length
    }

    /// Makes room for `additional` states. It must have made some before any other call.
    #[inline]
    pub(in crate::search) fn reserve<'s>(
        &mut self,
        additional: usize,
        state_of: impl Fn(usize) -> &'s S::State,
        meter: &mut Meter,
    ) -> Result<(), Limit>
    where
        S::State: 's,
    {
        if self.length + additional <= self.capacity { Ok(()) } else { self.grow(additional, &state_of, meter) }
    }

    #[cold]
    fn grow<'s>(
        &mut self,
        additional: usize,
        state_of: &dyn Fn(usize) -> &'s S::State,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if self.length + additional > Self::LAST_NUMBER {
            return Err(Limit::Memory);
        }
        let (slots, old_bytes) = (slots_for(self.length + additional), self.hashed.bytes());
        if let Some(size) = self.dense_size.filter(|size| is_worth_an_array(size.saturating_mul(4), slots)) {
            let mut direct = Table::zeroed(size, meter)?;
            for entry in self.hashed.iter().map(|&entry| entry as u32).filter(|&entry| entry != 0) {
                direct[Self::dense_position(state_of(entry as usize - 1))] = entry;
            }
            (self.hashed, self.direct, self.capacity) = (Table::empty(), Some(direct), Self::LAST_NUMBER);
        } else {
            (self.hashed, self.capacity) = (rehash::<1>(&self.hashed, slots, meter)?, slots / 4 * 3);
        }
        meter.release(old_bytes);
        Ok(())
    }

    /// Starts to load the slot of `state`, unless hashing it twice would cost more than the wait.
    #[inline]
    pub(in crate::search) fn prefetch(&self, state: &S::State) {
        match &self.direct {
            Some(direct) => prefetch(direct, Self::dense_position(state)),
            None if needs_drop::<S::State>() => {}
            None => {
                let home = home::<1>(Self::hash(state), self.hashed.len());
                // A probe often runs on into the next cache line.
                prefetch(&self.hashed, home);
                prefetch(&self.hashed, home + 5);
            }
        }
    }

    #[inline(always)]
    pub(in crate::search) fn find<'s>(&self, state: &S::State, state_of: impl Fn(usize) -> &'s S::State) -> Slot
    where
        S::State: 's,
    {
        if let Some(direct) = &self.direct {
            let position = Self::dense_position(state);
            return Slot { position, tag: 0, number: direct[position].checked_sub(1) };
        }
        let (slots, tag) = (&*self.hashed, Self::hash(state) & TAG);
        let mut position = home::<1>(tag, slots.len());
        loop {
            let entry = slots[position];
            let number = (entry as u32).checked_sub(1);
            if number.is_none_or(|number| entry & TAG == tag && state_of(number as usize) == state) {
                return Slot { position, tag, number };
            }
            position = (position + 1) & (slots.len() - 1);
        }
    }

    /// Gives the state of `slot` its first number, or a new one.
    #[inline]
    pub(in crate::search) fn set(&mut self, slot: Slot, number: u32) {
        self.length += usize::from(slot.number.is_none());
        match &mut self.direct {
            Some(direct) => direct[slot.position] = number + 1,
            None => self.hashed[slot.position] = slot.tag | u64::from(number + 1),
        }
    }

    #[inline]
    fn hash(state: &S::State) -> u64 {
        scramble(S::code(state).unwrap_or_else(|| FxBuildHasher.hash_one(state)))
    }

    #[inline]
    fn dense_position(state: &S::State) -> usize {
        S::code(state).expect("a space with a dense size has codes") as usize
    }
}
