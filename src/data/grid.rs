//! A grid: a cell for each character of a text, or for each field of a spreadsheet.

use std::ops::ControlFlow;

use super::header::rows_above_grid;
use super::number::{Scalars, is_number};
use super::relation::Fields;
use super::rows::{self, check_formula};
use super::text::{Text, quoted};
use super::{Header, Relation, Scalar};
use crate::syntax::Diagnostic;
use crate::term::Atom;

/// A line, with the offset at which it starts.
type Line<'a> = (usize, &'a str);

pub(super) fn read(text: &Text, header: Header, warnings: &mut Vec<Diagnostic>) -> Result<Relation, Diagnostic> {
    if text.has_extension(&["csv", "tsv"]) {
        return read_fields(text, header, warnings);
    }
    let lines: Vec<Line> = text.lines().collect();
    let lines = match moving_ai_rows(text, &lines)? {
        Some(rows) => rows,
        None => drawn_rows(&lines[usize::from(header == Header::Yes).min(lines.len())..]),
    };
    warnings.extend(doubt_about_characters(text, &lines));
    let ascii: Vec<Scalar> = (0..=127).map(|code| character_value(char::from(code))).collect();
    let value = |character: char| ascii.get(character as usize).copied().unwrap_or_else(|| character_value(character));
    from_rows(text.name, lines.iter().map(|(_, line)| line.chars().map(value)))
}

pub(super) fn from_rows(
    origin: &str,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Scalar>>,
) -> Result<Relation, Diagnostic> {
    let (mut values, mut lines) = (Fields::new(origin), vec![0]);
    for row in rows {
        row.into_iter().try_for_each(|value| values.push(value))?;
        lines.push(values.len() as u32);
    }
    if values.len() == 0 { Err(no_cells(origin)) } else { Ok(Relation::grid(values, lines)) }
}

fn no_cells(origin: &str) -> Diagnostic {
    Diagnostic::error(format!("{origin} has no cells"))
}

fn character_value(character: char) -> Scalar {
    match character {
        '0'..='9' => Scalar::Integer(i64::from(character as u8 - b'0')),
        // What a web page or a word processor makes of a space.
        '\u{a0}' => Scalar::Atom(Atom::new(" ")),
        _ => Scalar::Atom(Atom::new(character.encode_utf8(&mut [0; 4]))),
    }
}

/// The rows of a drawing, without the blank lines round it. Spaces at the ends of lines count only where it uses spaces.
fn drawn_rows<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let width = |line: &str| line.chars().count();
    let widest = lines.iter().map(|(_, line)| width(line)).max().unwrap_or(0);
    let drawn = || lines.iter().map(|&(_, line)| line).filter(|line| !line.is_empty());
    let has_inner_space = drawn().any(|line| line.trim_end().contains([' ', '\u{a0}']));
    let is_padded = drawn().all(|line| width(line) == widest) && drawn().any(|line| width(line.trim_end()) == widest);
    let uses_spaces = has_inner_space || is_padded;
    let is_row = |(_, line): &Line| !line.trim().is_empty() || uses_spaces && width(line) == widest;
    let first = lines.iter().position(is_row).unwrap_or(0);
    let end = lines.iter().rposition(is_row).map_or(0, |last| last + 1);
    lines[first..end].iter().map(|&(offset, line)| (offset, if uses_spaces { line } else { line.trim_end() })).collect()
}

fn doubt_about_characters(text: &Text, lines: &[Line]) -> Option<Diagnostic> {
    let is_numbers = |(_, line): &Line| {
        let fields = || line.split([' ', ',', ';', '\t']).filter(|field| !field.is_empty());
        fields().nth(1).is_some() && fields().all(is_number)
    };
    let by_fields = "for a cell in each field, give the file a name that ends in .csv or .tsv";
    if lines.len() > 1 && lines.iter().all(is_numbers) {
        let message = "these look like separated numbers, but each character is read as a cell";
        return Some(text.warning(lines[0].0, message).with_hint(by_fields));
    }
    if let Some((offset, _)) = lines.iter().find(|(_, line)| line.contains('\t')) {
        return Some(
            text.warning(*offset, "a tab is read as one cell").with_hint(format!("use spaces or, {by_fields}")),
        );
    }
    let (offset, _) = lines.iter().find(|(_, line)| line.is_empty())?;
    Some(text.warning(*offset, "this empty line is read as a row with no cells"))
}

