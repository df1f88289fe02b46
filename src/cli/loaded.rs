//! Rules that are loaded, and the tasks that the arguments make of them.

use std::io::{self, LineWriter};
use std::path::Path;
use std::time::{Duration, Instant};

use super::Failure;
use super::failure::say;
use super::options::Searching;
use super::output::colour_on_stderr;
use crate::engine::{Machine, Program};
use crate::problem::conventions::ROLES;
use crate::problem::{self, Aim, DEFAULT_INFERENCES, Heuristic, LOADING_INFERENCES, Request, Task, read_state};
use crate::syntax::{Diagnostic, Place, Source, read_term_from};

pub(super) struct Loaded<'a> {
    program: Program,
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
        let began = Instant::now();
        let mut machine = loader(&Program::default(), options);
        let mut warnings = problem::without_errors(problem::load(&mut machine, Some(rules), &options.loading.with)?)?;
        let program = machine.program().clone();
        warnings.extend(options.moves.as_deref().and_then(|goal| ignored_variable(goal, &program)));
        Ok(Self { program, options, warnings, loading_time: began.elapsed() })
    }

    /// A task on a fresh machine. `heuristic` is `zero`, a name or a file.
    pub(super) fn task(
        &self,
        from: Option<&str>,
        to: Option<&str>,
        heuristic: Option<&str>,
        aim: Aim,
    ) -> Result<Task, Failure> {
        let (program, heuristic) = self.with_heuristic(heuristic)?;
        let request = self.request(from, to)?;
        Ok(Task::new(machine(&program), &Request { heuristic, aim, ..request })?)
    }

    /// The program with the heuristic's file loaded, if it has one.
    pub(super) fn with_heuristic(&self, choice: Option<&str>) -> Result<(Program, Heuristic), Failure> {
        let mut warnings = Vec::new();
        let chosen = self.with_heuristic_quietly(choice, &mut warnings);
        print_warnings(&warnings);
        chosen
    }

    pub(super) fn with_heuristic_quietly(
        &self,
        choice: Option<&str>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Program, Heuristic), Failure> {
        let Some(choice) = choice else { return Ok((self.program.clone(), Heuristic::Own)) };
        let mut machine = loader(&self.program, self.options);
        let (heuristic, more) = problem::choose_heuristic(&mut machine, choice)?;
        warnings.extend(more);
        Ok((machine.program().clone(), heuristic))
    }

    /// The options as a request, whose time runs from now.
    pub(super) fn request(&self, from: Option<&str>, to: Option<&str>) -> Result<Request, problem::Fault> {
        let (options, operators) = (self.options, self.program.operators());
        Ok(Request {
            from: from.map(|text| read_state("FROM", text, false, operators)).transpose()?,
            to: to.map(|text| read_state("TO", text, true, operators)).transpose()?,
            moves: options.moves.clone(),
            budget: options.limiting.budget(),
            inferences: Some(options.limiting.max_inferences.unwrap_or(DEFAULT_INFERENCES)),
            tier: options.tier,
            ..Request::default()
        })
    }
}

/// A machine that prints to stderr, which leaves stdout to the result.
pub(super) fn machine(program: &Program) -> Machine {
    let mut machine = Machine::new(program);
    machine.set_output(Box::new(LineWriter::new(io::stderr())));
    machine.set_error_output(Box::new(io::stderr()));
    machine.set_warnings(Box::new(|warning| print_warnings(&[warning])));
    machine
}

fn loader(program: &Program, options: &Searching) -> Machine {
    let inferences = options.limiting.max_inferences.unwrap_or(0).max(LOADING_INFERENCES);
    let mut machine = machine(program);
    machine.ignore_halt(true);
    machine.set_limits(problem::engine_limits(&options.limiting.budget(), Some(inferences)));
    machine
}

pub(super) fn print_warnings(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| say(warning.render(colour_on_stderr())));
}

/// `--move 'arc(From,To,Km)'` would silently count moves in place of kilometres.
fn ignored_variable(goal: &str, program: &Program) -> Option<Diagnostic> {
    let source = Source::new("--move", goal);
    let singletons = read_term_from(source.clone(), program.operators()).ok()?.singletons;
    let (name, span) = singletons.into_iter().find(|(name, _)| !ROLES.contains(&name.name()))?;
    let warning = Diagnostic::warning(format!("`{}` is ignored", name.name())).at(Place::new(&source, span));
    Some(warning.with_hint("the search reads From, To, Action and Cost; write `_` for anything else"))
}
