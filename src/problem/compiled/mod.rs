//! Runs a job on packed states, where that pays. It is a state machine of three stages:
//!
//! ```text
//!            code is ready            the engine does most of the work
//!   Trial ------------------> Packed ---------------------------------> Engine
//!                              |  ^
//!                              +--+  a state does not fit, a cost is not 1, or there is an effect
//! ```
//!
//! A job that ends in its trial has only ever run in the engine. Each arrow starts the job again from nothing, which
//! repeats nothing that the rules do, because the engine forbids effects until the last start. The moves of a closed
//! model always fit, so they never take an arrow out of `Packed`.

mod closed;
mod code;
mod collecting;
mod compilation;
mod compiler;
mod explanation;
mod fitting;
mod modelling;
mod models;
mod pacing;
mod space;
mod subject;
mod survey;
#[cfg(all(test, feature = "native"))]
mod tests;
mod trial;
mod verdicts;

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::{Break, EngineSpace, Fault, Job, Task, Tier, TierReport};
use crate::model::Obstacle;
use crate::syntax::Diagnostic;
use crate::term::Term;
pub(crate) use closed::ClosedRules;
use compilation::{Compilation, Evidence};
use compiler::Compiler;
pub(crate) use explanation::{Explanation, explain};
pub(crate) use modelling::Patience;
pub(crate) use models::Models;
use models::{Entry, Method, Progress};
use space::PackedSpace;
use subject::{Allowance, Subject};
use survey::Survey;
use trial::{Trial, TrialSpace};

/// The most steps of work for one rule set or routine: where the user asked for compiled code, and otherwise.
const FORCED_BUDGET: usize = 30_000_000;
const LONGEST_BUDGET: usize = 18_000_000;
/// The same where no search has earned any: about what the head start of a trial has time for.
const BRIEF_BUDGET: usize = 300_000;

const NOT_COMPILED: &str = "the moves are not compiled";

/// Why a job must start again.
pub(crate) enum Restart {
    Compiled(Compiled),
    /// The layout does not hold this state.
    Widen(Term),
    /// A move does not cost 1, as all the sampled ones did.
    CountCosts,
    /// The heuristic or the goal test has an effect.
    AllowEffects(Obstacle),
    /// Compiled code is of no use, for this reason.
    Engine(Obstacle),
}

/// Code that is ready, with which a search is to start again.
pub(crate) struct Compiled(Box<Compilation>);

enum Stage {
    Trial,
    Packed(Box<Compilation>),
    Engine(Obstacle),
}

/// One job on its way through the stages.
struct Run {
    subject: Subject,
    entry: Arc<Entry>,
    patience: Patience,
    is_forced: bool,
    /// What the last layout was guessed from.
    evidence: Option<Arc<Evidence>>,
    report: TierReport,
}

pub(super) fn run<J: Job>(task: &mut Task, job: &mut J) -> Result<(J::Output, TierReport), Fault> {
    let mut run = Run::new(task, job.patience());
    run.subject.is_eager = job.is_eager();
    let mut stage = run.first_stage()?;
    // The time for compiling that has already been counted as lost.
    let mut written_off = Duration::ZERO;
    loop {
        let began = Instant::now();
        let (was_packed, compile_time) = (matches!(stage, Stage::Packed(_)), run.report.compile_time);
        let lost_time = run.report.lost_time;
        let ending = run.attempt(stage, task, job);
        task.machine.forbid_effects(false);
        let restart = match ending {
            Ok(output) => return Ok((output, run.finish())),
            Err(Break::Restart(restart)) => *restart,
            Err(Break::Fault(fault)) => {
                Restart::AllowEffects(fault.forbidden_effect().filter(|_| was_packed).ok_or(fault)?)
            }
        };
        if was_packed {
            run.report.lost_time = lost_time + (compile_time - written_off) + began.elapsed();
            written_off = run.report.compile_time;
        }
        task.machine.forget_ground();
        stage = run.stage_after(restart)?;
    }
}

