//! A search's first stage: it runs in the engine, and earns the time in which its rules are compiled.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::compilation::{Compilation, Evidence};
use super::modelling::Patience;
use super::models::{Entry, Models, Progress};
use super::pacing::{Paced, share_of};
use super::subject::{Allowance, Subject};
use super::survey::Survey;
use super::{LONGEST_BUDGET, NOT_COMPILED, Restart, warning};
use crate::engine::Ground;
use crate::model::Obstacle;
use crate::model::layout::WIDEST;
use crate::problem::{EngineSpace, Fault, RuleSpace, Task, TierReport};
use crate::search::{Space, StepOf};
use crate::term::Term;
use crate::unfold::{FIRST_BUDGET, Refusal};

/// The expansions that the engine makes before anything is compiled.
const FIRST_EXPANSIONS: u64 = 2000;
/// The expansions between two turns of the compiler. A shorter search neither earns nor spends.
const TURN_EXPANSIONS: u64 = 200;
/// So many inferences count as an expansion, where expansions take more.
const INFERENCES_PER_EXPANSION: u64 = 500;
/// The time for compiling that rules have before they have earned any.
const HEAD_START: Duration = Duration::from_millis(20);
/// The search looks at its limits at least this often, but for code generation, which cannot pause.
const LONGEST_TURN: Duration = Duration::from_millis(50);

type Attempt = Result<Compilation, Refusal>;

/// Compiling that has not yet ended, with the time that searches have earned for it.
#[derive(Default)]
pub(super) struct Pending {
    /// Counting a dear expansion as several.
    expansions: u64,
    engine_time: Duration,
    spent: Duration,
    worker: Option<Paced<Attempt>>,
    /// What the last layout was guessed from, where it has proved too narrow.
    evidence: Option<Arc<Evidence>>,
    /// What stopped the first attempt, which is brief so that the user is soon told.
    first_obstacle: Option<Obstacle>,
}

impl Pending {
    /// Gives the compiler the time that it has earned, and says how it ended, if it did.
    fn take_turn(&mut self, subject: &Subject, patience: Patience) -> Option<Result<Compilation, Obstacle>> {
        let earned = (HEAD_START + share_of(self.engine_time)).checked_sub(self.spent)?;
        let wanted = self.worker.as_ref().map_or(Duration::ZERO, |worker| worker.wanted);
        // Near the time limit, starting again would end with less than the search already has.
        let is_late = |deadline| Instant::now() + 4 * wanted + HEAD_START > deadline;
        if self.expansions < FIRST_EXPANSIONS || earned < wanted || subject.budget.deadline.is_some_and(is_late) {
            return None;
        }
        if self.worker.is_none() {
            match self.new_worker(subject.clone(), patience) {
                Ok(worker) => self.worker = Some(worker),
                Err(obstacle) => return Some(Err(obstacle)),
            }
        }
        let began = Instant::now();
        let attempt = self.worker.as_mut()?.resume(earned.min(LONGEST_TURN).max(wanted));
        self.spent += began.elapsed();
        let attempt = attempt?;
        self.worker = None;
        match attempt {
            Ok(compilation) => return Some(Ok(compilation)),
            Err(refusal) if self.first_obstacle.is_none() && refusal.least_budget < LONGEST_BUDGET => {
                self.first_obstacle = Some(refusal.obstacle);
            }
            Err(refusal) => return Some(Err(refusal.obstacle)),
        }
        None
    }

    fn new_worker(&self, subject: Subject, patience: Patience) -> Result<Paced<Attempt>, Obstacle> {
        let budget = if self.first_obstacle.is_none() { FIRST_BUDGET } else { LONGEST_BUDGET };
        let evidence = self.evidence.clone();
        Paced::new(move |proceed| {
            let allowance = Allowance { budget, proceed };
            let evidence = evidence.unwrap_or_else(|| Arc::new(Evidence::new(Survey::of(&subject, proceed))));
            let mut compilation = Compilation::new(&subject, evidence, patience, allowance)?;
            compilation.prove_useful(&subject, allowance)?;
            Ok(compilation)
        })
    }
}

