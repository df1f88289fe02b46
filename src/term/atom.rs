//! Interned names.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A name, interned for the life of the process so that threads and tiers agree on its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Atom(u32);

/// A name's length and first bytes. With these in the table, finding a short name among millions touches nothing else.
type Prefix = [u8; 12];

type Table = HashTable<(Prefix, Atom)>;

static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(|| {
    let mut table = Table::with_capacity(256);
    KNOWN_NAMES.iter().for_each(|name| _ = insert(&mut table, name));
    RwLock::new(table)
});

/// The names by number, in segments that double in size and never move, so that reading one takes no lock.
static NAMES: [OnceLock<Box<[OnceLock<&str>]>>; 32] = [const { OnceLock::new() }; 32];

fn name_slot(atom: Atom) -> &'static OnceLock<&'static str> {
    let position = atom.0 as usize + 1;
    let segment = position.ilog2() as usize;
    &NAMES[segment].get_or_init(|| (0..1usize << segment).map(|_| OnceLock::new()).collect())[position - (1 << segment)]
}

fn prefix(name: &str) -> Prefix {
    let mut prefix = Prefix::default();
    prefix[0] = name.len().min(prefix.len()) as u8;
    prefix[1..].iter_mut().zip(name.bytes()).for_each(|(slot, byte)| *slot = byte);
    prefix
}

/// The whole name, which for a short one is in its prefix.
fn bytes((prefix, atom): &(Prefix, Atom)) -> &[u8] {
    prefix[1..].get(..prefix[0].into()).unwrap_or_else(|| atom.name().as_bytes())
}

fn find(table: &Table, name: &str) -> Option<Atom> {
    let wanted = prefix(name);
    let is_name = |entry: &(Prefix, Atom)| entry.0 == wanted && (name.len() < wanted.len() || entry.1.name() == name);
    table.find(FxBuildHasher.hash_one(name.as_bytes()), is_name).map(|&(_, atom)| atom)
}

fn insert(table: &mut Table, name: &'static str) -> Atom {
    let atom = Atom(table.len() as u32);
    name_slot(atom).get_or_init(|| name);
    let hash = |entry: &(Prefix, Atom)| FxBuildHasher.hash_one(bytes(entry));
    table.insert_unique(FxBuildHasher.hash_one(name.as_bytes()), (prefix(name), atom), hash);
    atom
}

impl Atom {
    pub(crate) fn new(name: &str) -> Self {
        if let Some(atom) = find(&TABLE.read().unwrap_or_else(PoisonError::into_inner), name) {
            return atom;
        }
        let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
        find(&table, name).unwrap_or_else(|| insert(&mut table, Box::leak(name.into())))
    }

    pub(crate) fn name(self) -> &'static str {
        match KNOWN_NAMES.get(self.0 as usize) {
            Some(name) => name,
            None => name_slot(self).get().expect("an atom's name is stored before the atom is handed out"),
        }
    }

    /// Atoms are numbered densely, in the order of their first use.
    pub(crate) const fn index(self) -> u32 {
        self.0
    }

    /// How many atoms there are so far.
    pub(crate) fn count() -> u32 {
        TABLE.read().unwrap_or_else(PoisonError::into_inner).len() as u32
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
    LESS "<"
    GREATER ">"
    ATTRIBUTED "$attributed"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_share_a_prefix_stay_apart() {
        let names: Vec<String> = (0..3000).map(|number| "é".repeat(number % 9) + &(number / 9).to_string()).collect();
        let atoms: Vec<Atom> = names.iter().map(|name| Atom::new(name)).collect();
        for (name, atom) in names.iter().zip(atoms) {
            assert_eq!((atom.name(), atom), (name.as_str(), Atom::new(name)));
        }
    }

    #[test]
    fn known_names_intern_to_their_constants() {
        for (index, name) in KNOWN_NAMES.iter().enumerate() {
            assert_eq!(Atom::new(name).index() as usize, index, "{name} is listed twice");
        }
    }
}
