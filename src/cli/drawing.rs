//! Showing a path or a tour, on the board where the rules give one.

use std::io::Write;
use std::path::Path;

use super::failure::warn;
use super::files::write_file;
use super::{Failure, Output};
use crate::api::{Board, Fault, Route, Task};
use crate::render::words::number;
use crate::render::{self, board, svg};
use crate::term::Number;

/// Prints the states, the length and the board.
pub(super) fn print_route(task: &mut Task, route: &Route, output: &mut Output) -> Result<(), Failure> {
    let colour = output.colour();
    Ok(write_route(task, route, output, colour)?)
}

/// The same, without colour.
pub(super) fn route_text(task: &mut Task, route: &Route) -> Result<String, Fault> {
    let mut text = Vec::new();
    write_route(task, route, &mut text, false)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn write_route(task: &mut Task, route: &Route, output: &mut dyn Write, colour: bool) -> Result<(), Fault> {
    render::route::states(output, task, route)?;
    writeln!(output, "{}", render::route::length(route))?;
    if let Some(Board { rows, columns }) = task.board.filter(|board| board::may_fit(board.rows, board.columns))
        && let Some(squares) = squares(task, route)?
        && let Some(picture) = board::steps(rows, columns, &squares, colour)
    {
        write!(output, "\n{picture}")?;
    }
    Ok(())
}

/// Writes an SVG file of the route on its board, or else as a chain of states.
pub(super) fn save_route(task: &mut Task, route: &Route, title: &str, file: &Path) -> Result<(), Failure> {
    if let Some(Board { rows, columns }) = task.board
        && let Some(squares) = squares(task, route)?
    {
        return write_file(file, |writer| svg::route(writer, rows, columns, &squares, title));
    }
    let mut links = Vec::new();
    for step in svg::shown_steps(route.states.len()) {
        let action = route.actions.as_ref().and_then(|actions| actions.get(step.checked_sub(1)?));
        let cost = if step == 0 || render::route::costs_its_length(route) {
            None
        } else {
            task.cheapest_move(&route.states[step - 1], &route.states[step])?.filter(|found| found.0.as_ref() == action)
        };
        let label = move_label(action.map(|action| task.abridge(action)), cost.map(|found| found.1));
        links.push(svg::Link { step, state: task.abridge(&route.states[step]), label });
    }
    write_file(file, |writer| svg::chain(writer, &links, title))
}

/// `From A to B: 4 moves`, leaving out ends that are too long for a title.
pub(super) fn route_title(task: &Task, route: &Route) -> String {
    let [from, to] = [0, route.moves()].map(|step| task.abridge(&route.states[step]));
    let length = render::route::length(route);
    if from.len() + to.len() > 50 { length } else { format!("From {from} to {to}: {length}") }
}

/// `fill (5)`, `fill` or `5`.
pub(super) fn move_label(action: Option<String>, cost: Option<Number>) -> String {
    match (action, cost.map(number)) {
        (Some(action), Some(cost)) => format!("{action} ({cost})"),
        (action, cost) => action.or(cost).unwrap_or_default(),
    }
}

fn squares(task: &mut Task, route: &Route) -> Result<Option<Vec<(u64, u64)>>, Fault> {
    let mut squares = Vec::with_capacity(route.states.len());
    for state in &route.states {
        let Some(square) = task.square(state)? else {
            warn(format!("the path leaves the board at {}, so the board is not drawn", task.abridge(state)));
            return Ok(None);
        };
        squares.push(square);
    }
    Ok(Some(squares))
}
