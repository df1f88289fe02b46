//! Any function of one small value is a table, however it was written.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::operator::Dictionary;
use super::{Condition, Graph, Node, Operator, Range, Sum, Value};

/// Functions of a value with at most this many words are tabulated.
const SMALL: u128 = 256;
/// The longest table that stands in for a dictionary.
const DENSE: u128 = 1 << 22;

impl Graph {
    /// The small value that `value`, which is no sum, is a function of.
    pub(super) fn base(&self, value: Value) -> Option<Value> {
        let is_small = |value| (2..=SMALL).contains(&self.range(value).size());
        match *self.node(value) {
            Node::Lookup { index, .. } if is_small(index) => Some(index),
            _ => is_small(value).then_some(value),
        }
    }

    /// What `value` is for each word of `base`. It is a constant, `base`, or a lookup by it.
    pub(super) fn column(&self, value: Value, base: Value) -> Vec<i64> {
        let Range { low, high } = self.range(base);
        match self.node(value) {
            _ if value == base => (low..=high).collect(),
            Node::Lookup { first, table, .. } => (low..=high).map(|word| entry(table, *first, word)).collect(),
            _ => vec![self.range(value).low; self.range(base).size() as usize],
        }
    }

    /// `value` as a base and what it is for each word of that base.
    pub(crate) fn view(&mut self, value: Value) -> Option<(Value, Vec<i64>)> {
        let (core, factor, offset) = self.split(value);
        let base = self.base(core)?;
        let mut column = self.column(core, base);
        self.work += column.len() / 16;
        for word in &mut column {
            *word = word.wrapping_mul(factor).wrapping_add(offset);
        }
        Some((base, column))
    }

