//! kdsearch beside SWI-Prolog, the `pathfinding` crate and solvers tuned for one puzzle:
//! `cargo bench --bench search [-- [--swipl] [WORKLOAD...]]`.
//!
//! Each figure is the median of whole processes, so loading and compiling count. Every answer is checked.

mod peer;
mod tuned;
mod workloads;

use std::error::Error;
use std::io::Read;
use std::process::{Command, Stdio};

use wait4::Wait4;
use workloads::{Puzzle, Workload};

const RUNS: usize = 3;

struct Measure {
    seconds: f64,
    megabytes: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let workloads = workloads::all();
    if let [solver, name] = &arguments[..]
        && let Some(solve) = [("--peer", peer::solve as fn(Puzzle) -> _), ("--tuned", tuned::solve)]
            .iter()
            .find(|known| known.0 == solver)
    {
        let workload = workloads.iter().find(|workload| workload.name == name).ok_or("no such workload")?;
        println!("{}", solve.1(workload.puzzle).ok_or("no answer")?);
        return Ok(());
    }
    let names: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    println!("| Workload | kdsearch | SWI-Prolog | `pathfinding` | Tuned |");
    println!("|---|--:|--:|--:|--:|");
    for workload in
        workloads.iter().filter(|workload| names.is_empty() || names.iter().any(|name| *name == workload.name))
    {
        println!("{}", row(workload, arguments.iter().any(|argument| argument == "--swipl"))?);
    }
    Ok(())
}

fn row(workload: &Workload, with_swipl: bool) -> Result<String, Box<dyn Error>> {
    let own = |solver: &str| {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([solver, workload.name]);
        Ok::<_, std::io::Error>(command)
    };
    let has_tuned = workload.puzzle != Puzzle::FifteenBestFirst;
    let swipl = workload.swipl().filter(|_| with_swipl);
    let mut commands =
        [Some(workload.kdsearch()), swipl, Some(own("--peer")?), has_tuned.then(|| own("--tuned")).transpose()?];
    let mut runs: [Vec<Measure>; 4] = Default::default();
    // In turns, so that a busy spell of the machine falls on all alike.
    for _ in 0..RUNS {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            if let Some(command) =
                command.as_mut().filter(|command| command.get_program() != "swipl" || runs.is_empty())
            {
                runs.push(measure(command, workload.answer)?);
            }
        }
    }
    runs.iter_mut().for_each(|runs| runs.sort_by(|left, right| left.seconds.total_cmp(&right.seconds)));
    let ours = runs[0][RUNS / 2].seconds;
    let cells = runs.iter().enumerate().map(|(column, runs)| match runs.get(runs.len() / 2) {
        None => "-".to_owned(),
        Some(Measure { seconds, megabytes }) if column == 0 => format!("{seconds:.2} s, {megabytes:.0} MB"),
        Some(Measure { seconds, megabytes }) => format!("{seconds:.2} s ({:.1}x), {megabytes:.0} MB", seconds / ours),
    });
    Ok(format!("| `{}`: {} | {} |", workload.name, workload.description, cells.collect::<Vec<_>>().join(" | ")))
}

fn measure(command: &mut Command, answer: usize) -> Result<Measure, Box<dyn Error>> {
    let mut child =
        command.current_dir(env!("CARGO_MANIFEST_DIR")).stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let mut output = String::new();
    child.stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
    let usage = child.wait4()?.rusage;
    let printed: serde_json::Value = serde_json::from_str(&output)?;
    if [&printed, &printed["moves"], &printed["states"]].into_iter().find_map(serde_json::Value::as_u64)
        != Some(answer as u64)
    {
        return Err(format!("{command:?} did not answer {answer}").into());
    }
    Ok(Measure { seconds: (usage.utime + usage.stime).as_secs_f64(), megabytes: usage.maxrss as f64 / 1e6 })
}
