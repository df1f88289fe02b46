//! Control, without backtracking. The alternatives of one call are a list of branches in Prolog's order, each with a
//! guard and the goals that it has left. They advance side by side, those furthest behind first, so that they can
//! merge where they meet.
//!
//! ```text
//! sign(X, S) :- ( X < 0 -> S = -1 ; S = 1 ), check(S).
//! ```
//!
//! The test splits one branch into two, under `x < 0` and `x >= 0`. Each binds `S` and comes to `check(S)`, where
//! they merge, so `check/1` is unfolded once. A cut subtracts the guard of its branch from those of all later ones.

use std::cmp::Reverse;
use std::rc::Rc;

use super::collect::FOLD;
use super::symbol::{LARGEST, Symbol};
use super::{Answer, Answers, Call, Obstacle, UNUSABLE_TERM, Unfolder};
use crate::engine::Scope;
use crate::model::graph::Condition;
use crate::syntax::Place;
use crate::term::{Atom, Term};

const CUT: Symbol = Symbol::Fixed(Term::Atom(Atom::CUT));
const TRUE: Symbol = Symbol::Fixed(Term::Atom(Atom::TRUE));
const FAIL: Symbol = Symbol::Fixed(Term::Atom(Atom::FAIL));

/// The goal `'$late'(Goal)` stands for a variable in a construct that is inside `\+` or `Module:`. The engine reads
/// such a construct before or after the variable is bound, by how it came to be run, which a cut or `->` can tell.
pub(super) const LATE: &str = "$late";

/// The deepest nesting of calls that is followed.
const DEEPEST: usize = 2500;

#[derive(Clone)]
pub(super) struct Goal {
    pub(super) symbol: Symbol,
    pub(super) place: Option<Rc<Place>>,
    /// The goals inside it. A branch's total falls with each step, so the heaviest branches are furthest behind.
    weight: usize,
    is_recursive: bool,
}

/// What is left to do, with every binding so far applied.
#[derive(Clone)]
pub(super) struct Work {
    pub(super) answer: Symbol,
    /// The next goal is the last.
    pub(super) goals: Vec<Goal>,
}

impl Work {
    pub(super) fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.goals.iter().map(|goal| &goal.symbol).chain([&self.answer])
    }

    pub(super) fn symbols_mut(&mut self) -> impl Iterator<Item = &mut Symbol> {
        self.goals.iter_mut().map(|goal| &mut goal.symbol).chain([&mut self.answer])
    }

    pub(super) fn mentions(&self, variable: u32) -> bool {
        self.symbols().any(|symbol| symbol.mentions(variable))
    }
}

pub(super) struct Branch {
    pub(super) guard: Condition,
    pub(super) clause: usize,
    /// Branches that come of different choices have different numbers, where that keeps their items known.
    pub(super) choice: u32,
    pub(super) origin: Option<Rc<Place>>,
    pub(super) work: Result<Work, Rc<Obstacle>>,
}

/// What a branch does next, in order of urgency.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    /// Earlier clauses go first, so that their cuts spare the later ones.
    Running(usize, Reverse<usize>),
    /// It waits at a recursive call, which others may share.
    Recursing,
    Finished,
    Bailed,
}

impl Branch {
    pub(super) fn new(guard: Condition, work: Result<Work, Rc<Obstacle>>) -> Self {
        Self { guard, clause: 0, choice: 0, origin: None, work }
    }

    /// This branch as a later step of one in `clause`. The earlier choice of a clause stays its origin.
    pub(super) fn continuing(self, clause: usize, origin: &Option<Rc<Place>>) -> Self {
        Self { clause, origin: origin.clone().or(self.origin), ..self }
    }

    pub(super) fn finished(answer: Answer) -> Self {
        let work = answer.outcome.map(|answer| Work { answer, goals: Vec::new() });
        Self { origin: answer.origin, ..Self::new(answer.guard, work) }
    }

    pub(super) fn into_answer(self) -> Answer {
        Answer { guard: self.guard, outcome: self.work.map(|work| work.answer), origin: self.origin }
    }

