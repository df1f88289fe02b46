//! `kdsearch completions`.

use std::io::Write;

use clap::CommandFactory;

use super::{Exit, Failure, Output};

const EXAMPLES: &str = "\
Examples:
  source <(kdsearch completions bash)
  kdsearch completions zsh > ~/.zfunc/_kdsearch
  kdsearch completions fish > ~/.config/fish/completions/kdsearch.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    // The generator panics where a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "kdsearch", &mut script);
    output.write_all(&script)?;
    Ok(Exit::Done)
}
