//! Partial evaluation of Prolog: runs a goal on a state whose slots are unknown, and gives its answers in Prolog's
//! order, each under a guard. All that does not depend on the state, such as clause selection and walks along lists,
//! is done here, once. What is left is arithmetic on the slots.
//!
//! ```text
//! move(N, M) :- member(D, [1, 2]), M is N + D, M =< 9.
//! ```
//!
//! With `n` for the unknown state, `member/2` is run to its end, `is/2` builds the value `n + 1`, and `=</2` narrows
//! the guard. The answers are `n + 1` where `n <= 8`, then `n + 2` where `n <= 7`.
//!
//! Whatever cannot be followed becomes an answer too, an [`Obstacle`]. It keeps its place in the order, so a cut
//! removes it as it would any other. For the states that reach it, compiled code *bails*: it deoptimises, handing
//! that one state back to the engine.

mod arithmetic;
mod blame;
mod branch;
mod builtins;
mod clauses;
mod collect;
mod facts;
mod guess;
mod large;
mod lists;
mod merge;
mod order;
mod sharing;
mod symbol;
mod tabulate;
mod unify;

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Query, Source};
use crate::engine::{Machine, Scope};
use crate::model::Obstacle;
use crate::model::graph::{Condition, Graph, SampledStates, Value};
use crate::model::layout::collections::Lesson;
use crate::syntax::Place;
use crate::term::{Atom, Term};
pub(crate) use large::Tables;
pub(super) use lists::Stored;
pub(super) use symbol::Symbol;

#[derive(Clone)]
pub(super) struct Answer {
    pub(super) guard: Condition,
    /// What the wanted variables are bound to.
    pub(super) outcome: Result<Symbol, Rc<Obstacle>>,
    /// The user's clause that made this answer: the first that was one of several. Merged answers keep the first's.
    pub(super) origin: Option<Rc<Place>>,
}

impl Answer {
    fn new(guard: Condition, outcome: Result<Symbol, Rc<Obstacle>>) -> Self {
        Self { guard, outcome, origin: None }
    }
}

/// An error here ends the whole attempt.
type Answers = Result<Vec<Answer>, Obstacle>;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    /// The most [`Graph::work`] to spend.
    pub(super) budget: usize,
    /// The most work for testing the state after each move. Past it `unsafe/1` is compiled once, on its own.
    pub(super) most_filtering: usize,
    /// How deep to follow a recursion whose end depends on the state.
    pub(super) fuel: usize,
    /// Keeps a branch for each place of a unique item, such as a blank, so that each move has fixed positions.
    pub(super) keeps_places_apart: bool,
    /// Makes one symbol of lists of different lengths, even where the state has none.
    pub(super) merges_lists: bool,
    /// Keeps only whether a test succeeds, and not by which of its cases.
    pub(super) summarises_tests: bool,
    /// Guesses that answers have only the sizes that they have in sample states.
    pub(super) trusts_samples: bool,
    /// Guesses that a goal with many answers is not asked for its second.
    pub(super) expects_first_answers: bool,
}

/// A goal to solve, with what its caller knows and needs.
#[derive(Clone)]
struct Call {
    goal: Symbol,
    /// Each answer is an instance of this.
    wanted: Symbol,
    guard: Condition,
    scope: Scope,
    place: Option<Rc<Place>>,
    /// Whether the caller will use only the first answer.
    is_first_enough: bool,
}

impl Call {
    fn for_goal(&self, goal: Symbol) -> Self {
        Self { goal, ..self.clone() }
    }

    fn obstacle(&self, reason: impl Into<String>) -> Obstacle {
        Obstacle { place: self.place.as_deref().cloned(), ..Obstacle::new(reason) }
    }

    fn bail_if(&self, guard: Condition, reason: impl Into<String>) -> Vec<Answer> {
        if guard == Condition::FALSE {
            Vec::new()
        } else {
            vec![Answer::new(guard, Err(Rc::new(self.obstacle(reason))))]
        }
    }

