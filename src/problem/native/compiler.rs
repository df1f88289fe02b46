//! The compiled functions of one layout, each made once its shape has proved common.

use std::time::{Duration, Instant};

use super::explain;
use super::sample::Survey;
use crate::engine::Program;
use crate::kernel::{self, Function, Goal, Goals, Layout, Obstacle, Purpose, Refusal, Source, Trailer};
use crate::problem::conventions::{COST, ESTIMATE, NEXT};
use crate::problem::{Task, Tier, TierReport};
use crate::term::Number;

/// The work that one function may take: at first, once the engine has answered [`LONG_SEARCH`] calls in its place,
/// and where the user asked for compiled code.
pub(super) const BUDGET: usize = 1_500_000;
pub(super) const LONG_BUDGET: usize = 15_000_000;
pub(super) const FORCED_BUDGET: usize = 40_000_000;
pub(super) const LONG_SEARCH: u64 = 300_000;
/// The calls for a new shape that the engine answers before it is compiled, unless the user asked for compiled code.
const WARM_CALLS: u64 = 12;
/// Compiling new shapes may take this much longer than the rest of the search.
const HEAD_START: Duration = Duration::from_millis(200);

enum Slot {
    /// The calls so far.
    Cold(u64),
    Ready(Function),
    /// The calls since it went over its budget.
    Refused(u64),
}

pub(super) struct Compiler<'a> {
    pub(super) layout: Layout,
    /// Whether a state that the layout does not hold is left to the engine, and not met with a wider layout.
    pub(super) is_last_start: bool,
    /// Whether no effect has happened, so that the job may still go back to the engine for good.
    pub(super) can_restart: bool,
    /// Whether the user asked for compiled code.
    pub(super) is_forced: bool,
    /// Whether every move is taken to cost 1.
    pub(super) is_unit: bool,
    pub(super) report: &'a mut TierReport,
    program: Program,
    goals: Goals,
    budget: usize,
    began: Instant,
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
        budget: usize,
        report: &'a mut TierReport,
    ) -> Result<Self, Refusal> {
        let too_large = || Obstacle::new("the start state does not pack into 512 bits");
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
            can_restart: !has_effects,
            is_unit: survey.is_unit,
            report,
            program: task.machine.program().clone(),
            goals,
            budget,
            began: Instant::now(),
            is_forced,
            slots: Vec::new(),
            obstacle: None,
        };
        let tag = compiler.layout.tag(&start);
        let function = compiler.compile(tag, purpose, budget)?;
        // A search that can still give up soon finds out whether other states fare better than the start.
        if let Err(obstacle) = function.append::<1>(&start, 0, &mut Vec::new())
            && !(obstacle.is_incidental || survey.start_raises || (compiler.can_restart && !is_forced))
        {
            return Err(obstacle.clone().into());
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

    /// The estimate for `key`, if code that is already compiled gives it.
    #[inline]
    pub(super) fn estimate(&self, key: &[u64], scratch: &mut Vec<[u64; 1]>) -> Option<Number> {
        scratch.clear();
        self.function(key, Purpose::Estimate)?.append(key, 0, scratch).ok()?;
        Some(Trailer(*scratch.as_flattened().first_chunk()?).cost())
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
            self.note(purpose, Obstacle::new("the states are too large or too varied to pack"));
            return false;
        }
        let is_affordable = 2 * self.report.compile_time < self.began.elapsed() + HEAD_START;
        let (warm_calls, budget) = (if self.is_forced { 0 } else { WARM_CALLS }, self.budget);
        let due = match self.slot(tag, purpose) {
            Slot::Cold(calls) => {
                *calls += 1;
                (tag == 0 || (*calls > warm_calls && is_affordable)).then_some((budget, 0))
            }
            Slot::Refused(calls) => {
                *calls += 1;
                (*calls == LONG_SEARCH && budget < LONG_BUDGET).then_some((LONG_BUDGET, *calls))
            }
            Slot::Ready(_) => None,
        };
        if let Some((budget, calls)) = due {
            let function = self.compile(tag, purpose, budget).map_err(|refusal| self.note(purpose, refusal.obstacle));
            if function.is_ok() && calls > 0 {
                self.report.reason = None;
            }
            *self.slot(tag, purpose) = function.map_or(Slot::Refused(calls), Slot::Ready);
        }
        let Some(function) = self.function(key, purpose) else { return false };
        let Err(obstacle) = function.append(key, estimate, output) else { return true };
        if self.report.reason.is_none() || (purpose.gives_moves() && self.obstacle.is_none()) {
            self.note(purpose, obstacle.clone());
        }
        false
    }

    fn note(&mut self, purpose: Purpose, obstacle: Obstacle) {
        let consequence = match purpose {
            Purpose::Estimate => "the heuristic runs in the engine",
            Purpose::GoalTest => "the goal test runs in the engine",
            _ => "some moves run in the engine",
        };
        if purpose.gives_moves() {
            self.obstacle = Some(obstacle.clone());
        }
        self.report.reason.get_or_insert_with(|| explain(consequence, obstacle));
    }

    fn slot(&mut self, tag: usize, purpose: Purpose) -> &mut Slot {
        if tag >= self.slots.len() {
            self.slots.resize_with(tag + 1, || [const { Slot::Cold(0) }; 5]);
        }
        &mut self.slots[tag][purpose as usize]
    }

    fn compile(&mut self, tag: usize, purpose: Purpose, budget: usize) -> Result<Function, Refusal> {
        let (began, assumptions) = (Instant::now(), self.layout.assumptions());
        let source = Source {
            program: &self.program,
            goals: &self.goals,
            is_database_fixed: self.can_restart,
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
