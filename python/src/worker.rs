//! Long work that leaves Python free to run other threads and to notice Ctrl-C.
//!
//! Python handles a signal only when its main thread asks it to. So the work goes to a thread of its own, and the caller
//! waits without the interpreter lock, waking now and then to ask.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use kdsearch::bridge::Console;
use kdsearch::{Error, Limits};
use pyo3::prelude::*;

use crate::{InputError, LimitError, exception};

const PATIENCE: Duration = Duration::from_millis(50);
/// As much as a main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// What the rules print goes where `print` would send it, which in a notebook is the cell.
pub(crate) const CONSOLE: Console =
    Console { print: |text| write("stdout", text), complain: |text| write("stderr", text) };

fn write(stream: &str, text: &str) {
    // A stream that is closed or missing loses the text, and does not end the search.
    Python::try_attach(|py| py.import("sys")?.getattr(stream)?.call_method1("write", (text,)).map(drop));
}

/// The limits, as the keywords of a method give them.
#[derive(FromPyObject)]
pub(crate) struct Allowance {
    timeout: Option<f64>,
    max_expanded: Option<u64>,
    max_memory: Option<usize>,
    max_inferences: Option<u64>,
}

impl Allowance {
    pub(crate) fn limits(&self, interrupt: &Arc<AtomicBool>) -> PyResult<Limits> {
        let timeout = self.timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| InputError::new_err("timeout must be a number of seconds, zero or more"))?;
        let mut limits = Limits::new().interrupt(Arc::clone(interrupt));
        limits = self.max_expanded.into_iter().fold(limits, Limits::max_expanded);
        limits = self.max_memory.into_iter().fold(limits, Limits::max_memory);
        limits = self.max_inferences.into_iter().fold(limits, Limits::max_inferences);
        Ok(timeout.into_iter().fold(limits, Limits::timeout))
    }
}

pub(crate) fn builder() -> thread::Builder {
    thread::Builder::new().name("kdsearch".into()).stack_size(STACK_BYTES)
}

pub(crate) fn no_thread(error: std::io::Error) -> PyErr {
    LimitError::new_err(format!("cannot start a thread: {error}"))
}

/// Does `work`, which must heed `interrupt`. Where a signal handler raises, that flag is set and the exception passed on.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    interrupt: &AtomicBool,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            let worker = builder().spawn_scoped(scope, move || drop(sender.send(work()))).map_err(no_thread)?;
            let received = wait(&receiver, interrupt);
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            received?.expect("a worker that did not panic has sent its result").map_err(exception)
        })
    })
}

/// The next message, or `None` where there will be no more. To be called without the interpreter lock.
pub(crate) fn wait<T>(receiver: &Receiver<T>, interrupt: &AtomicBool) -> PyResult<Option<T>> {
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {
                Python::attach(|py| py.check_signals()).inspect_err(|_| interrupt.store(true, Ordering::Relaxed))?;
            }
        }
    }
}

/// A heuristic written in Python. The first exception that it raises ends the search, and is kept for the caller.
pub(crate) struct Heuristic {
    function: Py<PyAny>,
    raised: Mutex<Option<PyErr>>,
}

impl Heuristic {
    pub(crate) fn new(function: Py<PyAny>) -> Self {
        Self { function, raised: Mutex::new(None) }
    }

    pub(crate) fn estimate(&self, state: &kdsearch::Term) -> f64 {
        let estimate = Python::attach(|py| {
            let answer = self.function.bind(py).call1((crate::term::to_python(py, state)?,))?;
            answer.extract().map_err(|_| {
                InputError::new_err(format!("the heuristic gave {answer:?} for {state}, which is not a number"))
            })
        });
        estimate.unwrap_or_else(|raised| {
            self.raised.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(raised);
            f64::NAN
        })
    }

    pub(crate) fn into_exception(self) -> Option<PyErr> {
        self.raised.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
