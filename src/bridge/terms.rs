//! What the public accessors of a term do not tell apart.

use crate::{Term, term};

/// The kinds of term that another language has values of its own for.
pub enum Shape<'a> {
    /// An integer.
    Integer(i64),
    /// A float.
    Float(f64),
    /// Any atom but the empty list.
    Atom(&'a str),
    /// A proper list.
    List(Vec<Term>),
    /// A variable, a string or another compound.
    Other,
}

/// The kind of `term`.
pub fn shape(term: &Term) -> Shape<'_> {
    match &term.0 {
        term::Term::Integer(value) => Shape::Integer(*value),
        term::Term::Float(value) => Shape::Float(*value),
        term::Term::Atom(name) if *name != term::Atom::NIL => Shape::Atom(name.name()),
        _ => term.to_list().map_or(Shape::Other, Shape::List),
    }
}
