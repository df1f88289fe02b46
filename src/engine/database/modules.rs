//! Modules: which predicate a name means where, and which arguments of a call are goals of the caller's.
//!
//! A module sees its own predicates, then what it imports, then the library, and last the user's. A goal that is handed
//! to a predicate of another scope is first qualified, so `maplist(helper, L)` in `m` becomes `maplist(m:helper, L)`.

use std::path::PathBuf;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{PredicateId, Program, Scope};
use crate::engine::{builtins, library};
use crate::term::{Atom, Term};

/// Modules whose name, as in `lists:append(..)`, reaches past the user's own definition.
const LIBRARY_MODULES: [&str; 9] =
    ["system", "lists", "apply", "pairs", "ordsets", "assoc", "heaps", "clpfd", "dcg_basics"];

#[derive(Clone)]
pub(crate) struct Module {
    pub(crate) name: Atom,
    /// [`Scope::User`] for the file that a program starts from, whose predicates a search must find.
    pub(crate) scope: Scope,
    /// That of its file.
    pub(crate) identity: PathBuf,
    pub(crate) exports: Vec<(Atom, usize)>,
}

/// One bit for each of the first arguments of a predicate.
pub(crate) type Positions = u32;

/// The arguments that a specification such as `maplist(2, ?, ?)` marks as goals, or as depending on the module.
pub(in crate::engine) fn goal_positions(specification: &[Term]) -> Positions {
    let is_goal = |marker: &Term| match marker {
        Term::Atom(name) => matches!(name.name(), ":" | "^" | "//"),
        other => matches!(other, Term::Integer(_)),
    };
    (0..Positions::BITS).zip(specification).filter(|(_, marker)| is_goal(marker)).map(|(bit, _)| 1 << bit).sum()
}

static LIBRARY_GOALS: LazyLock<FxHashMap<(Atom, usize), Positions>> = LazyLock::new(|| {
    let facts = library::find(Atom::new("meta_"), 1).into_iter().flat_map(|predicate| &predicate.clauses);
    let specifications = facts.filter_map(|fact| fact.head.as_callable()?.1[0].as_callable());
    specifications.map(|(name, markers)| ((name, markers.len()), goal_positions(markers))).collect()
});

impl Scope {
    /// What qualifies a goal so that it runs here.
    pub(crate) fn name(self) -> Atom {
        match self {
            Self::User => Atom::new("user"),
            Self::Library => Atom::new("system"),
            Self::Module(name) => name,
        }
    }

    /// Where the goals that this scope builds or is handed are looked up. The library's are the user's.
    pub(crate) fn for_goals(self) -> Self {
        if self == Self::Library { Self::User } else { self }
    }
}

impl Program {
    /// Where the goal of `module:Goal` is looked up.
    pub(crate) fn module_scope(&self, module: Atom) -> Scope {
        match self.modules.iter().find(|declared| declared.name == module) {
            Some(declared) => declared.scope,
            None if LIBRARY_MODULES.contains(&module.name()) => Scope::Library,
            None if module.name() == "user" => Scope::User,
            None => Scope::Module(module),
        }
    }

    /// The predicate that a scope defines or imports under this name. One that is imported need not exist.
    pub(in crate::engine) fn held(&self, scope: Scope, name: Atom, arity: usize) -> Option<PredicateId> {
        let own = self.ids.get(&(scope, name, arity)).copied().filter(|&id| self.predicate(id).exists());
        own.or_else(|| self.imports.get(&(scope, name, arity)).copied())
    }

    /// The predicate of the program, and not of the library, that a name means in a scope.
    pub(in crate::engine) fn find_in(&self, scope: Scope, name: Atom, arity: usize) -> Option<PredicateId> {
        let is_provided = || {
            name == Atom::CALL || builtins::find(name, arity).is_some() || self.provided(scope, name, arity).is_some()
        };
        let inherited = || self.held(Scope::User, name, arity).filter(|_| !is_provided());
        let found = match scope {
            Scope::Library => None,
            Scope::User => self.held(scope, name, arity),
            Scope::Module(_) => self.held(scope, name, arity).or_else(inherited),
        };
        found.filter(|&id| self.predicate(id).exists())
    }

    /// The predicate that a declaration or a new clause is about, which need not exist yet.
    #[inline]
    pub(in crate::engine) fn own_or_imported(&mut self, scope: Scope, name: Atom, arity: usize) -> PredicateId {
        let imported = if self.imports.is_empty() { None } else { self.held(scope, name, arity) };
        imported.unwrap_or_else(|| self.identify(scope, name, arity))
    }

    /// The arguments of a call from `scope` that must be qualified with it.
    pub(crate) fn goal_arguments(&self, scope: Scope, name: Atom, arity: usize) -> Positions {
        match (self.find_in(scope, name, arity).map(|id| self.predicate(id)), scope) {
            (Some(callee), _) => {
                if callee.scope == scope {
                    0
                } else {
                    callee.goal_arguments
                }
            }
            (None, Scope::Module(_)) if name == Atom::CALL => 1,
            (None, Scope::Module(_)) => LIBRARY_GOALS.get(&(name, arity)).copied().unwrap_or(0),
            (None, _) => 0,
        }
    }

    /// A module that has a predicate of this name.
    pub(in crate::engine) fn module_of(&self, name: Atom, arity: usize) -> Option<Atom> {
        self.modules.iter().find(|module| self.held(module.scope, name, arity).is_some()).map(|module| module.name)
    }
}
