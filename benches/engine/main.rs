//! The Prolog engine beside `swipl -O`: `cargo bench --bench engine [NAME]`.
//!
//! Both run `run/0` of each program in this folder and must print the same. The figure is the best of three
//! processor times for that goal, as each system's own `statistics/2` gives it, so start-up does not count.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

const PROGRAMS: [&str; 8] = ["reverse", "queens", "asserted", "course", "library", "loop", "tabled", "constraints"];
const RUNS: usize = 3;
const GOAL: &str = "statistics(cputime, Start), run, statistics(cputime, End), \
                    Seconds is End - Start, format(user_error, '~n~4f~n', [Seconds])";

/// What the command prints, and its least time in seconds.
fn measure(command: &mut Command) -> io::Result<(Vec<u8>, f64)> {
    let mut best = (Vec::new(), f64::INFINITY);
    for _ in 0..RUNS {
        let output = command.output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        let seconds: Option<f64> = errors.lines().last().and_then(|line| line.parse().ok());
        best = (output.stdout, best.1.min(seconds.ok_or_else(|| io::Error::other(errors.into_owned()))?));
    }
    Ok(best)
}

fn main() -> io::Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut out = io::stdout();
    writeln!(out, "| Program | kdsearch | `swipl -O` | Ratio |\n|---|--:|--:|--:|")?;
    for name in PROGRAMS.into_iter().filter(|name| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/engine/{name}.pl"));
        let ours = measure(Command::new(env!("CARGO_BIN_EXE_kdsearch")).arg(&file).args(["query", GOAL, "--quiet"]))?;
        let theirs =
            measure(Command::new("swipl").args(["-O", "-q", "-f", "none", "-g", GOAL, "-t", "halt"]).arg(&file))
                .map_err(|error| io::Error::other(format!("swipl: {error}")))?;
        if ours.0 != theirs.0 {
            return Err(io::Error::other(format!("the two print different things for {name}")));
        }
        writeln!(out, "| {name} | {:.2} s | {:.2} s | {:.1} |", ours.1, theirs.1, theirs.1 / ours.1)?;
    }
    Ok(())
}
