//! Parents in two bits a state, for a search that appends each state's children to one list.

use crate::search::Limit;
use crate::search::budget::Meter;

/// A string of bits with a 0 for each state as it joins the list, and a 1 as each expansion ends.
/// The number of 1s before a state's 0 is thus the expansion that made it.
#[derive(Default)]
pub(in crate::search) struct Lineage {
    words: Vec<u64>,
    expansions: usize,
}

impl Lineage {
    /// Records some expansions, given the length of the list after each.
    pub(in crate::search) fn record(&mut self, lengths: &[usize], meter: &mut Meter) -> Result<(), Limit> {
        let Some(last) = lengths.last() else { return Ok(()) };
        let needed = (last + self.expansions + lengths.len()).div_ceil(64);
        let additional = needed - self.words.len();
        meter.reserve(&mut self.words, additional)?;
        self.words.resize(needed, 0);
        let (mut place, mut word) = (usize::MAX, 0);
        for (length, expansion) in lengths.iter().zip(self.expansions..) {
            let bit = length + expansion;
            if bit / 64 != place {
                (place, word) = (bit / 64, self.words[bit / 64]);
            }
            word |= 1 << (bit % 64);
            self.words[place] = word;
        }
        self.expansions += lengths.len();
        Ok(())
    }

    /// A function from a place in the list to the expansion that filled it. Each call must ask for an earlier place.
    pub(in crate::search) fn makers(&self) -> impl FnMut(usize) -> usize {
        let (mut word, mut ones_before) = (self.words.len(), self.expansions);
        move |place| {
            while 64 * word - ones_before > place {
                word -= 1;
                ones_before -= self.words[word].count_ones() as usize;
            }
            let zeros_to_skip = place - (64 * word - ones_before);
            let zeros = (0..zeros_to_skip).fold(!self.words[word], |zeros, _| zeros & (zeros - 1));
            ones_before + zeros.trailing_zeros() as usize - zeros_to_skip
        }
    }
}
