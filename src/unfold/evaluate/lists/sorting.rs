//! Sorting cells: at once where the items are known or go into a set, and otherwise only if the order is ever needed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::super::merge::{Likeness, likeness};
use super::super::order::order;
use super::super::symbol::Symbol;
use super::super::unify::identical;
use super::super::{Answer, Call, Unfolder};
use super::catalogue::possibilities;
use super::load::Loaded;
use super::rows::longest;
use super::set::Set;
use super::{Cell, List};
use crate::model::graph::{Condition, Operator, Range, Value};
use crate::model::layout::collections::{Encoding, SLOT_BITS};

/// More changes than this to a set are made to its cells.
pub(super) const MOST_EDITS: usize = 16;
/// The most cells that sorting by cases makes.
const MOST_CELLS: usize = 2048;
/// The most cells for which sorting by exchanges is cheap.
const LONGEST_NETWORK: usize = 12;
/// The most words that an item of a stack may be, for the stack to be sorted as one word.
const MOST_LETTERS: usize = 255;

impl Unfolder<'_> {
    /// The sorted list of `cells` and the members of `set`, and where that cannot be told.
    pub(super) fn sorted(
        &mut self,
        call: &Call,
        mut cells: Vec<Cell>,
        set: Option<&Set>,
        keeps_repeats: bool,
    ) -> (Symbol, Vec<Answer>) {
        if let Some(set) = set {
            if let Some((larger, misfits)) = self.added(set, &cells, keeps_repeats, call.guard) {
                let guard = self.graph.assume(call.guard, misfits);
                return (
                    List::Set(larger).into(),
                    call.bail_for_values(guard, "this set gains a member of a new kind"),
                );
            }
            cells.extend(set.cells(self.graph));
        }
        if cells.iter().all(|cell| cell.known.is_some()) {
            return (Symbol::of_cells(self.sort_known(cells, keeps_repeats)), Vec::new());
        }
        let (is_in_order, items) = (cells.len() == 1, Symbol::of_cells(cells));
        (if is_in_order { items } else { List::Unsorted { items, keeps_repeats }.into() }, Vec::new())
    }

    /// `set` with the items of `cells`, and the condition that one is no member of its catalogue.
    fn added(&mut self, set: &Set, cells: &[Cell], keeps_repeats: bool, guard: Condition) -> Option<(Set, Condition)> {
        let members = &set.catalogue.collection.members;
        if cells.len() > MOST_EDITS || cells.iter().flat_map(|cell| &cell.known).any(|term| !members.contains(term)) {
            return None;
        }
        let (mut larger, mut misfits) = (set.clone(), Condition::FALSE);
        for cell in cells {
            let (index, is_stranger) = self.admit_item(&set.catalogue, cell, guard);
            let is_there = if keeps_repeats { larger.has(index, self.graph) } else { Condition::FALSE };
            let is_repeat = self.graph.and(cell.present, is_there);
            (self.graph.assume(guard, is_repeat) == Condition::FALSE).then_some(())?;
            larger.edit(cell.present, index, true);
            misfits = self.graph.or(misfits, is_stranger);
        }
        Some((larger, misfits))
    }

    fn sort_known(&mut self, mut cells: Vec<Cell>, keeps_repeats: bool) -> Vec<Cell> {
        self.graph.work += cells.len();
        cells.sort_by(|left, right| left.known.cmp(&right.known));
        cells.dedup_by(|later, earlier| {
            let is_repeat = !keeps_repeats && later.known == earlier.known;
            if is_repeat {
                earlier.present = self.graph.or(earlier.present, later.present);
            }
            is_repeat
        });
        cells
    }

    /// `symbol` with each list in it sorted that was yet to be.
    pub(in crate::unfold::evaluate) fn all_sorted(&mut self, symbol: &Symbol, guard: Condition) -> Option<Symbol> {
        match symbol {
            _ if !symbol.contents().has_unsorted => Some(symbol.clone()),
            Symbol::List(list) => self.cases(list, guard)?.pop().map(|case| case.1),
            _ => {
                let (name, arguments) = symbol.as_callable(self.graph)?;
                let arguments = arguments.iter().map(|argument| self.all_sorted(argument, guard));
                Some(Symbol::compound(name, arguments.collect::<Option<_>>()?))
            }
        }
    }

    pub(super) fn sort_now(&mut self, items: &Symbol, keeps_repeats: bool, guard: Condition) -> Option<Symbol> {
        let cells = items.cells(self.graph)?;
        if let Some(sorted) = self.sort_as_words(&cells, guard) {
            return Some(Symbol::of_cells(if keeps_repeats { sorted } else { self.without_repeats(sorted) }));
        }
        let is_mostly_known = 2 * cells.iter().filter(|cell| cell.known.is_some()).count() > cells.len();
        let by_cases = |this: &mut Self| this.sort_by_cases(&cells, keeps_repeats, guard);
        let by_network = |this: &mut Self| this.sort_by_network(cells.clone(), keeps_repeats);
        // A row is quick to fill from a few cells, and not from one for each member.
        let is_row = |loaded: &Loaded| matches!(loaded.catalogue.collection.encoding, Encoding::Rows { .. });
        let may_fill_row = cells.len() <= LONGEST_NETWORK && self.loaded.iter().any(is_row);
        let sorted = match is_mostly_known || !(keeps_repeats || may_fill_row) {
            true => by_cases(self).or_else(|| by_network(self)),
            false => by_network(self).or_else(|| by_cases(self)),
        };
        sorted.map(Symbol::of_cells)
    }

    /// Makes a cell for each term that each item can be.
    fn sort_by_cases(&mut self, cells: &[Cell], keeps_repeats: bool, guard: Condition) -> Option<Vec<Cell>> {
        let mut known: Vec<Cell> = cells.iter().filter(|cell| cell.known.is_some()).cloned().collect();
        for cell in cells.iter().filter(|cell| cell.known.is_none()) {
            for (term, is_term) in possibilities(&cell.item, |_| true, self.graph)?.iter() {
                let present = self.graph.and(cell.present, *is_term);
                if self.graph.assume(guard, present) != Condition::FALSE {
                    known.push(Cell {
                        present,
                        item: Symbol::from_term(term, 0, self.graph)?,
                        known: Some(term.clone()),
                    });
                }
            }
        }
        (known.len() <= MOST_CELLS).then(|| self.sort_known(known, keeps_repeats))
    }

    /// An insertion sort by exchanges, which puts absent cells last.
    fn sort_by_network(&mut self, mut cells: Vec<Cell>, keeps_repeats: bool) -> Option<Vec<Cell>> {
        for position in (1..cells.len()).flat_map(|last| (1..=last).rev()) {
            let (first, second) = (&cells[position - 1], &cells[position]);
            let are_alike =
                likeness([&first.item].into_iter(), [&second.item].into_iter(), true) != Likeness::Different;
            (are_alike && self.graph.work <= self.settings.budget).then_some(())?;
            let is_less = order(&second.item, &first.item, self.graph)?.less;
            let stays = self.graph.without(first.present, is_less);
            let swaps = self.graph.without(second.present, stays);
            let selectors = [self.graph.summarise(swaps, Condition::TRUE), Condition::TRUE];
            let lesser = self.blend(&selectors, &[&second.item, &first.item]);
            let greater = self.blend(&selectors, &[&first.item, &second.item]);
            let (either, both) =
                (self.graph.or(first.present, second.present), self.graph.and(first.present, second.present));
            cells[position - 1] = Cell::new(either, lesser, self.graph);
            cells[position] = Cell::new(both, greater, self.graph);
        }
        Some(if keeps_repeats { cells } else { self.without_repeats(cells) })
    }

    fn without_repeats(&mut self, mut cells: Vec<Cell>) -> Vec<Cell> {
        for position in 1..cells.len() {
            let is_repeat = identical(&cells[position - 1].item, &cells[position].item, self.graph);
            cells[position].present = self.graph.without(cells[position].present, is_repeat);
        }
        cells
    }

    /// Sorts short stacks of integers and atoms. Each becomes one word with a digit for each item, the first highest,
    /// so that an exchange is a minimum and a maximum.
    fn sort_as_words(&mut self, cells: &[Cell], guard: Condition) -> Option<Vec<Cell>> {
        let graph = &mut *self.graph;
        let stack = |cell: &Cell| cell.item.cells(graph).filter(|_| cell.present == Condition::TRUE);
        let stacks: Vec<Vec<Cell>> = cells.iter().map(stack).collect::<Option<_>>()?;
        let value = |cell: &Cell| if let Symbol::Scalar(value) = cell.item { Some(value) } else { None };
        let mut alphabet = BTreeSet::new();
        for cell in stacks.iter().flatten() {
            alphabet.extend(graph.words(value(cell)?, MOST_LETTERS)?);
        }
        let mut alphabet: Vec<i64> = alphabet.into_iter().collect();
        alphabet.sort_by_cached_key(|&word| graph.boxes.term(word));
        let bits = (usize::BITS - alphabet.len().leading_zeros()) as usize;
        let length = stacks.iter().map(|stack| longest(stack, guard, graph)).max()?;
        (1..=SLOT_BITS).contains(&(bits * length)).then_some(())?;

        let (width, top, mut keys) = (graph.constant(bits as i64), bits * (length - 1), Vec::new());
        for stack in &stacks {
            let mut key = graph.constant(0);
            for cell in stack.iter().rev() {
                let digit = graph.translate(
                    value(cell)?,
                    alphabet.iter().zip(1..).map(|(&word, digit)| (word, digit << top)).collect(),
                    0,
                );
                let lowered = graph.operate(Operator::ShiftRight, key, width);
                let longer = graph.operate(Operator::Or, digit, lowered);
                key = graph.select(cell.present, longer, key);
            }
            keys.push(key);
        }
        for position in (1..keys.len()).flat_map(|last| (1..=last).rev()) {
            let (first, second) = (keys[position - 1], keys[position]);
            keys[position - 1] = graph.operate(Operator::Minimum, first, second);
            keys[position] = graph.operate(Operator::Maximum, first, second);
        }
        let letters: Arc<[i64]> =
            (0..1_usize << bits).map(|digit| alphabet[digit.clamp(1, alphabet.len()) - 1]).collect();
        let stack = |key: Value| {
            let (mut stack, mut present) = (Vec::new(), Condition::TRUE);
            for shift in (0..=top).rev().step_by(bits) {
                let digit = graph.bits_of(key, shift, bits);
                let is_letter = graph.inside(digit, Range::from(1));
                present = graph.and(present, is_letter);
                stack.push(Cell::new(present, Symbol::Scalar(graph.lookup(digit, 0, letters.clone())), graph));
            }
            Cell::new(Condition::TRUE, Symbol::of_cells(stack), graph)
        };
        Some(keys.into_iter().map(stack).collect())
    }
}