    /// Bails for states whose values are beyond compiled code, though the goal is not.
    fn bail_for_values(&self, guard: Condition, reason: impl Into<String>) -> Vec<Answer> {
        let mut answers = self.bail_if(guard, reason);
        for obstacle in answers.iter_mut().filter_map(|answer| answer.outcome.as_mut().err()) {
            Rc::make_mut(obstacle).is_incidental = true;
        }
        answers
    }

    /// The answer that `bindings` give.
    fn answer(&self, guard: Condition, bindings: &unify::Bindings) -> Answer {
        let unusable = || Err(Rc::new(self.obstacle(UNUSABLE_TERM)));
        Answer::new(guard, if bindings.is_unusable { unusable() } else { Ok(bindings.resolve(&self.wanted)) })
    }

    fn bail(&self, reason: impl Into<String>) -> Answers {
        Ok(self.bail_if(self.guard, reason))
    }
}

pub(super) struct Unfolder<'a> {
    pub(super) graph: &'a mut Graph,
    /// The code in each slot of the state.
    fields: Vec<Value>,
    source: Source<'a>,
    next_check: usize,
    settings: Settings,
    procedures: FxHashMap<(Scope, Atom, usize), clauses::Callee>,
    active: Vec<clauses::Activation>,
    /// Nested calls of every kind, each of which takes Rust stack.
    depth: usize,
    next_variable: u32,
    machine: Option<Machine>,
    loops: large::Loops,
    /// The first of the user's clauses to be entered, which is the origin of answers that involve no choice.
    first_clause: Option<Rc<Place>>,
    /// Sample states, where sizes of answers are to be guessed from them.
    pub(super) samples: Option<SampledStates>,
    /// The collections of the state.
    loaded: Rc<[lists::Loaded]>,
    lessons: IndexSet<Lesson, FxBuildHasher>,
    /// How many recursions down lists with gaps are under way.
    walks: usize,
    last_choice: u32,
    /// Whether only a first answer is sought, so that one which repeats the last can change nothing.
    ignores_repeats: bool,
    accounts: blame::Accounts,
    /// The places of the goals inside a control construct, by the address of its own place, the name and the arity.
    inner_places: FxHashMap<(usize, Atom, usize), Option<Rc<Place>>>,
}

impl<'a> Unfolder<'a> {
    pub(super) fn new(graph: &'a mut Graph, fields: &[Value], source: Source<'a>, settings: Settings) -> Self {
        let (procedures, active) = Default::default();
        Self {
            next_check: graph.work + CHECK_INTERVAL,
            graph,
            fields: fields.to_vec(),
            source,
            settings,
            procedures,
            active,
            depth: 0,
            next_variable: 0,
            machine: None,
            loops: large::Loops::default(),
            first_clause: None,
            samples: None,
            loaded: Rc::default(),
            lessons: IndexSet::default(),
            walks: 0,
            last_choice: 0,
            ignores_repeats: false,
            accounts: blame::Accounts::default(),
            inner_places: FxHashMap::default(),
        }
    }

    /// The answers of `goal` for `state` where `guard` holds, each a tuple of its outputs.
    pub(super) fn answers(&mut self, goal: &Query, state: &Symbol, guard: Condition, is_first_enough: bool) -> Answers {
        let too_large = || Obstacle::new("the goal is too large to compile");
        let first = self
            .reserve_variables(variable_count(&goal.term).max(goal.outputs.iter().max().map_or(1, |last| last + 1)));
        let wanted = Symbol::tuple(goal.outputs.iter().map(|number| Symbol::Variable(first + number)).collect());
        let goal = Symbol::from_term(&goal.term, first, self.graph).ok_or_else(too_large)?;
        let goal = goal.bind(&mut |number| (number == first).then(|| state.clone()));
        self.first_clause = None;
        let call = Call { goal, wanted, guard, scope: Scope::User, place: None, is_first_enough };
        let mut answers = self.ignoring_repeats(is_first_enough, |this| this.solve_query(&call))?;
        for answer in answers.iter_mut().filter(|answer| answer.origin.is_none()) {
            answer.origin = self.first_clause.clone();
        }
        Ok(answers)
    }

