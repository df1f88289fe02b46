//! The engine's space as a job sees it. While a trial is on, each call goes through the trial.

use super::Trial;
use crate::engine::Ground;
use crate::problem::{Break, EngineSpace, Job, RuleSpace, Task};
use crate::search::{Limit, Space, StepOf};
use crate::term::{Number, Term};

pub(in crate::problem::compiled) struct TrialSpace<'a> {
    engine: EngineSpace<'a>,
    trial: Option<&'a mut Trial>,
    spare_steps: Vec<StepOf<EngineSpace<'a>>>,
}

impl<'a> TrialSpace<'a> {
    pub(in crate::problem::compiled) fn run<J: Job>(
        task: &'a mut Task,
        trial: Option<&'a mut Trial>,
        job: &mut J,
    ) -> Result<J::Output, Break> {
        let start = task.start.clone();
        let mut space = Self { engine: EngineSpace::new(task), trial, spare_steps: Vec::new() };
        let start = space.state(&start)?;
        job.run(&mut space, start)
    }
}

impl Space for TrialSpace<'_> {
    type State = Ground;
    type Action = Option<Ground>;
    type Cost = Number;
    type Error = Break;

    fn steps(&mut self, state: &Ground, _: Option<Number>, steps: &mut Vec<StepOf<Self>>) -> Result<(), Break> {
        match &mut self.trial {
            Some(trial) => trial.steps(&mut self.engine, state, steps),
            None => Ok(self.engine.steps(state, None, steps)?),
        }
    }

    fn neighbours(&mut self, state: &Ground, states: &mut Vec<Ground>) -> Result<(), Break> {
        let mut steps = std::mem::take(&mut self.spare_steps);
        self.steps(state, None, &mut steps)?;
        states.extend(steps.drain(..).map(|step| step.state));
        self.spare_steps = steps;
        Ok(())
    }

    fn estimate(&mut self, state: &Ground) -> Result<Number, Break> {
        match &mut self.trial {
            Some(trial) => trial.ask(&mut self.engine, |engine| engine.estimate(state)),
            None => Ok(self.engine.estimate(state)?),
        }
    }

    fn is_goal(&mut self, state: &Ground) -> Result<bool, Break> {
        match &mut self.trial {
            Some(trial) => trial.ask(&mut self.engine, |engine| engine.is_goal(state)),
            None => Ok(self.engine.is_goal(state)?),
        }
    }

    fn unit_move(&self) -> Option<(Option<Ground>, Number)> {
        self.engine.unit_move()
    }

    fn is_blind(&self) -> bool {
        self.engine.is_blind()
    }

    fn code(state: &Ground) -> Option<u64> {
        EngineSpace::code(state)
    }

    fn limit_behind(ending: &Break) -> Option<Limit> {
        ending.limit()
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }
}

impl RuleSpace for TrialSpace<'_> {
    fn state(&mut self, term: &Term) -> Result<Ground, Break> {
        Ok(self.engine.state(term)?)
    }

    fn term(&mut self, state: &Ground) -> Term {
        self.engine.term(state)
    }

    fn outline(&mut self, state: &Ground) -> Term {
        self.engine.outline(state)
    }

    fn ground(&mut self, state: &Ground) -> Ground {
        *state
    }

    fn action(&mut self, action: &Option<Ground>) -> Option<Term> {
        self.engine.action(action)
    }
}
