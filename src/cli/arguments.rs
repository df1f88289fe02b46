//! The command line as a whole. Each command's own arguments are in its file.

use std::path::PathBuf;

use clap::{ColorChoice, CommandFactory, Parser, Subcommand};

use super::{
    bundled, check, compare, completions, distances, explain, knight, mark, path, prompt, query, replay, solve, tour,
};

const EXAMPLES: &str = "\
Examples:
  kdsearch knight8x8 path 2 15        a path from square 2 to 15, by bundled rules
  kdsearch cube2 solve                a puzzle that has no heuristic
  kdsearch puzzle.pl check            faults in your own rules
  kdsearch puzzle.pl                  the ?- prompt
  kdsearch knight table 6x5 4,2       a knight's distances, with no rules
  kdsearch path --help                a command's options and examples

Exit codes: 0 done, 1 a definite no, 2 bad input, 3 stopped at a limit, 130 interrupted.";

/// The commands that are nothing without RULES.
pub(super) const NEED_RULES: [&str; 8] = ["path", "solve", "distances", "tour", "check", "mark", "compare", "explain"];

/// Write the moves as Prolog rules, get shortest paths, and be told when the rules are wrong.
#[derive(Parser)]
#[command(name = "kdsearch", bin_name = "kdsearch", version, after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A Prolog file, or the name of bundled rules. With no command, opens the ?- prompt
    pub(super) rules: Option<PathBuf>,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    pub(super) color: ColorChoice,

    #[command(flatten)]
    pub(super) prompt: prompt::Arguments,

    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Find a path: by default a shortest one, unless the heuristic overestimates
    Path(path::Arguments),
    /// Find a path in a hard puzzle, with a heuristic derived from the moves
    Solve(solve::Arguments),
    /// Measure the distance to every reachable state
    Distances(distances::Arguments),
    /// Find a path that visits every reachable state once
    Tour(tour::Arguments),
    /// Find faults in the moves and the heuristic
    Check(check::Arguments),
    /// Set heuristics or strategies side by side
    Compare(compare::Arguments),
    /// Mark other people's rules, with RULES as the model answer
    Mark(mark::Arguments),
    /// Show the rules as the compiler sees them
    Explain(explain::Arguments),
    /// Run one Prolog goal
    Query(query::Arguments),
    /// Run the queries of a recorded transcript again
    Replay(replay::Arguments),
    /// Distances, paths, disks and transforms of the knight, with no rules
    Knight(knight::Arguments),
    /// List the rules inside the binary, or print some
    Bundled(bundled::Arguments),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub(super) fn takes_rules(&self) -> bool {
        !matches!(self, Self::Knight(_) | Self::Bundled(_) | Self::Completions(_))
    }
}

/// The definition, with RULES in the usage line of each command that takes it, where clap would leave it out.
pub(super) fn grammar() -> clap::Command {
    Arguments::command().mut_subcommands(|command| {
        let rules = match command.get_name() {
            name if NEED_RULES.contains(&name) => "<RULES>",
            "query" | "replay" => "[RULES]",
            _ => return command,
        };
        let operand = |operand: &clap::Arg| {
            let name = operand.get_value_names().map_or(operand.get_id().as_str(), |names| &names[0]).to_uppercase();
            if operand.is_required_set() { format!(" <{name}>") } else { format!(" [{name}]") }
        };
        let operands: String = command.get_positionals().map(operand).collect();
        let usage = format!("kdsearch {rules} {} [OPTIONS]{operands}", command.get_name());
        command.override_usage(usage)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn every_command_has_examples_in_its_help() {
        let root = Arguments::command();
        let mut pending = vec![&root];
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Examples:"), "`{}` has no examples", command.get_name());
            pending.extend(command.get_subcommands());
        }
    }
}
