//! `kdsearch._native`: the conversions between Python and Rust. What users call is written in Python, in `kdsearch/`.

mod knight;
mod query;
mod rules;
mod term;
mod worker;

use std::ffi::OsString;

use kdsearch::{Error, ErrorKind};
use pyo3::prelude::*;

pyo3::import_exception!(kdsearch._errors, InputError);
pyo3::import_exception!(kdsearch._errors, LimitError);
pyo3::import_exception!(kdsearch._errors, TermError);

fn exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}

/// Runs the command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| kdsearch::cli::run_words(words))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_class::<term::Term>()?;
    module.add_class::<rules::Loaded>()?;
    module.add_class::<query::Answers>()?;
    module.add_class::<knight::Leaper>()
}
