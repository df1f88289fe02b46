//! Samples with their collections taken out, so that a layout is guessed for the frames alone.

use std::sync::Arc;

use super::collections::{Encoding, Finding, Lesson};
use super::{Collections, Samples};
use crate::model::shape;
use crate::term::Term;

/// States of one shape seldom hold a collection, and so many of them are enough to see that.
const GLANCED_AT: usize = 64;
/// A row that gains members this many times is taken to hold something like a counter.
const MOST_ROW_ROUNDS: usize = 4;

/// What frames were made from.
#[derive(Clone)]
pub(super) struct Framing {
    whole: Arc<Samples>,
    states: Arc<[Term]>,
    lessons: Vec<Lesson>,
    rounds: usize,
}

impl Samples {
    /// The frames of these states, if they hold collections.
    pub(crate) fn framed(&self) -> Option<Self> {
        let step = self.states.len().div_ceil(GLANCED_AT);
        if self.shapes.len() == 1 && Collections::guess(&self.terms(step), &[], 0).is_empty() {
            return None;
        }
        Framing { whole: Arc::new(self.clone()), states: self.terms(1).into(), lessons: Vec::new(), rounds: 0 }
            .frames(None)
    }

    /// These frames with collections that allow for `lessons`, unless none is left.
    pub(crate) fn taught(&self, lessons: &[Lesson]) -> Option<Self> {
        let mut framing = Framing::clone(self.framing.as_ref()?);
        let is_row = |lesson: &Lesson| {
            let mut rows = self.collections.all.iter().filter(|rows| matches!(rows.encoding, Encoding::Rows { .. }));
            rows.any(|rows| rows.paths.contains(&lesson.path))
        };
        framing.rounds += 1;
        framing.lessons.extend(lessons.iter().map(|lesson| match lesson.finding {
            Finding::Member(_) if framing.rounds > MOST_ROW_ROUNDS && is_row(lesson) => {
                Lesson { path: lesson.path.clone(), finding: Finding::Unbounded }
            }
            _ => lesson.clone(),
        }));
        framing.frames(Some(self))
    }

    fn terms(&self, step: usize) -> Vec<Term> {
        let term = |(shape, words): &(usize, Vec<i64>)| {
            let slots = words.iter().copied().map(shape::scalar_term).collect();
            shape::assemble(&self.shapes[*shape], slots, Term::clone, Term::compound)
        };
        self.states.iter().step_by(step).map(term).collect()
    }
}

impl Framing {
    /// The frames, which are those of `last` if it has the same holes.
    fn frames(self, last: Option<&Samples>) -> Option<Samples> {
        let collections = Collections::guess(&self.states, &self.lessons, 1 + self.whole.misses as usize);
        let mut frames = match last {
            _ if collections.is_empty() => return None,
            Some(last) if last.collections.holes().eq(collections.holes()) => last.clone(),
            _ => {
                let mut frames = Samples::default();
                frames.misses = self.whole.misses;
                frames.hoped_for = self.whole.hoped_for.as_ref().and_then(|state| collections.frame(state));
                self.states.iter().try_for_each(|state| frames.add(&collections.frame(state)?).then_some(()))?;
                frames
            }
        };
        (frames.collections, frames.framing) = (collections, Some(Arc::new(self)));
        Some(frames)
    }

    /// The frames with one more state, which the last layout did not hold.
    pub(super) fn with_miss(&self, state: &Term) -> Option<Samples> {
        let mut whole = Samples::clone(&self.whole);
        whole.add_miss(state).then_some(())?;
        let states = self.states.iter().chain([state]).cloned().collect();
        Self { whole: Arc::new(whole), states, ..self.clone() }.frames(None)
    }
}
