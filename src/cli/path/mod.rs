//! `kdsearch RULES path`.

mod batch;
mod batch_file;
mod graph;
#[cfg(test)]
mod tests;
mod watch;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::drawing::{print_route, route_title, save_route};
use super::failure::{say, warn};
use super::files::spare_rules;
use super::loaded::Loaded;
use super::options::{Ends, Searching, named};
use super::{Exit, Failure, Output, forms, report};
use crate::api::{self, Aim, Ending, PathAnswer, PathOptions, Route, Strategy, Task, Wanted};
use crate::render::words::counted;
use crate::render::{self, json};
use graph::DotGraph;
use watch::Watch;

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 path 2 15
  kdsearch knight8x8 path 1 63 --heuristic knight_heuristic --trace
  kdsearch knight8x8 path 1 64 --count
  kdsearch jugs path 0-0 '_-2'                        TO as a pattern
  kdsearch puzzle15 path --strategy ida --stats       from start/1 to goal/1
  kdsearch map.pl path a z --move 'arc(From,To,Cost)' --svg route.svg
  kdsearch knight8x8 path --batch pairs.tsv --json";

pub(super) const STRATEGIES: &[(&str, Strategy)] = &[
    ("best-first", Strategy::BestFirst),
    ("ida", Strategy::Ida),
    ("greedy", Strategy::Greedy),
    ("depth-first", Strategy::DepthFirst),
];

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// `zero`, the name of a predicate, or a file that defines heuristic/3 [default: the rules' own]
    #[arg(long, value_name = "zero|NAME|FILE")]
    heuristic: Option<String>,

    /// The order of the search; only best-first and ida promise a shortest path
    #[arg(long, default_value = "best-first", value_parser = named(STRATEGIES))]
    strategy: Strategy,

    /// Print each state as it is expanded, and then the path
    #[arg(long, conflicts_with_all = ["json", "count", "all"])]
    trace: bool,

    /// Count the shortest paths
    #[arg(long, conflicts_with = "all")]
    count: bool,

    /// Print every shortest path, one a line
    #[arg(long)]
    all: bool,

    /// Answer each line `FROM<tab>TO` of a file, or of stdin for `-`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "trace", "all", "svg", "dot"])]
    batch: Option<PathBuf>,

    /// How many lines of a batch to work on at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "batch")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    searching: Searching,

    /// Draw the path, on the board or as a chain of states
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    svg: Option<PathBuf>,

    /// Write the explored graph for Graphviz
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    dot: Option<PathBuf>,

    /// The most states in that graph, besides those of the path
    #[arg(long, value_name = "N", default_value = "200", value_parser = forms::count, requires = "dot", help_heading = "Pictures")]
    dot_states: u64,
}

impl Arguments {
    fn options(&self) -> PathOptions {
        let wanted = match (self.count, self.all) {
            (true, _) => Wanted::Count,
            (_, true) => Wanted::All,
            _ => Wanted::One,
        };
        PathOptions { strategy: self.strategy, wanted }
    }
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    if (arguments.count || arguments.all) && arguments.strategy != Strategy::BestFirst {
        return Err(Failure::bad_input("--count and --all need best-first search").hint("leave out --strategy"));
    }
    let (options, early) = (&arguments.searching, report::stopped_early);
    let heuristic_file = arguments.heuristic.as_deref().map(Path::new);
    spare_rules(arguments.svg.iter().chain(&arguments.dot), options.files(rules).chain(heuristic_file))?;
    // Before loading takes over Ctrl-C, which would not end a wait for input.
    let queries = arguments.batch.as_deref().map(batch_file::read).transpose()?;
    let loaded = Loaded::open(rules, options).map_err(|failure| early(failure, options.json, output))?;
    if let Some((file, text)) = arguments.batch.as_ref().zip(queries) {
        return batch::run(&loaded, file, &text, arguments, output);
    }
    let began = Instant::now();
    let (mut task, answer, graph) =
        search(&loaded, arguments, output).map_err(|failure| early(failure, options.json, output))?;
    let elapsed = loaded.loading_time + began.elapsed();
    let result = show(&mut task, &answer, graph, arguments, output);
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
) -> Result<(Task, PathAnswer, Option<DotGraph>), Failure> {
    let (from, to) = arguments.ends.texts();
    let mut task = loaded.task(from, to, arguments.heuristic.as_deref(), Aim::Goal)?;
    let mut graph = arguments.dot.is_some().then(|| DotGraph::new(&task.start, arguments.dot_states as usize));
    let mut watch = Watch::new(&task, arguments.trace.then_some(output as _), graph.as_mut());
    let answer = api::path(&mut task, arguments.options(), &mut watch)?;
    drop(watch);
    Ok((task, answer, graph))
}

