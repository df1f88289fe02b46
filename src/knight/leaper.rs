//! The piece, and its distances and paths on the infinite grid.

use super::lattice::Lattice;
use super::{Point, Square, formula, widen};
use crate::Error;

/// A piece that jumps `p` squares one way and `q` the other, in any of eight directions.
///
/// Squares are `(row, column)`. The methods here work on the infinite grid; [`Leaper::board`] gives a bounded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaper {
    short: i64,
    long: i64,
    lattice: Lattice,
    pub(super) max_memory: usize,
}

impl Leaper {
    /// The (1,2)-leaper.
    pub const KNIGHT: Self = Self::with_steps(1, 2);

    /// With longer steps the lattice's products would come near the end of 128 bits.
    pub(super) const LONGEST_STEP: u32 = 1_000_000;

    pub(crate) const DEFAULT_MEMORY: usize = 1 << 30;

    /// The (p,q)-leaper: (1,3) is the camel and (2,3) the zebra.
    ///
    /// # Errors
    ///
    /// Where both steps are 0, or one is above 1,000,000.
    pub fn new(p: u32, q: u32) -> Result<Self, Error> {
        match p.max(q) {
            0 => Err(Error::bad_input("a (0,0)-leaper cannot move")),
            1..=Self::LONGEST_STEP => Ok(Self::with_steps(p.min(q).into(), p.max(q).into())),
            _ => Err(Error::bad_input(format!("a leaper's steps may be at most {}", Self::LONGEST_STEP))),
        }
    }

    const fn with_steps(short: i64, long: i64) -> Self {
        Self { short, long, lattice: Lattice::new(short, long), max_memory: Self::DEFAULT_MEMORY }
    }

    /// Sets the bytes that one search or transform may take, which are 1 GiB by default. Past them it gives an error.
    #[must_use]
    pub const fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: bytes, ..self }
    }

    /// The fewest moves between two squares, or `None` where there is no path. It takes constant time.
    ///
    /// ```
    /// # use kdsearch::knight::Leaper;
    /// assert_eq!(Leaper::KNIGHT.distance((0, 0), (-2, 2)), Some(4));
    /// assert_eq!(Leaper::new(1, 3)?.distance((0, 0), (1, 0)), None);
    /// # Ok::<(), kdsearch::Error>(())
    /// ```
    pub fn distance(&self, from: (i64, i64), to: (i64, i64)) -> Option<u128> {
        self.between(widen(from), widen(to))
    }

    /// The squares of a shortest path, both ends included, in constant time a step and constant memory.
    ///
    /// They have 128 bits because a path between squares at the edge of `i64` may step past that edge.
    ///
    /// ```
    /// # use kdsearch::knight::Leaper;
    /// let path: Vec<_> = Leaper::KNIGHT.path((0, 0), (4, 2)).unwrap().collect();
    /// assert_eq!(path, [(0, 0), (2, 1), (4, 2)]);
    /// ```
    pub fn path(&self, from: (i64, i64), to: (i64, i64)) -> Option<impl Iterator<Item = (i128, i128)> + use<>> {
        let leaper = *self;
        self.descend(from, to, move |point| leaper.between(point, widen(to)))
    }

    /// The shorter step and the longer.
    pub(crate) fn steps(&self) -> (i64, i64) {
        (self.short, self.long)
    }

    pub(crate) fn is_knight(&self) -> bool {
        self.steps() == (1, 2)
    }

    /// Each move twice over, where a step is 0 or the two are equal.
    pub(super) fn moves(&self) -> [Square; 8] {
        let (p, q) = self.steps();
        [(q, p), (p, q), (-p, q), (-q, p), (-q, -p), (-p, -q), (p, -q), (q, -p)]
    }

    /// Some shortest path stays within this many rows and columns of the straight line between its ends. Moves can be
    /// taken in any order, and by Steinitz's lemma (with Grinberg and Sevastyanov's bound) one order strays no further.
    pub(super) fn margin(&self) -> u64 {
        2 * self.long.unsigned_abs()
    }

    #[inline]
    pub(super) fn between(&self, from: Point, to: Point) -> Option<u128> {
        if self.is_knight() {
            Some(formula::on_plane(from.0.abs_diff(to.0), from.1.abs_diff(to.1)))
        } else {
            self.lattice.distance(to.0 - from.0, to.1 - from.1)
        }
    }

    /// Walks from `from` to `to`, always to a square whose `remaining` distance is one less.
    pub(super) fn descend<Remaining: Fn(Point) -> Option<u128>>(
        self,
        from: Square,
        to: Square,
        remaining: Remaining,
    ) -> Option<impl Iterator<Item = Point>> {
        let (moves, to) = (self.moves().map(widen), widen(to));
        let first = (widen(from), remaining(widen(from))?);
        let step = move |&(here, left): &(Point, u128)| {
            let left = left.checked_sub(1)?;
            let mut best: Option<(u128, Point)> = None;
            for (down, across) in moves {
                let next = (here.0 + down, here.1 + across);
                // Of the moves that will do, the one that ends nearest the target keeps the path from wandering.
                let (rows, columns) = (next.0.abs_diff(to.0), next.1.abs_diff(to.1));
                let gap = rows + columns + rows.max(columns);
                if best.is_none_or(|(least, _)| gap < least) && remaining(next) == Some(left) {
                    best = Some((gap, next));
                }
            }
            best.map(|(_, next)| (next, left))
        };
        Some(std::iter::successors(Some(first), step).map(|(point, _)| point))
    }
}

