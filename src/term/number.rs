//! Prolog's two kinds of number.

use std::cmp::Ordering;
use std::fmt;

/// The value of an arithmetic expression. `==` tells 1 from 1.0; [`Number::compare`] does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Integer(i64),
    Float(Real),
}

/// A float, held as its bits. Both kinds of [`Number`] then have a word of the same class, so the compiler keeps a
/// number in two registers. With an `f64` it copies it through memory, which stalls a search at every move.
#[derive(Clone, Copy)]
pub(crate) struct Real(u64);

impl Real {
    #[inline]
    pub(crate) fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl PartialEq for Real {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

impl Number {
    #[inline]
    pub(crate) const fn float(value: f64) -> Self {
        Self::Float(Real(value.to_bits()))
    }

    #[inline]
    pub(crate) fn to_float(self) -> f64 {
        match self {
            Self::Integer(value) => value as f64,
            Self::Float(value) => value.get(),
        }
    }

    /// Compares by exact value; `None` where a side is NaN.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => Some(left.cmp(&right)),
            (Self::Float(left), Self::Float(right)) => left.get().partial_cmp(&right.get()),
            (Self::Integer(left), Self::Float(right)) => compare_mixed(left, right.get()),
            (Self::Float(left), Self::Integer(right)) => compare_mixed(right, left.get()).map(Ordering::reverse),
        }
    }
}

/// Past 2^53 an integer rounds on its way to a float, so a tie is settled in integers.
fn compare_mixed(integer: i64, float: f64) -> Option<Ordering> {
    Some((integer as f64).partial_cmp(&float)?.then_with(|| i128::from(integer).cmp(&(float as i128))))
}
