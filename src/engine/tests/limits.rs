//! Programs that run long, run away, or build something huge.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::*;
use crate::engine::{Limit, Limits};

fn limited(text: &str, limits: Limits) -> Machine {
    let mut machine = loaded(text);
    machine.set_limits(limits);
    machine
}

fn megabytes(count: usize) -> Limits {
    Limits { memory: count << 20, ..Limits::default() }
}

/// The limit that a goal meets, and whether `p/0` is blamed.
fn exceeded(machine: &mut Machine, goal: &str) -> (Limit, bool) {
    match answers(machine, goal) {
        Err(Stop::Limit(exceeded)) => (exceeded.limit, exceeded.diagnostic.message.ends_with(" in p/0")),
        other => panic!("{goal} gave {other:?}"),
    }
}

#[test]
fn deterministic_loops_run_in_constant_memory() {
    let bodies = [
        "true",
        "length(L, 4), append(L, [x], _), _ is N / 3.0",
        "member(X, [a, b]), X == a, !",
        "catch(findall(X, member(X, [N]), _), _, true)",
        "retract(count(C)), D is C + 1, assertz(count(D))",
        "nb_setval(v, f(N)), b_setval(w, g(N))",
        "G = (atom(a), true), call(G)",
    ];
    for body in bodies {
        let text = format!(":- dynamic count/1. count(0). loop(0) :- !. loop(N) :- {body}, M is N - 1, loop(M).");
        assert_eq!(answers(&mut limited(&text, megabytes(6)), "loop(300000)").unwrap().len(), 1, "{body}");
    }
}

#[test]
fn building_too_much_is_a_resource_error() {
    let bodies = [
        "p, q",
        "grow([])",
        "( p ; true )",
        "length(_, 1000000000000)",
        "functor(_, f, 100000000)",
        "findall(X, between(1, inf, X), _)",
        "findall(X, p, X)",
        "between(1, inf, X), assertz(fact(X)), fail",
        "double(a)",
        "between(1, inf, N), atom_concat(n, N, Name), catch(Name, error(existence_error(_, _), _), fail)",
        "share(60, T), copy_term(T, _)",
        "share(60, T), write(T)",
        "with_output_to(atom(_), ( repeat, write(abcdefghijklmnopqrstuvwxyz), fail ))",
        "format(atom(_), '~99999999999c', [32])",
    ];
    let helpers = "q. grow(L) :- grow([x|L]). double(A) :- atom_concat(A, A, B), double(B).
                   share(0, a) :- !. share(N, f(T, T)) :- M is N - 1, share(M, T).";
    for body in bodies {
        let mut machine = limited(&format!("p :- {body}. {helpers}"), megabytes(8));
        assert_eq!(exceeded(&mut machine, "p").0, Limit::Memory, "{body}");
        assert_eq!(answers(&mut machine, "catch(p, error(E, _), true)").unwrap(), ["resource_error(memory)"], "{body}");
        assert!(machine.bytes() < 10 << 20, "{body}");
    }
}

#[test]
fn endless_goals_stop_and_name_their_predicate() {
    let bodies = [
        "p",
        "p, p",
        "repeat, fail",
        "between(1, inf, X), X < 0",
        "length(_, _), fail",
        "L = [a|L], member(b, L)",
        "G = call(G), G, true",
        "catch(p, _, true), true",
    ];
    for body in bodies {
        let mut machine = limited(&format!("p :- {body}."), Limits { inferences: Some(50_000), ..Limits::default() });
        assert_eq!(exceeded(&mut machine, "p"), (Limit::Inferences, true), "{body}");
        machine.set_limits(Limits { deadline: Some(Instant::now()), ..Limits::default() });
        assert_eq!(exceeded(&mut machine, "p").0, Limit::Time, "{body}");
        machine.set_limits(Limits { interrupt: Some(Arc::new(AtomicBool::new(true))), ..Limits::default() });
        assert!(matches!(answers(&mut machine, "p"), Err(Stop::Interrupted)), "{body}");
    }
}

#[test]
fn each_goal_gets_its_own_inferences() {
    let mut machine = limited("", Limits { inferences: Some(100), ..Limits::default() });
    for _ in 0..50 {
        assert_eq!(answers(&mut machine, "between(1, 50, _)").unwrap().len(), 50);
    }
    assert_eq!(exceeded(&mut machine, "between(1, 200, _)").0, Limit::Inferences);
}

#[test]
fn a_cyclic_term_is_an_error_wherever_it_is_read_out() {
    let mut machine = loaded("");
    let goals = ["true", "write(X)", "copy_term(X, _)", "assertz(p(X))", "findall(X, true, _)", "_ is X", "throw(X)"];
    for goal in goals.into_iter().chain(["L = [1|L], length(L, _)", "B = (B, B), B", "M = m:M, M"]) {
        let message = answers(&mut machine, &format!("X = X + 1, {goal}")).unwrap_err().to_string();
        assert!(message.contains("cyclic"), "{goal}: {message}");
    }
    let mut answers = machine.solve(&term("X = f(X)"));
    assert!(answers.next().unwrap() && answers.ground(0).unwrap_err().to_string().contains("cyclic"));
}

#[test]
fn terms_a_million_deep_work() {
    let mut machine = loaded("nest(0, 0) :- !. nest(N, T + 1) :- M is N - 1, nest(M, T).");
    let goal = "S = S, \\+ \\+ ( nest(1000000, T), copy_term(T, U), T = U, T == U,
                ground(T), assertz(deep(T)) ), deep(V), S is V, !";
    let mut answers = machine.solve(&term(goal));
    assert!(answers.next().unwrap());
    assert_eq!(answers.term(0).unwrap(), Term::Integer(1_000_000));
    let deep = answers.ground(3).unwrap().unwrap();
    drop(answers);
    assert_eq!(machine.to_term(deep).subterms().count(), 2_000_001);
}

#[test]
fn a_recursion_whose_answers_grow_dearer_stops_in_proportion_to_its_allowance() {
    let text = "count(0). count(X) :- count(Y), X is Y + 1. p :- count(X), X < 0.";
    let mut machine = limited(text, Limits { inferences: Some(200_000), ..Limits::default() });
    let message = answers(&mut machine, "p").unwrap_err().to_string();
    assert!(message.ends_with("no end after the work of 200000 inferences in count/1"), "{message}");
}

#[test]
fn the_recursion_is_blamed_and_not_the_helper_that_it_calls() {
    let helper = "busy(0) :- !. busy(N) :- M is N - 1, busy(M). rest :- busy(40), true.";
    for (text, goal) in [
        ("p :- rest, p.", "p"),
        ("p :- rest, q, rest. q :- p.", "p"),
        ("", "assertz((p :- p, rest)), p"),
        (":- dynamic p/0.", "assertz((p :- atom(a), p)), p"),
    ] {
        let limits = Limits { inferences: Some(50_000), ..Limits::default() };
        assert_eq!(
            exceeded(&mut limited(&format!("{helper} {text}"), limits), goal),
            (Limit::Inferences, true),
            "{text}"
        );
    }
}
