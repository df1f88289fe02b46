//! What is compiled: a program, its conventions and a start. It holds no machine, so any thread can work on it.

use std::sync::Arc;

use super::Method;
use crate::engine::{Program, Resolved, Scope};
use crate::model::{Amount, Layout, Move, Obstacle, Purpose, RuleSet};
use crate::problem::Task;
use crate::problem::conventions::{COST, Conventions, ESTIMATE, NEXT};
use crate::search::Budget;
use crate::syntax::Place;
use crate::term::Term;
use crate::unfold::{self, Query, Refusal, Source, Tables};

/// Reading back more clauses than this is too slow for the sake of a message.
const FEW_CLAUSES: usize = 10_000;

#[derive(Clone)]
pub(super) struct Subject {
    pub(super) program: Program,
    tables: Arc<Tables>,
    pub(super) conventions: Conventions,
    pub(super) start: Term,
    pub(super) other_starts: Vec<Term>,
    pub(super) budget: Budget,
    pub(super) method: Method,
    /// Whether the heuristic or the goal test has effects, so that dynamic predicates may change.
    pub(super) has_effects: bool,
    /// See [`Job::is_eager`](crate::problem::Job::is_eager).
    pub(super) is_eager: bool,
}

/// What a piece of compiling may spend, in steps of work.
#[derive(Clone, Copy)]
pub(super) struct Allowance<'a> {
    /// For each rule set and each routine.
    pub(super) budget: usize,
    /// Is told of the steps that come next. It may wait, and says whether to go on.
    pub(super) proceed: &'a dyn Fn(usize) -> bool,
}

impl Subject {
    pub(super) fn of(task: &Task) -> Self {
        Self {
            program: task.machine.program().clone(),
            tables: task.models.tables(task.machine.program()),
            conventions: task.conventions.clone(),
            start: task.start.clone(),
            other_starts: task.other_starts.clone(),
            budget: task.budget.clone(),
            method: task.models.method,
            has_effects: false,
            is_eager: false,
        }
    }

    pub(super) fn starts(&self) -> impl Iterator<Item = &Term> {
        std::iter::once(&self.start).chain(&self.other_starts)
    }

    /// Whether the search has run out of time or been interrupted.
    pub(super) fn is_stopped(&self) -> bool {
        self.budget.check().is_err()
    }

    pub(super) fn moves(
        &self,
        layout: &mut Layout,
        tag: usize,
        allowance: Allowance,
    ) -> Result<RuleSet<Move>, Refusal> {
        let (query, unsafe_test) = (self.query(Purpose::Steps)?, self.query(Purpose::UnsafeTest).ok());
        let moves = unfold::moves(self.source(allowance), &query, unsafe_test.as_ref(), layout, tag);
        self.checked(Purpose::Steps, moves, |moves| moves.verify_moves(layout, tag))
    }

    pub(super) fn estimates(
        &self,
        layout: &Layout,
        tag: usize,
        moves: Option<&RuleSet<Move>>,
        allowance: Allowance,
    ) -> Result<RuleSet<Amount>, Refusal> {
        let estimates = unfold::estimates(self.source(allowance), &self.query(Purpose::Estimate)?, layout, tag, moves);
        self.checked(Purpose::Estimate, estimates, |estimates| estimates.verify(layout, tag))
    }

    /// The goal test, or the test for unsafe states.
    pub(super) fn test(
        &self,
        purpose: Purpose,
        layout: &Layout,
        tag: usize,
        allowance: Allowance,
    ) -> Result<RuleSet<()>, Refusal> {
        let test = unfold::test(self.source(allowance), &self.query(purpose)?, layout, tag);
        self.checked(purpose, test, |test| test.verify(layout, tag))
    }

    fn source<'a>(&'a self, Allowance { budget, proceed }: Allowance<'a>) -> Source<'a> {
        let approaches = self.method.approaches;
        Source {
            program: &self.program,
            tables: &self.tables,
            is_database_fixed: !self.has_effects,
            proceed,
            budget,
            approaches,
        }
    }

    /// The goal that a routine of this purpose answers.
    fn query(&self, purpose: Purpose) -> Result<Query, Obstacle> {
        let conventions = &self.conventions;
        let (term, outputs) = match purpose {
            Purpose::Estimate => (conventions.heuristic.as_ref(), vec![ESTIMATE]),
            Purpose::GoalTest => (conventions.goal_test.as_ref(), Vec::new()),
            Purpose::UnsafeTest => (conventions.unsafe_test.as_ref(), Vec::new()),
            _ if conventions.costed => (Some(&conventions.moves), vec![NEXT, COST]),
            _ => (Some(&conventions.moves), vec![NEXT]),
        };
        let term = term.cloned().ok_or_else(|| Obstacle::new("the rules do not define it"))?;
        Ok(Query { term, outputs })
    }

    /// Refuses a rule set that the verifier rejects, and gives each refusal a place.
    fn checked<T>(
        &self,
        purpose: Purpose,
        derived: Result<T, Refusal>,
        verify: impl FnOnce(&T) -> Result<(), &'static str>,
    ) -> Result<T, Refusal> {
        let rules = derived.map_err(|refusal| self.placed(purpose, refusal))?;
        verify(&rules).map_err(Obstacle::unverified)?;
        Ok(rules)
    }

    /// An obstacle that has no goal of its own is shown at the first clause of the predicate.
    pub(super) fn placed(&self, purpose: Purpose, mut refusal: Refusal) -> Refusal {
        refusal.obstacle.place = refusal.obstacle.place.or_else(|| self.first_clause(purpose));
        refusal
    }

    fn first_clause(&self, purpose: Purpose) -> Option<Place> {
        let query = self.query(purpose).ok()?;
        let (name, arguments) = query.term.as_callable()?;
        match self.program.resolve(Scope::User, name, arguments.len()) {
            Resolved::Predicate(definition) if definition.clause_count() < FEW_CLAUSES => {
                definition.clauses().first()?.place()
            }
            _ => None,
        }
    }
}
