//! `kdsearch RULES distances`.

use std::io::Write;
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
use crate::api::{self, Aim, Board, Cost, DistanceOptions, Distances, Fault, Rules, Spread, Task, TierReport};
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
  kdsearch roads distances mill --list";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The state to measure from, as a Prolog term [default: start/1]
    from: Option<String>,

    /// Measure from the nearest answer of start/1, and not only from the first
    #[arg(long, conflicts_with = "from")]
    all_starts: bool,

    /// Print every state with its distance, nearest first
    #[arg(long)]
    list: bool,

    /// Draw the distances, as a heat map of the board or else as a histogram
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    searching: Searching,
}

/// The least distance of the states on each square.
type Squares = FxHashMap<(u64, u64), f64>;

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, began) = (&arguments.searching, Instant::now());
    spare_rules(&arguments.svg, options.files(rules))?;
    output.make_way_for(&arguments.svg)?;
    let opened = Loaded::open(rules, options).and_then(|loaded| {
        let task =
            loaded.task_from_starts(arguments.from.as_deref(), None, arguments.all_starts, None, Aim::Everything)?;
        Ok((loaded.rules, task))
    });
    let (rules, mut task) = opened.map_err(|failure| report::stopped_early(failure, options.json, output))?;
    let Distances { spread, tier, squares, .. } = measure(&rules, &mut task, arguments, output)?;
    let elapsed = began.elapsed();

    let saved = arguments.svg.as_ref().map_or(Ok(()), |file| save(&mut task, &spread, &squares, file));
    if options.json {
        print_json(&spread, &tier, arguments.list, output)?;
    } else if !arguments.list {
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
fn measure(rules: &Rules, task: &mut Task, arguments: &Arguments, output: &mut Output) -> Result<Distances, Fault> {
    let (list, as_json) = (arguments.list, arguments.searching.json);
    let is_drawn =
        |board: &Board| arguments.svg.is_some() || (!list && !as_json && board::may_fit(board.rows, board.columns));
    let options = DistanceOptions { on_board: task.board.as_ref().is_some_and(is_drawn) };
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
    let measured = api::distances(rules, task, &options, list.then_some(&mut print_entry), &mut Progress::new());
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
