//! Predicates of thousands or millions of facts. They are not unfolded: compiled code looks them up in shared arrays.
//!
//! In `arc(From, To, Km)`, with `From` from the state, the first column is the *key* and the others are *outputs*.
//! The facts are sorted by key once, and the call has the answers
//!
//! ```text
//! if count[From] >= 1:  To = to[start[From]],      Km = km[start[From]]
//! if count[From] >= 2:  To = to[start[From] + 1],  Km = km[start[From] + 1]
//! ```
//!
//! and so on, up to the most facts that share a key; where those are many, see [`loops`]. On a map each key has one fact and there are few values, so
//! `cell(Row, Col, Sign)` reads one byte, which says both whether there is a cell and what it holds.

mod keys;
mod lookup;
mod loops;
mod pattern;
mod table;

use std::sync::Arc;

use super::symbol::Symbol;
use super::unify::Bindings;
use super::{Answer, Answers, Call, Obstacle, UNUSABLE_TERM, Unfolder};
use crate::data::Scalar;
use crate::model::graph::{Condition, FIRST_BOX, Kind, Range, Value, word_atom};
use crate::model::shape;
use crate::term::{Atom, Term};
use lookup::Lookup;
pub(super) use loops::Loops;
use pattern::{Pattern, Role};
use table::FEW_FACTS;
pub(super) use table::Table;
pub(crate) use table::Tables;

/// The most facts of one key that are each given an answer of their own. For keys with more, the engine answers.
const MOST_UNROLLED: usize = 64;
const CROWDED: &str = "this goal matches more than 64 facts at once; code loops over so many only for one goal of a \
                       move, in clauses without a cut, and outside findall/3, \\+ and the test of an if-then-else";
const LIST_AS_KEY: &str = "this goal looks up a list of the state among many facts; look up its items one by one";
/// Sorting so many facts takes about as long as a step of unfolding may be allowed, since loading them took longer.
const FACTS_PER_STEP: usize = 1024;

/// A call of a table that is ready to be answered.
struct Access {
    /// The call, with a tuple of the columns as its goal.
    call: Call,
    lookup: Arc<Lookup>,
    /// The variable in each of the lookup's outputs.
    outputs: Vec<u32>,
    /// The row of the key's first fact, and how many it has. They mean something only under the call's guard.
    first: Value,
    count: Value,
}

