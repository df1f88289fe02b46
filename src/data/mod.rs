//! Grids and tables, from files or from memory, to facts.
//!
//! A file becomes a [`Relation`]: its fields packed four bytes each, which the engine and compiled code look up in
//! place. No field passes through the Prolog reader, so none can become code.

mod dimacs;
mod grid;
mod header;
mod index;
mod number;
mod relation;
mod rows;
mod table;
#[cfg(test)]
mod tests;
mod text;

use std::sync::Arc;

pub(crate) use header::{Header, end_columns};
pub(crate) use index::Cursor;
pub(crate) use relation::{Relation, Scalar};
pub(crate) use rows::{is_failed_formula, split_line};
pub(crate) use text::composed;

use crate::syntax::Diagnostic;
use crate::term::Atom;
use relation::Fields;
use text::Text;

/// The size of the largest file.
pub(crate) const MOST_BYTES: usize = 1 << 30;
/// The most cells of a grid, and the most fields of a table.
const MOST_FIELDS: usize = 1 << 28;
/// The most columns of a table.
const MOST_COLUMNS: usize = 250;

/// The facts that are loaded before the rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Data {
    pub(crate) relations: Vec<(Atom, Arc<Relation>)>,
    /// What was read in a way that may not have been meant.
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Data {
    /// Adds `cell/3` and `grid_size/2` from the bytes of a text file. The ending of its name tells its format.
    pub(crate) fn read_grid(&mut self, file: &str, bytes: &[u8], header: Header) -> Result<(), Diagnostic> {
        let cells = grid::read(&Text::new(file, bytes)?, header, &mut self.warnings)?;
        self.add_cells(cells)
    }

    /// Adds `cell/3` and `grid_size/2` from rows in memory, which may differ in length.
    pub(crate) fn add_grid(
        &mut self,
        origin: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Scalar>>,
    ) -> Result<(), Diagnostic> {
        self.add_cells(grid::from_rows(origin, rows)?)
    }

    /// Adds a fact called `name` for each row in the bytes of a file.
    pub(crate) fn read_facts(
        &mut self,
        name: &str,
        file: &str,
        bytes: &[u8],
        header: Header,
    ) -> Result<(), Diagnostic> {
        let text = Text::new(file, bytes)?;
        let relation = match dimacs::is_dimacs(&text) {
            true => dimacs::read(&text, &mut self.warnings)?,
            false => table::read(&text, header, &mut self.warnings)?,
        };
        self.add(Atom::new(name), relation)
    }

    /// Adds a fact called `name` for each of some rows in memory, which must be equally long.
    pub(crate) fn add_facts(
        &mut self,
        name: &str,
        origin: &str,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Scalar>>,
    ) -> Result<(), Diagnostic> {
        self.add(Atom::new(name), Relation::of_rows(origin, rows)?)
    }

    fn add_cells(&mut self, cells: Relation) -> Result<(), Diagnostic> {
        let size = cells.grid_size().map(|(rows, columns)| [rows, columns].map(|count| Scalar::Integer(count as i64)));
        self.add_facts("grid_size", cells.origin(), size)?;
        self.add(Atom::new("cell"), cells)
    }

    /// Tables of one name and width make one predicate, in the order given.
    fn add(&mut self, name: Atom, relation: Relation) -> Result<(), Diagnostic> {
        let same = self.relations.iter_mut().find(|(other, table)| *other == name && table.arity() == relation.arity());
        let Some((_, earlier)) = same else {
            self.relations.push((name, Arc::new(relation)));
            return Ok(());
        };
        let origin = format!("{} and {}", earlier.origin(), relation.origin());
        let mut fields = Fields::new(&origin);
        for table in [&**earlier, &relation] {
            (0..table.len()).flat_map(|row| table.row(row)).try_for_each(|value| fields.push(value))?;
        }
        *earlier = Arc::new(Relation::table(fields, relation.arity()));
        Ok(())
    }
}

/// The refusal of a file that is past [`MOST_BYTES`].
pub(crate) fn too_large(file: &str) -> Diagnostic {
    Diagnostic::error(format!("{file} is larger than {} GB, which is the limit for data", MOST_BYTES >> 30))
}
