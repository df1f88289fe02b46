//! The arithmetic functions, with SWI-Prolog's meaning over checked 64-bit integers.

use std::f64::consts;

use super::Number::{Float, Integer};
use super::{Atom, Number};

/// Why an expression has no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ArithmeticError {
    /// No function has this name and arity.
    UnknownFunction,
    ZeroDivisor,
    IntegerOverflow,
    FloatOverflow,
    Undefined,
    /// A float where only an integer will do.
    NotInteger(f64),
    NotPositive(i64),
}

type Value = Result<Number, ArithmeticError>;

/// The value of `name(operands...)`.
pub(crate) fn apply(name: Atom, operands: &[Number]) -> Value {
    let value = match *operands {
        [] => constant(name).map(Ok),
        [operand] => Unary::named(name).map(|function| function.apply(operand)),
        [left, right] => Binary::named(name).map(|function| function.apply(left, right)),
        _ => None,
    };
    value.unwrap_or(Err(ArithmeticError::UnknownFunction))
}

fn constant(name: Atom) -> Option<Number> {
    Some(match name.name() {
        "pi" => Number::float(consts::PI),
        "e" => Number::float(consts::E),
        "inf" | "infinite" => Number::float(f64::INFINITY),
        "nan" => Number::float(f64::NAN),
        "epsilon" => Number::float(f64::EPSILON),
        "max_integer" => Integer(i64::MAX),
        "min_integer" => Integer(i64::MIN),
        _ => return None,
    })
}

