//! The set of states that a breadth-first search has met, filled a batch at a time.

use super::index::Index;
use super::table::{Table, home, is_worth_an_array, prefetch, rehash, scramble, slots_for, unscramble};
use crate::search::budget::Meter;
use crate::search::{Limit, Space};

/// The slots in a cache line. A code's probe starts at the start of a line, so it seldom needs a second one.
const LINE: usize = 8;

pub(in crate::search) struct Seen<S: Space> {
    form: Form<S>,
    /// Room for [`retain`].
    counts: Vec<u32>,
}

/// The fastest that the space allows is taken.
enum Form<S: Space> {
    /// A bit for each code.
    Bits(Table<u64>),
    /// The codes themselves, so that one cache miss settles a state.
    Codes(Codes),
    /// Places in the search's list of states.
    Places(Index<S>),
}

struct Codes {
    /// Scrambled codes; 0 marks a free slot, so the code 0 is kept apart.
    slots: Table<u64>,
    has_zero: bool,
    length: usize,
    dense_size: Option<usize>,
}

impl<S: Space> Seen<S> {
    pub(in crate::search) fn new(space: &S, sample: &S::State) -> Self {
        let form = match S::code(sample) {
            Some(_) => {
                Form::Codes(Codes { slots: Table::empty(), has_zero: false, length: 0, dense_size: space.dense_size() })
            }
            None => Form::Places(Index::new(space)),
        };
        Self { form, counts: Vec::new() }
    }

    /// Whether the list must keep every state.
    pub(in crate::search) fn reads_the_list(&self) -> bool {
        matches!(self.form, Form::Places(_))
    }

    /// Starts to load what [`Seen::sift`] will need for `states`.
    #[inline]
    pub(in crate::search) fn prefetch(&self, states: &[S::State]) {
        match &self.form {
            Form::Bits(_) => {}
            Form::Codes(codes) => {
                let slots = &*codes.slots;
                states.iter().for_each(|state| prefetch(slots, home::<LINE>(scramble(code::<S>(state)), slots.len())));
            }
            Form::Places(index) => states.iter().for_each(|state| index.prefetch(state)),
        }
    }

    /// Empties `batch`, and appends its new states to `list`. Each of `marks`, a place in the batch, becomes the
    /// length that the list had there.
    pub(in crate::search) fn sift(
        &mut self,
        batch: &mut Vec<S::State>,
        marks: &mut [usize],
        list: &mut Vec<S::State>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        meter.reserve(list, batch.len())?;
        self.reserve(batch.len(), list, meter)?;
        match &mut self.form {
            Form::Bits(words) => {
                let words = &mut **words;
                sift_each(batch, marks, list, |state, _| insert_bit(words, code::<S>(state)));
            }
            Form::Codes(Codes { slots, has_zero, length, .. }) => {
                let (slots, counts) = (&mut **slots, &mut self.counts);
                // Most states are old and lie in their home line. A first pass drops those without a branch.
                retain(batch, marks, counts, |state| !is_in_home_line(slots, scramble(code::<S>(state))));
                retain(batch, marks, counts, |state| match scramble(code::<S>(state)) {
                    0 => !std::mem::replace(has_zero, true),
                    hash => insert_hash(slots, hash),
                });
                *length += batch.len();
                marks.iter_mut().for_each(|mark| *mark += list.len());
                list.append(batch);
            }
            Form::Places(index) => sift_each(batch, marks, list, |state, list| {
                let slot = index.find(state, |place| &list[place]);
                if slot.number.is_none() {
                    index.set(slot, list.len() as u32);
                }
                slot.number.is_none()
            }),
        }
        Ok(())
    }

    fn reserve(&mut self, additional: usize, list: &[S::State], meter: &mut Meter) -> Result<(), Limit> {
        match &mut self.form {
            Form::Places(index) => index.reserve(additional, |place| &list[place], meter),
            Form::Codes(codes) if codes.length + additional > codes.slots.len() / 4 * 3 => {
                let (slots, old_bytes) = (slots_for(codes.length + additional), codes.slots.bytes());
                match codes.dense_size.filter(|size| is_worth_an_array(size / 8, slots)) {
                    Some(size) => self.form = Form::Bits(codes.to_bits(size, meter)?),
                    None => codes.slots = rehash::<LINE>(&codes.slots, slots, meter)?,
                }
                meter.release(old_bytes);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl Codes {
    fn to_bits(&self, size: usize, meter: &mut Meter) -> Result<Table<u64>, Limit> {
        let mut words = Table::zeroed(size.div_ceil(64), meter)?;
        let codes = self.slots.iter().filter(|&&hash| hash != 0).map(|&hash| unscramble(hash));
        for code in codes.chain(self.has_zero.then_some(0)) {
            insert_bit(&mut words, code);
        }
        Ok(words)
    }
}

#[inline]
fn code<S: Space>(state: &S::State) -> u64 {
    S::code(state).expect("every state has a code if one has")
}

#[inline]
fn sift_each<State>(
    batch: &mut Vec<State>,
    marks: &mut [usize],
    list: &mut Vec<State>,
    mut insert: impl FnMut(&State, &[State]) -> bool,
) {
    let (mut states, mut done) = (batch.drain(..), 0);
    for mark in marks {
        for state in states.by_ref().take(*mark - done) {
            if insert(&state, list) {
                list.push(state);
            }
        }
        done = std::mem::replace(mark, list.len());
    }
}

/// `Vec::retain` without a branch on the answer, which also moves `marks` along with the states.
#[inline]
fn retain<State: Clone>(
    batch: &mut Vec<State>,
    marks: &mut [usize],
    counts: &mut Vec<u32>,
    mut keep: impl FnMut(&State) -> bool,
) {
    if counts.len() <= batch.len() {
        counts.resize(batch.len() + 1, 0);
    }
    let (states, mut kept) = (&mut batch[..], 0);
    for (place, count) in (0..states.len()).zip(&mut counts[1..]) {
        let state = states[place].clone();
        let is_kept = keep(&state);
        states[kept] = state;
        kept += usize::from(is_kept);
        *count = kept as u32;
    }
    batch.truncate(kept);
    marks.iter_mut().for_each(|mark| *mark = counts[*mark] as usize);
}

#[inline]
fn insert_bit(words: &mut [u64], code: u64) -> bool {
    let (word, bit) = (&mut words[(code / 64) as usize], 1 << (code % 64));
    let is_new = *word & bit == 0;
    if is_new {
        *word |= bit;
    }
    is_new
}

#[inline]
fn is_in_home_line(slots: &[u64], hash: u64) -> bool {
    let near = &slots[home::<LINE>(hash, slots.len())..][..LINE];
    (hash != 0) & near.iter().fold(false, |is_found, &entry| is_found | (entry == hash))
}

#[inline]
fn insert_hash(slots: &mut [u64], hash: u64) -> bool {
    let mut position = home::<LINE>(hash, slots.len());
    while slots[position] != hash {
        if slots[position] == 0 {
            slots[position] = hash;
            return true;
        }
        position = (position + 1) & (slots.len() - 1);
    }
    false
}
