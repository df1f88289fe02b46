//! The command line as a whole. Each command's own arguments are in its file.

use std::path::PathBuf;

use clap::{ColorChoice, Parser, Subcommand};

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

// clap would leave RULES out of each usage line. It defines only the options of the command that is run, since defining
// them all takes a tenth of the time of a small search.
#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Find a path: by default a shortest one, unless the heuristic overestimates
    #[command(override_usage = "kdsearch <RULES> path [OPTIONS] [FROM] [TO]")]
    Path(path::Arguments),
    /// Find a path in a hard puzzle, with a heuristic derived from the moves
    #[command(override_usage = "kdsearch <RULES> solve [OPTIONS] [FROM] [TO]")]
    Solve(solve::Arguments),
    /// Measure the distance to every reachable state
    #[command(override_usage = "kdsearch <RULES> distances [OPTIONS] [FROM]")]
    Distances(distances::Arguments),
    /// Find a path that visits every reachable state once
    #[command(override_usage = "kdsearch <RULES> tour [OPTIONS] [FROM]")]
    Tour(tour::Arguments),
    /// Find faults in the moves and the heuristic
    #[command(override_usage = "kdsearch <RULES> check [OPTIONS] [FROM] [TO]")]
    Check(check::Arguments),
    /// Set heuristics or strategies side by side
    #[command(override_usage = "kdsearch <RULES> compare [OPTIONS] [FROM] [TO]")]
    Compare(compare::Arguments),
    /// Mark other people's rules, with RULES as the model answer
    #[command(override_usage = "kdsearch <RULES> mark [OPTIONS] <FILE>...")]
    Mark(mark::Arguments),
    /// Show the rules as the compiler sees them
    #[command(override_usage = "kdsearch <RULES> explain [OPTIONS] [FROM] [TO]")]
    Explain(explain::Arguments),
    /// Run one Prolog goal
    #[command(override_usage = "kdsearch [RULES] query [OPTIONS] <GOAL>")]
    Query(query::Arguments),
    /// Run the queries of a recorded transcript again
    #[command(override_usage = "kdsearch [RULES] replay [OPTIONS] <TRANSCRIPT>")]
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

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        Arguments::command().debug_assert();
    }

    #[test]
    fn each_usage_line_names_the_operands_of_its_command() {
        let mut root = Arguments::command();
        root.build();
        for name in NEED_RULES.into_iter().chain(["query", "replay"]) {
            let command = root.find_subcommand_mut(name).unwrap();
            let operands: Vec<_> = command.get_positionals().map(ToString::to_string).collect();
            let usage = command.render_usage().to_string();
            assert!(usage.ends_with(&format!("{name} [OPTIONS] {}", operands.join(" "))), "{usage}: {operands:?}");
        }
    }

    #[test]
    fn every_command_has_examples_in_its_help() {
        let mut root = Arguments::command().disable_help_subcommand(true);
        root.build();
        let mut pending = vec![&root];
        while let Some(command) = pending.pop() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains("Examples:"), "`{}` has no examples", command.get_name());
            pending.extend(command.get_subcommands());
        }
    }
}
