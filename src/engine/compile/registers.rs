//! Where each variable of a clause is, at one point of its code.

use super::goal::{Action, Goal};
use super::{MAX_VARIABLES, REGISTERS, Register, TooLarge, Variables};
use crate::term::Term;

const VARIABLES: usize = MAX_VARIABLES as usize;

#[derive(Clone)]
pub(super) struct Registers {
    /// Registers from here on are never arguments.
    first_temporary: usize,
    locations: [Option<Register>; VARIABLES],
    /// The argument that each variable will be in the next call, where it is best put at once.
    wishes: [Option<Register>; VARIABLES],
    /// Registers that hold an unnamed value.
    held: [bool; REGISTERS],
    /// Variables that this goal or a later one uses.
    pub(super) needed: Variables,
    /// Variables that have a value.
    pub(super) seen: Variables,
    /// Variables that have a value in the frame.
    pub(super) stored: Variables,
    pub(super) has_frame: bool,
}

pub(super) fn members(mut set: Variables) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros())?;
        set &= set - 1;
        Some(first)
    })
}

impl Registers {
    pub(super) fn new(first_temporary: usize) -> Self {
        Self {
            first_temporary,
            locations: [None; VARIABLES],
            wishes: [None; VARIABLES],
            held: [false; REGISTERS],
            needed: 0,
            seen: 0,
            stored: 0,
            has_frame: false,
        }
    }

    pub(super) fn location(&self, variable: u32) -> Option<Register> {
        self.locations[variable as usize]
    }

    pub(super) fn place(&mut self, variable: u32, register: Register) {
        self.locations[variable as usize] = Some(register);
        self.seen |= 1 << variable;
    }

    /// The number of a variable that has no value yet.
    pub(super) fn as_fresh(&self, term: &Term) -> Option<u32> {
        match *term {
            Term::Variable(variable) if self.seen >> variable & 1 == 0 => Some(variable),
            _ => None,
        }
    }

    /// Those of `variables` that are in a register.
    pub(super) fn occupants(&self, register: Register, variables: Variables) -> Variables {
        members(variables).filter(|&variable| self.location(variable) == Some(register)).map(|one| 1 << one).sum()
    }

    /// Forgets the variables in a register that is about to be overwritten.
    pub(super) fn vacate(&mut self, register: Register) {
        for variable in members(self.occupants(register, self.seen)) {
            self.locations[variable as usize] = None;
        }
    }

    pub(super) fn lose_all(&mut self) {
        self.locations = [None; VARIABLES];
    }

    pub(super) fn hold(&mut self, register: Register) {
        self.held[usize::from(register)] = true;
    }

    pub(super) fn release(&mut self, register: Register) {
        self.held[usize::from(register)] = false;
    }

    /// Starts on the first of `goals`.
    pub(super) fn start_goal(&mut self, goals: &[Goal], needed: Variables) {
        self.needed = needed;
        self.held = [false; REGISTERS];
        self.wishes = [None; VARIABLES];
        if let Some(Action::Call(_, arguments)) =
            goals.iter().find(|goal| goal.loses_registers()).map(|goal| &goal.action)
        {
            for (position, argument) in arguments.iter().enumerate() {
                if let Term::Variable(variable) = *argument {
                    self.wishes[variable as usize] = Some(position as Register);
                }
            }
        }
    }

    fn taken(&self) -> [bool; REGISTERS] {
        let mut taken = self.held;
        for register in members(self.needed).filter_map(|variable| self.location(variable)) {
            taken[usize::from(register)] = true;
        }
        taken
    }

    /// Holds `count` consecutive free registers, and returns the first.
    pub(super) fn temporaries(&mut self, count: usize) -> Result<Register, TooLarge> {
        let free = self.taken()[self.first_temporary..].windows(count).position(|run| !run.contains(&true));
        let first = self.first_temporary + free.ok_or(TooLarge)?;
        for register in first..first + count {
            self.vacate(register as Register);
            self.hold(register as Register);
        }
        Ok(first as Register)
    }

    /// Holds a free register that suits a variable.
    pub(super) fn choose(&mut self, variable: u32) -> Result<Register, TooLarge> {
        let Some(wish) = self.wishes[variable as usize].filter(|&wish| !self.taken()[usize::from(wish)]) else {
            return self.temporaries(1);
        };
        self.vacate(wish);
        self.hold(wish);
        Ok(wish)
    }

    /// Gives a variable a register, which the caller must fill.
    pub(super) fn assign(&mut self, variable: u32) -> Result<Register, TooLarge> {
        let register = self.choose(variable)?;
        self.release(register);
        self.place(variable, register);
        Ok(register)
    }
}
