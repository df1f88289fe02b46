//! Read-only questions about a program.

use std::sync::Arc;

use super::link::is_visible;
use super::{Clause, Entry, Predicate, Program, Scope};
use crate::data::{Relation, composed};
use crate::engine::cell::Cell;
use crate::engine::{builtins, library};
use crate::syntax::{self, Operators, Place, Source, WriteOptions};
use crate::term::{Atom, Term};

/// What a name means in some scope.
pub(crate) enum Resolved<'a> {
    Unknown,
    /// Provided by the engine, with no clauses to look at.
    Builtin,
    Predicate(Definition<'a>),
}

/// A predicate that is made of clauses.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a>(Home<'a>);

#[derive(Clone, Copy)]
enum Home<'a> {
    User(&'a Program, &'a Predicate),
    Library(&'static [Clause]),
}

impl Definition<'_> {
    /// Where the goals in its clauses are looked up.
    pub(crate) fn scope(&self) -> Scope {
        match self.0 {
            Home::User(_, predicate) => predicate.scope,
            Home::Library(_) => Scope::Library,
        }
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        matches!(self.0, Home::User(_, predicate) if predicate.is_dynamic)
    }

    /// Its clauses alone do not say what the answers of such a predicate are.
    pub(crate) fn is_tabled(&self) -> bool {
        matches!(self.0, Home::User(_, predicate) if predicate.tabling.is_some())
    }

    pub(crate) fn clause_count(&self) -> usize {
        match self.0 {
            Home::User(_, predicate) => predicate.len(),
            Home::Library(clauses) => clauses.len(),
        }
    }

    /// Its facts, where they are packed data. They may be millions, too many to ask for as clauses.
    pub(crate) fn rows(&self) -> Option<Arc<Relation>> {
        if let Home::User(_, predicate) = self.0 { predicate.rows().cloned() } else { None }
    }

    pub(crate) fn clauses(&self) -> Vec<Clause> {
        match self.0 {
            Home::User(_, predicate) if let Some(rows) = predicate.rows() => {
                let head = |row| Term::compound(predicate.name, rows.row(row).map(Term::from).collect::<Vec<_>>());
                (0..rows.len()).map(|row| Clause::new(head(row), Term::Atom(Atom::TRUE))).collect()
            }
            Home::User(program, predicate) => {
                predicate.table.iter().map(|(_, entry)| program.clause(predicate, entry)).collect()
            }
            Home::Library(clauses) => clauses.to_vec(),
        }
    }

    /// Its clauses less the facts of a table, which come by the million.
    pub(crate) fn rules(&self) -> Vec<Clause> {
        let Home::User(program, predicate) = self.0 else { return self.clauses() };
        let is_rule = |entry: &&Entry| entry.written.is_some() || entry.record.cells()[predicate.arity] != Cell::TRUE;
        let entries = predicate.table.iter().map(|(_, entry)| entry);
        entries.filter(is_rule).map(|entry| program.clause(predicate, entry)).collect()
    }
}

impl Program {
    pub(crate) fn operators(&self) -> &Operators {
        &self.operators
    }

