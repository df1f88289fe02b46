//! The distances from one square to all the others.

use super::field::Field;
use super::flood::{self, Edges};
use super::{Board, Square, formula, widen};
use crate::Error;

/// The distance from one square to every square of a board, with a path to each.
///
/// The knight's table takes no memory, whatever the board. Any other takes four bytes a square.
///
/// ```
/// # use kdsearch::knight::Leaper;
/// let table = Leaper::KNIGHT.board(6, 5).table((4, 2))?;
/// assert_eq!(table.distance((2, 0)), Some(4));
/// assert_eq!(table.path((0, 4)).unwrap().collect::<Vec<_>>(), [(4, 2), (2, 3), (0, 4)]);
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Debug)]
pub struct Table {
    board: Board,
    start: Square,
    /// `None` for the knight, which has a formula.
    searched: Option<Field<u32>>,
}

impl Board {
    /// The distances from `start` to every square.
    ///
    /// # Errors
    ///
    /// Where `start` is off the board, or a search needs more memory than it may take.
    pub fn table(&self, start: (i64, i64)) -> Result<Table, Error> {
        self.check(start)?;
        let source = (start.0 as usize, start.1 as usize);
        let search = || flood::distances(&self.leaper, self.rows, self.columns, Edges::Walls, [source]);
        Ok(Table { board: *self, start, searched: (!self.leaper.is_knight()).then(search).transpose()? })
    }
}

impl Table {
    /// The board's height.
    pub fn rows(&self) -> u64 {
        self.board.rows
    }

    /// The board's width.
    pub fn columns(&self) -> u64 {
        self.board.columns
    }

    /// The fewest moves from the start, or `None` for a square that cannot be reached or is off the board.
    #[inline]
    pub fn distance(&self, to: (i64, i64)) -> Option<u64> {
        match &self.searched {
            _ if !self.board.holds(widen(to)) => None,
            Some(field) => field.distance(to.0 as usize, to.1 as usize).map(u64::from),
            None => formula::on_board(self.board.rows, self.board.columns, self.start, to),
        }
    }

    /// The squares of a shortest path from the start, both ends included, where `to` has a distance.
    pub fn path(&self, to: (i64, i64)) -> Option<impl Iterator<Item = (i64, i64)> + use<>> {
        self.distance(to)?;
        let Self { board, start, .. } = *self;
        let path: Box<dyn Iterator<Item = Square> + Send + Sync> = if self.searched.is_some() {
            let backwards: Vec<_> = board.descend(to, start, |square| self.distance(square))?.collect();
            Box::new(backwards.into_iter().rev())
        } else {
            Box::new(board.descend(start, to, move |square| formula::on_board(board.rows, board.columns, square, to))?)
        };
        Some(path)
    }

    /// The greatest distance in the table.
    pub fn farthest(&self) -> u64 {
        if let Some(field) = &self.searched {
            return field.farthest().unwrap_or(0).into();
        }
        // Past the few cramped squares, a knight's distance does not fall with any four squares further out.
        let ends = |side: u64| (0..side.min(8)).flat_map(move |near| [near as i64, (side - 1 - near) as i64]);
        let corners = ends(self.rows()).flat_map(|row| ends(self.columns()).map(move |column| (row, column)));
        corners.filter_map(|square| self.distance(square)).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::oracle;
    use super::*;

    #[test]
    fn tables_agree_with_search() {
        for steps in oracle::LEAPERS {
            for (rows, columns) in [(1, 1), (1, 20), (2, 23), (21, 3), (3, 3), (4, 4), (7, 9), (19, 22)] {
                let board = oracle::leaper(steps).board(rows as u64, columns as u64);
                for start in oracle::squares(rows, columns).step_by(if steps == (1, 2) { 1 } else { 11 }) {
                    let expected = oracle::on_board(steps, rows, columns, &[start]);
                    let table = board.table(start).unwrap();
                    assert_eq!(Some(table.farthest()), expected.iter().flatten().copied().max().flatten());
                    for to in oracle::squares(rows, columns) {
                        assert_eq!(table.distance(to), expected[to.0 as usize][to.1 as usize]);
                    }
                    for to in oracle::squares(rows, columns).step_by(13) {
                        let path = table.path(to).map(|path| path.map(widen).collect());
                        oracle::assert_path(steps, path, start, to, table.distance(to));
                    }
                    assert!(table.distance((rows, 0)).is_none() && table.path((0, -1)).is_none());
                }
            }
        }
    }
}
