//! The members of a collection, for going between an item and its index, and for finding items that it lacks.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::super::Unfolder;
use super::super::symbol::Symbol;
use super::super::unify::identical;
use super::Cell;
use crate::model::graph::{Bounds, Condition, Graph, Part, Range, Value};
use crate::model::layout::collections::{Collection, Finding, Lesson};
use crate::model::shape::{self, Token};
use crate::term::Term;

/// The most combinations of words, or of the codes of fields, that are tried for one item.
const MOST_TERMS: usize = 1024;
const MOST_STATES: u128 = 1 << 14;

/// Terms, each with the condition that an item is that term.
type Possibilities = Rc<[(Term, Condition)]>;

/// A member's index, and its words.
type Member = (usize, Vec<i64>);
/// An item's shape, and the value in each of its slots.
type Item = (Vec<Token>, Vec<Value>);

#[derive(Debug)]
pub(super) struct Catalogue {
    pub(super) collection: Collection,
    /// A cell for each member.
    pub(super) cells: Vec<Cell>,
    /// For each shape, the members that have it.
    forms: IndexMap<Vec<Token>, Vec<Member>, FxBuildHasher>,
    indices: RefCell<FxHashMap<Item, Value>>,
    /// For an index, the terms outside the catalogue that its item can be, unless they are too many.
    strangers: RefCell<FxHashMap<Value, Option<Possibilities>>>,
    /// Whether a set has been searched for an item that depends on the state.
    pub(super) is_searched: std::cell::Cell<bool>,
}

impl Catalogue {
    pub(super) fn new(collection: &Collection, graph: &mut Graph) -> Self {
        let (mut cells, mut forms) = (Vec::new(), IndexMap::<_, Vec<_>, _>::default());
        for (index, member) in collection.members.iter().enumerate() {
            let (shape, words) = shape::take_apart(member, usize::MAX - 1).expect("there is no limit");
            let slots = words.iter().map(|&word| Symbol::Scalar(graph.constant(word))).collect();
            let item = Symbol::assemble(&shape, slots, graph);
            cells.push(Cell { present: Condition::TRUE, item, known: Some(member.clone()) });
            forms.entry(shape).or_default().push((index, words));
        }
        let (indices, strangers, is_searched) = Default::default();
        Self { collection: collection.clone(), cells, forms, indices, strangers, is_searched }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The member at `index`, if `present` holds: a cell for each shape that it can have.
    pub(super) fn cells_at(&self, index: Value, present: Condition, graph: &mut Graph) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (shape, members) in &self.forms {
            let mut column = |absent: i64, entry: &dyn Fn(&[i64]) -> i64| {
                let mut table = vec![absent; self.len()];
                members.iter().for_each(|(index, words)| table[*index] = entry(words));
                graph.lookup(index, 0, table.into())
            };
            let has_shape = column(0, &|_| 1);
            let first = members[0].1.iter().enumerate();
            let slots = first.map(|(slot, &word)| Symbol::Scalar(column(word, &|words| words[slot]))).collect();
            let (item, has_shape) = (Symbol::assemble(shape, slots, graph), graph.inside(has_shape, Range::point(1)));
            cells.push(Cell::new(graph.and(present, has_shape), item, graph));
        }
        cells
    }

    /// The index of a cell's item, or [`Catalogue::len`] where it is no member.
    pub(super) fn index(&self, cell: &Cell, graph: &mut Graph) -> Value {
        if let Some(term) = &cell.known {
            return graph.constant(self.collection.members.get_index_of(term).unwrap_or(self.len()) as i64);
        }
        let is_plain = |parts: &(_, Vec<Value>), graph: &mut Graph| {
            parts.1.iter().all(|&value| graph.is_box(value) == Condition::FALSE)
        };
        let Some(parts) = cell.item.take_apart(graph).filter(|parts| is_plain(parts, graph)) else {
            let mut index = graph.constant(self.len() as i64);
            for (number, member) in self.cells.iter().enumerate() {
                let (is_member, number) = (identical(&cell.item, &member.item, graph), graph.constant(number as i64));
                index = graph.select(is_member, number, index);
            }
            return index;
        };
        let mut indices = self.indices.borrow_mut();
        *indices.entry(parts).or_insert_with_key(|(shape, values)| self.look_up(shape, values, graph))
    }

