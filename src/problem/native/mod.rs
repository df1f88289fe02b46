//! Runs a job as compiled code where that pays, starting it again whenever a guess about its states fails.
//!
//! Until the last start the engine forbids effects, so starting again repeats nothing that the rules do.

mod compiler;
mod sample;
mod space;
#[cfg(test)]
mod tests;

use super::{EngineSpace, Fault, Job, Task, Tier, TierReport, tier};
use crate::engine::Stop;
use crate::kernel::{Obstacle, Refusal};
use crate::syntax::Diagnostic;
use crate::term::Term;
use compiler::{BUDGET, Compiler, FORCED_BUDGET, LONG_BUDGET, LONG_SEARCH};
use sample::Survey;
use space::NativeSpace;

/// A search that ends within this many expansions takes about as long as compiling would.
const TRIAL_EXPANSIONS: u64 = 2000;
const INFERENCES_PER_EXPANSION: u64 = 250;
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
            (report.native, report.reason) = (false, Some(explain(NOT_COMPILED, obstacle)));
            tier::run_in_engine(EngineSpace::new(task), job)
        }
        output => output,
    };
    Ok((output?, report))
}

fn run_compiled<J: Job>(task: &mut Task, job: &mut J, report: &mut TierReport) -> Result<J::Output, Fault> {
    let mut attempt = match task.tier {
        Tier::Native => Err(Fault::Restart(Restart::Compile)),
        _ => tier::run_in_engine(engine(task, Some(TRIAL_EXPANSIONS)), job),
    };
    let (mut survey, mut widenings, mut has_effects) = (None, 0, false);
    let mut budget = if task.tier == Tier::Native { FORCED_BUDGET } else { BUDGET };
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
        let mut compiler = match Compiler::new(task, survey, is_last_start, has_effects, budget, report) {
            Ok(compiler) => compiler,
            // More time for compiling pays only if the search turns out to be long.
            Err(Refusal { obstacle, least_budget })
                if budget == BUDGET && least_budget < LONG_BUDGET && !has_effects =>
            {
                (budget, report.native, report.reason) = (LONG_BUDGET, false, Some(explain(NOT_COMPILED, obstacle)));
                attempt = tier::run_in_engine(engine(task, Some(LONG_SEARCH)), job);
                continue;
            }
            Err(refusal) => return Err(refuse(task, refusal.obstacle)),
        };
        task.machine.forbid_effects(!has_effects);
        let engine = engine(task, (!has_effects).then_some(u64::MAX));
        attempt = match compiler.layout.words() {
            1 => NativeSpace::<1>::run(engine, &mut compiler, job),
            2 => NativeSpace::<2>::run(engine, &mut compiler, job),
            4 => NativeSpace::<4>::run(engine, &mut compiler, job),
            _ => NativeSpace::<8>::run(engine, &mut compiler, job),
        };
    }
}

/// What the engine may still do before the job starts again as compiled code.
pub(super) struct Trial {
    expansions: u64,
    last_inference: u64,
}

/// The engine, on a trial of so many `expansions`, or of fewer where each is a lot of work.
fn engine(task: &mut Task, expansions: Option<u64>) -> EngineSpace<'_> {
    let so_far = task.machine.inferences();
    let mut engine = EngineSpace::new(task);
    engine.trial = expansions.map(|expansions| Trial {
        expansions,
        last_inference: expansions.saturating_mul(INFERENCES_PER_EXPANSION).saturating_add(so_far),
    });
    engine
}

/// Turns an expansion in the engine into a restart, if the moves have an effect or the trial is over.
pub(super) fn judge_expansion(moved: Result<(), Fault>, trial: &mut Trial, inferences: u64) -> Result<(), Fault> {
    trial.expansions = trial.expansions.saturating_sub(1);
    match &moved {
        Err(Fault::Engine(raised)) if let Stop::Effect(effect) = &raised.stop => {
            let obstacle = Obstacle::effect(effect.diagnostic.place.clone(), &effect.goal);
            Err(Fault::Restart(Restart::Engine(obstacle)))
        }
        Ok(()) if trial.expansions == 0 || inferences > trial.last_inference => Err(Fault::Restart(Restart::Compile)),
        _ => moved,
    }
}

/// What follows where the moves of the start do not compile.
fn refuse(task: &Task, obstacle: Obstacle) -> Fault {
    if task.tier != Tier::Native {
        return Fault::Restart(Restart::Engine(obstacle));
    }
    let reason = explain("the moves cannot be compiled", obstacle);
    let error = Diagnostic { place: reason.place, ..Diagnostic::error(reason.message) };
    error.with_hint("without --tier native the search runs in the engine").into()
}

fn explain(consequence: &str, obstacle: Obstacle) -> Diagnostic {
    Diagnostic { place: obstacle.place, ..Diagnostic::warning(format!("{consequence}: {}", obstacle.reason)) }
}