    pub(super) fn phase(&self) -> Phase {
        let Ok(Work { goals, .. }) = &self.work else { return Phase::Bailed };
        match goals.last() {
            None => Phase::Finished,
            Some(goal) if goal.is_recursive => Phase::Recursing,
            Some(_) => Phase::Running(self.clause, Reverse(goals.iter().map(|goal| goal.weight).sum())),
        }
    }
}

/// The parts of a control construct that are goals.
pub(super) fn control_parts(goal: &Symbol) -> Option<(Atom, &[Symbol])> {
    let Symbol::Compound(structure) = goal else { return None };
    is_control(structure.name, structure.arguments.len()).then_some((structure.name, &structure.arguments))
}

pub(super) fn is_control(name: Atom, arity: usize) -> bool {
    matches!(
        (name, arity),
        (Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::IF_THEN | Atom::SOFT_IF_THEN, 2) | (Atom::NOT_PROVABLE, 1)
    )
}

/// Whether `goal` is a control construct, in whatever module.
fn has_parts(goal: &Symbol) -> bool {
    match goal {
        Symbol::Compound(goal) if let (Atom::COLON, [_, inner]) = (goal.name, &goal.arguments[..]) => has_parts(inner),
        _ => control_parts(goal).is_some(),
    }
}

fn weight(goal: &Symbol) -> usize {
    1 + control_parts(goal).map_or(0, |(_, parts)| parts.iter().map(weight).sum())
}

