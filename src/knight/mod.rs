//! The geometry of the knight and of other leapers. It needs no rules.
//!
//! Everything starts from a [`Leaper`]. For the knight, distances come from a closed form and take constant time
//! on any grid.
//!
//! ```
//! use kdsearch::knight::Leaper;
//!
//! let knight = Leaper::KNIGHT;
//! assert_eq!(knight.distance((0, 0), (1, 1)), Some(2));
//!
//! // In the corner of a board there is less room.
//! let table = knight.board(8, 8).table((0, 0))?;
//! assert_eq!(table.distance((1, 1)), Some(4));
//!
//! assert_eq!(knight.disk(4)?.cells(), Some(205));
//! # Ok::<(), kdsearch::Error>(())
//! ```

mod bitmap;
mod board;
mod field;
mod flood;
mod formula;
mod lattice;
mod leaper;
#[cfg(test)]
mod oracle;
mod route;
mod shape;
mod table;
mod transform;

#[cfg(feature = "cli")]
pub(crate) use bitmap::Bitmap;
pub use board::Board;
pub use leaper::Leaper;
pub use shape::Shape;
pub use table::Table;
pub use transform::Transform;
#[cfg(feature = "cli")]
pub(crate) use transform::{Paths, StoredRow};

/// A row and a column.
type Square = (i64, i64);

/// A square of the plane, or the offset between two. Either can lie beyond 64 bits.
type Point = (i128, i128);

fn widen((row, column): Square) -> Point {
    (row.into(), column.into())
}

/// The square that a point of a board is.
fn narrow((row, column): Point) -> Square {
    (row as i64, column as i64)
}
