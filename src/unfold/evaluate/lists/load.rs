//! From the slots of a state to the lists that they stand for.

use std::rc::Rc;

use super::super::Unfolder;
use super::super::symbol::Symbol;
use super::catalogue::Catalogue;
use super::chain::Links;
use super::set::Set;
use super::{Cell, List};
use crate::model::graph::{Condition, Graph, Range, Value};
use crate::model::layout::collections::{Collection, Counters, Encoding, SLOT_BITS};
use crate::model::layout::{Collections, Layout};

/// A collection of the state that is being unfolded.
pub(in crate::unfold::evaluate) struct Loaded {
    pub(super) catalogue: Rc<Catalogue>,
    pub(super) codes: Vec<Value>,
    pub(super) lists: Vec<Symbol>,
    pub(super) links: Option<Rc<Links>>,
}

impl Loaded {
    pub(super) fn new(catalogue: &Rc<Catalogue>, codes: &[Value], graph: &mut Graph) -> Self {
        let collection = &catalogue.collection;
        let links = (collection.encoding == Encoding::Links).then(|| Links::new(catalogue, codes, graph));
        let lists = match collection.encoding {
            Encoding::Links => links.iter().map(|links| links.list(graph)).collect(),
            Encoding::Places => {
                (0..collection.paths.len() as i64).map(|list| place(catalogue, codes, list, graph)).collect()
            }
            Encoding::Bits { per_slot } => {
                collection.by_list(codes).map(|slots| set(catalogue, slots, per_slot, graph)).collect()
            }
            Encoding::Counts { capacity, is_full } => {
                collection.by_list(codes).map(|slots| counted(catalogue, slots, capacity, is_full, graph)).collect()
            }
            Encoding::Rows { .. } => collection.by_list(codes).map(|slots| row(catalogue, slots, graph)).collect(),
        };
        Self { catalogue: catalogue.clone(), codes: codes.to_vec(), lists, links }
    }
}

fn place(catalogue: &Rc<Catalogue>, codes: &[Value], list: i64, graph: &mut Graph) -> Symbol {
    let set = Set::new(catalogue, codes.iter().map(|&code| graph.inside(code, Range::point(list))).collect(), None);
    let is_ordered = catalogue.collection.members.iter().is_sorted();
    if is_ordered { List::Set(set).into() } else { Symbol::of_cells(set.cells(graph)) }
}

fn set(catalogue: &Rc<Catalogue>, slots: &[Value], per_slot: usize, graph: &mut Graph) -> Symbol {
    let has = |index: usize| {
        let bit = graph.bits_of(slots[index / per_slot], index % per_slot, 1);
        graph.inside(bit, Range::point(1))
    };
    let each = (0..catalogue.len()).map(has).collect();
    List::Set(Set::new(catalogue, each, (per_slot == SLOT_BITS).then(|| slots.to_vec()))).into()
}

/// The item at a position is the first member whose count, with all before it, goes past that position.
fn counted(catalogue: &Catalogue, slots: &[Value], capacity: usize, is_full: bool, graph: &mut Graph) -> Symbol {
    let (counters, mut total) = (Counters::up_to(capacity), graph.constant(0));
    let (mut members, mut totals) = (Vec::new(), Vec::new());
    for (index, cell) in catalogue.cells.iter().enumerate() {
        let (slot, shift) = counters.place(index);
        let count = graph.bits_of(slots[slot], shift, counters.bits);
        members.push(cell.with(graph.inside(count, Range::from(1))));
        total = graph.add(total, count);
        // The clamp also keeps each total one step from the last, where a longer sum would add all the counts again.
        total = graph.clamp(total, Range::up_to(capacity as i64));
        totals.push(total);
    }
    let mut positions = Vec::new();
    for position in 0..capacity as i64 {
        let mut index = graph.constant(totals.len() as i64 - 1);
        for (member, &total) in totals.iter().enumerate().rev().skip(1) {
            let (is_past, member) = (graph.inside(total, Range::from(position + 1)), graph.constant(member as i64));
            index = graph.select(is_past, member, index);
        }
        let present = if is_full { Condition::TRUE } else { graph.inside(total, Range::from(position + 1)) };
        positions.extend(catalogue.cells_at(index, present, graph));
    }
    List::Counted { positions, members }.into()
}

fn row(catalogue: &Catalogue, slots: &[Value], graph: &mut Graph) -> Symbol {
    let at = |(position, &index): (i64, &Value)| -> Vec<Cell> {
        let present = graph.inside(slots[0], Range::from(position + 1));
        catalogue.cells_at(index, present, graph)
    };
    Symbol::of_cells((0..).zip(&slots[1..]).flat_map(at).collect())
}

impl Symbol {
    /// This symbol with `part` at `path`, if it has a part there.
    pub(super) fn with_part(&self, path: &[usize], part: Self) -> Option<Self> {
        let Some((&position, rest)) = path.split_first() else { return Some(part) };
        let Self::Compound(structure) = self else { return None };
        let mut arguments = structure.arguments.clone();
        arguments[position] = arguments.get(position)?.with_part(rest, part)?;
        Some(Self::compound(structure.name, arguments))
    }
}

impl Unfolder<'_> {
    /// The state with this tag and these codes, in each case of `guard` and of which lists are exceptions.
    pub(in crate::unfold) fn states(
        &mut self,
        layout: &Layout,
        tag: usize,
        codes: &[Value],
        guard: Condition,
    ) -> Vec<(Condition, Symbol)> {
        let (shape, fields) = layout.shape(tag);
        let (frame_codes, parts) = layout.collections.split(codes);
        let slots = fields.iter().zip(frame_codes).map(|(field, &code)| layout.domain(field).decode(code, self.graph));
        let mut state = Symbol::assemble(shape, slots.map(Symbol::Scalar).collect(), self.graph);
        if self.loaded.is_empty() {
            self.load_collections(&layout.collections, &parts);
        }
        if matches!(state, Symbol::Scalar(_)) {
            return vec![(guard, state)];
        }
        for loaded in self.loaded.iter() {
            for (path, list) in loaded.catalogue.collection.paths.iter().zip(&loaded.lists) {
                state = state.with_part(path, list.clone()).expect("a frame has every hole");
            }
        }
        let mut states = vec![(guard, state)];
        for (collection, codes) in layout.collections.all.iter().zip(parts) {
            let (Some(&flag), Some(list)) = (collection.split_flag(codes).1, &collection.exception) else { continue };
            let (is_exception, list) =
                (self.graph.inside(flag, Range::point(1)), Symbol::from_term(list, 0, self.graph));
            for (guard, state) in std::mem::take(&mut states) {
                let other = list.clone().and_then(|list| state.with_part(&collection.paths[0], list));
                states.push((self.graph.without(guard, is_exception), state));
                states.push((self.graph.and(guard, is_exception), other.expect("a state that packs is not too large")));
            }
        }
        states
    }

    /// Whether the state has collections, and none is a set that is kept for being searched.
    pub(in crate::unfold::evaluate) fn has_slots_for_items(&self) -> bool {
        let is_searched =
            |loaded: &Loaded| loaded.catalogue.collection.encoding == Encoding::Bits { per_slot: SLOT_BITS };
        !self.loaded.is_empty() && !self.loaded.iter().any(is_searched)
    }

    fn load_collections(&mut self, collections: &Collections, parts: &[&[Value]]) {
        let load = |(collection, codes): (&Collection, &&[Value])| {
            Loaded::new(&Rc::new(Catalogue::new(collection, self.graph)), collection.split_flag(codes).0, self.graph)
        };
        self.loaded = collections.all.iter().zip(parts).map(load).collect();
    }
}
