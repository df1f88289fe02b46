//! The table of operators.

use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::term::Atom;

/// Where an operator (`f`) stands, and whether an operand may have its own priority (`y`) or only less (`x`).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperatorKind {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use OperatorKind::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

impl OperatorKind {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf].into_iter().find(|kind| kind.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Fx => "fx",
            Fy => "fy",
            Xfx => "xfx",
            Xfy => "xfy",
            Yfx => "yfx",
            Xf => "xf",
            Yf => "yf",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operator {
    pub(crate) priority: u16,
    pub(crate) kind: OperatorKind,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub(super) fn left_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub(super) fn right_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.kind, Xfy | Fy))
    }
}

/// What `"text"` is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DoubleQuotes {
    Codes,
    Chars,
    Atom,
    Text,
}

/// The operators that one name stands for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles {
    pub(super) prefix: Option<Operator>,
    pub(super) infix: Option<Operator>,
    pub(super) postfix: Option<Operator>,
}

impl Roles {
    pub(super) fn iter(self) -> impl Iterator<Item = Operator> {
        [self.prefix, self.infix, self.postfix].into_iter().flatten()
    }
}

/// All that a program can change about how text is read: the operators and one flag. Cloning is cheap.
#[derive(Clone, Debug)]
pub(crate) struct Operators {
    table: Arc<IndexMap<Atom, Roles, FxBuildHasher>>,
    pub(crate) double_quotes: DoubleQuotes,
}

const STANDARD: &[(u16, OperatorKind, &str)] = &[
    (1200, Xfx, ":- --> =>"),
    (1200, Fx, ":- ?-"),
    (1150, Fx, "dynamic discontiguous initialization meta_predicate module_transparent multifile public table"),
    (1150, Fx, "thread_initialization thread_local volatile"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, r"\+"),
    (800, Xfx, ":="),
    (700, Xfx, r"= \= == \== =@= \=@= @< @=< @> @>= =.. is =:= =\= < =< > >= as :< >:<"),
    (600, Xfy, ":"),
    (500, Yfx, r"+ - /\ \/"),
    (400, Yfx, "* / // << >> div mod rdiv rem xor"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (200, Fy, r"- + \"),
    (1, Fx, "$"),
];

impl Default for Operators {
    /// SWI-Prolog's table.
    fn default() -> Self {
        static DEFAULT: LazyLock<Operators> = LazyLock::new(|| {
            let mut operators = Operators { table: Arc::default(), double_quotes: DoubleQuotes::Text };
            for &(priority, kind, names) in STANDARD {
                names.split(' ').for_each(|name| operators.define(priority, kind, Atom::new(name)));
            }
            operators
        });
        DEFAULT.clone()
    }
}

impl Operators {
    /// Whether one is a copy of the other, and neither has been changed since.
    pub(crate) fn is_unchanged_from(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.table, &other.table) && self.double_quotes == other.double_quotes
    }

    /// Priority 0 takes the operator away.
    pub(crate) fn define(&mut self, priority: u16, kind: OperatorKind, name: Atom) {
        let roles = Arc::make_mut(&mut self.table).entry(name).or_default();
        let role = match kind {
            Fx | Fy => &mut roles.prefix,
            Xfx | Xfy | Yfx => &mut roles.infix,
            Xf | Yf => &mut roles.postfix,
        };
        *role = (priority > 0).then_some(Operator { priority, kind });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u16, OperatorKind, Atom)> {
        self.table.iter().flat_map(|(&name, roles)| roles.iter().map(move |role| (role.priority, role.kind, name)))
    }

    pub(crate) fn infix(&self, name: Atom) -> Option<Operator> {
        self.roles(name).infix
    }

    #[inline]
    pub(super) fn roles(&self, name: Atom) -> Roles {
        self.table.get(&name).copied().unwrap_or_default()
    }
}
