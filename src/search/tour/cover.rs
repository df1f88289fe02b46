//! An argument by matching that there is no tour.
//!
//! A tour gives each state its own successor. Such a choice may not exist; or the moves that are in any such choice may
//! not hold the graph together, which is why a knight has no closed tour of a board four squares wide.

use super::{End, Obstacle, Pace, Terrain};
use crate::search::StateGraph;

const NONE: u32 = u32::MAX;

pub(super) fn check(terrain: &Terrain, pace: &mut Pace) -> Result<(), End> {
    // An open tour is a closed one if any state may step back to the start, and no real move does.
    let moves = &terrain.moves;
    let with_return = |state| moves.successors(state).iter().copied().chain((!terrain.is_closed).then_some(0));
    let graph = StateGraph::new(moves.states().map(with_return));
    let owners = match_all(&graph, terrain.is_closed, pace)?;

    // A state can take another's successor if that one can in turn, and so on round a cycle.
    let rivals = |state| graph.successors(state).iter().map(|&next| owners[next as usize]);
    let parts = StateGraph::new(graph.states().map(rivals)).parts();
    let is_usable = |state: u32, next: u32| parts[state as usize] == parts[owners[next as usize] as usize];
    let usable = |state| graph.successors(state).iter().copied().filter(move |&next| is_usable(state, next));
    let regions = StateGraph::new(graph.states().map(usable)).parts();
    let cut_off = graph.states().find(|&state| regions[state as usize] != regions[0]);
    cut_off.map_or(Ok(()), |state| Err(Obstacle::CutOff(state).into()))
}

/// For each state, the one whose successor it is. Found by shortest augmenting paths.
fn match_all(graph: &StateGraph, is_closed: bool, pace: &mut Pace) -> Result<Vec<u32>, End> {
    let size = graph.state_count();
    let (mut owners, mut chosen) = (vec![NONE; size], vec![NONE; size]);
    // For each successor, the search that last met it and the state that wants it.
    let (mut wanted, mut group) = (vec![(NONE, NONE); size], Vec::new());
    for root in graph.states() {
        group.clear();
        group.push(root);
        let (mut done, mut free) = (0, None);
        while let (Some(&state), None) = (group.get(done), free) {
            pace.step()?;
            done += 1;
            for &next in graph.successors(state) {
                if wanted[next as usize].0 != root {
                    wanted[next as usize] = (root, state);
                    match owners[next as usize] {
                        NONE => free = free.or(Some(next)),
                        owner => group.push(owner),
                    }
                }
            }
        }
        let Some(mut next) = free else {
            let successors = group.len() - 1 - usize::from(!is_closed);
            return Err(Obstacle::Crowded { state: root, members: group.len(), successors }.into());
        };
        while next != NONE {
            let state = wanted[next as usize].1;
            owners[next as usize] = state;
            next = std::mem::replace(&mut chosen[state as usize], next);
        }
    }
    Ok(owners)
}
