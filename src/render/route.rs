//! A path as text.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::words::{counted, number};
use crate::problem::{Route, Task};
use crate::search::Cost;
use crate::term::Number;

const LINE_WIDTH: usize = 100;
/// Longer states get a line each.
const SHORT_STATE: usize = 12;
/// Actions line up after states of up to this width.
const WIDEST_COLUMN: usize = 60;

/// Short states joined by arrows, or else a numbered line for each state, with the action that led to it.
pub(crate) fn states(writer: &mut dyn Write, task: &Task, route: &Route) -> io::Result<()> {
    let states: Vec<String> = route.states.iter().map(|state| task.write(state)).collect();
    let widest = states.iter().map(|state| state.width()).max().unwrap_or(0);
    if route.actions.is_none() && widest <= SHORT_STATE {
        return wrapped(writer, &states);
    }
    let digits = route.moves().to_string().len();
    for (step, state) in states.iter().enumerate() {
        write!(writer, "{step:digits$}  {state}")?;
        if let Some(action) = step.checked_sub(1).and_then(|index| route.actions.as_ref()?.get(index)) {
            let padding = widest.min(WIDEST_COLUMN).saturating_sub(state.width());
            write!(writer, "{:padding$}  {}", "", task.write(action))?;
        }
        writeln!(writer)?;
    }
    Ok(())
}

fn wrapped(writer: &mut dyn Write, states: &[String]) -> io::Result<()> {
    let mut column = 0;
    for (step, state) in states.iter().enumerate() {
        if column + state.width() + " ->  ->".len() > LINE_WIDTH {
            writeln!(writer, " ->")?;
            column = 0;
        } else if step > 0 {
            write!(writer, " -> ")?;
            column += " -> ".len();
        }
        write!(writer, "{state}")?;
        column += state.width();
    }
    writeln!(writer)
}

/// The states on one line, however long.
pub(crate) fn line(task: &Task, route: &Route) -> String {
    route.states.iter().map(|state| task.write(state)).collect::<Vec<_>>().join(" -> ")
}

/// `4 moves`, with the cost where that is another number.
pub(crate) fn length(route: &Route) -> String {
    let moves = counted(route.moves() as u64, "move");
    if costs_its_length(route) { moves } else { format!("{moves}, cost {}", number(route.cost)) }
}

pub(crate) fn costs_its_length(route: &Route) -> bool {
    route.cost.rank() == Number::Integer(route.moves() as i64).rank()
}
