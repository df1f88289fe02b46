//! What a search is asked, and the task that loaded rules make of it.

use super::{Limits, Rules};
use crate::engine::Machine;
use crate::problem::conventions::{Conventions, NEXT, ROLES, STATE};
use crate::problem::{Aim, Fault, Request, Task, Tier, read_state};
use crate::syntax::{Diagnostic, Place, Source, read_term_from};
use crate::term::Term;

/// What every command on rules is asked. Whatever is left out comes from the rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Question {
    pub(crate) from: Option<Term>,
    /// Whether, without `from`, every answer of `start/1` is a start.
    pub(crate) all_starts: bool,
    pub(crate) to: Option<Term>,
    /// A goal over `From`, `To`, and perhaps `Action` and `Cost`.
    pub(crate) moves: Option<String>,
    pub(crate) tier: Tier,
    pub(crate) limits: Limits,
}

impl Rules {
    /// A task on a fresh machine, whose time runs from now.
    pub(crate) fn task(&self, question: &Question, aim: Aim) -> Result<Task, Fault> {
        let request = Request {
            from: question.from.clone(),
            all_starts: question.all_starts,
            to: question.to.clone(),
            aim,
            moves: question.moves.clone(),
            heuristic: self.heuristic,
            budget: question.limits.budget(),
            inferences: Some(question.limits.inferences()),
            tier: question.tier,
            models: self.models.clone(),
        };
        Task::new(self.machine(), &request)
    }

    /// `question` with FROM and TO as a user typed them.
    pub(crate) fn between(&self, from: Option<&str>, to: Option<&str>, question: Question) -> Result<Question, Fault> {
        let read = |role, text: &str, is_pattern| match self.program.data_atom(text.trim()) {
            Some(atom) => Ok(Term::Atom(atom)),
            None => read_state(role, text, is_pattern, self.operators()),
        };
        Ok(Question {
            from: from.map(|text| read("FROM", text, false)).transpose()?,
            to: to.map(|text| read("TO", text, true)).transpose()?,
            ..question
        })
    }

    /// Whether `text` stands for an atom of the loaded data.
    pub(crate) fn is_data_atom(&self, text: &str) -> bool {
        self.program.data_atom(text).is_some()
    }

    /// The name in the loaded data that `text` may be a slip for.
    pub(crate) fn misspelt_name(&self, text: &str) -> Option<&'static str> {
        self.program.misspelt_data_atom(text.trim()).map(|meant| meant.name())
    }

    /// Where the first move from a typed state leads, if a brief look that prints nothing can tell.
    pub(crate) fn first_move(&self, from: &str, moves: Option<&str>) -> Option<Term> {
        const INFERENCES: u64 = 1_000_000;
        let from = self.between(Some(from), None, Question::default()).ok()?.from?;
        let moves = Conventions::of_moves(&self.program, moves, None).ok()?.moves;
        let mut machine = Machine::new(&self.program);
        machine.set_limits(Limits::new().max_inferences(INFERENCES).for_query());
        let goal = machine.prepare(&moves, &[STATE], &[NEXT]);
        let state = machine.intern(&from)?;
        let mut answers = machine.call(goal, &[state]);
        answers.next().ok()?.then(|| answers.term(0).ok())?
    }

    /// Fails as every task would where there are no moves.
    pub(crate) fn require_moves(&self, goal: Option<&str>) -> Result<(), Fault> {
        Conventions::of_moves(&self.program, goal, None).map(drop)
    }

    /// A warning for `--move 'arc(From,To,Km)'`, which would silently count moves in place of kilometres.
    pub(crate) fn ignored_variable(&self, goal: &str) -> Option<Diagnostic> {
        let source = Source::new("--move", goal);
        let singletons = read_term_from(source.clone(), self.operators()).ok()?.singletons;
        let (name, span) = singletons.into_iter().find(|(name, _)| !ROLES.contains(&name.name()))?;
        let warning = Diagnostic::warning(format!("`{}` is ignored", name.name())).at(Place::new(&source, span));
        Some(warning.with_hint("the search reads From, To, Action and Cost; write `_` for anything else"))
    }
}

impl Question {
    /// A warning where `task`, which was made of this question, leaves out a second answer of `start/1`.
    /// `option` is how the front end asks for them all.
    pub(crate) fn ignored_start(&self, task: &Task, option: &str) -> Option<Diagnostic> {
        let second = (self.from.is_none() && !self.all_starts).then(|| task.second_start())??;
        let [first, second] = [&task.start, &second].map(|start| task.abridge(start));
        let warning =
            Diagnostic::warning(format!("start/1 also gives {second}, but the search starts from {first} alone"));
        Some(warning.with_hint(format!("{option} searches from all of them at once")))
    }
}
