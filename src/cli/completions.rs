//! `kdsearch completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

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
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    // The generator panics where a write fails, so it writes to memory.
    let mut script = Vec::new();
    let mut grammar = super::Arguments::command();
    clap_complete::generate(arguments.shell, &mut grammar, "kdsearch", &mut script);
    let commands: Vec<_> = grammar.get_subcommands().map(clap::Command::get_name).collect();
    output.write_all(with_optional_rules(&String::from_utf8_lossy(&script), arguments.shell, &commands).as_bytes())?;
    Ok(Exit::Done)
}

/// RULES may or may not stand before the command. The generated script for fish takes it never to, and zsh's always.
fn with_optional_rules(script: &str, shell: Shell, commands: &[&str]) -> String {
    let (before, addition) = match shell {
        Shell::Fish => (
            "    if set -q argv[1]\n",
            format!(
                "    if set -q argv[1]; and not contains -- $argv[1] {}
        set -e argv[1]
    end
    argparse -s (__fish_kdsearch_global_optspecs) -- $argv 2>/dev/null
    or return
",
                commands.join(" ")
            ),
        ),
        Shell::Zsh => (
            "    local context curcontext=",
            format!(
                "    if (( CURRENT > 2 )) && [[ $words[2] == ({}) ]]; then
        words=($words[1] RULES \"${{(@)words[2,-1]}}\")
        (( CURRENT += 1 ))
    fi
",
                commands.join("|")
            ),
        ),
        _ => return script.into(),
    };
    script.replacen(before, &format!("{addition}{before}"), 1)
}
