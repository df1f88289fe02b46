//! A transform as PGM, PNG and NumPy files.

use std::io::{self, Write};

use png::{BitDepth, ColorType, Compression, Encoder, EncodingError};

use super::{Distances, stream};
use crate::knight::{StoredRow, Transform};
use crate::render::heat;

/// What a 16-bit picture holds where there is no path.
const NO_PATH: u16 = u16::MAX;

/// The greatest distance that [`pgm`] and [`png`] can hold.
pub(crate) const GREATEST_GREY: u64 = NO_PATH as u64 - 1;

/// Whether [`pgm`] and [`png`] can hold every distance.
pub(crate) fn fits_16_bits(transform: &Transform) -> bool {
    matches!(transform.row(0), StoredRow::Narrow(_)) || transform.greatest() <= GREATEST_GREY
}

pub(crate) fn pgm(writer: &mut dyn Write, transform: &Transform) -> io::Result<()> {
    write!(writer, "P5\n{} {}\n{NO_PATH}\n", transform.columns(), transform.rows())?;
    greys(writer, transform)
}

pub(crate) fn png(writer: &mut dyn Write, transform: &Transform) -> io::Result<()> {
    encode(writer, transform, None, |writer| greys(writer, transform))
}

/// The distances in colour, and grey where there is no path.
pub(crate) fn heat_png(writer: &mut dyn Write, transform: &Transform) -> io::Result<()> {
    const LAST_SHADE: u8 = 254;
    let shades = (0..=LAST_SHADE).map(|shade| heat::colour(f64::from(shade) / f64::from(LAST_SHADE)));
    let palette = shades.chain([[160; 3]]).flatten().collect();
    let scale = f64::from(LAST_SHADE) / transform.greatest().max(1) as f64;
    encode(writer, transform, Some(palette), |writer| {
        stream(writer, transform, b"", |bytes, _, distance| {
            bytes.push(distance.map_or(LAST_SHADE + 1, |distance| (distance as f64 * scale + 0.5) as u8));
        })
    })
}

/// Format 1.0, of 32-bit integers, with -1 where there is no path.
pub(crate) fn npy(writer: &mut dyn Write, transform: &Transform) -> io::Result<()> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    // The data starts on a multiple of 64 bytes.
    const HEADER: usize = 128 - MAGIC.len() - size_of::<u16>();
    let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': {:?}, }}", transform.size());
    writer.write_all(MAGIC)?;
    writer.write_all(&(HEADER as u16).to_le_bytes())?;
    writeln!(writer, "{header:0$}", HEADER - 1)?;
    stream(writer, transform, b"", |bytes, _, distance| {
        bytes.extend_from_slice(&distance.map_or(-1, |distance| distance as i32).to_le_bytes());
    })
}

/// Two bytes a pixel, the higher first.
fn greys(writer: &mut dyn Write, transform: &Transform) -> io::Result<()> {
    // Large enough that writes are few, and small enough to stay in the cache.
    const BATCH: usize = 1 << 17;
    let mut batch = Vec::new();
    for row in 0..transform.rows() {
        match transform.row(row) {
            StoredRow::Narrow(cells) => batch.extend(cells.iter().map(|cell| cell.to_be())),
            StoredRow::Wide(cells) => {
                batch.extend(cells.iter().map(|&cell| u16::try_from(cell).unwrap_or(NO_PATH).to_be()))
            }
        }
        if batch.len() >= BATCH {
            writer.write_all(bytemuck::cast_slice(&batch))?;
            batch.clear();
        }
    }
    writer.write_all(bytemuck::cast_slice(&batch))
}

/// A PNG of what `pixels` writes: indices into `palette` where there is one, and otherwise 16-bit greys.
fn encode(
    writer: &mut dyn Write,
    transform: &Transform,
    palette: Option<Vec<u8>>,
    pixels: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let cause = |error| match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    };
    let mut encoder = Encoder::new(writer, transform.columns() as u32, transform.rows() as u32);
    encoder.set_compression(Compression::Fast);
    if let Some(palette) = palette {
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(palette);
    } else {
        encoder.set_depth(BitDepth::Sixteen);
    }
    let mut file = encoder.write_header().map_err(cause)?;
    let mut image = file.stream_writer_with_size(1 << 16).map_err(cause)?;
    pixels(&mut image)?;
    image.finish().map_err(cause)?;
    file.finish().map_err(cause)
}
