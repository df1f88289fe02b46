//! Which files a program may open: those beneath its folders, with links resolved and hidden files aside.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::engine::Machine;
use crate::engine::signal::{self, Step};
use crate::term::Term;

/// The kind of culprit in the permission error for a file that is out of bounds.
pub(in crate::engine) const OUT_OF_BOUNDS: &str = "private_file";

/// A path that is empty means the current folder.
fn resolved(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(Path::new(".").join(path)).ok()
}

fn is_hidden(part: Component) -> bool {
    matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b"."))
}

/// Whether `path` lies beneath one of the resolved `folders` or, if it does not exist, would.
fn is_beneath(path: &Path, folders: &[PathBuf]) -> bool {
    let Some((existing, real)) = path.ancestors().find_map(|ancestor| Some((ancestor, resolved(ancestor)?))) else {
        return false;
    };
    let absent = path.strip_prefix(existing).unwrap_or(path);
    let is_in_view = |folder: &PathBuf| real.strip_prefix(folder).is_ok_and(|rest| !rest.components().any(is_hidden));
    folders.iter().any(is_in_view) && !absent.components().any(is_hidden)
}

impl Machine {
    /// From now on the program can open and consult only the files beneath `folder`.
    pub(crate) fn confine(&mut self, folder: &Path) {
        self.program.confinement = Some(folder.to_owned());
    }

    /// The folders whose files may be opened, resolved, in the order in which they are searched.
    fn readable_folders(&self) -> Vec<PathBuf> {
        match &self.program.confinement {
            Some(folder) => resolved(folder).into_iter().collect(),
            None => [PathBuf::new()].iter().chain(&self.program.folders).filter_map(|path| resolved(path)).collect(),
        }
    }

    /// Clauses may be loaded from anywhere, unless the program is confined.
    pub(super) fn may_consult(&self, path: &Path) -> bool {
        self.program.confinement.is_none() || is_beneath(path, &self.readable_folders())
    }

    /// The file that a program means by `name`. The errors do not tell whether a file that is out of bounds exists.
    pub(in crate::engine) fn readable_file(&self, name: &str) -> Step<PathBuf> {
        let folders = self.readable_folders();
        let beside = self.asking_folder().filter(|folder| is_beneath(folder, &folders));
        let candidates: Vec<PathBuf> = folders.iter().chain(&beside).map(|folder| folder.join(name)).collect();
        let is_allowed = |path: &&PathBuf| is_beneath(path, &folders);
        match candidates.iter().filter(is_allowed).filter_map(|path| resolved(path)).find(|path| path.is_file()) {
            Some(path) => Ok(path),
            None if candidates.iter().all(|path| is_allowed(&path)) => {
                Err(signal::missing("source_sink", Term::atom(name)))
            }
            None => Err(signal::forbidden("open", OUT_OF_BOUNDS, Term::atom(name))),
        }
    }
}
