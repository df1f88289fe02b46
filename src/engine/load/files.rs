//! Finding and reading the files that a program names.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::Imports;
use crate::engine::database::{Loaded, Program, Scope};
use crate::engine::signal::{self, Step};
use crate::engine::{Machine, Stop};
use crate::syntax::{self, Diagnostic, Source};
use crate::term::Term;

const EXTENSIONS: [&str; 3] = ["", ".pl", ".rules"];

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(in crate::engine) fn unreadable(name: &str, reason: &dyn std::fmt::Display) -> Stop {
    Stop::error(&format!("cannot read {name}: {reason}"))
}

/// The name of a file that differs from `name` only in case.
pub(in crate::engine) fn similar_file(program: &Program, name: &str) -> Option<String> {
    // A listing would tell of folders that the program may not read.
    if program.confinement.is_some() {
        return None;
    }
    let loaded = program.sources.iter().filter_map(|loaded| loaded.identity.parent());
    let folders = loaded.chain(program.folders.iter().map(PathBuf::as_path)).chain([Path::new(".")]);
    let wanted = Path::new(name).file_name()?.to_str()?.to_lowercase();
    let entries =
        folders.filter_map(|folder| fs::read_dir(Path::new(".").join(folder).join(name).parent()?).ok()).flatten();
    let mut names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    names.find(|found| EXTENSIONS.iter().any(|extension| found.to_lowercase() == format!("{wanted}{extension}")))
}

impl Machine {
    /// Folders that `consult/1` searches after that of the file that asks, and before the current one.
    pub(crate) fn set_folders(&mut self, folders: Vec<PathBuf>) {
        self.program.folders = folders;
    }

    /// Gives `consult/1` texts by name, for where no file has that name.
    pub(crate) fn set_bundled(&mut self, bundled: fn(&str) -> Option<&'static str>) {
        self.program.bundled = Some(bundled);
    }

    /// Loads the clauses that can be read, and returns what is wrong with the rest.
    /// A directive that fails or raises an exception is a warning.
    pub(crate) fn consult_file(&mut self, path: &Path) -> Result<Vec<Diagnostic>, Stop> {
        let mut diagnostics = self.load_file(path, path.display().to_string(), Scope::User)?;
        diagnostics.extend(self.import(&identity(path), Scope::User, &Imports::Overriding));
        Ok(diagnostics)
    }

    fn load_file(&mut self, path: &Path, name: String, scope: Scope) -> Result<Vec<Diagnostic>, Stop> {
        let modified = modified(path);
        let text = syntax::decode(&self.read_bytes(path, &name)?).map_err(|error| unreadable(&name, &error))?;
        self.load(Loaded { source: Source::new(name, text), identity: identity(path), modified, scope })
    }

    /// The whole of a file, within the memory limit. `name` is what to call it.
    pub(in crate::engine) fn read_bytes(&self, path: &Path, name: &str) -> Result<Vec<u8>, Stop> {
        use std::io::Read;

        // Places in a text are counted in 32 bits, and decoding may triple its size.
        let (allowed, mut bytes) = ((self.limits().memory as u64 / 4).min(1 << 30), Vec::new());
        let read = fs::File::open(path).and_then(|file| file.take(allowed + 1).read_to_end(&mut bytes));
        if read.map_err(|error| unreadable(name, &error))? as u64 > allowed {
            return Err(self.stop_for(*signal::out_of_memory()));
        }
        Ok(bytes)
    }

    /// The folder of the file that is being loaded, or whose code is running.
    pub(super) fn asking_folder(&self) -> Option<PathBuf> {
        let loading =
            self.loading.open.last().map(|open| Arc::clone(&self.program.sources[open.source as usize].source));
        let asking = loading.or_else(|| self.calling_source())?;
        Path::new(asking.name()).parent().map(Path::to_owned)
    }

    fn find_file(&self, name: &str) -> Option<PathBuf> {
        let folders = self.asking_folder().into_iter().chain(self.program.folders.clone()).chain([PathBuf::new()]);
        folders
            .flat_map(|folder| EXTENSIONS.map(|extension| folder.join(format!("{name}{extension}"))))
            .find(|path| path.is_file() && self.may_consult(path))
    }

    /// `consult/1` for one name. Unless `again` is set, a file that has been loaded is left alone.
    pub(in crate::engine) fn consult_named(&mut self, name: &str, again: bool, into: Scope, imports: &Imports) -> Step {
        if name == "user" {
            return self.consult_input(into);
        }
        let path = self.find_file(name);
        let identity = path.as_deref().map_or_else(|| name.into(), identity);
        let is_wanted = again || self.program.sources.iter().all(|loaded| loaded.identity != identity);
        let mut diagnostics = match (path, self.program.bundled.and_then(|bundled| bundled(name))) {
            (Some(path), _) if is_wanted => self.load_file(&path, path.display().to_string(), into)?,
            (None, Some(text)) if is_wanted => self.load_text(name, text, into)?,
            (None, None) if self.program.confinement.is_some() => {
                return Err(self
                    .readable_file(name)
                    .err()
                    .unwrap_or_else(|| signal::missing("file", Term::atom(name))));
            }
            (None, None) => return Err(signal::missing("source_sink", Term::atom(name))),
            _ => Vec::new(),
        };
        diagnostics.extend(self.import(&identity, into, imports));
        self.warn_all(diagnostics)
    }

    /// `consult(user)`: loads the input, up to its end or a line `end_of_file.`
    fn consult_input(&mut self, scope: Scope) -> Step {
        while !self.streams.unread.trim_end().ends_with("end_of_file.") && self.fetch_line()? {}
        let text = std::mem::take(&mut self.streams.unread);
        // Each such text is new, so that it does not unload the ones before it.
        let identity = format!("user {}", self.program.sources.len()).into();
        let diagnostics = self.load(Loaded { source: Source::new("user", text), identity, modified: None, scope })?;
        self.warn_all(diagnostics)
    }

    fn warn_all(&mut self, diagnostics: Vec<Diagnostic>) -> Step {
        diagnostics.into_iter().try_for_each(|diagnostic| self.warn(diagnostic))?;
        Ok(true)
    }

    /// `make/0`: loads again each file that has changed.
    pub(in crate::engine) fn reload_changed(&mut self) -> Step {
        for position in 0..self.program.sources.len() {
            let sources = &self.program.sources;
            let loaded = sources[position].clone();
            let is_latest = sources[position + 1..].iter().all(|later| later.identity != loaded.identity);
            if is_latest && loaded.modified.zip(modified(&loaded.identity)).is_some_and(|(then, now)| then != now) {
                let diagnostics = self.load_file(&loaded.identity, loaded.source.name().to_owned(), loaded.scope)?;
                self.warn_all(diagnostics)?;
            }
        }
        Ok(true)
    }
}
