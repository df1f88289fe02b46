//! Distances and paths on a bounded board.

use super::route::Route;
use super::{Leaper, Point, Square, formula, narrow, widen};
use crate::Error;

/// A leaper on a board that it may not leave. Squares are `(row, column)`, from `(0, 0)`.
///
/// The knight's answers take constant time and memory. Other leapers search, within [`Leaper::max_memory`].
///
/// ```
/// # use kdsearch::knight::Leaper;
/// let board = Leaper::KNIGHT.board(3, 3);
/// assert_eq!(board.distance((0, 0), (2, 2))?, Some(4));
/// assert_eq!(board.distance((0, 0), (1, 1))?, None);
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub(super) leaper: Leaper,
    pub(super) rows: u64,
    pub(super) columns: u64,
}

impl Leaper {
    /// This leaper on a board of `rows` by `columns`.
    pub const fn board(&self, rows: u64, columns: u64) -> Board {
        // No square has a coordinate beyond this.
        const LONGEST: u64 = 1 << 63;
        Board {
            leaper: *self,
            rows: if rows < LONGEST { rows } else { LONGEST },
            columns: if columns < LONGEST { columns } else { LONGEST },
        }
    }
}

impl Board {
    /// The fewest moves between two squares, or `None` where there is no path.
    ///
    /// # Errors
    ///
    /// Where a square is off the board, or a search needs more memory than it may take.
    pub fn distance(&self, from: (i64, i64), to: (i64, i64)) -> Result<Option<u64>, Error> {
        self.check(from)?;
        self.check(to)?;
        if [from, to].iter().all(|&square| self.has_room(widen(square), self.leaper.margin())) {
            return Ok(self.leaper.distance(from, to).map(|distance| distance as u64));
        }
        Ok(self.towards(to, from)?(from))
    }

    /// The squares of a shortest path, both ends included, or `None` where there is no path.
    ///
    /// # Errors
    ///
    /// As for [`Board::distance`].
    pub fn path(
        &self,
        from: (i64, i64),
        to: (i64, i64),
    ) -> Result<Option<impl Iterator<Item = (i64, i64)> + use<>>, Error> {
        self.check(from)?;
        self.check(to)?;
        Ok(self.descend(from, to, self.towards(to, from)?))
    }

    /// Distances to `target`, right at least for `from` and along one shortest path from there.
    fn towards(self, target: Square, from: Square) -> Result<Remaining, Error> {
        if self.leaper.is_knight() {
            return Ok(Box::new(move |square| formula::on_board(self.rows, self.columns, square, target)));
        }
        // A guided search sees few squares as a rule, but a table holds many more in the same memory.
        if let Some(route) = Route::search(&self, target, from) {
            return Ok(Box::new(move |square| route.distance(square)));
        }
        // The table's own error would ask for far more memory than the guided search needs.
        let limit = self.leaper.max_memory >> 20;
        let too_far = |_| Error::limit(format!("the search needs more memory than the limit of {limit} MB"));
        let table = self.table(target).map_err(too_far)?;
        Ok(Box::new(move |square| table.distance(square)))
    }

    /// Walks from `from` to `to`, always to a square of the board whose `remaining` distance is one less.
    pub(super) fn descend<Remaining: Fn(Square) -> Option<u64>>(
        self,
        from: Square,
        to: Square,
        remaining: Remaining,
    ) -> Option<impl Iterator<Item = Square>> {
        let remaining = move |point| self.holds(point).then(|| remaining(narrow(point)))?.map(u128::from);
        Some(self.leaper.descend(from, to, remaining)?.map(narrow))
    }

    #[inline]
    pub(super) fn holds(&self, point: Point) -> bool {
        self.has_room(point, 0)
    }

    /// Whether the board goes on for `margin` squares on every side of a point.
    #[inline]
    fn has_room(&self, (row, column): Point, margin: u64) -> bool {
        let inner = |side: u64| i128::from(margin)..i128::from(side) - i128::from(margin);
        inner(self.rows).contains(&row) && inner(self.columns).contains(&column)
    }

