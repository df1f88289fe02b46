//! The standard order of terms, with the equality and hash that go with it.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{Atom, Number, Term};

impl Atom {
    /// By name, after `[]`.
    #[inline]
    pub(crate) fn standard_order(self, other: Self) -> Ordering {
        let key = |atom: Self| (atom != Self::NIL, atom.name());
        if self == other { Ordering::Equal } else { key(self).cmp(&key(other)) }
    }
}

impl Number {
    /// By value; of equal values the float comes first.
    pub(crate) fn standard_order(self, other: Self) -> Ordering {
        let by_bits = || self.to_float().total_cmp(&other.to_float());
        self.compare(other).unwrap_or_else(by_bits).then_with(|| match (self, other) {
            (Self::Float(_), Self::Integer(_)) => Ordering::Less,
            (Self::Integer(_), Self::Float(_)) => Ordering::Greater,
            _ => by_bits(),
        })
    }
}

impl Term {
    fn rank(&self) -> u8 {
        match self {
            Self::Variable(_) => 0,
            Self::Integer(_) | Self::Float(_) => 1,
            Self::Text(_) => 2,
            Self::Atom(_) => 3,
            Self::Compound(_) => 4,
        }
    }

    /// The order of two terms, leaving their arguments aside.
    fn compare_roots(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Variable(left), Self::Variable(right)) => left.cmp(right),
            (Self::Atom(left), Self::Atom(right)) => left.standard_order(*right),
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Compound(left), Self::Compound(right)) => {
                left.arguments.len().cmp(&right.arguments.len()).then_with(|| left.name.standard_order(right.name))
            }
            _ => match (self.as_number(), other.as_number()) {
                (Some(left), Some(right)) => left.standard_order(right),
                _ => self.rank().cmp(&other.rank()),
            },
        }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        let mut pairs = self.subterms().zip(other.subterms());
        pairs
            .find_map(|(left, right)| Some(left.compare_roots(right)).filter(|order| order.is_ne()))
            .unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for term in self.subterms() {
            match term {
                Self::Variable(number) => number.hash(state),
                Self::Integer(value) => value.hash(state),
                Self::Float(value) => value.to_bits().hash(state),
                Self::Atom(name) => name.hash(state),
                Self::Text(text) => text.hash(state),
                Self::Compound(compound) => (compound.name, compound.arguments.len()).hash(state),
            }
        }
    }
}
