//! Goals that also tell which clause gave each answer.

use super::calls::{Predicate, own_clauses};
use crate::engine::{Answers, Clause, Ground, Machine, Prepared, Resolved, Scope};
use crate::problem::conventions::{ESTIMATE, FIRST_LOCAL, NEXT, STATE};
use crate::problem::{Fault, Task};
use crate::syntax::Place;
use crate::term::{Atom, Term};

/// How many predicates of one clause, which only hand the move on, are looked through.
const DEEPEST: usize = 4;

/// A goal whose first output is the next state or the estimate, and whose second is the number of a clause.
pub(super) struct Numbered {
    pub(super) goal: Prepared,
    /// The predicate whose clauses these are. There is none if the goal has no fixed clauses of its own.
    pub(super) predicate: Option<Predicate>,
    pub(super) clauses: Vec<Clause>,
    /// The goals that `goal` was made of, and the position among them of the call of `predicate`.
    goals: Vec<Term>,
    call: usize,
}

impl Numbered {
    /// The moves, by the clauses that make them: those of `jump/2` if all that `move/2` does is to call and filter it.
    pub(super) fn moves(task: &mut Task) -> Self {
        let mut goals = conjuncts(&task.conventions.moves);
        let mut place = maker(&task.machine, &goals);
        for _ in 0..DEEPEST {
            let Some((at, (unfolded, inner))) = place.and_then(|at| Some((at, unfold(&task.machine, &goals, at)?)))
            else {
                break;
            };
            goals.splice(at..=at, unfolded);
            place = Some(at + inner);
        }
        Self::new(&mut task.machine, goals, place, &[STATE], NEXT)
    }

    /// `goal` is a call of the heuristic, and `inputs` are its variables that are given.
    pub(super) fn heuristic(machine: &mut Machine, goal: Term, inputs: &[u32]) -> Self {
        let place = fixed_predicate(machine, &goal).map(|_| 0);
        Self::new(machine, vec![goal], place, inputs, ESTIMATE)
    }

    fn new(machine: &mut Machine, mut goals: Vec<Term>, place: Option<usize>, inputs: &[u32], output: u32) -> Self {
        let (number, written) = (fresh_variable(&goals), goals.clone());
        let mut predicate = None;
        if let Some(goal) = place.map(|place| &mut goals[place])
            && let Some((name, arguments)) = goal.as_callable()
        {
            predicate = Some((name, arguments.len()));
            let arguments = [arguments, &[Term::Variable(number)]].concat();
            *goal = Term::compound(machine.number_clauses(name, arguments.len() - 1), arguments);
        }
        let clauses = predicate.map(|predicate| own_clauses(machine.program(), predicate)).unwrap_or_default();
        let goal = machine.prepare(&conjunction(goals), inputs, &[output, number]);
        Self { goal, predicate, clauses, goals: written, call: place.unwrap_or(0) }
    }

    /// The moves as the predicate answers them, before any goal after its call.
    pub(super) fn unfiltered(&self, machine: &mut Machine) -> Prepared {
        Self::new(machine, self.goals[..=self.call].to_vec(), Some(self.call), &[STATE], NEXT).goal
    }

    /// A test of a state: whether it fits the head of a clause, and then passes `body` in place of the clause's own.
    pub(super) fn as_far_as(&self, machine: &mut Machine, clause: usize, body: &[Term]) -> Prepared {
        machine.prepare(&conjunction(self.through(clause, body)), &[STATE], &[])
    }

    /// The moves that a clause would make if it stood alone, and had this body.
    pub(super) fn by_clause(&self, machine: &mut Machine, clause: usize, body: &[Term]) -> Prepared {
        let goals = [&self.through(clause, body), &self.goals[self.call + 1..]].concat();
        machine.prepare(&conjunction(goals), &[STATE], &[NEXT])
    }

    /// The goals up to the call, with a clause's head and `body` in place of that.
    fn through(&self, clause: usize, body: &[Term]) -> Vec<Term> {
        let first = fresh_variable(&self.goals);
        let apart = |term: &Term| term.replace_variables(|variable| Term::Variable(first + variable));
        let entry = Term::compound(Atom::EQUALS, [self.goals[self.call].clone(), apart(&self.clauses[clause].head)]);
        self.goals[..self.call].iter().cloned().chain([entry]).chain(body.iter().map(apart)).collect()
    }

