//! The steps of a search as JSON, one object to a line.

use std::io::{self, Write};

use serde_json::Value;

use super::json::{self, Object};
use crate::api::{Expansion, Recorder, Valued};
use crate::problem::{Fault, Interest, Move, Task, Watcher};
use crate::search::{Cost, Counts};
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::{Number, Term};

/// Writes each step once it is whole, which is when the next begins. [`StepLog::close`] writes the last.
pub(crate) struct StepLog<'a> {
    writer: &'a mut dyn Write,
    operators: Operators,
    recorder: Recorder,
    written: u64,
    failure: Option<io::Error>,
}

impl<'a> StepLog<'a> {
    pub(crate) fn new(task: &Task, writer: &'a mut dyn Write) -> Self {
        Self { writer, operators: task.operators().clone(), recorder: Recorder::endless(), written: 0, failure: None }
    }

    /// Also gives the error of a write that ended the search.
    pub(crate) fn close(mut self) -> io::Result<()> {
        self.failure.take().map_or_else(|| self.write_whole_step(), Err)
    }

    fn write_whole_step(&mut self) -> io::Result<()> {
        let Some(Expansion { of, parent, bound, queued, beyond, .. }) = self.recorder.steps.pop() else {
            return Ok(());
        };
        self.written += 1;
        let all = |states: &[Valued]| states.iter().map(|valued| self.valued(valued)).collect::<Value>();
        let mut fields = json::object([("step", self.written.into())]);
        fields.extend(self.valued(&of));
        fields.insert("parent".into(), parent.map(|parent| self.text(&parent)).into());
        fields.insert("queued".into(), all(&queued));
        if let Some(bound) = bound {
            fields.extend(json::object([("bound", json::number(bound)), ("beyond", all(&beyond))]));
        }
        writeln!(self.writer, "{}", Value::from(fields))
    }

    fn valued(&self, Valued { state, cost, estimate }: &Valued) -> Object {
        let total = cost.plus(*estimate).unwrap_or(Number::float(cost.to_float() + estimate.to_float()));
        let [g, h, f] = [*cost, *estimate, total].map(json::number);
        json::object([("state", self.text(state).into()), ("g", g), ("h", h), ("f", f)])
    }

    fn text(&self, state: &Term) -> String {
        write_term(state, &self.operators, WriteOptions::QUOTED)
    }
}

impl Watcher for StepLog<'_> {
    fn interest(&self) -> Interest {
        Interest::Moves
    }

    fn round_began(&mut self, bound: Number) {
        self.recorder.round_began(bound);
    }

    fn came_from(&mut self, parent: &Term) {
        self.recorder.came_from(parent);
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        if let Err(error) = self.write_whole_step() {
            return Err(io::Error::from(self.failure.insert(error).kind()).into());
        }
        self.recorder.expanding(state, cost, estimate)
    }

    fn moved(&mut self, step: Move) {
        self.recorder.moved(step);
    }

    fn cut_off(&mut self, state: &Term, cost: Number, estimate: Number) {
        self.recorder.cut_off(state, cost, estimate);
    }

    fn tick(&mut self, _: Counts, _: Option<Number>) {
        // A failure shows again at the next write.
        let _ = self.writer.flush();
    }
}