    /// The value that is `table[n]` at the nth word of `base`.
    pub(crate) fn tabulate(&mut self, base: Value, table: Vec<i64>) -> Value {
        self.work += table.len() / 16;
        let first = self.range(base).low;
        let range = Range::around(table.iter().map(|&word| word.into()));
        let step = table.get(1).map_or(0, |second| second.wrapping_sub(table[0]));
        if table.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step)) {
            let mut offset = table[0].wrapping_sub(first.wrapping_mul(step));
            let terms = self.flatten([(base, step)], &mut offset);
            let line = self.plain_sum(Sum { terms, offset });
            if self.range(line) == range {
                return line;
            }
        }
        self.add_node(Node::Lookup { index: base, first, table: table.into() }, range)
    }

    /// `table[index - first]`, for an `index` that is within the table wherever the result matters.
    pub(crate) fn lookup(&mut self, index: Value, first: i64, table: Arc<[i64]>) -> Value {
        if let Some(value) = self.map(index, &|word| entry(&table, first, word)) {
            return value;
        }
        if self.range(index) == (Range { low: first, high: first + table.len() as i64 - 1 }) {
            return self.tabulate(index, table.to_vec());
        }
        self.work += table.len() / 16;
        let range = Range::around(table.iter().map(|&word| word.into()));
        self.add_node(Node::Lookup { index, first, table }, range)
    }

    fn columns<const COUNT: usize>(&mut self, values: [Value; COUNT]) -> Option<(Option<Value>, [Vec<i64>; COUNT])> {
        let mut shared = None;
        let mut columns = values.map(|value| vec![self.range(value).low]);
        for (value, column) in values.into_iter().zip(&mut columns) {
            if self.as_constant(value).is_none() {
                let (base, words) = self.view(value)?;
                *column = (*shared.get_or_insert(base) == base).then_some(words)?;
            }
        }
        let length = columns.iter().map(Vec::len).max().unwrap_or(1);
        for column in &mut columns {
            column.resize(length, column[0]);
        }
        Some((shared, columns))
    }

    pub(super) fn tabulate_pair(
        &mut self,
        left: Value,
        right: Value,
        function: impl Fn(i64, i64) -> i64,
    ) -> Option<Value> {
        let (base, [lefts, rights]) = self.columns([left, right])?;
        let table: Vec<i64> = lefts.into_iter().zip(rights).map(|(left, right)| function(left, right)).collect();
        Some(match base {
            Some(base) => self.tabulate(base, table),
            None => self.constant(table[0]),
        })
    }

    pub(super) fn tabulate_select(&mut self, condition: Condition, then: Value, otherwise: Value) -> Option<Value> {
        let test = self.test(condition).filter(|test| test.is_leaf())?.clone();
        let (base, [subjects, thens, others]) = self.columns([test.subject, then, otherwise])?;
        let rows = subjects.into_iter().zip(thens.into_iter().zip(others));
        let table = rows.map(|(word, (then, other))| if test.follow(word) == Condition::TRUE { then } else { other });
        Some(self.tabulate(base?, table.collect()))
    }

    /// `function` of `value`, where that is made of tables and choices between them.
    pub(crate) fn map(&mut self, value: Value, function: &dyn Fn(i64) -> i64) -> Option<Value> {
        self.map_shared(value, function, &mut FxHashMap::default())
    }

    fn map_shared(
        &mut self,
        value: Value,
        function: &dyn Fn(i64) -> i64,
        done: &mut FxHashMap<Value, Value>,
    ) -> Option<Value> {
        if let Some(&mapped) = done.get(&value) {
            return Some(mapped);
        }
        let mapped = match (self.tabulate_pair(value, value, |word, _| function(word)), self.node(value).clone()) {
            (Some(mapped), _) => mapped,
            (None, Node::Select(condition, then, otherwise)) => {
                let then = self.map_shared(then, function, done)?;
                let otherwise = self.map_shared(otherwise, function, done)?;
                self.select(condition, then, otherwise)
            }
            (None, Node::Lookup { index, first, table }) => {
                self.lookup(index, first, table.iter().map(|&word| function(word)).collect())
            }
            _ => return None,
        };
        done.insert(value, mapped);
        Some(mapped)
    }

    /// The entry for `value` in `dictionary`, or else `absent`.
    pub(crate) fn translate(&mut self, value: Value, dictionary: FxHashMap<i64, i64>, absent: i64) -> Value {
        let find = |word| dictionary.get(&word).copied().unwrap_or(absent);
        if let Some(mapped) = self.map(value, &find) {
            return mapped;
        }
        // One more entry at each end takes the words that lie outside.
        let keys = Range::around(dictionary.keys().flat_map(|&key| [i128::from(key) - 1, i128::from(key) + 1]));
        if keys.size() <= DENSE.min(dictionary.len() as u128 * 64 + 4096) {
            let index = self.clamp(value, keys);
            let Range { low, high } = self.range(index);
            return self.lookup(index, low, (low..=high).map(find).collect());
        }
        self.work += dictionary.len();
        let absent = self.constant(absent);
        self.operate(Operator::Find(Dictionary::new(dictionary)), value, absent)
    }

    /// A set that holds every word that `value` can be, where one of at most `limit` words is known.
    pub(crate) fn words(&mut self, value: Value, limit: usize) -> Option<BTreeSet<i64>> {
        let (mut words, mut pending, mut seen) = (BTreeSet::new(), vec![value], FxHashSet::default());
        while let Some(value) = pending.pop() {
            let range = self.range(value);
            match self.node(value).clone() {
                _ if !seen.insert(value) => {}
                Node::Select(_, then, otherwise) => pending.extend([then, otherwise]),
                Node::Lookup { table, .. } => words.extend(table.iter()),
                _ if range.size() <= limit as u128 && range.size() > SMALL || range.size() == 1 => {
                    words.extend(range.low..=range.high);
                }
                _ => words.extend(self.view(value)?.1),
            }
        }
        self.work += seen.len();
        (words.len() <= limit).then_some(words)
    }
}

/// Outside the table any entry will do, as it does in compiled code.
pub(super) fn entry(table: &[i64], first: i64, word: i64) -> i64 {
    table.get(word.wrapping_sub(first) as usize).copied().unwrap_or(table[0])
}
