//! Questions about many paths of a task: all the shortest ones, the states on those, and the cheapest few.

use num_bigint::BigUint;

use super::cost::is_tie;
use super::path::{Room, Setting, confirmed, in_terms, stop_in_confirming, stop_in_terms};
use super::route::Draft;
use super::{Break, Fault, Job, Route, RuleSpace, Searched, Task, TierReport, Watcher, tier};
use crate::search::{self, Counts, Ending, Limit, Report, Routes, Stop};
use crate::term::{Number, Term};

/// The shortest paths of a task, of which there is at least one.
pub(crate) struct ShortestPaths {
    /// Their number or, where free moves form a cycle and make it endless, a state on that cycle.
    pub(crate) count: Result<BigUint, Term>,
    all: Option<Routes<Term, Option<Term>, Number>>,
}

impl ShortestPaths {
    /// Gives each path to `visit`, if they were kept. Gives the limit, where one cuts the list short.
    pub(crate) fn each<E: From<Fault>>(
        &self,
        task: &mut Task,
        tier: &TierReport,
        mut visit: impl FnMut(&mut Task, Route) -> Result<(), E>,
    ) -> Result<Option<Limit>, E> {
        let budget = task.budget.clone();
        for draft in self.all.iter().flat_map(|all| all.paths(&budget)) {
            match budget.check().and(draft).map(|draft| Route::confirm(task, draft, tier)) {
                Ok(Ok(route)) => visit(task, route)?,
                Ok(Err(fault)) => return Ok(Some(stop_in_confirming(task, fault)?.limit)),
                Err(limit) => return Ok(Some(limit)),
            }
        }
        Ok(None)
    }
}

/// Finds a shortest path and counts them all. Keeps what is needed to list them if `keep` is set.
pub(crate) fn shortest_paths(
    task: &mut Task,
    keep: bool,
    watcher: &mut dyn Watcher,
) -> Result<Searched<(Route, ShortestPaths)>, Fault> {
    let (report, tier) = tier::run(task, &mut CountPaths { keep, setting: Setting::of(task, watcher) })?;
    Ok((confirmed(task, report, |task, (first, paths)| Ok((Route::confirm(task, first, &tier)?, paths)))?, tier))
}

struct CountPaths<'a> {
    keep: bool,
    setting: Setting<'a>,
}

impl Job for CountPaths<'_> {
    type Output = Report<(Draft, ShortestPaths), Term, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break> {
        let starts = self.setting.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.setting;
        let report = search::find_routes(space, starts, is_tie, budget, watching)?;
        in_terms(space, report, |space, routes| {
            let first = Room::of(budget).draft(space, routes.first_path())?;
            Ok(match routes.count(budget) {
                Ok(count) => {
                    let count = count.map_err(|state| space.term(&state));
                    let all = self.keep.then(|| routes.map(space, S::term, S::action));
                    Ending::Found((first, ShortestPaths { count, all }))
                }
                Err(limit) => {
                    Ending::Stopped(Stop { limit, lower_bound: Some(first.cost), recent: space.outline(&start) })
                }
            })
        })
    }
}

/// Finds a shortest path, and every state that lies on any, nearest to the start first.
pub(crate) fn states_on_paths(
    task: &mut Task,
    watcher: &mut dyn Watcher,
) -> Result<Searched<(Route, Vec<Term>)>, Fault> {
    let (report, tier) = tier::run(task, &mut FindStates(Setting::of(task, watcher)))?;
    Ok((confirmed(task, report, |task, (first, states)| Ok((Route::confirm(task, first, &tier)?, states)))?, tier))
}

struct FindStates<'a>(Setting<'a>);

impl Job for FindStates<'_> {
    type Output = Report<(Draft, Vec<Term>), Term, Number>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break> {
        let starts = self.0.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.0;
        let report = search::find_routes(space, starts, is_tie, budget, watching)?;
        in_terms(space, report, |space, routes| {
            let mut room = Room::of(budget);
            let first = room.draft(space, routes.first_path())?;
            let states = room.terms(space, routes.states(), first.actions.len())?;
            Ok(Ending::Found((first, states)))
        })
    }
}

/// The cheapest paths that repeat no state, in order of cost. After a stop, those that were proved before it.
pub(crate) struct CheapestPaths<Path = Route> {
    pub(crate) paths: Vec<Path>,
    pub(crate) stop: Option<Stop<Term, Number>>,
    pub(crate) counts: Counts,
}

pub(crate) fn cheapest_paths(
    task: &mut Task,
    most: usize,
    watcher: &mut dyn Watcher,
) -> Result<(CheapestPaths, TierReport), Fault> {
    let (found, tier) = tier::run(task, &mut FindCheapest { most, setting: Setting::of(task, watcher) })?;
    let mut cheapest = CheapestPaths { paths: Vec::new(), stop: found.stop, counts: found.counts };
    if cheapest.stop.is_some() {
        task.lift_deadline();
    }
    for draft in found.paths {
        match Route::confirm(task, draft, &tier) {
            Ok(route) => cheapest.paths.push(route),
            Err(fault) => {
                cheapest.stop.get_or_insert(stop_in_confirming(task, fault)?);
                break;
            }
        }
    }
    Ok((cheapest, tier))
}

struct FindCheapest<'a> {
    most: usize,
    setting: Setting<'a>,
}

impl Job for FindCheapest<'_> {
    type Output = CheapestPaths<Draft>;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Self::Output, Break> {
        let starts = self.setting.begin(space, start)?;
        let Setting { budget, watching, .. } = &mut self.setting;
        let (found, mut room) = (search::find_cheapest(space, starts, self.most, budget, watching)?, Room::of(budget));
        Ok(CheapestPaths {
            paths: found.paths.into_iter().map(|path| room.draft(space, path)).collect::<Result<_, _>>()?,
            stop: found.stop.map(|stop| stop_in_terms(space, stop)),
            counts: found.counts,
        })
    }
}