    pub(crate) fn check(&self, (row, column): Square) -> Result<(), Error> {
        let Self { rows, columns, .. } = *self;
        if self.holds(widen((row, column))) {
            Ok(())
        } else if rows == 0 || columns == 0 {
            Err(Error::bad_input(format!("a {rows}x{columns} board has no squares")))
        } else {
            Err(Error::bad_input(format!(
                "{row},{column} is off the {rows}x{columns} board, whose squares run from 0,0 to {},{}",
                rows - 1,
                columns - 1
            )))
        }
    }
}

type Remaining = Box<dyn Fn(Square) -> Option<u64> + Send + Sync>;

#[cfg(test)]
mod tests {
    use super::super::oracle;
    use super::*;

    fn assert_all_pairs(steps: (i64, i64), rows: i64, columns: i64, with_paths: bool) {
        let board = oracle::leaper(steps).board(rows as u64, columns as u64);
        for from in oracle::squares(rows, columns) {
            let expected = oracle::on_board(steps, rows, columns, &[from]);
            for to in oracle::squares(rows, columns) {
                let expected = expected[to.0 as usize][to.1 as usize];
                assert_eq!(board.distance(from, to).unwrap(), expected, "{steps:?} {rows}x{columns} {from:?} {to:?}");
                if with_paths {
                    let path: Option<Vec<_>> = board.path(from, to).unwrap().map(|path| path.map(widen).collect());
                    assert!(path.iter().flatten().all(|&point| board.holds(point)));
                    oracle::assert_path(steps, path, from, to, expected);
                }
            }
        }
    }

    #[test]
    fn the_knight_agrees_with_search_on_all_pairs_of_all_boards_to_12x12() {
        for (rows, columns) in oracle::squares(12, 12) {
            assert_all_pairs((1, 2), rows + 1, columns + 1, rows + columns < 16);
        }
    }

    #[test]
    fn the_knight_agrees_with_search_on_long_narrow_boards() {
        for narrow in 1..=5 {
            assert_all_pairs((1, 2), narrow, 61, false);
            assert_all_pairs((1, 2), 60, narrow, false);
        }
    }

    #[test]
    fn other_leapers_agree_with_search() {
        for steps in oracle::LEAPERS {
            for (rows, columns) in [(1, 1), (1, 7), (3, 11), (5, 6), (9, 4), (7, 7)] {
                assert_all_pairs(steps, rows, columns, true);
            }
        }
        assert_all_pairs((1, 3), 15, 14, false);
    }

    /// OEIS A232007.
    #[test]
    fn square_boards_have_the_published_diameters() {
        for side in 5..=24 {
            let (board, squares) = (Leaper::KNIGHT.board(side as u64, side as u64), oracle::squares(side, side));
            let farthest = squares.map(|from| board.table(from).unwrap().farthest()).max();
            assert_eq!(farthest, Some((2 * side as u64).div_ceil(3)));
        }
    }

    #[test]
    fn the_corners_of_the_largest_board_are_cramped() {
        let board = Leaper::KNIGHT.board(u64::MAX, u64::MAX);
        let (corner, neighbour) = ((i64::MAX, i64::MAX), (i64::MAX - 1, i64::MAX - 1));
        let path = board.path(corner, neighbour).unwrap().map(|path| path.map(widen).collect());
        oracle::assert_path((1, 2), path, corner, neighbour, Some(4));
    }

    #[test]
    fn a_leaper_crosses_a_board_too_large_for_a_table_or_says_that_it_cannot() {
        let zebra = oracle::leaper((2, 3));
        let board = zebra.board(1 << 40, 1 << 40);
        assert_eq!(board.distance((0, 0), (3000, 2000)).unwrap(), Some(1000));
        assert_eq!(board.distance((9, 9), (9 + (3 << 30), 9 + (2 << 30))).unwrap(), Some(1 << 30));
        assert!(zebra.max_memory(1 << 16).board(1 << 40, 1 << 40).distance((0, 0), (3000, 2000)).is_err());
    }

    #[test]
    fn squares_off_the_board_are_errors() {
        for (rows, square) in [(6, (6, 2)), (6, (0, -1)), (0, (0, 0))] {
            assert!(Leaper::KNIGHT.board(rows, 5).distance((0, 0), square).is_err());
        }
    }
}
