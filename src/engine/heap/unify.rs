//! Unification and the standard order. Both end on cyclic terms.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Heap;
use crate::engine::cell::{Cell, Tag};

/// Remembers pairs of compounds, but only once a walk has outlasted the heap, which takes sharing or a cycle.
struct Revisits {
    patience: usize,
    seen: Option<Box<FxHashSet<(Cell, Cell)>>>,
}

impl Revisits {
    #[inline(always)]
    fn new(heap: &Heap) -> Self {
        Self { patience: heap.cells.len(), seen: None }
    }

    #[inline(always)]
    fn is_repeat(&mut self, left: Cell, right: Cell) -> bool {
        if self.patience > 0 {
            self.patience -= 1;
            return false;
        }
        self.remember(left, right)
    }

    #[cold]
    fn remember(&mut self, left: Cell, right: Cell) -> bool {
        !self.seen.get_or_insert_default().insert((left, right))
    }
}

impl Heap {
    /// On failure some bindings may remain, for backtracking to undo.
    #[inline(always)]
    pub(crate) fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        self.unify_roots(left, right).unwrap_or_else(|| self.unify_compounds(left, right))
    }

    /// `None` where the answer depends on the arguments.
    #[inline(always)]
    fn unify_roots(&mut self, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            return Some(true);
        }
        if left.is(Tag::Reference) {
            // The younger variable is bound, which is less often trailed.
            if right.is(Tag::Reference) && right.address() > left.address() {
                self.bind(right, left);
            } else {
                self.bind(left, right);
            }
            return Some(true);
        }
        if right.is(Tag::Reference) {
            self.bind(right, left);
            return Some(true);
        }
        if left.is_pointer() && left.tag() == right.tag() { None } else { Some(false) }
    }

    fn unify_compounds(&mut self, mut left: Cell, mut right: Cell) -> bool {
        let mut revisits = Revisits::new(self);
        self.pairs.clear();
        loop {
            // Hash-consed terms at different addresses differ.
            if left.address().max(right.address()) < self.floor {
                return false;
            }
            let mut next = None;
            if !revisits.is_repeat(left, right) {
                // Functors are compared as constants, so a shorter block on the right is never overrun.
                for (mine, theirs) in left.block(&self.cells).zip(right.address()..) {
                    let pair = (self.at(mine), self.at(theirs));
                    match self.unify_roots(pair.0, pair.1) {
                        Some(true) => {}
                        Some(false) => return false,
                        None if next.is_none() => next = Some(pair),
                        None => self.pairs.push(pair),
                    }
                }
            }
            let Some(pair) = next.or_else(|| self.pairs.pop()) else {
                self.note_work(self.cells.len() - revisits.patience);
                return true;
            };
            (left, right) = pair;
        }
    }

    /// Whether two terms unify, leaving them as they are.
    pub(crate) fn unifiable(&mut self, left: Cell, right: Cell) -> bool {
        let (boundary, trail) = (std::mem::replace(&mut self.boundary, usize::MAX), self.trail.len());
        let unified = self.unify(left, right);
        self.undo(trail);
        self.boundary = boundary;
        unified
    }

    /// The standard order, as [`crate::term::Term`] has it.
    #[inline]
    pub(crate) fn compare(&self, left: Cell, right: Cell) -> Ordering {
        let (left, right) = (self.resolve(left), self.resolve(right));
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => left.cmp(&right),
            _ => self.compare_terms(left, right),
        }
    }

    /// `==`, which need not look up the names of atoms.
    #[inline]
    pub(crate) fn identical(&self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.resolve(left), self.resolve(right));
        left == right || left.is_pointer() && left.tag() == right.tag() && self.compare_terms(left, right).is_eq()
    }

    fn compare_terms(&self, mut left: Cell, mut right: Cell) -> Ordering {
        let mut revisits = Revisits::new(self);
        // The addresses of the next pair of arguments and how many pairs are left: here, and in the terms around.
        let (mut mine, mut theirs, mut count) = (0, 0, 0);
        let mut outer = SmallVec::<[(usize, usize, usize); 8]>::new();
        loop {
            if left == right {
                // The same cell is the same term.
            } else if let (Some(left), Some(right)) = (left.as_small(), right.as_small()) {
                return left.cmp(&right);
            } else if left.is_compound() && right.is_compound() {
                let (functor, other) = (left.key(&self.cells), right.key(&self.cells));
                if functor != other {
                    let by_name = || functor.name().standard_order(other.name());
                    return functor.arity().cmp(&other.arity()).then_with(by_name);
                }
                if !revisits.is_repeat(left, right) {
                    if count > 0 {
                        outer.push((mine, theirs, count));
                    }
                    let skip = usize::from(functor != Cell::CONS);
                    (mine, theirs, count) = (left.address() + skip, right.address() + skip, functor.arity());
                }
            } else if let order @ (Ordering::Less | Ordering::Greater) = self.compare_unlike(left, right) {
                return order;
            }
            if count == 0 {
                let Some(rest) = outer.pop() else {
                    self.note_work(self.cells.len() - revisits.patience);
                    return Ordering::Equal;
                };
                (mine, theirs, count) = rest;
            }
            (left, right) = (self.at(mine), self.at(theirs));
            (mine, theirs, count) = (mine + 1, theirs + 1, count - 1);
        }
    }

    /// The order of two terms of which at least one is not compound.
    fn compare_unlike(&self, left: Cell, right: Cell) -> Ordering {
        let rank = |cell: Cell| match cell.tag() {
            Tag::Reference => 0,
            Tag::Integer | Tag::Boxed => 1,
            Tag::Text => 2,
            Tag::Atom => 3,
            _ => 4,
        };
        rank(left).cmp(&rank(right)).then_with(|| match self.as_number(left).zip(self.as_number(right)) {
            Some((left, right)) => left.standard_order(right),
            None if left.is(Tag::Atom) => left.name().standard_order(right.name()),
            None if !left.is_pointer() => left.name().name().cmp(right.name().name()),
            None => left.address().cmp(&right.address()),
        })
    }
}
