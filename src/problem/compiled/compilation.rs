//! A model with the code that has been made for it so far. It is cheap to clone, so each search works on its own.

use std::sync::Arc;

use super::LONGEST_BUDGET;
use super::closed::ClosedRules;
use super::code::Code;
use super::modelling::{self, Patience};
use super::subject::{Allowance, Subject};
use super::survey::Survey;
use crate::engine::Functions;
use crate::model::layout::WIDEST;
use crate::model::routine::MoveOutput;
use crate::model::{Amount, Layout, Obstacle, Purpose, Routine, RuleSet, SharedMoves};
use crate::term::Term;
use crate::unfold::{FIRST_BUDGET, Refusal};

/// After this many wider layouts, states that do not fit are left to the engine.
const MOST_WIDENINGS: u32 = 6;
/// The most steps of work for the code of a test or an estimate.
const MOST_FOR_A_TEST: usize = 600_000;

#[derive(Clone)]
pub(super) enum Slot {
    /// The calls so far.
    Cold(u64),
    Ready(Arc<Code>),
    /// Moves that include unsafe ones. They are kept apart, so that the common path need not ask.
    Unfiltered(Arc<Code>),
    /// With the calls since.
    Refused(Refusal, u64),
}

/// All that is compiled for one shape.
#[derive(Clone)]
pub(super) struct Shape {
    pub(super) moves: Option<SharedMoves>,
    estimates: Option<Arc<RuleSet<Amount>>>,
    /// By purpose.
    slots: [Slot; 6],
}

impl Shape {
    fn new(moves: Option<SharedMoves>) -> Self {
        Self { moves, estimates: None, slots: [const { Slot::Cold(0) }; 6] }
    }
}

/// What a layout is guessed from, and how guesses have fared.
#[derive(Clone)]
pub(super) struct Evidence {
    pub(super) survey: Survey,
    widenings: u32,
}

impl Evidence {
    pub(super) fn new(survey: Survey) -> Self {
        Self { widenings: if survey.has_outliers { MOST_WIDENINGS } else { 0 }, survey }
    }

    /// Gives up the guess that every move costs 1.
    pub(super) fn count_costs(&mut self) {
        self.survey.is_unit = false;
    }

    /// Takes in a state that the last layout did not hold.
    pub(super) fn widen(&mut self, state: &Term) {
        self.widenings = if self.survey.samples.add_miss(state) { self.widenings + 1 } else { MOST_WIDENINGS };
    }
}

#[derive(Clone)]
pub(super) struct Compilation {
    pub(super) layout: Layout,
    /// The model, or how a search might leave it.
    pub(super) closed: Result<Arc<ClosedRules>, Obstacle>,
    pub(super) patience: Patience,
    pub(super) evidence: Arc<Evidence>,
    /// Whether a state that the layout does not hold is left to the engine, and not met with a wider layout.
    pub(super) is_final: bool,
    /// Whether every move is taken to cost 1.
    pub(super) is_unit: bool,
    /// By tag.
    shapes: Vec<Shape>,
    destination: Destination,
}

/// The goal test and the heuristic that code is for.
#[derive(Clone)]
struct Destination {
    goal_test: Option<Term>,
    heuristic: Option<Term>,
    /// A derived heuristic is the same call for every goal, of another function.
    functions: Functions,
}

impl Destination {
    fn of(subject: &Subject) -> Self {
        let (goal_test, heuristic) = (subject.conventions.goal_test.clone(), subject.conventions.heuristic.clone());
        Self { goal_test, heuristic, functions: subject.program.functions() }
    }
}

impl Compilation {
    /// The model, and the code that a search needs at its start.
    pub(super) fn new(
        subject: &Subject,
        evidence: Arc<Evidence>,
        patience: Patience,
        allowance: Allowance,
    ) -> Result<Self, Refusal> {
        let conventions = &subject.conventions;
        let is_final = subject.has_effects || evidence.widenings >= MOST_WIDENINGS;
        let model = modelling::model(subject, &evidence.survey, is_final, patience, allowance)?;
        // Once there have been effects nothing can start again, so no cost may be guessed.
        let is_unit = match model.leak {
            _ if !conventions.costed => true,
            None if !subject.has_effects => model.has_unit_costs(),
            _ => evidence.survey.is_unit && !subject.has_effects,
        };
        let mut compilation = Self {
            layout: model.layout.clone(),
            shapes: model.moves.iter().cloned().map(Some).map(Shape::new).collect(),
            closed: model
                .leak
                .clone()
                .map_or_else(|| Ok(Arc::new(ClosedRules::new(model, subject.method.backend))), Err),
            patience,
            evidence,
            is_final,
            is_unit,
            destination: Destination::of(subject),
        };
        if conventions.heuristic.is_some() {
            let _ = compilation.compile(subject, 0, Purpose::Estimate, allowance);
        }
        // A first attempt that has come this far goes on, since a second would unfold the same moves again.
        let budget = if allowance.budget == FIRST_BUDGET { LONGEST_BUDGET } else { allowance.budget };
        compilation.compile(subject, 0, compilation.usual_purpose(), Allowance { budget, ..allowance })?;
        if conventions.goal_test.is_some() && conventions.goal_state.is_none() {
            let _ = compilation.compile(subject, 0, Purpose::GoalTest, allowance);
        }
        Ok(compilation)
    }

