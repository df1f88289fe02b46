//! What follows from a model alone. Nothing here knows of Prolog or of machine code.

pub(crate) mod abstraction;
pub(crate) mod closure;
pub(crate) mod group;
pub(crate) mod pieces;
pub(crate) mod pruning;
pub(crate) mod puzzle;
pub(crate) mod rank;
mod reach;
pub(crate) mod relation;
pub(crate) mod reversal;
pub(crate) mod symmetry;
