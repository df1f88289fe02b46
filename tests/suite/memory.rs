//! Under `ulimit -v` every kind of search stops at its limit, and none is killed.

use std::process::Command;

use crate::support::{BINARY, Scratch, finish};

const ENDLESS: &str = "move(N, M) :- member(K, [1, 2, 3]), M is (N * 48271 + K) mod 99999999999973 + 1.
uneven(N, H) :- H is N mod 3 / 7.0.";

#[test]
fn the_process_outlives_a_tight_address_space() {
    let scratch = Scratch::new().with("t.pl", ENDLESS);
    let commands = [
        ("path 1 0", 3),
        ("path 1 0 --heuristic uneven --max-memory 64G", 3),
        ("path 1 0 --strategy depth-first --max-memory 64G", 3),
        ("path 1 0 --count --max-memory 64G", 3),
        ("distances 1 --json --max-memory 64G", 3),
        ("tour 1 --max-memory 64G", 3),
        ("check 1 0 --heuristic uneven --max-expanded 1000000000 --max-memory 64G", 0),
    ];
    for (arguments, code) in commands {
        let script = format!("ulimit -v 140000 && exec \"$0\" t.pl {arguments}");
        let run =
            finish(Command::new("sh").args(["-c", &script, BINARY]).current_dir(scratch.folder()), "").exits(code);
        assert!((run.stdout + &run.stderr).contains("--max-memory"), "{arguments}");
    }
}

#[test]
fn a_state_that_fills_the_memory_is_still_shown() {
    for (next, command) in [("s(A)", "path 1 0"), ("f(A, A)", "path 1 0"), ("[x|A]", "distances 1"), ("s(A)", "tour 1")]
    {
        let scratch = Scratch::new().with("t.pl", format!("move(A, {next})."));
        let script = format!("ulimit -v 200000 && exec \"$0\" t.pl {command}");
        let run = finish(Command::new("sh").args(["-c", &script, BINARY]).current_dir(scratch.folder()), "");
        run.exits(3).complains("--max-memory").complains("a recent state");
    }
}

#[test]
fn a_list_ends_at_a_state_that_is_too_large_to_write() {
    let scratch = Scratch::new().with("t.pl", "start(a). move(S, f(S, S)).");
    let run = scratch.run(&["t.pl", "distances", "--list", "--json", "--max-expanded", "40", "--max-memory", "8M"]);
    let listed = run.exits(3).complains("too large to write out").json();
    assert_eq!((&listed["outcome"], listed["distances"].as_array().unwrap().len()), (&"stopped".into(), 18));
}

#[test]
fn many_threads_do_not_use_up_a_tight_address_space() {
    let scratch = Scratch::new().with("lines", "[8,6,7,2,5,4,3,0,1]\t[1,2,3,4,5,6,7,8,0]\n".repeat(6));
    for arguments in ["puzzle8 path --batch lines", "pancakes distances [1,2,3,4,5,6,7]"] {
        for kilobytes in [340_000, 440_000, 1_000_000] {
            let script = format!("ulimit -v {kilobytes} && exec \"$0\" {arguments} --threads 32");
            finish(Command::new("sh").args(["-fc", &script, BINARY]).current_dir(scratch.folder()), "").exits(0);
        }
    }
}
