//! The `knight` commands.

use std::io::{BufRead, BufReader, Cursor};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Run, Scratch, command, finish, kdsearch};

const SIX_BY_FIVE: &str =
    "  2  3  2  3  2\n  3  2  3  2  3\n  4  1  2  1  4\n  1  2  3  2  1\n  2  3  0  3  2\n  1  2  3  2  1\n";

fn words(line: &str) -> Vec<&str> {
    std::iter::once("knight").chain(line.split(' ')).collect()
}

#[track_caller]
fn knight(line: &str) -> Run {
    kdsearch(&words(line))
}

#[test]
fn a_table_is_the_same_however_it_is_asked_for() {
    assert_eq!(knight("table 6x5 4,2").exits(0).stdout, SIX_BY_FIVE);
    assert_eq!(kdsearch(&["knight", "table", "6X5", "(4, 2)"]).exits(0).stdout, SIX_BY_FIVE);
    for typed in ["6\n5\n4\n2\n", "\u{feff}6\r\n5\r\n4\r\n2", "6\r5\r4\r2\r", "6 5 4 2\n", "6X5\n\n(4, 2)\n", "6x5 4,2"]
    {
        assert_eq!(finish(&mut command(&words("table")), typed).exits(0).stdout, SIX_BY_FIVE, "{typed:?}");
    }
    assert_eq!(finish(&mut command(&words("table 6x5")), "4\n2\n").exits(0).stdout, SIX_BY_FIVE);
}

#[test]
fn a_bad_number_is_asked_for_again_until_the_input_ends() {
    let run = finish(&mut command(&words("table")), "six\n0\n6\n1,500\n5\n6\n-1\n4\n2.5\n2\n").exits(0);
    assert_eq!(run.complains("`6` is not a whole number from 0 to 5").stdout, SIX_BY_FIVE);
    finish(&mut command(&words("table")), "6\n").exits(2).complains("ended with no answer to \"Columns\"");
    finish(&mut command(&words("table")), &"y\n".repeat(500)).exits(2).complains("in 100 lines");
}

#[test]
fn columns_widen_only_where_a_distance_needs_it() {
    assert!(knight("table 2x200 0,0").stdout.ends_with(" 99  -\n"));
    assert!(knight("table 2x201 0,0").stdout.starts_with("   0   -   -   -   2"));
}

#[test]
fn a_table_adds_a_path() {
    knight("table 3x3 0,0 --to 1,2").exits(0).prints("1 move\n0,0 -> 1,2\n\n  0  .  .\n  .  .  1\n");
    knight("table 3x3 0,0 --to 1,1").exits(1).prints("unreachable");
    assert_eq!(knight("table 3x3 0,0 --to 3,1").exits(2).complains("3,1 is off the 3x3 board").stdout, "");
}

#[test]
fn every_command_gives_json() {
    let table = json!({
        "rows": 2, "columns": 3, "start": [0, 0], "distances": [[0, null, null], [null, null, 1]],
        "outcome": "found", "path": [[0, 0], [1, 2]], "moves": 1,
    });
    let cases = [
        ("table 2x3 0,0 --to 1,2", 0, table),
        ("distance 0,0 -2,2", 0, json!({"outcome": "found", "distance": 4})),
        ("distance 0,0 1,0 --leaper 1,3", 1, json!({"outcome": "unreachable", "distance": null})),
        ("path -4,-2 0,0", 0, json!({"outcome": "found", "path": [[-4, -2], [-2, -1], [0, 0]], "moves": 2})),
        ("path 0,0 1,1 --board 3x3", 1, json!({"outcome": "unreachable", "path": null, "moves": null})),
        ("disk 4", 0, json!({"shape": "disk", "radius": 4, "cells": 205, "extent": 8, "side": 17, "holes": 28})),
        ("circle 9", 0, json!({"shape": "circle", "radius": 9, "cells": 232, "extent": 18, "side": 37, "holes": 133})),
    ];
    for (line, code, expected) in cases {
        assert_eq!(knight(&format!("{line} --json")).exits(code).json(), expected, "{line}");
    }
    let transform = finish(&mut command(&words("transform - --json --inside")), "..#\n...\n").exits(0).json();
    let distances = json!([[null, null, 0], [1, null, null]]);
    assert_eq!(transform, json!({"rows": 2, "columns": 3, "dark": 1, "farthest": 1, "distances": distances}));
}

#[test]
fn huge_questions_have_exact_answers() {
    knight("distance -9223372036854775808,0 9223372036854775807,0").exits(0).prints("9223372036854775809\n");
    knight("distance 0,0 1,1 --board 1000000000x1000000000").exits(0).prints("4\n");
    knight("disk 1e9 --count").exits(0).prints("13999999994000000005\n");
    knight("circle 18446744073709551615 --count").exits(0).prints("516508834063867445200\n");
    knight("circle 18446744073709551616 --count").exits(2).complains("from 0 to 18446744073709551615");
}

#[test]
fn limits_are_met_at_once_and_named() {
    knight("table 4000000000x4000000000 0,0").exits(2).complains("knight distance");
    knight("disk 100000").exits(2).complains("--count");
    knight("table 30000x30000 0,0 --leaper 2,3").exits(3).complains("--max-memory");
    knight("disk 100000 --count --leaper 2,3").exits(3).complains("--max-memory");
    knight("distance 0,0 1,1 --leaper 0,0").exits(2).complains("cannot move");
    knight("distance 0,0 1,1 --leaper 1,1000001").exits(2).complains("at most 1000000");
}

