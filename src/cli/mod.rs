//! Arguments, the prompt, transcripts, progress and exit codes.

mod arguments;
mod bundled;
mod check;
mod compare;
mod completions;
mod distances;
mod drawing;
mod explain;
mod failure;
mod files;
mod forms;
mod interrupt;
mod knight;
mod loaded;
mod mark;
mod options;
mod output;
mod path;
mod progress;
mod prompt;
mod query;
mod replace;
mod replay;
mod report;
mod showing;
mod solve;
mod tour;
mod words;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use arguments::{Arguments, Command};
use failure::{Exit, Failure};
use output::Output;

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    ExitCode::from(run_words(std::env::args_os().collect()))
}

/// Runs the command with these words, of which the first is its name, and gives the exit code.
pub fn run_words(words: Vec<OsString>) -> u8 {
    let exit = parse_and_run(words).unwrap_or_else(|failure| failure.report());
    if exit == Exit::Interrupted {
        interrupt::pass_on();
    }
    exit.code()
}

fn parse_and_run(words: Vec<OsString>) -> Result<Exit, Failure> {
    let grammar = Arguments::command();
    let words = words::prepare(words.into_iter(), &grammar)?;
    let parsed = grammar.try_get_matches_from(words);
    let arguments = match parsed.and_then(|mut matches| Arguments::from_arg_matches_mut(&mut matches)) {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() => usage.exit(),
        // The help or the version, which is a result like any other, and may fail to be written.
        Err(help) => return Ok(help.print().and_then(|()| std::io::stdout().flush()).map(|()| Exit::Done)?),
    };
    output::choose_colour(arguments.color);
    let mut output = Output::new();
    let result = run(arguments, &mut output);
    failure::after_flushing(result, output.flush())
}

fn run(arguments: Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let rules = arguments.rules.as_deref();
    let Some(command) = arguments.command else {
        return prompt::run(rules, &arguments.prompt);
    };
    if let (Some(rules), false) = (rules, command.takes_rules()) {
        return Err(Failure::bad_input(format!("this command takes no rules, but `{}` was given", rules.display())));
    }
    let needed = || {
        rules.ok_or_else(|| {
            Failure::bad_input("this command needs rules").hint("name them first: kdsearch RULES COMMAND ...")
        })
    };
    match command {
        Command::Path(arguments) => path::run(needed()?, &arguments, output),
        Command::Solve(arguments) => solve::run(needed()?, &arguments, output),
        Command::Distances(arguments) => distances::run(needed()?, &arguments, output),
        Command::Tour(arguments) => tour::run(needed()?, &arguments, output),
        Command::Check(arguments) => check::run(needed()?, &arguments, output).map_err(Failure::without_verdict),
        Command::Mark(arguments) => mark::run(needed()?, &arguments, output).map_err(Failure::without_verdict),
        Command::Compare(arguments) => compare::run(needed()?, &arguments, output),
        Command::Explain(arguments) => explain::run(needed()?, &arguments, output),
        Command::Query(arguments) => query::run(rules, &arguments),
        Command::Replay(arguments) => replay::run(rules, &arguments),
        Command::Knight(arguments) => knight::run(&arguments, output),
        Command::Bundled(arguments) => bundled::run(&arguments, output),
        Command::Completions(arguments) => completions::run(&arguments, output),
    }
}