fn show(
    task: &mut Task,
    answer: &PathAnswer,
    graph: Option<DotGraph>,
    arguments: &Arguments,
    output: &mut Output,
) -> Result<Exit, Failure> {
    // The search is over: a deadline that passes now must not cost its result.
    task.lift_deadline();
    // The pictures come first, so that a reader who closes the pipe early still gets them.
    let saved = save_pictures(task, answer, graph, arguments);
    match (&answer.ending, &answer.paths) {
        (_, Some(_)) if arguments.all => print_all(task, answer, arguments.searching.json, output)?,
        _ if arguments.searching.json => output.json(&render::path::json(task, answer).into())?,
        (Ending::Found(route), _) if arguments.trace => print_traced(task, route, output)?,
        (Ending::Found(route), _) => print_route(task, route, output)?,
        (Ending::Unreachable, _) if arguments.trace => writeln!(output, "Graph searched, no solution found.")?,
        (Ending::Unreachable, _) => writeln!(output, "{}", render::path::no_path(task, answer))?,
        (Ending::Stopped(_), _) => {}
    }
    if let Some(remark) = render::path::remark(task, answer, arguments.searching.json) {
        if arguments.searching.json || arguments.trace || arguments.all {
            output.flush()?;
            say(format!("note: {remark}"));
        } else {
            writeln!(output, "\n{remark}")?;
        }
    }
    saved?;
    report::exit(task, answer)
}

fn save_pictures(
    task: &mut Task,
    answer: &PathAnswer,
    graph: Option<DotGraph>,
    arguments: &Arguments,
) -> Result<(), Failure> {
    let route = answer.route();
    if let Some((graph, file)) = graph.zip(arguments.dot.as_ref()) {
        graph.save(task, route, answer.counts, file)?;
    }
    match (&arguments.svg, route) {
        (Some(file), Some(route)) => save_route(task, route, &route_title(task, route), file)?,
        (Some(file), None) => warn(format!("there is no path to draw, so {} was not written", file.display())),
        (None, _) => {}
    }
    Ok(())
}

fn print_traced(task: &Task, route: &Route, output: &mut dyn Write) -> Result<(), Failure> {
    writeln!(output, "The solution path is: ")?;
    Ok(route.states.iter().try_for_each(|state| writeln!(output, "{}", task.write(state)))?)
}

fn print_all(task: &mut Task, answer: &PathAnswer, as_json: bool, output: &mut Output) -> Result<(), Failure> {
    let Some(paths) = &answer.paths else { return Ok(()) };
    let (budget, mut printed) = (task.budget.clone(), 0);
    paths.each(task, &answer.tier, |task, route| {
        if budget.is_interrupted() {
            return Err(Failure::interrupted());
        }
        if budget.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            let message = format!("the time limit was reached after {}", counted(printed, "path"));
            return Err(Failure::stopped(message).hint("--timeout raises the limit, and --count needs no list"));
        }
        printed += 1;
        if as_json {
            let mut fields = json::outcome("found");
            fields.extend(json::route(task, &route).into_iter().chain(render::path::work(answer)));
            Ok(output.json(&fields.into())?)
        } else {
            Ok(writeln!(output, "{}", render::route::line(task, &route))?)
        }
    })
}
