//! A transcript taken apart into runs of Prolog, and those into queries and what followed them.

use super::keystrokes::without_keys;
use super::response::{Dialect, is_abort, is_error, is_result};
use super::screen::{self, Line};
use super::shell::{self, Command};
use crate::syntax::{clause_end, is_blank};

#[derive(Debug, Default)]
pub(super) struct Transcript {
    pub(super) runs: Vec<Run>,
}

/// One start of a Prolog system.
#[derive(Debug, Default)]
pub(super) struct Run {
    pub(super) dialect: Dialect,
    /// Whether it is known not to be kdsearch.
    pub(super) is_foreign: bool,
    /// The files named on its command line.
    pub(super) files: Vec<String>,
    /// The files that were printed whole, from the end of the run before to the start of this one.
    pub(super) shown: Vec<ShownFile>,
    pub(super) exchanges: Vec<Exchange>,
}

#[derive(Debug)]
pub(super) struct ShownFile {
    pub(super) name: String,
    pub(super) text: String,
}

#[derive(Debug)]
pub(super) struct Exchange {
    pub(super) line: usize,
    pub(super) query: String,
    /// The lines up to the next prompt.
    pub(super) response: Vec<String>,
}

impl Transcript {
    pub(super) fn parse(text: &str) -> Self {
        let mut lines = screen::lines(&without_keys(text));
        let mut transcript = Self::default();
        let mut index = 0;
        while let Some(line) = lines.get(index) {
            index += 1;
            if let Some((dialect, typed)) = prompt(&line.text) {
                let length = response_length(dialect, typed, &lines[index..]);
                let is_same_system = transcript.current_run().dialect == dialect;
                let run = if is_same_system { transcript.current_run() } else { transcript.fresh_run() };
                run.dialect = dialect;
                run.is_foreign |= dialect == Dialect::Gnu;
                run.exchanges.extend(exchange(line.number, dialect, typed, &lines[index..index + length]));
                index += length;
            } else if let Some(dialect) = banner(&line.text) {
                let run = transcript.fresh_run();
                (run.dialect, run.is_foreign) = (dialect, !line.text.starts_with("kdsearch"));
            } else if let Some(command) = shell::command(&line.text) {
                let run = transcript.fresh_run();
                match command {
                    Command::Prolog { files, is_foreign } => {
                        (run.files, run.dialect, run.is_foreign) = (files, Dialect::default(), is_foreign);
                    }
                    Command::Show { prompt, files } => {
                        let prompt = prompt.to_owned();
                        let (text, length) = take_listing(&mut lines[index..], &prompt);
                        index += length;
                        if let Ok([name]) = <[String; 1]>::try_from(files) {
                            run.shown.push(ShownFile { name, text });
                        }
                    }
                }
            }
        }
        transcript
    }

    fn current_run(&mut self) -> &mut Run {
        if self.runs.is_empty() {
            self.runs.push(Run::default());
        }
        let last = self.runs.len() - 1;
        &mut self.runs[last]
    }

    /// A run in which nothing has been asked yet: a command and the banner that follows it start the same one.
    fn fresh_run(&mut self) -> &mut Run {
        if !self.current_run().exchanges.is_empty() {
            self.runs.push(Run::default());
        }
        self.current_run()
    }
}

