//! Interval arithmetic: what values and conditions can be over a region of states, given as a range for each field.
//!
//! With `X` in 0..=9, `X + 3` is in 3..=12, so `X + 3 < 20` holds in the whole region and `X + 3 < 5` is undecided.
//! Bounds are never too narrow, and they are exact once every field that matters has one code.

use rustc_hash::FxHashMap;

use super::table::entry;
use super::{Condition, Graph, Node, Operator, Part, Range, Value};

/// A lookup is bounded by its entries where its index has at most this many words.
const LONGEST_SCAN: u128 = 256;

pub(crate) struct Bounds<'a> {
    graph: &'a Graph,
    region: &'a [Range],
    ranges: FxHashMap<Value, Range>,
    verdicts: FxHashMap<Condition, Option<bool>>,
}

impl<'a> Bounds<'a> {
    pub(crate) fn new(graph: &'a Graph, region: &'a [Range]) -> Self {
        Self { graph, region, ranges: FxHashMap::default(), verdicts: FxHashMap::default() }
    }

    /// How many values and conditions have been bounded.
    pub(crate) fn work(&self) -> usize {
        self.ranges.len() + self.verdicts.len()
    }

    /// Whether `condition` holds, where that is the same in the whole region.
    pub(crate) fn verdict(&mut self, condition: Condition) -> Option<bool> {
        if self.graph.test(condition).is_none() {
            return Some(condition == Condition::TRUE);
        }
        if let Some(&known) = self.verdicts.get(&condition) {
            return known;
        }
        let ways = self.open_ways(condition);
        let first = self.verdict(ways[0].1);
        let verdict = first.filter(|_| ways[1..].iter().all(|&(_, child)| self.verdict(child) == first));
        self.verdicts.insert(condition, verdict);
        verdict
    }

    /// A slot and a code after which to split the region, so that the undecided `part` comes nearer to being decided.
    pub(crate) fn split(&mut self, part: Part) -> Option<(usize, i64)> {
        let graph = self.graph;
        match part {
            Part::Condition(condition) => {
                let (subject, ways) = (graph.test(condition)?.subject, self.open_ways(condition));
                match (&ways[..], graph.node(subject)) {
                    ([(_, only)], _) => self.split(Part::Condition(*only)),
                    ([(first, _), ..], &Node::Field(slot)) => Some((slot, first.high)),
                    _ => self.split(Part::Value(subject)),
                }
            }
            Part::Value(value) => match *graph.node(value) {
                Node::Field(slot) => Some((slot, self.region[slot].low.midpoint(self.region[slot].high - 1))),
                Node::Select(condition, then, otherwise) => match self.verdict(condition) {
                    Some(holds) => self.split(Part::Value(if holds { then } else { otherwise })),
                    None => self.split(Part::Condition(condition)),
                },
                _ => {
                    let width = |part: Part| match part {
                        Part::Value(value) => Some((self.range(value).size(), part)),
                        Part::Condition(_) => None,
                    };
                    let (size, widest) = graph.parts(part).into_iter().filter_map(width).max_by_key(|part| part.0)?;
                    if size > 1 { self.split(widest) } else { None }
                }
            },
        }
    }

    /// The runs of a test that its subject can fall in. There is at least one.
    fn open_ways(&mut self, condition: Condition) -> Vec<(Range, Condition)> {
        let test = self.graph.test(condition).expect("only a test has ways");
        let words = self.range(test.subject);
        test.ways_within(words)
    }

    pub(crate) fn range(&mut self, value: Value) -> Range {
        if let Some(&known) = self.ranges.get(&value) {
            return known;
        }
        let graph = self.graph;
        let range = match *graph.node(value) {
            Node::Field(slot) => self.region[slot],
            Node::Estimate | Node::Turn { .. } => graph.range(value),
            _ => {
                let only_word = |part| match self.range(part) {
                    Range { low, high } if low == high => Ok(low),
                    _ => Err(()),
                };
                match graph.compute(value, only_word) {
                    Ok(word) => Range::point(word),
                    Err(()) => self.hull(value).meet(graph.range(value)).unwrap_or(graph.range(value)),
                }
            }
        };
        self.ranges.insert(value, range);
        range
    }

    /// A range for a value that has a part with several words.
    fn hull(&mut self, value: Value) -> Range {
        let graph = self.graph;
        match graph.node(value) {
            Node::Sum(sum) => {
                let (mut low, mut high) = (i128::from(sum.offset), i128::from(sum.offset));
                for &(term, factor) in &sum.terms {
                    let range = self.range(term);
                    let ends = [range.low, range.high].map(|end| i128::from(end) * i128::from(factor));
                    match (low.checked_add(ends[0].min(ends[1])), high.checked_add(ends[0].max(ends[1]))) {
                        (Some(lower), Some(higher)) => (low, high) = (lower, higher),
                        _ => return Range::ALL,
                    }
                }
                Range::around([low, high])
            }
            Node::Operation(operator, left, right) if !operator.is_call() => {
                let (left, right) = (self.range(*left), self.range(*right));
                let is_in_one_period = left.low >= 0
                    && right.size() == 1
                    && right.low > 0
                    && left.low / right.low == left.high / right.low;
                if *operator == Operator::Remainder && is_in_one_period {
                    Range { low: left.low % right.low, high: left.high % right.low }
                } else {
                    operator.range(left, right)
                }
            }
            Node::Lookup { index, first, table } => match self.range(*index) {
                indices if indices.size() > LONGEST_SCAN => Range::ALL,
                Range { low, high } => Range::around((low..=high).map(|word| entry(table, *first, word).into())),
            },
            &Node::Select(condition, then, otherwise) => match self.verdict(condition) {
                Some(holds) => self.range(if holds { then } else { otherwise }),
                None => self.range(then).join(self.range(otherwise)),
            },
            _ => Range::ALL,
        }
    }
}
