//! What the search, the kernel and the prompt rely on.

use super::*;
use crate::engine::{Resolved, Scope};
use crate::term::Atom;

#[test]
fn equal_ground_terms_have_one_handle() {
    let mut machine = loaded("move([A|B]-C, B-[A|C]). move(S, S). move(_, f(_)).");
    let goal = machine.prepare(&term("move(From, To)"), &[0], &[1]);
    let start = machine.intern(&term("[1.5, \"s\", g(9223372036854775807)]-[]")).unwrap();
    let (mut found, mut call) = (Vec::new(), machine.call(goal, &[start]));
    while call.next().unwrap() {
        found.push(call.ground(0).unwrap());
    }
    drop(call);
    let moved = term("[\"s\", g(9223372036854775807)]-[1.5]");
    assert_eq!(found, [machine.intern(&moved), Some(start), None]);
    assert_eq!(machine.to_term(found[0].unwrap()), moved);
}

#[test]
fn machines_share_a_program_but_not_its_changes() {
    let mut first = loaded(":- dynamic p/1. p(1). :- nb_setval(g, 7).");
    let mut second = Machine::new(first.program());
    answers(&mut first, "assertz(p(2))").unwrap();
    assert_eq!(answers(&mut first, "p(X)").unwrap(), ["1", "2"]);
    assert_eq!(answers(&mut second, "p(X) ; nb_getval(g, X)").unwrap(), ["1", "7"]);
}

#[test]
fn a_forbidden_effect_stops_before_it_acts() {
    let goals = [
        ("write(a)", "write/1"),
        ("format(a)", "format/1"),
        ("assertz(a)", "assertz/1"),
        ("maplist(print, [a])", "print/1"),
    ];
    for (goal, name) in goals.into_iter().chain([("_ is random(9)", "is/2")]) {
        let mut machine = loaded(&format!("p :- atom_length(a, _),\n {goal}, true."));
        let printed = Printed::of(&mut machine);
        machine.forbid_effects(true);
        let Err(Stop::Effect(effect)) = answers(&mut machine, "catch(p, _, true)") else { panic!("{goal} ran") };
        assert_eq!((effect.goal.as_str(), effect.diagnostic.place.unwrap().line()), (name, 2));
        assert_eq!(printed.take(), "");
    }
}

#[test]
fn reflection_keeps_the_two_scopes_apart() {
    let machine = loaded("append(mine, _, _).\np(X) :-\n q(X),\n r.");
    let clauses = |scope, name, arity| match machine.program().resolve(scope, Atom::new(name), arity) {
        Resolved::Predicate(definition) => definition.clauses(),
        _ => Vec::new(),
    };
    assert_eq!((clauses(Scope::User, "append", 3).len(), clauses(Scope::Library, "append", 3).len()), (1, 2));
    assert_eq!((clauses(Scope::User, "member_", 3).len(), clauses(Scope::Library, "member_", 3).len()), (0, 2));
    let rule = &clauses(Scope::User, "p", 1)[0];
    let lines: Vec<u32> = syntax::goals(&rule.body).map(|goal| rule.goal_place(goal).unwrap().line()).collect();
    assert_eq!((lines, rule.variable_name(0)), (vec![3, 4], Some("X")));
}

#[test]
fn numbered_clauses_keep_their_cuts() {
    let mut machine = loaded("m(_). m(X) :- X > 0, !. m(_).");
    let name = show(&Term::Atom(machine.number_clauses(Atom::new("m"), 1)));
    assert_eq!(answers(&mut machine, &format!("{name}(1, N)")).unwrap(), ["0", "1"]);
    assert_eq!(answers(&mut machine, &format!("{name}(0, N)")).unwrap(), ["0", "2"]);
}

#[test]
fn a_foreign_predicate_yields_to_the_users_own() {
    let mut machine = loaded("");
    machine.define_foreign("twin", 2, Arc::new(|_, arguments| Ok(Some(vec![arguments[1].clone(); 2]))));
    assert_eq!(answers(&mut machine, "twin(X, f(a))").unwrap(), ["f(a)"]);
    machine.consult_text("own.pl", "twin(own, _).").unwrap();
    assert_eq!(answers(&mut machine, "twin(X, f(a))").unwrap(), ["own"]);
}

#[test]
fn a_seed_and_a_changed_global_variable_reach_a_copy_of_the_program() {
    let machine = loaded(":- set_random(seed(1)), nb_setval(v, f(0)). :- nb_getval(v, T), nb_setarg(1, T, g(1)).");
    let [first, second] = [(); 2].map(|()| {
        answers(&mut Machine::new(machine.program()), "X = R-V, R is random(1 << 60), nb_getval(v, V)").unwrap()
    });
    assert!(first == second && first[0].ends_with("-f(g(1))"), "{first:?} {second:?}");
}
