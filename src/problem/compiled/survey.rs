//! A look at the space in the engine, near the start and along a walk, from which a layout is guessed.

use std::time::Duration;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use web_time::Instant;

use super::subject::Subject;
use crate::engine::{Ground, Limits, Machine, Stop};
use crate::model::Samples;
use crate::problem::{EngineSpace, Fault, Task};
use crate::search::{Space, default_memory};
use crate::term::{Number, Term};

const NEAR_EXPANSIONS: usize = 100;
const WALK_STEPS: usize = 400;
const MOST_SAMPLES: usize = 4000;
/// The most terms in all the samples.
const MOST_TERMS: usize = 300_000;
/// The survey may meet states that the search never would, so it gives up on one early.
const INFERENCES: u64 = 300_000;
const ALL_INFERENCES: u64 = 2_000_000;
/// So many inferences take about as long as a step of unfolding.
const INFERENCES_PER_STEP: u64 = 3;
/// Guessing a layout takes so many steps for each term of the samples, and for few terms only some milliseconds.
const STEPS_PER_TERM: usize = 3;
const FEW_TERMS: usize = 40_000;

#[derive(Clone)]
pub(super) struct Survey {
    pub(super) samples: Samples,
    /// The same states, in the order they were found.
    pub(super) states: Vec<Term>,
    /// The terms in all of them.
    terms: usize,
    /// Some state is too large for any layout.
    pub(super) has_outliers: bool,
    /// Every move so far costs 1.
    pub(super) is_unit: bool,
    /// The moves of the start raise an error, which is for the search to report.
    pub(super) start_raises: bool,
    /// What the engine takes to expand a state. It says when to compile more, and never shapes a model.
    pub(super) engine_pace: Duration,
}

impl Subject {
    /// A task of the same moves on a machine of its own, which can have no effect and does only brief work.
    pub(super) fn probe(&self) -> Task {
        let mut machine = Machine::new(&self.program);
        machine.forbid_effects(true);
        machine.set_limits(Limits {
            inferences: Some(INFERENCES),
            memory: self.budget.memory.unwrap_or_else(default_memory),
            ..Limits::default()
        });
        Task::bare(machine, self.start.clone(), self.conventions.clone())
    }
}

/// The states that one move leads to, or none where the engine cannot tell.
pub(super) fn successors(probe: &mut Task, state: &Term) -> Vec<Term> {
    let (mut space, mut states) = (EngineSpace::new(probe), Vec::new());
    let _ = space.state(state).and_then(|state| space.neighbours(&state, &mut states));
    states.iter().map(|state| space.term(state)).collect()
}

impl Survey {
    /// `proceed` is told of the work, as in unfolding.
    pub(super) fn of(subject: &Subject, proceed: &dyn Fn(usize) -> bool) -> Self {
        let (samples, states, terms, engine_pace) = Default::default();
        let mut survey =
            Self { samples, states, terms, has_outliers: false, is_unit: true, start_raises: false, engine_pace };
        if survey.add(subject.start.clone()) {
            let mut probe = subject.probe();
            let mut space = EngineSpace::new(&mut probe);
            if let Ok(start) = space.state(&subject.start) {
                survey.explore(&mut space, IndexSet::from_iter([start]), proceed);
            }
        }
        survey.has_outliers |= !subject.other_starts.iter().all(|start| survey.samples.add(start));
        survey.samples.hope_for(subject.conventions.goal_state.clone());
        survey
    }

    /// The steps of work for guessing a layout, where they are enough to matter. Guessing cannot pause.
    pub(super) fn work_of_guessing(&self) -> usize {
        if self.terms > FEW_TERMS { STEPS_PER_TERM * self.terms } else { 0 }
    }

    /// Says whether `state` is small enough to pack.
    fn add(&mut self, state: Term) -> bool {
        let is_small = self.samples.add(&state);
        if is_small {
            self.terms += state.subterms().count();
            self.states.push(state);
        }
        is_small
    }

    fn explore(
        &mut self,
        space: &mut EngineSpace,
        mut seen: IndexSet<Ground, FxBuildHasher>,
        proceed: &dyn Fn(usize) -> bool,
    ) {
        // A fixed seed, so that the same rules get the same layout every time.
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), 0);
        let (mut work_so_far, mut engine_time) = (0, Duration::ZERO);
        for step in 1..NEAR_EXPANSIONS + WALK_STEPS {
            let (mut steps, began) = (Vec::new(), Instant::now());
            if let Err(fault) = space.steps(&seen[position], None, &mut steps) {
                self.start_raises = step == 1 && !is_unfinished(&fault);
                return;
            }
            engine_time += began.elapsed();
            self.engine_pace = engine_time / step as u32;
            self.is_unit &= steps.iter().all(|step| step.cost == Number::Integer(1));
            let (known, successors) = (seen.len(), steps.iter().map(|step| step.state).collect::<Vec<_>>());
            for &state in &successors {
                if seen.len() == MOST_SAMPLES || self.terms > MOST_TERMS {
                    return;
                }
                if seen.insert(state) && !self.add(space.term(&state)) {
                    self.has_outliers = true;
                    return;
                }
            }
            let inferences = space.task().machine.inferences();
            let work = (inferences / INFERENCES_PER_STEP) as usize + self.terms / 2;
            if inferences > ALL_INFERENCES || !proceed(work - std::mem::replace(&mut work_so_far, work)) {
                return;
            }
            position = match step {
                ..NEAR_EXPANSIONS if step == seen.len() => return,
                ..NEAR_EXPANSIONS => step,
                _ if seen.len() > known => random.usize(known..seen.len()),
                _ => random
                    .choice(&successors)
                    .and_then(|state| seen.get_index_of(state))
                    .unwrap_or_else(|| random.usize(..known)),
            };
        }
    }
}

/// Whether the call was stopped by the survey's own restrictions.
fn is_unfinished(fault: &Fault) -> bool {
    matches!(fault, Fault::Engine(raised) if matches!(raised.stop, Stop::Effect(_) | Stop::Limit(_)))
}
