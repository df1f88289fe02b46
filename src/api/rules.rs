//! Loaded rules.

use std::fmt;
use std::path::Path;

use super::loading::without_errors;
use super::{Limits, Origin, Search, Sources, Streams, Term};
use crate::Error;
use crate::engine::{Machine, Program};
use crate::problem::{Fault, Heuristic, Models};
use crate::syntax::{Diagnostic, Operators, read_term};

/// A Prolog program that defines moves.
///
/// It is cheap to clone, and threads can share it. The moves are compiled once, for all searches and clones. Each search starts from the program as it was loaded, whatever
/// other searches assert. What the rules print is discarded.
///
/// Loading fails on a file that cannot be read and on any syntax error. A directive that fails is a warning.
#[derive(Clone)]
pub struct Rules {
    pub(super) program: Program,
    pub(super) heuristic: Heuristic,
    pub(super) streams: Streams,
    /// Shared with every clone. They notice by themselves when the program has changed.
    pub(super) models: Models,
    warnings: Vec<String>,
}

impl Rules {
    /// Loads a file or, where no such file exists, the bundled rules of that name.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::empty(Streams::default()).keeping_warnings(&Sources::file(path))
    }

    /// Loads Prolog text.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let sources = Sources { rules: Some(Origin::Text(text.into())), ..Sources::default() };
        Self::empty(Streams::default()).keeping_warnings(&sources)
    }

    /// Loads one more file or bundled name. Its predicates replace earlier ones of the same name and arity.
    pub fn with(self, path: impl AsRef<Path>) -> Result<Self, Error> {
        self.keeping_warnings(&Sources { with: vec![path.as_ref().to_owned()], ..Sources::default() })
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

    fn keeping_warnings(self, sources: &Sources) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let mut rules = self.extended(sources, &Limits::new(), &mut warnings)?;
        rules.warnings.extend(warnings.iter().map(Diagnostic::to_string));
        Ok(rules)
    }

    /// No clauses yet. Whatever is loaded into them prints to `streams`.
    pub(crate) fn empty(streams: Streams) -> Self {
        Self {
            program: Program::default(),
            heuristic: Heuristic::Own,
            streams,
            models: Models::default(),
            warnings: Vec::new(),
        }
    }

    /// These rules with `sources` loaded. Any syntax error is a fault.
    pub(crate) fn extended(
        &self,
        sources: &Sources,
        limits: &Limits,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Fault> {
        let mut machine = self.loader(limits);
        warnings.extend(without_errors(sources.load(&mut machine)?)?);
        Ok(self.with_program(machine.program()))
    }

    /// These rules as a load or a query has left them. It is the only way in which their program changes.
    pub(crate) fn with_program(&self, program: &Program) -> Self {
        Self { program: program.clone(), ..self.clone() }
    }

    pub(crate) fn operators(&self) -> &Operators {
        self.program.operators()
    }

    /// A fresh machine, with the default limits.
    pub(crate) fn machine(&self) -> Machine {
        self.streams.machine(&self.program)
    }

    /// A machine whose directives cannot end the process.
    pub(super) fn loader(&self, limits: &Limits) -> Machine {
        let mut machine = self.machine();
        machine.ignore_halt(true);
        machine.set_limits(limits.for_loading());
        machine
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Rules").field("predicates", &self.program.user_predicates()).finish_non_exhaustive()
    }
}
