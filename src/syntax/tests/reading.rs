//! What the reader gives besides the term, and the largest terms.

use super::*;
use crate::term::Number;

#[test]
fn a_clause_knows_its_variables_and_the_places_of_its_goals() {
    let text = "% moves\nm(X, _, _Y) :-\n  ( a(X, (b, c)) -> \\+ [Z] ; X is - 1 ), !.";
    let clause = read_file(text).remove(0).unwrap();
    let place = |&span| Place::new(&Source::new("t.pl", text), span);
    let goal_texts: Vec<_> = clause.goal_spans.iter().map(|span| &text[span.range()]).collect();
    assert_eq!(goal_texts, ["m(X, _, _Y)", "a(X, (b, c))", "[Z]", "X is - 1", "!"]);
    assert_eq!(format!("{:?}", clause.variable_names), "[X, _, _Y, Z]");
    let singletons: Vec<_> = clause.singletons.iter().map(|(name, span)| (name, place(span))).collect();
    assert_eq!(format!("{singletons:?}"), "[(Z, t.pl:3:25)]");
    assert_eq!(place(&clause.span).to_string(), "t.pl:2");
}

#[test]
fn changes_to_the_table_act_on_the_next_clause() {
    let mut reader = Reader::new(Source::new("t.pl", "#!/usr/bin/env swipl\na ==> b. a ==> \"b\". end_of_file. ) ("));
    let mut operators = Operators::default();
    assert!(reader.next_clause(&operators).unwrap().is_err());
    operators.define(700, OperatorKind::Xfx, Atom::new("==>"));
    operators.double_quotes = DoubleQuotes::Codes;
    assert_eq!(reader.next_clause(&operators).unwrap().unwrap().term, read("==>(a, [98])"));
    assert!(reader.next_clause(&operators).is_none());
}

#[test]
fn pasted_spaces_and_split_accents_are_read() {
    assert_eq!(read("\u{feff}move(1,\u{a0}\u{200b}2).\u{a0}"), read("move(1, 2)"));
    assert_eq!(read("ko\u{308}ln"), Term::atom("ko\u{308}ln"));
    assert_eq!(read("'x\\\n   y'"), Term::atom("xy"));
}

#[test]
fn a_prefix_operator_is_an_atom_before_an_infix_one() {
    assert_eq!(read("table \\== X, dynamic/1"), read("\\==((table), X), /((dynamic), 1)"));
}

#[test]
fn the_end_of_a_clause_is_found_outside_quotes_and_comments() {
    assert_eq!(clause_end("a('. ', 0'., 1.5) /* . */. b."), Some(26));
    for unfinished in ["", "a", "a('b. ", "a /* . ", "a % .", "X =.. "] {
        assert_eq!(clause_end(unfinished), None, "{unfinished}");
    }
    assert!(is_blank(" % a\n/* b */") && !is_blank("/* a"));
}

#[test]
fn numbers_fit_in_64_bits_or_are_refused() {
    assert_eq!(parse_number("-9223372036854775808"), Some(Number::Integer(i64::MIN)));
    assert_eq!(parse_number("+1.5e3"), Some(Number::float(1500.0)));
    assert_eq!(read("-1.5NaN"), read("1.5NaN"));
    for text in ["9223372036854775808", "99999999999999999999999", "1e999", "1 ", "--1", "", "1."] {
        assert_eq!(parse_number(text), None, "{text}");
    }
}

#[test]
fn terms_a_million_deep_or_long_are_read_and_written() {
    const SIZE: usize = 1_000_000;
    for (before, after) in [("s(", ")"), ("[", "]"), ("a,", ""), ("", "+1"), ("- ", "")] {
        let text = format!("{}-x{}", before.repeat(SIZE), after.repeat(SIZE));
        assert!(writeq(&read(&text)) == text, "{before}x{after}");
    }
    let list = format!("[{}x]", "1,".repeat(SIZE));
    assert!(writeq(&read(&list)) == list);
}

#[test]
fn abridging_does_not_visit_the_rest() {
    let doubled = (0..200).fold(Term::atom("é"), |half, _| Term::compound(Atom::PLUS, [half.clone(), half]));
    assert_eq!(write_abridged(&doubled, &operators(), WriteOptions::QUOTED, 9), "é+é+(é+é)...");
    assert_eq!(write_abridged(&read("f(é)"), &operators(), WriteOptions::QUOTED, 4), "f(é)");
}
