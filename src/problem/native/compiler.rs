//! The compiled functions of one layout, each made once its shape has proved common.

use std::time::Instant;

use super::explain;
use super::sample::Survey;
use crate::engine::Program;
use crate::kernel::{self, Function, Goal, Goals, Layout, Obstacle, Purpose, Source};
use crate::problem::conventions::{COST, ESTIMATE, NEXT};
use crate::problem::{Task, Tier, TierReport};

/// The work that one function may take, where compiling was chosen for the user and where the user asked for it.
const BUDGET: usize = 8_000_000;
const FORCED_BUDGET: usize = 80_000_000;
/// The calls for a shape that the engine answers before compiling it, which then costs about as much as they did.
const WARM_CALLS: u32 = 100;
/// Under `--tier native`, this many shapes are compiled at their first call.
const EAGER_SHAPES: usize = 64;

enum Slot {
    /// The calls so far.
    Cold(u32),
    Ready(Function),
    Refused,
}

pub(super) struct Compiler<'a> {
    pub(super) layout: Layout,
    /// Whether a state that the layout does not hold is left to the engine, since the job cannot start again.
    pub(super) is_last_start: bool,
    /// Whether the job may still go back to the engine for good.
    pub(super) may_give_up: bool,
    /// Whether every move is taken to cost 1.
    pub(super) is_unit: bool,
    pub(super) report: &'a mut TierReport,
    program: Program,
    goals: Goals,
    is_forced: bool,
    is_database_fixed: bool,
    /// By tag, then by purpose.
    slots: Vec<[Slot; 5]>,
    /// The latest reason why the engine had to make a move.
    pub(super) obstacle: Option<Obstacle>,
}

impl<'a> Compiler<'a> {
    /// Compiles the moves of the start, or says why they do not compile.
    pub(super) fn new(
        task: &Task,
        survey: &Survey,
        is_last_start: bool,
        has_effects: bool,
        report: &'a mut TierReport,
    ) -> Result<Self, Obstacle> {
        let too_large = || Obstacle { place: None, reason: "the start state does not pack into 512 bits".into() };
        let mut layout = survey.samples.layout(is_last_start).ok_or_else(too_large)?;
        let start = layout.pack::<8>(&task.start).ok_or_else(too_large)?;
        let (conventions, is_forced) = (&task.conventions, task.tier == Tier::Native);
        let goal = |term: &Option<_>, outputs: &[u32]| term.clone().map(|term| Goal { term, outputs: outputs.into() });
        let goals = Goals {
            moves: Goal {
                term: conventions.moves.clone(),
                outputs: if conventions.costed { vec![NEXT, COST] } else { vec![NEXT] },
            },
            unsafe_test: goal(&conventions.unsafe_test, &[]),
            goal_test: goal(&conventions.goal_test, &[]),
            heuristic: goal(&conventions.heuristic, &[ESTIMATE]),
        };
        let purpose = match (conventions.heuristic.is_some(), !survey.is_unit) {
            (true, _) => Purpose::InformedSteps,
            (false, true) => Purpose::Steps,
            (false, false) => Purpose::Neighbours,
        };
        (report.native, report.reason) = (true, None);
        let mut compiler = Self {
            layout,
            is_last_start,
            may_give_up: !has_effects && !is_forced,
            is_unit: survey.is_unit,
            report,
            program: task.machine.program().clone(),
            goals,
            is_forced,
            is_database_fixed: !has_effects,
            slots: Vec::new(),
            obstacle: None,
        };
        let tag = compiler.layout.tag(&start);
        let function = compiler.compile(tag, purpose)?;
        // A search that can still give up soon finds out whether other states fare better than the start.
        if !survey.start_raises && !compiler.may_give_up {
            function.append::<1>(&start, 0, &mut Vec::new()).map_err(Obstacle::clone)?;
        }
        *compiler.slot(tag, purpose) = Slot::Ready(function);
        Ok(compiler)
    }

    #[inline]
    pub(super) fn function(&self, key: &[u64], purpose: Purpose) -> Option<&Function> {
        match &self.slots.get(self.layout.tag(key))?[purpose as usize] {
            Slot::Ready(function) => Some(function),
            _ => None,
        }
    }

    /// Appends what compiled code gives for `key`, compiling it if it is due, and says whether it could.
    #[cold]
    pub(super) fn warm<const GROUP: usize>(
        &mut self,
        key: &[u64],
        purpose: Purpose,
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> bool {
        let tag = self.layout.tag(key);
        if self.layout.foreign_number(key).is_some() {
            self.note(
                purpose,
                Obstacle { place: None, reason: "the states are too large or too varied to pack".into() },
            );
            return false;
        }
        let is_eager = tag == 0 || (self.is_forced && tag < EAGER_SHAPES);
        match self.slot(tag, purpose) {
            Slot::Cold(calls) if *calls < WARM_CALLS && !is_eager => *calls += 1,
            Slot::Cold(_) => {
                let function = self.compile(tag, purpose).map_err(|obstacle| self.note(purpose, obstacle));
                *self.slot(tag, purpose) = function.map_or(Slot::Refused, Slot::Ready);
            }
            Slot::Ready(_) | Slot::Refused => {}
        }
        let Some(function) = self.function(key, purpose) else { return false };
        let Err(obstacle) = function.append(key, estimate, output) else { return true };
        if self.report.reason.is_none() || self.obstacle.is_none() {
            self.note(purpose, obstacle.clone());
        }
        false
    }

    fn note(&mut self, purpose: Purpose, obstacle: Obstacle) {
        let consequence = match purpose {
            Purpose::Estimate => "the heuristic runs in the engine",
            Purpose::GoalTest => "the goal test runs in the engine",
            Purpose::Neighbours | Purpose::Steps | Purpose::InformedSteps => {
                self.obstacle = Some(obstacle.clone());
                "some moves run in the engine"
            }
        };
        self.report.reason.get_or_insert_with(|| explain(consequence, obstacle));
    }

    fn slot(&mut self, tag: usize, purpose: Purpose) -> &mut Slot {
        if tag >= self.slots.len() {
            self.slots.resize_with(tag + 1, || [const { Slot::Cold(0) }; 5]);
        }
        &mut self.slots[tag][purpose as usize]
    }

    fn compile(&mut self, tag: usize, purpose: Purpose) -> Result<Function, Obstacle> {
        let (began, assumptions) = (Instant::now(), self.layout.assumptions());
        let budget = if self.is_forced { FORCED_BUDGET } else { BUDGET };
        let source = Source {
            program: &self.program,
            goals: &self.goals,
            is_database_fixed: self.is_database_fixed,
            is_unit: self.is_unit,
            budget,
        };
        let function = kernel::compile(source, &mut self.layout, tag, purpose);
        if self.layout.assumptions() != assumptions {
            self.slots.clear();
        }
        self.report.compile_time += began.elapsed();
        function
    }
}