/// Runs a job in the engine alone.
pub(super) fn run_in_engine<J: Job>(task: &mut Task, job: &mut J) -> Result<J::Output, Fault> {
    TrialSpace::run(task, None, job).map_err(|ending| match ending {
        Break::Fault(fault) => fault,
        Break::Restart(_) => unreachable!("in the engine only a trial starts a job again"),
    })
}

/// The closed model of a task's moves from its start, which is made now unless the rules already have it.
pub(crate) fn closed_rules(task: &Task) -> Result<Arc<ClosedRules>, Obstacle> {
    Run::new(task, Patience::Thorough).compilation()?.closed
}

impl Run {
    fn new(task: &Task, patience: Patience) -> Self {
        let subject = Subject::of(task);
        let (entry, is_forced) = (task.models.entry(&subject, patience), task.tier == Tier::Native);
        Self { subject, entry, patience, is_forced, evidence: None, report: TierReport::default() }
    }

    fn first_stage(&mut self) -> Result<Stage, Fault> {
        if self.is_forced {
            let compilation = self.compilation().and_then(|compilation| self.vetted(compilation));
            return self.packed_or_refused(compilation);
        }
        Ok(match &*self.entry.progress() {
            Progress::Ready(compilation) if compilation.serves(&self.subject, self.patience) => {
                Stage::Packed(compilation.clone())
            }
            Progress::Refused(obstacle) => Stage::Engine(obstacle.clone()),
            _ => Stage::Trial,
        })
    }

    fn attempt<J: Job>(&mut self, stage: Stage, task: &mut Task, job: &mut J) -> Result<J::Output, Break> {
        (self.report.native, self.report.is_packed, self.report.reason) = (false, false, None);
        match stage {
            Stage::Trial => {
                task.machine.forbid_effects(true);
                let mut trial = Trial::new(self.entry.clone(), self.subject.clone(), task);
                let ending = TrialSpace::run(task, Some(&mut trial), job);
                (self.entry, self.report) = trial.finish();
                ending
            }
            Stage::Packed(compilation) => self.run_packed(*compilation, task, job),
            Stage::Engine(obstacle) => {
                self.report.reason = Some(warning(NOT_COMPILED, obstacle));
                TrialSpace::run(task, None, job)
            }
        }
    }

    fn run_packed<J: Job>(
        &mut self,
        mut compilation: Compilation,
        task: &mut Task,
        job: &mut J,
    ) -> Result<J::Output, Break> {
        (self.evidence, self.report.is_packed) = (Some(compilation.evidence.clone()), true);
        task.machine.forbid_effects(!self.subject.has_effects);
        if let Ok(closed) = &compilation.closed
            && let Some(ending) = job.run_closed(task, closed)
        {
            self.report.native = compilation.is_native();
            return Ok(ending?);
        }
        if !self.subject.has_effects {
            job.foresee(&compilation.layout, compilation.closed.as_ref().ok());
        }
        compilation.aim_at(&self.subject);
        let words = compilation.layout.words();
        let mut compiler = Compiler::new(compilation, &self.subject, self.is_forced, &mut self.report);
        let engine = if self.subject.has_effects { EngineSpace::remembering(task) } else { EngineSpace::new(task) };
        let ending = match words {
            1 => PackedSpace::<1>::run(engine, &mut compiler, job),
            2 => PackedSpace::<2>::run(engine, &mut compiler, job),
            4 => PackedSpace::<4>::run(engine, &mut compiler, job),
            _ => PackedSpace::<8>::run(engine, &mut compiler, job),
        };
        if !self.subject.has_effects {
            self.entry.keep(compiler.compilation);
        }
        ending
    }

