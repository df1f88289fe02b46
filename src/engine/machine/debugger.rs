//! The debugger's state, and its ports. The goals themselves are run by the library's `debug_/2`.

use std::io;

use super::{Machine, Stream};
use crate::engine::cell::Cell;
use crate::engine::signal::Step;
use crate::engine::stop::Stop;
use crate::syntax::{self, WriteOptions};
use crate::term::Atom;

const MAX_GOAL_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::engine) enum Port {
    Call,
    Exit,
    Redo,
    Fail,
    Exception,
}

impl Port {
    pub(in crate::engine) const ALL: [(Self, &str); 5] = [
        (Self::Call, "Call"),
        (Self::Exit, "Exit"),
        (Self::Redo, "Redo"),
        (Self::Fail, "Fail"),
        (Self::Exception, "Exception"),
    ];
}

/// What the user says at a port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// On to the next port.
    Creep,
    /// On to the end of this goal.
    Skip,
    /// On to the next spy point.
    Leap,
    /// On without the debugger.
    Nodebug,
    Abort,
}

/// Shows the line of a port and waits for a command, unless there is nobody to ask.
type Asker = Box<dyn FnMut(&str) -> io::Result<Option<Command>> + Send>;

#[derive(Default)]
pub(in crate::engine) struct Debugger {
    pub(in crate::engine) is_on: bool,
    /// Whether each query starts by creeping.
    is_tracing: bool,
    is_creeping: bool,
    /// The depth of the goal that is being skipped.
    skipped: Option<usize>,
    /// The ports that are shown without waiting.
    pub(in crate::engine) unleashed: Vec<Port>,
    /// Each with an arity, or for every arity.
    pub(in crate::engine) spied: Vec<(Atom, Option<usize>)>,
    asker: Option<Asker>,
}

impl Debugger {
    pub(in crate::engine) fn set_tracing(&mut self, is_tracing: bool) {
        (self.is_tracing, self.is_creeping, self.skipped) = (is_tracing, is_tracing, None);
        self.is_on |= is_tracing;
    }

    /// Whether any port could be shown.
    pub(in crate::engine) fn is_watching(&self) -> bool {
        self.is_on && (self.is_creeping || !self.spied.is_empty())
    }

    /// Says whether the query is to run under the debugger.
    pub(super) fn start_query(&mut self) -> bool {
        self.set_tracing(self.is_tracing);
        self.is_watching()
    }

    fn shows(&mut self, depth: usize, predicate: Option<(Atom, usize)>) -> bool {
        if !self.is_on || self.skipped.is_some_and(|skipped| depth > skipped) {
            return false;
        }
        self.skipped = None;
        let is_spied = |(name, arity)| self.spied.contains(&(name, Some(arity))) || self.spied.contains(&(name, None));
        self.is_creeping || predicate.is_some_and(is_spied)
    }
}

impl Machine {
    /// Until this is called, the debugger shows its ports and never waits.
    pub(crate) fn set_debugger_input(&mut self, asker: Asker) {
        self.debugger.asker = Some(asker);
    }

    /// Passes a port. A goal that is redone is shown as it was at the choice point below `level`.
    pub(in crate::engine) fn pass_port(
        &mut self,
        (port, label): (Port, &str),
        depth: usize,
        goal: Cell,
        level: usize,
    ) -> Step {
        let predicate = self.heap.as_callable(goal).map(|(name, arguments)| (name, arguments.len()));
        if !self.debugger.shows(depth, predicate) {
            return Ok(true);
        }
        let called = self.choices.get(level.wrapping_sub(1)).filter(|_| port == Port::Redo);
        let since = called.map_or(self.heap.trail.len(), |choice| choice.trail as usize);
        let options = WriteOptions { spacing: true, ..WriteOptions::QUOTED };
        let text = match self.heap.as_it_was(since, |heap| heap.term(goal)) {
            Ok(term) => syntax::write_abridged(&term, &self.program.operators, options, MAX_GOAL_CHARACTERS),
            Err(_) => "...".to_owned(),
        };
        let line = format!("   {label}: ({depth}) {text}");
        self.flush()?;
        let debugger = &mut self.debugger;
        let asker = debugger.asker.as_mut().filter(|_| !debugger.unleashed.contains(&port));
        let Some(command) = asker.map_or(Ok(None), |asker| asker(&line)).map_err(Stop::Output)? else {
            return self.emit(Stream::Error, &(line + "\n"));
        };
        debugger.is_creeping = matches!(command, Command::Creep | Command::Skip);
        match command {
            Command::Skip if matches!(port, Port::Call | Port::Redo) => debugger.skipped = Some(depth),
            Command::Nodebug => (debugger.is_on, debugger.is_tracing) = (false, false),
            Command::Abort => return Err(Stop::Interrupted.into()),
            _ => {}
        }
        Ok(true)
    }
}
