//! Text as rows of fields: which separator it uses, and its rows by that separator.

use std::borrow::Cow;
use std::ops::ControlFlow;

use csv::{ReaderBuilder, StringRecord};
use smallvec::SmallVec;

use super::text::{Text, quoted};
use crate::syntax::Diagnostic;

/// How many leading rows tell the separator, the width and the header.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    Tab,
    Semicolon,
    Comma,
    /// Any run of blanks.
    Spaces,
    /// Each line is one field.
    None,
}

impl Separator {
    fn byte(self) -> u8 {
        match self {
            Self::Tab => b'\t',
            Self::Semicolon => b';',
            Self::Comma => b',',
            Self::Spaces => b' ',
            // Text holds no zero byte.
            Self::None => 0,
        }
    }
}

/// One of the leading rows. It is never blank.
pub(super) struct Row {
    pub(super) offset: usize,
    pub(super) fields: Vec<String>,
    /// Whether a blank row stands between it and the row above.
    pub(super) follows_gap: bool,
}

impl Row {
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(String::as_str).filter(|field| !field.is_empty())
    }

    pub(super) fn may_be_comment(&self) -> bool {
        self.fields[0].starts_with(['#', '%'])
    }
}

/// Calls `visit` with the offset and the trimmed fields of each row from `start` on. A line of spaces is no row.
pub(super) fn each(
    text: &Text,
    separator: Separator,
    start: usize,
    mut visit: impl FnMut(usize, &[&str]) -> Result<ControlFlow<()>, Diagnostic>,
) -> Result<(), Diagnostic> {
    let mut content = Cow::Borrowed(&text.content[start..]);
    if separator == Separator::Spaces && (content.contains('\t') || content.contains('\u{a0}')) {
        // As many bytes as before, so that offsets hold.
        content = content.replace('\t', " ").replace('\u{a0}', "  ").into();
    }
    let bytes = content.as_bytes();
    let mut reader =
        ReaderBuilder::new().delimiter(separator.byte()).has_headers(false).flexible(true).from_reader(bytes);
    let (mut record, mut first) = (StringRecord::new(), 0);
    while reader.read_record(&mut record).map_err(|error| text.error(start + first, error))? {
        first += bytes[first..].iter().take_while(|&&byte| byte == b'\n').count();
        let end = reader.position().byte() as usize;
        if record.as_slice().contains('\n') && bytes[first..end].iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
            let hint = "a quote inside a quoted field is written twice";
            return Err(text.error(start + first, "a quote opens here and never closes").with_hint(hint));
        }
        let is_kept = |field: &&str| separator != Separator::Spaces || !field.is_empty();
        let fields: SmallVec<[&str; 8]> = record.iter().filter(is_kept).map(trimmed).collect();
        if !matches!(fields[..], [] | [""]) && visit(start + first, &fields)?.is_break() {
            break;
        }
        first = end;
    }
    Ok(())
}

