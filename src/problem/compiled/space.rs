//! The space of a task over packed states. Compiled code answers where it can, and the engine everywhere else.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Restart;
use super::compiler::Compiler;
use crate::engine::Ground;
use crate::model::routine::read_steps;
use crate::model::{Obstacle, Purpose, Trailer};
use crate::problem::{Break, EngineSpace, Job, RuleSpace};
use crate::search::{IntegerCosts, Limit, Space, Step, StepOf};
use crate::term::{Number, Term};

/// Once the engine has made this many expansions and most of all, packing for it only slows it down.
const ENGINE_EXPANSIONS: u64 = 5000;
/// The same, for the expansions that compiled code was asked for.
const BAILS: u64 = 500;
/// The engine shares the parts of states and packing copies them, which past these counts is most of the work.
const COPIED_TERMS: u64 = 1_000_000;
const COPIED_PER_EXPANSION: u64 = 500;

enum Goal<Key> {
    None,
    Key(Key),
    Test,
}

pub(super) struct PackedSpace<'a, 'b, const WORDS: usize> {
    engine: EngineSpace<'a>,
    compiler: &'a mut Compiler<'b>,
    goal: Goal<[u64; WORDS]>,
    /// The states that the layout does not hold.
    foreign: IndexSet<Ground, FxBuildHasher>,
    output: Vec<[u64; 1]>,
    spare_output: Vec<[u64; 1]>,
    engine_expansions: u64,
    /// The terms in all the states that came from the engine.
    copied: u64,
}

impl<'a, 'b, const WORDS: usize> PackedSpace<'a, 'b, WORDS> {
    pub(super) fn run<J: Job>(
        mut engine: EngineSpace<'a>,
        compiler: &'a mut Compiler<'b>,
        job: &mut J,
    ) -> Result<J::Output, Break> {
        let task = engine.task();
        let (start, goal_state) = (task.start.clone(), task.conventions.goal_state.clone());
        let goal = if task.conventions.goal_test.is_some() { Goal::Test } else { Goal::None };
        let (foreign, output, spare_output) = Default::default();
        let mut space = Self { engine, compiler, goal, foreign, output, spare_output, engine_expansions: 0, copied: 0 };
        if let Some(state) = goal_state {
            // A goal that does not pack cannot be met before the next start.
            space.goal = space.state(&state).map_or(Goal::None, Goal::Key);
        }
        let start = space.state(&start)?;
        let output = job.run(&mut space, start);
        let is_compiled = space.engine_expansions < space.compiler.expansions.max(1);
        space.compiler.report.native = is_compiled && space.compiler.compilation.is_native();
        output
    }

    /// Runs compiled code into `self.output`, and says whether it could.
    #[inline(always)]
    fn call(&mut self, key: &[u64; WORDS], purpose: Purpose, estimate: i64) -> bool {
        self.output.clear();
        self.compiler.answer(key, purpose, estimate, &mut self.output)
    }

    fn passes_goal_test(&mut self, key: &[u64; WORDS]) -> Result<bool, Break> {
        if self.call(key, Purpose::GoalTest, 0) {
            return Ok(!self.output.is_empty());
        }
        let state = self.ground(key);
        Ok(self.engine.is_goal(&state)?)
    }

    #[cold]
    fn engine_estimate(&mut self, key: &[u64; WORDS]) -> Result<Number, Break> {
        let state = self.ground(key);
        Ok(self.engine.estimate(&state)?)
    }

    #[cold]
    fn engine_steps(&mut self, key: &[u64; WORDS]) -> Result<Vec<StepOf<Self>>, Break> {
        self.engine_expansions += 1;
        let is_mostly_engine = self.compiler.bails > BAILS.max(self.compiler.expansions / 2)
            || self.engine_expansions > ENGINE_EXPANSIONS.max(self.compiler.expansions / 2);
        let is_mostly_copying = self.copied > COPIED_TERMS + COPIED_PER_EXPANSION * self.compiler.expansions;
        if !self.compiler.subject.has_effects && (is_mostly_copying || (is_mostly_engine && !self.compiler.is_forced)) {
            return Err(Restart::Engine(self.compiler.obstacle.take().unwrap_or_else(Obstacle::too_many_shapes)).into());
        }
        let (state, mut steps) = (self.ground(key), Vec::new());
        if let Err(fault) = self.engine.steps(&state, None, &mut steps) {
            return Err(fault.forbidden_effect().map_or(fault.into(), |effect| Restart::Engine(effect).into()));
        }
        if self.compiler.compilation.is_unit && steps.iter().any(|step| step.cost != Number::Integer(1)) {
            return Err(Restart::CountCosts.into());
        }
        let packed = |step: StepOf<EngineSpace>| {
            let term = self.engine.term(&step.state);
            self.copied += term.subterms().take(COPIED_TERMS as usize).count() as u64;
            Ok(Step { state: self.state(&term)?, action: (), cost: step.cost, estimate: None })
        };
        steps.into_iter().map(packed).collect()
    }
}

impl<const WORDS: usize> Space for PackedSpace<'_, '_, WORDS> {
    type State = [u64; WORDS];
    type Action = ();
    type Cost = Number;
    type Error = Break;

    #[inline]
    fn steps(
        &mut self,
        key: &Self::State,
        estimate: Option<Number>,
        steps: &mut Vec<StepOf<Self>>,
    ) -> Result<(), Break> {
        self.sifted_steps(key, estimate, steps, |_, _| true)
    }