    /// What `task` gives, if it takes at most `work`.
    pub(super) fn within<T>(&mut self, work: usize, task: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let budget = self.settings.budget;
        self.settings.budget = budget.min(self.graph.work + work);
        let result = task(self).filter(|_| self.graph.work <= self.settings.budget);
        (self.active, self.depth, self.walks) = Default::default();
        self.settings.budget = budget;
        result
    }

    fn ignoring_repeats<T>(&mut self, ignores_repeats: bool, task: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.ignores_repeats, ignores_repeats);
        let result = task(self);
        self.ignores_repeats = outer;
        result
    }

    /// Whether lists of different lengths become one symbol, as they must where the state has such lists.
    fn merges_lists(&self) -> bool {
        self.settings.merges_lists || !self.loaded.is_empty()
    }

    fn reserve_variables(&mut self, count: u32) -> u32 {
        self.next_variable += count;
        self.next_variable - count
    }

    fn new_variable(&mut self) -> Symbol {
        Symbol::Variable(self.reserve_variables(1))
    }

    /// A copy of `symbol` with new variables.
    fn renamed(&mut self, symbol: &Symbol) -> Symbol {
        let variables = symbol.variables();
        let first = self.reserve_variables(variables.len() as u32);
        symbol.bind(&mut |number| {
            Some(Symbol::Variable(first + variables.iter().position(|&other| other == number)? as u32))
        })
    }

    fn charge(&mut self, work: usize, call: &Call) -> Result<(), Obstacle> {
        self.spend(work, |this| {
            let obstacle = this.too_many_cases();
            Obstacle { place: obstacle.place.or_else(|| call.place.as_deref().cloned()), ..obstacle }
        })
    }

    /// Names the goal that makes the most cases.
    pub(super) fn too_many_cases(&mut self) -> Obstacle {
        self.accounts.obstacle(self.graph.work)
    }

    fn spend(&mut self, work: usize, too_much: impl FnOnce(&mut Self) -> Obstacle) -> Result<(), Obstacle> {
        self.graph.work += work;
        if self.graph.work > self.settings.budget {
            return Err(too_much(self));
        }
        if self.graph.work > self.next_check {
            let done = self.graph.work - self.next_check + CHECK_INTERVAL;
            self.next_check = self.graph.work + CHECK_INTERVAL;
            if !(self.source.proceed)(done) {
                return Err(Obstacle::stopped());
            }
        }
        Ok(())
    }

    /// The one answer of a test.
    fn succeed_if(&mut self, call: &Call, condition: Condition) -> Vec<Answer> {
        let guard = self.graph.assume(call.guard, condition);
        if guard == Condition::FALSE { Vec::new() } else { vec![Answer::new(guard, Ok(call.wanted.clone()))] }
    }

    /// The answers of `left = right` where `condition` holds, which exclude each other.
    fn unify_if(&mut self, call: &Call, condition: Condition, left: &Symbol, right: &Symbol) -> Vec<Answer> {
        let unifiers = self.unifiers(call.guard, condition, unify::Bindings::default(), left, right);
        unifiers.into_iter().map(|(guard, bindings)| call.answer(guard, &bindings)).collect()
    }

    fn unify(&mut self, call: &Call, left: &Symbol, right: &Symbol) -> Answers {
        Ok(self.unify_if(call, Condition::TRUE, left, right))
    }

    fn integer(&mut self, value: i64) -> Symbol {
        Symbol::Scalar(self.graph.constant(value))
    }
}

/// Work between two looks at the clock.
const CHECK_INTERVAL: usize = 5000;

const UNUSABLE_TERM: &str = "this goal builds a term that is cyclic or too large to compile";

fn variable_count(term: &Term) -> u32 {
    term.subterms()
        .filter_map(|term| if let Term::Variable(number) = term { Some(number + 1) } else { None })
        .max()
        .unwrap_or(0)
}
