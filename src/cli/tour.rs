//! `kdsearch RULES tour`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::drawing::{print_route, save_route};
use super::failure::warn;
use super::files::spare_rules;
use super::loaded::Loaded;
use super::options::Searching;
use super::progress::Progress;
use super::{Exit, Failure, Output, report};
use crate::api::{self, Aim, Region, Task, TourEnding, TourReport};
use crate::render;
use crate::render::words::counted;

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 tour 1
  kdsearch knight8x8 tour 1 --closed --svg tour.svg
  kdsearch knight4x4 tour 1                           why there is none
  kdsearch hanoi tour --count";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The state to start from, as a Prolog term [default: start/1]
    from: Option<String>,

    /// End with a move back to FROM
    #[arg(long)]
    closed: bool,

    /// Count the tours from FROM; a closed tour and its reverse are two
    #[arg(long, conflicts_with = "svg")]
    count: bool,

    /// Draw the tour, on the board or as a chain of states
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, began) = (&arguments.searching, Instant::now());
    spare_rules(&arguments.svg, options.files(rules))?;
    output.make_way_for(&arguments.svg)?;
    let (mut task, toured) =
        search(rules, arguments).map_err(|failure| report::stopped_early(failure, options.json, output))?;
    let elapsed = began.elapsed();
    let result = show(&mut task, &toured, arguments, output);
    if options.stats {
        output.flush()?;
        report::stats(toured.counts, &toured.tier, elapsed);
    }
    result
}

fn search(rules: &Path, arguments: &Arguments) -> Result<(Task, TourReport), Failure> {
    let mut task =
        Loaded::open(rules, &arguments.searching)?.task(arguments.from.as_deref(), None, None, Aim::Everything)?;
    let toured = api::tour(&mut task, arguments.closed, arguments.count, &mut Progress::new())?;
    Ok((task, toured))
}

fn show(task: &mut Task, toured: &TourReport, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (kind, states) =
        (if arguments.closed { "closed tour" } else { "tour" }, counted(toured.counts.states, "state"));
    let start = task.abridge(&task.start);
    let mut saved = Ok(());
    match (&arguments.svg, &toured.ending) {
        (Some(file), TourEnding::Found(route)) => {
            saved = save_route(task, route, &Region::default(), &format!("A {kind} of {states}"), file)
        }
        (Some(file), _) => warn(format!("there is no tour to draw, so {} was not written", file.display())),
        (None, _) => {}
    }
    let refusal = render::tour::refusal(task, toured, arguments.closed);
    match (&toured.ending, &refusal) {
        _ if arguments.searching.json => {
            output.json(&render::tour::json(task, toured, arguments.closed, arguments.count).into())?
        }
        (_, Some(refusal)) => writeln!(output, "No {kind} from {start}: {refusal}.")?,
        (TourEnding::Found(route), _) => {
            print_route(task, route, output)?;
            if task.board.is_none() {
                writeln!(output, "The {kind} covers the {states} that {start} can reach.")?;
            }
        }
        (TourEnding::Counted(count), _) => writeln!(output, "{} of {states} from {start}", counted(*count, kind))?,
        _ => {}
    }
    saved?;
    match &toured.ending {
        TourEnding::Stopped(stop) => Err(report::stopped(task, stop, toured.counts)),
        _ => Ok(if refusal.is_some() { Exit::No } else { Exit::Done }),
    }
}
