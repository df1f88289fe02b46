//! A machine that is asked one query after another.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::answer::{Answer, bindings};
use super::console::{Console, Errors};
use super::predicates::{self, Searches};
use crate::cli::failure::{Exit, Failure};
use crate::cli::interrupt;
use crate::cli::options::Limiting;
use crate::engine::{Answers, Limits, Machine, Stop};
use crate::problem::{self, Fault};
use crate::syntax::{Clause, Operators, Severity, Source, read_term_from};
use crate::term::Atom;

pub(in crate::cli) struct Session {
    pub(in crate::cli) machine: Machine,
    console: Console,
    limiting: Limiting,
    searches: Arc<Searches>,
}

pub(in crate::cli) struct Query {
    pub(in crate::cli) clause: Clause,
    source: Arc<Source>,
}

/// How a query ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Ending {
    /// No more answers were wanted.
    Answered,
    /// There were no more answers.
    Exhausted,
    /// An error, a limit or Ctrl-C, which has been reported.
    Stopped(Exit),
    Halted(i32),
}

impl Session {
    pub(in crate::cli) fn new(console: &Console, input: Box<dyn BufRead + Send>, limiting: &Limiting) -> Self {
        let mut machine = Machine::new(&Default::default());
        machine.set_output(Box::new(console.clone()));
        machine.set_error_output(Box::new(Errors(console.clone())));
        machine.set_input(input);
        let warnings = console.clone();
        // A failure to write is met again by the next answer.
        machine.set_warnings(Box::new(move |found| drop(warnings.show(&found))));
        let searches = predicates::define(&mut machine, limiting);
        Self { machine, console: console.clone(), limiting: limiting.clone(), searches }
    }

    pub(in crate::cli) fn operators(&self) -> &Operators {
        self.machine.program().operators()
    }

    /// Loads what can be read, and shows the messages.
    pub(in crate::cli) fn load(&mut self, rules: Option<&Path>, with: &[PathBuf]) -> Result<Loading, Failure> {
        self.renew_limits();
        let loaded = problem::load(&mut self.machine, rules, with);
        self.machine.flush().map_err(Fault::from)?;
        match loaded {
            Ok(diagnostics) => {
                diagnostics.iter().try_for_each(|found| self.console.show(found))?;
                Ok(if diagnostics.iter().any(|found| found.severity == Severity::Error) {
                    Loading::Partial
                } else {
                    Loading::Whole
                })
            }
            Err(Fault::Engine(raised)) => Ok(Loading::Ended(self.report(raised.stop)?)),
            Err(fault) => Err(fault.into()),
        }
    }

    /// `None` after a syntax error, which is shown.
    pub(in crate::cli) fn read(&self, text: &str) -> io::Result<Option<Query>> {
        let source = Source::new("query", text);
        match read_term_from(source.clone(), self.operators()) {
            Ok(mut clause) => {
                // A query that was copied together with its prompt.
                if let Some((Atom::QUERY | Atom::NECK, [goal])) = clause.term.as_callable() {
                    clause.term = goal.clone();
                }
                Ok(Some(Query { clause, source }))
            }
            Err(error) => self.console.show(&error).map(|()| None),
        }
    }

    /// Gives each answer to `wants_more`, which prints it, until that says no.
    pub(in crate::cli) fn ask(
        &mut self,
        query: &Query,
        mut wants_more: impl FnMut(Answer) -> io::Result<bool>,
    ) -> io::Result<Ending> {
        let (console, limiting) = (self.console.clone(), self.limiting.clone());
        self.solve(query, |answers| {
            let values = answers.terms()?;
            let machine = answers.machine();
            end_line(machine, &console).map_err(Stop::Output)?;
            let text = bindings(&query.clause.variable_names, &values, machine.program().operators());
            let answer = Answer { text, values, may_have_more: answers.may_have_more() };
            let more = wants_more(answer).map_err(Stop::Output)?;
            // The time that the user takes to decide is not the query's.
            answers.machine().set_limits(limits_from_now(&limiting));
            Ok(more)
        })
    }

    /// Calls `wants_more` at each answer, until it says no.
    pub(in crate::cli) fn solve(
        &mut self,
        query: &Query,
        mut wants_more: impl FnMut(&mut Answers<'_>) -> Result<bool, Stop>,
    ) -> io::Result<Ending> {
        self.renew_limits();
        let mut answers = self.machine.solve_written(query.clause.clone(), Some(&query.source));
        let ending = loop {
            match answers.next().and_then(|found| found.then(|| wants_more(&mut answers)).transpose()) {
                Ok(Some(true)) => {}
                Ok(Some(false)) => break Ok(Ending::Answered),
                Ok(None) => break Ok(Ending::Exhausted),
                Err(stop) => break Err(stop),
            }
        };
        drop(answers);
        let flushed = self.machine.flush();
        ending.and_then(|ending| flushed.map(|()| ending)).or_else(|stop| self.report(stop))
    }

    /// Ends the line that the program left open, and says `false.` where the answers ran out.
    pub(in crate::cli) fn conclude(&mut self, ending: Ending) -> io::Result<()> {
        end_line(&mut self.machine, &self.console)?;
        if ending == Ending::Exhausted { self.console.print("false.\n") } else { Ok(()) }
    }

    fn renew_limits(&mut self) {
        interrupt::flag().store(false, Ordering::Relaxed);
        self.machine.set_limits(limits_from_now(&self.limiting));
    }

    fn report(&self, stop: Stop) -> io::Result<Ending> {
        let failure = match stop {
            Stop::Output(error) => return Err(error),
            Stop::Halt(code) => return Ok(Ending::Halted(code)),
            Stop::Interrupted => self.searches.take_failure().unwrap_or_else(Failure::interrupted),
            other => Fault::from(other).into(),
        };
        self.console.complain(failure.text())?;
        Ok(Ending::Stopped(failure.exit))
    }
}

/// How much of the files was loaded.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) enum Loading {
    Whole,
    /// Some clauses had errors.
    Partial,
    Ended(Ending),
}

fn limits_from_now(limiting: &Limiting) -> Limits {
    problem::engine_limits(&limiting.budget(), limiting.max_inferences)
}

fn end_line(machine: &mut Machine, console: &Console) -> io::Result<()> {
    // The machine counts columns for `format/2`, and starts again at 0 on a new output.
    machine.set_output(Box::new(console.clone()));
    console.start_line()
}
