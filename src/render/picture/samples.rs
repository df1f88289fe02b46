//! One picture in every format that is read, for tests.

use std::borrow::Cow;

use png::{BitDepth, ColorType, Encoder, Info, chunk};

use crate::knight::Bitmap;

pub(super) fn random_picture(random: &mut fastrand::Rng, rows: usize, columns: usize) -> Bitmap {
    let mut picture = Bitmap::new(rows, columns).unwrap();
    for row in 0..rows {
        picture.set_row(row, &Vec::from_iter((0..columns).map(|_| random.bool())));
    }
    picture
}

/// Each format's name and file.
pub(super) fn encodings(picture: &Bitmap) -> Vec<(String, Vec<u8>)> {
    let row = |row| (0..picture.columns()).map(|column| picture.is_dark(row, column)).collect();
    let rows: Vec<Vec<bool>> = (0..picture.rows()).map(row).collect();
    let mut files = Vec::new();

    let size = format!("# a sample\n{} {}\n", picture.columns(), picture.rows());
    let typed = [
        (String::new(), "#", ".", ""),
        (String::new(), "#", " ", ""),
        (String::new(), "1", "0", ","),
        (format!("P1\n{size}"), "1", "0", ""),
        (format!("P2\n{size}15\n"), "7", "8", " "),
        (format!("P3\n{size}255\n"), "255 0 255", "0 255 0", " "),
    ];
    for (header, dark, light, separator) in typed {
        let line = |row: &Vec<_>| Vec::from_iter(row.iter().map(|&pixel| if pixel { dark } else { light }));
        let body: String = rows.iter().map(|row| line(row).join(separator) + "\n").collect();
        files.push((format!("{header:?} {dark:?} {light:?}"), (header + &body).into_bytes()));
    }
    let raw: [(_, _, _, &[u16], &[u16]); 5] = [
        ("P4", "", 1, &[1], &[0]),
        ("P5", "255\n", 8, &[127], &[128]),
        ("P5", "1000\n", 16, &[499], &[512]),
        ("P6", "255\n", 8, &[0, 0, 255], &[255, 255, 0]),
        ("P6", "65535\n", 16, &[255; 3], &[65280; 3]),
    ];
    for (magic, white, bits, dark, light) in raw {
        let body = rows.iter().flat_map(|row| pack(row, bits, dark, light));
        files.push((format!("{magic} {white}"), format!("{magic}\n{size}{white}").bytes().chain(body).collect()));
    }
    // The last column is the transparent colour, or the palette's opacities.
    let pngs: [(_, _, &[u16], &[u16], &[u8]); 12] = [
        (ColorType::Grayscale, 1, &[0], &[1], &[]),
        (ColorType::Grayscale, 4, &[7], &[8], &[]),
        (ColorType::Grayscale, 8, &[1], &[0], &[0, 0]),
        (ColorType::Grayscale, 16, &[0x7fff], &[0x8000], &[]),
        (ColorType::GrayscaleAlpha, 8, &[0, 128], &[0, 127], &[]),
        (ColorType::GrayscaleAlpha, 16, &[0, 0xff00], &[0, 0xff], &[]),
        (ColorType::Rgb, 8, &[255, 0, 0], &[0, 255, 0], &[]),
        (ColorType::Rgb, 16, &[0, 0, 1], &[0, 0, 0], &[0; 6]),
        (ColorType::Rgba, 8, &[0, 0, 0, 255], &[0, 0, 0, 0], &[]),
        (ColorType::Rgba, 16, &[0, 0, 0, 0xffff], &[0xffff; 4], &[]),
        (ColorType::Indexed, 2, &[1], &[0], &[]),
        (ColorType::Indexed, 8, &[1], &[2], &[255, 255, 0]),
    ];
    for (colour, bits, dark, light, transparent) in pngs {
        for interlaced in [false, true] {
            let mut info = Info::with_size(picture.columns() as u32, picture.rows() as u32);
            (info.color_type, info.bit_depth, info.interlaced) = (colour, BitDepth::from_u8(bits).unwrap(), interlaced);
            info.palette = (colour == ColorType::Indexed).then_some(Cow::Borrowed(&[255, 255, 255, 0, 0, 0, 0, 0, 0]));
            info.trns = (!transparent.is_empty()).then(|| transparent.to_vec().into());
            let lines = if interlaced { interlace(&rows) } else { rows.clone() };
            let pixels: Vec<_> =
                lines.iter().flat_map(|line| [vec![0], pack(line, bits, dark, light)].concat()).collect();
            let mut file = Vec::new();
            let mut writer = Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
            writer.write_chunk(chunk::IDAT, &stored(&pixels)).unwrap();
            drop(writer);
            files.push((format!("PNG {colour:?} {bits} {interlaced}"), file));
        }
    }
    files
}

/// A row's samples, highest bit first.
fn pack(row: &[bool], bits: u8, dark: &[u16], light: &[u16]) -> Vec<u8> {
    let samples = row.iter().flat_map(|&pixel| if pixel { dark } else { light });
    let bits: Vec<_> = samples.flat_map(|sample| (0..bits).rev().map(move |bit| (sample >> bit & 1) as u8)).collect();
    bits.chunks(8).map(|byte| byte.iter().zip((0..8).rev()).map(|(bit, place)| bit << place).sum()).collect()
}

/// The lines of the seven passes, from the pattern in the PNG standard.
fn interlace(rows: &[Vec<bool>]) -> Vec<Vec<bool>> {
    let pattern =
        [b"16462646", b"77777777", b"56565656", b"77777777", b"36463646", b"77777777", b"56565656", b"77777777"];
    let line = |pass, row: usize| {
        let pixels = rows[row].iter().zip(pattern[row % 8].iter().cycle());
        pixels.filter(|(_, owner)| **owner == pass).map(|(&pixel, _)| pixel).collect::<Vec<_>>()
    };
    let lines = (b'1'..=b'7').flat_map(|pass| (0..rows.len()).map(move |row| line(pass, row)));
    lines.filter(|line| !line.is_empty()).collect()
}

/// A zlib stream of one uncompressed block, so that a mutation of the file is one of the pixels.
fn stored(data: &[u8]) -> Vec<u8> {
    let (low, high) = data.iter().fold((1, 0), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65521;
        (low, (high + low) % 65521)
    });
    let length = data.len() as u16;
    [&[0x78, 1, 1][..], &length.to_le_bytes(), &(!length).to_le_bytes(), data, &(high << 16 | low).to_be_bytes()]
        .concat()
}
