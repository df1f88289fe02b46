//! Printing and saving the pictures of a path or a tour.

use std::io::Write;
use std::path::Path;

use super::files::write_file;
use super::loaded::print_warnings;
use super::{Failure, Output};
use crate::api::{Fault, Region, Route, Task};
use crate::render::figure;
use crate::render::replay::Replay;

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
    let mut warnings = Vec::new();
    let written = figure::text(output, task, route, colour, &mut warnings);
    print_warnings(&warnings);
    written
}

/// Writes an SVG file of the route.
pub(super) fn save_route(
    task: &mut Task,
    route: &Route,
    explored: &Region,
    title: &str,
    file: &Path,
) -> Result<(), Failure> {
    let mut warnings = Vec::new();
    let picture = figure::picture(task, route, explored, title, &mut warnings)?;
    print_warnings(&warnings);
    write_file(file, |writer| writer.write_all(picture.as_bytes()))
}

pub(super) fn save_replay(replay: Replay, file: &Path) -> Result<(), Failure> {
    write_file(file, |writer| writer.write_all(replay.into_page().as_bytes()))
}
