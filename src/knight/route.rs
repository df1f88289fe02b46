//! A* between two squares of a board, guided by the distance on the plane.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Board, Square, narrow, widen};

/// A square's entries in the map and the queue, while both are being moved to twice the room.
const BYTES_PER_SQUARE: usize = 256;

/// A table is about this many times quicker for each square.
const TABLE_ADVANTAGE: u64 = 64;

/// The squares that a search saw, each with the length of a path to it from the source.
pub(super) struct Route(FxHashMap<Square, u64>);

impl Route {
    /// Gives `None` where it runs out of memory, or a table of the whole board would be quicker.
    pub(super) fn search(board: &Board, source: Square, target: Square) -> Option<Self> {
        let leaper = board.leaper;
        let budget = ((leaper.max_memory / BYTES_PER_SQUARE) as u64)
            .min((board.rows.saturating_mul(board.columns) / TABLE_ADVANTAGE).max(16));
        let mut seen = FxHashMap::from_iter([(source, 0)]);
        let mut queue = BinaryHeap::from_iter(leaper.distance(source, target).map(|least| (Reverse(least), 0, source)));
        while let Some((_, moves, square)) = queue.pop() {
            if square == target {
                break;
            }
            if seen[&square] < moves {
                continue;
            }
            if seen.len() as u64 > budget || seen.try_reserve(8).is_err() || queue.try_reserve(8).is_err() {
                return None;
            }
            let (row, column) = widen(square);
            let neighbours = leaper.moves().map(widen).map(|(down, across)| (row + down, column + across));
            for next in neighbours.into_iter().filter(|&point| board.holds(point)).map(narrow) {
                let known = seen.entry(next).or_insert(u64::MAX);
                if moves + 1 < *known {
                    *known = moves + 1;
                    let total = leaper.distance(next, target).map(|left| left + u128::from(moves + 1));
                    queue.extend(total.map(|total| (Reverse(total), moves + 1, next)));
                }
            }
        }
        Some(Self(seen))
    }

    /// It is the least for the target and the squares of a shortest path to it.
    pub(super) fn distance(&self, square: Square) -> Option<u64> {
        self.0.get(&square).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::super::oracle;
    use super::*;

    #[test]
    fn routes_are_shortest() {
        let mut random = fastrand::Rng::with_seed(3);
        for steps in oracle::LEAPERS {
            for rows in [3, 5, 7, 40] {
                // Far wider than the part that is used, so that the search never leaves the work to a table.
                let board = oracle::leaper(steps).board(rows as u64, 40_000);
                let source = (random.i64(0..rows), random.i64(0..3));
                let expected = oracle::on_board(steps, rows, 200, &[source]);
                for target in oracle::squares(rows, 20) {
                    let expected = expected[target.0 as usize][target.1 as usize];
                    match Route::search(&board, source, target) {
                        Some(route) => {
                            let path = board.descend(target, source, |square| route.distance(square));
                            let path = path.map(|path| path.map(widen).collect());
                            oracle::assert_path(steps, path, target, source, expected);
                        }
                        None => assert_eq!(expected, None),
                    }
                }
            }
        }
    }
}
