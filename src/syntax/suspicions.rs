//! Goals that are well formed, but cannot do what their writer meant.

use std::sync::Arc;

use super::{Clause, Diagnostic, Place, Source, goals};
use crate::term::{Atom, Term};

/// Warnings for the goals of a rule that do arithmetic on an atom. `is_constant` knows the atoms that have a value.
pub(crate) fn suspicions(clause: &Clause, source: &Arc<Source>, is_constant: impl Fn(Atom) -> bool) -> Vec<Diagnostic> {
    let suspicion = |(goal, &span): (&Term, _)| {
        let (relation, [left, right]) = goal.as_callable()? else { return None };
        let (culprit, compares) = match (relation.name(), left) {
            ("is", &Term::Atom(result)) => (result, false),
            ("is", _) => (first_atom(right, &is_constant)?, false),
            ("<" | ">" | "=<" | ">=" | "=:=" | "=\\=", _) => {
                (first_atom(left, &is_constant).or_else(|| first_atom(right, &is_constant))?, true)
            }
            _ => return None,
        };
        let name = culprit.name();
        let first = name.chars().next().filter(|first| first.is_lowercase())?;
        let variable = format!("{}{}", first.to_uppercase(), &name[first.len_utf8()..]);
        let remedy =
            if compares { r"atoms are compared with `==`, `\==` and `@<`" } else { "an atom is given with `=`" };
        let warning = Diagnostic::warning(format!("`{name}` is an atom, but `{}` works on numbers", relation.name()));
        let hint = format!("a variable starts with a capital, as in `{variable}`; {remedy}");
        Some(warning.at(Place::new(source, span)).with_hint(hint))
    };
    goals(&clause.term).zip(&clause.goal_spans).skip(1).filter_map(suspicion).collect()
}

fn first_atom(expression: &Term, is_constant: impl Fn(Atom) -> bool) -> Option<Atom> {
    // `[a]` stands for the code of its letter.
    let mut parts = expression.subterms().take_while(|part| !matches!(part.as_callable(), Some((Atom::CONS, _))));
    parts.find_map(|part| match *part {
        Term::Atom(name) if !is_constant(name) => Some(name),
        _ => None,
    })
}
