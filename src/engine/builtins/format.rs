//! `format/2` and its column stops.

use std::str::Chars;

use super::text::Form;
use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::machine::advance_column;
use crate::engine::signal::{self, Signal, Step};
use crate::syntax::WriteOptions;
use crate::term::{Number, Term};

pub(super) static BUILTINS: &[Builtin] =
    &[effect("format_stream_", 3, to_stream), pure("format_string_", 3, to_string)];

/// The most digits that Rust will print after the point.
const MAX_PRECISION: usize = u16::MAX as usize;

fn to_stream(machine: &mut Machine) -> Step {
    let stream = machine.output_stream(machine.arguments::<1>()[0])?;
    let mut page = Page::new(machine.streams.column(stream));
    let outcome = page.format(machine);
    // As in SWI-Prolog, what came before an error is still written.
    machine.emit(stream, &page.text)?;
    outcome.map(|()| true)
}

fn to_string(machine: &mut Machine) -> Step {
    let mut page = Page::new(0);
    page.format(machine)?;
    machine.unify_text(machine.registers[0], Form::String, &page.text)
}

fn malformed(problem: &str) -> Signal {
    signal::error("format", &[problem], None)
}

struct Page {
    text: String,
    column: usize,
    /// The column of the latest stop.
    stop: usize,
    /// The places in the text since that stop that take padding, and with what.
    fills: Vec<(usize, char)>,
    arguments: std::vec::IntoIter<Cell>,
}

impl Page {
    fn new(column: usize) -> Self {
        Self { text: String::new(), column, stop: 0, fills: Vec::new(), arguments: Vec::new().into_iter() }
    }

    fn push(&mut self, text: &str) {
        self.text += text;
        // SWI-Prolog's format/2 counts a tab as one column short.
        for line in text.split_inclusive('\t') {
            self.column = advance_column(self.column, line) - usize::from(line.ends_with('\t'));
        }
        if text.contains('\n') {
            self.stop = 0;
            self.fills.clear();
        }
    }

    fn argument(&mut self) -> Step<Cell> {
        self.arguments.next().ok_or_else(|| malformed("not enough arguments"))
    }

    fn format(&mut self, machine: &mut Machine) -> Step<()> {
        let [_, template, arguments] = machine.arguments();
        let template = machine.text(template)?;
        let is_list = machine.heap.skip_list(arguments)?.1 == Cell::NIL;
        self.arguments = if is_list { machine.heap.items(arguments)? } else { vec![arguments] }.into_iter();
        let mut rest = &*template;
        while let Some((literal, directive)) = rest.split_once('~') {
            self.push(literal);
            let mut characters = directive.chars();
            let count = self.count(machine, &mut characters)?;
            let letter =
                characters.find(|&letter| letter != ':').ok_or_else(|| malformed("truncated format specification"))?;
            if self.text.len().saturating_add(count.filter(|_| letter != 't').unwrap_or(0)) > machine.heap.available() {
                return Err(signal::out_of_memory());
            }
            self.directive(machine, letter, count)?;
            rest = characters.as_str();
        }
        self.push(rest);
        if self.arguments.len() > 0 { Err(malformed("too many arguments")) } else { Ok(()) }
    }

    /// The number between `~` and a directive's letter.
    fn count(&mut self, machine: &Machine, characters: &mut Chars) -> Step<Option<usize>> {
        let text = characters.as_str();
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        if let Some(rest) = text.strip_prefix('`') {
            *characters = rest.chars();
            Ok(characters.next().map(|character| character as usize))
        } else if let Some(rest) = text.strip_prefix('*') {
            *characters = rest.chars();
            machine.size(self.argument()?).map(Some).map_err(|_| malformed("no or negative integer for `*' argument"))
        } else {
            *characters = text[digits..].chars();
            Ok((digits > 0).then(|| text[..digits].parse().unwrap_or(usize::MAX)))
        }
    }

    fn directive(&mut self, machine: &mut Machine, letter: char, count: Option<usize>) -> Step<()> {
        let text = match letter {
            'w' | 'p' => machine.written(self.argument()?, WriteOptions::PLAIN)?,
            'q' => machine.written(self.argument()?, WriteOptions::QUOTED)?,
            'k' => machine.canonical(self.argument()?)?,
            'W' => super::output::with_options(machine, self.argument()?, self.argument()?)?,
            '@' => machine.output_of(self.argument()?)?,
            'n' => "\n".repeat(count.unwrap_or(1)),
            'N' => "\n".repeat(usize::from(self.column > 0)),
            '~' => "~".to_owned(),
            'i' => self.argument().map(|_| String::new())?,
            'a' | 's' | 'c' | 'd' | 'D' | 'I' | 'r' | 'R' | 'f' | 'e' | 'g' => {
                let argument = self.argument()?;
                let mistyped = |term| signal::error("format_argument_type", &[&letter.to_string()], Some(term));
                let text = typed(machine, letter, count, argument)?;
                text.ok_or_else(|| {
                    if super::is_unbound(argument) { signal::unbound() } else { machine.heap.blame(argument, mistyped) }
                })?
            }
            't' => {
                let fill = count.map_or(Ok(' '), |code| machine.character(code as i64))?;
                self.fills.push((self.text.len(), fill));
                return Ok(());
            }
            '|' | '+' => {
                self.pad_to(if letter == '|' { count.unwrap_or(self.column) } else { self.stop + count.unwrap_or(8) });
                return Ok(());
            }
            _ => return Err(signal::missing("format_character", Term::atom(&letter.to_string()))),
        };
        self.push(&text);
        Ok(())
    }

