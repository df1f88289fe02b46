//! The result of a search for tours, in words and as JSON.

use super::json::{self, Object};
use super::words::{counted, grouped};
use crate::problem::{Task, TourEnding, TourReport};
use crate::search::Obstacle;

/// Why there is no tour, if that was proved.
pub(crate) fn refusal(task: &Task, toured: &TourReport, is_closed: bool) -> Option<String> {
    let show = |state: u32| task.abridge(&task.machine.to_term(toured.states[state as usize]));
    let states = counted(toured.counts.states, "state");
    let obstacle = match toured.ending {
        TourEnding::Impossible(obstacle) => obstacle,
        TourEnding::Uncovered(row, column) => {
            return Some(format!("it must cover the board, but no moves lead to row {row}, column {column}"));
        }
        _ => return None,
    };
    Some(match obstacle {
        Obstacle::Colours { same, other } => {
            let (same, other) = (grouped(same as u64), grouped(other as u64));
            let need = if is_closed { "as many of each" } else { "as many of each, or one more of the start's" };
            format!(
                "the states fall into two colours, and every move changes colour. There are {same} of the start's and \
                 {other} of the other, where a tour needs {need}"
            )
        }
        Obstacle::DeadEnd(state) => {
            format!("{} does not have two neighbours, to come from and to go on to", show(state))
        }
        Obstacle::DeadEnds(first, second) => {
            format!("{} and {} have one neighbour each, so it would have to end at both", show(first), show(second))
        }
        Obstacle::NoReturn(state) => format!("no moves lead back from {}", show(state)),
        Obstacle::Apart(first, second) => {
            format!("no moves lead from {} to {}, nor the other way", show(first), show(second))
        }
        Obstacle::Bottleneck(state) => format!("it would have to pass through {} twice", show(state)),
        Obstacle::Crowded { state, members, successors } => format!(
            "a group of {}, with {} in it, has moves to only {}",
            counted(members as u64, "state"),
            show(state),
            counted(successors as u64, "state"),
        ),
        Obstacle::CutOff(state) => format!(
            "every state needs a different one to go on to, and the moves that allow this do not join {} to the start",
            show(state)
        ),
        Obstacle::Exhausted => format!("every way through the {states} was tried"),
    })
}

pub(crate) fn json(task: &Task, toured: &TourReport, is_closed: bool, is_count: bool) -> Object {
    let mut fields = match &toured.ending {
        TourEnding::Found(route) => json::outcome("found").into_iter().chain(json::route(task, route)).collect(),
        TourEnding::Counted(count) => json::object([("outcome", "found".into()), ("count", count.to_string().into())]),
        TourEnding::Stopped(stop) => json::stopped(stop),
        TourEnding::Impossible(_) | TourEnding::Uncovered(..) => json::outcome("unreachable"),
    };
    if let Some(reason) = refusal(task, toured, is_closed) {
        fields.extend(is_count.then(|| ("count".into(), "0".into())));
        fields.insert("reason".into(), reason.into());
    }
    let (states, expanded) = (toured.counts.states.into(), toured.counts.expanded.into());
    fields.extend(json::object([("states", states), ("expanded", expanded), ("tier", json::tier(&toured.tier))]));
    fields
}
