//! A program: its predicates, their code, and the settings that go with them.

mod clause;
mod identity;
mod index;
mod link;
mod modules;
mod reflect;
mod table;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use clause::{Clause, SourceGoal};
pub(crate) use identity::Functions;
pub(crate) use link::{Candidate, Link, Switch};
pub(super) use modules::{Module, Positions, goal_positions};
pub(crate) use reflect::{Definition, Resolved};
pub(crate) use table::{Entry, Generation, Scan, Table};

use super::compile::{self, Code};
use super::heap::Record;
use super::{Machine, Stop};
use crate::data::Relation;
use crate::syntax::{Operators, Source};
use crate::term::{Atom, Term};

/// Where a name is looked up. The user's code sees the library's predicates unless it defines its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    User,
    Library,
    Module(Atom),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PredicateId(pub(super) u32);

/// A predicate written in Rust. `None` fails, and `Some` is unified with the arguments.
pub(crate) type Foreign = Arc<dyn Fn(&mut Machine, &[Term]) -> Result<Option<Vec<Term>>, Stop> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Predicate {
    pub(crate) name: Atom,
    pub(crate) arity: usize,
    pub(crate) scope: Scope,
    pub(crate) is_dynamic: bool,
    pub(crate) is_multifile: bool,
    pub(crate) is_discontiguous: bool,
    /// Named by a declaration, which makes it exist even without clauses.
    pub(crate) is_declared: bool,
    /// The position among the program's sources of the last one to give it a clause.
    pub(crate) source: Option<u32>,
    /// When it got its first clause or declaration.
    pub(crate) since: Generation,
    pub(crate) table: Table,
    /// The data that it was loaded from. That outlives a change, for the calls that began before.
    pub(crate) data: Option<Arc<Relation>>,
    /// Whether its facts are those of `data`, and `table` is empty.
    pub(crate) is_packed: bool,
    pub(crate) tabling: Option<Arc<Tabling>>,
    /// Those that `meta_predicate/1` has marked.
    pub(crate) goal_arguments: Positions,
}

/// What `:- table` says of a predicate.
pub(crate) struct Tabling {
    /// The positions of the arguments that have a mode, and a list of those modes.
    pub(crate) moded: Vec<usize>,
    pub(crate) modes: Record,
}

impl Predicate {
    pub(crate) fn exists(&self) -> bool {
        self.is_dynamic || self.is_declared || self.len() > 0
    }

    /// The number of its clauses.
    pub(crate) fn len(&self) -> usize {
        self.rows().map_or(self.table.len(), |rows| rows.len())
    }

    /// Its facts, where they are packed data.
    #[inline]
    pub(crate) fn rows(&self) -> Option<&Arc<Relation>> {
        self.data.as_ref().filter(|_| self.is_packed)
    }
}

/// What a call of a predicate that does not exist does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum OnUnknown {
    #[default]
    Error,
    Warning,
    Fail,
}

/// A text that has been loaded.
#[derive(Clone)]
pub(crate) struct Loaded {
    pub(crate) source: Arc<Source>,
    /// What tells it from other texts: its canonical path or, without a file, its name.
    pub(crate) identity: PathBuf,
    pub(crate) modified: Option<SystemTime>,
    /// Where its clauses go, unless it is a module.
    pub(crate) scope: Scope,
}

/// Cloning is cheap: predicates are shared until one side changes them.
#[derive(Clone, Default)]
pub(crate) struct Program {
    ids: FxHashMap<(Scope, Atom, usize), PredicateId>,
    predicates: Vec<Arc<Predicate>>,
    pub(super) modules: Vec<Module>,
    pub(super) imports: IndexMap<(Scope, Atom, usize), PredicateId, FxBuildHasher>,
    /// How to enter each predicate.
    pub(super) links: Vec<Link>,
    /// How to enter the clauses behind each [`Link::Tabled`].
    pub(super) tabled_links: FxHashMap<u32, Link>,
    /// The clauses that [`Link::Switch`] chooses among.
    pub(super) candidates: Vec<Candidate>,
    pub(super) code: Code,
    pub(super) generation: Generation,
    pub(super) operators: Operators,
    pub(super) globals: FxHashMap<Atom, Record>,
    pub(super) on_unknown: OnUnknown,
    /// The generator that `set_random/1` has seeded, which each search takes a copy of.
    pub(super) seeded: Option<fastrand::Rng>,
    /// Each with whether it may have an effect.
    pub(super) foreign: IndexMap<(Atom, usize), (Foreign, bool), FxBuildHasher>,
    pub(super) sources: Vec<Loaded>,
    pub(super) folders: Vec<PathBuf>,
    /// The one folder whose files the program may reach, where it is held to one.
    pub(super) confinement: Option<PathBuf>,
    /// The names of the optional libraries that have been asked for.
    pub(super) libraries: Vec<&'static str>,
    pub(super) bundled: Option<fn(&str) -> Option<&'static str>>,
}

