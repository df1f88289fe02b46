//! `check` and `path` on the mistakes that people make, and on correct rules that look like them.

use crate::check::{LINE, NONE, findings, report, run};
use crate::support::{ROOT, Scratch, kdsearch};

const FEW: [&str; 2] = ["--max-inferences", "100000"];

fn path(rules: &str, arguments: &[&str]) -> crate::support::Run {
    Scratch::new().with("t.pl", rules).run(&[&["t.pl", "path"], arguments].concat())
}

#[test]
fn arithmetic_that_is_only_built_is_traced_to_its_goal() {
    for (rules, start, line) in [
        ("move(N, M) :-\n N < 9,\n M = N + 1.", "0", 3),
        ("move(N, N - 1) :- N > 0.", "5", 1),
        ("move(X-Y, (X-1)-Y) :- X > 0.", "5-5", 1),
        ("move(X-Y, U-Y) :- X > 0,\n U = X - 1.", "5-5", 2),
        ("move(s(M, left), s(N, right)) :- other(M, N).\nother(M, N) :- N = 3 - M.", "s(1,left)", 2),
        ("move([R, C], [R, D]) :- D = C * 2.", "[1,1]", 1),
        ("move(X, Y) :- R is X // 8, C is X mod 8,\n Y = (R + 1) * 8 + C.", "0", 2),
        ("move(N, M) :- N < 900, M is N + 1.\nmove(900, M) :- K = 900, M = K + 1.", "0", 2),
    ] {
        let found = findings(rules, &[start]);
        assert!(found.len() == 1 && found[0].starts_with(&format!("unevaluated:{line} ")), "{rules}: {found:?}");
        run(rules, &[start]).exits(1).prints("`is`").prints("partial");
    }
}

#[test]
fn pairs_and_expressions_that_are_meant_are_left_alone() {
    for (rules, start) in [
        ("move(X-Y, P) :- X < 4, U is X + 1, P = U-Y.", "3-4"),
        ("move(N, P) :- integer(N), P = N-0.\nmove(A-B, A-C) :- B < 3, C is B + 1.", "3"),
        ("move([A, B], [B, A]).\nmove([A-B, 0], [B-A, 0]).", "[1-2,0]"),
        ("move(0, 3/4).\nmove(A/B, B/A).", "0"),
        ("move([A, B|Rest], [E|Rest]) :- ( E = A + B ; E = A * B ).", "[1,2,3]"),
        ("move(N, M) :- Sum = N + 1, M is Sum, M < 5.", "0"),
    ] {
        assert_eq!(findings(rules, &[start]), NONE, "{rules}");
    }
}

#[test]
fn a_call_without_end_is_an_error_that_names_its_predicate() {
    let join = "join([], L, L).\njoin(A, B, C) :- A = [H|T], join(T, B, D), C = [H|D].\n";
    for (rules, culprit) in [
        ("move(A, B) :- move(A, B).", "move/2"),
        ("move(a, b).\nmove(A, B) :- move(A, C), move(C, B).", "move/2"),
        ("road(a, b).\nroad(X, Y) :- road(Y, X).\nmove(X, Y) :- road(X, Y).", "road/2"),
        (&format!("{join}move(S, S) :- join(_, [_], [S])."), "join/3"),
        ("move(a, b).\nunsafe(S) :- bad(S).\nbad(S) :- bad(S).", "bad/1"),
        ("move(a, b).\ngoal(S) :- goal(S).", "goal/1"),
        ("move(a, b).\nheuristic(S, G, H) :- heuristic(G, S, H).", "heuristic/3"),
    ] {
        let checked = run(rules, &[&["a"], &FEW[..]].concat()).exits(1).prints("no-end").prints(&format!(" {culprit}"));
        assert!(checked.stdout.contains("partial") && !checked.stdout.contains('$'), "{}", checked.stdout);
    }
    run("move(A, B) :- move(A, B), true, A = B.", &["a", "--max-memory", "4M"]).exits(1).prints("no-end");
}

