//! Searching by rules, with a heuristic written in Rust.

use super::path::{FindPath, Setting, confirmed};
use super::{Break, Fault, Job, Route, RuleSpace, Searched, Task, Watcher, tier};
use crate::engine::Ground;
use crate::search::{Limit, Space, StepOf, Strategy};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

pub(crate) type Guide<'a> = &'a mut dyn FnMut(Term) -> f64;

/// A path whose estimates come from `guide`. The task should have no heuristic of its own.
pub(crate) fn guided_path(
    task: &mut Task,
    strategy: Strategy,
    guide: Guide,
    watcher: &mut dyn Watcher,
) -> Result<Searched<Route>, Fault> {
    let search = FindPath { strategy, setting: Setting::of(task, watcher) };
    let (report, tier) = tier::run(task, &mut GuidedJob { search, guide })?;
    Ok((confirmed(task, report, |task, draft| Route::confirm(task, draft, &tier))?, tier))
}

struct GuidedJob<'a, J> {
    search: J,
    guide: Guide<'a>,
}

impl<J: Job> Job for GuidedJob<'_, J> {
    type Output = J::Output;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<J::Output, Break> {
        self.search.run(&mut Guided { space, guide: self.guide }, start)
    }
}

struct Guided<'a, S> {
    space: &'a mut S,
    guide: Guide<'a>,
}

impl<S: RuleSpace> Space for Guided<'_, S> {
    type State = S::State;
    type Action = S::Action;
    type Cost = Number;
    type Error = Break;

    fn steps(&mut self, state: &S::State, _: Option<Number>, steps: &mut Vec<StepOf<S>>) -> Result<(), Break> {
        let first = steps.len();
        self.space.steps(state, None, steps)?;
        steps[first..].iter_mut().for_each(|step| step.estimate = None);
        Ok(())
    }

    fn neighbours(&mut self, state: &S::State, states: &mut Vec<S::State>) -> Result<(), Break> {
        self.space.neighbours(state, states)
    }

    fn estimate(&mut self, state: &S::State) -> Result<Number, Break> {
        match (self.guide)(self.space.term(state)) {
            estimate if estimate.is_nan() => Err(Fault::from(Diagnostic::error("the heuristic gave NaN")).into()),
            // Whole estimates keep the sums with integer costs exact.
            estimate if estimate == (estimate as i64) as f64 => Ok(Number::Integer(estimate as i64)),
            estimate => Ok(Number::float(estimate)),
        }
    }

    fn is_goal(&mut self, state: &S::State) -> Result<bool, Break> {
        self.space.is_goal(state)
    }

    fn unit_move(&self) -> Option<(S::Action, Number)> {
        self.space.unit_move()
    }

    fn is_blind(&self) -> bool {
        false
    }

    fn code(state: &S::State) -> Option<u64> {
        S::code(state)
    }

    fn dense_size(&self) -> Option<usize> {
        self.space.dense_size()
    }

    fn limit_behind(ending: &Break) -> Option<Limit> {
        S::limit_behind(ending)
    }

    fn memory(&self) -> usize {
        self.space.memory()
    }
}

impl<S: RuleSpace> RuleSpace for Guided<'_, S> {
    fn state(&mut self, term: &Term) -> Result<S::State, Break> {
        self.space.state(term)
    }

    fn term(&mut self, state: &S::State) -> Term {
        self.space.term(state)
    }

    fn outline(&mut self, state: &S::State) -> Term {
        self.space.outline(state)
    }

    fn ground(&mut self, state: &S::State) -> Ground {
        self.space.ground(state)
    }

    fn action(&mut self, action: &S::Action) -> Option<Term> {
        self.space.action(action)
    }
}
