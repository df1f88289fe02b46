//! Faults planted in correct rules are found, with the counts that brute force gives.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::support::Scratch;

const JUMPS: [(i64, i64); 8] = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];

/// A knight on squares numbered from 0, with a clause for each jump on the line after its place in [`JUMPS`].
#[derive(Clone, Copy)]
struct Knight {
    rows: i64,
    columns: i64,
    dropped_clause: Option<usize>,
    dropped_guard: Option<usize>,
}

impl Knight {
    fn new(rows: i64, columns: i64) -> Self {
        Self { rows, columns, dropped_clause: None, dropped_guard: None }
    }

    fn rules(self) -> String {
        let Self { rows, columns, .. } = self;
        let clause = |(clause, (down, right)): (usize, (i64, i64))| {
            let (offset, last) = (down * columns + right, rows * columns - 1);
            let guard = format!("C is X mod {columns} + ({right}), C >= 0, C < {columns}, ");
            let guard = if self.dropped_guard == Some(clause) { "" } else { &guard };
            let comment = if self.dropped_clause == Some(clause) { "% " } else { "" };
            format!("{comment}move(X, Y) :- {guard}Y is X + ({offset}), Y >= 0, Y =< {last}.\n")
        };
        JUMPS.into_iter().enumerate().map(clause).collect()
    }

    fn stays_in_row(self, square: i64, clause: usize) -> bool {
        (0..self.columns).contains(&(square % self.columns + JUMPS[clause].1))
    }

    /// The moves that square 0 can lead to, each with its clause.
    fn moves(self) -> BTreeMap<(i64, i64), usize> {
        let (mut moves, mut pending, mut met) = (BTreeMap::new(), vec![0], BTreeSet::from([0]));
        while let Some(from) = pending.pop() {
            for (clause, (down, right)) in JUMPS.into_iter().enumerate() {
                let to = from + down * self.columns + right;
                let passes = self.dropped_guard == Some(clause) || self.stays_in_row(from, clause);
                if passes && self.dropped_clause != Some(clause) && (0..self.rows * self.columns).contains(&to) {
                    moves.entry((from, to)).or_insert(clause);
                    pending.extend(met.insert(to).then_some(to));
                }
            }
        }
        moves
    }

    /// The number of moves to `goal` from each square that has a way there.
    fn distances_to(self, goal: i64) -> BTreeMap<i64, i64> {
        let (moves, mut distances) = (self.moves(), BTreeMap::from([(goal, 0)]));
        for depth in 0..self.rows * self.columns {
            for &(from, to) in moves.keys() {
                if distances.get(&to) == Some(&depth) {
                    distances.entry(from).or_insert(depth + 1);
                }
            }
        }
        distances
    }

    fn manhattan(self, from: i64, to: i64) -> i64 {
        (from / self.columns - to / self.columns).abs() + (from % self.columns - to % self.columns).abs()
    }

    fn check(self, more_rules: &str, arguments: &[&str]) -> Value {
        let board = format!("{}x{}", self.rows, self.columns);
        let arguments = [&["t.pl", "check", "0"], arguments, &["--board", &board, "--first", "0", "--json"]].concat();
        let run = Scratch::new().with("t.pl", self.rules() + more_rules).run(&arguments);
        let report = run.json();
        let has_errors = report["findings"].as_array().unwrap().iter().any(|finding| finding["severity"] == "error");
        run.exits(has_errors.into());
        assert_eq!((&report["edges"], &report["complete"]), (&self.moves().len().into(), &true.into()));
        report
    }
}

/// The line and count of each finding of a kind.
fn found(report: &Value, kind: &str) -> Vec<(usize, usize)> {
    let of_kind = report["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == kind);
    of_kind.map(|finding| ["line", "count"].map(|field| finding[field].as_u64().unwrap() as usize).into()).collect()
}

#[test]
fn correct_knights_pass_on_boards_of_every_shape() {
    for (rows, columns) in [(3, 4), (4, 3), (4, 4), (9, 3), (3, 9), (5, 5), (8, 8), (6, 11)] {
        assert_eq!(Knight::new(rows, columns).check("", &[])["findings"], serde_json::json!([]), "{rows}x{columns}");
    }
}

#[test]
fn a_dropped_guard_wraps_the_edge() {
    for (rows, columns) in [(8, 8), (5, 5), (6, 9), (7, 4)] {
        for clause in 0..JUMPS.len() {
            let knight = Knight { dropped_guard: Some(clause), ..Knight::new(rows, columns) };
            let wraps =
                |&(&(from, _), &maker): &(&(i64, i64), &usize)| maker == clause && !knight.stays_in_row(from, clause);
            let expected = knight.moves().iter().filter(wraps).count();
            assert_eq!(found(&knight.check("", &[]), "wraps-edge"), [(clause + 1, expected)], "{rows}x{columns}");
        }
    }
}

#[test]
fn a_dropped_clause_leaves_its_opposite_one_way() {
    for clause in 0..JUMPS.len() {
        let knight = Knight { dropped_clause: Some(clause), ..Knight::new(7, 8) };
        let moves = knight.moves();
        let one_way = moves.keys().filter(|&&(from, to)| !moves.contains_key(&(to, from))).count();
        assert_eq!(found(&knight.check("", &[]), "one-way"), [((clause + 4) % 8 + 1, one_way)]);
    }
}

#[test]
fn a_scaled_heuristic_is_judged_on_the_reversed_moves() {
    // With a clause gone, the way to the goal is not the way from it.
    for knight in [Knight::new(8, 8), Knight { dropped_clause: Some(2), ..Knight::new(6, 8) }] {
        for (times, goal) in [(1, 15), (2, 15), (2, 0), (3, 44), (9, 27)] {
            let rule =
                format!("heuristic(S, G, H) :- H is {times} * (abs(S // 8 - G // 8) + abs(S mod 8 - G mod 8)) // 3.");
            let estimate = |square| times * knight.manhattan(square, goal) / 3;
            let too_high =
                knight.distances_to(goal).into_iter().filter(|&(square, distance)| estimate(square) > distance);
            let steep = knight.moves().into_keys().filter(|&(from, to)| estimate(from) > 1 + estimate(to));
            let counts = [too_high.count(), steep.map(|(from, _)| from).collect::<BTreeSet<_>>().len()];
            let report = knight.check(&rule, &[&goal.to_string()]);
            for (kind, count) in ["inadmissible", "inconsistent"].into_iter().zip(counts) {
                assert_eq!(found(&report, kind), Vec::from_iter((count > 0).then_some((9, count))), "{kind}: {rule}");
                assert_eq!(count > 0, times > 1);
            }
        }
    }
}

#[test]
fn with_no_goal_every_state_takes_its_turn() {
    let knight = Knight::new(5, 5);
    let rule = "heuristic(S, G, H) :- H is (abs(S // 5 - G // 5) + abs(S mod 5 - G mod 5)) * 3 // 5.";
    let too_high_for = |goal| {
        let distances = knight.distances_to(goal).into_iter();
        distances.filter(move |&(square, distance)| knight.manhattan(square, goal) * 3 / 5 > distance)
    };
    let states: BTreeSet<_> = (0..25).flat_map(too_high_for).map(|(square, _)| square).collect();
    assert_eq!(found(&knight.check(rule, &[]), "inadmissible"), [(9, states.len())]);
}
