//! Storing lists as a length and items. A push or a pop then only shifts the slots.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::super::Unfolder;
use super::super::symbol::Symbol;
use super::load::Loaded;
use super::store::Codes;
use super::{Cell, amount_if, count};
use crate::model::graph::{Condition, Graph, Range, Value};
use crate::model::layout::collections::Finding;

/// Conditions, each with what it adds to a count where it holds.
type Tally = BTreeMap<Condition, i64>;

/// The most steps of work for the totals of one tally.
const MOST_FOR_TOTALS: usize = 400_000;

/// For each total that `tally` can come to within `guard`, where it does. `None` where its conditions have too little
/// to do with one another for that to be worked out.
fn totals(tally: &Tally, guard: Condition, graph: &mut Graph) -> Option<BTreeMap<i64, Condition>> {
    let (mut totals, most_work) = (BTreeMap::from([(0, guard)]), graph.work + MOST_FOR_TOTALS);
    for (&condition, &amount) in tally.iter().filter(|entry| *entry.1 != 0) {
        for (total, guard) in std::mem::take(&mut totals) {
            if graph.work > most_work {
                return None;
            }
            for (total, guard) in
                [(total + amount, graph.assume(guard, condition)), (total, graph.deny(guard, condition))]
            {
                if guard != Condition::FALSE {
                    let known = totals.entry(total).or_insert(Condition::FALSE);
                    *known = graph.or(*known, guard);
                }
            }
        }
    }
    Some(totals)
}

/// No more of `cells` than this are present at once where `guard` holds.
pub(super) fn longest(cells: &[Cell], guard: Condition, graph: &mut Graph) -> usize {
    let mut length = Tally::new();
    add(&mut length, cells, 1);
    totals(&length, guard, graph).map_or(cells.len(), |totals| totals.into_keys().max().unwrap_or(0) as usize)
}

/// Where, within `guard`, more of `cells` are present than `capacity`.
fn longer_than(capacity: usize, cells: &[Cell], guard: Condition, graph: &mut Graph) -> Condition {
    let (mut length, too_many) = (Tally::new(), capacity as i64 + 1);
    add(&mut length, cells, 1);
    let Some(mut totals) = totals(&length, guard, graph) else {
        let length = count(cells, graph);
        let is_too_long = graph.inside(length, Range::from(too_many));
        return graph.assume(guard, is_too_long);
    };
    totals.split_off(&too_many).into_values().fold(Condition::FALSE, |any, guard| graph.or(any, guard))
}

fn add(tally: &mut Tally, cells: &[Cell], amount: i64) {
    cells.iter().for_each(|cell| *tally.entry(cell.present).or_default() += amount);
}

