//! What moves cost.

/// The cost of a move or a path. It is implemented for the integers of up to 64 bits, `f32` and `f64`.
pub trait Cost: Copy + PartialEq {
    /// The cost of standing still.
    const ZERO: Self;

    /// The sum of two costs, or `None` where it overflows.
    fn plus(self, other: Self) -> Option<Self>;

    /// A number above `i128::MIN` that orders costs: lower for a lower cost, and the same for costs that tie.
    fn rank(self) -> i128;
}

macro_rules! integer_costs {
    ($($integer:ty)*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                self.checked_add(other)
            }

            #[inline]
            fn rank(self) -> i128 {
                self as i128
            }
        }
    )*};
}

macro_rules! float_costs {
    ($($float:ty)*) => {$(
        impl Cost for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn plus(self, other: Self) -> Option<Self> {
                let sum = self + other;
                let stays_infinite = !sum.is_nan() && (self.is_infinite() || other.is_infinite());
                (sum.is_finite() || stays_infinite).then_some(sum)
            }

            #[inline]
            fn rank(self) -> i128 {
                let size = i128::from(self.abs().to_bits());
                if self < 0.0 { -size } else { size }
            }
        }
    )*};
}

integer_costs!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);
float_costs!(f32 f64);

#[cfg(test)]
mod tests {
    use super::Cost;

    #[test]
    fn floats_rank_in_order_and_zeros_tie() {
        let rising = [f64::NEG_INFINITY, -2.5, -1e-300, 0.0, 1e-300, 0.1, 1.0, 1e300, f64::INFINITY];
        assert!(rising.is_sorted_by(|low, high| low.rank() < high.rank()));
        assert_eq!((-0.0f64).rank(), 0.0f64.rank());
    }

    #[test]
    fn overflow_is_told_from_an_infinite_estimate() {
        assert_eq!(200u8.plus(100), None);
        assert_eq!(f64::MAX.plus(f64::MAX), None);
        assert_eq!(1.0.plus(f64::INFINITY), Some(f64::INFINITY));
    }
}
