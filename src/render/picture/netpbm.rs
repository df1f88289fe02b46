//! PBM, PGM and PPM, plain and raw.

use super::{Level, check_size, cut_short, no_levels};
use crate::Error;
use crate::knight::Bitmap;

/// `bytes` start with `P1` to `P6`, perhaps after white space.
pub(super) fn read(bytes: &[u8], threshold: Option<u32>) -> Result<Bitmap, Error> {
    let mut scanner = Scanner { bytes, position: 0 };
    scanner.skip_layout();
    let kind = match scanner.rest() {
        [b'P', kind @ b'1'..=b'6', ..] => kind - b'0',
        _ => return Err(scanner.expected("P1 to P6")),
    };
    scanner.position += 2;
    let (columns, rows) = (scanner.number("the width")?, scanner.number("the height")?);
    check_size(rows, columns)?;
    let pixel = match kind {
        1 | 4 if threshold.is_some() => return Err(no_levels()),
        1 | 4 => Pixel::Bit,
        _ => match scanner.number("the value of white")? {
            white @ 1..=65535 => Pixel::Samples {
                channels: if kind % 3 == 0 { 3 } else { 1 },
                white: white as u32,
                level: Level::new(threshold, white as u32),
            },
            _ => return Err(scanner.fault("the value of white must be from 1 to 65535")),
        },
    };
    if kind <= 3 { read_plain(scanner, rows, columns, pixel) } else { read_raw(scanner, rows, columns, pixel) }
}

#[derive(Clone, Copy)]
enum Pixel {
    /// 1 is dark.
    Bit,
    Samples {
        channels: usize,
        white: u32,
        level: Level,
    },
}

fn read_plain(mut scanner: Scanner, rows: u64, columns: u64, pixel: Pixel) -> Result<Bitmap, Error> {
    if (scanner.rest().len() as u64) < rows * columns {
        return Err(cut_short(rows, columns));
    }
    let mut picture = Bitmap::new(rows as usize, columns as usize)?;
    for row in 0..picture.rows() {
        for column in 0..picture.columns() {
            scanner.skip_layout();
            if scanner.rest().is_empty() {
                return Err(cut_short(rows, columns));
            }
            if scanner.pixel(pixel)? {
                picture.darken(row, column);
            }
        }
    }
    scanner.skip_layout();
    if is_end(scanner.rest()) { Ok(picture) } else { Err(scanner.fault(&too_many(rows, columns))) }
}

fn read_raw(mut scanner: Scanner, rows: u64, columns: u64, pixel: Pixel) -> Result<Bitmap, Error> {
    let row_bytes = match pixel {
        Pixel::Bit => columns.div_ceil(8),
        Pixel::Samples { channels, white, .. } => columns * channels as u64 * if white > 255 { 2 } else { 1 },
    };
    let length = rows * row_bytes;
    scanner.skip_comment();
    let body = match scanner.rest() {
        // One byte ends the header, but CRLF is two. The length tells it from CR and a first pixel of 10.
        [b'\r', b'\n', body @ ..] if body.len() as u64 >= length => body,
        [space, body @ ..] if space.is_ascii_whitespace() => body,
        [] => &[],
        _ => return Err(scanner.expected("a line break after the header")),
    };
    let split = usize::try_from(length).ok().and_then(|length| body.split_at_checked(length));
    let (raster, rest) = split.ok_or_else(|| cut_short(rows, columns))?;
    if !is_end(rest.trim_ascii_start()) {
        return Err(Error::bad_input(too_many(rows, columns)));
    }
    let mut picture = Bitmap::new(rows as usize, columns as usize)?;
    let mut dark = Vec::new();
    for (row, bytes) in raster.chunks_exact(row_bytes as usize).enumerate() {
        let Pixel::Samples { channels, white, level } = pixel else {
            picture.set_packed_row(row, bytes);
            continue;
        };
        dark.clear();
        let brightest = match (channels, white > 255) {
            (1, false) => threshold::<1, 1>(bytes, level, &mut dark),
            (1, true) => threshold::<1, 2>(bytes, level, &mut dark),
            (_, false) => threshold::<3, 1>(bytes, level, &mut dark),
            (_, true) => threshold::<3, 2>(bytes, level, &mut dark),
        };
        if brightest > white {
            return Err(Error::bad_input(format!("row {row}: {}", too_bright(brightest.into(), white))));
        }
        picture.set_row(row, &dark);
    }
    Ok(picture)
}

