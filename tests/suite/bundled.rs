//! The rules inside the binary.

use std::collections::BTreeSet;

use pathfinding::prelude::bfs;
use serde_json::Value;

use crate::data::{faults, sample_for};
use crate::support::{Scratch, kdsearch};

/// Each set of knight's rules with numbered squares: its name, the board's side, and the first number.
const KNIGHTS: [(&str, i64, i64); 4] =
    [("knight8x8", 8, 1), ("knight8x8_from0", 8, 0), ("knight4x4", 4, 1), ("knight4x4_facts", 4, 1)];

/// Squares count from 0 here.
fn is_jump(side: i64, from: i64, to: i64) -> bool {
    ((from / side - to / side) * (from % side - to % side)).abs() == 2
}

fn pairs(side: i64) -> impl Iterator<Item = (i64, i64)> {
    (0..side * side).flat_map(move |from| (0..side * side).map(move |to| (from, to)))
}

fn all_paths(name: &str, side: i64, first: i64, options: &[&str]) -> Vec<Value> {
    let lines: String = pairs(side).map(|(from, to)| format!("{}\t{}\n", from + first, to + first)).collect();
    let run =
        Scratch::new().with("pairs", lines).run(&[&[name, "path", "--batch", "pairs", "--json"], options].concat());
    let answers: Vec<Value> = run.exits(0).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.len() as i64, side.pow(4));
    answers
}

#[test]
fn the_rules_give_exactly_the_knights_moves() {
    for ((name, side, first), count) in KNIGHTS.into_iter().zip([336, 336, 48, 48]) {
        let listing = "forall(move(From, To), format('~w ~w~n', [From, To]))";
        let run = kdsearch(&[name, "query", listing, "--quiet"]).exits(0);
        let jumps = pairs(side).filter(|&(from, to)| is_jump(side, from, to));
        let expected: BTreeSet<_> = jumps.map(|(from, to)| format!("{} {}", from + first, to + first)).collect();
        assert_eq!(run.stdout.lines().map(String::from).collect::<BTreeSet<_>>(), expected, "{name}");
        assert_eq!(run.stdout.lines().count(), count, "{name}");
    }
}

#[test]
fn every_pair_of_squares_matches_an_independent_search() {
    for (name, side, first) in KNIGHTS {
        let mut expanded = Vec::new();
        for heuristic in ["zero", "knight_heuristic"] {
            let answers = all_paths(name, side, first, &["--heuristic", heuristic]);
            for ((from, to), answer) in pairs(side).zip(&answers) {
                let jumps = |&at: &i64| (0..side * side).filter(move |&next| is_jump(side, at, next));
                let square = |state: &Value| state.as_str().unwrap().parse::<i64>().unwrap() - first;
                let path: Vec<i64> = answer["path"].as_array().unwrap().iter().map(square).collect();
                assert_eq!(path.len(), bfs(&from, jumps, |&at| at == to).unwrap().len(), "{name}: {answer}");
                assert_eq!((path[0], path[path.len() - 1]), (from, to));
                assert!(path.windows(2).all(|pair| is_jump(side, pair[0], pair[1])), "{name}: {answer}");
            }
            expanded.push(answers.iter().map(|answer| answer["expanded"].as_u64().unwrap()).sum::<u64>());
        }
        assert!(side < 8 || expanded[1] * 5 < expanded[0], "{name}: {expanded:?}");
    }
}

#[test]
fn the_puzzles_have_their_known_answers() {
    for (name, cost) in [("puzzle8", 31), ("hanoi", 15), ("jugs", 6), ("river", 7), ("roads", 29), ("pancakes", 7)] {
        let run = Scratch::new().run(&[name, "path", "--json"]).exits(0);
        assert_eq!((&run.json()["cost"], run.stderr.as_str()), (&cost.into(), ""), "{name}");
    }
}

#[test]
fn every_bundled_file_passes_check_without_a_finding() {
    for line in kdsearch(&["bundled"]).exits(0).stdout.lines() {
        let name = line.split(' ').next().unwrap();
        let has_moves = kdsearch(&["bundled", name]).exits(0).stdout.contains("\nmove(");
        let rules = if has_moves { vec![name, "check"] } else { vec!["knight8x8", "check", "--heuristic", name] };
        let run = kdsearch(&[&rules[..], sample_for(name), &["--json", "--max-expanded", "6000"]].concat());
        assert_eq!(faults(name, &run.json()), Vec::<Value>::new(), "{name}");
    }
}

#[test]
fn every_bundled_puzzle_has_a_closed_model() {
    for line in kdsearch(&["bundled"]).exits(0).stdout.lines() {
        let name = line.split(' ').next().unwrap();
        if kdsearch(&["bundled", name]).exits(0).stdout.contains("\nmove(") {
            // `explain` takes the data and the start, but no goal.
            let sample = sample_for(name).iter().take(3).copied();
            let run = kdsearch(&[name, "explain"].into_iter().chain(sample).collect::<Vec<_>>()).exits(0);
            assert!(run.stdout.contains("The model is closed"), "{name}: {}", run.stderr);
        }
    }
}

#[test]
fn a_file_wins_over_a_bundled_name_and_a_slip_is_corrected() {
    Scratch::new().with("jugs", "move(a, b).").run(&["jugs", "path", "a", "b"]).exits(0).prints("a -> b");
    kdsearch(&["bundled", "Hanoy"]).exits(2).complains("`hanoi`");
    kdsearch(&["knight8X8", "path", "1", "2"]).exits(2).complains("`knight8x8`");
}
