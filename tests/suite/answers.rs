//! The kinds of answer that `path` gives besides one path, and places where a search could go wrong unseen.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, TIERS, kdsearch};

const TWO_STARTS: &str = "start(north). start(south). start(north). goal(vault).
move(north, hall). move(hall, stairs). move(stairs, vault). move(south, vault).";

const KING: &str = "move(X/Y, X1/Y1, DX/DY, C) :- member(DX, [-1,0,1]), member(DY, [-1,0,1]), DX/DY \\= 0/0,
    X1 is X + DX, Y1 is Y + DY, between(0, 12, X1), between(0, 12, Y1), C is sqrt(DX*DX + DY*DY).";

#[track_caller]
fn run(rules: &str, arguments: &str) -> Run {
    Scratch::new().with("r.pl", rules).run(&["r.pl"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>())
}

/// The lines of JSON, which must be the same on every tier.
#[track_caller]
fn on_every_tier(rules: &str, arguments: &str) -> Vec<Value> {
    let without_tier = |line: &str| {
        let mut object: Value = serde_json::from_str(line).unwrap();
        object.as_object_mut().unwrap().remove("tier");
        object
    };
    let lines =
        |tier| run(rules, &format!("{arguments} --json --tier {tier}")).stdout.lines().map(without_tier).collect();
    let expected: Vec<Value> = lines("auto");
    TIERS.iter().for_each(|tier| assert_eq!(lines(tier), expected, "{tier}"));
    expected
}

#[test]
fn a_second_start_is_warned_of_or_searched_from() {
    assert_eq!(run(TWO_STARTS, "path --json").complains("south").complains("--all-starts").json()["moves"], 3);
    run(TWO_STARTS, "distances").complains("--all-starts");
    assert_eq!(run(TWO_STARTS, "path north").exits(0).stderr, "");
    assert_eq!(run("start(a). start(a). goal(b). move(a, b).", "path").exits(0).stderr, "");
    assert_eq!(on_every_tier(TWO_STARTS, "path --all-starts")[0]["path"], json!(["south", "vault"]));
    assert_eq!(on_every_tier(TWO_STARTS, "distances --all-starts")[0]["layers"], json!([2, 2, 1]));
    run("start(1). start(2). goal(0). move(N, N).", "path --all-starts").exits(1).prints("the 2 starts");
    run("start(a). start(_). goal(b). move(a, b).", "path --all-starts").exits(2).complains("holds a variable");
    run("start(N) :- between(1, inf, N). goal(0). move(N, N).", "path --all-starts --max-memory 8M").exits(3);
}

#[test]
fn starts_of_other_shapes_and_sizes_are_searched_from() {
    let rules = "start(5). start(far(1)). start(1000000). goal(1000003).
        move(N, M) :- integer(N), N mod 1000 < 500, M is N + 1.  move(far(N), far(M)) :- N < 300, M is N + 1.";
    assert_eq!(on_every_tier(rules, "path --all-starts")[0]["moves"], 3);
    assert_eq!(on_every_tier(rules, "distances --all-starts")[0]["states"], 496 + 300 + 501);
}

#[test]
fn one_part_of_a_path_stands_alone() {
    assert_eq!(kdsearch(&["knight4x4", "path", "1", "16", "--show", "states"]).stdout, "1\n7\n16\n");
    assert_eq!(run("move(a, b, go, 2.5).", "path a b --show actions").stdout, "go\n");
    assert_eq!(run("move(a, b, go, 2.5).", "path a b --show cost").stdout, "2.5\n");
    assert_eq!(run("move(a, b).", "path b a --show cost").exits(1).complains("No path").stdout, "");
    run("move(a, b).", "path a b --show actions").exits(2).complains("no names");
    assert_eq!(
        kdsearch(&["knight4x4", "path", "1", "16", "--all", "--show", "states"]).stdout,
        "1\n7\n16\n\n1\n10\n16\n"
    );
}

#[test]
fn paths_that_tie_in_floats_are_all_found() {
    // Six diagonal moves and six straight ones, in any order.
    assert_eq!(on_every_tier(KING, "path 0/0 12/6 --count")[0]["count"], "924");
    assert_eq!(on_every_tier(KING, "path 0/0 12/6 --on-paths")[0]["on_paths"], 49);
    assert_eq!(on_every_tier(KING, "path 0/0 7/3 --all").len(), 35);
    let apart =
        "move(a, b, x, 0.1). move(b, z, x, 0.2). move(a, z, x, 0.3). move(a, c, x, 0.3). move(c, z, x, 1.0e-7).";
    assert_eq!(on_every_tier(apart, "path a z --count")[0]["count"], "2");
}

#[test]
fn the_best_paths_come_in_order_even_in_an_endless_space() {
    let costs = |lines: Vec<Value>| lines.iter().map(|line| line["cost"].clone()).collect::<Value>();
    let map = "move(a,b,r,1). move(b,d,r,1). move(a,c,r,1). move(c,d,r,2). move(a,d,r,5). move(b,a,r,1).";
    assert_eq!(costs(on_every_tier(map, "path a d --best 5")), json!([2, 3, 5]));
    let plane = "move(X/Y, X1/Y1) :- member(DX/DY, [1/0, 0/1, -1/0, 0/(-1)]), X1 is X + DX, Y1 is Y + DY.";
    assert_eq!(costs(on_every_tier(plane, "path 0/0 1/0 --best 10")), json!([1, 3, 3, 5, 5, 5, 5, 5, 5, 7]));
    let line = "move(N, M) :- M is N + 1 ; M is N - 1.";
    let cut_short = on_every_tier(line, "path 0 2 --best 2 --max-expanded 100");
    assert_eq!((&cut_short[0]["cost"], &cut_short[1]["outcome"]), (&json!(2), &json!("stopped")));
}

#[test]
fn a_dash_sends_a_picture_to_stdout_and_the_rest_to_stderr() {
    let folder = Scratch::new();
    let graph = folder.run(&["roads", "path", "--dot", "-"]).exits(0).complains("cost 29").stdout;
    assert!(graph.starts_with("digraph") && graph.ends_with("}\n"), "{graph}");
    assert!(folder.run(&["knight", "table", "3x4", "0,0", "--svg", "-"]).stdout.trim_end().ends_with("</svg>"));
    folder.run(&["roads", "path", "--dot", "-", "--svg", "-"]).exits(2);
    assert!(!folder.path("-").exists());
}

#[test]
fn path_4_gives_the_cost() {
    run("move(a, b, x, 2). move(b, c, y, 3).", "query path(a,c,P,C)").prints("P = [a,b,c]").prints("C = 5");
    run("move(a, b). path(_, _, mine, 0).", "query path(a,b,P,C)").prints("P = mine");
}

#[test]
fn a_mask_that_is_all_dark_names_the_threshold() {
    let folder = Scratch::new().with("mask.pgm", "P2 3 2 255 0 1 1 1 1 1");
    folder.run(&["knight", "transform", "mask.pgm"]).complains("--threshold");
    let run = folder.run(&["knight", "transform", "mask.pgm", "--threshold", "1", "--json"]);
    assert_eq!((&run.json()["dark"], run.stderr.as_str()), (&json!(1), ""));
}

#[test]
fn an_effect_in_a_cleanup_goal_is_kept() {
    for cleanup in [
        "catch(call_cleanup(throw(oops), assertz(open)), oops, true)",
        "once(call_cleanup(member(_, [1,2]), assertz(open)))",
    ] {
        let rules = format!(":- dynamic open/0. move(a, b) :- {cleanup}. move(b, c) :- open.");
        assert_eq!(run(&rules, "path a c --json").json()["moves"], 2);
    }
    let in_goal = ":- dynamic open/0. move(a, b). move(b, c) :- open. goal(c).
        heuristic(_, 0) :- call_cleanup(member(_, [1,2]), assertz(open)).";
    assert_eq!(run(in_goal, "path a --json").json()["moves"], 2);
}

#[test]
fn confirming_a_path_repeats_no_effect() {
    let rules = ":- dynamic key/0, memo/2. key.
        move(N, M, walk, 1) :- N =\\= 5, M is N + 1.
        move(5, 6, unlock, 2) :- retract(key), write(click).
        heuristic(S, H) :- memo(S, H), !.
        heuristic(S, H) :- H is 10 - S, assertz(memo(S, H)).";
    let run = run(rules, "path 0 10 --json").exits(0);
    assert_eq!((&run.json()["cost"], &run.json()["actions"][5]), (&json!(11), &json!("unlock")));
    assert_eq!(run.stderr.matches("click").count(), 1);
}

#[test]
fn a_path_keeps_the_moves_that_the_search_took() {
    let rules = "move(N, M, slow, 2) :- N < 9, M is N + 1.  move(N, M, fast, 1) :- N < 9, M is N + 1.";
    assert_eq!(on_every_tier(rules, "path 0 3 --strategy depth-first")[0]["cost"], 6);
    assert_eq!(on_every_tier(rules, "path 0 3")[0]["actions"], json!(["fast", "fast", "fast"]));
}

#[test]
fn an_estimate_below_zero_at_the_goal_does_not_cut_the_search_short() {
    let rules = "move(a, g, direct, 10). move(a, b, x, 1). move(b, g, y, 1).
        heuristic(g, -20). heuristic(a, 0). heuristic(b, 0).";
    for strategy in ["best-first", "ida"] {
        assert_eq!(on_every_tier(rules, &format!("path a g --strategy {strategy}"))[0]["cost"], 2);
    }
}

#[test]
fn listing_paths_stops_at_the_time_limit_even_where_none_comes() {
    let rules =
        "move(s, 0, in, 1). move(0, g, out, 1). move(A, B, free, 0) :- integer(A), between(0, 20, B), A \\== B.";
    run(rules, "path s g --all --timeout 0.5").exits(3).complains("time limit");
}
