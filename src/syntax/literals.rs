//! Numbers and quoted text.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while_m_n, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, space0};
use nom::combinator::{map_opt, opt, recognize, value, verify};
use nom::multi::fold_many_m_n;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::characters::is_layout;

pub(super) type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// A number without its sign, which belongs to the parser: `1 -1` is a subtraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Magnitude {
    Integer(u64),
    Float(f64),
    TooLarge,
}

pub(super) fn number(input: &str) -> Parsed<'_, Magnitude> {
    let (rest, whole) = digits(input, 10)?;
    if matches!(rest.as_bytes(), [b' ', b'0'..=b'9', ..]) {
        return round_number(input).or(Ok((rest, whole)));
    }
    // Most numbers are plain integers, and one byte shows it.
    if !matches!(rest.as_bytes().first(), Some(b'\'' | b'.' | b'e' | b'E' | b'x' | b'o' | b'b')) {
        return Ok((rest, whole));
    }
    alt((character_code, with_radix, special_float, float)).parse(input).or(Ok((rest, whole)))
}

/// Digits, in groups if they are written as `1_000_000`.
#[inline]
fn digits(input: &str, radix: u32) -> Parsed<'_, Magnitude> {
    let group = |input| take_while1(|digit: char| digit.is_digit(radix)).parse(input);
    let append = |total: Option<u64>, group: &str| {
        group.bytes().try_fold(total?, |total, digit| {
            total.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
        })
    };
    let (mut rest, first) = group(input)?;
    let mut total = append(Some(0), first);
    while let Some(Ok((after, next))) = rest.strip_prefix('_').map(group) {
        (rest, total) = (after, append(total, next));
    }
    Ok((rest, total.map_or(Magnitude::TooLarge, Magnitude::Integer)))
}

/// `2 500 000`. Without that last group, spaces between digits are more likely missing commas.
fn round_number(input: &str) -> Parsed<'_, Magnitude> {
    let group = preceded(char(' '), verify(digit1, |group: &str| group.len() == 3));
    let groups = recognize((digit1, fold_many_m_n(1, 6, group, || (), |(), _| ())));
    verify(groups, |text: &str| text.ends_with(" 000"))
        .map(|text: &str| text.replace(' ', "").parse().map_or(Magnitude::TooLarge, Magnitude::Integer))
        .parse(input)
}

/// `0'a`
fn character_code(input: &str) -> Parsed<'_, Magnitude> {
    let plain = map_opt(anychar, |character| (character != '\\').then_some(character));
    preceded(tag("0'"), alt((value('\'', tag("''")), preceded(char('\\'), escaped_character), plain)))
        .map(|character| Magnitude::Integer(character.into()))
        .parse(input)
}

/// `0xff` or `16'ff`
fn with_radix(input: &str) -> Parsed<'_, Magnitude> {
    let written = map_opt(terminated(digit1, char('\'')), |radix: &str| {
        radix.parse().ok().filter(|radix| (2..=36).contains(radix))
    });
    let (rest, radix) = alt((value(16, tag("0x")), value(8, tag("0o")), value(2, tag("0b")), written)).parse(input)?;
    digits(rest, radix)
}

fn special_float(input: &str) -> Parsed<'_, Magnitude> {
    alt((value(f64::INFINITY, tag("1.0Inf")), value(f64::NAN, tag("1.5NaN")))).map(Magnitude::Float).parse(input)
}

fn float(input: &str) -> Parsed<'_, Magnitude> {
    let exponent = || recognize((one_of("eE"), opt(one_of("+-")), digit1));
    let fraction = recognize((char('.'), digit1, opt(exponent())));
    map_opt(recognize((digit1, alt((fraction, exponent())))), |text: &str| text.parse::<f64>().ok())
        .map(|float| if float.is_finite() { Magnitude::Float(float) } else { Magnitude::TooLarge })
        .parse(input)
}

/// What follows a backslash, where it stands for one character.
fn escaped_character(input: &str) -> Parsed<'_, char> {
    let code = |radix| move |digits| u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    let closed = |radix| {
        map_opt(terminated(take_while1(move |digit: char| digit.is_digit(radix)), opt(char('\\'))), code(radix))
    };
    let fixed = |width| map_opt(take_while_m_n(width, width, |digit: char| digit.is_ascii_hexdigit()), code(16));
    let named = map_opt(anychar, |letter| match letter {
        'a' => Some('\x07'),
        'b' => Some('\x08'),
        'e' => Some('\x1b'),
        'f' => Some('\x0c'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        's' => Some(' '),
        't' => Some('\t'),
        'v' => Some('\x0b'),
        '\\' | '\'' | '"' | '`' => Some(letter),
        _ => None,
    });
    alt((
        named,
        closed(8),
        preceded(char('x'), closed(16)),
        preceded(char('u'), fixed(4)),
        preceded(char('U'), fixed(8)),
    ))
    .parse(input)
}

/// What follows a backslash: a character, or a break in the text that stands for nothing.
fn escape(input: &str) -> Parsed<'_, Option<char>> {
    let gap = alt((preceded(char('c'), take_while(is_layout)), preceded(char('\n'), space0)));
    alt((escaped_character.map(Some), value(None, gap))).parse(input)
}

/// How a quoted text ended.
pub(super) enum Quoted<'a> {
    Closed {
        rest: &'a str,
        /// The input from the first backslash that means nothing.
        bad_escape: Option<&'a str>,
    },
    Unclosed,
}

/// Reads from just after an opening quote, and leaves what it stands for in `text`.
pub(super) fn quoted<'a>(mut input: &'a str, quote: char, text: &mut String) -> Quoted<'a> {
    text.clear();
    let mut bad_escape = None;
    while let Some(stop) = input.find([quote, '\\']) {
        text.push_str(&input[..stop]);
        let (from_stop, after) = (&input[stop..], &input[stop + 1..]);
        input = if from_stop.starts_with(quote) {
            let Some(rest) = after.strip_prefix(quote) else { return Quoted::Closed { rest: after, bad_escape } };
            text.push(quote);
            rest
        } else if let Ok((rest, character)) = escape(after) {
            text.extend(character);
            rest
        } else {
            bad_escape.get_or_insert(from_stop);
            after
        };
    }
    Quoted::Unclosed
}
