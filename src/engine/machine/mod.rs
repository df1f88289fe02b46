//! The Prolog machine: its state, and what it does with a compiled program.

mod answers;
mod call;
mod choice;
mod collect;
mod debugger;
mod evaluate;
mod exception;
mod globals;
mod inputs;
mod limits;
mod message;
mod report;
mod rows;
mod run;
mod streams;
mod tables;
mod tabling;
mod waiting;

use std::ops::{Index, IndexMut};

pub(crate) use answers::{Answers, Prepared};
pub(super) use choice::{Purpose, Resume};
pub(crate) use debugger::Command;
pub(super) use debugger::Port;
pub(super) use evaluate::is_evaluable_constant;
pub(crate) use limits::Limits;
pub(super) use limits::{cpu_seconds, epoch_seconds, wall_seconds};
pub(super) use streams::{Stream, advance_column};

use super::cell::Cell;
use super::compile::{ANSWER, Address, FAIL, REGISTERS, Register};
use super::database::{Foreign, Link, PredicateId, Program, Scope};
use super::heap::{GroundTerms, Heap};
use super::load::Loading;
use crate::term::Atom;
use choice::Choice;
use debugger::Debugger;
use globals::LiveGlobals;
use limits::Meter;
use streams::Streams;
use tables::Tables;

/// Indexed by a byte, which needs no bounds check.
#[derive(Clone)]
pub(super) struct Registers(pub(super) [Cell; REGISTERS]);

impl Index<Register> for Registers {
    type Output = Cell;

    #[inline(always)]
    fn index(&self, register: Register) -> &Cell {
        &self.0[usize::from(register)]
    }
}

impl IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Cell {
        &mut self.0[usize::from(register)]
    }
}

/// The answers that one `findall/3` has so far, as a list in cells that start at address 0.
pub(super) struct Bag {
    pub(super) cells: Vec<Cell>,
    /// The address of the list's tail.
    pub(super) tail: usize,
    /// The number of choice points when it was opened.
    pub(super) level: usize,
}

/// Runs goals against its own copy of a program. One thread uses it at a time.
pub(crate) struct Machine {
    pub(super) program: Program,
    pub(super) heap: Heap,
    pub(super) registers: Registers,
    /// Frames. Each ends in a word that holds its caller's frame and continuation, and its slots run down from there.
    stack: Vec<Cell>,
    /// Where the current frame ends.
    frame: usize,
    /// The stack below this is kept for choice points.
    protected: usize,
    continuation: Address,
    pub(super) choices: Vec<Choice>,
    /// The arguments that choice points restore.
    saved: Vec<Cell>,
    /// The number of choice points when the current predicate was called.
    entry_level: usize,
    /// The number of choice points when the innermost goal from Rust began, its own barrier included.
    pub(super) base_level: usize,
    /// No choice point from this level up has a cleanup handler.
    cleanup_level: usize,
    /// How many goals from Rust are running, one inside another.
    depth: usize,
    pub(super) bags: Vec<Bag>,
    tables: Tables,
    pub(super) live_globals: LiveGlobals,
    pub(super) debugger: Debugger,
    ground: GroundTerms,
    pub(super) meter: Meter,
    pub(super) streams: Streams,
    pub(super) loading: Loading,
    /// For a program that has not chosen a seed.
    random: Option<fastrand::Rng>,
    effects_are_forbidden: bool,
    /// The instruction that raised the latest signal.
    raised_at: Address,
    /// The latest call from the user's code into the library.
    library_call: Address,
    /// The built-in or unknown predicate that is being called.
    callee: Option<PredicateId>,
    /// The predicate whose clause was last given to the interpreter, in the current goal.
    interpreted: Option<PredicateId>,
    /// The library's interpreter of clause bodies.
    interpreter: PredicateId,
}

impl Machine {
    pub(crate) fn new(program: &Program) -> Self {
        let mut program = program.clone();
        let interpreter = program.identify(Scope::Library, Atom::new("interpret_"), 2);
        let mut machine = Self {
            program,
            heap: Heap::new(0),
            registers: Registers([Cell::NIL; REGISTERS]),
            stack: Vec::new(),
            frame: 0,
            protected: 0,
            continuation: ANSWER,
            choices: Vec::new(),
            saved: Vec::new(),
            entry_level: 0,
            base_level: 0,
            cleanup_level: 0,
            depth: 0,
            bags: Vec::new(),
            tables: Tables::default(),
            live_globals: LiveGlobals::default(),
            debugger: Debugger::default(),
            ground: GroundTerms::default(),
            meter: Meter::default(),
            streams: Streams::default(),
            loading: Loading::default(),
            random: None,
            effects_are_forbidden: false,
            raised_at: FAIL,
            library_call: FAIL,
            callee: None,
            interpreted: None,
            interpreter,
        };
        machine.set_limits(Limits::default());
        machine
    }

    /// The program as it now stands, with whatever has been loaded and asserted.
    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    /// While set, a built-in that has an effect, or whose result depends on more than its arguments and the clauses,
    /// ends the call with [`super::Stop::Effect`] before it acts.
    pub(crate) fn forbid_effects(&mut self, forbidden: bool) {
        self.effects_are_forbidden = forbidden;
    }

    /// Provides a predicate, for programs that do not define their own.
    pub(crate) fn define_foreign(&mut self, name: &str, arity: usize, predicate: Foreign) {
        self.add_foreign(name, arity, (predicate, true));
    }

    /// The same for one that has no effect, and whose answer never changes.
    pub(crate) fn define_function(&mut self, name: &str, arity: usize, predicate: Foreign) {
        self.add_foreign(name, arity, (predicate, false));
    }

    fn add_foreign(&mut self, name: &str, arity: usize, predicate: (Foreign, bool)) {
        let name = Atom::new(name);
        self.program.foreign.insert((name, arity), predicate);
        let id = self.program.identify(Scope::User, name, arity);
        self.program.links[id.0 as usize] = Link::Missing;
    }

    /// Takes back the predicates of this name that were provided, before any has been called.
    pub(crate) fn withdraw_foreign(&mut self, name: &str) {
        self.program.foreign.retain(|(provided, _), _| provided.name() != name);
    }

    /// The resolved arguments of a built-in.
    #[inline]
    pub(super) fn arguments<const COUNT: usize>(&self) -> [Cell; COUNT] {
        let mut arguments = [Cell::NIL; COUNT];
        for (argument, &register) in arguments.iter_mut().zip(&self.registers.0) {
            *argument = self.heap.resolve(register);
        }
        arguments
    }
}
