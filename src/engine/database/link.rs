//! Decides, at a predicate's first call, how it is to be entered.

use std::sync::Arc;

use super::table::SCANNED;
use super::{Positions, PredicateId, Program, Resolved, Scope};
use crate::engine::builtins::{self, Builtin};
use crate::engine::cell::Cell;
use crate::engine::compile::{self, Address, FAIL, Register};
use crate::engine::library::{self, Kind};
use crate::term::Atom;

/// Up to this many rules are chosen among by comparing keys one by one.
const MAX_CANDIDATES: usize = 64;

#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// Not looked for since the predicate last changed, or not found.
    Missing,
    /// A static predicate of one clause.
    Code(Address),
    /// A small static predicate: a range of the program's candidates, keyed on one argument.
    Switch(Switch),
    /// A dynamic or large predicate.
    Table,
    /// A predicate whose answers are remembered.
    Tabled,
    Builtin(&'static Builtin),
    /// `call/N`.
    Call,
    /// The library's predicate, for want of the user's own.
    Library(PredicateId),
    Foreign,
    /// A predicate of another scope, and the arguments that must be qualified with the caller's.
    Qualified(PredicateId, Positions),
}

#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub(crate) argument: Register,
    pub(crate) arity: u8,
    pub(crate) count: u8,
    pub(crate) start: u32,
    /// The one clause that takes a non-empty list, which is the commonest call of all, or else `FAIL`.
    pub(crate) on_list: Address,
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) key: Cell,
    pub(crate) code: Address,
}

impl Program {
    /// Works out a missing link, and returns it.
    pub(in crate::engine) fn link(&mut self, id: PredicateId) -> Link {
        let predicate = self.predicate(id);
        let (scope, name, arity) = (predicate.scope, predicate.name, predicate.arity);
        let is_scanned = predicate.is_dynamic || predicate.is_packed;
        let link = if predicate.tabling.is_some() {
            let clauses = if is_scanned { Link::Table } else { self.link_static(id) };
            self.tabled_links.insert(id.0, clauses);
            Link::Tabled
        } else if is_scanned {
            Link::Table
        } else if predicate.exists() {
            self.link_static(id)
        } else if let Some(target) = self.find_in(scope, name, arity) {
            Link::Qualified(target, self.goal_arguments(scope, name, arity))
        } else if matches!(scope, Scope::Module(_)) {
            match self.resolve(scope, name, arity) {
                Resolved::Unknown => Link::Missing,
                _ => {
                    let home = if self.foreign.contains_key(&(name, arity)) { Scope::User } else { Scope::Library };
                    Link::Qualified(self.identify(home, name, arity), self.goal_arguments(scope, name, arity))
                }
            }
        } else if scope == Scope::User && self.foreign.contains_key(&(name, arity)) {
            Link::Foreign
        } else if !is_visible(scope, name) {
            Link::Missing
        } else if name == Atom::CALL && arity > 0 {
            Link::Call
        } else if let Some(builtin) = builtins::find(name, arity) {
            Link::Builtin(builtin)
        } else {
            match self.provided(scope, name, arity) {
                None => Link::Missing,
                Some(_) if scope == Scope::User => Link::Library(self.identify(Scope::Library, name, arity)),
                Some(predicate) => {
                    for clause in &predicate.clauses {
                        self.add_written(id, clause.clone(), None);
                    }
                    self.link_static(id)
                }
            }
        };
        self.links[id.0 as usize] = link;
        link
    }

    /// The library's predicate, unless it belongs to an optional library that the user's code has not asked for.
    pub(super) fn provided(&self, scope: Scope, name: Atom, arity: usize) -> Option<&'static library::Predicate> {
        library::find(name, arity).filter(|predicate| match predicate.kind {
            Kind::Optional(library) => scope == Scope::Library || self.libraries.contains(&library),
            _ => true,
        })
    }

    fn link_static(&mut self, id: PredicateId) -> Link {
        let predicate = Arc::clone(&self.predicates[id.0 as usize]);
        let entries = || predicate.table.iter().map(|(_, entry)| entry);
        let size = predicate.table.len();
        if size > MAX_CANDIDATES || size > SCANNED && entries().all(|entry| entry.written.is_none()) {
            return Link::Table;
        }
        let is_keyed = |&position: &usize| entries().any(|entry| entry.argument_key(position) != Cell::ANY);
        let argument = (0..predicate.arity).find(is_keyed);
        let mut candidates = Vec::new();
        for entry in entries() {
            let compile = || {
                let clause = Arc::new(self.clause(&predicate, entry));
                compile::compile(self, predicate.scope, &clause)
            };
            let Some(code) = entry.code.or_else(compile) else { return Link::Table };
            candidates
                .push(Candidate { key: argument.map_or(Cell::ANY, |position| entry.argument_key(position)), code });
        }
        if let [only] = candidates[..] {
            return Link::Code(only.code);
        }
        let takers: Vec<_> = candidates.iter().filter(|candidate| candidate.key.admits(Cell::CONS)).collect();
        let switch = Switch {
            argument: argument.unwrap_or(0) as Register,
            arity: predicate.arity as u8,
            count: candidates.len() as u8,
            start: self.candidates.len() as u32,
            on_list: if let [only] = takers[..] { only.code } else { FAIL },
        };
        self.candidates.extend(candidates);
        Link::Switch(switch)
    }
}

/// Built-in and library names that end in an underscore are for the library alone.
pub(super) fn is_visible(scope: Scope, name: Atom) -> bool {
    scope == Scope::Library || !name.name().ends_with('_')
}
