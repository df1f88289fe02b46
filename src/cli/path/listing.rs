//! The answers that are lists: `--all`, `--best` and `--on-paths`.

use std::io::{self, Write};

use super::Arguments;
use crate::api::{Limit, PathAnswer, Route, Task};
use crate::cli::showing::Part;
use crate::cli::{Failure, Output};
use crate::render::words::counted;
use crate::render::{self, json};

pub(super) fn print_all(
    task: &mut Task,
    answer: &PathAnswer,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<(), Failure> {
    let Some(paths) = &answer.paths else { return Ok(()) };
    let mut printed = 0;
    let limit = paths.each(task, &answer.tier, |task, route| {
        printed += 1;
        Ok::<_, Failure>(match arguments.show {
            Some(part) => print_part(task, &route, part, printed == 1, output),
            None if arguments.searching.json => print_json(task, &route, answer, output),
            None => writeln!(output, "{}", render::route::line(task, &route)),
        }?)
    })?;
    match limit {
        None => Ok(()),
        Some(Limit::Interrupt) => Err(Failure::interrupted()),
        Some(_) => Err(Failure::stopped(format!("the time limit was reached after {}", counted(printed, "path")))
            .hint("--timeout raises the limit, and --count needs no list")),
    }
}

pub(super) fn print_best(task: &Task, answer: &PathAnswer, part: Option<Part>, output: &mut Output) -> io::Result<()> {
    for (place, route) in answer.best.iter().enumerate() {
        match part {
            Some(part) => print_part(task, route, part, place == 0, output)?,
            None => print_json(task, route, answer, output)?,
        }
    }
    if part.is_none() && answer.route().is_none() {
        output.json(&render::path::json(task, answer).into())?;
    }
    Ok(())
}

pub(super) fn print_states(task: &Task, answer: &PathAnswer, output: &mut Output) -> io::Result<()> {
    answer.on_paths.iter().try_for_each(|state| writeln!(output, "{}", task.write(state)))
}

/// An empty line parts the lines of one path from those of the next.
fn print_part(task: &Task, route: &Route, part: Part, is_first: bool, output: &mut Output) -> io::Result<()> {
    if !is_first && part != Part::Cost {
        writeln!(output)?;
    }
    part.print(task, route, output)
}

fn print_json(task: &Task, route: &Route, answer: &PathAnswer, output: &mut Output) -> io::Result<()> {
    let mut fields = json::outcome("found");
    fields.extend(json::route(task, route).into_iter().chain(render::path::work(answer)));
    output.json(&fields.into())
}
