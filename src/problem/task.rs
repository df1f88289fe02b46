//! One search problem: a machine, a start, and the conventions that the tiers run.

use std::time::Duration;

use web_time::Instant;

use super::conventions::{Conventions, ESTIMATE, Heuristic, STATE, own};
use super::route::MadeMoves;
use super::solve::derive_heuristic;
use super::starts::own_starts;
use super::{Board, Fault, Models};
use crate::engine::{Limits, Machine, Stop};
use crate::search::{Budget, default_memory};
use crate::syntax::{Diagnostic, Operators, Place, Source, WriteOptions, read_term_from, write_abridged, write_term};
use crate::term::{Atom, Term};

/// The work that one call of the rules may do unless told otherwise: a few seconds' worth.
pub(crate) const DEFAULT_INFERENCES: u64 = 50_000_000;
/// The work that a directive may do, which may be to build tables.
pub(crate) const LOADING_INFERENCES: u64 = 10 * DEFAULT_INFERENCES;
/// The time that showing a result may take, however little was left when it was found.
const GRACE: Duration = Duration::from_secs(1);
/// How much of a state a message shows, in characters.
const ABRIDGED_LENGTH: usize = 100;
/// The work allowed for listing the answers of `goal/1`, which may be a test that never ends on a variable.
const INFERENCES_FOR_GOALS: u64 = 2_000_000;

/// Where the rules run. The results are the same on every tier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tier {
    /// In the Prolog engine for a small search, and as machine code for a larger one where the rules compile.
    #[default]
    Auto,
    /// In the Prolog engine.
    Engine,
    /// As machine code, however small the search. It is an error where the moves of the start do not compile.
    Native,
}

/// Whether a search has a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Aim {
    #[default]
    Goal,
    GoalIfAny,
    /// The same for rules that are held against others, whose board may be laid out in another way.
    Comparison,
    /// Every reachable state, with no goal test and no heuristic.
    Everything,
}

/// What the user asks for. Whatever is left out comes from the rules.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) from: Option<Term>,
    /// Whether, without `from`, every answer of `start/1` is a start.
    pub(crate) all_starts: bool,
    pub(crate) to: Option<Term>,
    pub(crate) aim: Aim,
    /// A goal over `From`, `To`, and perhaps `Action` and `Cost`.
    pub(crate) moves: Option<String>,
    pub(crate) heuristic: Heuristic,
    pub(crate) budget: Budget,
    pub(crate) inferences: Option<u64>,
    pub(crate) tier: Tier,
    /// Those that earlier searches of the same rules have left.
    pub(crate) models: Models,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            from: None,
            all_starts: false,
            to: None,
            aim: Aim::Goal,
            moves: None,
            heuristic: Heuristic::Own,
            budget: Budget::default(),
            inferences: Some(DEFAULT_INFERENCES),
            tier: Tier::Auto,
            models: Models::default(),
        }
    }
}

pub(crate) struct Task {
    pub(crate) machine: Machine,
    pub(crate) start: Term,
    /// Where a path may also begin. Each differs from `start` and from the others.
    pub(crate) other_starts: Vec<Term>,
    pub(crate) conventions: Conventions,
    pub(crate) budget: Budget,
    pub(crate) tier: Tier,
    pub(super) models: Models,
    pub(crate) board: Option<Board>,
    /// Where the engine was when it met the limit that stopped the search.
    pub(crate) exceeded: Option<Diagnostic>,
    /// The moves that the engine has made, where asking for them again could repeat an effect.
    pub(super) made: Option<MadeMoves>,
}

