//! PNG of any colour type, read a row at a time.

use std::io::Cursor;

use png::{BitDepth, Decoder, DecodingError, Limits, Transformations};

use super::{Level, check_size, cut_short};
use crate::Error;
use crate::knight::Bitmap;

/// Deflate cannot make one byte stand for more than this many.
const GREATEST_COMPRESSION: u64 = 1032;

/// The decoder holds a few rows of up to eight bytes a pixel.
const WIDEST: u64 = 1 << 24;

/// Each pass's first row, first column, row step and column step.
const WHOLE: [[usize; 4]; 1] = [[0, 0, 1, 1]];
const ADAM7: [[usize; 4]; 7] =
    [[0, 0, 8, 8], [0, 4, 8, 8], [4, 0, 8, 4], [0, 2, 4, 4], [2, 0, 4, 2], [0, 1, 2, 2], [1, 0, 2, 1]];

pub(super) fn read(bytes: &[u8], threshold: Option<u32>) -> Result<Bitmap, Error> {
    let mut decoder = Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: 16 * WIDEST as usize });
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    // Palettes and transparent colours become plain channels.
    let depth = if threshold.is_some() { Transformations::IDENTITY } else { Transformations::STRIP_16 };
    decoder.set_transformations(Transformations::EXPAND | depth);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (rows, columns) = (u64::from(header.height), u64::from(header.width));
    check_size(rows, columns)?;
    if rows * header.raw_row_length() as u64 > GREATEST_COMPRESSION * bytes.len() as u64 {
        return Err(cut_short(rows, columns));
    }
    if columns > WIDEST {
        return Err(Error::bad_input(format!("the picture is {columns} wide, and the limit for a PNG is {WIDEST}")));
    }
    let passes = if header.interlaced { &ADAM7[..] } else { &WHOLE };
    let mut reader = decoder.read_info().map_err(damaged)?;
    // The decoder would panic on it.
    if reader.info().palette.as_ref().is_some_and(|palette| palette.len() % 3 != 0) {
        return Err(Error::bad_input("the PNG is damaged: its palette ends within a colour"));
    }
    let (colour, depth) = reader.output_color_type();
    let add_row = match (colour.samples(), depth == BitDepth::Sixteen) {
        (1, false) => add_row::<1, 1>,
        (2, false) => add_row::<2, 1>,
        (3, false) => add_row::<3, 1>,
        (_, false) => add_row::<4, 1>,
        (1, true) => add_row::<1, 2>,
        (2, true) => add_row::<2, 2>,
        (3, true) => add_row::<3, 2>,
        (_, true) => add_row::<4, 2>,
    };
    let level = Level::new(threshold, 255);

    let mut picture = Bitmap::new(rows as usize, columns as usize)?;
    let mut dark = Vec::new();
    for &[first_row, first_column, row_step, column_step] in passes.iter().filter(|pass| (pass[1] as u64) < columns) {
        for row in (first_row..picture.rows()).step_by(row_step) {
            let pixels = reader.next_row().map_err(damaged)?.ok_or_else(|| cut_short(rows, columns))?;
            dark.clear();
            add_row(pixels.data(), level, &mut dark);
            // An animation's first frame can claim a size of its own.
            if dark.len() != (picture.columns() - first_column).div_ceil(column_step) {
                return Err(Error::bad_input("the PNG is damaged: its rows are not as wide as its header says"));
            }
            if column_step == 1 {
                picture.set_row(row, &dark);
            } else {
                let pixels = (first_column..).step_by(column_step).zip(&dark);
                pixels.filter(|(_, dark)| **dark).for_each(|(column, _)| picture.darken(row, column));
            }
        }
    }
    // The checksum of the last pixels comes after them.
    reader.finish().map_err(damaged)?;
    Ok(picture)
}

/// A pixel that is more than half transparent is light, whatever its colour.
fn add_row<const CHANNELS: usize, const BYTES: usize>(bytes: &[u8], level: Level, dark: &mut Vec<bool>) {
    let colours = if CHANNELS < 3 { 1 } else { 3 };
    let value = |sample: [u8; BYTES]| sample.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
    dark.extend(bytes.as_chunks::<BYTES>().0.as_chunks::<CHANNELS>().0.iter().map(|pixel| {
        pixel.get(colours).is_none_or(|alpha| alpha[0] >= 128)
            && level.is_dark(colours, |channel| value(pixel[channel]))
    }));
}

fn damaged(error: DecodingError) -> Error {
    Error::bad_input(match error {
        DecodingError::IoError(_) => "the PNG is cut short".into(),
        _ => format!("the PNG is damaged: {error}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_palette_that_ends_within_a_colour_is_refused() {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, 1, 1);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![0; 11]);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        assert!(read(&file, None).unwrap_err().to_string().contains("palette"));
    }
}
