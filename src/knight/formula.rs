//! The knight's distance in closed form.

use super::Square;

/// The distance across `rows` rows and `columns` columns of the infinite grid (Das and Chatterji, 1988).
#[inline]
pub(super) fn on_plane(rows: u128, columns: u128) -> u128 {
    match (rows.max(columns), rows.min(columns)) {
        (1, 0) => 3,
        (2, 2) => 4,
        (long, short) => {
            let least = long.div_ceil(2).max((long + short).div_ceil(3));
            // Each move changes the colour of the square.
            least + (least + long + short) % 2
        }
    }
}

/// The distance between two squares of a board, or `None` where there is no path.
#[inline]
pub(super) fn on_board(rows: u64, columns: u64, from: Square, to: Square) -> Option<u64> {
    if rows > columns {
        on_wide_board(columns, rows, (from.1, from.0), (to.1, to.0))
    } else {
        on_wide_board(rows, columns, from, to)
    }
}

#[inline]
fn on_wide_board(rows: u64, columns: u64, from: Square, to: Square) -> Option<u64> {
    let (down, across) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
    let is_corner = |(row, column): Square| {
        (row == 0 || row.unsigned_abs() == rows - 1) && (column == 0 || column.unsigned_abs() == columns - 1)
    };
    match (rows, columns) {
        _ if from == to => return Some(0),
        (1, _) => return None,
        (2, _) => return (across % 2 == 0 && across / 2 % 2 == down).then_some(across / 2),
        (3, 3) if from == (1, 1) || to == (1, 1) => return None,
        _ => {}
    }
    // The pairs whose every shortest path on the plane leaves the board.
    let cramped = match (down, across) {
        (1, 1) => is_corner(from) || is_corner(to),
        (0, 3) | (3, 0) => is_corner(from) && is_corner(to),
        (0, 2) => rows == 3 && from.0 == 1,
        (2, 0) => columns == 3 && from.1 == 1,
        (0, 1) => (rows, columns) == (3, 4) && from.min(to) == (1, 1),
        _ => false,
    };
    Some(on_plane(down.into(), across.into()) as u64 + if cramped { 2 } else { 0 })
}
