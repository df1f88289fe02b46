//! The graph of the states that a check can reach.

use super::numbered::fresh_variable;
use crate::engine::Ground;
use crate::problem::conventions::NEXT;
use crate::problem::explore::{Partial, explore};
use crate::problem::{Fault, Task, Tier, TierReport, Watcher};
use crate::search::{Budget, Explored, StateGraph, Stop};
use crate::term::{Atom, Number, Term};

/// How many states are looked at for their numbers, at each of two stages of a survey.
const SAMPLED_STATES: usize = 200;
/// The earlier stage is this many times smaller. Numbers without a bound double meanwhile, in up to three dimensions.
const GROWTH_OF_SURVEY: usize = 16;

pub(super) struct Survey {
    /// Its states belong to the task's machine.
    pub(super) explored: Explored<Ground, Number>,
    pub(super) reversed: StateGraph,
    pub(super) tier: TierReport,
    /// What would have ended a search. The graph then has only the moves that could be made.
    pub(super) fault: Option<Fault>,
}

impl Survey {
    pub(super) fn new(task: &mut Task, from: Term, budget: &Budget, watcher: &mut dyn Watcher) -> Result<Self, Fault> {
        task.exceeded = None;
        let kept = (std::mem::replace(&mut task.start, from), task.conventions.clone(), task.tier);
        // A heuristic at fault must not keep the moves from being compiled or run.
        (task.conventions.heuristic, task.conventions.goal_test, task.conventions.goal_state) = (None, None, None);
        let result = match explore(task, budget, Partial::Keep, watcher) {
            Err(fault) if fault.limit().is_none() => {
                let ground = Term::compound(Atom::new("ground"), [Term::Variable(NEXT)]);
                task.conventions.moves = Term::compound(Atom::COMMA, [forgiving(&task.conventions.moves), ground]);
                task.conventions.unsafe_test = task.conventions.unsafe_test.as_ref().map(forgiving);
                task.tier = Tier::Engine;
                match explore(task, budget, Partial::Keep, watcher) {
                    Ok(done) => Ok((done, Some(fault))),
                    // The first fault speaks of the user's own goal, and this one of the forgiving one.
                    Err(_) => Err(fault),
                }
            }
            other => other.map(|done| (done, None)),
        };
        (task.start, task.conventions, task.tier) = kept;
        let ((explored, tier), fault) = result?;
        Ok(Self { reversed: explored.graph.reversed(), explored, tier, fault })
    }

    pub(super) fn stop(&self, task: &mut Task) -> Option<Stop<Term, Number>> {
        let stop = self.explored.stop.as_ref()?;
        Some(Stop { limit: stop.limit, lower_bound: None, recent: task.machine.outline(stop.recent) })
    }

    /// The late state with the largest number, where a limit ended the survey and that number was still growing.
    pub(super) fn growing(&self, task: &Task) -> Option<u32> {
        let size = |number: usize| {
            let state = task.machine.outline(self.explored.states[number]);
            state.subterms().filter_map(Term::as_number).map(|value| value.to_float().abs() as u64).max()
        };
        let largest_before = |end: usize| {
            (end.checked_sub(SAMPLED_STATES)?..end).filter_map(|number| Some((size(number)?, number))).max()
        };
        let all = self.explored.stop.as_ref().map(|_| self.explored.states.len())?;
        let ((early, _), (late, number)) = (largest_before(all / GROWTH_OF_SURVEY)?, largest_before(all)?);
        (late / 2 > early).then_some(number as u32)
    }

    /// The states whose moves are known, nearest to the start first.
    pub(super) fn expanded(&self) -> impl Iterator<Item = (u32, Ground)> {
        (0..).zip(self.explored.states[..self.explored.expanded].iter().copied())
    }

    pub(super) fn successors(&self, number: u32) -> impl Iterator<Item = Ground> {
        self.explored.graph.successors(number).iter().map(|&next| self.state(next))
    }

    pub(super) fn state(&self, number: u32) -> Ground {
        self.explored.states[number as usize]
    }

    /// A state as a message shows it.
    pub(super) fn show(&self, task: &Task, number: u32) -> String {
        task.abridge(&task.machine.outline(self.state(number)))
    }
}

/// `goal`, but failing where it calls an undefined predicate.
fn forgiving(goal: &Term) -> Term {
    let any = |number| Term::Variable(fresh_variable(std::slice::from_ref(goal)) + number);
    let undefined = Term::compound(Atom::new("existence_error"), [Term::atom("procedure"), any(0)]);
    Term::compound(
        Atom::new("catch"),
        [goal.clone(), Term::compound(Atom::new("error"), [undefined, any(1)]), Term::atom("fail")],
    )
}
