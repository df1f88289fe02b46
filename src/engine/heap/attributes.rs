//! Attributed variables, on which goals and constraints wait.
//!
//! Such a variable is an ordinary one that lives as the first argument of `'$attributed'(Variable, Goals, Domain,
//! Propagators)`. Binding it is always trailed, and the trail is where the machine learns of it.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Heap;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::Step;
use crate::term::Atom;

impl Heap {
    /// Whether the running goal has made any attributed variable.
    #[inline(always)]
    pub(crate) fn is_watching(&self) -> bool {
        self.watched > 0
    }

    /// Takes it that any of the cells so far may be an attributed variable.
    pub(crate) fn watch_all(&mut self) {
        if !self.is_watching() {
            self.scanned = self.trail.len();
        }
        (self.watched, self.boundary) = (self.cells.len(), self.boundary.max(self.cells.len()));
    }

    /// The structure of the attributed variable that lives, or lived, at an address.
    #[inline]
    fn attributes_at(&self, address: usize) -> Option<Cell> {
        let start = address.checked_sub(1)?;
        (self.cells[start] == Cell::ATTRIBUTED).then_some(Cell::pointer(Tag::Structure, start))
    }

    /// The structure of a resolved term, if it is an attributed variable.
    #[inline]
    pub(crate) fn attributes(&self, cell: Cell) -> Option<Cell> {
        if cell.is(Tag::Reference) { self.attributes_at(cell.address()) } else { None }
    }

    /// Makes a plain unbound variable an attributed one, and returns its structure.
    pub(crate) fn add_attributes(&mut self, variable: Cell) -> Cell {
        let own = Cell::reference(self.cells.len() + 1);
        let structure = self.compound(Atom::ATTRIBUTED, &[own, Cell::NIL, Cell::NIL, Cell::NIL]);
        self.bind(variable, own);
        self.watch_all();
        structure
    }

    /// A list of the structures of the attributed variables that have been bound since the last look, if any have.
    pub(crate) fn take_woken(&mut self) -> Step<Option<Cell>> {
        let mut woken = smallvec::SmallVec::<[Cell; 4]>::new();
        for position in self.scanned..self.trail.len() {
            let (address, old) = self.trail[position];
            let Some(structure) = self.attributes_at(address).filter(|_| old == Cell::reference(address)) else {
                continue;
            };
            let value = self.at(address);
            if value.is(Tag::Reference) && self.attributes(value).is_none() {
                // Meeting a plain variable changes nothing, once the binding is turned round.
                self.assign(address, old);
                self.bind(value, old);
            } else {
                woken.push(structure);
            }
        }
        self.scanned = self.trail.len();
        (!woken.is_empty()).then(|| self.list(&woken)).transpose()
    }

    /// The variables that unifying two terms would bind, each with its value; `None` where they do not unify.
    pub(crate) fn unifier(&mut self, left: Cell, right: Cell) -> Option<Vec<(Cell, Cell)>> {
        let (boundary, start) = (std::mem::replace(&mut self.boundary, usize::MAX), self.trail.len());
        let binding = |heap: &Self, &(address, variable): &(usize, Cell)| (variable, heap.cells[address]);
        let bindings =
            self.unify(left, right).then(|| self.trail[start..].iter().map(|entry| binding(self, entry)).collect());
        self.undo(start);
        self.boundary = boundary;
        bindings
    }

    /// Whether two terms unify, and an attributed variable is bound when they do.
    pub(crate) fn would_wake(&mut self, left: Cell, right: Cell) -> bool {
        let bindings = self.unifier(left, right).unwrap_or_default();
        bindings.into_iter().any(|(variable, _)| self.attributes(variable).is_some())
    }

    /// The attributed variables of a term, and in turn those of what waits on them.
    pub(crate) fn attributed_variables(&self, root: Cell) -> Vec<Cell> {
        let (mut found, mut visited) = (IndexSet::with_hasher(FxBuildHasher), 0);
        let mut next = Some(root);
        while let Some(term) = next {
            found.extend(self.variables(term).into_iter().filter(|&variable| self.attributes(variable).is_some()));
            next = found.get_index(visited).and_then(|&variable| self.attributes(variable));
            visited += 1;
        }
        found.into_iter().collect()
    }
}
