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

#[test]
fn nothing_that_a_program_prints_hides_a_later_query() {
    let wrong = "\n?- X is 1+1.\nX = 3.\n";
    for printed in ["20% more nodes expanded.", "$ cat a.pl", "me@lab:~$ swipl", "GNU Prolog 1.5", "| ?- go."] {
        check(format!("?- write('{printed}'), nl.\n{printed}\ntrue.\n{wrong}"))
            .exits(1)
            .prints("1 as recorded, 1 different");
    }
    for before in
        ["?- true.\ntrue.\n20% more nodes expanded.\n", "lab:~/a$ cat a.pl\na.\n[elsewhere] pl\n", "| ?- halt.\n"]
    {
        check(format!("{before}{wrong}")).exits(1).prints("1 different");
    }
    check("?- true.\ntrue.\n?- X is (1+1\nX = 3.\n").exits(3).prints("cannot be read");
}

#[test]
fn the_rules_that_are_named_are_the_ones_checked() {
    let scratch = Scratch::new();
    ["mine", "theirs"].iter().for_each(|folder| std::fs::create_dir(scratch.path(folder)).unwrap());
    let (right, wrong) = ("move(1, 18).", "move(1, 2).\nspare.");
    let scratch = scratch.with("theirs/moves.pl", right).with("mine/moves.pl", wrong).with("theirs/rook.pl", wrong);
    let scratch = scratch.with("mine/knight.pl", format!("{right} % mine"));
    for start in ["", "$ swipl moves.pl\n"] {
        let recording = format!("{start}?- true.\ntrue.\n?- [moves].\ntrue.\n?- move(1, X).\nX = 18.\n");
        std::fs::write(scratch.path("theirs/t.txt"), recording).unwrap();
        for (rules, code) in [("mine/moves.pl", 1), ("theirs/rook.pl", 1), ("theirs/moves.pl", 0)] {
            scratch.run(&[rules, "replay", "theirs/t.txt", "--check"]).exits(code);
        }
    }
    let scratch = scratch.with("theirs/t.txt", "?- [moves], move(1, X).\nX = 18.\n");
    scratch.run(&["theirs/rook.pl", "replay", "theirs/t.txt", "--check"]).exits(3).prints("in place of the rules");
}

#[test]
fn a_recording_may_swap_a_predicate_of_the_named_rules() {
    let recording = "$ swipl theirs.pl\n?- [better].\ntrue.\n?- h(X).\nX = 2.\n";
    let scratch = Scratch::new().with("mine.pl", "h(1).").with("better.pl", "h(2).").with("t.txt", recording);
    scratch.run(&["mine.pl", "replay", "t.txt", "--check"]).exits(0);
}

#[test]
fn nothing_stands_in_for_a_program_that_is_missing() {
    check("$ swipl gone.pl\n?- true.\ntrue.\n").exits(2).complains("gone.pl");
    let recording = "$ swipl a.pl\n?- path(a, b, P).\nP = [a, b].\n";
    Scratch::new().with("a.pl", "move(a, b).").with("t.txt", recording).run(&["replay", "t.txt", "--check"]).exits(1);
}

#[test]
fn an_answer_that_is_shown_again_counts_once() {
    let shown =
        "X = 1,\nL = [1, 2|...] [write]\nX = 1,\nL = [1, 2, 3] ;\nX = 2,\nL = [1, 2, 3] [print]\nX = 2,\nL = [1|...].";
    let recording = format!("?- write(go), nl, member(X, [1, 2]), numlist(1, 3, L).\ngo\n{shown}\n");
    check(&recording).exits(0);
    check(recording.replace("3] ;", "4] ;")).exits(1);
}

#[test]
fn a_log_that_also_holds_the_keys_is_read() {
    let pasted = "?- member(X,[1,2]).\rmember(X,[1,2]).\r\nX = 1 ;\x1b[1m;\x1b[0m\r\nX = 2.\r\n";
    let typed = "$ sswwiippll\r\r\n?- XX  iiss  1111++11..\r\r\nX = 12.\r\n";
    for log in [pasted, typed] {
        check(log).exits(0).prints("1 as recorded");
        check(log.replace("2.\r\n", "3.\r\n")).exits(1);
    }
}

#[test]
fn a_warning_is_shown_once_however_often_its_file_is_loaded() {
    let scratch = Scratch::new().with("a.pl", "p(Lonely).").with("t.txt", "?- [a].\ntrue.\n".repeat(5));
    assert_eq!(scratch.run(&["replay", "t.txt", "--check"]).exits(0).stderr.matches("singleton").count(), 1);
}