impl Unfolder<'_> {
    pub(super) fn store_rows(
        &mut self,
        loaded: &Loaded,
        lists: &[&Symbol],
        capacity: usize,
        total: Option<usize>,
        is_distinct: bool,
        guard: Condition,
    ) -> Option<Codes> {
        let collection = &loaded.catalogue.collection;
        let (mut codes, mut misfits, mut gain) = (Vec::new(), Condition::FALSE, Tally::new());
        for ((&list, old), slots) in lists.iter().zip(&loaded.lists).zip(collection.by_list(&loaded.codes)) {
            if matches!((list, old), (Symbol::List(list), Symbol::List(old)) if Rc::ptr_eq(list, old)) {
                codes.extend(slots);
                continue;
            }
            let (cells, old) = (self.all_sorted(list, guard)?.cells(self.graph)?, old.cells(self.graph)?);
            let (indices, has_strangers) = self.admit_items(&loaded.catalogue, &cells, guard);
            misfits = self.graph.or(misfits, has_strangers);
            let mut own_gain = Tally::new();
            for tally in [&mut gain, &mut own_gain] {
                add(tally, &cells, 1);
                add(tally, &old, -1);
            }
            // Where one list can hold all the items that there are, keeping their number or keeping them
            // different is enough.
            if cells.len() > capacity && total != Some(capacity) && !is_distinct {
                let overflows = longer_than(capacity, &cells, guard, self.graph);
                misfits = self.graph.or(misfits, overflows);
            }
            codes.push(self.length_after(slots[0], &own_gain, capacity, guard));
            codes.extend(self.compacted(loaded, &cells, &indices, capacity, guard));
        }
        if total.is_some() {
            gain.retain(|_, amount| *amount != 0);
            let is_plain = gain.len() <= 4 * capacity;
            let totals = is_plain.then(|| totals(&gain, guard, self.graph)).flatten();
            let totals = totals.unwrap_or_else(|| [(1, guard)].into());
            for (_, is_changed) in totals.into_iter().filter(|total| total.0 != 0) {
                self.learn(collection, Finding::Unbalanced);
                misfits = self.graph.or(misfits, is_changed);
            }
        }
        Some((codes, misfits))
    }

    /// Whether `list` may have an item twice, given that the one list of `loaded` has not.
    pub(super) fn may_repeat(&mut self, loaded: &Loaded, list: &Symbol, guard: Condition) -> bool {
        let cells = self.all_sorted(list, guard).and_then(|list| list.cells(self.graph));
        let (Some(cells), Some(mut old)) = (cells, loaded.lists[0].cells(self.graph)) else { return true };
        let (graph, mut kept, mut new) = (&mut *self.graph, Vec::new(), Vec::new());
        for cell in &cells {
            let here = graph.assume(guard, cell.present);
            let is_source = |old: &Cell| old.has_item_of(cell) && graph.deny(here, old.present) == Condition::FALSE;
            match old.iter().position(is_source) {
                Some(source) => kept.push(old.remove(source).with(cell.present)),
                None => new.push((cell, here)),
            }
        }
        new.into_iter().any(|(cell, here)| {
            let is_repeat = kept.iter().any(|other| {
                // The guard has one form of the test or the other.
                let forms = [other.holds(cell, graph), other.holds_among(cells.len(), cell, graph)];
                forms.into_iter().all(|is_twice| graph.assume(here, is_twice) != Condition::FALSE)
            });
            kept.push(cell.clone());
            is_repeat
        })
    }

    fn length_after(&mut self, before: Value, gain: &Tally, capacity: usize, guard: Condition) -> Value {
        let mut terms = vec![(before, 1)];
        for (&condition, &amount) in gain.iter().filter(|entry| *entry.1 != 0) {
            terms.push((amount_if(self.graph.given(condition, guard), amount, self.graph), 1));
        }
        let length = self.graph.sum(terms, 0);
        self.graph.clamp(length, Range { low: 0, high: capacity as i64 })
    }

    /// The indices of the cells that are present, followed by zeros.
    fn compacted(
        &mut self,
        loaded: &Loaded,
        cells: &[Cell],
        indices: &[Value],
        capacity: usize,
        guard: Condition,
    ) -> Vec<Value> {
        let (graph, last_member) = (&mut *self.graph, loaded.catalogue.len().max(1) as i64 - 1);
        let zero = graph.constant(0);
        let (mut slots, mut has_later) = (vec![zero; capacity], Condition::FALSE);
        for (cell, &index) in cells.iter().zip(indices).rev() {
            let (present, index) = (graph.given(cell.present, guard), graph.clamp(index, Range::up_to(last_member)));
            let leaves_gap = graph.without(has_later, cell.present);
            let shifted = [index].into_iter().chain(slots.clone()).take(capacity);
            if graph.assume(guard, leaves_gap) != Condition::FALSE {
                slots = shifted.zip(slots).map(|(shifted, slot)| graph.select(present, shifted, slot)).collect();
            } else {
                slots = shifted.collect();
                if !is_zero_when_absent(loaded, index, cell.present, graph) {
                    slots[0] = graph.select(present, index, zero);
                }
            }
            has_later = graph.or(has_later, cell.present);
        }
        slots
    }
}

/// Whether `index` is the slot of an old cell, and `present` the condition for that cell.
fn is_zero_when_absent(loaded: &Loaded, index: Value, present: Condition, graph: &mut Graph) -> bool {
    loaded.catalogue.collection.by_list(&loaded.codes).any(|slots| {
        let position = slots[1..].iter().position(|&slot| slot == index);
        position.is_some_and(|position| graph.inside(slots[0], Range::from(position as i64 + 1)) == present)
    })
}
