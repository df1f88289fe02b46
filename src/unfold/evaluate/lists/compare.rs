//! Identity and order of two lists of cells, by dynamic programming over where each has got to.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::order::Order;
use super::super::symbol::Symbol;
use super::super::unify::identical;
use super::{Cell, any_present, are_dense, are_ordered};
use crate::model::graph::{Condition, Graph};

/// The condition that two lists are the same. Neither holds a list that is yet to be sorted.
pub(in crate::unfold::evaluate) fn identical_lists(left: &Symbol, right: &Symbol, graph: &mut Graph) -> Condition {
    match (left, right) {
        (Symbol::List(left), Symbol::List(right)) if Rc::ptr_eq(left, right) => return Condition::TRUE,
        (Symbol::List(list), other) | (other, Symbol::List(list)) if other.is_nil() => {
            return list.has_items(graph).map_or(Condition::FALSE, |has_items| graph.not(has_items));
        }
        _ => {}
    }
    let (Some(left), Some(right)) = (left.cells(graph), right.cells(graph)) else { return Condition::FALSE };
    let is_set = |cells: &[Cell]| cells.iter().all(|cell| cell.known.is_some()) && are_ordered(cells);
    if is_set(&left) && is_set(&right) {
        return have_same_members(&left, &right, graph);
    }
    let mut items = |left: &Symbol, right: &Symbol, graph: &mut Graph| {
        Some(Order { less: Condition::FALSE, same: identical(left, right, graph) })
    };
    Comparison::new([&left, &right], &mut items, false, graph).from(0, 0).map_or(Condition::FALSE, |order| order.same)
}

fn have_same_members(left: &[Cell], right: &[Cell], graph: &mut Graph) -> Condition {
    let mut same = Condition::TRUE;
    for (cells, others) in [(left, right), (right, left)] {
        for cell in cells {
            let other = others.binary_search_by(|other| other.known.cmp(&cell.known));
            let differs = graph.without(cell.present, other.map_or(Condition::FALSE, |other| others[other].present));
            same = graph.without(same, differs);
        }
    }
    same
}

type ItemOrder<'a> = dyn FnMut(&Symbol, &Symbol, &mut Graph) -> Option<Order> + 'a;

/// The standard order of two lists, given that of their items.
pub(in crate::unfold::evaluate) fn compare_cells(
    lists: [&[Cell]; 2],
    items: &mut ItemOrder,
    graph: &mut Graph,
) -> Option<Order> {
    Comparison::new(lists, items, true, graph).from(0, 0)
}

struct Comparison<'a, 'b> {
    lists: [&'a [Cell]; 2],
    /// Whether each list ends at its first absent cell.
    are_dense: [bool; 2],
    wants_less: bool,
    items: &'a mut ItemOrder<'b>,
    graph: &'a mut Graph,
    done: FxHashMap<(usize, usize), Order>,
}

impl<'a, 'b> Comparison<'a, 'b> {
    fn new(lists: [&'a [Cell]; 2], items: &'a mut ItemOrder<'b>, wants_less: bool, graph: &'a mut Graph) -> Self {
        let are_dense = lists.map(|cells| are_dense(cells, Condition::TRUE, graph));
        Self { lists, are_dense, wants_less, items, graph, done: FxHashMap::default() }
    }

    /// The order of what the lists hold from these positions on.
    fn from(&mut self, left: usize, right: usize) -> Option<Order> {
        if let Some(&order) = self.done.get(&(left, right)) {
            return Some(order);
        }
        let [lefts, rights] = self.lists;
        let order = match (lefts.get(left), rights.get(right)) {
            (Some(first), Some(second)) => {
                let mut order = (self.items)(&first.item, &second.item, self.graph)?;
                if order.same != Condition::FALSE {
                    order = order.then(self.from(left + 1, right + 1)?, self.graph);
                }
                if second.present != Condition::TRUE {
                    let skipped = self.from(left, if self.are_dense[1] { rights.len() } else { right + 1 })?;
                    order = self.either(second.present, order, skipped);
                }
                if first.present != Condition::TRUE {
                    let skipped = self.from(if self.are_dense[0] { lefts.len() } else { left + 1 }, right)?;
                    order = self.either(first.present, order, skipped);
                }
                order
            }
            (first, _) => {
                let goes_on = any_present(if first.is_some() { &lefts[left..] } else { &rights[right..] }, self.graph);
                let less = if first.is_none() && self.wants_less { goes_on } else { Condition::FALSE };
                Order { less, same: self.graph.not(goes_on) }
            }
        };
        self.done.insert((left, right), order);
        Some(order)
    }

    fn either(&mut self, condition: Condition, then: Order, otherwise: Order) -> Order {
        let less = self.graph.either(condition, then.less, otherwise.less);
        Order { less, same: self.graph.either(condition, then.same, otherwise.same) }
    }
}
