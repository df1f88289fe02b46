//! Compiling that has not yet ended, and the time that searches in the engine have earned for it.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::audit::Audit;
use crate::model::{Obstacle, Purpose};
use crate::problem::compiled::LONGEST_BUDGET;
use crate::problem::compiled::compilation::{Compilation, Evidence};
use crate::problem::compiled::modelling::Patience;
use crate::problem::compiled::pacing::{Paced, Steps, share_of};
use crate::problem::compiled::subject::{Allowance, Subject};
use crate::problem::compiled::survey::Survey;
use crate::term::Term;
use crate::unfold::{FIRST_BUDGET, Refusal};

/// The expansions that the engine makes before anything is compiled.
pub(super) const FIRST_EXPANSIONS: u64 = 2000;
/// The time for compiling that rules have before they have earned any.
const HEAD_START: Duration = Duration::from_millis(30);
/// How many times as long as the engine an eager job lets compiling take.
const EAGER_SHARE: u32 = 3;
/// The search looks at its limits at least this often, but for code generation, which cannot pause.
const LONGEST_TURN: Duration = Duration::from_millis(50);
/// Where recent states still lack code after so many shapes have been compiled for them, they always will.
const MOST_SHAPES: usize = 2000;

#[derive(Default)]
pub(in crate::problem::compiled) struct Pending {
    /// Counting a dear expansion as several.
    pub(super) expansions: u64,
    pub(super) engine_time: Duration,
    pub(super) spent: Duration,
    /// What stopped the first attempt, which is brief so that the user is soon told.
    pub(super) first_obstacle: Option<Obstacle>,
    next: Assignment,
    worker: Option<Paced<Result<Compilation, Refusal>>>,
    steps: Steps,
    added_shapes: usize,
}

/// What the next worker is to do.
#[derive(Default)]
enum Assignment {
    #[default]
    Survey,
    /// Makes a model from what the last one has taught.
    Model(Arc<Evidence>),
    /// Compiles the moves of the shapes with these tags.
    Shapes(Box<Compilation>, Vec<usize>),
}

impl Pending {
    /// Gives the compiler the time that it has earned, and says how it ended, if it did. `recent` gives some states
    /// that the search has expanded since the last turn.
    pub(super) fn take_turn(
        &mut self,
        subject: &Subject,
        patience: Patience,
        recent: impl FnOnce() -> Vec<Term>,
    ) -> Option<Result<Compilation, Obstacle>> {
        let mut compilation = match self.work(subject, patience)? {
            Ok(compilation) => compilation,
            Err(refusal) if self.first_obstacle.is_none() && refusal.least_budget < LONGEST_BUDGET => {
                self.first_obstacle = Some(refusal.obstacle);
                return None;
            }
            Err(refusal) => return Some(Err(refusal.obstacle)),
        };
        let useless = |obstacle: Obstacle| Some(Err(subject.placed(Purpose::Steps, obstacle.into()).obstacle));
        self.next = match compilation.audit(&recent()) {
            Audit::Fit => return Some(Ok(compilation)),
            Audit::Useless(obstacle) => return useless(obstacle),
            Audit::Lacks(_) if self.added_shapes > MOST_SHAPES => return useless(Obstacle::too_many_shapes()),
            Audit::Lacks(tags) => {
                self.added_shapes += tags.len();
                Assignment::Shapes(Box::new(compilation), tags)
            }
            Audit::TooNarrow(state) => {
                Arc::make_mut(&mut compilation.evidence).widen(&state);
                Assignment::Model(compilation.evidence)
            }
        };
        None
    }

    /// Lets the worker go on, if there is time for that, and gives its result once it has one.
    fn work(&mut self, subject: &Subject, patience: Patience) -> Option<Result<Compilation, Refusal>> {
        let share = if subject.is_eager { EAGER_SHARE * self.engine_time } else { share_of(self.engine_time) };
        let earned = (HEAD_START + share).saturating_sub(self.spent);
        let wanted = self.worker.as_ref().map_or(Duration::ZERO, |worker| worker.wanted);
        // Near the time limit, starting again would end with less than the search already has.
        let is_late = |deadline| Instant::now() + 4 * wanted + HEAD_START > deadline;
        let is_unearned = self.steps.are_timed() && earned <= wanted;
        if self.expansions < FIRST_EXPANSIONS || is_unearned || subject.budget.deadline.is_some_and(is_late) {
            return None;
        }
        if self.worker.is_none() {
            match self.new_worker(subject.clone(), patience) {
                Ok(worker) => self.worker = Some(worker),
                Err(obstacle) => return Some(Err(obstacle.into())),
            }
        }
        let began = Instant::now();
        let result = self.worker.as_mut()?.resume(earned.min(LONGEST_TURN).max(wanted));
        self.spent += began.elapsed();
        result.inspect(|_| self.worker = None)
    }

    fn new_worker(
        &mut self,
        subject: Subject,
        patience: Patience,
    ) -> Result<Paced<Result<Compilation, Refusal>>, Obstacle> {
        let budget = if self.first_obstacle.is_none() { FIRST_BUDGET } else { LONGEST_BUDGET };
        let assignment = std::mem::take(&mut self.next);
        Paced::new(self.steps.clone(), move |proceed| {
            let allowance = Allowance { budget, proceed };
            let evidence = match assignment {
                Assignment::Survey => Arc::new(Evidence::new(Survey::of(&subject, proceed))),
                Assignment::Model(evidence) => evidence,
                Assignment::Shapes(mut compilation, tags) => {
                    for tag in tags {
                        let _ = compilation.compile(&subject, tag, compilation.usual_purpose(), allowance);
                    }
                    return Ok(*compilation);
                }
            };
            Compilation::new(&subject, evidence, patience, allowance)
        })
    }
}
