//! Conditional loading: `:- if(Goal).`, `:- elif(Goal).`, `:- else.` and `:- endif.`

use std::sync::Arc;

use crate::engine::{Machine, Stop};
use crate::syntax::{self, Diagnostic, Place, Source};
use crate::term::{Atom, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No branch has held yet.
    Waiting,
    Taking,
    /// A branch has been taken, or the whole section is inside a skipped one.
    Done,
}

pub(super) struct Section {
    pub(super) place: Place,
    state: State,
}

impl Machine {
    /// Acts on a conditional directive. Says whether the clause is one, or lies in a branch that is not taken.
    pub(super) fn is_skipped(&mut self, read: &syntax::Clause, source: &Arc<Source>) -> Result<bool, Stop> {
        let current = self.open_text().sections.last().map(|section| section.state);
        let is_hidden = current.is_some_and(|state| state != State::Taking);
        let Some((Atom::NECK, [directive])) = read.term.as_callable() else { return Ok(is_hidden) };
        let Some((name, arguments)) = directive.as_callable() else { return Ok(is_hidden) };
        let place = Place::new(source, read.span);
        let state = match (name.name(), arguments, current) {
            ("if", [condition], _) => {
                let state = if is_hidden { State::Done } else { self.test_condition(condition)? };
                self.open_text().sections.push(Section { place, state });
                return Ok(true);
            }
            ("elif", [_], None) | ("else" | "endif", [], None) => {
                self.loading.diagnostics.push(Diagnostic::error("there is no `:- if` before this").at(place));
                return Ok(true);
            }
            ("elif", [condition], Some(State::Waiting)) => Some(self.test_condition(condition)?),
            ("else", [], Some(State::Waiting)) => Some(State::Taking),
            ("elif", [_], _) | ("else", [], _) => Some(State::Done),
            ("endif", [], _) => None,
            _ => return Ok(is_hidden),
        };
        let sections = &mut self.open_text().sections;
        let changed = sections.pop().zip(state).map(|(section, state)| Section { state, ..section });
        sections.extend(changed);
        Ok(true)
    }

    /// A condition that raises an exception does not hold: it usually asks about another Prolog.
    fn test_condition(&mut self, condition: &Term) -> Result<State, Stop> {
        let scope = Term::Atom(self.open_text().scope.name());
        match self.solve(&Term::compound(Atom::COLON, [scope, condition.clone()])).next() {
            Ok(true) => Ok(State::Taking),
            Ok(false) | Err(Stop::Exception(_)) => Ok(State::Waiting),
            Err(stop) => Err(stop),
        }
    }
}
