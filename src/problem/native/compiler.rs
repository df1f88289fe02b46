//! The compiled functions of one layout, each made once its shape has proved common.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::effort::Effort;
use super::explain;
use super::sample::Survey;
use crate::engine::{Limits, Program, Resolved, Scope};
use crate::problem::conventions::{COST, ESTIMATE, NEXT};
use crate::problem::{Task, Tier, TierReport};
use crate::syntax::Place;
use crate::term::Number;
use crate::unfold::{self, Function, Goal, Goals, Layout, Obstacle, Purpose, Refusal, Source, Trailer};

/// The calls for a new shape that the engine answers before it is compiled, unless the user asked for compiled code.
const WARM_CALLS: u64 = 12;
/// Compiling new shapes may take this much longer than the rest of the search.
const HEAD_START: Duration = Duration::from_millis(200);
/// Reading back more clauses than this is too slow for the sake of a message.
const FEW_CLAUSES: usize = 10_000;

enum Slot {
    /// The calls so far.
    Cold(u64),
    Ready(Function),
    /// Kept apart, so that the common path need not ask whether successors are to be tested.
    Unfiltered(Function),
    /// The calls since it went over its budget, and the effort to try next.
    Refused(u64, Option<Effort>),
}

impl From<Function> for Slot {
    fn from(function: Function) -> Self {
        if function.keeps_unsafe { Self::Unfiltered(function) } else { Self::Ready(function) }
    }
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
    effort: Effort,
    limits: Limits,
    began: Instant,
    /// By tag, then by purpose.
    slots: Vec<[Slot; 6]>,
    /// The latest reason why the engine had to make a move.
    pub(super) obstacle: Option<Obstacle>,
    /// The expansions that compiled code would not make, as against those it was not yet asked to.
    pub(super) bails: u64,
}

impl<'a> Compiler<'a> {
    /// Compiles the moves of the start, or says why they do not compile.
    pub(super) fn new(
        task: &Task,
        survey: &Survey,
        is_last_start: bool,
        has_effects: bool,
        effort: Effort,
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
        (report.is_packed, report.reason) = (true, None);
        let mut compiler = Self {
            layout,
            is_last_start,
            can_restart: !has_effects,
            is_unit: survey.is_unit,
            report,
            program: task.machine.program().clone(),
            goals,
            effort,
            limits: task.machine.limits().clone(),
            bails: 0,
            began: Instant::now(),
            is_forced,
            slots: Vec::new(),
            obstacle: None,
        };
        let tag = compiler.layout.tag(&start);
        let function = compiler.compile(tag, purpose, effort.budget)?;
        // A search that can still give up soon finds out whether other states fare better than the start.
        if let Err(obstacle) = function.append::<1>(&start, 0, &mut Vec::new())
            && !(obstacle.is_incidental || survey.start_raises || (compiler.can_restart && !is_forced))
        {
            return Err(obstacle.clone().into());
        }
        *compiler.slot(tag, purpose) = function.into();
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

    /// Appends what compiled code gives for `key`, and says whether it could.
    #[inline]
    pub(super) fn answer<const GROUP: usize>(
        &mut self,
        key: &[u64],
        purpose: Purpose,
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> bool {
        self.function(key, purpose).is_some_and(|function| function.append(key, estimate, output).is_ok())
            || self.warm(key, purpose, estimate, output)
    }

    /// The same, compiling the function if it is due.
    #[cold]
    fn warm<const GROUP: usize>(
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
                &Obstacle::new("the states are too large to pack, or keep bringing new atoms, floats or shapes"),
            );
            return false;
        }
        let (spent, began) = (self.report.compile_time, self.began);
        let is_affordable = || 2 * spent < began.elapsed() + HEAD_START;
        let warm_calls = if self.is_forced { 0 } else { WARM_CALLS };
        // There may be thousands of shapes, so only the start's gets more than the least effort at once.
        let effort = if tag == 0 { self.effort } else { Effort::FIRST };
        let (due, is_refused) = match self.slot(tag, purpose) {
            Slot::Cold(calls) => {
                *calls += 1;
                ((tag == 0 || (*calls > warm_calls && is_affordable())).then_some(effort), false)
            }
            Slot::Refused(calls, next) => {
                *calls += 1;
                (next.filter(|next| *calls >= next.calls), true)
            }
            Slot::Ready(_) | Slot::Unfiltered(_) => (None, false),
        };
        self.bails += u64::from(is_refused && purpose.gives_moves());
        if let Some(effort) = due {
            *self.slot(tag, purpose) = match self.compile(tag, purpose, effort.budget) {
                Ok(function) => {
                    self.report.reason.take_if(|_| is_refused);
                    function.into()
                }
                Err(Refusal { obstacle, least_budget }) => {
                    self.note(purpose, &obstacle);
                    Slot::Refused(0, effort.next(least_budget))
                }
            };
        }
        let (Slot::Ready(function) | Slot::Unfiltered(function)) = self.slot(tag, purpose) else { return false };
        let (first, keeps_unsafe) = (output.len(), function.keeps_unsafe);
        match function.append(key, estimate, output).map_err(Obstacle::clone) {
            Ok(()) => !keeps_unsafe || self.drop_unsafe(purpose, output, first),
            Err(obstacle) => {
                self.note(purpose, &obstacle);
                false
            }
        }
    }

