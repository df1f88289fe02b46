//! The knight's transform in two sweeps.
//!
//! On a picture padded by two pixels, the first sweep runs down and to the right:
//!
//! ```text
//! d[r][c] = min(d[r][c], 1 + min(d[r-1][c±2], d[r-2][c±1]), 2 + d[r][c-4])
//! ```
//!
//! and the second is the same, turned by 180 degrees. The last term stands for a zigzag along the row. Without it, as
//! in the textbook scan, a path's downward moves must all come first, and no fixed padding has room for them.

use super::super::bitmap::Bitmap;
use super::super::field::{Cell, Field};
use crate::Error;

/// Rows are a whole number of blocks of this many cells: one vector of 16-bit lanes.
pub(super) const BLOCK: usize = 16;

const PADDING: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// Sweeps one row, given the two that were swept before it, the nearer first. The first and last block of each row
/// are unreached and stay so, which lets a kernel read past its ends.
pub(super) type Kernel<C> = fn(Direction, &mut [C], &[C], &[C]);

/// The best kernel that this processor runs.
pub(super) fn fastest() -> Kernel<u16> {
    #[cfg(target_arch = "x86_64")]
    if let Some(kernel) = super::avx2::kernel() {
        return kernel;
    }
    portable
}

/// Distances along paths on the whole plane.
pub(super) fn distances<C: Cell>(picture: &Bitmap, max_memory: usize, kernel: Kernel<C>) -> Result<Field<C>, Error> {
    let (rows, columns) = (picture.rows(), picture.columns());
    if columns >= 4 * BLOCK || rows <= 16 * BLOCK {
        return sweep_twice(picture, max_memory, kernel);
    }
    // The rows of a tall, thin picture would be mostly padding.
    let turned = sweep_twice(&picture.transposed()?, max_memory, kernel)?;
    let mut field = Field::new(rows as u64, columns as u64, max_memory)?;
    for (row, cells) in field.cells_mut().chunks_exact_mut(columns).enumerate() {
        cells.iter_mut().enumerate().for_each(|(column, cell)| *cell = turned.row(column)[row]);
    }
    Ok(field)
}

fn sweep_twice<C: Cell>(picture: &Bitmap, max_memory: usize, kernel: Kernel<C>) -> Result<Field<C>, Error> {
    // More padding than is needed does no harm, so the picture starts on a block.
    let (rows, columns) = (PADDING..PADDING + picture.rows(), 2 * BLOCK..2 * BLOCK + picture.columns());
    let (height, stride) = (rows.end + PADDING, (columns.end + PADDING).next_multiple_of(BLOCK) + BLOCK);
    let mut field = Field::new(height as u64, stride as u64, max_memory)?;
    let cells = field.cells_mut();

    let seeds: [[C; 8]; 256] = std::array::from_fn(|byte| {
        std::array::from_fn(|bit| if byte & (0x80 >> bit) == 0 { C::UNREACHED } else { C::from(0) })
    });
    cells[..PADDING * stride].fill(C::UNREACHED);
    for row in rows.start..height {
        let (before, rest) = cells.split_at_mut(row * stride);
        let current = &mut rest[..stride];
        // Seeded only now, so that the row is still in the cache for its sweep.
        let pixels = if row < rows.end { picture.row(row - PADDING) } else { &[] };
        let (left, rest) = current.split_at_mut(columns.start);
        let (middle, right) = rest.split_at_mut(8 * pixels.len());
        left.fill(C::UNREACHED);
        middle.as_chunks_mut().0.iter_mut().zip(pixels).for_each(|(cells, &byte)| *cells = seeds[usize::from(byte)]);
        right.fill(C::UNREACHED);
        let (far, near) = before[(row - 2) * stride..].split_at(stride);
        kernel(Direction::Forward, current, near, far);
    }
    for row in (rows.start..height).rev() {
        let (before, after) = cells.split_at_mut((row + 1) * stride);
        let (before, current) = before.split_at_mut(row * stride);
        // Below the last row nothing is reached, just as in the first.
        let mut below = after.chunks_exact(stride).chain([&before[..stride]; 2]);
        if let (Some(near), Some(far)) = (below.next(), below.next()) {
            kernel(Direction::Backward, current, near, far);
        }
    }
    Ok(field.window(rows, columns))
}

/// The kernel for any processor and cell, in loops that a compiler can vectorise.
pub(super) fn portable<C: Cell>(direction: Direction, row: &mut [C], near: &[C], far: &[C]) {
    let length = row.len() - 2 * BLOCK;
    let row = &mut row[BLOCK..][..length];
    let taps = [&near[BLOCK - 2..], &near[BLOCK + 2..], &far[BLOCK - 1..], &far[BLOCK + 1..]].map(|tap| &tap[..length]);
    for (column, cell) in row.iter_mut().enumerate() {
        let nearest = taps[0][column].min(taps[1][column]).min(taps[2][column].min(taps[3][column]));
        *cell = nearest.plus(1).min(*cell);
    }
    let mut carried = [C::UNREACHED; 4];
    let zigzag = |group: &mut [C; 4]| {
        carried = std::array::from_fn(|lane| group[lane].min(carried[lane].plus(2)));
        *group = carried;
    };
    match direction {
        Direction::Forward => row.as_chunks_mut().0.iter_mut().for_each(zigzag),
        Direction::Backward => row.as_chunks_mut().0.iter_mut().rev().for_each(zigzag),
    }
}
