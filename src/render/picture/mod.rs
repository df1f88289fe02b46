//! Reading pictures as dark and light pixels.

#[cfg(test)]
mod fuzz;
mod grid;
mod netpbm;
mod png;
#[cfg(test)]
mod samples;
mod text;

pub(crate) use grid::read_grid;

use crate::Error;
use crate::knight::Bitmap;
use crate::syntax::decode;

const MOST_PIXELS: u64 = 1_000_000_000;

/// Reads a PNG, a PBM, PGM or PPM, or a text grid. The contents decide which, not the file's name.
/// A pixel is dark below `threshold`, on the file's own scale, or else below half of white.
pub(crate) fn read(bytes: &[u8], threshold: Option<u32>) -> Result<Bitmap, Error> {
    let unsupported = |format| Err(Error::bad_input(format!("{format} is not supported; save it as PNG, PBM or PGM")));
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::read(bytes, threshold),
        [b'P', b'1'..=b'6', ..] => netpbm::read(bytes, threshold),
        [b'P', b'7', ..] => unsupported("PAM"),
        [0xff, 0xd8, 0xff, ..] => unsupported("JPEG"),
        [b'G', b'I', b'F', b'8', ..] => unsupported("GIF"),
        [b'B', b'M', ..] => unsupported("BMP"),
        [b'R', b'I', b'F', b'F', ..] => unsupported("WebP"),
        [b'I', b'I', b'*', 0, ..] | [b'M', b'M', 0, b'*', ..] => unsupported("TIFF"),
        _ => {
            let text = decode(bytes).map_err(|error| Error::bad_input(format!("this is not a picture: {error}")))?;
            // An editor may have saved a plain PBM or PGM with a byte-order mark or in UTF-16.
            match text.trim_start().as_bytes() {
                [b'P', b'1'..=b'3', ..] => netpbm::read(text.as_bytes(), threshold),
                _ if threshold.is_some() => Err(no_levels()),
                _ => text::read(&text),
            }
        }
    }
}

fn check_size(rows: u64, columns: u64) -> Result<(), Error> {
    match rows.saturating_mul(columns) {
        0 => Err(Error::bad_input("the picture has no pixels")),
        1..=MOST_PIXELS => Ok(()),
        _ => Err(Error::bad_input(format!(
            "the picture is {columns} wide and {rows} high, which is above the limit of {MOST_PIXELS} pixels"
        ))),
    }
}

fn cut_short(rows: u64, columns: u64) -> Error {
    Error::bad_input(format!(
        "the file is too short for a picture {columns} wide and {rows} high, as its header claims"
    ))
}

fn no_levels() -> Error {
    Error::bad_input("its pixels are only dark or light, so no threshold applies")
}

/// The level below which a pixel is dark, in thousandths.
#[derive(Clone, Copy)]
struct Level(u32);

impl Level {
    fn new(threshold: Option<u32>, white: u32) -> Self {
        Self(threshold.map_or(500 * white, |threshold| threshold.saturating_mul(1000)))
    }

