//! Rules that are loaded, and the tasks that the arguments make of them.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use super::Failure;
use super::failure::say;
use super::options::Searching;
use super::output::colour_on_stderr;
use super::prompt::{StandardInput, input};
use crate::api::{Aim, Fault, Question, Rules, Sources, Streams, Task};
use crate::syntax::{Diagnostic, printable};

pub(super) struct Loaded<'a> {
    pub(super) rules: Rules,
    pub(super) sources: Sources,
    options: &'a Searching,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) loading_time: Duration,
}

impl<'a> Loaded<'a> {
    /// Loads the rules and the files of `--with`, and prints their warnings.
    pub(super) fn open(rules: &Path, options: &'a Searching) -> Result<Self, Failure> {
        let loaded = Self::open_quietly(rules, options)?;
        print_warnings(&loaded.warnings);
        Ok(loaded)
    }

    pub(super) fn open_quietly(rules: &Path, options: &'a Searching) -> Result<Self, Failure> {
        let (began, mut warnings) = (Instant::now(), Vec::new());
        let sources = Sources { input: Some(standard_input), ..options.loading.sources(Some(rules))? };
        let rules = Rules::empty(standard_error()).extended(&sources, &options.limiting.limits(), &mut warnings)?;
        warnings.extend(options.moves.as_deref().and_then(|goal| rules.ignored_variable(goal)));
        Ok(Self { rules, sources, options, warnings, loading_time: began.elapsed() })
    }

    /// A task on a fresh machine. `heuristic` is `zero`, a name or a file.
    pub(super) fn task(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        heuristic: Option<&str>,
        aim: Aim,
    ) -> Result<Task, Failure> {
        self.task_for(&self.typed_question(from, to)?, heuristic, aim)
    }

    /// The same for a command that has `--all-starts`, without which a second start gets a warning.
    pub(super) fn task_from_starts(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        all_starts: bool,
        heuristic: Option<&str>,
        aim: Aim,
    ) -> Result<Task, Failure> {
        let question = Question { all_starts, ..self.typed_question(from, to)? };
        let task = self.task_for(&question, heuristic, aim)?;
        print_warnings(question.ignored_start(&task, "--all-starts").as_slice());
        Ok(task)
    }

    /// Where an end cannot be read, this looks through all the data for a name like it.
    fn typed_question(&self, from: Option<&str>, to: Option<&str>) -> Result<Question, Failure> {
        self.question(from, to).map_err(|fault| {
            let meant = from.into_iter().chain(to).filter_map(|text| self.rules.misspelt_name(text));
            meant.fold(fault.into(), |failure: Failure, name| {
                failure.hint(format!("the data has `{}`", printable(name)))
            })
        })
    }

    fn task_for(&self, question: &Question, heuristic: Option<&str>, aim: Aim) -> Result<Task, Failure> {
        let task = self.with_heuristic(heuristic)?.task(question, aim)?;
        print_warnings(&task.cautions());
        Ok(task)
    }

    /// The rules with the heuristic chosen, and its file loaded if it has one.
    pub(super) fn with_heuristic(&self, choice: Option<&str>) -> Result<Rules, Failure> {
        let mut warnings = Vec::new();
        let chosen = self.rules.with_heuristic(choice, &self.options.limiting.limits(), &mut warnings);
        print_warnings(&warnings);
        Ok(chosen?)
    }

    /// The options as a question.
    pub(super) fn question(&self, from: Option<&str>, to: Option<&str>) -> Result<Question, Fault> {
        let Searching { moves, tier, limiting, .. } = self.options;
        let question = Question { moves: moves.clone(), tier: *tier, limits: limiting.limits(), ..Question::default() };
        self.rules.between(from, to, question)
    }
}

/// A program prints to stderr, which leaves stdout to the result.
pub(super) fn standard_error() -> Streams {
    Streams::to(io::stderr, |warning| print_warnings(&[warning]))
}

fn standard_input() -> Box<dyn io::BufRead + Send> {
    let mut lines = StandardInput::default();
    input(move || lines.next())
}

pub(super) fn print_warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| say(warning.render(colour_on_stderr())));
}
