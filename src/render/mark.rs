//! Marks as a table, as JSON and as CSV. All their text may come from a submission, so it is kept as text.

use std::io::{self, Write};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::json::{self, Object};
use super::words::{counted, grouped};
use crate::check::{Estimates, Mark, Verdict};
use crate::syntax::printable;

const COLUMNS: [&str; 6] = ["file", "verdict", "missing", "extra", "heuristic", "counterexample"];
const VERDICTS: [Verdict; 4] = [Verdict::Same, Verdict::Differs, Verdict::Error, Verdict::Stopped];
/// A longer counterexample is cut short, in characters.
const LONGEST_REASON: usize = 400;

/// Prints each row as it comes.
pub(crate) struct Table {
    file_width: usize,
}

impl Table {
    pub(crate) fn new<'a>(files: impl Iterator<Item = &'a str>) -> Self {
        Self { file_width: files.map(|file| printable(file).width()).fold(COLUMNS[0].len(), usize::max) }
    }

    pub(crate) fn heading(&self, writer: &mut dyn Write) -> io::Result<()> {
        self.line(writer, COLUMNS.map(str::to_owned))
    }

    pub(crate) fn row(&self, writer: &mut dyn Write, file: &str, mark: &Mark) -> io::Result<()> {
        self.line(writer, cells(file, mark, grouped))
    }

    fn line(&self, writer: &mut dyn Write, cells: [String; 6]) -> io::Result<()> {
        let [file, verdict, missing, extra, heuristic, reason] = cells;
        let padding = " ".repeat(self.file_width.saturating_sub(file.width()));
        let line = format!("{file}{padding}  {verdict:<7}  {missing:>7}  {extra:>7}  {heuristic:<10}  {reason}");
        writeln!(writer, "{}", line.trim_end())
    }
}

/// `extent` has the numbers of states and moves that were compared, and whether that is all of them.
pub(crate) fn summary(verdicts: &[Verdict], (states, moves, is_whole): (u64, u64, bool)) -> String {
    let tally = |verdict: Verdict| {
        let count = verdicts.iter().filter(|&&given| given == verdict).count();
        (count > 0).then(|| format!("{} {}", grouped(count as u64), name(verdict)))
    };
    let tallies: Vec<_> = VERDICTS.into_iter().filter_map(tally).collect();
    let (states, moves) = (counted(states, "state"), counted(moves, "move"));
    let rest = if is_whole { "" } else { " The reference has more; --max-expanded raises the limit." };
    format!("{}, on {states} and {moves}.{rest}", tallies.join(", "))
}

pub(crate) fn json(file: &str, mark: &Mark) -> Object {
    let place = mark.reason.as_ref().and_then(|reason| reason.place.as_ref());
    json::object([
        ("file", file.into()),
        ("verdict", name(mark.verdict).into()),
        ("missing", mark.missing.into()),
        ("extra", mark.extra.into()),
        ("heuristic", mark.estimates.map(estimates).into()),
        ("counterexample", reason(file, mark).into()),
        ("line", place.filter(|place| place.source.name() == file).map_or(Value::Null, |place| place.line().into())),
    ])
}

pub(crate) fn csv_heading(writer: &mut dyn Write) -> io::Result<()> {
    writeln!(writer, "{}", COLUMNS.join(","))
}

pub(crate) fn csv_row(writer: &mut dyn Write, file: &str, mark: &Mark) -> io::Result<()> {
    writeln!(writer, "{}", cells(file, mark, |count| count.to_string()).map(csv_field).join(","))
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Some split at a semicolon
/// whatever the quotes say, so what follows one is guarded too.
fn csv_field(text: String) -> String {
    let guarded = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    let text = text.split(';').map(guarded).collect::<Vec<_>>().join(";");
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

fn cells(file: &str, mark: &Mark, count: fn(u64) -> String) -> [String; 6] {
    let cells = [
        Some(file.to_owned()),
        Some(name(mark.verdict).into()),
        mark.missing.map(count),
        mark.extra.map(count),
        mark.estimates.map(|judged| estimates(judged).into()),
        reason(file, mark),
    ];
    cells.map(|cell| printable(&cell.unwrap_or_default()).into_owned())
}

fn reason(file: &str, mark: &Mark) -> Option<String> {
    let reason = mark.reason.as_ref()?;
    let mut text = match &reason.place {
        Some(place) if place.source.name() == file => format!("line {}: {}", place.line(), reason.message),
        Some(place) => format!("{place}: {}", reason.message),
        None => reason.message.clone(),
    };
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_REASON) {
        text.replace_range(cut.., "...");
    }
    Some(text)
}

fn name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Same => "same",
        Verdict::Differs => "differs",
        Verdict::Error => "error",
        Verdict::Stopped => "stopped",
    }
}

fn estimates(judged: Estimates) -> &'static str {
    match judged {
        Estimates::Admissible => "admissible",
        Estimates::Faulty => "faulty",
        Estimates::Unjudged => "unjudged",
        Estimates::Missing => "missing",
    }
}
