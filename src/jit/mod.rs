//! A routine of the model to machine code, through Cranelift. Nothing here knows of Prolog.
//!
//! Guards become branches, and all else is computed without them. For "if `A =< 4` then `A := 5`" the code masks `A`
//! out of the key, compares, and stores the key with 5 in that field. It returns the number of words that it wrote.

mod control;
mod executable;
mod floats;
mod sharing;
mod values;

pub(crate) use executable::Function;

/// An instruction takes Cranelift about as long as this many steps of unfolding.
pub(crate) const STEPS_PER_INSTRUCTION: usize = 20;

/// Why there is no machine code.
pub(crate) enum Failure {
    TooLarge,
    Cancelled,
    /// The system does not run generated code.
    Unavailable,
}
