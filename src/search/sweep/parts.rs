//! The states whose hashes begin alike, which one thread at a time adds to.
//!
//! While a part fits in memory it has a set of all that it has met, and knows at once whether a state is new. With a
//! store it may outgrow its share. It then drops the set for good, and only collects *candidates*, on disk where need
//! be. At the end of a layer it sorts them, and strikes out those of earlier layers in one pass over each. This is
//! known as delayed duplicate detection.

use super::Halt;
use super::crew::{Shift, Watch, capacity_for};
use super::disk::{Layer, LayerWriter, Reader, Spill, Store};
use super::set::{Hashed, Set, sort};

/// Candidates are sorted at least this many at a time.
const LEAST_SORTED: usize = 1024;

pub(super) struct Part<const WORDS: usize> {
    number: usize,
    seen: Option<Set<WORDS>>,
    /// With a set, this part of the next layer. Without, the latest candidates for it.
    pub(super) fresh: Vec<Hashed<WORDS>>,
    /// The earlier candidates.
    spill: Option<Spill>,
}

/// Where a part goes when it needs more than `allowance` bytes.
#[derive(Clone, Copy)]
pub(super) struct Overflow<'a> {
    pub(super) store: &'a Store,
    pub(super) allowance: usize,
}

impl<const WORDS: usize> Part<WORDS> {
    pub(super) fn new(number: usize, parts: usize) -> Self {
        Self { number, seen: Some(Set::new(parts)), fresh: Vec::new(), spill: None }
    }

    /// Whether it must look in earlier layers to tell what is new.
    pub(super) fn has_overflowed(&self) -> bool {
        self.seen.is_none()
    }

    /// How many states wait for the end of the layer.
    pub(super) fn waiting(&self) -> u64 {
        self.fresh.len() as u64 + self.spill.as_ref().map_or(0, Spill::length)
    }

    /// Takes `states` as neighbours of the last layer, and leaves them in disorder.
    pub(super) fn offer(
        &mut self,
        states: &mut [Hashed<WORDS>],
        overflow: Option<Overflow>,
        watch: &Watch,
    ) -> Result<(), Halt> {
        if let Some(Overflow { store, allowance }) = overflow {
            self.keep_within(allowance, states.len(), watch);
            if self.seen.is_none() {
                return self.collect(states, store, allowance, watch);
            }
        }
        let new = self.seen.as_mut().map_or(Ok(0), |seen| seen.insert(states, watch))?;
        watch.reserve(&mut self.fresh, new)?;
        self.fresh.extend(&states[..new]);
        Ok(())
    }

    /// Takes `states` from a layer that an earlier run has stored.
    pub(super) fn recall(&mut self, states: &mut [Hashed<WORDS>], allowance: usize, watch: &Watch) -> Result<(), Halt> {
        self.keep_within(allowance, states.len(), watch);
        self.seen.as_mut().map_or(Ok(0), |seen| seen.insert(states, watch))?;
        Ok(())
    }

    /// Drops the set if `additional` more states would take the part past its allowance.
    fn keep_within(&mut self, allowance: usize, additional: usize, watch: &Watch) {
        let listed = capacity_for(&self.fresh, additional) * size_of::<Hashed<WORDS>>();
        if let Some(seen) = self.seen.take_if(|seen| seen.bytes_with(additional) + listed > allowance) {
            watch.release(seen.bytes());
        }
    }

    fn collect(
        &mut self,
        states: &[Hashed<WORDS>],
        store: &Store,
        allowance: usize,
        watch: &Watch,
    ) -> Result<(), Halt> {
        let most = (allowance / size_of::<Hashed<WORDS>>()).max(states.len());
        if self.fresh.len() + states.len() > most {
            self.spill.get_or_insert_with(|| store.spill(self.number)).append(&self.fresh)?;
            self.fresh.clear();
        }
        let capacity = capacity_for(&self.fresh, states.len()).min(most);
        watch.grow(&mut self.fresh, capacity)?;
        self.fresh.extend(states);
        Ok(())
    }

