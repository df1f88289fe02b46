//! States as the rules draw them, by `draw_state(State, Rows)`.

use super::conventions::own;
use super::{Task, engine_limits};
use crate::engine::{Limits, Stop};
use crate::syntax::{Diagnostic, WriteOptions, write_abridged};
use crate::term::{Atom, Term};

/// Rows of cells, each as `write/1` writes it. An empty cell is blank, and `#` is a wall.
pub(crate) type Drawing = Vec<Vec<String>>;

const LONGEST_SIDE: usize = 100;
/// How much of a cell is shown, in characters.
const LONGEST_CELL: usize = 16;
/// The work that one drawing may take.
const INFERENCES: u64 = 1_000_000;

impl Task {
    /// `None` where the rules have no `draw_state/2`, or it fails for this state.
    ///
    /// A program may use that name for something else, such as printing. So what goes wrong is only a warning.
    pub(crate) fn drawing(&mut self, state: &Term) -> Result<Option<Drawing>, Diagnostic> {
        if own(self.machine.program(), "draw_state", &[0, 1]).is_none() {
            return Ok(None);
        }
        let goal = Term::compound(Atom::new("draw_state"), [state.clone(), Term::Variable(0)]);
        let answer = self.aside(INFERENCES, |task| {
            let mut answers = task.machine.solve(&goal);
            answers.next()?.then(|| answers.term(0)).transpose()
        });
        let fault = match answer {
            Ok(None) => return Ok(None),
            Ok(Some(rows)) => match self.cells(&rows) {
                Some(drawing) => return Ok(Some(drawing)),
                None => format!("it gave {}", self.abridge(&rows)),
            },
            Err(Stop::Effect(_)) => "it prints, or has some other effect".into(),
            Err(stop) => stop.diagnostic().message,
        };
        let warning = Diagnostic::warning(format!("draw_state/2 did not draw {}: {fault}", self.abridge(state)));
        Err(warning.with_hint(format!(
            "it should give a list of rows, each a list of cells, with at most {LONGEST_SIDE} of either"
        )))
    }

    fn cells(&self, rows: &Term) -> Option<Drawing> {
        fn items(list: &Term) -> Option<Vec<&Term>> {
            let (items, tail) = list.split_list();
            (*tail == Term::NIL && items.len() <= LONGEST_SIDE).then_some(items)
        }
        let cell = |cell: &Term| match cell {
            Term::Variable(_) => String::new(),
            _ => write_abridged(cell, self.operators(), WriteOptions::PLAIN, LONGEST_CELL),
        };
        let rows = items(rows).filter(|rows| !rows.is_empty())?;
        rows.into_iter().map(|row| Some(items(row)?.into_iter().map(cell).collect())).collect()
    }

    /// Asks the rules something for the sake of a picture: without effects, after any deadline, and with at most
    /// `inferences` for each call.
    pub(super) fn aside<T>(&mut self, inferences: u64, ask: impl FnOnce(&mut Self) -> T) -> T {
        let (limits, exceeded) = (self.machine.limits().clone(), self.exceeded.take());
        self.machine.set_limits(Limits { deadline: None, ..engine_limits(&self.budget, Some(inferences)) });
        self.machine.forbid_effects(true);
        let answer = ask(self);
        self.machine.forbid_effects(false);
        self.machine.set_limits(limits);
        self.exceeded = exceeded;
        answer
    }
}
