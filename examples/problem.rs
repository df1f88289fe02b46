//! A problem written in Rust, with no Prolog: `cargo run --example problem`.

use std::convert::Infallible;

use kdsearch::{Limits, Problem, Strategy};

/// `#` is a wall, and `~` a marsh that takes five times as long to cross.
const MAP: [&str; 5] = [
    "..#......", //
    "..#.###..",
    "..~.~~#..",
    ".###..#..",
    "......~..",
];

type Square = (usize, usize);

struct Maze {
    exit: Square,
}

impl Problem for Maze {
    type State = Square;
    type Action = char;
    type Cost = usize;
    type Error = Infallible;

    fn moves(&mut self, &(row, column): &Square, mut add: impl FnMut(Square, char, usize)) -> Result<(), Infallible> {
        for (direction, down, across) in [('N', -1, 0), ('S', 1, 0), ('W', 0, -1), ('E', 0, 1)] {
            let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(across));
            match MAP.get(row).and_then(|line| line.as_bytes().get(column)) {
                Some(b'.') => add((row, column), direction, 1),
                Some(b'~') => add((row, column), direction, 5),
                _ => {}
            }
        }
        Ok(())
    }

    fn is_goal(&mut self, square: &Square) -> Result<bool, Infallible> {
        Ok(*square == self.exit)
    }

    fn heuristic(&mut self, &(row, column): &Square) -> Result<usize, Infallible> {
        Ok(row.abs_diff(self.exit.0) + column.abs_diff(self.exit.1))
    }
}

fn main() {
    let Ok(outcome) = Maze { exit: (4, 8) }.search((0, 0), Strategy::BestFirst, &Limits::new());
    match outcome.path() {
        Some(path) => println!("{} costs {}", String::from_iter(path.actions()), path.cost()),
        None => println!("There is no way out."),
    }
}
