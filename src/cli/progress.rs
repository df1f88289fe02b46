//! The progress line of a long search.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::failure::say;
use crate::api::{Counts, Watcher};
use crate::render::symptoms;
use crate::render::words::{bytes, counted, grouped, number};
use crate::syntax::{Operators, WriteOptions, write_abridged};
use crate::term::{Number, Term};

const DELAY: Duration = Duration::from_secs(1);
/// Without a terminal, the first line comes after this long. The pauses then double, up to the longest.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
/// How much of a state such a line shows, in characters.
const SHOWN: usize = 100;

/// At a terminal, a line on stderr that appears after a second and is wiped when dropped. Elsewhere, a line now and then.
pub(super) struct Progress {
    began: Instant,
    is_wanted: bool,
    bar: Option<ProgressBar>,
    stage: Option<&'static str>,
    log: Option<Log>,
}

/// What goes where nobody watches, so that a search that runs on can be told from one that hangs.
struct Log {
    next_line: Duration,
    /// A state from the first moments, and one for the next line.
    early: Option<Term>,
    recent: Option<Term>,
    last_hint: Option<&'static str>,
}

impl Progress {
    pub(super) fn new() -> Self {
        let is_watched = io::stderr().is_terminal();
        let log = Log { next_line: FIRST_LINE, early: None, recent: None, last_hint: None };
        Self { began: Instant::now(), is_wanted: is_watched, bar: None, stage: None, log: (!is_watched).then_some(log) }
    }

    /// For a command that prints as it goes, and whose lines would be torn if they shared the terminal.
    pub(super) fn beside_output() -> Self {
        let mut progress = Self::new();
        progress.is_wanted &= !io::stdout().is_terminal();
        progress
    }

    /// Takes the line away while `print` writes to stderr.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// `line` is given the time so far.
    pub(super) fn show(&mut self, line: impl FnOnce(Duration) -> String) {
        if let Some(log) = &mut self.log {
            let elapsed = self.began.elapsed();
            if elapsed >= log.next_line {
                log.write(elapsed, &line(elapsed));
            }
            return;
        }
        if !self.is_wanted || self.began.elapsed() < DELAY {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
            ProgressBar::no_length().with_style(style)
        });
        let elapsed = self.began.elapsed();
        bar.set_message(format!("{} s: {}", elapsed.as_secs(), line(elapsed)));
    }
}

impl Log {
    fn write(&mut self, elapsed: Duration, progress: &str) {
        self.next_line = elapsed + elapsed.min(LONGEST_PAUSE);
        let recent = self.recent.take();
        let shown =
            recent.as_ref().map(|state| write_abridged(state, &Operators::default(), WriteOptions::QUOTED, SHOWN));
        let state = shown.map(|state| format!("; a recent state: {state}")).unwrap_or_default();
        let hint = self.early.as_ref().zip(recent).and_then(|(early, recent)| symptoms::hint(early, &recent));
        let advice = hint.filter(|&hint| self.last_hint.replace(hint) != Some(hint)).map(|hint| format!("; {hint}"));
        say(format!("still searching after {} s: {progress}{state}{}", elapsed.as_secs(), advice.unwrap_or_default()));
    }
}

impl Watcher for Progress {
    fn stage(&mut self, name: &'static str) {
        self.stage = Some(name);
    }

    fn wants_sample(&self) -> bool {
        self.log.as_ref().is_some_and(|log| log.early.is_none() || self.began.elapsed() + DELAY >= log.next_line)
    }

    fn sample(&mut self, state: &Term) {
        if let Some(log) = &mut self.log {
            log.early.get_or_insert_with(|| state.clone());
            log.recent = Some(state.clone());
        }
    }

    fn tick(&mut self, counts: Counts, lower_bound: Option<Number>) {
        let stage = self.stage.map(|name| format!("{name}, ")).unwrap_or_default();
        self.show(|elapsed| {
            let bound = lower_bound.map(|bound| format!(", cost >= {}", number(bound))).unwrap_or_default();
            let rate = grouped((counts.expanded as f64 / elapsed.as_secs_f64()) as u64);
            let (states, expanded) = (counted(counts.states, "state"), grouped(counts.expanded));
            format!("{stage}{states}, {expanded} expanded ({rate}/s){bound}, {}", bytes(counts.memory))
        });
    }

    fn finish(&mut self) {
        (self.is_wanted, self.log) = (false, None);
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.finish();
    }
}
