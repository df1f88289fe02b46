//! Mutated pictures are read or refused, and never panic. `KDSEARCH_FUZZ_SECONDS` makes the run a long one.

use std::time::{Duration, Instant};

use super::{read, samples};
use crate::knight::{Leaper, Paths, Transform};

const BRIEF_RUN: u64 = 20_000;

const SNIPPETS: [&[u8]; 20] = [
    b"0",
    b"1",
    b"#",
    b" ",
    b"\n",
    b"\r\n",
    b",",
    b"\t",
    b"\"",
    b"P1",
    b"P5",
    b"65535",
    b"30000",
    b"4294967296",
    b"18446744073709551616",
    b"\xef\xbb\xbf",
    b"\xff\xfe",
    b"\xc2\xa0",
    b"\xe2\x80\xa6",
    b"\x7f\xff\xff\xff",
];

const CHUNKS: [(&[u8; 4], usize); 8] =
    [(b"PLTE", 6), (b"tRNS", 2), (b"sBIT", 1), (b"bKGD", 2), (b"acTL", 8), (b"fcTL", 26), (b"IDAT", 4), (b"IHDR", 13)];

#[test]
fn mutated_pictures_are_read_or_refused() {
    let seconds = std::env::var("KDSEARCH_FUZZ_SECONDS").map_or(0, |text| text.parse().expect("whole seconds"));
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut random = fastrand::Rng::with_seed(7);
    let pictures =
        [(1, 1), (2, 9), (9, 3), (8, 8)].map(|(rows, columns)| samples::random_picture(&mut random, rows, columns));
    let files: Vec<_> = pictures.iter().flat_map(samples::encodings).map(|(_, file)| file).collect();
    let (mut tried, mut accepted) = (0, 0);
    while tried < BRIEF_RUN || Instant::now() < end {
        let mut file = random.choice(&files).unwrap().clone();
        for _ in 0..random.usize(1..4) {
            mutate(&mut random, &mut file);
        }
        mend_checksums(&mut file);
        let outcome = std::panic::catch_unwind(|| is_accepted(&file));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("file {tried}: b\"{}\"", file.escape_ascii())));
        tried += 1;
    }
    println!("{tried} files, {accepted} accepted");
    assert!(accepted > tried / 100 && accepted < tried / 2, "the mutations miss a side of the readers");
}

fn is_accepted(file: &[u8]) -> bool {
    let Ok(picture) = read(file) else { return false };
    let (rows, columns) = (picture.rows(), picture.columns());
    assert!(rows * columns > 0 && rows * columns <= file.len() * file.len() * 8);
    let transform = Transform::new(&Leaper::KNIGHT, &picture, Paths::Inside).unwrap();
    let pixels = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    assert_eq!(
        pixels.filter(|&(row, column)| transform.distance(row, column) == Some(0)).count() as u64,
        picture.count_dark()
    );
    true
}

fn mutate(random: &mut fastrand::Rng, file: &mut Vec<u8>) {
    // Headers come first, and deserve most of the changes.
    let reach = if random.bool() { file.len() } else { file.len().min(32) };
    let start = random.usize(..=reach);
    let part = start..file.len().min(start + random.usize(..8));
    match random.u8(..8) {
        0 | 1 if start < file.len() => file[start] ^= 1 << random.u8(..8),
        2 if start < file.len() => file[start] = random.u8(..) >> random.u8(..8),
        3 => file.truncate(start),
        4 => drop(file.drain(part)),
        5 => drop(file.splice(start..start, file[part].repeat(random.usize(1..40)))),
        6 if file.starts_with(b"\x89PNG") && file.len() > 33 => {
            let (name, length) = random.choice(CHUNKS).unwrap();
            let length = if random.bool() { length } else { random.usize(..2 * length) };
            let data: Vec<_> = (0..length).map(|index| if index % 4 == 3 { random.u8(..3) } else { 0 }).collect();
            file.splice(33..33, [&(length as u32).to_be_bytes()[..], name, &data, &[0; 4]].concat());
        }
        _ => drop(file.splice(part, random.choice(SNIPPETS).unwrap().iter().copied())),
    }
}

/// Without this, almost every changed PNG would be refused at its first checksum.
fn mend_checksums(file: &mut [u8]) {
    let [0x89, b'P', b'N', b'G', _, _, _, _, chunks @ ..] = file else { return };
    let mut rest = chunks;
    while let Some((length, tail)) = rest.split_first_chunk_mut() {
        let Some((chunk, tail)) = tail.split_at_mut_checked(4 + u32::from_be_bytes(*length) as usize) else { return };
        let Some((checksum, tail)) = tail.split_first_chunk_mut() else { return };
        *checksum = crc32fast::hash(chunk).to_be_bytes();
        rest = tail;
    }
}
