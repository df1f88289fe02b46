//! Finds the place in the user's code that a signal is to be blamed on.

use std::sync::Arc;

use super::run::unpack_header;
use super::{Machine, message};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{ANSWER, Address, Instruction};
use crate::engine::database::{Link, Scope, SourceGoal};
use crate::engine::signal::Cause;
use crate::engine::stop::{Effect, Exceeded, Exception, Limit, Stop};
use crate::syntax::{self, Diagnostic, Place, Source, WriteOptions};
use crate::term::{Atom, Term};

/// How many callers are searched for one in the user's code.
const MAX_CALLERS: usize = 1000;
/// A goal that stands this often among them is a recursion that has run away.
const MANY_CALLERS: usize = 50;
/// So is a table that has this many answers and is still being filled.
const MANY_ANSWERS: usize = 1000;
const MAX_GOAL_CHARACTERS: usize = 100;

/// Where a signal came from, noted before unwinding loses it.
#[derive(Default)]
pub(super) struct Origin {
    goal: Option<SourceGoal>,
    /// A variable of that goal that was unbound, or held an unbound variable.
    unbound: Option<(u32, Unbound)>,
    is_growing_table: bool,
}

#[derive(Clone, Copy)]
enum Unbound {
    Wholly,
    InPart,
}

pub(super) fn is_out_of_memory(ball: &Term) -> bool {
    message::formal(ball).is_some_and(is_memory_error)
}

fn is_memory_error(formal: &Term) -> bool {
    let parts = formal.as_callable();
    matches!(parts, Some((kind, [Term::Atom(what)])) if (kind.name(), what.name()) == ("resource_error", "memory"))
}

/// The goal by which the clause of `running` calls its own predicate.
fn recursive_call(running: &SourceGoal) -> Option<SourceGoal> {
    let predicate = |term: &Term| term.as_callable().map(|(name, arguments)| (name, arguments.len()));
    let clause = &running.clause;
    let goal = syntax::goals(&clause.body).find(|goal| predicate(goal) == predicate(&clause.head))?;
    Some(SourceGoal { clause: Arc::clone(clause), goal: goal.clone() })
}

impl Machine {
    pub(super) fn origin(&self, cause: &Cause) -> Origin {
        match cause {
            Cause::Limit(_) => self.runaway_origin(),
            Cause::Error(formal) if is_memory_error(formal) => self.runaway_origin(),
            // After any other signal the registers may hold cells that the heap no longer has.
            Cause::Error(Term::Atom(kind)) => self.nearest_origin(kind.name() == "instantiation_error"),
            _ => self.nearest_origin(false),
        }
    }

    /// A limit is met in whichever helper happens to be running, but it is the recursion round it that is to blame.
    pub(super) fn runaway_origin(&self) -> Origin {
        let callers: Vec<Address> = self.callers().take(MAX_CALLERS).collect();
        let own: Vec<_> = callers.into_iter().filter_map(|site| Some((site, self.goal_at(site)?))).collect();
        let repeats = |site: Address| own.iter().filter(|other| other.0 == site).count();
        let piled_up =
            own.iter().rev().find(|(site, _)| repeats(*site) >= MANY_CALLERS).map(|(_, goal)| (*goal).clone());
        // A last call leaves no frame, so a loop of them shows only by its clause, while that calls something else.
        let looping = || {
            let running = own.iter().rev().map(|(_, goal)| *goal).chain(self.goal_at(self.raised_at));
            running.filter_map(recursive_call).next()
        };
        let growing = if piled_up.is_none() { self.growing_table() } else { None };
        let is_growing_table = growing.is_some();
        match piled_up.or(growing).or_else(looping) {
            Some(goal) => Origin { goal: Some(goal), unbound: None, is_growing_table },
            None => self.nearest_origin(false),
        }
    }

    /// A goal in the clauses of the unfinished table that has most answers, where those are many.
    fn growing_table(&self) -> Option<SourceGoal> {
        let unfinished = self.tables.incomplete.iter().map(|&table| &self.tables.tables[table as usize]);
        let table = unfinished.max_by_key(|table| table.answers.len())?;
        let tabled = self.program.predicate(table.predicate);
        let is_own = |source: &&SourceGoal| {
            let head = source.clause.head.as_callable();
            head.is_some_and(|(name, arguments)| (name, arguments.len()) == (tabled.name, tabled.arity))
        };
        let own = || self.program.code.goals.iter().filter(is_own);
        let goal = || own().find_map(recursive_call).or_else(|| own().next().cloned());
        (table.answers.len() >= MANY_ANSWERS).then(goal)?
    }

