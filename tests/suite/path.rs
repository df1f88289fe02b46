//! `path`: the conventions of a rules file, the options, and what is said when something is wrong.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, TIERS, kdsearch};

const LINE: &str = "move(N, M) :- member(D, [-1, 1]), M is N + D.\n";

/// Options are split at spaces.
fn path(rules: &str, options: &str) -> Run {
    Scratch::new().with("t.pl", rules).run(&[vec!["t.pl", "path"], options.split_whitespace().collect()].concat())
}

/// The JSON result, which must be the same on every tier.
fn answer(rules: &str, options: &str) -> Value {
    let answers = TIERS.iter().map(|tier| {
        let mut answer = path(rules, &format!("{options} --json --tier {tier}")).json();
        answer["tier"].take();
        answer
    });
    answers.reduce(|first, other| if first == other { first } else { panic!("{first} and {other}") }).unwrap()
}

#[test]
fn a_path_is_drawn_on_its_board() {
    let run = kdsearch(&["knight4x4", "path", "1", "14"]).exits(0);
    assert_eq!(run.stdout, "1 -> 7 -> 14\n2 moves\n\n  0  .  .  .\n  .  .  1  .\n  .  .  .  .\n  .  2  .  .\n");
}

#[test]
fn the_ends_may_be_negative_or_patterns_or_come_from_the_rules() {
    assert_eq!(answer(LINE, "-2 1.")["path"], json!(["-2", "-1", "0", "1"]));
    let pairs = "move(A/B, C/B) :- C is A + 1.\nmove(A/B, A/C) :- C is B + 2.\nstart(0/0).\ngoal(_/B) :- B > 4.";
    assert_eq!(answer(pairs, "")["moves"], 3);
    assert_eq!(answer(pairs, "-3/4")["moves"], 1);
    assert_eq!(answer(pairs, "-3/4 X/X")["path"][7], "4/4");
    let own_operator = ":- op(200, xfx, on).\nmove(a on b, b on a).";
    Scratch::new().with("t.pl", own_operator).run(&["t.pl", "path", "a on b", "b on a"]).prints("a on b -> b on a");
}

#[test]
fn ends_that_cannot_be_meant_are_refused() {
    path(LINE, "").exits(2).complains("start/1");
    path(LINE, "1").exits(2).complains("goal/1");
    path(LINE, "f(_) 1").exits(2).complains("only TO may be a pattern");
    path("move(a, 'Zerind').", "a Zerind").exits(2).complains("\"'Zerind'\"");
    for square in ["0", "65", "a1"] {
        kdsearch(&["knight8x8", "path", "1", square]).exits(2).complains(&format!("{square} is not on the board"));
    }
}

#[test]
fn the_heuristic_is_given_the_goal_only_where_there_is_one() {
    let rules = |goal| format!("{LINE}{goal}\nheuristic(S, G, H) :- ( var(G) -> H = 0 ; H is abs(G - S) ).");
    assert_eq!(answer(&rules("goal(5)."), "0")["expanded"], 5);
    for goal in ["goal(5). goal(50).", "goal(N) :- N > 4.", "goal(N) :- var(N), repeat, fail ; N == 5."] {
        let blind = answer(&rules(goal), "0 --heuristic zero");
        assert_eq!(answer(&rules(goal), "0"), blind, "{goal}");
    }
}

#[test]
fn a_heuristic_is_chosen_by_name_or_by_file() {
    let rules = format!("{LINE}heuristic(_, _, 0).\nnear(S, H) :- H is abs(5 - S).");
    assert_eq!(answer(&rules, "0 5 --heuristic near")["expanded"], 5);
    path(&rules, "0 5 --heuristic naer").exits(2).complains("no naer/3");
    let scratch = Scratch::new().with("t.pl", rules).with("h.pl", "heuristic(S, H) :- near(S, H).").with("no.pl", "p.");
    let run = scratch.run(&["t.pl", "path", "0", "5", "--heuristic", "h.pl", "--json"]);
    assert_eq!((&run.json()["expanded"], run.stderr.as_str()), (&json!(5), ""));
    scratch.run(&["t.pl", "path", "0", "5", "--heuristic", "no.pl"]).exits(2).complains("no.pl defines no heuristic/3");
    assert_eq!(kdsearch(&["knight8x8", "path", "1", "2", "--heuristic", "knight_heuristic"]).exits(0).stderr, "");
}

#[test]
fn parallel_moves_report_the_one_that_was_taken() {
    let rules = "move(1, 2, slow, 5). move(1, 2, fast, 2). move(1, 2, equal, 2). move(2, 3, on, 0.5).";
    for strategy in ["best-first", "ida"] {
        let found = answer(rules, &format!("1 3 --strategy {strategy}"));
        assert_eq!((&found["actions"], &found["cost"]), (&json!(["fast", "on"]), &json!(2.5)), "{strategy}");
    }
    for strategy in ["greedy", "depth-first"] {
        assert_eq!(answer(rules, &format!("1 3 --strategy {strategy}"))["actions"], json!(["slow", "on"]));
        path(rules, &format!("1 3 --strategy {strategy}")).exits(0).prints("may not be shortest");
    }
}

