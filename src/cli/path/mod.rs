//! `kdsearch RULES path`.

pub(super) mod batch;
pub(super) mod batch_file;
mod graph;
mod listing;
#[cfg(test)]
mod tests;
mod watch;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::drawing::print_route;
use super::failure::say;
use super::files::spare_rules;
use super::loaded::Loaded;
use super::options::{Ends, Searching, named};
use super::showing::Part;
use super::{Exit, Failure, Output, forms, report};
use crate::api::{self, Aim, Ending, PathAnswer, PathOptions, Route, STRATEGIES, Strategy, Task, Wanted};
use crate::render;
use watch::Pictures;

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 path 2 15
  kdsearch knight8x8 path 1 63 --heuristic knight_heuristic --trace
  kdsearch roads path --strategy dijkstra --html search.html
  kdsearch knight8x8 path 1 64 --count
  kdsearch roads path --best 3 --show cost            the costs of the three cheapest
  kdsearch jugs path 0-0 '_-2'                        TO as a pattern
  kdsearch puzzle15 path --strategy ida --stats       from start/1 to goal/1
  kdsearch map.pl path a z --move 'arc(From,To,Cost)' --svg route.svg
  kdsearch knight8x8 path --batch pairs.tsv --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// The estimate of the cost to go: `zero`, `derived` from the moves, a predicate, or a file with heuristic/3
    /// [default: the rules' own]
    #[arg(long, value_name = "zero|derived|NAME|FILE")]
    heuristic: Option<String>,

    /// The order of the search. dijkstra finds the least cost, as do best-first (astar) and ida
    /// unless the heuristic overestimates; bfs and iddfs find the fewest moves
    #[arg(long, default_value = "best-first", value_parser = named(STRATEGIES))]
    strategy: Strategy,

    /// Print each state as it is expanded, and then the path
    #[arg(long, conflicts_with_all = ["json", "many"])]
    trace: bool,

    /// Print this part of the path alone, one item to a line
    #[arg(long, value_name = "PART", conflicts_with_all = ["json", "trace", "count", "on_paths", "batch"])]
    show: Option<Part>,

    /// Draw the path, on the board or as a chain of states
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    svg: Option<PathBuf>,

    /// Write a page that replays the search
    #[arg(long, value_name = "FILE", conflicts_with = "best", help_heading = "Pictures")]
    html: Option<PathBuf>,

    /// Write the explored graph for Graphviz
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    dot: Option<PathBuf>,

    /// The most states in that graph, besides those of the path
    #[arg(long, value_name = "N", default_value = "200", value_parser = forms::count, requires = "dot", help_heading = "Pictures")]
    dot_states: u64,

    /// Write each step as a line of JSON: the state, its parent, its cost and estimate, and what was queued
    #[arg(long, value_name = "FILE", conflicts_with = "best", help_heading = "Pictures")]
    steps: Option<PathBuf>,

    /// Count the shortest paths
    #[arg(long, group = "many", help_heading = "Several paths")]
    count: bool,

    /// Print every shortest path, one a line
    #[arg(long, group = "many", help_heading = "Several paths")]
    all: bool,

    /// Print the states that lie on any shortest path
    #[arg(long, group = "many", help_heading = "Several paths")]
    on_paths: bool,

    /// Print the N cheapest paths that repeat no state, each as a line of JSON
    #[arg(long, value_name = "N", group = "many", help_heading = "Several paths")]
    best: Option<NonZeroUsize>,

    /// Start from any answer of start/1, and not only from the first
    #[arg(long, conflicts_with_all = ["from", "batch"], help_heading = "Several starts or queries")]
    all_starts: bool,

    /// Answer each line `FROM<tab>TO` of a file, or of stdin for `-`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "trace", "all", "best", "svg", "dot", "html", "steps"], help_heading = "Several starts or queries")]
    batch: Option<PathBuf>,

    /// How many lines of a batch to work on at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "batch", help_heading = "Several starts or queries")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    searching: Searching,
}

