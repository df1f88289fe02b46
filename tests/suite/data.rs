//! `--grid`, `--facts` and `--header`, and the bundled rules that need them.

use pathfinding::prelude::{bfs, dijkstra};
use serde_json::Value;

use crate::support::{Scratch, TIERS, command, finish, kdsearch};

const FERRIES: &str = "edge=examples/data/ferries.csv";

/// The data, and the ends, with which to run the bundled rules of this name.
pub fn sample_for(name: &str) -> &'static [&'static str] {
    match name {
        "maze" => &["--grid", "examples/data/maze.txt"],
        "sokoban" => &["--grid", "examples/data/level.txt"],
        "octile" => &["--grid", "examples/data/harbour.map", "1-1", "6-14"],
        "graph" => &["--facts", FERRIES, "Ardlow"],
        _ => &[],
    }
}

/// The findings of a report on bundled rules, but for that about Sokoban's pushes, which truly cannot be undone.
pub fn faults(name: &str, report: &Value) -> Vec<Value> {
    let is_push = |finding: &&Value| name == "sokoban" && finding["kind"] == "one-way";
    report["findings"].as_array().unwrap().iter().filter(|finding| !is_push(finding)).cloned().collect()
}

#[test]
fn data_answers_as_the_same_facts_do_in_a_file() {
    let rows = ["1,a,2.5", "1,b,1", "2,a,2", "b,b,b", "9000000000,a,1"].repeat(3);
    let facts: String = rows.iter().map(|row| format!("row({row}).\n")).collect();
    let scratch = Scratch::new().with("t.csv", rows.join("\n")).with("none.pl", ":- dynamic row/3.");
    let scratch = scratch.with("facts.pl", format!(":- dynamic row/3.\n{facts}"));
    for goal in [
        "row(1, X, Y)",
        "row(X, a, 2.5) ; row(X, _, 2.0) ; row(f(X), _, _) ; row(\"b\", X, _)",
        "row(X, X, Y) ; row(X, Y, X)",
        "row(9000000000, X, _), !",
        "clause(row(X, b, Y), Body)",
        "predicate_property(row(_, _, _), number_of_clauses(N)), current_predicate(row/A)",
        "row(X, b, _), assertz(row(new, b, X)), fail ; row(new, _, X)",
        "row(1, X, _), retract(row(_, a, Y))",
        "abolish(row/3), catch(row(_, _, _), error(E, _), true)",
        "listing(row/3)",
    ] {
        let written = scratch.run(&["facts.pl", "query", goal, "--all"]).exits(0);
        let loaded = scratch.run(&["none.pl", "--facts", "row=t.csv", "query", goal, "--all"]).exits(0);
        assert_eq!(loaded.stdout, written.stdout, "{goal}");
    }
}

#[test]
fn the_users_own_clauses_replace_data_or_join_it() {
    let scratch = Scratch::new().with("t.csv", "a,1").with("own.pl", "row(b, 2).");
    let scratch = scratch.with("both.pl", ":- multifile row/2.\nrow(b, 2).");
    let all = |rules| scratch.run(&[rules, "--facts", "row=t.csv", "query", "findall(X, row(X, _), All)"]).exits(0);
    all("own.pl").prints("[b]").complains("replaces the facts of row/2 from t.csv");
    assert_eq!(all("both.pl").prints("[a,b]").stderr, "");
    scratch.run(&["--facts", "is=t.csv", "query", "true"]).exits(2).complains("built in");
}

#[test]
fn a_name_in_the_data_needs_no_quotes() {
    let run = kdsearch(&["graph", "--facts", FERRIES, "path", "Ardlow", "Great Skerry", "--json"]).exits(0);
    assert_eq!(run.json()["cost"], 82.5);
    finish(&mut command(&["graph", "--facts", FERRIES, "path", "--batch", "-"]), "Culver Sound\tArdlow\n")
        .exits(0)
        .prints("\t55\t");
}

