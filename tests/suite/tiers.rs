//! Searches whose states surprise the native tier, and rules that it must leave to the engine.

#![cfg(feature = "native")]

use crate::support::{Run, Scratch};

fn run(rules: &str, arguments: &str, tier: &str) -> Run {
    let words: Vec<&str> = ["t.pl"].into_iter().chain(arguments.split(' ')).chain(["--tier", tier]).collect();
    Scratch::new().with("t.pl", rules).run(&words)
}

/// Holds every tier to the engine's whole output, and gives the tier that `auto` ends on.
fn same_on_every_tier(rules: &str, arguments: &str) -> String {
    let arguments = format!("{arguments} --json");
    let [engine, auto, native] = ["engine", "auto", "native"].map(|tier| run(rules, &arguments, tier));
    for other in [&auto, &native] {
        assert_eq!(other.stdout.replace("\"native\"", "\"engine\""), engine.stdout, "{}", other.stderr);
        assert_eq!((other.code, &other.stderr), (engine.code, &engine.stderr));
    }
    assert_eq!(engine.code, 0, "{}", engine.stderr);
    auto.json()["tier"].as_str().unwrap().into()
}

const COUNTER: &str = "move(N, M) :- integer(N), N < 9000, M is N + 1.\n";

#[test]
fn a_small_search_stays_in_the_engine_and_a_large_one_is_compiled() {
    assert_eq!(same_on_every_tier(COUNTER, "path 0 1500"), "engine");
    assert_eq!(same_on_every_tier(COUNTER, "path 0 9000"), "native");
}

#[test]
fn late_values_atoms_and_shapes_are_never_cut_short() {
    for late in ["-7000000000000", "9223372036854775807", "unseen", "2.5", "\"text\"", "f([1,2],g)", "[]"] {
        let rules = format!("move(9000, {late}).\nmove({late}, end(1)) :- !.\n{COUNTER}");
        assert_eq!(same_on_every_tier(&rules, "path 0 end(1)"), "native", "{late}");
    }
}

#[test]
fn states_that_outgrow_every_layout_go_to_the_engine() {
    let rules = "move(N-L, M-L) :- N < 9000, M is N + 1.\nmove(9000-L, 9000-[K|L]) :- length(L, K), K < 300.";
    same_on_every_tier(rules, "distances 0-[]");
}

#[test]
fn a_start_beyond_the_integers_of_compiled_code_is_no_refusal() {
    same_on_every_tier("move(N, M) :- M is N // 3.", "path 9000000000000000000 0");
}

#[test]
fn states_that_only_grow_send_the_search_back_to_the_engine() {
    for tier in ["auto", "native"] {
        let stopped = run("move(X, Y) :- Y = X + 1.", "path 1 0 --max-expanded 100000 --json", tier).exits(3);
        assert_eq!(stopped.json()["tier"], "engine");
    }
}

#[test]
fn a_late_cost_ends_the_search_by_layers() {
    let rules =
        "move(N, M, up, 1) :- N < 9000, M is N + 1.\nmove(8000, 9000, leap, 1500).\nmove(8500, 9000, hop, 0.5).";
    assert_eq!(run(rules, "path 0 9000 --json", "auto").json()["cost"], 8500.5);
    same_on_every_tier(rules, "path 0 9000");
}

#[test]
fn slots_that_were_distinct_may_come_to_repeat() {
    let rules = "
        move([A, B, C]-N, [B, C, A]-M) :- N < 9000, M is N + 1.
        move([A, _, C]-9000, [A, A, C]-9001).
        move([A, A, _]-9001, [0, 0, 0]-9002).";
    same_on_every_tier(rules, "path [0,1,2]-0 _-9002");
}

#[test]
fn ida_makes_the_same_search_beyond_its_table() {
    // The last heuristic is sometimes a float, and the last move sometimes too large for compiled code.
    for (estimate, extra) in [
        ("H is 0", ""),
        ("H is N mod 2", ""),
        ("( N mod 1001 =:= 0 -> H = 0.5 ; H = 0 )", ""),
        ("H = 0", "move(N, _) :- N mod 997 =:= 5, 1 << 62 < N."),
    ] {
        let rules = format!(
            "move(N, M) :- between(1, 8, K), M is N * 8 + K ; M is (N - 1) // 8.\n{extra}\nheuristic(N, _, H) :- integer(N), {estimate}."
        );
        assert_eq!(same_on_every_tier(&rules, "path 0 299000 --strategy ida"), "native");
    }
}

