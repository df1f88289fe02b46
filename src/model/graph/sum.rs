//! Linear forms, in which what two values have in common cancels.

use std::collections::BTreeMap;

use super::{Condition, Graph, Node, Range, Value};

/// `offset` plus each value times its factor, in wrapping arithmetic. The values are in order, and none is a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sum {
    pub(crate) terms: Vec<(Value, i64)>,
    pub(crate) offset: i64,
}

/// Keeps atoms and the bits of floats out of rewrites that pay only for counts.
const COUNTS: Range = Range { low: -(1 << 48), high: 1 << 48 };

impl Graph {
    pub(crate) fn as_sum(&self, value: Value) -> Sum {
        match self.node(value) {
            Node::Sum(sum) => sum.clone(),
            &Node::Constant(offset) => Sum { terms: Vec::new(), offset },
            _ => Sum { terms: vec![(value, 1)], offset: 0 },
        }
    }

    pub(crate) fn add(&mut self, left: Value, right: Value) -> Value {
        self.sum([(left, 1), (right, 1)], 0)
    }

    pub(crate) fn subtract(&mut self, left: Value, right: Value) -> Value {
        self.sum([(left, 1), (right, -1)], 0)
    }

    pub(crate) fn offset(&mut self, value: Value, offset: i64) -> Value {
        self.sum([(value, 1)], offset)
    }

    /// Terms that are functions of the same small value become one table.
    pub(crate) fn sum(&mut self, terms: impl IntoIterator<Item = (Value, i64)>, mut offset: i64) -> Value {
        let mut by_base = BTreeMap::<Value, Vec<(Value, i64)>>::new();
        for ((value, factor), base) in
            self.flatten(terms, &mut offset).into_iter().map(|term| (term, self.base(term.0)))
        {
            by_base.entry(base.unwrap_or(value)).or_default().push((value, factor));
        }
        let alone = by_base.len() == 1;
        let mut terms = Vec::new();
        for (base, group) in by_base {
            let is_plain =
                matches!(group[..], [(value, factor)] if value == base || (factor == 1 && (!alone || offset == 0)));
            if is_plain {
                terms.extend(group);
                continue;
            }
            let mut table = vec![if alone { std::mem::take(&mut offset) } else { 0 }; self.range(base).size() as usize];
            for (value, factor) in group {
                for (entry, word) in table.iter_mut().zip(self.column(value, base)) {
                    *entry = entry.wrapping_add(word.wrapping_mul(factor));
                }
            }
            terms.push((self.tabulate(base, table), 1));
        }
        let terms = self.flatten(terms, &mut offset);
        self.plain_sum(Sum { terms, offset })
    }

    pub(super) fn flatten(&self, terms: impl IntoIterator<Item = (Value, i64)>, offset: &mut i64) -> Vec<(Value, i64)> {
        let mut factors = BTreeMap::<Value, i64>::new();
        for (value, scale) in terms {
            let sum = self.as_sum(value);
            *offset = offset.wrapping_add(sum.offset.wrapping_mul(scale));
            for (term, factor) in sum.terms {
                let total = factors.entry(term).or_default();
                *total = total.wrapping_add(factor.wrapping_mul(scale));
            }
        }
        factors.into_iter().filter(|&(_, factor)| factor != 0).collect()
    }

    pub(super) fn plain_sum(&mut self, sum: Sum) -> Value {
        if let ([(value, 1)], 0) = (&sum.terms[..], sum.offset) {
            return *value;
        }
        self.work += sum.terms.len();
        let (mut low, mut high) = (i128::from(sum.offset), i128::from(sum.offset));
        for &(value, factor) in &sum.terms {
            let range = self.range(value);
            let ends = [range.low, range.high].map(|end| i128::from(end) * i128::from(factor));
            // Only a sum that wraps anyway comes near these bounds.
            low = low.saturating_add(ends[0].min(ends[1]).clamp(-(1 << 100), 1 << 90));
            high = high.saturating_add(ends[0].max(ends[1]).clamp(-(1 << 90), 1 << 100));
        }
        self.add_node(Node::Sum(sum), Range::around([low, high]))
    }

    /// `value` as `factor * core + offset`, so that `X - 1`, `X + 2` and `3 - X` are all about `X`.
    pub(super) fn split(&mut self, value: Value) -> (Value, i64, i64) {
        let Node::Sum(sum) = self.node(value) else { return (value, 1, 0) };
        let Sum { mut terms, offset } = sum.clone();
        let factor = if terms.len() == 1 { terms[0].1 } else { terms[0].1.signum() };
        for term in &mut terms {
            term.1 = term.1.wrapping_div(factor);
        }
        let core = self.plain_sum(Sum { terms, offset: 0 });
        if [value, core].iter().any(|&part| self.range(part) == Range::ALL) {
            (value, 1, 0)
        } else {
            (core, factor, offset)
        }
    }

    /// A choice between two running totals as their common part plus a choice, which keeps an accumulator linear.
    pub(super) fn factor_select(&mut self, condition: Condition, then: Value, otherwise: Value) -> Option<Value> {
        if !self.range(then).join(self.range(otherwise)).within(COUNTS) {
            return None;
        }
        let (then_terms, other_terms) = (self.as_sum(then).terms.len(), self.as_sum(otherwise).terms.len());
        if then_terms == 0 || other_terms == 0 {
            return None;
        }
        let then_is_base = then_terms < other_terms;
        let (base, larger) = if then_is_base { (then, otherwise) } else { (otherwise, then) };
        let gain = self.subtract(larger, base);
        let gain_terms = self.as_sum(gain).terms.len();
        if gain_terms > 0 && gain_terms + 2 > then_terms + other_terms {
            return None;
        }
        let zero = self.constant(0);
        let choice = if then_is_base { self.select(condition, zero, gain) } else { self.select(condition, gain, zero) };
        Some(self.add(base, choice))
    }
}
