//! A clause laid out over lines, as `listing/1` shows it.

use rustc_hash::FxHashMap;

use super::characters::is_symbol;
use super::spelling::variable_letter;
use super::{Operators, WriteOptions, write_term};
use crate::term::{Atom, Term};

/// Branches nested deeper than this are no longer indented, so that the text stays linear in size.
const DEEPEST_INDENT: usize = 120;

/// The clause with its full stop and newline. Without names, variables are lettered and lone ones are `_`.
pub(crate) fn write_clause(clause: &Term, operators: &Operators, variable_names: &[Atom]) -> String {
    let lettered = if variable_names.is_empty() { letters(clause) } else { Vec::new() };
    let variable_names = if variable_names.is_empty() { &lettered } else { variable_names };
    let options = WriteOptions { spacing: true, variable_names, ..WriteOptions::QUOTED };
    let write = |term: &Term, priority| {
        // Beside another operator, an atom that is one needs brackets.
        let priority = if matches!(term, Term::Atom(_)) && priority < 1200 { 0 } else { priority };
        write_term(term, operators, WriteOptions { priority, ..options })
    };
    let mut text = match clause.as_callable() {
        Some((Atom::NECK, [head, Term::Atom(Atom::TRUE)])) => write(head, 1199),
        Some((neck @ (Atom::NECK | Atom::GRAMMAR_NECK), [head, body])) => {
            format!("{} {}\n    {}", write(head, 1199), neck.name(), lay_out(body, 4, write))
        }
        Some((Atom::NECK, [directive])) => format!(":- {}", lay_out(directive, 3, write)),
        _ => write(clause, 1200),
    };
    text.push_str(if text.ends_with(is_symbol) { " .\n" } else { ".\n" });
    text
}

fn letters(clause: &Term) -> Vec<Atom> {
    let occurrences = || {
        clause
            .subterms()
            .filter_map(|term| if let Term::Variable(number) = term { Some(*number as usize) } else { None })
    };
    let mut counts = FxHashMap::<usize, usize>::default();
    occurrences().for_each(|number| *counts.entry(number).or_default() += 1);
    let mut names = vec![Atom::new("_"); counts.keys().max().map_or(0, |last| last + 1)];
    let repeated = occurrences().filter(|number| counts.remove(number).is_some_and(|count| count > 1));
    for (index, number) in repeated.enumerate() {
        names[number] = Atom::new(&variable_letter(index as u64));
    }
    names
}

enum Step<'a> {
    Goal(&'a Term, usize),
    /// The alternatives inside one pair of brackets.
    Branches(&'a Term, usize),
    /// One of them, which may have a condition.
    Branch(&'a Term, usize),
    Line(usize, &'static str),
    Text(&'static str),
}

fn lay_out<'a>(body: &'a Term, indent: usize, write: impl Fn(&'a Term, u16) -> String) -> String {
    let (mut text, mut steps) = (String::new(), vec![Step::Goal(body, indent)]);
    while let Some(step) = steps.pop() {
        let next = match step {
            Step::Goal(goal, indent) => match goal.as_callable() {
                Some((Atom::COMMA, [first, rest])) => {
                    vec![Step::Goal(first, indent), Step::Text(","), Step::Line(indent, ""), Step::Goal(rest, indent)]
                }
                Some((Atom::SEMICOLON | Atom::IF_THEN | Atom::SOFT_IF_THEN, [_, _])) => {
                    vec![Step::Text("(   "), Step::Branches(goal, indent), Step::Line(indent, ")")]
                }
                Some((Atom::NOT_PROVABLE, [inner])) if matches!(inner.as_callable(), Some((Atom::COMMA, [_, _]))) => {
                    vec![Step::Text(r"\+ ( "), Step::Goal(inner, indent + 5), Step::Line(indent + 3, ")")]
                }
                Some((Atom::NOT_PROVABLE, [inner])) => vec![Step::Text(r"\+ "), Step::Goal(inner, indent + 3)],
                _ => {
                    text.push_str(&write(goal, 999));
                    continue;
                }
            },
            Step::Branches(goal, indent) => match goal.as_callable() {
                Some((Atom::SEMICOLON, [first, rest])) => {
                    vec![Step::Branch(first, indent), Step::Line(indent, ";   "), Step::Branches(rest, indent)]
                }
                _ => vec![Step::Branch(goal, indent)],
            },
            Step::Branch(goal, indent) => match goal.as_callable() {
                Some((arrow @ (Atom::IF_THEN | Atom::SOFT_IF_THEN), [test, then])) => {
                    let arrow = if arrow == Atom::IF_THEN { "->  " } else { "*-> " };
                    vec![Step::Goal(test, indent + 4), Step::Line(indent, arrow), Step::Goal(then, indent + 4)]
                }
                _ => vec![Step::Goal(goal, indent + 4)],
            },
            Step::Line(indent, start) => {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', indent.min(DEEPEST_INDENT)));
                vec![Step::Text(start)]
            }
            Step::Text(piece) => {
                text.push_str(piece);
                continue;
            }
        };
        steps.extend(next.into_iter().rev());
    }
    text
}
