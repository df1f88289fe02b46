//! Where the data of a table begins, below any title and header.
//!
//! ```text
//! Roads of the west;;      a title: narrower than the table, and nothing in it occurs below
//! from;to;km               a header: words above a column of numbers
//! Arad;Sibiu;140,5         the first row of data
//! ```

use std::ops::Range;

use super::number::is_number;
use super::rows::{Row, commonest};
use super::text::{Text, quoted};
use crate::syntax::Diagnostic;

/// What a header calls the column where an edge or a query starts, and the one where it ends.
const END_NAMES: [&[&str]; 2] =
    [&["from", "source", "start", "origin"], &["to", "target", "goal", "destination", "end"]];

/// What people call columns. Above columns of words, they are a reason to ask.
const COLUMN_NAMES: &[&str] = &[
    "from",
    "to",
    "source",
    "target",
    "src",
    "dst",
    "origin",
    "destination",
    "parent",
    "child",
    "name",
    "names",
    "id",
    "word",
    "words",
    "node",
    "node1",
    "node2",
    "label",
    "city",
    "station",
];

/// Whether the first row of a table names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Header {
    #[default]
    Auto,
    Yes,
    No,
}

/// What the leading rows tell about the columns.
pub(super) struct Columns {
    /// Those that are in use. A spreadsheet may save empty ones on either side.
    pub(super) used: Range<usize>,
    /// For each column, whether it is mostly numbers.
    numeric: Vec<bool>,
}

impl Columns {
    /// `rows` is not empty.
    pub(super) fn of(rows: &[Row]) -> Self {
        let voters =
            |is_voter: &dyn Fn(&Row) -> bool| Some(rows.iter().filter(|row| is_voter(row)).collect::<Vec<_>>());
        let voters = (voters(&|row| !row.may_be_comment() && row.filled().count() > 1).filter(|rows| !rows.is_empty()))
            .or_else(|| voters(&|row| !row.may_be_comment()).filter(|rows| !rows.is_empty()))
            .unwrap_or_else(|| rows.iter().collect());
        let width = commonest(voters.iter().map(|row| row.fields.len())).unwrap_or(1);
        let whole: Vec<&Row> = voters.into_iter().filter(|row| row.fields.len() == width).collect();
        let is_used = |&column: &usize| whole.iter().any(|row| !row.fields[column].is_empty());
        let used = (0..width).find(is_used).unwrap_or(0)..(0..width).rfind(is_used).map_or(width, |last| last + 1);
        // The rows above the first number may all be headers.
        let is_numeric = |column: usize| {
            let fields = whole.iter().map(|row| row.fields[column].as_str()).filter(|field| !field.is_empty());
            let numbers = fields.clone().filter(|field| is_number(field)).count();
            let headers = fields.clone().take_while(|field| !is_number(field)).count().min(3);
            2 * numbers > fields.count() - headers && numbers > 0
        };
        Self { used, numeric: (0..width).map(is_numeric).collect() }
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.numeric.get(column) == Some(&true)
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.numeric.contains(&true)
    }

    /// Whether a row has a field for each column, and nothing beside them.
    pub(super) fn fit(&self, fields: &[impl AsRef<str>]) -> bool {
        fields.len() >= self.used.end
            && fields[..self.used.start].iter().chain(&fields[self.used.end..]).all(|field| field.as_ref().is_empty())
    }

    /// Whether a row is neither too short nor a title that was padded with separators.
    fn are_spanned_by(&self, row: &Row) -> bool {
        self.fit(&row.fields) && row.filled().count() >= self.used.len().min(2)
    }

    fn have_number_in(&self, row: &Row) -> bool {
        row.fields.iter().enumerate().any(|(column, field)| self.is_numeric(column) && is_number(field))
    }

    /// Whether a word of `row` occurs in one of `others`, as the names in real data do.
    fn share_word<'a>(&self, row: &Row, mut others: impl Iterator<Item = &'a Row>) -> bool {
        let is_word = |&(column, field): &(usize, &String)| !self.is_numeric(column) && !field.is_empty();
        let words: Vec<&String> = row.fields.iter().enumerate().filter(is_word).map(|(_, word)| word).collect();
        others.any(|other| words.iter().any(|word| other.fields.contains(word)))
    }
}

/// The columns that a header names as the start and the end, where it has just one of each.
pub(crate) fn end_columns(names: &[String]) -> Option<[usize; 2]> {
    let [from, to] = END_NAMES.map(|usual| {
        let mut found = (0..names.len()).filter(|&column| usual.contains(&names[column].to_lowercase().as_str()));
        found.next().filter(|_| found.next().is_none())
    });
    Some([from?, to?])
}

