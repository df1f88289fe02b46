use super::super::{Square, oracle};
use super::*;

fn picture(rows: i64, columns: i64, dark: &[Square]) -> Bitmap {
    let pixels: Vec<_> = oracle::squares(rows, columns).map(|square| dark.contains(&square)).collect();
    pack(rows as usize, columns as usize, &pixels).unwrap()
}

fn read(transform: &Transform) -> oracle::Distances {
    let row = |row| (0..transform.columns()).map(|column| transform.distance(row, column).map(u64::from)).collect();
    (0..transform.rows()).map(row).collect()
}

#[track_caller]
fn assert_exact(steps: (i64, i64), rows: i64, columns: i64, dark: &[Square]) {
    let picture = picture(rows, columns, dark);
    for (paths, expected) in [
        (Paths::Anywhere, oracle::on_plane(steps, rows, columns, dark)),
        (Paths::Inside, oracle::on_board(steps, rows, columns, dark)),
    ] {
        let transform = Transform::new(&oracle::leaper(steps), &picture, paths).unwrap();
        assert!(read(&transform) == expected, "{steps:?} {rows}x{columns} {paths:?} {dark:?}");
        assert_eq!(transform.farthest().map(u64::from), expected.into_iter().flatten().max().flatten());
    }
}

fn scatter(random: &mut fastrand::Rng, rows: i64, columns: i64) -> Vec<Square> {
    let count = random.usize(..60) >> random.u32(..6);
    (0..count).map(|_| (random.i64(0..rows), random.i64(0..columns))).collect()
}

/// The sweeps only add and take minima, so the pictures with one dark pixel stand for all of their size.
#[test]
fn every_picture_of_these_sizes_is_exact() {
    let small = oracle::squares(8, 8).map(|(rows, columns)| (rows + 1, columns + 1));
    for (rows, columns) in small.chain([(1, 23), (1, 70), (2, 46), (3, 47), (4, 48), (5, 33), (40, 1), (33, 4)]) {
        oracle::squares(rows, columns).for_each(|dark| assert_exact((1, 2), rows, columns, &[dark]));
    }
}

#[test]
fn random_pictures_are_exact_for_every_leaper() {
    let mut random = fastrand::Rng::with_seed(4);
    for steps in oracle::LEAPERS {
        for (most_rows, most_columns) in [(7, 7), (40, 40), (4, 300), (600, 6)].repeat(12) {
            let (rows, columns) = (random.i64(1..=most_rows), random.i64(1..=most_columns));
            assert_exact(steps, rows, columns, &scatter(&mut random, rows, columns));
        }
    }
}

#[test]
fn every_set_of_dark_corners_is_exact() {
    for (rows, columns) in [(4, 4), (4, 5), (5, 4), (5, 5)] {
        let corners =
            [0, 1].map(|inset| [inset, rows - 1 - inset].map(|row| [(row, inset), (row, columns - 1 - inset)]));
        for set in 0..=u8::MAX {
            let chosen = corners.iter().flatten().flatten().enumerate().filter(|(bit, _)| set >> bit & 1 == 1);
            assert_exact((1, 2), rows, columns, &chosen.map(|(_, &square)| square).collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_portable_kernel_equals_the_fastest() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let (rows, columns) = (random.i64(1..40), random.i64(1..200));
        let picture = picture(rows, columns, &scatter(&mut random, rows, columns));
        let narrow = |kernel| read(&Transform(Cells::Narrow(sweep::distances(&picture, 1 << 20, kernel).unwrap())));
        let wide = read(&Transform(Cells::Wide(sweep::distances(&picture, 1 << 20, sweep::portable).unwrap())));
        assert!(narrow(sweep::fastest()) == wide && narrow(sweep::portable) == wide);
    }
}

#[test]
fn distances_on_either_side_of_16_bits_do_not_wrap() {
    for length in [131_040, 131_050, 131_070, 131_075, 140_000] {
        for (rows, columns) in [(1, length), (length, 1)] {
            let transform =
                Transform::new(&Leaper::KNIGHT, &picture(rows, columns, &[(0, 0)]), Paths::Anywhere).unwrap();
            for (row, column) in oracle::squares(rows, columns) {
                let found = transform.distance(row as usize, column as usize).map(u128::from);
                assert_eq!(found, Leaper::KNIGHT.distance((0, 0), (row, column)));
            }
        }
    }
}

#[test]
fn bad_sizes_and_too_little_memory_are_errors() {
    assert!(Leaper::KNIGHT.transform(2, 3, &[true; 5]).is_err());
    assert!(Leaper::KNIGHT.transform(0, 3, &[]).is_err());
    assert!(Leaper::KNIGHT.max_memory(10_000).transform(100, 100, &[true; 10_000]).is_err());
}
