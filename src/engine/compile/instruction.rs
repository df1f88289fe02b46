//! The machine's instructions.

use std::cmp::Ordering;

use crate::engine::cell::Cell;
use crate::engine::database::PredicateId;
use crate::term::arithmetic::{Binary, Unary};

pub(crate) type Register = u8;
pub(crate) type Address = u32;

pub(crate) const REGISTERS: usize = 256;
/// `clause/2` needs one register beyond the arguments.
pub(crate) const MAX_ARITY: usize = REGISTERS - 1;

/// Where [`Instruction::Fail`] stands in every program.
pub(crate) const FAIL: Address = 0;
/// Where [`Instruction::Answer`] stands in every program.
pub(crate) const ANSWER: Address = 1;

/// Where [`Instruction::ResumePaused`] stands in every program. It ends a frame of one slot, as does the next.
pub(crate) const PAUSED: Address = 3;
/// Where [`Instruction::AddTabled`] stands in every program.
pub(crate) const TABLED: Address = 4;

/// Arguments arrive in the first registers. A call overwrites all registers, so what outlives it goes in a frame.
/// A test that does not hold jumps to `otherwise`, which is [`FAIL`] outside the condition of an if-then-else.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Fail,
    /// The continuation of a goal that Rust asked for.
    Answer,
    /// The continuation of the goals that a binding has woken.
    ResumePaused,
    /// The continuation of the clauses of a tabled predicate.
    AddTabled,
    Call(PredicateId),
    /// A last call.
    Execute(PredicateId),
    Proceed,
    Allocate {
        slots: u8,
    },
    Deallocate,
    Jump(Address),
    /// Leaves a choice point that resumes at the address.
    Try(Address),
    /// Notes the number of choice points, for a later cut.
    Mark {
        to: Register,
    },
    /// Notes the number of choice points from before this predicate was called.
    MarkEntry {
        to: Register,
    },
    Cut {
        level: Register,
    },
    /// A cut that comes before any call.
    CutToEntry,
    /// Disarms the one choice point just above a level.
    SoftCut {
        level: Register,
    },

    Move {
        to: Register,
        from: Register,
    },
    Load {
        to: Register,
        slot: u8,
    },
    Store {
        slot: u8,
        from: Register,
    },

    PutVariable {
        to: Register,
    },
    PutConstant {
        to: Register,
        constant: Cell,
    },
    /// Copies in one of the program's stored ground terms.
    PutRecord {
        to: Register,
        record: u32,
    },
    PutList {
        to: Register,
        head: Register,
        tail: Register,
    },
    /// Starts a structure, whose arguments the next instructions push.
    PutStructure {
        to: Register,
        functor: Cell,
    },
    Push {
        from: Register,
    },
    PushConstant(Cell),
    PushVariable {
        to: Register,
    },

    Unify {
        left: Register,
        right: Register,
    },
    GetConstant {
        from: Register,
        constant: Cell,
        otherwise: Address,
    },
    /// Takes a list apart, having first built one of fresh variables if `from` is unbound.
    GetList {
        from: Register,
        head: Register,
        tail: Register,
    },
    /// As `GetList`, for a head that is already known.
    GetListWith {
        from: Register,
        head: Register,
        tail: Register,
    },
    /// As `GetList`, with the arguments going to consecutive registers.
    GetStructure {
        from: Register,
        functor: Cell,
        first: Register,
    },

    Test {
        test: TypeTest,
        from: Register,
        otherwise: Address,
    },
    Relate {
        relation: Relation,
        left: Register,
        right: Register,
        otherwise: Address,
    },
    Compare {
        accepted: Orders,
        left: Register,
        right: Register,
        otherwise: Address,
    },
    CompareConstant {
        accepted: Orders,
        left: Register,
        right: i32,
        otherwise: Address,
    },
    Add {
        to: Register,
        left: Register,
        right: Register,
    },
    Subtract {
        to: Register,
        left: Register,
        right: Register,
    },
    AddConstant {
        to: Register,
        left: Register,
        right: i32,
    },
    Binary {
        function: Binary,
        to: Register,
        left: Register,
        right: Register,
    },
    BinaryConstant {
        function: Binary,
        to: Register,
        left: Register,
        right: i32,
    },
    Unary {
        function: Unary,
        to: Register,
        from: Register,
    },
}

impl Instruction {
    /// The address that it may jump to.
    pub(super) fn target(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(target)
            | Self::Try(target)
            | Self::GetConstant { otherwise: target, .. }
            | Self::Test { otherwise: target, .. }
            | Self::Relate { otherwise: target, .. }
            | Self::Compare { otherwise: target, .. }
            | Self::CompareConstant { otherwise: target, .. } => Some(target),
            _ => None,
        }
    }

    /// The registers that it evaluates as arithmetic.
    pub(crate) fn operands(self) -> [Option<Register>; 2] {
        match self {
            Self::Compare { left, right, .. }
            | Self::Add { left, right, .. }
            | Self::Subtract { left, right, .. }
            | Self::Binary { left, right, .. } => [Some(left), Some(right)],
            Self::CompareConstant { left, .. }
            | Self::AddConstant { left, .. }
            | Self::BinaryConstant { left, .. }
            | Self::Unary { from: left, .. } => [Some(left), None],
            _ => [None, None],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeTest {
    Variable,
    Bound,
    Atom,
    Number,
    Integer,
    Float,
    Atomic,
    Compound,
    Callable,
}

/// A test on two terms that binds nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Relation {
    Identical,
    NotIdentical,
    NotUnifiable,
    Ordered(Orders),
}

/// The outcomes of a comparison under which a test holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Orders(u8);

impl Orders {
    pub(super) const LESS: Self = Self(0b0001);
    pub(super) const EQUAL: Self = Self(0b0010);
    pub(super) const GREATER: Self = Self(0b0100);
    pub(super) const AT_MOST: Self = Self(0b0011);
    pub(super) const AT_LEAST: Self = Self(0b0110);
    pub(super) const UNEQUAL: Self = Self(0b1101);

    /// `None` is the outcome of comparing with NaN.
    #[inline(always)]
    pub(crate) fn contains(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }
}

/// What the collector and error messages need to know about an instruction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Site {
    /// At a call, a choice point or a pause, the frame's slots that hold something still needed.
    pub(crate) live_slots: u128,
    /// In the user's code, the position of its goal among the program's source goals.
    pub(crate) goal: Option<u32>,
    /// The clause's variables that are its arithmetic operands.
    pub(crate) operands: [Option<u8>; 2],
    /// The size of its clause's frame.
    pub(crate) frame_slots: u8,
    /// At the start of a goal, its position among the program's pauses.
    pub(crate) pause: Option<u32>,
}

impl Site {
    pub(crate) fn slots(self) -> impl Iterator<Item = usize> {
        super::registers::members(self.live_slots).map(|slot| slot as usize)
    }
}

/// What a clause needs kept if woken goals run before one of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pause {
    /// One bit for each register that holds something still needed.
    live: [u64; REGISTERS / 64],
    pub(crate) has_frame: bool,
}

impl Pause {
    pub(super) fn new(registers: impl Iterator<Item = Register>, has_frame: bool) -> Self {
        let mut live = [0; REGISTERS / 64];
        registers.for_each(|register| live[usize::from(register / 64)] |= 1 << (register % 64));
        Self { live, has_frame }
    }

    pub(crate) fn registers(self) -> impl Iterator<Item = Register> {
        let word = |(index, bits): (u32, u64)| super::registers::members(bits.into()).map(move |bit| 64 * index + bit);
        (0..).zip(self.live).flat_map(word).map(|register| register as Register)
    }
}