#[test]
fn moves_that_change_when_asked_again_are_impure_and_a_memo_table_is_not() {
    for rules in [
        ":- dynamic at/1.\nat(0).\nmove(_, N) :- retract(at(P)), N is (P + 1) mod 7, assertz(at(N)).",
        ":- dynamic seen/1.\nmove(N, M) :- N < 500, M is N + 1, \\+ seen(M), assertz(seen(M)).",
        "move(_, M) :- M is random(1000000) mod 1000.",
        ":- dynamic used/0.\nmove(N, M) :- N < 500, M is N + 1.\nmove(400, 0) :- \\+ used, assertz(used).",
    ] {
        run(rules, &["0"]).exits(1).prints("impure").prints("the state's term");
    }
    let memo =
        ":- dynamic known/2.\nnext(N, M) :- known(N, M), !.\nnext(N, M) :- M is (N + 3) mod 7, assertz(known(N, M)).";
    assert_eq!(findings(&format!("{memo}\nmove(N, M) :- next(N, M)."), &["0"]), NONE);
    assert_eq!(findings("move(_, M) :- random_permutation([0, 1, 2], All), member(M, All).", &["0"]), NONE);
}

#[test]
fn what_a_search_ignores_is_a_finding_of_check_and_one_warning_of_path() {
    for (rules, ignored) in [
        ("move(0, 1, lane, 5).\nmove(X, Y) :- move(X, Y, _, _).", "move/4"),
        ("move(1, 2, lane, 5).\nmove(0, 1).", "move/4"),
        ("mvoe(1, 2).\nmove(0, 1).", "mvoe/2"),
        ("move(1, 2, up).\nmove(0, 1).", "move/3"),
        ("huristic(_, _, 1).\nmove(0, 1).", "huristic/3"),
        ("heuristic(_, 0).\nheuristic(_, _, 0).\nmove(0, 1).", "heuristic/2"),
        ("safe(0).\nmove(0, 1).", "safe/1"),
        ("unsafe(0, 1).\nmove(0, 1).", "unsafe/2"),
    ] {
        assert_eq!(findings(rules, &["0", "1"]), ["ignored:1"], "{rules}");
        let warned = path(rules, &["0", "1"]).exits(0).complains(ignored);
        assert_eq!(warned.stderr.matches("warning:").count(), 1, "{}", warned.stderr);
    }
    assert_eq!(findings("start(0).\nstart(1).\nmove(0, 1).", &[]), ["ignored:2"]);
}

#[test]
fn helpers_and_drivers_with_like_names_are_not_called_ignored() {
    for rules in [
        "move(X, Y) :- move(X, 0, Y, _Rest), true.\nmove(0, 0, 1, none).",
        "move(0, 1, up, 1).\nmove(X, Y) :- move(X, Y, _, _).",
        "move(0, 1).\nmoves(S, All) :- findall(N, move(S, N), All).\nmove2(1, 2).\nlove(a, b).",
        "move(X, Y) :- move(X, _, Y), safe(Y).\nmove(0, up, 1).\nsafe(1).",
        "move(0, 1).\nmove(A, B, C) :- move(A, B), move(B, C).",
    ] {
        assert_eq!(findings(rules, &["0", "1"]), NONE, "{rules}");
        assert_eq!(path(rules, &["0", "1"]).exits(0).stderr, "");
    }
}

