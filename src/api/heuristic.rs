//! Choosing a heuristic by the word that a user gives.

use std::path::Path;
use std::sync::Arc;

use super::bundled::bundled;
use super::loading::{load_file, without_errors};
use super::{Limits, Rules};
use crate::engine::{Machine, Program, Resolved, Scope};
use crate::problem::conventions::estimator;
use crate::problem::{DERIVED, Fault, Heuristic};
use crate::spelling::nearest;
use crate::syntax::{Diagnostic, Source, Topic};
use crate::term::Atom;

impl Rules {
    /// These rules with the heuristic that `choice` stands for: `zero`, `derived`, a predicate's name, or a file.
    pub(crate) fn with_heuristic(
        &self,
        choice: Option<&str>,
        limits: &Limits,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self, Fault> {
        let Some(choice) = choice else { return Ok(self.clone()) };
        let mut machine = self.loader(limits);
        let (heuristic, more) = choose(&mut machine, choice)?;
        warnings.extend(more);
        let mut rules = self.with_program(machine.program());
        rules.heuristic = heuristic;
        Ok(rules)
    }
}

fn choose(machine: &mut Machine, choice: &str) -> Result<(Heuristic, Vec<Diagnostic>), Fault> {
    if choice == "zero" {
        return Ok((Heuristic::Zero, Vec::new()));
    }
    if let Some((name, arity)) = named_heuristic(machine.program(), choice) {
        let has_arity = name.name() != choice;
        return Ok((if has_arity { Heuristic::Predicate(name, arity) } else { Heuristic::Named(name) }, Vec::new()));
    }
    let path = Path::new(choice);
    if choice == DERIVED && !path.is_file() {
        return Ok((Heuristic::Derived, Vec::new()));
    }
    if !path.exists() && bundled(choice).is_none() && path.extension().is_none() {
        return Err(no_such_heuristic(machine.program(), choice).into());
    }
    let name = Atom::new("heuristic");
    let before = [3, 2].map(|arity| source_of(machine.program(), name, arity));
    let mut warnings = without_errors(load_file(machine, path)?)?;
    // Replacing the rules' own heuristic is the point.
    warnings.retain(|warning| warning.topic != Some(Topic::Redefinition(name)));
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
    let hint = match nearest(choice, candidates.map(|(name, _)| name.name())) {
        Some(name) => format!("did you mean `{name}`?"),
        None => {
            "a heuristic is `zero`, `derived`, a predicate NAME(State, Goal, H) or NAME(State, H), or a file".into()
        }
    };
    Diagnostic::error(format!("there is no heuristic `{choice}`: no {choice}/3, no {choice}/2 and no such file"))
        .with_hint(hint)
}
