//! Amounts, as people read them.

use std::time::Duration;

use crate::syntax::format_float;
use crate::term::Number;

/// As Prolog writes it.
pub(crate) fn number(number: Number) -> String {
    match number {
        Number::Integer(value) => value.to_string(),
        Number::Float(value) => format_float(value),
    }
}

/// `1,234,567`.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 move`, `2,000 moves`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// In the units that `--max-memory` takes.
pub(crate) fn bytes(bytes: usize) -> String {
    let power = (bytes.max(1).ilog(1024) as usize).clamp(1, 4);
    let size = bytes as f64 / 1024_f64.powi(power as i32);
    format!("{size:.*} {}", usize::from(size < 10.0), ["KB", "MB", "GB", "TB"][power - 1])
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
