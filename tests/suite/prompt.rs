//! `query`, and the prompt on a pipe.

use crate::support::{Run, Scratch, command, finish, kdsearch};

fn piped(arguments: &[&str], queries: &str) -> Run {
    finish(&mut command(arguments), queries)
}

#[test]
fn answers_read_as_prolog_gives_them() {
    for (goal, expected) in [
        ("X = 'a b', Y = [1, \"s\"|T], _Z = 1", "X = 'a b',\nY = [1,\"s\"|T].\n"),
        ("X = Y, Z = (a :- b)", "X = Y,\nZ = (a:-b).\n"),
        ("X = f(_, _P, _P, _Q)", "X = f(_,_A,_A,_).\n"),
        ("write(a), member(_, [1, 2]).", "a\ntrue.\n"),
        ("?- X = 1.", "X = 1.\n"),
    ] {
        assert_eq!(kdsearch(&["query", goal]).exits(0).stdout, expected);
    }
    assert_eq!(kdsearch(&["query", "write(a), fail"]).exits(1).stdout, "a\nfalse.\n");
}

#[test]
fn all_gives_every_answer_and_quiet_only_the_output() {
    let goal = "member(X, [1, 2, 3]), X < 3, write(X)";
    assert_eq!(kdsearch(&["query", goal, "--all"]).exits(0).stdout, "1\nX = 1 ;\n2\nX = 2.\n");
    assert_eq!(kdsearch(&["query", goal, "--all", "--quiet"]).exits(0).stdout, "12");
    assert_eq!(kdsearch(&["query", "fail", "--all", "--quiet"]).exits(1).stdout, "");
}

#[test]
fn a_query_exits_by_how_it_ended() {
    kdsearch(&["query", "X is foo + 1"]).exits(2).complains("foo");
    kdsearch(&["query", "a b"]).exits(2).complains("query:1:3");
    kdsearch(&["query", "repeat, fail", "--max-inferences", "1000"]).exits(3).complains("--max-inferences");
    kdsearch(&["query", "repeat, fail", "--timeout", "0.05"]).exits(3).complains("--timeout");
    assert_eq!(kdsearch(&["query", "write(a), halt, write(b)"]).exits(0).stdout, "a");
    assert_eq!(kdsearch(&["query", "write(a), halt(7)"]).exits(7).stdout, "a");
}

#[test]
fn only_the_prompt_goes_on_after_a_syntax_error() {
    let scratch = Scratch::new().with("t.pl", "p(1).\np(2.\n");
    assert_eq!(scratch.run(&["t.pl", "query", "p(X)"]).exits(2).complains("t.pl:2").stdout, "");
    finish(command(&["t.pl"]).current_dir(scratch.folder()), "p(X).").exits(0).complains("t.pl:2").prints("X = 1.");
}

#[test]
fn a_pipe_is_echoed_and_never_waited_for() {
    let queries = "\u{feff}% a note\r\nmove(1, X).\r\n;\nnope.\npath(1,\n  18, P). read(T).\nf(x).\nmove(1, 2)";
    let expected = "% a note\n?- move(1, X).\nX = 18.\n\n?- nope.\n\n\
                    ?- path(1,\n|      18, P). read(T).\nP = [1,18].\n\n\
                    ?- read(T).\n|: f(x).\nT = f(x).\n\n?- move(1, 2)\nfalse.\n\n";
    assert_eq!(piped(&["knight8x8"], queries).exits(0).complains("nope/0").stdout, expected);
}

#[test]
fn an_open_quote_costs_only_its_own_query() {
    piped(&[], "['moves].\nX = 'a\nb'.\n").exits(0).complains("never closed").prints("X = 'a\\nb'.");
}

#[test]
fn path_is_built_in_unless_a_file_defines_it() {
    let printed = kdsearch(&["knight8x8", "path", "2", "15"]).stdout;
    assert_eq!(kdsearch(&["knight8x8", "query", "path(2, 15)", "--quiet"]).exits(0).stdout, printed);
    kdsearch(&["knight8x8", "query", "path(_, 15)"]).exits(2).complains("start of a path");
    let scratch = Scratch::new().with("t.pl", "move(a, f(b)).\npath(_, _) :- write(mine).\n");
    scratch.run(&["t.pl", "query", "path(a, f(X), P), path(a, b)"]).exits(0).prints("mine\nX = b,\nP = [a,f(b)].");
    scratch.run(&["t.pl", "query", "path(a, c, _)"]).exits(1);
    piped(&[], "help.\n[knight8x8].\npath(1, 1, P).").prints("listing(").prints("P = [1].");
}

#[test]
fn a_search_that_runs_away_ends_the_query() {
    let scratch =
        Scratch::new().with("up.pl", "move(N, M) :- M is N + 1.").with("in.pl", "move(A, B) :- path(A, 9, [_, B|_]).");
    let unknown = "\\+ catch(path(0, -1), _, fail)";
    scratch.run(&["up.pl", "query", unknown, "--max-expanded", "50"]).exits(3).complains("--max-expanded");
    scratch.run(&["in.pl", "query", "path(1, 2)"]).exits(2).complains("calls the moves");
}

#[test]
fn a_transcript_never_takes_the_place_of_rules() {
    let scratch = Scratch::new().with("t.pl", "p.");
    scratch.run(&["--transcript", "t.pl"]).exits(2).complains("overwrite");
    scratch.run(&["t.pl", "--transcript", "t.txt", "query", "p"]).exits(2).complains("--transcript");
    assert_eq!(scratch.read("t.pl"), "p.");
}
