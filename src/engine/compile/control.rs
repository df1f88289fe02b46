//! Code for goals: calls, frames, cuts and branches.

use super::goal::{Action, Goal, variables_in, variables_of};
use super::registers::members;
use super::{Address, Compiler, FAIL, Instruction, Pause, Register, Site, TooLarge, Variables};
use crate::engine::database::PredicateId;
use crate::term::{Atom, Term};

impl Compiler<'_> {
    /// `afterwards` are the variables needed after these goals, and `is_last` says that the clause ends with them.
    pub(super) fn sequence(&mut self, goals: &[Goal], afterwards: Variables, is_last: bool) -> Result<(), TooLarge> {
        for (position, goal) in goals.iter().enumerate() {
            let later = afterwards | variables_in(&goals[position + 1..]);
            let ends_clause = is_last && position + 1 == goals.len();
            self.registers.start_goal(&goals[position..], later | goal.variables);
            self.blame(&goal.source);
            self.allow_pause();
            match &goal.action {
                Action::Call(predicate, arguments) => self.call(*predicate, arguments, later, ends_clause)?,
                Action::Either(..) | Action::Branch(..) => self.alternatives(goal, later, ends_clause)?,
                _ => self.simple(goal, later)?,
            }
            if ends_clause && matches!(goal.action, Action::Call(..) | Action::Either(..) | Action::Branch(..)) {
                return Ok(());
            }
        }
        if is_last {
            self.leave(Instruction::Proceed);
        }
        Ok(())
    }

    /// Lets woken goals run before the goal that starts here.
    fn allow_pause(&mut self) {
        let needed = self.registers.needed;
        let live = members(needed).filter_map(|variable| self.registers.location(variable));
        self.pause = Some((Pause::new(live, self.registers.has_frame), self.site(needed).live_slots));
    }

    fn leave(&mut self, instruction: Instruction) {
        if self.registers.has_frame {
            self.emit(Instruction::Deallocate);
        }
        self.emit(instruction);
    }

    fn simple(&mut self, goal: &Goal, later: Variables) -> Result<(), TooLarge> {
        let instruction = match goal.action {
            Action::Unify(ref left, ref right) => return self.unify(left, right),
            Action::Evaluate(ref result, ref expression) => return self.evaluate(result, expression, later),
            Action::Return => return Ok(()),
            Action::Fail => Instruction::Fail,
            Action::Mark(level) => Instruction::Mark { to: self.registers.assign(level)? },
            Action::Cut(level) if self.registers.seen >> level & 1 == 0 => Instruction::CutToEntry,
            Action::Cut(level) => Instruction::Cut { level: self.variable(level)? },
            Action::SoftCut(level) => Instruction::SoftCut { level: self.variable(level)? },
            _ => return self.test(goal).map(|_| ()),
        };
        self.emit(instruction);
        Ok(())
    }

    /// Returns the address of the instruction that fails or jumps where the test does not hold.
    fn test(&mut self, goal: &Goal) -> Result<Address, TooLarge> {
        let instruction = match &goal.action {
            Action::Compare(accepted, left, right) => return self.compare(*accepted, left, right),
            Action::Test(test, term) => Instruction::Test { test: *test, from: self.operand(term)?, otherwise: FAIL },
            Action::Relate(relation, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                Instruction::Relate { relation: *relation, left, right, otherwise: FAIL }
            }
            _ => {
                let (term, constant) = goal.as_constant_match().expect("a condition holds only tests");
                Instruction::GetConstant { from: self.operand(term)?, constant, otherwise: FAIL }
            }
        };
        Ok(self.emit(instruction))
    }

    fn alternatives(&mut self, goal: &Goal, later: Variables, is_last: bool) -> Result<(), TooLarge> {
        // Both sides must leave a variable that outlives them in the same place.
        for variable in members(goal.variables & later & !self.registers.seen & !(1 << self.entry_level)) {
            self.variable(variable)?;
        }
        let mut jumps = Vec::new();
        let (first, second, entry, mut at_second);
        match &goal.action {
            Action::Branch(tests, then, otherwise) => {
                if goal.loses_registers() && !is_last {
                    self.save(later)?;
                }
                (first, second, entry) = (then, otherwise, self.registers.clone());
                at_second = entry.clone();
                for test in tests {
                    self.registers.start_goal(&[], goal.variables | later);
                    self.blame(&test.source);
                    jumps.push(self.test(test)?);
                }
            }
            Action::Either(left, right) => {
                let needed = later | variables_in(right);
                self.save(needed)?;
                jumps.push(self.emit_at(Instruction::Try(FAIL), self.site(needed)));
                (first, second, entry) = (left, right, self.registers.clone());
                at_second = entry.clone();
                at_second.lose_all();
            }
            _ => unreachable!("only disjunctions and if-then-else have alternatives"),
        }
        self.sequence(first, later, is_last)?;
        let skip = (!is_last).then(|| self.emit(Instruction::Jump(FAIL)));
        jumps.into_iter().for_each(|jump| self.land(jump));
        self.registers = at_second;
        self.sequence(second, later, is_last)?;
        if let Some(skip) = skip {
            self.land(skip);
        }
        self.registers = entry;
        if goal.loses_registers() {
            self.registers.lose_all();
        }
        Ok(())
    }

    fn call(
        &mut self,
        callee: PredicateId,
        arguments: &[Term],
        later: Variables,
        is_last: bool,
    ) -> Result<(), TooLarge> {
        if !is_last {
            self.save(later)?;
        }
        self.registers.start_goal(&[], self.registers.needed);
        for (position, argument) in arguments.iter().enumerate() {
            self.argument(argument, position as Register, variables_of(&arguments[position + 1..]))?;
        }
        if is_last {
            self.leave(Instruction::Execute(callee));
        } else {
            // Now for the variables that first occur among the arguments.
            self.save(later)?;
            self.emit_at(Instruction::Call(callee), self.site(later));
            self.registers.lose_all();
        }
        Ok(())
    }

    /// Fills an argument register, having moved out of it what the arguments still to come need.
    fn argument(&mut self, term: &Term, to: Register, mut needed: Variables) -> Result<(), TooLarge> {
        match term {
            Term::Variable(variable) if self.registers.location(*variable) == Some(to) => return Ok(()),
            // A structure is pointed at before its arguments are read; a list, after.
            Term::Compound(compound) if (compound.name, compound.arguments.len()) != (Atom::CONS, 2) => {
                needed |= variables_of([term]);
            }
            _ => {}
        }
        let displaced = self.registers.occupants(to, needed);
        if displaced != 0 {
            let refuge = self.registers.temporaries(1)?;
            self.emit(Instruction::Move { to: refuge, from: to });
            members(displaced).for_each(|variable| self.registers.place(variable, refuge));
            self.registers.release(refuge);
        }
        let fresh = self.registers.as_fresh(term);
        self.put(term, to)?;
        self.registers.vacate(to);
        if let Some(variable) = fresh {
            self.registers.place(variable, to);
        }
        Ok(())
    }

    /// Makes sure of a frame that holds those of `variables` that have a value.
    fn save(&mut self, variables: Variables) -> Result<(), TooLarge> {
        if !std::mem::replace(&mut self.registers.has_frame, true) {
            self.emit(Instruction::Allocate { slots: 0 });
        }
        if (variables & !self.registers.seen) >> self.entry_level & 1 != 0 {
            let to = self.registers.assign(self.entry_level)?;
            self.emit(Instruction::MarkEntry { to });
        }
        for variable in members(variables & self.registers.seen & !self.registers.stored) {
            let (slot, from) = (self.slot(variable), self.variable(variable)?);
            self.emit(Instruction::Store { slot, from });
            self.registers.stored |= 1 << variable;
        }
        Ok(())
    }

    pub(super) fn slot(&mut self, variable: u32) -> u8 {
        let slot = self.slots.iter().position(|&held| held == variable).unwrap_or_else(|| {
            self.slots.push(variable);
            self.slots.len() - 1
        });
        slot as u8
    }

    fn site(&self, needed: Variables) -> Site {
        let live = needed & self.registers.stored;
        let live_slots = self.slots.iter().enumerate().map(|(slot, variable)| (live >> variable & 1) << slot).sum();
        Site { live_slots, ..Site::default() }
    }
}
