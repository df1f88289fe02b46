//! The lines of a batch file.

use std::borrow::Cow;
use std::path::Path;

use crate::api::Rules;
use crate::cli::Failure;
use crate::cli::files::read_file;
use crate::data::{end_columns, is_failed_formula, split_line};
use crate::syntax::{Operators, decode, read_term};
use crate::term::Term;

/// How many lines are tried to learn whether the states are strings, or floats.
const LINES_TRIED: usize = 20;
/// How many lines, such as a title, may stand above a header.
const MOST_TITLES: usize = 4;

/// Its number, and its text.
pub(super) type Line<'a> = (usize, Cow<'a, str>);

pub(in crate::cli) fn read(file: &Path) -> Result<String, Failure> {
    decode(&read_file(file)?).map_err(|error| Failure::bad_input(format!("{}: {error}", file.display())))
}

/// The lines that hold queries. Those that a spreadsheet saved are given as they would be typed, with a tab and no quotes.
pub(super) fn queries<'a>(text: &'a str, rules: &Rules, moves: Option<&str>) -> Vec<Line<'a>> {
    let mut lines = lines(text);
    lines.retain(|&(number, line)| number > 1 || !matches!(line, "sep=," | "sep=;" | "sep=\t"));
    let first_move = |line: &str| rules.first_move(fields(line, rules.operators()).ok()?.0, moves);
    // Double quotes are Prolog's where the states are strings, and otherwise a spreadsheet's.
    let is_textual = |state: Term| matches!(state, Term::Text(_)) || state.split_list().1 == &Term::NIL;
    let mut with_quotes = lines.iter().filter(|(_, line)| line.contains('"')).take(LINES_TRIED);
    let has_strings = with_quotes.any(|(_, line)| {
        let is_quoted = line.trim_start().starts_with('"');
        first_move(line).is_some_and(|next| matches!(next, Term::Text(_)) || is_quoted && is_textual(next))
    });
    let as_typed = |line: &'a str| match cells(line, rules).filter(|_| !(has_strings && line.contains('"'))) {
        Some(cells) => Cow::Owned(cells.join("\t")),
        None => Cow::Borrowed(line),
    };
    let filled = lines.iter().enumerate().filter(|(_, (_, line))| !as_typed(line).trim().is_empty());
    let mut top = filled.take(MOST_TITLES + 1);
    let header = top.find_map(|(position, (_, line))| Some((position + 1, Header::of(line)?)));
    let is_query = |(_, line): &(usize, &'a str)| first_move(&as_typed(line)).is_some();
    let (first, header) = header.filter(|&(first, _)| !lines[..first].iter().any(is_query)).unzip();
    let query = |&(number, line): &(usize, &'a str)| match header.as_ref().filter(|header| !header.is_plain()) {
        Some(header) => (number, Cow::Owned(header.query(line, has_strings))),
        None => (number, as_typed(line)),
    };
    let mut queries: Vec<Line> = lines[first.unwrap_or(0)..].iter().map(query).collect();
    queries.retain(|(_, line)| !line.trim().is_empty());
    if have_integers_as_floats(&queries, |state| rules.first_move(state, moves)) {
        for (_, line) in &mut queries {
            let fields = line.split('\t').map(|field| as_integer(field).unwrap_or_else(|| field.into()));
            *line = Cow::Owned(fields.collect::<Vec<_>>().join("\t"));
        }
    }
    queries
}

/// A line that names the columns.
struct Header {
    separator: u8,
    width: usize,
    /// Those of FROM and TO.
    columns: [usize; 2],
}

impl Header {
    fn of(line: &str) -> Option<Self> {
        [b'\t', b';', b',', b' '].into_iter().find_map(|separator| {
            let mut names = split_line(line, separator);
            if separator == b' ' {
                // Spaces do not tell columns apart, so only the usual two can be meant.
                names.retain(|name| !name.is_empty());
            }
            let width = names.iter().rposition(|name| !name.is_empty())? + 1;
            Some(Self { separator, width, columns: end_columns(&names)? })
                .filter(|header| separator != b' ' || header.is_plain())
        })
    }

    fn is_plain(&self) -> bool {
        (self.width, self.columns) == (2, [0, 1])
    }

    /// FROM and TO of a line below it. One with too many cells keeps them all, and so is reported.
    fn query(&self, line: &str, keeps_quotes: bool) -> String {
        let cells = match keeps_quotes {
            true => line.split(char::from(self.separator)).map(str::to_owned).collect(),
            false => split_line(line, self.separator),
        };
        if cells.iter().skip(self.width).any(|cell| !cell.is_empty()) {
            return cells.iter().map(|cell| if cell.is_empty() { "''" } else { cell }).collect::<Vec<_>>().join("\t");
        }
        self.columns.map(|column| cells.get(column).map_or("", String::as_str)).join("\t")
    }
}

/// The digits of a whole number that is written as a float, such as `64.0` or `6.4E+01`.
fn as_integer(field: &str) -> Option<String> {
    let value: f64 = field.trim().parse().ok().filter(|_| field.contains(['.', 'E', 'e']))?;
    (value.fract() == 0.0 && value.abs() < 1e15).then(|| (value as i64).to_string())
}

