//! Guarded rules: what a goal answers for any state of one shape.

use std::sync::Arc;

use super::graph::{Condition, Graph, Kind, Part, Value};
use crate::syntax::Place;
use crate::term::Term;

/// What keeps some states, or all, from being compiled.
#[derive(Clone, Debug)]
pub(crate) struct Obstacle {
    /// The goal in the user's rules.
    pub(crate) place: Option<Place>,
    pub(crate) reason: String,
    /// Whether it comes of the values in a state, and not of how the rules are written.
    pub(crate) is_incidental: bool,
}

impl Obstacle {
    pub(crate) fn new(reason: impl Into<String>) -> Self {
        Self { place: None, reason: reason.into(), is_incidental: false }
    }

    /// `goal` is a name and an arity.
    pub(crate) fn effect(place: Option<Place>, goal: &str) -> Self {
        let reason = format!("{goal} has a side effect or a result that can change, and only the engine runs those");
        Self { place, ..Self::new(reason) }
    }

    /// A next state that the layout has no key for.
    pub(crate) fn unpackable() -> Self {
        Self::new(
            "a move leads to a state that is too large, holds a float or text, or is unlike all those near the start; \
             keep to one shape of integers and atoms",
        )
    }

    pub(crate) fn too_many_shapes() -> Self {
        Self::new(
            "the states take too many shapes; give them all one outer term, with each list at a fixed place in it \
             and holding no lists",
        )
    }

    #[cfg(feature = "native")]
    pub(crate) fn too_much_code(rule_count: usize) -> Self {
        let cases = if rule_count == 1 { "its one case makes".into() } else { format!("its {rule_count} cases make") };
        Self::new(format!("{cases} too much code; let each move change one thing, or each test look at less"))
    }

    pub(crate) fn stopped() -> Self {
        Self { is_incidental: true, ..Self::new("the search was stopped while they were being compiled") }
    }

    /// `statement` is the one that the verifier found untrue.
    pub(crate) fn unverified(statement: &str) -> Self {
        Self::new(format!("the model fails its check that {statement}, which is a bug in kdsearch"))
    }
}

/// Where its guard holds, the rules say nothing, and the engine must answer for the whole state.
#[derive(Clone, Debug)]
pub(crate) struct Bail {
    pub(crate) guard: Condition,
    pub(crate) obstacle: Obstacle,
}

/// One answer, which a state has wherever the guard holds.
#[derive(Clone, Debug)]
pub(crate) struct Rule<Effect> {
    pub(crate) guard: Condition,
    pub(crate) effect: Effect,
    /// The clause that it came from.
    pub(crate) place: Option<Place>,
}

/// Rules in Prolog's order, which are exact for every state that fits the layout and meets none of the bails.
#[derive(Clone)]
pub(crate) struct RuleSet<Effect> {
    pub(crate) graph: Graph,
    /// The value that is the code in each slot's field.
    pub(crate) fields: Vec<Value>,
    pub(crate) bails: Vec<Bail>,
    pub(crate) rules: Vec<Rule<Effect>>,
    /// Whether these are moves that include those to unsafe states, since a copy of the test in each would be too much.
    pub(crate) keeps_unsafe: bool,
    /// The steps that deriving them took.
    pub(crate) work: usize,
}

/// A number that depends on the state.
pub(crate) type Amount = (Kind, Value);

#[derive(Clone, Debug)]
pub(crate) struct Move {
    /// The shape of the next state.
    pub(crate) tag: usize,
    /// The code for each field of the next state.
    pub(crate) codes: Vec<Value>,
    /// Where, given the guard, the next state fits the layout. Elsewhere the state bails.
    pub(crate) fits: Condition,
    pub(crate) cost: Amount,
    /// What the rules call this move in some state, where that is known.
    pub(crate) action: Option<Term>,
}

/// The moves of one shape, which models and their code share.
pub(crate) type SharedMoves = Arc<RuleSet<Move>>;

/// What a rule gives: a [`Move`], an estimate, or for a test nothing.
pub(crate) trait Effect {
    fn parts(&self) -> Vec<Part>;
}

impl Effect for () {
    fn parts(&self) -> Vec<Part> {
        Vec::new()
    }
}

impl Effect for Amount {
    fn parts(&self) -> Vec<Part> {
        vec![Part::Value(self.1)]
    }
}

impl Effect for Move {
    fn parts(&self) -> Vec<Part> {
        let values = self.codes.iter().chain([&self.cost.1]).copied().map(Part::Value);
        values.chain([Part::Condition(self.fits)]).collect()
    }
}

impl<E: Effect> RuleSet<E> {
    /// Every value and condition that a rule or a bail uses.
    pub(crate) fn all_parts(&self) -> Vec<Part> {
        let guards = self.bails.iter().map(|bail| bail.guard).chain(self.rules.iter().map(|rule| rule.guard));
        let effects = self.rules.iter().flat_map(|rule| rule.effect.parts());
        self.graph.all_parts(guards.map(Part::Condition).chain(effects))
    }
}

impl RuleSet<Move> {
    /// Whether some rule or bail is run for each of many facts.
    pub(crate) fn has_loop(&self) -> bool {
        self.graph.may_loop() && !self.graph.turns(self.all_parts()).is_empty()
    }

    /// Whether every move costs the integer 1 in every state.
    pub(crate) fn has_unit_costs(&self) -> bool {
        let is_one = |(kind, cost): Amount| kind == Kind::Integer && self.graph.as_constant(cost) == Some(1);
        self.rules.iter().all(|rule| is_one(rule.effect.cost))
    }
}