macro_rules! functions {
    ($(#[$doc:meta])* $kind:ident { $($function:ident $($name:literal)+,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $kind { $($function),* }

        impl $kind {
            pub(crate) fn named(name: Atom) -> Option<Self> {
                match name.name() {
                    $($($name)|+ => Some(Self::$function),)*
                    _ => None,
                }
            }
        }
    };
}

functions! {
    /// A function of one number.
    Unary {
        Negate "-", Identity "+" "eval", Absolute "abs", Sign "sign", Complement "\\", Successor "succ",
        HighestBit "msb", LowestBit "lsb", CountBits "popcount",
        Round "round" "integer", Truncate "truncate" "trunc", Floor "floor", Ceiling "ceiling" "ceil",
        ToFloat "float", IntegerPart "float_integer_part", FractionalPart "float_fractional_part",
        SquareRoot "sqrt", Exp "exp", Log "log", Log2 "log2", Log10 "log10",
        Sin "sin", Cos "cos", Tan "tan", Asin "asin", Acos "acos", Atan "atan",
        Sinh "sinh", Cosh "cosh", Tanh "tanh", Asinh "asinh", Acosh "acosh", Atanh "atanh",
    }
}

functions! {
    /// A function of two numbers.
    Binary {
        Add "+", Subtract "-", Multiply "*", Divide "/", Quotient "//", FloorQuotient "div", Modulo "mod",
        Remainder "rem", Minimum "min", Maximum "max", Power "**" "^", Gcd "gcd", Lcm "lcm",
        And "/\\", Or "\\/", Xor "xor", ShiftLeft "<<", ShiftRight ">>", GetBit "getbit",
        Atan2 "atan2" "atan", CopySign "copysign", Log "log",
    }
}

impl Unary {
    pub(crate) fn apply(self, operand: Number) -> Value {
        let real = |function: fn(f64) -> f64| finite(function(operand.to_float()));
        match (self, operand) {
            (Self::Identity, _)
            | (Self::Round | Self::Truncate | Self::Floor | Self::Ceiling | Self::IntegerPart, Integer(_)) => {
                Ok(operand)
            }
            (Self::Negate, Integer(value)) => exact(value.checked_neg()),
            (Self::Negate, Float(value)) => Ok(Number::float(-value.get())),
            (Self::Absolute, Integer(value)) => exact(value.checked_abs()),
            (Self::Absolute, Float(value)) => Ok(Number::float(value.get().abs())),
            (Self::Sign, Integer(value)) => Ok(Integer(value.signum())),
            (Self::Sign, Float(value)) => {
                Ok(Number::float(if value.get() == 0.0 { 0.0 } else { value.get().signum() }))
            }
            (Self::Complement, _) => Ok(Integer(!integer(operand)?)),
            (Self::Successor, _) => exact(integer(operand)?.checked_add(1)),
            (Self::HighestBit, _) => Ok(Integer(positive(operand)?.ilog2().into())),
            (Self::LowestBit, _) => Ok(Integer(positive(operand)?.trailing_zeros().into())),
            (Self::CountBits, _) => Ok(Integer(integer(operand)?.count_ones().into())),
            (Self::Round, Float(value)) => whole(value.get().round()),
            (Self::Truncate, Float(value)) => whole(value.get().trunc()),
            (Self::Floor, Float(value)) => whole(value.get().floor()),
            (Self::Ceiling, Float(value)) => whole(value.get().ceil()),
            (Self::ToFloat, _) => Ok(Number::float(operand.to_float())),
            (Self::IntegerPart, Float(_)) => real(f64::trunc),
            (Self::FractionalPart, Integer(_)) => Ok(Integer(0)),
            (Self::FractionalPart, Float(_)) => real(f64::fract),
            (Self::SquareRoot, _) => real(f64::sqrt),
            (Self::Exp, _) => real(f64::exp),
            (Self::Log, _) => real(f64::ln),
            (Self::Log2, _) => real(f64::log2),
            (Self::Log10, _) => real(f64::log10),
            (Self::Sin, _) => real(f64::sin),
            (Self::Cos, _) => real(f64::cos),
            (Self::Tan, _) => real(f64::tan),
            (Self::Asin, _) => real(f64::asin),
            (Self::Acos, _) => real(f64::acos),
            (Self::Atan, _) => real(f64::atan),
            (Self::Sinh, _) => real(f64::sinh),
            (Self::Cosh, _) => real(f64::cosh),
            (Self::Tanh, _) => real(f64::tanh),
            (Self::Asinh, _) => real(f64::asinh),
            (Self::Acosh, _) => real(f64::acosh),
            (Self::Atanh, _) => real(f64::atanh),
        }
    }
}

impl Binary {
    /// The integer value on two integers. `None` where it is an error or may be a float: ask [`Binary::apply`].
    #[inline(always)]
    pub(crate) fn on_integers(self, left: i64, right: i64) -> Option<i64> {
        let floors = |remainder: i64| remainder != 0 && (remainder < 0) != (right < 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => (left.checked_rem(right)? == 0).then(|| left / right),
            Self::Quotient => left.checked_div(right),
            Self::FloorQuotient => Some(left.checked_div(right)? - i64::from(floors(left % right))),
            Self::Remainder => (right != 0).then(|| left.wrapping_rem(right)),
            Self::Modulo => {
                let remainder = (right != 0).then(|| left.wrapping_rem(right))?;
                Some(if floors(remainder) { remainder + right } else { remainder })
            }
            Self::Minimum => Some(left.min(right)),
            Self::Maximum => Some(left.max(right)),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::ShiftLeft => shift(left, right),
            Self::ShiftRight => shift(left, right.saturating_neg()),
            Self::GetBit => (right >= 0).then(|| (left >> right.min(63)) & 1),
            Self::Power => power(left, right),
            Self::Gcd => i64::try_from(gcd(left, right)).ok(),
            Self::Lcm => {
                i64::try_from((left.unsigned_abs() / gcd(left, right).max(1)).checked_mul(right.unsigned_abs())?).ok()
            }
            Self::Atan2 | Self::CopySign | Self::Log => None,
        }
    }

    pub(crate) fn apply(self, left: Number, right: Number) -> Value {
        let integers = if let (Integer(left), Integer(right)) = (left, right) { Some((left, right)) } else { None };
        if let Some(value) = integers.and_then(|(left, right)| self.on_integers(left, right)) {
            return Ok(Integer(value));
        }
        let (x, y) = (left.to_float(), right.to_float());
        match (self, integers) {
            (Self::Add | Self::Subtract | Self::Multiply, Some(_))
            | (Self::Divide, Some((i64::MIN, -1)))
            | (Self::Power, Some((_, 0..))) => Err(ArithmeticError::IntegerOverflow),
            (Self::Add, None) => finite(x + y),
            (Self::Subtract, None) => finite(x - y),
            (Self::Multiply, None) => finite(x * y),
            (Self::Divide, None) if x == 0.0 && y == 0.0 => Err(ArithmeticError::Undefined),
            (Self::Divide, _) if y == 0.0 => Err(ArithmeticError::ZeroDivisor),
            (Self::Divide, _) => finite(x / y),
            (Self::Minimum | Self::Maximum, _) => Ok(extreme(self == Self::Maximum, left, right)),
            (Self::Power, _) if y == 0.0 || left == Integer(1) => Ok(Integer(1)),
            (Self::Power, _) if x == 0.0 && y < 0.0 => Err(ArithmeticError::ZeroDivisor),
            (Self::Power, _) if left == Integer(0) => Ok(left),
            (Self::Power, _) => finite(x.powf(y)),
            (Self::Atan2, _) => finite(x.atan2(y)),
            (Self::CopySign, _) => Ok(Number::float(x.copysign(y))),
            (Self::Log, _) => finite(y.ln() / x.ln()),
            (Self::GetBit, Some(_)) => Err(ArithmeticError::Undefined),
            (_, Some((_, 0))) if !matches!(self, Self::Gcd) => Err(ArithmeticError::ZeroDivisor),
            _ => integer(left).and(integer(right)).and(Err(ArithmeticError::IntegerOverflow)),
        }
    }
}

/// Of equal values the float wins, and NaN beats everything.
fn extreme(greatest: bool, left: Number, right: Number) -> Number {
    let keeps_left = match left.compare(right) {
        None => left.to_float().is_nan(),
        Some(order) if order.is_eq() => matches!(left, Float(_)),
        Some(order) => order.is_gt() == greatest,
    };
    if keeps_left { left } else { right }
}

/// Shifts left, or right by a negative count.
fn shift(value: i64, count: i64) -> Option<i64> {
    if count <= 0 || value == 0 {
        return Some(value >> count.unsigned_abs().min(63));
    }
    (count < 64).then(|| value << count).filter(|shifted| shifted >> count == value)
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    match base {
        1 | -1 => Some(if exponent % 2 == 0 { 1 } else { base }),
        0 if exponent > 0 => Some(0),
        _ => base.checked_pow(u32::try_from(exponent).ok()?),
    }
}

fn gcd(left: i64, right: i64) -> u64 {
    let (mut left, mut right) = (left.unsigned_abs(), right.unsigned_abs());
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

fn exact(value: Option<i64>) -> Value {
    value.map(Integer).ok_or(ArithmeticError::IntegerOverflow)
}

fn finite(value: f64) -> Value {
    match value {
        _ if value.is_nan() => Err(ArithmeticError::Undefined),
        _ if value.is_infinite() => Err(ArithmeticError::FloatOverflow),
        _ => Ok(Number::float(value)),
    }
}

/// The integer that a rounded float stands for.
fn whole(value: f64) -> Value {
    if value.is_nan() { Err(ArithmeticError::Undefined) } else { exact(i64::try_from(value as i128).ok()) }
}

fn integer(number: Number) -> Result<i64, ArithmeticError> {
    match number {
        Integer(value) => Ok(value),
        Float(value) => Err(ArithmeticError::NotInteger(value.get())),
    }
}

fn positive(number: Number) -> Result<i64, ArithmeticError> {
    integer(number).and_then(|value| if value > 0 { Ok(value) } else { Err(ArithmeticError::NotPositive(value)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [i64; 13] = [i64::MIN, i64::MIN + 1, -64, -7, -2, -1, 0, 1, 2, 7, 63, 1 << 32, i64::MAX];

    #[test]
    fn integer_results_are_exact_or_overflow() {
        type Wide = fn(i128, i128) -> Option<i128>;
        let floor: Wide = |x, y| (y != 0).then(|| if y < 0 { (-x).div_euclid(-y) } else { x.div_euclid(y) });
        let references: [(&str, Wide); 7] = [
            ("+", |x, y| Some(x + y)),
            ("-", |x, y| Some(x - y)),
            ("*", |x, y| Some(x * y)),
            ("//", i128::checked_div),
            ("rem", i128::checked_rem),
            ("div", floor),
            ("mod", |x, y| (y != 0).then(|| if y < 0 { -(-x).rem_euclid(-y) } else { x.rem_euclid(y) })),
        ];
        for (name, reference) in references {
            for (left, right) in EDGES.into_iter().flat_map(|left| EDGES.map(|right| (left, right))) {
                let expected = match reference(left.into(), right.into()) {
                    Some(wide) => exact(i64::try_from(wide).ok()),
                    None => Err(ArithmeticError::ZeroDivisor),
                };
                assert_eq!(apply(Atom::new(name), &[Integer(left), Integer(right)]), expected, "{left} {name} {right}");
            }
        }
    }

    #[test]
    fn nothing_wraps() {
        let overflow = Err(ArithmeticError::IntegerOverflow);
        assert_eq!(Binary::ShiftLeft.apply(Integer(1), Integer(63)), overflow);
        assert_eq!(Binary::Power.apply(Integer(2), Integer(63)), overflow);
        assert_eq!(Binary::Divide.apply(Integer(i64::MIN), Integer(-1)), overflow);
        assert_eq!(Binary::Gcd.apply(Integer(i64::MIN), Integer(0)), overflow);
        assert_eq!(Unary::Absolute.apply(Integer(i64::MIN)), overflow);
        assert_eq!(Unary::Truncate.apply(Number::float(1e19)), overflow);
    }
}
