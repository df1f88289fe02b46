//! A task's model, made ready for a reader.

use std::sync::Arc;

use super::modelling::{self, Patience};
use super::pacing::on_large_stack;
use super::subject::{Allowance, Subject};
use super::survey::Survey;
use super::{FORCED_BUDGET, NOT_COMPILED, warning};
use crate::model::graph::Evaluation;
use crate::model::layout::WIDEST;
use crate::model::{Detail, Model, Obstacle};
use crate::problem::{EngineSpace, Fault, Task};
use crate::search::Space;
use crate::syntax::Diagnostic;
use crate::term::Term;

pub(crate) struct Explanation {
    /// The slots, the invariants and the rules, unless nothing compiles.
    pub(crate) text: Option<String>,
    pub(crate) rule_count: usize,
    /// What keeps the model from being closed, or from being made at all.
    pub(crate) leak: Option<Diagnostic>,
    /// What keeps the heuristic from being compiled, where there is one.
    pub(crate) heuristic_obstacle: Option<Diagnostic>,
}

pub(crate) fn explain(task: &Task) -> Result<Explanation, Fault> {
    let subject = Subject::of(task);
    let explanation = on_large_stack(|| describe(&subject)).flatten();
    subject.budget.check().map_err(Fault::stopped_by)?;
    let nothing = |obstacle| Explanation {
        text: None,
        rule_count: 0,
        leak: Some(warning(NOT_COMPILED, obstacle)),
        heuristic_obstacle: None,
    };
    Ok(explanation.unwrap_or_else(nothing))
}

fn describe(subject: &Subject) -> Result<Explanation, Obstacle> {
    let allowance = Allowance { budget: FORCED_BUDGET, proceed: &|_| !subject.is_stopped() };
    let survey = Survey::of(subject, allowance.proceed);
    let model = modelling::model(subject, &survey, survey.has_outliers, Patience::Thorough, allowance);
    let mut model = model.map_err(|refusal| refusal.obstacle)?;
    if subject.conventions.named {
        name_actions(&mut model, subject, &survey.states);
    }
    let heuristic_obstacle = subject.conventions.heuristic.as_ref().and_then(|_| {
        match subject.estimates(&model.layout, 0, None, allowance) {
            Ok(estimates) if estimates.rules.is_empty() => estimates.bails.first().map(|bail| bail.obstacle.clone()),
            Ok(_) => None,
            Err(refusal) => Some(refusal.obstacle),
        }
    });
    let text = Some(model.text(Detail::Reader, subject.program.operators()));
    Ok(Explanation {
        text,
        rule_count: model.rule_count(),
        leak: model.leak.map(|leak| warning("the model is not closed", leak)),
        heuristic_obstacle: heuristic_obstacle.map(|obstacle| warning("the heuristic runs in the engine", obstacle)),
    })
}

/// Gives each rule the action that the engine names for it, in the first of `states` where it fires.
fn name_actions(model: &mut Model, subject: &Subject, states: &[Term]) {
    let (mut probe, mut evaluation) = (subject.probe(), Evaluation::default());
    let mut space = EngineSpace::new(&mut probe);
    for state in states {
        let Some(key) = model.layout.pack::<WIDEST>(state) else { continue };
        let tag = model.layout.tag(&key);
        let Some(moves) = model.moves.get_mut(tag).map(Arc::make_mut) else { continue };
        evaluation.set_state(model.layout.shape(tag).1.iter().map(|field| field.code(&key)));
        let mut fired =
            Vec::from_iter(moves.rules.iter_mut().filter(|rule| evaluation.holds(&moves.graph, rule.guard)));
        let mut steps = Vec::new();
        let is_new = fired.iter().any(|rule| rule.effect.action.is_none());
        let is_answered = is_new && space.state(state).and_then(|state| space.steps(&state, None, &mut steps)).is_ok();
        if is_answered && steps.len() == fired.len() {
            for (rule, step) in fired.iter_mut().zip(&steps) {
                rule.effect.action = rule.effect.action.take().or_else(|| space.action(&step.action));
            }
        }
    }
}
