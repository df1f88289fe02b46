//! `distances` on threads, in little memory and with a store.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use crate::support::{ROOT, Scratch, command, kdsearch};

pub const EIGHT: &str = "[1,2,3,4,5,6,7,8]";
pub const NINE: &str = "[1,2,3,4,5,6,7,8,9]";
/// The stacks of 8 and of 9 pancakes by their number of flips, from OEIS A092113.
pub const EIGHT_LAYERS: [u64; 10] = [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455];
pub const NINE_LAYERS: [u64; 11] = [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804];

/// Waits until a running command has made `file`.
pub fn wait_for(scratch: &Scratch, file: &str) {
    let appears = (0..30_000).any(|_| {
        std::thread::sleep(Duration::from_millis(2));
        scratch.path(file).exists()
    });
    assert!(appears, "{file} was never made");
}

#[test]
fn two_bits_a_state_fit_where_a_table_does_not() {
    for threads in ["1", "3"] {
        let run = kdsearch(&["pancakes", "distances", NINE, "--json", "--max-memory", "1M", "--threads", threads]);
        assert_eq!(run.exits(0).json()["layers"], json!(NINE_LAYERS[..]));
    }
}

#[test]
fn threads_and_a_store_give_the_layers_of_an_ordered_search() {
    for rules in ["lights", "pegs", "missionaries", "pieces"] {
        let (file, scratch) = (format!("{ROOT}/tests/data/styles/{rules}.pl"), Scratch::new());
        let run = |options: &[&str]| scratch.run(&[&[&file, "distances", "--json"], options].concat()).exits(0).json();
        let listed = run(&["--list"]);
        assert_eq!(run(&["--threads", "3"])["layers"], listed["layers"], "{rules}");
        let [ordered, stored] = [listed, run(&["--list", "--store", "layers"])].map(|json| {
            let mut entries: Vec<String> =
                json["distances"].as_array().unwrap().iter().map(ToString::to_string).collect();
            entries.sort();
            (entries, json["layers"].clone())
        });
        assert!(ordered == stored, "{rules}");
    }
}

#[test]
fn a_store_changes_nothing_that_is_printed() {
    let twos = "start(0). start(5). move(N, M, step, 2.5) :- M is (N + 1) mod 9.";
    let scratch = Scratch::new().with("twos.pl", twos);
    for (store, arguments) in [("a", ["knight8x8", "distances", "28"]), ("b", ["twos.pl", "distances", "--all-starts"])]
    {
        let expected = scratch.run(&arguments).exits(0).stdout;
        for _ in 0..2 {
            assert_eq!(scratch.run(&[&arguments[..], &["--store", store]].concat()).exits(0).stdout, expected);
        }
    }
    scratch.run(&["knight8x8", "distances", "1", "--store", "a"]).exits(2).complains("another start");
    scratch.run(&["knight4x4", "distances", "--store", "a"]).exits(2).complains("other rules");
}

#[test]
fn a_killed_run_goes_on() {
    let scratch = Scratch::new();
    let arguments = ["pancakes", "distances", EIGHT, "--json", "--store", "layers", "--max-memory", "500K"];
    for layer in ["layer-000002", "layer-000006"] {
        let mut child = command(&arguments).current_dir(scratch.folder()).stdout(Stdio::null()).spawn().unwrap();
        wait_for(&scratch, &format!("layers/{layer}"));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(scratch.run(&arguments).exits(0).json()["layers"], json!(EIGHT_LAYERS[..]));
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_failed_write_is_an_error_and_costs_no_layer() {
    use crate::support::{BINARY, finish};

    let scratch = Scratch::new();
    let script = format!("trap '' XFSZ; ulimit -f 40 && exec \"$0\" pancakes distances {EIGHT} --store layers");
    let mut shell = std::process::Command::new("sh");
    let run = finish(shell.args(["-c", &script, BINARY]).current_dir(scratch.folder()), "");
    run.exits(2).complains("cannot write").complains("the finished layers are kept");
    assert!(scratch.path("layers/layer-000004").exists());
    let resumed = scratch.run(&["pancakes", "distances", EIGHT, "--store", "layers", "--json"]);
    assert_eq!(resumed.exits(0).json()["layers"], json!(EIGHT_LAYERS[..]));
}

#[test]
fn a_store_tells_tables_apart_that_differ_only_in_the_order_of_their_atoms() {
    let rules = |towns: &[usize]| {
        let level = |(row, town)| format!("level(town{town}, {}).\n", row / 2);
        let name = |town| format!("town({town}, town{town}).\n");
        let moves = "move(A, B) :- town(A, Town), level(Town, B).".to_owned();
        towns.iter().enumerate().map(level).chain((0..1100).map(name)).chain([moves]).collect::<String>()
    };
    let mut towns: Vec<usize> = (0..1100).collect();
    let scratch = Scratch::new().with("a.pl", rules(&towns));
    towns.swap(100, 700);
    let scratch = scratch.with("b.pl", rules(&towns));
    scratch.run(&["a.pl", "distances", "700", "--store", "layers"]).exits(0);
    scratch.run(&["b.pl", "distances", "700", "--store", "layers"]).exits(2).complains("other rules");
}

#[test]
fn rules_that_a_store_cannot_hold_say_why() {
    for (rules, complaint) in [
        ("move(N, M) :- N < 9, M is N + 1, assertz(seen(M)).", "assertz"),
        ("move(N, M) :- M is N + 1.", "--store needs a closed model"),
        ("move(N, M, up, M) :- N < 9, M is N + 1.", "depends on the state"),
        ("move(0, 1, up, 1). move(1, 2, up, 3).", "--store needs equal costs"),
        ("move(0, 1, up, 0).", "costs nothing"),
    ] {
        let scratch = Scratch::new().with("t.pl", rules);
        scratch.run(&["t.pl", "distances", "0", "--store", "layers"]).exits(2).complains(complaint);
        assert!(!scratch.path("layers").exists());
    }
}
