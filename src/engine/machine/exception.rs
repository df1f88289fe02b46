//! Running a goal past the exceptions that it catches.

use super::report::Origin;
use super::{Machine, Resume};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{Address, FAIL};
use crate::engine::database::Scope;
use crate::engine::signal::{self, Cause, Signal, Step};
use crate::engine::stop::Stop;
use crate::term::{Atom, Term};

/// Goals from Rust nest on the Rust stack: directives that consult, and cleanup handlers.
const MAX_DEPTH: usize = 64;

impl Machine {
    /// Runs from `start` to the next answer.
    #[inline]
    pub(super) fn solve_from(&mut self, start: Step<Address>) -> Result<bool, Stop> {
        let mut outcome = start.and_then(|address| self.run(address));
        loop {
            match outcome {
                Ok(answered) => return Ok(answered),
                Err(signal) => outcome = self.recover(*signal).map(|address| self.run(address))?,
            }
        }
    }

    /// Unwinds to the `catch/3` that takes a signal, and returns the address to go on from.
    #[cold]
    fn recover(&mut self, cause: Cause) -> Result<Address, Stop> {
        if matches!(cause, Cause::Watch) {
            self.callee = None;
            return Ok(self.continuation);
        }
        let origin = self.origin(&cause);
        let thrown = match cause {
            Cause::Error(formal) => Ok(self.error_term(formal)),
            Cause::Throw(ball) => Ok(ball),
            Cause::Limit(limit) => Err(self.report_limit(limit, &origin)),
            Cause::Effect => Err(self.report_effect(&origin)),
            Cause::Stop(stop) => Err(stop),
            Cause::Watch => unreachable!("it is handled above"),
        };
        self.callee = None;
        let ball = thrown?;
        // Tables may be what has filled the memory.
        self.tables.is_stale |= super::report::is_out_of_memory(&ball);
        for level in (self.base_level..self.choices.len()).rev() {
            let choice = self.choices[level];
            let is_running = || self.heap.resolve(self.saved[choice.saved as usize + 1]).is(Tag::Reference);
            if !matches!(choice.resume, Resume::Catch) || !is_running() {
                continue;
            }
            // The first exception wins over any from a cleanup handler.
            while self.cut(level + 1).is_err() {}
            self.close_scopes(level + 1);
            self.restore();
            self.heap.scanned = self.heap.trail.len();
            let copy = self.heap.build(&ball);
            if self.heap.unify(self.registers[0], copy) {
                self.heap.unify(self.registers[1], Cell::TRUE);
                self.pop_choice();
                if super::report::is_out_of_memory(&ball) {
                    self.release_memory();
                }
                return Ok(self.continuation);
            }
        }
        Err(self.report_exception(ball, &origin))
    }

    /// The stop for a signal that arose outside any goal.
    #[cold]
    pub(in crate::engine) fn stop_for(&self, cause: Cause) -> Stop {
        let origin = Origin::default();
        match cause {
            Cause::Error(formal) => self.report_exception(self.error_term(formal), &origin),
            Cause::Throw(ball) => self.report_exception(ball, &origin),
            Cause::Limit(limit) => self.report_limit(limit, &origin),
            Cause::Effect => self.report_effect(&origin),
            Cause::Stop(stop) => stop,
            Cause::Watch => unreachable!("only a running built-in makes an attributed variable"),
        }
    }

    fn error_term(&self, formal: Term) -> Term {
        Term::compound(Atom::new("error"), [formal, self.context()])
    }

    /// The second argument of an error term.
    fn context(&self) -> Term {
        // Heap addresses number the culprit's variables, and no variable lives at address 0.
        let unknown = Term::Variable(0);
        let callee = self.callee.map(|id| self.program.predicate(id));
        let culprit = callee.filter(|predicate| !predicate.name.name().ends_with('_')).map_or(
            Term::Variable(u32::MAX),
            |predicate| {
                Term::compound(Atom::COLON, [Term::atom("system"), signal::indicator(predicate.name, predicate.arity)])
            },
        );
        Term::compound(Atom::new("context"), [culprit, unknown])
    }

    pub(super) fn check_depth(&self) -> Step<()> {
        if self.depth > MAX_DEPTH { Err(signal::error("resource_error", &["nesting"], None)) } else { Ok(()) }
    }

    /// Runs a goal once, in the middle of another, which sees its bindings only if it `keeps` them.
    pub(super) fn prove(&mut self, goal: Cell, keeps: bool) -> Step {
        self.check_depth()?;
        let registers = self.registers.clone();
        let barrier = self.push_barrier(0);
        self.registers[0] = goal;
        self.entry_level = self.choices.len();
        let call = self.program.identify(Scope::User, Atom::CALL, 1);
        let start = self.enter_slowly(call, FAIL);
        let mut outcome = self.solve_from(start).map_err(Signal::from);
        if keeps && matches!(outcome, Ok(true)) {
            outcome = self.commit_barrier(barrier).map(|()| true);
        } else {
            self.pop_barrier(barrier);
        }
        self.registers = registers;
        outcome
    }
}