#[test]
fn a_negative_cost_that_the_search_never_meets_is_still_named() {
    let table: String = (10..3000).map(|town| format!("road({town}, 0, 1).\n")).collect();
    for rules in [
        "move(a, b, x, 3).\nmove(a, c, y, 5).\nmove(c, b, z, -4).".into(),
        format!("road(a, b, 3).\n{table}road(c, b, -4).\nmove(A, B, go, Km) :- road(A, B, Km)."),
        "move(a, b, x, 3).\nmove(c, b, z, Cost) :- Cost = -4.".into(),
    ] {
        path(&rules, &["a", "b"]).exits(0).complains("the cost -4");
    }
    let heights = "place(a, -4).\nplace(b, 2).\nmove(a, b, go, C) :- place(a, H), place(b, K), C is K - H.";
    assert_eq!(path(heights, &["a", "b"]).exits(0).stderr, "");
    let from_data = Scratch::new().with("roads.csv", "a,b,3\na,c,5\nc,b,-4\n");
    from_data.run(&["graph", "path", "a", "b", "--facts", "edge=roads.csv"]).complains("-4");
}

#[test]
fn a_cut_that_hides_moves_is_found_and_one_that_chooses_is_not() {
    assert_eq!(findings("move(A, B) :- member(D, [1, 2]), B is A + D, B < 6, !.", &["0"]), ["ignored:1 x4"]);
    run("move(A, B) :- member(D, [1, 2]), !, B is A + D, B < 6.", &["0"]).prints("this cut hides the move 0 -> 2");
    let early = "move(N, M) :- N < 9, !, M is N + 1.\nmove(N, M) :- N > 0, M is N - 1.";
    run(early, &["0"]).prints("this cut hides the move 1 -> 0 of line 2");
    for rules in [
        "move(N, M) :- N mod 2 =:= 0, M is N // 2, !.\nmove(N, M) :- M is 3 * N + 1.",
        "move(6, 5) :- !.\nmove(N, M) :- member(D, [1, -1]), M is N + D, M >= 0.",
        "move(N, M) :- member(K, [10, 20]), N < K, !, member(D, [1, 2]), M is K + D.",
        "move(N, M) :- N > 3, !, M is N - 1.\nmove(N, M) :- N > 0, M is N // 2.",
    ] {
        assert_eq!(findings(rules, &["6"]), NONE, "{rules}");
    }
}

#[test]
fn a_goal_that_is_not_reached_is_explained() {
    let stacks = "move([], [a]).\nmove([a], [b, a]).\n";
    run(&format!("{stacks}goal([a, b])."), &["[]"]).exits(0).prints("[b,a] differs from it only in order");
    run(&format!("{LINE}unsafe(9)."), &["0", "9"]).prints("goal-unreached").prints("unsafe/1 holds for the goal");
    let turn = run("move([A, B, C], [B, C, A]).", &["[1,2,3]", "[2,1,3]"]).prints("goal-unreached");
    assert!(!turn.stdout.contains("order"), "{}", turn.stdout);
    assert_eq!(findings(LINE, &["0", "9", "--max-expanded", "3"]), NONE);
}

#[test]
fn squares_that_are_not_reached_are_counted_without_the_walls() {
    assert_eq!(findings(LINE, &["0", "--board", "1x13", "--first", "0"]), ["unreached:null x3"]);
    assert_eq!(findings(&format!("{LINE}unsafe(9)."), &["0", "--board", "1x10", "--first", "0"]), NONE);
    let maze = "board(2, 2).\nsquare(R/C, R, C).\nwall(1, 1).\n\
                move(R/C, S/D) :- member(S/D, [0/0, 0/1, 1/0, 1/1]), abs(R - S) + abs(C - D) =:= 1, \\+ wall(S, D).";
    assert_eq!(findings(maze, &["0/0"]), NONE);
    run(&maze.replace("1/1]", "0/2]"), &["0/0"]).prints("0/1 -> 0/2 leaves the 2x2 board");
    run(&maze.replace("board(2,", "board(3,"), &["0/0"]).prints("2 of the squares of the 3x2 board: 2/0, 2/1");
}

