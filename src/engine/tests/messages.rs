//! What an uncaught error tells the user.

use super::*;

fn report(text: &str) -> String {
    let stop = answers(&mut loaded(text), "p").unwrap_err();
    format!("{stop}; {}", stop.diagnostic().hint.unwrap_or_default())
}

#[test]
fn an_error_names_its_line_goal_and_cause() {
    let cases = [
        ("X = 1,\n _ is X + Stride", "t.pl:3: instantiation error: Stride is unbound, in `_ is X+Stride`"),
        ("Sum = _ + 1,\n 2 < Sum", "t.pl:3: instantiation error: Sum holds an unbound variable"),
        ("true,\n atom_length(Name, _)", "t.pl:3: instantiation error: Name is unbound"),
        ("true,\n Goal", "t.pl:3: instantiation error: Goal is unbound"),
        ("( fail ->\n true ;\n _ is 1 // 0 )", "t.pl:4: division by zero"),
        ("true,\n sum_list([a], _)", "t.pl:3: type error: the atom a is not a number, in `sum_list([a],_)`"),
        ("true,\n forall(step(_, _), nope), true", "t.pl:3: unknown procedure nope/0"),
        ("findall(X,\n setp(X, _), _)", "t.pl:2: unknown procedure setp/2; did you mean step/2?"),
        ("step(_)", "did you mean step/2?"),
        ("lenght([], _)", "did you mean length/2?"),
        ("X = a, X < b", "compare other terms with =="),
        ("assertz(step(1, 1))", "declare `:- dynamic step/2.`"),
        ("_ is 2 ** 64", "integer overflow"),
        ("findall(X, ( atom_concat(a, b, _), ( length(L, 9), append(L, L, _), fail ; X = f(X) ) ), _)", "cyclic"),
        ("throw(oops)", "t.pl:2: unhandled exception: oops"),
        ("shell(ls)", "shell/1 is not available: a program cannot start processes"),
        ("open(f, write, _)", "cannot write files"),
        ("tell(f)", "a program cannot write files"),
        ("blanks(_, _)", "add `:- use_module(library(dcg/basics)).`"),
        ("assertz(a, _)", "clauses have no references"),
        ("Goal =.. [Name, a], Goal", "Name is unbound"),
        ("functor(Term, Name, 2), Term", "Name is unbound"),
        ("Next = 1 + 17, between(1, 64, Next)", "found 1+17, in `between(1,64,Next)`; only `is`"),
        ("listing(nosuch)", "there is no procedure nosuch"),
        ("listing(step/3)", "did you mean step/2?"),
        ("exit", "`halt.` or Ctrl-D"),
        ("quit", "`halt.` or Ctrl-D"),
        ("ls", "no commands of the shell"),
        ("edit(k)", "`make.` loads it again"),
        ("( q(X) :- r(X) )", "a rule stands where a goal is expected"),
        ("( q --> r )", "type `[user].`"),
        ("X = '4', _ is X + 1", "the atom '4' is not a number"),
        ("table(q/1 as incremental)", "tables cannot be incremental"),
        ("abolish_table_subgoals(_)", "call abolish_all_tables/0"),
        ("abort", "the program called abort/0"),
        ("main", "unknown procedure main/0"),
        ("use_module(library(clpb))", "the only constraints are"),
        ("element(_, [], _)", "element/3 is not available: it is beyond the core of library(clpfd)"),
        ("table(q/1), assertz((q(L) :- findall(X, q(X), L))), q(_)", "the answers of q/1 are collected while"),
    ];
    for (body, expected) in cases {
        let report = report(&format!("step(1, 2) :- member(_, [a]).\np :- {body}."));
        assert!(report.contains(expected), "{body}: {report}");
    }
}
