//! Stacks of distinct items, kept as what comes after each item. Moving an item then changes one link.
//!
//! The stack that `a` heads is `[a | chain]`, where the chain follows the links from `a` as far as it is asked to.
//! A next state is sound if it uses each item of the old one exactly once, by name or as part of a chain.

use std::cell::RefCell;
use std::rc::Rc;

use super::super::symbol::Symbol;
use super::catalogue::Catalogue;
use super::{Cell, List, cons};
use crate::model::graph::{Condition, Graph, Operator, Range, Value};
use crate::model::shape::scalar_word;

#[derive(Debug)]
pub(super) struct Links {
    /// For each member, the index of the one after it, or the number of members.
    codes: Vec<Value>,
    words: Vec<i64>,
    /// For each member, the condition that it heads a stack.
    tops: Vec<Condition>,
    /// For each member, the positions of its stack that have been looked at.
    stacks: RefCell<Vec<Vec<Position>>>,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    index: Value,
    item: Value,
    /// That the stack is long enough to have it.
    exists: Condition,
}

/// The items of the stack that the member `top` heads, from `depth` on.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    links: Rc<Links>,
    top: usize,
    depth: usize,
}

/// Where `when` holds, the next state has the item at `depth`, and if `is_chain` all after it.
struct Use {
    when: Condition,
    depth: usize,
    is_chain: bool,
}

impl Links {
    pub(super) fn new(catalogue: &Catalogue, codes: &[Value], graph: &mut Graph) -> Rc<Self> {
        let count = codes.len();
        let words: Vec<i64> = catalogue.collection.members.iter().filter_map(scalar_word).collect();
        let bits: Vec<i64> = (0..count).map(|index| 1 << index).chain([0]).collect();
        // A sum would be the same, but its carries would hide that each bit is a test of each link on its own.
        let covered = codes.iter().fold(graph.constant(0), |covered, &code| {
            let bit = graph.lookup(code, 0, bits[..].into());
            graph.operate(Operator::Or, covered, bit)
        });
        let tops = (0..count).map(|index| {
            let bit = graph.bits_of(covered, index, 1);
            graph.inside(bit, Range::point(0))
        });
        let tops = tops.collect();
        let top = |(index, &word): (i64, &i64)| {
            vec![Position { index: graph.constant(index), item: graph.constant(word), exists: Condition::TRUE }]
        };
        let stacks = RefCell::new((0..).zip(&words).map(top).collect());
        Rc::new(Self { codes: codes.to_vec(), words, tops, stacks })
    }

    /// The sorted list of the stacks.
    pub(super) fn list(self: &Rc<Self>, graph: &mut Graph) -> Symbol {
        let cell = |(top, &present): (usize, &Condition)| {
            let rest = List::Chain(Chain { links: self.clone(), top, depth: 1 });
            Cell::new(present, cons(Symbol::Scalar(self.position(top, 0, graph).item), rest.into()), graph)
        };
        Symbol::of_cells(self.tops.iter().enumerate().map(cell).collect())
    }

    fn position(&self, top: usize, depth: usize, graph: &mut Graph) -> Position {
        let (count, stack) = (self.codes.len(), &mut self.stacks.borrow_mut()[top]);
        while stack.len() <= depth {
            let (last, mut index) = (stack[stack.len() - 1], graph.constant(count as i64));
            for (member, &code) in (0..).zip(&self.codes).filter(|_| stack.len() < count) {
                let is_member = graph.inside(last.index, Range::point(member));
                index = graph.select(is_member, code, index);
            }
            let item = graph.lookup(index, 0, self.words.iter().chain(self.words.last()).copied().collect());
            let is_item = graph.inside(index, Range::up_to(count as i64 - 1));
            stack.push(Position { index, item, exists: graph.and(last.exists, is_item) });
        }
        stack[depth]
    }

    /// The stack and the depth that `item` was read from.
    fn find(&self, item: &Symbol) -> Option<(usize, usize)> {
        let Symbol::Scalar(value) = *item else { return None };
        let depth = |stack: &Vec<Position>| {
            stack.iter().position(|position| position.item == value && position.exists != Condition::FALSE)
        };
        self.stacks.borrow().iter().enumerate().find_map(|(top, stack)| Some((top, depth(stack)?)))
    }

