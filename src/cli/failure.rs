//! How a command ends.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::styling::AnsiColor;

use super::output;
use crate::files::cause;
use crate::syntax::printable_lines;
use crate::{Error, ErrorKind};

/// The exit codes, ordered so that the highest of several is the one to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Done,
    /// A definite no: unreachable, false, or faults found.
    No,
    BadInput,
    /// A limit was reached, so the answer is unknown.
    Stopped,
    Interrupted,
    /// A program called `halt/1`.
    Halted(i32),
}

impl Exit {
    pub(super) fn code(self) -> u8 {
        match self {
            Self::Done => 0,
            Self::No => 1,
            Self::BadInput => 2,
            Self::Stopped => 3,
            Self::Interrupted => 130,
            Self::Halted(code) => code as u8,
        }
    }
}

/// An early end, with the text that explains it on stderr.
#[derive(Debug)]
pub(super) struct Failure {
    pub(super) exit: Exit,
    text: String,
}

impl Failure {
    /// `error: MESSAGE`, with exit code 2.
    pub(super) fn bad_input(message: impl Display) -> Self {
        Self::rendered(Exit::BadInput, labelled("error", AnsiColor::BrightRed, message))
    }

    /// `stopped: MESSAGE`, with exit code 3. The message or a hint names the flag that raises the limit.
    pub(super) fn stopped(message: impl Display) -> Self {
        Self::rendered(Exit::Stopped, labelled("stopped", AnsiColor::Yellow, message))
    }

    pub(super) fn interrupted() -> Self {
        Self::rendered(Exit::Interrupted, "interrupted".into())
    }

    /// A failed write to a standard stream.
    pub(super) fn unwritable(error: &io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            // The reader has all that it wanted.
            Self::rendered(Exit::Done, String::new())
        } else {
            Self::bad_input(format!("cannot write the output: {}", cause(error)))
        }
    }

    /// For a command whose exit code is its verdict: a reader that has gone leaves that unknown, and not good.
    pub(super) fn without_verdict(self) -> Self {
        self.at_least(Exit::Stopped)
    }

    /// Gives `exit` to an end that has no exit code of its own, as where the reader has gone.
    pub(super) fn at_least(self, exit: Exit) -> Self {
        if self.exit == Exit::Done { Self { exit, ..self } } else { self }
    }

    /// Text that is ready to print, such as diagnostics. Empty text ends the command without a word.
    pub(super) fn rendered(exit: Exit, text: String) -> Self {
        Self { exit, text }
    }

    /// Adds a line `help: HINT`.
    pub(super) fn hint(self, hint: impl Display) -> Self {
        self.line(&labelled("help", AnsiColor::BrightCyan, hint))
    }

    /// Adds a line `note: NOTE`.
    pub(super) fn note(self, note: impl Display) -> Self {
        self.line(&labelled("note", AnsiColor::BrightGreen, note))
    }

    fn line(self, line: &str) -> Self {
        Self { exit: self.exit, text: format!("{}\n{line}", self.text.trim_end()) }
    }

    /// The first line, without its label or colour, for a result that must fit on one line.
    pub(super) fn summary(&self) -> String {
        let line = anstream::adapter::strip_str(self.text.lines().next().unwrap_or_default()).to_string();
        line.split_once(": ").map_or(line.clone(), |(_, message)| message.into())
    }

    pub(super) fn text(&self) -> &str {
        self.text.trim_end()
    }

    /// Prints the text on stderr.
    pub(super) fn report(&self) -> Exit {
        if !self.text.is_empty() {
            say(self.text());
        }
        self.exit
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::BadInput => Self::bad_input(error),
            ErrorKind::Limit => Self::stopped(error),
        }
    }
}

/// A failed write to stdout. Errors on named files go through [`super::files`], which names them.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::unwritable(&error)
    }
}

/// How a command ends once its output is flushed. A reader that has gone does not change the exit code.
pub(super) fn after_flushing(result: Result<Exit, Failure>, flushed: io::Result<()>) -> Result<Exit, Failure> {
    let exit = result?;
    flushed.map_err(|error| Failure::from(error).at_least(exit))?;
    Ok(exit)
}

/// Prints a line on stderr. Unlike `eprintln!`, it does not panic where stderr is closed.
pub(super) fn say(line: impl Display) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Prints `warning: MESSAGE` on stderr.
pub(super) fn warn(message: impl Display) {
    say(labelled("warning", AnsiColor::Yellow, message));
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) -> String {
    let style = if output::colour_on_stderr() { colour.on_default().bold() } else { Default::default() };
    format!("{style}{label}{style:#}: {}", printable_lines(&message.to_string()))
}
