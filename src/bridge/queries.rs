//! The answers of a Prolog goal.

use super::Loaded;
use crate::api::{Fault, Route, SearchFailure, Session, Task};
use crate::render::figure;
use crate::{Error, Limits, Term, term};

impl Loaded {
    /// Gives `wants_more` the named variables of each answer, until it says no. The goal starts from the rules as they
    /// were loaded, with the variables that are `given` bound. Goals that still wait come as a list called `waiting`.
    pub fn query(
        &self,
        goal: &str,
        given: &[(String, Term)],
        limits: &Limits,
        mut wants_more: impl FnMut(Vec<(&str, Term)>) -> bool,
    ) -> Result<(), Error> {
        let mut session = Session::new(&self.rules, limits, route_text);
        let mut query = session.read(goal).map_err(Fault::from)?;
        let names: Vec<&str> = query.clause.variable_names.iter().map(|name| name.name()).collect();
        for (name, value) in given {
            if !names.contains(&name.as_str()) {
                return Err(Error::bad_input(format!("the goal has no variable {name}")));
            } else if !value.0.is_ground() {
                return Err(Error::bad_input(format!("the value of {name} holds a variable")));
            }
        }
        let value_of = |name: &str| given.iter().find(|given| given.0 == name).map(|given| given.1.0.clone());
        let bound = |number: u32| value_of(names[number as usize]).unwrap_or(term::Term::Variable(number));
        query.clause.term = query.clause.term.replace_variables(bound);

        let solved = session.solve(&query, |answers| {
            let (values, waiting) = answers.terms_and_goals()?;
            let values = names.iter().copied().zip(values.into_iter().map(Term));
            let shown = values.filter(|(name, _)| !name.starts_with('_') && value_of(name).is_none());
            let waiting = (!waiting.is_empty()).then(|| ("waiting", Term(term::Term::list(waiting))));
            answers.machine().flush()?;
            let more = wants_more(shown.chain(waiting).collect());
            // The time that the caller takes over an answer is not the query's.
            answers.machine().set_limits(limits.for_query());
            Ok(more)
        });
        solved.map(drop).map_err(|stop| match session.take_failure() {
            Some(SearchFailure::Fault(fault)) => fault.into(),
            Some(SearchFailure::Stopped(task, stop, counts)) => {
                Error::limit(super::searches::stopped(&task, &stop, counts))
            }
            None => Fault::from(stop).into(),
        })
    }
}

fn route_text(task: &mut Task, route: &Route) -> Result<String, Fault> {
    let mut text = Vec::new();
    figure::text(&mut text, task, route, false, &mut Vec::new())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
