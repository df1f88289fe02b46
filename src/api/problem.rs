//! Problems written in Rust.

use std::hash::Hash;

use super::{Limits, Outcome};
use crate::search::{self, Cost, Space, Step, StepOf, Strategy};

/// A search problem written in Rust, to be solved by the algorithms that solve rules, in the same order.
///
/// No move may cost less than zero, and no cost or estimate may be NaN.
///
/// ```
/// use std::convert::Infallible;
/// use kdsearch::{Limits, Problem, Strategy};
///
/// /// Reaching a number by adding one and doubling.
/// struct Reach(u64);
///
/// impl Problem for Reach {
///     type State = u64;
///     type Action = &'static str;
///     type Cost = u32;
///     type Error = Infallible;
///
///     fn moves(&mut self, &number: &u64, mut add: impl FnMut(u64, &'static str, u32)) -> Result<(), Infallible> {
///         add(number + 1, "add", 1);
///         add(number * 2, "double", 1);
///         Ok(())
///     }
///
///     fn is_goal(&mut self, &number: &u64) -> Result<bool, Infallible> {
///         Ok(number == self.0)
///     }
/// }
///
/// let Ok(outcome) = Reach(10).search(2, Strategy::BestFirst, &Limits::new());
/// assert_eq!(outcome.path().unwrap().actions(), ["double", "add", "double"]);
/// ```
pub trait Problem {
    /// A point in the search. Small states that are cheap to clone search fastest.
    type State: Clone + Eq + Hash;
    /// The name of a move, or `()`.
    type Action: Clone;
    /// An integer or a float type.
    type Cost: Cost;
    /// What the methods may fail with, which ends the search.
    type Error;

    /// Calls `add` with the next state, the action and the cost of each move out of `state`.
    fn moves(
        &mut self,
        state: &Self::State,
        add: impl FnMut(Self::State, Self::Action, Self::Cost),
    ) -> Result<(), Self::Error>;

    /// Whether a path may end at `state`.
    fn is_goal(&mut self, state: &Self::State) -> Result<bool, Self::Error>;

    /// The cost from `state` to a goal, estimated. Paths are shortest if it is never too high. By default it is zero.
    fn heuristic(&mut self, state: &Self::State) -> Result<Self::Cost, Self::Error> {
        let _ = state;
        Ok(Self::Cost::ZERO)
    }

    /// Searches from `start` to a goal.
    ///
    /// # Panics
    ///
    /// Where a move costs less than zero, with which no answer could be trusted.
    #[allow(clippy::type_complexity)]
    fn search(
        &mut self,
        start: Self::State,
        strategy: Strategy,
        limits: &Limits,
    ) -> Result<Outcome<Self::State, Self::Action, Self::Cost>, Self::Error> {
        let report = search::find_path(&mut Written(self), start, strategy, &limits.budget(), &mut ())?;
        Ok(Outcome::of(report, |path| path, |cost| cost))
    }
}

struct Written<'a, P: ?Sized>(&'a mut P);

impl<P: Problem + ?Sized> Space for Written<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;
    type Error = P::Error;

    fn steps(&mut self, state: &P::State, _: Option<P::Cost>, steps: &mut Vec<StepOf<Self>>) -> Result<(), P::Error> {
        self.0.moves(state, |state, action, cost| {
            assert!(cost.rank() >= P::Cost::ZERO.rank(), "a move costs less than zero");
            steps.push(Step { state, action, cost, estimate: None });
        })
    }

    fn neighbours(&mut self, state: &P::State, states: &mut Vec<P::State>) -> Result<(), P::Error> {
        self.0.moves(state, |state, _, _| states.push(state))
    }

    fn estimate(&mut self, state: &P::State) -> Result<P::Cost, P::Error> {
        self.0.heuristic(state)
    }

    fn is_goal(&mut self, state: &P::State) -> Result<bool, P::Error> {
        self.0.is_goal(state)
    }

    fn unit_move(&self) -> Option<(P::Action, P::Cost)> {
        None
    }

    fn is_blind(&self) -> bool {
        false
    }
}
