//! Rules with goals that wait, constraints, tables, modules and `=>`: compiled where their values are known, and else not.

use fastrand::Rng;

use super::{agree, agree_on_generated};

fn expression(random: &mut Rng, variables: &[&str], depth: usize) -> String {
    match random.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => format!("({})", random.i8(-3..6)),
        1 | 2 => variables[random.usize(..variables.len())].to_owned(),
        3 => format!("abs({})", expression(random, variables, depth - 1)),
        _ => {
            let name = random.choice(["+", "+", "-", "-", "*", "//", "div", "mod", "rem", "min", "max"]).unwrap();
            format!(
                "{name}({}, {})",
                expression(random, variables, depth - 1),
                expression(random, variables, depth - 1)
            )
        }
    }
}

/// A test of any of the variables.
fn test(random: &mut Rng, variables: &[&str]) -> String {
    let [one, other] = [(); 2].map(|()| variables[random.usize(..variables.len())]);
    match random.u8(..10) {
        0 | 1 => format!("dif({one}-1, {other}-{})", expression(random, variables, 0)),
        2 => format!("[{one}, {other}] ins -2..7"),
        3 => format!("all_distinct([{one}, {other}, 3])"),
        4 => format!("freeze({one}, {one} =\\= 2)"),
        _ => {
            let relation = random.choice(["#\\=", "#\\=", "#<", "#>", "#=<", "#>="]).unwrap();
            format!("{} {relation} {}", expression(random, variables, 2), expression(random, variables, 1))
        }
    }
}

fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut text = ":- use_module(library(clpfd)). start(1-2). goal(5-5).\n".to_owned();
    for _ in 0..3 {
        let value = format!("({}) mod 9", expression(&mut random, &["A", "B"], 2));
        let equation = random.choice(["C #= @", "@ #= C + 1", "2 - C #= @"]).unwrap().replace('@', &value);
        // Now and then a test comes before its variable is known.
        let early = if random.u8(..12) == 0 { test(&mut random, &["A", "C"]) } else { test(&mut random, &["A", "B"]) };
        text += &format!("move(A-B, B-C) :- {early}, {equation}, {}.\n", test(&mut random, &["A", "B", "C"]));
    }
    text + "move(A-B, C-A) :- C #= (A + B + 1) mod 7."
}

#[test]
fn tiers_agree_on_generated_constraints() {
    agree_on_generated(40, program);
}

#[test]
fn constraints_on_known_values_compile_whole() {
    let rules = ":- use_module(library(clpfd)). start(1-1). goal(8-8).
        move(R-C, R1-C1) :- member(A-B, [1-2, 2-1, -1-2, 2-(-1), -2-(-1)]), R1 #= R + A, C #= C1 - B,
            [R1, C1] ins 1..8, dif(R1-C1, 4-4), R1 + C1 #\\= 7, step(R1, Kind), Kind == plain.
        step(5, Kind) => Kind = wall.
        step(_, Kind) => Kind = plain.";
    let report = agree(rules, 100).expect("it compiles");
    assert!(report.native && report.reason.is_none());
}

#[test]
fn tabled_and_waiting_moves_stay_in_the_engine() {
    let moves = [
        ":- table move/2. move(N, M) :- N < 9, M is N + 1. move(N, M) :- N < 9, M is N + 1.",
        ":- table best(_, min). best(N, M) :- member(D, [2, 1]), M is N + D. move(N, M) :- best(N, M).",
        "move(N, M) :- dif(D, 3), member(D, [3, 2, 1]), M is N + D.",
        "move(N, M) :- limit(1, dif(D, 3)), member(D, [3, 2]), M is N + D.",
    ];
    for rules in moves {
        assert!(agree(&format!("start(0). goal(9). {rules}"), 20).is_none(), "{rules}");
    }
}

#[test]
fn modules_mean_the_same_to_compiled_code() {
    let rules = "start(0-1). goal(9-9).
        :- meta_predicate(m:twice(2, ?, ?)).
        step(X, Y) :- Y is (X + 1) mod 10.
        m:(step(X, Y) :- Y is (X + 3) mod 10).
        m:(twice(G, X, Z) :- call(G, X, Y), call(G, Y, Z)).
        m:(pair(1, a)). m:(pair(2, b)).
        m:(next(A-B, C-D) :- maplist(step, [A, B], [C, D])).
        m:(next(A-B, C-A) :- setof(K, V^pair(K, V), Ks), member(K1, Ks), G = step(B, B1), G, C is (B1 + K1) mod 10).
        m:(next(A-B, B-C) :- findall(Y, step(A, Y), [Z]), twice(step, Z, C), \\+ step(C, 0)).
        n:(next(A-B, B-C) :- step(A, C)).
        move(S, T) :- m:next(S, T) ; call(n:next, S, T).
        move(A-B, A-C) :- m:twice(user:step, B, C).";
    assert!(agree(rules, 100).is_some_and(|report| report.native));
}
