//! The lines of a batch file.

use std::path::Path;

use crate::cli::Failure;
use crate::cli::files::read_file;
use crate::syntax::{Operators, decode, read_term};
use crate::term::Term;

pub(in crate::cli) fn read(file: &Path) -> Result<String, Failure> {
    decode(&read_file(file)?).map_err(|error| Failure::bad_input(format!("{}: {error}", file.display())))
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
    line.split_once('\t').is_some_and(|(cell, _)| {
        cell == "#N/A" || (cell.ends_with(['!', '?']) && !cell.contains(|c: char| c.is_lowercase() || c == ' '))
    })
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
