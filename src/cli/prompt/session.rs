//! A session whose output, messages and errors go to a console.

use std::io::{self, BufRead};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::console::{Console, Errors};
use crate::api::{self, Fault, Limits, Query, Rules, Sources};
use crate::cli::failure::{Exit, Failure};
use crate::cli::options::Limiting;
use crate::cli::{drawing, interrupt, loaded};
use crate::engine::{Answers, Machine, Stop};
use crate::render::answer::{Answer, bindings};
use crate::syntax::{Operators, Severity, Source};
use crate::term::Atom;

const HELP: &str = "\
Type a query and end it with a full stop. After an answer, ; asks for the next and Enter stops.

  path(From, To).              print a shortest path by move/2 or move/4
  path(From, To, Path).        get it as a list
  path(From, To, Path, Cost).  and its cost
  [file].                      load file.pl, or bundled rules such as [knight8x8]
  make.                        load again the files that have changed
  listing(name).               show the clauses of a predicate
  halt.                        leave; so does Ctrl-D

Tab completes a name, the arrow keys recall earlier queries, and Ctrl-C stops a query.
";

pub(in crate::cli) struct Session {
    queries: api::Session,
    console: Console,
    limits: Limits,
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
        let limits = limiting.limits();
        let mut queries = api::Session::new(&Rules::empty(loaded::standard_error()), &limits, drawing::route_text);
        let machine = &mut queries.machine;
        machine.set_output(Box::new(console.clone()));
        machine.set_error_output(Box::new(Errors(console.clone())));
        machine.set_input(input);
        let warnings = console.clone();
        // A failure to write is met again by the next answer.
        machine.set_warnings(Box::new(move |found| drop(warnings.show(&found))));
        machine.define_foreign("help", 0, Arc::new(|machine, _| machine.write_text(HELP).map(|()| Some(Vec::new()))));
        Self { queries, console: console.clone(), limits }
    }

    pub(in crate::cli) fn machine(&mut self) -> &mut Machine {
        &mut self.queries.machine
    }

    pub(in crate::cli) fn operators(&self) -> &Operators {
        self.queries.machine.program().operators()
    }

    /// Each predicate that a text defines, with that text.
    pub(in crate::cli) fn definitions(&self) -> Vec<((Atom, usize), Arc<Source>)> {
        self.queries.machine.program().definitions()
    }

    /// Leaves out our `path/2` and its kind, so that they do not stand in for a program's own.
    pub(in crate::cli) fn withhold_searches(&mut self) {
        self.queries.machine.withdraw_foreign("path");
    }

    /// Loads what can be read, and shows the messages.
    pub(in crate::cli) fn load(&mut self, sources: &Sources) -> Result<Loading, Failure> {
        interrupt::flag().store(false, Ordering::Relaxed);
        match self.queries.load(sources) {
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
        match self.queries.read(text) {
            Ok(query) => Ok(Some(query)),
            Err(error) => self.console.show(&error).map(|()| None),
        }
    }

    /// Gives each answer to `wants_more`, which prints it, until that says no.
    pub(in crate::cli) fn ask(
        &mut self,
        query: &Query,
        mut wants_more: impl FnMut(Answer) -> io::Result<bool>,
    ) -> io::Result<Ending> {
        let (console, limits) = (self.console.clone(), self.limits.clone());
        self.solve(query, |answers| {
            let (values, goals) = answers.terms_and_goals()?;
            let machine = answers.machine();
            end_line(machine, &console).map_err(Stop::Output)?;
            let text = bindings(&query.clause.variable_names, &values, &goals, machine.program().operators());
            let answer = Answer { text, values, may_have_more: answers.may_have_more() };
            let more = wants_more(answer).map_err(Stop::Output)?;
            // The time that the user takes to decide is not the query's.
            answers.machine().set_limits(limits.for_query());
            Ok(more)
        })
    }

    /// Calls `wants_more` at each answer, until it says no.
    pub(in crate::cli) fn solve(
        &mut self,
        query: &Query,
        wants_more: impl FnMut(&mut Answers<'_>) -> Result<bool, Stop>,
    ) -> io::Result<Ending> {
        interrupt::flag().store(false, Ordering::Relaxed);
        match self.queries.solve(query, wants_more) {
            Ok(is_exhausted) => Ok(if is_exhausted { Ending::Exhausted } else { Ending::Answered }),
            Err(stop) => self.report(stop),
        }
    }

    /// Ends the line that the program left open, and says `false.` where the answers ran out.
    pub(in crate::cli) fn conclude(&mut self, ending: Ending) -> io::Result<()> {
        end_line(&mut self.queries.machine, &self.console)?;
        if ending == Ending::Exhausted { self.console.print("false.\n") } else { Ok(()) }
    }

    fn report(&self, stop: Stop) -> io::Result<Ending> {
        let failure = match stop {
            Stop::Output(error) => return Err(error),
            Stop::Halt(code) => return Ok(Ending::Halted(code)),
            Stop::Interrupted => self.queries.take_failure().map_or_else(Failure::interrupted, Failure::from),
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

fn end_line(machine: &mut Machine, console: &Console) -> io::Result<()> {
    // The machine counts columns for `format/2`, and starts again at 0 on a new output.
    machine.set_output(Box::new(console.clone()));
    console.start_line()
}
