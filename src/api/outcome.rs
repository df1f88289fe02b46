//! How a search ended.

use super::Term;
use crate::search::{self, Ending, Limit, Report};

/// How a search ended. For rules, the states, actions and cost are all [`Term`]s.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub enum Outcome<State = Term, Action = Term, Cost = Term> {
    /// A goal was reached.
    #[non_exhaustive]
    Found {
        /// The way there.
        path: Path<State, Action, Cost>,
        /// The number of states that were expanded.
        expanded: u64,
    },
    /// It is proved that no goal can be reached.
    #[non_exhaustive]
    Unreachable {
        /// The number of states that were expanded.
        expanded: u64,
    },
    /// A limit was reached first, so the answer is unknown.
    #[non_exhaustive]
    Stopped {
        /// Which limit it was.
        limit: Limit,
        /// No path costs less, given that the heuristic never overestimates. Only shortest-path strategies have one.
        lower_bound: Option<Cost>,
        /// The number of states that were expanded.
        expanded: u64,
    },
}

impl<State, Action, Cost> Outcome<State, Action, Cost> {
    /// The path, if one was found.
    pub fn path(&self) -> Option<&Path<State, Action, Cost>> {
        if let Self::Found { path, .. } = self { Some(path) } else { None }
    }

    /// The path, if one was found, without a borrow.
    pub fn into_path(self) -> Option<Path<State, Action, Cost>> {
        if let Self::Found { path, .. } = self { Some(path) } else { None }
    }

    /// The number of states that were expanded.
    pub fn expanded(&self) -> u64 {
        match *self {
            Self::Found { expanded, .. } | Self::Unreachable { expanded } | Self::Stopped { expanded, .. } => expanded,
        }
    }

    pub(super) fn of<T, S, C>(
        report: Report<T, S, C>,
        path: impl FnOnce(T) -> search::Path<State, Action, Cost>,
        cost: impl FnOnce(C) -> Cost,
    ) -> Self {
        let expanded = report.counts.expanded;
        match report.ending {
            Ending::Found(found) => {
                let search::Path { states, actions, cost, .. } = path(found);
                Self::Found { path: Path { states, actions, cost }, expanded }
            }
            Ending::Unreachable => Self::Unreachable { expanded },
            Ending::Stopped(stop) => {
                Self::Stopped { limit: stop.limit, lower_bound: stop.lower_bound.map(cost), expanded }
            }
        }
    }
}

/// The way from the start to a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Path<State = Term, Action = Term, Cost = Term> {
    states: Vec<State>,
    actions: Vec<Action>,
    cost: Cost,
}

impl<State, Action, Cost> Path<State, Action, Cost> {
    /// Every state, from the start to the goal.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The action of each move. It is empty for rules that do not name their moves.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }

    /// The number of moves, which is one less than the number of states.
    pub fn moves(&self) -> usize {
        self.states.len() - 1
    }

    /// The sum of the moves' costs. For rules it is an exact integer unless some move costs a float.
    pub fn cost(&self) -> &Cost {
        &self.cost
    }
}
