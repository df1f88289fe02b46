//! A path or a tour as a picture: as the rules draw its states, on their board, or as a chain of terms.

use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::words::number;
use super::{board, route, svg};
use crate::api::Region;
use crate::problem::{Board, Drawing, Fault, Route, Square, Task, Terrain};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// The width of a row of drawings in a terminal.
const LINE_WIDTH: usize = 100;

/// Asks the rules for drawings, until one goes wrong.
#[derive(Default)]
pub(crate) struct Artist {
    has_failed: bool,
    warning: Option<Diagnostic>,
}

impl Artist {
    pub(crate) fn draw(&mut self, task: &mut Task, state: &Term) -> Option<Drawing> {
        if self.has_failed {
            return None;
        }
        task.drawing(state).unwrap_or_else(|warning| {
            (self.has_failed, self.warning) = (true, Some(warning));
            None
        })
    }

    pub(crate) fn take_warning(&mut self) -> Option<Diagnostic> {
        self.warning.take()
    }
}

/// The states, the length and the board. With `colour` the reader is a person, who also gets the rules' drawings.
pub(crate) fn text(
    output: &mut dyn Write,
    task: &mut Task,
    route: &Route,
    colour: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(), Fault> {
    route::states(output, task, route)?;
    writeln!(output, "{}", route::length(route))?;
    if let Some(Board { rows, columns }) = task.board.filter(|board| board::may_fit(board.rows, board.columns)) {
        if let Some(squares) = squares(task, route, warnings)?
            && let Some(picture) = board::steps(rows, columns, &squares, &terrain(task, route).walls, colour)
        {
            write!(output, "\n{picture}")?;
        }
    } else if colour {
        let mut artist = Artist::default();
        let drawn = |step: usize| Some((step, artist.draw(task, &route.states[step])?));
        let drawings: Option<Vec<_>> = svg::shown_steps(route.states.len()).map(drawn).collect();
        write!(output, "{}", side_by_side(&drawings.unwrap_or_default()))?;
    }
    Ok(())
}

/// An SVG file. On a board, the squares of the `explored` states are shaded.
pub(crate) fn picture(
    task: &mut Task,
    route: &Route,
    explored: &Region,
    title: &str,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Fault> {
    let (mut artist, mut picture) = (Artist::default(), Vec::new());
    if let Some(Board { rows, columns }) = task.board
        && artist.draw(task, &route.states[0]).is_none()
        && let Some(squares) = squares(task, route, warnings)?
    {
        let mut explored: Vec<Square> = explored.states().filter_map(|state| task.square(state).ok()?).collect();
        explored.sort_unstable();
        explored.dedup();
        let backdrop = svg::Backdrop { terrain: terrain(task, route), explored };
        svg::route(&mut picture, rows, columns, &squares, &backdrop, title)?;
    } else {
        svg::chain(&mut picture, &links(task, route, &mut artist)?, title)?;
    }
    warnings.extend(artist.take_warning());
    Ok(String::from_utf8_lossy(&picture).into_owned())
}

/// `From A to B: 4 moves`, leaving out ends that are too long for a title.
pub(crate) fn title(task: &Task, route: &Route) -> String {
    let [from, to] = [0, route.moves()].map(|step| task.abridge(&route.states[step]));
    let length = route::length(route);
    if from.len() + to.len() > 50 { length } else { format!("From {from} to {to}: {length}") }
}

/// `fill (5)`, `fill` or `5`.
pub(crate) fn move_label(action: Option<String>, cost: Option<Number>) -> String {
    match (action, cost.map(number)) {
        (Some(action), Some(cost)) => format!("{action} ({cost})"),
        (action, cost) => action.or(cost).unwrap_or_default(),
    }
}

fn links(task: &mut Task, route: &Route, artist: &mut Artist) -> Result<Vec<svg::Link>, Fault> {
    let mut links = Vec::new();
    for step in svg::shown_steps(route.states.len()) {
        let state = &route.states[step];
        let action = route.actions.as_ref().and_then(|actions| actions.get(step.checked_sub(1)?));
        let cost = if step == 0 || route::costs_its_length(route) {
            None
        } else {
            task.cheapest_move(&route.states[step - 1], state)?.filter(|found| found.0.as_ref() == action)
        };
        let label = move_label(action.map(|action| task.abridge(action)), cost.map(|found| found.1));
        links.push(svg::Link { step, state: task.abridge(state), drawing: artist.draw(task, state), label });
    }
    Ok(links)
}

/// A tour of the whole board shows that it has no walls, and leaves no room for the squares' own numbers.
fn terrain(task: &mut Task, route: &Route) -> Terrain {
    let covers = |board: Board| route.states.len() as u64 >= board.rows.saturating_mul(board.columns);
    if task.conventions.goal_test.is_none() && task.board.is_some_and(covers) {
        Terrain::default()
    } else {
        task.terrain()
    }
}

fn squares(task: &mut Task, route: &Route, warnings: &mut Vec<Diagnostic>) -> Result<Option<Vec<Square>>, Fault> {
    let mut squares = Vec::with_capacity(route.states.len());
    for state in &route.states {
        let Some(square) = task.square(state)? else {
            let message = format!("the path leaves the board at {}, so the board is not drawn", task.abridge(state));
            warnings.push(Diagnostic::warning(message));
            return Ok(None);
        };
        squares.push(square);
    }
    Ok(Some(squares))
}

/// Drawings in rows as wide as a terminal, each under the number of its step.
fn side_by_side(drawings: &[(usize, Drawing)]) -> String {
    const GAP: usize = 4;
    let rows = || drawings.iter().flat_map(|(_, drawing)| drawing);
    let cell_width = rows().flatten().map(|cell| cell.width()).fold(1, usize::max) + 1;
    let width = rows().map(|row| row.len() * cell_width).fold(GAP, usize::max) + GAP;
    let padded = |text: &str, width: usize| format!("{text}{:1$}", "", width.saturating_sub(text.width()));
    let cell = |cell: &String| padded(&cell.replace(char::is_control, "?"), cell_width);
    let mut text = String::new();
    for group in drawings.chunks((LINE_WIDTH / width).max(1)) {
        let mut lines = vec![String::new(), group.iter().map(|(step, _)| padded(&format!("{step}:"), width)).collect()];
        for row in 0..group.iter().map(|(_, drawing)| drawing.len()).max().unwrap_or(0) {
            let cells = |drawing: &Drawing| drawing.get(row).into_iter().flatten().map(cell).collect::<String>();
            lines.push(group.iter().map(|(_, drawing)| padded(&cells(drawing), width)).collect());
        }
        text.extend(lines.iter().flat_map(|line| [line.trim_end(), "\n"]));
    }
    text
}
