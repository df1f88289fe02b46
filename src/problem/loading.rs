//! Loading rules, from files or from the bundle.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::Fault;
use super::bundled::{bundled, nearest_bundled};
use super::conventions::{Heuristic, estimator};
use super::files::{folder_of, unreadable};
use crate::engine::{Machine, Program, Resolved, Scope};
use crate::syntax::{Diagnostic, Severity, Source};
use crate::term::Atom;

/// Loads `rules` and then each of `with`. What could be read is loaded, whatever errors the diagnostics hold.
pub(crate) fn load(machine: &mut Machine, rules: Option<&Path>, with: &[PathBuf]) -> Result<Vec<Diagnostic>, Fault> {
    machine.set_bundled(bundled);
    if let Some(rules) = rules {
        machine.set_folders(vec![folder_of(rules).to_owned()]);
    }
    let mut diagnostics = Vec::new();
    for path in rules.into_iter().chain(with.iter().map(PathBuf::as_path)) {
        diagnostics.extend(load_file(machine, path)?);
    }
    Ok(diagnostics)
}

/// The warnings, where there is no error among them.
pub(crate) fn without_errors(diagnostics: Vec<Diagnostic>) -> Result<Vec<Diagnostic>, Fault> {
    let (errors, warnings): (Vec<_>, _) = diagnostics.into_iter().partition(|found| found.severity == Severity::Error);
    if errors.is_empty() { Ok(warnings) } else { Err(Fault::Invalid(errors)) }
}

fn load_file(machine: &mut Machine, path: &Path) -> Result<Vec<Diagnostic>, Fault> {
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

/// The heuristic that `choice` stands for: `zero`, a predicate's name, or a file, which is loaded. Also its warnings.
pub(crate) fn choose_heuristic(machine: &mut Machine, choice: &str) -> Result<(Heuristic, Vec<Diagnostic>), Fault> {
    if choice == "zero" {
        return Ok((Heuristic::Zero, Vec::new()));
    }
    if let Some((name, arity)) = named_heuristic(machine.program(), choice) {
        return Ok((Heuristic::Predicate(name, arity), Vec::new()));
    }
    let path = Path::new(choice);
    if !path.exists() && bundled(choice).is_none() && path.extension().is_none() {
        return Err(no_such_heuristic(machine.program(), choice).into());
    }
    let name = Atom::new("heuristic");
    let before = [3, 2].map(|arity| source_of(machine.program(), name, arity));
    let mut warnings = without_errors(load_file(machine, path)?)?;
    // Replacing the rules' own heuristic is the point.
    warnings.retain(|warning| !warning.message.contains("heuristic/"));
    let after = [3, 2].map(|arity| source_of(machine.program(), name, arity));
    let is_new = |index: usize| match (&before[index], &after[index]) {
        (Some(before), Some(after)) => !Arc::ptr_eq(before, after),
        (_, after) => after.is_some(),
    };
    match (0..2).find(|&index| is_new(index)) {
        Some(index) => Ok((Heuristic::Predicate(name, 3 - index), warnings)),
        None => Err(Diagnostic::error(format!("{choice} defines no heuristic/3"))
            .with_hint("write `heuristic(State, Goal, H) :- ...` in it, or load it with --with and name the predicate")
            .into()),
    }
}

/// `name`, `name/3` or `name/2`.
fn named_heuristic(program: &Program, choice: &str) -> Option<(Atom, usize)> {
    match choice.rsplit_once('/') {
        Some((name, arity @ ("2" | "3"))) => {
            Some((Atom::new(name), arity.parse().ok()?)).filter(|&(name, arity)| program.defines(name, arity))
        }
        _ => estimator(program, Atom::new(choice)),
    }
}

/// The text that a predicate's last clause was read from.
fn source_of(program: &Program, name: Atom, arity: usize) -> Option<Arc<Source>> {
    let Resolved::Predicate(definition) = program.resolve(Scope::User, name, arity) else { return None };
    Some(definition.clauses().last()?.place()?.source)
}

fn no_such_heuristic(program: &Program, choice: &str) -> Diagnostic {
    let candidates = program.user_predicates().into_iter().filter(|(_, arity)| matches!(arity, 2 | 3));
    let nearest = candidates.map(|(name, _)| (strsim::damerau_levenshtein(choice, name.name()), name.name())).min();
    let hint = match nearest.filter(|(distance, _)| distance * 3 <= choice.len()).map(|(_, name)| name) {
        Some(name) => format!("did you mean `{name}`?"),
        None => {
            "a heuristic is `zero`, the name of a predicate NAME(State, Goal, H) or NAME(State, H), or a file".into()
        }
    };
    Diagnostic::error(format!("there is no heuristic `{choice}`: no {choice}/3, no {choice}/2 and no such file"))
        .with_hint(hint)
}