/// The rows below the header of the Moving AI Lab's format, where the text has one:
/// `type octile`, `height 512`, `width 512` and `map`.
fn moving_ai_rows<'a>(text: &Text, lines: &[Line<'a>]) -> Result<Option<Vec<Line<'a>>>, Diagnostic> {
    let mut filled = lines.iter().map(|&(offset, line)| (offset, line.trim_end())).filter(|(_, line)| !line.is_empty());
    let Some((start, ["type", _])) = filled.next().and_then(two_words) else { return Ok(None) };
    let (mut height, mut width) = (None, None);
    for (offset, line) in filled.by_ref().take_while(|(_, line)| line.trim() != "map") {
        match two_words((offset, line)).map(|(_, [name, size])| (name, size.parse::<usize>())) {
            Some(("height", Ok(size))) => height = Some(size),
            Some(("width", Ok(size))) => width = Some(size),
            _ => {
                return Err(
                    text.error(offset, format!("expected `height N`, `width N` or `map`, not {}", quoted(line)))
                );
            }
        }
    }
    let (height, width) = height.zip(width).ok_or_else(|| text.error(start, "the map has no height or no width"))?;
    let rows: Vec<Line> = filled.collect();
    if let Some((offset, row)) = rows.iter().find(|(_, row)| row.chars().count() != width) {
        let message = format!("this row has {} cells, but the map's width is {width}", row.chars().count());
        return Err(text.error(*offset, message));
    }
    if rows.len() != height {
        let offset = rows.last().map_or(start, |last| last.0);
        return Err(text.error(offset, format!("the map ends after {} rows, but its height is {height}", rows.len())));
    }
    Ok(Some(rows))
}

fn two_words((offset, line): Line<'_>) -> Option<(usize, [&str; 2])> {
    Some((offset, line.split_whitespace().take(3).collect::<Vec<_>>().try_into().ok()?))
}

fn read_fields(text: &Text, header: Header, warnings: &mut Vec<Diagnostic>) -> Result<Relation, Diagnostic> {
    let (separator, sample) = rows::sample(text, false)?;
    let sample = sample.get(rows_above_grid(&sample, header)..).unwrap_or_default();
    let start = sample.first().ok_or_else(|| no_cells(text.name))?.offset;
    // A spreadsheet pads every row to the widest that was ever used.
    let filled = |fields: &[&str]| fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
    let (mut width, mut has_blanks, mut last) = (0, false, start);
    rows::each(text, separator, start, |offset, fields| {
        let length = filled(fields);
        has_blanks |= fields[..length].contains(&"");
        (width, last) = (width.max(length), if length > 0 { offset } else { last });
        Ok(ControlFlow::Continue(()))
    })?;
    let (values, lines, words) = Scalars::settle(text, separator, warnings, |scalars| {
        let (mut values, mut lines, mut words) = (Fields::new(text.name), vec![0], Vec::new());
        rows::each(text, separator, start, |offset, fields| {
            // Where empty fields are cells, so is a row of them.
            if filled(fields) > 0 || has_blanks && offset < last {
                for &field in fields.iter().take(width) {
                    let value = scalars.read(field, offset);
                    if matches!(value, Scalar::Atom(_)) {
                        check_formula(text, offset, field)?;
                        words.extend((words.len() < 2).then(|| (offset, field.to_owned())));
                    }
                    values.push(value)?;
                }
                lines.push(values.len() as u32);
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((values, lines, words))
    })?;
    // One sign among numbers may mark a start, but a word or a hole is a slip.
    if let [(offset, word)] = &words[..]
        && word.chars().count() != 1
        && values.len() > 1
    {
        let shown = if word.is_empty() { "an empty field".into() } else { quoted(word) };
        warnings.push(text.warning(*offset, format!("{shown} is among numbers, and is read as an atom")));
    }
    Ok(Relation::grid(values, lines))
}
