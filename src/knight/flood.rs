//! Breadth-first search over a rectangle, for whatever has no closed form.

use super::Leaper;
use super::field::{self, Cell, Field};
use crate::Error;

/// What a move past the top or the left edge meets. The other two edges are always walls.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edges {
    Walls,
    /// The rectangle is one quadrant of a symmetric figure, so the move is reflected back into it.
    Mirrors,
}

/// Each square's distance to the nearest of `sources`.
pub(super) fn distances(
    leaper: &Leaper,
    rows: u64,
    columns: u64,
    edges: Edges,
    sources: impl IntoIterator<Item = (usize, usize), IntoIter: Clone>,
) -> Result<Field<u32>, Error> {
    // Indices and distances have 32 bits, however much memory there is.
    let max_memory = leaper.max_memory.min(size_of::<u32>().saturating_mul(u32::MAX as usize));
    let mut field = Field::new(rows, columns, max_memory)?;
    let cells = field.cells_mut();
    cells.fill(u32::UNREACHED);
    let mut flood = Flood { moves: leaper.moves(), rows, columns, edges, cells, next: Vec::new() };

    // The sources are not queued, since a picture may have more dark pixels than there is room for.
    let sources = sources.into_iter().map(|(row, column)| row * columns as usize + column);
    sources.clone().for_each(|index| flood.cells[index] = 0);
    for index in sources {
        flood.make_room(0, max_memory)?;
        flood.expand(index as u32, 1);
    }
    let mut layer = Vec::new();
    for distance in 2.. {
        std::mem::swap(&mut layer, &mut flood.next);
        flood.next.clear();
        if layer.is_empty() {
            break;
        }
        for &index in &layer {
            flood.make_room(layer.capacity(), max_memory)?;
            flood.expand(index, distance);
        }
    }
    Ok(field)
}

struct Flood<'a> {
    moves: [(i64, i64); 8],
    rows: u64,
    columns: u64,
    edges: Edges,
    cells: &'a mut [u32],
    next: Vec<u32>,
}

impl Flood<'_> {
    /// Room in the next layer for one square's neighbours.
    #[inline]
    fn make_room(&mut self, held: usize, max_memory: usize) -> Result<(), Error> {
        if self.next.capacity() - self.next.len() >= self.moves.len() {
            return Ok(());
        }
        let more = self.next.len() / 2 + self.moves.len();
        let bytes = (self.cells.len() + held + self.next.len() + more) as u128 * size_of::<u32>() as u128;
        if bytes > max_memory as u128 {
            return Err(field::over_limit(bytes, max_memory));
        }
        self.next.try_reserve_exact(more).map_err(|_| field::refused(bytes))
    }

    #[inline]
    fn expand(&mut self, index: u32, distance: u32) {
        let (row, column) = (index / self.columns as u32, index % self.columns as u32);
        for (down, across) in self.moves {
            let (row, column) = (i64::from(row) + down, i64::from(column) + across);
            let (row, column) = match self.edges {
                Edges::Walls => (row as u64, column as u64),
                Edges::Mirrors => (row.unsigned_abs(), column.unsigned_abs()),
            };
            if row < self.rows && column < self.columns {
                let index = (row * self.columns + column) as usize;
                if self.cells[index] == u32::UNREACHED {
                    self.cells[index] = distance;
                    self.next.push(index as u32);
                }
            }
        }
    }
}
