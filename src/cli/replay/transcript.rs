//! A transcript taken apart into runs of Prolog, and those into queries and what followed them.

use super::response::{Dialect, is_error};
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
        let mut lines = screen::lines(text);
        let mut transcript = Self::default();
        let mut index = 0;
        while let Some(line) = lines.get(index) {
            index += 1;
            if let Some((dialect, typed)) = transcript.query_prompt(&line.text) {
                let is_boundary = |next: &Line| {
                    prompt(&next.text).is_some_and(|(other, _)| other == dialect || other == Dialect::Gnu)
                        || banner(&next.text).is_some()
                        || shell::command(&next.text).is_some()
                };
                let length = lines[index..].iter().take_while(|next| !is_boundary(next)).count();
                let run = transcript.current_run();
                run.dialect = dialect;
                run.exchanges.extend(exchange(line.number, dialect, typed, &lines[index..index + length]));
                index += length;
            } else if let Some(dialect) = banner(&line.text) {
                transcript.fresh_run().dialect = dialect;
            } else if let Some(command) = shell::command(&line.text) {
                let run = transcript.fresh_run();
                match command {
                    Command::Prolog(files) => (run.files, run.dialect) = (files, Dialect::default()),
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

    /// Inside GNU Prolog, a line that starts with `?-` is some program's output.
    fn query_prompt<'a>(&mut self, line: &'a str) -> Option<(Dialect, &'a str)> {
        prompt(line).filter(|&(dialect, _)| dialect == Dialect::Gnu || self.current_run().dialect == dialect)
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
        // SWI-Prolog may put its debugging mode and a number first.
        before => {
            let number = before.trim_start_matches("[trace]").trim_start_matches("[debug]").trim_start();
            number.bytes().all(|byte| byte.is_ascii_digit()).then_some(Dialect::Standard)?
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
    let mut text = String::new();
    for (index, line) in lines.iter_mut().enumerate() {
        if let Some(last) = shell::before_next_prompt(line, prompt) {
            text.extend(line.text.drain(..last.len()));
            return (text, index);
        }
        if banner(&line.text).is_some() {
            return (text, index);
        }
        text.extend([&line.text, "\n"]);
    }
    (text, lines.len())
}
