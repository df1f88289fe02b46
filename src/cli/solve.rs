//! `kdsearch RULES solve`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::drawing::print_route;
use super::failure::say;
use super::loaded::Loaded;
use super::options::{Ends, Searching};
use super::path::{batch, batch_file};
use super::progress::Progress;
use super::showing::Part;
use super::{Exit, Failure, Output, report};
use crate::api::{self, Aim, Ending, PathAnswer, Task};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  kdsearch puzzle15 solve --heuristic zero            derives a heuristic from the moves
  kdsearch puzzle8 solve '[2,1,3,4,5,6,7,8,0]'        proves that there is no path
  kdsearch puzzle15 solve --batch starts.tsv --json   the lines share their tables

The path has the least cost, unless it rests on a heuristic of yours that overestimates. The output says if it used one.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// What is used beside the derived heuristic: `zero`, a predicate, or a file [default: the rules' own]
    #[arg(long, value_name = "zero|NAME|FILE")]
    heuristic: Option<String>,

    /// Print this part of the path alone, one item to a line
    #[arg(long, value_name = "PART", conflicts_with_all = ["json", "batch"])]
    show: Option<Part>,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Start from any answer of start/1, and not only from the first
    #[arg(long, conflicts_with_all = ["from", "batch"], help_heading = "Several starts or queries")]
    all_starts: bool,

    /// Answer each line `FROM<tab>TO` of a file, or of stdin for `-`
    #[arg(long, value_name = "FILE", conflicts_with = "from", help_heading = "Several starts or queries")]
    batch: Option<PathBuf>,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, early) = (&arguments.searching, report::stopped_early);
    // Before loading takes over Ctrl-C, which would not end a wait for input.
    let queries = arguments.batch.as_deref().map(batch_file::read).transpose()?;
    let loaded = Loaded::open(rules, options).map_err(|failure| early(failure, options.json, output))?;
    if let Some((file, text)) = arguments.batch.as_ref().zip(queries) {
        let threads = api::threads_of_a_query(arguments.threads, batch_file::lines(&text).len());
        let search = |task: &mut Task| api::solve(task, Some(threads), &mut ());
        let heuristic = arguments.heuristic.as_deref();
        let asking = batch::Asking { options, heuristic, threads: arguments.threads, search: &search };
        return batch::run(&loaded, file, &text, &asking, output);
    }
    let began = Instant::now();
    let (mut task, answer) = search(&loaded, arguments).map_err(|failure| early(failure, options.json, output))?;
    let elapsed = loaded.loading_time + began.elapsed();
    let result = show(&mut task, &answer, arguments, output);
    if options.stats {
        output.flush()?;
        report::stats(answer.counts, &answer.tier, elapsed);
    }
    result
}

fn search(loaded: &Loaded, arguments: &Arguments) -> Result<(Task, PathAnswer), Failure> {
    let ((from, to), heuristic) = (arguments.ends.texts(), arguments.heuristic.as_deref());
    let mut task = loaded.task_from_starts(from, to, arguments.all_starts, heuristic, Aim::Goal)?;
    arguments.show.map_or(Ok(()), |part| part.require(&task))?;
    let answer = api::solve(&mut task, arguments.threads, &mut Progress::new())?;
    Ok((task, answer))
}

fn show(task: &mut Task, answer: &PathAnswer, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    // The search is over: a deadline that passes now must not cost its result.
    task.lift_deadline();
    let method = answer.method().join("\n");
    match (&answer.ending, arguments.show) {
        _ if arguments.searching.json => output.json(&render::path::json(task, answer).into())?,
        (Ending::Found(route), Some(part)) => part.print(task, route, output)?,
        (Ending::Found(route), None) => {
            print_route(task, route, output)?;
            writeln!(output, "\n{method}")?;
        }
        (Ending::Unreachable, Some(_)) => say(render::path::no_path(task, answer)),
        (Ending::Unreachable, None) => writeln!(output, "{}\n\n{method}", render::path::no_path(task, answer))?,
        (Ending::Stopped(_), _) => {}
    }
    report::exit(task, answer)
}
