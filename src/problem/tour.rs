//! Tours of the states that a task can reach.

use super::explore::{Partial, explore};
use super::path::stop_in_confirming;
use super::{Fault, Route, Task, TierReport, Watcher, replay};
use crate::engine::Ground;
use crate::search::{Budget, Counts, Obstacle, Stop, Toured, Tours};
use crate::term::{Number, Term};

/// The steps that a search for tours may take where no limit is given: some ten seconds' worth, and more for each state.
const DEFAULT_STEPS: u64 = 200_000_000;
const DEFAULT_STEPS_PER_STATE: u64 = 100;

pub(crate) struct TourReport {
    pub(crate) ending: TourEnding,
    /// The reachable states, which the numbers in an [`Obstacle`] refer to. They belong to the task's machine.
    pub(crate) states: Vec<Ground>,
    pub(crate) counts: Counts,
    pub(crate) tier: TierReport,
}

pub(crate) enum TourEnding {
    Found(Route),
    Counted(u64),
    Impossible(Obstacle),
    /// The rules have a board, and no reachable state is on the square at this row and column.
    Uncovered(u64, u64),
    Stopped(Stop<Term, Number>),
}

/// Finds a tour or, if `count` is set, their number.
pub(crate) fn tour(
    task: &mut Task,
    is_closed: bool,
    count: bool,
    watcher: &mut dyn Watcher,
) -> Result<TourReport, Fault> {
    let (explored, tier) = explore(task, &task.budget.clone(), Partial::Drop, watcher)?;
    let mut counts = explored.counts;
    let ending = if let Some(stop) = &explored.stop {
        TourEnding::Stopped(Stop { limit: stop.limit, lower_bound: None, recent: task.machine.outline(stop.recent) })
    } else if let Some((row, column)) = uncovered_square(task, &explored.states)? {
        TourEnding::Uncovered(row, column)
    } else {
        let default = DEFAULT_STEPS + DEFAULT_STEPS_PER_STATE * counts.states;
        let expanded = task.budget.expanded.or(task.budget.deadline.is_none().then_some(default));
        let budget = Budget { expanded, ..task.budget.clone() };
        let mut tick = |counts| watcher.tick(counts, None);
        let mut tours = Tours::new(&explored.graph, is_closed, &budget, counts, &mut tick);
        let ending = if count {
            conclude(task, tours.count(), |_, count| Ok(TourEnding::Counted(count)))
        } else {
            conclude(task, tours.find(), |task, tour| {
                let states = tour.iter().map(|&state| task.machine.to_term(explored.states[state as usize])).collect();
                let stopped = |task: &Task, fault| stop_in_confirming(task, fault).map(TourEnding::Stopped);
                replay(task, states).map(TourEnding::Found).or_else(|fault| stopped(task, fault))
            })
        };
        counts = tours.counts();
        ending?
    };
    Ok(TourReport { ending, states: explored.states, counts, tier })
}

fn conclude<T>(
    task: &mut Task,
    toured: Toured<T>,
    found: impl FnOnce(&mut Task, T) -> Result<TourEnding, Fault>,
) -> Result<TourEnding, Fault> {
    match toured {
        Toured::Found(result) => found(task, result),
        Toured::Impossible(obstacle) => Ok(TourEnding::Impossible(obstacle)),
        Toured::Stopped(limit) => {
            Ok(TourEnding::Stopped(Stop { limit, lower_bound: None, recent: task.start.clone() }))
        }
    }
}

fn uncovered_square(task: &mut Task, states: &[Ground]) -> Result<Option<(u64, u64)>, Fault> {
    let Some(board) = task.board else { return Ok(None) };
    // On a board with more squares than there are states, one of the first is bound to be missed.
    let mut is_covered = vec![false; board.rows.saturating_mul(board.columns).min(states.len() as u64 + 1) as usize];
    for square in board.squares(&mut task.machine, states) {
        let place = square?.and_then(|(row, column)| row.checked_mul(board.columns)?.checked_add(column));
        if let Some(is_covered) = place.and_then(|place| is_covered.get_mut(usize::try_from(place).ok()?)) {
            *is_covered = true;
        }
    }
    let missed = is_covered.iter().position(|is_covered| !is_covered).map(|place| place as u64);
    Ok(missed.map(|place| (place / board.columns, place % board.columns)))
}
