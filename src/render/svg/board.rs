//! Routes and heat maps on a board.

use std::io::{self, Write};

use super::page::{BETWEEN, FAINT_INK, FIRST, INK, LAST, WALL, hex, page, text, text_width};
use crate::problem::{Square, Terrain};
use crate::render::{heat, short_number};

/// The side of a square, in pixels, on a small board. Larger boards shrink to `LONGEST_SIDE`.
const LARGEST_SQUARE: f64 = 60.0;
const LONGEST_SIDE: f64 = 900.0;
/// The smallest square that can hold a number.
const LEGIBLE_SQUARE: f64 = 20.0;
/// A heat map of a longer board shows evenly spaced rows and columns.
const MOST_CELLS_A_SIDE: u64 = 300;
/// The smallest square that has room for its own name in a corner.
const NAMED_SQUARE: f64 = 40.0;
const EXPLORED: &str = "#5b9bf0";

/// What a route is drawn over.
#[derive(Default)]
pub(crate) struct Backdrop {
    pub(crate) terrain: Terrain,
    /// The squares of the states that the search expanded, in order of rows.
    pub(crate) explored: Vec<Square>,
}

#[derive(Clone, Copy)]
struct Grid {
    rows: u64,
    columns: u64,
    side: f64,
}

impl Grid {
    fn new(rows: u64, columns: u64) -> Self {
        let side = (LONGEST_SIDE / rows.max(columns) as f64).min(LARGEST_SQUARE);
        // Whole pixels keep seams from showing between the squares.
        Self { rows, columns, side: if side >= 2.0 { side.floor() } else { side } }
    }

    fn size(self) -> (f64, f64) {
        (self.columns as f64 * self.side, self.rows as f64 * self.side)
    }

    fn centre(self, (row, column): (u64, u64)) -> (f64, f64) {
        ((column as f64 + 0.5) * self.side, (row as f64 + 0.5) * self.side)
    }

    fn is_legible(self) -> bool {
        self.side >= LEGIBLE_SQUARE
    }

