//! `kdsearch RULES compare`.

use std::io::Write;
use std::path::Path;

use super::failure::say;
use super::loaded::{Loaded, print_warnings};
use super::options::{Ends, Searching, named};
use super::path::STRATEGIES;
use super::progress::Progress;
use super::{Exit, Failure, Output, report};
use crate::api::{Comparison, Ending, Strategy, Trial};
use crate::render::compare;

const EXAMPLES: &str = "\
Examples:
  kdsearch puzzle8 compare                            zero and the rules' own
  kdsearch knight8x8 compare 1 64 --heuristic zero --heuristic knight_heuristic --heuristic mine.pl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// `zero`, the name of a predicate, or a file that defines heuristic/3; may be repeated [default: zero and the rules' own]
    #[arg(long, value_name = "zero|NAME|FILE")]
    heuristic: Vec<String>,

    /// The order of every search
    #[arg(long, default_value = "best-first", value_parser = named(STRATEGIES))]
    strategy: Strategy,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let options = &arguments.searching;
    let (trials, stop) =
        try_each(rules, arguments).map_err(|failure| report::stopped_early(failure, options.json, output))?;
    if options.json {
        output.json(&compare::json(&trials).into())?;
    } else {
        compare::print(output, &trials, arguments.strategy)?;
    }
    if options.stats {
        output.flush()?;
        for trial in &trials {
            say(format!("heuristic {}", trial.heuristic));
            report::stats(trial.report.counts, &trial.tier, trial.time);
        }
    }
    let is_unreachable = trials.iter().any(|trial| matches!(trial.report.ending, Ending::Unreachable));
    stop.map_or(Ok(if is_unreachable { Exit::No } else { Exit::Done }), Err)
}

/// Also gives the last stop.
fn try_each(rules: &Path, arguments: &Arguments) -> Result<(Vec<Trial>, Option<Failure>), Failure> {
    let loaded = Loaded::open(rules, &arguments.searching)?;
    let (from, to) = arguments.ends.texts();
    let (question, mut warnings) = (loaded.question(from, to)?, Vec::new());
    let comparison = Comparison::new(&loaded.rules, &question, &arguments.heuristic, arguments.strategy, &mut warnings);
    print_warnings(&warnings);
    let (mut comparison, mut trials, mut last_stop) = (comparison?, Vec::new(), None);
    while let Some((trial, task)) = comparison.run_next(&mut Progress::new())? {
        if let Ending::Stopped(stop) = &trial.report.ending {
            let failure = report::stopped(&task, stop, trial.report.counts);
            last_stop = Some(failure.note(format!("the heuristic was {}", trial.heuristic)));
        }
        trials.push(trial);
    }
    Ok((trials, last_stop))
}
