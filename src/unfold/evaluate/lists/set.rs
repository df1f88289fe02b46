//! An ordered set as its bits and the changes since, so that an item which depends on the state is one test or one or.

use std::rc::Rc;

use super::catalogue::Catalogue;
use super::{Cell, amount_if};
use crate::model::graph::{Condition, Graph, Operator, Range, Value};
use crate::model::layout::collections::SLOT_BITS;

#[derive(Clone, Debug)]
pub(crate) struct Set {
    pub(super) catalogue: Rc<Catalogue>,
    base: Rc<Bits>,
    /// The oldest first.
    edits: Vec<Edit>,
}

#[derive(Debug)]
struct Bits {
    /// For each member, the condition that it is there.
    each: Vec<Condition>,
    /// The same, [`SLOT_BITS`] to a word, where the state has them so.
    words: Option<Vec<Value>>,
}

/// Where `when` holds, a member is added or removed. Only one that is removed may be no member.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Edit {
    when: Condition,
    index: Value,
    adds: bool,
}

impl Set {
    pub(super) fn new(catalogue: &Rc<Catalogue>, each: Vec<Condition>, words: Option<Vec<Value>>) -> Self {
        Self { catalogue: catalogue.clone(), base: Rc::new(Bits { each, words }), edits: Vec::new() }
    }

    /// Whether both are changes of the same set.
    pub(super) fn has_base_of(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.base, &other.base)
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.has_base_of(other) && self.edits == other.edits
    }

    pub(super) fn edit(&mut self, when: Condition, index: Value, adds: bool) {
        self.edits.extend((when != Condition::FALSE).then_some(Edit { when, index, adds }));
    }

    /// This set where `selector` holds and elsewhere `other`, if they are changes of the same one.
    pub(super) fn or_else(&self, selector: Condition, other: &Self, graph: &mut Graph) -> Option<Self> {
        let shared = self.edits.iter().zip(&other.edits).take_while(|(left, right)| left == right).count();
        let mut set = self.has_base_of(other).then(|| self.clone())?;
        set.edits.truncate(shared);
        for (edits, selector) in [(&self.edits, selector), (&other.edits, graph.not(selector))] {
            edits[shared..].iter().for_each(|edit| set.edit(graph.and(selector, edit.when), edit.index, edit.adds));
        }
        Some(set)
    }

    /// The condition that it has the member at `index`.
    pub(super) fn has(&self, index: Value, graph: &mut Graph) -> Condition {
        let at_first = match graph.as_constant(index) {
            Some(index) => self.base.each.get(index as usize).copied().unwrap_or(Condition::FALSE),
            None => self.base_words(graph).into_iter().enumerate().fold(Condition::FALSE, |any, (slot, word)| {
                self.catalogue.is_searched.set(true);
                let bit = self.bit(index, slot, graph);
                let masked = graph.operate(Operator::And, word, bit);
                let is_here = graph.inside(masked, Range::from(1));
                graph.or(any, is_here)
            }),
        };
        self.edits.iter().fold(at_first, |has, edit| {
            let is_same = graph.equal(index, edit.index);
            let is_hit = graph.and(edit.when, is_same);
            if edit.adds { graph.or(has, is_hit) } else { graph.without(has, is_hit) }
        })
    }

    /// For each member, the condition that it is there.
    pub(super) fn each(&self, graph: &mut Graph) -> Vec<Condition> {
        let mut each = self.base.each.clone();
        for edit in &self.edits {
            let Range { low, high } = graph.range(edit.index);
            for (index, has) in (0..).zip(&mut each).filter(|(index, _)| (low..=high).contains(index)) {
                let is_same = graph.inside(edit.index, Range::point(index));
                let is_hit = graph.and(edit.when, is_same);
                *has = if edit.adds { graph.or(*has, is_hit) } else { graph.without(*has, is_hit) };
            }
        }
        each
    }

    pub(super) fn cells(&self, graph: &mut Graph) -> Vec<Cell> {
        let cells = self.catalogue.cells.iter().zip(self.each(graph));
        cells.filter(|cell| cell.1 != Condition::FALSE).map(|(cell, present)| cell.with(present)).collect()
    }

    /// Its bits, [`SLOT_BITS`] to a word.
    pub(super) fn words(&self, graph: &mut Graph) -> Vec<Value> {
        let mut words = self.base_words(graph);
        for (slot, word) in words.iter_mut().enumerate() {
            let full = (1 << SLOT_BITS.min(self.catalogue.len() - slot * SLOT_BITS)) - 1;
            for edit in &self.edits {
                let (bit, zero) = (self.bit(edit.index, slot, graph), graph.constant(0));
                let bit = graph.select(edit.when, bit, zero);
                let (operator, operand) =
                    if edit.adds { (Operator::Or, bit) } else { (Operator::And, graph.sum([(bit, -1)], full)) };
                *word = graph.operate(operator, *word, operand);
            }
        }
        words
    }

    /// Whether a change depends on the state for which member it is about.
    pub(super) fn has_unknown_edit(&self, graph: &Graph) -> bool {
        self.edits.iter().any(|edit| graph.as_constant(edit.index).is_none())
    }

    fn base_words(&self, graph: &mut Graph) -> Vec<Value> {
        let packed = |bits: &[Condition]| {
            let terms: Vec<_> = (0..).zip(bits).map(|(shift, &bit)| (amount_if(bit, 1 << shift, graph), 1)).collect();
            graph.sum(terms, 0)
        };
        self.base.words.clone().unwrap_or_else(|| self.base.each.chunks(SLOT_BITS).map(packed).collect())
    }

    /// The bit of the member at `index` in the word `slot`, which is 0 where it is not in that word.
    fn bit(&self, index: Value, slot: usize, graph: &mut Graph) -> Value {
        let count = self.catalogue.len();
        let bit = |index: usize| if index < count && index / SLOT_BITS == slot { 1 << (index % SLOT_BITS) } else { 0 };
        graph.lookup(index, 0, (0..=count).map(bit).collect())
    }
}
