//! A clause as it was written.

use std::sync::Arc;

use crate::syntax::{self, Place, Span};
use crate::term::{Atom, Term};

#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub(crate) head: Term,
    /// `true` for a fact.
    pub(crate) body: Term,
    /// Its variables are numbered from 0 to below this.
    pub(crate) variable_count: u32,
    pub(in crate::engine) variable_names: Vec<Atom>,
    pub(in crate::engine) place: Option<Place>,
    /// Of the goals of the body, as [`syntax::goals`] lists them; empty where they are not known.
    pub(in crate::engine) goal_spans: Vec<Span>,
}

/// The goal that some instructions came from.
#[derive(Clone)]
pub(crate) struct SourceGoal {
    pub(crate) clause: Arc<Clause>,
    pub(crate) goal: Term,
}

impl Clause {
    /// A clause that has no source text.
    pub(in crate::engine) fn new(head: Term, body: Term) -> Self {
        let count = |term: &Term| if let Term::Variable(number) = term { number + 1 } else { 0 };
        let variable_count = head.subterms().chain(body.subterms()).map(count).max().unwrap_or(0);
        Self { head, body, variable_count, variable_names: Vec::new(), place: None, goal_spans: Vec::new() }
    }

    pub(crate) fn variable_name(&self, variable: u32) -> Option<&str> {
        self.variable_names.get(variable as usize).map(|name| name.name())
    }

    pub(crate) fn place(&self) -> Option<Place> {
        self.place.clone()
    }

    /// The place of the goal of the body that is or holds `goal`, or else that of the whole clause.
    pub(crate) fn goal_place(&self, goal: &Term) -> Option<Place> {
        let place = self.place.as_ref()?;
        let goal = syntax::goals(goal).next().unwrap_or(goal);
        let find = |is_goal: &dyn Fn(&Term) -> bool| {
            syntax::goals(&self.body).zip(&self.goal_spans).find(|(leaf, _)| is_goal(leaf)).map(|(_, &span)| span)
        };
        let is_same = |term: &Term| match (term, goal) {
            (Term::Compound(term), Term::Compound(goal)) => Arc::ptr_eq(term, goal),
            _ => std::ptr::eq(term, goal),
        };
        // A cloned atom or variable has no identity, only a value.
        let span = find(&|leaf| leaf.subterms().any(is_same)).or_else(|| find(&|leaf| leaf == goal));
        Some(Place::new(&place.source, span.unwrap_or(place.span)))
    }

    /// The clause as one term: `Head :- Body`, or a fact's head.
    pub(in crate::engine) fn to_term(&self) -> Term {
        match self.body {
            Term::Atom(Atom::TRUE) => self.head.clone(),
            _ => Term::compound(Atom::NECK, [self.head.clone(), self.body.clone()]),
        }
    }
}
