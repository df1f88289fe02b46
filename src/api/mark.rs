//! `mark`: other people's rules against these.
//!
//! ```text
//! let marking = Marking::new(&rules, &sources, &question, &queries, watcher)?;
//! let mark = marking.mark(Path::new("student.pl"), &limits);   // for each file, on any thread
//! ```

use std::path::Path;
use std::time::Duration;

use super::{Limits, Question, Rules, Session, Sources, Streams};
use crate::check::{Mark, Reference, Verdict};
use crate::engine::{Answers, Program, Stop};
use crate::files::folder_of;
use crate::problem::{Aim, Fault, Watcher};
use crate::search::default_memory;
use crate::syntax::{Clause, Diagnostic, WriteOptions, write_abridged};
use crate::term::{Atom, Term};

/// What one file may take unless the user says otherwise. Names that it makes up stay in memory, so that is modest.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const DEFAULT_MEMORY: usize = 1 << 30;
/// How much of an answer a mark shows, in characters.
const SHOWN: usize = 100;

pub(crate) struct Marking {
    reference: Reference,
    /// What each submission is loaded on top of: the data, and the files of `--with`.
    base: Rules,
    /// The text of the reference, which no submission may load in place of its own.
    solution: Option<String>,
    question: Question,
    queries: Vec<Expected>,
}

/// A goal, and the reference's first answer to it.
struct Expected {
    text: String,
    goal: Clause,
    /// Those that it calls and the reference defines. Ours must not stand in for them.
    predicates: Vec<(Atom, usize)>,
    answer: Option<Vec<Term>>,
}

impl Marking {
    /// `rules` are what `sources` gave.
    pub(crate) fn new(
        rules: &Rules,
        sources: &Sources,
        question: &Question,
        queries: &[String],
        watcher: &mut dyn Watcher,
    ) -> Result<Self, Fault> {
        let reference = Reference::new(rules.task(question, Aim::GoalIfAny)?, watcher);
        watcher.finish();
        let reference = reference?;
        let queries = queries.iter().map(|text| Expected::new(rules, text, &question.limits));
        let queries = queries.collect::<Result<Vec<_>, _>>()?;

        let shared = Sources { rules: None, input: None, ..sources.clone() };
        let load = |sources| Rules::empty(Streams::default()).extended(sources, &question.limits, &mut Vec::new());
        let mut base = load(&shared)?;
        // Files that hold part of the solution would make every submission right.
        let asked = reference.movers.iter().chain(queries.iter().flat_map(|query| &query.predicates));
        let data_alone = Sources { with: Vec::new(), ..shared.clone() };
        if asked.into_iter().any(|&(name, arity)| base.program.defines(name, arity)) {
            base = load(&data_alone)?;
        }
        let solution = rules.program.texts().next().map(|source| source.text().to_owned());
        let question = Question { from: Some(reference.start.clone()), to: reference.goal.clone(), ..question.clone() };
        Ok(Self { reference, base, solution, question, queries })
    }

    /// The numbers of states and moves that each file is compared on, and whether that is all of them.
    pub(crate) fn extent(&self) -> (u64, u64, bool) {
        let (states, moves) = self.reference.size();
        (states, moves, !self.reference.is_partial())
    }

    /// `limits` hold for all that the file does together. What it prints is dropped, and it has no input.
    pub(crate) fn mark(&self, file: &Path, limits: &Limits) -> Mark {
        let mut limits = limits.clone();
        if self.question.limits.budget().memory.is_none() {
            let share = limits.budget().memory.unwrap_or_else(default_memory);
            limits = limits.max_memory(share.min(DEFAULT_MEMORY));
        }
        let deadline = limits.budget().deadline.or_else(|| Limits::new().timeout(DEFAULT_TIMEOUT).budget().deadline);
        self.compare(file, limits.until(deadline)).unwrap_or_else(Mark::of_fault)
    }

