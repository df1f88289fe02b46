//! Opening and closing boxes whose words depend on the state, by tables.

use rustc_hash::FxHashMap;

use super::{Condition, FIRST_BOX, Graph, Range, Value};
use crate::model::boxes::MOST_COMBINATIONS;

/// Closing makes new boxes, which must end somewhere.
const MOST_BOXES: usize = 16 * MOST_COMBINATIONS;

impl Graph {
    pub(crate) fn is_box(&mut self, value: Value) -> Condition {
        if self.boxes.is_empty() { Condition::FALSE } else { self.inside(value, Range::from(FIRST_BOX)) }
    }

    /// The condition that `value` is a box of this form, and its slots where it is one.
    pub(crate) fn open(&mut self, value: Value, form: usize) -> Option<(Condition, Vec<Value>)> {
        let words = self.words(value, MOST_BOXES);
        let words = words.unwrap_or_else(|| self.boxes.entries().map(|(word, ..)| word).collect());
        let of_form =
            |word| self.boxes.contents(word).filter(|found| found.0 == form).map(|found| (word, found.1.to_vec()));
        let rows: Vec<(i64, Vec<i64>)> = words.into_iter().filter_map(of_form).collect();
        let first = &rows.first()?.1;
        self.work += rows.len();
        let is_there = self.translate(value, rows.iter().map(|row| (row.0, 1)).collect(), 0);
        let column = |slot: usize| rows.iter().map(|row| (row.0, row.1[slot])).collect::<FxHashMap<_, _>>();
        let slots = (0..first.len()).map(|slot| self.translate(value, column(slot), first[slot])).collect();
        Some((self.inside(is_there, Range::point(1)), slots))
    }

    /// The box of this form that holds `slots`, unless they have too many combinations.
    pub(crate) fn close(&mut self, form: usize, slots: &[Value]) -> Option<Value> {
        let words = |&slot: &Value| Some(self.words(slot, MOST_COMBINATIONS)?.into_iter().collect());
        let choices: Vec<Vec<i64>> = slots.iter().map(words).collect::<Option<_>>()?;
        let has_room = self.boxes.entries().len() < MOST_BOXES;
        let table = has_room.then(|| self.boxes.intern_all(form, &choices))??;
        self.work += table.len();
        let mut index = self.constant(0);
        for (&slot, words) in slots.iter().zip(&choices) {
            let ordinal = self.translate(slot, words.iter().copied().zip(0..).collect(), 0);
            index = self.sum([(index, words.len() as i64), (ordinal, 1)], 0);
        }
        Some(self.lookup(index, 0, table.into()))
    }
}
