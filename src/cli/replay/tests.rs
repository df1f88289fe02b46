//! Reading and comparing recordings, with nothing run.

use super::comparison::Comparison;
use super::messages::printed_lines;
use super::response::{Attempt, Outcome, Response};
use super::transcript::Transcript;
use crate::cli::prompt::Answer;
use crate::syntax::{Operators, decode_characters, read_term};

const GNU: &[u8] = include_bytes!("../../../tests/data/transcripts/gprolog.typescript");
const SWI: &[u8] = include_bytes!("../../../tests/data/transcripts/swipl.typescript");
const OWN: &[u8] = include_bytes!("../../../examples/course/1_depth_first.txt");

/// Each query with its steps, as `query => printed / outcome ; ...`.
fn outline(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for run in Transcript::parse(text).runs {
        for exchange in run.exchanges {
            let variables = read_term(&exchange.query, &Operators::default()).map(|query| query.variable_names);
            let response = Response::parse(&exchange.response, run.dialect, &variables.unwrap_or_default());
            let steps = response.steps.iter().map(|step| match &step.outcome {
                Outcome::Answer(bindings) => format!("{} / {}", step.printed.join("|"), bindings.join("|")),
                other => format!("{} / {other:?}", step.printed.join("|")),
            });
            lines.push(format!("{} => {}", exchange.query, steps.collect::<Vec<_>>().join(" ; ")));
        }
    }
    lines
}

#[test]
fn both_systems_recordings_give_the_same_steps() {
    for recording in [GNU, SWI] {
        let outline = outline(&decode_characters(recording).unwrap());
        for expected in [
            "[moves]. =>  / ",
            "edge(a, X). =>  / X = b ;  / X = c",
            "show(a, d). => Path: [a,b,d] /  ; Path: [a,c,d] / ",
            "show(b, d). => Path: [b,d] / ",
            "edge(a b). =>  / Error",
            "edge(d, _). =>  / Failure",
            "write(no), nl, write('X = 2'), nl, X = 1. => no|X = 2 / X = 1",
            "ask. => From? b.|d / ",
            "loop. => ",
            "marked(X). =>  / Error",
        ] {
            assert!(outline.iter().any(|line| line == expected), "{expected} is not in {outline:#?}");
        }
    }
}

#[test]
fn runs_and_shown_files_are_found() {
    for recording in [GNU, SWI] {
        let runs = Transcript::parse(&decode_characters(recording).unwrap()).runs;
        assert_eq!(runs.iter().map(|run| run.files.join(" ")).collect::<Vec<_>>(), ["", "other.pl"]);
        assert!(runs[0].shown[0].text.starts_with("% A small graph.\n") && runs[0].shown[0].text.ends_with("d).\n"));
        assert_eq!((&*runs[1].shown[0].name, &*runs[1].shown[0].text), ("other.pl", "edge(a, z)."));
    }
}

#[test]
fn a_directive_in_a_shown_file_is_no_query() {
    let text = "lab 7% cat a.pl\n?- dynamic(p/1).\n% lab 7% p.\nlab 8% swipl -q a.pl\n?- p(X).\nfalse.\n";
    assert_eq!(outline(text), ["p(X). =>  / Failure"]);
}

