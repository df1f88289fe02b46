//! What the algorithms ask of a problem.

use std::hash::Hash;

use super::{Cost, Limit};

/// One move out of a state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<State, Action, Cost> {
    pub(crate) state: State,
    pub(crate) action: Action,
    pub(crate) cost: Cost,
    /// The estimate for `state`, where the space had it for free.
    pub(crate) estimate: Option<Cost>,
}

pub(crate) type StepOf<S> = Step<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;

pub(crate) type IntegerCosts<Cost> = (fn(Cost) -> Option<i64>, fn(i64) -> Cost);

/// A graph that is generated on demand, with its goal and heuristic. No cost is negative, and no cost or estimate NaN.
pub(crate) trait Space {
    type State: Clone + Eq + Hash;
    type Action: Clone;
    type Cost: Cost;
    type Error;

    /// Appends every move out of `state`, in the problem's order. A search that uses the heuristic passes the
    /// `estimate` of `state`, from which the space may derive those of the successors.
    fn steps(
        &mut self,
        state: &Self::State,
        estimate: Option<Self::Cost>,
        steps: &mut Vec<StepOf<Self>>,
    ) -> Result<(), Self::Error>;

    /// As [`Space::steps`], but it may leave out any move whose state and cost fail `is_wanted`.
    fn sifted_steps(
        &mut self,
        state: &Self::State,
        estimate: Option<Self::Cost>,
        steps: &mut Vec<StepOf<Self>>,
        _is_wanted: impl FnMut(&Self::State, Self::Cost) -> bool,
    ) -> Result<(), Self::Error> {
        self.steps(state, estimate, steps)
    }

    /// Appends the states of [`Space::steps`] alone.
    fn neighbours(&mut self, state: &Self::State, states: &mut Vec<Self::State>) -> Result<(), Self::Error>;

    fn estimate(&mut self, state: &Self::State) -> Result<Self::Cost, Self::Error>;

    fn is_goal(&mut self, state: &Self::State) -> Result<bool, Self::Error>;

    /// The action and cost that every move has, where all moves are alike and cost 1.
    fn unit_move(&self) -> Option<(Self::Action, Self::Cost)>;

    /// Whether the estimate is 0 everywhere.
    fn is_blind(&self) -> bool;

    /// A quick way to expand, for IDA*, where every move costs 1 and the estimates are integers. Gives `visit` each
    /// neighbour, last first, with its estimate, and may skip `parent`. Where it says that it could not, all is void.
    fn estimated_neighbours(
        &mut self,
        _state: &Self::State,
        _estimate: i64,
        _parent: &Self::State,
        _visit: impl FnMut(Self::State, i64),
    ) -> bool {
        false
    }

    /// Where there are [`Space::estimated_neighbours`], the conversions of a cost to an integer and back.
    const INTEGER_COSTS: Option<IntegerCosts<Self::Cost>> = None;

    /// A number that no other state has, for every state or for none. Tables then hold it in place of the state.
    fn code(_state: &Self::State) -> Option<u64> {
        None
    }

    /// A bound above every [`Space::code`], where the codes lie closely enough to index an array.
    fn dense_size(&self) -> Option<usize> {
        None
    }

    /// The limit that `error` stands for, where the space met it in the middle of a call.
    fn limit_behind(_error: &Self::Error) -> Option<Limit> {
        None
    }

    /// Bytes that the space itself holds, which count towards the memory limit.
    fn memory(&self) -> usize {
        0
    }
}
