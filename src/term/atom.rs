//! Interned names.

use std::fmt;
use std::sync::{LazyLock, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// A name, interned for the life of the process so that threads and tiers agree on its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Atom(u32);

static NAMES: LazyLock<RwLock<IndexSet<&'static str, FxBuildHasher>>> =
    LazyLock::new(|| RwLock::new(KNOWN_NAMES.iter().copied().collect()));

impl Atom {
    pub(crate) fn new(name: &str) -> Self {
        if let Some(index) = NAMES.read().unwrap_or_else(PoisonError::into_inner).get_index_of(name) {
            return Self(index as u32);
        }
        let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
        Self(names.insert_full(Box::leak(name.into())).0 as u32)
    }

    pub(crate) fn name(self) -> &'static str {
        match KNOWN_NAMES.get(self.0 as usize) {
            Some(name) => name,
            None => NAMES.read().unwrap_or_else(PoisonError::into_inner)[self.0 as usize],
        }
    }

    /// Atoms are numbered densely, in the order of their first use.
    pub(crate) const fn index(self) -> u32 {
        self.0
    }

    /// How many atoms there are so far.
    #[cfg(feature = "native")]
    pub(crate) fn count() -> u32 {
        NAMES.read().unwrap_or_else(PoisonError::into_inner).len() as u32
    }

    /// The inverse of [`Atom::index`].
    pub(crate) const fn from_index(index: u32) -> Self {
        Self(index)
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Declares atoms as constants, which can be matched on.
macro_rules! known_atoms {
    ($($constant:ident $name:literal)*) => {
        const KNOWN_NAMES: &[&str] = &[$($name),*];

        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($constant),* }

        impl Atom {
            $(pub(crate) const $constant: Self = Self(Position::$constant as u32);)*
        }
    };
}

known_atoms! {
    NIL "[]"
    CONS "[|]"
    CURLY "{}"
    TRUE "true"
    FAIL "fail"
    FALSE "false"
    COMMA ","
    SEMICOLON ";"
    BAR "|"
    IF_THEN "->"
    SOFT_IF_THEN "*->"
    NOT_PROVABLE "\\+"
    CUT "!"
    NECK ":-"
    GRAMMAR_NECK "-->"
    QUERY "?-"
    END_OF_FILE "end_of_file"
    NUMBERED_VARIABLE "$VAR"
    COLON ":"
    CALL "call"
    EQUALS "="
    PLUS "+"
    MINUS "-"
    STAR "*"
    SLASH "/"
    CARET "^"
    LESS "<"
    GREATER ">"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_names_intern_to_their_constants() {
        for (index, name) in KNOWN_NAMES.iter().enumerate() {
            assert_eq!(Atom::new(name).index() as usize, index, "{name} is listed twice");
        }
    }
}
