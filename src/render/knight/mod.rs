//! Tables, transforms, circles and disks as text and as pictures. All but SVG are streamed.

pub(crate) mod binary;
pub(crate) mod text;

use std::io::{self, Write};
use std::ops::Range;

use super::svg;
use crate::knight::{Shape, StoredRow, Table, Transform};
use crate::problem::Terrain;

/// A rectangle of distances.
pub(crate) trait Distances {
    /// Rows and columns.
    fn size(&self) -> (u64, u64);

    fn at(&self, row: u64, column: u64) -> Option<u64>;

    /// The greatest distance, or 0 where there is none.
    fn greatest(&self) -> u64;

    /// Gives `visit` each column and distance of part of a row.
    #[inline]
    fn along(&self, row: u64, columns: Range<u64>, mut visit: impl FnMut(u64, Option<u64>)) {
        columns.for_each(|column| visit(column, self.at(row, column)));
    }
}

impl Distances for Table {
    fn size(&self) -> (u64, u64) {
        (self.rows(), self.columns())
    }

    #[inline]
    fn at(&self, row: u64, column: u64) -> Option<u64> {
        self.distance((row as i64, column as i64))
    }

    fn greatest(&self) -> u64 {
        self.farthest()
    }
}

impl Distances for Transform {
    fn size(&self) -> (u64, u64) {
        (self.rows() as u64, self.columns() as u64)
    }

    #[inline]
    fn at(&self, row: u64, column: u64) -> Option<u64> {
        self.distance(row as usize, column as usize).map(u64::from)
    }

    fn greatest(&self) -> u64 {
        self.farthest().unwrap_or(0).into()
    }

    #[inline]
    fn along(&self, row: u64, columns: Range<u64>, mut visit: impl FnMut(u64, Option<u64>)) {
        let stored = self.row(row as usize);
        for column in columns {
            let (cell, no_path) = match stored {
                StoredRow::Narrow(cells) => (cells[column as usize].into(), u16::MAX.into()),
                StoredRow::Wide(cells) => (cells[column as usize], u32::MAX),
            };
            visit(column, (cell != no_path).then_some(cell.into()));
        }
    }
}

/// The least square that holds the shape.
impl Distances for Shape {
    fn size(&self) -> (u64, u64) {
        let side = u64::try_from(2 * self.extent() + 1).unwrap_or(u64::MAX);
        (side, side)
    }

    #[inline]
    fn at(&self, row: u64, column: u64) -> Option<u64> {
        let extent = self.extent() as i64;
        self.distance((row as i64 - extent, column as i64 - extent))
    }

    fn greatest(&self) -> u64 {
        self.radius()
    }
}

/// A heat map in SVG, with the numbers where they fit.
pub(crate) fn heat_svg(writer: &mut dyn Write, distances: &impl Distances, title: &str) -> io::Result<()> {
    let (rows, columns) = distances.size();
    svg::heat_map(
        writer,
        rows,
        columns,
        &|row, column| distances.at(row, column).map(|moves| moves as f64),
        &Terrain::default(),
        title,
    )
}

/// Writes what `cell` appends for each distance, and `row_end` after each row. A row may be longer than memory.
fn stream(
    writer: &mut dyn Write,
    distances: &impl Distances,
    row_end: &[u8],
    mut cell: impl FnMut(&mut Vec<u8>, (u64, u64), Option<u64>),
) -> io::Result<()> {
    const BATCH: usize = 1 << 16;
    let (rows, columns) = distances.size();
    let mut batch = Vec::new();
    for row in 0..rows {
        for first in (0..columns).step_by(BATCH) {
            let part = first..columns.min(first + BATCH as u64);
            distances.along(row, part, |column, distance| cell(&mut batch, (row, column), distance));
            if batch.len() >= BATCH {
                writer.write_all(&batch)?;
                batch.clear();
            }
        }
        batch.extend_from_slice(row_end);
    }
    writer.write_all(&batch)
}
