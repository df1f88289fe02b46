//! The geometry of the knight and other leapers. Arrays cross as bytes, so the build needs no NumPy.

use kdsearch::knight;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::exception;

type Square = (i64, i64);

#[pyclass(module = "kdsearch._native", frozen)]
pub(crate) struct Leaper(knight::Leaper);

#[pymethods]
impl Leaper {
    #[new]
    fn new(p: u32, q: u32) -> PyResult<Self> {
        knight::Leaper::new(p, q).map(Self).map_err(exception)
    }

    fn distance(
        &self,
        py: Python<'_>,
        start: Square,
        goal: Square,
        board: Option<(u64, u64)>,
    ) -> PyResult<Option<u128>> {
        let Some((rows, columns)) = board else { return Ok(self.0.distance(start, goal)) };
        let distance = py.detach(|| self.0.board(rows, columns).distance(start, goal));
        Ok(distance.map_err(exception)?.map(u128::from))
    }

    fn path(
        &self,
        py: Python<'_>,
        start: Square,
        goal: Square,
        board: Option<(u64, u64)>,
    ) -> PyResult<Option<Vec<(i128, i128)>>> {
        py.detach(|| match board {
            None => Ok(self.0.path(start, goal).map(Iterator::collect)),
            Some((rows, columns)) => {
                let squares = self.0.board(rows, columns).path(start, goal).map_err(exception)?;
                Ok(squares.map(|squares| squares.map(|(row, column)| (row.into(), column.into())).collect()))
            }
        })
    }

    /// `dark` has a byte for each pixel. The result has an `int32` for each, which is -1 where there is no distance.
    fn transform<'py>(
        &self,
        py: Python<'py>,
        rows: usize,
        columns: usize,
        dark: &[u8],
        inside: bool,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let transform = py.detach(|| {
            let dark: Vec<bool> = dark.iter().map(|&pixel| pixel != 0).collect();
            if inside { self.0.transform_inside(rows, columns, &dark) } else { self.0.transform(rows, columns, &dark) }
        });
        let transform = transform.map_err(exception)?;
        PyByteArray::new_with(py, rows * columns * size_of::<i32>(), |bytes| {
            py.detach(|| {
                for (row, cells) in bytes.as_chunks_mut().0.chunks_exact_mut(columns).enumerate() {
                    for (column, cell) in cells.iter_mut().enumerate() {
                        *cell = transform.distance(row, column).map_or(-1, u32::cast_signed).to_ne_bytes();
                    }
                }
            });
            Ok(())
        })
    }
}
