//! The facts of one predicate, packed.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::MOST_FIELDS;
use super::index::{INDEXED_COLUMNS, Index};
use crate::syntax::Diagnostic;
use crate::term::{Atom, Number, Term};

/// What a field holds. Two are equal where they unify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Integer(i64),
    /// The bits of a float.
    Float(u64),
    Atom(Atom),
}

impl From<Number> for Scalar {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(value) => Self::Integer(value),
            Number::Float(value) => Self::Float(value.get().to_bits()),
        }
    }
}

impl From<Scalar> for Term {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Integer(value) => Self::Integer(value),
            Scalar::Float(bits) => Self::Float(f64::from_bits(bits)),
            Scalar::Atom(name) => Self::Atom(name),
        }
    }
}

/// The low bits of a code, which say what its other bits are.
const TAG_BITS: u32 = 2;
const SMALL_INTEGER: u32 = 0;
const ATOM: u32 = 1;
/// These two hold a position among the wide numbers.
const WIDE_INTEGER: u32 = 2;
const FLOAT: u32 = 3;

/// Scalars in four bytes each. The numbers that need more are kept aside.
pub(super) struct Fields {
    origin: String,
    codes: Vec<u32>,
    wide: Vec<u64>,
}

impl Fields {
    pub(super) fn new(origin: &str) -> Self {
        Self { origin: origin.to_owned(), codes: Vec::new(), wide: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    pub(super) fn push(&mut self, value: Scalar) -> Result<(), Diagnostic> {
        if self.codes.len() == self.codes.capacity() {
            self.grow()?;
        }
        let mut aside = |bits: u64, tag: u32| {
            self.wide.push(bits);
            (self.wide.len() as u32 - 1) << TAG_BITS | tag
        };
        let code = match value {
            Scalar::Integer(value) if (-1 << 29..1 << 29).contains(&value) => (value as u32) << TAG_BITS,
            Scalar::Integer(value) => aside(value as u64, WIDE_INTEGER),
            Scalar::Float(bits) => aside(bits, FLOAT),
            Scalar::Atom(name) => name.index() << TAG_BITS | ATOM,
        };
        self.codes.push(code);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Diagnostic> {
        let (origin, length) = (&self.origin, self.codes.len());
        if length >= MOST_FIELDS {
            return Err(Diagnostic::error(format!("{origin} has more than {MOST_FIELDS} fields, which is the limit")));
        }
        let grown = self.codes.try_reserve_exact(length.max(64));
        grown.map_err(|_| Diagnostic::error(format!("there is not enough memory for {origin}")))
    }

    #[inline]
    fn get(&self, position: usize) -> Scalar {
        let code = self.codes[position];
        let rest = code >> TAG_BITS;
        match code & ((1 << TAG_BITS) - 1) {
            SMALL_INTEGER => Scalar::Integer((code as i32 >> TAG_BITS).into()),
            ATOM => Scalar::Atom(Atom::from_index(rest)),
            WIDE_INTEGER => Scalar::Integer(self.wide[rest as usize] as i64),
            _ => Scalar::Float(self.wide[rest as usize]),
        }
    }
}

/// Ground facts whose arguments are numbers and atoms, in their order. It never changes, so threads share it.
pub(crate) struct Relation {
    arity: usize,
    /// Row by row. A grid has its values alone, since a cell's position tells its row and column.
    fields: Fields,
    /// For a grid: the first cell of each of its lines, and then the number of cells.
    pub(super) lines: Option<Vec<u32>>,
    /// One for each set of leading columns, built when a call first binds just those.
    pub(super) indexes: Box<[OnceLock<Index>]>,
    atoms: OnceLock<FxHashSet<Atom>>,
    pub(super) end_columns: Option<[usize; 2]>,
}

impl Relation {
    pub(super) fn table(mut fields: Fields, arity: usize) -> Self {
        fields.codes.shrink_to_fit();
        let indexes = (0..1 << arity.min(INDEXED_COLUMNS)).map(|_| OnceLock::new()).collect();
        Self { arity, fields, lines: None, indexes, atoms: OnceLock::new(), end_columns: None }
    }

    /// The facts `(Row, Column, Value)`.
    pub(super) fn grid(values: Fields, lines: Vec<u32>) -> Self {
        Self { lines: Some(lines), ..Self::table(values, 3) }
    }

    /// The file, or whatever else the facts came from, for messages.
    pub(crate) fn origin(&self) -> &str {
        &self.fields.origin
    }

    pub(crate) fn arity(&self) -> usize {
        self.arity
    }

    /// The columns in which, by the names in the header, an edge starts and ends.
    pub(crate) fn end_columns(&self) -> Option<[usize; 2]> {
        self.end_columns
    }

    /// The number of facts.
    pub(crate) fn len(&self) -> usize {
        if self.lines.is_some() { self.fields.len() } else { self.fields.len() / self.arity }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.fields.codes[..]) + size_of_val(&self.fields.wide[..])
    }

    /// For a grid, its rows and the columns of the longest.
    pub(crate) fn grid_size(&self) -> Option<(usize, usize)> {
        let lines = self.lines.as_ref()?;
        Some((lines.len() - 1, lines.windows(2).map(|line| line[1] - line[0]).max()? as usize))
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> Scalar {
        let Some(lines) = &self.lines else { return self.fields.get(row * self.arity + column) };
        let line = || lines.partition_point(|&start| start as usize <= row) - 1;
        match column {
            0 => Scalar::Integer(line() as i64),
            1 => Scalar::Integer(row as i64 - i64::from(lines[line()])),
            _ => self.fields.get(row),
        }
    }

    pub(crate) fn row(&self, row: usize) -> impl Iterator<Item = Scalar> {
        (0..self.arity).map(move |column| self.get(row, column))
    }

    /// Those among the fields.
    pub(crate) fn atoms(&self) -> &FxHashSet<Atom> {
        let as_atom = |position| if let Scalar::Atom(name) = self.fields.get(position) { Some(name) } else { None };
        self.atoms.get_or_init(|| (0..self.fields.len()).filter_map(as_atom).collect())
    }
}

impl fmt::Debug for Relation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} facts from {}", self.len(), self.origin())
    }
}
