//! Arithmetic that `=` or the head of a clause put into a state, where `is` was meant.
//!
//! After `A1 = A - T`, the state `j(4,0)` leads to `j(4-3,3)`: a place that held a number now holds an expression.
//! But `3-4` and `3/4` are also how people write pairs. Such a term is let pass if it was only moved from another place,
//! if a clause expects a pair at that place, or if nothing suggests that it replaces the number.

use super::calls::{is_arithmetic_goal, reachable_clauses};
use super::finding::{Case, Finding, Findings, Kind};
use super::survey::Survey;
use crate::engine::Clause;
use crate::problem::Task;
use crate::syntax::goals;
use crate::term::arithmetic::{Binary, Unary};
use crate::term::{Atom, Term};

/// How far into a state numbers are looked for, and how many terms are looked at in all: states may grow without end.
const DEEPEST: usize = 32;
const MOST_TERMS: usize = 5_000_000;

/// What the clauses of the moves build and take apart.
pub(super) struct Expressions {
    clauses: Vec<Clause>,
    builders: Vec<Builder>,
    /// The first argument of each head, and each term that a clause unifies it with.
    patterns: Vec<Term>,
}

/// A term with variables that has the form of arithmetic, and is not evaluated where it stands.
struct Builder {
    expression: Term,
    clause: usize,
    /// The goal `Variable = Expression`, where it is one.
    unification: Option<Term>,
}

/// An expression in a successor, where the state before it had `number`.
struct Replacement<'a> {
    number: &'a Term,
    expression: &'a Term,
    /// The argument taken at each level, from the top of the state.
    path: Vec<usize>,
}

impl Expressions {
    /// `None` where the moves build no arithmetic.
    pub(super) fn of(task: &Task) -> Option<Self> {
        let clauses = reachable_clauses(task.machine.program(), [&task.conventions.moves].into_iter());
        let (mut builders, mut patterns) = (Vec::new(), Vec::new());
        for (position, clause) in clauses.iter().enumerate() {
            let input = clause.head.as_callable().and_then(|(_, arguments)| arguments.first());
            patterns.extend(input.filter(|input| matches!(input, Term::Compound(_))).cloned());
            let mut note = |within: &Term, unification: Option<&Term>| {
                let open = within.subterms().filter(|term| is_arithmetic(term, true) && !term.is_ground());
                let builder = |expression: &Term| Builder {
                    expression: expression.clone(),
                    clause: position,
                    unification: unification.cloned(),
                };
                builders.extend(open.map(builder));
            };
            for goal in goals(&clause.body).filter(|goal| !is_arithmetic_goal(goal)) {
                match goal.as_callable() {
                    Some((Atom::EQUALS, [left, right])) if Some(left) == input => patterns.push(right.clone()),
                    Some((Atom::EQUALS, _)) => note(goal, Some(goal)),
                    _ => note(goal, None),
                }
            }
            let outputs = clause.head.as_callable().map_or(&[][..], |(_, arguments)| arguments).iter().skip(1);
            outputs.for_each(|output| note(output, None));
        }
        (!builders.is_empty()).then_some(Self { clauses, builders, patterns })
    }

    /// Looks at the move by which each state was first reached. Says whether there was such a fault.
    pub(super) fn find(&self, task: &Task, survey: &Survey, findings: &mut Findings) -> bool {
        let (mut is_found, mut terms) = (false, 0);
        for to in 1..survey.explored.states.len() as u32 {
            let Some(&from) = survey.reversed.successors(to).first() else { continue };
            let [before, after] = [from, to].map(|number| task.machine.outline(survey.state(number)));
            terms += after.subterms().take(MOST_TERMS).count();
            if terms > MOST_TERMS || task.budget.is_interrupted() {
                break;
            }
            for replacement in replacements(&before, &after) {
                let Some(builder) = self.builder_of(&replacement, &before) else { continue };
                is_found = true;
                findings.count(Case::of_state(Kind::Unevaluated, Some(builder.clause), survey.state(from)), || {
                    self.describe(task, builder, &replacement, [&before, &after])
                        .at_state(task.machine.to_term(survey.state(from)))
                });
            }
        }
        is_found
    }

