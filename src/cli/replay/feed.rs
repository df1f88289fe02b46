//! What was typed to a program that read while it ran.

use std::io::BufRead;
use std::sync::{Arc, Mutex, PoisonError};

use super::messages::printed_lines;
use crate::cli::prompt::{Console, input, input_prompt};

/// A transcript does not mark input. But it is what the recording holds next at the moment when the program reads.
#[derive(Clone, Default)]
pub(super) struct Feed(Arc<Mutex<Vec<String>>>);

impl Feed {
    /// Sets the lines that were recorded since the console's capture last started.
    pub(super) fn expect(&self, recorded: &[String]) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = recorded.to_vec();
    }

    pub(super) fn as_input(&self, console: &Console) -> Box<dyn BufRead + Send> {
        let (feed, console) = (self.clone(), console.clone());
        input(move || {
            let recorded = feed.0.lock().unwrap_or_else(PoisonError::into_inner);
            let line = line_after(&recorded, &printed_lines(&console.captured()).concat());
            line.iter().try_for_each(|line| console.print(&format!("{}{line}\n", input_prompt(&console))))?;
            Ok(line.map(str::to_owned))
        })
    }
}

/// The rest of the line at which the recording has shown as much as `printed`, spaces aside.
fn line_after<'a>(recorded: &'a [String], printed: &str) -> Option<&'a str> {
    let is_mark = |character: &char| !character.is_whitespace();
    let mut marks = recorded.iter().flat_map(|line| {
        line.char_indices().filter(|(_, character)| is_mark(character)).map(|(offset, _)| &line[offset..])
    });
    marks.nth(printed.chars().filter(is_mark).count())
}
