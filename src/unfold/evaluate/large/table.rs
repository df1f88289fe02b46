//! Large predicates as rows and columns, kept with their arrays for as long as the rules stay the same.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lookup::{Lookup, Sorted};
use super::pattern::Pattern;
use crate::data::{Relation, Scalar};
use crate::engine::{Definition, Scope};
use crate::model::shape::{self, Token};
use crate::syntax::Place;
use crate::term::{Atom, Term};

/// Up to this many facts are unfolded.
pub(super) const FEW_FACTS: usize = 1024;
/// The ways of calling one table that are kept. A heuristic may bring a new one for each goal.
const MOST_LOOKUPS: usize = 32;

/// By module, name and arity. A predicate that is not rows and columns has `None`.
type ByPredicate = FxHashMap<(Scope, Atom, usize), Option<Arc<Table>>>;

/// The large predicates of one program.
#[derive(Default)]
pub(crate) struct Tables(Mutex<ByPredicate>);

pub(in crate::unfold::evaluate) struct Table {
    /// The head of every fact, with a slot for each column: `road(_-_, _-_, _)` has five.
    pub(super) shape: Vec<Token>,
    pub(super) rows: Arc<Relation>,
    name: String,
    /// That of the first fact, where they are written in a file.
    pub(in crate::unfold::evaluate) place: Option<Place>,
    /// The most recently used last.
    lookups: Mutex<IndexMap<Pattern, Sorted, FxBuildHasher>>,
}

impl Tables {
    /// A predicate as a table, where it is many ground facts of one shape.
    pub(in crate::unfold::evaluate) fn get(
        &self,
        name: Atom,
        arity: usize,
        definition: Definition,
    ) -> Option<Arc<Table>> {
        if definition.clause_count() <= FEW_FACTS {
            return None;
        }
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = tables.entry((definition.scope(), name, arity));
        entry.or_insert_with(|| Table::of(name, arity, definition).map(Arc::new)).clone()
    }
}

impl Table {
    fn of(name: Atom, arity: usize, definition: Definition) -> Option<Self> {
        let table =
            |shape, rows, place| Self { shape, rows, name: name.name().into(), place, lookups: Mutex::default() };
        if let Some(rows) = definition.rows() {
            let shape = std::iter::once(Token::Compound(name, arity)).chain(vec![Token::Slot; arity]);
            return Some(table(shape.collect(), rows, None));
        }
        let clauses = definition.clauses();
        let shape: Vec<Token> = clauses[0].head.subterms().map(token).collect();
        let is_row = |head: &Term| head.is_ground() && head.subterms().map(token).eq(shape.iter().cloned());
        if !clauses.iter().all(|clause| matches!(clause.body, Term::Atom(Atom::TRUE)) && is_row(&clause.head)) {
            return None;
        }
        let is_column = |term: &&Term| token(term) == Token::Slot;
        let rows = clauses.iter().map(|clause| clause.head.subterms().filter(is_column).filter_map(scalar));
        let rows = Relation::of_rows(name.name(), rows).ok().filter(|_| arity > 0)?;
        Some(table(shape, Arc::new(rows), clauses[0].place()))
    }

    /// The facts, sorted for calls of this pattern.
    pub(super) fn lookup(&self, pattern: &Pattern) -> Sorted {
        let mut lookups = self.lookups.lock().unwrap_or_else(PoisonError::into_inner);
        let lookup = lookups.shift_remove(pattern).unwrap_or_else(|| Lookup::new(&self.name, &self.rows, pattern));
        if lookups.len() == MOST_LOOKUPS {
            lookups.shift_remove_index(0);
        }
        lookups.insert(pattern.clone(), lookup.clone());
        lookup
    }
}

/// As in the shape of a state, but a column may hold floats.
fn token(term: &Term) -> Token {
    if matches!(term, Term::Float(_)) { Token::Slot } else { shape::token(term).0 }
}

pub(super) fn scalar(term: &Term) -> Option<Scalar> {
    if let Term::Atom(name) = *term { Some(Scalar::Atom(name)) } else { term.as_number().map(Scalar::from) }
}
