//! Prolog's numbers as the costs of a search.

use crate::search::Cost;
use crate::term::Number;

/// Below this, every integer is a float.
const EXACT: f64 = (1u64 << 53) as f64;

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

    #[inline(always)]
    fn plus(self, other: Self) -> Option<Self> {
        if let (Self::Integer(left), Self::Integer(right)) = (self, other) {
            return left.checked_add(right).map(Self::Integer);
        }
        let (left, right) = (self.to_float(), other.to_float());
        let sum = left + right;
        if sum < f64::MAX && sum > f64::MIN { Some(Self::float(sum)) } else { extreme_sum(left, right) }
    }

    /// That of the float, wherever floats are exact. It then fits a word, which makes the queue of a search quick.
    #[inline(always)]
    fn rank(self) -> i128 {
        let value = self.to_float();
        if (0.0..EXACT).contains(&value) { value.abs().to_bits().into() } else { rare_rank(self) }
    }
}

#[cold]
#[inline(never)]
fn extreme_sum(left: f64, right: f64) -> Option<Number> {
    left.plus(right).map(Number::float)
}

/// Past [`EXACT`] every number is whole, so ranks go on in steps of one. Past the integers they follow the floats again.
#[cold]
#[inline(never)]
fn rare_rank(number: Number) -> i128 {
    const PAST_INTEGERS: f64 = (1u128 << 64) as f64;
    let value = number.to_float();
    let size = match number {
        _ if value.abs() < EXACT => return value.rank(),
        Number::Integer(whole) => whole.unsigned_abs().into(),
        Number::Float(_) if value.abs() < PAST_INTEGERS => value.abs() as i128,
        Number::Float(_) => PAST_INTEGERS as i128 + value.abs().rank(),
    };
    (EXACT.rank() - EXACT as i128 + size) * if value < 0.0 { -1 } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_agree_with_arithmetic_comparison() {
        let integers = [i64::MIN, i64::MIN + 1, -3, -1, 0, 1, 2, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, i64::MAX];
        let sizes =
            [0.0, 1e-300, 0.5, 1.0, 1.5, 3.0, 2f64.powi(53), 2f64.powi(63), 1e19, 2f64.powi(64), 1e300, f64::INFINITY];
        let floats = sizes.into_iter().flat_map(|size| [size, -size]);
        let numbers: Vec<_> = integers.map(Number::Integer).into_iter().chain(floats.map(Number::float)).collect();
        for &left in &numbers {
            for &right in &numbers {
                assert_eq!(Some(left.rank().cmp(&right.rank())), left.compare(right), "{left:?} and {right:?}");
            }
        }
    }
}
