//! What a program means by moves, goals and estimates, as goals over numbered variables that every tier reads.

use super::{Fault, suggestion};
use crate::engine::{Program, Resolved, Scope};
use crate::syntax::{Diagnostic, Source, read_term_from};
use crate::term::{Atom, Term};

/// The variables of the goals. Any with a higher number is local, and fresh at each call.
pub(crate) const STATE: u32 = 0;
pub(crate) const NEXT: u32 = 1;
pub(crate) const ACTION: u32 = 2;
pub(crate) const COST: u32 = 3;
pub(crate) const ESTIMATE: u32 = 1;
pub(crate) const FIRST_LOCAL: u32 = 4;

/// What `--move` calls the variables above.
pub(crate) const ROLES: [&str; 4] = ["From", "To", "Action", "Cost"];

/// Which predicate estimates the cost that remains.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Heuristic {
    /// `heuristic/3`, or else `heuristic/2`, or else none.
    #[default]
    Own,
    /// The same with another name.
    Named(Atom),
    Zero,
    /// Tables that are worked out from the moves.
    Derived,
    Predicate(Atom, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Conventions {
    /// Over [`STATE`] and [`NEXT`], and [`ACTION`] if `named`, and [`COST`] if `costed`.
    pub(crate) moves: Term,
    pub(crate) named: bool,
    pub(crate) costed: bool,
    /// Over [`STATE`]. A successor for which it holds is dropped.
    pub(crate) unsafe_test: Option<Term>,
    /// Over [`STATE`]. Without it no state is a goal.
    pub(crate) goal_test: Option<Term>,
    /// The one state that passes `goal_test`, where it was given as such.
    pub(crate) goal_state: Option<Term>,
    /// Over [`STATE`] and [`ESTIMATE`]. Without it every estimate is 0.
    pub(crate) heuristic: Option<Term>,
    /// The heuristic's name and arity, even where it always answers 0.
    pub(crate) heuristic_predicate: Option<(Atom, usize)>,
}

impl Conventions {
    /// The moves alone: those of `goal`, or else the program's. `start` serves to suggest a goal where it has none.
    pub(crate) fn of_moves(program: &Program, goal: Option<&str>, start: Option<&Term>) -> Result<Self, Fault> {
        let moves = match goal {
            Some(goal) => given_moves(program, goal, start)?,
            None => own(program, "move", &[STATE, NEXT])
                .or_else(|| own(program, "move", &[STATE, NEXT, ACTION, COST]))
                .ok_or_else(|| {
                    Diagnostic::error("the rules define neither move/2 nor move/4")
                        .with_hint(suggestion::likely_moves(program, None, start))
                })?,
        };
        Ok(Self {
            named: mentions(&moves, ACTION),
            costed: mentions(&moves, COST),
            moves,
            unsafe_test: own(program, "unsafe", &[STATE]),
            goal_test: None,
            goal_state: None,
            heuristic: None,
            heuristic_predicate: None,
        })
    }

    /// Sets the goal to the states that match `to`, or else to those of `goal/1`.
    pub(super) fn aim(&mut self, program: &Program, to: Option<&Term>) {
        let matching = |to| Term::compound(Atom::EQUALS, [Term::Variable(STATE), with_local_variables(to)]);
        self.goal_test = to.map(matching).or_else(|| own(program, "goal", &[STATE]));
        self.goal_state = to.filter(|to| to.is_ground()).cloned();
    }

    /// The heuristic's goal towards `goal`, which stays unbound where it is `None`.
    pub(super) fn estimate_goal(&self, program: &Program, goal: Option<&Term>) -> Option<Term> {
        let (name, arity) = self.heuristic_predicate.filter(|&(name, arity)| !is_always_zero(program, name, arity))?;
        let goal = (arity == 3).then(|| goal.map_or(Term::Variable(FIRST_LOCAL), with_local_variables));
        let arguments = [Some(Term::Variable(STATE)), goal, Some(Term::Variable(ESTIMATE))];
        Some(Term::compound(name, arguments.into_iter().flatten().collect::<Vec<_>>()))
    }
}

impl Heuristic {
    pub(super) fn predicate(self, program: &Program) -> Option<(Atom, usize)> {
        match self {
            Self::Own => estimator(program, Atom::new("heuristic")),
            Self::Named(name) => estimator(program, name),
            Self::Zero | Self::Derived => None,
            Self::Predicate(name, arity) => Some((name, arity)),
        }
    }
}

/// `name/3`, or else `name/2`.
pub(crate) fn estimator(program: &Program, name: Atom) -> Option<(Atom, usize)> {
    [3, 2].into_iter().find(|&arity| program.defines(name, arity)).map(|arity| (name, arity))
}

/// A call of the program's own `name`, where it has one.
pub(crate) fn own(program: &Program, name: &str, variables: &[u32]) -> Option<Term> {
    let (name, arguments) = (Atom::new(name), variables.iter().copied().map(Term::Variable));
    program.defines(name, variables.len()).then(|| Term::compound(name, arguments.collect::<Vec<_>>()))
}

fn given_moves(program: &Program, text: &str, start: Option<&Term>) -> Result<Term, Fault> {
    let clause = read_term_from(Source::new("--move", text), program.operators())?;
    let role = |variable: u32| ROLES.iter().position(|role| *role == clause.variable_names[variable as usize].name());
    let moves =
        clause.term.replace_variables(|old| Term::Variable(role(old).map_or(FIRST_LOCAL + old, |new| new as u32)));
    if moves.as_callable().is_some() && mentions(&moves, STATE) && mentions(&moves, NEXT) {
        return Ok(moves);
    }
    let name = match moves.as_callable() {
        Some((Atom::SLASH, [Term::Atom(name), _])) => Some(*name),
        other => other.map(|(name, _)| name),
    };
    Err(Diagnostic::error(format!(
        "--move needs a goal with the variables From and To, which `{}` is not",
        text.trim()
    ))
    .with_hint(suggestion::likely_moves(program, name, start))
    .into())
}

fn mentions(goal: &Term, variable: u32) -> bool {
    goal.subterms().any(|term| matches!(term, Term::Variable(number) if *number == variable))
}

fn with_local_variables(term: &Term) -> Term {
    term.replace_variables(|number| Term::Variable(FIRST_LOCAL + number))
}

/// Whether the one clause is a fact such as `heuristic(_, _, 0)`, and stays so.
fn is_always_zero(program: &Program, name: Atom, arity: usize) -> bool {
    let Resolved::Predicate(definition) = program.resolve(Scope::User, name, arity) else { return false };
    if definition.is_dynamic() || definition.clause_count() != 1 {
        return false;
    }
    definition.clauses().first().is_some_and(|clause| {
        matches!(clause.body, Term::Atom(Atom::TRUE | Atom::CUT))
            && match clause.head.as_callable() {
                Some((_, [Term::Variable(state), Term::Variable(goal), Term::Integer(0)])) => state != goal,
                Some((_, [Term::Variable(_), Term::Integer(0)])) => true,
                _ => false,
            }
    })
}
