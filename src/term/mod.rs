//! Atoms, terms, their standard order, and the arithmetic that every tier shares.

mod atom;
mod number;
mod order;
mod tree;

pub(crate) use atom::Atom;
pub(crate) use number::Number;
pub(crate) use tree::{Compound, Term};