    fn nearest_origin(&self, is_unbound: bool) -> Origin {
        if let Some(goal) = self.goal_at(self.raised_at) {
            let unbound = is_unbound.then(|| self.unbound_variable(&goal.goal)).flatten();
            return Origin { unbound, goal: Some(goal.clone()), ..Origin::default() };
        }
        // The signal is from the library. A last call leaves no frame, so the nearest caller may not be the culprit.
        let caller = self.callers().take(MAX_CALLERS).find(|&site| self.goal_at(site).is_some());
        let calls_library = |&site: &Address| match self.program.code.instructions[site as usize] {
            Instruction::Call(id) => {
                matches!(self.program.links[id.0 as usize], Link::Library(_) | Link::Qualified(..) | Link::Call)
            }
            _ => true,
        };
        let goal = caller.filter(calls_library).into_iter().chain([self.library_call]).chain(caller);
        Origin { goal: goal.filter_map(|site| self.goal_at(site)).next().cloned(), ..Origin::default() }
    }

    /// The text of the user's code that most recently called the library.
    pub(in crate::engine) fn calling_source(&self) -> Option<Arc<Source>> {
        Some(self.goal_at(self.library_call)?.clause.place()?.source)
    }

    /// The instructions that the running predicates return to, innermost first.
    fn callers(&self) -> impl Iterator<Item = Address> {
        let is_open = |&(frame, continuation): &(usize, Address)| continuation != ANSWER && frame > 0;
        let frames =
            std::iter::successors(Some((self.frame, self.continuation)).filter(is_open), move |&(frame, _)| {
                Some(unpack_header(self.stack[frame - 1])).filter(is_open)
            });
        frames.map(|(_, continuation)| continuation - 1)
    }

    fn goal_at(&self, address: Address) -> Option<&SourceGoal> {
        let code = &self.program.code;
        code.sites.get(address as usize)?.goal.map(|goal| &code.goals[goal as usize])
    }

    fn unbound_variable(&self, goal: &Term) -> Option<(u32, Unbound)> {
        let instruction = self.program.code.instructions[self.raised_at as usize];
        let mut pending: Vec<(Term, Cell)> = match (instruction, goal.as_callable()) {
            (Instruction::Call(id) | Instruction::Execute(id), callable) => match callable {
                // Only a built-in that was called directly still has these arguments in the registers.
                Some((name, arguments)) if self.callee == Some(id) && self.program.predicate(id).name == name => {
                    // These two build their first argument where it is unbound, so the fault lies in the others.
                    let built = usize::from(matches!(name.name(), "=.." | "functor"));
                    arguments.iter().cloned().zip(self.registers.0).skip(built).collect()
                }
                None if self.callee.is_none() => vec![(goal.clone(), self.registers[0])],
                _ => Vec::new(),
            },
            _ => {
                let variables = self.program.code.sites[self.raised_at as usize].operands;
                let operands = variables.into_iter().zip(instruction.operands());
                operands
                    .filter_map(|(variable, from)| Some((Term::Variable(variable?.into()), self.registers[from?])))
                    .collect()
            }
        };
        pending.reverse();
        while let Some((written, cell)) = pending.pop() {
            let cell = self.heap.resolve(cell);
            match (&written, written.as_callable().zip(self.heap.as_callable(cell))) {
                (&Term::Variable(variable), _) if cell.is(Tag::Reference) => return Some((variable, Unbound::Wholly)),
                (&Term::Variable(variable), _) if !self.heap.is_ground(cell) => {
                    return Some((variable, Unbound::InPart));
                }
                (_, Some(((_, arguments), (_, addresses)))) => {
                    pending
                        .extend(arguments.iter().cloned().zip(addresses.map(|address| self.heap.cells[address])).rev());
                }
                _ => {}
            }
        }
        None
    }

    /// The predicate whose clause holds the goal; `None` for a query or directive.
    fn predicate_of(&self, origin: &Origin) -> Option<String> {
        let (name, arguments) = origin.goal.as_ref()?.clause.head.as_callable()?;
        (name != Atom::QUERY).then(|| self.own_indicator(name, arguments.len()))
    }

