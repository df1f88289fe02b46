//! Loading source text: clauses go into the program, and directives run as they are read.

mod access;
mod conditions;
mod files;
mod matching;
mod modules;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub(super) use access::OUT_OF_BOUNDS;
pub(super) use files::{similar_file, unreadable};
pub(super) use modules::Imports;

use super::compile::{MAX_ARITY, is_body, is_connective};
use super::database::{Clause, Loaded, PredicateId, Scope};
use super::heap::Record;
use super::machine::is_evaluable_constant;
use super::{Machine, Stop, builtins};
use crate::syntax::{self, Diagnostic, Place, Reader, Severity, Source};
use crate::term::{Atom, Term};

/// The texts being loaded, innermost last, and what has been found wrong with them.
#[derive(Default)]
pub(super) struct Loading {
    pub(super) open: Vec<OpenText>,
    diagnostics: Vec<Diagnostic>,
    ignores_halt: bool,
}

pub(super) struct OpenText {
    /// Its position among the program's sources.
    pub(super) source: u32,
    /// Where its clauses go and its directives run.
    scope: Scope,
    /// Whether it is the text that the program starts from.
    is_first: bool,
    /// The goals of `initialization/1`, each with the directive's place.
    pub(super) initializations: Vec<(Record, Option<Place>)>,
    pub(super) directive: Option<Place>,
    pub(super) warns_of_singletons: bool,
    pub(super) warns_of_scattering: bool,
    /// The `:- if(..)` sections that are open, innermost last.
    sections: Vec<conditions::Section>,
    previous: Option<PredicateId>,
    /// The predicates that have had `=>` rules since the last directive.
    matching: Vec<PredicateId>,
    /// Each predicate is warned about once.
    reported: FxHashSet<(Atom, usize)>,
}

/// A clause as it was read, split at its neck.
pub(super) fn written_clause(read: syntax::Clause, source: Option<&Arc<Source>>) -> Clause {
    let (head, body) = match without_module(&read.term).as_callable() {
        Some((Atom::NECK, [head, body])) => (without_module(head).clone(), body.clone()),
        _ => (without_module(&read.term).clone(), Term::Atom(Atom::TRUE)),
    };
    let goal_spans = read.goal_spans.get(1..).unwrap_or_default().to_vec();
    Clause { head, body, goal_spans, ..written_parts(read, source) }
}

/// A query or directive as it was read, as the body of a clause.
pub(super) fn written_goal(read: syntax::Clause, source: Option<&Arc<Source>>) -> Clause {
    let body = match read.term.as_callable() {
        Some((Atom::NECK | Atom::QUERY, [goal])) => goal.clone(),
        _ => read.term.clone(),
    };
    Clause { body, goal_spans: read.goal_spans.to_vec(), ..written_parts(read, source) }
}

fn written_parts(read: syntax::Clause, source: Option<&Arc<Source>>) -> Clause {
    Clause {
        head: Term::NIL,
        body: Term::NIL,
        variable_count: read.variable_names.len() as u32,
        variable_names: read.variable_names,
        place: source.map(|source| Place::new(source, read.span)),
        goal_spans: Vec::new(),
    }
}

/// A warning for clauses that SWI-Prolog treats specially, and that are ordinary here.
fn lost_meaning(name: Atom, arity: usize) -> Option<Diagnostic> {
    match (name.name(), arity) {
        ("term_expansion" | "goal_expansion", 2) | ("portray", 1) => {
            Some(Diagnostic::warning(format!("{}/{arity} is never called as a hook", name.name())))
        }
        _ => None,
    }
}

/// A body in which each goal but a cut runs in `scope`.
fn qualified_goals(scope: Scope, body: &Term) -> Term {
    let (mut joints, mut last) = (Vec::new(), body);
    // Bodies are long to the right, so only the left is followed by recursion.
    while let Some((name, [first, rest])) = last.as_callable().filter(|&(name, _)| is_connective(name)) {
        joints.push((name, qualified_goals(scope, first)));
        last = rest;
    }
    let last = match last {
        Term::Atom(Atom::CUT) => last.clone(),
        _ => Term::compound(Atom::COLON, [Term::Atom(scope.name()), last.clone()]),
    };
    joints.into_iter().rfold(last, |rest, (name, first)| Term::compound(name, [first, rest]))
}

fn without_module(mut term: &Term) -> &Term {
    while let Some((Atom::COLON, [Term::Atom(_), inner])) = term.as_callable() {
        term = inner;
    }
    term
}

