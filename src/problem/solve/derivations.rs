//! The solvers that a closed model keeps, so that searches towards one goal share their tables.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::solver::{Methods, Solver};
use crate::analysis::puzzle::{Plain, Slots, Target, Unfit};
use crate::engine::{Clause, Resolved, Scope};
use crate::model::layout::WIDEST;
use crate::problem::Task;
use crate::problem::compiled::ClosedRules;
use crate::term::{Atom, Term};

/// The solvers that are kept. Each may hold large tables.
const KEPT: usize = 2;
const MOST_LISTED_GOALS: usize = 64;

struct Derivation {
    /// The goal test.
    goal: Option<Term>,
    methods: Methods,
    solver: Result<Arc<Solver>, Unfit>,
}

/// The latest first.
#[derive(Default)]
pub(crate) struct Derivations(Mutex<VecDeque<Derivation>>);

impl Derivations {
    fn kept(&self) -> MutexGuard<'_, VecDeque<Derivation>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How the last attempt at a plain form for this goal test went, if there was one.
    pub(super) fn known(&self, goal: Option<&Term>) -> Option<Result<(), Unfit>> {
        let kept = self.kept();
        let derivation = kept.iter().find(|derivation| derivation.goal.as_ref() == goal)?;
        Some(derivation.solver.as_ref().map(drop).map_err(|unfit| *unfit))
    }
}

/// A task in plain form.
pub(super) struct Derived {
    pub(super) closed: Arc<ClosedRules>,
    pub(super) solver: Arc<Solver>,
    pub(super) start: Vec<u8>,
}

impl Derived {
    /// Other searches of the same rules wait while a plain form is found, as they are likely to want the same.
    pub(super) fn of(task: &Task, closed: Arc<ClosedRules>, methods: Methods) -> Result<Self, Unfit> {
        let (layout, goal) = (&closed.model.layout, &task.conventions.goal_test);
        Slots(layout).check()?;
        let key = layout.pack::<WIDEST>(&task.start).ok_or(Unfit::SeveralShapes)?;
        let cells = Slots(layout).cells(&key);
        let serve = |solver: &Result<Arc<Solver>, Unfit>| match solver {
            Ok(solver) => Some(Ok((solver.clone(), solver.plain.encode(&cells)?))),
            Err(unfit) => Some(Err(*unfit)),
        };
        let mut kept = closed.derivations.kept();
        let mut alike = kept.iter().filter(|derivation| derivation.goal == *goal && derivation.methods == methods);
        let served = alike.find_map(|derivation| serve(&derivation.solver)).unwrap_or_else(|| {
            let solver = derive(task, &closed, &key, methods).map(Arc::new);
            let served = serve(&solver).expect("a plain form holds the start that it was made for");
            kept.push_front(Derivation { goal: goal.clone(), methods, solver });
            kept.truncate(KEPT);
            served
        });
        drop(kept);
        served.map(|(solver, start)| Self { closed, solver, start })
    }

    /// `None` for a state that the start cannot reach, if that is plain from its pieces.
    pub(super) fn encode(&self, state: &Term) -> Option<Vec<u8>> {
        let layout = &self.closed.model.layout;
        self.solver.plain.encode(&Slots(layout).cells(&layout.pack::<WIDEST>(state)?))
    }

    pub(super) fn key(&self, state: &[u8]) -> [u64; WIDEST] {
        Slots(&self.closed.model.layout).key(&self.solver.plain.decode(state))
    }

    pub(super) fn term(&self, state: &[u8]) -> Term {
        self.closed.model.layout.unpack(&self.key(state))
    }
}

fn derive(task: &Task, closed: &ClosedRules, start: &[u64], methods: Methods) -> Result<Solver, Unfit> {
    let (model, slots) = (&closed.model, Slots(&closed.model.layout));
    let towards_states = |goals: &[Term]| {
        // No move leaves a closed model, so a state that does not fit it is no goal that matters.
        let keys: Vec<_> = goals.iter().filter_map(|goal| model.layout.pack::<WIDEST>(goal)).collect();
        slots.draft(model, start, Target::States(&keys))
    };
    let towards_test = || {
        let tests = closed.goal_tests(task).map_err(|_| Unfit::GoalTest)?;
        slots.draft(model, start, Target::Test(&tests[0]))
    };
    let draft = match &task.conventions.goal_state {
        Some(goal) => towards_states(std::slice::from_ref(goal)),
        None => match towards_test() {
            Err(Unfit::GoalTest) if let Some(goals) = listed_goals(task) => towards_states(&goals),
            draft => draft,
        },
    };
    Some(Solver::new(Plain::of(&draft?)?, methods)).filter(Solver::can_search).ok_or(Unfit::ManyValues)
}

/// The goals, where the goal test is a predicate of a few facts without variables.
fn listed_goals(task: &Task) -> Option<Vec<Term>> {
    let (name, [_]) = task.conventions.goal_test.as_ref()?.as_callable()? else { return None };
    let Resolved::Predicate(definition) = task.machine.program().resolve(Scope::User, name, 1) else { return None };
    if definition.is_tabled() || definition.clause_count() > MOST_LISTED_GOALS {
        return None;
    }
    let goal_of = |clause: Clause| {
        let is_fact = clause.body == Term::Atom(Atom::TRUE) && clause.head.is_ground();
        clause.head.as_callable().filter(|_| is_fact)?.1.first().cloned()
    };
    definition.clauses().into_iter().map(goal_of).collect()
}
