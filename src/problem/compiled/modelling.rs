//! From a survey to a model, and a closed one if it can be had.
//!
//! A layout is guessed, the moves of each shape are unfolded, and closure is tried. The guess may be at fault in two
//! ways. It may be too loose: with `X` in 0..=15 on a board of 10, `X =\= 9, Y is X + 1` can give 16. So the values
//! that were really seen are tried too, and preferred. Or it may be too narrow, as when a board of 2000 has been seen only
//! near one corner. Then the proof gives a state whose successor does not fit, and the layout is widened to hold that.

use std::sync::Arc;

use super::collecting;
use super::fitting;
use super::subject::{Allowance, Subject};
use super::survey::{self, Survey};
use crate::analysis::closure::{self, Leak};
use crate::model::layout::WIDEST;
use crate::model::{Layout, Model, Obstacle, Samples};
use crate::term::Term;
use crate::unfold::Refusal;

const MOST_WIDENINGS: usize = 6;
const MOST_SHAPES: usize = 4096;

const LISTS_CHANGE: &str = "the moves may give a list a member or an order that the model has no code for";

/// How hard to try for a closed model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Patience {
    /// For a search that an open model serves nearly as well.
    Brief,
    /// For work that stands on a closed one.
    Thorough,
}

impl Patience {
    /// The steps of work to spend after the moves of the start are unfolded.
    fn budget(self) -> usize {
        match self {
            Self::Brief => 100_000,
            Self::Thorough => 20_000_000,
        }
    }
}

/// A model, and if it is open a state whose successor does not fit, where one is known.
pub(super) type Outcome = (Model, Option<Term>);

struct Modelling<'a> {
    subject: &'a Subject,
    allowance: Allowance<'a>,
    /// The steps left for the sake of closure.
    spare: usize,
}

/// With `needs_tags` the layout can stand for any state, even one that it does not pack.
pub(super) fn model(
    subject: &Subject,
    survey: &Survey,
    needs_tags: bool,
    patience: Patience,
    allowance: Allowance,
) -> Result<Model, Refusal> {
    if !(allowance.proceed)(survey.work_of_guessing()) {
        return Err(Obstacle::stopped().into());
    }
    let mut modelling = Modelling { subject, allowance, spare: patience.budget() };
    let (samples, (first, misfit)) = collecting::first_model(survey, allowance.proceed, &mut |samples, budget| {
        let guess = samples.layout(needs_tags).filter(|layout| layout.pack::<WIDEST>(&subject.start).is_some());
        let guess = guess.ok_or_else(|| Obstacle::new("the start state does not pack into 512 bits"))?;
        modelling.spare = patience.budget();
        modelling.in_layout(guess, budget.min(allowance.budget))
    })?;
    let best = if needs_tags {
        first
    } else if let Some(fitted) = modelling.fitted(&first, patience) {
        fitted
    } else {
        let is_as_quick =
            |model: &Model| patience == Patience::Thorough || model.layout.words() <= first.layout.words();
        let closed = modelling.tightened(&samples, &first.layout);
        let closed = closed.or_else(|| modelling.widened(&samples, &first.layout, misfit));
        closed.filter(is_as_quick).unwrap_or(first)
    };
    best.verify().map_err(Obstacle::unverified)?;
    Ok(best)
}

impl Modelling<'_> {
    /// A model over the values that its large tables allow.
    fn fitted(&self, first: &Model, patience: Patience) -> Option<Model> {
        let spare = patience.budget() + 2 * first.moves.first()?.work;
        fitting::fitted(first, &mut |layout| Some(Self { spare, ..*self }.retry(layout)?.0))
    }

    /// A closed model over the values that were seen and no others.
    fn tightened(&mut self, samples: &Samples, first: &Layout) -> Option<Model> {
        let tight = samples.tight().layout(false).filter(|tight| !tight.has_domains_of(first))?;
        self.retry(tight).map(|(model, _)| model).filter(Model::is_closed)
    }

    /// A closed model whose layout holds the successors of `misfit`, and those of each misfit after it.
    fn widened(&mut self, samples: &Samples, first: &Layout, mut misfit: Option<Term>) -> Option<Model> {
        misfit.as_ref()?;
        let (mut samples, mut layout, mut probe) = (samples.clone(), first.clone(), self.subject.probe());
        for _ in 0..MOST_WIDENINGS {
            let successors = survey::successors(&mut probe, &misfit?);
            let outside = successors.iter().find(|state| layout.pack::<WIDEST>(state).is_none())?;
            let model;
            (model, misfit) = self.retry(samples.add_miss(outside).then(|| samples.layout(false))??)?;
            if model.is_closed() {
                return Some(model);
            }
            layout = model.layout;
        }
        None
    }

    /// Takes `work` from what is spare, and says whether to go on.
    fn spend(&mut self, work: usize) -> bool {
        self.spare = self.spare.saturating_sub(work);
        self.spare > 0 && (self.allowance.proceed)(work)
    }

    fn retry(&mut self, layout: Layout) -> Option<Outcome> {
        layout.pack::<WIDEST>(&self.subject.start).filter(|_| self.spare > 0)?;
        self.in_layout(layout, self.spare).ok()
    }

    /// Unfolds the start's shape, within `budget`, and then those that it leads to, for as long as all are closed.
    fn in_layout(&mut self, layout: Layout, budget: usize) -> Result<Outcome, Refusal> {
        let mut model = Model { layout, moves: Vec::new(), leak: None };
        for start in &self.subject.other_starts {
            model.layout.pack_admitting::<WIDEST>(start);
        }
        while model.moves.len() < model.layout.shape_count() {
            let tag = model.moves.len();
            let budget = if tag == 0 { budget } else { self.spare };
            let unfolded = match tag {
                1.. if self.spare == 0 || tag == MOST_SHAPES => Err(Obstacle::too_many_shapes().into()),
                _ => self.subject.moves(&mut model.layout, tag, Allowance { budget, ..self.allowance }),
            };
            let mut moves = match unfolded {
                Ok(moves) => moves,
                Err(refusal) if tag == 0 => return Err(refusal),
                Err(refusal) => return Ok((Model { leak: Some(refusal.obstacle), ..model }, None)),
            };
            if !model.layout.collections.lessons.is_empty() {
                model.moves.push(Arc::new(moves));
                return Ok((Model { leak: Some(Obstacle::new(LISTS_CHANGE)), ..model }, None));
            }
            let proof = closure::close(&mut moves, &model.layout, &mut |work| self.spend(work));
            self.spare = self.spare.saturating_sub(moves.work);
            model.moves.push(Arc::new(moves));
            if let Err(Leak { obstacle, misfit }) = proof {
                let misfit = misfit.map(|codes| model.layout.unpack(&model.layout.key::<WIDEST>(tag, &codes)));
                return Ok((Model { leak: Some(obstacle), ..model }, misfit));
            }
        }
        if !self.subject.starts().all(|start| model.layout.pack::<WIDEST>(start).is_some()) {
            model.leak = Some(Obstacle::new("the starts are too unlike to share one layout"));
        }
        Ok((model, None))
    }
}
