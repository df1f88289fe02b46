//! The heuristic of the rules, asked about states in plain form.

use super::derivations::Derived;
use crate::model::graph::Evaluation;
use crate::model::{Amount, RuleSet};
use crate::problem::{EngineSpace, Task};
use crate::search::Space;
use crate::search::solve::DEAD_END;
use crate::term::Number;

/// The states that the engine is asked about before it forgets them.
const ENGINE_CALLS: usize = 4096;
/// A float that should be a whole number may be this much above it.
const ROUNDING: f64 = 1e-6;

pub(super) struct OwnHeuristic<'a> {
    task: &'a mut Task,
    derived: &'a Derived,
    /// It is unfolded when it is first asked for. The inner `None` is a heuristic that only the engine can run.
    rules: Option<Option<RuleSet<Amount>>>,
    evaluation: Evaluation,
    engine_calls: usize,
}

impl<'a> OwnHeuristic<'a> {
    pub(super) fn new(task: &'a mut Task, derived: &'a Derived) -> Self {
        Self { task, derived, rules: None, evaluation: Evaluation::default(), engine_calls: 0 }
    }

    /// Costs are whole, so an estimate is rounded up. Where the heuristic has no answer, 0 is a safe one.
    pub(super) fn estimate(&mut self, state: &[u8]) -> u64 {
        let estimate = self.by_model(state).or_else(|| self.by_engine(state));
        estimate.map_or(0, |estimate| ((estimate.to_float() - ROUNDING).ceil() as u64).min(DEAD_END))
    }

    fn by_model(&mut self, state: &[u8]) -> Option<Number> {
        let (closed, evaluation) = (&self.derived.closed, &mut self.evaluation);
        let rules = self.rules.get_or_insert_with(|| closed.estimates(self.task).ok()?.pop()).as_ref()?;
        let key = self.derived.key(state);
        evaluation.set_state(closed.model.layout.shape(0).1.iter().map(|field| field.code(&key)));
        if rules.bails.iter().any(|bail| evaluation.holds(&rules.graph, bail.guard)) {
            return None;
        }
        let (kind, value) = rules.rules.iter().find(|rule| evaluation.holds(&rules.graph, rule.guard))?.effect;
        Some(kind.read(evaluation.value(&rules.graph, value)))
    }

    fn by_engine(&mut self, state: &[u8]) -> Option<Number> {
        self.engine_calls += 1;
        if self.engine_calls.is_multiple_of(ENGINE_CALLS) {
            self.task.machine.forget_ground();
        }
        let term = self.derived.term(state);
        self.task.machine.forbid_effects(true);
        let mut engine = EngineSpace::new(self.task);
        let estimate = engine.state(&term).and_then(|state| engine.estimate(&state));
        self.task.machine.forbid_effects(false);
        estimate.ok()
    }
}
