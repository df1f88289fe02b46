//! Rewrites of finished values: other values in place of fields, and searches for a place spread into sums.

use rustc_hash::FxHashMap;

use super::{Condition, Graph, Node, Range, Value};

/// Replacements for values, which grow to hold all that has been rewritten with them.
#[derive(Default)]
pub(crate) struct Substitution {
    values: FxHashMap<Value, Value>,
    conditions: FxHashMap<Condition, Condition>,
}

impl FromIterator<(Value, Value)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Value, Value)>>(pairs: I) -> Self {
        Self { values: pairs.into_iter().collect(), conditions: FxHashMap::default() }
    }
}

impl Graph {
    /// Each replacement must stay within the range of the value it replaces.
    pub(crate) fn substitute(&mut self, value: Value, substitution: &mut Substitution) -> Value {
        if let Some(&done) = substitution.values.get(&value) {
            return done;
        }
        let result = match self.node(value).clone() {
            Node::Constant(_) | Node::Field(_) | Node::Estimate | Node::Turn { .. } => value,
            Node::Sum(mut sum) => {
                for term in &mut sum.terms {
                    term.0 = self.substitute(term.0, substitution);
                }
                self.sum(sum.terms, sum.offset)
            }
            Node::Operation(operator, left, right) => {
                let [left, right] = [left, right].map(|operand| self.substitute(operand, substitution));
                self.operate(operator, left, right)
            }
            Node::Lookup { index, first, table } => {
                let replaced = self.substitute(index, substitution);
                if replaced == index { value } else { self.lookup(replaced, first, table) }
            }
            Node::Select(condition, then, otherwise) => {
                let condition = self.substitute_condition(condition, substitution);
                let [then, otherwise] = [then, otherwise].map(|arm| self.substitute(arm, substitution));
                self.select(condition, then, otherwise)
            }
        };
        substitution.values.insert(value, result);
        result
    }

    pub(crate) fn substitute_condition(&mut self, condition: Condition, substitution: &mut Substitution) -> Condition {
        let Some(test) = self.test(condition) else { return condition };
        if let Some(&done) = substitution.conditions.get(&condition) {
            return done;
        }
        let (subject, runs) = (test.subject, self.runs(test));
        let subject = self.substitute(subject, substitution);
        let mut result = Condition::FALSE;
        for (run, child) in runs.into_iter().filter(|run| run.1 != Condition::FALSE) {
            let (here, child) = (self.inside(subject, run), self.substitute_condition(child, substitution));
            let both = self.and(here, child);
            result = self.or(result, both);
        }
        substitution.conditions.insert(condition, result);
        result
    }

    /// `total` with each term that depends on where some code lies turned into one table for each field. A move then
    /// changes only the terms of the fields it touches.
    pub(crate) fn spread(&mut self, total: Value) -> Value {
        let sum = self.as_sum(total);
        let mut terms = Vec::new();
        for (term, factor) in sum.terms {
            terms.push((self.spread_term(term).unwrap_or(term), factor));
        }
        self.sum(terms, sum.offset)
    }

    fn spread_term(&mut self, term: Value) -> Option<Value> {
        let (base, column) = self.view(term)?;
        let low = self.range(base).low;
        let (mut rest, mut offset, mut cases, mut covered) = (base, 0_i64, Vec::new(), Condition::FALSE);
        let last = loop {
            if let Some(word) = self.as_constant(rest) {
                break word.checked_add(offset)?;
            }
            // A place that is counted on the way out of a recursion has 1 added at each level.
            if let (core, 1, added) = self.split(rest) {
                (rest, offset) = (core, offset.checked_add(added)?);
            }
            let (condition, word, otherwise) = self.first_case(rest)?;
            if !self.test(condition)?.is_leaf() || !self.are_exclusive(covered, condition) {
                return None;
            }
            covered = self.or(covered, condition);
            cases.push((condition, word.checked_add(offset)?));
            rest = otherwise;
        };
        let entry = |word: i64| column.get(word.wrapping_sub(low) as usize).copied();
        let (default, zero) = (entry(last)?, self.constant(0));
        let mut terms = Vec::new();
        for (condition, word) in cases {
            let gain = self.constant(entry(word)?.wrapping_sub(default));
            terms.push((self.select(condition, gain, zero), 1));
        }
        Some(self.sum(terms, default))
    }

    /// `value` as a word that it is under some condition, and what it is otherwise.
    fn first_case(&mut self, value: Value) -> Option<(Condition, i64, Value)> {
        if let Node::Select(condition, then, otherwise) = *self.node(value) {
            return Some((condition, self.as_constant(then)?, otherwise));
        }
        // The last two places differ in one field only, so their choice is already a table.
        let words = self.words(value, 2)?;
        let (first, last) = (*words.first()?, *words.last()?);
        [(first, last), (last, first)].into_iter().find_map(|(word, other)| {
            let condition = self.inside(value, Range::point(word));
            (!self.pins(condition).is_empty()).then(|| (condition, word, self.constant(other)))
        })
    }
}
