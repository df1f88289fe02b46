//! `replay`, on recordings that `script` took of GNU Prolog and SWI-Prolog.

use crate::support::{Scratch, kdsearch};

const GNU: &str = include_str!("../data/transcripts/gprolog.typescript");
const SWI: &str = include_str!("../data/transcripts/swipl.typescript");

fn check(transcript: impl AsRef<[u8]>) -> crate::support::Run {
    Scratch::new().with("t.txt", transcript).run(&["replay", "t.txt", "--check"])
}

#[test]
fn recordings_replay_from_the_files_that_they_show() {
    check(GNU).exits(0).prints("22 as recorded, 0 different, 3 not checked").prints("From? b.\nd\ntrue.");
    check(SWI).exits(0).prints("22 as recorded, 0 different, 1 not checked").prints("P = [a,c,d] ;\nfalse.");
}

#[test]
fn a_file_beside_the_transcript_wins_and_its_faults_are_found() {
    let moves = GNU.split_once("% A small graph.").unwrap().1.split_once("% Try it").unwrap().0;
    for recording in [GNU, SWI] {
        for (right, wrong, report) in [
            ("edge(a, c)", "edge(a, e)", "answer 2 differs\n%     recorded: X = c\n%     now:      X = e"),
            ("Path: ", "Way: ", "recorded: Path: [b,d]\n%     now:      Way: [b,d]"),
            (
                "edge(c, d)",
                "edge(d, c)",
                "edge(d, _).\n%   the result differs\n%     recorded: false\n%     now:      true",
            ),
            ("ask :-", "asks :-", "now:      an error"),
        ] {
            let scratch = Scratch::new().with("t.txt", recording).with("moves.pl", moves.replace(right, wrong));
            scratch.run(&["replay", "t.txt", "--check"]).exits(1).prints(report);
            scratch.run(&["replay", "t.txt"]).exits(0);
        }
    }
}

#[test]
fn a_recording_survives_editors() {
    let wide: Vec<u8> = format!("\u{feff}{GNU}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let carets = GNU.replace('\r', "^M").replace('\x08', "^H").replace('\x1b', "^[").replace('\x07', "^G");
    let annotated = GNU.replace("\n| ?- ", "\n% The next query: it's short.\n\n| ?- ");
    let line_ends = ["\n", "\r", "\r\r\n"].map(|end| GNU.replace("\r\n", "\n").replace('\n', end).into_bytes());
    for saved in [wide, carets.into(), annotated.into()].into_iter().chain(line_ends) {
        check(saved).exits(0).prints("22 as recorded");
    }
}

#[test]
fn the_new_transcript_replays_in_its_turn() {
    let scratch = Scratch::new().with("t.txt", "?- member(X, [1, 2]), write(X).\n1\nX = 1 ;\n2\nX = 3.\n");
    let new = scratch.run(&["replay", "t.txt", "--check"]).exits(1).prints("t.txt:1").stdout;
    check(new).exits(0).prints("1 as recorded");
}

#[test]
fn a_check_that_proves_nothing_does_not_pass() {
    kdsearch(&["replay", "rules/jugs.rules"]).exits(2).complains("no queries");
    check("?- \n$ ls\na.pl b.\n").exits(2).complains("no queries");
    check("?- X = 1.\n?- halt.\n").exits(2).complains("no results").prints("X = 1.");
    let scratch = Scratch::new().with("t.txt", "?- repeat, fail.\nfalse.\n");
    scratch.run(&["replay", "t.txt", "--check", "--timeout", "0.05"]).exits(3).prints("stopped at a limit");
}
