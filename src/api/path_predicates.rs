//! `path/2`, `path/3` and `path/4`, which a session adds to Prolog.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Limits, PathOptions, Question, Rules, path};
use crate::engine::{Machine, Stop};
use crate::problem::{Aim, Fault, Route, Task};
use crate::search::{self, Counts, Ending};
use crate::term::{Number, Term};

/// A move may search in its turn, but each such search takes room on the Rust stack.
const MOST_NESTED: u32 = 8;

/// A path as the front end shows it.
pub(super) type RoutePrinter = fn(&mut Task, &Route) -> Result<String, Fault>;

/// Why a search ended its query. The engine sees an interruption, so that no program takes "unknown" for "no".
pub(crate) enum SearchFailure {
    Fault(Fault),
    Stopped(Box<Task>, search::Stop<Term, Number>, Counts),
}

/// The searches of one session.
pub(super) struct Searches {
    rules: Rules,
    limits: Limits,
    print_route: RoutePrinter,
    nested: AtomicU32,
    failure: Mutex<Option<SearchFailure>>,
}

/// A file's own definitions win over these.
pub(super) fn define(
    machine: &mut Machine,
    rules: &Rules,
    limits: &Limits,
    print_route: RoutePrinter,
) -> Arc<Searches> {
    let (rules, limits) = (rules.clone(), limits.clone());
    let searches = Arc::new(Searches { rules, limits, print_route, nested: 0.into(), failure: None.into() });
    for arity in [2, 3, 4] {
        let searches = Arc::clone(&searches);
        machine.define_foreign("path", arity, Arc::new(move |machine, arguments| searches.path(machine, arguments)));
    }
    searches
}

impl Searches {
    pub(super) fn take_failure(&self) -> Option<SearchFailure> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn end_query(&self, failure: SearchFailure) -> Stop {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(failure);
        Stop::Interrupted
    }

    fn path(&self, machine: &mut Machine, arguments: &[Term]) -> Result<Option<Vec<Term>>, Stop> {
        let (from, to) = (&arguments[0], &arguments[1]);
        if !from.is_ground() {
            return Err(Stop::error("the start of a path must not hold a variable"));
        }
        let found = match self.nested.fetch_add(1, Ordering::Relaxed) {
            MOST_NESTED.. => Err(Stop::error(&format!(
                "the moves call path, which calls the moves; is a path/{} of your own missing?",
                arguments.len()
            ))),
            _ => self.search(machine, from, to),
        };
        self.nested.fetch_sub(1, Ordering::Relaxed);
        let Some((mut task, route)) = found? else { return Ok(None) };
        if arguments.len() == 2 {
            let text = (self.print_route)(&mut task, &route);
            machine.write_text(&text.map_err(|fault| self.end_query(SearchFailure::Fault(fault)))?)?;
        }
        let goal = route.states[route.moves()].clone();
        let mut values = vec![from.clone(), goal, Term::list(route.states), route.cost.into()];
        values.truncate(arguments.len());
        Ok(Some(values))
    }

    fn search(&self, machine: &Machine, from: &Term, to: &Term) -> Result<Option<(Task, Route)>, Stop> {
        let limits = self.limits.clone().until(machine.limits().deadline);
        let question = Question { from: Some(from.clone()), to: Some(to.clone()), limits, ..Question::default() };
        let as_stop = |fault| match fault {
            Fault::Engine(raised) => raised.stop,
            other => self.end_query(SearchFailure::Fault(other)),
        };
        let mut task = self.rules.with_program(machine.program()).task(&question, Aim::Goal).map_err(as_stop)?;
        let answer = path(&mut task, PathOptions::default(), &mut ()).map_err(as_stop)?;
        match answer.ending {
            Ending::Found(route) => Ok(Some((task, route))),
            Ending::Unreachable => Ok(None),
            Ending::Stopped(stop) => Err(self.end_query(SearchFailure::Stopped(Box::new(task), stop, answer.counts))),
        }
    }
}