#[test]
fn endless_output_starts_at_once_and_ends_quietly_with_its_reader() {
    for line in ["table 30000x30000 0,0", "path 0,0 9000000000000000000,0", "disk 7000"] {
        let mut child = command(&words(line)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        assert!(BufReader::new(child.stdout.take().unwrap()).lines().next().is_some(), "{line}");
        let end = child.wait_with_output().unwrap();
        assert!(end.status.success() && end.stderr.is_empty(), "{line}: {end:?}");
    }
}

#[test]
fn a_drawn_disk_is_a_picture_that_can_be_read_again() {
    let disk = knight("disk 1").exits(0).stdout;
    assert_eq!(disk, ". # . # .\n# . . . #\n. . # . .\n# . . . #\n. # . # .\n");
    finish(&mut command(&words("transform - --json")), &disk).prints(r#""rows":5,"columns":5,"dark":9"#);
    finish(&mut command(&words("transform - --json --invert")), &disk).prints(r#""dark":16"#);
}

fn written(picture: &str, options: &str, name: &str) -> Vec<u8> {
    let scratch = Scratch::new().with("in.txt", picture);
    assert_eq!(scratch.run(&words(&format!("transform {options} {name}"))).exits(0).stdout, "");
    std::fs::read(scratch.path(name)).unwrap()
}

fn decode_png(file: &[u8]) -> (png::OutputInfo, Vec<u8>) {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap(), pixels)
}

#[test]
fn every_format_holds_the_distances() {
    let formats = |options, text: &str, csv: &str, distances: [i32; 6]| {
        let file = |name| written("..#\n...\n", options, name);
        assert_eq!((file("out.txt"), file("out.CSV")), (text.into(), csv.into()));
        let greys: Vec<_> = distances.iter().flat_map(|&distance| (distance as u16).to_be_bytes()).collect();
        assert_eq!(file("out.pgm"), [b"P5\n3 2\n65535\n", &greys[..]].concat());
        let (info, pixels) = decode_png(&file("out.png"));
        assert_eq!((info.width, info.height, pixels), (3, 2, greys));
        let npy = file("out.npy");
        assert!(
            npy.starts_with(b"\x93NUMPY\x01\x00\x76\x00{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }")
        );
        assert_eq!((npy[127], &npy[128..]), (b'\n', distances.map(i32::to_le_bytes).as_flattened()));
    };
    formats("in.txt -o", "  2  3  0\n  1  2  3\n", "2,3,0\n1,2,3\n", [2, 3, 0, 1, 2, 3]);
    formats("in.txt --inside -o", "  -  -  0\n  1  -  -\n", ",,0\n1,,\n", [-1, -1, 0, 1, -1, -1]);
}

#[test]
fn a_heat_map_can_be_asked_for_in_three_ways() {
    let file = written("#..\n", "in.txt --heat", "heat.png");
    let (info, pixels) = decode_png(&file);
    let brightness = |pixel: usize| pixels[3 * pixel..][..3].iter().map(|&channel| u32::from(channel)).sum::<u32>();
    assert!(info.color_type == png::ColorType::Rgb && brightness(0) > brightness(2) && brightness(2) > brightness(1));
    assert_eq!(written("#..\n", "in.txt --heat -o", "heat.png"), file);
    assert_eq!(written("#..\n", "--heat in.txt -o", "heat.png"), file);
    assert!(written("#..\n", "in.txt --heat", "heat.svg").ends_with(b"</svg>\n"));
}

#[test]
fn distances_past_16_bits_and_blank_pictures_never_wrap() {
    let long = format!("#{}\n", ".".repeat(140_000));
    assert!(written(&long, "in.txt -o", "out.npy").ends_with(&70_000_i32.to_le_bytes()));
    let scratch = Scratch::new().with("long.txt", long).with("blank.txt", "..\n").with("out.pgm", "old");
    scratch.run(&words("transform long.txt -o out.pgm")).exits(2).complains("distances reach 70001").complains(".npy");
    assert_eq!(scratch.read("out.pgm"), "old");
    assert_eq!(scratch.run(&words("transform blank.txt")).exits(0).complains("no dark pixel").stdout, "  -  -\n");
}

#[test]
fn bad_files_are_named() {
    let scratch = Scratch::new().with("in.pbm", "P1\n30000 30000\n1 0 1\n").with("in.txt", "#\n");
    scratch.run(&words("transform in.pbm")).exits(2).complains("in.pbm: the file is too short");
    scratch.run(&words("transform none.png")).exits(2).complains("cannot read none.png");
    scratch.run(&words("transform in.txt -o out.jpg")).exits(2).complains("must end in");
    scratch.run(&words("transform in.txt -o none/out.png")).exits(2).complains("cannot write none/out.png");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_in_every_format() {
    let scratch = Scratch::new().with("in.txt", "#..\n");
    for name in ["out.txt", "out.csv", "out.pgm", "out.png", "out.npy", "out.svg"] {
        std::os::unix::fs::symlink("/dev/full", scratch.path(name)).unwrap();
        scratch.run(&words(&format!("transform in.txt -o {name}"))).exits(2).complains("no space left");
    }
}
