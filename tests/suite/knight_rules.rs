//! The knight's formulas against the knight's rules.

use kdsearch::knight::Leaper;

use crate::support::{Scratch, kdsearch};

const EXACT: &str = include_str!("../../rules/knight_exact.rules");

#[test]
fn the_table_is_what_the_rules_give_from_every_square() {
    for square in 0..64 {
        let table = kdsearch(&["knight", "table", "8x8", &format!("{},{}", square / 8, square % 8)]).exits(0);
        assert_eq!(table.stdout.lines().count(), 8);
        kdsearch(&["rules/knight8x8.rules", "distances", &(square + 1).to_string()]).exits(0).prints(&table.stdout);
    }
}

#[test]
fn the_exact_heuristic_is_the_rust_function() {
    let small = (1..=6).flat_map(|rows| (1..=6).map(move |columns| (rows, columns)));
    for (rows, columns) in small.chain([(8, 8), (3, 30), (25, 4), (2, 20), (12, 12)]) {
        let board =
            format!("board({rows}, {columns}).\nsquare(S, R, C) :- R is S // {columns}, C is S mod {columns}.\n");
        let last = rows * columns - 1;
        let goal =
            format!("forall((between(0, {last}, A), between(0, {last}, B), heuristic(A, B, H)), (write(H), nl))");
        let run = Scratch::new().with("t.pl", board + EXACT).run(&["t.pl", "query", &goal, "--quiet"]).exits(0);
        let estimates: Vec<u64> = run.stdout.lines().map(|line| line.parse().unwrap()).collect();

        let squares = (0..=last).map(|square| (square / columns, square % columns));
        let pairs: Vec<_> = squares.clone().flat_map(|from| squares.clone().map(move |to| (from, to))).collect();
        assert_eq!(estimates.len(), pairs.len());
        for ((from, to), estimate) in pairs.into_iter().zip(estimates) {
            // Where there is no path, no estimate is too high.
            let distance = Leaper::KNIGHT.board(rows as u64, columns as u64).distance(from, to).unwrap();
            assert!(distance.is_none_or(|moves| moves == estimate), "{rows}x{columns} {from:?} {to:?}: {estimate}");
        }
    }
}