    /// The links of the stacks in `cells`, if where `guard` holds those plainly share the members out again.
    pub(super) fn relink(self: &Rc<Self>, cells: &[Cell], guard: Condition, graph: &mut Graph) -> Option<Vec<Value>> {
        let mut codes = self.codes.clone();
        let mut uses: Vec<Vec<Use>> = self.codes.iter().map(|_| Vec::new()).collect();
        for cell in cells {
            let (items, tail) = cell.item.split_list();
            let mut places: Vec<(usize, usize)> = items.iter().map(|item| self.find(item)).collect::<Option<_>>()?;
            match tail.list_tail().map(|list| &**list) {
                Some(List::Chain(chain)) if Rc::ptr_eq(&chain.links, self) => places.push((chain.top, chain.depth)),
                _ => tail.is_nil().then_some(())?,
            }
            let &(top, depth) = places.first()?;
            let first = self.position(top, depth, graph);
            let is_empty = graph.without(cell.present, first.exists);
            (graph.assume(guard, is_empty) == Condition::FALSE).then_some(())?;
            for (number, &(top, depth)) in places.iter().enumerate() {
                let (is_chain, next) = (number == items.len(), places.get(number + 1).copied());
                uses[top].push(Use { when: cell.present, depth, is_chain });
                if !is_chain && next != Some((top, depth + 1)) {
                    let end = graph.constant(self.codes.len() as i64);
                    let next = next.map_or(end, |(top, depth)| self.position(top, depth, graph).index);
                    let (index, when) = (self.position(top, depth, graph).index, graph.given(cell.present, guard));
                    write(&mut codes, index, when, next, graph);
                }
            }
        }
        uses.iter().enumerate().all(|(top, uses)| self.uses_each_once(top, uses, guard, graph)).then_some(codes)
    }

    fn uses_each_once(&self, top: usize, uses: &[Use], guard: Condition, graph: &mut Graph) -> bool {
        // One depth beyond those that are named stands for all deeper ones, which only chains can hold.
        let deepest = uses.iter().map(|used| used.depth + usize::from(!used.is_chain)).max().unwrap_or(0);
        let (mut is_wrong, mut is_reached) = (Condition::FALSE, self.tops[top]);
        for depth in 0..=deepest {
            let exists = self.position(top, depth, graph).exists;
            let (exists, mut is_used) = (graph.and(self.tops[top], exists), Condition::FALSE);
            for used in uses.iter().filter(|used| used.depth == depth || (used.is_chain && used.depth < depth)) {
                let may_be_used = if used.is_chain { is_reached } else { exists };
                let is_stray =
                    if used.depth == depth { graph.without(used.when, may_be_used) } else { Condition::FALSE };
                let when = graph.and(used.when, exists);
                let is_twice = graph.and(is_used, when);
                is_wrong = graph.any(&[is_wrong, is_stray, is_twice]);
                is_used = graph.or(is_used, when);
            }
            let is_lost = graph.without(exists, is_used);
            (is_wrong, is_reached) = (graph.or(is_wrong, is_lost), exists);
        }
        graph.assume(guard, is_wrong) == Condition::FALSE
    }
}

/// Sets the link of the member at `index`, where `when` holds.
fn write(codes: &mut [Value], index: Value, when: Condition, next: Value, graph: &mut Graph) {
    for (member, code) in (0..).zip(codes) {
        let is_member = graph.inside(index, Range::point(member));
        let is_written = graph.and(when, is_member);
        *code = graph.select(is_written, next, *code);
    }
}

impl Chain {
    pub(super) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.links, &other.links) && (self.top, self.depth) == (other.top, other.depth)
    }

    pub(super) fn longest(&self) -> usize {
        self.links.codes.len().saturating_sub(self.depth)
    }

    pub(super) fn cells(&self, graph: &mut Graph) -> Vec<Cell> {
        let cell = |depth: usize| {
            let Position { item, exists, .. } = self.links.position(self.top, depth, graph);
            Cell::new(exists, Symbol::Scalar(item), graph)
        };
        (self.depth..self.links.codes.len()).map(cell).collect()
    }

    /// The condition that it has an item, which needs no walk to its end.
    pub(super) fn has_items(&self, graph: &mut Graph) -> Condition {
        self.links.position(self.top, self.depth, graph).exists
    }

    pub(super) fn cases(&self, guard: Condition, graph: &mut Graph) -> [(Condition, Symbol); 2] {
        let Position { item, exists, .. } = self.links.position(self.top, self.depth, graph);
        let rest = List::Chain(Self { depth: self.depth + 1, ..self.clone() });
        [
            (graph.assume(guard, exists), cons(Symbol::Scalar(item), rest.into())),
            (graph.deny(guard, exists), Symbol::NIL),
        ]
    }
}
