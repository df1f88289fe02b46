//! The predicates that are written in Prolog. Each name is parsed when it is first wanted, once for the process.
//!
//! A clause starts at the margin with its name, and its other lines are indented. The clauses of a name stand together.

use std::sync::{LazyLock, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::database::Clause;
use super::load::written_clause;
use crate::syntax::OperatorKind::{self, Fy, Xfx, Xfy, Yfx};
use crate::syntax::{Operators, Reader, Source};
use crate::term::Atom;

/// Prolog over tests, unification and arithmetic, whose clauses other layers may read and unfold.
const PLAIN: [&str; 9] = [
    include_str!("types.pl"),
    include_str!("grammar.pl"),
    include_str!("lists.pl"),
    include_str!("apply.pl"),
    include_str!("ordsets.pl"),
    include_str!("assoc.pl"),
    include_str!("rbtrees.pl"),
    include_str!("heaps.pl"),
    include_str!("pairs.pl"),
];

/// Prolog over the engine's own primitives, which passes for built in.
const SYSTEM: [&str; 13] = [
    include_str!("control.pl"),
    include_str!("solutions.pl"),
    include_str!("nb_set.pl"),
    include_str!("terms.pl"),
    include_str!("text.pl"),
    include_str!("output.pl"),
    include_str!("input.pl"),
    include_str!("database.pl"),
    include_str!("random.pl"),
    include_str!("modules.pl"),
    include_str!("debugger.pl"),
    include_str!("tabling.pl"),
    include_str!("waiting.pl"),
];

/// The libraries that a program sees only once it has asked for them, since it may well mean its own `digit/3`.
const OPTIONAL: [(&str, &str); 7] = [
    ("dcg/basics", include_str!("dcg_basics.pl")),
    ("dcg/high_order", include_str!("dcg_high_order.pl")),
    (CLPFD, include_str!("clpfd/constraints.pl")),
    (CLPFD, include_str!("clpfd/domains.pl")),
    (CLPFD, include_str!("clpfd/propagation.pl")),
    (CLPFD, include_str!("clpfd/propagators.pl")),
    (CLPFD, include_str!("clpfd/labeling.pl")),
];

pub(super) const CLPFD: &str = "clpfd";

/// Those of the constraints that are left out are here too, so that a use of one is read, and can be explained.
const CLPFD_OPERATORS: [(u16, OperatorKind, &str); 9] = [
    (760, Yfx, "#<==>"),
    (750, Xfy, "#==>"),
    (750, Yfx, "#<=="),
    (740, Yfx, r"#\/"),
    (730, Yfx, r"#\"),
    (720, Yfx, r"#/\"),
    (710, Fy, r"#\"),
    (700, Xfx, r"#> #< #>= #=< #= #\= in ins in_set"),
    (450, Xfx, ".."),
];

/// Adds the operators that come with an optional library.
pub(super) fn define_operators(library: &str, operators: &mut Operators) {
    for (priority, kind, names) in CLPFD_OPERATORS.into_iter().filter(|_| library == CLPFD) {
        names.split(' ').for_each(|name| operators.define(priority, kind, Atom::new(name)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    System,
    /// With the name of its library.
    Optional(&'static str),
}

pub(super) struct Predicate {
    arity: usize,
    pub(super) kind: Kind,
    pub(super) clauses: Vec<Clause>,
}

/// The clauses of one name, of any arity.
struct Section {
    text: &'static str,
    kind: Kind,
    predicates: OnceLock<Vec<Predicate>>,
}

type Sections = IndexMap<&'static str, Section, FxBuildHasher>;

/// Those that are always there, and then the optional ones, which may use a name again with another arity.
static SECTIONS: [LazyLock<Sections>; 2] = [
    LazyLock::new(|| {
        sections(PLAIN.map(|file| (file, Kind::Plain)).into_iter().chain(SYSTEM.map(|file| (file, Kind::System))))
    }),
    LazyLock::new(|| sections(OPTIONAL.into_iter().map(|(name, file)| (file, Kind::Optional(name))))),
];

fn sections(files: impl Iterator<Item = (&'static str, Kind)>) -> Sections {
    let mut sections = Sections::with_capacity_and_hasher(64 * files.size_hint().0, FxBuildHasher);
    for (file, kind) in files {
        let (mut offset, mut start, mut current) = (0, 0, None);
        for line in file.split_inclusive('\n').chain(["end"]) {
            if let Some(name) = leading_name(line).filter(|&name| current != Some(name)) {
                if let Some(finished) = current.replace(name) {
                    let section = Section { text: &file[start..offset], kind, predicates: OnceLock::new() };
                    let earlier = sections.insert(finished, section);
                    debug_assert!(earlier.is_none(), "the clauses of {finished} are not together");
                }
                start = offset;
            }
            offset += line.len();
        }
    }
    sections
}

/// The name of the clause that starts on this line. Heads are in prefix form, as in `=(X, X)` or `'=..'(X, Y)`.
fn leading_name(line: &str) -> Option<&str> {
    match line.bytes().next()? {
        b' ' | b'%' | b'\n' => None,
        b'\'' => line[1..].split('\'').next(),
        _ => line.split(['(', ' ', '.']).next(),
    }
}

impl Section {
    fn predicates(&self) -> &[Predicate] {
        self.predicates.get_or_init(|| {
            let mut operators = Operators::default();
            if let Kind::Optional(library) = self.kind {
                define_operators(library, &mut operators);
            }
            let mut reader = Reader::new(Source::new("library", self.text));
            let mut predicates = Vec::<Predicate>::new();
            while let Some(read) = reader.next_clause(&operators) {
                let clause = written_clause(read.unwrap_or_else(|fault| panic!("in the library: {fault}")), None);
                let arity = clause.head.as_callable().map_or(0, |(_, arguments)| arguments.len());
                match predicates.iter_mut().find(|predicate| predicate.arity == arity) {
                    Some(predicate) => predicate.clauses.push(clause),
                    None => predicates.push(Predicate { arity, kind: self.kind, clauses: vec![clause] }),
                }
            }
            predicates
        })
    }
}

pub(super) fn find(name: Atom, arity: usize) -> Option<&'static Predicate> {
    let named = SECTIONS.iter().filter_map(|sections| sections.get(name.name()));
    named.flat_map(Section::predicates).find(|predicate| predicate.arity == arity)
}

pub(super) fn names() -> impl Iterator<Item = (Atom, usize)> {
    let all = SECTIONS.iter().flat_map(|sections| sections.iter());
    all.flat_map(|(name, section)| section.predicates().iter().map(|found| (Atom::new(name), found.arity)))
}

/// The optional library of this name.
pub(super) fn optional(name: &str) -> Option<&'static str> {
    OPTIONAL.into_iter().map(|(listed, _)| listed).find(|&listed| listed == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Program, Resolved, Scope};
    use crate::syntax;

    #[test]
    fn the_library_calls_only_what_exists() {
        let program = Program::default();
        for (name, arity) in names() {
            for clause in &find(name, arity).unwrap().clauses {
                assert_eq!(clause.head.as_callable().unwrap().0, name);
                for (callee, arguments) in syntax::goals(&clause.body).filter_map(|goal| goal.as_callable()) {
                    let is_unknown =
                        matches!(program.resolve(Scope::Library, callee, arguments.len()), Resolved::Unknown);
                    assert!(!is_unknown, "{name:?}/{arity} calls {callee:?}/{}", arguments.len());
                }
            }
        }
    }
}