    fn stage_after(&mut self, restart: Restart) -> Result<Stage, Fault> {
        match restart {
            Restart::Compiled(Compiled(compilation)) => return Ok(Stage::Packed(compilation)),
            Restart::Engine(obstacle) => {
                *self.entry.progress() = Progress::Refused(obstacle.clone());
                return Ok(Stage::Engine(obstacle));
            }
            Restart::AllowEffects(obstacle) if self.evidence.is_none() => return Ok(self.stage_for_effects(obstacle)),
            Restart::AllowEffects(_) => self.subject.has_effects = true,
            Restart::Widen(state) => {
                self.evidence.iter_mut().for_each(|evidence| Arc::make_mut(evidence).widen(&state))
            }
            Restart::CountCosts => self.evidence.iter_mut().for_each(|evidence| Arc::make_mut(evidence).count_costs()),
        }
        let compilation = self.compile(FORCED_BUDGET).and_then(|compilation| self.vetted(compilation));
        self.packed_or_refused(compilation)
    }

    /// Once there have been effects a search cannot start again, so the moves are compiled at once or never.
    fn stage_for_effects(&mut self, effect: Obstacle) -> Stage {
        self.subject.has_effects = true;
        match self.compile(BRIEF_BUDGET).and_then(|compilation| self.vetted(compilation)) {
            Ok(compilation) => Stage::Packed(Box::new(compilation)),
            Err(_) => Stage::Engine(effect),
        }
    }

    /// The compilation that the rules keep, or else one that is made now while other searches wait for it.
    fn compilation(&mut self) -> Result<Compilation, Obstacle> {
        let entry = self.entry.clone();
        let mut progress = entry.progress();
        match &*progress {
            Progress::Ready(compilation) if compilation.serves(&self.subject, self.patience) => {
                Ok(*compilation.clone())
            }
            _ => self.compile(FORCED_BUDGET).inspect(|made| *progress = Progress::Ready(Box::new(made.clone()))),
        }
    }

    /// Compiles without a pause.
    fn compile(&mut self, budget: usize) -> Result<Compilation, Obstacle> {
        let (began, subject, evidence, patience) =
            (Instant::now(), &self.subject, self.evidence.clone(), self.patience);
        let compiled = pacing::on_large_stack(|| {
            let allowance = Allowance { budget, proceed: &|_| !subject.is_stopped() };
            let evidence = evidence.unwrap_or_else(|| Arc::new(Evidence::new(Survey::of(subject, allowance.proceed))));
            Compilation::new(subject, evidence, patience, allowance)
        });
        self.report.compile_time += began.elapsed();
        // What was cut short may be less than the rules allow, and the search is about to stop at its limit.
        if subject.is_stopped() { Err(Obstacle::stopped()) } else { compiled?.map_err(|refusal| refusal.obstacle) }
    }

    /// Refuses code that bails for the start, unless the search can still find out that other states fare better.
    fn vetted(&self, compilation: Compilation) -> Result<Compilation, Obstacle> {
        let is_excused = compilation.evidence.survey.start_raises || !(self.is_forced || self.subject.has_effects);
        match compilation.start_obstacle(&self.subject) {
            Some(obstacle) if !(obstacle.is_incidental || is_excused) => Err(obstacle),
            _ => Ok(compilation),
        }
    }

    fn packed_or_refused(&self, compilation: Result<Compilation, Obstacle>) -> Result<Stage, Fault> {
        match compilation {
            Ok(compilation) => Ok(Stage::Packed(Box::new(compilation))),
            Err(obstacle) if !self.is_forced || obstacle.is_incidental => Ok(Stage::Engine(obstacle)),
            Err(obstacle) => {
                let error = Diagnostic::error(format!("the moves cannot be compiled: {}", obstacle.reason));
                let hint = "without --tier native the search runs in the engine";
                Err(Diagnostic { place: obstacle.place, ..error }.with_hint(hint).into())
            }
        }
    }

    fn finish(mut self) -> TierReport {
        if !self.report.is_packed {
            self.report.lost_time = self.report.lost_time.max(self.report.compile_time);
        }
        self.report
    }
}

fn warning(consequence: &str, obstacle: Obstacle) -> Diagnostic {
    Diagnostic { place: obstacle.place, ..Diagnostic::warning(format!("{consequence}: {}", obstacle.reason)) }
}
