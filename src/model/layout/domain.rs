//! The words that a slot may hold, and their codes.

use std::sync::Arc;

use crate::model::graph::{Condition, Graph, INTEGERS, Range, Value, word_atom};

/// Past this many atoms, as where the states are the nodes of a large graph, codes follow the order of the words.
const MOST_NAMED: usize = 4096;

/// A run of integers, coded from 0, and after them some atoms and boxes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Domain {
    first_integer: i64,
    integer_count: i64,
    /// Their words. Atoms are in the order of their names, so that codes do not depend on which was read first.
    atoms: Arc<[i64]>,
    /// Each of those words with its code, in the order of the words.
    codes_of_atoms: Arc<[(i64, i64)]>,
}

impl Domain {
    pub(super) fn new(first_integer: i64, integer_count: i64, mut atoms: Vec<i64>) -> Self {
        if atoms.len() > MOST_NAMED {
            atoms.sort_unstable();
        } else {
            atoms.sort_by_cached_key(|&word| word_atom(word).map(|atom| atom.name()).ok_or(word));
        }
        let mut codes_of_atoms: Vec<(i64, i64)> = atoms.iter().copied().zip(integer_count..).collect();
        codes_of_atoms.sort_unstable();
        Self { first_integer, integer_count, atoms: atoms.into(), codes_of_atoms: codes_of_atoms.into() }
    }

    /// The word of code 0, where the words are integers alone.
    pub(crate) fn first_of_integers(&self) -> Option<i64> {
        self.atoms.is_empty().then_some(self.first_integer)
    }

    /// How many of the first codes stand for integers.
    pub(crate) fn integer_count(&self) -> i64 {
        self.integer_count
    }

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

    /// The words of the atoms, where they are many and leave no gap. Their codes then need no table.
    fn run_of_atoms(&self) -> Option<Range> {
        let run = Range { low: *self.atoms.first()?, high: *self.atoms.last()? };
        (self.atoms.len() > MOST_NAMED && run.size() == self.atoms.len() as u128).then_some(run)
    }

    pub(crate) fn code(&self, word: i64) -> Option<i64> {
        if self.integers().holds(word) {
            return Some(word - self.first_integer);
        }
        Some(self.codes_of_atoms[self.codes_of_atoms.binary_search_by_key(&word, |entry| entry.0).ok()?].1)
    }

    pub(crate) fn word(&self, code: i64) -> i64 {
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
        let atom = match self.run_of_atoms() {
            Some(run) => graph.offset(code, run.low - self.integer_count),
            None => graph.lookup(code, self.integer_count, self.atoms.clone()),
        };
        let is_integer = graph.inside(code, Range::up_to(self.integer_count - 1));
        graph.select(is_integer, integer, atom)
    }

    /// The code for `word`, and the condition that it has one.
    pub(crate) fn encode(&self, word: Value, graph: &mut Graph) -> (Value, Condition) {
        let code = if self.atoms.is_empty() && graph.range(word).within(INTEGERS) {
            graph.offset(word, -self.first_integer)
        } else if let Some(run) = self.run_of_atoms() {
            let (integer, is_integer) = (graph.offset(word, -self.first_integer), graph.inside(word, self.integers()));
            let (atom, is_atom) = (graph.offset(word, self.integer_count - run.low), graph.inside(word, run));
            return (graph.select(is_integer, integer, atom), graph.or(is_integer, is_atom));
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