#[test]
fn a_trace_is_written_once_however_often_the_search_starts() {
    let rules = format!("move(9000, far).\n{COUNTER}");
    let [engine, auto] = ["engine", "auto"].map(|tier| run(&rules, "path 0 far --trace", tier).exits(0).stdout);
    assert!(engine == auto && engine.lines().count() > 18_000);
}

#[test]
fn effects_happen_once_and_in_order() {
    let late_move = format!("move(8000, _) :- writeln(here), fail.\n{COUNTER}");
    assert_eq!(same_on_every_tier(&late_move, "path 0 9000"), "engine");
    let heuristic =
        format!("{COUNTER}move(9000, far).\nheuristic(N, _, 0) :- ( N == 10 ; N == 8000 ) -> writeln(N) ; true.");
    assert_eq!(same_on_every_tier(&heuristic, "path 0 far"), "native");
    let goal = format!("{COUNTER}goal(N) :- N >= 8000, N mod 500 =:= 0, writeln(N), N = 9000.");
    assert_eq!(same_on_every_tier(&goal, "path 0"), "native");
}

#[test]
fn moves_see_what_the_heuristic_asserts() {
    let rules = format!(
        ":- dynamic open/1.\n{COUNTER}move(N, 20000) :- open(N).\nheuristic(N, _, 0) :- N == 5000 -> assertz(open(6000)) ; true."
    );
    assert_eq!(run(&rules, "path 0 20000 --json", "auto").exits(0).json()["moves"], 6001);
}

#[test]
fn the_goal_in_the_way_is_named() {
    let rules = "move(N, M) :-\n    M is N + 1,\n    nb_setval(last, M).";
    run(rules, "path 0 9", "native").exits(2).complains("t.pl:3").complains("nb_setval/2");
    run(rules, "path 0 9 --stats", "auto").exits(0).complains("t.pl:3").complains("nb_setval/2");
}

#[test]
fn the_moves_are_compiled_where_the_heuristic_is_not() {
    let rules = format!("{COUNTER}heuristic(N, _, H) :-\n    number_codes(N, Digits), length(Digits, L), H is 4 - L.");
    let found = run(&rules, "path 0 9000 --stats --json", "auto").exits(0).complains("heuristic runs in the engine");
    assert_eq!(found.complains("t.pl:3").json()["tier"], "native");
}

#[test]
fn qualified_calls_reach_the_same_predicate_on_every_tier() {
    let calls = [
        ("lists:member(D, [1, 2])", 3000),
        ("call(lists:member(D), [1, 2])", 3000),
        ("M = lists, G = member(D, [1, 2]), M:G", 3000),
        ("user:lists:member(D, [1, 2])", 3000),
        ("lists:user:member(D, [1, 2])", 6000),
        ("member(D, [1, 2])", 6000),
    ];
    for (call, moves) in calls {
        let rules = format!("member(X, [X|_]).\nmove(N, Next) :- N < 6000, {call}, Next is N + D.");
        for tier in ["engine", "native"] {
            assert_eq!(run(&rules, "path 0 6000 --json", tier).json()["moves"], moves, "{call} on {tier}");
        }
    }
}

#[test]
fn large_tables_of_one_name_in_two_modules_stay_apart() {
    let steps = |size: u32| (0..1100).map(|from| format!("step({from}, {}).\n", from + size)).collect::<String>();
    let rules = format!(":- use_module(far).\nmove(A, C) :- step(A, B), far:step(B, C).\n{}", steps(1));
    let scratch = Scratch::new().with("far.pl", format!(":- module(far, []).\n{}", steps(9))).with("t.pl", rules);
    assert_eq!(scratch.run(&["t.pl", "path", "0", "1000", "--json", "--tier", "native"]).json()["moves"], 100);
}

#[test]
fn each_line_of_a_batch_has_the_derived_heuristic_of_its_own_goal() {
    let ring = "move(N, M) :- member(D, [-1, 1, 7, -7]), M is (N + D) mod 60.";
    let scratch = Scratch::new().with("t.pl", ring).with("pairs", "0\t30\n5\t50\n0\t45\n");
    let [engine, native] = ["engine", "native"].map(|tier| {
        scratch.run(&["t.pl", "path", "--batch", "pairs", "--heuristic", "derived", "--json", "--tier", tier]).exits(0)
    });
    assert_eq!(native.stdout.replace("\"native\"", "\"engine\""), engine.stdout);
}

#[test]
fn counting_without_end_passes_the_integers_of_compiled_code() {
    let rules = "move(0, yes) :- between(2305843009213693950, inf, X), X - 2305843009213693950 > 5, !.";
    same_on_every_tier(rules, "path 0 yes");
}
