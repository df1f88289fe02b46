//! The library's predicates on lists of cells. Each gives the answers that its clauses would, in the same order, and
//! leaves a call to those clauses where its arguments are not the ground lists that it is made for.

use super::super::symbol::Symbol;
use super::super::unify::Bindings;
use super::super::{Answer, Call, Unfolder};
use super::set::Set;
use super::sorting::MOST_EDITS;
use super::{Cell, LONGEST_TESTED_PLAINLY, List, amount_if, are_ordered};
use crate::model::graph::Condition;
use crate::term::Atom;

/// A ground list: some cells, and perhaps a set after them.
#[derive(Clone)]
struct Items {
    cells: Vec<Cell>,
    set: Option<Set>,
}

impl Items {
    fn of(cells: Vec<Cell>) -> Self {
        Self { cells, set: None }
    }

    /// The set, if that is all of it.
    fn as_set(&self) -> Option<&Set> {
        self.set.as_ref().filter(|_| self.cells.is_empty())
    }

    fn is_ordered(&self) -> bool {
        self.as_set().is_some() || (self.set.is_none() && are_ordered(&self.cells))
    }
}

/// Which argument must end in a [`List`] for a predicate to be done here. For those with two, either may.
fn lists_of(name: &str, arity: usize) -> Option<&'static [usize]> {
    Some(match (name, arity) {
        ("member" | "memberchk" | "ord_memberchk", 2) | ("select" | "ord_selectchk", 3) => &[1],
        ("nth0" | "nth1", 3 | 4) => &[1],
        ("append" | "delete" | "ord_del_element" | "ord_add_element", 3) | ("reverse" | "last", 2) => &[0],
        ("subtract" | "intersection" | "union" | "ord_subtract" | "ord_intersection" | "ord_union", 3) => &[0, 1],
        ("subset" | "ord_subset", 2) => &[0, 1],
        ("select" | "sort", 4) => &[],
        _ => return None,
    })
}

