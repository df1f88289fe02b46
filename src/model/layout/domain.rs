//! The words that a slot may hold, and their codes.

use crate::model::graph::{Condition, Graph, INTEGERS, Range, Value};

/// A run of integers, coded from 0, and after them some atoms and boxes.
#[derive(Clone, Debug)]
pub(crate) struct Domain {
    pub(super) first_integer: i64,
    pub(super) integer_count: i64,
    /// Their words, in order.
    pub(super) atoms: Vec<i64>,
}

impl Domain {
    /// Every code.
    pub(crate) fn codes(&self) -> Range {
        Range { low: 0, high: self.integer_count + self.atoms.len() as i64 - 1 }
    }

    pub(super) fn bits(&self) -> u32 {
        i64::BITS - self.codes().high.leading_zeros()
    }

    fn integers(&self) -> Range {
        Range { low: self.first_integer, high: self.first_integer + self.integer_count - 1 }
    }

    pub(super) fn code(&self, word: i64) -> Option<i64> {
        if self.integers().holds(word) {
            return Some(word - self.first_integer);
        }
        Some(self.integer_count + self.atoms.binary_search(&word).ok()? as i64)
    }

    pub(super) fn word(&self, code: i64) -> i64 {
        if code < self.integer_count {
            self.first_integer + code
        } else {
            self.atoms[(code - self.integer_count) as usize]
        }
    }

    pub(crate) fn decode(&self, code: Value, graph: &mut Graph) -> Value {
        let integer = graph.offset(code, self.first_integer);
        if self.atoms.is_empty() {
            return integer;
        }
        let atom = graph.lookup(code, self.integer_count, self.atoms.as_slice().into());
        let is_integer = graph.inside(code, Range::up_to(self.integer_count - 1));
        graph.select(is_integer, integer, atom)
    }

    /// The code for `word`, and the condition that it has one.
    pub(crate) fn encode(&self, word: Value, graph: &mut Graph) -> (Value, Condition) {
        let code = if self.atoms.is_empty() && graph.range(word).within(INTEGERS) {
            graph.offset(word, -self.first_integer)
        } else if let Some(code) = graph.map(word, &|word| self.code(word).unwrap_or(-1)) {
            code
        } else {
            let atom = graph.translate(word, self.atoms.iter().copied().zip(self.integer_count..).collect(), -1);
            let (integer, is_integer) = (graph.offset(word, -self.first_integer), graph.inside(word, self.integers()));
            graph.select(is_integer, integer, atom)
        };
        (code, graph.inside(code, self.codes()))
    }
}