    /// Walls make it a maze, which reads better on a plain floor.
    fn floor(self, writer: &mut dyn Write, terrain: &Terrain) -> io::Result<()> {
        let ((width, height), side) = (self.size(), self.side);
        writeln!(writer, r##"<rect width="{width}" height="{height}" fill="#f8f1e4"/>"##)?;
        if side < 4.0 || !terrain.walls.is_empty() {
            return Ok(());
        }
        // A dashed line draws every other square of a row.
        writeln!(writer, r##"<g stroke="#e2cfae" stroke-width="{side}" stroke-dasharray="{side}">"##)?;
        for row in 0..self.rows {
            let (x, y) = (if row % 2 == 0 { side } else { 0.0 }, self.centre((row, 0)).1);
            writeln!(writer, r#"<path d="M{x} {y}H{width}"/>"#)?;
        }
        writeln!(writer, "</g>")
    }

    /// Fills sorted `squares`, with one stroke for each run of them along a row.
    fn fill(self, writer: &mut dyn Write, squares: &[Square], colour: &str, opacity: f64) -> io::Result<()> {
        if squares.is_empty() {
            return Ok(());
        }
        write!(writer, r#"<path transform="scale({})" fill="{colour}" opacity="{opacity}" d=""#, self.side)?;
        for run in squares.chunk_by(|left, right| (left.0, left.1 + 1) == *right) {
            write!(writer, "M{} {}h{2}v1h-{2}z", run[0].1, run[0].0, run.len())?;
        }
        writeln!(writer, r#""/>"#)
    }

    /// Writes each square's own name in its corner, in the ink that `ink` gives for it.
    fn names(self, writer: &mut dyn Write, terrain: &Terrain, ink: impl Fn(Square) -> &'static str) -> io::Result<()> {
        let size = self.side / 5.0;
        for (square, name) in terrain.labels.iter().filter(|_| self.side >= NAMED_SQUARE) {
            let (left, top) = (square.1 as f64 * self.side, square.0 as f64 * self.side);
            text(writer, (left + 2.0 + text_width(name, size) / 2.0, top + 0.7 * size), size, ink(*square), name)?;
        }
        Ok(())
    }

    fn frame(self, writer: &mut dyn Write) -> io::Result<()> {
        let (width, height) = self.size();
        writeln!(writer, r#"<rect width="{width}" height="{height}" fill="none" stroke="{FAINT_INK}"/>"#)
    }
}

/// A path or a tour through `squares`, which are rows and columns.
pub(crate) fn route(
    writer: &mut dyn Write,
    rows: u64,
    columns: u64,
    squares: &[Square],
    backdrop: &Backdrop,
    title: &str,
) -> io::Result<()> {
    let grid = Grid::new(rows, columns);
    let crowded = squares.len() as u64 > rows.saturating_mul(columns) / 2;
    let (width, height) = grid.size();
    let key_height = if backdrop.explored.is_empty() { 0.0 } else { 24.0 };
    page(writer, (width, height + key_height), title, |writer| {
        grid.floor(writer, &backdrop.terrain)?;
        grid.fill(writer, &backdrop.explored, EXPLORED, 0.4)?;
        grid.fill(writer, &backdrop.terrain.walls, WALL, 1.0)?;
        grid.names(writer, &backdrop.terrain, |_| "#4b5563")?;
        if !backdrop.explored.is_empty() {
            text(writer, (width / 2.0, height + key_height), 15.0, FAINT_INK, "blue squares: explored")?;
        }
        grid.frame(writer)?;
        line(writer, grid, squares, crowded)?;
        let closed = squares.len() > 1 && squares.first() == squares.last();
        let marked = &squares[..squares.len() - usize::from(closed)];
        let radius = if grid.is_legible() { grid.side * if crowded { 0.27 } else { 0.34 } } else { 7.0 };
        let digits = marked.len().saturating_sub(1).to_string().len() as f64;
        let size = radius * (2.7 / digits).min(1.15);
        // Backwards, so that a square which is visited again shows its first number.
        for (step, &square) in marked.iter().enumerate().rev() {
            let numbered = grid.is_legible() && size >= 8.0;
            let fill = match step {
                0 => FIRST,
                _ if step + 1 == squares.len() => LAST,
                _ if numbered => BETWEEN,
                _ => continue,
            };
            let (x, y) = grid.centre(square);
            writeln!(
                writer,
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="white" stroke-width="1.5"/>"#
            )?;
            if numbered {
                text(writer, (x, y), size, "white", &step.to_string())?;
            }
        }
        Ok(())
    })
}

/// A line that fills its board darkens as it goes, so that the eye can follow it.
fn line(writer: &mut dyn Write, grid: Grid, squares: &[(u64, u64)], crowded: bool) -> io::Result<()> {
    let side = grid.side;
    let width = if crowded { (2.5 / side).min(0.16) } else { (side / 13.0).max(2.0) / side };
    writeln!(
        writer,
        "<g transform=\"scale({side}) translate(.5 .5)\" fill=\"none\" stroke-width=\"{width:.3}\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">"
    )?;
    let moves = squares.len().saturating_sub(1);
    let piece = moves.div_ceil(64).max(1);
    for first in (0..moves).step_by(piece) {
        let stroke = if crowded { hex(heat::colour(0.4 + 0.6 * first as f64 / moves as f64)) } else { BETWEEN.into() };
        write!(writer, r#"<polyline stroke="{stroke}" points=""#)?;
        for (row, column) in &squares[first..=moves.min(first + piece)] {
            write!(writer, "{column},{row} ")?;
        }
        writeln!(writer, r#""/>"#)?;
    }
    writeln!(writer, "</g>")
}

/// Each square in the colour of its `distance`, and blank where it has none.
pub(crate) fn heat_map(
    writer: &mut dyn Write,
    rows: u64,
    columns: u64,
    distance: &dyn Fn(u64, u64) -> Option<f64>,
    terrain: &Terrain,
    title: &str,
) -> io::Result<()> {
    const LEGEND_HEIGHT: f64 = 40.0;
    // An odd stride meets squares of both colours.
    let stride = rows.max(columns).div_ceil(MOST_CELLS_A_SIDE) | 1;
    let grid = Grid::new(rows.div_ceil(stride), columns.div_ceil(stride));
    let cells: Vec<((u64, u64), f64)> = (0..grid.rows)
        .flat_map(|row| (0..grid.columns).map(move |column| (row, column)))
        .filter_map(|(row, column)| Some(((row, column), distance(row * stride, column * stride)?)))
        .collect();
    let farthest = cells.iter().map(|cell| cell.1).fold(0.0, f64::max);
    let title = if stride > 1 { format!("{title} (one row and column in {stride})") } else { title.into() };
    let (width, height) = grid.size();
    page(writer, (width, height + LEGEND_HEIGHT), &title, |writer| {
        let side = grid.side;
        writeln!(writer, r##"<rect width="{width}" height="{height}" fill="#f3f4f6"/>"##)?;
        let gap = if side >= 8.0 { 1.0 } else { 0.0 };
        for &((row, column), distance) in &cells {
            let (x, y, fill) = (column as f64 * side, row as f64 * side, hex(heat::colour(distance / farthest)));
            writeln!(writer, r#"<rect x="{x}" y="{y}" width="{0}" height="{0}" fill="{fill}"/>"#, side - gap)?;
        }
        let characters = cells.iter().map(|cell| short_number(cell.1).len()).fold(1, usize::max);
        let size = side * (1.3 / characters as f64).min(0.45);
        for &(square, distance) in cells.iter().filter(|_| grid.is_legible() && size >= 8.0) {
            text(writer, grid.centre(square), size, ink_on(distance / farthest), &short_number(distance))?;
        }
        let shown = terrain.walls.iter().filter(|(row, column)| row % stride == 0 && column % stride == 0);
        grid.fill(writer, &shown.map(|(row, column)| (row / stride, column / stride)).collect::<Vec<_>>(), WALL, 1.0)?;
        let ink = |(row, column)| distance(row, column).map_or(INK, |distance| ink_on(distance / farthest));
        grid.names(writer, terrain, ink)?;
        grid.frame(writer)?;
        legend(writer, (width / 2.0, height + LEGEND_HEIGHT - 6.0), (width * 0.6).clamp(90.0, 320.0), farthest)
    })
}

fn ink_on(fraction: f64) -> &'static str {
    if heat::is_dark(heat::colour(fraction)) { "white" } else { INK }
}

fn legend(writer: &mut dyn Write, (x, y): (f64, f64), width: f64, farthest: f64) -> io::Result<()> {
    write!(writer, r#"<linearGradient id="heat">"#)?;
    for fraction in (0..=5).map(|step| f64::from(step) / 5.0) {
        write!(writer, r#"<stop offset="{fraction}" stop-color="{}"/>"#, hex(heat::colour(fraction)))?;
    }
    writeln!(writer, "</linearGradient>")?;
    let (left, top) = (x - width / 2.0, y - 6.0);
    writeln!(writer, r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="12" rx="3" fill="url(#heat)"/>"#)?;
    let last = short_number(farthest);
    text(writer, (left - 14.0, y), 15.0, FAINT_INK, "0")?;
    text(writer, (left + width + 10.0 + 4.5 * last.len() as f64, y), 15.0, FAINT_INK, &last)
}
