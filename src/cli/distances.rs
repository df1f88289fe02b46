//! `kdsearch RULES distances`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::failure::warn;
use super::files::{spare_rules, write_file};
use super::loaded::Loaded;
use super::options::Searching;
use super::progress::Progress;
use super::{Exit, Failure, Output, report};
use crate::api::{self, Aim, Board, Cost, DistanceOptions, Distances, Fault, Rules, Scale, Spread, Task, TierReport};
use crate::render::json::{self, Object};
use crate::render::words::{counted, number};
use crate::render::{self, board, histogram, svg};
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Number, Term};

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 distances 1                      on the board
  kdsearch knight8x8 distances 28 --svg heat.svg
  kdsearch puzzle8 distances                          a histogram, from start/1
  kdsearch roads distances mill --list
  kdsearch pancakes distances '[1,2,3,4,5,6,7,8,9]' --store layers";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The state to measure from, as a Prolog term [default: start/1]
    from: Option<String>,

    /// Print every state with its distance, nearest first
    #[arg(long)]
    list: bool,

    /// Draw the distances, as a heat map of the board or else as a histogram
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Measure from the nearest answer of start/1, and not only from the first
    #[arg(long, conflicts_with = "from")]
    all_starts: bool,

    /// How many threads to search with; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Large spaces")]
    threads: Option<NonZeroUsize>,

    /// Keep the layers in this folder, within --max-memory, and go on from those that it holds
    #[arg(long, value_name = "DIR", help_heading = "Large spaces")]
    store: Option<PathBuf>,

    /// Search together with other processes: FILE has a host:port for each, and KDSEARCH_SECRET their secret
    #[cfg(feature = "cluster")]
    #[arg(long, value_name = "FILE", requires = "process", help_heading = "Large spaces")]
    hosts: Option<PathBuf>,

    /// Which of the hosts this process is, from 0; process 0 prints the result
    #[cfg(feature = "cluster")]
    #[arg(long, value_name = "N", requires = "hosts", help_heading = "Large spaces")]
    process: Option<usize>,

    #[command(flatten)]
    searching: Searching,
}

impl Arguments {
    fn scale(&self) -> Result<Scale, Failure> {
        if self.store.as_ref().is_some_and(|folder| folder.as_os_str() == "-") {
            return Err(Failure::bad_input("--store needs a folder, and `-` is standard output"));
        }
        Ok(Scale {
            threads: self.threads,
            store: self.store.clone(),
            #[cfg(feature = "cluster")]
            hosts: self.hosts.clone().zip(self.process).map(|(file, process)| hosts(file, process)).transpose()?,
        })
    }
}

#[cfg(feature = "cluster")]
fn hosts(file: PathBuf, process: usize) -> Result<api::Hosts, Failure> {
    let secret = std::env::var_os("KDSEARCH_SECRET").unwrap_or_default().into_encoded_bytes();
    if secret.is_empty() {
        let hint = "give every process the same long random text, such as the output of `openssl rand -hex 32`";
        return Err(Failure::bad_input("--hosts needs a secret in the environment variable KDSEARCH_SECRET").hint(hint));
    }
    Ok(api::Hosts { file, process, secret })
}

/// The least distance of the states on each square.
type Squares = FxHashMap<(u64, u64), f64>;

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, began) = (&arguments.searching, Instant::now());
    let scale = arguments.scale()?;
    let is_speaker = scale.gets_the_result();
    spare_rules(&arguments.svg, options.files(rules))?;
    output.make_way_for(&arguments.svg)?;
    let opened = Loaded::open(rules, options).and_then(|loaded| {
        let task =
            loaded.task_from_starts(arguments.from.as_deref(), None, arguments.all_starts, None, Aim::Everything)?;
        Ok((loaded.rules, task))
    });
    let (rules, mut task) =
        opened.map_err(|failure| report::stopped_early(failure, options.json && is_speaker, output))?;
    let Distances { spread, tier, squares, .. } = measure(&rules, &mut task, scale, arguments, output)?;
    let elapsed = began.elapsed();

    let svg = arguments.svg.as_ref().filter(|_| is_speaker);
    let saved = svg.map_or(Ok(()), |file| save(&mut task, &spread, &squares, file));
    if is_speaker && options.json {
        print_json(&spread, &tier, arguments.list, output)?;
    } else if is_speaker && !arguments.list {
        print(&task, &spread, &squares, output)?;
    }
    if options.stats {
        output.flush()?;
        report::stats(spread.counts, &tier, elapsed);
    }
    saved?;
    spread.stop.as_ref().map_or(Ok(Exit::Done), |stop| Err(report::stopped(&task, stop, spread.counts)))
}

