//! `tour`. The searches and arguments themselves are tested beside their code.

use std::collections::BTreeSet;

use crate::support::{Run, Scratch, TIERS, kdsearch};

fn run(rules: &str, arguments: &[&str]) -> Run {
    Scratch::new().with("t.pl", rules).run(&[&["t.pl", "tour"], arguments].concat())
}

fn knight(rows: u32, columns: u32) -> String {
    format!(
        "move(X, Y) :- member(A-B, [1-2, 2-1]), member(S, [1, -1]), member(T, [1, -1]), square(X, R0, C0),
            R is R0 + S * A, C is C0 + T * B, R >= 0, R < {rows}, C >= 0, C < {columns}, Y is R * {columns} + C.
         square(X, R, C) :- R is X // {columns}, C is X mod {columns}.
         board({rows}, {columns})."
    )
}

#[test]
fn a_closed_tour_visits_every_square_by_knights_moves_and_comes_back() {
    let report = run(&knight(30, 30), &["0", "--closed", "--json"]).exits(0).json();
    let path: Vec<i32> =
        report["path"].as_array().unwrap().iter().map(|state| state.as_str().unwrap().parse().unwrap()).collect();
    assert_eq!((path[0], path[900], &report["moves"]), (0, 0, &900.into()));
    assert_eq!(path.iter().collect::<BTreeSet<_>>().len(), 900);
    assert!(path.windows(2).all(|step| ((step[0] / 30 - step[1] / 30) * (step[0] % 30 - step[1] % 30)).abs() == 2));
}

#[test]
fn every_tier_finds_the_same_tour() {
    let tour = |tier| run(&knight(12, 9), &["0", "--tier", tier]).exits(0).stdout;
    let usual = tour("auto");
    TIERS.iter().for_each(|tier| assert_eq!(tour(tier), usual));
}

#[test]
fn tours_are_counted() {
    assert_eq!(run(&knight(5, 5), &["0", "--count", "--json"]).exits(0).json()["count"], "304");
    run(&knight(5, 6), &["0", "--count", "--closed"]).exits(0).prints("16 closed tours of 30 states");
    let none = run(&knight(4, 4), &["0", "--count", "--json"]).exits(1).json();
    assert_eq!((&none["outcome"], &none["count"]), (&"unreachable".into(), &"0".into()));
}

#[test]
fn a_no_is_explained() {
    run(&knight(3, 3), &["0"]).exits(1).prints("row 1, column 1");
    run(&knight(7, 7), &["0", "--closed"]).exits(1).prints("25 of the start's and 24 of the other");
    run(&knight(7, 7), &["1"]).exits(1).prints("24 of the start's and 25 of the other");
    run(&knight(4, 50), &["0", "--closed"]).exits(1).prints("do not join");
    run("move(a, b). move(b, c). move(c, b). move(a, c).", &["a", "--closed"])
        .exits(1)
        .prints("no moves lead back from b");
}

#[test]
fn without_a_board_it_covers_the_reachable_states_and_names_its_moves() {
    let rules = "move(a, b, on, 2). move(b, c, on, 5). move(b, c, cheap, 1). move(a, c, skip, 1). move(x, a, in, 1).";
    run(rules, &["a"]).exits(0).prints("covers the 3 states");
    let report = run(rules, &["a", "--json"]).json();
    assert_eq!((&report["actions"], &report["cost"]), (&["on", "cheap"].into(), &3.into()));
}

#[test]
fn a_limit_is_not_a_no() {
    let stopped = kdsearch(&["knight8x8", "tour", "1", "--count", "--max-expanded", "9999", "--json"]);
    assert_eq!(stopped.exits(3).complains("--max-expanded").json()["outcome"], "stopped");
    run("move(N, M) :- M is N + 1.", &["0", "--max-expanded", "100"]).exits(3);
}

#[test]
fn a_tour_is_drawn() {
    let scratch = Scratch::new();
    scratch.run(&["knight8x8", "tour", "1", "--closed", "--svg", "tour.svg"]).exits(0).prints("64 moves");
    assert!(scratch.read("tour.svg").contains("A closed tour of 64 states"));
}