impl Machine {
    /// Loads a text that has no file. Loading the same name again replaces its clauses.
    pub(crate) fn consult_text(&mut self, name: &str, text: &str) -> Result<Vec<Diagnostic>, Stop> {
        let mut diagnostics = self.load_text(name, text, Scope::User)?;
        diagnostics.extend(self.import(name.as_ref(), Scope::User, &Imports::Overriding));
        Ok(diagnostics)
    }

    fn load_text(&mut self, name: &str, text: &str, scope: Scope) -> Result<Vec<Diagnostic>, Stop> {
        self.load(Loaded { source: Source::new(name, text), identity: name.into(), modified: None, scope })
    }

    /// While set, `halt` ends only the directive that calls it, so that a script's rules can still be used.
    pub(crate) fn ignore_halt(&mut self, ignored: bool) {
        self.loading.ignores_halt = ignored;
    }

    /// Returns the diagnostics, unless an outer text is being loaded, which then gets them.
    fn load(&mut self, loaded: Loaded) -> Result<Vec<Diagnostic>, Stop> {
        let sources = &self.program.sources;
        // Files that consult each other would never end.
        if self.loading.open.iter().any(|open| sources[open.source as usize].identity == loaded.identity) {
            return Ok(Vec::new());
        }
        if let Some(earlier) = sources.iter().rposition(|earlier| earlier.identity == loaded.identity) {
            self.unload(earlier as u32);
        }
        self.abolish_tables();
        let source = Arc::clone(&loaded.source);
        self.loading.open.push(OpenText {
            source: self.program.sources.len() as u32,
            scope: loaded.scope,
            is_first: self.program.sources.is_empty() && self.choices.is_empty(),
            initializations: Vec::new(),
            directive: None,
            warns_of_singletons: true,
            warns_of_scattering: true,
            sections: Vec::new(),
            previous: None,
            matching: Vec::new(),
            reported: FxHashSet::default(),
        });
        self.program.sources.push(loaded);
        // As in SWI-Prolog, a file's choice of double quotes ends with it.
        let double_quotes = self.program.operators.double_quotes;
        let outcome = self.read_clauses(&source).and_then(|()| self.initialize());
        self.program.operators.double_quotes = double_quotes;
        self.loading.open.pop();
        let is_outermost = self.loading.open.is_empty();
        let diagnostics = if is_outermost { std::mem::take(&mut self.loading.diagnostics) } else { Vec::new() };
        if outcome.is_err() {
            diagnostics.iter().try_for_each(|diagnostic| self.warn(diagnostic.clone()))?;
        }
        outcome.map(|()| diagnostics)
    }

    fn unload(&mut self, source: u32) {
        for id in self.program.ids() {
            if self.program.predicate(id).source == Some(source) {
                self.program.change(id).tabling = None;
            }
            if self.program.predicate(id).source.is_some() {
                self.program.erase_where(id, |entry| entry.origin.is_some_and(|(origin, _)| origin == source));
                self.tidy(id);
            }
        }
    }

    fn open_text(&mut self) -> &mut OpenText {
        self.loading.open.last_mut().expect("clauses are only read from an open text")
    }

    fn read_clauses(&mut self, source: &Arc<Source>) -> Result<(), Stop> {
        let mut reader = Reader::new(Arc::clone(source));
        for count in 1u64.. {
            if count % 1024 == 0 {
                self.check_clock().map_err(|signal| self.stop_for(*signal))?;
            }
            match reader.next_clause(&self.program.operators) {
                Some(Ok(read)) if self.is_skipped(&read, source)? => {}
                Some(Ok(read)) => self.take_clause(read, source)?,
                Some(Err(diagnostic)) => self.loading.diagnostics.push(diagnostic),
                None => break,
            }
        }
        self.close_matching_rules();
        if let Some(section) = self.open_text().sections.pop() {
            self.loading.diagnostics.push(Diagnostic::error("this `:- if` has no `:- endif.`").at(section.place));
        }
        Ok(())
    }

