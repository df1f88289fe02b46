//! Arithmetic on cells: quick for small integers, and general for any term.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};
use crate::term::arithmetic::{self, ArithmeticError, Binary};
use crate::term::{Atom, Number};

enum Task {
    Evaluate(Cell),
    Apply(Atom, usize),
}

/// Whether an atom has a value in arithmetic.
pub(in crate::engine) fn is_evaluable_constant(name: Atom) -> bool {
    arithmetic::apply(name, &[]).is_ok() || matches!(name.name(), "random_float" | "cputime" | "realtime")
}

impl Machine {
    /// Applies a function to two resolved terms.
    #[inline(always)]
    pub(super) fn compute(&mut self, function: Binary, left: Cell, right: Cell) -> Step<Cell> {
        if let (Some(left), Some(right)) = (left.as_small(), right.as_small())
            && let Some(cell) = function.on_integers(left, right).and_then(Cell::integer)
        {
            return Ok(cell);
        }
        self.compute_slowly(function, left, right)
    }

    #[inline(never)]
    fn compute_slowly(&mut self, function: Binary, left: Cell, right: Cell) -> Step<Cell> {
        let (right, left) = (self.evaluate(right)?, self.evaluate(left)?);
        Ok(self.heap.number(function.apply(left, right)?))
    }

    /// Compares the values of two resolved terms.
    #[inline(always)]
    pub(super) fn compare(&mut self, left: Cell, right: Cell) -> Step<Option<Ordering>> {
        match (left.as_small(), right.as_small()) {
            (Some(left), Some(right)) => Ok(Some(left.cmp(&right))),
            _ => self.compare_slowly(left, right),
        }
    }

    #[inline(never)]
    fn compare_slowly(&mut self, left: Cell, right: Cell) -> Step<Option<Ordering>> {
        Ok(self.evaluate(left)?.compare(self.evaluate(right)?))
    }

    #[inline]
    pub(in crate::engine) fn evaluate(&mut self, term: Cell) -> Step<Number> {
        let term = self.heap.resolve(term);
        self.heap.as_number(term).map_or_else(|| self.evaluate_term(term), Ok)
    }

    /// Operands are evaluated from the right, so that of two faults the same one is reported as in SWI-Prolog.
    fn evaluate_term(&mut self, term: Cell) -> Step<Number> {
        let mut tasks: SmallVec<[Task; 16]> = smallvec![Task::Evaluate(term)];
        let mut values = SmallVec::<[Number; 8]>::new();
        while let Some(task) = tasks.pop() {
            let value = match task {
                Task::Apply(name, arity) => {
                    let operands: SmallVec<[Number; 2]> = values.drain(values.len() - arity..).rev().collect();
                    // Shared subterms can make a small term take for ever.
                    if self.meter.spend(1) {
                        self.check_limits(None)?;
                    }
                    match arithmetic::apply(name, &operands) {
                        Err(ArithmeticError::UnknownFunction) => self.apply_impure(name, &operands)?,
                        value => value?,
                    }
                }
                Task::Evaluate(cell) => match (self.heap.as_number(cell), self.heap.as_callable(cell)) {
                    (Some(number), _) => number,
                    (_, Some((name, arguments))) if !cell.is(Tag::List) => {
                        if tasks.len() > self.heap.cells.len() {
                            return Err(signal::cyclic());
                        }
                        tasks.push(Task::Apply(name, arguments.len()));
                        tasks.extend(arguments.map(|address| Task::Evaluate(self.heap.at(address))));
                        continue;
                    }
                    _ => self.character_code(cell)?,
                },
            };
            values.push(value);
        }
        Ok(values[0])
    }

    /// The value of `"a"`, `[a]` or `[97]`.
    fn character_code(&self, cell: Cell) -> Step<Number> {
        let single = match self.heap.as_pair(cell, Atom::CONS) {
            Some((item, Cell::NIL)) => item,
            _ => cell,
        };
        let text = if single.is(Tag::Atom) || single.is(Tag::Text) { single.name().name() } else { "" };
        let mut characters = text.chars();
        match (self.heap.as_number(single), characters.next(), characters.next()) {
            (Some(number), ..) => Ok(number),
            (_, Some(character), None) => Ok(Number::Integer(u32::from(character).into())),
            _ => Err(self.heap.wrong_type("[]", if single.is(Tag::Reference) { single } else { cell })),
        }
    }

    /// The functions whose value is not fixed by their operands.
    fn apply_impure(&mut self, name: Atom, operands: &[Number]) -> Step<Number> {
        let value = match (name.name(), operands) {
            ("random", &[Number::Integer(bound @ 1..)]) => Number::Integer(self.generator()?.i64(0..bound)),
            ("random", &[Number::Integer(bound)]) => return Err(ArithmeticError::NotPositive(bound).into()),
            ("random", &[Number::Float(bound)]) => return Err(ArithmeticError::NotInteger(bound.get()).into()),
            ("random_float", []) => Number::float(self.generator()?.f64().max(f64::MIN_POSITIVE)),
            ("cputime", []) => Number::float(super::limits::cpu_seconds()),
            ("realtime", []) => Number::Integer(super::limits::epoch_seconds() as i64),
            _ => return Err(signal::arithmetic(ArithmeticError::UnknownFunction, name, operands.len())),
        };
        self.permit_effect().map(|()| value)
    }

    fn generator(&mut self) -> Step<&mut fastrand::Rng> {
        self.permit_effect()?;
        Ok(self.program.seeded.as_mut().unwrap_or_else(|| self.random.get_or_insert_with(fastrand::Rng::new)))
    }
}
