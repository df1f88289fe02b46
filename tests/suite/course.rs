//! The assignment in `examples/course/`.

use std::path::Path;
use std::process::Command;

use crate::support::{ROOT, command, finish, has_swipl, kdsearch};

fn in_course(command: &mut Command) -> String {
    finish(command.current_dir(Path::new(ROOT).join("examples/course")), "").exits(0).stdout
}

#[test]
fn the_transcripts_replay() {
    for (name, queries) in [("1_depth_first", 6), ("2_best_first", 5), ("3_heuristic", 6)] {
        let summary = format!("Queries: {queries} as recorded, 0 different.");
        kdsearch(&["replay", &format!("examples/course/{name}.txt"), "--check"]).exits(0).prints(&summary);
    }
}

#[test]
fn the_moves_and_the_heuristic_are_right() {
    let listed = |rules| kdsearch(&[rules, "query", "between(1, 64, From), move(From, To)", "--all"]).exits(0).stdout;
    assert_eq!(listed("examples/course/moves.pl"), listed("knight8x8"));
    let arguments = ["examples/course/moves.pl", "check", "1", "--with", "examples/course/heuristic.pl", "--json"];
    assert_eq!(kdsearch(&arguments).exits(0).json()["findings"], serde_json::json!([]));
}

#[test]
fn the_same_files_run_in_swipl() {
    let goal = "setup, [depth_first], path(2, 15), path(1, 63), start(2, 15), [heuristic], start(1, 63), start(1, 0)";
    let printed = in_course(&mut command(&["driver.pl", "query", goal, "--quiet"]));
    assert!(printed.ends_with("Graph searched, no solution found.\n"));
    if has_swipl() {
        assert_eq!(in_course(Command::new("swipl").args(["-q", "-g", goal, "-t", "halt(0)", "driver.pl"])), printed);
    }
}
