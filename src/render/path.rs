//! The answer of `path`, in words and as JSON.

use super::json::{self, Object};
use super::words::counted;
use crate::api::{PathAnswer, Wanted};
use crate::problem::Task;
use crate::search::{Ending, Strategy};

pub(crate) fn json(task: &Task, answer: &PathAnswer) -> Object {
    let mut fields = match &answer.ending {
        Ending::Found(route) => json::outcome("found").into_iter().chain(json::route(task, route)).collect(),
        Ending::Unreachable => json::outcome("unreachable"),
        Ending::Stopped(stop) => json::stopped(stop),
    };
    fields.extend(match (&answer.ending, answer.paths.as_ref().map(|paths| &paths.count)) {
        (_, Some(Ok(count))) => json::object([("count", count.to_string().into())]),
        (_, Some(Err(state))) => json::object([("count", ().into()), ("free_cycle", task.write(state).into())]),
        (Ending::Unreachable, _) if answer.options.wanted == Wanted::Count => json::object([("count", "0".into())]),
        (Ending::Found(_) | Ending::Unreachable, _) if answer.options.wanted == Wanted::OnPaths => {
            let states = answer.on_paths.iter().map(|state| task.write(state)).collect();
            json::object([("on_paths", answer.on_paths.len().into()), ("states", states)])
        }
        (Ending::Found(_), _) if !is_cheapest(task, answer.options.strategy) => {
            json::object([("shortest", false.into())])
        }
        _ => Object::new(),
    });
    if let Some(account) = &answer.account {
        let proof = matches!(answer.ending, Ending::Unreachable).then(|| no_path(task, answer));
        fields.insert("method".into(), account.method.iter().cloned().chain(proof).collect());
    }
    fields.extend(work(answer));
    fields
}

/// Whether `strategy` promises the least cost. The fewest moves cost least where moves have no costs of their own.
fn is_cheapest(task: &Task, strategy: Strategy) -> bool {
    strategy.is_shortest() || (strategy.finds_fewest_moves() && !task.conventions.costed)
}

/// `expanded` and `tier`.
pub(crate) fn work(answer: &PathAnswer) -> Object {
    json::object([("expanded", answer.counts.expanded.into()), ("tier", json::tier(&answer.tier))])
}

/// What must be said about a path besides its states and length, and besides what its JSON says if it `is_json`.
pub(crate) fn remark(task: &Task, answer: &PathAnswer, is_json: bool) -> Option<String> {
    answer.route()?;
    match answer.options.wanted {
        Wanted::OnPaths if !is_json => {
            return Some(format!(
                "The shortest paths pass through {}.",
                counted(answer.on_paths.len() as u64, "state")
            ));
        }
        Wanted::Best(most) if answer.best.len() < most.get() => {
            return Some("There are no more paths that repeat no state.".into());
        }
        _ => {}
    }
    let is_listed = answer.options.wanted == Wanted::All;
    Some(match (answer.paths.as_ref().map(|paths| &paths.count), answer.options.strategy) {
        (Some(Err(state)), _) => format!(
            "There are infinitely many shortest paths: moves of cost 0 form a cycle through {}.{}",
            task.abridge(state),
            if is_listed { " Those that repeat no state are listed." } else { "" }
        ),
        (Some(Ok(_)), _) if is_listed || is_json => return None,
        (Some(Ok(count)), _) if count.bits() == 1 => "This is the only shortest path.".into(),
        (Some(Ok(count)), _) => format!("There are {count} shortest paths."),
        (None, Strategy::Greedy) => "Greedy search found this path, so it may not be shortest.".into(),
        (None, Strategy::DepthFirst) => "Depth-first search found this path, so it may not be shortest.".into(),
        (None, strategy) if !is_cheapest(task, strategy) => {
            "This path has the fewest moves. The search ignored their costs, so it may not be the cheapest.".into()
        }
        (None, _) => return None,
    })
}

/// The start, or how many there are.
pub(crate) fn origin(task: &Task) -> String {
    match task.other_starts.len() as u64 {
        0 => task.abridge(&task.start),
        others => format!("the {}", counted(others + 1, "start")),
    }
}

/// The sentence for a goal that cannot be reached.
pub(crate) fn no_path(task: &Task, answer: &PathAnswer) -> String {
    if let Some(proof) = answer.account.as_ref().and_then(|account| account.proof.as_ref()) {
        return format!("No path: {proof}.");
    }
    let start = origin(task);
    match answer.counts.states {
        1 if task.conventions.unsafe_test.is_some() => format!("No path: no safe move leads away from {start}."),
        1 => format!("No path: no move leads away from {start}."),
        // It counts only the states that it remembers.
        _ if answer.options.strategy.deepens() => format!("No path: {start} cannot reach the goal."),
        states => format!("No path: the goal is not among the {} that {start} can reach.", counted(states, "state")),
    }
}
