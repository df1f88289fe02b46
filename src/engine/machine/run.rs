//! The loop that carries out instructions.

use super::{Machine, Resume};
use crate::engine::cell::{Cell, Tag};
use crate::engine::compile::{Address, FAIL, Instruction, Register, Relation, TypeTest};
use crate::engine::heap;
use crate::engine::signal::Step;
use crate::term::Number;
use crate::term::arithmetic::Binary;

/// The last word of a frame: its caller's frame and continuation.
#[inline(always)]
pub(super) fn unpack_header(header: Cell) -> (usize, Address) {
    ((header.payload() >> 29) as usize, (header.payload() & ((1 << 29) - 1)) as Address)
}

impl Machine {
    /// Runs to the next answer, the end of the answers, or a signal.
    #[inline]
    pub(super) fn run(&mut self, start: Address) -> Step {
        if self.heap.is_watching() { self.run_loop::<true>(start) } else { self.run_loop::<false>(start) }
    }

    /// There are two copies, so that goals that wait cost nothing until there is one.
    #[inline(never)]
    fn run_loop<const WATCHES: bool>(&mut self, mut next: Address) -> Step {
        loop {
            let here = next;
            next += 1;
            // Unwraps a step, noting where a signal came from.
            macro_rules! attempt {
                ($step:expr) => {
                    match $step {
                        Ok(value) => value,
                        Err(signal) => {
                            self.raised_at = here;
                            return Err(signal);
                        }
                    }
                };
            }
            macro_rules! require {
                ($holds:expr, $otherwise:expr) => {
                    if !$holds {
                        next = $otherwise;
                    }
                };
            }
            if WATCHES && let Some(address) = attempt!(self.watch(here)) {
                next = address;
                continue;
            }
            match self.program.code.instructions[here as usize] {
                Instruction::Fail => match attempt!(self.backtrack()) {
                    Some(address) => next = address,
                    None => return Ok(false),
                },
                Instruction::Answer => return Ok(true),
                Instruction::ResumePaused => next = self.resume_paused(),
                Instruction::AddTabled => next = attempt!(self.add_tabled_answer()),
                Instruction::Call(id) => {
                    self.continuation = next;
                    next = attempt!(self.enter(id, here));
                }
                Instruction::Execute(id) => next = attempt!(self.enter(id, here)),
                Instruction::Proceed => next = self.continuation,
                Instruction::Allocate { slots } => attempt!(self.allocate(slots)),
                Instruction::Deallocate => {
                    if self.meter.count_return() {
                        attempt!(self.check_limits(None));
                    }
                    (self.frame, self.continuation) = unpack_header(self.stack[self.frame - 1]);
                }
                Instruction::Jump(address) => next = address,
                Instruction::Try(address) => {
                    // The frame holds the real continuation. This one tells the collector which slots are live.
                    self.continuation = next;
                    self.push_choice(Resume::Code(address), 0);
                }
                Instruction::Mark { to } => self.registers[to] = Cell::level(self.choices.len()),
                Instruction::MarkEntry { to } => self.registers[to] = Cell::level(self.entry_level),
                Instruction::Cut { level } => attempt!(self.cut(self.registers[level].as_level())),
                Instruction::CutToEntry => attempt!(self.cut(self.entry_level)),
                Instruction::SoftCut { level } => self.soft_cut(self.registers[level].as_level()),

                Instruction::Move { to, from } => self.registers[to] = self.registers[from],
                Instruction::Load { to, slot } => self.registers[to] = self.stack[self.frame - 2 - usize::from(slot)],
                Instruction::Store { slot, from } => {
                    self.stack[self.frame - 2 - usize::from(slot)] = self.registers[from]
                }

                Instruction::PutVariable { to } | Instruction::PushVariable { to } => {
                    self.registers[to] = self.heap.variable();
                }
                Instruction::PutConstant { to, constant } => self.registers[to] = constant,
                Instruction::PutRecord { to, record } => {
                    self.registers[to] = attempt!(self.heap.recall(&self.program.code.records[record as usize]));
                }
                Instruction::PutList { to, head, tail } => {
                    self.registers[to] = self.heap.cons(self.registers[head], self.registers[tail]);
                }
                Instruction::PutStructure { to, functor } => {
                    self.registers[to] = Cell::pointer(Tag::Structure, self.heap.cells.len());
                    self.heap.cells.push(functor);
                }
                Instruction::Push { from } => self.heap.cells.push(self.registers[from]),
                Instruction::PushConstant(constant) => self.heap.cells.push(constant),

                Instruction::Unify { left, right } => {
                    require!(self.heap.unify(self.registers[left], self.registers[right]), FAIL);
                }
                Instruction::GetConstant { from, constant, otherwise } => {
                    let cell = self.value(from);
                    if cell.is(Tag::Reference) {
                        self.heap.bind(cell, constant);
                    } else {
                        require!(cell == constant, otherwise);
                    }
                }
                Instruction::GetList { from, head, tail } => require!(self.get_list(from, head, tail), FAIL),
                Instruction::GetListWith { from, head, tail } => require!(self.get_list_with(from, head, tail), FAIL),
                Instruction::GetStructure { from, functor, first } => {
                    require!(self.get_structure(from, functor, first), FAIL);
                }

                Instruction::Test { test, from, otherwise } => require!(self.passes(test, self.value(from)), otherwise),
                Instruction::Relate { relation, left, right, otherwise } => {
                    require!(self.relates(relation, self.value(left), self.value(right)), otherwise);
                }
                Instruction::Compare { accepted, left, right, otherwise } => {
                    require!(accepted.contains(attempt!(self.compare(self.value(left), self.value(right)))), otherwise);
                }
                Instruction::CompareConstant { accepted, left, right, otherwise } => {
                    let order = attempt!(self.compare(self.value(left), Cell::small(right.into())));
                    require!(accepted.contains(order), otherwise);
                }
                Instruction::Add { to, left, right } => {
                    self.registers[to] = attempt!(self.compute(Binary::Add, self.value(left), self.value(right)));
                }
                Instruction::Subtract { to, left, right } => {
                    self.registers[to] = attempt!(self.compute(Binary::Subtract, self.value(left), self.value(right)));
                }
                Instruction::AddConstant { to, left, right } => {
                    self.registers[to] =
                        attempt!(self.compute(Binary::Add, self.value(left), Cell::small(right.into())));
                }
                Instruction::Binary { function, to, left, right } => {
                    self.registers[to] = attempt!(self.compute(function, self.value(left), self.value(right)));
                }
                Instruction::BinaryConstant { function, to, left, right } => {
                    self.registers[to] = attempt!(self.compute(function, self.value(left), Cell::small(right.into())));
                }
                Instruction::Unary { function, to, from } => {
                    let operand = attempt!(self.evaluate(self.registers[from]));
                    let value: Number = attempt!(function.apply(operand).map_err(Into::into));
                    self.registers[to] = self.heap.number(value);
                }
            }
        }
    }

