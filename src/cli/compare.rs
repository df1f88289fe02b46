//! `kdsearch RULES compare`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::drawing::save_replay;
use super::failure::say;
use super::files::spare_rules;
use super::loaded::{Loaded, print_warnings};
use super::options::{Ends, Searching};
use super::progress::Progress;
use super::{Exit, Failure, Output, report};
use crate::api::{Comparison, Ending, NamedStrategy, Recorder, STRATEGIES, Trial, Watchers};
use crate::render::compare;
use crate::render::replay::{Recorded, Replay};

const EXAMPLES: &str = "\
Examples:
  kdsearch puzzle8 compare                            zero and the rules' own
  kdsearch knight8x8 compare 1 64 --heuristic zero --heuristic knight_heuristic --heuristic mine.pl
  kdsearch roads compare --strategy bfs --strategy dijkstra --strategy astar --html race.html";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// `zero`, `derived` from the moves, a predicate, or a file with heuristic/3; may be repeated [default: zero and the rules' own]
    #[arg(long, value_name = "zero|derived|NAME|FILE")]
    heuristic: Vec<String>,

    /// The order of the search; may be repeated, and each then has only the rules' own heuristic by default
    #[arg(long, default_value = "best-first", value_parser = named_strategy())]
    strategy: Vec<NamedStrategy>,

    /// Write a page that replays the searches side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    searching: Searching,
}

fn named_strategy() -> impl TypedValueParser<Value = NamedStrategy> {
    let entry = |name: String| STRATEGIES.iter().find(|entry| entry.0 == name).copied().ok_or("no such strategy");
    PossibleValuesParser::new(STRATEGIES.iter().map(|entry| entry.0)).try_map(entry)
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let options = &arguments.searching;
    spare_rules(&arguments.html, options.files(rules).chain(arguments.heuristic.iter().map(Path::new)))?;
    output.make_way_for(&arguments.html)?;
    let mut replay = Replay::default();
    let (trials, stop) = try_each(rules, arguments, &mut replay)
        .map_err(|failure| report::stopped_early(failure, options.json, output))?;
    let saved = arguments.html.as_ref().map_or(Ok(()), |file| save_replay(replay, file));
    if options.json {
        output.json(&compare::json(&trials).into())?;
    } else {
        compare::print(output, &trials)?;
    }
    if options.stats {
        output.flush()?;
        for trial in &trials {
            if arguments.strategy.len() > 1 {
                say(format!("strategy  {}", trial.strategy.0));
            }
            say(format!("heuristic {}", trial.heuristic));
            report::stats(trial.report.counts, &trial.tier, trial.time);
        }
    }
    saved?;
    let is_unreachable = trials.iter().any(|trial| matches!(trial.report.ending, Ending::Unreachable));
    stop.map_or(Ok(if is_unreachable { Exit::No } else { Exit::Done }), Err)
}

/// Also gives the last stop.
fn try_each(
    rules: &Path,
    arguments: &Arguments,
    replay: &mut Replay,
) -> Result<(Vec<Trial>, Option<Failure>), Failure> {
    let loaded = Loaded::open(rules, &arguments.searching)?;
    let (from, to) = arguments.ends.texts();
    let (question, mut warnings) = (loaded.question(from, to)?, Vec::new());
    let comparison =
        Comparison::new(&loaded.rules, &question, &arguments.heuristic, &arguments.strategy, &mut warnings);
    print_warnings(&warnings);
    let (mut comparison, mut trials, mut last_stop) = (comparison?, Vec::new(), None);
    loop {
        let (mut progress, mut recorder) = (Progress::new(), arguments.html.is_some().then(Recorder::capped));
        let mut watchers = Watchers::of(&mut progress).and(recorder.as_mut());
        let Some((trial, mut task)) = comparison.run_next(&mut watchers)? else { break };
        drop(progress);
        if let Some(recorder) = &recorder {
            print_warnings(replay.add(&mut task, &Recorded::trial(&trial, recorder)).as_slice());
        }
        if let Ending::Stopped(stop) = &trial.report.ending {
            let failure = report::stopped(&task, stop, trial.report.counts);
            last_stop = Some(failure.note(format!("the heuristic was {}", trial.heuristic)));
            if arguments.strategy.len() > 1 {
                last_stop = last_stop.map(|stop| stop.note(format!("the strategy was {}", trial.strategy.0)));
            }
        }
        trials.push(trial);
    }
    Ok((trials, last_stop))
}
