//! `kdsearch RULES compare`.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use super::failure::say;
use super::loaded::Loaded;
use super::options::{Ends, Searching, named};
use super::path::STRATEGIES;
use super::progress::Progress;
use super::{Exit, Failure, Output, report};
use crate::problem::{self, Aim, Fault};
use crate::render::compare::{self, Trial};
use crate::search::{Ending, Limit, Strategy};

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

/// Each search has the limits to itself. Also gives the last stop.
fn try_each(rules: &Path, arguments: &Arguments) -> Result<(Vec<Trial>, Option<Failure>), Failure> {
    let loaded = Loaded::open(rules, &arguments.searching)?;
    let (from, to) = arguments.ends.texts();
    let mut choices: Vec<_> = arguments.heuristic.iter().map(|choice| Some(choice.as_str())).collect();
    if choices.is_empty() {
        choices = vec![Some("zero"), None];
    }
    // All are loaded first, so that a misspelt name does not wait for the searches before it.
    let tasks =
        choices.iter().map(|&choice| loaded.task(from, to, choice, Aim::Goal)).collect::<Result<Vec<_>, _>>()?;
    let (mut trials, mut last_stop) = (Vec::new(), None);
    for (choice, mut task) in choices.into_iter().zip(tasks) {
        let Some(heuristic) = choice.or(task.conventions.heuristic_predicate.map(|(name, _)| name.name())) else {
            continue;
        };
        task.budget = arguments.searching.limiting.budget();
        task.machine.set_limits(problem::engine_limits(&task.budget, task.machine.limits().inferences));
        let began = Instant::now();
        let (report, tier) = problem::shortest_path(&mut task, arguments.strategy, &mut Progress::new())?;
        let time = began.elapsed();
        task.machine.flush().map_err(Fault::from)?;
        let stop = if let Ending::Stopped(stop) = &report.ending { Some(stop) } else { None };
        let is_interrupted = stop.is_some_and(|stop| stop.limit == Limit::Interrupt);
        let failure =
            stop.map(|stop| report::stopped(&task, stop, report.counts).note(format!("the heuristic was {heuristic}")));
        last_stop = failure.or(last_stop);
        trials.push(Trial { heuristic: heuristic.into(), report, tier, time });
        if is_interrupted {
            break;
        }
    }
    Ok((trials, last_stop))
}