    fn take_clause(&mut self, read: syntax::Clause, source: &Arc<Source>) -> Result<(), Stop> {
        if let Some(&(first, span)) = read.singletons.first().filter(|_| self.open_text().warns_of_singletons) {
            let names: Vec<&str> = read.singletons.iter().map(|(name, _)| name.name()).collect();
            let plural = if names.len() > 1 { "s" } else { "" };
            let warning = Diagnostic::warning(format!("singleton variable{plural} {}", names.join(", ")))
                .about(syntax::Topic::SingletonVariables);
            let hint = format!("check the spelling, or write _{} for a variable that is used once", first.name());
            self.loading.diagnostics.push(warning.at(Place::new(source, span)).with_hint(hint));
        }
        match read.term.as_callable() {
            Some((Atom::NECK | Atom::QUERY, [_])) => self.run_directive(written_goal(read, Some(source))),
            Some((Atom::GRAMMAR_NECK, [_, _])) => self.take_grammar_rule(read, source),
            Some((name, [_, _])) if name.name() == "=>" => self.take_matching_rule(read, source),
            Some((Atom::NECK, [_, _])) => {
                self.loading.diagnostics.extend(syntax::suspicions(&read, source, is_evaluable_constant));
                self.define(read, source).map(drop)
            }
            _ => self.define(read, source).map(drop),
        }
    }

    fn take_grammar_rule(&mut self, mut read: syntax::Clause, source: &Arc<Source>) -> Result<(), Stop> {
        let count = read.variable_names.len();
        let translate = Term::compound(Atom::new("expand_term"), [read.term, Term::Variable(count as u32)]);
        let mut answers = self.solve(&Term::compound(Atom::COLON, [Term::atom("system"), translate]));
        let translation = answers.next().and_then(|_| answers.terms());
        drop(answers);
        match translation {
            // The rule's own variables come first among the outputs, so they keep their numbers.
            Ok(mut terms) => {
                read.term = terms.swap_remove(count);
                let total = Clause::new(Term::NIL, read.term.clone()).variable_count as usize;
                read.variable_names
                    .extend((0..total.saturating_sub(count)).map(|number| Atom::new(&format!("_S{number}"))));
                read.goal_spans.clear();
                self.define(read, source).map(drop)
            }
            Err(Stop::Exception(exception)) => {
                self.loading.diagnostics.push(exception.diagnostic.at(Place::new(source, read.span)));
                Ok(())
            }
            Err(stop) => Err(stop),
        }
    }

    fn run_directive(&mut self, directive: Clause) -> Result<(), Stop> {
        self.close_matching_rules();
        let place = directive.place();
        self.open_text().directive.clone_from(&place);
        // Without its tables a program may loop or answer differently, so it is not run.
        let is_essential = directive.body.as_callable().is_some_and(|(name, _)| name.name() == "table");
        let scope = self.open_text().scope;
        let outcome = self.solve_in(scope, directive).next();
        let diagnostic = match outcome {
            Ok(true) => return Ok(()),
            Err(Stop::Halt(_)) if self.loading.ignores_halt => Diagnostic::warning("this directive's halt is ignored"),
            Ok(false) => Diagnostic::warning("this directive failed"),
            Err(Stop::Exception(exception)) if is_essential => exception.diagnostic,
            Err(Stop::Exception(exception)) => Diagnostic { severity: Severity::Warning, ..exception.diagnostic },
            Err(stop) => return Err(stop),
        };
        self.loading.diagnostics.push(Diagnostic { place: diagnostic.place.clone().or(place), ..diagnostic });
        Ok(())
    }

    fn initialize(&mut self) -> Result<(), Stop> {
        while !self.open_text().initializations.is_empty() {
            for (goal, place) in std::mem::take(&mut self.open_text().initializations) {
                self.run_directive(Clause { place, ..Clause::new(Term::NIL, goal.terms(1).swap_remove(0)) })?;
            }
        }
        Ok(())
    }

