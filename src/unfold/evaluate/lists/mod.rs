//! Lists whose length depends on the state, as one symbol each and not one for each length.
//!
//! The idea is a list of *cells*, each an item that is present under a condition. An ordered set of `a`, `b` and `c`
//! whose bits are `x`, `y` and `z` is `[a if x, b if y, c if z]`, and a stack of at most two is
//! `[first if length > 0, second if length > 1]`. Three things are done with such a list:
//!
//! - The library's predicates work on the cells: `member(M, Set)` has the answer `a` under `x`, and so on.
//! - Unifying it with `[H|T]` has a case for each cell that can be the first.
//! - A recursion over it passes over each absent cell, and the branches with and without that cell then merge.
//!
//! The other kinds of [`List`] can all give their cells, but know a quicker way to do something.

mod align;
mod catalogue;
mod chain;
mod compare;
mod load;
mod predicates;
mod rows;
mod set;
mod sorting;
mod store;

use std::rc::Rc;

use super::Unfolder;
use super::symbol::Symbol;
use super::unify::identical;
use crate::model::graph::{Condition, Graph, Value};
use crate::term::{Atom, Term};
pub(super) use align::{Alignment, alignment, hold_other_sets};
use chain::Chain;
pub(super) use compare::{compare_cells, identical_lists};
pub(super) use load::Loaded;
use set::Set;
pub(in crate::unfold) use store::Stored;

const LONGEST_TESTED_PLAINLY: usize = 12;

/// A proper list with no variable in it.
#[derive(Debug)]
pub(crate) enum List {
    Cells(Vec<Cell>),
    /// The cells after the first that is present, in one case of a split. Cases that hold one are kept apart.
    Rest(Vec<Cell>),
    Set(Set),
    /// A sorted list with repeats: a cell for each position, and one for each member.
    Counted {
        positions: Vec<Cell>,
        members: Vec<Cell>,
    },
    Chain(Chain),
    /// What sorting `items` will give. Most such lists go into the next state, whose codes do not depend on the order.
    Unsorted {
        items: Symbol,
        keeps_repeats: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    present: Condition,
    item: Symbol,
    /// The item, where it is the same in every state.
    known: Option<Term>,
}

/// The kinds of [`List`] inside a symbol.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    pub(super) has_list: bool,
    pub(super) has_rest: bool,
    pub(super) has_unsorted: bool,
}

impl Contents {
    pub(super) fn join(self, other: Self) -> Self {
        Self {
            has_list: self.has_list | other.has_list,
            has_rest: self.has_rest | other.has_rest,
            has_unsorted: self.has_unsorted | other.has_unsorted,
        }
    }
}

impl Cell {
    /// `item` is ground, and holds no [`List::Unsorted`].
    pub(super) fn new(present: Condition, item: Symbol, graph: &Graph) -> Self {
        Self { present, known: item.to_term(&[], graph), item }
    }

    /// The condition that it is present and has the item of `sought`.
    fn holds(&self, sought: &Self, graph: &mut Graph) -> Condition {
        if matches!((&self.known, &sought.known), (Some(own), Some(other)) if own != other) {
            return Condition::FALSE;
        }
        let is_same = identical(&self.item, &sought.item, graph);
        graph.and(self.present, is_same)
    }

    /// The same for a cell of a list of this length. In a long one it is a single test, or the condition that no cell
    /// has the item would grow with the square of the length.
    fn holds_among(&self, length: usize, sought: &Self, graph: &mut Graph) -> Condition {
        let holds = self.holds(sought, graph);
        let is_costly = length > LONGEST_TESTED_PLAINLY && self.known.is_none() && sought.known.is_none();
        if is_costly && holds > Condition::TRUE { graph.opaque(holds) } else { holds }
    }

    fn with(&self, present: Condition) -> Self {
        Self { present, ..self.clone() }
    }
}

impl List {
    pub(super) fn contents(&self) -> Contents {
        let (has_rest, has_unsorted) = (matches!(self, Self::Rest(_)), matches!(self, Self::Unsorted { .. }));
        Contents { has_list: true, has_rest, has_unsorted }
    }

    /// It falls as a recursion goes down the list.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Cells(cells) | Self::Rest(cells) | Self::Counted { positions: cells, .. } => 1 + 2 * cells.len(),
            Self::Set(set) => 1 + 2 * set.catalogue.len(),
            Self::Chain(chain) => 1 + 2 * chain.longest(),
            Self::Unsorted { items, .. } => items.size(),
        }
    }

    /// The condition that it is not `[]`.
    pub(super) fn has_items(&self, graph: &mut Graph) -> Option<Condition> {
        match self {
            Self::Chain(chain) => Some(chain.has_items(graph)),
            _ => Some(any_present(&self.cells(graph)?, graph)),
        }
    }

    pub(super) fn length(&self, graph: &mut Graph) -> Option<Value> {
        Some(count(&self.cells(graph)?, graph))
    }

    fn cells(&self, graph: &mut Graph) -> Option<Vec<Cell>> {
        graph.work += self.size() / 8;
        match self {
            Self::Cells(cells) | Self::Rest(cells) | Self::Counted { positions: cells, .. } => Some(cells.clone()),
            Self::Set(set) => Some(set.cells(graph)),
            Self::Chain(chain) => Some(chain.cells(graph)),
            Self::Unsorted { .. } => None,
        }
    }
}

impl From<List> for Symbol {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list))
    }
}

impl Symbol {
    /// The list of these cells. Those at its front that are always there are plain.
    pub(super) fn of_cells(mut cells: Vec<Cell>) -> Self {
        cells.retain(|cell| cell.present != Condition::FALSE);
        let rest = cells.split_off(cells.iter().take_while(|cell| cell.present == Condition::TRUE).count());
        let tail = if rest.is_empty() { Self::NIL } else { List::Cells(rest).into() };
        Self::list(cells.into_iter().map(|cell| cell.item), tail)
    }

