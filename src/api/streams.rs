//! Where a program's own output and warnings go.

use std::io;
use std::sync::Arc;

use crate::engine::{Machine, Program, Stop};
use crate::problem::Fault;
use crate::syntax::Diagnostic;

/// What a front end connects each machine to. By default, all that a program prints is discarded.
#[derive(Clone, Default)]
pub(crate) struct Streams(Option<Arc<Connect>>);

type Connect = dyn Fn(&mut Machine) + Send + Sync;

impl Streams {
    /// `connect` is called with each new machine, on any thread.
    pub(crate) fn new(connect: impl Fn(&mut Machine) + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(connect)))
    }

    /// Sends all output to the writers that `open` gives, and the warnings of a running program to `warn`.
    pub(crate) fn to<Writer: io::Write + Send + 'static>(open: fn() -> Writer, warn: fn(Diagnostic)) -> Self {
        Self::new(move |machine| {
            machine.set_output(Box::new(io::LineWriter::new(open())));
            machine.set_error_output(Box::new(open()));
            machine.set_warnings(Box::new(warn));
        })
    }

    pub(super) fn machine(&self, program: &Program) -> Machine {
        let mut machine = Machine::new(program);
        if let Some(connect) = &self.0 {
            connect(&mut machine);
        }
        machine
    }
}

/// The error of a stream or a watcher that could not write, where that is what `fault` is.
pub(crate) fn failed_write(fault: &Fault) -> Option<&io::Error> {
    match fault {
        Fault::Output(error) => Some(error),
        Fault::Engine(raised) if let Stop::Output(error) = &raised.stop => Some(error),
        _ => None,
    }
}
