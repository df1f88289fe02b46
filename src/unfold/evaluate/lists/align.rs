//! Merging lists of different lengths: their cells are lined up, and one that only some have is present only there.
//!
//! `[a, b, c]` under `x` and `[a, c]` elsewhere become `[a, b if x, c]`.

use std::rc::Rc;

use super::super::Unfolder;
use super::super::merge::{Likeness, likeness};
use super::super::symbol::Symbol;
use super::{Cell, List};
use crate::model::graph::Condition;

/// How two ground lists compare, for merging.
pub(in crate::unfold::evaluate) enum Alignment<'a> {
    /// As these parts of them do.
    ByParts(Vec<(&'a Symbol, &'a Symbol)>),
    Whole(Likeness),
}

/// `None` unless both are proper lists with no variable.
pub(in crate::unfold::evaluate) fn alignment<'a>(left: &'a Symbol, right: &'a Symbol) -> Option<Alignment<'a>> {
    let is_list = |tail: &Symbol| tail.is_nil() || matches!(tail, Symbol::List(_));
    if !(left.is_ground() && right.is_ground()) {
        return None;
    }
    let ((lefts, left_tail), (rights, right_tail)) = (left.split_list(), right.split_list());
    if !(is_list(left_tail) && is_list(right_tail)) {
        return None;
    }
    let tails = [left_tail, right_tail].map(|tail| if let Symbol::List(list) = tail { Some(&**list) } else { None });
    let is_chain = tails.iter().any(|tail| matches!(tail, Some(List::Chain(_))));
    let mut parts: Vec<(&Symbol, &Symbol)> = lefts.iter().copied().zip(rights.iter().copied()).collect();
    Some(match tails {
        [None, None] if lefts.len() == rights.len() => Alignment::ByParts(parts),
        [
            Some(List::Unsorted { items, keeps_repeats }),
            Some(List::Unsorted { items: others, keeps_repeats: other }),
        ] if lefts.len() == rights.len() && keeps_repeats == other => {
            parts.push((items, others));
            Alignment::ByParts(parts)
        }
        _ if left.contents().has_unsorted || right.contents().has_unsorted => Alignment::Whole(Likeness::Different),
        [Some(first), Some(second)]
            if lefts.len() == rights.len()
                && first.is(second)
                && parts.iter().all(|&(left, right)| is_same(left, right)) =>
        {
            Alignment::Whole(Likeness::Same)
        }
        // A merged stack could no longer be traced to the links that it came from.
        _ => Alignment::Whole(if is_chain { Likeness::Different } else { Likeness::SameShape }),
    })
}

/// Whether, at some place, the two hold different sets of the state. Merging those, as `nth1(Floor, Floors, Items)`
/// would, makes each member's presence a choice, and conditions on several members then grow exponentially.
pub(in crate::unfold::evaluate) fn hold_other_sets(left: &Symbol, right: &Symbol) -> bool {
    match (left, right) {
        (Symbol::List(left), Symbol::List(right)) => {
            matches!((&**left, &**right), (List::Set(left), List::Set(right)) if !left.has_base_of(right))
        }
        _ if !(left.contents().has_list && right.contents().has_list) => false,
        _ => left.arguments().iter().zip(right.arguments()).any(|(left, right)| hold_other_sets(left, right)),
    }
}

fn is_same(left: &Symbol, right: &Symbol) -> bool {
    likeness([left].into_iter(), [right].into_iter(), true) == Likeness::Same
}

impl List {
    fn is(&self, other: &Self) -> bool {
        match (self, other) {
            _ if std::ptr::eq(self, other) => true,
            (Self::Cells(cells) | Self::Rest(cells), Self::Cells(others) | Self::Rest(others)) => {
                let is_alike = |(cell, other): (&Cell, &Cell)| cell.present == other.present && cell.has_item_of(other);
                cells.len() == others.len() && cells.iter().zip(others).all(is_alike)
            }
            (Self::Set(set), Self::Set(other)) => set.is(other),
            (Self::Chain(chain), Self::Chain(other)) => chain.is(other),
            _ => false,
        }
    }
}

impl Cell {
    pub(super) fn has_item_of(&self, other: &Self) -> bool {
        match (&self.item, &other.item, &self.known, &other.known) {
            (Symbol::Compound(left), Symbol::Compound(right), ..) if Rc::ptr_eq(left, right) => true,
            (Symbol::Scalar(left), Symbol::Scalar(right), ..) => left == right,
            (left, right, None, None) => is_same(left, right),
            (.., left, right) => left == right,
        }
    }
}