/// Adds a row's pixels to `dark`, and gives its greatest sample.
fn threshold<const CHANNELS: usize, const BYTES: usize>(bytes: &[u8], level: Level, dark: &mut Vec<bool>) -> u32 {
    let value = |sample: [u8; BYTES]| sample.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
    let (samples, _) = bytes.as_chunks::<BYTES>();
    dark.extend(
        samples.as_chunks::<CHANNELS>().0.iter().map(|pixel| level.is_dark(CHANNELS, |channel| value(pixel[channel]))),
    );
    samples.iter().copied().map(value).fold(0, u32::max)
}

/// A file may hold further pictures, which are not read.
fn is_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b'P', b'1'..=b'6', ..])
}

fn too_many(rows: u64, columns: u64) -> String {
    format!("there are more pixels than fit a picture {columns} wide and {rows} high, as the header says it is")
}

fn too_bright(sample: u64, white: u32) -> String {
    format!("the value {sample} is above the greatest that the header allows, {white}")
}

struct Scanner<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    #[inline]
    fn skip_layout(&mut self) {
        loop {
            match self.rest() {
                // The last is a no-break space in Windows-1252, and the next arm has it in UTF-8.
                [b' ' | b'\t'..=b'\r' | 0xa0, ..] => self.position += 1,
                [0xc2, 0xa0, ..] => self.position += 2,
                [b'#', ..] => self.skip_comment(),
                _ => return,
            }
        }
    }

    fn skip_comment(&mut self) {
        if self.rest().starts_with(b"#") {
            self.position += self.rest().iter().take_while(|byte| !b"\r\n".contains(byte)).count();
        }
    }

    fn number(&mut self, what: &str) -> Result<u64, Error> {
        self.skip_layout();
        let digits = &self.rest()[..self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count()];
        if digits.is_empty() {
            return Err(self.expected(what));
        }
        self.position += digits.len();
        let number =
            digits.iter().try_fold(0_u64, |number, digit| number.checked_mul(10)?.checked_add((digit - b'0').into()));
        number.ok_or_else(|| self.fault(&format!("{what} is too large")))
    }

    /// Whether the next pixel of a plain file is dark.
    #[inline]
    fn pixel(&mut self, pixel: Pixel) -> Result<bool, Error> {
        let Pixel::Samples { channels, white, level } = pixel else {
            let [bit @ (b'0' | b'1'), ..] = self.rest() else { return Err(self.expected("0 or 1")) };
            self.position += 1;
            return Ok(*bit == b'1');
        };
        let mut samples = [0; 3];
        for sample in &mut samples[..channels] {
            *sample = match self.number("a pixel's value")? {
                value if value > white.into() => return Err(self.fault(&too_bright(value, white))),
                value => value as u32,
            };
        }
        Ok(level.is_dark(channels, |channel| samples[channel]))
    }

    fn expected(&self, what: &str) -> Error {
        let found =
            self.rest().first().map_or("the end of the file".into(), |byte| format!("`{}`", byte.escape_ascii()));
        self.fault(&format!("expected {what}, found {found}"))
    }

    fn fault(&self, message: &str) -> Error {
        let count = |end: u8| self.bytes[..self.position].iter().filter(|&&byte| byte == end).count();
        Error::bad_input(format!("line {}: {message}", 1 + count(b'\n').max(count(b'\r'))))
    }
}
