//! `Head, Guard => Body` rules, whose heads match a call without binding it, restated as ordinary clauses.
//!
//! `len([_|T], N) => Body` becomes `len(A, N) :- nonvar(A), A = [_|T], !, Body`.

use std::sync::Arc;

use crate::engine::database::{Clause, PredicateId};
use crate::engine::{Machine, Stop};
use crate::syntax::{self, Source};
use crate::term::{Atom, Term};

fn goal<const ARITY: usize>(name: &str, arguments: [Term; ARITY]) -> Term {
    Term::compound(Atom::new(name), arguments)
}

/// The goals that match the arguments of a head.
struct Matcher {
    /// Whether each variable has occurred yet. The new ones are numbered after those of the rule.
    seen: Vec<bool>,
    pending: std::collections::VecDeque<(Term, Term)>,
}

impl Matcher {
    /// A compound whose arguments are distinct new variables. What they are to match is left pending.
    fn flattened(&mut self, name: Atom, arguments: &[Term]) -> Term {
        let mut stand_in = |pattern: &Term| match *pattern {
            Term::Variable(number) if !std::mem::replace(&mut self.seen[number as usize], true) => pattern.clone(),
            _ => {
                let variable = Term::Variable(self.seen.len() as u32);
                self.seen.push(true);
                self.pending.push_back((variable.clone(), pattern.clone()));
                variable
            }
        };
        Term::compound(name, arguments.iter().map(&mut stand_in).collect::<Vec<_>>())
    }

    fn tests(&mut self) -> Vec<Term> {
        let mut tests = Vec::new();
        while let Some((variable, pattern)) = self.pending.pop_front() {
            match &pattern {
                Term::Compound(compound) => {
                    let shape = self.flattened(compound.name, &compound.arguments);
                    tests.extend([goal("nonvar", [variable.clone()]), goal("=", [variable, shape])]);
                }
                _ => tests.push(goal("==", [variable, pattern])),
            }
        }
        tests
    }
}

/// The clause that ends a predicate of such rules: a call that none of them matches is an error.
fn last_clause(name: Atom, arity: usize) -> Clause {
    let head = Term::compound(name, (0..arity as u32).map(Term::Variable).collect::<Vec<_>>());
    let formal = goal("existence_error", [Term::atom("matching_rule"), head.clone()]);
    Clause::new(head, goal("throw", [goal("error", [formal, Term::Variable(arity as u32)])]))
}

impl Machine {
    pub(super) fn take_matching_rule(&mut self, mut read: syntax::Clause, source: &Arc<Source>) -> Result<(), Stop> {
        let Some((_, [left, body])) = read.term.as_callable() else { return Ok(()) };
        let (head, guard) = match left.as_callable() {
            Some((Atom::COMMA, [head, guard])) => (head, Some(guard.clone())),
            _ => (left, None),
        };
        let mut matcher = Matcher { seen: vec![false; read.variable_names.len()], pending: Default::default() };
        let head =
            head.as_callable().map_or_else(|| head.clone(), |(name, arguments)| matcher.flattened(name, arguments));
        let before = matcher.tests().into_iter().chain(guard).chain([Term::Atom(Atom::CUT)]);
        let body = before.rfold(body.clone(), |rest, first| Term::compound(Atom::COMMA, [first, rest]));
        let added = 0..matcher.seen.len() - read.variable_names.len();
        read.variable_names.extend(added.map(|number| Atom::new(&format!("_M{number}"))));
        read.goal_spans.clear();
        read.term = Term::compound(Atom::NECK, [head, body]);
        let Some(id) = self.define(read, source)? else { return Ok(()) };
        let open = self.open_text();
        if !open.matching.contains(&id) {
            open.matching.push(id);
        }
        Ok(())
    }

    /// Ends the predicates whose rules have been read, before a directive or a later text can call them.
    pub(super) fn close_matching_rules(&mut self) {
        let source = self.open_text().source;
        for id in std::mem::take(&mut self.open_text().matching) {
            self.end_matching(id, source);
        }
    }

    fn end_matching(&mut self, id: PredicateId, source: u32) {
        let predicate = self.program.predicate(id);
        let place = predicate.table.iter().next().and_then(|(_, entry)| self.program.place(entry));
        let last = Clause { place, ..last_clause(predicate.name, predicate.arity) };
        // Rules that are scattered round a directive have been ended once already.
        self.program.erase_where(id, |entry| entry.written.as_ref().is_some_and(|clause| clause.body == last.body));
        self.program.add_written(id, last, Some(source));
    }
}
