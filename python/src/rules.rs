//! Loaded rules, and the commands on them.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use kdsearch::Error;
use kdsearch::bridge::{self, Detail, Request};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::exception;
use crate::query::Answers;
use crate::term::{Value, terms, to_python};
use crate::worker::{self, Allowance, CONSOLE, Heuristic};

/// The JSON, the fields that hold terms, the text and the warnings.
type Reply<'py> = (String, Bound<'py, PyDict>, String, Vec<String>);
type Estimate<'a> = Option<&'a mut dyn FnMut(kdsearch::Term) -> f64>;

/// A name with the bytes that go by it.
type Named = (String, PyBackedBytes);

#[pyclass(module = "kdsearch._native", frozen)]
pub(crate) struct Loaded(Arc<bridge::Loaded>);

#[pymethods]
impl Loaded {
    /// A source is a path or a tuple of a name and bytes. A table is such a tuple, or a list of rows.
    #[new]
    fn new(
        py: Python<'_>,
        sources: Vec<Bound<'_, PyAny>>,
        grid: Option<Bound<'_, PyAny>>,
        facts: Vec<(String, Bound<'_, PyAny>)>,
        header: &str,
        allowance: Allowance,
    ) -> PyResult<Self> {
        let sources = sources.iter().map(source).collect::<PyResult<_>>()?;
        let grid = grid.as_ref().map(table).transpose()?;
        let facts = facts.into_iter().map(|(name, rows)| Ok((name, table(&rows)?))).collect::<PyResult<_>>()?;
        let interrupt = Arc::default();
        let limits = allowance.limits(&interrupt)?;
        let loaded =
            worker::run(py, &interrupt, || bridge::Loaded::new(sources, grid, facts, header, CONSOLE, &limits))?;
        Ok(Self(Arc::new(loaded)))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn term<'py>(&self, py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.term(text).map_err(exception)?)
    }

    fn path<'py>(&self, request: &Bound<'py, PyAny>, strategy: &str, count: bool) -> PyResult<Reply<'py>> {
        ask(request, |request, estimate| self.0.path(request, strategy, count, estimate))
    }

    fn solve<'py>(&self, request: &Bound<'py, PyAny>) -> PyResult<Reply<'py>> {
        let threads = threads(request)?;
        ask(request, |request, _| self.0.solve(request, threads))
    }

    fn replay<'py>(&self, request: &Bound<'py, PyAny>, strategies: Vec<String>) -> PyResult<Reply<'py>> {
        ask(request, |request, estimate| self.0.replay(request, &strategies, estimate))
    }

    fn draw<'py>(
        &self,
        request: &Bound<'py, PyAny>,
        states: Vec<Value>,
        actions: Vec<Value>,
        cost: Value,
        as_svg: bool,
    ) -> PyResult<Reply<'py>> {
        ask(request, |request, _| self.0.draw(request, [states, actions].map(terms), &cost.0, as_svg))
    }

    fn distances<'py>(
        &self,
        request: &Bound<'py, PyAny>,
        with_states: bool,
        with_picture: bool,
    ) -> PyResult<Reply<'py>> {
        let detail = match (with_states, with_picture) {
            (true, _) => Detail::States,
            (_, true) => Detail::Picture,
            _ => Detail::Counts,
        };
        let threads = threads(request)?;
        ask(request, |request, _| self.0.distances(request, detail, threads))
    }

    fn tour<'py>(&self, request: &Bound<'py, PyAny>, closed: bool, count: bool) -> PyResult<Reply<'py>> {
        ask(request, |request, _| self.0.tour(request, closed, count))
    }

    fn check<'py>(&self, request: &Bound<'py, PyAny>, board: Option<(u64, u64, i64)>) -> PyResult<Reply<'py>> {
        ask(request, |request, _| self.0.check(request, board))
    }

    fn query(&self, goal: String, given: Vec<(String, Value)>, allowance: Allowance) -> PyResult<Answers> {
        let given = given.into_iter().map(|(name, value)| (name, value.0)).collect();
        Answers::start(Arc::clone(&self.0), goal, given, &allowance)
    }
}

fn source(source: &Bound<'_, PyAny>) -> PyResult<bridge::Source> {
    Ok(match source.extract::<Named>() {
        Ok((name, bytes)) => bridge::Source::Named(name, bytes.to_vec()),
        Err(_) => bridge::Source::File(source.extract::<PathBuf>()?),
    })
}

fn table(table: &Bound<'_, PyAny>) -> PyResult<bridge::Table> {
    Ok(match table.extract::<Named>() {
        Ok((name, bytes)) => bridge::Table::File(name, bytes.to_vec()),
        Err(_) => bridge::Table::Rows(table.extract::<Vec<Vec<Value>>>()?.into_iter().map(terms).collect()),
    })
}

fn threads(request: &Bound<'_, PyAny>) -> PyResult<Option<NonZeroUsize>> {
    request.getattr("threads")?.extract()
}

/// Runs a command on what a `kdsearch._request.Request` holds.
fn ask<'py>(
    request: &Bound<'py, PyAny>,
    command: impl FnOnce(&Request, Estimate) -> Result<bridge::Reply, Error> + Send,
) -> PyResult<Reply<'py>> {
    let (py, interrupt) = (request.py(), Arc::default());
    let state = |name| Ok::<_, PyErr>(request.getattr(name)?.extract::<Option<Value>>()?.map(|value| value.0));
    let chosen = request.getattr("heuristic")?;
    let (heuristic, function) = match chosen.is_callable() {
        true => (Some("zero".into()), Some(Heuristic::new(chosen.unbind()))),
        false => (chosen.extract()?, None),
    };
    let request = Request {
        start: state("start")?,
        goal: state("goal")?,
        all_starts: request.getattr("all_starts")?.is_truthy()?,
        moves: request.getattr("move")?.extract()?,
        heuristic,
        tier: request.getattr("tier")?.extract()?,
        limits: request.extract::<Allowance>()?.limits(&interrupt)?,
    };
    let reply = worker::run(py, &interrupt, || match &function {
        Some(function) => command(&request, Some(&mut |state| function.estimate(&state))),
        None => command(&request, None),
    });
    let reply = function.and_then(Heuristic::into_exception).map_or(reply, Err)?;
    let fields = PyDict::new(py);
    for (name, terms) in reply.terms {
        fields.set_item(name, terms.iter().map(|term| to_python(py, term)).collect::<PyResult<Vec<_>>>()?)?;
    }
    Ok((reply.json, fields, reply.text, reply.warnings))
}