impl Unfolder<'_> {
    pub(in crate::unfold::evaluate) fn list_predicate(&mut self, call: &Call, name: Atom) -> Option<Vec<Answer>> {
        let lists = lists_of(name.name(), call.goal.arguments().len())?;
        if !lists.is_empty() && lists.iter().all(|&position| call.goal.arguments()[position].list_tail().is_none()) {
            return None;
        }
        let goal = self.all_sorted(&call.goal, call.guard)?;
        let is_ordered = name.name().starts_with("ord_");
        let items = |this: &mut Self, list: &Symbol| this.items(list).filter(|items| !is_ordered || items.is_ordered());
        let (result, found) = match (name.name(), goal.arguments()) {
            ("member", [item, list]) => return self.member(call, item, list, self.ignores_repeats),
            ("memberchk", [item, list]) if !item.is_ground() => {
                let answers = self.member(call, item, list, true)?;
                return Some(self.first_of(answers));
            }
            ("memberchk" | "ord_memberchk", [item, list]) => {
                let (cell, items) = (self.cell(item)?, items(self, list)?);
                let is_there = self.has(&items, &cell);
                return Some(self.succeed_if(call, is_there));
            }
            ("subset" | "ord_subset", [some, all]) => {
                let (some, all) = (items(self, some)?, items(self, all)?);
                let missing = self.filtered(some, &all, false);
                let missing = self.all_cells(missing);
                let is_any_missing = super::any_present(&missing, self.graph);
                let guard = self.graph.not(is_any_missing);
                return Some(self.succeed_if(call, guard));
            }
            ("select", [item, list, rest]) => return self.select(call, item, list, rest),
            ("ord_selectchk", [item, list, rest]) if item.is_ground() && items(self, list).is_some() => {
                return self.select(call, item, list, rest);
            }
            ("select", [old, list, new, changed]) => return self.replace(call, [old, new], list, changed),
            ("nth0" | "nth1", [index @ Symbol::Variable(_), list, found @ ..]) => {
                return self.positions(call, i64::from(name.name() == "nth1"), index, list, found);
            }
            ("last", [list, last]) => {
                let (mut answers, mut guard) = (Vec::new(), call.guard);
                for cell in list.cells(self.graph)?.iter().rev() {
                    answers.extend(self.unify_if(&Call { guard, ..call.clone() }, cell.present, last, &cell.item));
                    guard = self.graph.deny(guard, cell.present);
                }
                return Some(answers);
            }
            ("reverse", [list, reversed]) => (reversed, Items::of(list.cells(self.graph)?.into_iter().rev().collect())),
            ("append", [front, back, all]) => {
                let (front, back) = (front.cells(self.graph)?, self.items(back)?);
                (all, Items { cells: [front, back.cells].concat(), set: back.set })
            }
            ("delete" | "ord_del_element", [list, item, rest]) => {
                let (items, unwanted) = (items(self, list)?, Items::of(vec![self.cell(item)?]));
                (rest, self.filtered(items, &unwanted, false))
            }
            ("subtract" | "ord_subtract" | "intersection" | "ord_intersection", [list, others, kept]) => {
                let (list, others) = (items(self, list)?, items(self, others)?);
                (kept, self.filtered(list, &others, name.name().ends_with("intersection")))
            }
            ("union", [list, others, all]) => {
                let (list, others) = (self.items(list)?, self.items(others)?);
                let new = self.filtered(list, &others, false);
                (all, Items { cells: [self.all_cells(new), others.cells].concat(), set: others.set })
            }
            ("ord_add_element", [list, item, larger]) => {
                let (mut items, cell) = (items(self, list)?, self.cell(item)?);
                items.cells.push(cell);
                return Some(self.sort(call, items, false, larger));
            }
            ("ord_union", [left, right, all]) => {
                let (left, right) = (items(self, left)?, items(self, right)?);
                let (few, many) = if right.set.is_some() { (left, right) } else { (right, left) };
                let items = Items { cells: [self.all_cells(few), many.cells].concat(), set: many.set };
                return Some(self.sort(call, items, false, all));
            }
            ("sort", [Symbol::Scalar(key), order, list, sorted]) if self.graph.as_constant(*key) == Some(0) => {
                let (order, []) = order.as_callable(self.graph)? else { return None };
                let keeps_repeats = ["@<", "@=<"].iter().position(|&known| known == order.name())? == 1;
                let items = self.items(list)?;
                return Some(self.sort(call, items, keeps_repeats, sorted));
            }
            _ => return None,
        };
        let found = self.symbol(found);
        Some(self.unify_if(call, Condition::TRUE, result, &found))
    }

    fn cell(&mut self, item: &Symbol) -> Option<Cell> {
        item.is_ground().then(|| Cell::new(Condition::TRUE, item.clone(), self.graph))
    }

    fn items(&mut self, list: &Symbol) -> Option<Items> {
        match list.front_cells(self.graph)? {
            (cells, Some(List::Set(set))) => Some(Items { cells, set: Some(set.clone()) }),
            (cells, None) => Some(Items::of(cells)),
            (cells, Some(tail)) => Some(Items::of([cells, tail.cells(self.graph)?].concat())),
        }
    }

    fn all_cells(&mut self, Items { mut cells, set }: Items) -> Vec<Cell> {
        cells.extend(set.iter().flat_map(|set| set.cells(self.graph)));
        cells
    }

    fn symbol(&mut self, mut items: Items) -> Symbol {
        self.graph.work += items.cells.len() / 2;
        items.cells.retain(|cell| cell.present != Condition::FALSE);
        match items {
            Items { cells, set: Some(set) } if cells.iter().all(|cell| cell.present == Condition::TRUE) => {
                Symbol::list(cells.into_iter().map(|cell| cell.item), List::Set(set).into())
            }
            items => Symbol::of_cells(self.all_cells(items)),
        }
    }

    /// The condition that `items` have the item of `sought`.
    fn has(&mut self, items: &Items, sought: &Cell) -> Condition {
        let mut has = items.set.as_ref().map_or(Condition::FALSE, |set| {
            let index = set.catalogue.index(sought, self.graph);
            set.has(index, self.graph)
        });
        self.graph.work += items.cells.len() / 4;
        for cell in &items.cells {
            let is_here = cell.holds_among(items.cells.len(), sought, self.graph);
            has = self.graph.or(has, is_here);
        }
        has
    }

    /// Those of `items` that are among `others`, or else those that are not.
    fn filtered(&mut self, mut items: Items, others: &Items, keeps_shared: bool) -> Items {
        match &mut items.set {
            Some(set) if !keeps_shared && others.set.is_none() && others.cells.len() <= MOST_EDITS => {
                for other in &others.cells {
                    let index = set.catalogue.index(other, self.graph);
                    set.edit(other.present, index, false);
                }
            }
            _ => items = Items::of(self.all_cells(items)),
        }
        for cell in &mut items.cells {
            let is_shared = self.has(others, cell);
            cell.present = match keeps_shared {
                true => self.graph.and(cell.present, is_shared),
                false => self.graph.without(cell.present, is_shared),
            };
        }
        items
    }

    fn sort(&mut self, call: &Call, items: Items, keeps_repeats: bool, result: &Symbol) -> Vec<Answer> {
        let (sorted, mut answers) = self.sorted(call, items.cells, items.set.as_ref(), keeps_repeats);
        answers.extend(self.unify_if(call, Condition::TRUE, result, &sorted));
        answers
    }

    /// The cells that `item` is to be tried against, and for each that is in the set, its index.
    fn candidates(&mut self, item: &Symbol, items: &Items) -> Vec<(Cell, Option<crate::model::graph::Value>)> {
        let mut candidates: Vec<_> = items.cells.iter().map(|cell| (cell.clone(), None)).collect();
        let Some(set) = &items.set else { return candidates };
        for cell in self.cell(item).map_or_else(|| set.catalogue.cells.clone(), |cell| vec![cell]) {
            let index = set.catalogue.index(&cell, self.graph);
            candidates.push((cell.with(set.has(index, self.graph)), Some(index)));
        }
        candidates
    }

    fn member(&mut self, call: &Call, item: &Symbol, list: &Symbol, ignores_repeats: bool) -> Option<Vec<Answer>> {
        let items = match list.front_cells(self.graph)? {
            (front, Some(List::Counted { members, .. })) if ignores_repeats => {
                Items::of([&front[..], members].concat())
            }
            _ => self.items(list)?,
        };
        if let Some(sought) = self.cell(item).filter(|_| ignores_repeats && items.cells.len() > LONGEST_TESTED_PLAINLY)
        {
            let is_there = self.has(&items, &sought);
            return Some(self.succeed_if(call, is_there));
        }
        let candidates = self.candidates(item, &items).into_iter();
        if ignores_repeats && call.wanted.is_ground() && items.cells.iter().any(|cell| cell.item.contents().has_list) {
            let is_there = self.matches_any(item, candidates.map(|(cell, _)| cell))?;
            return Some(self.succeed_if(call, is_there));
        }
        Some(candidates.flat_map(|(cell, _)| self.unify_if(call, cell.present, item, &cell.item)).collect())
    }

    /// The condition that `pattern` unifies with some cell. It has a single test for each, since the conditions on
    /// several stacks would multiply.
    fn matches_any(&mut self, pattern: &Symbol, cells: impl Iterator<Item = Cell>) -> Option<Condition> {
        let mut any = Condition::FALSE;
        for cell in cells {
            let unifiers = self.unifiers(Condition::TRUE, cell.present, Bindings::default(), pattern, &cell.item);
            for (matches, bindings) in unifiers {
                (!bindings.is_unusable).then_some(())?;
                let matches = if matches == Condition::TRUE { matches } else { self.graph.opaque(matches) };
                any = self.graph.or(any, matches);
            }
        }
        Some(any)
    }

    /// Each answer, in the states that have no earlier one.
    fn first_of(&mut self, mut answers: Vec<Answer>) -> Vec<Answer> {
        let mut earlier = Condition::FALSE;
        for answer in &mut answers {
            (answer.guard, earlier) = (self.graph.deny(answer.guard, earlier), self.graph.or(earlier, answer.guard));
        }
        answers.retain(|answer| answer.guard != Condition::FALSE);
        self.merge_answers(answers)
    }

    /// The answers for `pattern = cell`, each with the pair of terms that `then` makes from its bindings unified too.
    fn matching(
        &mut self,
        call: &Call,
        pattern: &Symbol,
        cell: &Cell,
        mut then: impl FnMut(&mut Self, &Bindings) -> Option<[Symbol; 2]>,
    ) -> Option<Vec<Answer>> {
        let mut answers = Vec::new();
        for (guard, bindings) in self.unifiers(call.guard, cell.present, Bindings::default(), pattern, &cell.item) {
            let [left, right] = if bindings.is_unusable { return None } else { then(self, &bindings)? };
            let unifiers = self.unifiers(guard, Condition::TRUE, bindings, &left, &right);
            answers.extend(unifiers.into_iter().map(|(guard, bindings)| call.answer(guard, &bindings)));
        }
        Some(answers)
    }

    fn select(&mut self, call: &Call, item: &Symbol, list: &Symbol, rest: &Symbol) -> Option<Vec<Answer>> {
        let (items, mut answers) = (self.items(list)?, Vec::new());
        for (position, (cell, index)) in self.candidates(item, &items).into_iter().enumerate() {
            let others = |this: &mut Self, _: &Bindings| {
                let mut others = items.clone();
                match others.set.as_mut().zip(index) {
                    Some((set, index)) => set.edit(Condition::TRUE, index, false),
                    None => drop(others.cells.remove(position)),
                }
                Some([rest.clone(), this.symbol(others)])
            };
            answers.extend(self.matching(call, item, &cell, others)?);
        }
        Some(answers)
    }

    fn replace(
        &mut self,
        call: &Call,
        [old, new]: [&Symbol; 2],
        list: &Symbol,
        changed: &Symbol,
    ) -> Option<Vec<Answer>> {
        let (cells, mut answers) = (list.cells(self.graph)?, Vec::new());
        for (position, cell) in cells.iter().enumerate() {
            let with_new = |this: &mut Self, bindings: &Bindings| {
                let mut cells = cells.clone();
                cells[position] = this.cell(&bindings.resolve(new))?;
                Some([changed.clone(), this.symbol(Items::of(cells))])
            };
            answers.extend(self.matching(call, old, cell, with_new)?);
        }
        Some(answers)
    }

    /// `nth0/3` and its like with the index unbound. `found` is the item, and perhaps the rest.
    fn positions(
        &mut self,
        call: &Call,
        base: i64,
        index: &Symbol,
        list: &Symbol,
        found: &[Symbol],
    ) -> Option<Vec<Answer>> {
        let (cells, mut answers, mut number) = (list.cells(self.graph)?, Vec::new(), self.graph.constant(base));
        let is_dense = super::are_dense(&cells, call.guard, self.graph);
        for (position, cell) in cells.iter().enumerate() {
            let others = |this: &mut Self, _: &Bindings| {
                let rest =
                    found.get(1).map(|_| this.symbol(Items::of([&cells[..position], &cells[position + 1..]].concat())));
                let sought = [index].into_iter().chain(&found[1..]).cloned().collect();
                Some([Symbol::tuple(sought), Symbol::tuple([Symbol::Scalar(number)].into_iter().chain(rest).collect())])
            };
            answers.extend(self.matching(call, &found[0], cell, others)?);
            let step = amount_if(if is_dense { Condition::TRUE } else { cell.present }, 1, self.graph);
            number = self.graph.add(number, step);
        }
        Some(answers)
    }
}