/// Whether fields such as `64.0` stand for integers, as they do in a table: the rules move from those, and not from floats.
fn have_integers_as_floats(queries: &[Line], first_move: impl Fn(&str) -> Option<Term>) -> bool {
    let has_float = |line: &&Line| line.1.split('\t').any(|field| as_integer(field).is_some());
    let mut has_integer_moves = false;
    for field in queries.iter().filter(has_float).take(LINES_TRIED).flat_map(|(_, line)| line.split('\t')) {
        let integer = as_integer(field);
        let next = first_move(integer.as_deref().unwrap_or(field));
        if integer.is_some() && first_move(field).is_some() || matches!(next, Some(Term::Float(_))) {
            return false;
        }
        has_integer_moves |= next.is_some();
    }
    has_integer_moves
}

/// The cells of a line that is not yet as it would be typed.
fn cells(line: &str, rules: &Rules) -> Option<Vec<String>> {
    if line.contains('\t') {
        let is_whole = |field: &str| !field.starts_with('"') || field.trim_end().ends_with('"');
        return (line.contains('"') && line.split('\t').all(is_whole)).then(|| split_line(line, b'\t'));
    }
    let is_state = |cell: &String| rules.is_data_atom(cell) || read_term(cell, rules.operators()).is_ok();
    [b';', b','].into_iter().map(|separator| split_line(line, separator)).find(|cells| match &cells[..] {
        [_, _, more @ ..] if more.iter().all(String::is_empty) => {
            // A comma may also be part of a state, with spaces in place of the tab.
            let mut filled = cells.iter().filter(|cell| !cell.is_empty());
            filled.clone().all(|cell| rules.is_data_atom(cell))
                || filled.all(is_state) && (line.contains('"') || fields(line, rules.operators()).is_err())
        }
        _ => false,
    })
}

/// Each line with its number, leaving out blank lines and comments.
pub(in crate::cli) fn lines(text: &str) -> Vec<(usize, &str)> {
    let is_query = |line: &str| {
        !line.trim().is_empty() && (!line.trim_start().starts_with(['%', '#']) || starts_with_failed_cell(line))
    };
    (1..).zip(text.lines()).filter(|(_, line)| is_query(line)).collect()
}

/// A spreadsheet's `#N/A` or `#VALUE!` is a query gone wrong: skipping it would shift the results after it.
fn starts_with_failed_cell(line: &str) -> bool {
    line.split_once(['\t', ',', ';']).is_some_and(|(cell, _)| is_failed_formula(cell))
}

/// FROM and TO. An empty TO, after the tab, stands for `goal/1`.
pub(super) fn fields<'a>(line: &'a str, operators: &Operators) -> Result<(&'a str, Option<&'a str>), Failure> {
    if starts_with_failed_cell(line) {
        return Err(Failure::bad_input("FROM is a spreadsheet's error, and not a state"));
    }
    let read = |text| read_term(text, operators).map(|clause| clause.term);
    let fields: Vec<&str> = if line.contains('\t') {
        line.split('\t').map(str::trim).filter(|field| !field.is_empty()).collect()
    } else {
        // An editor may turn the tab into spaces. That is safe to undo where only one split gives two terms.
        let line = line.trim();
        let gaps =
            line.match_indices(char::is_whitespace).filter(|(gap, _)| !line[..*gap].ends_with(char::is_whitespace));
        let splits = gaps.map(|(gap, _)| [&line[..gap], line[gap..].trim_start()]);
        match splits.filter(|parts| parts.iter().all(|part| read(part).is_ok())).take(2).collect::<Vec<_>>()[..] {
            [parts] => parts.into(),
            _ => return Err(Failure::bad_input("expected FROM and TO with a tab between them")),
        }
    };
    for field in &fields {
        if field.starts_with('"')
            && matches!(read(field), Ok(Term::Text(text)) if text.contains(',') && text.ends_with([']', ')']))
        {
            return Err(Failure::bad_input(format!(
                "{field} is in double quotes, as a spreadsheet writes it; remove them"
            )));
        }
    }
    match fields[..] {
        [from] if !line.starts_with('\t') => Ok((from, None)),
        [from, to] => Ok((from, Some(to))),
        [_] => Err(Failure::bad_input("FROM is missing before the tab")),
        _ => Err(Failure::bad_input(format!("expected FROM and TO, but the line has {} fields", fields.len()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_cell_of_a_spreadsheet_is_not_a_comment() {
        let text = "#FROM\tTO\n#VALUE!\t2\n# why?\t2\n#N/A\t2\n% 1\t2\n1\t2";
        assert_eq!(lines(text), [(2, "#VALUE!\t2"), (4, "#N/A\t2"), (6, "1\t2")]);
    }

    #[test]
    fn spaces_do_for_a_tab_only_where_they_cannot_be_misread() {
        let split = |line| fields(line, &Operators::default()).ok();
        assert_eq!(split("[1, 2]\t [2, 1]\t"), Some(("[1, 2]", Some("[2, 1]"))));
        assert_eq!(split("[1, 2]   [2, 1]"), Some(("[1, 2]", Some("[2, 1]"))));
        assert_eq!(split("2\t"), Some(("2", None)));
        for line in ["2", "2,15", "2, 15", "1 -2 -3", "1\t2\t3", "\t2", "\"[1,2]\"\t\"[2,1]\""] {
            assert_eq!(split(line), None, "{line}");
        }
    }
}
