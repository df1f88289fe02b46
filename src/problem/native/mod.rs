//! Runs a job as compiled code where that pays, starting it again whenever a guess about its states fails.
//!
//! Until the last start the engine forbids effects, so starting again repeats nothing that the rules do.

mod compiler;
mod effort;
mod sample;
mod space;
#[cfg(test)]
mod tests;

use super::{EngineSpace, Fault, Job, Task, Tier, TierReport, tier};
use crate::engine::{Machine, Stop};
use crate::syntax::Diagnostic;
use crate::term::Term;
use crate::unfold::{Obstacle, Refusal};
use compiler::Compiler;
use effort::Effort;
use sample::Survey;
use space::NativeSpace;

/// A trial in the engine is cut short where its expansions take more inferences than this.
const INFERENCES_PER_EXPANSION: u64 = 500;
/// After this many wider layouts, states that do not fit are left to the engine.
const MOST_WIDENINGS: u32 = 6;

const NOT_COMPILED: &str = "the moves are not compiled";

/// Why a job must start again.
#[derive(Debug)]
pub(crate) enum Restart {
    /// The search has outgrown its trial in the engine.
    Compile,
    /// The layout does not hold this state.
    Widen(Term),
    /// A move does not cost 1, as all the sampled ones did.
    CountCosts,
    /// Compiled code is of no use, for this reason.
    Engine(Obstacle),
}

pub(super) fn run<J: Job>(task: &mut Task, job: &mut J) -> Result<(J::Output, TierReport), Fault> {
    let mut report = TierReport::default();
    task.machine.forbid_effects(true);
    let attempt = run_compiled(task, job, &mut report);
    task.machine.forbid_effects(false);
    let output = match attempt {
        Err(Fault::Restart(Restart::Engine(obstacle))) => {
            task.machine.forget_ground();
            report = TierReport {
                reason: Some(explain(NOT_COMPILED, obstacle)),
                compile_time: report.compile_time,
                ..TierReport::default()
            };
            tier::run_in_engine(EngineSpace::new(task), job)
        }
        output => output,
    };
    Ok((output?, report))
}

fn run_compiled<J: Job>(task: &mut Task, job: &mut J, report: &mut TierReport) -> Result<J::Output, Fault> {
    let (mut effort, mut attempt) = match task.tier {
        Tier::Native => (Effort::FORCED, Err(Fault::Restart(Restart::Compile))),
        _ => (Effort::FIRST, tier::run_in_engine(engine(task, Trial::Until(Effort::FIRST)), job)),
    };
    let (mut survey, mut widenings, mut has_effects) = (None, 0, false);
    loop {
        let restart = match attempt {
            Err(Fault::Restart(restart @ (Restart::Compile | Restart::Widen(_) | Restart::CountCosts))) => restart,
            Err(Fault::Engine(raised)) if matches!(raised.stop, Stop::Effect(_)) => {
                // Once there have been effects nothing can start again, so no cost may be guessed.
                has_effects = true;
                Restart::CountCosts
            }
            done => return done,
        };
        let survey: &mut Survey = survey.get_or_insert_with(|| Survey::of(task));
        match restart {
            Restart::Widen(state) if survey.samples.add_miss(&state) => widenings += 1,
            Restart::Widen(_) => widenings = MOST_WIDENINGS,
            Restart::CountCosts => survey.is_unit = !task.conventions.costed,
            Restart::Compile | Restart::Engine(_) => {}
        }
        task.machine.forget_ground();
        let is_last_start = has_effects || widenings >= MOST_WIDENINGS || survey.has_outliers;
        let mut compiler = match Compiler::new(task, survey, is_last_start, has_effects, effort, report) {
            Ok(compiler) => compiler,
            // More time for compiling pays only if the search turns out to be long.
            Err(Refusal { obstacle, least_budget }) if !has_effects && let Some(next) = effort.next(least_budget) => {
                (effort, report.is_packed, report.reason) = (next, false, Some(explain(NOT_COMPILED, obstacle)));
                report.native = false;
                attempt = tier::run_in_engine(engine(task, Trial::Until(effort)), job);
                continue;
            }
            Err(refusal) => return Err(refuse(task, refusal.obstacle)),
        };
        task.machine.forbid_effects(!has_effects);
        let engine = if has_effects { EngineSpace::new(task) } else { engine(task, Trial::Endless) };
        attempt = match compiler.layout.words() {
            1 => NativeSpace::<1>::run(engine, &mut compiler, job),
            2 => NativeSpace::<2>::run(engine, &mut compiler, job),
            4 => NativeSpace::<4>::run(engine, &mut compiler, job),
            _ => NativeSpace::<8>::run(engine, &mut compiler, job),
        };
    }
}

/// What the engine may do while the job can still start again.
#[derive(Clone, Copy)]
enum Trial {
    Until(Effort),
    Endless,
}

/// The engine's progress through a [`Trial`].
pub(super) struct Probation {
    trial: Trial,
    expansions: u64,
    first_inference: u64,
}

fn engine(task: &mut Task, trial: Trial) -> EngineSpace<'_> {
    let probation = Probation { trial, expansions: 0, first_inference: task.machine.inferences() };
    let mut engine = EngineSpace::new(task);
    engine.probation = Some(probation);
    engine
}

impl Probation {
    /// Turns an expansion in the engine into a restart, if the moves have an effect or the trial is over.
    pub(super) fn judge(&mut self, moved: Result<(), Fault>, machine: &Machine) -> Result<(), Fault> {
        if let Err(Fault::Engine(raised)) = &moved
            && let Stop::Effect(effect) = &raised.stop
        {
            return Err(Fault::Restart(Restart::Engine(Obstacle::effect(
                effect.diagnostic.place.clone(),
                &effect.goal,
            ))));
        }
        self.expansions += 1;
        let done = self.expansions.max((machine.inferences() - self.first_inference) / INFERENCES_PER_EXPANSION);
        match self.trial {
            Trial::Until(effort) if moved.is_ok() && done >= effort.calls => {
                self.trial = Trial::Endless;
                if effort.fits_before(machine.limits().deadline) {
                    Err(Fault::Restart(Restart::Compile))
                } else {
                    moved
                }
            }
            _ => moved,
        }
    }
}

/// What follows where the moves of the start do not compile.
fn refuse(task: &Task, obstacle: Obstacle) -> Fault {
    if task.tier != Tier::Native || obstacle.is_incidental {
        return Fault::Restart(Restart::Engine(obstacle));
    }
    let reason = explain("the moves cannot be compiled", obstacle);
    let error = Diagnostic { place: reason.place, ..Diagnostic::error(reason.message) };
    error.with_hint("without --tier native the search runs in the engine").into()
}

fn explain(consequence: &str, obstacle: Obstacle) -> Diagnostic {
    Diagnostic { place: obstacle.place, ..Diagnostic::warning(format!("{consequence}: {}", obstacle.reason)) }
}
