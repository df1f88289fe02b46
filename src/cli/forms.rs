//! The forms in which people type boards, squares, sizes, counts and times. Each function is a clap value parser.

use std::num::{IntErrorKind, ParseIntError};
use std::time::Duration;

/// Rows and columns, both above 0: `8x8`, `8X8`, `8×8`, `8*8`, `8,8` or `8 x 8`.
pub(super) fn board(text: &str) -> Result<(u64, u64), String> {
    let expected = "expected ROWSxCOLUMNS, such as 8x8";
    let (rows, columns) = unwrapped(text).split_once(['x', 'X', '×', '*', ',']).ok_or(expected)?;
    match (integer(rows, expected)?, integer(columns, expected)?) {
        (rows @ 1.., columns @ 1..) => Ok((rows.unsigned_abs(), columns.unsigned_abs())),
        _ => Err("a board has at least one row and one column".into()),
    }
}

/// A row and a column: `4,2`, `(4, 2)`, `[4,2]` or `4 2`.
pub(super) fn square(text: &str) -> Result<(i64, i64), String> {
    let expected = "expected ROW,COLUMN, such as 4,2";
    let text = unwrapped(text);
    let (row, column) = text.split_once(',').or_else(|| text.split_once(char::is_whitespace)).ok_or(expected)?;
    Ok((integer(row, expected)?, integer(column, expected)?))
}

/// A number of bytes: `200M`, `1.5G`, `512 MiB` or `1000000`. K, M, G and T are powers of 1024.
pub(super) fn size(text: &str) -> Result<usize, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|prefix| unit.strip_prefix(prefix).is_some_and(|rest| ["", "b", "ib"].contains(&rest)));
    match (number.trim().parse::<f64>(), power) {
        (Ok(1.0..1024.0), _) if unit.is_empty() => {
            Err(format!("a bare number counts bytes; write {number}M for megabytes, or {number}G for gigabytes"))
        }
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024_f64.powi(power as i32)) as usize),
        _ => Err("expected a size above 0, such as 500M or 2G".into()),
    }
}

/// A whole number: `1000000`, `1_000_000`, `1,000,000` or `1e6`.
pub(super) fn count(text: &str) -> Result<u64, String> {
    let text = text.trim();
    // `1,5` is more likely a fraction than fifteen.
    let grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let digits = text.replace(['_', ','], "");
    let scientific = || digits.parse::<f64>().ok().filter(|number| *number >= 0.0 && number.fract() == 0.0);
    let number = digits.parse().ok().or_else(|| scientific().map(|number| number as u64));
    number.filter(|_| grouped).ok_or_else(|| "expected a whole number, such as 100000 or 1e6".into())
}

/// A time: `2`, `0.5` or `30s` in seconds, or `250ms`, `5m`, `1h`.
pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    let text = text.trim();
    let units = [("ms", 0.001), ("s", 1.0), ("min", 60.0), ("m", 60.0), ("h", 3600.0)];
    let with_unit = units.iter().find_map(|(unit, scale)| Some((text.strip_suffix(unit)?, *scale)));
    let (number, scale) = with_unit.unwrap_or((text, 1.0));
    // Longer times would overflow a deadline, and are as good as none.
    const CENTURY: f64 = 100.0 * 365.0 * 86_400.0;
    match number.trim().parse::<f64>() {
        Ok(number) if number > 0.0 => Ok(Duration::from_secs_f64((number * scale).min(CENTURY))),
        _ => Err("expected a number of seconds above 0, such as 10 or 0.5".into()),
    }
}

/// Drops spaces, a final full stop and one pair of brackets.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let text = text.strip_suffix('.').unwrap_or(text);
    let inner = [('(', ')'), ('[', ']')].iter().find_map(|&(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    inner.unwrap_or(text).trim()
}

fn integer(text: &str, expected: &str) -> Result<i64, String> {
    text.trim().replace('−', "-").parse().map_err(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => format!("{} does not fit in 64 bits", text.trim()),
        _ => expected.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_and_squares_are_read_in_every_form() {
        for text in ["6x5", "6X5", "6×5", " 6 x 5 ", "6,5", "(6, 5)", "6x5."] {
            assert_eq!(board(text), Ok((6, 5)), "{text}");
        }
        for text in ["-4,2", "(-4, 2)", "[-4,2]", " -4 2", "-4,\u{a0}2", "−4,2", "(-4,2)."] {
            assert_eq!(square(text), Ok((-4, 2)), "{text}");
        }
        for text in ["", "8", "0x8", "-1x8", "8x8x8", "axb", "99999999999999999999x1"] {
            assert!(board(text).is_err(), "{text}");
        }
        for text in ["", "4", "4,2,1", "4.5,2", "(4,2"] {
            assert!(square(text).is_err(), "{text}");
        }
    }

    #[test]
    fn amounts_take_units() {
        assert_eq!(["200M", "200mb", "200 MiB", "209715200"].map(size), [const { Ok(200 << 20) }; 4]);
        assert_eq!(size("1.5G"), Ok(3 << 29));
        assert!(size("500").unwrap_err().contains("500M"));
        assert_eq!(["1000000", "1_000_000", "1,000,000", "1e6"].map(count), [const { Ok(1_000_000) }; 4]);
        assert_eq!(["90", "90s", "1.5m", "90000ms"].map(seconds), [const { Ok(Duration::from_secs(90)) }; 4]);
        for text in ["", "-1", "nan", "lots", "1,5"] {
            assert!(size(text).is_err() && count(text).is_err() && seconds(text).is_err(), "{text}");
        }
    }
}