    /// Takes the unsafe successors out of `output[first..]`. Where compiled code cannot tell, it takes all and fails.
    fn drop_unsafe<const GROUP: usize>(
        &mut self,
        purpose: Purpose,
        output: &mut Vec<[u64; GROUP]>,
        first: usize,
    ) -> bool {
        let words = self.layout.words() + if purpose == Purpose::Neighbours { 0 } else { Trailer::WORDS };
        let (length, mut kept, mut verdict) = (words / GROUP, first, Vec::<[u64; 1]>::new());
        for start in (first..output.len()).step_by(length) {
            let key = output[start..].as_flattened();
            verdict.clear();
            if !self.answer(key, Purpose::UnsafeTest, 0, &mut verdict) {
                self.bails += 1;
                output.truncate(first);
                return false;
            }
            output.copy_within(start..start + length, kept);
            kept += if verdict.is_empty() { length } else { 0 };
        }
        output.truncate(kept);
        true
    }

    fn note(&mut self, purpose: Purpose, obstacle: &Obstacle) {
        let consequence = match purpose {
            Purpose::Estimate => "the heuristic runs in the engine",
            Purpose::GoalTest => "the goal test runs in the engine",
            _ => "some moves run in the engine",
        };
        self.bails += u64::from(purpose.gives_moves());
        if !matches!(purpose, Purpose::Estimate | Purpose::GoalTest) {
            self.obstacle.get_or_insert_with(|| obstacle.clone());
        }
        self.report.reason.get_or_insert_with(|| explain(consequence, obstacle.clone()));
    }

    /// The first clause of the predicate that `purpose` is about, for an obstacle that has no goal of its own.
    fn place(&self, purpose: Purpose) -> Option<Place> {
        let (name, arguments) = self.goals.behind(purpose)?.term.as_callable()?;
        match self.program.resolve(Scope::User, name, arguments.len()) {
            Resolved::Predicate(definition) if definition.clause_count() < FEW_CLAUSES => {
                definition.clauses().first()?.place()
            }
            _ => None,
        }
    }

    fn slot(&mut self, tag: usize, purpose: Purpose) -> &mut Slot {
        if tag >= self.slots.len() {
            self.slots.resize_with(tag + 1, || [const { Slot::Cold(0) }; 6]);
        }
        &mut self.slots[tag][purpose as usize]
    }

    fn compile(&mut self, tag: usize, purpose: Purpose, budget: usize) -> Result<Function, Refusal> {
        let (began, assumptions) = (Instant::now(), self.layout.assumptions());
        let Limits { deadline, interrupt, .. } = &self.limits;
        let is_cancelled = || {
            deadline.is_some_and(|deadline| Instant::now() > deadline)
                || interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
        };
        let source = Source {
            program: &self.program,
            goals: &self.goals,
            is_database_fixed: self.can_restart,
            is_unit: self.is_unit,
            is_cancelled: &is_cancelled,
            budget,
        };
        let mut function = unfold::compile(source, &mut self.layout, tag, purpose);
        if let Err(Refusal { obstacle, least_budget }) = &mut function {
            obstacle.place = obstacle.place.take().or_else(|| self.place(purpose));
            // What was cut short is no fault of the rules, and the search is about to stop at its limit.
            if is_cancelled() {
                (obstacle.is_incidental, *least_budget) = (true, usize::MAX);
            }
        }
        if self.layout.assumptions() != assumptions {
            self.slots.clear();
        }
        self.report.compile_time += began.elapsed();
        function
    }
}