#[test]
fn a_wrap_is_found_where_the_clause_makes_no_other_jump_but_not_on_a_cylinder() {
    let board = ["--board", "8x8", "--first", "0"];
    let capture = "move(S, T) :- T is S - 8, T >= 0.\nmove(S, T) :- T is S - 9, T =:= 23.";
    run(capture, &[&["32"], &board[..]].concat()).exits(1).prints("32 -> 23 jumps across the board");
    let cylinder = "move(S, T) :- S mod 8 > 0, T is S - 1.\nmove(S, T) :- S mod 8 =:= 0, T is S + 7.\n\
                    move(S, T) :- T is S + 8, T < 64.";
    assert_eq!(findings(cylinder, &[&["0"], &board[..]].concat()), NONE);
}

#[test]
fn a_wrong_offset_is_one_way_and_a_push_in_sokoban_is_not() {
    let knight = std::fs::read_to_string(format!("{ROOT}/examples/course/moves.pl")).unwrap();
    run(&knight.replace("From + 17", "From + 16"), &["1"]).prints("1 -> 17 cannot be undone");
    for puzzle in ["tests/data/styles/sokoban.pl", "tests/data/styles/taxi.pl"] {
        let checked = kdsearch(&[puzzle, "check", "--max-expanded", "3000", "--json"]).json();
        assert_eq!(checked["findings"], serde_json::json!([]), "{puzzle}");
    }
}

#[test]
fn a_start_without_moves_names_the_goal_that_fails() {
    let comma = "move(X, Y) :- step(X, Y).\nstep(X, Y) :-\n Y is X + 1,\n Y is X - 1.";
    assert_eq!(findings(comma, &["1"]), ["no-moves:4 x1"]);
    run(comma, &["1"]).exits(1).prints("`2 is 1-1` fails").prints("with `;`");
    run("move(X, Y) :- Y == X + 1.", &["1"]).exits(1).prints("gives a variable no value");
    run("move(X, X) :- X < 9.", &["1"]).exits(1).prints("only lead back to itself");
}

#[test]
fn a_clause_that_never_fires_is_told_why() {
    let steps = "step(N, M) :- N < 9, M is N + 1.\n";
    for (rest, reason) in [
        ("step(N, 50) :- N > 2.\nmove(A, B) :- step(A, B), B < 20.", "the goals after its call reject every answer"),
        ("step(N, 50) :- N > 2.\nmove(A, B) :- step(A, B).\nunsafe(50).", "unsafe/1 holds for every state"),
        ("step(N, 0) :- N > 2,\n N < 1.\nmove(A, B) :- step(A, B).", "never gets past `N < 1` on line 3"),
        ("step(p(N), N).\nmove(A, B) :- step(A, B).", "its head fits no state"),
        ("step(_, _) :- !, fail.\nstep(N, 0) :- N > 2.\nmove(A, B) :- step(A, B).", "a cut above"),
    ] {
        run(&format!("{steps}{rest}"), &["0"]).prints("never-fires").prints(reason);
    }
}

#[test]
fn the_verdict_says_what_was_not_examined() {
    let all_clear = |rules: &str, arguments: &[&str]| run(rules, arguments).exits(0).stdout.contains("No faults found");
    assert!(all_clear(LINE, &["0"]));
    assert!(!all_clear(LINE, &["0", "--max-expanded", "5"]));
    assert!(!all_clear(&format!("{LINE}:- fail."), &["0"]));
    run(LINE, &["0"]).prints("give --board");
    run(&format!("{LINE}far(N, G, H) :- H is 9 * abs(N - G)."), &["0", "9"]).prints("give --heuristic far");
    run(&format!("{LINE}h(0, 99).\nh(9, 0)."), &["0", "9"]).prints("give --heuristic h.");
    let notes = &report(&format!("{LINE}height(0, 7).\nheight(9, 4)."), &["0", "9", "--board", "1x10", "--first", "0"])
        ["notes"];
    assert_eq!(notes, &serde_json::json!([]));
}

