//! Prolog's integer operations in terms of the graph's, for operands within [`INTEGERS`].

use super::{Condition, Graph, INTEGERS, Operator, Range, Value};

impl Graph {
    /// The nearest word to `value` that is in `range`.
    pub(crate) fn clamp(&mut self, mut value: Value, range: Range) -> Value {
        if self.range(value).low < range.low {
            let low = self.constant(range.low);
            value = self.operate(Operator::Maximum, value, low);
        }
        if self.range(value).high > range.high {
            let high = self.constant(range.high);
            value = self.operate(Operator::Minimum, value, high);
        }
        value
    }

    /// A value that is always in `range`, and the condition under which it is `value`.
    pub(crate) fn confine(&mut self, value: Value, range: Range) -> (Value, Condition) {
        let fits = self.inside(value, range);
        if fits == Condition::TRUE {
            return (value, fits);
        }
        // Borrowing a word that does occur keeps the range tight.
        let spare = self.words(value, 1 << 12).and_then(|words| words.into_iter().find(|&word| range.holds(word)));
        let mapped = spare.and_then(|spare| self.map(value, &|word| if range.holds(word) { word } else { spare }));
        (mapped.unwrap_or_else(|| self.clamp(value, range)), fits)
    }

    /// The `count` bits of `word` that lie above the lowest `shift`.
    pub(crate) fn bits_of(&mut self, word: Value, shift: usize, count: usize) -> Value {
        let (distance, mask) = (self.constant(shift as i64), self.constant((1 << count) - 1));
        let shifted = if shift == 0 { word } else { self.operate(Operator::ShiftRight, word, distance) };
        if self.range(shifted).high >> count == 0 { shifted } else { self.operate(Operator::And, shifted, mask) }
    }

    /// The product and the condition under which it is right, unless two unknown factors could overflow.
    pub(crate) fn multiply(&mut self, left: Value, right: Value) -> Option<(Value, Condition)> {
        for (value, other) in [(left, right), (right, left)] {
            if let Some(factor) = self.as_constant(other) {
                let high = INTEGERS.high / factor.abs().max(1);
                let (value, fits) = self.confine(value, Range { low: -high, high });
                return Some((self.sum([(value, factor)], 0), fits));
            }
        }
        let fits = Operator::Multiply.range(self.range(left), self.range(right)).within(INTEGERS);
        fits.then(|| (self.operate(Operator::Multiply, left.min(right), left.max(right)), Condition::TRUE))
    }

    /// The quotient and remainder, rounded down or towards zero. Neither means anything for a divisor of 0.
    pub(crate) fn divide(&mut self, dividend: Value, divisor: Value, floors: bool) -> (Value, Value) {
        let (above, below) = (self.range(dividend), self.range(divisor));
        if floors && above.low < 0 && below.low > 0 && below.size() == 1 {
            let steps = -above.low.div_euclid(below.low);
            let raised = self.offset(dividend, steps * below.low);
            let (quotient, remainder) = self.divide(raised, divisor, false);
            return (self.offset(quotient, -steps), remainder);
        }
        let quotient = self.operate(Operator::Quotient, dividend, divisor);
        let remainder = self.operate(Operator::Remainder, dividend, divisor);
        if !floors || (above.low >= 0 && below.low >= 0) {
            return (quotient, remainder);
        }
        let (negative, positive) = (self.inside(remainder, Range::up_to(-1)), self.inside(remainder, Range::from(1)));
        let divisor_is_negative = self.inside(divisor, Range::up_to(-1));
        let overshoots = self.either(divisor_is_negative, positive, negative);
        let (lower, wrapped) = (self.offset(quotient, -1), self.add(remainder, divisor));
        let modulus = self.select(overshoots, wrapped, remainder);
        let moduli = Range { low: (below.low + 1).min(0), high: (below.high - 1).max(0) };
        (self.select(overshoots, lower, quotient), self.clamp(modulus, moduli))
    }
}
