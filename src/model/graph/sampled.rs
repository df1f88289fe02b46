//! How often a condition holds in some sample states. It only ever informs guesses.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::table::entry;
use super::{Condition, Graph, Node, Value};

/// What values and conditions come to in each sample.
#[derive(Default)]
pub(crate) struct SampledStates {
    count: usize,
    values: FxHashMap<Value, Rc<[i64]>>,
    conditions: FxHashMap<Condition, Rc<[bool]>>,
}

impl SampledStates {
    /// Each sample has a code for each of `fields`.
    pub(crate) fn new(fields: &[Value], samples: &[Vec<i64>]) -> Self {
        let column = |(slot, &field): (usize, &Value)| (field, samples.iter().map(|codes| codes[slot]).collect());
        Self { count: samples.len(), values: fields.iter().enumerate().map(column).collect(), ..Self::default() }
    }

    pub(crate) fn count(&mut self, condition: Condition, graph: &mut Graph) -> usize {
        let known = self.values.len() + self.conditions.len();
        let count = self.truths(condition, graph).iter().filter(|&&holds| holds).count();
        graph.work += (self.values.len() + self.conditions.len() - known) * self.count / 64;
        count
    }

    fn truths(&mut self, condition: Condition, graph: &Graph) -> Rc<[bool]> {
        if let Some(known) = self.conditions.get(&condition) {
            return known.clone();
        }
        let mut truths = vec![condition == Condition::TRUE; self.count];
        if let Some(test) = graph.test(condition) {
            let words = self.words(test.subject, graph);
            for (run, child) in graph.runs(test).into_iter().filter(|run| run.1 != Condition::FALSE) {
                let onward = self.truths(child, graph);
                (0..self.count).for_each(|sample| truths[sample] |= run.holds(words[sample]) & onward[sample]);
            }
        }
        self.conditions.entry(condition).or_insert(truths.into()).clone()
    }

    fn words(&mut self, value: Value, graph: &Graph) -> Rc<[i64]> {
        if let Some(known) = self.values.get(&value) {
            return known.clone();
        }
        let samples = 0..self.count;
        let words: Vec<i64> = match graph.node(value) {
            Node::Constant(_) | Node::Field(_) | Node::Estimate | Node::Turn { .. } => {
                vec![graph.range(value).low; self.count]
            }
            Node::Sum(sum) => sum.terms.iter().fold(vec![sum.offset; self.count], |mut totals, &(term, factor)| {
                let words = self.words(term, graph);
                totals
                    .iter_mut()
                    .zip(&*words)
                    .for_each(|(total, word)| *total = total.wrapping_add(word.wrapping_mul(factor)));
                totals
            }),
            Node::Operation(operator, left, right) => {
                let (left, right) = (self.words(*left, graph), self.words(*right, graph));
                samples.map(|sample| operator.apply(left[sample], right[sample])).collect()
            }
            Node::Lookup { index, first, table } => {
                self.words(*index, graph).iter().map(|&word| entry(table, *first, word)).collect()
            }
            &Node::Select(condition, then, otherwise) => {
                let (truths, then, otherwise) =
                    (self.truths(condition, graph), self.words(then, graph), self.words(otherwise, graph));
                samples.map(|sample| if truths[sample] { then[sample] } else { otherwise[sample] }).collect()
            }
        };
        self.values.entry(value).or_insert(words.into()).clone()
    }
}