    /// Returns the clause's predicate, unless the clause is rejected.
    fn define(&mut self, read: syntax::Clause, source: &Arc<Source>) -> Result<Option<PredicateId>, Stop> {
        let of_text = self.open_text().scope;
        let of_body = self.scope_of(&read.term, of_text);
        let scope = match without_module(&read.term).as_callable() {
            Some((Atom::NECK, [head, _])) => self.scope_of(head, of_body),
            _ => of_body,
        };
        let mut clause = written_clause(read, Some(source));
        if scope != of_body && clause.body != Term::Atom(Atom::TRUE) && is_body(&clause.body) {
            clause.body = qualified_goals(of_body, &clause.body);
        }
        let (name, arity) = match clause.head.as_callable() {
            Some((_, arguments)) if arguments.len() > MAX_ARITY => {
                return self
                    .reject(&clause, Diagnostic::error(format!("a predicate can have at most {MAX_ARITY} arguments")));
            }
            Some((name, arguments)) if is_body(&clause.body) => (name, arguments.len()),
            Some(_) => return self.reject(&clause, Diagnostic::error("a number or string stands where a goal should")),
            None => return self.reject(&clause, Diagnostic::error("a clause must start with a name, such as move")),
        };
        let id = self.program.identify(scope, name, arity);
        let (source, previous) = (self.open_text().source, self.open_text().previous);
        if previous != Some(id) && builtins::is_protected(name, arity) {
            return self.reject(&clause, self.protection(name, arity));
        }
        if previous != Some(id) {
            self.open_text().previous = Some(id);
            self.begin_clauses(id, &clause);
            self.unpack_rows(id).map_err(|signal| self.stop_for(*signal))?;
        }
        let bytes = self.program.add_written(id, clause, Some(source));
        self.store(bytes).map(|()| Some(id)).map_err(|signal| self.stop_for(*signal))
    }

    /// The scope that the innermost `module:` before a term names, or else `outer`.
    fn scope_of(&self, mut term: &Term, mut outer: Scope) -> Scope {
        while let Some((Atom::COLON, [Term::Atom(module), inner])) = term.as_callable() {
            (outer, term) = (self.program.module_scope(*module).for_goals(), inner);
        }
        outer
    }

    fn protection(&self, name: Atom, arity: usize) -> Diagnostic {
        let indicator = self.program.indicator(name, arity);
        if is_connective(name) {
            return Diagnostic::error("these goals belong to no rule").with_hint(
                "is there a full stop where the line before needs a comma, or a comma where a fact needs a full stop?",
            );
        }
        Diagnostic::warning(format!("{indicator} is built in and cannot be redefined, so this clause is ignored"))
            .with_hint("give your predicate another name or, if this is a goal, look before it for a stray full stop or a `: -`")
    }

    fn reject(&mut self, clause: &Clause, diagnostic: Diagnostic) -> Result<Option<PredicateId>, Stop> {
        self.loading.diagnostics.push(Diagnostic { place: clause.place(), ..diagnostic });
        Ok(None)
    }

    /// Before a run of clauses: takes the predicate over from an earlier text, and warns of a surprise.
    fn begin_clauses(&mut self, id: PredicateId, first: &Clause) {
        let source = self.open_text().source;
        let predicate = self.program.predicate(id);
        let (name, arity) = (predicate.name, predicate.arity);
        self.loading
            .diagnostics
            .extend(lost_meaning(name, arity).map(|lost| Diagnostic { place: first.place(), ..lost }));
        let is_continued = predicate.source == Some(source);
        let may_be_scattered = predicate.is_discontiguous || predicate.is_dynamic;
        let earlier = predicate.table.iter().next().filter(|_| !predicate.is_multifile);
        let earlier = earlier.map(|(_, entry)| self.program.place(entry));
        let replaced_data = predicate.rows().filter(|_| !is_continued && !predicate.is_multifile).cloned();
        self.program.change(id).source = Some(source);
        if let Some(rows) = replaced_data {
            self.program.change(id).is_packed = false;
            let indicator = self.program.indicator(name, arity);
            let warning = Diagnostic::warning(format!("this replaces the facts of {indicator} from {}", rows.origin()))
                .with_hint(format!("to keep both, declare `:- multifile {indicator}.` first"));
            self.loading.diagnostics.push(Diagnostic { place: first.place(), ..warning });
        }
        let Some(earlier) = earlier else { return };
        if !is_continued {
            self.program.erase_where(id, |_| true);
            self.tidy(id);
        } else if may_be_scattered
            || !self.open_text().warns_of_scattering
            || !self.open_text().reported.insert((name, arity))
        {
            return;
        }
        let indicator = self.program.indicator(name, arity);
        let origin = earlier.map_or("asserted earlier".to_owned(), |place| format!("at {place}"));
        let warning = if is_continued {
            Diagnostic::warning(format!("the clauses of {indicator} are not together; the first is {origin}"))
                .with_hint(format!("all of them are kept; if that is meant, declare `:- discontiguous {indicator}.`"))
        } else {
            Diagnostic::warning(format!("this replaces the definition of {indicator} {origin}"))
                .about(syntax::Topic::Redefinition(name))
                .with_hint(format!("to keep both, declare `:- multifile {indicator}.` first"))
        };
        self.loading.diagnostics.push(Diagnostic { place: first.place(), ..warning });
    }
}