/// How many of the lines `following` a prompt belong to its query.
///
/// A program may print anything, such as `20% more nodes.`, which is like a shell's command. So what is like the
/// shell's, or another system's, ends the response only where no result is still to come.
fn response_length(dialect: Dialect, typed: &str, following: &[Line]) -> usize {
    let has_left = typed.is_empty() || typed.starts_with("halt.") || typed.starts_with("halt(");
    let is_next_prompt = |line: &Line| prompt(&line.text).is_some_and(|(other, _)| other == dialect || has_left);
    let rest = &following[..following.iter().position(is_next_prompt).unwrap_or(following.len())];
    // A result in the other system's words belongs to a query put to that system.
    let is_own_result = |Line { text, .. }: &Line| match dialect {
        // Its other errors are messages about a file, after which the query goes on.
        Dialect::Gnu if is_error(text) => text.trim_start().starts_with("uncaught exception:"),
        Dialect::Gnu => is_result(text) && !text.ends_with('.'),
        Dialect::Standard => is_error(text) || is_result(text) && text.ends_with('.'),
    };
    let before_abort = &rest[..rest.iter().position(|line| is_abort(&line.text)).unwrap_or(rest.len())];
    let result = before_abort.iter().position(is_own_result).filter(|_| !has_left);
    let is_boundary = |line: &Line| match shell::command(&line.text) {
        // Prolog is still running after a result, so this is a note, unless a shell has plainly been pasted in.
        Some(Command::Show { prompt, .. }) => result.is_none() || prompt.ends_with('$'),
        Some(Command::Prolog { .. }) => true,
        None => banner(&line.text).is_some() || prompt(&line.text).is_some(),
    };
    let first = result.unwrap_or(0);
    rest[first..].iter().position(is_boundary).map_or(rest.len(), |boundary| first + boundary)
}

fn banner(line: &str) -> Option<Dialect> {
    let has_version = |name| line.strip_prefix(name).is_some_and(|rest: &str| rest.starts_with(char::is_numeric));
    if has_version("GNU Prolog ") {
        Some(Dialect::Gnu)
    } else {
        (line.starts_with("Welcome to SWI-Prolog") || has_version("kdsearch ")).then_some(Dialect::Standard)
    }
}

/// The kind of prompt that starts a line, and what was typed after it.
fn prompt(line: &str) -> Option<(Dialect, &str)> {
    let (before, typed) = line.split_once("?-")?;
    let dialect = match before.trim() {
        "|" => Dialect::Gnu,
        // SWI-Prolog may put its debugging mode, its level of breaks and a number first.
        before => {
            let number = before.replace("[trace]", "").replace("[debug]", "");
            let is_numbered = number.chars().all(|mark| mark.is_ascii_digit() || matches!(mark, '[' | ']' | ' '));
            is_numbered.then_some(Dialect::Standard)?
        }
    };
    Some((dialect, typed.trim_start()))
}

/// Parts the query, which may go on over some of the `following` lines, from the response.
fn exchange(line: usize, dialect: Dialect, typed: &str, following: &[Line]) -> Option<Exchange> {
    let mut following = following.iter().map(|line| line.text.as_str()).peekable();
    let mut query = typed.to_owned();
    let mut may_end = query.contains('.');
    while !(may_end && clause_end(&query).is_some()) {
        // A quote that is left open ends the query with an error.
        let Some(next) = following.next_if(|next| !is_error(next)) else {
            following.peek()?;
            break;
        };
        let continued = next.strip_prefix('|').filter(|_| dialect == Dialect::Standard);
        query.extend(["\n", continued.map_or(next, |rest| rest.strip_prefix("    ").unwrap_or(rest))]);
        may_end = next.contains('.');
    }
    query.truncate(clause_end(&query).unwrap_or(query.len()));
    let query = query.trim().to_owned();
    (!is_blank(&query)).then(|| Exchange { line, query, response: following.map(str::to_owned).collect() })
}

/// The text that a command printed, and its number of whole lines. The shell's next prompt is left to start a line.
fn take_listing(lines: &mut [Line], prompt: &str) -> (String, usize) {
    // Where the shell's prompt has changed, the listing must not swallow the queries after it.
    let is_answered_query = |index: usize| {
        let mut response = lines[index + 1..].iter().take_while(|line| self::prompt(&line.text).is_none());
        self::prompt(&lines[index].text).is_some() && response.any(|line| is_result(&line.text))
    };
    let starts_prolog = |index: usize| matches!(shell::command(&lines[index].text), Some(Command::Prolog { .. }));
    let first_query = (0..lines.len()).find(|&index| starts_prolog(index) || is_answered_query(index));
    let mut text = String::new();
    for (index, line) in lines.iter_mut().enumerate() {
        if let Some(last) = shell::before_next_prompt(line, prompt) {
            text.extend(line.text.drain(..last.len()));
            return (text, index);
        }
        if banner(&line.text).is_some() || Some(index) == first_query {
            return (text, index);
        }
        text.extend([&line.text, "\n"]);
    }
    (text, lines.len())
}
