//! Paths as terms, and making their moves again in the engine.

use rustc_hash::FxHashMap;

use super::cost::{TOLERANCE, is_within};
use super::{EngineSpace, Fault, Task, TierReport};
use crate::engine::{Ground, Stop};
use crate::search::{Cost, Path, Space, Step, StepOf};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub(crate) states: Vec<Term>,
    /// One for each move, where moves are named.
    pub(crate) actions: Option<Vec<Term>>,
    pub(crate) cost: Number,
}

/// A path as some tier found it.
pub(super) type Draft = Path<Term, Option<Term>, Number>;

impl Route {
    pub(crate) fn moves(&self) -> usize {
        self.states.len() - 1
    }

    /// A path of compiled code is trusted only once the engine has made the same moves to a goal at the same cost.
    pub(super) fn confirm(task: &mut Task, draft: Draft, tier: &TierReport) -> Result<Self, Fault> {
        if !tier.is_packed {
            let actions = task.conventions.named.then(|| draft.actions.into_iter().flatten().collect());
            return Ok(Self { states: draft.states, actions, cost: draft.cost });
        }
        let route = retrace(&mut EngineSpace::new(task), draft.states, &draft.totals)?;
        // A goal test with an effect has already run in the engine, and must not run twice.
        let is_goal = task
            .without_effects(|space| space.state(&route.states[route.moves()]).and_then(|last| space.is_goal(&last)))?;
        // Where paths tie in floats, each move may have been off by the tolerance.
        if is_goal == Some(false) || !is_within(route.cost, draft.cost, TOLERANCE * route.states.len() as f64) {
            return Err(disagreement("the end or the cost of the path".into()));
        }
        Ok(Self { cost: draft.cost, ..route })
    }
}

/// The moves that the engine has made from some states.
#[derive(Default)]
pub(super) struct MadeMoves {
    from: FxHashMap<Ground, Vec<Step<Ground, Option<Ground>, Number>>>,
    pub(super) bytes: usize,
}

impl MadeMoves {
    /// Rules with effects may give other moves each time that they are asked, and a path may use any of them.
    pub(super) fn note(&mut self, state: Ground, steps: &[StepOf<EngineSpace>]) {
        let known = self.from.entry(state).or_default();
        let earlier = known.len();
        for step in steps {
            let is_same =
                |old: &StepOf<EngineSpace>| (old.state, old.action, old.cost) == (step.state, step.action, step.cost);
            if !known[..earlier].iter().any(is_same) {
                known.push(*step);
            }
        }
        self.bytes += size_of_val(&known[earlier..]);
    }
}

/// Questions that pictures ask after the search. Each gives `None` where the answer would repeat an effect.
impl Task {
    /// The action and cost of the cheapest move between two states.
    pub(crate) fn cheapest_move(&mut self, from: &Term, to: &Term) -> Result<Option<(Option<Term>, Number)>, Fault> {
        let route = self.without_effects(|space| retrace(space, vec![from.clone(), to.clone()], &[]))?;
        Ok(route.map(|route| (route.actions.and_then(|mut actions| actions.pop()), route.cost)))
    }

    pub(crate) fn estimate(&mut self, state: &Term) -> Result<Option<Number>, Fault> {
        self.without_effects(|space| space.state(state).and_then(|state| space.estimate(&state)))
    }

    fn without_effects<T>(
        &mut self,
        ask: impl FnOnce(&mut EngineSpace) -> Result<T, Fault>,
    ) -> Result<Option<T>, Fault> {
        self.machine.forbid_effects(true);
        let answer = ask(&mut EngineSpace::new(self));
        self.machine.forbid_effects(false);
        match answer {
            // Rules that change the database may also have changed their answers since the search.
            Err(Fault::Engine(raised)) if matches!(raised.stop, Stop::Effect(_)) => Ok(None),
            Err(Fault::Invalid(_)) => Ok(None),
            answer => answer.map(Some),
        }
    }
}

/// The route through `states`, by the cheapest move between each two.
pub(crate) fn replay(task: &mut Task, states: Vec<Term>) -> Result<Route, Fault> {
    retrace(&mut EngineSpace::new(task), states, &[])
}

/// Takes between each two states the first move that comes to the next of `totals` or, without those, the cheapest.
///
/// The moves are called with the next state unbound: with cuts, a bound call can accept a move that is never made.
fn retrace(space: &mut EngineSpace, states: Vec<Term>, totals: &[Number]) -> Result<Route, Fault> {
    let (mut actions, mut total) = (Vec::new(), Number::ZERO);
    let (mut steps, mut previous) = (Vec::new(), None::<Ground>);
    for (index, term) in states.iter().enumerate() {
        let state = space.state(term)?;
        let Some(previous) = previous.replace(state) else { continue };
        let choose = |steps: &[StepOf<EngineSpace>]| {
            let with_total = |step: &StepOf<EngineSpace>| Some((*step, total.plus(step.cost)?));
            let mut ways = steps.iter().filter(|step| step.state == state).filter_map(with_total);
            match totals.get(index) {
                Some(total) => ways.find(|(_, sum)| sum.rank() == total.rank()),
                None => ways.min_by_key(|(_, sum)| sum.rank()),
            }
        };
        let mut ask_until = |space: &mut EngineSpace, last: Option<Ground>| {
            steps.clear();
            space.steps_until(previous, last, &mut steps).map(|()| choose(&steps))
        };
        let taken = if let Some(made) = space.task().made.as_ref().and_then(|made| made.from.get(&previous)) {
            choose(made)
        } else if !space.task().conventions.costed {
            // Where every move costs 1, no later one is cheaper.
            ask_until(space, Some(state))?
        } else {
            // The first move to the state nearly always gives the total, and rules without effects can be asked twice.
            let may_stop_early = index < totals.len() && space.task().made.is_none();
            let first = if may_stop_early { ask_until(space, Some(state))? } else { None };
            if first.is_some() { first } else { ask_until(space, None)? }
        };
        let Some((step, sum)) = taken else {
            let [from, to] = [&states[index - 1], term].map(|end| space.task().abridge(end));
            return Err(disagreement(format!("the move from {from} to {to}")));
        };
        actions.extend(space.action(&step.action));
        total = sum;
    }
    Ok(Route { states, actions: space.task().conventions.named.then_some(actions), cost: total })
}

fn disagreement(subject: String) -> Fault {
    Diagnostic::error(format!("the engine does not confirm {subject} that the search found"))
        .with_hint("unless the rules change their answers, this is a bug in kdsearch; --tier engine avoids it")
        .into()
}