    /// Numbers the words of each slot in turn, together with those before it.
    fn look_up(&self, shape: &[Token], values: &[Value], graph: &mut Graph) -> Value {
        let can_match = |words: &[i64]| words.iter().zip(values).all(|(&word, &value)| graph.range(value).holds(word));
        let members: Vec<_> =
            self.forms.get(shape).into_iter().flatten().filter(|member| can_match(&member.1)).collect();
        graph.work += members.len() * values.len() / 4;
        let (mut key, mut keys) = (graph.constant(0), vec![0; members.len()]);
        for (slot, &value) in values.iter().enumerate() {
            if graph.range(key).size() > 4 * members.len() as u128 {
                (key, keys, _) = numbered(key, keys, graph);
            }
            let (number, numbers, count) =
                numbered(value, members.iter().map(|member| member.1[slot]).collect(), graph);
            if graph.as_constant(value).is_none() {
                key = graph.sum([(key, count), (number, 1)], 0);
                keys.iter_mut().zip(numbers).for_each(|(key, number)| *key = *key * count + number);
            }
        }
        graph.translate(
            key,
            keys.into_iter().zip(members.iter().map(|member| member.0 as i64)).collect(),
            self.len() as i64,
        )
    }
}

/// Numbers `words` from 1, leaving 0 for all others: the number of `value`, that of each word, and how many there are.
fn numbered(value: Value, words: Vec<i64>, graph: &mut Graph) -> (Value, Vec<i64>, i64) {
    let numbers: FxHashMap<i64, i64> = words.iter().copied().collect::<BTreeSet<_>>().into_iter().zip(1..).collect();
    let (each, count) = (words.iter().map(|word| numbers[word]).collect(), numbers.len() as i64 + 1);
    (graph.translate(value, numbers, 0), each, count)
}

/// The values in `item` that depend on the state, unless it holds a list or a float that does.
fn unknowns(item: &Symbol, graph: &Graph) -> Option<Vec<Value>> {
    let values = item.take_apart(graph)?.1.into_iter().filter(|&value| graph.as_constant(value).is_none());
    Some(values.collect::<BTreeSet<_>>().into_iter().collect())
}

/// `item` where its `unknowns` are these words.
fn instance(item: &Symbol, unknowns: &[Value], words: &[i64], graph: &mut Graph) -> Option<Term> {
    let known = item.replace(&mut |leaf| match *leaf {
        Symbol::Scalar(value) => Some(Symbol::Scalar(graph.constant(words[unknowns.binary_search(&value).ok()?]))),
        _ => None,
    });
    known.to_term(&[], graph)
}

/// Each way to take one word from each of `choices`.
fn combinations(choices: &[Vec<i64>]) -> impl Iterator<Item = Vec<i64>> {
    (0..choices.iter().map(Vec::len).product()).map(|mut number: usize| {
        let mut pick = |words: &Vec<i64>| {
            let position = number % words.len();
            number /= words.len();
            words[position]
        };
        choices.iter().map(&mut pick).collect()
    })
}

/// The terms that `item` can be and that are `wanted`, if they are few.
pub(super) fn possibilities(item: &Symbol, wanted: impl Fn(&Term) -> bool, graph: &mut Graph) -> Option<Possibilities> {
    let unknowns = unknowns(item, graph)?;
    let words = |&value: &Value| Some(graph.words(value, MOST_TERMS)?.into_iter().collect());
    let choices: Vec<Vec<i64>> = unknowns.iter().map(words).collect::<Option<_>>()?;
    (choices.iter().map(Vec::len).fold(1, usize::saturating_mul) <= MOST_TERMS).then_some(())?;
    let mut found = Vec::new();
    for words in combinations(&choices) {
        let term = instance(item, &unknowns, &words, graph)?;
        if wanted(&term) {
            let is_term = unknowns.iter().zip(words).fold(Condition::TRUE, |all, (&value, word)| {
                let is_word = graph.inside(value, Range::point(word));
                graph.and(all, is_word)
            });
            found.push((term, is_term));
        }
    }
    Some(found.into())
}

