//! `mark`: a class's files against the teacher's.

use serde_json::{Value, json};

use crate::support::Scratch;

const REFERENCE: &str = "start(1).\nmove(A, B) :- member(D, [1, 3]), B is A + D, B =< 9.\n";
const RIGHT: &str = "move(A, B) :- B is A + 3, B < 10.\nmove(A, B) :- B is A + 1, B < 10.\n";

/// The rows for submissions that are numbered from `0.pl`, beside `ref.pl`.
fn rows(reference: &str, submissions: &[&str], arguments: &[&str]) -> Vec<Value> {
    let names: Vec<_> = (0..submissions.len()).map(|number| format!("{number}.pl")).collect();
    let scratch = names.iter().zip(submissions).fold(Scratch::new(), |scratch, (name, text)| scratch.with(name, text));
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let run = scratch.with("ref.pl", reference).run(&[&["ref.pl", "mark", "--json"], &names[..], arguments].concat());
    let rows: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.iter().map(|row| row["file"].as_str().unwrap()).collect::<Vec<_>>(), names, "{}", run.stderr);
    assert_eq!((run.code, &*run.stderr), (rows.iter().any(|row| row["verdict"] != "same").into(), ""));
    rows
}

fn column<'a>(rows: &'a [Value], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str().unwrap_or_default()).collect()
}

#[test]
fn a_row_has_the_counts_and_the_smallest_counterexample() {
    let submissions = [RIGHT, "move(A, B) :- B is A + 1, B < 10.", &RIGHT.replace("1, B < 10", "1, B < 11")];
    let rows = rows(REFERENCE, &submissions, &[]);
    let counts: Vec<_> = rows.iter().map(|row| json!([row["verdict"], row["missing"], row["extra"]])).collect();
    assert_eq!(counts, [json!(["same", 0, 0]), json!(["differs", 6, 0]), json!(["differs", 0, 1])]);
    assert_eq!(column(&rows, "counterexample"), ["", "the move 1 -> 4 is missing", "the move 9 -> 10 is extra"]);
}

#[test]
fn costs_and_unsafe_states_count_and_names_order_and_boards_do_not() {
    let reference = "start(a).\nmove(a, b, x, 2).\nmove(a, c, y, 0.3).\nmove(a, d, z, 1).\nunsafe(d).";
    let same = "move(a, c, go, C) :- C is 0.1 + 0.2.\nmove(a, b, go, 7).\nmove(a, b, go, 2.0).\nboard(1, 1).\nsquare(z, 0, 0).";
    let rows = rows(reference, &[same, "move(a, b).\nmove(a, c).", &reference.replace("unsafe(d).", "")], &[]);
    assert_eq!(column(&rows, "counterexample"), ["", "the move a -> b costs 1, not 2", "the move a -> d is extra"]);
}

#[test]
fn a_file_that_misbehaves_spoils_only_its_own_row() {
    let after_halt = format!(":- initialization(main).\nmain :- write(hello), halt(3).\n{RIGHT}");
    let reads = format!(":- read(X), X == end_of_file.\n{RIGHT}");
    let cases = [
        ("move(A, B) :- move(A, B).", "stopped", "move/2"),
        ("move(_, _) :- halt.", "error", "halt"),
        ("move(_, _) :- repeat, write(flood), format(user_error, flood, []), fail.", "stopped", "move/2"),
        ("move(_, _) :- grow([]).\ngrow(L) :- grow([L|L]).", "stopped", "grow/1"),
        ("move(_, _) :- length(_, 1000000000).", "stopped", "memory"),
        ("move(A, B) :- B is A + .", "error", "line 1: syntax error"),
        ("move(A, f(A, _)).", "error", "holds a variable"),
        ("jump(1, 2).", "error", "neither move/2"),
        (":- consult(ref).", "error", "it loads the reference"),
        (&after_halt, "same", ""),
        (&reads, "same", ""),
    ];
    let limits = ["--max-inferences", "100000", "--max-memory", "64M", "--threads", "2"];
    for (row, (text, verdict, reason)) in rows(REFERENCE, &cases.map(|case| case.0), &limits).iter().zip(cases) {
        let is_explained = row["counterexample"].as_str().unwrap_or_default().contains(reason);
        assert!(row["verdict"] == verdict && is_explained, "{text}: {row}");
    }
    let slow =
        rows(REFERENCE, &[":- repeat, fail.", "move(_, _) :- sleep(100)."], &["--timeout", "1", "--threads", "2"]);
    assert_eq!(column(&slow, "verdict"), ["stopped"; 2]);
}

