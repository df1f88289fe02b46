//! `kdsearch bundled`.

use std::io::Write;

use super::{Exit, Failure, Output};
use crate::api::{BUNDLED, bundled, nearest_bundled};

const EXAMPLES: &str = "\
Examples:
  kdsearch bundled                        list them
  kdsearch bundled puzzle8 > mine.pl      start your own rules from a copy
  kdsearch puzzle8 path                   a name stands for RULES in any folder";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The rules to print [default: list them all]
    name: Option<String>,
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let Some(name) = &arguments.name else {
        let width = BUNDLED.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, text) in BUNDLED {
            writeln!(output, "{name:width$}  {}", first_sentence(text))?;
        }
        return Ok(Exit::Done);
    };
    let text = bundled(name).ok_or_else(|| {
        let hint = nearest_bundled(name).map(|nearest| format!("did you mean `{nearest}`?"));
        Failure::bad_input(format!("no bundled rules are named `{name}`"))
            .hint(hint.unwrap_or_else(|| "`kdsearch bundled` lists them".into()))
    })?;
    output.write_all(text.as_bytes())?;
    Ok(Exit::Done)
}

fn first_sentence(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default().trim_start_matches(['%', ' ']);
    line.split(". ").next().unwrap_or(line).trim_end_matches('.')
}
