//! Trial calls, made on a copy of the program so that they print nothing, change nothing and soon end.

use super::calls::{own_clauses, predicate_of};
use super::numbered::{conjunction, conjuncts, fresh_variable};
use crate::engine::{Clause, Limits, Machine};
use crate::problem::Task;
use crate::syntax::Place;
use crate::term::{Atom, Term};

/// The work that one trial may do.
pub(super) const TRIAL_INFERENCES: u64 = 200_000;
/// How many clauses of a predicate are tried, and through how many calls a failure is followed.
const MOST_CLAUSES: usize = 100;
const DEEPEST: usize = 3;

pub(super) struct Probe(Machine);

/// The goal at which a call got furthest and failed.
pub(super) struct Failure {
    /// With the values that its variables had.
    pub(super) goal: Term,
    pub(super) place: Option<Place>,
}

impl Probe {
    pub(super) fn new(task: &Task) -> Self {
        let mut machine = Machine::new(task.machine.program());
        machine.set_limits(Limits { inferences: Some(TRIAL_INFERENCES), ..task.machine.limits().clone() });
        Self(machine)
    }

    /// For a trial that must read a table of any size.
    pub(super) fn thorough(task: &Task) -> Self {
        let mut probe = Self::new(task);
        probe.0.set_limits(task.machine.limits().clone());
        probe
    }

    /// The values of the variables in the first answers, up to any error or limit.
    pub(super) fn answers(&mut self, goal: &Term, most: usize) -> Vec<Vec<Term>> {
        let mut answers = self.0.solve(goal);
        std::iter::from_fn(|| if answers.next().ok()? { answers.terms().ok() } else { None }).take(most).collect()
    }

    pub(super) fn first(&mut self, goal: &Term) -> Option<Vec<Term>> {
        self.answers(goal, 1).pop()
    }

    /// Why `goal`, which has no answer, has none.
    pub(super) fn failure(&mut self, goal: &Term) -> Option<Failure> {
        let (_, mut failing) = self.first_to_fail(Term::Atom(Atom::TRUE), &conjuncts(goal))?;
        let mut failure = None;
        for _ in 0..=DEEPEST {
            let Some(inner) = self.failure_inside(&failing) else { break };
            failing = inner.goal.clone();
            failure = Some(inner);
        }
        failure
    }

    /// Of the rules whose head fits `call`, the one that passes most goals, and the goal that it does not pass.
    fn failure_inside(&mut self, call: &Term) -> Option<Failure> {
        let clauses = own_clauses(self.0.program(), predicate_of(call)?);
        let mut attempt = |clause: &Clause| {
            let apart = call.replace_variables(|variable| Term::Variable(clause.variable_count + variable));
            let goals = conjuncts(&clause.body);
            let (passed, goal) =
                self.first_to_fail(Term::compound(Atom::EQUALS, [clause.head.clone(), apart]), &goals)?;
            Some((passed, Failure { goal, place: clause.goal_place(&goals[passed]) }))
        };
        let attempts = clauses.iter().take(MOST_CLAUSES).filter_map(&mut attempt);
        attempts.min_by_key(|&(passed, _)| std::cmp::Reverse(passed)).map(|(_, failure)| failure)
    }

    /// The position of the first of `goals` that never succeeds after `entry`, and that goal as it is first called.
    fn first_to_fail(&mut self, entry: Term, goals: &[Term]) -> Option<(usize, Term)> {
        let mut values = self.first(&entry)?;
        let mut passed = vec![entry];
        for (position, goal) in goals.iter().enumerate() {
            passed.push(goal.clone());
            let Some(next) = self.first(&conjunction(passed.clone())) else {
                let unused = fresh_variable(&values);
                let value =
                    |variable| values.get(variable as usize).cloned().unwrap_or(Term::Variable(unused + variable));
                return Some((position, goal.replace_variables(value)));
            };
            values = next;
        }
        None
    }
}
