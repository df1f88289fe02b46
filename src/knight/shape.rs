//! Circles and disks.

use std::collections::VecDeque;

use num_bigint::BigUint;

use super::Leaper;
use super::bitmap::Bitmap;
use super::field::Field;
use super::flood::{self, Edges};
use crate::Error;

/// From this radius the knight's shapes are octagons, whose counts are polynomials.
const FIRST_REGULAR_RADIUS: u64 = 5;

/// A circle or a disk about `(0, 0)` on the infinite grid.
///
/// The knight's are counted in constant time at any radius. Other leapers search, within [`Leaper::max_memory`].
///
/// ```
/// # use kdsearch::knight::Leaper;
/// let disk = Leaper::KNIGHT.disk(1_000_000_000)?;
/// assert_eq!(disk.cells(), Some(13_999_999_994_000_000_005));
/// assert!(disk.contains((2_000_000_000, 0)) && !disk.contains((2_000_000_000, 1)));
/// # Ok::<(), kdsearch::Error>(())
/// ```
#[derive(Debug)]
pub struct Shape {
    leaper: Leaper,
    radius: u64,
    filled: bool,
    /// The distances in one quadrant, with its axes, where no formula gives the counts.
    quadrant: Option<Field<u32>>,
}

impl Leaper {
    /// The cells at exactly `radius` moves from `(0, 0)`.
    ///
    /// # Errors
    ///
    /// Where a search needs more memory than it may take.
    pub fn circle(&self, radius: u64) -> Result<Shape, Error> {
        Shape::new(*self, radius, false)
    }

    /// The cells within `radius` moves of `(0, 0)`.
    ///
    /// # Errors
    ///
    /// Where a search needs more memory than it may take.
    pub fn disk(&self, radius: u64) -> Result<Shape, Error> {
        Shape::new(*self, radius, true)
    }
}

impl Shape {
    fn new(leaper: Leaper, radius: u64, filled: bool) -> Result<Self, Error> {
        let mut shape = Self { leaper, radius, filled, quadrant: None };
        if !leaper.is_knight() || radius < FIRST_REGULAR_RADIUS {
            let side = u64::try_from(shape.extent() + 1).unwrap_or(u64::MAX);
            shape.quadrant = Some(flood::distances(&leaper, side, side, Edges::Mirrors, [(0, 0)])?);
        }
        Ok(shape)
    }

    /// Whether a cell belongs to the shape.
    pub fn contains(&self, cell: (i64, i64)) -> bool {
        self.distance(cell).is_some()
    }

    /// The distance from the centre to a cell of the shape.
    #[inline]
    pub(crate) fn distance(&self, cell: (i64, i64)) -> Option<u64> {
        let (row, column) = (cell.0.unsigned_abs(), cell.1.unsigned_abs());
        let distance = match &self.quadrant {
            _ if u128::from(row.max(column)) > self.extent() => return None,
            Some(quadrant) => quadrant.distance(row as usize, column as usize)?.into(),
            None => self.leaper.distance((0, 0), cell)? as u64,
        };
        (distance == self.radius || self.filled && distance < self.radius).then_some(distance)
    }

    pub(crate) fn radius(&self) -> u64 {
        self.radius
    }

    /// How many rows and columns it reaches from the centre.
    pub fn extent(&self) -> u128 {
        u128::from(self.radius) * u128::from(self.leaper.steps().1.unsigned_abs())
    }

    /// The number of cells, or `None` where that is beyond `u128`.
    pub fn cells(&self) -> Option<u128> {
        self.exact_cells().try_into().ok()
    }

    pub(crate) fn exact_cells(&self) -> BigUint {
        let radius = BigUint::from(self.radius);
        match (&self.quadrant, self.filled) {
            (None, true) => 14_u8 * &radius * &radius - 6_u8 * &radius + 5_u8,
            (None, false) => 28_u8 * radius - 20_u8,
            (Some(quadrant), _) => {
                let cells = cells_of(quadrant).filter(|&cell| self.holds(cell));
                cells.map(|(row, column)| copies(row == 0, column == 0)).sum::<u128>().into()
            }
        }
    }

    /// The number of holes: regions of other cells, joined by their sides, that the shape cuts off from the outside.
    ///
    /// # Errors
    ///
    /// Where the system has no memory for a search.
    pub fn holes(&self) -> Result<u128, Error> {
        let radius = u128::from(self.radius);
        match (&self.quadrant, self.filled) {
            (None, true) => Ok(8 * radius - 4),
            (None, false) => Ok(16 * radius - 11),
            (Some(quadrant), _) => self.count_holes(quadrant),
        }
    }