#[test]
fn a_cost_that_is_dropped_in_the_goal_of_the_moves_gives_one_error_and_says_so() {
    let roads: String = (0..30).map(|town| format!("road({town}, {}, 10).\n", town + 1)).collect();
    let estimates: String = (0..=30).map(|town| format!("heuristic({town}, {}).\n", 10 * (30 - town))).collect();
    let (rules, arguments) = (roads + &estimates, ["0", "30", "--move", "road(From,To,_)"]);
    assert_eq!(findings(&rules, &arguments).len(), 2);
    run(&rules, &arguments).exits(1).prints("write `Cost` there");
}

#[test]
fn an_error_shows_the_users_goal_and_nothing_round_it() {
    let failed = run("move(N, M) :- M is 6 // N - 1.", &["6"]).exits(2).complains("the search was calling move(0,_)");
    assert!(!failed.stderr.contains("catch"), "{}", failed.stderr);
}

#[test]
fn a_clause_that_reuses_its_variable_makes_no_move_and_one_that_waits_is_meant() {
    let reused = format!("{LINE}move(N, N) :- Step is min(N, 2), N is N - Step.");
    assert_eq!(findings(&reused, &["0"]), ["never-fires:3"]);
    run(&reused, &["0"]).prints("a new value needs a new variable");
    let waiting = "move(0, 1, go, 1).\nmove(N, N, wait, Cost) :- Cost is N + 1.\nmove(N, N, stay, 1) :- N > 0.";
    assert_eq!(findings(waiting, &["0"]), NONE);
}

#[test]
fn an_unsafe_test_that_rules_nothing_out_is_reported() {
    for test in ["unsafe(s(N)) :- N > 5.", "unsafe(N) :- N > 5, N < 3.", "unsafe('7')."] {
        assert_eq!(findings(&format!("{LINE}{test}"), &["0"]), ["never-fires:3"], "{test}");
    }
    assert_eq!(findings(&format!("{LINE}unsafe(N) :- N > 5."), &["0"]), NONE);
    assert_eq!(findings("move(A, B) :- B is A + 1, \\+ unsafe(B).\nunsafe(3).", &["0"]), NONE);
}

#[test]
fn a_guard_on_the_state_before_the_move_is_found_by_its_dead_ends() {
    let rules = "move(A, B) :- member(D, [1, -1]), B is A + D, between(1, 4, A).";
    assert_eq!(findings(rules, &["1"]), ["one-way:1 x2"]);
    run(rules, &["1"]).prints("the state before the move");
    assert_eq!(findings(&format!("{rules}\ngoal(0).\ngoal(5)."), &["1"]), NONE);
}

#[test]
fn a_next_state_in_another_form_is_found_unless_something_reads_it() {
    let rules = |next: &str| format!("move(s(A, B), s(C, B)) :- A < 3, C is A + 1.\nmove(s(A, 0), {next}).\n");
    for next in ["state(A, 1)", "s(A-1)"] {
        assert_eq!(findings(&rules(next), &["s(0,0)"]), ["one-way:2 x4"], "{next}");
    }
    for reader in ["move(t(3, B), s(3, B)).", "goal(t(3, _))."] {
        assert_eq!(findings(&(rules("t(A, 1)") + reader), &["s(0,0)"]), NONE, "{reader}");
    }
}

#[test]
fn a_fact_that_misses_its_table_is_ignored() {
    let rules = |last: &str| format!("move(A, B) :- road(A, B).\nroad(a, b).\nroad(b, c).\nroad(c, d).\n{last}");
    for last in ["raod(d, e).", "road(d-e).", "road(d, e, 5)."] {
        assert_eq!(findings(&rules(last), &["a"]), ["ignored:5"], "{last}");
    }
    for last in ["road2(d, e).", "rail(d, e).", "road(A) :- road(A, _).", "road(d).\nshow :- road(_)."] {
        assert_eq!(findings(&rules(last), &["a"]), NONE, "{last}");
    }
}

