//! `path/2`, `path/3` and `help/0`, which a session adds to Prolog.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::cli::failure::Failure;
use crate::cli::options::Limiting;
use crate::cli::{drawing, loaded, report};
use crate::engine::{Machine, Stop};
use crate::problem::{DEFAULT_INFERENCES, Fault, Request, Route, Task, shortest_path};
use crate::search::{Ending, Strategy};
use crate::term::Term;

const HELP: &str = "\
Type a query and end it with a full stop. After an answer, ; asks for the next and Enter stops.

  path(From, To).          print a shortest path by move/2 or move/4
  path(From, To, Path).    get it as a list
  [file].                  load file.pl, or bundled rules such as [knight8x8]
  make.                    load again the files that have changed
  listing(name).           show the clauses of a predicate
  halt.                    leave; so does Ctrl-D

Tab completes a name, the arrow keys recall earlier queries, and Ctrl-C stops a query.
";

/// A move may search in its turn, but each such search takes room on the Rust stack.
const MOST_NESTED: u32 = 8;

/// The searches of one session.
#[derive(Default)]
pub(super) struct Searches {
    limiting: Limiting,
    nested: AtomicU32,
    /// Why a search ended its query. The engine sees an interruption, so that no program takes "unknown" for "no".
    failure: Mutex<Option<Failure>>,
}

/// A file's own definitions win over these.
pub(super) fn define(machine: &mut Machine, limiting: &Limiting) -> Arc<Searches> {
    let searches = Arc::new(Searches { limiting: limiting.clone(), ..Searches::default() });
    for arity in [2, 3] {
        let searches = Arc::clone(&searches);
        machine.define_foreign("path", arity, Arc::new(move |machine, arguments| searches.path(machine, arguments)));
    }
    machine.define_foreign("help", 0, Arc::new(|machine, _| machine.write_text(HELP).map(|()| Some(Vec::new()))));
    searches
}

impl Searches {
    pub(super) fn take_failure(&self) -> Option<Failure> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    fn end_query(&self, failure: Failure) -> Stop {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(failure);
        Stop::Interrupted
    }

    fn path(&self, machine: &mut Machine, arguments: &[Term]) -> Result<Option<Vec<Term>>, Stop> {
        let (from, to) = (&arguments[0], &arguments[1]);
        if !from.is_ground() {
            return Err(Stop::error("the start of a path must not hold a variable"));
        }
        let found = match self.nested.fetch_add(1, Ordering::Relaxed) {
            MOST_NESTED.. => Err(Stop::error(
                "the moves call path, which calls the moves; is a path/2 or path/3 of your own missing?",
            )),
            _ => self.search(machine, from, to),
        };
        self.nested.fetch_sub(1, Ordering::Relaxed);
        let Some((mut task, route)) = found? else { return Ok(None) };
        let mut values = vec![from.clone(), route.states[route.moves()].clone()];
        if arguments.len() == 3 {
            values.push(Term::list(route.states));
        } else {
            let mut text = Vec::new();
            drawing::write_route(&mut task, &route, &mut text, false).map_err(|failure| self.end_query(failure))?;
            machine.write_text(&String::from_utf8_lossy(&text))?;
        }
        Ok(Some(values))
    }

    fn search(&self, machine: &Machine, from: &Term, to: &Term) -> Result<Option<(Task, Route)>, Stop> {
        let mut budget = self.limiting.budget();
        budget.deadline = machine.limits().deadline;
        let inferences = Some(self.limiting.max_inferences.unwrap_or(DEFAULT_INFERENCES));
        let request =
            Request { from: Some(from.clone()), to: Some(to.clone()), budget, inferences, ..Request::default() };
        let as_stop = |fault| match fault {
            Fault::Engine(raised) => raised.stop,
            other => self.end_query(other.into()),
        };
        let mut task = Task::new(loaded::machine(machine.program()), &request).map_err(as_stop)?;
        let (found, _) = shortest_path(&mut task, Strategy::BestFirst, &mut ()).map_err(as_stop)?;
        match found.ending {
            Ending::Found(route) => Ok(Some((task, route))),
            Ending::Unreachable => Ok(None),
            Ending::Stopped(stop) => Err(self.end_query(report::stopped(&task, &stop, found.counts))),
        }
    }
}