#[test]
fn rules_without_their_data_say_what_to_pass() {
    for (name, option) in [("maze", "--grid"), ("octile", "--grid"), ("sokoban", "--grid"), ("graph", "--facts edge=")]
    {
        kdsearch(&[name, "path", "1-1", "2-2"]).exits(2).complains(option);
    }
    let scratch = Scratch::new().with("own.pl", "move(R, C) :- cell(R, C, _).").with("edges.pl", "edge(a, b).");
    scratch.run(&["own.pl", "path", "1", "2"]).exits(2).complains("--grid");
    scratch.run(&["graph", "--with", "edges.pl", "path", "a", "b"]).exits(0);
    scratch.run(&["graph", "--facts", "edges.csv", "path"]).exits(2).complains("edge=edges.csv");
}

#[test]
fn standard_input_goes_to_one_option_or_else_to_directives() {
    finish(&mut command(&["maze", "--grid", "-", "path"]), "S.\n#E\n").exits(0).prints("2 moves");
    finish(&mut command(&["maze", "--grid", "-", "path", "--batch", "-"]), "SE\n").exits(2).complains("only once");
    let scratch = Scratch::new().with("t.pl", ":- read(Fact), assertz(Fact).");
    finish(command(&["t.pl", "distances", "a", "--list"]).current_dir(scratch.folder()), "move(a, b).").prints("b");
}

#[test]
fn a_picture_is_a_grid_of_dark_and_light() {
    let scratch = Scratch::new().with("p.pbm", "P1\n3 2\n0 1 0\n1 0 0\n").with("letters", "BMW\nP1X\n");
    let cells = |file| scratch.run(&["--grid", file, "query", "forall(cell(_, _, Sign), write(Sign))", "-q"]).stdout;
    assert_eq!([cells("p.pbm"), cells("letters")], [".#.#..", "BMWP1X"]);
}

#[test]
fn the_tiers_expand_the_same_states_of_a_large_network() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut edge = |number: usize| {
        let to = if number.is_multiple_of(9) { 0 } else { random.usize(..2000) };
        format!("{},{to},{}\n{to},{},{}.5\n", number % 2000, random.u8(..9), number % 2000, random.u8(..9))
    };
    let scratch = Scratch::new().with("e.csv", (0..4000).map(&mut edge).collect::<String>());
    for command in [&["path", "5", "1999"][..], &["distances", "5", "--list"]] {
        let answer = |tier| {
            let run = scratch.run(&[&["graph", "--facts", "edge=e.csv", "--json", "--tier", tier], command].concat());
            run.exits(0).stdout.replace(tier, "")
        };
        assert!(TIERS.iter().all(|tier| answer(tier) == answer("engine")), "{command:?}");
    }
}

#[test]
fn mazes_and_maps_match_an_independent_search() {
    const SIDE: i32 = 40;
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut signs: Vec<u8> = (0..SIDE * SIDE).map(|_| if random.u8(..5) == 0 { b'#' } else { b'.' }).collect();
        (signs[0], signs[(SIDE * SIDE - 1) as usize]) = (b'.', b'.');
        let is_free =
            |row, col| [row, col].iter().all(|at| (0..SIDE).contains(at)) && signs[(row * SIDE + col) as usize] == b'.';
        let steps = |&(row, col): &(i32, i32)| {
            let around = (-1..=1).flat_map(move |down| (-1..=1).map(move |across| (row + down, col + across)));
            around
                .filter(move |&(to_row, to_col)| {
                    is_free(to_row, to_col) && is_free(row, to_col) && is_free(to_row, col)
                })
                .map(move |to| (to, if to.0 == row || to.1 == col { 1_000_000_000i64 } else { 1_414_213_562 }))
        };
        let straight = |at: &(i32, i32)| steps(at).filter(|step| step.1 == 1_000_000_000).map(|step| step.0);
        let is_end = |&at: &(i32, i32)| at == (SIDE - 1, SIDE - 1);
        let expected = [
            ("maze", bfs(&(0, 0), straight, is_end).map(|path| path.len() as f64 - 1.0)),
            ("octile", dijkstra(&(0, 0), steps, is_end).map(|(_, cost)| cost as f64 / 1e9)),
        ];
        let scratch = Scratch::new().with("map", signs.chunks(SIDE as usize).collect::<Vec<_>>().join(&b'\n'));
        for (rules, cost) in expected {
            for tier in TIERS {
                let run = scratch.run(&[rules, "--grid", "map", "path", "0-0", "39-39", "--json", "--tier", tier]);
                let rounded = |cost: Option<f64>| cost.map(|cost| (cost * 1e4).round());
                assert_eq!(rounded(run.json()["cost"].as_f64()), rounded(cost), "{rules} {seed} {tier}");
            }
        }
    }
}