    /// For a pixel of one channel or three, which `sample` gives.
    #[inline]
    fn is_dark(self, channels: usize, sample: impl Fn(usize) -> u32) -> bool {
        if channels == 1 {
            1000 * sample(0) < self.0
        } else {
            // The weights of ITU-R BT.601.
            299 * sample(0) + 587 * sample(1) + 114 * sample(2) < self.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Bitmap, Error> {
        super::read(bytes, None)
    }

    #[test]
    fn a_threshold_is_on_the_scale_of_the_file() {
        let png = |depth, data: &[u8]| {
            let mut file = Vec::new();
            let mut encoder = ::png::Encoder::new(&mut file, 3, 1);
            encoder.set_depth(depth);
            encoder.write_header().unwrap().write_image_data(data).unwrap();
            file
        };
        let files = [
            png(::png::BitDepth::Eight, &[0, 1, 2]),
            png(::png::BitDepth::Sixteen, &[0, 0, 0, 1, 0, 2]),
            b"P2 3 1 1000 0 1 2".to_vec(),
            b"P6 3 1 255 \0\0\0\x01\x01\x01\x02\x02\x02".to_vec(),
        ];
        for file in files {
            let dark = [None, Some(0), Some(1), Some(2)].map(|level| super::read(&file, level).unwrap().count_dark());
            assert_eq!(dark, [3, 0, 1, 2], "{}", file.escape_ascii());
        }
        assert!(super::read(b".#\n", Some(1)).is_err() && super::read(b"P1 1 1 0", Some(1)).is_err());
    }

    #[test]
    fn every_format_gives_the_same_picture() {
        let mut random = fastrand::Rng::with_seed(6);
        for (rows, columns) in [(1, 1), (1, 9), (9, 1), (3, 8), (5, 5), (11, 17)] {
            let picture = samples::random_picture(&mut random, rows, columns);
            for (format, bytes) in samples::encodings(&picture) {
                assert_eq!(read(&bytes).map_err(|error| error.to_string()).as_ref(), Ok(&picture), "{format}");
            }
        }
    }

    #[test]
    fn text_is_read_as_people_save_it() {
        let expected = read(b"..#\n#..\n").unwrap();
        assert!(expected.is_dark(0, 2) && expected.is_dark(1, 0) && expected.count_dark() == 2);
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        let files: [&[u8]; _] = [
            b"..#\r\n#..\r\n",
            b"..#\r#..",
            b"\xef\xbb\xbf..#\n#..\n",
            b"\n  ..#  \n  #..\n\n\n",
            b"\xb7\xb7X\nX\xb7\xb7\n",
            b".\xa0.\xa0#\n#\xa0.\xa0.\n",
            b"  #\n#\n\n",
            "\u{a0}\u{a0}█\n█\n".as_bytes(),
            b"0 0 1\n \n1 0 0\n",
            b"0.000e+00 0.000e+00 1.000e+00\n1.000e+00 0.000e+00 0.000e+00\n",
            b"0.0,0.0,1.0\n,,\n1.0,0.0,0.0\n",
            b",,1\n1,,\n",
            b"0,0,1,\n1,0,0,\n",
            b"\"0\";\"0\";\"1\"\n\"1\";\"0\";\"0\"\n",
            b"\t\tx\nx\t\t\n",
            &utf16("\u{feff}..#\r\n#..\r\n"),
            &utf16("\u{feff}P1\r\n3 2\r\n001\r\n100\r\n"),
            b"\xef\xbb\xbfP1 3 2 0 0 1 1 0 0",
            b"\nP1\r# caf\xe9\r3 2\r001 # one\r100\r",
            b"P1\n3\xa02\n0\xa00\xa01\n1\xc2\xa00\xc2\xa00\n",
            b"P4\r\n3 2\r\n\x20\x9f",
            b"P4 3 2# comment\n\x20\x80\n",
        ];
        for file in files {
            let found = read(file).map_err(|error| error.to_string());
            assert_eq!(found.as_ref(), Ok(&expected), "{}", file.escape_ascii());
        }
        assert_eq!(read("…#\n".as_bytes()).unwrap(), read(b"...#\n").unwrap());
    }

    #[test]
    fn faults_are_named() {
        let cases: [(&[u8], &str); _] = [
            (b"", "no pixels"),
            (b"P1 0 5", "no pixels"),
            (b"P1\n100000 100000\n1 0 1\n", "above the limit"),
            (b"P4\n30000 30000\n\x01", "too short"),
            (b"P1\n30000 30000\n1 0 1\n", "too short"),
            (b"P1\n2 2\n1 0 1\n", "too short"),
            (b"P1\n2 1\n1 0\n1\n", "line 4: there are more pixels"),
            (b"P5 2 1 255 abc", "more pixels"),
            (b"P1\n2 1\n1 2\n", "line 3: expected 0 or 1, found `2`"),
            (b"P1\n-2 1\n", "line 2: expected the width, found `-`"),
            (b"P2 1 1 99999999999999999999999 0", "too large"),
            (b"P2 1 1 0 0", "from 1 to 65535"),
            (b"P2 1 1 7 8", "above the greatest"),
            (b"P5 1 1 7 \x08", "above the greatest"),
            (b"..#\n..\n", "line 2 has 2 pixels, but those above have 3"),
            (b"0,,1\n", "line 1, column 2: an empty cell"),
            (b"..#\n.?.\n", "line 2, column 2: `?`"),
            (b".# .\n. #.\n", "line 1: a space"),
            (b"0,255\n", "line 1, column 2: `255`"),
            (b"\xff\xd8\xff\xe0", "JPEG"),
        ];
        for (file, part) in cases {
            let message = read(file).unwrap_err().to_string();
            assert!(message.contains(part), "{}: {message}", file.escape_ascii());
        }
    }
}