#[test]
fn a_partial_check_says_where_numbers_grow_without_a_bound() {
    let steps = "move(X/Y, U/V) :- member(A/B, [0/1, 1/0, 0/(-1), -1/0]), U is X + A, V is Y + B";
    let notes = |rules: &str| run(rules, &["0/0", "--max-expanded", "4000"]).exits(0).stdout;
    assert!(notes(&format!("{steps}.")).contains("still growing"));
    assert!(!notes(&format!("{steps}, abs(U) < 30, abs(V) < 30.")).contains("still growing"));
    let tiles = kdsearch(&["puzzle15", "check", "--heuristic", "zero", "--max-expanded", "2000"]).prints("partial");
    assert!(!tiles.stdout.contains("still growing"));
}

#[test]
fn a_start_that_is_not_sorted_as_the_moves_sort_is_told_so() {
    let rules = "move(Lit, Next) :-\n between(1, 4, Lamp),\n \
                 ( select(Lamp, Lit, Rest) -> true ; Rest = [Lamp|Lit] ), sort(Rest, Next).";
    run(rules, &["[2,1]"]).prints("the way back leads to [1,2], which differs only in order");
    assert_eq!(findings(rules, &["[1,2]"]), NONE);
}

#[test]
fn a_test_that_cannot_fail_as_written_is_reported() {
    let rules = |test: &str| format!("wall(2). room(2-0). holds(open(2)).\nmove(X, Y) :- X < 5,\n {test}.");
    for test in [
        "\\+ wall(X + 1), Y is X + 1",
        "Y is X + 1, not(room(s(Y, 0)))",
        "Y is X + 1, \\+ wall(\"2\")",
        "Y \\== 2, Y is X + 1",
        "2-X \\== Y-1, Y is X + 1",
    ] {
        assert_eq!(findings(&rules(test), &["0"]), ["never-fires:3"], "{test}");
    }
    for test in [
        "Y is X + 1, \\+ wall(Y)",
        "Y is X + 1, \\+ room(Y-0), \\+ wall(9), \\+ holds(locked(Y))",
        "Y is X + 1, Y \\== 99",
        "f(Y, X) \\== f(Y, 3), Y is X + 1",
        "Y is X + 1, \\+ member(s(Y), [])",
    ] {
        assert_eq!(findings(&rules(test), &["0"]), NONE, "{test}");
    }
    let walk = |wall: &str| {
        let rules = format!("move(C, D) :- D is C + 1, cell(0, D, Sign), Sign \\= {wall}.");
        Scratch::new().with("t.pl", rules).with("g.txt", "..#.").run(&["t.pl", "--grid", "g.txt", "check", "0"])
    };
    walk("\"#\"").prints("rules nothing out").prints("single quotes");
    walk("'#'").prints("No faults found");
}

#[test]
fn a_cost_that_nothing_calls_is_ignored_and_is_no_heuristic() {
    let rules = format!("{LINE}cost(N, M, C) :- C is N + M.");
    assert_eq!(findings(&rules, &["0", "3"]), ["ignored:3"]);
    assert!(!run(&rules, &["0", "3"]).stdout.contains("--heuristic"));
    path(&rules, &["0", "3"]).complains("--move 'move(From,To), cost(From,To,Cost)'");
    let costed = path(&rules, &["0", "3", "--move", "move(From,To), cost(From,To,Cost)"]).prints("cost 9");
    assert_eq!(costed.stderr, "");
}

#[test]
fn a_float_beside_the_equal_integer_is_no_all_clear() {
    let rules = |factor| format!("move(N, M) :- N < 9, M is N + 1.\nmove(N, M) :- N < 5, M is N * {factor}.");
    run(&rules("2.0"), &["1"]).prints("mixed-numbers: 2 and 2.0 are different states");
    run(&rules("2"), &["1"]).prints("No faults found");
}
