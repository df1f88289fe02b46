//! Boards in the terminal.

use std::fmt::Write;

use anstyle::Style;
use rustc_hash::FxHashMap;

use super::heat;
use crate::problem::Square;

const MOST_ROWS: u64 = 100;
const MOST_CHARACTERS: u64 = 240;

const LIGHT: [u8; 3] = [255, 255, 215];
const DARK: [u8; 3] = [215, 175, 135];
const WALL: [u8; 3] = [0, 0, 0];
const FIRST: [u8; 3] = [0, 135, 95];
const BETWEEN: [u8; 3] = [0, 95, 175];
const LAST: [u8; 3] = [175, 0, 0];

/// Whether a terminal could hold the board at all.
pub(crate) fn may_fit(rows: u64, columns: u64) -> bool {
    rows <= MOST_ROWS && columns <= MOST_CHARACTERS / 3
}

/// The board with each of `squares` numbered, from 0, and `#` on the sorted `walls`.
/// `None` where it is too large for a terminal.
pub(crate) fn steps(rows: u64, columns: u64, squares: &[Square], walls: &[Square], colour: bool) -> Option<String> {
    if !may_fit(rows, columns) {
        return None;
    }
    // A square that is visited again keeps its first number.
    let steps: FxHashMap<_, _> = squares.iter().enumerate().rev().map(|(step, &square)| (square, step)).collect();
    let crowded = squares.len() as u64 * 2 > rows * columns;
    draw(rows, columns, colour, |row, column| match steps.get(&(row, column)) {
        None if walls.binary_search(&(row, column)).is_ok() => ("#".into(), heat::on(WALL)),
        None => (".".into(), heat::on(if (row + column) % 2 == 0 { LIGHT } else { DARK })),
        Some(0) => ("0".into(), heat::on(FIRST).bold()),
        Some(&step) if step + 1 == squares.len() => (step.to_string(), heat::on(LAST).bold()),
        Some(&step) if crowded => (step.to_string(), heat::style(step as f64 / squares.len() as f64)),
        Some(&step) => (step.to_string(), heat::on(BETWEEN).bold()),
    })
}

/// The board with each square's distance, or `-`. `None` where it is too large for a terminal.
pub(crate) fn distances(
    rows: u64,
    columns: u64,
    distance: &dyn Fn(u64, u64) -> Option<f64>,
    colour: bool,
) -> Option<String> {
    if !may_fit(rows, columns) {
        return None;
    }
    let all = (0..rows).flat_map(|row| (0..columns).filter_map(move |column| distance(row, column)));
    let farthest = all.fold(0.0, f64::max);
    draw(rows, columns, colour, |row, column| match distance(row, column) {
        Some(distance) => (super::short_number(distance), heat::style(distance / farthest)),
        None => ("-".into(), Style::new()),
    })
}

fn draw(rows: u64, columns: u64, colour: bool, cell: impl Fn(u64, u64) -> (String, Style)) -> Option<String> {
    let cells: Vec<_> = (0..rows * columns).map(|index| cell(index / columns, index % columns)).collect();
    let width = cells.iter().map(|(label, _)| label.len() + 1).fold(3, usize::max);
    if width as u64 * columns > MOST_CHARACTERS {
        return None;
    }
    let mut text = String::new();
    for row in cells.chunks(columns.max(1) as usize) {
        for (label, style) in row {
            let _ = if colour {
                write!(text, "{style}{label:>0$} {style:#}", width - 1)
            } else {
                write!(text, "{label:>width$}")
            };
        }
        text.push('\n');
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_route_keeps_its_first_number() {
        let board = steps(2, 3, &[(0, 0), (1, 2), (0, 0)], &[(1, 0)], false);
        assert_eq!(board.as_deref(), Some("  0  .  .\n  #  .  1\n"));
    }

    #[test]
    fn columns_widen_for_long_distances_and_huge_boards_are_left_out() {
        let distance = |_, column| [Some(0.0), None, Some(12.25)][column as usize];
        assert_eq!(distances(1, 3, &distance, false).as_deref(), Some("     0     - 12.25\n"));
        assert_eq!(steps(u64::MAX, u64::MAX, &[], &[], false), None);
    }
}