impl Task {
    pub(crate) fn new(mut machine: Machine, request: &Request) -> Result<Self, Fault> {
        machine.set_limits(engine_limits(&request.budget, request.inferences));
        let to = request.to.as_ref().map(|to| spelled_out(&mut machine, to)).transpose()?;
        let starts = match &request.from {
            Some(start) => Ok((spelled_out(&mut machine, start)?, Vec::new())),
            None => own_starts(&mut machine, request.all_starts),
        };
        let start = starts.as_ref().ok().map(|(start, _)| start);
        let mut conventions = Conventions::of_moves(machine.program(), request.moves.as_deref(), start)?;
        let (start, other_starts) = starts?;
        if request.aim != Aim::Everything {
            conventions.aim(machine.program(), to.as_ref());
            conventions.heuristic_predicate = request.heuristic.predicate(machine.program());
        }
        if request.aim == Aim::Goal && conventions.goal_test.is_none() {
            return Err(missing("TO", "goal").into());
        }
        let board = if request.aim == Aim::Comparison { None } else { Board::of(&mut machine)? };
        let (budget, tier, models) = (request.budget.clone(), request.tier, request.models.clone());
        let mut task = Self { other_starts, budget, tier, models, board, ..Self::bare(machine, start, conventions) };
        task.check_ends()?;
        if request.aim != Aim::Everything && matches!(request.heuristic, Heuristic::Derived) {
            derive_heuristic(&mut task)?;
        }
        if task.estimate_goal(None).is_some() {
            let takes_goal = matches!(task.conventions.heuristic_predicate, Some((_, 3)));
            let goal = if takes_goal && to.is_none() { task.only_goal()? } else { to };
            task.conventions.heuristic = task.estimate_goal(goal.as_ref());
            if matches!(request.heuristic, Heuristic::Own | Heuristic::Named(_)) {
                task.settle_heuristic_arity();
            }
        }
        Ok(task)
    }

    /// Takes `h/2` in place of an `h/3` that gives no number for the start, and so is some other predicate.
    fn settle_heuristic_arity(&mut self) {
        let Some((name, 3)) = self.conventions.heuristic_predicate else { return };
        let Some(shorter) = own(self.machine.program(), name.name(), &[STATE, ESTIMATE]) else { return };
        let mut machine = Machine::new(self.machine.program());
        machine.set_limits(engine_limits(&self.budget, Some(INFERENCES_FOR_GOALS)));
        let mut estimates = |call: &Term| {
            let at_start = call
                .replace_variables(|number| if number == STATE { self.start.clone() } else { Term::Variable(number) });
            let mut answers = machine.solve(&at_start);
            matches!(answers.next(), Ok(true)) && answers.number(ESTIMATE as usize).is_some()
        };
        if !self.conventions.heuristic.as_ref().is_some_and(&mut estimates) && estimates(&shorter) {
            (self.conventions.heuristic, self.conventions.heuristic_predicate) = (Some(shorter), Some((name, 2)));
        }
    }

    /// A task that only runs `conventions` in the engine, under the limits that `machine` has.
    pub(super) fn bare(machine: Machine, start: Term, conventions: Conventions) -> Self {
        let (other_starts, budget, models) = Default::default();
        let tier = Tier::Engine;
        Self {
            machine,
            start,
            other_starts,
            conventions,
            budget,
            tier,
            models,
            board: None,
            exceeded: None,
            made: None,
        }
    }

