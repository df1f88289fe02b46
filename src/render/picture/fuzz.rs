//! Mutated pictures are read or refused, and never panic.

use std::cell::Cell;

use super::{read, samples};
use crate::fuzz::mutants;
use crate::knight::{Leaper, Paths, Transform};

const ROUNDS: u64 = 30_000;
const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// Stands between a PNG's chunks in place of their lengths and checksums.
const CHUNK_BREAK: u8 = b'~';

#[test]
fn fuzz_whole_files() {
    let fragments = "0|1|#|.| |\n|\r\n|,|\t|\"|1.0|P1|P5|65535|30000|4294967296|18446744073709551616|\u{feff}|\u{a0}|…";
    let (pngs, others) = files();
    // Few changed PNGs get past their checksums, so a few are enough here.
    fuzz(&[&pngs[..4], &others].concat(), &Vec::from_iter(fragments.split('|')), <[u8]>::to_vec);
}

#[test]
fn fuzz_the_chunks_of_a_png() {
    let frame = format!("~fcTL\0\0\0\0\0\0\0\x01\0\0\0\x01{}~", "\0".repeat(14));
    let animation = format!("~acTL\0\0\0\x01\0\0\0\0{frame}");
    let fragments = [
        "\0",
        "\x01",
        "\x02",
        "\x10",
        "\x7f",
        "~",
        "~PLTE\0\0\0~",
        "~tRNS\0\0~",
        "~sBIT\x01~",
        "~bKGD\0\0~",
        "~IDAT",
        &frame,
        &animation,
    ];
    fuzz(&Vec::from_iter(files().0.iter().map(|file| bare_chunks(file))), &fragments, framed);
}

/// The PNGs, and the rest.
fn files() -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
    let mut random = fastrand::Rng::with_seed(7);
    let sizes = [(1, 1), (2, 9), (9, 3), (8, 8)];
    let pictures = sizes.map(|(rows, columns)| samples::random_picture(&mut random, rows, columns));
    pictures.iter().flat_map(samples::encodings).map(|(_, file)| file).partition(|file| file.starts_with(PNG_SIGNATURE))
}

fn fuzz(samples: &[Vec<u8>], fragments: &[&str], to_file: impl Fn(&[u8]) -> Vec<u8>) {
    let (tried, accepted) = (Cell::new(0_u64), Cell::new(0_u64));
    mutants(&Vec::from_iter(samples.iter().map(Vec::as_slice)), fragments, ROUNDS, |mutant| {
        tried.update(|count| count + 1);
        let Ok(picture) = read(&to_file(mutant), None) else { return };
        accepted.update(|count| count + 1);
        let transform = Transform::new(&Leaper::KNIGHT, &picture, Paths::Inside).unwrap();
        let pixels = (0..picture.rows()).flat_map(|row| (0..picture.columns()).map(move |column| (row, column)));
        let zeros = pixels.filter(|&(row, column)| transform.distance(row, column) == Some(0));
        assert_eq!(zeros.count() as u64, picture.count_dark());
    });
    let (tried, accepted) = (tried.into_inner(), accepted.into_inner());
    println!("{tried} files, {accepted} accepted");
    assert!(accepted > tried / 1000, "the mutants hardly get past the headers");
}

/// Each chunk's name and data, with a break between them.
fn bare_chunks(file: &[u8]) -> Vec<u8> {
    let (mut chunks, mut rest) = (Vec::new(), &file[PNG_SIGNATURE.len()..]);
    while let Some((&length, tail)) = rest.split_first_chunk() {
        let (chunk, tail) = tail.split_at(4 + u32::from_be_bytes(length) as usize);
        chunks.push(chunk);
        rest = &tail[4..];
    }
    chunks.join(&CHUNK_BREAK)
}

/// The reverse of [`bare_chunks`].
fn framed(chunks: &[u8]) -> Vec<u8> {
    let mut file = PNG_SIGNATURE.to_vec();
    for chunk in chunks.split(|&byte| byte == CHUNK_BREAK).filter(|chunk| chunk.len() >= 4) {
        file.extend([&(chunk.len() as u32 - 4).to_be_bytes(), chunk, &crc32fast::hash(chunk).to_be_bytes()].concat());
    }
    file
}
