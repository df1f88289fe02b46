//! `check`: faults in the moves and the heuristic.

use crate::check::{Checked, Numbering};
use crate::problem::{Board, Fault, Task, Watcher};
use crate::syntax::Diagnostic;
use crate::term::Term;

/// Those of the loader's `warnings` that become findings are taken out.
pub(crate) fn check(
    task: &mut Task,
    numbering: Option<Numbering>,
    warnings: &mut Vec<Diagnostic>,
    watcher: &mut dyn Watcher,
) -> Result<Checked, Fault> {
    if let Some(numbering) = numbering {
        require_start_on_board(task, numbering)?;
    }
    let checked = crate::check::check(task, numbering, warnings, watcher)?;
    watcher.finish();
    task.machine.flush()?;
    Ok(checked)
}

impl Task {
    /// What a front end should say before a search: what it will ignore of the rules, and a cost below zero.
    pub(crate) fn cautions(&self) -> Vec<Diagnostic> {
        crate::check::cautions(self)
    }
}

fn require_start_on_board(task: &Task, numbering: Numbering) -> Result<(), Diagnostic> {
    if matches!(task.start, Term::Integer(start) if numbering.square(start).is_some()) {
        return Ok(());
    }
    let Numbering { board: Board { rows, columns }, first } = numbering;
    let message = format!("{} is not a square of the {rows}x{columns} board", task.abridge(&task.start));
    Err(Diagnostic::error(message)
        .with_hint(format!("--board is for states that count up from --first, which is {first}")))
}
