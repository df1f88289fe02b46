//! What a call does with each column of a table, and the facts that can answer such a call.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::word;
use crate::data::{Relation, Scalar};
use crate::model::graph::{Kind, Range};

/// So many different words have a code of one byte, beside a code for "none".
pub(super) const FEW_WORDS: usize = 255;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// The same in every state.
    Constant(Scalar),
    /// Known when the code runs.
    Key(Kind),
    Output,
    /// A variable that also stands in this earlier column.
    SameAs(usize),
    /// A variable that nothing reads.
    Ignored,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pattern {
    pub(super) roles: Vec<Role>,
}

impl Pattern {
    pub(super) fn constants(&self) -> Vec<Option<Scalar>> {
        self.roles.iter().map(|role| if let Role::Constant(value) = *role { Some(value) } else { None }).collect()
    }

    /// Calls `visit`, in order, with the words of the key and the outputs of each fact that some state can match.
    pub(super) fn each_fact(&self, rows: &Relation, mut visit: impl FnMut(&[i64], &[Scalar])) {
        let (mut key, mut outputs) = (Vec::new(), Vec::new());
        rows.each_row(&self.constants(), |fields| {
            key.clear();
            outputs.clear();
            for (&role, &field) in self.roles.iter().zip(fields) {
                match role {
                    Role::Key(kind) => match word(field) {
                        Some((found, word)) if found == kind => key.push(word),
                        _ => return,
                    },
                    Role::Output => outputs.push(field),
                    Role::SameAs(earlier) if fields[earlier] != field => return,
                    Role::SameAs(_) | Role::Constant(_) | Role::Ignored => {}
                }
            }
            visit(&key, &outputs);
        });
    }
}

/// The words in a column.
#[derive(Clone, Default)]
pub(super) struct Extent {
    pub(super) range: Option<Range>,
    /// In order of arrival. It stops growing at one more than [`FEW_WORDS`].
    words: IndexSet<i64, FxBuildHasher>,
}

impl Extent {
    #[inline]
    pub(super) fn add(&mut self, word: i64) {
        self.range = Some(self.range.map_or(Range::point(word), |range| range.join(Range::point(word))));
        if self.words.len() <= FEW_WORDS {
            self.words.insert(word);
        }
    }

    /// The words, where they are few and far apart, as atoms and floats are.
    pub(super) fn scattered(&self) -> Option<&IndexSet<i64, FxBuildHasher>> {
        let is_scattered = self.words.len() <= FEW_WORDS && self.range?.size() > 2 * self.words.len() as u128 + 16;
        is_scattered.then_some(&self.words)
    }
}
