//! What a check has found, gathered into one finding for each kind and clause.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::engine::Ground;
use crate::syntax::{Diagnostic, Place, Severity};
use crate::term::Term;

/// Past this many clauses with one kind of fault, the rest share a finding.
const MOST_OF_A_KIND: usize = 20;

/// In the order in which they are best repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Undefined,
    NoEnd,
    Impure,
    Unevaluated,
    NonGround,
    NoMoves,
    WrapsEdge,
    HeuristicFails,
    Inadmissible,
    Singleton,
    Ignored,
    MixedNumbers,
    OffBoard,
    NeverFires,
    OneWay,
    GoalUnreached,
    Unreached,
    HeuristicAmbiguous,
    Inconsistent,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::NoEnd => "no-end",
            Self::Impure => "impure",
            Self::Unevaluated => "unevaluated",
            Self::NonGround => "non-ground",
            Self::NoMoves => "no-moves",
            Self::WrapsEdge => "wraps-edge",
            Self::HeuristicFails => "heuristic-fails",
            Self::Inadmissible => "inadmissible",
            Self::Singleton => "singleton",
            Self::Ignored => "ignored",
            Self::MixedNumbers => "mixed-numbers",
            Self::OffBoard => "off-board",
            Self::NeverFires => "never-fires",
            Self::OneWay => "one-way",
            Self::GoalUnreached => "goal-unreached",
            Self::Unreached => "unreached",
            Self::HeuristicAmbiguous => "heuristic-ambiguous",
            Self::Inconsistent => "inconsistent",
        }
    }

    pub(crate) fn severity(self) -> Severity {
        if self <= Self::Inadmissible { Severity::Error } else { Severity::Warning }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) kind: Kind,
    /// The smallest counterexample, its source line and the likely repair.
    pub(crate) diagnostic: Diagnostic,
    /// The state of that counterexample.
    pub(crate) state: Option<Term>,
    /// The states at fault; for [`Kind::OneWay`] the moves, and for [`Kind::Unreached`] the squares.
    pub(crate) count: Option<u64>,
}

impl Finding {
    pub(super) fn new(kind: Kind, message: String, place: Option<Place>, hint: impl Into<String>) -> Self {
        let diagnostic = Diagnostic { severity: kind.severity(), place, ..Diagnostic::error(message).with_hint(hint) };
        Self { kind, diagnostic, state: None, count: None }
    }

    /// A warning that `path` would print, as a finding.
    pub(super) fn from_warning(kind: Kind, diagnostic: Diagnostic) -> Self {
        Self { kind, diagnostic, state: None, count: None }
    }

    pub(super) fn at_state(self, state: Term) -> Self {
        Self { state: Some(state), ..self }
    }
}

/// One instance of a fault.
pub(super) struct Case {
    pub(super) kind: Kind,
    pub(super) clause: Option<usize>,
    /// What is counted: a state twice over, or the ends of a move.
    pub(super) subject: (Ground, Ground),
    /// The case of the least size is the one that is shown, and of those the first.
    pub(super) size: i128,
}

impl Case {
    pub(super) fn of_state(kind: Kind, clause: Option<usize>, state: Ground) -> Self {
        Self { kind, clause, subject: (state, state), size: 0 }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    single: Vec<Finding>,
    groups: BTreeMap<(Kind, Option<usize>), Group>,
}

struct Group {
    example: Finding,
    size: i128,
    subjects: FxHashSet<(Ground, Ground)>,
}

impl Findings {
    /// Adds a finding that has no count.
    pub(super) fn add(&mut self, finding: Finding) {
        self.single.push(finding);
    }

    /// Counts a case. `describe` is called only if it is the smallest so far.
    pub(super) fn count(&mut self, case: Case, describe: impl FnOnce() -> Finding) {
        let Case { kind, clause, subject, size } = case;
        let is_apart = self.groups.contains_key(&(kind, clause))
            || self.groups.range((kind, None)..=(kind, Some(usize::MAX))).count() < MOST_OF_A_KIND;
        let key = (kind, if is_apart { clause } else { Some(usize::MAX) });
        match self.groups.get_mut(&key) {
            Some(group) => {
                group.subjects.insert(subject);
                if size < group.size {
                    (group.example, group.size) = (describe(), size);
                }
            }
            None => drop(
                self.groups.insert(key, Group { example: describe(), size, subjects: [subject].into_iter().collect() }),
            ),
        }
    }

    /// Replaces the hint of the counted findings of a kind, once all their cases are known.
    pub(super) fn advise(&mut self, kind: Kind, hint: &str) {
        for group in self.groups.values_mut().filter(|group| group.example.kind == kind) {
            group.example.diagnostic.hint = Some(hint.into());
        }
    }

    /// Makes one finding of all the counted ones of a kind, whose cause lies in none of their clauses.
    pub(super) fn merge(&mut self, kind: Kind) {
        let groups = self.groups.extract_if(.., |(other, _), _| *other == kind).map(|(_, group)| group);
        let merged = groups.reduce(|one, other| {
            let (mut smaller, larger) = if other.size < one.size { (other, one) } else { (one, other) };
            smaller.subjects.extend(larger.subjects);
            smaller
        });
        self.groups.extend(merged.map(|group| ((kind, None), group)));
    }

    /// Whether a finding of this kind has been added at `place`.
    pub(super) fn has(&self, kind: Kind, place: Option<&Place>) -> bool {
        let site = |place: &Place| (place.source.name().to_owned(), place.line());
        self.single
            .iter()
            .any(|found| found.kind == kind && found.diagnostic.place.as_ref().map(site) == place.map(site))
    }

    pub(super) fn into_sorted(mut self) -> Vec<Finding> {
        let counted = |group: Group| Finding { count: Some(group.subjects.len() as u64), ..group.example };
        self.single.extend(self.groups.into_values().map(counted));
        self.single.sort_by_key(|finding| finding.kind);
        self.single
    }
}
