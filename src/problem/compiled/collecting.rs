//! Finds out whether the lists of a state are best packed as collections, and what those must hold.
//!
//! The moves are unfolded in a guessed layout, which shows what the guess lacks: a key that no sample had picked up, or
//! that a list is sorted only by chance. The guess is mended and the moves unfolded again, until nothing is learnt.

use super::modelling::Outcome;
use super::survey::Survey;
use crate::model::graph::{Condition, Evaluation};
use crate::model::layout::WIDEST;
use crate::model::{Model, Obstacle, Samples};
use crate::unfold::Refusal;

/// The most layouts that are tried, and the most steps of work for them all.
const MOST_ROUNDS: usize = 40;
const MOST_WORK: usize = 12_000_000;
/// How many surveyed states a model is tried on.
const TRIED_STATES: usize = 64;

/// Makes a model from samples, within a budget.
type Modeller<'a> = dyn FnMut(&Samples, usize) -> Result<Outcome, Refusal> + 'a;

/// The first model, with the samples that it was guessed from. `proceed` is told of the work, as in unfolding.
pub(super) fn first_model(
    survey: &Survey,
    proceed: &dyn Fn(usize) -> bool,
    model: &mut Modeller,
) -> Result<(Samples, Outcome), Refusal> {
    let collected = with_collections(&survey.samples, model);
    let mut plain = || model(&survey.samples, usize::MAX).map(|outcome| (survey.samples.clone(), outcome));
    match collected {
        None => plain(),
        Some(Err(refusal)) => plain().map_err(|_| refusal),
        Some(Ok(collected)) => {
            let share = share_left_to_engine(&collected.1.0, survey, proceed)?;
            match (share > 0.1).then(plain) {
                Some(Ok(other)) if share_left_to_engine(&other.1.0, survey, proceed)? < share / 2.0 => Ok(other),
                _ => Ok(collected),
            }
        }
    }
}

fn with_collections(samples: &Samples, model: &mut Modeller) -> Option<Result<(Samples, Outcome), Refusal>> {
    let (mut frames, mut budget) = (samples.framed()?, MOST_WORK);
    for _ in 0..MOST_ROUNDS {
        let outcome = match model(&frames, budget) {
            Ok(outcome) => outcome,
            Err(refusal) => return Some(Err(refusal)),
        };
        let lessons = &outcome.0.layout.collections.lessons;
        if lessons.is_empty() {
            return Some(Ok((frames, outcome)));
        }
        (frames, budget) =
            (frames.taught(lessons)?, budget.checked_sub(outcome.0.moves.iter().map(|moves| moves.work).sum())?);
    }
    None
}

/// Of the surveyed states whose moves `model` has, the share for which they bail.
fn share_left_to_engine(model: &Model, survey: &Survey, proceed: &dyn Fn(usize) -> bool) -> Result<f64, Obstacle> {
    let states = survey.states.iter().step_by(survey.states.len().div_ceil(TRIED_STATES).max(1));
    let (mut tried, mut bailed, mut state) = (0, 0, Evaluation::default());
    for key in states.filter_map(|state| model.layout.pack::<WIDEST>(state)) {
        let tag = model.layout.tag(&key);
        let Some(moves) = model.moves.get(tag) else { continue };
        if !proceed(moves.bails.len() + moves.rules.len()) {
            return Err(Obstacle::stopped());
        }
        state.set_state(model.layout.shape(tag).1.iter().map(|field| field.code(&key)));
        let mut holds = |condition: Condition| state.holds(&moves.graph, condition);
        let bails = moves.bails.iter().any(|bail| holds(bail.guard))
            || moves.rules.iter().any(|rule| holds(rule.guard) && !holds(rule.effect.fits));
        (tried, bailed) = (tried + 1, bailed + u32::from(bails));
    }
    Ok(f64::from(bailed) / f64::from(tried.max(1)))
}
