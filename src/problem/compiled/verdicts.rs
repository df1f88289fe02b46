//! Whether some recent states are unsafe. Picking each of several equal items gives the same successor many times,
//! and neighbouring states share successors, so most of the tests that a search asks for have just been made.

/// There are two to this power places, each for the last state that hashed to it.
const PLACE_BITS: u32 = 12;

#[derive(Default)]
pub(super) struct Verdicts {
    /// Empty until the first is set.
    verdicts: Vec<Option<bool>>,
    keys: Vec<u64>,
}

impl Verdicts {
    #[inline]
    pub(super) fn place(key: &[u64]) -> usize {
        let mix = |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (key.iter().fold(0, mix) >> (u64::BITS - PLACE_BITS)) as usize
    }

    #[inline]
    pub(super) fn get(&self, place: usize, key: &[u64]) -> Option<bool> {
        let verdict = (*self.verdicts.get(place)?)?;
        self.keys[place * key.len()..].iter().zip(key).all(|(kept, word)| kept == word).then_some(verdict)
    }

    /// All keys have the same length.
    pub(super) fn set(&mut self, place: usize, key: &[u64], is_unsafe: bool) {
        self.verdicts.resize(1 << PLACE_BITS, None);
        self.keys.resize(key.len() << PLACE_BITS, 0);
        self.verdicts[place] = Some(is_unsafe);
        self.keys[place * key.len()..][..key.len()].copy_from_slice(key);
    }
}