impl Unfolder<'_> {
    /// One list for several, unless they are plain and of one length, and so blend item by item.
    pub(in crate::unfold::evaluate) fn blend_lists(
        &mut self,
        selectors: &[Condition],
        symbols: &[&Symbol],
    ) -> Option<Symbol> {
        let alignments: Vec<Alignment> =
            symbols[1..].iter().map(|other| alignment(symbols[0], other)).collect::<Option<_>>()?;
        if alignments.iter().all(|alignment| matches!(alignment, Alignment::Whole(Likeness::Same))) {
            return Some(symbols[0].clone());
        }
        if alignments.iter().all(|alignment| matches!(alignment, Alignment::ByParts(_))) {
            let Symbol::List(first) = symbols[0] else { return None };
            let List::Unsorted { keeps_repeats, .. } = **first else { return None };
            let items = symbols.iter().filter_map(|symbol| match symbol.list_tail().map(|list| &**list) {
                Some(List::Unsorted { items, .. }) => Some(items),
                _ => None,
            });
            return Some(
                List::Unsorted { items: self.blend(selectors, &items.collect::<Vec<_>>()), keeps_repeats }.into(),
            );
        }
        let (&last, earlier) = symbols.split_last()?;
        let mut cases = earlier.iter().zip(selectors).rev();
        cases.try_fold(last.clone(), |otherwise, (then, &selector)| self.either_list(selector, then, &otherwise))
    }

    fn either_list(&mut self, selector: Condition, then: &Symbol, otherwise: &Symbol) -> Option<Symbol> {
        if let (Symbol::List(first), Symbol::List(second)) = (then, otherwise)
            && let (List::Set(first), List::Set(second)) = (&**first, &**second)
            && let Some(set) = first.or_else(selector, second, self.graph)
        {
            return Some(List::Set(set).into());
        }
        let (thens, others) = (then.cells(self.graph)?, otherwise.cells(self.graph)?);
        // A recursion adds to the front of what it has made of the rest. Lining a new item up with an equal one of
        // that rest would make each later cell's presence depend on all those before it.
        let is_shared = |(then, other): &(&Cell, &Cell)| {
            then.present != Condition::TRUE && then.present == other.present && then.has_item_of(other)
        };
        let shared = thens.iter().rev().zip(others.iter().rev()).take_while(is_shared).count();
        let (mut thens, rest) = thens.split_at(thens.len() - shared);
        let (mut others, mut cells) = (&others[..others.len() - shared], Vec::new());
        while !(thens.is_empty() && others.is_empty()) {
            let (takes_then, takes_other) = self.next_step(thens, others);
            let (then, other) = (thens.first().filter(|_| takes_then), others.first().filter(|_| takes_other));
            let [here, there] = [then, other].map(|cell| cell.map_or(Condition::FALSE, |cell| cell.present));
            let present = if here == there { here } else { self.graph.either(selector, here, there) };
            cells.push(match (then, other) {
                (Some(then), Some(other)) if !then.has_item_of(other) => {
                    let item = self.blend(&[selector, Condition::TRUE], &[&then.item, &other.item]);
                    Cell::new(present, item, self.graph)
                }
                _ => then.or(other)?.with(present),
            });
            (thens, others) = (&thens[usize::from(takes_then)..], &others[usize::from(takes_other)..]);
        }
        cells.extend_from_slice(rest);
        Some(Symbol::of_cells(cells))
    }

    /// Which of two lists give the next cell. Any choice is right, and one that keeps the same items together is short.
    fn next_step(&mut self, lefts: &[Cell], rights: &[Cell]) -> (bool, bool) {
        let ([left, later_lefts @ ..], [right, later_rights @ ..]) = (lefts, rights) else {
            return (!lefts.is_empty(), !rights.is_empty());
        };
        if left.has_item_of(right) {
            return (true, true);
        }
        self.graph.work += 1 + (lefts.len() + rights.len()) / 8;
        if later_rights.iter().any(|later| later.has_item_of(left)) {
            return (false, true);
        }
        if later_lefts.iter().any(|later| later.has_item_of(right)) {
            return (true, false);
        }
        if let (Some(left), Some(right)) = (&left.known, &right.known) {
            return (left < right, left > right);
        }
        (true, likeness([&left.item].into_iter(), [&right.item].into_iter(), true) != Likeness::Different)
    }
}