    fn builder_of(&self, replacement: &Replacement, before: &Term) -> Option<&Builder> {
        let Replacement { number, expression, path } = replacement;
        if before.subterms().any(|term| term == *expression) {
            return None;
        }
        let fitting = self.builders.iter().filter(|builder| fits(&builder.expression, expression));
        let builder = fitting.min_by_key(|builder| builder.unification.is_none())?;
        let Some((name @ (Atom::MINUS | Atom::SLASH), [left, right])) = expression.as_callable() else {
            return Some(builder);
        };
        let is_expected = self.patterns.iter().any(|pattern| {
            let part = path.iter().try_fold(pattern, |term, &argument| term.as_callable()?.1.get(argument));
            matches!(part.and_then(Term::as_callable), Some((expected, [_, _])) if expected == name)
        });
        let may_be_pair = left.as_number().is_some() && right.as_number().is_some();
        let replaces_number = builder.unification.is_some() || left == *number || right == *number;
        (!may_be_pair || (replaces_number && !is_expected)).then_some(builder)
    }

    fn describe(&self, task: &Task, builder: &Builder, replacement: &Replacement, states: [&Term; 2]) -> Finding {
        let ([from, to], expression) = (states.map(|state| task.abridge(state)), task.abridge(replacement.expression));
        let message = format!("{from} -> {to} leaves {expression} unevaluated, where a number was");
        let clause = &self.clauses[builder.clause];
        let hint = match builder.unification {
            Some(_) => "`=` only builds the expression: write `is` to work it out",
            None => "an argument is never worked out: put a new variable there, and give it its value with `is`",
        };
        Finding::new(Kind::Unevaluated, message, clause.goal_place(&builder.expression), hint)
    }
}

/// Whether a term is a function of numbers, or also of variables if it `may_be_open`.
fn is_arithmetic(term: &Term, may_be_open: bool) -> bool {
    matches!(term, Term::Compound(_))
        && term.subterms().all(|part| match (part, part.as_callable()) {
            (Term::Variable(_), _) => may_be_open,
            (_, Some((name, [_]))) => Unary::named(name).is_some(),
            (_, Some((name, [_, _]))) => Binary::named(name).is_some(),
            _ => part.as_number().is_some(),
        })
}

/// Whether `term` has the form of `pattern`, whose variables stand for anything.
fn fits(pattern: &Term, term: &Term) -> bool {
    match (pattern, term) {
        (Term::Variable(_), _) => true,
        (Term::Compound(pattern), Term::Compound(term)) => {
            let mut pairs = pattern.arguments.iter().zip(&term.arguments);
            (pattern.name, pattern.arguments.len()) == (term.name, term.arguments.len())
                && pairs.all(|(pattern, term)| fits(pattern, term))
        }
        _ => pattern == term,
    }
}

fn replacements<'a>(before: &'a Term, after: &'a Term) -> Vec<Replacement<'a>> {
    let mut found = Vec::new();
    collect_replacements([before, after], &mut Vec::new(), 0, &mut found);
    found
}

fn collect_replacements<'a>(
    pair: [&'a Term; 2],
    path: &mut Vec<usize>,
    depth: usize,
    found: &mut Vec<Replacement<'a>>,
) {
    let ([before, after], outer) = (pair, path.len());
    match pair.map(Term::as_callable) {
        [Some((Atom::CONS, _)), Some((Atom::CONS, _))] if depth < DEEPEST => {
            let [old, new] = pair.map(|list| list.split_list().0);
            // In a list that grows or shrinks, as where numbers are joined into expressions, no place stays the same.
            for (before, after) in old.iter().zip(&new).take_while(|_| old.len() == new.len()) {
                path.push(0);
                collect_replacements([before, after], path, depth + 1, found);
                *path.last_mut().expect("a step was just added") = 1;
            }
        }
        [Some((name, old)), Some((other, new))] if (name, old.len()) == (other, new.len()) && depth < DEEPEST => {
            for (argument, (before, after)) in old.iter().zip(new).enumerate() {
                path.push(argument);
                collect_replacements([before, after], path, depth + 1, found);
                path.pop();
            }
        }
        _ if before.as_number().is_some() && is_arithmetic(after, false) => {
            found.push(Replacement { number: before, expression: after, path: path.clone() });
        }
        _ => {}
    }
    path.truncate(outer);
}
