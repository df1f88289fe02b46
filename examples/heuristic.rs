//! Moves in Prolog, guided by a heuristic in Rust: `cargo run --example heuristic`.

use kdsearch::{Rules, Term};

const GOAL: i64 = 64;

/// A jump covers at most three rows and columns together.
fn thirds(square: &Term) -> f64 {
    let (square, goal) = (square.as_integer().unwrap_or(GOAL) - 1, GOAL - 1);
    let apart = (square / 8).abs_diff(goal / 8) + (square % 8).abs_diff(goal % 8);
    apart.div_ceil(3) as f64
}

fn main() -> Result<(), kdsearch::Error> {
    let knight = Rules::load("knight8x8")?;
    let search = || knight.search().from(1).to(GOAL);
    for (name, outcome) in [("blind", search().run()?), ("guided", search().heuristic(thirds).run()?)] {
        if let Some(path) = outcome.path() {
            println!("{name:6}  {} moves, {} states expanded", path.moves(), outcome.expanded());
        }
    }
    Ok(())
}
