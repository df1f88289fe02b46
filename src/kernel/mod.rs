//! Rules and the shape of a state, to guarded integer rules, to machine code.
