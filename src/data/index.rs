//! Finding the rows of a relation that agree with a call, in their order.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHasher;

use super::{Relation, Scalar};

/// Only this many leading columns are indexed.
pub(super) const INDEXED_COLUMNS: usize = 8;
/// Up to this many rows, comparing each beats hashing.
const SCANNED: usize = 8;

/// The rows, sorted by the hash of some columns and otherwise in their order.
pub(super) struct Index {
    /// Where each bucket starts among `rows`, and then their number.
    starts: Vec<u32>,
    rows: Vec<u32>,
}

/// A walk over the rows that agree with a call. It rests on the next one.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    /// A bit for each column of the index that it walks, or none where it walks the rows themselves.
    indexed: u8,
    /// The leading columns that need no comparing.
    settled: u8,
    next: u32,
    end: u32,
}

impl Cursor {
    pub(crate) fn is_finished(&self) -> bool {
        self.next == self.end
    }
}

impl Relation {
    /// Starts a walk. `key` has an entry for each column, which is `None` where any value will do.
    pub(crate) fn find(&self, key: &[Option<Scalar>]) -> Cursor {
        let direct = |rows: Range<u32>, settled| Cursor { indexed: 0, settled, next: rows.start, end: rows.end };
        let bound = key.iter().take(INDEXED_COLUMNS).enumerate().filter(|(_, value)| value.is_some());
        let indexed: u8 = bound.map(|(column, _)| 1 << column).sum();
        let mut cursor = match (&self.lines, key) {
            (Some(lines), &[Some(row), column, _]) => direct(cells(lines, row, column).unwrap_or(0..0), 2),
            _ if indexed == 0 || self.len() <= SCANNED => direct(0..self.len() as u32, 0),
            _ => {
                let starts = &self.index(indexed).starts;
                let bucket = bucket(key.iter().take(INDEXED_COLUMNS).flatten().copied(), starts.len() - 1);
                Cursor { indexed, settled: 0, next: starts[bucket], end: starts[bucket + 1] }
            }
        };
        self.settle(&mut cursor, key);
        cursor
    }

    /// Takes the next row, and looks ahead so that the last one finishes the walk.
    pub(crate) fn advance(&self, cursor: &mut Cursor, key: &[Option<Scalar>]) -> Option<usize> {
        let row = (!cursor.is_finished()).then(|| self.row_at(cursor))?;
        cursor.next += 1;
        self.settle(cursor, key);
        Some(row)
    }

    /// Calls `visit` with the fields of each row that agrees with `key`. For a whole grid it is quicker than a walk.
    pub(crate) fn each_row(&self, key: &[Option<Scalar>], mut visit: impl FnMut(&[Scalar])) {
        let Some(lines) = self.lines.as_ref().filter(|_| key[0].is_none()) else {
            let (mut cursor, mut fields) = (self.find(key), Vec::new());
            while let Some(row) = self.advance(&mut cursor, key) {
                fields.clear();
                fields.extend(self.row(row));
                visit(&fields);
            }
            return;
        };
        for (row, line) in (0..).zip(lines.windows(2)) {
            for (column, cell) in (0..).zip(line[0]..line[1]) {
                let fields = [Scalar::Integer(row), Scalar::Integer(column), self.get(cell as usize, 2)];
                if fields.iter().zip(key).all(|(field, wanted)| wanted.is_none_or(|wanted| wanted == *field)) {
                    visit(&fields);
                }
            }
        }
    }

    fn row_at(&self, cursor: &Cursor) -> usize {
        let position = cursor.next as usize;
        if cursor.indexed == 0 { position } else { self.index(cursor.indexed).rows[position] as usize }
    }

    fn settle(&self, cursor: &mut Cursor, key: &[Option<Scalar>]) {
        while !cursor.is_finished() {
            let row = self.row_at(cursor);
            let mut unsettled = key.iter().enumerate().skip(cursor.settled.into());
            if unsettled.all(|(column, value)| value.is_none_or(|value| value == self.get(row, column))) {
                return;
            }
            cursor.next += 1;
        }
    }

    fn index(&self, indexed: u8) -> &Index {
        self.indexes[usize::from(indexed)].get_or_init(|| {
            let columns: Vec<usize> = (0..INDEXED_COLUMNS).filter(|column| indexed >> column & 1 == 1).collect();
            let buckets = self.len().div_ceil(2);
            let bucket_of = |row| bucket(columns.iter().map(|&column| self.get(row, column)), buckets);
            // A counting sort: each bucket is filled from its end, which leaves `starts` at its start.
            let (mut starts, mut rows) = (vec![0; buckets + 1], vec![0; self.len()]);
            (0..self.len()).for_each(|row| starts[bucket_of(row)] += 1);
            (1..=buckets).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
            for row in (0..self.len()).rev() {
                let start = &mut starts[bucket_of(row)];
                *start -= 1;
                rows[*start as usize] = row as u32;
            }
            Index { starts, rows }
        })
    }
}

/// The cells of a grid in one row, or in one row and column.
fn cells(lines: &[u32], row: Scalar, column: Option<Scalar>) -> Option<Range<u32>> {
    let natural = |value| if let Scalar::Integer(value) = value { u32::try_from(value).ok() } else { None };
    let row = natural(row)? as usize;
    let line = *lines.get(row)?..*lines.get(row + 1)?;
    let Some(column) = column else { return Some(line) };
    let cell = line.start.checked_add(natural(column)?)?;
    line.contains(&cell).then(|| cell..cell + 1)
}

/// Integers that are close in the last column share a bucket or have neighbouring ones, which suits the cache.
fn bucket(key: impl Iterator<Item = Scalar>, buckets: usize) -> usize {
    /// How many low bits of an integer are added to the hash of the others.
    const NEAR_BITS: u32 = 6;
    let (mut hasher, mut near) = (FxHasher::default(), 0);
    for value in key {
        near.hash(&mut hasher);
        let word = match value {
            Scalar::Integer(value) => value as u64,
            Scalar::Float(bits) => bits,
            Scalar::Atom(name) => name.index().into(),
        };
        (word >> NEAR_BITS).hash(&mut hasher);
        near = word as u32 % (1 << NEAR_BITS);
    }
    ((hasher.finish() as u32).wrapping_add(near) % buckets as u32) as usize
}
