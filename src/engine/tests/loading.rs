//! Loading files, and what is said about them.

use std::fs;
use std::time::{Duration, SystemTime};

use super::*;

fn said(machine: &mut Machine, name: &str, text: &str) -> Vec<String> {
    let describe = |diagnostic: syntax::Diagnostic| {
        format!("{:?} {}: {}", diagnostic.severity, diagnostic.place.unwrap(), diagnostic.message)
    };
    machine.consult_text(name, text).unwrap().into_iter().map(describe).collect()
}

#[test]
fn each_surprise_is_reported_and_the_rest_is_loaded() {
    let cases = [
        ("q(X).", "Warning t.pl:2: singleton variable X"),
        ("q. p(3).", "Warning t.pl:2: the clauses of p/1 are not together"),
        ("length(a, b).", "Warning t.pl:2: length/2 is built in"),
        (":- fail.", "Warning t.pl:2: this directive failed"),
        (":- nope.", "Warning t.pl:2: unknown procedure nope/0"),
        (":- initialization(nope).", "Warning t.pl:2: unknown procedure nope/0"),
        (":- table p(best).", "Error t.pl:2: domain error: expected tabled mode"),
        (":- endif.", "Error t.pl:2: there is no `:- if`"),
        (":- if(true).", "Error t.pl:2: this `:- if` has no"),
        ("term_expansion(a, b).", "Warning t.pl:2: term_expansion/2 is never called"),
        ("q, r.", "Error t.pl:2: these goals belong to no rule"),
        ("q :- 1.", "Error t.pl:2: a number or string stands"),
        ("3.", "Error t.pl:2: a clause must start with a name"),
        ("q --> 1.", "Error t.pl:2: type error"),
        ("q(.", "Error t.pl:2: syntax error"),
    ];
    for (line, expected) in cases {
        let mut machine = loaded("");
        let said = said(&mut machine, "t.pl", &format!("p(1).\n{line}\nlast."));
        assert!(said.len() == 1 && said[0].starts_with(expected), "{line}: {said:?}");
        assert_eq!(answers(&mut machine, "p(1), last").unwrap().len(), 1);
    }
}

#[test]
fn a_later_text_replaces_a_predicate_unless_it_is_multifile() {
    let mut machine = loaded(":- multifile m/1. p(1). m(1). gone.");
    assert_eq!(
        said(&mut machine, "u.pl", "p(2). m(2)."),
        ["Warning u.pl:1: this replaces the definition of p/1 at t.pl:1"]
    );
    assert_eq!(answers(&mut machine, "p(X) ; m(X)").unwrap(), ["2", "1", "2"]);
    assert_eq!(said(&mut machine, "t.pl", "m(3)."), [""; 0]);
    assert_eq!(answers(&mut machine, "m(X)").unwrap(), ["2", "3"]);
    assert!(answers(&mut machine, "gone").is_err());
}

#[test]
fn files_are_found_beside_their_asker_and_reloaded_by_make() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("main.pl"), ":- [main]. setup :- consult(moves). wrong :- consult('MOVES').").unwrap();
    fs::write(path("moves.rules"), "move(1).").unwrap();
    let mut machine = loaded("");
    machine.consult_file(&path("main.pl")).unwrap();
    assert_eq!(answers(&mut machine, "setup, move(X)").unwrap(), ["1"]);
    fs::write(path("moves.rules"), "move(2).").unwrap();
    let later = SystemTime::now() + Duration::from_secs(5);
    fs::File::options().write(true).open(path("moves.rules")).unwrap().set_modified(later).unwrap();
    assert_eq!(answers(&mut machine, "ensure_loaded(library(lists)), move(X) ; make, move(X)").unwrap(), ["1", "2"]);
    // A file system that ignores case finds the file.
    if let Err(stop) = answers(&mut machine, "wrong") {
        assert!(stop.diagnostic().hint.unwrap().contains("moves.rules"));
    }
}

#[test]
fn clauses_can_be_typed_in() {
    let mut machine = loaded("");
    machine.set_input(Box::new(&b"p(1).\np(2).\nend_of_file.\nnext.\n"[..]));
    assert_eq!(answers(&mut machine, "[user], p(X) ; read(X)").unwrap(), ["1", "2", "next"]);
}

#[test]
fn halting_while_loading_can_be_ignored() {
    let mut machine = loaded("");
    assert!(matches!(machine.consult_text("t.pl", ":- halt. p."), Err(Stop::Halt(0))));
    machine.ignore_halt(true);
    assert_eq!(said(&mut machine, "t.pl", ":- halt. p.").len(), 1);
    assert_eq!(answers(&mut machine, "p").unwrap().len(), 1);
}

#[test]
fn the_first_file_shows_all_of_its_module_and_a_later_one_only_its_exports() {
    let mut machine = Machine::new(&Program::default());
    assert_eq!(said(&mut machine, "a.pl", ":- module(a, []). helper(1). p(0). q(X) :- a:helper(X)."), [""; 0]);
    let later = machine.consult_text("b.pl", ":- module(b, [p/1]). helper(2). own. p(X) :- helper(X).").unwrap();
    assert_eq!(later[0].message, "the module b replaces the definition of p/1");
    assert_eq!(answers(&mut machine, "helper(X) ; p(X) ; q(X)").unwrap(), ["1", "2", "1"]);
    assert!(answers(&mut machine, "own").unwrap_err().diagnostic().hint.unwrap().contains("b:own"));
}
