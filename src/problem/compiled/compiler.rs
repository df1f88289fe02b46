//! Compiling in the middle of a search: each routine is made once the calls for it have earned the time.

use std::time::Duration;

use web_time::Instant;

use super::compilation::{Compilation, Slot};
use super::pacing::{on_large_stack, share_of, steps_in};
use super::subject::{Allowance, Subject};
use super::verdicts::Verdicts;
use super::{FORCED_BUDGET, LONGEST_BUDGET, warning};
use crate::model::{Obstacle, Purpose, Trailer};
use crate::problem::TierReport;
use crate::term::Number;
use crate::unfold::Refusal;

/// The calls for a new shape that the engine answers before it is compiled.
const WARM_CALLS: u64 = 12;
/// The same for a heuristic or a goal test, which may serve a single short search.
const WARM_AIM_CALLS: u64 = 100;
/// The calls that plain steps answer before the moves are compiled again, to carry a new heuristic's estimates.
const WARM_INFORMED_CALLS: u64 = 20_000;
/// A routine that was too much work is considered again after each so many calls.
const CALLS_BETWEEN_TRIES: u64 = 1000;
/// The time for compiling that a search has before it has earned any.
const HEAD_START: Duration = Duration::from_millis(10);
/// Compiling may take at most this much longer than the rest of the search.
const LONGEST_LEAD: Duration = Duration::from_millis(200);

