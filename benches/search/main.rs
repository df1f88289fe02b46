//! kdsearch beside SWI-Prolog, the `pathfinding` crate and solvers tuned for one puzzle:
//! `cargo bench --bench search [-- [--swipl] [WORKLOAD...]]`.
//!
//! Each figure is the median of whole processes, so loading and compiling count. Every answer is checked.

mod collections;
mod maps;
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
    if let [solver, name] = &arguments[..]
        && solver == "--map-peer"
    {
        println!("{}", maps::ALL.iter().find(|workload| workload.name == name).ok_or("no such workload")?.solve()?);
        return Ok(());
    }
    let names: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with("--")).collect();
    let solvers = build_solvers()?;
    println!("| Workload | kdsearch | SWI-Prolog | `pathfinding` | Tuned |");
    println!("|---|--:|--:|--:|--:|");
    for workload in
        workloads.iter().filter(|workload| names.is_empty() || names.iter().any(|name| *name == workload.name))
    {
        println!("{}", row(workload, &solvers, arguments.iter().any(|argument| argument == "--swipl"))?);
    }
    for workload in
        maps::ALL.iter().filter(|workload| names.is_empty() || names.iter().any(|name| *name == workload.name))
    {
        workload.write_files()?;
        let mut peer = Command::new(&solvers);
        peer.args(["--map-peer", workload.name]);
        // The peer's answer is the one that both are held to.
        let answer = String::from_utf8(peer.output()?.stdout)?.trim().parse()?;
        let cells = cells([Some(workload.kdsearch()), None, Some(peer), None], answer)?;
        println!("| `{}`: {} | {cells} |", workload.name, workload.description);
    }
    Ok(())
}

/// This program again, with whole-program optimisation, which makes `pathfinding` up to twice as fast.
fn build_solvers() -> Result<String, Box<dyn Error>> {
    let arguments = "rustc --quiet --release --bench search --message-format json -- -C lto=fat -C codegen-units=1";
    let mut cargo = Command::new(env!("CARGO"));
    let output =
        cargo.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit()).output()?;
    let mut messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>().flatten();
    let built = messages.find(|message| message["target"]["name"] == "search" && message["executable"].is_string());
    Ok(built.as_ref().and_then(|message| message["executable"].as_str()).ok_or("the solvers did not build")?.into())
}

fn row(workload: &Workload, solvers: &str, with_swipl: bool) -> Result<String, Box<dyn Error>> {
    let own = |solver: &str| {
        let mut command = Command::new(solvers);
        command.args([solver, workload.name]);
        command
    };
    let has_tuned = !matches!(workload.puzzle, Puzzle::FifteenBestFirst | Puzzle::Blocks | Puzzle::Lift);
    let swipl = workload.swipl().filter(|_| with_swipl);
    let commands = [Some(workload.kdsearch()), swipl, Some(own("--peer")), has_tuned.then(|| own("--tuned"))];
    Ok(format!("| `{}`: {} | {} |", workload.name, workload.description, cells(commands, workload.answer)?))
}

/// The time and memory of each column's command.
fn cells(mut commands: [Option<Command>; 4], answer: usize) -> Result<String, Box<dyn Error>> {
    let mut runs: [Vec<Measure>; 4] = Default::default();
    // In turns, so that a busy spell of the machine falls on all alike.
    for _ in 0..RUNS {
        for (command, runs) in commands.iter_mut().zip(&mut runs) {
            if let Some(command) =
                command.as_mut().filter(|command| command.get_program() != "swipl" || runs.is_empty())
            {
                runs.push(measure(command, answer)?);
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
    Ok(cells.collect::<Vec<_>>().join(" | "))
}

fn measure(command: &mut Command, answer: usize) -> Result<Measure, Box<dyn Error>> {
    let mut child =
        command.current_dir(env!("CARGO_MANIFEST_DIR")).stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
    let mut output = String::new();
    child.stdout.take().ok_or("no output")?.read_to_string(&mut output)?;
    let usage = child.wait4()?.rusage;
    // A batch answers with the sum of its costs.
    let mut total = 0.0;
    for printed in serde_json::Deserializer::from_str(&output).into_iter::<serde_json::Value>() {
        let printed = printed?;
        total += [&printed, &printed["cost"], &printed["states"]]
            .into_iter()
            .find_map(serde_json::Value::as_f64)
            .unwrap_or(0.0);
    }
    if total.round() as usize != answer {
        return Err(format!("{command:?} did not answer {answer}").into());
    }
    Ok(Measure { seconds: (usage.utime + usage.stime).as_secs_f64(), megabytes: usage.maxrss as f64 / 1e6 })
}
