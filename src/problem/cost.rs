//! Prolog's numbers as the costs of a search.

use crate::search::Cost;
use crate::term::Number;

/// A rank holds a number's whole part above this bit and its fraction below.
const POINT: u32 = 63;

/// Two sums of floats count as equal where they differ by no more than this fraction.
pub(super) const TOLERANCE: f64 = 1e-9;

/// Whether two paths cost the same. Floats are rounded at each move, so the order of the moves shows in their sum.
#[inline]
pub(super) fn is_tie(left: Number, right: Number) -> bool {
    is_within(left, right, TOLERANCE)
}

#[inline]
pub(super) fn is_within(left: Number, right: Number, tolerance: f64) -> bool {
    if let (Number::Integer(left), Number::Integer(right)) = (left, right) {
        return left == right;
    }
    let (left, right) = (left.to_float(), right.to_float());
    (left - right).abs() <= tolerance * left.abs().min(right.abs())
}

impl Cost for Number {
    const ZERO: Self = Self::Integer(0);

    #[inline]
    fn plus(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.checked_add(right).map(Self::Integer),
            _ => float_sum(self.to_float(), other.to_float()).map(Self::Float),
        }
    }

    #[inline]
    fn rank(self) -> i128 {
        match self {
            Self::Integer(value) => i128::from(value) << POINT,
            Self::Float(value) => float_rank(value),
        }
    }
}

// Floats are kept out of line, or the compiler works them out on the integers' path too, to save a branch.
#[cold]
#[inline(never)]
fn float_sum(left: f64, right: f64) -> Option<f64> {
    left.plus(right)
}

/// Exact: the bits of a float that is not negative rise with its value, and stay below 2^63.
#[cold]
#[inline(never)]
fn float_rank(value: f64) -> i128 {
    let whole = (value.abs() as u64).min(1 << 63);
    let size = (i128::from(whole) << POINT) + i128::from((value.abs() - whole as f64).to_bits());
    if value < 0.0 { -size } else { size }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_agree_with_arithmetic_comparison() {
        let integers = [i64::MIN, i64::MIN + 1, -3, -1, 0, 1, 2, 1 << 53, (1 << 53) + 1, i64::MAX];
        let sizes = [0.0, 1e-300, 0.5, 1.0, 1.5, 3.0, 2f64.powi(53), 2f64.powi(63), 1e19, 1e300, f64::INFINITY];
        let floats = sizes.into_iter().flat_map(|size| [size, -size]);
        let numbers: Vec<_> = integers.map(Number::Integer).into_iter().chain(floats.map(Number::Float)).collect();
        for &left in &numbers {
            for &right in &numbers {
                assert_eq!(Some(left.rank().cmp(&right.rank())), left.compare(right), "{left:?} and {right:?}");
            }
        }
    }
}
