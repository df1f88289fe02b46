//! Sets of the things that a cell can hold.

/// The most contents that one cell can have.
pub(crate) const MOST_CONTENTS: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Contents([u64; 4]);

impl Contents {
    /// The first `count` contents.
    pub(crate) fn all(count: usize) -> Self {
        Self(std::array::from_fn(|word| match count.saturating_sub(64 * word) {
            64.. => u64::MAX,
            bits => (1 << bits) - 1,
        }))
    }

    pub(crate) fn just(content: u8) -> Self {
        [content].into_iter().collect()
    }

    #[inline]
    pub(crate) fn has(&self, content: u8) -> bool {
        self.0[usize::from(content / 64)] >> (content % 64) & 1 == 1
    }

    pub(crate) fn insert(&mut self, content: u8) {
        self.0[usize::from(content / 64)] |= 1 << (content % 64);
    }

    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    /// The member of a set that has exactly one.
    pub(crate) fn only(self) -> Option<u8> {
        if self.len() == 1 { self.iter().next() } else { None }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    pub(crate) fn is_within(self, other: Self) -> bool {
        self.without(other).is_empty()
    }

    /// In rising order.
    pub(crate) fn iter(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] &= self.0[word] - 1;
            Some((64 * word + bit) as u8)
        })
    }

    /// The set cut into parts, within each of which `key` is the same.
    pub(crate) fn split_by<Key: PartialEq>(self, mut key: impl FnMut(u8) -> Key) -> Vec<Self> {
        let mut parts: Vec<(Key, Self)> = Vec::new();
        for content in self.iter() {
            let key = key(content);
            match parts.iter_mut().find(|part| part.0 == key) {
                Some(part) => part.1.insert(content),
                None => parts.push((key, Self::just(content))),
            }
        }
        parts.into_iter().map(|part| part.1).collect()
    }
}

impl FromIterator<u8> for Contents {
    fn from_iter<I: IntoIterator<Item = u8>>(contents: I) -> Self {
        let mut set = Self::default();
        contents.into_iter().for_each(|content| set.insert(content));
        set
    }
}
