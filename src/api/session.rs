//! `query` and the prompt: a machine that is asked one goal after another, and keeps what they assert.

use std::sync::Arc;

use super::path_predicates::{self, RoutePrinter, SearchFailure, Searches};
use super::{Limits, Rules, Sources};
use crate::engine::{Answers, Machine, Stop};
use crate::problem::Fault;
use crate::syntax::{Clause, Diagnostic, Source, read_term_from};
use crate::term::Atom;

pub(crate) struct Session {
    pub(crate) machine: Machine,
    limits: Limits,
    searches: Arc<Searches>,
}

pub(crate) struct Query {
    pub(crate) clause: Clause,
    source: Arc<Source>,
}

impl Session {
    /// Begins with what `rules` hold. Each query has the limits to itself, and `path/2` prints by `print_route`.
    pub(crate) fn new(rules: &Rules, limits: &Limits, print_route: RoutePrinter) -> Self {
        let mut machine = rules.machine();
        let searches = path_predicates::define(&mut machine, rules, limits, print_route);
        Self { machine, limits: limits.clone(), searches }
    }

    /// Loads what can be read, whatever errors the diagnostics hold.
    pub(crate) fn load(&mut self, sources: &Sources) -> Result<Vec<Diagnostic>, Fault> {
        self.machine.set_limits(self.limits.for_query());
        let loaded = sources.load(&mut self.machine);
        self.machine.flush()?;
        loaded
    }

    pub(crate) fn read(&self, text: &str) -> Result<Query, Diagnostic> {
        let source = Source::new("query", text);
        let mut clause = read_term_from(source.clone(), self.machine.program().operators())?;
        // A query that was copied together with its prompt.
        if let Some((Atom::QUERY | Atom::NECK, [goal])) = clause.term.as_callable() {
            clause.term = goal.clone();
        }
        Ok(Query { clause, source })
    }

    /// Starts a query, for a caller that takes its answers at its own pace and flushes the machine after them.
    pub(crate) fn begin(&mut self, query: &Query) -> Answers<'_> {
        self.machine.set_limits(self.limits.for_query());
        self.machine.solve_written(query.clause.clone(), Some(&query.source))
    }

    /// Calls `wants_more` at each answer, until it says no. Says whether the answers ran out first.
    pub(crate) fn solve(
        &mut self,
        query: &Query,
        mut wants_more: impl FnMut(&mut Answers<'_>) -> Result<bool, Stop>,
    ) -> Result<bool, Stop> {
        let mut answers = self.begin(query);
        let is_exhausted = loop {
            match answers.next().and_then(|found| found.then(|| wants_more(&mut answers)).transpose()) {
                Ok(Some(true)) => {}
                Ok(Some(false)) => break Ok(false),
                Ok(None) => break Ok(true),
                Err(stop) => break Err(stop),
            }
        };
        drop(answers);
        let flushed = self.machine.flush();
        is_exhausted.and_then(|is_exhausted| flushed.map(|()| is_exhausted))
    }

    /// What lies behind a [`Stop::Interrupted`], where it was a search that ended the query.
    pub(crate) fn take_failure(&self) -> Option<SearchFailure> {
        self.searches.take_failure()
    }
}