    fn compare(&self, file: &Path, limits: Limits) -> Result<Mark, Fault> {
        let mut machine = self.base.machine();
        machine.confine(folder_of(file));
        let rules =
            self.base.with_program(machine.program()).extended(&Sources::file(file), &limits, &mut Vec::new())?;
        let mut consulted = rules.program.texts().skip(self.base.program.texts().count() + 1);
        if let Some(copied) = consulted.find(|source| Some(source.text()) == self.solution.as_deref()) {
            return Err(Diagnostic::error(format!("it loads the reference, {}", copied.name())).into());
        }
        let question = Question { limits, ..self.question.clone() };
        let mut mark = self.reference.compare(&mut rules.task(&question, Aim::Comparison)?);
        for query in &self.queries {
            match query.difference(&rules, &question.limits) {
                Ok(None) => {}
                Ok(difference) => mark.note(Verdict::Differs, difference),
                Err(fault) => {
                    let Mark { verdict, mut reason, .. } = Mark::of_fault(fault);
                    reason.iter_mut().for_each(|reason| reason.message += &format!(", for the query {}", query.text));
                    mark.note(verdict, reason);
                }
            }
        }
        Ok(mark)
    }
}

impl Expected {
    /// The reference may use our `path/2` and its kind, where it has none of its own.
    fn new(rules: &Rules, text: &str, limits: &Limits) -> Result<Self, Fault> {
        let mut quiet = rules.clone();
        quiet.streams = Streams::default();
        let mut session =
            Session::new(&quiet, &limits.clone().max_inferences(limits.inferences()), |_, _| Ok(String::new()));
        let query = session.read(text)?;
        let mut answer = None;
        session
            .solve(&query, |answers| {
                answer = Some(named_values(answers, &query.clause)?);
                Ok(false)
            })
            .map_err(|stop| match session.take_failure() {
                Some(_) => {
                    Diagnostic::error(format!("the reference's search for the query {text} did not finish")).into()
                }
                None => Fault::from(stop),
            })?;
        let called =
            query.clause.term.subterms().filter_map(Term::as_callable).map(|(name, parts)| (name, parts.len()));
        let predicates = called.filter(|&(name, arity)| rules.program.defines(name, arity)).collect();
        Ok(Self { text: text.trim().to_owned(), goal: query.clause, predicates, answer })
    }

    fn difference(&self, rules: &Rules, limits: &Limits) -> Result<Option<Diagnostic>, Fault> {
        if let Some((name, arity)) = self.predicates.iter().find(|&&(name, arity)| !rules.program.defines(name, arity))
        {
            return Err(Diagnostic::error(format!("it does not define {}/{arity}", name.name())).into());
        }
        let mut machine = rules.machine();
        machine.set_limits(limits.clone().max_inferences(limits.inferences()).for_query());
        let mut answers = machine.solve_written(self.goal.clone(), None);
        let answer = if answers.next()? { Some(named_values(&answers, &self.goal)?) } else { None };
        Ok((answer != self.answer).then(|| {
            let [given, wanted] =
                [&answer, &self.answer].map(|answer| self.in_words(answer.as_deref(), &rules.program));
            Diagnostic::error(format!("the query {} gives {given}, not {wanted}", self.text))
        }))
    }

    fn in_words(&self, answer: Option<&[Term]>, program: &Program) -> String {
        let Some(values) = answer else { return "false".into() };
        let names = self.goal.variable_names.iter().filter(|name| is_shown(name));
        let write = |value| write_abridged(value, program.operators(), WriteOptions::QUOTED, SHOWN);
        let bindings: Vec<_> =
            names.zip(values).map(|(name, value)| format!("{} = {}", name.name(), write(value))).collect();
        if bindings.is_empty() { "true".into() } else { bindings.join(", ") }
    }
}

fn is_shown(variable: &Atom) -> bool {
    !variable.name().starts_with('_')
}

/// The values of the goal's variables that do not start with `_`, with their own variables numbered in order.
fn named_values(answers: &Answers<'_>, goal: &Clause) -> Result<Vec<Term>, Stop> {
    let values = answers.terms()?.into_iter().zip(&goal.variable_names).filter(|(_, name)| is_shown(name));
    let mut variables = indexmap::IndexSet::new();
    let mut renumbered = |variable| Term::Variable(variables.insert_full(variable).0 as u32);
    Ok(values.map(|(value, _)| value.replace_variables(&mut renumbered)).collect())
}
