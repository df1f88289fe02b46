//! The distance from a task's start to every state.

use std::sync::Arc;

use web_time::Instant;

use super::compiled::{ClosedRules, Patience, closed_rules};
use super::path::{Setting, stop_in_terms};
use super::sweep::{self, Sweep};
use super::{Break, Fault, Interest, Job, RuleSpace, Scale, Task, Tier, TierReport, Watcher, tier};
use crate::engine;
use crate::search::{self, Counts, Limit, Stop, default_memory};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// A search that may expand no more states than this keeps to one thread, and so stops at the same state as `path`.
const FEW_EXPANSIONS: u64 = 1 << 20;

/// A listed state may take an eighth of the memory limit as text, within these bounds.
const SHORT_TEXT: usize = 1 << 20;
const LONGEST_TEXT: usize = 1 << 28;

/// Takes each state with its distance, nearest first. As terms they might not all fit in memory at once.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&Term, Number) -> Result<(), Fault>;

pub(crate) struct Spread {
    /// Each distance, rising, with its number of states.
    pub(crate) layers: Vec<(Number, u64)>,
    /// After a stop, the layers hold the nearest states only.
    pub(crate) stop: Option<Stop<Term, Number>>,
    pub(crate) counts: Counts,
}

pub(crate) fn distances<'a>(
    task: &mut Task,
    scale: &'a Scale,
    visitor: Option<Visitor<'a>>,
    watcher: &'a mut dyn Watcher,
) -> Result<(Spread, TierReport), Fault> {
    if let Some(option) = scale.outward_option() {
        return sweep::outward(option, task, scale, visitor, watcher);
    }
    let needs_order = visitor.is_some()
        || watcher.interest() > Interest::Ticks
        || task.budget.expanded.is_some_and(|most| most <= FEW_EXPANSIONS);
    let mut job =
        FindDistances { scale: (!needs_order).then_some(scale), visitor, setting: Setting::of(task, watcher) };
    let (spread, tier) = tier::run(task, &mut job)?;
    // Memory may run out before the rules are compiled, or in a model that a longer try would close.
    let is_out_of_memory = spread.stop.as_ref().is_some_and(|stop| stop.limit == Limit::Memory);
    if is_out_of_memory && job.scale.is_some() && task.tier != Tier::Engine {
        task.machine.forget_ground();
        let began = Instant::now();
        if let Ok(rules) = closed_rules(task)
            && let tier = TierReport::of_closed(&rules, tier.compile_time + began.elapsed())
            && let Some(swept) = job.run_closed(task, &rules)
        {
            task.exceeded = None;
            return Ok((swept?, tier));
        }
    }
    Ok((spread, tier))
}

/// Refuses a state whose text would be longer than about `most_bytes`. A search shares the parts of a state and its text
/// cannot, so `f(S, S)` doubles with each move.
fn writable(state: Term, most_bytes: usize) -> Result<Term, Fault> {
    let bytes = |part: &Term| match part {
        Term::Text(text) => text.len() + 3,
        _ => part.as_callable().map_or(4, |(name, _)| name.name().len() + 2),
    };
    if state.subterms().try_fold(most_bytes, |left, part| left.checked_sub(bytes(part))).is_some() {
        return Ok(state);
    }
    Err(Fault::exceeded(engine::Limit::Memory, Diagnostic::error("the next state is too large to write out")))
}

struct FindDistances<'a> {
    /// Unless the states must be expanded in order, or a sweep has had its try.
    scale: Option<&'a Scale>,
    visitor: Option<Visitor<'a>>,
    setting: Setting<'a>,
}

impl Job for FindDistances<'_> {
    type Output = Spread;

    /// Someone who asks for threads has a large space in mind.
    fn patience(&self) -> Patience {
        let wants_threads = self.scale.and_then(|scale| scale.threads).is_some_and(|threads| threads.get() > 1);
        if wants_threads { Patience::Thorough } else { Patience::Brief }
    }

    fn run_closed(&mut self, task: &mut Task, rules: &Arc<ClosedRules>) -> Option<Result<Spread, Fault>> {
        Some(Sweep::new(task, rules, self.scale.take()?).ok()?.count(self.setting.watching.watcher))
    }

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Spread, Break> {
        let starts = self.setting.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.setting;
        let found = search::distances(space, starts, self.visitor.is_some(), budget, watching)?;
        watching.finish();
        if let Some(visitor) = &mut self.visitor {
            // An interrupted search still lists what it found.
            let was_interrupted = budget.is_interrupted();
            let most_bytes = (budget.memory.unwrap_or_else(default_memory) / 8).clamp(SHORT_TEXT, LONGEST_TEXT);
            let distances = found.layers.iter().flat_map(|&(distance, size)| (0..size).map(move |_| distance));
            for (state, distance) in found.states.iter().zip(distances) {
                if !was_interrupted && budget.is_interrupted() {
                    return Err(Fault::from(engine::Stop::Interrupted).into());
                }
                visitor(&writable(space.term(state), most_bytes)?, distance)?;
            }
        }
        Ok(Spread {
            stop: found.stop.map(|stop| stop_in_terms(space, stop)),
            layers: found.layers,
            counts: found.counts,
        })
    }
}
