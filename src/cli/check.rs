//! `kdsearch RULES check`.

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use super::loaded::{Loaded, print_warnings};
use super::options::{Ends, Searching};
use super::progress::Progress;
use super::{Exit, Failure, Output, forms, report};
use crate::api::{self, Aim, Board, Checked, Limit, Numbering, Task};
use crate::render;
use crate::syntax::{Diagnostic, Severity};

const EXAMPLES: &str = "\
Examples:
  kdsearch puzzle8 check                              from start/1, towards goal/1
  kdsearch knight8x8 check 1 --heuristic mine.pl      with each square as the goal
  kdsearch moves.pl check 0 63 --board 8x8 --first 0  for moves that wrap round the edge";

const TO_HELP: &str = "The goal that the heuristic is judged against [default: goal/1, or else every state in turn]";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("to", |to| to.help(TO_HELP)))]
pub(super) struct Arguments {
    #[command(flatten)]
    ends: Ends,

    /// `zero`, `derived` from the moves, a predicate, or a file with heuristic/3 [default: the rules' own]
    #[arg(long, value_name = "zero|derived|NAME|FILE")]
    heuristic: Option<String>,

    /// The states are integers that number this board row by row [default: board/2 and square/3]
    #[arg(long, value_name = "RxC", value_parser = forms::board)]
    board: Option<(u64, u64)>,

    /// The number of that board's first square
    #[arg(long, value_name = "N", default_value = "1", requires = "board", value_parser = |text: &str| text.trim().parse::<i64>())]
    first: i64,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, began) = (&arguments.searching, Instant::now());
    let early = report::stopped_early;
    let mut loaded = Loaded::open_quietly(rules, options).map_err(|failure| early(failure, options.json, output))?;
    let mut warnings = std::mem::take(&mut loaded.warnings);
    let examined = examine(&loaded, arguments, &mut warnings);
    print_warnings(&warnings);
    let (task, checked) = examined.map_err(|failure| early(failure, options.json, output))?;

    if options.json {
        output.json(&render::check::json(&task, &checked).into())?;
    } else {
        let colour = output.colour();
        render::check::print(output, &checked, colour)?;
    }
    if options.stats {
        output.flush()?;
        report::stats(checked.counts, &checked.tier, began.elapsed());
    }
    let has_errors = checked.findings.iter().any(|finding| finding.kind.severity() == Severity::Error);
    match &checked.stop {
        // The other limits only make the check partial.
        Some(stop) if stop.limit == Limit::Interrupt => Err(report::stopped(&task, stop, checked.counts)),
        _ => Ok(if has_errors { Exit::No } else { Exit::Done }),
    }
}

fn examine(loaded: &Loaded, arguments: &Arguments, warnings: &mut Vec<Diagnostic>) -> Result<(Task, Checked), Failure> {
    let limits = arguments.searching.limiting.limits();
    let rules = loaded.rules.with_heuristic(arguments.heuristic.as_deref(), &limits, warnings)?;
    let (from, to) = arguments.ends.texts();
    let mut task = rules.task(&loaded.question(from, to)?, Aim::GoalIfAny)?;
    let numbering =
        arguments.board.map(|(rows, columns)| Numbering { board: Board { rows, columns }, first: arguments.first });
    let checked = api::check(&mut task, numbering, warnings, &mut Progress::new())?;
    Ok((task, checked))
}