impl Unfolder<'_> {
    /// `goal` as a body: a variable in it is called, and an atom is no longer data that could merge with another.
    pub(super) fn as_body(&self, goal: &Symbol) -> Symbol {
        self.body_calling(goal, Atom::CALL)
    }

    /// The same, where `caller` is the predicate that calls a variable.
    fn body_calling(&self, goal: &Symbol, caller: Atom) -> Symbol {
        let enclosed = |part: &Symbol| self.body_calling(part, Atom::new(LATE));
        match (control_parts(goal), goal.as_callable(self.graph)) {
            (Some((name, [part])), _) if has_parts(part) => Symbol::compound(name, vec![enclosed(part)]),
            (Some((name, parts)), _) => {
                Symbol::compound(name, parts.iter().map(|part| self.body_calling(part, caller)).collect())
            }
            (_, Some((Atom::COLON, [module, part]))) if has_parts(part) => {
                Symbol::compound(Atom::COLON, vec![module.clone(), enclosed(part)])
            }
            (_, Some((name, []))) => Symbol::Fixed(Term::Atom(name)),
            (_, Some(_)) => goal.clone(),
            (_, None) => Symbol::compound(caller, vec![goal.clone()]),
        }
    }

    /// The work of giving `answer` to `call`, before any goal is added.
    pub(super) fn new_work(&self, call: &Call, answer: Symbol) -> Work {
        let mut work = Work { answer, goals: Vec::new() };
        if call.is_first_enough {
            self.push(&mut work, &CUT, &None);
        }
        work
    }

    pub(super) fn push(&self, work: &mut Work, body: &Symbol, place: &Option<Rc<Place>>) {
        match body.as_callable(self.graph) {
            Some((Atom::TRUE, [])) => {}
            Some((Atom::COMMA, [first, second])) => {
                self.push(work, second, place);
                self.push(work, first, place);
            }
            callable => {
                let is_recursive = callable.is_some_and(|(name, arguments)| self.is_active(name, arguments.len()));
                work.goals.push(Goal {
                    symbol: body.clone(),
                    place: place.clone(),
                    weight: weight(body),
                    is_recursive,
                });
            }
        }
    }

    /// A part of a control construct that the state supplies. It may be a cut or a condition, which `call/1` would hide.
    /// Or one that is no goal, which is an error before any other part has run.
    fn hidden_part<'goal>(&self, goal: &'goal Symbol) -> Option<&'goal Symbol> {
        control_parts(goal)?.1.iter().find_map(|part| match part {
            Symbol::Scalar(_) | Symbol::Float(_) | Symbol::Fixed(_) if part.as_callable(self.graph).is_none() => {
                Some(part)
            }
            _ => self.hidden_part(part),
        })
    }

    /// Solves any goal, with its cuts kept inside.
    pub(super) fn solve_body(&mut self, call: &Call) -> Answers {
        if let Some(part) = self.hidden_part(&call.goal) {
            return self.split_cases(&call.for_goal(Symbol::compound(Atom::CALL, vec![call.goal.clone()])), part);
        }
        let mut work = self.new_work(call, call.wanted.clone());
        self.push(&mut work, &self.as_body(&call.goal), &call.place);
        self.run(vec![Branch::new(call.guard, Ok(work))], call.scope, call)
    }

    pub(super) fn run(&mut self, mut branches: Vec<Branch>, scope: Scope, call: &Call) -> Answers {
        if self.depth == DEEPEST {
            return Ok(call.bail_for_values(call.guard, "this recursion goes too deep to compile"));
        }
        self.depth += 1;
        while let Some(phase) = branches.iter().map(Branch::phase).min() {
            self.charge(branches.len(), call)?;
            branches = self.merge(branches, phase);
            branches = match phase {
                Phase::Running(..) => self.advance(branches, phase, scope)?,
                Phase::Recursing => self.share_call(branches, scope)?,
                Phase::Finished | Phase::Bailed => break,
            };
        }
        self.depth -= 1;
        Ok(branches.into_iter().map(Branch::into_answer).collect())
    }

    /// Takes one step in each branch of `phase`. A cut takes its states away from all later branches.
    fn advance(&mut self, branches: Vec<Branch>, phase: Phase, scope: Scope) -> Result<Vec<Branch>, Obstacle> {
        let (mut next, mut cuts) = (Vec::with_capacity(branches.len()), Condition::FALSE);
        for mut branch in branches {
            if cuts != Condition::FALSE {
                branch.guard = self.graph.deny(branch.guard, cuts);
            }
            let moves = branch.phase() == phase;
            match branch.work {
                _ if branch.guard == Condition::FALSE => {}
                Ok(mut work) if moves => {
                    let Goal { symbol, place, .. } = work.goals.pop().expect("a running branch has a goal");
                    if matches!(symbol, Symbol::Fixed(Term::Atom(Atom::CUT))) {
                        cuts = self.graph.or(cuts, branch.guard);
                        next.push(Branch { work: Ok(work), choice: 0, ..branch });
                        continue;
                    }
                    let wanted = Symbol::NIL;
                    let call = Call { goal: symbol, wanted, guard: branch.guard, scope, place, is_first_enough: false };
                    let mut successors = self.step(call, work)?;
                    self.number_choices(&mut successors, branch.choice);
                    next.extend(
                        successors.into_iter().map(|successor| successor.continuing(branch.clause, &branch.origin)),
                    );
                }
                _ => next.push(branch),
            }
        }
        Ok(next)
    }

    pub(super) fn step(&mut self, mut call: Call, mut work: Work) -> Result<Vec<Branch>, Obstacle> {
        match control_parts(&call.goal) {
            Some((Atom::NOT_PROVABLE, [test])) => self.choose(&call, work, true, [test, &FAIL, &TRUE]),
            Some((name @ (Atom::IF_THEN | Atom::SOFT_IF_THEN), [test, then])) => {
                self.choose(&call, work, name == Atom::IF_THEN, [test, then, &FAIL])
            }
            Some((_, [left, right])) => match control_parts(left) {
                Some((name @ (Atom::IF_THEN | Atom::SOFT_IF_THEN), [test, then])) => {
                    self.choose(&call, work, name == Atom::IF_THEN, [test, then, right])
                }
                _ => Ok([left, right].map(|body| self.enter(&call, call.guard, work.clone(), body)).into()),
            },
            _ => {
                self.fuse_findall(&mut call, &mut work);
                let variables = call.goal.variables();
                call.is_first_enough = self.commits(&work, variables.clone());
                let wanted: Vec<u32> = variables.into_iter().filter(|&variable| work.mentions(variable)).collect();
                call.wanted = Symbol::tuple(wanted.iter().copied().map(Symbol::Variable).collect());
                let answers = self.solve_goal(&mut call)?;
                Ok(answers.into_iter().map(|answer| self.resume(&call, &work, &wanted, answer)).collect())
            }
        }
    }

    /// Solves a goal of a body, and if it is one of the user's, keeps its account.
    pub(super) fn solve_goal(&mut self, call: &mut Call) -> Answers {
        let (Scope::User, Some(place), Some((name, arguments))) =
            (call.scope, &call.place, call.goal.as_callable(self.graph))
        else {
            return self.solve(call);
        };
        let own_place = self.inner_places.get(&(Rc::as_ptr(place).addr(), name, arguments.len()));
        let place = own_place.cloned().flatten().unwrap_or_else(|| place.clone());
        let (name, arity) = if name.name() == FOLD { (Atom::new("findall"), 3) } else { (name, arguments.len()) };
        self.accounts.enter(&place, name, arity, self.graph.work);
        call.place = Some(place);
        let answers = self.solve(call);
        self.accounts.leave(answers.as_deref().unwrap_or_default(), self.graph.work);
        answers
    }

    fn enter(&self, call: &Call, guard: Condition, mut work: Work, body: &Symbol) -> Branch {
        self.push(&mut work, body, &call.place);
        Branch::new(guard, Ok(work))
    }

    fn choose(
        &mut self,
        call: &Call,
        work: Work,
        is_first_enough: bool,
        [test, then, otherwise]: [&Symbol; 3],
    ) -> Result<Vec<Branch>, Obstacle> {
        let mut success = work.clone();
        let always_fails = matches!(then, Symbol::Fixed(Term::Atom(Atom::FAIL)));
        self.push(&mut success, then, &call.place);
        let mut wanted = test.variables();
        wanted.retain(|&variable| !always_fails && success.mentions(variable));
        let template = Symbol::tuple(wanted.iter().copied().map(Symbol::Variable).collect());
        let inner = Call { wanted: template, is_first_enough, ..call.for_goal(test.clone()) };
        let is_bare = is_first_enough && wanted.is_empty();
        let answers = self.ignoring_repeats(is_first_enough || self.ignores_repeats, |this| {
            if is_bare && this.settings.summarises_tests { this.bare_test(inner) } else { this.solve_body(&inner) }
        })?;
        let guards: Vec<Condition> =
            answers.iter().filter(|answer| answer.outcome.is_ok()).map(|answer| answer.guard).collect();
        let succeeds = self.graph.any(&guards);
        let fails = self.graph.deny(call.guard, succeeds);
        let mut branches: Vec<Branch> =
            answers.into_iter().map(|answer| self.resume(call, &success, &wanted, answer)).collect();
        if fails != Condition::FALSE {
            branches.push(self.enter(call, fails, work, otherwise));
        }
        Ok(branches)
    }

    /// Whether `work` is sure to reach a cut, whatever the variables `bound` are bound to.
    pub(super) fn commits(&self, work: &Work, mut bound: Vec<u32>) -> bool {
        for goal in work.goals.iter().rev() {
            match goal.symbol.as_callable(self.graph) {
                Some((Atom::CUT, [])) => return true,
                Some((name, [Symbol::Variable(result), _])) if name.name() == "is" && !bound.contains(result) => {
                    bound.push(*result)
                }
                _ => return false,
            }
        }
        false
    }

    /// The branch that goes on with `work` after `answer` has bound the variables `wanted`.
    pub(super) fn resume(&mut self, call: &Call, work: &Work, wanted: &[u32], answer: Answer) -> Branch {
        let work = answer.outcome.and_then(|values| {
            let (mut work, values) = (work.clone(), values.boxed(self.graph));
            for symbol in work.symbols_mut() {
                *symbol = symbol.bind(&mut |number| {
                    Some(values.arguments()[wanted.iter().position(|&other| other == number)?].clone())
                });
            }
            self.graph.work += work.goals.len();
            if work.symbols().any(|symbol| symbol.size() > LARGEST) {
                Err(Rc::new(call.obstacle(UNUSABLE_TERM)))
            } else {
                Ok(work)
            }
        });
        Branch { origin: answer.origin, ..Branch::new(answer.guard, work) }
    }
}