impl Unfolder<'_> {
    pub(super) fn look_up_large(&mut self, call: &Call, table: &Arc<Table>) -> Answers {
        match self.access(call, table)? {
            Ok(access) if !call.is_first_enough && self.loops.are_wanted_for(table, access.lookup.most_matches) => {
                Err(call.obstacle(CROWDED))
            }
            Ok(access) => self.unrolled(&access),
            Err(answers) => Ok(answers),
        }
    }

    /// The way to the facts of a call or, where that is not by arrays, its answers.
    fn access(&mut self, call: &Call, table: &Table) -> Result<Result<Access, Vec<Answer>>, Obstacle> {
        self.charge(table.rows.len() / FACTS_PER_STEP, call)?;
        if call.goal.contents().has_list {
            return call.bail(LIST_AS_KEY).map(Err);
        }
        let columns: Vec<Symbol> = (0..table.rows.arity()).map(|_| self.new_variable()).collect();
        let (head, mut bindings) = (Symbol::assemble(&table.shape, columns.clone(), self.graph), Bindings::default());
        let unifies = bindings.unify(&head, &call.goal, self.graph);
        let guard = self.graph.assume(call.guard, unifies);
        if bindings.is_unusable || guard == Condition::FALSE {
            return Ok(Err(call.bail_if(guard, UNUSABLE_TERM)));
        }
        let (goal, wanted) = (bindings.resolve(&Symbol::tuple(columns)), bindings.resolve(&call.wanted));
        let mut call = Call { goal, wanted, guard, ..call.clone() };
        let Some(pattern) = self.pattern(&call) else { return Ok(Err(Vec::new())) };
        if let Some(facts) = few_facts(table, &pattern) {
            return self.look_up(&call, &facts).map(Err);
        }
        let lookup = match table.lookup(&pattern) {
            Ok(Some(lookup)) => lookup,
            Ok(None) => return Ok(Err(Vec::new())),
            Err(reason) => return call.bail(reason).map(Err),
        };
        let (mut key, mut outputs) = (Vec::new(), Vec::new());
        for (role, column) in pattern.roles.iter().zip(call.goal.arguments()) {
            match (role, column) {
                (Role::Key(_), Symbol::Scalar(value) | Symbol::Float(value)) => key.push(*value),
                (Role::Output, Symbol::Variable(number)) => outputs.push(*number),
                _ => {}
            }
        }
        let (position, is_known) = lookup.keys.position_of(&key, self.graph);
        call.guard = self.graph.assume(call.guard, is_known);
        let (first, count) = lookup.matches(position, self.graph);
        Ok(Ok(Access { call, lookup, outputs, first, count }))
    }

    /// What the call does with each column, unless one holds what no fact does.
    fn pattern(&self, call: &Call) -> Option<Pattern> {
        let columns = call.goal.arguments();
        let role = |(position, column): (usize, &Symbol)| {
            Some(match *column {
                Symbol::Variable(number) => match columns[..position].iter().position(|other| other.mentions(number)) {
                    Some(earlier) => Role::SameAs(earlier),
                    None if call.wanted.mentions(number) => Role::Output,
                    None => Role::Ignored,
                },
                Symbol::Scalar(value) => match self.graph.as_constant(value) {
                    Some(FIRST_BOX..) => return None,
                    Some(word) => Role::Constant(word_atom(word).map_or(Scalar::Integer(word), Scalar::Atom)),
                    None => Role::Key(Kind::Integer),
                },
                Symbol::Float(value) => match self.graph.as_constant(value) {
                    Some(bits) => Role::Constant(Scalar::Float(bits as u64)),
                    None => Role::Key(Kind::Float),
                },
                Symbol::Fixed(ref term) => Role::Constant(table::scalar(term)?),
                Symbol::Compound(_) | Symbol::List(_) => return None,
            })
        };
        Some(Pattern { roles: columns.iter().enumerate().map(role).collect::<Option<_>>()? })
    }

    /// An answer for each of the facts that a key can have.
    fn unrolled(&mut self, access: &Access) -> Answers {
        let Access { call, lookup, first, count, .. } = access;
        let wanted = if call.is_first_enough { 1 } else { lookup.most_matches };
        let mut answers = Vec::new();
        for nth in 0..wanted.min(MOST_UNROLLED + 1) {
            self.charge(1, call)?;
            let is_there = self.graph.inside(*count, Range::from(nth as i64 + 1));
            let guard = self.graph.assume(call.guard, is_there);
            if nth == MOST_UNROLLED {
                answers.extend(call.bail_if(guard, CROWDED));
            } else {
                let row = self.graph.offset(*first, nth as i64);
                answers.extend(self.answers_in_row(access, row, guard));
            }
        }
        Ok(answers)
    }

    /// The fact in one row. It is several answers that exclude each other where only some of a column are floats.
    fn answers_in_row(&mut self, access: &Access, row: Value, guard: Condition) -> Vec<Answer> {
        let mut cases = vec![(guard, Vec::new())];
        for output in &access.lookup.outputs {
            let forms = output.forms(row, self.graph);
            let mut longer = Vec::new();
            for (guard, values) in cases {
                for &(holds, kind, value) in &forms {
                    let values = [&values[..], &[Symbol::number(kind, value)]].concat();
                    longer.push((self.graph.assume(guard, holds), values));
                }
            }
            cases = longer;
        }
        let answer = |(guard, values): (Condition, Vec<Symbol>)| {
            let mut value = |number| Some(values[access.outputs.iter().position(|&other| other == number)?].clone());
            Answer::new(guard, Ok(access.call.wanted.bind(&mut value)))
        };
        cases.into_iter().filter(|case| case.0 != Condition::FALSE).map(answer).collect()
    }
}

/// The facts of a call that has no key, where they are few enough to unfold: the start of a maze, or a goal's place.
fn few_facts(table: &Table, pattern: &Pattern) -> Option<Vec<Term>> {
    if pattern.roles.iter().any(|role| matches!(role, Role::Key(_))) {
        return None;
    }
    let (rows, key) = (&table.rows, pattern.constants());
    let mut cursor = rows.find(&key);
    let found: Vec<usize> = std::iter::from_fn(|| rows.advance(&mut cursor, &key)).take(FEW_FACTS + 1).collect();
    let fact = |&row: &usize| Term::compound(Atom::CURLY, rows.row(row).map(Term::from).collect::<Vec<_>>());
    (found.len() <= FEW_FACTS).then(|| found.iter().map(fact).collect())
}

/// The word for a field and how to read it, unless compiled code has none for it.
fn word(field: Scalar) -> Option<(Kind, i64)> {
    match field {
        Scalar::Float(bits) => Some((Kind::Float, bits as i64)),
        other => Some((Kind::Integer, shape::scalar_word(&other.into())?)),
    }
}
