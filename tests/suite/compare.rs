//! `compare`.

use serde_json::Value;

use crate::support::{Run, Scratch};

const RULES: &str = "\
move(s, a, x, 1).  move(s, b, y, 2).  move(s, c, y, 1).  move(a, g, z, 3).  move(b, g, w, 3).
heuristic(S, H) :- member(S-H, [s-4, a-3, b-3, c-9, g-0]).
high(S, H) :- ( S == a -> H = 50 ; H = 0 ).
";

fn run(arguments: &[&str]) -> Run {
    let scratch = Scratch::new().with("t.pl", RULES).with("h.pl", "heuristic(_, _, 1).");
    scratch.run(&[&["t.pl"], arguments].concat())
}

fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

#[test]
fn by_default_it_sets_the_rules_own_heuristic_beside_zero() {
    let report = run(&["compare", "s", "g", "--json"]).exits(0).json();
    assert_eq!(column(&report, "heuristic"), Value::from(["zero", "heuristic"]));
    assert_eq!(column(&report, "expanded"), Value::from([4, 2]));
    assert_eq!(report["results"][1]["branching"].as_f64().map(|factor| (factor * 1e6).round()), Some(1e6));
}

#[test]
fn each_row_is_what_path_gives() {
    let choices = ["high", "h.pl", "zero", "heuristic"];
    let flags = choices.map(|choice| ["--heuristic", choice]).concat();
    let report = run(&[&["compare", "s", "g", "--json"], &flags[..]].concat()).exits(0).json();
    for (choice, result) in choices.iter().zip(report["results"].as_array().unwrap()) {
        let path = run(&["path", "s", "g", "--json", "--heuristic", choice]).json();
        for field in ["cost", "moves", "expanded"] {
            assert_eq!(result[field], path[field], "{choice}: {field}");
        }
    }
    assert_eq!(column(&report, "above_best"), Value::from([true, false, false, false]));
    run(&[&["compare", "s", "g"], &flags[..]].concat()).prints("* 5").prints("* above the best cost, 4");
}

#[test]
fn a_search_that_stops_keeps_its_row_and_the_others() {
    let stopped = run(&["compare", "s", "g", "--max-expanded", "3", "--json"]).exits(3).complains("--max-expanded");
    assert_eq!(column(&stopped.json(), "outcome"), Value::from(["stopped", "found"]));
    run(&["compare", "g", "s"]).exits(1).prints("no path");
    run(&["compare", "s", "g", "--heuristic", "zero", "--heuristic", "hihg"]).exits(2).complains("hihg");
}
