//! The distance from a task's start to every state.

use super::path::{Setting, stop_in_terms};
use super::{Fault, Job, RuleSpace, Task, TierReport, Watcher, tier};
use crate::engine;
use crate::search::{self, Counts, Stop};
use crate::term::{Number, Term};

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
    visitor: Option<Visitor<'a>>,
    watcher: &'a mut dyn Watcher,
) -> Result<(Spread, TierReport), Fault> {
    let mut job = FindDistances { visitor, setting: Setting::of(task, watcher) };
    tier::run(task, &mut job)
}

struct FindDistances<'a> {
    visitor: Option<Visitor<'a>>,
    setting: Setting<'a>,
}

impl Job for FindDistances<'_> {
    type Output = Spread;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Spread, Fault> {
        let starts = self.setting.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.setting;
        let found = search::distances(space, starts, self.visitor.is_some(), budget, watching)?;
        watching.finish();
        if let Some(visitor) = &mut self.visitor {
            // An interrupted search still lists what it found.
            let was_interrupted = budget.is_interrupted();
            let distances = found.layers.iter().flat_map(|&(distance, size)| (0..size).map(move |_| distance));
            for (state, distance) in found.states.iter().zip(distances) {
                if !was_interrupted && budget.is_interrupted() {
                    return Err(engine::Stop::Interrupted.into());
                }
                visitor(&space.term(state), distance)?;
            }
        }
        Ok(Spread {
            stop: found.stop.map(|stop| stop_in_terms(space, stop)),
            layers: found.layers,
            counts: found.counts,
        })
    }
}