impl Arguments {
    fn options(&self) -> PathOptions {
        let wanted = match self.best {
            Some(most) => Wanted::Best(most),
            None if self.count => Wanted::Count,
            None if self.all => Wanted::All,
            None if self.on_paths => Wanted::OnPaths,
            None => Wanted::One,
        };
        PathOptions { strategy: self.strategy, wanted }
    }
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    if arguments.options().wanted != Wanted::One && arguments.strategy != Strategy::BestFirst {
        return Err(Failure::bad_input("--count, --all, --on-paths and --best need best-first search")
            .hint("leave out --strategy"));
    }
    let (options, early) = (&arguments.searching, report::stopped_early);
    let heuristic_file = arguments.heuristic.as_deref().map(Path::new);
    let outputs = [&arguments.svg, &arguments.dot, &arguments.html, &arguments.steps];
    spare_rules(outputs.into_iter().flatten(), options.files(rules).chain(heuristic_file))?;
    output.make_way_for(outputs.into_iter().flatten())?;
    // Before loading takes over Ctrl-C, which would not end a wait for input.
    let queries = arguments.batch.as_deref().map(batch_file::read).transpose()?;
    let loaded = Loaded::open(rules, options).map_err(|failure| early(failure, options.json, output))?;
    if let Some((file, text)) = arguments.batch.as_ref().zip(queries) {
        if !arguments.strategy.is_shortest() {
            say("note: with this strategy, the paths may not be shortest");
        }
        let search = |task: &mut Task| api::path(task, arguments.options(), &mut ());
        let heuristic = arguments.heuristic.as_deref();
        let asking = batch::Asking { options, heuristic, threads: arguments.threads, search: &search };
        return batch::run(&loaded, file, &text, &asking, output);
    }
    let began = Instant::now();
    let (mut task, answer, pictures) =
        search(&loaded, arguments, output).map_err(|failure| early(failure, options.json, output))?;
    let elapsed = loaded.loading_time + began.elapsed();
    let result = show(&mut task, &answer, pictures, arguments, output);
    if options.stats {
        output.flush()?;
        report::stats(answer.counts, &answer.tier, elapsed);
    }
    result
}

fn search(
    loaded: &Loaded,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<(Task, PathAnswer, Pictures), Failure> {
    let (from, to) = arguments.ends.texts();
    let mut task =
        loaded.task_from_starts(from, to, arguments.all_starts, arguments.heuristic.as_deref(), Aim::Goal)?;
    arguments.show.map_or(Ok(()), |part| part.require(&task))?;
    let mut pictures = Pictures::new(&task, arguments);
    let answer = watch::search(&mut task, &mut pictures, arguments, output)?;
    Ok((task, answer, pictures))
}

fn show(
    task: &mut Task,
    answer: &PathAnswer,
    pictures: Pictures,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<Exit, Failure> {
    // The search is over: a deadline that passes now must not cost its result.
    task.lift_deadline();
    // The pictures come first, so that a reader who closes the pipe early still gets them.
    let saved = pictures.save(task, answer, arguments);
    match (&answer.ending, arguments.show) {
        (Ending::Found(_), _) if arguments.all => listing::print_all(task, answer, arguments, output)?,
        (Ending::Unreachable, Some(_)) => say(render::path::no_path(task, answer)),
        (_, part) if arguments.best.is_some() => listing::print_best(task, answer, part, output)?,
        (Ending::Found(route), Some(part)) => part.print(task, route, output)?,
        _ if arguments.searching.json => output.json(&render::path::json(task, answer).into())?,
        (Ending::Found(_), _) if arguments.on_paths => listing::print_states(task, answer, output)?,
        (Ending::Found(route), _) if arguments.trace => print_traced(task, route, output)?,
        (Ending::Found(route), _) => print_route(task, route, output)?,
        (Ending::Unreachable, _) if arguments.trace => writeln!(output, "Graph searched, no solution found.")?,
        (Ending::Unreachable, _) => writeln!(output, "{}", render::path::no_path(task, answer))?,
        (Ending::Stopped(_), _) => {}
    }
    if let Some(remark) = render::path::remark(task, answer, arguments.searching.json) {
        let is_list = arguments.all || arguments.on_paths || arguments.best.is_some() || arguments.show.is_some();
        if arguments.searching.json || arguments.trace || is_list {
            output.flush()?;
            say(format!("note: {remark}"));
        } else {
            writeln!(output, "\n{remark}")?;
        }
    }
    saved?;
    report::exit(task, answer)
}

fn print_traced(task: &Task, route: &Route, output: &mut dyn Write) -> Result<(), Failure> {
    writeln!(output, "The solution path is: ")?;
    Ok(route.states.iter().try_for_each(|state| writeln!(output, "{}", task.write(state)))?)
}
