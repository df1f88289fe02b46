//! The choice between the engine and compiled code.

use std::sync::Arc;
use std::time::Duration;

use super::compiled::{self, ClosedRules, Patience, Restart};
use super::{Fault, Task, Tier};
use crate::engine::Ground;
use crate::model::Layout;
use crate::search::{Limit, Space};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// What ends one run of a job before it has its output.
pub(crate) enum Break {
    Fault(Fault),
    /// Nothing is wrong: the job is to start again, on another tier or layout.
    Restart(Box<Restart>),
}

impl Break {
    pub(super) fn limit(&self) -> Option<Limit> {
        if let Self::Fault(fault) = self { fault.limit() } else { None }
    }
}

impl From<Fault> for Break {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Restart> for Break {
    fn from(restart: Restart) -> Self {
        Self::Restart(Box::new(restart))
    }
}

/// A task's space on some tier, as a job sees it.
pub(crate) trait RuleSpace: Space<Cost = Number, Error = Break, State: Copy> {
    fn state(&mut self, term: &Term) -> Result<Self::State, Break>;

    fn term(&mut self, state: &Self::State) -> Term;

    /// As much of the state as a message shows. After a stop there may be no memory for the whole.
    fn outline(&mut self, state: &Self::State) -> Term;

    /// The same state in the task's machine.
    fn ground(&mut self, state: &Self::State) -> Ground;

    /// `None` where moves have no names, and in compiled code, whose actions come from the replay.
    fn action(&mut self, action: &Self::Action) -> Option<Term>;
}

/// Work that can be done on any tier.
///
/// It may be run several times, each on a fresh space, and all but the last run end in [`Break::Restart`]. So it
/// must not repeat what it has already printed.
pub(crate) trait Job {
    type Output;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break>;

    /// How much a closed model is worth to this job.
    fn patience(&self) -> Patience {
        Patience::Brief
    }

    /// Whether compiling may take several times as long as the engine has, as the job gains more than speed by it.
    fn is_eager(&self) -> bool {
        false
    }

    /// Is told that the next run is on packed states and has no effects, so that giving it up loses only time.
    fn foresee(&mut self, _: &Layout, _closed: Option<&Arc<ClosedRules>>) {}

    /// Does the work in the plain space of a closed model, if it has a way to. Effects are still forbidden.
    fn run_closed(&mut self, _task: &mut Task, _rules: &Arc<ClosedRules>) -> Option<Result<Self::Output, Fault>> {
        None
    }
}

/// How a job was run.
#[derive(Clone, Debug, Default)]
pub(crate) struct TierReport {
    /// Whether the moves ran as compiled code.
    pub(crate) native: bool,
    /// Whether states were packed, so that a path must be made again in the engine.
    pub(crate) is_packed: bool,
    /// The clause and goal that kept the rules, or only the heuristic, from being compiled.
    pub(crate) reason: Option<Diagnostic>,
    pub(crate) compile_time: Duration,
    /// What went on code that was not used, and on compiled searches that had to start again.
    pub(crate) lost_time: Duration,
}

pub(crate) fn run<J: Job>(task: &mut Task, job: &mut J) -> Result<(J::Output, TierReport), Fault> {
    match task.tier {
        Tier::Native if !cfg!(feature = "native") => {
            Err(Diagnostic::error("this build of kdsearch has no native tier").into())
        }
        Tier::Auto | Tier::Native => compiled::run(task, job),
        Tier::Engine => Ok((compiled::run_in_engine(task, job)?, TierReport::default())),
    }
}
