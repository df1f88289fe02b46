//! Compiles clauses to instructions, in one pass that keeps variables in registers until a call.

mod control;
mod data;
mod goal;
mod instruction;
mod registers;

use std::sync::Arc;

pub(crate) use goal::{is_body, is_connective};
pub(crate) use instruction::{
    ANSWER, Address, FAIL, Instruction, MAX_ARITY, Orders, PAUSED, Pause, REGISTERS, Register, Relation, Site, TABLED,
    TypeTest,
};

use super::cell::Cell;
use super::database::{Clause, Program, Scope, SourceGoal};
use super::heap::Record;
use crate::term::{Atom, Term};
use goal::{Action, Goal, Lowering};
use registers::Registers;

/// A set of a clause's variables, one bit each.
type Variables = u128;

const MAX_VARIABLES: u32 = Variables::BITS;
/// These two bound the compiler's recursion and its quadratic steps.
const MAX_SUBTERMS: usize = 2000;
const MAX_DEPTH: usize = 200;

/// The clause outgrows the registers or the limits above. It is interpreted instead.
struct TooLarge;

/// A program's instructions and what they refer to. It only grows, so running code is never pulled away.
#[derive(Clone)]
pub(crate) struct Code {
    pub(crate) instructions: Vec<Instruction>,
    /// One for each instruction.
    pub(crate) sites: Vec<Site>,
    pub(crate) goals: Vec<SourceGoal>,
    pub(crate) records: Vec<Record>,
    pub(crate) pauses: Vec<Pause>,
}

/// The size of the code at some time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extent([usize; 4]);

impl Default for Code {
    fn default() -> Self {
        use Instruction::{AddTabled, Answer, Fail, ResumePaused};
        let (plain, framed) = (Site::default(), Site { live_slots: 1, frame_slots: 1, ..Site::default() });
        // A frame is described by the site before its continuation, which is all that the second `Fail` is for.
        Self {
            instructions: vec![Fail, Answer, Fail, ResumePaused, AddTabled],
            sites: vec![plain, Site { pause: Some(0), ..plain }, framed, framed, Site { pause: Some(1), ..framed }],
            goals: Vec::new(),
            records: Vec::new(),
            pauses: [false, true].map(|has_frame| Pause::new(std::iter::empty(), has_frame)).into(),
        }
    }
}

impl Code {
    pub(crate) fn extent(&self) -> Extent {
        Extent([self.instructions.len(), self.goals.len(), self.records.len(), self.pauses.len()])
    }

    /// Drops what was added since, which nothing may refer to.
    pub(crate) fn truncate(&mut self, Extent([instructions, goals, records, pauses]): Extent) {
        self.instructions.truncate(instructions);
        self.sites.truncate(instructions);
        self.goals.truncate(goals);
        self.records.truncate(records);
        self.pauses.truncate(pauses);
    }
}

struct Compiler<'a> {
    code: &'a mut Code,
    /// The clause, where it is the user's and so can be blamed for errors.
    blamed: Option<&'a Arc<Clause>>,
    /// The source goal being compiled.
    goal: Option<u32>,
    registers: Registers,
    /// The variable that stands for the level of the choice stack on entry.
    entry_level: u32,
    /// The variable that each slot of the frame holds.
    slots: Vec<u32>,
    /// Where the next instruction starts a goal, the pause there and its live slots.
    pause: Option<(Pause, u128)>,
}

/// Adds a clause's code to the program and returns its address, unless it is too large.
pub(crate) fn compile(program: &mut Program, scope: Scope, clause: &Arc<Clause>) -> Option<Address> {
    let extent = program.code.extent();
    let compiled = try_compile(program, scope, clause).ok();
    if compiled.is_none() {
        program.code.truncate(extent);
    }
    compiled
}

fn try_compile(program: &mut Program, scope: Scope, clause: &Arc<Clause>) -> Result<Address, TooLarge> {
    check_size(clause)?;
    let mut lowering = Lowering { program, scope, variable_count: clause.variable_count };
    let entry_level = lowering.new_level()?;
    let body = lowering.body(&clause.body, entry_level)?;
    let arguments = clause.head.as_callable().map_or(&[][..], |(_, arguments)| arguments);
    let registers = Registers::new(arguments.len().max(widest_call(&body)));
    let blamed = (scope != Scope::Library).then_some(clause);
    let mut compiler =
        Compiler { code: &mut program.code, blamed, goal: None, registers, entry_level, slots: vec![], pause: None };
    let start = compiler.here();
    compiler.blame(&clause.head);
    compiler.head(arguments, &body)?;
    compiler.sequence(&body, 0, true)?;
    for instruction in &mut compiler.code.instructions[start as usize..] {
        if let Instruction::Allocate { slots } = instruction {
            *slots = compiler.slots.len() as u8;
        }
    }
    compiler.code.sites[start as usize..].iter_mut().for_each(|site| site.frame_slots = compiler.slots.len() as u8);
    Ok(start)
}

fn check_size(clause: &Clause) -> Result<(), TooLarge> {
    let (mut pending, mut count) = (vec![(&clause.head, 0), (&clause.body, 0)], 0);
    while let Some((term, depth)) = pending.pop() {
        count += 1;
        let arguments = term.as_callable().map_or(&[][..], |(_, arguments)| arguments);
        if count > MAX_SUBTERMS || depth > MAX_DEPTH || arguments.len() > MAX_ARITY {
            return Err(TooLarge);
        }
        pending.extend(arguments.iter().map(|argument| (argument, depth + 1)));
    }
    Ok(())
}

fn widest_call(goals: &[Goal]) -> usize {
    let width = |goal: &Goal| match &goal.action {
        Action::Call(_, arguments) => arguments.len(),
        Action::Either(first, second) | Action::Branch(_, first, second) => widest_call(first).max(widest_call(second)),
        _ => 0,
    };
    goals.iter().map(width).max().unwrap_or(0)
}

/// The term as one cell, if it fits in one.
fn constant(term: &Term) -> Option<Cell> {
    match term {
        Term::Atom(name) => Some(Cell::atom(*name)),
        Term::Integer(value) => Cell::integer(*value),
        Term::Text(text) => Some(Cell::text(Atom::new(text))),
        _ => None,
    }
}

impl Compiler<'_> {
    fn here(&self) -> Address {
        self.code.instructions.len() as Address
    }

    fn emit(&mut self, instruction: Instruction) -> Address {
        self.emit_at(instruction, Site::default())
    }

    fn emit_at(&mut self, instruction: Instruction, mut site: Site) -> Address {
        if let Some((pause, live_slots)) = self.pause.take() {
            (site.pause, site.live_slots) = (Some(self.code.pauses.len() as u32), site.live_slots | live_slots);
            self.code.pauses.push(pause);
        }
        self.code.instructions.push(instruction);
        self.code.sites.push(Site { goal: self.goal, ..site });
        self.here() - 1
    }

    /// Points the jump of an earlier instruction at the next one.
    fn land(&mut self, jump: Address) {
        // What is live on the way that falls through need not be on the way that jumps.
        self.pause = None;
        let here = self.here();
        if let Some(target) = self.code.instructions[jump as usize].target() {
            *target = here;
        }
    }

    /// Makes `goal` the source of the instructions that follow.
    fn blame(&mut self, goal: &Term) {
        if let Some(clause) = self.blamed {
            self.goal = Some(self.code.goals.len() as u32);
            self.code.goals.push(SourceGoal { clause: Arc::clone(clause), goal: goal.clone() });
        }
    }
}