    #[inline(always)]
    fn value(&self, register: Register) -> Cell {
        self.heap.resolve(self.registers[register])
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self, slots: u8) -> Step<()> {
        let frame = self.frame.max(self.protected) + usize::from(slots) + 1;
        if frame > self.stack.len() {
            self.extend_stack()?;
        }
        self.stack[frame - 1] = Cell::small((self.frame as i64) << 29 | i64::from(self.continuation));
        self.frame = frame;
        Ok(())
    }

    /// Makes a frame of one slot, which the instruction at `continuation` will take.
    pub(super) fn push_frame(&mut self, kept: Cell, continuation: Address) -> Step<()> {
        self.allocate(1)?;
        (self.stack[self.frame - 2], self.continuation) = (kept, continuation);
        Ok(())
    }

    pub(super) fn pop_frame(&mut self) -> Cell {
        let kept = self.stack[self.frame - 2];
        (self.frame, self.continuation) = unpack_header(self.stack[self.frame - 1]);
        kept
    }

    #[cold]
    fn extend_stack(&mut self) -> Step<()> {
        const LARGEST_FRAME: usize = 256;
        heap::grow(&mut self.stack, LARGEST_FRAME, &mut self.heap.room)?;
        self.stack.resize(self.stack.len() + LARGEST_FRAME, Cell::NIL);
        Ok(())
    }

