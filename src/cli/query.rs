//! `query`: one goal, with no prompt.

use std::io;
use std::path::Path;

use super::failure::{Exit, Failure, after_flushing, warn};
use super::options::{self, Limiting};
use super::prompt::{Console, Ending, Loading, Session, StandardInput, input};
use crate::api::Query;

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 query 'move(1, To)' --all
  kdsearch program.pl query main --quiet

The exit code is 0 where the goal is true and 1 where it is false.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A Prolog goal; the full stop may be left out
    goal: String,

    /// Find every answer, not only the first
    #[arg(long)]
    all: bool,

    /// Print only what the program prints
    #[arg(long, short)]
    quiet: bool,

    #[command(flatten)]
    loading: options::Loading,

    #[command(flatten)]
    limiting: Limiting,
}

pub(super) fn run(rules: Option<&Path>, arguments: &Arguments) -> Result<Exit, Failure> {
    let console = Console::new(None);
    let exit = load_and_ask(rules, arguments, &console);
    after_flushing(exit, console.flush())
}

fn load_and_ask(rules: Option<&Path>, arguments: &Arguments, console: &Console) -> Result<Exit, Failure> {
    let sources = arguments.loading.sources(rules)?;
    let (mut lines, asker) = (StandardInput::default(), console.clone());
    let mut session =
        Session::new(console, input(move || asker.flush().and_then(|()| lines.next())), &arguments.limiting);
    let ending = match session.load(&sources)? {
        Loading::Ended(ending @ Ending::Halted(_)) => {
            console.flush()?;
            warn("the program halted while it was loading, so the goal was not run");
            ending
        }
        Loading::Ended(ending) => ending,
        Loading::Partial => return Ok(Exit::BadInput),
        Loading::Whole => match session.read(&arguments.goal)? {
            Some(query) if arguments.quiet => ask_quietly(&mut session, &query, arguments.all)?,
            Some(query) => ask(&mut session, &query, arguments.all, console)?,
            None => return Ok(Exit::BadInput),
        },
    };
    Ok(match ending {
        Ending::Answered => Exit::Done,
        Ending::Exhausted => Exit::No,
        Ending::Stopped(exit) => exit,
        Ending::Halted(code) => Exit::Halted(code),
    })
}

/// `Exhausted` only where there was no answer at all.
fn ask_quietly(session: &mut Session, query: &Query, all: bool) -> io::Result<Ending> {
    let mut answered = false;
    let ending = session.solve(query, |_| {
        answered = true;
        Ok(all)
    })?;
    Ok(if answered && ending == Ending::Exhausted { Ending::Answered } else { ending })
}

/// As [`ask_quietly`], with the answers printed.
fn ask(session: &mut Session, query: &Query, all: bool, console: &Console) -> io::Result<Ending> {
    let mut answered = false;
    let ending = session.ask(query, |answer| {
        console.print(&answer.text)?;
        // Whether this answer ends in `;` or is the last is not known yet.
        console.replace_separator(Some(" ;\n"));
        answered = true;
        Ok(all)
    })?;
    match console.replace_separator(None) {
        Some(separator) if matches!(ending, Ending::Stopped(_)) => console.print(separator)?,
        Some(_) => console.print(".\n")?,
        None if matches!(ending, Ending::Halted(_)) => {}
        None => session.conclude(ending)?,
    }
    Ok(if answered && ending == Ending::Exhausted { Ending::Answered } else { ending })
}