    /// The cells of a proper list, unless it holds a variable or a list that is yet to be sorted.
    pub(super) fn cells(&self, graph: &mut Graph) -> Option<Vec<Cell>> {
        let (mut cells, tail) = self.front_cells(graph)?;
        cells.extend(tail.map_or(Some(Vec::new()), |tail| tail.cells(graph))?);
        Some(cells)
    }

    /// The same for the plain items at its front, with the [`List`] that follows them if there is one.
    fn front_cells(&self, graph: &Graph) -> Option<(Vec<Cell>, Option<&List>)> {
        let (items, tail) = self.split_list();
        let tail = if let Self::List(list) = tail { Some(&**list) } else { tail.is_nil().then_some(None)? };
        let cells = items.into_iter().map(|item| Cell::new(Condition::TRUE, item.clone(), graph));
        (self.is_ground() && !self.contents().has_unsorted).then(|| (cells.collect(), tail))
    }

    /// The [`List`] that a list ends in.
    pub(super) fn list_tail(&self) -> Option<&Rc<List>> {
        if !self.contents().has_list {
            return None;
        }
        if let Self::List(list) = self.split_list().1 { Some(list) } else { None }
    }

    /// This symbol with `other` in place of `list`.
    pub(super) fn with_list(&self, list: &Rc<List>, other: &Self) -> Self {
        self.replace(&mut |leaf| matches!(leaf, Self::List(found) if Rc::ptr_eq(found, list)).then(|| other.clone()))
    }

    /// The first [`List`] inside.
    pub(super) fn first_list(&self) -> Option<&Rc<List>> {
        match self {
            Self::List(list) => Some(list),
            _ if self.contents().has_list => self.arguments().iter().find_map(Self::first_list),
            _ => None,
        }
    }
}

fn cons(item: Symbol, rest: Symbol) -> Symbol {
    Symbol::compound(Atom::CONS, vec![item, rest])
}

/// Whether the items are known, and each comes after the one before.
fn are_ordered(cells: &[Cell]) -> bool {
    cells.len() < 2 || cells.is_sorted_by(|left, right| left.known.is_some() && left.known < right.known)
}

/// The condition that some cell is present.
fn any_present(cells: &[Cell], graph: &mut Graph) -> Condition {
    cells.iter().fold(Condition::FALSE, |any, cell| graph.or(any, cell.present))
}

/// Whether, where `guard` holds, each cell is present only if the one before it is.
fn are_dense(cells: &[Cell], guard: Condition, graph: &mut Graph) -> bool {
    cells.windows(2).all(|pair| {
        let gap = graph.without(pair[1].present, pair[0].present);
        graph.assume(guard, gap) == Condition::FALSE
    })
}

/// `amount` where `condition` holds, and elsewhere 0.
fn amount_if(condition: Condition, amount: i64, graph: &mut Graph) -> Value {
    let (amount, zero) = (graph.constant(amount), graph.constant(0));
    graph.select(condition, amount, zero)
}

/// How many of `cells` are present.
fn count(cells: &[Cell], graph: &mut Graph) -> Value {
    let ones: Vec<(Value, i64)> = cells.iter().map(|cell| (amount_if(cell.present, 1, graph), 1)).collect();
    graph.sum(ones, 0)
}

impl Unfolder<'_> {
    /// The ways that `list` can begin where `guard` holds, each a list that shows more than it does.
    pub(super) fn cases(&mut self, list: &List, guard: Condition) -> Option<Vec<(Condition, Symbol)>> {
        let mut cases = match list {
            List::Unsorted { items, keeps_repeats } => vec![(guard, self.sort_now(items, *keeps_repeats, guard)?)],
            List::Chain(chain) => chain.cases(guard, self.graph).into(),
            _ => {
                let cells = list.cells(self.graph)?;
                self.first_cells(&cells, guard)
            }
        };
        cases.retain(|case| case.0 != Condition::FALSE);
        Some(cases)
    }

    fn first_cells(&mut self, cells: &[Cell], guard: Condition) -> Vec<(Condition, Symbol)> {
        let (mut firsts, mut none_so_far) = (Vec::new(), guard);
        for (position, cell) in cells.iter().enumerate() {
            firsts.push((self.graph.assume(none_so_far, cell.present), position));
            none_so_far = self.graph.deny(none_so_far, cell.present);
        }
        firsts.retain(|first| first.0 != Condition::FALSE);
        let stay_apart = firsts.len() > 1 && self.settings.keeps_places_apart && self.walks == 0;
        self.graph.work += firsts.len() * cells.len() / 8;
        let case = |(guard, position): (Condition, usize)| {
            let rest = cells[position + 1..].to_vec();
            let rest = if stay_apart { List::Rest(rest).into() } else { Symbol::of_cells(rest) };
            (guard, cons(cells[position].item.clone(), rest))
        };
        firsts.into_iter().map(case).chain([(none_so_far, Symbol::NIL)]).collect()
    }

    /// For a list with gaps, the condition that its first cell is present, and the list with that cell and without.
    pub(super) fn with_and_without_first(&mut self, list: &List, guard: Condition) -> Option<(Condition, [Symbol; 2])> {
        if matches!(list, List::Chain(_)) {
            return None;
        }
        let mut cells = list.cells(self.graph).filter(|cells| !are_dense(cells, guard, self.graph))?;
        let first = cells.remove(0);
        let rest = Symbol::of_cells(cells);
        Some((first.present, [cons(first.item, rest.clone()), rest]))
    }
}
