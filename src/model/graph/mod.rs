//! Values and conditions over the fields of an unknown state, hash-consed and simplified as they are built.
//!
//! Every value is one 64-bit word and is defined for every state, so it may be computed before its guard is known.
//! A word holds an integer, an atom (see [`atom_word`]), a box or the bits of a float.

mod array;
mod bounds;
mod boxed;
mod condition;
mod evaluation;
mod integer;
mod operator;
mod reasoning;
mod rewrite;
mod sampled;
mod sum;
mod table;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::boxes::Boxes;
use crate::term::Atom;
pub(crate) use array::{Array, Rows};
pub(crate) use bounds::Bounds;
pub(crate) use condition::{Condition, Test};
pub(crate) use evaluation::{Evaluation, Part};
pub(crate) use operator::{Dictionary, Kind, Operator};
pub(crate) use rewrite::Substitution;
pub(crate) use sampled::SampledStates;
pub(crate) use sum::Sum;

/// The integers that a word may hold. The headroom keeps sums and differences from overflowing.
pub(crate) const INTEGERS: Range = Range { low: -(1 << 61), high: 1 << 61 };
const FIRST_ATOM: i64 = 1 << 62;
pub(crate) const FIRST_BOX: i64 = FIRST_ATOM + (1 << 32);

/// Atoms lie above all integers, so that one comparison of words unifies either.
pub(crate) fn atom_word(atom: Atom) -> i64 {
    FIRST_ATOM + i64::from(atom.index())
}

pub(crate) fn word_atom(word: i64) -> Option<Atom> {
    (FIRST_ATOM..FIRST_BOX).contains(&word).then(|| Atom::from_index((word - FIRST_ATOM) as u32))
}

/// The words from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub(crate) low: i64,
    pub(crate) high: i64,
}

impl Range {
    pub(crate) const ALL: Self = Self { low: i64::MIN, high: i64::MAX };

    pub(crate) fn point(word: i64) -> Self {
        Self { low: word, high: word }
    }

    pub(crate) fn from(low: i64) -> Self {
        Self { low, high: i64::MAX }
    }

    pub(crate) fn up_to(high: i64) -> Self {
        Self { low: i64::MIN, high }
    }

    /// The least range that holds `words`; where one is too large for a word, the computation wraps to any.
    pub(crate) fn around(words: impl IntoIterator<Item = i128>) -> Self {
        let (low, high) =
            words.into_iter().fold((i128::MAX, i128::MIN), |(low, high), word| (low.min(word), high.max(word)));
        match (i64::try_from(low), i64::try_from(high)) {
            (Ok(low), Ok(high)) => Self { low, high },
            _ => Self::ALL,
        }
    }

    pub(crate) fn size(self) -> u128 {
        (i128::from(self.high) - i128::from(self.low) + 1) as u128
    }

    pub(crate) fn holds(self, word: i64) -> bool {
        (self.low..=self.high).contains(&word)
    }

    pub(crate) fn within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub(crate) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The words of both, if there are any.
    pub(crate) fn meet(self, other: Self) -> Option<Self> {
        Some(Self { low: self.low.max(other.low), high: self.high.min(other.high) })
            .filter(|both| both.low <= both.high)
    }

    /// The largest absolute value.
    pub(crate) fn magnitude(self) -> i128 {
        i128::from(self.low).abs().max(i128::from(self.high).abs())
    }
}

/// A node of a [`Graph`]. A value is always numbered after those it is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Value(u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(i64),
    /// The code in a field of the packed state.
    Field(usize),
    /// The heuristic's estimate for the state, which the search already has.
    Estimate,
    /// The counter of a loop, from 0 to below `count`. Neighbouring rules whose guards depend on it are run together,
    /// once for each turn. No guard depends on two, and `number` tells loops apart.
    Turn {
        count: Value,
        number: u32,
    },
    Sum(Sum),
    Operation(Operator, Value, Value),
    /// `table[index - first]`.
    Lookup {
        index: Value,
        first: i64,
        table: Arc<[i64]>,
    },
    Select(Condition, Value, Value),
}

#[derive(Clone)]
pub(crate) struct Graph {
    nodes: IndexMap<Node, Range, FxBuildHasher>,
    tests: IndexSet<Test, FxBuildHasher>,
    results: FxHashMap<(condition::Connective, Condition, Condition), Condition>,
    knowledge: reasoning::Knowledge,
    /// The steps left to the operation on conditions that is under way.
    allowance: usize,
    /// Effort spent, which stands in for time so that the same rules compile on every machine.
    pub(crate) work: usize,
    /// The layout's, and those that the rules can make.
    pub(crate) boxes: Boxes,
}

impl Graph {
    pub(crate) fn new(boxes: Boxes) -> Self {
        Self {
            nodes: IndexMap::default(),
            tests: IndexSet::default(),
            results: FxHashMap::default(),
            knowledge: reasoning::Knowledge::default(),
            allowance: 0,
            work: 0,
            boxes,
        }
    }

    /// Drops the results that were kept to speed up building, and counts work from 0 again.
    pub(crate) fn settle(&mut self) {
        self.results = FxHashMap::default();
        self.knowledge.forget_results();
        self.work = 0;
    }

    pub(crate) fn node(&self, value: Value) -> &Node {
        self.nodes.get_index(value.0 as usize).expect("values come from this graph").0
    }

    /// What `value` can be in any state, whatever guards it.
    pub(crate) fn range(&self, value: Value) -> Range {
        self.nodes[value.0 as usize]
    }

    pub(crate) fn add_node(&mut self, node: Node, range: Range) -> Value {
        self.work += 1;
        let node = if range.low == range.high { Node::Constant(range.low) } else { node };
        let entry = self.nodes.entry(node);
        let value = Value(entry.index() as u32);
        entry.or_insert(range);
        value
    }

    pub(crate) fn constant(&mut self, word: i64) -> Value {
        self.add_node(Node::Constant(word), Range::point(word))
    }

    pub(crate) fn as_constant(&self, value: Value) -> Option<i64> {
        let range = self.range(value);
        (range.low == range.high).then_some(range.low)
    }

    pub(crate) fn operate(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        if let Some(value) = self.tabulate_pair(left, right, |left, right| operator.apply(left, right)) {
            return value;
        }
        let range = operator.range(self.range(left), self.range(right));
        self.add_node(Node::Operation(operator, left, right), range)
    }

    pub(crate) fn select(&mut self, condition: Condition, then: Value, otherwise: Value) -> Value {
        if condition == Condition::TRUE || then == otherwise {
            return then;
        }
        if condition == Condition::FALSE {
            return otherwise;
        }
        if let Some(value) = self.tabulate_select(condition, then, otherwise) {
            return value;
        }
        self.factor_select(condition, then, otherwise).unwrap_or_else(|| self.plain_select(condition, then, otherwise))
    }

    fn plain_select(&mut self, condition: Condition, then: Value, otherwise: Value) -> Value {
        let range = self.range(then).join(self.range(otherwise));
        self.add_node(Node::Select(condition, then, otherwise), range)
    }
}
