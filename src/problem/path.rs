//! Finding a task's path.

use super::route::Draft;
use super::{Break, Fault, Job, Route, RuleSpace, Task, TierReport, Watcher, Watching, tier};
use crate::engine;
use crate::search::{
    self, Budget, Ending, Limit, Path, PathOf, Report, ReportOf, Starts, Stop, Strategy, default_memory,
};
use crate::syntax::Diagnostic;
use crate::term::{Number, Term};

/// What a state, or a compound in it, takes as a term and as text.
const BYTES_OF_A_PART: usize = 128;

/// How a search ended, and on which tier.
pub(crate) type Searched<T> = (Report<T, Term, Number>, TierReport);

pub(crate) fn shortest_path(
    task: &mut Task,
    strategy: Strategy,
    watcher: &mut dyn Watcher,
) -> Result<Searched<Route>, Fault> {
    let (report, tier) = tier::run(task, &mut FindPath { strategy, setting: Setting::of(task, watcher) })?;
    Ok((confirmed(task, report, |task, draft| Route::confirm(task, draft, &tier))?, tier))
}

/// What a job needs of its task, which the space holds while the job runs.
pub(super) struct Setting<'a> {
    other_starts: Vec<Term>,
    pub(super) budget: Budget,
    pub(super) watching: Watching<'a>,
}

impl<'a> Setting<'a> {
    pub(super) fn of(task: &Task, watcher: &'a mut dyn Watcher) -> Self {
        Self { other_starts: task.other_starts.clone(), budget: task.budget.clone(), watching: Watching::new(watcher) }
    }

    /// To be called as each run of the job begins. Gives all the starts.
    pub(super) fn begin<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Starts<S::State>, Break> {
        self.watching.restart();
        let others = self.other_starts.iter().map(|other| space.state(other));
        Ok(Starts::new(start, others.collect::<Result<Vec<_>, _>>()?))
    }
}

pub(super) struct FindPath<'a> {
    pub(super) strategy: Strategy,
    pub(super) setting: Setting<'a>,
}

impl Job for FindPath<'_> {
    type Output = Report<Draft, Term, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break> {
        let starts = self.setting.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.setting;
        let report = search::find_path(space, starts, self.strategy, budget, watching)?;
        in_terms(space, report, |space, path| Ok(Ending::Found(Room::of(budget).draft(space, path)?)))
    }
}

/// How many parts the terms of a result may still have. The states of a search share their parts, but terms and text
/// do not, so a result may outgrow the search that found it.
pub(super) struct Room(usize);

impl Room {
    pub(super) fn of(budget: &Budget) -> Self {
        Self(budget.memory.unwrap_or(0).max(default_memory()) / BYTES_OF_A_PART)
    }

    pub(super) fn draft<S: RuleSpace>(&mut self, space: &mut S, path: PathOf<S>) -> Result<Draft, Fault> {
        let Path { states, actions, cost, totals } = path;
        let states = self.terms(space, &states, actions.len())?;
        Ok(Path { states, actions: actions.iter().map(|action| space.action(action)).collect(), cost, totals })
    }

    /// The terms of `states`, which lie on a path of so many `moves`.
    pub(super) fn terms<'a, S: RuleSpace<State: 'a>>(
        &mut self,
        space: &mut S,
        states: impl IntoIterator<Item = &'a S::State>,
        moves: usize,
    ) -> Result<Vec<Term>, Fault> {
        states.into_iter().map(|state| self.fit(space.term(state))).collect::<Option<_>>().ok_or_else(|| {
            let message = format!("a path of {moves} moves was found, but its states are too large to write out");
            Fault::exceeded(engine::Limit::Memory, Diagnostic::error(message))
        })
    }

    fn fit(&mut self, state: Term) -> Option<Term> {
        let compounds = state.subterms().filter(|part| matches!(part, Term::Compound(_))).take(self.0).count();
        self.0 = self.0.checked_sub(compounds + 1)?;
        Some(state)
    }
}

pub(super) fn stop_in_terms<S: RuleSpace>(space: &mut S, stop: Stop<S::State, Number>) -> Stop<Term, Number> {
    Stop { limit: stop.limit, lower_bound: stop.lower_bound, recent: space.outline(&stop.recent) }
}

pub(super) fn in_terms<S: RuleSpace, T, U>(
    space: &mut S,
    report: ReportOf<T, S>,
    convert: impl FnOnce(&mut S, T) -> Result<Ending<U, Term, Number>, Fault>,
) -> Result<Report<U, Term, Number>, Break> {
    let ending = match report.ending {
        Ending::Found(found) => convert(space, found)?,
        Ending::Unreachable => Ending::Unreachable,
        Ending::Stopped(stop) => Ending::Stopped(stop_in_terms(space, stop)),
    };
    Ok(Report { ending, counts: report.counts })
}

/// The report with what it found confirmed in the engine, for which the time limit and Ctrl-C still hold.
pub(super) fn confirmed<T, U>(
    task: &mut Task,
    report: Report<T, Term, Number>,
    confirm: impl FnOnce(&mut Task, T) -> Result<U, Fault>,
) -> Result<Report<U, Term, Number>, Fault> {
    let ending = match report.ending {
        Ending::Found(found) => match confirm(task, found) {
            Ok(found) => Ending::Found(found),
            Err(fault) => Ending::Stopped(stop_in_confirming(task, fault)?),
        },
        Ending::Unreachable => Ending::Unreachable,
        Ending::Stopped(stop) => Ending::Stopped(stop),
    };
    Ok(Report { ending, counts: report.counts })
}

pub(super) fn stop_in_confirming(task: &Task, fault: Fault) -> Result<Stop<Term, Number>, Fault> {
    let limit = fault.limit().filter(|limit| matches!(limit, Limit::Time | Limit::Interrupt)).ok_or(fault)?;
    Ok(Stop { limit, lower_bound: None, recent: task.start.clone() })
}
