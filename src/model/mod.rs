//! The compiled rules as a value: slots, guarded rules over them, and what stays true of every state.
//!
//! A state is a *shape* with a word in each *slot*: `3-0` is the shape `_-_` with 3 and 0. The [`Layout`] packs it into
//! a *key*. For each shape a [`RuleSet`] says what Prolog would answer, with no Prolog left in it. The clause
//!
//! ```text
//! move(Large-Small, 5-Small) :- Large < 5.
//! ```
//!
//! becomes the rule "if `A =< 4` then `A := 5`, at cost 1". A state for which the rules cannot tell *bails*, and the
//! engine answers for it. A model is *closed* where that never happens and no move leaves the layout. All that is
//! derived from a model, from reverse moves to proofs, stands on its being closed.
//!
//! A model prints itself, verifies itself and runs itself, as a [`Routine`]. It knows nothing of the engine.

pub(crate) mod boxes;
pub(crate) mod graph;
mod incremental;
pub(crate) mod layout;
mod print;
pub(crate) mod routine;
mod rules;
pub(crate) mod shape;
mod verify;

pub(crate) use layout::{Layout, Samples};
pub(crate) use print::Detail;
pub(crate) use routine::{Purpose, Routine, Trailer};
pub(crate) use rules::{Amount, Bail, Effect, Move, Obstacle, Rule, RuleSet, SharedMoves};

/// The moves of some rules, for the states that one start can reach.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) layout: Layout,
    /// By tag. A closed model has the moves of every shape, with no bails, and every next state fits.
    pub(crate) moves: Vec<SharedMoves>,
    /// How a search might leave the model, unless it is closed.
    pub(crate) leak: Option<Obstacle>,
}

impl Model {
    pub(crate) fn is_closed(&self) -> bool {
        self.leak.is_none()
    }

    pub(crate) fn rule_count(&self) -> usize {
        self.moves.iter().map(|moves| moves.rules.len()).sum()
    }

    /// Whether every move costs the integer 1.
    pub(crate) fn has_unit_costs(&self) -> bool {
        self.moves.iter().all(|moves| moves.has_unit_costs())
    }
}
