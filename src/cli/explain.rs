//! `kdsearch RULES explain`.

use std::io::Write;
use std::path::Path;

use super::loaded::Loaded;
use super::options::Searching;
use super::{Exit, Failure, Output, report};
use crate::api::{self, Aim, Explanation};
use crate::render;

const EXAMPLES: &str = "\
Examples:
  kdsearch jugs explain                  the slots of a state, and each move as a guarded rule
  kdsearch knight8x8 explain 1
  kdsearch puzzle.pl explain             what keeps your own rules from running at full speed";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The state to start from, as a Prolog term [default: start/1]
    from: Option<String>,

    /// The goal, for the heuristic's sake [default: goal/1]
    to: Option<String>,

    #[command(flatten)]
    searching: Searching,
}

pub(super) fn run(rules: &Path, arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let wants_json = arguments.searching.json;
    let explanation =
        explain(rules, arguments).map_err(|failure| report::stopped_early(failure, wants_json, output))?;
    if wants_json {
        output.json(&render::explain::json(&explanation))?;
    } else {
        write!(output, "{}", render::explain::text(&explanation, output.colour()))?;
    }
    Ok(Exit::Done)
}

fn explain(rules: &Path, Arguments { from, to, searching }: &Arguments) -> Result<Explanation, Failure> {
    let mut task = Loaded::open(rules, searching)?.task(from.as_deref(), to.as_deref(), None, Aim::GoalIfAny)?;
    Ok(api::explain(&mut task)?)
}
