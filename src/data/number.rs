//! Numbers as spreadsheets write them: `1400.5`, `1,400.5`, `1.400,5`, `1 400,5` and `1.4005E+03`.
//!
//! `1,400` alone does not say what it is. So a file is read with one decimal mark, every number that only one mark
//! explains is noted, and the file is read again if they speak for the other mark.

use unicode_normalization::UnicodeNormalization;

use super::Scalar;
use super::rows::Separator;
use super::text::{Text, quoted};
use crate::syntax::Diagnostic;
use crate::term::Atom;

/// Up to here a float holds every integer.
const EXACT: f64 = (1u64 << 53) as f64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Point,
    Comma,
}

/// A field, and the offset of its row.
type Witness = Option<(usize, String)>;

/// Turns the fields of one file into scalars.
pub(super) struct Scalars {
    mark: Mark,
    only_by_point: Witness,
    only_by_comma: Witness,
    /// A field that is one number by each mark.
    ambiguous: Witness,
}

impl Scalars {
    /// Calls `read` on the file until its decimal mark is settled, which takes once or twice.
    pub(super) fn settle<T>(
        text: &Text,
        separator: Separator,
        warnings: &mut Vec<Diagnostic>,
        read: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut scalars = Self { mark: Mark::Point, only_by_point: None, only_by_comma: None, ambiguous: None };
        let by_point = read(&mut scalars)?;
        if scalars.decide(text, separator, warnings)? == Mark::Point {
            return Ok(by_point);
        }
        drop(by_point);
        read(&mut Self { mark: Mark::Comma, ..scalars })
    }

    fn decide(&self, text: &Text, separator: Separator, warnings: &mut Vec<Diagnostic>) -> Result<Mark, Diagnostic> {
        let doubt = |field: &str, mark: &str| format!("the {mark} in {} may mark decimals or thousands", quoted(field));
        let repair = "save the numbers without a thousands separator, and with a point for decimals";
        match (&self.only_by_point, &self.only_by_comma, &self.ambiguous) {
            (Some((point_at, point)), Some((comma_at, comma)), _) => {
                let (comma, point, line) = (quoted(comma), quoted(point), text.line(*point_at));
                let message = format!("{comma} has a decimal comma, but {point} on line {line} has a decimal point");
                Err(text.error(*comma_at, message).with_hint("write all the numbers of a file in one way"))
            }
            (None, Some(_), _) => Ok(Mark::Comma),
            (Some(_), None, _) | (None, None, None) => Ok(Mark::Point),
            // Spreadsheets separate by semicolons where the comma is taken for decimals.
            (None, None, Some((offset, field))) => match (field.contains(','), separator) {
                (true, Separator::Semicolon) => Ok(Mark::Comma),
                (true, _) => Err(text.error(*offset, doubt(field, "comma")).with_hint(repair)),
                (false, Separator::Semicolon) => {
                    let message = format!("{}, and is read as decimals", doubt(field, "point"));
                    warnings.push(text.warning(*offset, message).with_hint(repair));
                    Ok(Mark::Point)
                }
                (false, _) => Ok(Mark::Point),
            },
        }
    }

    /// A number where `field` is one, and else an atom. `offset` is that of its row.
    #[inline]
    pub(super) fn read(&mut self, field: &str, offset: usize) -> Scalar {
        match field.parse() {
            Ok(integer) => Scalar::Integer(integer),
            Err(_) => self.read_marked(field, offset).unwrap_or_else(|| Scalar::Atom(Atom::new(field))),
        }
    }

    fn read_marked(&mut self, field: &str, offset: usize) -> Option<Scalar> {
        if field.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return None;
        }
        // Once the point is known to mark decimals, a plain number tells nothing new.
        if self.only_by_point.is_some()
            && field.contains('.')
            && let Some(value) = plain_float(field)
        {
            return Some(value);
        }
        let (by_point, by_comma) = (parse(field, Mark::Point), parse(field, Mark::Comma));
        let witness = match (by_point, by_comma) {
            _ if by_point == by_comma => return by_point,
            (Some(_), None) => &mut self.only_by_point,
            (None, _) => &mut self.only_by_comma,
            (Some(_), Some(_)) => &mut self.ambiguous,
        };
        witness.get_or_insert_with(|| (offset, field.to_owned()));
        if self.mark == Mark::Point { by_point.or(by_comma) } else { by_comma }
    }
}

/// Whether `field` is a number by either mark.
pub(super) fn is_number(field: &str) -> bool {
    parse(field, Mark::Point).or_else(|| parse(field, Mark::Comma)).is_some()
}

fn parse(field: &str, mark: Mark) -> Option<Scalar> {
    if field.contains(|sign| ('０'..='９').contains(&sign)) {
        // As an East Asian keyboard types digits.
        return parse(&field.nfkc().collect::<String>(), mark);
    }
    let (decimal, thousands) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    let (sign, unsigned) = match field.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => ("-", unsigned),
        None => ("", field.strip_prefix('+').unwrap_or(field)),
    };
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let groups = whole.split([thousands, '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}']);
    let is_grouped = groups.clone().enumerate().all(|(position, group)| match position {
        0 => (1..=3).contains(&group.len()) && is_digits(group) && !group.starts_with('0'),
        _ => group.len() == 3 && is_digits(group),
    });
    // Such as 10.100.200.250.
    let is_address = !field.contains(',') && whole.matches('.').count() > 2;
    if !(is_digits(whole) || is_grouped && !is_address) || !is_digits(fraction) {
        return None;
    }
    let mut plain = String::with_capacity(field.len());
    plain.extend(std::iter::once(sign).chain(groups));
    if whole.len() == unsigned.len() {
        // Past 64 bits it is a name, whose digits a float would lose.
        return plain.parse().ok().map(Scalar::Integer);
    }
    plain.extend([".", fraction, exponent]);
    plain_float(&plain)
}

/// A whole number is an integer however it is written, as `12`, `12.0` and `1.2E+01` are one value in a spreadsheet.
fn plain_float(text: &str) -> Option<Scalar> {
    let value = text.parse::<f64>().ok().filter(|value| value.is_finite())?;
    let is_whole = value.fract() == 0.0 && value.abs() <= EXACT;
    Some(if is_whole { Scalar::Integer(value as i64) } else { Scalar::Float(value.to_bits()) })
}
