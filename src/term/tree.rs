//! Terms as shared trees: the form in which they pass between layers.

use std::sync::Arc;

use super::{Atom, Number};

/// A Prolog term. Cloning is cheap, and no operation on it recurses on the Rust stack.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    /// Numbered from 0 within one clause or answer.
    Variable(u32),
    Integer(i64),
    Float(f64),
    Atom(Atom),
    /// A string, written in double quotes.
    Text(Arc<String>),
    Compound(Arc<Compound>),
}

#[derive(Debug)]
pub(crate) struct Compound {
    pub(crate) name: Atom,
    pub(crate) arguments: Box<[Term]>,
}

impl Term {
    pub(crate) const NIL: Self = Self::Atom(Atom::NIL);

    pub(crate) fn atom(name: &str) -> Self {
        Self::Atom(Atom::new(name))
    }

    /// `name(arguments...)`, or the bare atom where there are none.
    pub(crate) fn compound(name: Atom, arguments: impl Into<Box<[Self]>>) -> Self {
        let arguments = arguments.into();
        if arguments.is_empty() { Self::Atom(name) } else { Self::Compound(Arc::new(Compound { name, arguments })) }
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self, IntoIter: DoubleEndedIterator>) -> Self {
        Self::list_with_tail(items, Self::NIL)
    }

    pub(crate) fn list_with_tail(
        items: impl IntoIterator<Item = Self, IntoIter: DoubleEndedIterator>,
        tail: Self,
    ) -> Self {
        items.into_iter().rfold(tail, |rest, item| Self::compound(Atom::CONS, [item, rest]))
    }

    /// The name and arguments of an atom or a compound.
    pub(crate) fn as_callable(&self) -> Option<(Atom, &[Self])> {
        match self {
            Self::Atom(name) => Some((*name, &[])),
            Self::Compound(compound) => Some((compound.name, &compound.arguments)),
            _ => None,
        }
    }

    pub(crate) fn as_number(&self) -> Option<Number> {
        match *self {
            Self::Integer(value) => Some(Number::Integer(value)),
            Self::Float(value) => Some(Number::float(value)),
            _ => None,
        }
    }

    /// The leading items of a list and what follows them, which for a proper list is `[]`.
    pub(crate) fn split_list(&self) -> (Vec<&Self>, &Self) {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Some((Atom::CONS, [item, tail])) = rest.as_callable() {
            items.push(item);
            rest = tail;
        }
        (items, rest)
    }

    /// This term and all those inside it, parents first, left to right.
    pub(crate) fn subterms(&self) -> impl Iterator<Item = &Self> {
        let mut pending = smallvec::SmallVec::<[&Self; 16]>::from_slice(&[self]);
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            if let Self::Compound(compound) = term {
                pending.extend(compound.arguments.iter().rev());
            }
            Some(term)
        })
    }

    pub(crate) fn is_ground(&self) -> bool {
        !self.subterms().any(|term| matches!(term, Self::Variable(_)))
    }
}

impl From<Number> for Term {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(value) => Self::Integer(value),
            Number::Float(value) => Self::Float(value.get()),
        }
    }
}

impl Compound {
    fn release_children(&mut self, orphans: &mut Vec<Self>) {
        for argument in &mut self.arguments {
            if matches!(argument, Term::Compound(_))
                && let Term::Compound(child) = std::mem::replace(argument, Term::NIL)
            {
                orphans.extend(Arc::into_inner(child));
            }
        }
    }
}

impl Drop for Compound {
    // The derived drop would recurse once for each item of a list.
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        self.release_children(&mut orphans);
        while let Some(mut orphan) = orphans.pop() {
            orphan.release_children(&mut orphans);
        }
    }
}
