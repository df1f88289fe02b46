//! `distances`: how far every reachable state is from the start.

use rustc_hash::FxHashMap;

use super::Rules;
use crate::engine::Limits;
use crate::problem::{self, Fault, Scale, Spread, Task, TierReport, Visitor, Watcher};
use crate::term::{Number, Term};

#[derive(Clone, Debug, Default)]
pub(crate) struct DistanceOptions {
    /// Whether to fill [`Distances::squares`], where the rules have a board.
    pub(crate) on_board: bool,
    pub(crate) scale: Scale,
}

pub(crate) struct Distances {
    pub(crate) spread: Spread,
    pub(crate) tier: TierReport,
    /// The least distance of the states on each square.
    pub(crate) squares: FxHashMap<(u64, u64), f64>,
    /// A state that is not on the board.
    pub(crate) stray: Option<Term>,
}

/// `visitor` is given each state with its distance, nearest first.
pub(crate) fn distances(
    rules: &Rules,
    task: &mut Task,
    options: &DistanceOptions,
    mut visitor: Option<Visitor>,
    watcher: &mut dyn Watcher,
) -> Result<Distances, Fault> {
    let board = task.board.filter(|_| options.on_board);
    let needs_states = visitor.is_some() || board.is_some();
    // The search holds the task's own machine.
    let mut locator = rules.streams.machine(task.machine.program());
    locator.set_limits(Limits { deadline: None, interrupt: None, ..task.machine.limits().clone() });
    let (mut squares, mut stray) = (FxHashMap::default(), None);
    let mut visit = |state: &Term, distance: Number| {
        match board.map(|board| board.square(&mut locator, state)).transpose()? {
            Some(Some(square)) => drop(squares.entry(square).or_insert(distance.to_float())),
            Some(None) => drop(stray.get_or_insert_with(|| state.clone())),
            None => {}
        }
        visitor.as_mut().map_or(Ok(()), |visitor| visitor(state, distance))
    };
    let (spread, tier) = problem::distances(task, &options.scale, needs_states.then_some(&mut visit), watcher)?;
    task.machine.flush()?;
    Ok(Distances { spread, tier, squares, stray })
}