impl Unfolder<'_> {
    pub(super) fn learn(&mut self, collection: &Collection, finding: Finding) {
        let lessons = collection.paths.iter().map(|path| Lesson { path: path.clone(), finding: finding.clone() });
        self.lessons.extend(lessons);
    }

    /// The index of a cell that goes into a collection, and the condition that it is present and no member.
    /// What it may then be is noted, for the next layout.
    pub(super) fn admit_item(&mut self, catalogue: &Catalogue, cell: &Cell, guard: Condition) -> (Value, Condition) {
        let index = catalogue.index(cell, self.graph);
        let is_stranger = self.graph.inside(index, Range::point(catalogue.len() as i64));
        let is_stranger = self.graph.and(is_stranger, cell.present);
        let guard = if is_stranger == Condition::FALSE { is_stranger } else { self.graph.assume(guard, cell.present) };
        if self.graph.assume(guard, is_stranger) == Condition::FALSE {
            return (index, Condition::FALSE);
        }
        match self.strangers(catalogue, cell, index, guard) {
            Some(strangers) if strangers.is_empty() => return (index, Condition::FALSE),
            Some(strangers) => {
                strangers.into_iter().for_each(|term| self.learn(&catalogue.collection, Finding::Member(term)))
            }
            None => self.learn(&catalogue.collection, Finding::Unbounded),
        }
        (index, is_stranger)
    }

    /// All terms outside the catalogue that the item is in some state of `guard`, and perhaps others.
    fn strangers(
        &mut self,
        catalogue: &Catalogue,
        cell: &Cell,
        index: Value,
        guard: Condition,
    ) -> Option<BTreeSet<Term>> {
        if let Some(term) = &cell.known {
            return Some([term.clone()].into());
        }
        let is_stranger = |term: &Term| !catalogue.collection.members.contains(term);
        let mut cache = catalogue.strangers.borrow_mut();
        let by_words = match self.graph.as_constant(index) {
            Some(_) => possibilities(&cell.item, is_stranger, self.graph),
            None => cache.entry(index).or_insert_with(|| possibilities(&cell.item, is_stranger, self.graph)).clone(),
        };
        let is_possible = |case: &&(Term, Condition)| self.graph.assume(guard, case.1) != Condition::FALSE;
        let by_words: Option<BTreeSet<Term>> =
            by_words.map(|cases| cases.iter().filter(is_possible).map(|case| case.0.clone()).collect());
        if by_words.as_ref().is_some_and(BTreeSet::is_empty) {
            return by_words;
        }
        let by_states = self.terms_in_states(&cell.item, guard);
        by_states.map(|terms| terms.into_iter().filter(is_stranger).collect()).or(by_words)
    }

    /// What `item` is for each combination of the fields that it reads, but those that plainly miss `guard`. There is
    /// no answer where the fields do not settle it, as in a loop over facts.
    fn terms_in_states(&mut self, item: &Symbol, guard: Condition) -> Option<BTreeSet<Term>> {
        let unknowns = unknowns(item, self.graph)?;
        let slots = self.graph.slots_read(unknowns.iter().copied().map(Part::Value));
        let mut region: Vec<Range> = self.fields.iter().map(|&field| self.graph.range(field)).collect();
        (slots.iter().map(|&slot| region[slot].size()).fold(1, u128::saturating_mul) <= MOST_STATES).then_some(())?;
        let choices: Vec<Vec<i64>> = slots.iter().map(|&slot| (0..=region[slot].high).collect()).collect();
        let mut found = BTreeSet::<Vec<i64>>::new();
        for codes in combinations(&choices) {
            slots.iter().zip(codes).for_each(|(&slot, code)| region[slot] = Range::point(code));
            let mut bounds = Bounds::new(self.graph, &region);
            if bounds.verdict(guard) != Some(false) {
                let word = |&value: &Value| Some(bounds.range(value)).filter(|range| range.size() == 1);
                found.insert(unknowns.iter().map(word).map(|range| Some(range?.low)).collect::<Option<_>>()?);
            }
            self.graph.work += bounds.work() / 2;
        }
        found.iter().map(|words| instance(item, &unknowns, words, self.graph)).collect()
    }
}
