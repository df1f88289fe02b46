//! Why a file cannot be read, in a user's terms.

use std::path::Path;
use std::{fs, io};

use crate::spelling::slips;
use crate::syntax::Diagnostic;

/// Names the cause and, where the file is missing, the one that may have been meant.
pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let hint = (error.kind() == io::ErrorKind::NotFound).then(|| likely_file(path)).flatten();
    Diagnostic { hint, ..Diagnostic::error(format!("cannot read {}: {}", path.display(), cause(error))) }
}

fn likely_file(path: &Path) -> Option<String> {
    let wanted = path.file_name()?.to_string_lossy().to_lowercase();
    let entries = fs::read_dir(folder_of(path)).ok()?.flatten();
    let (distance, name) = entries
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .filter_map(|name| {
            let is_extended = name.to_lowercase().strip_prefix(&wanted).is_some_and(|rest| rest.starts_with('.'));
            Some((if is_extended { 1 } else { slips(&wanted, &name)? }, name))
        })
        .min()?;
    let other = path.with_file_name(name);
    match distance {
        0 if other != path => Some(format!("upper and lower case differ in file names: there is {}", other.display())),
        1.. => Some(format!("did you mean {}?", other.display())),
        _ => None,
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The system's words for an error, without its number.
pub(crate) fn cause(error: &io::Error) -> String {
    let text = error.to_string();
    text.split_once(" (os error").map_or(text.clone(), |(words, _)| words.to_lowercase())
}