    /// The form of the moves that most searches ask for.
    pub(super) fn usual_purpose(&self) -> Purpose {
        match self.destination.heuristic {
            Some(_) => Purpose::InformedSteps,
            _ if self.is_unit => Purpose::Neighbours,
            _ => Purpose::Steps,
        }
    }

    /// Drops the code for another goal test or heuristic.
    pub(super) fn aim_at(&mut self, subject: &Subject) {
        let destination = Destination::of(subject);
        if destination.goal_test != self.destination.goal_test {
            self.forget(&[Purpose::GoalTest]);
        }
        if destination.heuristic != self.destination.heuristic || destination.functions != self.destination.functions {
            self.forget(&[Purpose::Estimate, Purpose::InformedSteps]);
            self.shapes.iter_mut().for_each(|shape| shape.estimates = None);
        }
        self.destination = destination;
    }

    fn forget(&mut self, purposes: &[Purpose]) {
        for shape in &mut self.shapes {
            purposes.iter().for_each(|&purpose| shape.slots[purpose as usize] = Slot::Cold(0));
        }
    }

    /// The code for `key`, where it is ready and needs no further test.
    #[inline]
    pub(super) fn code(&self, key: &[u64], purpose: Purpose) -> Option<&Code> {
        match &self.shapes.get(self.layout.tag(key))?.slots[purpose as usize] {
            Slot::Ready(code) => Some(code),
            _ => None,
        }
    }

    pub(super) fn shape(&mut self, tag: usize) -> &mut Shape {
        if tag >= self.shapes.len() {
            self.shapes.resize_with(tag + 1, || Shape::new(None));
        }
        &mut self.shapes[tag]
    }

    pub(super) fn slot(&mut self, tag: usize, purpose: Purpose) -> &mut Slot {
        &mut self.shape(tag).slots[purpose as usize]
    }

    /// Whether any moves are machine code.
    pub(super) fn is_native(&self) -> bool {
        let is_native =
            |slot: &Slot| matches!(slot, Slot::Ready(code) | Slot::Unfiltered(code) if code.is_machine_code());
        self.shapes.iter().any(|shape| shape.slots.iter().any(is_native))
    }

    /// Fills a slot, with code or with the reason why there is none.
    pub(super) fn compile(
        &mut self,
        subject: &Subject,
        tag: usize,
        purpose: Purpose,
        allowance: Allowance,
    ) -> Result<Arc<Code>, Refusal> {
        // A test or an estimate runs whole at every call, so past some size the engine, which branches, is quicker.
        let budget = if purpose.gives_moves() { allowance.budget } else { allowance.budget.min(MOST_FOR_A_TEST) };
        let generate = |routine| Code::new(routine, subject.method.backend, budget, allowance.proceed);
        let code = self.routine(subject, tag, purpose, allowance).and_then(generate);
        let code = code.map(Arc::new).map_err(|refusal| subject.placed(purpose, refusal));
        let keeps_unsafe = self.shape(tag).moves.as_ref().is_some_and(|moves| moves.keeps_unsafe);
        *self.slot(tag, purpose) = match &code {
            Ok(code) if keeps_unsafe && purpose.gives_moves() => Slot::Unfiltered(code.clone()),
            Ok(code) => Slot::Ready(code.clone()),
            Err(refusal) => Slot::Refused(refusal.clone(), 0),
        };
        if let (Ok(closed), Ok(code)) = (&self.closed, &code) {
            closed.adopt(tag, purpose, code);
        }
        code
    }

    fn routine(
        &mut self,
        subject: &Subject,
        tag: usize,
        purpose: Purpose,
        allowance: Allowance,
    ) -> Result<Routine, Refusal> {
        if matches!(purpose, Purpose::GoalTest | Purpose::UnsafeTest) {
            return Ok(Routine::of_test(&self.layout, tag, &subject.test(purpose, &self.layout, tag, allowance)?));
        }
        let Shape { moves, estimates, .. } = self.shape(tag).clone();
        if purpose == Purpose::Estimate {
            let estimates = subject.estimates(&self.layout, tag, moves.as_deref(), allowance)?;
            let routine = Routine::of_estimates(&self.layout, tag, &estimates);
            self.shape(tag).estimates = moves.map(|_| Arc::new(estimates));
            return Ok(routine);
        }
        let moves = moves.map_or_else(|| subject.moves(&mut self.layout, tag, allowance).map(Arc::new), Ok)?;
        let estimates = estimates.as_deref().filter(|_| purpose == Purpose::InformedSteps);
        let routine =
            Routine::of_moves(&self.layout, tag, &moves, MoveOutput { purpose, is_unit: self.is_unit, estimates });
        self.shape(tag).moves = Some(moves);
        Ok(routine)
    }

    /// Why compiled code bails for the start, if it does.
    pub(super) fn start_obstacle(&self, subject: &Subject) -> Option<Obstacle> {
        self.obstacle(&self.layout.pack(&subject.start)?)
    }

    pub(super) fn obstacle(&self, key: &[u64; WIDEST]) -> Option<Obstacle> {
        match &self.shapes.get(self.layout.tag(key))?.slots[self.usual_purpose() as usize] {
            Slot::Ready(code) | Slot::Unfiltered(code) => code.append::<1>(key, 0, &mut Vec::new()).err().cloned(),
            Slot::Refused(refusal, _) => Some(refusal.obstacle.clone()),
            Slot::Cold(_) => None,
        }
    }
}
