//! Declaring a module, and importing what it exports.

use std::path::Path;

use crate::engine::Machine;
use crate::engine::database::{Link, Module, Scope};
use crate::engine::signal::{self, Step};
use crate::syntax::{Diagnostic, Topic};
use crate::term::{Atom, Term};

/// Which exports to import.
pub(in crate::engine) enum Imports {
    /// All, each in place of any predicate of its name, as for a file that is named on the command line.
    Overriding,
    /// All, or only those listed. A listed one takes its new name, and is left out of all if it has none.
    Chosen { has_rest: bool, listed: Vec<((Atom, usize), Option<Atom>)> },
}

impl Machine {
    /// `:- module(Name, Exports)`, which means nothing outside a file.
    pub(in crate::engine) fn declare_module(&mut self, name: Atom, exports: Vec<(Atom, usize)>) -> Step {
        let Some(open) = self.loading.open.last_mut() else { return Ok(true) };
        if name == Scope::Library.name() {
            return Err(signal::forbidden("create", "module", Term::Atom(name)));
        }
        let modules = &mut self.program.modules;
        let earlier = modules.iter().position(|module| module.name == name).map(|position| modules.remove(position));
        let is_users = open.is_first || name == Scope::User.name();
        open.scope = earlier.map_or(if is_users { Scope::User } else { Scope::Module(name) }, |module| module.scope);
        let identity = self.program.sources[open.source as usize].identity.clone();
        modules.push(Module { name, scope: open.scope, identity, exports });
        Ok(true)
    }

    /// Imports from the text with this identity, if it is a module. Returns the warnings.
    pub(super) fn import(&mut self, identity: &Path, into: Scope, imports: &Imports) -> Vec<Diagnostic> {
        let Some(module) = self.program.modules.iter().find(|module| module.identity == identity).cloned() else {
            return Vec::new();
        };
        let unlisted = |&(name, arity): &(Atom, usize)| ((name, arity), Some(name));
        let chosen: Vec<_> = match imports {
            Imports::Overriding => module.exports.iter().map(unlisted).collect(),
            Imports::Chosen { has_rest, listed } => {
                let rest =
                    module.exports.iter().filter(|&&export| *has_rest && listed.iter().all(|item| item.0 != export));
                rest.map(unlisted).chain(listed.iter().copied()).collect()
            }
        };
        let overrides = matches!(imports, Imports::Overriding);
        let import = |(export, alias): (_, Option<Atom>)| self.import_one(&module, export, (into, alias?), overrides);
        chosen.into_iter().filter_map(import).collect()
    }

    fn import_one(
        &mut self,
        module: &Module,
        (name, arity): (Atom, usize),
        (into, alias): (Scope, Atom),
        overrides: bool,
    ) -> Option<Diagnostic> {
        let program = &mut self.program;
        let (target, own) = (program.own_or_imported(module.scope, name, arity), program.identify(into, alias, arity));
        let held = program.held(into, alias, arity);
        if own == target || held == Some(target) {
            return None;
        }
        let (indicator, from) = (program.indicator(alias, arity), module.name.name());
        if held.is_some() && !overrides {
            let warning = Diagnostic::warning(format!("{indicator} is not imported from {from}, as the name is taken"));
            return Some(
                warning.with_hint(format!("call it as {from}:{}, or import it under another name", name.name())),
            );
        }
        program.erase_where(own, |_| true);
        if program.predicate(own).exists() {
            let predicate = program.change(own);
            (predicate.is_dynamic, predicate.is_declared, predicate.is_packed) = (false, false, false);
        }
        program.imports.insert((into, alias, arity), target);
        program.links[own.0 as usize] = Link::Missing;
        let replaced = format!("the module {from} replaces the definition of {indicator}");
        held.map(|_| Diagnostic::warning(replaced).about(Topic::Redefinition(alias)))
    }
}
