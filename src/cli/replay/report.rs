//! What `--check` adds. Its lines are annotations, so the whole output can be replayed in its turn.

use std::path::Path;

use super::comparison::{Difference, abridged};
use super::transcript::Exchange;
use crate::cli::failure::{Exit, Failure};
use crate::cli::prompt::Console;
use crate::syntax::printable;

pub(super) struct Verdict<'a> {
    pub(super) exchange: &'a Exchange,
    pub(super) finding: Finding,
}

#[derive(PartialEq)]
pub(super) enum Finding {
    Same,
    Differs(Difference),
    /// It could not be run as it was recorded, so whether it differs is unknown.
    Unknown(String),
    /// The recording has nothing to compare it with.
    Unchecked(&'static str),
    /// It only ended the run.
    Nothing,
}

pub(super) fn print(verdicts: &[Verdict<'_>], transcript: &Path, console: &Console) -> Result<Exit, Failure> {
    let (mut same, mut different, mut stopped, mut unchecked) = (0, 0, 0, 0);
    for Verdict { exchange, finding } in verdicts {
        let (count, lines) = match finding {
            Finding::Nothing => continue,
            Finding::Same => (&mut same, None),
            Finding::Differs(Difference { subject, recorded, now }) => {
                (&mut different, Some(format!("{subject} differs\n%     recorded: {recorded}\n%     now:      {now}")))
            }
            Finding::Unknown(reason) => (&mut stopped, Some(format!("not checked: {}", printable(reason)))),
            Finding::Unchecked(reason) => (&mut unchecked, Some(format!("not checked: {reason}"))),
        };
        *count += 1;
        if let Some(lines) = lines {
            let query = abridged(&exchange.query.replace('\n', " "));
            let place = format!("{}:{}", transcript.display(), exchange.line);
            console.print(&format!("% {}: {query}\n%   {lines}\n", printable(&place)))?;
        }
    }
    if same + different + stopped == 0 {
        return Err(Failure::bad_input(format!("{} holds no results to check against", transcript.display())));
    }
    let rest = Some(stopped + unchecked).filter(|&rest| rest > 0).map(|rest| format!(", {rest} not checked"));
    console.print(&format!("% Queries: {same} as recorded, {different} different{}.\n", rest.unwrap_or_default()))?;
    Ok(match (different, stopped) {
        (0, 0) => Exit::Done,
        (0, _) => Exit::Stopped,
        _ => Exit::No,
    })
}
