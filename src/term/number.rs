//! Prolog's two kinds of number.

use std::cmp::Ordering;

/// The value of an arithmetic expression. `==` tells 1 from 1.0; [`Number::compare`] does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    #[inline]
    pub(crate) fn to_float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// Compares by exact value; `None` where a side is NaN.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(&right)),
            (Self::Float(left), Self::Float(right)) => left.partial_cmp(&right),
            (Self::Integer(left), Self::Float(right)) => compare_mixed(left, right),
            (Self::Float(left), Self::Integer(right)) => compare_mixed(right, left).map(Ordering::reverse),
        }
    }
}

/// Past 2^53 an integer rounds on its way to a float, so a tie is settled in integers.
fn compare_mixed(integer: i64, float: f64) -> Option<Ordering> {
    Some((integer as f64).partial_cmp(&float)?.then_with(|| i128::from(integer).cmp(&(float as i128))))
}
