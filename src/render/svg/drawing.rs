//! A state as the rules draw it: a tile for each cell.

use std::io::{self, Write};

use super::page::{INK, WALL, text, text_width};
use crate::problem::Drawing;

/// The height of a tile in a small drawing. Those of a larger one shrink, to keep it within `LONGEST_SIDE`.
const LARGEST_TILE: f64 = 30.0;
const SMALLEST_TILE: f64 = 10.0;
const LONGEST_SIDE: f64 = 180.0;
/// The size of the text, as a part of the tile's height.
const TEXT: f64 = 0.58;

/// The size of a tile, which all the drawings of one picture share.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    width: f64,
    height: f64,
}

impl Tiles {
    pub(super) fn fitting<'a>(drawings: impl Iterator<Item = &'a Drawing> + Clone) -> Self {
        let longest = drawings.clone().map(|drawing| drawing.len().max(columns(drawing))).fold(1, usize::max);
        let height = (LONGEST_SIDE / longest as f64).clamp(SMALLEST_TILE, LARGEST_TILE).floor();
        let widths = drawings.flatten().flatten().map(|cell| text_width(cell, height * TEXT) + height / 4.0);
        Self { width: widths.fold(height, f64::max).ceil(), height }
    }

    pub(super) fn size(self, drawing: &Drawing) -> (f64, f64) {
        (columns(drawing) as f64 * self.width, drawing.len() as f64 * self.height)
    }

    /// With its middle at `x`, `y`.
    pub(super) fn draw(self, writer: &mut dyn Write, (x, y): (f64, f64), drawing: &Drawing) -> io::Result<()> {
        let (width, height) = self.size(drawing);
        for (row, cells) in drawing.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
                let left = x - width / 2.0 + column as f64 * self.width;
                let top = y - height / 2.0 + row as f64 * self.height;
                let (inset, fill, stroke) = if cell == "#" { (0.0, WALL, WALL) } else { (1.0, "white", "#8d97a9") };
                writeln!(
                    writer,
                    r#"<rect x="{:.1}" y="{:.1}" width="{}" height="{}" rx="{}" fill="{fill}" stroke="{stroke}"/>"#,
                    left + inset,
                    top + inset,
                    self.width - 2.0 * inset,
                    self.height - 2.0 * inset,
                    3.0 * inset,
                )?;
                if cell != "#" {
                    text(writer, (left + self.width / 2.0, top + self.height / 2.0), self.height * TEXT, INK, cell)?;
                }
            }
        }
        Ok(())
    }
}

fn columns(drawing: &Drawing) -> usize {
    drawing.iter().map(Vec::len).max().unwrap_or(0)
}
