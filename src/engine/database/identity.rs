//! Whether two programs are still the same, so that what was derived from one holds for the other.

use std::sync::Arc;

use super::{Foreign, Predicate, Program, Scope};

/// A program's predicates in Rust that have no effect. Two are equal only if they are the same one.
#[derive(Clone)]
pub(crate) struct Functions(Vec<Foreign>);

impl PartialEq for Functions {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(own, other)| Arc::ptr_eq(own, other))
    }
}

impl Program {
    pub(crate) fn functions(&self) -> Functions {
        Functions(self.foreign.values().filter(|(_, has_effect)| !has_effect).map(|(run, _)| run.clone()).collect())
    }

    /// Whether every goal without an effect has the same answers in both, given the same [`Functions`]. It never reads
    /// a clause: a program that changes a predicate first takes a copy of it, so one that is still shared is unchanged.
    pub(crate) fn has_clauses_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|program| program.written_predicates().map(Arc::as_ptr));
        own.eq(others)
            && self.on_unknown == other.on_unknown
            && self.imports == other.imports
            && self.libraries == other.libraries
            && self.operators.is_unchanged_from(&other.operators)
    }

    fn written_predicates(&self) -> impl Iterator<Item = &Arc<Predicate>> {
        self.predicates.iter().filter(|predicate| predicate.scope != Scope::Library && predicate.exists())
    }
}