#[cfg(test)]
mod tests {
    use super::super::oracle;
    use super::*;

    #[test]
    fn the_knight_agrees_with_search() {
        let expected = oracle::on_plane((1, 2), 301, 301, &[(150, 150)]);
        for (row, column) in oracle::squares(301, 301) {
            let found = Leaper::KNIGHT.distance((-7, 3), (row - 157, column - 147));
            assert_eq!(found, expected[row as usize][column as usize].map(u128::from));
        }
    }

    #[test]
    fn distances_span_all_of_i64() {
        let (least, most) = ((i64::MIN, i64::MIN), (i64::MAX, i64::MAX));
        let span = u128::from(u64::MAX);
        assert_eq!(Leaper::KNIGHT.distance(least, most), Some(2 * span / 3));
        assert_eq!(Leaper::KNIGHT.distance((i64::MIN, 0), (i64::MAX, 0)), Some((1 << 63) + 1));
        assert_eq!(Leaper::new(0, 1).unwrap().distance(least, most), Some(2 * span));
        assert_eq!(Leaper::new(1, 1).unwrap().distance(most, least), Some(span));
    }

    #[test]
    fn paths_are_legal_and_shortest_even_at_the_edge_of_i64() {
        for steps in oracle::LEAPERS {
            let leaper = oracle::leaper(steps);
            for (row, column) in oracle::squares(14, 14) {
                let (from, to) = ((i64::MAX, i64::MIN), (i64::MAX - row, i64::MIN + column));
                let path = leaper.path(from, to).map(Vec::from_iter);
                oracle::assert_path(steps, path, from, to, leaper.distance(from, to).map(|moves| moves as u64));
            }
        }
    }

    #[test]
    fn a_long_path_starts_at_once_and_keeps_near_its_line() {
        let path = Leaper::KNIGHT.path((0, 0), (0, i64::MAX)).unwrap();
        assert!(path.take(1000).all(|(row, _)| row.abs() <= 2));
    }

    #[test]
    fn steps_are_checked() {
        assert_eq!(Leaper::new(2, 1).unwrap(), Leaper::KNIGHT);
        assert!(Leaper::new(0, 0).is_err() && Leaper::new(1, 1_000_001).is_err());
    }
}
