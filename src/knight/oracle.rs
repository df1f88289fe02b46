//! Plain breadth-first search, which shares nothing with the code that it tests.

use std::collections::VecDeque;

use super::{Leaper, Point, Square, widen};

/// The knight, and a leaper of each kind: straight, diagonal, colour-bound, free, and with a common factor.
pub(super) const LEAPERS: [(i64, i64); 8] = [(1, 2), (0, 1), (1, 1), (1, 3), (2, 3), (1, 4), (2, 4), (0, 2)];

pub(super) type Distances = Vec<Vec<Option<u64>>>;

pub(super) fn leaper((p, q): (i64, i64)) -> Leaper {
    Leaper::new(p as u32, q as u32).unwrap()
}

pub(super) fn squares(rows: i64, columns: i64) -> impl Iterator<Item = Square> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

pub(super) fn on_board((p, q): (i64, i64), rows: i64, columns: i64, sources: &[Square]) -> Distances {
    let mut distances = vec![vec![None; columns as usize]; rows as usize];
    let mut queue: VecDeque<_> = sources.iter().map(|&source| (source, 0)).collect();
    while let Some(((row, column), distance)) = queue.pop_front() {
        let on_board = (0..rows).contains(&row) && (0..columns).contains(&column);
        if on_board && distances[row as usize][column as usize].is_none() {
            distances[row as usize][column as usize] = Some(distance);
            for (down, across) in [(p, q), (p, -q), (-p, q), (-p, -q)] {
                queue.push_back(((row + down, column + across), distance + 1));
                queue.push_back(((row + across, column + down), distance + 1));
            }
        }
    }
    distances
}

/// The distances within a window of the plane, by search with a wide margin.
pub(super) fn on_plane(steps: (i64, i64), rows: i64, columns: i64, sources: &[Square]) -> Distances {
    let margin = 4 * steps.1;
    let sources: Vec<_> = sources.iter().map(|(row, column)| (row + margin, column + margin)).collect();
    let wider = on_board(steps, rows + 2 * margin, columns + 2 * margin, &sources);
    let cut = |row: &Vec<_>| row[margin as usize..][..columns as usize].to_vec();
    wider[margin as usize..][..rows as usize].iter().map(cut).collect()
}

#[track_caller]
pub(super) fn assert_path(steps: (i64, i64), path: Option<Vec<Point>>, from: Square, to: Square, moves: Option<u64>) {
    assert_eq!(path.as_ref().map(|path| path.len() as u64 - 1), moves, "{steps:?} from {from:?} to {to:?}");
    let Some(path) = path else { return };
    assert_eq!((path[0], path[path.len() - 1]), (widen(from), widen(to)));
    for pair in path.windows(2) {
        let (down, across) = ((pair[0].0 - pair[1].0).abs(), (pair[0].1 - pair[1].1).abs());
        assert_eq!((down.min(across), down.max(across)), widen(steps), "{path:?}");
    }
}
