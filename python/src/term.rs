//! Terms as Python values, and back.

use kdsearch::bridge::{Shape, shape};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::{TermError, exception};

/// Lists within lists are converted on the stack, so only to this depth. Deeper ones stay terms.
const DEEPEST_LIST: usize = 200;

/// A Prolog term that is not a number, an atom or a list.
///
/// `Term("at", 1, "door")` is `at(1,door)`, and `Term("-", 2, 3)` is `2-3`. Terms are immutable and hashable, and are
/// ordered as Prolog orders them. `match` takes them apart: `case Term("-", (row, column))`.
#[pyclass(module = "kdsearch", frozen, eq, ord, hash)]
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(kdsearch::Term);

#[pymethods]
impl Term {
    #[new]
    #[pyo3(signature = (name, *args))]
    fn new(name: &str, args: Vec<Value>) -> PyResult<Self> {
        if args.is_empty() {
            return Err(TermError::new_err(format!(
                "a Term needs arguments: an atom is a str, and Term.parse({name:?}) reads Prolog text"
            )));
        }
        Ok(Self(kdsearch::Term::compound(name, args.into_iter().map(|argument| argument.0))))
    }

    /// Reads Prolog text, which may hold variables. A number, an atom or a list comes as that Python value.
    #[staticmethod]
    fn parse<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &text.parse().map_err(exception)?)
    }

    /// The name of a compound. A variable or a string has None.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The arguments of a compound.
    #[getter]
    fn args<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (0..).map_while(|index| self.0.argument(index));
        PyTuple::new(py, arguments.map(|argument| to_python(py, &argument)).collect::<PyResult<Vec<_>>>()?)
    }

    #[classattr]
    fn __match_args__() -> (&'static str, &'static str) {
        ("name", "args")
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("Term.parse({})", PyString::new(py, &self.0.to_string()).repr()?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.0.to_string(),)))
    }
}

/// Any Python value that stands for a term.
pub(crate) struct Value(pub(crate) kdsearch::Term);

impl FromPyObject<'_, '_> for Value {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        from_python(&value, 0).map(Self)
    }
}

pub(crate) fn terms(values: Vec<Value>) -> Vec<kdsearch::Term> {
    values.into_iter().map(|value| value.0).collect()
}

fn from_python(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<kdsearch::Term> {
    let refusal = |why: &str| TermError::new_err(format!("{value:?} is not a term: {why}"));
    if depth > DEEPEST_LIST {
        Err(TermError::new_err(format!("lists may lie at most {DEEPEST_LIST} deep within one another")))
    } else if value.is_instance_of::<PyBool>() {
        Err(refusal("write 1 or 0, or the atom \"true\" or \"false\""))
    } else if value.is_instance_of::<PyInt>() {
        value.extract::<i64>().map(Into::into).map_err(|_| refusal("integers have 64 bits"))
    } else if let Ok(float) = value.cast::<PyFloat>() {
        if float.value().is_nan() { Err(refusal("it is no number")) } else { Ok(float.value().into()) }
    } else if let Ok(text) = value.cast::<PyString>() {
        Ok(kdsearch::Term::atom(text.to_str().map_err(|_| refusal("it is not valid Unicode"))?))
    } else if let Ok(term) = value.cast::<Term>() {
        Ok(term.get().0.clone())
    } else if let Ok(list) = value.cast::<PyList>() {
        let items: PyResult<Vec<_>> = list.iter().map(|item| from_python(&item, depth + 1)).collect();
        Ok(kdsearch::Term::list(items?))
    } else if value.hasattr("tolist")? {
        // NumPy's arrays and scalars.
        from_python(&value.call_method0("tolist")?, depth + 1)
    } else if value.is_instance_of::<PyTuple>() {
        Err(refusal("write a list, or Term(\"-\", a, b) for a-b"))
    } else {
        Err(refusal("write an int, a float, a str, a list or a Term"))
    }
}

pub(crate) fn to_python<'py>(py: Python<'py>, term: &kdsearch::Term) -> PyResult<Bound<'py, PyAny>> {
    converted(py, term, 0)
}

fn converted<'py>(py: Python<'py>, term: &kdsearch::Term, depth: usize) -> PyResult<Bound<'py, PyAny>> {
    match shape(term) {
        Shape::Integer(value) => value.into_bound_py_any(py),
        Shape::Float(value) => value.into_bound_py_any(py),
        Shape::Atom(name) => name.into_bound_py_any(py),
        Shape::List(items) if depth < DEEPEST_LIST => {
            items.iter().map(|item| converted(py, item, depth + 1)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Shape::List(_) | Shape::Other => Term(term.clone()).into_bound_py_any(py),
    }
}