#[test]
fn notes_and_load_messages_are_not_output() {
    let text = "\
| ?- go(X).  % first try
% a note
loading compiling /a.pl for byte code...
/a.pl:3: warning: singleton variables [Y] for p/1
error: /a.pl:9: native code procedure member/2 cannot be redefined (ignored)
/a.pl compiled, 9 lines read - 900 bytes written, 4 ms
?- done

X = '5 %' ? ;  % one more

(10 ms) yes   <-- the last
That was part one.
| ?- ['a].
uncaught exception: error(syntax_error('user_input:2 (char:7) unexpected newline'),read_term/3)
";
    assert_eq!(outline(text), ["go(X). => loading|?- done / X = '5 %' ;  / ", "['a]. =>  / Error"]);
}

/// Whether a recorded answer and output fit those of now. `values` are a list, for X and Y.
fn fits(bindings: &[&str], printed: &str, values: &str, printed_now: &str) -> bool {
    let operators = Operators::default();
    let variables = read_term("X + Y", &operators).unwrap().variable_names;
    let values = read_term(values, &operators).unwrap().term.split_list().0.into_iter().cloned().collect();
    let bindings = bindings.iter().map(|&binding| binding.to_owned()).collect();
    let answer = Answer { text: String::new(), values, may_have_more: false };
    let recorded = Attempt { printed: printed_lines(printed), outcome: Outcome::Answer(bindings) };
    let now = Attempt { printed: printed_lines(printed_now), outcome: Outcome::Answer(answer) };
    let comparison = Comparison { variables: &variables, operators: &operators, output_counts: true };
    comparison.first_difference(&[recorded], &[now]).is_none()
}

#[test]
fn values_are_compared_as_terms() {
    for (bindings, values, expected) in [
        (&["Y = [1, 2|...]", "X = f(...)"][..], "[f(a, b), [1,2,3]]", true),
        (&["Y = [1, 3|...]", "X = f(...)"], "[f(a, b), [1,2,3]]", false),
        (&["X = Y, Y = 0.10000000000000001"], "[0.1, 0.1]", true),
        (&["Y = X"], "[A, A]", true),
        (&["Y = X"], "[A, B]", false),
        (&[], "[A, A]", false),
        (&["X = [_123,Y]"], "[[A, B], B]", true),
        (&["X = 1"], "[1, 2]", false),
        (&["X = 1"], "[1.0, _]", false),
        (&["X = 'a b'"], "[ab, _]", false),
        (&["X = 1", "Y = 2"], "[1, _]", false),
    ] {
        assert_eq!(fits(bindings, "", values, ""), expected, "{bindings:?} and {values}");
    }
}

#[test]
fn output_is_compared_word_by_word() {
    for (recorded, now, expected) in [
        ("a, [1, 2] _23\n\n0.10000000000000001.", "\x1b[1ma,[1,2]\t_G7 \n% note\n0.1.", true),
        ("1 2", "12", false),
        ("1", "1.0", false),
        ("a\nb", "a b", false),
        ("a", "a\na", false),
    ] {
        assert_eq!(fits(&[], recorded, "[_, _]", now), expected, "{recorded} and {now}");
    }
}

#[test]
fn fuzz_the_transcript_parser() {
    let fragments = "\n| ?- ~\n?- ~ ? ;\n~ ? a\n~\nyes\n~\nX = ~\r~\x08~\t~\x1b[A~\x1b[3B~\x1b[900C~\x1b[9P~\
                     \x1b[9@~\x1b[2K~\x1b[J~\x1b[H~\x1b[?1049h~\x1b]~\
                     \n$ cat a.pl\n~\n$ swipl '~^M\n~東~é~.\n~'~%~|...~COLUMNS=\"20\"";
    let samples: Vec<&[u8]> = [GNU, SWI, OWN].iter().flat_map(|sample| sample.chunks(1500)).collect();
    let operators = Operators::default();
    crate::fuzz::mutants(&samples, &fragments.split('~').collect::<Vec<_>>(), 1500, |bytes| {
        let Ok(text) = decode_characters(bytes) else { return };
        for run in Transcript::parse(&text).runs {
            for exchange in &run.exchanges {
                assert!(exchange.line <= text.split(['\n', '\r']).count());
                let Ok(query) = read_term(&exchange.query, &operators) else { continue };
                let variables = &query.variable_names;
                let recorded = Response::parse(&exchange.response, run.dialect, variables).steps;
                let answer =
                    || Answer { text: "X = 1".into(), values: vec![query.term.clone(); 3], may_have_more: false };
                let now =
                    |step: &Attempt<_>| Attempt { printed: step.printed.clone(), outcome: Outcome::Answer(answer()) };
                let now: Vec<_> = recorded.iter().map(now).collect();
                let comparison = Comparison { variables, operators: &operators, output_counts: true };
                let difference = comparison.first_difference(&recorded, &now);
                assert!(difference.is_none_or(|difference| difference.subject.starts_with("the result")));
            }
        }
    });
}
