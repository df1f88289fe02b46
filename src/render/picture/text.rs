//! Pictures typed as text, a line for each row.

use super::check_size;
use crate::Error;
use crate::knight::Bitmap;

/// What a word processor makes of three full stops.
const ELLIPSIS: char = '…';

pub(super) fn read(text: &str) -> Result<Bitmap, Error> {
    let text = text.trim_end_matches('\n');
    // Where no sign for light is used, blanks are light. Digits are never written that way.
    let blanks_are_light = !text.contains(|sign| pixel(sign) == Some(false) || sign == ELLIPSIS || sign == '1');
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| text.contains(delimiter));
    let layout = match (delimiter, blanks_are_light) {
        (None, true) => Layout::Blanks,
        (Some('\t') | None, false) => Layout::Signs,
        (Some(delimiter), _) => Layout::Fields { delimiter, blanks_are_light },
    };
    let is_filler = |sign: char| sign.is_whitespace() || Some(sign) == delimiter;
    let text = if blanks_are_light { text } else { text.trim_end_matches(is_filler) };
    let lines = (1..).zip(text.lines()).skip_while(|(_, line)| !blanks_are_light && line.chars().all(is_filler));

    let mut dark = Vec::new();
    let (mut rows, mut columns) = (0, 0);
    for (number, line) in lines.clone() {
        layout.read_row(number, line, &mut dark)?;
        if !blanks_are_light && rows > 0 && dark.len() != columns {
            let (length, before) = (dark.len(), number - 1);
            return Err(Error::bad_input(format!(
                "line {number} has {length} pixels, but line {before} has {columns}"
            )));
        }
        (rows, columns) = (rows + 1, columns.max(dark.len()));
    }
    check_size(rows as u64, columns as u64)?;
    let mut picture = Bitmap::new(rows, columns)?;
    for (row, (number, line)) in lines.enumerate() {
        layout.read_row(number, line, &mut dark)?;
        dark.resize(columns, false);
        picture.set_row(row, &dark);
    }
    Ok(picture)
}

#[derive(Clone, Copy)]
enum Layout {
    /// A sign for every pixel, with spaces between all of them or none.
    Signs,
    /// A space for each light pixel. Lines may end early.
    Blanks,
    /// As a spreadsheet saves it.
    Fields { delimiter: char, blanks_are_light: bool },
}

impl Layout {
    fn read_row(self, number: usize, line: &str, dark: &mut Vec<bool>) -> Result<(), Error> {
        dark.clear();
        let unknown = |column: usize, found: &str| {
            let found: String = found.chars().take(20).flat_map(char::escape_debug).collect();
            let advice = "write `#` or `1` for dark and `.` or `0` for light";
            Error::bad_input(format!("line {number}, column {}: `{found}` is not a pixel; {advice}", column + 1))
        };
        if let Self::Fields { delimiter, blanks_are_light } = self {
            let line = if blanks_are_light { line } else { line.trim_end().trim_end_matches(delimiter) };
            for (column, field) in line.split(delimiter).enumerate() {
                let field = field.trim().trim_matches('"');
                let blank = (field.is_empty() && blanks_are_light).then_some(false);
                dark.push(field.parse().ok().and_then(pixel).or(blank).ok_or_else(|| unknown(column, field))?);
            }
            return Ok(());
        }
        for (column, sign) in line.chars().enumerate() {
            match (pixel(sign), self) {
                (Some(pixel), _) => dark.push(pixel),
                (None, Self::Blanks) if sign.is_whitespace() => dark.push(false),
                (None, _) if sign.is_whitespace() => {}
                (None, _) if sign == ELLIPSIS => dark.extend([false; 3]),
                (None, _) => return Err(unknown(column, &sign.to_string())),
            }
        }
        if matches!(self, Self::Signs) && ![0, 1, dark.len()].contains(&line.split_whitespace().count()) {
            return Err(Error::bad_input(format!(
                "line {number}: a space here could be a light pixel or a separator; write `.` for each light pixel"
            )));
        }
        Ok(())
    }
}

/// Whether a sign is dark, if it is a pixel at all.
#[inline]
fn pixel(sign: char) -> Option<bool> {
    match sign {
        '#' | '1' | 'X' | 'x' | '*' | '@' | '█' | '■' | '●' => Some(true),
        '.' | '0' | '-' | '_' | '·' | '░' | '□' | '○' => Some(false),
        _ => None,
    }
}
