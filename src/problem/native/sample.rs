//! A look at the space in the engine, near the start and along a walk, from which a layout is guessed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::engine::{Ground, Limits, Stop};
use crate::problem::{EngineSpace, Fault, RuleSpace, Task};
use crate::search::Space;
use crate::term::Number;
use crate::unfold::Samples;

const NEAR_EXPANSIONS: usize = 100;
const WALK_STEPS: usize = 400;
const MOST_SAMPLES: usize = 4000;
/// The survey may meet states that the search never would, so it gives up on one early.
const INFERENCES: u64 = 300_000;
const ALL_INFERENCES: u64 = 2_000_000;

pub(super) struct Survey {
    pub(super) samples: Samples,
    /// Some state is too large for any layout.
    pub(super) has_outliers: bool,
    /// Every move so far costs 1.
    pub(super) is_unit: bool,
    /// The moves of the start raise an error, which is for the search to report.
    pub(super) start_raises: bool,
}

impl Survey {
    pub(super) fn of(task: &mut Task) -> Self {
        let (limits, start, goal) =
            (task.machine.limits().clone(), task.start.clone(), task.conventions.goal_state.clone());
        task.machine.set_limits(Limits { inferences: Some(INFERENCES), ..limits.clone() });
        let mut survey = Self { samples: Samples::default(), has_outliers: false, is_unit: true, start_raises: false };
        if survey.samples.add(&start) {
            let mut space = EngineSpace::new(task);
            if let Ok(start) = space.state(&start) {
                survey.explore(&mut space, IndexSet::from_iter([start]));
            }
        }
        survey.samples.hope_for(goal);
        task.machine.set_limits(limits);
        task.exceeded = None;
        survey
    }

    fn explore(&mut self, space: &mut EngineSpace, mut seen: IndexSet<Ground, FxBuildHasher>) {
        let last_inference = space.task().machine.inferences() + ALL_INFERENCES;
        // A fixed seed, so that the same rules get the same layout every time.
        let (mut random, mut position) = (fastrand::Rng::with_seed(1), 0);
        for step in 1..NEAR_EXPANSIONS + WALK_STEPS {
            let mut steps = Vec::new();
            if let Err(fault) = space.steps(&seen[position], None, &mut steps) {
                self.start_raises =
                    step == 1 && matches!(fault, Fault::Invalid(_) | Fault::Engine(_)) && !is_unfinished(&fault);
                return;
            }
            self.is_unit &= steps.iter().all(|step| step.cost == Number::Integer(1));
            let (known, successors) = (seen.len(), steps.iter().map(|step| step.state).collect::<Vec<_>>());
            for &state in &successors {
                if seen.len() == MOST_SAMPLES {
                    return;
                }
                if seen.insert(state) && !self.samples.add(&space.term(&state)) {
                    self.has_outliers = true;
                    return;
                }
            }
            position = match step {
                _ if space.task().machine.inferences() > last_inference => return,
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
