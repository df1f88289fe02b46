//! `check`: each kind of finding, and silence on rules that are right.

use serde_json::{Value, json};

use crate::support::{ROOT, Run, Scratch, TIERS, kdsearch};

pub fn run(rules: &str, arguments: &[&str]) -> Run {
    Scratch::new().with("t.pl", rules).run(&[&["t.pl", "check"], arguments].concat())
}

pub fn report(rules: &str, arguments: &[&str]) -> Value {
    run(rules, &[arguments, &["--json"]].concat()).json()
}

/// Each finding's kind and line, and its count if it has one.
pub fn findings(rules: &str, arguments: &[&str]) -> Vec<String> {
    let brief = |finding: &Value| {
        let count = finding.get("count").map(|count| format!(" x{count}")).unwrap_or_default();
        format!("{}:{}{count}", finding["kind"].as_str().unwrap(), finding["line"])
    };
    report(rules, arguments)["findings"].as_array().unwrap().iter().map(brief).collect()
}

pub const NONE: [&str; 0] = [];
pub const LINE: &str = "move(N, M) :- N < 9, M is N + 1.\nmove(N, M) :- N > 0, M is N - 1.\n";

#[test]
fn every_bundled_file_is_clean() {
    for entry in std::fs::read_dir(format!("{ROOT}/rules")).unwrap() {
        let path = entry.unwrap().path();
        let (file, text) = (path.to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let defines = |head: &str| text.lines().any(|line| line.starts_with(head));
        let name = path.file_stem().unwrap().to_str().unwrap();
        let data = crate::data::sample_for(name);
        let arguments: &[&str] = match (defines("move("), defines("start(") || !data.is_empty()) {
            (true, true) => &[file, "check"],
            (true, false) => &[file, "check", "1"],
            (false, _) => &["knight8x8", "check", "1", "--heuristic", file],
        };
        let report = kdsearch(&[arguments, data, &["--max-expanded", "300", "--json"]].concat()).exits(0).json();
        assert_eq!(json!(crate::data::faults(name, &report)), json!([]), "{file}");
    }
}

#[test]
fn a_finding_shows_the_line_the_smallest_counterexample_the_count_and_a_repair() {
    run(&format!("{LINE}twice(N, G, H) :- H is 2 * abs(N - G).\n"), &["0", "9", "--heuristic", "twice"])
        .exits(1)
        .prints("error: inadmissible: at 8, twice says 2, but 8 -> 9 takes 1 move (one of 9 states)")
        .prints("t.pl:3")
        .prints("divide it by 2")
        .prints("1 error and 1 warning in 10 states and 18 moves.");
}

#[test]
fn costs_and_one_way_moves_decide_what_is_admissible() {
    let moves = "move(a, b, x, 2.5).\nmove(b, z, y, 0).\nmove(z, a, w, 1).\nmove(a, z, v, 9).\nmove(a, trap, u, 1).\n";
    let with = |estimate| {
        format!("{moves}heuristic(a, {estimate}).\nheuristic(b, 0).\nheuristic(z, 0).\nheuristic(trap, 99).")
    };
    assert_eq!(findings(&with(2.5), &["a", "z"]), NONE);
    assert_eq!(findings(&with(2.6), &["a", "z"]), ["inadmissible:6 x1", "inconsistent:6 x1"]);
    run(&with(2.6), &["a", "z"]).prints("a -> b -> z costs 2.5");
}

#[test]
fn every_tier_gives_the_same_findings() {
    let rules = format!("{LINE}move(7, 2).\nmove(N, 0) :- N > 9.\nheuristic(N, G, H) :- H is abs(N - G).");
    for tier in TIERS {
        let expected = ["inadmissible:5 x4", "never-fires:4", "one-way:3 x1", "inconsistent:5 x1"];
        assert_eq!(findings(&rules, &["0", "0", "--tier", tier]), expected, "{tier}");
    }
}

#[test]
fn rounding_is_no_overestimate() {
    let rules = "move(N, M, step, 0.1) :- N < 30, M is N + 1.\nheuristic(N, G, H) :- H is (G - N) / 10.0.";
    assert_eq!(findings(rules, &["0", "30"]), NONE);
}

#[test]
fn goals_may_be_patterns_or_tests() {
    let rules = format!("{LINE}goal(N) :- N mod 4 =:= 3.\nheuristic(N, H) :- H is abs(N - 7).");
    assert_eq!(findings(&rules, &["0"]), ["inadmissible:4 x5"]);
    let rules = "move(N-_, M-a) :- N < 3, M is N + 1.\nheuristic(N-_, G-_, H) :- H is G - N + 1.";
    run(rules, &["0-b", "3-_"]).exits(1).prints("at 3-a, the heuristic says 1, but that is a goal (one of 4 states)");
}

#[test]
fn a_heuristic_can_fail_in_three_ways() {
    let with = |rule: &str| findings(&format!("{LINE}{rule}"), &["0", "9"]);
    assert_eq!(with("heuristic(N, _, 0) :- N > 2."), ["heuristic-fails:3 x3"]);
    assert_eq!(with("heuristic(9, _, 0) :- !.\nheuristic(N, G, H) :- H = G - N."), ["heuristic-fails:4 x9"]);
    assert_eq!(with("heuristic(N, _, H) :-\n H is 0 // (N - 4)."), ["heuristic-fails:4 x1"]);
}

#[test]
fn only_answers_that_differ_are_ambiguous() {
    let with = |rule: &str| findings(&format!("{LINE}{rule}"), &["0", "9", "--max-inferences", "100000"]);
    assert_eq!(with("heuristic(N, _, 1) :- N < 2.\nheuristic(_, _, 0)."), ["heuristic-ambiguous:3 x2"]);
    assert_eq!(with("heuristic(_, _, H) :- between(1, 500, K), H is K // 500."), ["heuristic-ambiguous:3 x10"]);
    assert_eq!(with("heuristic(_, _, 0).\nheuristic(_, _, 0.0)."), NONE);
    assert_eq!(with("heuristic(_, _, 0) :- repeat."), NONE);
    assert_eq!(with("heuristic(_, _, 0).\nheuristic(_, _, 1) :- repeat, fail."), NONE);
}

#[test]
fn a_hole_in_a_successor_is_traced_to_its_clause_and_the_rest_is_still_checked() {
    let rules = "move(p(N, K), p(M, K)) :- N < 3, M is N + 1.\nmove(p(N, Kind), p(0, Knid)) :- N > 1.\n";
    assert_eq!(findings(rules, &["p(0,a)"]), ["non-ground:2 x2", "singleton:2"]);
    assert_eq!(report(rules, &["p(0,a)"])["states"], 4);
}

#[test]
fn undefined_predicates_are_found_whether_or_not_they_run() {
    let rules = "move(N, M) :- N < 3, M is N + 1.\nmove(N, M) :- N > 2,\n ( N > 5 -> maplist(setp, [N], [M]) ; M = 0 ).\nstep(1, 2).";
    assert_eq!(findings(rules, &["0"]), ["undefined:3"]);
    run(rules, &["0"]).exits(1).prints("setp/2").prints("did you mean step/2");

    let rules = "move(N, M) :- N < 3, M is N + 1.\nmove(2, M) :- jump(M).\nheuristic(_, H) :- guess(H).";
    assert_eq!(findings(rules, &["0", "3"]), ["undefined:2", "undefined:3"]);
    assert_eq!(report(rules, &["0", "3"])["complete"], false);
    assert_eq!(findings("move(0, M) :- G =.. [jump, M], G.", &["0"]), ["undefined:1"]);

    let made = ":- dynamic wall/1.\nmove(0, 1) :- \\+ wall(1), assertz(seen(0)), seen(_).";
    assert_eq!(findings(made, &["0"]), NONE);
}

#[test]
fn a_start_without_moves_is_a_fault_unless_it_is_the_goal() {
    let rules = "move(p(N), p(M)) :- N < 3, M is N + 1.";
    assert_eq!(findings(rules, &["0", "p(3)"]), ["no-moves:1 x1"]);
    assert_eq!(findings(rules, &["p(3)", "p(3)"]), NONE);
    run(&format!("{rules}\nunsafe(_)."), &["p(0)"]).exits(1).prints("unsafe/1");
}

#[test]
fn a_rule_that_never_fires_is_found_behind_a_wrapper_too() {
    let steps = "step(N, M) :- N < 9, M is N + 1.\nstep(N, 0) :- N > 20.\n";
    assert_eq!(findings(&format!("{steps}move(A, B) :- step(A, B), B \\= 7."), &["0"]), ["never-fires:2"]);
    assert_eq!(findings(steps, &["0", "--move", "step(From, To)"]), ["never-fires:2"]);
    assert_eq!(findings(steps, &["0", "--move", "step(From, To)", "--max-expanded", "5"]), NONE);
    assert_eq!(findings("move(a, b).\nmove(isle, light).", &["a"]), NONE);
    assert_eq!(findings("move([a|T], [b|T]).\nmove([x|T], [x|U]) :- move(T, U).", &["[x,a]"]), NONE);
}

#[test]
fn moves_that_are_mostly_one_way_are_meant() {
    let with_gaps = |gaps| format!("move(N, M) :- N < 30, M is N + 1.\nmove(N, M) :- N > {gaps}, M is N - 1.");
    assert_eq!(findings(&with_gaps(7), &["0"]), ["one-way:1 x7"]);
    assert_eq!(findings(&with_gaps(8), &["0"]), NONE);
}

#[test]
fn pieces_that_cross_the_board_by_right_do_not_wrap() {
    let piece = |rows, columns, jumps: &str| {
        let rules = format!(
            "move(X, Y) :- {jumps}, member(S, [1, -1]), member(T, [1, -1]), R is X // {columns} + S * A, \
             C is X mod {columns} + T * B, R >= 0, R < {rows}, C >= 0, C < {columns}, Y is R * {columns} + C."
        );
        findings(&rules, &["0", "--board", &format!("{rows}x{columns}"), "--first", "0"])
    };
    let queen = "between(1, 8, K), member(A-B, [0-K, K-0, K-K])";
    for (rows, columns) in [(8, 8), (3, 8), (8, 3), (2, 2), (7, 5)] {
        for jumps in [queen, "member(A-B, [0-1, 1-0, 1-1])", "member(A-B, [1-2, 2-1, 0-1, 1-0])"] {
            assert_eq!(piece(rows, columns, jumps), NONE, "{rows}x{columns}: {jumps}");
        }
    }
    assert_eq!(piece(9, 5, "member(A-B, [2-3, 3-2])"), NONE);
    let torus = "move(X, Y) :- member(D, [1, 7]), ( Y is X // 8 * 8 + (X + D) mod 8 ; Y is (X + 8 * D) mod 64 ).";
    assert_eq!(findings(torus, &["0", "--board", "8x8", "--first", "0"]), NONE);
}

#[test]
fn the_rules_own_board_is_used_however_it_is_numbered() {
    let king = "move(X, Y) :- member(D, [1, -1, 5, -5]), Y is X + D, between(0, 19, Y).\n";
    let by_rows = format!("{king}board(4, 5).\nsquare(S, R, C) :- R is S // 5, C is S mod 5.");
    run(&by_rows, &["0"]).exits(1).prints("5 -> 4 jumps across the board").prints("column first").prints("at least 1");
    let by_columns = format!("{king}board(5, 4).\nsquare(S, R, C) :- C is S // 5, R is S mod 5.");
    assert_eq!(findings(&by_columns, &["0"]), ["wraps-edge:1 x6"]);
    assert_eq!(findings(LINE, &["1", "--board", "1x9"]), ["off-board:2 x1"]);
    run(LINE, &["0", "--board", "1x10"]).exits(2).complains("--first");
}

#[test]
fn a_partial_check_says_so_and_reports_only_what_it_has_proved() {
    let endless = "move(N, M) :- member(D, [1, -1]), M is N + D.\nmove(N, 0) :- N > 5000.\n";
    let arguments = ["0", "1000000", "--max-expanded", "1000"];
    let right = format!("{endless}heuristic(N, G, H) :- H is abs(N - G).");
    let partial = report(&right, &arguments);
    assert_eq!((&partial["complete"], &partial["findings"]), (&json!(false), &json!([])));
    run(&right, &arguments).exits(0).prints("partial").prints("--max-expanded");

    let rules = "move(N, M) :- member(D, [1, -1]), M is N + D.\nheuristic(N, G, H) :- H is abs(N - G) + 1.";
    run(rules, &arguments).exits(1).prints("at 1000000, the heuristic says 1, but that is a goal");
    run(&format!("{rules}\ngoal(1000000)."), &["0", "--max-expanded", "1000"]).exits(1).prints("1 too high");
}

#[test]
fn rules_that_raise_or_loop_end_the_check() {
    run("move(N, M) :- M is N + Stride.", &["0"]).exits(2).complains("Stride");
    run("move(X, Y) :- move(Y, X), true.", &["a", "--max-inferences", "10000"]).exits(1).prints("move/2");
}

#[test]
fn a_table_of_wrong_estimates_does_not_flood_the_report() {
    let table: String = (0..=50).map(|state| format!("heuristic({state}, {}).\n", 2 * (50 - state))).collect();
    let report = report(&format!("move(N, M) :- N < 50, M is N + 1.\n{table}"), &["0", "50"]);
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == "inadmissible");
    let counts: Vec<_> = findings.map(|finding| finding["count"].as_u64().unwrap()).collect();
    assert_eq!((counts.len(), counts.iter().sum()), (21, 50));
}