    /// Each ground successor of `state`, unsafe ones too, with its clause.
    pub(super) fn successors(
        &self,
        machine: &mut Machine,
        state: Ground,
    ) -> Result<Vec<(Ground, Option<usize>)>, Fault> {
        let (mut answers, mut successors) = (machine.call(self.goal, &[state]), Vec::new());
        while answers.next()? {
            successors.extend(answers.ground(0)?.map(|next| (next, clause_of(&mut answers))));
        }
        Ok(successors)
    }

    /// Where a clause is. A fault that no one clause has is shown at the first.
    pub(super) fn place(&self, clause: Option<usize>) -> Option<Place> {
        self.clauses.get(clause.unwrap_or(0))?.place()
    }
}

pub(super) fn clause_of(answers: &mut Answers) -> Option<usize> {
    answers.number(1).map(|number| number.to_float() as usize)
}

/// A fact without variables is an entry in a table, and not a rule.
pub(super) fn is_table_entry(clause: &Clause) -> bool {
    matches!(clause.body, Term::Atom(Atom::TRUE)) && clause.head.is_ground()
}

pub(super) fn conjunction(goals: Vec<Term>) -> Term {
    let joined = goals.into_iter().rev().reduce(|rest, goal| Term::compound(Atom::COMMA, [goal, rest]));
    joined.unwrap_or(Term::Atom(Atom::TRUE))
}

pub(super) fn conjuncts(mut goal: &Term) -> Vec<Term> {
    let mut goals = Vec::new();
    while let Some((Atom::COMMA, [first, rest])) = goal.as_callable() {
        goals.push(first.clone());
        goal = rest;
    }
    goals.push(goal.clone());
    goals
}

/// The predicate of `goal`, if it is the user's and its clauses cannot change.
fn fixed_predicate(machine: &Machine, goal: &Term) -> Option<Predicate> {
    let (name, arguments) = goal.as_callable()?;
    let Resolved::Predicate(definition) = machine.program().resolve(Scope::User, name, arguments.len()) else {
        return None;
    };
    (definition.scope() == Scope::User && !definition.is_dynamic() && !definition.is_tabled())
        .then_some((name, arguments.len()))
}

fn is_variable(term: &Term, variable: u32) -> bool {
    matches!(term, Term::Variable(number) if *number == variable)
}

/// The place of the goal that makes the next state: the first to mention it, if it takes both states as they are.
fn maker(machine: &Machine, goals: &[Term]) -> Option<usize> {
    let place = goals.iter().position(|goal| goal.subterms().any(|term| is_variable(term, NEXT)))?;
    let (_, arguments) = goals[place].as_callable()?;
    let takes = |variable| arguments.iter().any(|argument| is_variable(argument, variable));
    fixed_predicate(machine, &goals[place]).filter(|_| takes(STATE) && takes(NEXT)).map(|_| place)
}

/// The goals that `goals[place]` stands for and the place of the maker among them, if its one clause has such a maker.
fn unfold(machine: &Machine, goals: &[Term], place: usize) -> Option<(Vec<Term>, usize)> {
    let [clause] = &own_clauses(machine.program(), fixed_predicate(machine, &goals[place])?)[..] else { return None };
    if clause.body.subterms().any(|term| matches!(term, Term::Atom(Atom::CUT))) {
        return None;
    }
    let (arguments, parameters) = (goals[place].as_callable()?.1, clause.head.as_callable()?.1);
    let first = fresh_variable(goals);
    let rename = |variable| {
        let bound = parameters.iter().position(|parameter| is_variable(parameter, variable));
        bound.map_or(Term::Variable(first + variable), |place| arguments[place].clone())
    };
    let head = Term::compound(Atom::EQUALS, [goals[place].clone(), clause.head.replace_variables(rename)]);
    let body = conjuncts(&clause.body.replace_variables(rename));
    let inner = maker(machine, &body)?;
    Some(([vec![head], body].concat(), inner + 1))
}

/// A variable that is none of the conventions' and in none of `goals`.
pub(super) fn fresh_variable(goals: &[Term]) -> u32 {
    let variables = goals.iter().flat_map(Term::subterms).filter_map(|term| match term {
        Term::Variable(number) => Some(number + 1),
        _ => None,
    });
    variables.fold(FIRST_LOCAL, u32::max)
}
