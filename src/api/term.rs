//! Prolog terms, seen from outside.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::problem::Fault;
use crate::syntax::{Operators, WriteOptions, read_term, write_term};
use crate::term::{self, Atom};

/// A Prolog term: a state, an action or a cost.
///
/// It is cheap to clone, compares in the standard order of terms, and displays as `writeq` writes it with the
/// standard operators.
///
/// ```
/// use kdsearch::Term;
///
/// let state: Term = "at('Old Gate', [1, 2])".parse()?;
/// assert_eq!(state, Term::compound("at", [Term::atom("Old Gate"), Term::list([1, 2])]));
/// assert_eq!(state.name(), Some("at"));
/// assert_eq!(state.argument(1).unwrap().to_list().unwrap()[0].as_integer(), Some(1));
/// assert_eq!(state.to_string(), "at('Old Gate',[1,2])");
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(crate) term::Term);

impl Term {
    /// The atom of that name, which needs no quotes.
    pub fn atom(name: &str) -> Self {
        Self(term::Term::atom(name))
    }

    /// `name(arguments...)`, or the atom `name` where there are no arguments.
    pub fn compound(name: &str, arguments: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(term::Term::compound(Atom::new(name), apart(arguments)))
    }

    /// The list of `items`.
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(term::Term::list(apart(items)))
    }

    /// The value of an integer.
    pub fn as_integer(&self) -> Option<i64> {
        if let term::Term::Integer(value) = self.0 { Some(value) } else { None }
    }

    /// The value of a float, or the nearest float to an integer.
    pub fn as_float(&self) -> Option<f64> {
        self.0.as_number().map(term::Number::to_float)
    }

    /// The name of an atom or a compound.
    pub fn name(&self) -> Option<&str> {
        self.0.as_callable().map(|(name, _)| name.name())
    }

    /// The number of arguments, which is 0 for anything but a compound.
    pub fn arity(&self) -> usize {
        self.0.as_callable().map_or(0, |(_, arguments)| arguments.len())
    }

    /// An argument of a compound, counted from 0.
    pub fn argument(&self, index: usize) -> Option<Self> {
        self.0.as_callable()?.1.get(index).cloned().map(Self)
    }

    /// The items of a proper list.
    pub fn to_list(&self) -> Option<Vec<Self>> {
        let (items, tail) = self.0.split_list();
        (*tail == term::Term::NIL).then(|| items.into_iter().cloned().map(Self).collect())
    }
}

/// Variables are numbered within their own term, so those of different parts must not meet under one number.
fn apart(parts: impl IntoIterator<Item: Into<Term>>) -> Vec<term::Term> {
    let mut first_free = 0;
    let renumbered = |part: Term| {
        let first = first_free;
        if part.0.is_ground() {
            return part.0;
        }
        part.0.replace_variables(|number| {
            first_free = first_free.max(first + number + 1);
            term::Term::Variable(first + number)
        })
    };
    parts.into_iter().map(Into::into).map(renumbered).collect()
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Term {
            fn from(value: $integer) -> Self {
                Self(term::Term::Integer(value.into()))
            }
        }
    )*};
}

from_integers!(u8 u16 u32 i8 i16 i32 i64);

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self(term::Term::Float(value))
    }
}

impl From<&Self> for Term {
    fn from(term: &Self) -> Self {
        term.clone()
    }
}

/// Reads a term with the standard operators. [`Rules::term`](crate::Rules::term) knows those of the rules too.
impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self(read_term(text, &Operators::default()).map_err(Fault::from)?.term))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&write_term(&self.0, &Operators::default(), WriteOptions::QUOTED))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
