//! From the lists of a next state to the codes of its slots, with the condition that they are of the kind expected.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::super::symbol::Symbol;
use super::super::{Obstacle, Unfolder};
use super::catalogue::Catalogue;
use super::load::Loaded;
use super::set::Set;
use super::{Cell, List, amount_if, count};
use crate::model::graph::{Condition, Operator, Range, Value};
use crate::model::layout::Collections;
use crate::model::layout::collections::{Counters, Encoding, Finding, Lesson, Path};
use crate::term::Term;

/// A next state with its collections taken out.
pub(in crate::unfold) struct Stored {
    pub(in crate::unfold) frame: Symbol,
    /// The codes of the slots that follow the frame's.
    pub(in crate::unfold) codes: Vec<Value>,
    /// Where the lists are not of the kind that the codes can stand for.
    pub(in crate::unfold) misfits: Condition,
}

/// The codes of a collection, and where they do not stand for its lists.
pub(super) type Codes = (Vec<Value>, Condition);

fn part_at<'a>(mut symbol: &'a Symbol, path: &[usize]) -> Result<&'a Symbol, Option<&'a Rc<List>>> {
    for &position in path {
        symbol = match symbol {
            Symbol::List(list) => return Err(Some(list)),
            _ => symbol.arguments().get(position).ok_or(None)?,
        };
    }
    Ok(symbol)
}