    /// Writes this part of the next layer, in order. `earlier` has every layer that a candidate may be in.
    pub(super) fn settle(
        &mut self,
        earlier: &[Layer],
        writer: &LayerWriter,
        sorter: &mut Sorter<WORDS>,
        shift: &mut Shift,
    ) -> Result<(), Halt> {
        let mut fresh = std::mem::take(&mut self.fresh);
        if let Some(mut spill) = self.spill.take() {
            spill.append(&fresh)?;
            shift.watch.free(fresh);
            let mut floor = Some([0; WORDS]);
            while let Some(least) = floor {
                floor = sorter.load(&spill, least, shift)?;
                strike_out(&mut sorter.states, self.number, earlier, &mut sorter.reader, shift)?;
                writer.write(self.number, &sorter.states)?;
            }
            return Ok(());
        }
        sort(&mut fresh);
        if self.seen.is_none() {
            fresh.dedup();
            strike_out(&mut fresh, self.number, earlier, &mut sorter.reader, shift)?;
        }
        writer.write(self.number, &fresh)?;
        shift.watch.free(fresh);
        Ok(())
    }
}

/// A thread's room for sorting candidates.
pub(super) struct Sorter<const WORDS: usize> {
    states: Vec<Hashed<WORDS>>,
    most: usize,
    pub(super) reader: Reader<WORDS>,
}

impl<const WORDS: usize> Sorter<WORDS> {
    /// Sorting cannot be interrupted, so it is kept to a few seconds.
    const MOST_SORTED: usize = 1 << 27;

    pub(super) fn new(bytes: usize) -> Self {
        let most = (bytes / size_of::<Hashed<WORDS>>()).clamp(LEAST_SORTED, Self::MOST_SORTED);
        Self { states: Vec::new(), most, reader: Reader::default() }
    }

    /// Loads the candidates from `least` up, sorted and each once. Where not all fit, gives the first that was left out.
    fn load(&mut self, spill: &Spill, least: Hashed<WORDS>, shift: &mut Shift) -> Result<Option<Hashed<WORDS>>, Halt> {
        let Self { states, most, reader } = self;
        states.clear();
        shift.watch.grow(states, spill.length().min(*most as u64) as usize)?;
        let mut ceiling: Option<Hashed<WORDS>> = None;
        spill.read(reader, |block| {
            for state in block {
                if states.len() == *most {
                    sort(states);
                    states.dedup();
                    ceiling = states.get(*most / 2).copied().or(ceiling);
                    states.truncate(*most / 2);
                }
                if *state >= least && ceiling.is_none_or(|ceiling| *state < ceiling) {
                    states.push(*state);
                }
            }
            shift.check()
        })?;
        sort(states);
        states.dedup();
        Ok(ceiling)
    }
}

/// Removes from the sorted `candidates` of a part the states of the `earlier` layers.
fn strike_out<const WORDS: usize>(
    candidates: &mut Vec<Hashed<WORDS>>,
    part: usize,
    earlier: &[Layer],
    reader: &mut Reader<WORDS>,
    shift: &mut Shift,
) -> Result<(), Halt> {
    // Most duplicates are recent, and each that goes shortens the later passes.
    for layer in earlier.iter().rev() {
        let (mut next, mut kept) = (0, 0);
        for block in layer.blocks_of(part) {
            if next == candidates.len() {
                break;
            }
            shift.check()?;
            let (old, mut place) = (layer.read(block, reader)?, 0);
            while let (Some(&candidate), Some(&state)) = (candidates.get(next), old.get(place)) {
                let (is_new, is_beyond) = (precedes(&candidate, &state), precedes(&state, &candidate));
                candidates[kept] = candidate;
                kept += usize::from(is_new);
                next += usize::from(!is_beyond);
                place += usize::from(!is_new);
            }
        }
        candidates.drain(kept..next);
    }
    Ok(())
}

#[inline]
fn precedes<const WORDS: usize>(left: &Hashed<WORDS>, right: &Hashed<WORDS>) -> bool {
    if WORDS == 1 || left[0] != right[0] { left[0] < right[0] } else { left < right }
}
