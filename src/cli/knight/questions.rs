//! Asking for a table's four numbers. The questions go to stderr, so that stdout holds only the table.

use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::RangeInclusive;
use std::path::Path;

use super::super::failure::say;
use super::super::files::unreadable;
use super::{Failure, MOST_PRINTED_SQUARES};

/// With these two, endless input that holds no answer comes to an end.
const MOST_TRIES: usize = 100;
const LONGEST_LINE: u64 = 1024;

/// Answers may come several to a line, as in `6 5 4 2` or `6x5`.
#[derive(Default)]
pub(super) struct Questions {
    typed_ahead: VecDeque<String>,
}

impl Questions {
    pub(super) fn board(&mut self) -> Result<(u64, u64), Failure> {
        let rows = self.ask("Rows", 1..=MOST_PRINTED_SQUARES, &['x', 'X', '×'])?;
        Ok((rows, self.ask("Columns", 1..=MOST_PRINTED_SQUARES / rows, &[])?))
    }

    pub(super) fn start(&mut self, rows: u64, columns: u64) -> Result<(i64, i64), Failure> {
        let row = self.ask("Starting row", 0..=rows - 1, &[','])?;
        Ok((row as i64, self.ask("Starting column", 0..=columns - 1, &[])? as i64))
    }

    /// One of `joiners` may attach the next question's answer to this one's.
    fn ask(&mut self, question: &str, allowed: RangeInclusive<u64>, joiners: &[char]) -> Result<u64, Failure> {
        for _ in 0..MOST_TRIES {
            if self.typed_ahead.is_empty() {
                self.typed_ahead = prompt(question)?.split_whitespace().map(String::from).collect();
            }
            let Some(word) = self.typed_ahead.pop_front() else { continue };
            let (answer, next) = word.split_once(joiners).unwrap_or((&word, ""));
            match answer.trim_matches(['(', ')']).trim_end_matches([',', '.']).parse() {
                Ok(number) if allowed.contains(&number) => {
                    if !next.is_empty() {
                        self.typed_ahead.push_front(next.into());
                    }
                    return Ok(number);
                }
                _ => {
                    let (least, most) = (allowed.start(), allowed.end());
                    say(format!("`{}` is not a whole number from {least} to {most}.", word.escape_debug()));
                    self.typed_ahead.clear();
                }
            }
        }
        Err(unanswered(format!("no answer to \"{question}\" in {MOST_TRIES} lines")))
    }
}

fn prompt(question: &str) -> Result<String, Failure> {
    let _ = write!(io::stderr(), "{question}: ");
    let mut bytes = Vec::new();
    let read = io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes);
    let line = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
    // Finish the line where no terminal has.
    if bytes.is_empty() || !io::stdin().is_terminal() {
        say(line.trim().escape_debug());
    }
    match read.map_err(|error| unreadable(Path::new("the input"), &error))? {
        0 => Err(unanswered(format!("the input ended with no answer to \"{question}\""))),
        _ => Ok(line),
    }
}

fn unanswered(message: String) -> Failure {
    Failure::bad_input(message).hint("the numbers can be arguments: kdsearch knight table 6x5 4,2")
}
