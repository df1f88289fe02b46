//! The textbook strategies, `--steps`, `--html`, walls and `draw_state/2`. The tests in `playground/` play the page.

use serde_json::{Value, json};

use crate::support::{Scratch, TIERS, kdsearch};

const DETOUR: &str = "move(a,b,lane,1). move(b,c,lane,1). move(a,c,pass,9). heuristic(b,99) :- !. heuristic(_,0).";

/// A closed room of two squares lies at the bottom right.
const MAZE: &str = r#"
    row(0, "..#.."). row(1, "....."). row(2, "..###"). row(3, "..#..").
    board(4, 5). square(R-C, R, C). start(0-0). goal(0-4).
    move(R-C, S-D) :- member(A/B, [0/1, 1/0, 0/(-1), -1/0]), S is R + A, D is C + B, D >= 0, row(S, Row), sub_atom(Row, D, 1, _, '.').
"#;

fn steps(arguments: &[&str]) -> Vec<Value> {
    let scratch = Scratch::new();
    scratch.run(&[arguments, &["--steps", "s.jsonl"]].concat()).exits(0);
    scratch.read("s.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn record(page: &str) -> Value {
    let record = page.split_once(r#"id="replay">"#).unwrap().1.split_once("</script>").unwrap().0;
    serde_json::from_str(record).unwrap()
}

#[test]
fn each_textbook_name_heeds_what_it_should() {
    let scratch = Scratch::new().with("r.pl", DETOUR);
    for (strategy, cost) in [("bfs", 9), ("iddfs", 9), ("dijkstra", 2), ("astar", 9), ("dfs", 2)] {
        let found = scratch.run(&["r.pl", "path", "a", "c", "--strategy", strategy, "--json"]).exits(0).json();
        assert_eq!(found["cost"], cost, "{strategy}");
    }
    scratch.run(&["r.pl", "path", "a", "c", "--strategy", "bfs"]).prints("may not be the cheapest");
}

#[test]
fn compare_runs_a_blind_strategy_once_and_the_others_with_each_heuristic() {
    let words = "puzzle8 compare [4,1,3,7,2,6,5,0,8] --strategy bfs --strategy astar --heuristic misplaced --heuristic heuristic --json";
    let compared = kdsearch(&words.split(' ').collect::<Vec<_>>()).exits(0).json();
    let row = |result: &Value| json!([result["strategy"], result["heuristic"], result["moves"]]);
    let rows: Value = compared["results"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, json!([["bfs", "zero", 7], ["astar", "misplaced", 7], ["astar", "heuristic", 7]]));
}

#[test]
fn a_step_has_its_parent_its_values_and_what_it_queued() {
    let queued = json!([{"state": "mill", "g": 12, "h": 14, "f": 26}, {"state": "castle", "g": 14, "h": 17, "f": 31}]);
    let second = json!({"step": 2, "state": "market", "g": 5, "h": 20, "f": 25, "parent": "harbour", "queued": queued});
    assert_eq!(steps(&["roads", "path"])[1], second);
    let rounds = steps(&["roads", "path", "--strategy", "ida"]);
    assert_eq!(json!([rounds[0]["bound"], rounds[0]["beyond"][0]["f"], rounds[1]["bound"]]), json!([24, 25, 25]));
}

#[test]
fn the_steps_are_those_of_the_trace_on_every_tier() {
    for strategy in ["astar", "bfs", "dfs", "greedy", "ida", "iddfs"] {
        let search = ["knight8x8", "path", "2", "15", "--heuristic", "knight_heuristic", "--strategy", strategy];
        let trace = kdsearch(&[&search[..], &["--trace"]].concat()).stdout;
        for tier in TIERS {
            let steps = steps(&[&search[..], &["--tier", tier]].concat());
            let line = |step: &Value| {
                format!("Trying {} Depth = {} H={}\n", step["state"].as_str().unwrap(), step["g"], step["h"])
            };
            assert!(trace.starts_with(&(steps.iter().map(line).collect::<String>() + "The solution")), "{strategy}");
        }
    }
}

#[test]
fn walls_are_the_squares_that_no_move_enters() {
    let scratch = Scratch::new().with("m.pl", MAZE);
    let board = scratch.run(&["m.pl", "path", "--svg", "p.svg", "--html", "p.html"]).exits(0).stdout;
    assert!(board.ends_with("  .  .  #  #  #\n  .  .  #  .  .\n"), "{board}");
    assert_eq!(record(&scratch.read("p.html"))["board"]["walls"], json!([[0, 2], [2, 2], [2, 3], [2, 4], [3, 2]]));
    scratch.run(&["m.pl", "distances", "--svg", "d.svg"]).exits(0);
    for file in ["p.svg", "d.svg"] {
        assert!(scratch.read(file).contains(r#"d="M2 0h1v1h-1zM2 2h3v1h-3zM2 3h1v1h-1z""#), "{file}");
    }
}

#[test]
fn a_board_shows_its_own_numbers_and_the_explored_region() {
    let scratch = Scratch::new();
    scratch.run(&["knight8x8", "path", "1", "18", "--strategy", "bfs", "--svg", "p.svg"]).exits(0);
    let svg = scratch.read("p.svg");
    assert!(svg.contains(">64<") && svg.contains(r#"opacity="0.4" d="M0 0h1v1h-1z""#), "{svg}");
}

#[test]
fn looking_for_walls_repeats_no_effect_and_ends() {
    let noisy = "board(1, 9). square(N, 0, N). move(N, M) :- write(from(N)), M is N + 1.";
    let looping = "board(1, 9). square(N, 0, N). move(N, M) :- ( N > 3 -> move(N, M) ; M is N + 1 ).";
    let scratch = Scratch::new().with("noisy.pl", noisy).with("looping.pl", looping);
    assert_eq!(scratch.run(&["noisy.pl", "path", "0", "2"]).exits(0).stderr.trim(), "from(0)from(1)");
    scratch.run(&["looping.pl", "path", "0", "2"]).exits(0).prints("  0  1  2  .  .");
}

#[test]
fn every_picture_draws_a_state_as_its_rules_do() {
    let scratch = Scratch::new().with("r.pl", "move([A,B,C], [C,A,B]). draw_state([A,B,C], [[A,B], [C,'<&']]).");
    let files = ["--svg", "p.svg", "--dot", "p.dot", "--html", "p.html", "--color", "always"];
    let run = scratch.run(&[&["r.pl", "path", "[p,q,r]", "[r,p,q]"], &files[..]].concat()).exits(0);
    run.prints("p  q      r  p\nr  <&     q  <&\n");
    for file in ["p.svg", "p.dot"] {
        assert!(scratch.read(file).contains(">q<") && scratch.read(file).contains(">&lt;&amp;<"), "{file}");
    }
    assert_eq!(record(&scratch.read("p.html"))["states"][0]["drawing"], json!([["p", "q"], ["r", "<&"]]));
}

#[test]
fn the_bundled_puzzles_draw_every_state() {
    for rules in ["hanoi", "jugs", "pancakes", "puzzle8", "puzzle15", "river"] {
        let scratch = Scratch::new();
        scratch.run(&[rules, "path", "--max-expanded", "30", "--html", "p.html"]);
        let record = record(&scratch.read("p.html"));
        assert!(record["states"].as_array().unwrap().iter().all(|state| state["drawing"].is_array()), "{rules}");
    }
}

#[test]
fn another_use_of_the_name_draw_state_costs_only_a_warning() {
    for body in ["write(S-X)", "X = S", "X is S + 1", "draw_state(S, X)"] {
        let scratch = Scratch::new().with("r.pl", format!("move(a, b). draw_state(S, X) :- {body}."));
        let run = scratch.run(&["r.pl", "path", "a", "b", "--svg", "p.svg"]).exits(0);
        assert_eq!(run.stderr.matches("draw_state/2 did not draw a").count(), 1, "{}", run.stderr);
        assert!(scratch.read("p.svg").contains(">b<"));
    }
}

#[test]
fn a_page_stays_small_when_states_or_successors_explode() {
    let doubling = "start(a). goal(z). move(S, f(S, S)).";
    let bushy = "start(0). goal(7). move(0, N) :- between(1, 60000, N).";
    for (rules, limit) in [(doubling, "40"), (bushy, "2")] {
        let scratch = Scratch::new().with("r.pl", rules);
        scratch.run(&["r.pl", "path", "--max-expanded", limit, "--html", "p.html"]).exits(3);
        assert!(scratch.read("p.html").len() < 100_000);
    }
}