impl Unfolder<'_> {
    /// `next` in each case of `guard` that gives it a frame of its own, or `None` where it cannot be packed.
    pub(in crate::unfold) fn store(
        &mut self,
        collections: &Collections,
        next: &Symbol,
        guard: Condition,
    ) -> Result<Vec<(Condition, Option<Stored>)>, Obstacle> {
        let (mut pending, mut cases) = (vec![(guard, next.clone())], Vec::new());
        pending.retain(|case| case.0 != Condition::FALSE);
        while let Some((guard, next)) = pending.pop() {
            self.spend(next.size() / 4, |this| match cases.is_empty() {
                true => this.too_many_cases(),
                false => Obstacle::too_many_shapes(),
            })?;
            if let (Symbol::Scalar(_), Some(codes)) = (&next, &collections.bare_codes) {
                let codes = codes.iter().map(|&code| self.graph.constant(code)).collect();
                cases.push((guard, Some(Stored { frame: next, codes, misfits: Condition::FALSE })));
                continue;
            }
            let frame = collections.holes().try_fold(next.clone(), |frame, (path, hole)| {
                part_at(&frame, path).map_err(|list| list.cloned())?;
                frame.with_part(path, Symbol::Fixed(hole)).ok_or(None)
            });
            match frame.and_then(|frame| frame.first_list().cloned().map_or(Ok(frame.clone()), |list| Err(Some(list))))
            {
                Ok(frame) => cases.push((guard, self.store_lists(frame, &next, guard))),
                Err(list) => match list.and_then(|list| Some((self.cases(&list, guard)?, list))) {
                    Some((ways, list)) => {
                        pending.extend(ways.iter().map(|(guard, way)| (*guard, next.with_list(&list, way))))
                    }
                    None => cases.push((guard, None)),
                },
            }
        }
        Ok(cases)
    }

    fn store_lists(&mut self, frame: Symbol, next: &Symbol, guard: Condition) -> Option<Stored> {
        let mut stored = Stored { frame, codes: Vec::new(), misfits: Condition::FALSE };
        for loaded in self.loaded.clone().iter() {
            let collection = &loaded.catalogue.collection;
            let known = |path: &Path| part_at(next, path).ok()?.to_term(&[], self.graph);
            let known: Option<Vec<Term>> = collection.paths.iter().map(known).collect();
            if let Some(codes) = known.and_then(|lists| collection.encode(&lists.iter().collect::<Vec<_>>())) {
                stored.codes.extend(codes.into_iter().map(|code| self.graph.constant(code)));
                continue;
            }
            let (codes, misfits) = self.store_collection(loaded, next, guard)?;
            stored.codes.extend(codes);
            stored.codes.extend(collection.exception.as_ref().map(|_| self.graph.constant(0)));
            stored.misfits = self.graph.or(stored.misfits, misfits);
        }
        Some(stored)
    }

    /// `next` as it will be read back from its slots, where that spares sorting one of its lists.
    pub(in crate::unfold) fn as_stored(&mut self, next: &Symbol, guard: Condition) -> Symbol {
        let mut next = next.clone();
        for loaded in self.loaded.clone().iter() {
            let collection = &loaded.catalogue.collection;
            if next.contents().has_unsorted
                && matches!(collection.encoding, Encoding::Counts { .. } | Encoding::Links)
                && let Some((codes, Condition::FALSE)) = self.store_collection(loaded, &next, guard)
            {
                for (path, list) in
                    collection.paths.iter().zip(Loaded::new(&loaded.catalogue, &codes, self.graph).lists)
                {
                    next = next.with_part(path, list).unwrap_or(next);
                }
            }
        }
        next
    }

    /// What the moves have shown that the layout lacks.
    pub(in crate::unfold) fn take_lessons(&mut self) -> Vec<Lesson> {
        for loaded in self.loaded.clone().iter() {
            let Catalogue { collection, is_searched, .. } = &*loaded.catalogue;
            if is_searched.get() && collection.encoding == (Encoding::Bits { per_slot: 1 }) {
                self.learn(collection, Finding::Searched);
            }
        }
        std::mem::take(&mut self.lessons).into_iter().collect()
    }

    fn store_collection(&mut self, loaded: &Loaded, next: &Symbol, guard: Condition) -> Option<Codes> {
        let collection = &loaded.catalogue.collection;
        let lists: Vec<&Symbol> =
            collection.paths.iter().map(|path| part_at(next, path).ok()).collect::<Option<_>>()?;
        match collection.encoding {
            Encoding::Links => {
                let codes = self.store_links(loaded, lists[0], guard);
                codes.is_none().then(|| self.learn(collection, Finding::Unshared));
                Some((codes?, Condition::FALSE))
            }
            Encoding::Places => self.store_places(loaded, &lists, guard),
            Encoding::Rows { is_distinct: true, .. } if self.may_repeat(loaded, lists[0], guard) => {
                self.learn(collection, Finding::Repeated);
                None
            }
            Encoding::Rows { capacity, total, is_distinct } => {
                self.store_rows(loaded, &lists, capacity, total, is_distinct, guard)
            }
            Encoding::Bits { per_slot } => self.store_bits(loaded, lists[0], per_slot, guard),
            Encoding::Counts { capacity, is_full } => self.store_counts(loaded, lists[0], capacity, is_full, guard),
        }
    }

    /// The cells of `list` in any order, and if it is yet to be sorted, whether that keeps repeats.
    fn cells_in_any_order(&mut self, list: &Symbol, guard: Condition) -> Option<(Vec<Cell>, Option<bool>)> {
        match list {
            Symbol::List(list) if let List::Unsorted { items, keeps_repeats } = &**list => {
                Some((items.cells(self.graph)?, Some(*keeps_repeats)))
            }
            _ => Some((self.all_sorted(list, guard)?.cells(self.graph)?, None)),
        }
    }

    fn store_links(&mut self, loaded: &Loaded, list: &Symbol, guard: Condition) -> Option<Vec<Value>> {
        let (cells, sort) = self.cells_in_any_order(list, guard)?;
        let top = |cell: &Cell| cell.item.arguments().first()?.to_term(&[], self.graph);
        let tops: Option<Vec<_>> = cells.iter().map(top).collect();
        (sort.is_some() || cells.len() == 1 || tops?.is_sorted()).then_some(())?;
        loaded.links.as_ref()?.relink(&cells, guard, self.graph)
    }

    /// The condition that the `indices` of the cells that are present fall somewhere, which is noted if it can hold.
    fn disorder(&mut self, catalogue: &Catalogue, cells: &[Cell], indices: &[Value], guard: Condition) -> Condition {
        let graph = &mut *self.graph;
        let known: Option<Vec<i64>> = indices.iter().map(|&index| graph.as_constant(index)).collect();
        let mut falls = Condition::FALSE;
        if let Some(known) = known {
            let mut highest = -1;
            for (position, &index) in known.iter().enumerate().filter(|(_, index)| **index < catalogue.len() as i64) {
                let is_higher = |earlier: &usize| index < known[*earlier] && known[*earlier] < catalogue.len() as i64;
                for earlier in (0..if index < highest { position } else { 0 }).filter(is_higher) {
                    let both = graph.and(cells[earlier].present, cells[position].present);
                    falls = graph.or(falls, both);
                }
                highest = highest.max(index);
            }
        } else {
            let mut last = graph.constant(0);
            for (cell, &index) in cells.iter().zip(indices) {
                let step = graph.subtract(index, last);
                let is_lower = graph.inside(step, Range::up_to(-1));
                let falls_here = graph.and(cell.present, is_lower);
                let either = graph.or(falls, falls_here);
                (falls, last) = (graph.summarise(either, Condition::TRUE), graph.select(cell.present, index, last));
            }
        }
        if self.graph.assume(guard, falls) == Condition::FALSE {
            return Condition::FALSE;
        }
        self.learn(&catalogue.collection, Finding::Unsorted);
        falls
    }

    /// The index of each cell, and the condition that one is no member.
    pub(super) fn admit_items(&mut self, catalogue: &Catalogue, cells: &[Cell], guard: Condition) -> Codes {
        let (mut indices, mut misfits) = (Vec::new(), Condition::FALSE);
        for cell in cells {
            let (index, is_stranger) = self.admit_item(catalogue, cell, guard);
            indices.push(index);
            misfits = self.graph.or(misfits, is_stranger);
        }
        (indices, misfits)
    }

    /// `list` as a set over `catalogue`, and the condition that it is no such set.
    fn as_set(&mut self, catalogue: &Rc<Catalogue>, list: &Symbol, guard: Condition) -> Option<(Set, Condition)> {
        if let Symbol::List(list) = list
            && let List::Set(set) = &**list
            && set.catalogue.collection.members.iter().eq(catalogue.collection.members.iter())
        {
            return Some((set.clone(), Condition::FALSE));
        }
        let (mut cells, mut sort) = self.cells_in_any_order(list, guard)?;
        if sort.is_some() && !catalogue.collection.members.iter().is_sorted() {
            (cells, sort) = (self.all_sorted(list, guard)?.cells(self.graph)?, None);
        }
        let (indices, mut misfits) = self.admit_items(catalogue, &cells, guard);
        if sort.is_none() {
            let falls = self.disorder(catalogue, &cells, &indices, guard);
            misfits = self.graph.or(misfits, falls);
        }
        let (mut each, mut unknown) = (vec![Condition::FALSE; catalogue.len()], Vec::new());
        let mut repeats = Condition::FALSE;
        for (cell, &index) in cells.iter().zip(&indices) {
            match self.graph.as_constant(index).map(|index| each.get_mut(index as usize)) {
                Some(Some(has)) => {
                    let is_repeat = self.graph.and(*has, cell.present);
                    (*has, repeats) = (self.graph.or(*has, cell.present), self.graph.or(repeats, is_repeat));
                }
                Some(None) => {}
                None => unknown.push((cell.present, index)),
            }
        }
        let mut set = Set::new(catalogue, each, None);
        for (present, index) in unknown {
            let is_there = set.has(index, self.graph);
            let is_repeat = self.graph.and(is_there, present);
            let either = self.graph.or(repeats, is_repeat);
            repeats = self.graph.summarise(either, Condition::TRUE);
            set.edit(present, index, true);
        }
        Some((set, if sort == Some(false) { misfits } else { self.graph.or(misfits, repeats) }))
    }

    /// For each member, the condition that `list` had it before the move.
    fn had(&mut self, loaded: &Loaded, list: usize) -> Option<Vec<Condition>> {
        Some(self.as_set(&loaded.catalogue, &loaded.lists[list], Condition::TRUE)?.0.each(self.graph))
    }

    fn store_bits(&mut self, loaded: &Loaded, list: &Symbol, per_slot: usize, guard: Condition) -> Option<Codes> {
        let (set, misfits) = self.as_set(&loaded.catalogue, list, guard)?;
        if per_slot > 1 {
            return Some((set.words(self.graph), misfits));
        }
        loaded.catalogue.is_searched.update(|is_searched| is_searched || set.has_unknown_edit(self.graph));
        let changes = set.each(self.graph).into_iter().zip(self.had(loaded, 0)?).zip(&loaded.codes);
        let code = |((has, had), &code): ((Condition, Condition), &Value)| match has == had {
            true => code,
            false => amount_if(self.graph.given(has, guard), 1, self.graph),
        };
        Some((changes.map(code).collect(), misfits))
    }

    fn store_places(&mut self, loaded: &Loaded, lists: &[&Symbol], guard: Condition) -> Option<Codes> {
        let (mut columns, mut misfits) = (Vec::new(), Condition::FALSE);
        for (number, list) in lists.iter().enumerate() {
            let (set, is_no_set) = self.as_set(&loaded.catalogue, list, guard)?;
            columns.push((set.each(self.graph), self.had(loaded, number)?));
            misfits = self.graph.or(misfits, is_no_set);
        }
        let (graph, mut codes, mut is_unshared) = (&mut *self.graph, loaded.codes.clone(), Condition::FALSE);
        for (member, code) in codes.iter_mut().enumerate() {
            let mut is_kept = |(has, had): &(Vec<Condition>, Vec<Condition>)| {
                has[member] == had[member] || graph.assume(guard, has[member]) == graph.assume(guard, had[member])
            };
            if columns.iter().all(&mut is_kept) {
                continue;
            }
            let mut is_placed = Condition::FALSE;
            for (list, (has, _)) in (0..).zip(&columns) {
                let (has, list) = (graph.given(has[member], guard), graph.constant(list));
                let is_twice = graph.and(is_placed, has);
                if has != Condition::FALSE {
                    *code = if is_placed == Condition::FALSE { list } else { graph.select(has, list, *code) };
                }
                (is_unshared, is_placed) = (graph.or(is_unshared, is_twice), graph.or(is_placed, has));
            }
            let is_lost = graph.not(is_placed);
            is_unshared = graph.or(is_unshared, is_lost);
        }
        if self.graph.assume(guard, is_unshared) != Condition::FALSE {
            self.learn(&loaded.catalogue.collection, Finding::Unshared);
            misfits = self.graph.or(misfits, is_unshared);
        }
        Some((codes, misfits))
    }

    /// The old counts, less the cells that have gone and plus those that have come.
    fn store_counts(
        &mut self,
        loaded: &Loaded,
        list: &Symbol,
        capacity: usize,
        is_full: bool,
        guard: Condition,
    ) -> Option<Codes> {
        let (catalogue, (mut cells, mut sort)) = (&loaded.catalogue, self.cells_in_any_order(list, guard)?);
        if sort == Some(false) {
            (cells, sort) = (self.all_sorted(list, guard)?.cells(self.graph)?, None);
        }
        let Symbol::List(old) = &loaded.lists[0] else { return None };
        let List::Counted { positions: old, .. } = &**old else { return None };
        let (mut kept, mut come, mut is_in_order) = (BTreeSet::new(), Vec::new(), true);
        for cell in &cells {
            let is_old = |position: &usize| {
                !kept.contains(position) && old[*position].present == cell.present && old[*position].has_item_of(cell)
            };
            let after = kept.last().map_or(0, |last| last + 1);
            let position = (after..old.len()).chain(0..after).find(is_old);
            is_in_order &= position >= Some(after);
            kept.extend(position);
            come.extend(position.is_none().then(|| cell.clone()));
        }
        let gone: Vec<Cell> =
            (0..old.len()).filter(|position| !kept.contains(position)).map(|at| old[at].clone()).collect();
        let (_, mut misfits) = self.admit_items(catalogue, &come, guard);
        if sort.is_none() && !is_in_order {
            let indices: Vec<Value> = cells.iter().map(|cell| catalogue.index(cell, self.graph)).collect();
            let falls = self.disorder(catalogue, &cells, &indices, guard);
            misfits = self.graph.or(misfits, falls);
        }
        let (graph, counters, mut codes) = (&mut *self.graph, Counters::up_to(capacity), Vec::new());
        for (slot, &code) in loaded.codes.iter().enumerate() {
            let unit = |index: usize| match counters.place(index) {
                (own, shift) if own == slot && index < catalogue.len() => 1 << shift,
                _ => 0,
            };
            let (units, mut terms): (std::sync::Arc<[i64]>, _) =
                ((0..=catalogue.len()).map(unit).collect(), vec![(code, 1)]);
            for (cell, sign) in come.iter().map(|cell| (cell, 1)).chain(gone.iter().map(|cell| (cell, -1))) {
                let (index, zero) = (catalogue.index(cell, graph), graph.constant(0));
                let unit = graph.lookup(index, 0, units.clone());
                terms.push((graph.select(cell.present, unit, zero), sign));
            }
            // No count leaves its bits, and the mask makes that plain.
            let (sum, mask) = (graph.sum(terms, 0), graph.constant(graph.range(loaded.codes[slot]).high));
            codes.push(graph.operate(Operator::And, sum, mask));
        }
        let length = count(&cells, graph);
        let fits =
            graph.inside(length, Range { low: if is_full { capacity as i64 } else { 0 }, high: capacity as i64 });
        let overflows = graph.not(fits);
        Some((codes, graph.or(misfits, overflows)))
    }
}