/// How many of the leading `rows` of a table are not data.
pub(super) fn rows_above_table(
    text: &Text,
    rows: &[Row],
    columns: &Columns,
    header: Header,
    warnings: &mut Vec<Diagnostic>,
) -> usize {
    let is_data = |row: &Row| columns.are_spanned_by(row) && (!columns.has_numbers() || columns.have_number_in(row));
    let Some(first_data) = rows.iter().position(is_data).filter(|_| header != Header::No) else {
        return usize::from(header == Header::Yes);
    };
    let recurs = |row: &Row| columns.share_word(row, rows[first_data..].iter());
    let names = (0..first_data).find(|&row| columns.are_spanned_by(&rows[row]) && !rows[row].may_be_comment());
    let after_gap = (1..=first_data).rfind(|&row| rows[row].follows_gap && rows[..row].iter().all(|row| !recurs(row)));
    // Below the header or a gap, what looks like data is data, so that a bad first row is not lost in silence.
    let certain = names.map_or(0, |row| row + 1).max(after_gap.unwrap_or(0));
    let looks_like_data = |row: &Row| !row.may_be_comment() && (recurs(row) || row.filled().all(is_number));
    let above = (certain..first_data).find(|&row| looks_like_data(&rows[row])).unwrap_or(first_data);
    match (header, names.map(|row| &rows[row])) {
        (Header::Yes, None) => return above + 1,
        (Header::Auto, Some(row)) if recurs(row) => {
            let warning = text.warning(row.offset, "this row has words above numbers, so it is taken as a header");
            warnings.push(warning.with_hint("say which it is, with `--header yes` or `--header no`"));
        }
        (Header::Auto, None) if !columns.has_numbers() && looks_like_header(&rows[above..], columns) => {
            let shown = quoted(&rows[above].filled().collect::<Vec<_>>().join(", "));
            let warning =
                text.warning(rows[above].offset, format!("{shown} looks like a header, but is kept as a fact"));
            warnings
                .push(warning.with_hint("`--header yes` skips it, and `--header no` keeps it without this warning"));
        }
        _ => {}
    }
    above
}

/// For a table of words: the first row has the usual names, or it alone has nothing in common with the others.
fn looks_like_header(rows: &[Row], columns: &Columns) -> bool {
    let is_linked = |row: usize| columns.share_word(&rows[row], rows[..row].iter().chain(&rows[row + 1..]));
    let is_usual = |field: &str| COLUMN_NAMES.contains(&field.to_lowercase().as_str());
    !is_linked(0) && (rows[0].filled().any(is_usual) || rows.len() > 2 && (1..rows.len()).all(is_linked))
}

/// How many of the leading `rows` of a grid are not cells. Its top wall must not pass for a header, nor the tip of a
/// triangle for a title.
pub(super) fn rows_above_grid(rows: &[Row], header: Header) -> usize {
    let is_long_word = |field: &str| field.chars().filter(|sign| sign.is_alphabetic()).count() > 3;
    let widest = rows.iter().map(|row| row.filled().count()).max().unwrap_or(0);
    let has_long_words = rows.last().is_some_and(|last| last.filled().any(is_long_word));
    let is_title = |&position: &usize| {
        let row = &rows[position];
        let first = row.filled().next().unwrap_or_default();
        let recurs = rows[position + 1..].iter().any(|other| other.filled().any(|field| field == first));
        let is_narrow = row.filled().count() < widest || !has_long_words;
        is_long_word(first) && !recurs && row.filled().count() <= 2 && is_narrow
    };
    let titles = (0..rows.len()).take_while(is_title).count();
    let has_names = rows[titles..].split_first().is_some_and(|(first, below)| {
        let names: Vec<&str> = first.filled().collect();
        let is_name =
            |(column, name): (usize, &&str)| name.starts_with(char::is_alphabetic) && !names[..column].contains(name);
        let is_numbers = |row: &Row| row.filled().all(is_number) && row.filled().count() == names.len();
        names.iter().enumerate().all(is_name) && !below.is_empty() && below.iter().all(is_numbers)
    });
    match header {
        Header::No => 0,
        Header::Yes if titles > 0 && rows[titles - 1].filled().count() == widest => titles,
        Header::Yes => titles + 1,
        Header::Auto => titles + usize::from(has_names),
    }
}
