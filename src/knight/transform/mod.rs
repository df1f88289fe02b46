//! The distance transform: every pixel's distance to the nearest dark one.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod sweep;
#[cfg(test)]
mod tests;

use super::Leaper;
use super::bitmap::Bitmap;
use super::field::{Cell, Field};
use super::flood::{self, Edges};
use crate::Error;

/// Every pixel's distance to the nearest dark pixel of a picture.
///
/// The knight's takes two sweeps and about two bytes a pixel. Other leapers search. Both keep within
/// [`Leaper::max_memory`].
///
/// ```
/// # use kdsearch::knight::Leaper;
/// let dark = [false, false, true, false, false, false];
/// let transform = Leaper::KNIGHT.transform(2, 3, &dark)?;
/// assert_eq!(transform.distance(1, 0), Some(1));
/// assert_eq!(transform.farthest(), Some(3));
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Debug)]
pub struct Transform(Cells);

#[derive(Debug)]
enum Cells {
    Narrow(Field<u16>),
    Wide(Field<u32>),
}

/// A row of distances, in which the type's greatest value means that there is no path.
pub(crate) enum StoredRow<'a> {
    Narrow(&'a [u16]),
    Wide(&'a [u32]),
}

/// Where a path between two pixels may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paths {
    Anywhere,
    Inside,
}

impl Leaper {
    /// The transform of a picture, given row by row. Paths may leave the picture.
    ///
    /// # Errors
    ///
    /// Where `dark` does not have `rows` times `columns` pixels or has none, or the result needs more memory than it
    /// may take.
    pub fn transform(&self, rows: usize, columns: usize, dark: &[bool]) -> Result<Transform, Error> {
        Transform::new(self, &pack(rows, columns, dark)?, Paths::Anywhere)
    }

    /// As [`Leaper::transform`], with paths that stay inside the picture.
    ///
    /// # Errors
    ///
    /// As for [`Leaper::transform`].
    pub fn transform_inside(&self, rows: usize, columns: usize, dark: &[bool]) -> Result<Transform, Error> {
        Transform::new(self, &pack(rows, columns, dark)?, Paths::Inside)
    }
}

fn pack(rows: usize, columns: usize, dark: &[bool]) -> Result<Bitmap, Error> {
    if dark.is_empty() || rows.checked_mul(columns) != Some(dark.len()) {
        return Err(Error::bad_input(format!("{} pixels do not make a picture of {rows}x{columns}", dark.len())));
    }
    let mut picture = Bitmap::new(rows, columns)?;
    dark.chunks_exact(columns).enumerate().for_each(|(row, pixels)| picture.set_row(row, pixels));
    Ok(picture)
}

impl Transform {
    pub(crate) fn new(leaper: &Leaper, picture: &Bitmap, paths: Paths) -> Result<Self, Error> {
        let (rows, columns) = (picture.rows(), picture.columns());
        if !leaper.is_knight() || paths == Paths::Inside && rows.min(columns) < 4 {
            return search(leaper, picture, paths).map(|field| Self(Cells::Wide(field)));
        }
        // No distance is more than a few moves above that between opposite corners.
        let across = leaper.distance((0, 0), (rows as i64, columns as i64));
        Ok(Self(if across.is_some_and(|moves| moves + 8 < u16::UNREACHED.into()) {
            Cells::Narrow(by_sweeps(picture, paths, leaper.max_memory, sweep::fastest())?)
        } else {
            Cells::Wide(by_sweeps(picture, paths, leaper.max_memory, sweep::portable)?)
        }))
    }

    /// The picture's height.
    pub fn rows(&self) -> usize {
        self.size().0
    }

    /// The picture's width.
    pub fn columns(&self) -> usize {
        self.size().1
    }

    #[inline]
    fn size(&self) -> (usize, usize) {
        match &self.0 {
            Cells::Narrow(field) => field.size(),
            Cells::Wide(field) => field.size(),
        }
    }

    /// The fewest moves to a dark pixel, or `None` where none can be reached or the pixel is outside the picture.
    #[inline]
    pub fn distance(&self, row: usize, column: usize) -> Option<u32> {
        match &self.0 {
            _ if row >= self.rows() || column >= self.columns() => None,
            Cells::Narrow(field) => field.distance(row, column),
            Cells::Wide(field) => field.distance(row, column),
        }
    }

    /// The greatest distance, or `None` where no pixel is dark.
    pub fn farthest(&self) -> Option<u32> {
        match &self.0 {
            Cells::Narrow(field) => field.farthest(),
            Cells::Wide(field) => field.farthest(),
        }
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> StoredRow<'_> {
        match &self.0 {
            Cells::Narrow(field) => StoredRow::Narrow(field.row(row)),
            Cells::Wide(field) => StoredRow::Wide(field.row(row)),
        }
    }
}

fn search(leaper: &Leaper, picture: &Bitmap, paths: Paths) -> Result<Field<u32>, Error> {
    let margin = if paths == Paths::Inside { 0 } else { leaper.margin() as usize };
    let (rows, columns) = (margin..margin + picture.rows(), margin..margin + picture.columns());
    let sources = picture.dark_pixels().map(|(row, column)| (row + margin, column + margin));
    let (height, width) = ((rows.end + margin) as u64, (columns.end + margin) as u64);
    Ok(flood::distances(leaper, height, width, Edges::Walls, sources)?.window(rows, columns))
}

fn by_sweeps<C: Cell>(
    picture: &Bitmap,
    paths: Paths,
    max_memory: usize,
    kernel: sweep::Kernel<C>,
) -> Result<Field<C>, Error> {
    let mut field = sweep::distances(picture, max_memory, kernel)?;
    if paths == Paths::Inside {
        mend_corners(&mut field, picture);
    }
    Ok(field)
}

/// With both sides at least 4, staying inside costs more only at a corner or its diagonal neighbour. All other
/// distances are right, so those eight follow from their neighbours'.
fn mend_corners<C: Cell>(field: &mut Field<C>, picture: &Bitmap) {
    let (rows, columns) = field.size();
    let ring = |inset: usize| [inset, rows - 1 - inset].map(|row| [(row, inset), (row, columns - 1 - inset)]);
    let doubtful = [ring(0), ring(1)].into_iter().flatten().flatten();
    let doubtful: Vec<_> = doubtful.filter(|&(row, column)| !picture.is_dark(row, column)).collect();
    for &(row, column) in &doubtful {
        field.row_mut(row)[column] = C::UNREACHED;
    }
    // A shortest path may pass through several of them.
    for &(row, column) in doubtful.iter().cycle().take(doubtful.len().pow(2)) {
        for (down, across) in Leaper::KNIGHT.moves() {
            let from = (row.wrapping_add_signed(down as isize), column.wrapping_add_signed(across as isize));
            if from.0 < rows && from.1 < columns {
                let through = field.row(from.0)[from.1].plus(1);
                let cell = &mut field.row_mut(row)[column];
                *cell = through.min(*cell);
            }
        }
    }
}
