//! Amounts, as people read them.

use std::time::Duration;

pub(crate) use crate::figures::{bytes, counted, grouped};
use crate::syntax::format_float;
use crate::term::Number;

/// As Prolog writes it.
pub(crate) fn number(number: Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Float(value) => format_float(value.get()),
    }
}

pub(crate) fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.1} ms", seconds * 1000.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_naturally() {
        assert_eq!([0, 999, 1000, 1_234_567].map(grouped), ["0", "999", "1,000", "1,234,567"]);
        assert_eq!([counted(1, "move"), counted(0, "move")], ["1 move", "0 moves"]);
        assert_eq!([0, 1536, 200 << 20, 3 << 29].map(bytes), ["0.0 KB", "1.5 KB", "200 MB", "1.5 GB"]);
    }
}