pub(super) struct Compiler<'a> {
    pub(super) compilation: Compilation,
    pub(super) subject: &'a Subject,
    /// Whether the user asked for compiled code.
    pub(super) is_forced: bool,
    pub(super) report: &'a mut TierReport,
    pub(super) expansions: u64,
    /// The expansions that compiled code would not make, as against those it was not yet asked to.
    pub(super) bails: u64,
    /// The first reason why the engine had to make a move.
    pub(super) obstacle: Option<Obstacle>,
    began: Instant,
    spent: Duration,
    verdicts: Verdicts,
    spare_output: Vec<[u64; 1]>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(
        compilation: Compilation,
        subject: &'a Subject,
        is_forced: bool,
        report: &'a mut TierReport,
    ) -> Self {
        let (began, spent) = (Instant::now(), Duration::ZERO);
        let (expansions, bails, obstacle, verdicts, spare_output) = Default::default();
        Self {
            compilation,
            subject,
            is_forced,
            report,
            expansions,
            bails,
            obstacle,
            began,
            spent,
            verdicts,
            spare_output,
        }
    }

    /// The estimate for `key`, if code that is already compiled gives it.
    #[inline]
    pub(super) fn estimate(&self, key: &[u64], scratch: &mut Vec<[u64; 1]>) -> Option<Number> {
        scratch.clear();
        self.compilation.code(key, Purpose::Estimate)?.append(key, 0, scratch).ok()?;
        Some(Trailer(*scratch.as_flattened().first_chunk()?).cost())
    }

    /// Appends what compiled code gives for `key`, and says whether it could.
    #[inline(always)]
    pub(super) fn answer<const GROUP: usize>(
        &mut self,
        key: &[u64],
        purpose: Purpose,
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> bool {
        self.compilation.code(key, purpose).is_some_and(|code| code.append(key, estimate, output).is_ok())
            || self.warm(key, purpose, estimate, output)
    }

    /// The same, compiling the routine if it is due.
    #[cold]
    fn warm<const GROUP: usize>(
        &mut self,
        key: &[u64],
        purpose: Purpose,
        estimate: i64,
        output: &mut Vec<[u64; GROUP]>,
    ) -> bool {
        let tag = self.compilation.layout.tag(key);
        if self.compilation.layout.foreign_number(key).is_some() {
            let reason = "the states are too large to pack, or keep bringing new atoms, floats or shapes";
            self.note(purpose, &Obstacle::new(reason));
            return false;
        }
        if let Some(budget) = self.budget_if_due(tag, purpose) {
            self.compile(tag, purpose, budget);
        }
        let first = output.len();
        let ran = match self.compilation.slot(tag, purpose) {
            Slot::Ready(code) => code.append(key, estimate, output).map(|()| false).map_err(Obstacle::clone),
            Slot::Unfiltered(code) => code.append(key, estimate, output).map(|()| true).map_err(Obstacle::clone),
            _ if purpose == Purpose::InformedSteps => return self.answer(key, Purpose::Steps, 0, output),
            Slot::Refused(refusal, _) => Err(refusal.obstacle.clone()),
            Slot::Cold(_) => return false,
        };
        match ran {
            Ok(keeps_unsafe) => !keeps_unsafe || self.drop_unsafe(purpose, output, first),
            Err(obstacle) => {
                self.note(purpose, &obstacle);
                false
            }
        }
    }

    /// Counts a call, and gives the work that its routine may take if now is the time to make it.
    fn budget_if_due(&mut self, tag: usize, purpose: Purpose) -> Option<usize> {
        let is_urgent = tag == 0 && (self.is_forced || matches!(purpose, Purpose::Neighbours | Purpose::Steps));
        let warm_calls = match purpose {
            _ if self.is_forced => 0,
            Purpose::InformedSteps if tag == 0 => WARM_INFORMED_CALLS,
            Purpose::Estimate | Purpose::GoalTest if tag == 0 => WARM_AIM_CALLS,
            _ => WARM_CALLS,
        };
        let least_budget = match self.compilation.slot(tag, purpose) {
            Slot::Cold(_) if is_urgent => return Some(FORCED_BUDGET),
            Slot::Cold(calls) => {
                *calls += 1;
                (*calls > warm_calls).then_some(0)?
            }
            Slot::Refused(refusal, calls) => {
                *calls += 1;
                calls.is_multiple_of(CALLS_BETWEEN_TRIES).then(|| refusal.least_budget.saturating_mul(4))?
            }
            Slot::Ready(_) | Slot::Unfiltered(_) => return None,
        };
        let budget = self.earned_budget()?;
        (budget > least_budget).then_some(budget)
    }

    /// The work that the search has earned and not yet spent, if any.
    fn earned_budget(&self) -> Option<usize> {
        let searched = self.began.elapsed().saturating_sub(self.spent);
        let mut earned = searched + LONGEST_LEAD;
        if !self.is_forced {
            let in_engine = self.compilation.evidence.survey.engine_pace.mul_f64(self.expansions as f64);
            earned = earned.min(HEAD_START + share_of(in_engine));
        }
        // A small budget would refuse routines that the head start has time for.
        let left = earned.checked_sub(self.spent)?.max(HEAD_START);
        Some(steps_in(left).min(LONGEST_BUDGET))
    }

    fn compile(&mut self, tag: usize, purpose: Purpose, budget: usize) {
        let (began, subject, compilation) = (Instant::now(), self.subject, &mut self.compilation);
        let was_refused = matches!(compilation.slot(tag, purpose), Slot::Refused(..));
        let compiled = on_large_stack(|| {
            let allowance = Allowance { budget, proceed: &|_| !subject.is_stopped() };
            if purpose == Purpose::InformedSteps && matches!(compilation.slot(tag, Purpose::Estimate), Slot::Cold(_)) {
                let _ = compilation.compile(subject, tag, Purpose::Estimate, allowance);
            }
            compilation.compile(subject, tag, purpose, allowance)
        });
        let taken = began.elapsed();
        self.spent += taken;
        self.report.compile_time += taken;
        match compiled.unwrap_or_else(|obstacle| Err(Refusal::from(obstacle))) {
            Ok(_) => drop(self.report.reason.take_if(|_| was_refused)),
            Err(refusal) => {
                self.report.lost_time += taken;
                *self.compilation.slot(tag, purpose) = Slot::Refused(refusal, 0);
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
        let key_words = self.compilation.layout.words();
        let length = (key_words + if purpose == Purpose::Neighbours { 0 } else { Trailer::WORDS }) / GROUP;
        let mut kept = first;
        for start in (first..output.len()).step_by(length) {
            let Some(is_unsafe) = self.is_unsafe(&output[start..].as_flattened()[..key_words]) else {
                self.bails += 1;
                output.truncate(first);
                return false;
            };
            (0..length).for_each(|group| output[kept + group] = output[start + group]);
            kept += if is_unsafe { 0 } else { length };
        }
        output.truncate(kept);
        true
    }

    #[inline]
    fn is_unsafe(&mut self, key: &[u64]) -> Option<bool> {
        let place = Verdicts::place(key);
        if let Some(known) = self.verdicts.get(place, key) {
            return Some(known);
        }
        let mut answer = std::mem::take(&mut self.spare_output);
        answer.clear();
        let is_unsafe = self.answer(key, Purpose::UnsafeTest, 0, &mut answer).then_some(!answer.is_empty())?;
        self.spare_output = answer;
        self.verdicts.set(place, key, is_unsafe);
        Some(is_unsafe)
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
        self.report.reason.get_or_insert_with(|| warning(consequence, obstacle.clone()));
    }
}
