//! Finds the place in the user's code that a signal is to be blamed on.

use std::sync::Arc;

use super::run::unpack_header;
use super::{Machine, message};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{ANSWER, Address, Instruction};
use crate::engine::database::{Link, SourceGoal};
use crate::engine::signal::Cause;
use crate::engine::stop::{Effect, Exceeded, Exception, Limit, Stop};
use crate::syntax::{self, Diagnostic, Source, WriteOptions};
use crate::term::{Atom, Term};

/// How many callers are searched for one in the user's code.
const MAX_CALLERS: usize = 1000;
const MAX_GOAL_CHARACTERS: usize = 100;

/// Where a signal came from, noted before unwinding loses it.
#[derive(Default)]
pub(super) struct Origin {
    goal: Option<SourceGoal>,
    /// A variable of that goal that was unbound, or held an unbound variable.
    unbound: Option<(u32, Unbound)>,
}

#[derive(Clone, Copy)]
enum Unbound {
    Wholly,
    InPart,
}

pub(super) fn is_out_of_memory(ball: &Term) -> bool {
    let formal = message::formal(ball).and_then(Term::as_callable);
    matches!(formal, Some((kind, [Term::Atom(what)])) if (kind.name(), what.name()) == ("resource_error", "memory"))
}

impl Machine {
    pub(super) fn origin(&self, cause: &Cause) -> Origin {
        if let Some(goal) = self.goal_at(self.raised_at) {
            // After any other signal the registers may hold cells that the heap no longer has.
            let is_unbound = matches!(cause, Cause::Error(Term::Atom(kind)) if kind.name() == "instantiation_error");
            let unbound = is_unbound.then(|| self.unbound_variable(&goal.goal)).flatten();
            return Origin { unbound, goal: Some(goal.clone()) };
        }
        // The signal is from the library. A last call leaves no frame, so the nearest caller may not be the culprit.
        let caller = self.callers().take(MAX_CALLERS).find(|&site| self.goal_at(site).is_some());
        let calls_library = |&site: &Address| match self.program.code.instructions[site as usize] {
            Instruction::Call(id) => matches!(self.program.links[id.0 as usize], Link::Library(_) | Link::Call),
            _ => true,
        };
        let goal = caller.filter(calls_library).into_iter().chain([self.library_call]).chain(caller);
        Origin { goal: goal.filter_map(|site| self.goal_at(site)).next().cloned(), unbound: None }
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
                    arguments.iter().cloned().zip(self.registers.0).collect()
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
        match name.name().strip_prefix(super::answers::NUMBERED) {
            Some(original) => Some(self.program.indicator(Atom::new(original), arguments.len() - 1)),
            None => (name != Atom::QUERY).then(|| self.program.indicator(name, arguments.len())),
        }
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
        let predicate = self.predicate_of(origin).or_else(|| {
            let (name, arguments) = origin.goal.as_ref()?.goal.as_callable()?;
            self.program.defines(name, arguments.len()).then(|| self.program.indicator(name, arguments.len()))
        });
        let mut text = match limit {
            Limit::Inferences => format!("no end after {} inferences", self.limits().inferences.unwrap_or_default()),
            Limit::Time => "out of time".to_owned(),
            Limit::Memory => "resource error: out of memory".to_owned(),
        };
        if let Some(predicate) = &predicate {
            text += &format!(" in {predicate}");
        }
        let mut diagnostic = Self::diagnostic(text, origin);
        let is_deep = self.frame + self.choices.len() > 100_000;
        if limit != Limit::Time && is_deep {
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
