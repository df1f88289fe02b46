//! Loading rules, from files, from text or from the bundle.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::bundled::{bundled, nearest_bundled, require_data};
use crate::data::Data;
use crate::engine::Machine;
use crate::files::{folder_of, unreadable};
use crate::problem::Fault;
use crate::syntax::{Diagnostic, Severity, decode};

/// All that is loaded before a command runs or the prompt opens.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    /// Loaded first, so that directives see it.
    pub(crate) data: Data,
    pub(crate) rules: Option<Origin>,
    /// Loaded after the rules, in order.
    pub(crate) with: Vec<PathBuf>,
    /// Opens what directives read. A search has no input, since it may ask for a state's moves twice.
    pub(crate) input: Option<fn() -> Box<dyn io::BufRead + Send>>,
}

/// Where rules come from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// A file or, where there is none, the bundled rules of that name.
    File(PathBuf),
    Text(String),
    /// What messages call a file that was read elsewhere, and its bytes.
    Named(String, Vec<u8>),
}

impl Origin {
    /// What messages call rules that were given as text.
    pub(crate) const TEXT_NAME: &str = "rules";
}

impl Sources {
    /// A file or a bundled name, and nothing else.
    pub(crate) fn file(path: impl AsRef<Path>) -> Self {
        Self { rules: Some(Origin::File(path.as_ref().to_owned())), ..Self::default() }
    }

    /// Loads what can be read, whatever errors the diagnostics hold.
    pub(super) fn load(&self, machine: &mut Machine) -> Result<Vec<Diagnostic>, Fault> {
        machine.set_bundled(bundled);
        if let Some(open) = self.input {
            machine.set_input(open());
        }
        let mut diagnostics = self.data.warnings.clone();
        for (name, rows) in &self.data.relations {
            machine.define_data(*name, rows)?.map_or(Ok(()), Err)?;
        }
        diagnostics.extend(match &self.rules {
            Some(Origin::File(path)) => {
                machine.set_folders(vec![folder_of(path).to_owned()]);
                load_file(machine, path)?
            }
            Some(Origin::Text(text)) => machine.consult_text(Origin::TEXT_NAME, text)?,
            Some(Origin::Named(name, bytes)) => {
                let text = decode(bytes).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
                machine.consult_text(name, &text)?
            }
            None => Vec::new(),
        });
        for path in &self.with {
            diagnostics.extend(load_file(machine, path)?);
        }
        if let Some(Origin::File(path)) = &self.rules
            && !path.is_file()
        {
            diagnostics.extend(require_data(&path.to_string_lossy(), machine.program())?);
        }
        Ok(diagnostics)
    }
}

/// The warnings, where there is no error among them.
pub(super) fn without_errors(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Fault> {
    let (errors, warnings): (Vec<_>, _) = diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
    if errors.is_empty() { Ok(warnings) } else { Err(Fault::Invalid(errors)) }
}

pub(super) fn load_file(machine: &mut Machine, path: &Path) -> Result<Vec<Diagnostic>, Fault> {
    let error = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => io::ErrorKind::IsADirectory.into(),
        Ok(_) => return Ok(machine.consult_file(path)?),
        Err(error) => error,
    };
    let name = path.to_string_lossy();
    if let Some(text) = bundled(&name) {
        return Ok(machine.consult_text(&bundled_file(&name), text)?);
    }
    let mut diagnostic = unreadable(path, &error);
    if diagnostic.hint.is_none() && error.kind() == io::ErrorKind::NotFound {
        diagnostic.hint = match nearest_bundled(&path.file_stem().unwrap_or_default().to_string_lossy()) {
            Some(nearest) => Some(format!("there are bundled rules named `{nearest}`")),
            None => path.extension().is_none().then(|| "`kdsearch bundled` lists the names that need no file".into()),
        };
    }
    Err(diagnostic.into())
}

fn bundled_file(name: &str) -> String {
    format!("{}.rules", name.strip_suffix(".rules").unwrap_or(name))
}
