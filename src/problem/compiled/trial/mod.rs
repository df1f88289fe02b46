//! A search's first stage: it runs in the engine, and earns the time in which its rules are compiled.

mod audit;
mod pending;
mod space;

use std::sync::Arc;

use web_time::Instant;

use super::models::{Entry, Models, Progress};
use super::subject::Subject;
use super::{Compiled, NOT_COMPILED, Restart, warning};
use crate::engine::Ground;
use crate::model::Obstacle;
use crate::problem::{Break, EngineSpace, Fault, Task, TierReport};
use crate::search::{Space, StepOf};
use pending::FIRST_EXPANSIONS;
pub(super) use pending::Pending;
pub(super) use space::TrialSpace;

/// The expansions between two turns of the compiler. A shorter search neither earns nor spends.
const TURN_EXPANSIONS: u64 = 200;
/// So many inferences count as an expansion, where expansions take more.
const INFERENCES_PER_EXPANSION: u64 = 500;
/// About so many states are kept of those since the last turn, for judging code by.
const RECENT_STATES: u64 = 32;

/// One search's part in a trial.
pub(super) struct Trial {
    models: Models,
    entry: Arc<Entry>,
    subject: Subject,
    expansions: u64,
    recent: Vec<Ground>,
    /// The expansions, the inferences and the time at the compiler's last turn.
    last_turn: (u64, u64, Instant),
    /// Set once this search will stay in the engine.
    is_over: bool,
    report: TierReport,
}

impl Trial {
    pub(super) fn new(entry: Arc<Entry>, subject: Subject, task: &Task) -> Self {
        let (models, last_turn) = (task.models.clone(), (0, task.machine.inferences(), Instant::now()));
        Self {
            models,
            entry,
            subject,
            expansions: 0,
            recent: Vec::new(),
            last_turn,
            is_over: false,
            report: TierReport::default(),
        }
    }

    pub(super) fn finish(self) -> (Arc<Entry>, TierReport) {
        (self.entry, self.report)
    }

    /// Expands a state, and then gives the compiler its turn if that has come.
    fn steps(
        &mut self,
        engine: &mut EngineSpace,
        state: &Ground,
        steps: &mut Vec<StepOf<EngineSpace>>,
    ) -> Result<(), Break> {
        let first = steps.len();
        if let Err(fault) = engine.steps(state, None, steps) {
            let effect = fault.forbidden_effect().ok_or(fault)?;
            self.give_up(effect, engine);
            steps.truncate(first);
            return Ok(engine.steps(state, None, steps)?);
        }
        if self.is_over {
            return Ok(());
        }
        if (self.expansions - self.last_turn.0).is_multiple_of(TURN_EXPANSIONS / RECENT_STATES) {
            self.recent.push(*state);
        }
        self.expansions += 1;
        if self.work_since_turn(engine.task().machine.inferences()) < TURN_EXPANSIONS {
            return Ok(());
        }
        self.take_turn(engine).map_or(Ok(()), |compiled| Err(Restart::Compiled(compiled).into()))
    }

    /// Asks for an estimate or a goal test. An early effect ends the trial, so that the moves may still be compiled.
    fn ask<T>(
        &mut self,
        engine: &mut EngineSpace,
        question: impl Fn(&mut EngineSpace) -> Result<T, Fault>,
    ) -> Result<T, Break> {
        question(engine).or_else(|fault| {
            let effect = fault.forbidden_effect().ok_or(fault)?;
            if !self.is_over && self.expansions < FIRST_EXPANSIONS {
                return Err(Restart::AllowEffects(effect).into());
            }
            self.give_up(effect, engine);
            Ok(question(engine)?)
        })
    }

    fn work_since_turn(&self, inferences: u64) -> u64 {
        (self.expansions - self.last_turn.0).max((inferences - self.last_turn.1) / INFERENCES_PER_EXPANSION)
    }

    /// Ends the trial, so that the search goes on in the engine with effects allowed.
    fn give_up(&mut self, obstacle: Obstacle, engine: &mut EngineSpace) {
        engine.task().machine.forbid_effects(false);
        self.is_over = true;
        self.report.reason = Some(warning(NOT_COMPILED, obstacle));
    }

    /// Gives the compiler its turn, and the code if that is ready.
    fn take_turn(&mut self, engine: &mut EngineSpace) -> Option<Compiled> {
        let (entry, inferences) = (self.entry.clone(), engine.task().machine.inferences());
        let mut progress = entry.progress();
        if let Progress::Pending(pending) = &mut *progress {
            pending.expansions += self.work_since_turn(inferences);
            pending.engine_time += self.last_turn.2.elapsed();
            let spent = pending.spent;
            let recent = || self.recent.iter().map(|state| engine.term(state)).collect();
            let ending = pending.take_turn(&self.subject, entry.patience, recent);
            self.report.compile_time += pending.spent - spent;
            self.report.reason = pending.first_obstacle.clone().map(|obstacle| warning(NOT_COMPILED, obstacle));
            match ending {
                Some(Ok(compilation)) => *progress = Progress::Ready(Box::new(compilation)),
                Some(Err(obstacle)) => *progress = Progress::Refused(obstacle),
                None => {}
            }
        }
        self.recent.clear();
        self.last_turn = (self.expansions, inferences, Instant::now());
        match &*progress {
            Progress::Pending(_) => {}
            Progress::Ready(compilation) if compilation.serves(&self.subject, entry.patience) => {
                return Some(Compiled(compilation.clone()));
            }
            // Another search has compiled these moves, for states unlike ours.
            Progress::Ready(_) => {
                drop(progress);
                self.entry = self.models.entry(&self.subject, entry.patience);
            }
            Progress::Refused(obstacle) => self.give_up(obstacle.clone(), engine),
        }
        None
    }
}
