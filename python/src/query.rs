//! The answers of a goal, each found when Python asks for it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use kdsearch::{Error, Term, bridge};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::exception;
use crate::term::to_python;
use crate::worker::{self, Allowance};

type Answer = Vec<(String, Term)>;

/// The goal runs on a thread that waits before each answer, and that ends when this is dropped.
#[pyclass(module = "kdsearch._native", frozen)]
pub(crate) struct Answers {
    /// `None` once the goal has been interrupted.
    line: Mutex<Option<Line>>,
    interrupt: Arc<AtomicBool>,
}

struct Line {
    asking: Sender<()>,
    answers: Receiver<Result<Answer, Error>>,
}

impl Answers {
    pub(crate) fn start(
        rules: Arc<bridge::Loaded>,
        goal: String,
        given: Answer,
        allowance: &Allowance,
    ) -> PyResult<Self> {
        let interrupt = Arc::default();
        let limits = allowance.limits(&interrupt)?;
        let ((asking, asked), (answering, answers)) = (mpsc::channel(), mpsc::channel());
        let solve = move || {
            let wants_more = |answer: Vec<(&str, Term)>| {
                let answer = answer.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
                answering.send(Ok(answer)).is_ok() && asked.recv().is_ok()
            };
            if asked.recv().is_ok()
                && let Err(error) = rules.query(&goal, &given, &limits, wants_more)
            {
                // Nobody may be listening any more.
                let _ = answering.send(Err(error));
            }
        };
        worker::builder().spawn(solve).map_err(worker::no_thread)?;
        Ok(Self { line: Mutex::new(Some(Line { asking, answers })), interrupt })
    }

    fn next_answer(&self) -> PyResult<Option<Answer>> {
        let mut line = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(Line { answers, .. }) = line.as_ref().filter(|line| line.asking.send(()).is_ok()) else {
            return Ok(None);
        };
        let received = worker::wait(answers, &self.interrupt);
        received.inspect_err(|_| *line = None)?.transpose().map_err(exception)
    }
}

#[pymethods]
impl Answers {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(answer) = py.detach(|| self.next_answer())? else { return Ok(None) };
        let values = PyDict::new(py);
        for (name, value) in answer {
            values.set_item(name, to_python(py, &value)?)?;
        }
        Ok(Some(values))
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        self.interrupt.store(true, Ordering::Relaxed);
    }
}
