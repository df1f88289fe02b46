//! Pictures typed as text, a line for each row.

use super::check_size;
use crate::Error;
use crate::knight::Bitmap;

/// What a word processor makes of three full stops.
const ELLIPSIS: char = '…';

pub(super) fn read(text: &str) -> Result<Bitmap, Error> {
    let rewritten = printed_array(text)?.or_else(|| decimal_rows(text));
    let text = rewritten.as_deref().unwrap_or(text).trim_end_matches('\n');
    let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| text.contains(delimiter));
    // Where no sign for light is used, blanks are light, unless they are the spaces between digits.
    let is_explicit = |sign| pixel(sign) == Some(false) || sign == ELLIPSIS || sign == '1' && delimiter.is_none();
    let blanks_are_light = !text.contains(is_explicit);
    let layout = match (delimiter, blanks_are_light) {
        (None, true) => Layout::Blanks,
        (Some('\t') | None, false) if text.contains("0.0") || text.contains("1.0") => Layout::Decimals,
        (Some('\t') | None, false) => Layout::Signs,
        (Some(delimiter), _) => Layout::Fields { delimiter, blanks_are_light },
    };
    let is_filler = |sign: char| sign.is_whitespace() || Some(sign) == delimiter;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| blanks_are_light || !line.chars().all(is_filler));

    let mut dark = Vec::new();
    let (mut rows, mut columns) = (0, 0);
    for (number, line) in lines.clone() {
        layout.read_row(number, line, &mut dark)?;
        if !blanks_are_light && rows > 0 && dark.len() != columns {
            let length = dark.len();
            return Err(Error::bad_input(format!("line {number} has {length} pixels, but those above have {columns}")));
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

/// The rows of `[[0. 1.] [1. 0.]]`, as NumPy and Python print an array, with commas between their fields.
fn printed_array(text: &str) -> Result<Option<String>, Error> {
    let array = text.trim_start().trim_start_matches("array(");
    let Some((rows, _)) = array.strip_prefix('[').and_then(|rows| rows.rsplit_once(']')) else { return Ok(None) };
    if rows.contains("...") {
        return Err(Error::bad_input("NumPy has left out the middle of this array; write it with numpy.savetxt"));
    }
    let fields = |row: &str| {
        let words =
            row.split(|sign: char| sign.is_whitespace() || matches!(sign, ',' | '[')).filter(|word| !word.is_empty());
        words.map(|word| word.replace("True", "1").replace("False", "0") + ",").collect::<String>()
    };
    Ok(Some(rows.split(']').map(fields).collect::<Vec<_>>().join("\n")))
}

/// Rows such as `0. 0. 1.` and `0,0;1,0`, whose points and commas are neither pixels nor delimiters, rewritten.
fn decimal_rows(text: &str) -> Option<String> {
    fn fields(line: &str) -> impl Iterator<Item = &str> {
        line.split([' ', '\t', ';']).filter(|field| !field.is_empty())
    }
    let is_decimal = |field: &str| match field.split_once(['.', ',']) {
        Some((whole, fraction)) => matches!(whole, "0" | "1") && (fraction.starts_with('0') || field.ends_with('.')),
        None => false,
    };
    let is_number = |field: &str| is_decimal(field) && field.replacen(',', ".", 1).parse::<f64>().is_ok();
    let has_columns = || text.lines().any(|line| fields(line).nth(1).is_some());
    let row = |line: &str| fields(line).map(|field| field.replace(',', ".") + ",").collect::<String>();
    (text.lines().flat_map(fields).all(is_number) && has_columns())
        .then(|| text.lines().map(row).collect::<Vec<_>>().join("\n"))
}

#[derive(Clone, Copy)]
enum Layout {
    /// A sign for every pixel, with spaces between all of them or none.
    Signs,
    /// A space for each light pixel. Lines may end early.
    Blanks,
    /// `0.0` and `1.0` between spaces, as NumPy saves them.
    Decimals,
    /// As a spreadsheet saves it.
    Fields { delimiter: char, blanks_are_light: bool },
}

impl Layout {
    fn read_row(self, number: usize, line: &str, dark: &mut Vec<bool>) -> Result<(), Error> {
        dark.clear();
        let unknown = |column: usize, found: &str| {
            let found: String = found.chars().take(20).flat_map(char::escape_debug).collect();
            let found = if found.is_empty() { "an empty cell".into() } else { format!("`{found}`") };
            let advice = "write `#` or `1` for dark and `.` or `0` for light";
            Error::bad_input(format!("line {number}, column {}: {found} is not a pixel; {advice}", column + 1))
        };
        let push_field = |(column, field): (usize, &str)| {
            let field = field.trim().trim_matches('"');
            let blank =
                (field.is_empty() && matches!(self, Self::Fields { blanks_are_light: true, .. })).then_some(false);
            let number =
                || field.parse::<f64>().ok().filter(|value| [0.0, 1.0].contains(value)).map(|value| value == 1.0);
            let pixel = field.parse().ok().and_then(pixel).or_else(number).or(blank);
            pixel.map(|pixel| dark.push(pixel)).ok_or_else(|| unknown(column, field))
        };
        match self {
            Self::Decimals => return line.split_whitespace().enumerate().try_for_each(push_field),
            Self::Fields { delimiter, blanks_are_light } => {
                let line = if blanks_are_light { line } else { line.trim_end().trim_end_matches(delimiter) };
                return line.split(delimiter).enumerate().try_for_each(push_field);
            }
            Self::Signs | Self::Blanks => {}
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
