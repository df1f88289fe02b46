//! Atoms, terms, their standard order, and the arithmetic that every tier shares.

pub(crate) mod arithmetic;
mod atom;
mod number;
mod order;
mod substitution;
mod tree;

pub(crate) use atom::Atom;
pub(crate) use number::Number;
pub(crate) use tree::Term;
