//! Texts whose reading and writing were recorded from SWI-Prolog.

use std::fs::File;
use std::process::Command;

use super::*;

const RECORDED: &str = include_str!("../../../tests/data/syntax/terms.tsv");

#[test]
fn terms_are_read_and_written_as_recorded() {
    let operators = operators();
    let row = |recorded: &str| {
        let text = recorded.split('\t').next().unwrap();
        let Ok(Clause { term, .. }) = read_term(text, &operators) else { return format!("{text}\terror\terror") };
        format!("{text}\t{}\t{}", writeq(&term), write_term(&term, &operators, WriteOptions::CANONICAL))
    };
    let differences: Vec<_> =
        RECORDED.lines().map(|line| (row(line), line)).filter(|(got, line)| got != line).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn the_record_is_what_an_installed_swipl_gives() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/syntax");
    let mut swipl = Command::new("swipl");
    swipl.args(["-q", "-g", "main", "-t", "halt", "record.pl"]).current_dir(folder).env("LC_ALL", "C.UTF-8");
    if let Ok(output) = swipl.stdin(File::open(format!("{folder}/terms.tsv")).unwrap()).output() {
        assert_eq!(String::from_utf8_lossy(&output.stdout), RECORDED);
    }
}

#[test]
fn clauses_are_laid_out_as_portray_clause_does() {
    let expected = r#"a(A, B, _, "s", [1, 2|C]) :-
    b(A),
    (   c
    ->  d,
        e
    ;   f(B)
    *-> g
    ;   \+ h
    ),
    \+ ( a,
         b
       ),
    A is B+1*2,
    C=(a:-b).
"#;
    assert_eq!(write_clause(&read(expected), &operators(), &[]), expected);
    assert_eq!(write_clause(&read("a :- true"), &operators(), &[]), "a.\n");
    assert_eq!(write_clause(&read("+"), &operators(), &[]), "+ .\n");
    assert_eq!(write_clause(&read("(:-) :- (:-)"), &operators(), &[]), "(:-) :-\n    (:-).\n");
}
