//! Code that builds terms, takes them apart, and evaluates them.

use super::goal::{Goal, variables_in, variables_of};
use super::registers::members;
use super::{Address, Compiler, FAIL, Instruction, Orders, Register, Site, TooLarge, TypeTest, Variables, constant};
use crate::engine::cell::Cell;
use crate::engine::heap::Record;
use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Atom, Term};

/// A ground term of more subterms than this is copied from a record, which beats building it cell by cell.
const LARGEST_BUILT: usize = 6;

fn immediate(term: &Term) -> Option<i32> {
    // The range is symmetric, so that it can be negated.
    if let Term::Integer(value) = *term { i32::try_from(value).ok().filter(|&value| value != i32::MIN) } else { None }
}

fn is_recorded(term: &Term) -> bool {
    !matches!(term, Term::Compound(_)) || term.is_ground() && term.subterms().nth(LARGEST_BUILT).is_some()
}

impl Compiler<'_> {
    pub(super) fn head(&mut self, arguments: &[Term], body: &[Goal]) -> Result<(), TooLarge> {
        self.registers.start_goal(body, variables_of(arguments) | variables_in(body));
        let mut patterns = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            match self.registers.as_fresh(argument) {
                Some(variable) => self.registers.place(variable, position as Register),
                None => {
                    self.registers.hold(position as Register);
                    patterns.push((argument, position as Register));
                }
            }
        }
        // Constants are the cheapest way to fail.
        patterns.sort_by_key(|(argument, _)| matches!(argument, Term::Compound(_) | Term::Variable(_)));
        patterns.into_iter().try_for_each(|(pattern, from)| self.get_or_build(pattern, from))
    }

    pub(super) fn unify(&mut self, left: &Term, right: &Term) -> Result<(), TooLarge> {
        for (name, value) in [(left, right), (right, left)] {
            if let Some(variable) = self.registers.as_fresh(name)
                && variables_of([value]) >> variable & 1 == 0
            {
                let to = self.registers.choose(variable)?;
                let fresh = self.registers.as_fresh(value);
                self.put(value, to)?;
                [Some(variable), fresh].into_iter().flatten().for_each(|variable| self.registers.place(variable, to));
                return Ok(());
            }
        }
        let (subject, pattern) = if matches!(right, Term::Variable(_)) { (right, left) } else { (left, right) };
        let from = self.operand(subject)?;
        self.get_or_build(pattern, from)
    }

    /// The register of a variable, which is loaded or created if need be.
    pub(super) fn variable(&mut self, variable: u32) -> Result<Register, TooLarge> {
        if let Some(register) = self.registers.location(variable) {
            return Ok(register);
        }
        let to = self.registers.choose(variable)?;
        self.put(&Term::Variable(variable), to)?;
        self.registers.release(to);
        self.registers.place(variable, to);
        Ok(to)
    }

    /// A register that holds the term.
    pub(super) fn operand(&mut self, term: &Term) -> Result<Register, TooLarge> {
        if let Term::Variable(variable) = *term {
            return self.variable(variable);
        }
        let to = self.registers.temporaries(1)?;
        self.put(term, to)?;
        Ok(to)
    }

    /// Builds a term in a register. For a fresh variable, the caller notes where it now is.
    pub(super) fn put(&mut self, term: &Term, to: Register) -> Result<(), TooLarge> {
        let instruction = match (term, constant(term), term.as_callable()) {
            (_, Some(constant), _) => Instruction::PutConstant { to, constant },
            (&Term::Variable(variable), ..) => match self.registers.location(variable) {
                Some(from) => Instruction::Move { to, from },
                None if self.registers.as_fresh(term).is_some() => Instruction::PutVariable { to },
                None => Instruction::Load { to, slot: self.slot(variable) },
            },
            (_, _, Some((Atom::CONS, [head, tail]))) if !is_recorded(term) => {
                let (head, tail) = (self.operand(head)?, self.operand(tail)?);
                self.registers.release(head);
                self.registers.release(tail);
                Instruction::PutList { to, head, tail }
            }
            (_, _, Some((name, arguments))) if !is_recorded(term) => return self.put_structure(name, arguments, to),
            _ => {
                self.code.records.push(Record::from_terms([term]));
                Instruction::PutRecord { to, record: self.code.records.len() as u32 - 1 }
            }
        };
        self.emit(instruction);
        Ok(())
    }

    fn put_structure(&mut self, name: Atom, arguments: &[Term], to: Register) -> Result<(), TooLarge> {
        // Inner terms come first, since a structure's cells must be adjacent.
        let mut inner = Vec::new();
        for argument in arguments {
            let is_inner = constant(argument).is_none() && !matches!(argument, Term::Variable(_));
            inner.push(if is_inner { Some(self.operand(argument)?) } else { None });
        }
        self.emit(Instruction::PutStructure { to, functor: Cell::functor(name, arguments.len()) });
        for (argument, inner) in arguments.iter().zip(inner) {
            let instruction = match (inner, constant(argument), self.registers.as_fresh(argument)) {
                (Some(from), ..) => {
                    self.registers.release(from);
                    Instruction::Push { from }
                }
                (_, Some(constant), _) => Instruction::PushConstant(constant),
                (_, _, Some(variable)) => Instruction::PushVariable { to: self.registers.assign(variable)? },
                _ => Instruction::Push { from: self.operand(argument)? },
            };
            self.emit(instruction);
        }
        Ok(())
    }

    /// Unifies a register with a pattern. A deep one gets separate code that builds it, for an unbound register.
    fn get_or_build(&mut self, pattern: &Term, from: Register) -> Result<(), TooLarge> {
        let is_shallow = match pattern.as_callable() {
            Some((Atom::CONS, [Term::Variable(_), tail])) => self.registers.as_fresh(tail).is_some(),
            Some((_, arguments)) => arguments.iter().all(|argument| self.registers.as_fresh(argument).is_some()),
            None => true,
        };
        if is_shallow || is_recorded(pattern) {
            return self.get(pattern, from);
        }
        let variables = variables_of([pattern]);
        let fresh = variables & !self.registers.seen;
        for variable in members(variables & !fresh) {
            self.variable(variable)?;
        }
        let unbound = self.emit(Instruction::Test { test: TypeTest::Bound, from, otherwise: FAIL });
        self.registers.hold(from);
        self.get_arguments(pattern, from)?;
        let skip = self.emit(Instruction::Jump(FAIL));
        self.land(unbound);
        for variable in members(fresh) {
            let to = self.variable(variable)?;
            self.emit(Instruction::PutVariable { to });
        }
        let right = self.operand(pattern)?;
        self.emit(Instruction::Unify { left: from, right });
        self.registers.release(right);
        self.registers.release(from);
        self.land(skip);
        Ok(())
    }

    /// Unifies a register with a pattern, and releases it.
    fn get(&mut self, pattern: &Term, from: Register) -> Result<(), TooLarge> {
        if let Some(variable) = self.registers.as_fresh(pattern) {
            self.registers.place(variable, from);
        } else if let Some(constant) = constant(pattern) {
            self.emit(Instruction::GetConstant { from, constant, otherwise: FAIL });
        } else if is_recorded(pattern) {
            let right = self.operand(pattern)?;
            self.emit(Instruction::Unify { left: from, right });
            if !matches!(pattern, Term::Variable(_)) {
                self.registers.release(right);
            }
        } else {
            // A list's head may have to be loaded, and that must not overwrite the list.
            if let Some((Atom::CONS, [head @ Term::Variable(_), _])) = pattern.as_callable()
                && self.registers.as_fresh(head).is_none()
            {
                self.operand(head)?;
            }
            self.registers.release(from);
            return self.get_arguments(pattern, from);
        }
        self.registers.release(from);
        Ok(())
    }

    fn get_arguments(&mut self, pattern: &Term, from: Register) -> Result<(), TooLarge> {
        match pattern.as_callable() {
            Some((Atom::CONS, [first @ Term::Variable(_), rest])) if self.registers.as_fresh(first).is_none() => {
                let (head, tail) = (self.operand(first)?, self.destination(rest)?);
                self.emit(Instruction::GetListWith { from, head, tail });
                self.get(rest, tail)
            }
            Some((Atom::CONS, [first, rest])) => {
                let (head, tail) = (self.destination(first)?, self.destination(rest)?);
                self.emit(Instruction::GetList { from, head, tail });
                self.get(first, head)?;
                self.get(rest, tail)
            }
            Some((name, arguments)) => {
                let first = self.registers.temporaries(arguments.len())?;
                self.emit(Instruction::GetStructure { from, functor: Cell::functor(name, arguments.len()), first });
                arguments.iter().zip(first..=Register::MAX).try_for_each(|(argument, from)| self.get(argument, from))
            }
            None => Ok(()),
        }
    }

    /// Holds a register for a value that is to be unified with `term`.
    fn destination(&mut self, term: &Term) -> Result<Register, TooLarge> {
        match self.registers.as_fresh(term) {
            Some(variable) => self.registers.choose(variable),
            None => self.registers.temporaries(1),
        }
    }

    pub(super) fn evaluate(&mut self, result: &Term, expression: &Term, later: Variables) -> Result<(), TooLarge> {
        let value = self.apply(expression, |compiler| {
            // The operands have been read by now, so the result may take the register of one that is finished with.
            compiler.registers.needed = later | variables_of([result]);
            compiler.destination(result)
        })?;
        self.get(result, value)
    }

    pub(super) fn compare(&mut self, accepted: Orders, first: &Term, second: &Term) -> Result<Address, TooLarge> {
        let left = self.expression(first)?;
        let instruction = match immediate(second) {
            Some(right) => Instruction::CompareConstant { accepted, left, right, otherwise: FAIL },
            None => Instruction::Compare { accepted, left, right: self.expression(second)?, otherwise: FAIL },
        };
        Ok(self.emit_arithmetic(instruction, &[first, second]))
    }

    /// A register whose evaluation gives the value of `term`.
    fn expression(&mut self, term: &Term) -> Result<Register, TooLarge> {
        match term.as_callable() {
            Some((name, [_])) if Unary::named(name).is_some() => {}
            Some((name, [_, _])) if Binary::named(name).is_some() => {}
            _ => return self.operand(term),
        }
        self.apply(term, |compiler| compiler.registers.temporaries(1))
    }

    /// Computes the value of `term` in the register that `destination` gives.
    fn apply(
        &mut self,
        term: &Term,
        destination: impl FnOnce(&mut Self) -> Result<Register, TooLarge>,
    ) -> Result<Register, TooLarge> {
        if let Some((name, [first, second])) = term.as_callable()
            && let Some(function) = Binary::named(name)
        {
            let left = self.expression(first)?;
            let right = if immediate(second).is_some() { left } else { self.expression(second)? };
            self.registers.release(left);
            self.registers.release(right);
            let to = destination(self)?;
            let instruction = match (function, immediate(second)) {
                (Binary::Add, Some(right)) => Instruction::AddConstant { to, left, right },
                (Binary::Subtract, Some(right)) => Instruction::AddConstant { to, left, right: -right },
                (_, Some(right)) => Instruction::BinaryConstant { function, to, left, right },
                (Binary::Add, None) => Instruction::Add { to, left, right },
                (Binary::Subtract, None) => Instruction::Subtract { to, left, right },
                (_, None) => Instruction::Binary { function, to, left, right },
            };
            self.emit_arithmetic(instruction, &[first, second]);
            return Ok(to);
        }
        let (function, operand) = match term.as_callable() {
            Some((name, [operand])) => Unary::named(name).map_or((Unary::Identity, term), |named| (named, operand)),
            _ => (Unary::Identity, term),
        };
        let from = self.expression(operand)?;
        self.registers.release(from);
        let to = destination(self)?;
        self.emit_arithmetic(Instruction::Unary { function, to, from }, &[operand]);
        Ok(to)
    }

    fn emit_arithmetic(&mut self, instruction: Instruction, operands: &[&Term]) -> Address {
        let variable = |position: usize| match operands.get(position) {
            Some(&&Term::Variable(variable)) => Some(variable as u8),
            _ => None,
        };
        self.emit_at(instruction, Site { operands: [variable(0), variable(1)], ..Site::default() })
    }
}
