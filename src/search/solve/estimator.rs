//! A derived heuristic: the largest of some sums of table entries, and of what a relation gives.

use std::sync::Arc;

use super::PatternTable;
use super::pattern_table::DEAD;
use crate::analysis::abstraction::Charges;
use crate::analysis::pieces::Pieces;
use crate::analysis::relation::Relation;
use crate::analysis::symmetry::FactMap;

/// The estimate for a state that is proved to have no path to a goal.
pub(crate) const DEAD_END: u64 = 1 << 60;

/// Another estimate for a plain state, which comes from outside and may not be shared between threads.
pub(crate) type Hint<'a> = &'a mut dyn FnMut(&[u8]) -> u64;

/// A table as seen through a map of the facts.
#[derive(Clone)]
pub(super) struct Reading {
    pub(super) table: Arc<PatternTable>,
    /// By the number of a fact. The entry for a state is at the sum over its facts.
    pub(super) weights: Vec<u32>,
}

/// Readings whose entries may be added.
#[derive(Clone)]
pub(crate) struct View {
    pub(super) readings: Vec<Reading>,
}

impl View {
    pub(crate) fn new(pieces: &Pieces, tables: &[Arc<PatternTable>], through: &FactMap) -> Self {
        let reading = |table: &Arc<PatternTable>| {
            let (mut weights, mut stride) = (vec![0; through.len()], 1);
            for facts in table.pieces.iter().map(|&piece| &pieces.values[piece]) {
                for (value, &fact) in facts.iter().enumerate() {
                    weights[pieces.numbering.of(fact)] = (value * stride) as u32;
                }
                stride *= facts.len();
            }
            Reading { table: table.clone(), weights: through.iter().map(|&image| weights[image]).collect() }
        };
        Self { readings: tables.iter().map(reading).collect() }
    }

    /// The sum for the state with these facts, or `None` at a dead end.
    pub(crate) fn sum(&self, facts: &[usize]) -> Option<u64> {
        let entry = |reading: &Reading| {
            let index: u32 = facts.iter().map(|&fact| reading.weights[fact]).sum();
            Some(reading.table.entries[index as usize]).filter(|&entry| entry != DEAD).map(u64::from)
        };
        self.readings.iter().map(entry).sum()
    }
}

/// It never overestimates, but it may fall by more than the cost of a move.
#[derive(Clone)]
pub(crate) struct Estimator {
    /// Their tables were all built with `charges`.
    pub(crate) views: Vec<View>,
    pub(crate) charges: Charges,
    pub(crate) relation: Option<Arc<Relation>>,
}

impl Estimator {
    /// `state` has its like pieces numbered.
    pub(crate) fn estimate(&self, pieces: &Pieces, state: &[u8]) -> u64 {
        let facts: smallvec::SmallVec<[usize; 64]> = pieces.numbering.of_state(state).collect();
        let sum = self.views.iter().try_fold(0, |largest, view| Some(view.sum(&facts)?.max(largest)));
        let by_gaps = self.relation.as_ref().map_or(0, |relation| relation.price(relation.gaps(state)));
        sum.map_or(DEAD_END, |sum| self.charges.worth(sum).max(by_gaps))
    }

    /// The tables that it reads, each once.
    pub(crate) fn tables(&self) -> Vec<&PatternTable> {
        let mut tables: Vec<&PatternTable> = Vec::new();
        for reading in self.views.iter().flat_map(|view| &view.readings) {
            if !tables.iter().any(|&table| std::ptr::eq(table, &*reading.table)) {
                tables.push(&reading.table);
            }
        }
        tables
    }
}