    pub(crate) fn starts(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.start).chain(&self.other_starts)
    }

    /// The heuristic's goal towards `goal`, which stays unbound where it is `None`.
    pub(crate) fn estimate_goal(&self, goal: Option<&Term>) -> Option<Term> {
        self.conventions.estimate_goal(self.machine.program(), goal)
    }

    /// The row and column of `state`, where there is a board and the state is on it.
    pub(crate) fn square(&mut self, state: &Term) -> Result<Option<(u64, u64)>, Fault> {
        self.board.map_or(Ok(None), |board| board.square(&mut self.machine, state))
    }

    /// Lets the engine work a little past the deadline, to show a result that was found in time.
    pub(crate) fn lift_deadline(&mut self) {
        let deadline = self.budget.deadline.map(|deadline| deadline.max(Instant::now() + GRACE));
        self.machine.set_limits(Limits { deadline, ..self.machine.limits().clone() });
    }

    pub(crate) fn operators(&self) -> &Operators {
        self.machine.program().operators()
    }

    /// As `writeq` writes it.
    pub(crate) fn write(&self, term: &Term) -> String {
        write_term(term, self.operators(), WriteOptions::QUOTED)
    }

    /// For a message: cut short, and with `_` for each variable.
    pub(crate) fn abridge(&self, term: &Term) -> String {
        // No more variables than this can be shown, and they are numbered in the order that they appear.
        let variable_names = &[Atom::new("_"); ABRIDGED_LENGTH];
        write_abridged(term, self.operators(), WriteOptions { variable_names, ..WriteOptions::QUOTED }, ABRIDGED_LENGTH)
    }

    fn check_ends(&mut self) -> Result<(), Fault> {
        if let Some(open) = self.starts().find(|start| !start.is_ground()) {
            let message = format!("the start, {}, holds a variable", self.abridge(open));
            return Err(Diagnostic::error(message).with_hint("only the goal may be a pattern").into());
        }
        let Some(Board { rows, columns }) = self.board else { return Ok(()) };
        for end in self.starts().chain(&self.conventions.goal_state).cloned().collect::<Vec<_>>() {
            if self.square(&end)?.is_none() {
                return Err(Diagnostic::error(format!("{} is not on the board", self.abridge(&end)))
                    .with_hint(format!(
                        "square/3 gives it no row and column within {rows}x{columns}, as integers counted from 0"
                    ))
                    .into());
            }
        }
        Ok(())
    }

    /// The answer of `goal/1`, where it has exactly one. A test that needs its argument has none to give.
    pub(crate) fn only_goal(&mut self) -> Result<Option<Term>, Fault> {
        let Some(goal) = own(self.machine.program(), "goal", &[0]) else { return Ok(None) };
        let mut machine = Machine::new(self.machine.program());
        machine.set_limits(engine_limits(&self.budget, Some(INFERENCES_FOR_GOALS)));
        let mut answers = machine.solve(&goal);
        let mut only = || {
            let first = if answers.next()? { Some(answers.term(0)?) } else { None };
            Ok(if first.is_some() && answers.next()? { None } else { first })
        };
        match only() {
            Err(Stop::Interrupted) => Err(Stop::Interrupted.into()),
            only => Ok(only.unwrap_or(None)),
        }
    }
}

/// The state that `shorthand_state/2` gives for a FROM or TO, or else the term itself.
fn spelled_out(machine: &mut Machine, given: &Term) -> Result<Term, Fault> {
    let name = Atom::new("shorthand_state");
    if !machine.program().defines(name, 2) || !given.is_ground() {
        return Ok(given.clone());
    }
    let mut answers = machine.solve(&Term::compound(name, [given.clone(), Term::Variable(0)]));
    Ok(if answers.next()? { answers.term(0)? } else { given.clone() })
}

/// The engine's share of a search's limits.
pub(crate) fn engine_limits(budget: &Budget, inferences: Option<u64>) -> Limits {
    let memory = budget.memory.unwrap_or_else(default_memory);
    Limits { inferences, deadline: budget.deadline, memory, interrupt: budget.interrupt.clone() }
}

/// Reads the argument that usage calls `name`. Variables are allowed only in a `pattern`.
pub(crate) fn read_state(name: &str, text: &str, pattern: bool, operators: &Operators) -> Result<Term, Diagnostic> {
    let source = Source::new(name, text.trim());
    let quoting =
        |what, atom: &str| format!("a name with {what} needs quotes, and the shell takes one pair: \"'{atom}'\"");
    let clause = read_term_from(source.clone(), operators).map_err(|error| {
        let text = text.trim();
        let is_words = text.starts_with(char::is_alphabetic)
            && text.contains(' ')
            && text.chars().all(|c| c.is_alphanumeric() || c == ' ');
        if is_words { error.with_hint(quoting("a space", text)) } else { error }
    })?;
    // A name alone would match every state, and is far more likely a name with a capital letter.
    let is_capitalised = matches!(clause.term, Term::Variable(_)) && !clause.variable_names[0].name().starts_with('_');
    match clause.variable_names.first().map(|name| name.name()) {
        Some(variable) if !pattern || is_capitalised => {
            let hint = if variable.starts_with('_') {
                "only TO may be a pattern".into()
            } else {
                quoting("a capital letter", variable)
            };
            Err(Diagnostic::error(format!("{name} must be a state, but `{variable}` is a variable"))
                .at(Place::new(&source, clause.span))
                .with_hint(hint))
        }
        _ => Ok(clause.term),
    }
}

pub(super) fn missing(argument: &str, predicate: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "there is no {predicate}: {argument} was not given, and the rules define no {predicate}/1"
    ))
    .with_hint(format!("give {argument}, or add a fact `{predicate}(State).` to the rules"))
}
