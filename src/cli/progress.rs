//! The progress line of a long search.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::api::{Counts, Watcher};
use crate::render::words::{bytes, counted, grouped, number};
use crate::term::Number;

const DELAY: Duration = Duration::from_secs(1);

/// Appears on stderr after a second, where that is a terminal, and is wiped when dropped.
pub(super) struct Progress {
    began: Instant,
    is_wanted: bool,
    bar: Option<ProgressBar>,
    stage: Option<&'static str>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), is_wanted: io::stderr().is_terminal(), bar: None, stage: None }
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

impl Watcher for Progress {
    fn stage(&mut self, name: &'static str) {
        self.stage = Some(name);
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
        self.is_wanted = false;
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