/// The fields of one line, without their quotes and the spaces round them.
pub(crate) fn split_line(line: &str, separator: u8) -> Vec<String> {
    // Setting up a reader takes far longer than a line does.
    if !line.contains('"') {
        return line.split(char::from(separator)).map(|field| trimmed(field).to_owned()).collect();
    }
    let mut reader = ReaderBuilder::new().delimiter(separator).has_headers(false).from_reader(line.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    record.iter().map(|field| trimmed(field).to_owned()).collect()
}

fn trimmed(field: &str) -> &str {
    let inner = field.trim_matches(|sign: char| sign.is_whitespace() || matches!(sign, '\u{feff}' | '\u{200b}'));
    // After `, ` the reader does not see that a field is quoted.
    let unquoted = field.starts_with(' ').then(|| inner.strip_prefix('"')?.strip_suffix('"')).flatten();
    unquoted.unwrap_or(inner)
}

/// Refuses what a spreadsheet writes for a formula that failed, such as `#N/A` or `#DIV/0!`.
pub(super) fn check_formula(text: &Text, offset: usize, field: &str) -> Result<(), Diagnostic> {
    if is_failed_formula(field) {
        return Err(text.error(offset, format!("{} is a spreadsheet's error, and not a value", quoted(field))));
    }
    Ok(())
}

pub(crate) fn is_failed_formula(field: &str) -> bool {
    let is_name = |name: &str| name.len() >= 3 && !name.contains(|sign: char| sign.is_lowercase() || sign == ' ');
    field == "#N/A" || field.strip_prefix('#').and_then(|rest| rest.strip_suffix(['!', '?'])).is_some_and(is_name)
}

/// The separator of a text, and its leading rows. Where `has_comments`, lines that start with `#` or `%` have no say.
pub(super) fn sample(text: &Text, has_comments: bool) -> Result<(Separator, Vec<Row>), Diagnostic> {
    // Excel's way to name the separator.
    for (line, separator) in [("sep=;", Separator::Semicolon), ("sep=,", Separator::Comma), ("sep=\t", Separator::Tab)]
    {
        if text.content.starts_with(line) {
            return Ok((separator, leading_rows(text, separator, line.len())?));
        }
    }
    let widths = |separator: Separator| -> Vec<usize> {
        let Ok(rows) = leading_rows(text, separator, 0) else {
            // A quote that never closes is an error to report, and no reason to try another separator.
            let lines = text.content.lines().filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
            return lines.map(|line| line.split(char::from(separator.byte())).count()).collect();
        };
        let has_others = rows.iter().any(|row| !row.may_be_comment());
        let voters = rows.iter().filter(|row| !(has_comments && has_others && row.may_be_comment()));
        voters.map(|row| row.fields.len()).collect()
    };
    let is_uniform = |widths: &[usize]| widths.iter().all(|&width| width == widths[0]);
    let splits = |widths: &[usize]| 2 * widths.iter().filter(|&&width| width > 1).count() >= widths.len().max(1);
    let agreeing = |widths: &[usize]| {
        let usual = commonest(widths.iter().copied().filter(|&width| width > 1));
        widths.iter().filter(|&&width| Some(width) == usual).count()
    };
    // The last of equals wins: a decimal comma may be in every row, where a semicolon or a tab would hardly be.
    let candidates = [Separator::Comma, Separator::Semicolon, Separator::Tab].map(|sign| (sign, widths(sign)));
    let plausible = candidates.into_iter().filter(|(_, widths)| splits(widths));
    let (by_spaces, is_spreadsheet) = (widths(Separator::Spaces), text.has_extension(&["csv", "tsv"]));
    let separator = match plausible.max_by_key(|(_, widths)| agreeing(widths)) {
        // Columns that were lined up by eye.
        Some((Separator::Tab, widths)) if !is_uniform(&widths) && is_uniform(&by_spaces) => Separator::Spaces,
        Some((separator, _)) => separator,
        None if splits(&by_spaces)
            && (!is_spreadsheet || is_uniform(&by_spaces[usize::from(by_spaces.len() > 2)..])) =>
        {
            Separator::Spaces
        }
        None => Separator::None,
    };
    Ok((separator, leading_rows(text, separator, 0)?))
}

fn leading_rows(text: &Text, separator: Separator, start: usize) -> Result<Vec<Row>, Diagnostic> {
    let mut rows = Vec::new();
    each(text, separator, start, |offset, fields| {
        if fields.iter().any(|field| !field.is_empty()) {
            let above = text.content[..offset].lines().next_back().unwrap_or_default();
            let follows_gap = above.chars().all(|sign| sign.is_whitespace() || matches!(sign, ',' | ';' | '"'));
            rows.push(Row { offset, fields: fields.iter().map(|&field| field.to_owned()).collect(), follows_gap });
        }
        Ok(if rows.len() < SAMPLE_ROWS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    })?;
    Ok(rows)
}

/// The width that occurs most often, and of those the greatest.
pub(super) fn commonest(widths: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    widths.clone().max_by_key(|&width| (widths.clone().filter(|&other| other == width).count(), width))
}
