//! Searches for a cheapest path on the plain form of a puzzle, and the tables that guide them.
//!
//! None promises an order. Each works for an allowance and can then be asked to go on, so that a policy can run several
//! in turns. A path is the numbers of its rules. *Work* is counted in the time that IDA* takes to generate one state.

mod best_first;
mod control;
mod deepening;
mod estimator;
mod key_set;
mod packing;
mod pattern_table;
mod two_way;
mod two_way_costs;
mod walk;

pub(crate) use best_first::best_first;
pub(crate) use control::{Control, Pace};
pub(crate) use deepening::Deepening;
pub(crate) use estimator::{DEAD_END, Estimator, Hint, View};
pub(crate) use packing::Packing;
pub(crate) use pattern_table::PatternTable;
pub(crate) use two_way::{TwoWay, TwoWayMoves};
pub(crate) use walk::Walkway;

/// What a turn of a search came to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
    Cheapest(Vec<usize>),
    NoPath(Exhausted),
    /// It has used its allowance.
    Paused,
}

/// What was searched in full without finding a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exhausted {
    /// All the states that the start reaches.
    FromStart(u64),
    /// All the states that reach a goal.
    ToGoal(u64),
    /// All that the start reaches without passing what the tables show to be a dead end.
    LiveStates,
}