    /// A predicate as the user knows it, which is not as a numbered copy.
    fn own_indicator(&self, name: Atom, arity: usize) -> String {
        match name.name().strip_prefix(super::answers::NUMBERED) {
            Some(original) => self.program.indicator(Atom::new(original), arity - 1),
            None => self.program.indicator(name, arity),
        }
    }

    /// The user's predicate that has met a limit, and the goal at which it did.
    pub(super) fn culprit(&self, origin: &Origin) -> Option<(String, Option<Place>)> {
        let called = || {
            let (name, arguments) = origin.goal.as_ref()?.goal.as_callable()?;
            self.program.defines(name, arguments.len()).then(|| self.own_indicator(name, arguments.len()))
        };
        // An interpreted clause has no goals that a signal could come from.
        let interpreted = || {
            let predicate = self.program.predicate(self.interpreted?);
            (predicate.scope != Scope::Library).then(|| self.own_indicator(predicate.name, predicate.arity))
        };
        let predicate = self.predicate_of(origin).or_else(interpreted).or_else(called)?;
        Some((predicate, Self::diagnostic(String::new(), origin).place))
    }

    fn diagnostic(message: String, origin: &Origin) -> Diagnostic {
        let place = origin.goal.as_ref().and_then(|source| source.clause.goal_place(&source.goal));
        Diagnostic { place, ..Diagnostic::error(message) }
    }

    pub(super) fn report_exception(&self, ball: Term, origin: &Origin) -> Stop {
        if is_out_of_memory(&ball) {
            return self.report_limit(Limit::Memory, origin);
        }
        let (mut text, hint) = message::describe(&self.program, &ball);
        if let Some(SourceGoal { clause, goal }) = &origin.goal {
            if let Some((variable, extent)) = origin.unbound
                && let Some(name) = clause.variable_name(variable)
            {
                text = match extent {
                    Unbound::Wholly => format!("instantiation error: {name} is unbound"),
                    Unbound::InPart => format!("instantiation error: {name} holds an unbound variable"),
                };
            }
            // Without names the goal would read as `_0 is _1+1`.
            if clause.variable_names.len() >= clause.variable_count as usize && !message::is_about_unknown(&ball) {
                let options = WriteOptions { variable_names: &clause.variable_names, ..WriteOptions::QUOTED };
                text += &format!(
                    ", in `{}`",
                    syntax::write_abridged(goal, &self.program.operators, options, MAX_GOAL_CHARACTERS)
                );
            }
        }
        Stop::Exception(Box::new(Exception { ball, diagnostic: Diagnostic { hint, ..Self::diagnostic(text, origin) } }))
    }

    pub(super) fn report_limit(&self, limit: Limit, origin: &Origin) -> Stop {
        let allowance = self.limits().inferences.unwrap_or_default();
        let mut text = match limit {
            Limit::Inferences if self.is_out_of_inferences() => format!("no end after {allowance} inferences"),
            Limit::Inferences => format!("no end after the work of {allowance} inferences"),
            Limit::Time => "out of time".to_owned(),
            Limit::Memory => "resource error: out of memory".to_owned(),
        };
        if let Some((predicate, _)) = self.culprit(origin) {
            text += &format!(" in {predicate}");
        }
        let mut diagnostic = Self::diagnostic(text, origin);
        let is_deep = self.callers().nth(MAX_CALLERS).is_some() || self.choices.len() > 100_000;
        if origin.is_growing_table {
            let hint = "its table keeps growing: does a count, a cost or a path go round a cycle, with no bound and \
                        no mode such as `min`?";
            diagnostic.hint = Some(hint.to_owned());
        } else if limit != Limit::Time && is_deep {
            diagnostic.hint =
                Some("the recursion is very deep: does a rule call itself first, or go round a cycle?".to_owned());
        }
        Stop::Limit(Box::new(Exceeded { limit, diagnostic }))
    }

    pub(super) fn report_effect(&self, origin: &Origin) -> Stop {
        let callee = self.callee.map(|id| self.program.predicate(id)).map(|callee| (callee.name, callee.arity));
        let written = origin.goal.as_ref().and_then(|source| source.goal.as_callable());
        let (name, arity) = (callee.filter(|(name, _)| !name.name().ends_with('_')))
            .or(written.map(|(name, arguments)| (name, arguments.len())))
            .unwrap_or((Atom::CALL, 1));
        let goal = self.program.indicator(name, arity);
        let diagnostic = Self::diagnostic(format!("{goal} has an effect, or a result that can vary"), origin);
        Stop::Effect(Box::new(Effect { goal, diagnostic }))
    }
}
