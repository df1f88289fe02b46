//! Distances and paths as columns, CSV and JSON.

use std::fmt::Display;
use std::io::{self, Write};

use super::{Distances, stream};
use crate::knight::Shape;
use crate::render::heat;

/// Right-aligned in columns of 3, or wider where needed, with `-` where there is no path.
pub(crate) fn columns(writer: &mut dyn Write, distances: &impl Distances, colour: bool) -> io::Result<()> {
    let greatest = distances.greatest();
    let width = (greatest.to_string().len() + 1).max(3);
    stream(writer, distances, b"\n", |text, _, distance| match distance {
        Some(distance) if colour => {
            let style = heat::style(distance as f64 / greatest as f64);
            let _ = write!(text, "{style}{distance:>0$} {style:#}", width - 1);
        }
        Some(distance) => push_number(text, distance, width),
        None if colour => drop(write!(text, "{:>1$} ", '-', width - 1)),
        None => text.extend(std::iter::repeat_n(b' ', width - 1).chain([b'-'])),
    })
}

/// A field is empty where there is no path.
pub(crate) fn csv(writer: &mut dyn Write, distances: &impl Distances) -> io::Result<()> {
    // Readers skip a line that has nothing on it.
    let missing: &[u8] = if distances.size().1 == 1 { b"\"\"" } else { b"" };
    stream(writer, distances, b"\n", |text, (_, column), distance| {
        text.extend((column > 0).then_some(b','));
        match distance {
            Some(distance) => push_number(text, distance, 0),
            None => text.extend_from_slice(missing),
        }
    })
}

/// An array of rows, with `null` where there is no path.
pub(crate) fn json_rows(writer: &mut dyn Write, distances: &impl Distances) -> io::Result<()> {
    stream(writer, distances, b"]", |text, square, distance| {
        text.extend_from_slice(match square {
            (0, 0) => b"[[",
            (_, 0) => b",[",
            _ => b",",
        });
        match distance {
            Some(distance) => push_number(text, distance, 0),
            None => text.extend_from_slice(b"null"),
        }
    })?;
    writer.write_all(b"]")
}

/// The fields `outcome`, `path` (an array of `[row, column]`) and `moves`, for the inside of an object.
pub(crate) fn json_path<Coordinate: Display>(
    writer: &mut dyn Write,
    path: Option<impl Iterator<Item = (Coordinate, Coordinate)>>,
) -> io::Result<()> {
    let Some(path) = path else {
        return write!(writer, r#""outcome":"unreachable","path":null,"moves":null"#);
    };
    write!(writer, r#""outcome":"found","path":["#)?;
    let mut moves = 0;
    for (step, (row, column)) in (0_u64..).zip(path) {
        write!(writer, "{}[{row},{column}]", if step == 0 { "" } else { "," })?;
        moves = step;
    }
    write!(writer, r#"],"moves":{moves}"#)
}

/// `#` for each cell and `.` around them, two characters wide so that it looks square. Colour shows the distance.
pub(crate) fn shape(writer: &mut dyn Write, shape: &Shape, colour: bool) -> io::Result<()> {
    stream(writer, shape, b"\n", |text, (_, column), distance| match distance {
        Some(distance) if colour => {
            let style = heat::style(distance as f64 / shape.radius() as f64);
            let _ = write!(text, "{style}# {style:#}");
        }
        None if colour => text.extend_from_slice(b". "),
        _ => {
            text.extend((column > 0).then_some(b' ').into_iter().chain([if distance.is_some() { b'#' } else { b'.' }]))
        }
    })
}

/// Right-aligned in at least `width` characters. `write!` is several times slower.
#[inline]
fn push_number(text: &mut Vec<u8>, mut number: u64, width: usize) {
    const ROOM: usize = 24;
    let digits = number.checked_ilog10().unwrap_or(0) as usize + 1;
    let end = text.len() + width.max(digits);
    text.extend_from_slice(&[b' '; ROOM]);
    text.truncate(end);
    for digit in text[end - digits..].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
}
