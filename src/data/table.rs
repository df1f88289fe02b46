//! A table: a fact for each row.

use std::ops::ControlFlow;

use super::header::{Columns, end_columns, rows_above_table};
use super::number::{Scalars, is_number};
use super::relation::Fields;
use super::rows::{self, check_formula, is_failed_formula};
use super::text::{Text, quoted};
use super::{Header, MOST_COLUMNS, Relation, Scalar};
use crate::syntax::Diagnostic;

pub(super) fn read(text: &Text, header: Header, warnings: &mut Vec<Diagnostic>) -> Result<Relation, Diagnostic> {
    let (separator, sample) = rows::sample(text, true)?;
    let has_content = |row: &&rows::Row| row.filled().any(|field| !field.trim_matches([',', ';']).is_empty());
    let first = sample.iter().find(has_content).ok_or_else(|| no_rows(text.name))?;
    if let Some(wide) = sample.iter().find(|row| row.filled().count() > MOST_COLUMNS) {
        return Err(text.error(wide.offset, too_wide(wide.filled().count())).with_hint("--grid reads a matrix"));
    }
    let columns = Columns::of(&sample);
    if columns.used.len() > MOST_COLUMNS {
        return Err(text.error(first.offset, too_wide(columns.used.len())));
    }
    let above = rows_above_table(text, &sample, &columns, header, warnings);
    let start = sample.get(above).ok_or_else(|| no_rows(text.name))?.offset;
    let (fields, doubts) = Scalars::settle(text, separator, warnings, |scalars| {
        let mut reader = Reader { text, columns: &columns, fields: Fields::new(text.name), doubts: Doubts::default() };
        rows::each(text, separator, start, |offset, row| reader.take(offset, row, scalars).map(ControlFlow::Continue))?;
        Ok((reader.fields, reader.doubts))
    })?;
    warnings.extend(doubts.word.into_iter().chain(doubts.empty));
    if fields.len() == 0 {
        return Err(no_rows(text.name));
    }
    let mut table = Relation::table(fields, columns.used.len());
    if let Some(header) = sample[..above].iter().rfind(|row| columns.fit(&row.fields)) {
        table.end_columns = end_columns(&header.fields[columns.used.clone()]);
    }
    Ok(table)
}

/// The first warning of each kind.
#[derive(Default)]
struct Doubts {
    word: Option<Diagnostic>,
    empty: Option<Diagnostic>,
}

struct Reader<'a> {
    text: &'a Text<'a>,
    columns: &'a Columns,
    fields: Fields,
    doubts: Doubts,
}

impl Reader<'_> {
    fn take(&mut self, offset: usize, row: &[&str], scalars: &mut Scalars) -> Result<(), Diagnostic> {
        if row.iter().all(|field| field.is_empty()) || self.is_comment(row) {
            return Ok(());
        }
        if !self.columns.fit(row) {
            return Err(self.wrong_width(offset, row));
        }
        for column in self.columns.used.clone() {
            let value = scalars.read(row[column], offset);
            if let Scalar::Atom(_) = value {
                self.check_word(offset, column, row[column])?;
            }
            self.fields.push(value)?;
        }
        Ok(())
    }

    /// A row that starts with `#` or `%` is data where it could be, as in a table of the signs of a map.
    fn is_comment(&self, row: &[&str]) -> bool {
        let Some(rest) = row[0].strip_prefix(['#', '%']).filter(|_| !is_failed_formula(row[0])) else { return false };
        let is_misplaced = |(column, field): (usize, &&str)| self.columns.is_numeric(column) && !is_number(field);
        rest.starts_with(' ')
            || !self.columns.fit(row)
            || row.iter().enumerate().any(is_misplaced)
            || rest.is_empty() && !self.columns.has_numbers() && row.len() > 2
    }

    fn wrong_width(&self, offset: usize, row: &[&str]) -> Diagnostic {
        let (found, wanted) = (row.iter().filter(|field| !field.is_empty()).count(), self.columns.used.len());
        let plural = if found == 1 { "" } else { "s" };
        let error = self.text.error(offset, format!("this row has {found} field{plural}, but the table has {wanted}"));
        match self.fields.len() {
            0 => error.with_hint("if it is no data, `--header yes` skips it"),
            _ if found > wanted => error.with_hint("a field that holds the separator needs double quotes round it"),
            _ => error,
        }
    }

    fn check_word(&mut self, offset: usize, column: usize, word: &str) -> Result<(), Diagnostic> {
        check_formula(self.text, offset, word)?;
        let (text, number) = (self.text, column + 1);
        match (word.is_empty(), self.columns.is_numeric(column)) {
            (true, true) => return Err(text.error(offset, format!("field {number} is empty, in a column of numbers"))),
            (true, false) => {
                let message = || format!("field {number} is empty, and is read as the atom ''");
                self.doubts.empty.get_or_insert_with(|| text.warning(offset, message()));
            }
            (false, true) => {
                let message = || format!("{} is in a column of numbers, and is read as an atom", quoted(word));
                self.doubts.word.get_or_insert_with(|| text.warning(offset, message()));
            }
            (false, false) => {}
        }
        Ok(())
    }
}

impl Relation {
    /// Rows from memory, which must be equally long.
    pub(crate) fn of_rows(
        origin: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Scalar>>,
    ) -> Result<Self, Diagnostic> {
        let (mut fields, mut arity) = (Fields::new(origin), None);
        for (number, row) in rows.into_iter().enumerate() {
            let start = fields.len();
            row.into_iter().try_for_each(|value| fields.push(value))?;
            let (found, wanted) = (fields.len() - start, *arity.get_or_insert(fields.len()));
            let fault = match found {
                0 => "this row is empty".into(),
                _ if found > MOST_COLUMNS => too_wide(found),
                _ if found != wanted => format!("this row has a length of {found}, but those above have {wanted}"),
                _ => continue,
            };
            return Err(Diagnostic::error(format!("{origin}[{number}]: {fault}")));
        }
        Ok(Self::table(fields, arity.ok_or_else(|| no_rows(origin))?))
    }
}

pub(super) fn no_rows(origin: &str) -> Diagnostic {
    Diagnostic::error(format!("{origin} has no rows of data"))
}

fn too_wide(columns: usize) -> String {
    format!("this row has {columns} fields, and a fact can have at most {MOST_COLUMNS}")
}
