//! The models of some loaded rules, which the lines of a batch, the prompt and a library's caller share.
//!
//! A model serves every search of the same moves whose start it packs. Where none does yet, searches whose starts have
//! the same shape pool the time that they earn for compiling, so many short searches get code as one long one would.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::code::Backend;
use super::compilation::Compilation;
use super::modelling::Patience;
use super::subject::Subject;
use super::trial::Pending;
use crate::engine::Program;
use crate::model::Obstacle;
use crate::model::layout::WIDEST;
use crate::model::shape::{Token, token};
use crate::term::Term;
use crate::unfold::{Approach, Tables};

/// Past this many, the one that was used longest ago is dropped.
const MOST_ENTRIES: usize = 8;
/// Starts that are alike in this many tokens count as having one shape.
const TOKENS_COMPARED: usize = 4096;

/// How rules become code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Method {
    pub(crate) approaches: &'static [Approach],
    pub(crate) backend: Backend,
}

impl Default for Method {
    fn default() -> Self {
        let backend = if cfg!(feature = "native") { Backend::Machine } else { Backend::Interpreter };
        Self { approaches: &[Approach::Exhaustive, Approach::Merging, Approach::Speculative], backend }
    }
}

/// Clones share their models.
#[derive(Clone, Default)]
pub(crate) struct Models {
    pub(super) method: Method,
    /// The most recently used first.
    entries: Arc<Mutex<Vec<Arc<Entry>>>>,
    tables: Arc<Mutex<Option<KeptTables>>>,
}

/// Tables, and the program that they are of.
type KeptTables = (Program, Arc<Tables>);

impl std::fmt::Debug for Models {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Models").finish_non_exhaustive()
    }
}

pub(super) enum Progress {
    Pending(Pending),
    Ready(Box<Compilation>),
    Refused(Obstacle),
}

/// How far compiling has come, for some moves and a start.
pub(super) struct Entry {
    program: Program,
    moves: Term,
    start_shape: Vec<Token>,
    pub(super) patience: Patience,
    progress: Mutex<Progress>,
}

impl Models {
    /// The large predicates of `program`, which are sorted once for all its models, goal tests and heuristics.
    pub(super) fn tables(&self, program: &Program) -> Arc<Tables> {
        let mut kept = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(earlier, _)| !earlier.has_clauses_of(program));
        kept.get_or_insert_with(|| (program.clone(), Arc::default())).1.clone()
    }

    /// The entry for `subject`, which is new unless another search has had its like.
    pub(super) fn entry(&self, subject: &Subject, patience: Patience) -> Arc<Entry> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.program.has_clauses_of(&subject.program));
        let start_shape = shape_of(&subject.start);
        let serves = |entry: &Arc<Entry>| {
            entry.moves == subject.conventions.moves
                && match &*entry.progress() {
                    Progress::Ready(compilation) => compilation.serves(subject, patience),
                    _ => entry.start_shape == start_shape && entry.patience >= patience,
                }
        };
        let entry = match entries.iter().position(serves) {
            Some(position) => entries.remove(position),
            None => Arc::new(Entry {
                program: subject.program.clone(),
                moves: subject.conventions.moves.clone(),
                start_shape,
                patience,
                progress: Mutex::new(Progress::Pending(Pending::default())),
            }),
        };
        entries.insert(0, entry.clone());
        entries.truncate(MOST_ENTRIES);
        entry
    }
}

impl Entry {
    pub(super) fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps `compilation` for later searches.
    pub(super) fn keep(&self, compilation: Compilation) {
        *self.progress() = Progress::Ready(Box::new(compilation));
    }
}

impl Compilation {
    pub(super) fn serves(&self, subject: &Subject, patience: Patience) -> bool {
        let is_packed = |start| self.layout.pack::<WIDEST>(start).is_some();
        match &self.closed {
            Ok(closed) => subject.starts().all(|start| closed.model.layout.pack::<WIDEST>(start).is_some()),
            Err(_) => self.patience >= patience && is_packed(&subject.start),
        }
    }
}

fn shape_of(state: &Term) -> Vec<Token> {
    state.subterms().take(TOKENS_COMPARED).map(|term| token(term).0).collect()
}
