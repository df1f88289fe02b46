//! The ports that the debugger shows.

use super::*;

const RULES: &str = "e(a, b). e(a, c). ok(c).
    p(Y) :- e(a, Y), ok(Y).
    q(N) :- findall(Y, p(Y), Ys), maplist(ok, Ys), ( member(M, [1, 2]), M > 1 -> N is M * 2 ; N = 0 ), !.
    q(never).
    late(Y) :- e(a, Y), trace, ok(Y), !, notrace, ok(Y).
    late(never).
    wrong :- _ is a.";

/// The answers, and the ports with `_` for each variable.
fn traced(machine: &mut Machine, goal: &str) -> (Vec<String>, String) {
    let (printed, mut found) = (Printed::default(), Vec::new());
    machine.set_error_output(Box::new(printed.clone()));
    let mut answers = machine.solve_written(syntax::read_term(goal, &Default::default()).unwrap(), None);
    while answers.next().unwrap_or(false) {
        found.extend(answers.terms().unwrap().first().map(show));
    }
    let ports: Vec<String> = printed.take().lines().map(|line| line.trim().to_owned()).collect();
    let parts: Vec<String> =
        ports.join("; ").split('_').map(|part| part.trim_start_matches(char::is_numeric).into()).collect();
    (found, parts.join("_"))
}

#[test]
fn the_four_ports_come_with_their_depth() {
    let expected = "Call: (1) p(_); Call: (2) e(a, _); Exit: (2) e(a, b); Call: (2) ok(b); Fail: (2) ok(b); \
                    Redo: (2) e(a, _); Exit: (2) e(a, c); Call: (2) ok(c); Exit: (2) ok(c); Exit: (1) p(c)";
    let mut machine = loaded(RULES);
    assert_eq!(traced(&mut machine, "trace, p(Y)"), (vec!["c".into()], expected.into()));
    assert_eq!(traced(&mut machine, "p(Y)").1, expected);
    assert!(traced(&mut machine, "wrong").1.ends_with("Exception: (2) _ is a; Exception: (1) wrong"));
    assert_eq!(traced(&mut machine, "notrace, p(Y)"), (vec!["c".into()], String::new()));
}

#[test]
fn it_follows_goals_through_the_library_and_keeps_cuts() {
    let (found, ports) = traced(&mut loaded(RULES), "trace, q(N)");
    assert_eq!(found, ["4"]);
    for port in
        ["Exit: (3) p(c)", "Call: (3) ok(c)", "Fail: (2) 1>1", "Redo: (2) member(_, [1, 2])", "Exit: (2) 4 is 2*2"]
    {
        assert!(ports.contains(port), "{port} in {ports}");
    }
    let expected = "Call: (1) ok(b); Fail: (1) ok(b); Call: (1) ok(c); Exit: (1) ok(c)";
    assert_eq!(traced(&mut loaded(RULES), "late(Y)"), (vec!["c".into()], expected.into()));
}

#[test]
fn a_spy_point_shows_its_predicate_alone() {
    let mut machine = loaded(RULES);
    let expected = "Call: (2) ok(b); Fail: (2) ok(b); Call: (2) ok(c); Exit: (2) ok(c)";
    assert_eq!(traced(&mut machine, "spy(ok/1), p(Y)").1, expected);
    assert_eq!(traced(&mut machine, "nodebug, p(Y)").1, "");
    assert_eq!(traced(&mut machine, "debug").1 + &traced(&mut machine, "p(Y)").1, expected);
    assert_eq!(traced(&mut machine, "nospy(ok)").0.len() + traced(&mut machine, "p(Y)").1.len(), 0);
}
