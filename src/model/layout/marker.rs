//! An invariant for states that say the same thing twice: a board, and beside it the place of its blank.
//!
//! In `2-[5,0,3]` the first slot marks where the 0 stands. Rules rely on that when they write a 0 over the tile that
//! they move, so only with it known is such a move plainly a rearrangement.

use std::collections::BTreeMap;

use super::Layout;

/// With more slots than this beside the distinct ones, no marker is looked for.
const MOST_OTHERS: usize = 8;

/// Some slots whose codes tell which of a group of distinct slots holds one code.
#[derive(Clone, Debug)]
pub(crate) struct Marker {
    pub(crate) slots: Vec<usize>,
    /// The code that is marked.
    pub(crate) code: i64,
    /// Each combination of codes that `slots` can hold, with the slot that then holds `code`.
    pub(crate) places: BTreeMap<Vec<i64>, usize>,
}

impl Marker {
    /// A marker that holds in all of `samples`, each the words of a state of the layout's one shape.
    pub(super) fn guess<'a>(layout: &Layout, samples: impl Iterator<Item = &'a [i64]>) -> Option<Self> {
        let fields = layout.shape(0).1;
        let is_other =
            |slot: &usize| fields[*slot].bits > 0 && !layout.distinct.iter().any(|group| group.contains(slot));
        let others: Vec<usize> = (0..fields.len()).filter(is_other).collect();
        if layout.distinct.is_empty() || !(1..=MOST_OTHERS).contains(&others.len()) {
            return None;
        }
        let codes =
            |words: &[i64]| fields.iter().zip(words).map(|(field, &word)| layout.domain(field).code(word)).collect();
        let samples: Vec<Vec<i64>> = samples.map(codes).collect::<Option<_>>()?;
        let first = samples.first()?;
        let mut candidates =
            layout.distinct.iter().flat_map(|group| group.iter().map(move |&slot| (group, first[slot])));
        candidates.find_map(|(group, code)| Self::of_code(group, code, &others, &samples))
    }

    fn of_code(group: &[usize], code: i64, others: &[usize], samples: &[Vec<i64>]) -> Option<Self> {
        let (mut slots, mut examples) = (others.to_vec(), BTreeMap::new());
        for sample in samples {
            let place = group.iter().copied().find(|&slot| sample[slot] == code)?;
            let example: &Vec<i64> = examples.entry(place).or_insert(sample);
            slots.retain(|&slot| sample[slot] == example[slot]);
            slots.first()?;
        }
        let marks = |example: &[i64]| slots.iter().map(|&slot| example[slot]).collect();
        let places: BTreeMap<Vec<i64>, usize> =
            examples.iter().map(|(&place, example)| (marks(example), place)).collect();
        (places.len() == examples.len() && places.len() > 1).then_some(Self { slots, code, places })
    }

    pub(crate) fn holds(&self, codes: &[i64]) -> bool {
        let marks: Vec<i64> = self.slots.iter().map(|&slot| codes[slot]).collect();
        self.places.get(&marks).is_some_and(|&place| codes[place] == self.code)
    }
}
