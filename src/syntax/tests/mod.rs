//! Tests of the reader and the writer together.

mod against_swipl;
mod messages;
mod reading;
mod round_trip;

use super::*;
use crate::term::{Atom, Term};

/// The standard table, with the operators of `tests/data/syntax/record.pl`.
fn operators() -> Operators {
    use OperatorKind::{Fy, Xf, Xfx, Xfy, Yf};
    let mut operators = Operators::default();
    for (priority, kind, name) in
        [(200, Xf, "squared"), (100, Yf, "again"), (700, Xfx, "is at"), (900, Fy, "maybe"), (200, Xfy, "to")]
    {
        operators.define(priority, kind, Atom::new(name));
    }
    operators
}

fn read_file(text: &str) -> Vec<Result<Clause, Diagnostic>> {
    let (mut reader, operators) = (Reader::new(Source::new("t.pl", text)), operators());
    std::iter::from_fn(|| reader.next_clause(&operators)).collect()
}

#[track_caller]
fn read(text: &str) -> Term {
    read_term(text, &operators()).unwrap_or_else(|error| panic!("{error}")).term
}

fn writeq(term: &Term) -> String {
    write_term(term, &operators(), WriteOptions::QUOTED)
}
