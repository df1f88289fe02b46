//! Everything that watches a search for a path: the progress line, the trace and the graph.

use std::io::Write;

use super::graph::DotGraph;

use crate::api::{Counts, Fault, Interest, Move, Task, Watcher};
use crate::cli::progress::Progress;
use crate::render::words::number;
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::{Number, Term};

pub(super) struct Watch<'a> {
    progress: Progress,
    trace: Option<&'a mut dyn Write>,
    graph: Option<&'a mut DotGraph>,
    operators: Operators,
}

impl<'a> Watch<'a> {
    pub(super) fn new(task: &Task, trace: Option<&'a mut dyn Write>, graph: Option<&'a mut DotGraph>) -> Self {
        let progress = if trace.is_some() { Progress::beside_output() } else { Progress::new() };
        Self { progress, trace, graph, operators: task.operators().clone() }
    }
}

impl Watcher for Watch<'_> {
    fn interest(&self) -> Interest {
        let for_trace = if self.trace.is_some() { Interest::Expansions } else { Interest::Ticks };
        self.graph.as_ref().map_or(for_trace, |graph| graph.interest().max(for_trace))
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        if let Some(output) = &mut self.trace {
            let state = write_term(state, &self.operators, WriteOptions::QUOTED);
            writeln!(output, "Trying {state} Depth = {} H={}", number(cost), number(estimate))?;
        }
        self.graph.as_mut().map_or(Ok(()), |graph| graph.expanding(state, cost, estimate))
    }

    fn moved(&mut self, step: Move) {
        if let Some(graph) = &mut self.graph {
            graph.moved(step);
        }
    }

    fn tick(&mut self, counts: Counts, lower_bound: Option<Number>) {
        if let Some(output) = &mut self.trace {
            // A failure shows again at the next write.
            let _ = output.flush();
        }
        self.progress.tick(counts, lower_bound);
    }

    fn finish(&mut self) {
        self.progress.finish();
    }
}