impl Program {
    /// The number of a predicate, which need not exist yet.
    #[inline]
    pub(super) fn identify(&mut self, scope: Scope, name: Atom, arity: usize) -> PredicateId {
        self.ids.get(&(scope, name, arity)).copied().unwrap_or_else(|| self.enrol(scope, name, arity))
    }

    fn enrol(&mut self, scope: Scope, name: Atom, arity: usize) -> PredicateId {
        let id = PredicateId(self.predicates.len() as u32);
        self.ids.insert((scope, name, arity), id);
        self.links.push(Link::Missing);
        self.predicates.push(Arc::new(Predicate {
            name,
            arity,
            scope,
            is_dynamic: false,
            is_multifile: false,
            is_discontiguous: false,
            is_declared: false,
            source: None,
            since: 0,
            table: Table::new(arity),
            tabling: None,
            goal_arguments: 0,
            data: None,
            is_packed: false,
        }));
        id
    }

    #[inline]
    pub(super) fn predicate(&self, id: PredicateId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }

    /// The user's predicate of this name, if it exists.
    pub(super) fn find(&self, name: Atom, arity: usize) -> Option<PredicateId> {
        self.find_in(Scope::User, name, arity)
    }

    /// The memory of the predicates without their clauses. A goal makes one by merely calling a new name.
    pub(super) fn bytes(&self) -> usize {
        self.predicates.len() * (size_of::<Predicate>() + 128)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = PredicateId> + use<> {
        (0..self.predicates.len() as u32).map(PredicateId)
    }

    /// Starts a new generation, in which the predicate is to differ.
    pub(super) fn change(&mut self, id: PredicateId) -> &mut Predicate {
        self.generation += 1;
        let predicate = Arc::make_mut(&mut self.predicates[id.0 as usize]);
        if !predicate.exists() {
            predicate.since = self.generation;
        }
        self.links[id.0 as usize] = Link::Missing;
        predicate
    }

    pub(super) fn add(&mut self, id: PredicateId, entry: Entry, at_front: bool) {
        let generation = self.generation + 1;
        self.change(id).table.add(entry, generation, at_front);
    }

    /// Adds a clause from a file or the library. A rule is compiled now; a fact, if its predicate turns out small.
    /// Returns about how many bytes it takes.
    pub(super) fn add_written(&mut self, id: PredicateId, clause: Clause, source: Option<u32>) -> usize {
        let arguments = clause.head.as_callable().map_or(&[][..], |(_, arguments)| arguments);
        let mut entry = Entry::new(Record::from_terms(arguments.iter().chain([&clause.body])));
        entry.origin = source.zip(clause.place.as_ref().map(|place| place.span));
        let is_rule = !matches!(clause.body, Term::Atom(Atom::TRUE));
        if is_rule || clause.variable_count > 0 {
            let clause = Arc::new(clause);
            if is_rule {
                entry.code = compile::compile(self, self.predicate(id).scope, &clause);
            }
            entry.written = Some(clause);
        }
        // A tree and its code take many times the space of a record.
        let bytes = entry.bytes() + if entry.written.is_some() { 16 * entry.record.bytes() } else { 0 };
        self.add(id, entry, false);
        bytes
    }

    pub(super) fn erase(&mut self, id: PredicateId, position: u32) {
        let generation = self.generation + 1;
        self.change(id).table.erase(position, generation);
    }

    pub(super) fn erase_where(&mut self, id: PredicateId, is_chosen: impl Fn(&Entry) -> bool) {
        let chosen = self.predicate(id).table.iter().filter(|(_, entry)| is_chosen(entry));
        for position in chosen.map(|(position, _)| position).collect::<Vec<_>>() {
            self.erase(id, position);
        }
    }

    /// Drops erased clauses, given all the open scans of the predicate. Returns the bytes freed.
    pub(super) fn compact(&mut self, id: PredicateId, scans: &mut [&mut Scan]) -> usize {
        self.change(id).table.compact(scans)
    }
}
