//! Loaded rules.

use std::fmt;
use std::path::Path;

use super::{Search, Term};
use crate::Error;
use crate::engine::{Machine, Program};
use crate::problem::{self, Fault, LOADING_INFERENCES};
use crate::search::Budget;
use crate::syntax::{Diagnostic, read_term};

/// A Prolog program that defines moves.
///
/// It is cheap to clone, and threads can share it. Each search starts from the program as it was loaded, whatever
/// other searches assert. What the rules print is discarded.
///
/// Loading fails on a file that cannot be read and on any syntax error. A directive that fails is a warning.
#[derive(Clone)]
pub struct Rules {
    pub(super) program: Program,
    warnings: Vec<String>,
}

impl Rules {
    /// Loads a file or, where no such file exists, the bundled rules of that name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::empty().extended(|machine| problem::load(machine, Some(path.as_ref()), &[]))
    }

    /// Loads Prolog text.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Self::empty().extended(|machine| {
            machine.set_bundled(problem::bundled);
            Ok(machine.consult_text("rules", text)?)
        })
    }

    /// Loads one more file or bundled name. Its predicates replace earlier ones of the same name and arity.
    pub fn with(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.extended(|machine| problem::load(machine, None, &[path.as_ref().to_owned()]))
    }

    /// What loading warned of, such as a variable that occurs only once.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// Reads a term, with the operators that the rules declare.
    pub fn term(&self, text: &str) -> Result<Term, Error> {
        Ok(Term(read_term(text, self.program.operators()).map_err(Fault::from)?.term))
    }

    /// Begins to describe a search.
    pub fn search(&self) -> Search<'_> {
        Search::new(self)
    }

    fn empty() -> Self {
        Self { program: Program::default(), warnings: Vec::new() }
    }

    fn extended(mut self, load: impl FnOnce(&mut Machine) -> Result<Vec<Diagnostic>, Fault>) -> Result<Self, Error> {
        let mut machine = Machine::new(&self.program);
        machine.ignore_halt(true);
        machine.set_limits(problem::engine_limits(&Budget::default(), Some(LOADING_INFERENCES)));
        self.warnings.extend(problem::without_errors(load(&mut machine)?)?.iter().map(Diagnostic::to_string));
        Ok(Self { program: machine.program().clone(), ..self })
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rules").field("predicates", &self.program.user_predicates()).finish_non_exhaustive()
    }
}
