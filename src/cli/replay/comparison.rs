//! Whether a query did now what it did in the recording.

use rustc_hash::FxHashMap;

use super::response::{Attempt, Outcome, RecordedAttempt};
use crate::cli::prompt::Answer;
use crate::syntax::{Clause, Operators, read_term};
use crate::term::{Atom, Term};

/// How much of a line a report shows, in characters.
const SHOWN: usize = 200;

/// The first thing in which two runs of a query part.
#[derive(Debug, PartialEq)]
pub(super) struct Difference {
    pub(super) subject: String,
    pub(super) recorded: String,
    pub(super) now: String,
}

pub(super) struct Comparison<'a> {
    pub(super) variables: &'a [Atom],
    pub(super) operators: &'a Operators,
    pub(super) output_counts: bool,
}

impl Comparison<'_> {
    pub(super) fn first_difference(&self, recorded: &[RecordedAttempt], now: &[Attempt<Answer>]) -> Option<Difference> {
        recorded.iter().zip(now).enumerate().find_map(|(index, (then, now))| {
            let of_answer = if recorded.len() > 1 { format!(" for answer {}", index + 1) } else { String::new() };
            let in_result = (!self.same_outcome(&then.outcome, &now.outcome)).then(|| Difference {
                subject: format!("the result{of_answer}"),
                recorded: describe(&then.outcome, |bindings| bindings.join(", ")),
                now: describe(&now.outcome, |answer| answer.text.replace('\n', " ")),
            });
            let line = |lines: &[String], index| {
                lines.get(index).map_or("(no more output)".into(), |line: &String| abridged(line))
            };
            let in_output = first_other_line(&then.printed, &now.printed).filter(|_| self.output_counts).map(|index| {
                let subject = format!("line {} of the output{of_answer}", index + 1);
                Difference { subject, recorded: line(&then.printed, index), now: line(&now.printed, index) }
            });
            // An error explains the output that is missing after it.
            if matches!(now.outcome, Outcome::Error) { in_result.or(in_output) } else { in_output.or(in_result) }
        })
    }

    fn same_outcome(&self, recorded: &Outcome<Vec<String>>, now: &Outcome<Answer>) -> bool {
        match (recorded, now) {
            (Outcome::Answer(bindings), Outcome::Answer(answer)) => {
                match read_term(&format!("[{}\n]", bindings.join(",\n")), self.operators) {
                    Ok(bindings) => self.same_values(&bindings, &answer.values),
                    Err(_) => same_line(&bindings.join(","), &answer.text),
                }
            }
            (Outcome::Failure, Outcome::Failure) | (Outcome::Error, Outcome::Error) => true,
            _ => false,
        }
    }

    /// Matches the recorded equations against the values, up to the names of variables and what was abridged.
    fn same_values(&self, recorded: &Clause, values: &[Term]) -> bool {
        let mut bound = FxHashMap::default();
        for equation in recorded.term.split_list().0 {
            let Some((Atom::EQUALS, [Term::Variable(number), value])) = equation.as_callable() else { return false };
            bound.insert(*number, value);
        }
        // A variable that the recording leaves out was unbound, and gets a number of its own.
        let number = |index: usize, name| {
            recorded
                .variable_names
                .iter()
                .position(|known| known == name)
                .unwrap_or(recorded.variable_names.len() + index)
        };
        let roots: Vec<(Term, &Term)> = (self.variables.iter().zip(values).enumerate())
            .filter(|(_, (name, _))| !name.name().starts_with('_'))
            .map(|(index, (name, value))| (Term::Variable(number(index, name) as u32), value))
            .collect();
        let mut pairs: Vec<(&Term, &Term)> = roots.iter().map(|(variable, value)| (variable, *value)).collect();
        let (mut forward, mut backward) = (FxHashMap::default(), FxHashMap::default());
        let ellipsis = Atom::new("...");
        while let Some((then, now)) = pairs.pop() {
            let follow =
                |term: &&Term| if let Term::Variable(number) = term { bound.get(number).copied() } else { None };
            let then = std::iter::successors(Some(then), follow).take(bound.len() + 1).last().unwrap_or(then);
            let same = match (then, now) {
                (Term::Atom(name), _) if *name == ellipsis => true,
                (Term::Variable(left), Term::Variable(right)) => {
                    *forward.entry(*left).or_insert(*right) == *right
                        && *backward.entry(*right).or_insert(*left) == *left
                }
                (Term::Compound(left), Term::Compound(right)) => {
                    pairs.extend(left.arguments.iter().zip(&right.arguments));
                    let is_cut_short = left.arguments.last() == Some(&Term::Atom(ellipsis));
                    left.name == right.name && (left.arguments.len() == right.arguments.len() || is_cut_short)
                }
                _ => then == now,
            };
            if !same {
                return false;
            }
        }
        true
    }
}

fn describe<Bindings>(outcome: &Outcome<Bindings>, write: impl Fn(&Bindings) -> String) -> String {
    match outcome {
        Outcome::Answer(bindings) => {
            Some(abridged(&write(bindings))).filter(|text| !text.is_empty()).unwrap_or("true".into())
        }
        Outcome::Failure => "false".into(),
        Outcome::Error => "an error".into(),
        Outcome::Halt => "it halts".into(),
    }
}

pub(super) fn abridged(line: &str) -> String {
    line.char_indices().nth(SHOWN).map_or_else(|| line.to_owned(), |(cut, _)| format!("{}...", &line[..cut]))
}

fn first_other_line(recorded: &[String], now: &[String]) -> Option<usize> {
    let same = recorded.iter().zip(now).take_while(|(then, now)| same_line(then, now)).count();
    (same < recorded.len().max(now.len())).then_some(same)
}

/// The systems differ in spacing, in the digits that they give a float, and in the numbers of variables.
fn same_line(recorded: &str, now: &str) -> bool {
    let is_variable =
        |word: &str| word.strip_prefix('_').is_some_and(|number| number.trim_start_matches('G').parse::<u64>().is_ok());
    let float = |word: &str| word.parse::<f64>().ok().filter(|_| word.contains('.'));
    let same_word = |(then, now): (&&str, &&str)| {
        then == now
            || (is_variable(then) && is_variable(now))
            || float(then).is_some_and(|then| float(now) == Some(then))
    };
    let (recorded, now) = (words(recorded), words(now));
    recorded.len() == now.len() && recorded.iter().zip(&now).all(same_word)
}

/// Runs of letters and digits, with the point inside a number, and each other mark by itself.
fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_inside = |&(offset, character): &(usize, char)| {
            character.is_alphanumeric()
                || character == '_'
                || (character == '.' && first.is_ascii_digit() && rest[offset + 1..].starts_with(char::is_numeric))
        };
        let length = rest.char_indices().find(|next| !is_inside(next)).map_or(rest.len(), |(offset, _)| offset);
        let (word, after) = rest.split_at(length.max(first.len_utf8()));
        words.push(word);
        rest = after.trim_start();
    }
    words
}
