//! `replay`: a transcript's queries, run again and compared with what was recorded.

mod comparison;
mod feed;
mod keystrokes;
mod messages;
mod named;
mod player;
mod report;
mod response;
mod screen;
mod shell;
#[cfg(test)]
mod tests;
mod transcript;

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::failure::{Exit, Failure};
use super::files::read_file;
use super::options::{self, Limiting};
use super::prompt::Console;
use crate::syntax::decode_characters;
use player::Player;
use report::Finding;
use transcript::Transcript;

/// A recorded query came to an end, so one that now takes this long most likely never will.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

const EXAMPLES: &str = "\
Examples:
  kdsearch replay session.txt                    run it again
  kdsearch replay typescript --check             does it still give what it shows?
  kdsearch moves.pl replay typescript --check    the same, with these rules loaded first

Each query may take 60 seconds unless --timeout is given.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A file from --transcript, or one that `script` took of kdsearch, GNU Prolog or SWI-Prolog
    transcript: PathBuf,

    /// List the queries that now print, bind or succeed differently, and exit with 1 if there are any
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    loading: options::Loading,

    #[command(flatten)]
    limiting: Limiting,
}

pub(super) fn run(rules: Option<&Path>, arguments: &Arguments) -> Result<Exit, Failure> {
    let name = arguments.transcript.display();
    let text = decode_characters(&read_file(&arguments.transcript)?)
        .map_err(|error| Failure::bad_input(format!("cannot read {name}: {error}")))?;
    let (transcript, console) = (Transcript::parse(&text), Console::new(None));
    // Each restart and each consult would repeat them, until they hid the verdict.
    console.show_warnings_once();
    let exit = replay(&transcript, rules, arguments, &console);
    let exit = super::failure::after_flushing(exit, console.flush());
    if arguments.check { exit.map_err(Failure::without_verdict) } else { exit }
}

fn replay(
    transcript: &Transcript,
    rules: Option<&Path>,
    arguments: &Arguments,
    console: &Console,
) -> Result<Exit, Failure> {
    let mut limiting = arguments.limiting.clone();
    limiting.timeout.get_or_insert(DEFAULT_TIMEOUT);
    let verdicts = Player::new(console, rules, arguments, limiting).play(transcript)?;
    if verdicts.iter().all(|verdict| verdict.finding == Finding::Nothing) {
        return Err(Failure::bad_input(format!("there are no queries in {}", arguments.transcript.display()))
            .hint("a query stands after `?-` or `| ?-` at the start of a line; the rules go before `replay`"));
    }
    if arguments.check {
        return report::print(&verdicts, &arguments.transcript, console);
    }
    Ok(if verdicts.iter().any(|verdict| matches!(verdict.finding, Finding::Unknown(_))) {
        Exit::Stopped
    } else {
        Exit::Done
    })
}
