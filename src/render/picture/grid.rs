//! A picture as a grid.

use crate::data::{Data, Header, Scalar};
use crate::syntax::Diagnostic;
use crate::term::Atom;

/// Adds the grid in a file of any kind. A picture has `#` for each dark pixel and `.` for each light one.
pub(crate) fn read_grid(data: &mut Data, file: &str, bytes: &[u8], header: Header) -> Result<(), Diagnostic> {
    if !is_picture(bytes) {
        return data.read_grid(file, bytes, header);
    }
    let picture = &super::read(bytes, None).map_err(|error| Diagnostic::error(format!("{file}: {error}")))?;
    let [light, dark] = [".", "#"].map(|sign| Scalar::Atom(Atom::new(sign)));
    let cells = |row| (0..picture.columns()).map(move |column| if picture.is_dark(row, column) { dark } else { light });
    data.add_grid(file, (0..picture.rows()).map(cells))
}

/// A grid of letters may start as the name of a format does, but it holds no zero byte.
fn is_picture(bytes: &[u8]) -> bool {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => true,
        [b'P', b'1'..=b'7', blank, ..] => blank.is_ascii_whitespace(),
        [b'G', b'I', b'F', b'8', ..] | [b'B', b'M', ..] | [b'R', b'I', b'F', b'F', ..] => bytes.contains(&0),
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => true,
        _ => false,
    }
}