#[test]
fn large_tables_of_one_name_in_two_modules_stay_apart() {
    let module = |name: &str, step: u32| {
        let arcs: String = (0..1100).map(|node| format!("arc({node}, {}).\n", (node + step) % 1100)).collect();
        format!(":- module({name}, [{name}/2]).\n{name}(A, B) :- arc(A, B).\n{arcs}")
    };
    let rules = ":- use_module(walk). :- use_module(ride). move(A, B) :- walk(A, B) ; ride(A, B).";
    let scratch = Scratch::new().with("walk.pl", module("walk", 1)).with("ride.pl", module("ride", 7));
    scratch.with("t.pl", rules).run(&["t.pl", "path", "0", "700", "--tier", "native"]).exits(0).prints("100 moves");
}

#[test]
fn a_maze_with_walls_of_another_sign_gets_a_warning() {
    let walk = |drawing| Scratch::new().with("g.txt", drawing).run(&["maze", "--grid", "g.txt", "path"]).exits(0);
    for drawing in ["SXE\n...", "S1E\n000"] {
        walk(drawing).complains("has no walls");
    }
    for drawing in ["S#E\n.x.", "S.E\n. ."] {
        assert_eq!(walk(drawing).stderr, "", "{drawing}");
    }
}

#[test]
fn a_header_that_puts_the_start_of_an_edge_elsewhere_gets_a_warning() {
    let route = |header: &str, more: &[&str]| {
        let scratch = Scratch::new().with("t.csv", format!("{header}\na,b,1\nb,a,2\n"));
        scratch.run(&[&["graph", "--facts", "edge=t.csv", "path", "a", "b"], more].concat()).exits(0)
    };
    route("To,From,km", &[]).complains("--move 'edge(To,From,_)'");
    assert_eq!(route("To,From,km", &["--move", "edge(To,From,Cost)"]).prints("cost 2").stderr, "");
    assert_eq!(route("from,to,km", &["--move", "edge(To,From,Cost)"]).stderr, "");
    let flights = Scratch::new().with("t.csv", "flight,from,to\nx,1,2\ny,2,3\n");
    let flights = flights.with("t.pl", "move(One, Next) :- flight(One, _, Via), flight(Next, Via, _).");
    assert_eq!(flights.run(&["t.pl", "--facts", "flight=t.csv", "path", "x", "y"]).exits(0).stderr, "");
}

#[test]
fn a_slip_in_a_name_of_the_data_is_pointed_out() {
    let route = |to| kdsearch(&["graph", "--facts", FERRIES, "path", "Ardlow", to]);
    route("brennick").exits(1).complains("did you mean 'Brennick'?");
    route("Brenick").exits(2).complains("the data has `Brennick`");
    assert_eq!(route("atlantis").exits(1).stderr, "");
    let own =
        Scratch::new().with("t.csv", "rome,pisa,1\n").with("t.pl", "move(home, rome). move(A, B) :- road(A, B, _).");
    assert_eq!(own.run(&["t.pl", "--facts", "road=t.csv", "path", "home", "pisa"]).exits(0).stderr, "");
}
