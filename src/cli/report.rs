//! What a search says on stderr: why it stopped, and its statistics.

use std::time::Duration;

use super::failure::say;
use super::output::colour_on_stderr;
use super::{Exit, Failure, Output};
use crate::api::{Counts, Ending, Fault, Limit, PathAnswer, SearchFailure, Stop, Task, TierReport, Wanted};
use crate::api::{default_memory, failed_write};
use crate::render::words::{bytes, counted, grouped, number, time};
use crate::render::{json, symptoms};
use crate::syntax::{Diagnostic, Severity};
use crate::term::{Number, Term};

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let (limit, text) = (fault.limit(), fault.render(colour_on_stderr()));
        match (failed_write(&fault), limit) {
            (Some(error), _) => Self::unwritable(error),
            (_, None) => Self::rendered(Exit::BadInput, text),
            (_, Some(Limit::Interrupt)) => Self::interrupted(),
            (_, Some(limit)) => with_remedy(Self::rendered(Exit::Stopped, text), limit),
        }
    }
}

impl From<SearchFailure> for Failure {
    fn from(failure: SearchFailure) -> Self {
        match failure {
            SearchFailure::Fault(fault) => fault.into(),
            SearchFailure::Stopped(task, stop, counts) => stopped(&task, &stop, counts),
        }
    }
}

/// How a command that looked for a path ends.
pub(super) fn exit(task: &Task, answer: &PathAnswer) -> Result<Exit, Failure> {
    match &answer.ending {
        Ending::Found(_) => Ok(Exit::Done),
        Ending::Unreachable => Ok(Exit::No),
        Ending::Stopped(stop) => {
            let failure = stopped(task, stop, answer.counts);
            let is_too_large = matches!(stop.limit, Limit::Expanded | Limit::Time | Limit::Memory)
                && runaway(task, stop.limit, answer.counts).is_none();
            Err(match &answer.account {
                Some(_) => answer.method().iter().fold(failure, Failure::note),
                None if is_too_large && answer.options.wanted == Wanted::One => {
                    failure.hint("`solve` in place of `path` derives a heuristic, and can prove that there is no path")
                }
                None => failure,
            })
        }
    }
}

/// What is known after a stop: the limit and its flag, the counts, the bound, and a recent state.
pub(super) fn stopped(task: &Task, stop: &Stop<Term, Number>, counts: Counts) -> Failure {
    let memory = || bytes(task.budget.memory.unwrap_or_else(default_memory));
    let mut failure = match (stop.limit, runaway(task, stop.limit, counts)) {
        (Limit::Interrupt, _) => Failure::interrupted(),
        (_, Some(exceeded)) => Failure::rendered(Exit::Stopped, exceeded.render(colour_on_stderr())),
        (Limit::Expanded, _) => {
            Failure::stopped(format!("the limit of {} was reached", counted(counts.expanded, "expanded state")))
        }
        (Limit::Time, _) => Failure::stopped("the time limit was reached"),
        (Limit::Memory, _) => {
            Failure::stopped(format!("the search needs more memory than is free or allowed ({})", memory()))
        }
        (Limit::Inferences, _) => Failure::stopped("a call of the rules did too much work"),
        (Limit::CostOverflow, _) => Failure::stopped("the cost of a path no longer fits in 64 bits"),
    };
    failure = failure.note(format!("{} met, {} expanded", counted(counts.states, "state"), grouped(counts.expanded)));
    if let Some(bound) = stop.lower_bound.map(number) {
        failure = failure.note(match (&task.conventions.goal_test, &task.conventions.heuristic) {
            (None, _) => format!("the distances below {bound} are complete"),
            (_, None) => format!("no path costs less than {bound}"),
            (_, Some(_)) => format!("no path costs less than {bound}, unless the heuristic overestimates"),
        });
    }
    failure = failure.note(format!("a recent state: {}", task.abridge(&stop.recent)));
    if let Some(hint) = symptoms::hint(&task.start, &stop.recent) {
        failure = failure.hint(hint);
    }
    with_remedy(failure, stop.limit)
}

/// With more states than this, it is the search that used up the time or the memory, and not one call of the rules.
const FEW_STATES: u64 = 10_000;
/// With more expansions than this, a brief call did not use up the time.
const FEW_EXPANSIONS: u64 = 100;

/// The clock or the memory may run out in any call; only one that had done the most is to blame.
fn runaway(task: &Task, limit: Limit, counts: Counts) -> Option<&Diagnostic> {
    let is_to_blame = match limit {
        Limit::Inferences => true,
        Limit::Time if counts.expanded > FEW_EXPANSIONS && !task.machine.was_latest_goal_long() => false,
        _ => counts.states < FEW_STATES,
    };
    task.exceeded.as_ref().filter(|_| is_to_blame)
}

fn with_remedy(failure: Failure, limit: Limit) -> Failure {
    match limit {
        Limit::Expanded => failure.hint("--max-expanded raises the limit"),
        Limit::Time => failure.hint("--timeout raises the limit"),
        Limit::Memory => failure.hint("--max-memory raises the limit"),
        Limit::Inferences => failure.hint("if the rules do not loop, --max-inferences raises the limit"),
        Limit::Interrupt | Limit::CostOverflow => failure,
    }
}

/// Under `--json`, a stop before or after the search itself still prints its outcome.
pub(super) fn stopped_early(failure: Failure, wants_json: bool, output: &mut Output) -> Failure {
    if wants_json && failure.exit >= Exit::Stopped {
        let _ = output.json(&json::outcome("stopped").into());
    }
    failure
}

pub(super) fn stats(counts: Counts, tier: &TierReport, elapsed: Duration) {
    say(format!("expanded  {}", grouped(counts.expanded)));
    say(format!("states    {}", grouped(counts.states)));
    say(format!("time      {}", time(elapsed)));
    say(format!("memory    {}", bytes(counts.memory)));
    if tier.native {
        say(format!("tier      native, compiled in {}", time(tier.compile_time)));
    } else {
        say("tier      engine");
    }
    if !tier.lost_time.is_zero() {
        say(format!("lost      {}, to attempts at compiled code that were given up", time(tier.lost_time)));
    }
    if let Some(reason) = &tier.reason {
        say(Diagnostic { severity: Severity::Warning, ..reason.clone() }.render(colour_on_stderr()));
    }
}
