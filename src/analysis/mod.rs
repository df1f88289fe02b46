//! What follows from a model alone. Nothing here knows of Prolog or of machine code.

pub(crate) mod closure;
pub(crate) mod rank;
mod reach;
pub(crate) mod reversal;
