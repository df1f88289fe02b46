//! A picture of one bit a pixel.

use super::field;
use crate::Error;

/// Which pixels are dark. Each row starts a new byte and fills it from the highest bit, as in PBM; spare bits are 0.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Bitmap {
    rows: usize,
    columns: usize,
    bytes: Vec<u8>,
}

impl Bitmap {
    /// With no dark pixel.
    pub(crate) fn new(rows: usize, columns: usize) -> Result<Self, Error> {
        let length = rows.saturating_mul(columns.div_ceil(8));
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length).map_err(|_| field::refused(length as u128))?;
        bytes.resize(length, 0);
        Ok(Self { rows, columns, bytes })
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(super) fn row(&self, row: usize) -> &[u8] {
        let width = self.columns.div_ceil(8);
        &self.bytes[row * width..][..width]
    }

    fn row_mut(&mut self, row: usize) -> &mut [u8] {
        let width = self.columns.div_ceil(8);
        &mut self.bytes[row * width..][..width]
    }

    #[inline]
    pub(crate) fn is_dark(&self, row: usize, column: usize) -> bool {
        self.row(row)[column / 8] & (0x80 >> (column % 8)) != 0
    }

    #[inline]
    pub(crate) fn darken(&mut self, row: usize, column: usize) {
        self.row_mut(row)[column / 8] |= 0x80 >> (column % 8);
    }

    /// Sets a whole row from its pixels.
    pub(crate) fn set_row(&mut self, row: usize, dark: &[bool]) {
        // The product has the lowest bit of each of the eight bytes in its highest byte.
        let pack = |pixels: [u8; 8]| (u64::from_le_bytes(pixels).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8;
        let (whole, rest) = bytemuck::cast_slice::<bool, u8>(dark).as_chunks();
        let bytes = self.row_mut(row);
        bytes.iter_mut().zip(whole).for_each(|(byte, &pixels)| *byte = pack(pixels));
        if let Some(last) = bytes.get_mut(whole.len()) {
            *last = pack(std::array::from_fn(|bit| rest.get(bit).copied().unwrap_or(0)));
        }
    }

    /// Sets a whole row from its bytes, whatever their spare bits hold.
    pub(crate) fn set_packed_row(&mut self, row: usize, bytes: &[u8]) {
        self.row_mut(row).copy_from_slice(bytes);
        self.clear_spare_bits(row);
    }

    /// Swaps dark and light.
    pub(crate) fn invert(&mut self) {
        self.bytes.iter_mut().for_each(|byte| *byte = !*byte);
        (0..self.rows).for_each(|row| self.clear_spare_bits(row));
    }

    fn clear_spare_bits(&mut self, row: usize) {
        let spare = self.columns.next_multiple_of(8) - self.columns;
        if let Some(last) = self.row_mut(row).last_mut() {
            *last &= 0xff << spare;
        }
    }

    pub(crate) fn count_dark(&self) -> u64 {
        let (words, rest) = self.bytes.as_chunks();
        let words = words.iter().map(|&word| u64::from_ne_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    /// The row and column of each dark pixel.
    pub(super) fn dark_pixels(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let width = self.columns.div_ceil(8);
        let marked = self.bytes.iter().enumerate().filter(|(_, byte)| **byte != 0);
        marked.flat_map(move |(index, byte)| {
            let (row, first) = (index / width, index % width * 8);
            (0..8).filter(move |bit| byte & (0x80 >> bit) != 0).map(move |bit| (row, first + bit))
        })
    }

    pub(super) fn transposed(&self) -> Result<Self, Error> {
        let mut turned = Self::new(self.columns, self.rows)?;
        self.dark_pixels().for_each(|(row, column)| turned.darken(column, row));
        Ok(turned)
    }
}
