//! What a second thread, a store and a second process bring: `cargo bench --bench scale [-- ROW...]`.
//!
//! Each row is timed by the clock beside the first of its group, in turns, so the machine should be idle. The row
//! `twelve` takes a minute or so, and runs only if it is named. Every answer is checked.

use std::error::Error;
use std::io::Read;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use wait4::Wait4;

const RUNS: usize = 3;

/// One way to run a group's command.
struct Way {
    name: &'static str,
    options: &'static str,
    processes: usize,
}

struct Group {
    name: &'static str,
    command: &'static str,
    /// A JSON pointer into the output, and what must be there.
    answer: (&'static str, Value),
    ways: &'static [Way],
}

const ONE_THREAD: Way = Way { name: "one thread", options: "--threads 1", processes: 1 };
const TWO_THREADS: Way = Way { name: "two threads", options: "--threads 2", processes: 1 };
const ELEVEN: &str = "pancakes distances [1,2,3,4,5,6,7,8,9,10,11]";

fn groups() -> [Group; 7] {
    let eleven = json!([1, 10, 90, 809, 6429, 43891, 252737, 1174766, 4126515, 9981073, 14250471, 9123648, 956354, 6]);
    let tiles = |name, command, moves: u32| Group {
        name,
        command,
        answer: ("/cost", json!(moves)),
        ways: &[ONE_THREAD, TWO_THREADS],
    };
    [
        Group {
            name: "eleven",
            command: ELEVEN,
            answer: ("/layers", eleven.clone()),
            ways: &[ONE_THREAD, TWO_THREADS],
        },
        tiles("tiles-70", "puzzle15 solve [15,14,13,12,11,10,9,8,7,6,5,4,3,1,2,0]", 70),
        tiles("tiles-74", "puzzle15 solve [12,15,10,14,8,11,13,9,0,7,3,2,4,6,5,1]", 74),
        tiles("tiles-78", "puzzle15 solve [0,15,14,13,12,11,10,9,8,7,6,5,4,3,2,1]", 78),
        Group {
            name: "beyond",
            command: ELEVEN,
            answer: ("/layers", eleven),
            ways: &[
                TWO_THREADS,
                Way { name: "two processes", options: "--threads 1", processes: 2 },
                Way { name: "two threads and a store", options: "--threads 2 --store layers", processes: 1 },
                Way { name: "the same in 64 MB", options: "--threads 2 --store layers --max-memory 64M", processes: 1 },
            ],
        },
        Group {
            name: "unranked",
            command: "puzzle15 distances --max-expanded 30000000",
            answer: ("/states", json!(30_000_000)),
            ways: &[ONE_THREAD, TWO_THREADS, Way { name: "two processes", options: "--threads 1", processes: 2 }],
        },
        Group {
            name: "twelve",
            command: "pancakes distances [1,2,3,4,5,6,7,8,9,10,11,12]",
            answer: ("/layers/14", json!(167)),
            ways: &[TWO_THREADS],
        },
    ]
}

/// Of all the processes of one run together.
struct Measure {
    seconds: f64,
    cpu_seconds: f64,
    megabytes: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let is_wanted = |group: &&Group| {
        if names.is_empty() { group.name != "twelve" } else { names.iter().any(|name| name == group.name) }
    };
    println!("| Search | On | Clock | Speed | CPU | Memory |");
    println!("|---|---|--:|--:|--:|--:|");
    for group in groups().iter().filter(is_wanted) {
        let mut runs: Vec<Vec<Measure>> = group.ways.iter().map(|_| Vec::new()).collect();
        for _ in 0..RUNS {
            for (way, runs) in group.ways.iter().zip(&mut runs) {
                runs.push(measure(group, way)?);
            }
        }
        runs.iter_mut().for_each(|runs| runs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds)));
        for (way, measures) in group.ways.iter().zip(&runs) {
            let Measure { seconds, cpu_seconds, megabytes } = measures[RUNS / 2];
            let (name, on, speed) = (group.name, way.name, runs[0][RUNS / 2].seconds / seconds);
            println!("| `{name}` | {on} | {seconds:.2} s | {speed:.2}x | {cpu_seconds:.2} s | {megabytes:.0} MB |");
        }
    }
    Ok(())
}

fn measure(group: &Group, way: &Way) -> Result<Measure, Box<dyn Error>> {
    // Not the system's folder for temporary files, which may be in memory.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let listeners = (0..way.processes).map(|_| TcpListener::bind("127.0.0.1:0")).collect::<Result<Vec<_>, _>>()?;
    let hosts = listeners.into_iter().map(|listener| listener.local_addr().map(|address| format!("{address}\n")));
    std::fs::write(folder.path().join("hosts"), hosts.collect::<Result<String, _>>()?)?;
    let start = |process: usize| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kdsearch"));
        command.args(group.command.split(' ')).args(way.options.split(' ')).arg("--json");
        if way.processes > 1 {
            command.args(["--hosts", "hosts", "--process", &process.to_string()]).env("KDSEARCH_SECRET", "benchmark");
        }
        command.current_dir(folder.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
    };

    let began = Instant::now();
    let mut children = (0..way.processes).map(start).collect::<Result<Vec<Child>, _>>()?;
    let mut output = String::new();
    children[0].stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
    let mut total = Measure { seconds: 0.0, cpu_seconds: 0.0, megabytes: 0.0 };
    for child in children {
        let usage = child.wait4()?.rusage;
        total.cpu_seconds += (usage.utime + usage.stime).as_secs_f64();
        total.megabytes += usage.maxrss as f64 / 1e6;
    }
    total.seconds = began.elapsed().as_secs_f64();
    let (pointer, expected) = &group.answer;
    if serde_json::from_str::<Value>(&output).unwrap_or_default().pointer(pointer) != Some(expected) {
        return Err(format!("`{}` on {} did not answer {expected}", group.command, way.name).into());
    }
    Ok(total)
}
