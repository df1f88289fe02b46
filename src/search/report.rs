//! How a search ended.

use super::{Limit, Space};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Report<T, State, Cost> {
    pub(crate) ending: Ending<T, State, Cost>,
    pub(crate) counts: Counts,
}

pub(crate) type ReportOf<T, S> = Report<T, <S as Space>::State, <S as Space>::Cost>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ending<T, State, Cost> {
    Found(T),
    /// Proved: no path leads to a goal.
    Unreachable,
    Stopped(Stop<State, Cost>),
}

/// What is known when a search meets a limit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stop<State, Cost> {
    pub(crate) limit: Limit,
    /// No path costs less, given that the heuristic never overestimates. Only the shortest-path strategies have one.
    pub(crate) lower_bound: Option<Cost>,
    /// The state that the search had come to.
    pub(crate) recent: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub(crate) expanded: u64,
    /// The distinct states that the search has met and remembers.
    pub(crate) states: u64,
    /// The most bytes held at one time, the space's own included.
    pub(crate) memory: usize,
}

/// The states from the start to a goal, and the action between each two.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path<State, Action, Cost> {
    pub(crate) states: Vec<State>,
    pub(crate) actions: Vec<Action>,
    pub(crate) cost: Cost,
    /// The cost so far at each state, which tells apart the moves between the same two states. It may be empty where
    /// each move is the cheapest of its kind.
    pub(crate) totals: Vec<Cost>,
}

pub(crate) type PathOf<S> = Path<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;
