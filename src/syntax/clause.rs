//! What the reader gives back.

use smallvec::SmallVec;

use super::Span;
use crate::term::{Atom, Term};

/// A term up to its full stop, with what is known of its text.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) term: Term,
    /// By the number of the variable; `_` for an anonymous one.
    pub(crate) variable_names: Vec<Atom>,
    /// The variables that occur once and do not start with `_`.
    pub(crate) singletons: Vec<(Atom, Span)>,
    pub(crate) span: Span,
    /// The place of each of the term's [`goals`].
    pub(crate) goal_spans: SmallVec<[Span; 2]>,
}

/// The head, if there is one, and then each goal of the body, left to right.
pub(crate) fn goals(clause: &Term) -> impl Iterator<Item = &Term> {
    let mut pending = SmallVec::<[&Term; 8]>::from_slice(&[clause]);
    std::iter::from_fn(move || {
        loop {
            let term = pending.pop()?;
            match term.as_callable() {
                Some((name, parts)) if joins_goals(name, parts.len()) => pending.extend(parts.iter().rev()),
                _ => return Some(term),
            }
        }
    })
}

#[inline]
pub(super) fn joins_goals(name: Atom, arity: usize) -> bool {
    match name {
        Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::IF_THEN | Atom::SOFT_IF_THEN | Atom::GRAMMAR_NECK => {
            arity == 2
        }
        Atom::NOT_PROVABLE | Atom::QUERY => arity == 1,
        Atom::NECK => arity == 1 || arity == 2,
        _ => false,
    }
}
