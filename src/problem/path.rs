//! Finding a task's path, or all of its shortest ones.

use num_bigint::BigUint;

use super::route::Draft;
use super::{Fault, Job, Route, RuleSpace, Task, TierReport, Watcher, Watching, tier};
use crate::engine;
use crate::search::{self, Budget, Ending, Path, PathOf, Report, ReportOf, Routes, Stop, Strategy, default_memory};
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
    let mut job = FindPath { strategy, budget: task.budget.clone(), watching: Watching::new(watcher) };
    let (report, tier) = tier::run(task, &mut job)?;
    Ok((try_map(report, |draft| Route::confirm(task, draft, strategy, &tier))?, tier))
}

pub(super) struct FindPath<'a> {
    pub(super) strategy: Strategy,
    pub(super) budget: Budget,
    pub(super) watching: Watching<'a>,
}

impl Job for FindPath<'_> {
    type Output = Report<Draft, Term, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Fault> {
        self.watching.restart();
        let report = search::find_path(space, start, self.strategy, &self.budget, &mut self.watching)?;
        in_terms(space, report, |space, path| draft(space, path, &self.budget))
    }
}

/// The shortest paths of a task, of which there is at least one.
pub(crate) struct ShortestPaths {
    pub(crate) first: Route,
    /// Their number or, where free moves form a cycle and make it endless, a state on that cycle.
    pub(crate) count: Result<BigUint, Term>,
    all: Option<Routes<Term, Option<Term>, Number>>,
}

impl ShortestPaths {
    /// Gives each path to `visit`, if they were kept.
    pub(crate) fn each<E: From<Fault>>(
        &self,
        task: &mut Task,
        tier: &TierReport,
        mut visit: impl FnMut(&mut Task, Route) -> Result<(), E>,
    ) -> Result<(), E> {
        for draft in self.all.iter().flat_map(Routes::paths) {
            let route = Route::confirm(task, draft, Strategy::BestFirst, tier)?;
            visit(task, route)?;
        }
        Ok(())
    }
}

/// Counts the shortest paths, and keeps what is needed to list them if `keep` is set.
pub(crate) fn shortest_paths(
    task: &mut Task,
    keep: bool,
    watcher: &mut dyn Watcher,
) -> Result<Searched<ShortestPaths>, Fault> {
    let mut job = FindRoutes { keep, budget: task.budget.clone(), watching: Watching::new(watcher) };
    let (report, tier) = tier::run(task, &mut job)?;
    let confirm = |(first, count, all)| {
        Ok(ShortestPaths { first: Route::confirm(task, first, Strategy::BestFirst, &tier)?, count, all })
    };
    Ok((try_map(report, confirm)?, tier))
}

struct FindRoutes<'a> {
    keep: bool,
    budget: Budget,
    watching: Watching<'a>,
}

impl Job for FindRoutes<'_> {
    type Output = Report<(Draft, Result<BigUint, Term>, Option<Routes<Term, Option<Term>, Number>>), Term, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Fault> {
        self.watching.restart();
        let report = search::find_routes(space, start, &self.budget, &mut self.watching)?;
        in_terms(space, report, |space, routes| {
            let first = draft(space, routes.paths().next().expect("routes that were found hold a path"), &self.budget)?;
            let count = routes.count().map_err(|state| space.term(&state));
            Ok((first, count, self.keep.then(|| routes.map(space, S::term, S::action))))
        })
    }
}

/// The states of a search share their parts, but terms and text do not, so a path may outgrow the search that found it.
fn draft<S: RuleSpace>(space: &mut S, path: PathOf<S>, budget: &Budget) -> Result<Draft, Fault> {
    let mut room = budget.memory.unwrap_or(0).max(default_memory()) / BYTES_OF_A_PART;
    let states = path.states.iter().map(|state| fit(space.term(state), &mut room)).collect::<Option<_>>();
    let states = states.ok_or_else(|| too_large(path.actions.len()))?;
    Ok(Path { states, actions: path.actions.iter().map(|action| space.action(action)).collect(), cost: path.cost })
}

fn fit(state: Term, room: &mut usize) -> Option<Term> {
    let compounds = state.subterms().filter(|part| matches!(part, Term::Compound(_))).take(*room).count();
    *room = room.checked_sub(compounds + 1)?;
    Some(state)
}

fn too_large(moves: usize) -> Fault {
    let message = format!("a path of {moves} moves was found, but its states are too large to write out");
    Fault::exceeded(engine::Limit::Memory, Diagnostic::error(message))
}

pub(super) fn stop_in_terms<S: RuleSpace>(space: &mut S, stop: Stop<S::State, Number>) -> Stop<Term, Number> {
    Stop { limit: stop.limit, lower_bound: stop.lower_bound, recent: space.outline(&stop.recent) }
}

fn in_terms<S: RuleSpace, T, U>(
    space: &mut S,
    report: ReportOf<T, S>,
    convert: impl FnOnce(&mut S, T) -> Result<U, Fault>,
) -> Result<Report<U, Term, Number>, Fault> {
    let ending = match report.ending {
        Ending::Found(found) => Ending::Found(convert(space, found)?),
        Ending::Unreachable => Ending::Unreachable,
        Ending::Stopped(stop) => Ending::Stopped(stop_in_terms(space, stop)),
    };
    Ok(Report { ending, counts: report.counts })
}

pub(super) fn try_map<T, U>(
    report: Report<T, Term, Number>,
    convert: impl FnOnce(T) -> Result<U, Fault>,
) -> Result<Report<U, Term, Number>, Fault> {
    let ending = match report.ending {
        Ending::Found(found) => Ending::Found(convert(found)?),
        Ending::Unreachable => Ending::Unreachable,
        Ending::Stopped(stop) => Ending::Stopped(stop),
    };
    Ok(Report { ending, counts: report.counts })
}
