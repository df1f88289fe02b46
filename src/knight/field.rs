//! A rectangle of distances in memory.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::Error;

/// A stored distance. Its greatest value means that there is no path.
pub(super) trait Cell: Pod + Ord + From<u8> + Into<u32> {
    const UNREACHED: Self;

    fn plus(self, moves: u8) -> Self;
}

impl Cell for u16 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn plus(self, moves: u8) -> Self {
        self.saturating_add(moves.into())
    }
}

impl Cell for u32 {
    const UNREACHED: Self = Self::MAX;

    #[inline]
    fn plus(self, moves: u8) -> Self {
        self.saturating_add(moves.into())
    }
}

/// Cells row by row, of which a window is in view.
#[derive(Debug)]
pub(super) struct Field<C> {
    /// A mapping, so that it can ask for huge pages: faulting in small ones takes longer than a whole transform.
    memory: MmapMut,
    stride: usize,
    rows: Range<usize>,
    columns: Range<usize>,
    cell: PhantomData<C>,
}

impl<C: Cell> Field<C> {
    /// Zeros, all in view.
    pub(super) fn new(rows: u64, columns: u64, max_memory: usize) -> Result<Self, Error> {
        let bytes = u128::from(rows).saturating_mul(u128::from(columns) * size_of::<C>() as u128);
        if bytes > max_memory as u128 {
            return Err(over_limit(bytes, max_memory));
        }
        let memory = MmapMut::map_anon(bytes as usize).map_err(|_| refused(bytes))?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        let (rows, columns) = (rows as usize, columns as usize);
        Ok(Self { memory, stride: columns, rows: 0..rows, columns: 0..columns, cell: PhantomData })
    }

    /// Every cell, in view or not.
    pub(super) fn cells_mut(&mut self) -> &mut [C] {
        bytemuck::cast_slice_mut(&mut self.memory)
    }

    /// Puts only these rows and columns in view.
    pub(super) fn window(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        Self { rows, columns, ..self }
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.columns.len())
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[C] {
        let start = (self.rows.start + row) * self.stride;
        &bytemuck::cast_slice(&self.memory)[start..][self.columns.clone()]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [C] {
        let (start, columns) = ((self.rows.start + row) * self.stride, self.columns.clone());
        &mut self.cells_mut()[start..][columns]
    }

    #[inline]
    pub(super) fn distance(&self, row: usize, column: usize) -> Option<u32> {
        let cell = self.row(row)[column];
        (cell != C::UNREACHED).then(|| cell.into())
    }

    pub(super) fn farthest(&self) -> Option<u32> {
        // Adding 1 wraps the unreached cells to 0, and leaves a plain maximum that the compiler can vectorise.
        let raised = |&cell: &C| cell.into().wrapping_add(1) & C::UNREACHED.into();
        let rows = (0..self.rows.len()).map(|row| self.row(row).iter().map(raised).fold(0, u32::max));
        rows.max()?.checked_sub(1)
    }
}

pub(super) fn over_limit(bytes: u128, max_memory: usize) -> Error {
    let (needed, limit) = (bytes.div_ceil(1 << 20), max_memory >> 20);
    Error::limit(format!("this needs {needed} MB of memory or more, and the limit is {limit} MB"))
}

pub(super) fn refused(bytes: u128) -> Error {
    Error::limit(format!("the system refused {} MB of memory", bytes.div_ceil(1 << 20)))
}
