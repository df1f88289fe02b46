//! `kdsearch RULES mark`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::failure::say;
use super::loaded::Loaded;
use super::options::Searching;
use super::progress::Progress;
use super::{Exit, Failure, Output, interrupt};
use crate::api::{self, Mark, Marking, Replies, Verdict};
use crate::render::mark::{self as render, Table};
use crate::render::words::{counted, time};

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 mark class/*.pl                        a table, one row to a file
  kdsearch answer.pl mark class/*/moves.pl --csv > marks.csv
  kdsearch answer.pl mark class/*.pl --query 'path(1, 64)'  also compare a goal's first answer

Each file may take 60 seconds and 1 GB unless --timeout and --max-memory are given.
The exit code is 0 where every file is the same as RULES, and 1 otherwise.";

/// How long the main thread waits for a mark before it updates the progress line.
const PATIENCE: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("json", |json| json.help("Print one JSON object for each file")))]
pub(super) struct Arguments {
    /// The files to mark, each of which should have the moves of RULES
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Compare the states that this one reaches [default: start/1 of RULES]
    #[arg(long, value_name = "STATE")]
    from: Option<String>,

    /// Also compare the first answer of this goal; may be repeated
    #[arg(long, value_name = "GOAL")]
    query: Vec<String>,

    /// Print the rows as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// How many files to mark at once [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let (options, began) = (&arguments.searching, Instant::now());
    let loaded = Loaded::open(rules, options)?;
    let question = loaded.question(arguments.from.as_deref(), None)?;
    let marking = Marking::new(&loaded.rules, &loaded.sources, &question, &arguments.query, &mut Progress::new())?;

    let mark = |file: &PathBuf, limits: &_| marking.mark(file, limits);
    let print = |replies: Replies<Mark>| print_rows(replies, arguments, output);
    let verdicts = api::batch(&arguments.files, arguments.threads, &question.limits, mark, print)?;
    let summary = render::summary(&verdicts, marking.extent());
    if !options.json && !arguments.csv {
        writeln!(output, "\n{summary}")?;
    }
    if options.stats {
        output.flush()?;
        say(format!("marked    {summary}\ntime      {}", time(began.elapsed())));
    }
    Ok(if verdicts.iter().all(|&verdict| verdict == Verdict::Same) { Exit::Done } else { Exit::No })
}

fn print_rows(mut replies: Replies<Mark>, arguments: &Arguments, output: &mut Output) -> Result<Vec<Verdict>, Failure> {
    let names: Vec<_> = arguments.files.iter().map(|file| file.display().to_string()).collect();
    let table = Table::new(names.iter().map(String::as_str));
    let (mut verdicts, mut progress) = (Vec::new(), Progress::beside_output());
    if arguments.csv {
        render::csv_heading(output)?;
    } else if !arguments.searching.json {
        table.heading(output)?;
    }
    while let Some(marks) = replies.wait(PATIENCE) {
        // A file that was cut short has no mark.
        if interrupt::is_raised() {
            return Err(Failure::interrupted());
        }
        for mark in marks {
            let name = &names[verdicts.len()];
            verdicts.push(mark.verdict);
            match (arguments.csv, arguments.searching.json) {
                (true, _) => render::csv_row(output, name, &mark),
                (_, true) => output.json(&render::json(name, &mark).into()),
                _ => table.row(output, name, &mark),
            }?;
        }
        output.flush()?;
        progress.show(|_| format!("{} of {} marked", replies.answered(), counted(names.len() as u64, "file")));
    }
    if verdicts.len() < names.len() { Err(Failure::interrupted()) } else { Ok(verdicts) }
}
