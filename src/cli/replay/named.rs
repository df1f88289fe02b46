//! Keeping to the rules that the command line names, where a recording loads others.
//!
//! In `kdsearch mine.pl replay theirs.txt`, the recorded `[moves].` would put their `move/2` in place of mine, and
//! the check would pass whatever mine does. But a recording may also swap a predicate on purpose, as with
//! `[heuristic].` It has done so if it had loaded something else before, or if its Prolog says that it redefined one.

use std::path::Path;
use std::sync::Arc;

use super::transcript::{Exchange, Run};
use crate::cli::prompt::Session;
use crate::syntax::Source;
use crate::term::Atom;

/// How SWI-Prolog, GNU Prolog and kdsearch say that a file replaces a predicate.
const REDEFINITIONS: [&str; 3] = ["Redefine static procedure", "redefining procedure", "this replaces the definition"];

/// The predicates of the named rules, each with the text that defines it.
pub(super) struct Named {
    definitions: Vec<((Atom, usize), Arc<Source>)>,
    /// Whether the recording has loaded what these rules stand for.
    is_recorded: bool,
}

impl Named {
    pub(super) fn new(session: &Session, run: &Run) -> Self {
        Self { definitions: session.definitions(), is_recorded: !run.files.is_empty() }
    }

    /// The file that `exchange` has wrongly put in the place of the named rules.
    pub(super) fn usurper(&mut self, session: &Session, run: &Run, exchange: &Exchange) -> Option<String> {
        let now = session.definitions();
        let mut replacement = None;
        for (predicate, named) in &self.definitions {
            match now.iter().find(|(other, _)| other == predicate) {
                Some((_, source)) if Arc::ptr_eq(source, named) => {}
                Some((_, source)) if source.text() == named.text() => self.is_recorded = true,
                Some((_, source)) => replacement = Some(source),
                None => {}
            }
        }
        let file = replacement?.name();
        let was_started_with = run.files.iter().any(|name| Path::new(name).file_stem() == Path::new(file).file_stem());
        let says_so = exchange.response.iter().any(|line| REDEFINITIONS.iter().any(|words| line.contains(words)));
        if says_so || (self.is_recorded && !was_started_with) {
            let replacement = replacement?;
            self.definitions.retain(|(predicate, _)| {
                !now.iter().any(|(other, source)| other == predicate && Arc::ptr_eq(source, replacement))
            });
            return None;
        }
        Some(file.to_owned())
    }

    /// After the named rules have been loaded again.
    pub(super) fn restored(&mut self, session: &Session) {
        let now = session.definitions();
        for (predicate, named) in &mut self.definitions {
            if let Some((_, source)) = now.iter().find(|(other, _)| other == predicate) {
                *named = Arc::clone(source);
            }
        }
    }
}
