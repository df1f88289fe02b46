//! Everything that watches a search for a path: the progress line, the trace, the steps and the pictures.

use std::io::{self, Write};
use std::path::Path;

use super::Arguments;
use super::graph::DotGraph;
use crate::api::{self, Counts, Fault, Interest, PathAnswer, Recorder, Region, Task, Watcher, Watchers};
use crate::cli::drawing::{save_replay, save_route};
use crate::cli::failure::warn;
use crate::cli::files::write_file;
use crate::cli::loaded::print_warnings;
use crate::cli::progress::Progress;
use crate::cli::{Failure, Output};
use crate::render::figure;
use crate::render::replay::{Recorded, Replay};
use crate::render::steps::StepLog;
use crate::render::words::number;
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::{Number, Term};

/// What is kept of a search, for the pictures that were asked for.
pub(super) struct Pictures {
    graph: Option<DotGraph>,
    recorder: Option<Recorder>,
    explored: Option<Region>,
}

impl Pictures {
    pub(super) fn new(task: &Task, arguments: &Arguments) -> Self {
        Self {
            graph: arguments.dot.is_some().then(|| DotGraph::new(task.starts(), arguments.dot_states as usize)),
            recorder: arguments.html.is_some().then(Recorder::capped),
            explored: arguments.svg.as_ref().and_then(|_| Region::on_board(task)),
        }
    }

    pub(super) fn save(self, task: &mut Task, answer: &PathAnswer, arguments: &Arguments) -> Result<(), Failure> {
        let route = answer.route();
        if let Some((graph, file)) = self.graph.zip(arguments.dot.as_ref()) {
            graph.save(task, route, answer.counts, file)?;
        }
        if let Some((recorder, file)) = self.recorder.zip(arguments.html.as_ref()) {
            let (mut replay, recorded) = (Replay::default(), Recorded::path(task, answer, &recorder));
            print_warnings(replay.add(task, &recorded).as_slice());
            save_replay(replay, file)?;
        }
        match (&arguments.svg, route) {
            (Some(file), Some(route)) => {
                save_route(task, route, &self.explored.unwrap_or_default(), &figure::title(task, route), file)?;
            }
            (Some(file), None) => warn(format!("there is no path to draw, so {} was not written", file.display())),
            (None, _) => {}
        }
        Ok(())
    }
}

/// Searches, under all the watchers that the arguments ask for.
pub(super) fn search(
    task: &mut Task,
    pictures: &mut Pictures,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<PathAnswer, Failure> {
    let mut watched = |task: &mut Task, log: Option<&mut StepLog<'_>>| {
        let prints = arguments.trace || arguments.steps.as_deref() == Some(Path::new("-"));
        let mut progress = if prints { Progress::beside_output() } else { Progress::new() };
        let mut trace = arguments.trace.then(|| Trace::new(task, output));
        let Pictures { graph, recorder, explored } = pictures;
        let printers = Watchers::of(&mut progress).and(trace.as_mut()).and(log);
        api::path(
            task,
            arguments.options(),
            &mut printers.and(graph.as_mut()).and(recorder.as_mut()).and(explored.as_mut()),
        )
    };
    let Some(file) = &arguments.steps else { return Ok(watched(task, None)?) };
    // The steps that led to an error of the rules are kept: they help to find it.
    let mut answer = Err(Fault::Output(io::ErrorKind::Interrupted.into()));
    write_file(file, |writer| {
        let mut log = StepLog::new(task, writer);
        answer = watched(task, Some(&mut log));
        log.close()
    })?;
    Ok(answer?)
}

/// Prints each state as it is expanded.
pub(super) struct Trace<'a> {
    output: &'a mut dyn Write,
    operators: Operators,
}

impl<'a> Trace<'a> {
    pub(super) fn new(task: &Task, output: &'a mut dyn Write) -> Self {
        Self { output, operators: task.operators().clone() }
    }
}

impl Watcher for Trace<'_> {
    fn interest(&self) -> Interest {
        Interest::Expansions
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        let state = write_term(state, &self.operators, WriteOptions::QUOTED);
        Ok(writeln!(self.output, "Trying {state} Depth = {} H={}", number(cost), number(estimate))?)
    }

    fn tick(&mut self, _: Counts, _: Option<Number>) {
        // A failure shows again at the next write.
        let _ = self.output.flush();
    }
}