/// Searches, prints the list if it is wanted, and fills the board if that is to be drawn.
fn measure(
    rules: &Rules,
    task: &mut Task,
    scale: Scale,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<Distances, Fault> {
    let (list, as_json) = (arguments.list, arguments.searching.json);
    let is_drawn =
        |board: &Board| arguments.svg.is_some() || (!list && !as_json && board::may_fit(board.rows, board.columns));
    // From a store or from other processes, each layer is listed as soon as it is whole.
    let mut progress =
        if list && scale.outward_option().is_some() { Progress::beside_output() } else { Progress::new() };
    let options = DistanceOptions { on_board: task.board.as_ref().is_some_and(is_drawn), scale };
    let (operators, mut separator) = (task.operators().clone(), r#"{"distances":["#);
    let mut print_entry = |state: &Term, distance: Number| {
        let state = write_term(state, &operators, WriteOptions::QUOTED);
        if as_json {
            let entry = json!({ "state": state, "distance": json::number(distance) });
            write!(output, "{}{entry}", std::mem::replace(&mut separator, ","))?;
        } else {
            writeln!(output, "{state}\t{}", number(distance))?;
        }
        Ok(())
    };
    let measured = api::distances(rules, task, &options, list.then_some(&mut print_entry), &mut progress);
    if let (Err(fault), ",") = (&measured, separator) {
        // The list has opened an object, which a reader must still be able to parse.
        let outcome = if fault.limit().is_some() { "stopped" } else { "error" };
        let _ = writeln!(output, r#"],"outcome":"{outcome}"}}"#);
    }
    let measured = measured?;
    if let Some(stray) = &measured.stray {
        warn(format!("some states are not on the board, such as {}", task.abridge(stray)));
    }
    Ok(measured)
}

fn print(task: &Task, spread: &Spread, squares: &Squares, output: &mut Output) -> Result<(), Failure> {
    let Some(&(farthest, _)) = spread.layers.last() else { return Ok(()) };
    let distance = |row, column| squares.get(&(row, column)).copied();
    match task.board.and_then(|Board { rows, columns }| board::distances(rows, columns, &distance, output.colour())) {
        Some(picture) => output.write_all(picture.as_bytes())?,
        None => {
            let colour = output.colour();
            histogram::print(output, &histogram::bars(&spread.layers), colour)?;
        }
    }
    let so_far = if spread.stop.is_some() { " so far" } else { "" };
    Ok(writeln!(
        output,
        "\n{}{so_far}, the farthest at distance {}",
        counted(states(spread), "state"),
        number(farthest)
    )?)
}

/// A list has already opened the object, unless it was empty.
fn print_json(spread: &Spread, tier: &TierReport, list: bool, output: &mut Output) -> Result<(), Failure> {
    let mut fields: Object = spread.stop.as_ref().map_or_else(|| json::outcome("complete"), json::stopped);
    fields.insert("states".into(), states(spread).into());
    let layers = spread.layers.iter();
    if (0..).zip(layers.clone()).all(|(depth, layer)| layer.0.rank() == Number::Integer(depth).rank()) {
        fields.insert("layers".into(), layers.map(|layer| layer.1).collect());
    } else {
        let entry =
            |&(distance, states): &(Number, u64)| json!({ "distance": json::number(distance), "states": states });
        fields.insert("histogram".into(), layers.map(entry).collect());
    }
    fields.insert("tier".into(), json::tier(tier));
    let text = Value::from(fields).to_string();
    Ok(match (list, spread.layers.is_empty()) {
        (true, false) => writeln!(output, "],{}", &text[1..]),
        (true, true) => writeln!(output, r#"{{"distances":[],{}"#, &text[1..]),
        (false, _) => writeln!(output, "{text}"),
    }?)
}

fn save(task: &mut Task, spread: &Spread, squares: &Squares, file: &Path) -> Result<(), Failure> {
    let partial = if spread.stop.is_some() { " (stopped early)" } else { "" };
    let title = format!("Distances from {}{partial}", render::path::origin(task));
    write_file(file, |writer| match task.board {
        Some(Board { rows, columns }) => svg::heat_map(
            writer,
            rows,
            columns,
            &|row, column| squares.get(&(row, column)).copied(),
            &task.terrain(),
            &title,
        ),
        None => svg::histogram(writer, &histogram::bars(&spread.layers), &title),
    })
}

fn states(spread: &Spread) -> u64 {
    spread.layers.iter().map(|layer| layer.1).sum()
}