#[test]
fn a_submission_reads_only_its_own_folder() {
    let scratch = Scratch::new();
    ["a", "b"].iter().for_each(|folder| std::fs::create_dir(scratch.path(folder)).unwrap());
    let scratch = scratch.with("ref.pl", REFERENCE).with("a/helper.pl", RIGHT).with("a/moves.pl", ":- [helper].");
    let scratch = scratch.with("b/copy.pl", ":- ['../a/helper'].").with("b/up.pl", ":- ['a/helper'].");
    let scratch = scratch.with("b/peek.pl", "move(_, Line) :- open('ref.pl', read, In), read(In, Line).");
    let run = scratch.run(&["ref.pl", "mark", "a/moves.pl", "b/copy.pl", "b/up.pl", "b/peek.pl", "b/none.pl"]);
    assert!(!run.exits(1).prints("1 same, 4 error, on 9 states and 14 moves.").stdout.contains("start(1)"));
}

#[test]
fn a_heuristic_is_judged_by_the_references_goal() {
    let with = |rule: &str| format!("{RIGHT}goal(2).\n{rule}");
    let submissions = [
        with("heuristic(A, G, H) :- H is (G - A) // 3."),
        with("heuristic(A, H) :- H is 9 - A."),
        with("heuristic(1, 0)."),
        with(""),
    ];
    let rows = rows(&format!("{REFERENCE}goal(9)."), &submissions.each_ref().map(String::as_str), &[]);
    assert_eq!(column(&rows, "heuristic"), ["admissible", "faulty", "faulty", ""]);
    assert_eq!(column(&rows, "verdict"), ["same", "differs", "differs", "same"]);
    assert!(column(&rows, "counterexample")[1].contains("at 6, the heuristic says 3, but 6 -> 9 takes 1 move"));
}

#[test]
fn a_heuristic_that_only_the_reference_has_is_missing() {
    let submissions = [RIGHT, &format!("{RIGHT}heuristic(_, _, 0).")];
    let rows = rows(&format!("{REFERENCE}goal(9).\nheuristic(A, G, H) :- H is (G - A) // 3."), &submissions, &[]);
    assert_eq!(column(&rows, "heuristic"), ["missing", "admissible"]);
}

#[test]
fn a_query_is_answered_by_the_submission_and_not_by_us() {
    let own = |path| format!("{RIGHT}path(_, _, {path}).\nlast(_, 4).");
    let submissions =
        [own("[1,4]"), own("[1,2,3,4]"), format!("{RIGHT}last(_, 4)."), format!("{RIGHT}path(_, _, [1,4]).")];
    let queries = ["--query", "path(1, 4, P)", "--query", "last([1, 4], X), _Other = _"];
    let rows = rows(&format!("{REFERENCE}last([_, X], X)."), &submissions.each_ref().map(String::as_str), &queries);
    assert_eq!(column(&rows, "verdict"), ["same", "differs", "error", "error"]);
    assert_eq!(column(&rows, "counterexample")[1], "the query path(1, 4, P) gives P = [1,2,3,4], not P = [1,4]");
}

#[test]
fn nothing_is_called_the_same_on_a_part_of_the_states_or_by_the_teachers_own_files() {
    let partial = rows(REFERENCE, &[RIGHT, "move(1, 2)."], &["--max-expanded", "3"]);
    assert_eq!(column(&partial, "verdict"), ["stopped", "differs"]);
    let scratch = Scratch::new().with("start.pl", "start(1).").with("moves.pl", RIGHT).with("empty.pl", "");
    scratch.run(&["start.pl", "mark", "empty.pl", "--with", "moves.pl"]).exits(1).prints("1 error");
    scratch.run(&["moves.pl", "mark", "empty.pl", "--from", "50"]).exits(2).complains("no move leads from the start");
}

#[test]
#[cfg(unix)]
fn text_from_a_submission_stays_text() {
    let name = "=cmd|\x1b[2J.pl";
    let thrower = "move(_, _) :- throw(error(system_error('\\e[2J;=1+1,\"\\n'), _)).";
    let scratch = Scratch::new().with("ref.pl", REFERENCE).with(name, thrower);
    let csv = scratch.run(&["ref.pl", "mark", name, "--csv"]).exits(1).stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let records: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((records.len(), &records[0][0], &records[0][1]), (1, "'=cmd|\\x1B\\[2J.pl", "error"));
    assert!(records[0][5].contains(";'=1+1,\"") && csv.lines().count() == 2, "{csv}");
    let table = scratch.run(&["ref.pl", "mark", name]).stdout;
    assert!(!table.contains('\x1b') && !csv.contains('\x1b'), "{table}");
}

#[test]
fn moves_that_agree_only_the_first_time_differ_and_a_memo_table_does_not() {
    let steps = format!(":- dynamic seen/2.\n{}", RIGHT.replace("move", "step"));
    let once = format!("{steps}move(A, B) :- step(A, B), \\+ seen(A, B), assertz(seen(A, B)).");
    let memo = format!(
        "{steps}move(A, B) :- ( seen(A, L) -> true ; findall(N, step(A, N), L), assertz(seen(A, L)) ), member(B, L)."
    );
    let rows = rows(REFERENCE, &[&once, &memo], &[]);
    assert_eq!(column(&rows, "verdict"), ["differs", "same"]);
    assert!(column(&rows, "counterexample")[0].contains("not when the rules were asked again"));
}
