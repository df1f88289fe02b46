//! `solve`: a cheapest path by whatever means is quickest.
//!
//! It begins as `path` does, so a small problem costs no more here than there. Once the moves are compiled and that
//! search has gone on for a while, it is set aside. If the model is closed and has a plain form, the [`Solver`] takes
//! over, and the rules keep it for later searches towards the same goal. Otherwise `path` runs again, to its end.

mod account;
mod derivations;
mod guide;
mod heuristic;
mod hint;
mod patterns;
mod solver;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub(crate) use account::Account;
use account::Hindrance;
pub(crate) use derivations::Derivations;
use derivations::Derived;
pub(crate) use heuristic::DERIVED;
pub(super) use heuristic::derive_heuristic;
use hint::OwnHeuristic;
use solver::Methods;

use super::compiled::{ClosedRules, closed_rules};
use super::path::{FindPath, Setting, confirmed};
use super::route::Draft;
use super::{Break, Fault, Job, Route, RuleSpace, Searched, Task, Tier, Watcher, tier};
use crate::analysis::puzzle::{Slots, Unfit};
use crate::model::Layout;
use crate::search::solve::{Control, Hint};
use crate::search::{Counts, Ending, Limit, Path, Report, Stop, Strategy, usable_threads};
use crate::term::{Atom, Number, Term};

/// The expansions of `path` in a closed model that take about as long as finding its plain form.
const BEFORE_DERIVING: u64 = 10_000;
/// Those in an open model that take about as long as a thorough attempt to close it.
const BEFORE_CLOSING: u64 = 300_000;

type Drafted = Report<Draft, Term, Number>;

pub(crate) fn solve(
    task: &mut Task,
    threads: Option<NonZeroUsize>,
    watcher: &mut dyn Watcher,
) -> Result<(Searched<Route>, Account), Fault> {
    let derived = Atom::new(DERIVED);
    if task.conventions.heuristic_predicate == Some((derived, 2)) && !task.machine.program().defines(derived, 2) {
        // The solver's own tables are at least as good.
        task.conventions.heuristic = None;
    }
    let mut opening = Opening::new(task, watcher);
    let (mut report, mut tier) = tier::run(task, &mut opening)?;
    let Opening { closed, is_set_aside, mut hindrance, .. } = opening;
    let mut account = None;
    if is_set_aside {
        let closed = closed.map_or_else(|| closed_rules(task), Ok).map_err(|obstacle| Hindrance::Open(obstacle.reason));
        match closed.and_then(|closed| Derived::of(task, closed, Methods::ALL).map_err(Hindrance::Unfit)) {
            Ok(derived) => {
                let (solved, told) = run_solver(task, &derived, threads, watcher);
                (report, account) = (solved, Some(told));
            }
            Err(_) if let (Err(limit), Ending::Stopped(stop)) = (task.budget.check(), &mut report.ending) => {
                stop.limit = limit;
            }
            Err(reason) => {
                hindrance = Some(reason);
                let mut search = FindPath { strategy: Strategy::BestFirst, setting: Setting::of(task, watcher) };
                (report, tier) = tier::run(task, &mut search)?;
            }
        }
    }
    if task.tier == Tier::Engine {
        hindrance = Some(Hindrance::EngineTier);
    }
    let open =
        || tier.reason.as_ref().filter(|_| !tier.is_packed).map(|reason| Hindrance::Open(reason.message.clone()));
    let account = account.unwrap_or_else(|| Account::of_path(task, hindrance.or_else(open)));
    Ok(((confirmed(task, report, |task, draft| Route::confirm(task, draft, &tier))?, tier), account))
}

/// The search of `path`, for as long as that is the best thing to do.
struct Opening<'a> {
    search: FindPath<'a>,
    /// Towards which goal a solver may already be kept.
    goal: Option<Term>,
    /// The expansions after which the next run is set aside.
    allowance: Option<u64>,
    closed: Option<Arc<ClosedRules>>,
    hindrance: Option<Hindrance>,
    is_set_aside: bool,
}

