//! From the words of a key to a position in an array.
//!
//! Where keys are dense it is arithmetic: `Row * 512 + Col`. A column whose words lie far apart, such as the numbers
//! that OpenStreetMap gives its nodes, is numbered through a dictionary first. So is a product that is mostly gaps.

use rustc_hash::FxHashMap;

use super::pattern::{Extent, Pattern};
use crate::data::Relation;
use crate::model::graph::{Condition, Dictionary, Graph, Operator, Range, Value};

/// An array may have this many positions for each fact, and so many more.
const POSITIONS_PER_FACT: u128 = 8;
const SPARE_POSITIONS: u128 = 4096;

/// Gives words the numbers from 0.
enum Numbering {
    Run(Range),
    Listed(Dictionary),
}

impl Numbering {
    /// Numbers the words that `each` gives, in their order.
    fn listing(each: impl FnOnce(&mut dyn FnMut(i64))) -> Self {
        let mut numbers = FxHashMap::default();
        each(&mut |word| {
            let next = numbers.len() as i64;
            numbers.entry(word).or_insert(next);
        });
        Self::Listed(Dictionary::new(numbers))
    }

    fn size(&self) -> i64 {
        match self {
            Self::Run(range) => range.size() as i64,
            Self::Listed(dictionary) => dictionary.len() as i64,
        }
    }

    #[inline]
    fn number(&self, word: i64) -> i64 {
        match self {
            Self::Run(range) => word - range.low,
            Self::Listed(dictionary) => dictionary.get(word).expect("every fact's key is numbered"),
        }
    }

    /// The number of `value`, and the condition that it has one.
    fn number_of(&self, value: Value, graph: &mut Graph) -> (Value, Condition) {
        match self {
            Self::Run(range) => (graph.offset(value, range.low.wrapping_neg()), graph.inside(value, *range)),
            Self::Listed(dictionary) => {
                let absent = graph.constant(-1);
                let number = graph.operate(Operator::Find(dictionary.clone()), value, absent);
                (number, graph.inside(number, Range::from(0)))
            }
        }
    }
}

struct Column {
    own: Numbering,
    /// For the position by this column and those before it.
    joint: Option<Numbering>,
}

pub(super) struct Keys {
    columns: Vec<Column>,
    /// How many positions there are.
    pub(super) size: usize,
}

impl Keys {
    /// For the `facts` of `pattern`, at least one, whose key columns have these extents.
    pub(super) fn new(rows: &Relation, pattern: &Pattern, facts: usize, extents: &[Extent]) -> Self {
        let most = POSITIONS_PER_FACT * facts as u128 + SPARE_POSITIONS;
        let mut keys = Self { columns: Vec::new(), size: 1 };
        for (column, extent) in extents.iter().enumerate() {
            let own = match (extent.scattered().filter(|_| extents.len() > 1), extent.range) {
                (None, Some(range)) if range.size() <= most => Numbering::Run(range),
                _ => Numbering::listing(|add| pattern.each_fact(rows, |key, _| add(key[column]))),
            };
            let product = keys.size as u128 * own.size() as u128;
            keys.columns.push(Column { own, joint: None });
            let joint = (product > most)
                .then(|| Numbering::listing(|add| pattern.each_fact(rows, |key, _| add(keys.position(key)))));
            keys.size = joint.as_ref().map_or(product as usize, |joint| joint.size() as usize);
            keys.columns[column].joint = joint;
        }
        keys
    }

    /// The position of a fact's key.
    #[inline]
    pub(super) fn position(&self, key: &[i64]) -> i64 {
        self.columns.iter().zip(key).fold(0, |position, (Column { own, joint }, &word)| {
            let position = position * own.size() + own.number(word);
            joint.as_ref().map_or(position, |joint| joint.number(position))
        })
    }

    /// The same for a key that depends on the state, and the condition that it has a position.
    pub(super) fn position_of(&self, key: &[Value], graph: &mut Graph) -> (Value, Condition) {
        let (mut position, mut has_one) = (graph.constant(0), Condition::TRUE);
        for (Column { own, joint }, &value) in self.columns.iter().zip(key) {
            let (number, is_numbered) = own.number_of(value, graph);
            position = graph.sum([(position, own.size()), (number, 1)], 0);
            has_one = graph.and(has_one, is_numbered);
            if let Some(joint) = joint {
                let (number, is_numbered) = joint.number_of(position, graph);
                (position, has_one) = (number, graph.and(has_one, is_numbered));
            }
        }
        (position, has_one)
    }
}
