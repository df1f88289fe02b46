//! The operations on words: their meaning and the ranges of their results.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Array, INTEGERS, Range};
use crate::term::Number;
use crate::term::arithmetic::{Binary, Unary};

/// How a word is read as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Integer,
    Float,
}

impl Kind {
    pub(crate) fn read(self, word: i64) -> Number {
        match self {
            Self::Integer => Number::Integer(word),
            Self::Float => Number::float(f64::from_bits(word as u64)),
        }
    }

    /// The word for `number`, where it is of this kind and fits.
    pub(crate) fn write(self, number: Number) -> Option<i64> {
        match (self, number) {
            (Self::Integer, Number::Integer(value)) => INTEGERS.holds(value).then_some(value),
            (Self::Float, Number::Float(value)) => Some(value.get().to_bits() as i64),
            _ => None,
        }
    }
}

/// Words to words, too sparse for a table. Two dictionaries are equal only if they are the same one.
#[derive(Clone, Debug)]
pub(crate) struct Dictionary(Arc<FxHashMap<i64, i64>>, Option<Range>);

impl Dictionary {
    pub(crate) fn new(entries: FxHashMap<i64, i64>) -> Self {
        let range = entries.values().copied().map(Range::point).reduce(Range::join);
        Self(Arc::new(entries), range)
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn get(&self, key: i64) -> Option<i64> {
        self.0.get(&key).copied()
    }

    /// In no order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.iter().map(|(&key, &word)| (key, word))
    }
}

impl PartialEq for Dictionary {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Dictionary {}

impl Hash for Dictionary {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
    }
}

/// An operation on two words; those with one operand are given it twice.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Multiply,
    /// Truncating, and with a divisor of 0 taken as 1.
    Quotient,
    Remainder,
    Minimum,
    Maximum,
    Absolute,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    /// The shared arithmetic, or [`Operator::FAILED`] where it raises or gives the other kind.
    Unary {
        function: Unary,
        operand: Kind,
        result: Kind,
    },
    Binary {
        function: Binary,
        operands: [Kind; 2],
        result: Kind,
    },
    /// -1, 0 or 1, or [`Operator::FAILED`] for NaN.
    Compare([Kind; 2]),
    /// The entry for the left word, or else the right word.
    Find(Dictionary),
    /// The entry at an index.
    Read(Array),
}

impl Operator {
    /// No integer, and as a float a NaN that no arithmetic gives.
    pub(crate) const FAILED: i64 = i64::MAX;

    /// Whether compiled code may call [`Operator::apply`] for it.
    pub(crate) fn is_call(&self) -> bool {
        matches!(self, Self::Unary { .. } | Self::Binary { .. } | Self::Compare(_) | Self::Find(_))
    }

    pub(crate) fn apply(&self, left: i64, right: i64) -> i64 {
        let written = |kind: Kind, number: Option<Number>| number.and_then(|n| kind.write(n)).unwrap_or(Self::FAILED);
        match *self {
            Self::Multiply => left.wrapping_mul(right),
            Self::Quotient => left.checked_div(right).unwrap_or(left),
            Self::Remainder => left.checked_rem(right).unwrap_or(0),
            Self::Minimum => left.min(right),
            Self::Maximum => left.max(right),
            Self::Absolute => left.wrapping_abs(),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::Unary { function, operand, result } => written(result, function.apply(operand.read(left)).ok()),
            Self::Binary { function, operands: [first, second], result } => {
                written(result, function.apply(first.read(left), second.read(right)).ok())
            }
            Self::Compare([first, second]) => {
                first.read(left).compare(second.read(right)).map_or(Self::FAILED, |order| order as i64)
            }
            Self::Find(ref dictionary) => dictionary.get(left).unwrap_or(right),
            Self::Read(ref array) => array.get(left),
        }
    }

    pub(crate) fn range(&self, left: Range, right: Range) -> Range {
        let corners = |operation: fn(i128, i128) -> i128| {
            let pairs =
                [(left.low, right.low), (left.low, right.high), (left.high, right.low), (left.high, right.high)];
            Range::around(pairs.map(|(left, right)| operation(left.into(), right.into())))
        };
        let is_shift = right.within(Range { low: 0, high: 63 });
        match self {
            Self::Multiply => corners(|left, right| left * right),
            Self::Quotient if !right.holds(0) => corners(|left, right| left / right),
            Self::Quotient if left.low >= 0 && right.low >= 0 => Range { low: 0, high: left.high },
            Self::Quotient => Range::around([-left.magnitude(), left.magnitude()]),
            Self::Remainder => {
                let most = (right.magnitude() - 1).max(0);
                Range::around([i128::from(left.low).clamp(-most, 0), i128::from(left.high).clamp(0, most)])
            }
            Self::Minimum => corners(i128::min),
            Self::Maximum => corners(i128::max),
            Self::Absolute => Range::around([0, left.magnitude()]),
            Self::And if left.low >= 0 || right.low >= 0 => {
                let highs = [left, right].into_iter().filter(|range| range.low >= 0).map(|range| range.high);
                Range { low: 0, high: highs.min().unwrap_or(i64::MAX) }
            }
            Self::And | Self::Or | Self::Xor => {
                let both = left.join(right);
                let high = (both.high.max(!both.low) as u64 + 1).next_power_of_two() as i128 - 1;
                Range::around([if both.low < 0 { !high } else { 0 }, high])
            }
            Self::ShiftLeft if is_shift => corners(|left, right| left << right),
            Self::ShiftRight if is_shift => corners(|left, right| left >> right),
            Self::Compare(_) => Range::from(-1),
            Self::Find(dictionary) => dictionary.1.map_or(right, |entries| entries.join(right)),
            Self::Read(array) => array.spacing.range,
            Self::ShiftLeft | Self::ShiftRight | Self::Unary { .. } | Self::Binary { .. } => Range::ALL,
        }
    }
}
