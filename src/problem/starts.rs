//! The answers of `start/1`.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::conventions::own;
use super::task::missing;
use super::{Fault, Task, engine_limits};
use crate::engine::{self, Machine, Stop};
use crate::syntax::Diagnostic;
use crate::term::Term;

/// The work allowed for finding a second start that nobody asked for.
const INFERENCES_FOR_A_SECOND: u64 = 2_000_000;
/// What a start takes, as a term and in the tables of a search.
const BYTES_OF_A_START: usize = 1024;

/// The first answer and, if `wants_all`, the other distinct ones.
pub(super) fn own_starts(machine: &mut Machine, wants_all: bool) -> Result<(Term, Vec<Term>), Fault> {
    let goal = own(machine.program(), "start", &[0]).ok_or_else(|| missing("FROM", "start"))?;
    let most = machine.limits().memory / BYTES_OF_A_START;
    let (mut answers, mut starts) = (machine.solve(&goal), IndexSet::<Term, FxBuildHasher>::default());
    while (wants_all || starts.is_empty()) && answers.next()? {
        starts.insert(answers.term(0)?);
        if wants_all && starts.len() > most {
            let message = format!("start/1 gave {most} answers, with no end");
            return Err(Fault::exceeded(engine::Limit::Memory, Diagnostic::error(message)));
        }
    }
    let mut starts = starts.into_iter();
    let first = starts.next().ok_or_else(|| Diagnostic::error("start/1 has no answer"))?;
    Ok((first, starts.collect()))
}

impl Task {
    /// An answer of `start/1` other than the task's start, where one comes soon and without any effect.
    pub(crate) fn second_start(&self) -> Option<Term> {
        let goal = own(self.machine.program(), "start", &[0])?;
        let mut machine = Machine::new(self.machine.program());
        machine.forbid_effects(true);
        machine.set_limits(engine_limits(&self.budget, Some(INFERENCES_FOR_A_SECOND)));
        let mut answers = machine.solve(&goal);
        let mut search = || {
            while answers.next()? {
                let start = answers.term(0)?;
                if start != self.start {
                    return Ok(Some(start));
                }
            }
            Ok::<_, Stop>(None)
        };
        search().ok()?
    }
}