/// One search's part in a trial.
pub(in crate::problem) struct Trial {
    models: Models,
    entry: Arc<Entry>,
    subject: Subject,
    expansions: u64,
    /// The expansions, the inferences and the time at the compiler's last turn.
    last_turn: (u64, u64, Instant),
    /// Set once this search will stay in the engine.
    is_over: bool,
    report: TierReport,
}

impl Trial {
    pub(super) fn new(entry: Arc<Entry>, subject: Subject, task: &Task) -> Self {
        let (models, last_turn) = (task.models.clone(), (0, task.machine.inferences(), Instant::now()));
        Self { models, entry, subject, expansions: 0, last_turn, is_over: false, report: TierReport::default() }
    }

    pub(super) fn finish(self) -> (Arc<Entry>, TierReport) {
        (self.entry, self.report)
    }

    /// Expands a state, and then gives the compiler its turn if that has come.
    pub(in crate::problem) fn steps(
        &mut self,
        engine: &mut EngineSpace,
        state: &Ground,
        steps: &mut Vec<StepOf<EngineSpace>>,
    ) -> Result<(), Fault> {
        let first = steps.len();
        if let Err(fault) = engine.steps(state, None, steps) {
            let effect = fault.forbidden_effect().ok_or(fault)?;
            self.give_up(effect, engine);
            steps.truncate(first);
            return engine.steps(state, None, steps);
        }
        self.expansions += 1;
        if self.is_over || self.work_since_turn(engine.task().machine.inferences()) < TURN_EXPANSIONS {
            return Ok(());
        }
        self.take_turn(engine, state).map_or(Ok(()), |compiled| Err(Fault::Restart(Restart::Compiled(compiled))))
    }

    /// Asks for an estimate or a goal test. An early effect ends the trial, so that the moves may still be compiled.
    pub(in crate::problem) fn ask<T>(
        &mut self,
        engine: &mut EngineSpace,
        question: impl Fn(&mut EngineSpace) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        question(engine).or_else(|fault| {
            let effect = fault.forbidden_effect().ok_or(fault)?;
            if !self.is_over && self.expansions < FIRST_EXPANSIONS {
                return Err(Fault::Restart(Restart::AllowEffects(effect)));
            }
            self.give_up(effect, engine);
            question(engine)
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

    /// Gives the compiler its turn, and the code if that is ready. `recent` is a state that the search has reached.
    fn take_turn(&mut self, engine: &mut EngineSpace, recent: &Ground) -> Option<Compiled> {
        let (entry, inferences) = (self.entry.clone(), engine.task().machine.inferences());
        let mut progress = entry.progress();
        if let Progress::Pending(pending) = &mut *progress {
            pending.expansions += self.work_since_turn(inferences);
            pending.engine_time += self.last_turn.2.elapsed();
            let spent = pending.spent;
            let ending = pending.take_turn(&self.subject, entry.patience);
            self.report.compile_time += pending.spent - spent;
            self.report.reason = pending.first_obstacle.clone().map(|obstacle| warning(NOT_COMPILED, obstacle));
            match ending {
                Some(Ok(mut compilation)) => {
                    match Some(engine.term(recent)).filter(|state| compilation.must_widen_for(state)) {
                        Some(state) => {
                            Arc::make_mut(&mut compilation.evidence).widen(&state);
                            pending.evidence = Some(compilation.evidence);
                        }
                        None => *progress = Progress::Ready(Box::new(compilation)),
                    }
                }
                Some(Err(obstacle)) => *progress = Progress::Refused(obstacle),
                None => {}
            }
        }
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

/// Code that is ready, with which a search is to start again.
pub(crate) struct Compiled(pub(super) Box<Compilation>);

impl std::fmt::Debug for Compiled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Compiled")
    }
}

impl Compilation {
    fn must_widen_for(&mut self, state: &Term) -> bool {
        !self.is_final && self.closed.is_err() && self.layout.pack_admitting::<WIDEST>(state).is_none()
    }
}
