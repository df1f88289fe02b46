//! `path --batch`.

use serde_json::Value;

use crate::support::{Scratch, command, finish};

#[test]
fn a_bad_line_loses_no_other_and_the_exit_code_is_the_highest() {
    let scratch = Scratch::new().with("t.pl", "move(1, 2). move(2, 3).").with("good", "1\t3\n3\t1\n");
    let scratch = scratch.with("bad", "1\t3\n% a comment\n\nf(\t2\n7\n3\t1\n");
    assert_eq!(
        scratch.run(&["t.pl", "path", "--batch", "good"]).exits(1).stdout,
        "1\t3\t2\t1 -> 2 -> 3\n3\t1\tunreachable\n"
    );
    let run = scratch.run(&["t.pl", "path", "--batch", "bad", "--json"]).exits(2).complains("bad:4").complains("bad:5");
    let outcome = |line| serde_json::from_str::<Value>(line).unwrap()["outcome"].take();
    assert_eq!(run.stdout.lines().map(outcome).collect::<Vec<_>>(), ["found", "error", "error", "unreachable"]);
    scratch.run(&["t.pl", "path", "--batch", "bad", "--max-expanded", "1"]).exits(3).prints("1\t3\tstopped");
}

#[test]
fn results_do_not_depend_on_the_threads_or_on_other_lines() {
    let rules = ":- dynamic seen/1.\nmove(N, M) :- \\+ seen(N), assertz(seen(N)), M is N + 1.";
    let lines: String = (0..200).map(|line| format!("0\t{}\n", line * 37 % 101)).collect();
    let scratch = Scratch::new().with("t.pl", rules).with("pairs", lines);
    let [one, many] =
        ["1", "7"].map(|threads| scratch.run(&["t.pl", "path", "--batch", "pairs", "--threads", threads]));
    assert_eq!(one.exits(0).stdout, many.exits(0).stdout);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16: Vec<u8> = "\u{feff}köln\tbonn\r\nbonn\tbonn".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [&[u8]; 5] = [
        "\u{feff}köln\tbonn\r\nbonn\tbonn\r\n".as_bytes(),
        b"k\xf6ln\tbonn\rbonn\tbonn",
        &utf16,
        "köln\u{a0}\t bonn\t\nbonn\t\tbonn\n\n".as_bytes(),
        "köln    bonn\nbonn bonn\n".as_bytes(),
    ];
    for form in forms {
        let run = Scratch::new()
            .with("t.pl", "move(köln, bonn).")
            .with("pairs", form)
            .run(&["t.pl", "path", "--batch", "pairs"]);
        assert_eq!(run.exits(0).stdout, "köln\tbonn\t1\tköln -> bonn\nbonn\tbonn\t0\tbonn\n");
    }
}

#[test]
fn a_spreadsheet_gives_the_same_queries_and_strings_keep_their_quotes() {
    let rules = "move([1,2], 'A b'). move('A b', 7). move(\"s\", \"t\"). goal(7).";
    let run =
        |batch| Scratch::new().with("t.pl", rules).with("b", batch).run(&["t.pl", "path", "--batch", "b"]).exits(0);
    let expected = run("[1,2]\t7\n'A b'\t\n").stdout;
    for batch in [
        "\"[1,2]\"\t\"7\"\n\"'A b'\"\t\"\"\n",
        "From,To\r\n\"[1,2]\",7\r\n,\r\n'A b',\r\n",
        "to,from\n7,\"[1,2]\"\n,'A b'\n",
        "sep=;\nTrips this week;;\n;;\nnote;From;To\nfirst;[1,2];7.0\n;'A b'\n",
        "\"source\";\"target\"\n[1,2];7;\n'A b';;\n;;\n",
    ] {
        assert_eq!(run(batch).stdout, expected, "{batch}");
    }
    run("\"s\"\t\"t\"\n").prints("\"s\" -> \"t\"");
    let named = Scratch::new().with("t.pl", "move(start, goal).").with("b", "start\tgoal\n");
    named.run(&["t.pl", "path", "--batch", "b"]).exits(0).prints("start -> goal");
    let floats = Scratch::new().with("t.pl", "move(1, 2). move(1.0, 2.0).").with("b", "1.0,2.0\n");
    floats.run(&["t.pl", "path", "--batch", "b"]).exits(0).prints("1.0 -> 2.0");
    let wide = Scratch::new().with("t.pl", rules).with("b", "to,from\n7,[1,2]\n");
    wide.run(&["t.pl", "path", "--batch", "b"]).exits(2).prints("3 fields");
}

#[test]
fn queries_may_come_from_a_pipe_and_be_counted() {
    finish(&mut command(&["knight8x8", "path", "--batch", "-", "--count"]), "1\t64\n").exits(0).prints("64\t108\n");
}