    pub(crate) fn resolve(&self, scope: Scope, name: Atom, arity: usize) -> Resolved<'_> {
        if let Some(id) = self.find_in(scope, name, arity) {
            return Resolved::Predicate(Definition(Home::User(self, self.predicate(id))));
        }
        if scope != Scope::Library && self.foreign.contains_key(&(name, arity)) {
            return Resolved::Builtin;
        }
        if !is_visible(scope, name) {
            return Resolved::Unknown;
        }
        if name == Atom::CALL && arity > 0 || builtins::find(name, arity).is_some() {
            return Resolved::Builtin;
        }
        match self.provided(scope, name, arity) {
            Some(predicate) if predicate.kind == library::Kind::Plain => {
                Resolved::Predicate(Definition(Home::Library(&predicate.clauses)))
            }
            Some(_) => Resolved::Builtin,
            None => Resolved::Unknown,
        }
    }

    /// Whether the user's code defines this predicate.
    pub(crate) fn defines(&self, name: Atom, arity: usize) -> bool {
        self.find(name, arity).is_some()
    }

    /// The tables and grids that were loaded, by name.
    pub(crate) fn data(&self) -> impl Iterator<Item = (Atom, &Arc<Relation>)> {
        self.ids().map(|id| self.predicate(id)).filter_map(|predicate| Some((predicate.name, predicate.data.as_ref()?)))
    }

    /// The atom of the loaded data that has exactly this text.
    pub(crate) fn data_atom(&self, text: &str) -> Option<Atom> {
        let mut data = self.data().peekable();
        let atom = data.peek().map(|_| Atom::new(&composed(text)))?;
        data.any(|(_, rows)| rows.atoms().contains(&atom)).then_some(atom)
    }

    /// The atom of the loaded data that `text` may be a slip for, where it is none itself.
    pub(crate) fn misspelt_data_atom(&self, text: &str) -> Option<Atom> {
        if self.data_atom(text).is_some() {
            return None;
        }
        let names = self.data().flat_map(|(_, rows)| rows.atoms()).map(|atom| atom.name());
        crate::spelling::nearest(text, names).map(Atom::new)
    }

    /// In order of definition.
    pub(crate) fn user_predicates(&self) -> Vec<(Atom, usize)> {
        self.predicates_of(Scope::User)
    }

    /// Those that it defines or imports.
    pub(in crate::engine) fn predicates_of(&self, scope: Scope) -> Vec<(Atom, usize)> {
        let own = self.ids().map(|id| self.predicate(id)).filter(|predicate| predicate.scope == scope);
        let imported = self
            .imports
            .iter()
            .filter(|&(&(into, name, arity), &id)| into == scope && self.held(scope, name, arity) == Some(id));
        let mut held: Vec<_> = (own.map(|predicate| (predicate.name, predicate)))
            .chain(imported.map(|(&(_, name, _), &id)| (name, self.predicate(id))))
            .collect();
        // A name that starts with a dollar is the engine's own bookkeeping.
        held.retain(|(name, predicate)| predicate.exists() && !name.name().starts_with('$'));
        held.sort_by_key(|(_, predicate)| predicate.since);
        held.into_iter().map(|(name, predicate)| (name, predicate.arity)).collect()
    }

    /// The texts that have been loaded, in the order in which they were begun.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources.iter().map(|loaded| &loaded.source)
    }

    /// Each predicate of the user that has clauses from a text, with that text.
    pub(crate) fn definitions(&self) -> Vec<((Atom, usize), Arc<Source>)> {
        let defined = |predicate: &Predicate| {
            let source = &self.sources[predicate.source? as usize].source;
            Some(((predicate.name, predicate.arity), Arc::clone(source)))
        };
        self.ids().map(|id| self.predicate(id)).filter(|predicate| predicate.exists()).filter_map(defined).collect()
    }

    /// Every predicate that the user's code can call, its own first.
    pub(crate) fn known_names(&self) -> Vec<(Atom, usize)> {
        let in_library = library::names().filter(|&(name, arity)| self.provided(Scope::User, name, arity).is_some());
        let provided = self.foreign.keys().copied().chain(builtins::names()).chain(in_library);
        let provided = provided.filter(|&(name, arity)| is_visible(Scope::User, name) && !self.defines(name, arity));
        self.user_predicates().into_iter().chain(provided).collect()
    }

    /// The predicate that was most likely meant by an unknown one, as `step/2`.
    pub(crate) fn nearest(&self, name: Atom, arity: usize) -> Option<String> {
        let others = self.known_names().into_iter().filter(|&other| other != (name, arity));
        let scored = others.filter_map(|(other, count)| {
            let slips = crate::spelling::slips(name.name(), other.name())?;
            Some(((slips, !self.defines(other, count), arity.abs_diff(count)), other, count))
        });
        let plausible = scored.filter(|&((slips, is_provided, gap), ..)| slips == 0 || gap == 0 || !is_provided);
        plausible.min_by_key(|&(score, ..)| score).map(|(_, other, count)| self.indicator(other, count))
    }

    /// `name/arity`, quoted where it needs to be.
    pub(in crate::engine) fn indicator(&self, name: Atom, arity: usize) -> String {
        format!("{}/{arity}", syntax::write_term(&Term::Atom(name), &self.operators, WriteOptions::QUOTED))
    }

    pub(in crate::engine) fn place(&self, entry: &Entry) -> Option<Place> {
        entry.origin.map(|(source, span)| Place::new(&self.sources[source as usize].source, span))
    }

    pub(in crate::engine) fn clause(&self, predicate: &Predicate, entry: &Entry) -> Clause {
        if let Some(clause) = &entry.written {
            return Clause::clone(clause);
        }
        let mut terms = entry.record.terms(predicate.arity + 1);
        let body = terms.pop().unwrap_or(Term::Atom(Atom::TRUE));
        Clause { place: self.place(entry), ..Clause::new(Term::compound(predicate.name, terms), body) }
    }
}
