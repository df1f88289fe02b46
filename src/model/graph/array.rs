//! Tables of up to millions of words, which rules, threads and machine code share and never copy.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Graph, Operator, Range, Value};

/// One column of a table whose rows lie side by side, so that reading a row touches one place in memory.
/// Two arrays are equal only if they are the same one.
#[derive(Clone)]
pub(crate) struct Array {
    bytes: Arc<Vec<u8>>,
    pub(crate) spacing: Spacing,
    /// What it holds, for a reader.
    pub(crate) name: Arc<str>,
}

/// Where the entries of a column are. Each is unsigned, little-endian, and counts from the low end of `range`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Spacing {
    pub(crate) range: Range,
    pub(crate) length: usize,
    /// In bytes: the place of the first entry, the distance between two, and the size of each.
    first: usize,
    pub(crate) stride: usize,
    pub(crate) width: usize,
}

impl Spacing {
    fn bytes_of(self, row: usize) -> std::ops::Range<usize> {
        let start = self.first + row * self.stride;
        start..start + self.width
    }
}

impl Array {
    /// Every index outside the array gives the last entry.
    #[inline]
    pub(crate) fn get(&self, index: i64) -> i64 {
        let row = (index as u64).min(self.spacing.length as u64 - 1) as usize;
        let mut entry = [0; 8];
        entry[..self.spacing.width].copy_from_slice(&self.bytes[self.spacing.bytes_of(row)]);
        self.spacing.range.low.wrapping_add(i64::from_le_bytes(entry))
    }

    /// The bytes from the first entry on. They stay where they are while any clone of the array lives.
    pub(crate) fn entries(&self) -> &[u8] {
        &self.bytes[self.spacing.first..]
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.bytes, &other.bytes) && self.spacing == other.spacing
    }
}

impl Eq for Array {}

impl Hash for Array {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spacing.hash(state);
    }
}

impl fmt::Debug for Array {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}

/// Arrays that are being filled. Each entry starts as the lowest word of its column.
pub(crate) struct Rows {
    bytes: Vec<u8>,
    columns: Vec<Spacing>,
}

impl Rows {
    /// `length` rows, at least one, with a column for each of `ranges`.
    pub(crate) fn new(length: usize, ranges: &[Range]) -> Self {
        assert!(length > 0, "an array has a last entry");
        let width = |range: &Range| [1, 2, 4].into_iter().find(|bytes| range.size() <= 1 << (8 * bytes)).unwrap_or(8);
        let (stride, mut next) = (ranges.iter().map(width).sum(), 0);
        let mut place = |range: &Range| {
            next += width(range);
            Spacing { range: *range, length, first: next - width(range), stride, width: width(range) }
        };
        Self { columns: ranges.iter().map(&mut place).collect(), bytes: vec![0; length * stride] }
    }

    #[inline]
    pub(crate) fn set(&mut self, row: usize, column: usize, word: i64) {
        let spacing = self.columns[column];
        assert!(spacing.range.holds(word), "code relies on the range of a column");
        let entry = word.wrapping_sub(spacing.range.low).to_le_bytes();
        self.bytes[spacing.bytes_of(row)].iter_mut().zip(entry).for_each(|(byte, value)| *byte = value);
    }

    /// An array for each column, with the given names.
    pub(crate) fn finish(self, names: impl IntoIterator<Item = String>) -> Vec<Array> {
        let bytes = Arc::new(self.bytes);
        let array = |(spacing, name): (Spacing, String)| Array { bytes: bytes.clone(), spacing, name: name.into() };
        self.columns.into_iter().zip(names).map(array).collect()
    }
}

impl Graph {
    pub(crate) fn read(&mut self, array: &Array, index: Value) -> Value {
        self.operate(Operator::Read(array.clone()), index, index)
    }
}