#[test]
fn an_action_may_hold_variables() {
    assert_eq!(answer("move(1, 2, _, 1). move(2, 3, f(X, _, X), 1).", "1 3")["actions"], json!(["none", "f(A,B,A)"]));
}

#[test]
fn without_a_move_predicate_the_order_of_arguments_is_worked_out() {
    path("road(a, b, 3). road(b, c, 4).", "a c").exits(2).complains("--move 'road(From,To,Cost)'");
    path("move(a, up, b). move(b, up, c).", "a c").exits(2).complains("--move 'move(From,Action,To)'");
    path("go(inc, N, M) :- M is N + 1.", "1 3").exits(2).complains("--move 'go(Action,From,To)'");
    path("road(a, b, 3).", "a b --move road/3").exits(2).complains("--move 'road(From,To,Cost)'");
    path("road(a, b, 3).", "a b --move road(From,To,Km)").exits(0).complains("`Km` is ignored");
    assert_eq!(answer("road(a, b, 3). road(b, c, 4).", "c a --move road(To,From,Cost)")["cost"], 7);
}

#[test]
fn answers_that_no_search_can_use_are_errors() {
    path("move(a, f(_)).", "a b").exits(2).complains("f(_)").complains("t.pl:1");
    for cost in ["-1", "-0.5", "far", "_"] {
        path(&format!("move(a, b, go, {cost})."), "a b").exits(2).complains(&format!("costs {cost}"));
    }
    path("move(a, b). heuristic(b, _, 0).", "a b").exits(2).complains("no answer for heuristic(a,b,_)");
    path("move(1, 2). heuristic(S, G, H) :- H = G - S.", "1 2").exits(2).complains("write `is`");
    path("move(N, M) :- M is 6 // N - 1.", "6 9").exits(2).complains("move(0,_)");
}

#[test]
fn shortest_paths_are_counted_and_listed() {
    assert_eq!(kdsearch(&["knight8x8", "path", "1", "64", "--count", "--json"]).json()["count"], "108");
    for tier in TIERS {
        let run = kdsearch(&["knight8x8", "path", "1", "64", "--all", "--tier", tier]).exits(0);
        assert_eq!(run.stdout.lines().collect::<std::collections::BTreeSet<_>>().len(), 108);
    }
    assert_eq!(answer("move(1, 2).", "1 3 --count")["count"], "0");
    let free_cycle = "move(1, 2, a, 0). move(2, 1, b, 0). move(2, 3, c, 1).";
    path(free_cycle, "1 3 --count").exits(0).prints("cycle");
    assert_eq!(answer(free_cycle, "1 3 --count")["count"], Value::Null);
    assert_eq!(path(free_cycle, "1 3 --all").complains("cycle").stdout, "1 -> 2 -> 3\n");
}

#[test]
fn a_stop_tells_what_is_known_and_which_flag_to_raise() {
    let stopped = answer("move(N, M) :- M is N + 1.", "0 -1 --max-expanded 50");
    assert_eq!(
        (&stopped["outcome"], &stopped["expanded"], &stopped["lower_bound"]),
        (&json!("stopped"), &json!(50), &json!(50))
    );
    path("move(X, Y) :- Y = X + 1.", "1 9 --max-expanded 99").exits(3).complains("1+1+1").complains("write `is`");
    path("move(a, b) :- repeat, fail.", "a b --max-inferences 1e4")
        .exits(3)
        .complains("move/2")
        .complains("--max-inferences");
    path("move(_, N) :- between(1, inf, N).", "0 -1 --max-memory 20M").exits(3).complains("move/2");
    path("move(S, l(S)). move(S, r(S)).", "a b --max-memory 10M").exits(3).complains("--max-memory");
    assert_eq!(path(":- repeat, fail.", "a b --timeout 0.05 --json").exits(3).json()["outcome"], "stopped");
}

#[test]
fn what_the_rules_print_goes_to_stderr_once() {
    let run = path(
        ":- write(loaded), nl.\nmove(N, M) :- M is N + 1, ( M mod 5000 =:= 0 -> write(M) ; true ).",
        "0 20000 --json",
    );
    assert_eq!((&run.json()["moves"], run.stderr.as_str()), (&json!(20000), "loaded\n5000100001500020000"));
}

#[test]
fn a_long_trace_repeats_no_line_when_the_tier_changes() {
    let rules = "move(N, M) :- N < 9000, M is N + 1.\nmove(9000, 5000000000000).\nmove(5000000000000, done).";
    let [engine, auto] = ["engine", "auto"].map(|tier| path(rules, &format!("0 done --trace --tier {tier}")).stdout);
    assert!(engine == auto && engine.matches("Trying").count() == 9002);
}
