//! An answer, as the prompt shows it.

use rustc_hash::FxHashMap;

use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::{Atom, Term};

/// The priority of the right side of `=`.
const VALUE_PRIORITY: u16 = 699;
/// The priority of an argument of `,`.
const GOAL_PRIORITY: u16 = 999;

#[derive(Debug)]
pub(crate) struct Answer {
    /// `X = 1,\nY = 2` or `true`, without a full stop.
    pub(crate) text: String,
    /// One for each variable of the query.
    pub(crate) values: Vec<Term>,
    pub(crate) may_have_more: bool,
}

/// Leaves out the variables that are unbound, and those whose names start with `_`. The goals that still wait follow.
pub(crate) fn bindings(variables: &[Atom], values: &[Term], goals: &[Term], operators: &Operators) -> String {
    let shown: Vec<_> = variables.iter().zip(values).filter(|(name, _)| !name.name().starts_with('_')).collect();
    let variable_names = &names_of_unbound(&shown, goals, variables);
    let options = WriteOptions { priority: VALUE_PRIORITY, variable_names, ..WriteOptions::QUOTED };
    let equations = shown.iter().map(|(name, value)| (name.name(), write_term(value, operators, options)));
    let mut lines: Vec<_> =
        equations.filter(|(name, value)| name != value).map(|(name, value)| format!("{name} = {value}")).collect();
    lines.extend(
        goals.iter().map(|goal| write_term(goal, operators, WriteOptions { priority: GOAL_PRIORITY, ..options })),
    );
    if lines.is_empty() { "true".into() } else { lines.join(",\n") }
}

/// An unbound variable takes the last name that it has in the query; else `_`, or `_A` where it occurs again.
fn names_of_unbound(shown: &[(&Atom, &Term)], goals: &[Term], taken: &[Atom]) -> Vec<Atom> {
    let number = |term: &Term| if let Term::Variable(number) = term { Some(*number as usize) } else { None };
    let occurrences = || shown.iter().map(|(_, value)| *value).chain(goals).flat_map(Term::subterms).filter_map(number);
    let mut counts = FxHashMap::<usize, usize>::default();
    occurrences().for_each(|number| *counts.entry(number).or_default() += 1);
    let mut names = vec![Atom::new("_"); counts.keys().max().map_or(0, |last| last + 1)];
    for (number, name) in shown.iter().filter_map(|(name, value)| Some((number(value)?, **name))) {
        names[number] = name;
        counts.remove(&number);
    }
    let fresh = (0..).map(|index| Atom::new(&format!("_{}", crate::syntax::variable_letter(index))));
    let repeated = occurrences().filter(|number| counts.remove(number).is_some_and(|count| count > 1));
    repeated.zip(fresh.filter(|name| !taken.contains(name))).for_each(|(number, name)| names[number] = name);
    names
}