    #[inline(always)]
    fn get_list(&mut self, from: Register, head: Register, tail: Register) -> bool {
        let cell = self.value(from);
        if cell.is(Tag::List) {
            self.registers[tail] = self.heap.cells[cell.address() + 1];
            self.registers[head] = self.heap.cells[cell.address()];
        } else if cell.is(Tag::Reference) {
            let start = self.heap.cells.len();
            (self.registers[head], self.registers[tail]) = (Cell::reference(start), Cell::reference(start + 1));
            let list = self.heap.cons(Cell::reference(start), Cell::reference(start + 1));
            self.heap.bind(cell, list);
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn get_list_with(&mut self, from: Register, head: Register, tail: Register) -> bool {
        let (cell, head) = (self.value(from), self.registers[head]);
        if cell.is(Tag::Reference) {
            let rest = Cell::reference(self.heap.cells.len() + 1);
            let list = self.heap.cons(head, rest);
            self.heap.bind(cell, list);
            self.registers[tail] = rest;
            true
        } else if cell.is(Tag::List) {
            self.registers[tail] = self.heap.cells[cell.address() + 1];
            self.heap.unify(self.heap.cells[cell.address()], head)
        } else {
            false
        }
    }

    #[inline(always)]
    fn get_structure(&mut self, from: Register, functor: Cell, first: Register) -> bool {
        let (cell, arity) = (self.value(from), functor.arity());
        if cell.is(Tag::Structure) && self.heap.cells[cell.address()] == functor {
            for offset in 0..arity {
                self.registers[first.wrapping_add(offset as Register)] = self.heap.cells[cell.address() + 1 + offset];
            }
        } else if cell.is(Tag::Reference) {
            self.heap.bind(cell, Cell::pointer(Tag::Structure, self.heap.cells.len()));
            self.heap.cells.push(functor);
            for offset in 0..arity {
                self.registers[first.wrapping_add(offset as Register)] = self.heap.variable();
            }
        } else {
            return false;
        }
        true
    }

    #[inline(always)]
    fn passes(&self, test: TypeTest, cell: Cell) -> bool {
        let is_float = || cell.is(Tag::Boxed) && self.heap.cells[cell.address()] == Cell::FLOAT_BOX;
        let is_number = cell.is(Tag::Integer) || cell.is(Tag::Boxed);
        let is_atom = cell.is(Tag::Atom) && cell != Cell::NIL;
        match test {
            TypeTest::Variable => cell.is(Tag::Reference),
            TypeTest::Bound => !cell.is(Tag::Reference),
            TypeTest::Atom => is_atom,
            TypeTest::Number => is_number,
            TypeTest::Integer => is_number && !is_float(),
            TypeTest::Float => is_float(),
            TypeTest::Atomic => !cell.is(Tag::Reference) && !cell.is_compound(),
            TypeTest::Compound => cell.is_compound(),
            TypeTest::Callable => is_atom || cell.is_compound(),
        }
    }

    #[inline(always)]
    fn relates(&mut self, relation: Relation, left: Cell, right: Cell) -> bool {
        match relation {
            Relation::Identical => self.heap.identical(left, right),
            Relation::NotIdentical => !self.heap.identical(left, right),
            Relation::NotUnifiable if !left.is_pointer() && !right.is_pointer() => left != right,
            Relation::NotUnifiable => !self.heap.unifiable(left, right),
            Relation::Ordered(accepted) => accepted.contains(Some(self.heap.compare(left, right))),
        }
    }
}