    /// Shares out the padding evenly, with any left over going to the fills from the middle one on.
    fn pad_to(&mut self, column: usize) {
        let padding = column.saturating_sub(self.column);
        if self.fills.is_empty() {
            self.fills.push((self.text.len(), ' '));
        }
        let count = self.fills.len();
        for (position, (offset, fill)) in self.fills.drain(..).enumerate().rev() {
            let gets_extra = (position + count - count / 2) % count < padding % count;
            self.text.insert_str(offset, &fill.to_string().repeat(padding / count + usize::from(gets_extra)));
        }
        self.column += padding;
        self.stop = self.column;
    }
}

/// The text for a directive that takes one type of argument, or `None` for another type.
fn typed(machine: &mut Machine, letter: char, count: Option<usize>, argument: Cell) -> Step<Option<String>> {
    let precision = count.unwrap_or(6).min(MAX_PRECISION);
    let is_evaluated = matches!(letter, 'd' | 'D' | 'I' | 'f' | 'e' | 'g');
    let number = if is_evaluated { Some(machine.evaluate(argument)?) } else { machine.heap.as_number(argument) };
    Ok(Some(match (letter, number) {
        ('a', _) => return Ok(machine.atomic_text(argument).map(Into::into)),
        ('s', None) => return Ok(machine.text(argument).ok().map(Into::into)),
        ('c', Some(Number::Integer(code))) => machine.character(code)?.to_string().repeat(count.unwrap_or(1)),
        ('d', Some(Number::Integer(value))) => decimal(value, count.unwrap_or(0), None),
        ('D', Some(Number::Integer(value))) => decimal(value, count.unwrap_or(0), Some(',')),
        ('I', Some(Number::Integer(value))) => decimal(value, 0, Some('_')),
        ('r', Some(Number::Integer(value))) => in_radix(value, count)?,
        ('R', Some(Number::Integer(value))) => in_radix(value, count)?.to_uppercase(),
        ('f', Some(number)) => match number {
            Number::Integer(value) if precision > 0 => format!("{value}.{}", "0".repeat(precision)),
            Number::Integer(value) => value.to_string(),
            Number::Float(value) => fixed(value.get(), precision),
        },
        ('e', Some(number)) => scientific(number.to_float(), precision),
        ('g', Some(number)) => shortest(number.to_float(), precision.max(1)),
        _ => return Ok(None),
    }))
}

/// An integer with a point before its last `decimals` digits, and perhaps a separator between thousands.
fn decimal(value: i64, decimals: usize, separator: Option<char>) -> String {
    let digits = value.unsigned_abs().to_string();
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if value < 0 { "-" } else { "" });
    for (position, digit) in whole.chars().enumerate() {
        text.extend(separator.filter(|_| position > 0 && (whole.len() - position) % 3 == 0));
        text.push(digit);
    }
    if decimals > 0 { format!("{text}.{fraction}") } else { text }
}

fn in_radix(value: i64, radix: Option<usize>) -> Step<String> {
    let radix =
        radix.filter(|radix| (2..=36).contains(radix)).ok_or_else(|| malformed("~r needs a radix from 2 to 36"))?;
    Ok(num_bigint::BigInt::from(value).to_str_radix(radix as u32))
}

fn fixed(value: f64, precision: usize) -> String {
    format!("{value:.precision$}").to_lowercase()
}

/// The digits of `value` in scientific notation, and its exponent.
fn mantissa_and_exponent(value: f64, precision: usize) -> Option<(String, i32)> {
    let text = format!("{value:.precision$e}");
    let (mantissa, exponent) = text.split_once('e')?;
    Some((mantissa.to_owned(), exponent.parse().ok()?))
}

/// As C's `%e`.
fn scientific(value: f64, precision: usize) -> String {
    let parts = mantissa_and_exponent(value, precision.min(MAX_PRECISION - 1));
    parts.map_or_else(|| fixed(value, 0), |(mantissa, exponent)| format!("{mantissa}e{exponent:+03}"))
}

/// As C's `%g`.
fn shortest(value: f64, digits: usize) -> String {
    let trimmed = |text: String| match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    };
    match mantissa_and_exponent(value, digits - 1) {
        Some((_, exponent)) if (-4..digits as i32).contains(&exponent) => {
            trimmed(fixed(value, ((digits as i32 - 1 - exponent) as usize).min(MAX_PRECISION)))
        }
        Some((mantissa, exponent)) => format!("{}e{exponent:+03}", trimmed(mantissa)),
        None => fixed(value, 0),
    }
}