impl<'a> Opening<'a> {
    fn new(task: &Task, watcher: &'a mut dyn Watcher) -> Self {
        Self {
            search: FindPath { strategy: Strategy::BestFirst, setting: Setting::of(task, watcher) },
            goal: task.conventions.goal_test.clone(),
            allowance: None,
            closed: None,
            hindrance: (!task.other_starts.is_empty()).then_some(Hindrance::SeveralStarts),
            is_set_aside: false,
        }
    }
}

impl Job for Opening<'_> {
    type Output = Drafted;

    fn run<S: RuleSpace>(&mut self, space: &mut S, start: S::State) -> Result<Drafted, Break> {
        let most = self.search.setting.budget.expanded;
        // Under a low limit, most of it is left to the solver.
        let allowance = self.allowance.take().map(|allowance| allowance.min(most.map_or(u64::MAX, |most| most / 4)));
        self.search.setting.budget.expanded = allowance.or(most);
        let report = self.search.run(space, start);
        self.search.setting.budget.expanded = most;
        let is_cut_short = |report: &Drafted| {
            matches!(report.ending, Ending::Stopped(Stop { limit: Limit::Expanded | Limit::Memory, .. }))
        };
        self.is_set_aside = allowance.is_some() && report.as_ref().is_ok_and(is_cut_short);
        report
    }

    fn is_eager(&self) -> bool {
        true
    }

    fn foresee(&mut self, layout: &Layout, closed: Option<&Arc<ClosedRules>>) {
        if matches!(self.hindrance, Some(Hindrance::SeveralStarts)) {
            return;
        }
        let known = closed.and_then(|closed| closed.derivations.known(self.goal.as_ref()));
        let unfit: Option<Unfit> = Slots(layout).check().and(known.unwrap_or(Ok(()))).err();
        (self.closed, self.hindrance) = (closed.cloned(), unfit.map(Hindrance::Unfit));
        self.allowance = unfit.is_none().then_some(match closed {
            _ if known.is_some() => 0,
            Some(_) => BEFORE_DERIVING,
            None => BEFORE_CLOSING,
        });
    }
}

fn run_solver(
    task: &mut Task,
    derived: &Derived,
    threads: Option<NonZeroUsize>,
    watcher: &mut dyn Watcher,
) -> (Drafted, Account) {
    let (budget, recent, has_heuristic) =
        (task.budget.clone(), task.start.clone(), task.conventions.heuristic.is_some());
    let (control, puzzle) = (Control::new(&budget, usable_threads(threads)), &derived.solver.plain.puzzle);
    let number = |cost: u64| Number::Integer(cost as i64);
    let mut own = OwnHeuristic::new(task, derived);
    let mut hint = |state: &[u8]| own.estimate(state);
    let mut report = |stage, counts, bound| {
        watcher.stage(account::stage_name(stage));
        watcher.tick(counts, Some(number(bound)));
    };
    let hint = has_heuristic.then_some(&mut hint as Hint);
    let solution = derived.solver.solve(&derived.start, hint, &control, &mut report);
    let ending = match &solution.ending {
        Ok(Ok(rules)) => Ending::Found(Path {
            states: puzzle.states_along(&derived.start, rules).iter().map(|state| derived.term(state)).collect(),
            actions: vec![None; rules.len()],
            cost: number(puzzle.cost_of(rules)),
            totals: Vec::new(),
        }),
        Ok(Err(_)) => Ending::Unreachable,
        &Err(limit) => Ending::Stopped(Stop { limit, lower_bound: Some(number(solution.lower_bound)), recent }),
    };
    let counts = Counts { states: solution.states, ..control.counts() };
    (Report { ending, counts }, Account::of_solution(&derived.solver, &solution, has_heuristic))
}
