//! What follows from a model alone. Nothing here knows of Prolog or of machine code.

pub(crate) mod closure;