    fn count_holes(&self, quadrant: &Field<u32>) -> Result<u128, Error> {
        let (side, _) = quadrant.size();
        let mut seen = Bitmap::new(side, side)?;
        let mut queue = VecDeque::new();
        let mut holes = 0;
        for first in cells_of(quadrant) {
            let mut visit = |cell: (usize, usize), queue: &mut VecDeque<_>| {
                if cell.0 < side && cell.1 < side && !seen.is_dark(cell.0, cell.1) && !self.holds(cell) {
                    seen.darken(cell.0, cell.1);
                    queue.push_back(cell);
                }
            };
            visit(first, &mut queue);
            let (mut enclosed, mut on_row_axis, mut on_column_axis) = (!queue.is_empty(), false, false);
            while let Some((row, column)) = queue.pop_front() {
                enclosed &= row.max(column) < side - 1;
                on_row_axis |= row == 0;
                on_column_axis |= column == 0;
                let (above, left) = (row.saturating_sub(1), column.saturating_sub(1));
                for cell in [(above, column), (row, left), (row + 1, column), (row, column + 1)] {
                    visit(cell, &mut queue);
                }
            }
            holes += if enclosed { copies(on_row_axis, on_column_axis) } else { 0 };
        }
        Ok(holes)
    }

    fn holds(&self, (row, column): (usize, usize)) -> bool {
        self.contains((row as i64, column as i64))
    }
}

fn cells_of(quadrant: &Field<u32>) -> impl Iterator<Item = (usize, usize)> {
    let (side, _) = quadrant.size();
    (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)))
}

/// How many parts of the whole figure a part of the quadrant stands for. One on an axis is joined to its own image.
fn copies(on_row_axis: bool, on_column_axis: bool) -> u128 {
    4 >> (u8::from(on_row_axis) + u8::from(on_column_axis))
}

#[cfg(test)]
mod tests {
    use super::super::oracle;
    use super::*;

    fn counts(shape: impl Fn(u64) -> Result<Shape, Error>, radii: u64) -> Vec<u128> {
        (0..radii).map(|radius| shape(radius).unwrap().cells().unwrap()).collect()
    }

    /// OEIS A018842, A018836 and A018839.
    #[test]
    fn counts_are_the_published_ones() {
        assert_eq!(counts(|radius| Leaper::KNIGHT.circle(radius), 8), [1, 8, 32, 68, 96, 120, 148, 176]);
        assert_eq!(counts(|radius| Leaper::KNIGHT.disk(radius), 8), [1, 9, 41, 109, 205, 325, 473, 649]);
        let zebra = oracle::leaper((2, 3));
        assert_eq!(counts(|radius| zebra.circle(radius), 9), [1, 8, 32, 88, 192, 304, 372, 416, 472]);
    }

    #[test]
    fn cells_extent_and_holes_agree_with_search() {
        for steps in oracle::LEAPERS {
            for radius in 0..if steps == (1, 2) { 20 } else { 8 } {
                let centre = radius as i64 * steps.1 + 1;
                let side = 2 * centre + 1;
                let distances = oracle::on_plane(steps, side, side, &[(centre, centre)]);
                let leaper = oracle::leaper(steps);
                for (shape, least) in [(leaper.circle(radius).unwrap(), radius), (leaper.disk(radius).unwrap(), 0)] {
                    let (inside, outside): (Vec<_>, Vec<_>) =
                        oracle::squares(side, side).partition(|&(row, column)| {
                            distances[row as usize][column as usize]
                                .is_some_and(|moves| (least..=radius).contains(&moves))
                        });
                    let holds = |&(row, column): &(i64, i64)| shape.contains((row - centre, column - centre));
                    assert!(inside.iter().all(holds) && !outside.iter().any(holds));
                    assert_eq!(shape.cells(), Some(inside.len() as u128));
                    assert_eq!(shape.extent(), inside[0].0.abs_diff(centre).into());
                    assert_eq!(shape.holes().unwrap(), regions(outside) - 1, "{steps:?} {least} {radius}");
                }
            }
        }
    }

    fn regions(cells: Vec<(i64, i64)>) -> u128 {
        let mut left = std::collections::BTreeSet::from_iter(cells);
        let mut regions = 0;
        while let Some(first) = left.pop_first() {
            regions += 1;
            let mut pending = vec![first];
            while let Some((row, column)) = pending.pop() {
                let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
                pending.extend(beside.into_iter().filter(|cell| left.remove(cell)));
            }
        }
        regions
    }

    #[test]
    fn the_largest_radius_does_not_overflow() {
        let disk = Leaper::KNIGHT.disk(u64::MAX).unwrap();
        assert_eq!(disk.exact_cells().to_string(), "4763953136893138487860055205538630205465");
        assert_eq!(disk.cells(), None);
        assert!(disk.contains((i64::MIN, i64::MIN)));
        assert!(oracle::leaper((2, 3)).disk(u64::MAX).is_err());
    }
}
