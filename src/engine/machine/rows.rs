//! Predicates that are data: their facts stay packed in a [`Relation`], and become clauses only to be changed.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Machine, Purpose, Resume};
use crate::data::{Cursor, Relation, Scalar};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{Address, FAIL};
use crate::engine::database::{Entry, PredicateId, Scope};
use crate::engine::heap::Record;
use crate::engine::signal::Step;
use crate::engine::{Stop, builtins};
use crate::syntax::Diagnostic;
use crate::term::{Atom, Number, Term};

/// The arguments of a call: `None` for a variable.
type Key = SmallVec<[Option<Scalar>; 8]>;

impl Machine {
    /// Defines a predicate by data, in place of any clauses. Gives an error where the name is not the user's to take.
    pub(crate) fn define_data(&mut self, name: Atom, rows: &Arc<Relation>) -> Result<Option<Diagnostic>, Stop> {
        if builtins::is_protected(name, rows.arity()) {
            let indicator = self.program.indicator(name, rows.arity());
            let message = format!("{indicator} is built in, so the facts of {} need another name", rows.origin());
            return Ok(Some(Diagnostic::error(message)));
        }
        self.store(rows.bytes()).map_err(|signal| self.stop_for(*signal))?;
        let id = self.program.identify(Scope::User, name, rows.arity());
        self.program.erase_where(id, |_| true);
        let predicate = self.program.change(id);
        (predicate.data, predicate.is_packed) = (Some(Arc::clone(rows)), true);
        Ok(None)
    }

    /// Turns a predicate's packed facts, if it has any, into clauses.
    pub(in crate::engine) fn unpack_rows(&mut self, id: PredicateId) -> Step<()> {
        let Some(rows) = self.program.predicate(id).rows().cloned() else { return Ok(()) };
        let entry = |row| {
            let terms: Vec<Term> = rows.row(row).map(Term::from).chain([Term::Atom(Atom::TRUE)]).collect();
            Entry::new(Record::from_terms(&terms))
        };
        self.store(rows.len() * entry(0).bytes())?;
        (0..rows.len()).for_each(|row| self.program.add(id, entry(row), false));
        self.program.change(id).is_packed = false;
        Ok(())
    }

    /// Starts a walk over the packed facts that match the registers.
    pub(super) fn scan_rows(&mut self, id: PredicateId, purpose: Purpose) -> Step<Address> {
        if purpose == Purpose::Retract {
            self.unpack_rows(id)?;
            return self.scan_table(id, purpose);
        }
        let arity = self.program.predicate(id).arity;
        if purpose == Purpose::Inspect && !self.heap.unify(self.registers.0[arity], Cell::TRUE) {
            return Ok(FAIL);
        }
        self.walk_rows(id, None)
    }

    /// Tries the next fact of a walk, or the first where there is no cursor yet.
    pub(super) fn walk_rows(&mut self, id: PredicateId, cursor: Option<Cursor>) -> Step<Address> {
        let Some(rows) = &self.program.predicate(id).data else { return Ok(FAIL) };
        let Some(key) = self.key(rows.arity()) else { return Ok(FAIL) };
        let mut cursor = cursor.unwrap_or_else(|| rows.find(&key));
        let Some(row) = rows.advance(&mut cursor, &key) else { return Ok(FAIL) };
        let open = (0..key.len()).filter(|&column| key[column].is_none());
        let values: SmallVec<[(usize, Scalar); 8]> = open.map(|column| (column, rows.get(row, column))).collect();
        if !cursor.is_finished() {
            self.push_choice(Resume::Rows { predicate: id, cursor }, key.len());
        }
        for (column, value) in values {
            let cell = match value {
                Scalar::Atom(name) => Cell::atom(name),
                Scalar::Integer(value) => self.heap.number(Number::Integer(value)),
                Scalar::Float(bits) => self.heap.number(Number::float(f64::from_bits(bits))),
            };
            // One variable may stand in two columns.
            if !self.heap.unify(self.registers.0[column], cell) {
                return Ok(FAIL);
            }
        }
        Ok(self.continuation)
    }

    /// `None` where an argument is something that no field can be.
    fn key(&self, arity: usize) -> Option<Key> {
        let mut key = Key::new();
        for &argument in &self.registers.0[..arity] {
            let cell = self.heap.resolve(argument);
            key.push(match cell.tag() {
                Tag::Reference => None,
                Tag::Atom => Some(Scalar::Atom(cell.name())),
                _ => Some(self.heap.as_number(cell)?.into()),
            });
        }
        Some(key)
    }
}
