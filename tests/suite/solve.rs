//! `solve` and `--heuristic derived`, from the outside. The methods themselves are tested in `src/problem/solve`.

use serde_json::Value;

use crate::support::{Run, Scratch, kdsearch};

const SWAPPED: &str = "[2,1,3,4,5,6,7,8,9,10,11,12,13,14,15,0]";
/// Hanoi on four pegs, as the peg of each disc.
const DISCS: &str = "
    move(Old, New) :- shift(Old, New, []).
    shift([P|Rest], [Q|Rest], Seen) :- \\+ memberchk(P, Seen), between(0, 3, Q), \\+ memberchk(Q, [P|Seen]).
    shift([P|Old], [P|New], Seen) :- shift(Old, New, [P|Seen]).";

fn method(run: &Run) -> String {
    run.json()["method"].as_array().unwrap().iter().map(|sentence| sentence.as_str().unwrap()).collect()
}

fn lines(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_bundled_puzzles_cost_what_path_says() {
    for name in ["puzzle8", "puzzle15", "hanoi", "jugs", "river", "roads", "pancakes"] {
        let [solved, searched] = ["solve", "path"].map(|command| kdsearch(&[name, command, "--json"]).exits(0));
        assert_eq!(solved.json()["cost"], searched.json()["cost"], "{name}");
        assert!(!method(&solved).is_empty() && searched.json().get("method").is_none(), "{name}");
    }
}

#[test]
fn a_goal_may_be_a_pattern() {
    let ends = ["[6,1,7,3,9,2,10,4,15,13,11,5,14,0,12,8]", "[1,2,3,4,5,6,7,8,_,_,_,_,_,_,_,_]"];
    let run = kdsearch(&["puzzle15", "solve", ends[0], ends[1], "--heuristic", "zero", "--json"]).exits(0);
    assert_eq!(run.json()["moves"], 27);
}

#[test]
fn a_cube_may_be_given_as_a_scramble() {
    kdsearch(&["cube3", "solve", "[r, u2, f3]", "--show", "actions"]).exits(0).prints("f\nu2\nr3\n");
    assert_eq!(kdsearch(&["cube2", "path", "[r]", "[r, u]", "--json"]).exits(0).json()["actions"][0], "u");
    // A commutator of two faces has order six.
    let six_times = format!("[{}]", ["r,u,r3,u3"; 6].join(","));
    assert_eq!(kdsearch(&["cube3", "solve", &six_times, "--json"]).exits(0).json()["moves"], 0);
    kdsearch(&["cube2", "solve", "[r, x]"]).exits(2).complains("turn");
}

#[test]
fn no_path_comes_with_its_proof() {
    kdsearch(&["puzzle15", "solve", SWAPPED]).exits(1).prints("10,461,394,944,000 arrangements");
    let odd_ring = kdsearch(&["topspin", "solve", "[2,1,3,4,5,6,7,8,9,10,11,12]", "--json"]).exits(1);
    assert!(method(&odd_ring).contains("239,500,800 arrangements"), "{odd_ring:?}");
    kdsearch(&["topspin", "solve", "[1,2,3,4,5,6,7,8,9,10,11,13]"]).exits(1).prints("turn the pieces");
    kdsearch(&["jugs", "solve", "0-0", "1-1"]).exits(1).prints("is not among the");
}

#[test]
fn it_says_when_the_answer_rests_on_the_heuristic_of_the_rules() {
    assert!(method(&kdsearch(&["pancakes", "solve", "--json"]).exits(0)).contains("rests on its"));
    assert!(!method(&kdsearch(&["pancakes", "solve", "--heuristic", "zero", "--json"]).exits(0)).contains("rest"));
}

#[test]
fn rules_with_effects_run_once() {
    let rules = "move(N, M) :- write(N), nl, N < 30000, M is N + 1.";
    let run = Scratch::new().with("r.pl", rules).run(&["r.pl", "solve", "1", "30000", "--show", "cost"]).exits(0);
    assert_eq!((run.stdout.as_str(), run.stderr.lines().filter(|line| *line == "1").count()), ("29999\n", 1));
}

#[test]
fn where_nothing_can_be_derived_it_says_why() {
    let rules =
        Scratch::new().with("r.pl", "move(X-Y, A-B) :- (A is X + 1, B = Y ; A = X, B is Y + 1), A < 300, B < 300.");
    let run = rules.run(&["r.pl", "solve", "0-0", "299-299", "--json"]).exits(0);
    assert!(run.json()["moves"] == 598 && method(&run).contains("256 values"), "{}", method(&run));
    rules
        .run(&["r.pl", "path", "0-0", "2-2", "--heuristic", "derived"])
        .exits(0)
        .complains("no heuristic can be derived");
}

#[test]
fn a_stop_gives_a_true_bound_and_path_points_here() {
    let ends = [0, 3].map(|peg| format!("{:?}", [peg; 16]));
    for (flag, amount, limit) in [("--max-expanded", "60000", "expanded"), ("--max-memory", "6M", "memory")] {
        let run = Scratch::new()
            .with("r.pl", DISCS)
            .run(&["r.pl", "solve", &ends[0], &ends[1], flag, amount, "--json"])
            .exits(3);
        // The fewest moves for sixteen discs are 161.
        assert!(
            run.json()["limit"] == limit && (16..=161).contains(&run.json()["lower_bound"].as_u64().unwrap()),
            "{run:?}"
        );
        assert!(!run.stderr.contains("`solve` in place"), "{run:?}");
    }
    kdsearch(&["puzzle15", "path", SWAPPED, "--max-expanded", "100"]).exits(3).complains("`solve` in place");
}

#[test]
fn a_batch_gives_the_same_costs_on_any_threads() {
    let starts = ["[8,6,7,2,5,4,3,0,1]", "[6,4,7,8,5,0,3,2,1]", "[2,1,3,4,5,6,7,8,0]", "[1,2,3,4,5,6,7,8,0]"];
    let scratch = Scratch::new().with("starts", format!("{}\t\n{}\t{}\n", starts.join("\t\n"), starts[3], starts[0]));
    for threads in ["1", "3"] {
        let run = scratch.run(&[
            "puzzle8",
            "solve",
            "--batch",
            "starts",
            "--heuristic",
            "zero",
            "--threads",
            threads,
            "--json",
        ]);
        let costs: Vec<Option<u64>> = lines(&run.exits(1)).iter().map(|line| line["cost"].as_u64()).collect();
        assert_eq!(costs, [Some(31), Some(31), None, Some(0), Some(31)]);
    }
}

#[test]
fn the_derived_heuristic_serves_path_and_compare() {
    let run =
        kdsearch(&["puzzle8", "compare", "--heuristic", "heuristic", "--heuristic", "derived", "--json"]).exits(0);
    let figures: Vec<&str> =
        run.stdout.split("\"expanded\":").skip(1).map(|rest| rest.split([',', '}']).next().unwrap()).collect();
    let [by_hand, derived] = [figures[0], figures[1]].map(|figure| figure.parse::<u64>().unwrap());
    assert!(derived * 10 < by_hand, "{run:?}");
    let checked = kdsearch(&["pancakes", "check", "--heuristic", "derived", "--json"]).exits(0).json();
    assert_eq!((&checked["complete"], &checked["findings"]), (&true.into(), &Value::Array(Vec::new())));
}

#[test]
fn a_predicate_called_derived_is_the_users_own() {
    let rules = Scratch::new().with("r.pl", "move(a, b). move(b, c). derived(_, 7).");
    rules.run(&["r.pl", "path", "a", "c", "--heuristic", "derived", "--trace"]).exits(0).prints("H=7");
}