    #[inline]
    fn sifted_steps(
        &mut self,
        key: &Self::State,
        estimate: Option<Number>,
        steps: &mut Vec<StepOf<Self>>,
        mut is_wanted: impl FnMut(&Self::State, Number) -> bool,
    ) -> Result<(), Break> {
        self.compiler.expansions += 1;
        let (purpose, estimate) = match estimate {
            Some(Number::Integer(estimate)) if !self.is_blind() => (Purpose::InformedSteps, estimate),
            _ => (Purpose::Steps, 0),
        };
        if !self.call(key, purpose, estimate) {
            steps.extend(self.engine_steps(key)?);
            return Ok(());
        }
        for (state, trailer) in read_steps(self.output.as_flattened()) {
            if is_wanted(&state, trailer.cost()) {
                steps.push(Step { state, action: (), cost: trailer.cost(), estimate: trailer.estimate() });
            }
        }
        Ok(())
    }

    #[inline]
    fn neighbours(&mut self, key: &Self::State, states: &mut Vec<Self::State>) -> Result<(), Break> {
        self.compiler.expansions += 1;
        if !self.compiler.answer(key, Purpose::Neighbours, 0, states) {
            states.extend(self.engine_steps(key)?.into_iter().map(|step| step.state));
        }
        Ok(())
    }

    #[inline(always)]
    fn estimate(&mut self, key: &Self::State) -> Result<Number, Break> {
        if self.is_blind() {
            return Ok(Number::Integer(0));
        }
        if self.call(key, Purpose::Estimate, 0)
            && let Some(&words) = self.output.as_flattened().first_chunk()
        {
            return Ok(Trailer(words).cost());
        }
        self.engine_estimate(key)
    }

    #[inline(always)]
    fn is_goal(&mut self, key: &Self::State) -> Result<bool, Break> {
        match &self.goal {
            Goal::None => Ok(false),
            Goal::Key(goal) => Ok(goal == key),
            Goal::Test => self.passes_goal_test(key),
        }
    }

    fn unit_move(&self) -> Option<((), Number)> {
        self.compiler.compilation.is_unit.then_some(((), Number::Integer(1)))
    }

    #[inline]
    fn is_blind(&self) -> bool {
        self.engine.is_blind()
    }

    #[inline]
    fn estimated_neighbours(
        &mut self,
        key: &Self::State,
        estimate: i64,
        parent: &Self::State,
        mut visit: impl FnMut(Self::State, i64),
    ) -> bool {
        let compiler = &*self.compiler;
        let purpose = if self.is_blind() { Purpose::Steps } else { Purpose::InformedSteps };
        self.output.clear();
        if compiler
            .compilation
            .code(key, purpose)
            .is_none_or(|code| code.append(key, estimate, &mut self.output).is_err())
        {
            return false;
        }
        let mut records = self.output.as_flattened();
        while let Some((rest, &trailer)) = records.split_last_chunk()
            && let Some((rest, state)) = rest.split_last_chunk()
        {
            records = rest;
            let estimate = match Trailer(trailer).estimate() {
                Some(Number::Integer(estimate)) => estimate,
                _ if state == parent => continue,
                _ if purpose == Purpose::Steps => 0,
                _ => match compiler.estimate(state, &mut self.spare_output) {
                    Some(Number::Integer(estimate)) => estimate,
                    _ => return false,
                },
            };
            visit(*state, estimate);
        }
        self.compiler.expansions += 1;
        true
    }

    const INTEGER_COSTS: Option<IntegerCosts<Number>> =
        Some((|cost| if let Number::Integer(whole) = cost { Some(whole) } else { None }, Number::Integer));

    #[inline]
    fn code(key: &Self::State) -> Option<u64> {
        (WORDS == 1).then_some(key[0])
    }

    fn dense_size(&self) -> Option<usize> {
        self.compiler.compilation.layout.dense_size()
    }

    fn limit_behind(ending: &Break) -> Option<Limit> {
        ending.limit()
    }

    fn memory(&self) -> usize {
        self.engine.memory() + self.foreign.capacity() * 3 * size_of::<Ground>()
    }
}

impl<const WORDS: usize> RuleSpace for PackedSpace<'_, '_, WORDS> {
    fn state(&mut self, term: &Term) -> Result<Self::State, Break> {
        if let Some(key) = self.compiler.compilation.layout.pack_admitting(term) {
            return Ok(key);
        }
        let state = self.engine.state(term)?;
        let foreign = self
            .compiler
            .compilation
            .is_final
            .then(|| self.compiler.compilation.layout.foreign_key(self.foreign.insert_full(state).0));
        let first = foreign.flatten().ok_or_else(|| Restart::Widen(term.clone()))?;
        Ok(std::array::from_fn(|word| if word == 0 { first } else { 0 }))
    }

    fn term(&mut self, key: &Self::State) -> Term {
        match self.compiler.compilation.layout.foreign_number(key) {
            Some(number) => self.engine.term(&self.foreign[number]),
            None => self.compiler.compilation.layout.unpack(key),
        }
    }

    fn outline(&mut self, key: &Self::State) -> Term {
        let state = self.ground(key);
        self.engine.outline(&state)
    }

    fn ground(&mut self, key: &Self::State) -> Ground {
        match self.compiler.compilation.layout.foreign_number(key) {
            Some(number) => self.foreign[number],
            None => self.engine.state(&self.compiler.compilation.layout.unpack(key)).expect("a packed state is ground"),
        }
    }

    fn action(&mut self, (): &()) -> Option<Term> {
        None
    }
}
