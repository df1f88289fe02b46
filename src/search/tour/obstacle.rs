//! Arguments in linear time that there is no tour.

use super::Terrain;
use crate::search::StateGraph;

/// Why there is no tour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// Every move changes colour, and the numbers of states with the start's colour and the other do not allow that.
    Colours { same: usize, other: usize },
    /// A state with fewer than two neighbours, which a closed tour cannot pass through.
    DeadEnd(u32),
    /// Two states with one neighbour each, so that an open tour would have to end at both.
    DeadEnds(u32, u32),
    /// No moves lead from this state back to the start.
    NoReturn(u32),
    /// No moves lead from either of these states to the other.
    Apart(u32, u32),
    /// The tour would have to pass through this state twice.
    Bottleneck(u32),
    /// A group of states, this one among them, has moves to fewer states than it has members, a tour's end aside.
    Crowded { state: u32, members: usize, successors: usize },
    /// Giving each state its own successor rules out every move that joins this state's region to the start's.
    CutOff(u32),
    /// Every way was tried.
    Exhausted,
}

pub(super) fn check(terrain: &Terrain) -> Result<(), Obstacle> {
    let Terrain { is_closed, moves, one_way, colours } = terrain;
    if moves.state_count() == 1 {
        return if *is_closed && moves.edge_count() == 0 { Err(Obstacle::DeadEnd(0)) } else { Ok(()) };
    }
    if let Some(colours) = colours {
        let same = colours.iter().filter(|&&is_same| is_same).count();
        let other = colours.len() - same;
        if same != other && (*is_closed || same != other + 1) {
            return Err(Obstacle::Colours { same, other });
        }
    }
    if one_way.is_some() {
        check_order(moves, *is_closed)?;
    }
    // Two states make a closed tour over a single link.
    if moves.state_count() > 2 {
        check_dead_ends(terrain.links(), *is_closed)?;
        check_bottlenecks(terrain.links(), *is_closed)?;
    }
    Ok(())
}

/// A tour takes the strongly connected parts one after another.
fn check_order(moves: &StateGraph, is_closed: bool) -> Result<(), Obstacle> {
    let parts = moves.parts();
    let member = |part| parts.iter().position(|&other| other == part).unwrap_or(0) as u32;
    let last = parts.iter().copied().max().unwrap_or(0);
    if is_closed && last > 0 {
        return Err(Obstacle::NoReturn(member(last)));
    }
    let mut leads_on = vec![false; last as usize + 1];
    for (state, &part) in moves.states().zip(&parts) {
        leads_on[part as usize] |= moves.successors(state).iter().any(|&next| parts[next as usize] == part + 1);
    }
    let gap = (0..last).find(|&part| !leads_on[part as usize]);
    gap.map_or(Ok(()), |part| Err(Obstacle::Apart(member(part), member(part + 1))))
}

fn check_dead_ends(links: &StateGraph, is_closed: bool) -> Result<(), Obstacle> {
    let mut dead_ends = links.states().filter(|&state| links.edges(state).len() < 2 && (is_closed || state != 0));
    match (dead_ends.next(), dead_ends.next()) {
        (Some(state), _) if is_closed => Err(Obstacle::DeadEnd(state)),
        (Some(first), Some(second)) => Err(Obstacle::DeadEnds(first, second)),
        _ => Ok(()),
    }
}

/// A region that hangs by one state is never left again: a closed tour has none, and an open tour's lie one inside
/// another. They are found as by Hopcroft and Tarjan.
fn check_bottlenecks(links: &StateGraph, is_closed: bool) -> Result<(), Obstacle> {
    // The turn at which each state was met, and the earliest turn that its subtree has a link to.
    let (mut turns, mut lowest) = (vec![0; links.state_count()], vec![0; links.state_count()]);
    let (mut turn, mut last_region) = (1, None);
    turns[0] = turn;
    let mut trail = vec![(0, links.successors(0).iter())];
    while let Some((state, neighbours)) = trail.last_mut() {
        let state = *state as usize;
        if let Some(&next) = neighbours.next() {
            if turns[next as usize] == 0 {
                turn += 1;
                (turns[next as usize], lowest[next as usize]) = (turn, turn);
                trail.push((next, links.successors(next).iter()));
            } else {
                lowest[state] = lowest[state].min(turns[next as usize]);
            }
            continue;
        }
        trail.pop();
        let Some(&(parent, _)) = trail.last() else { break };
        lowest[parent as usize] = lowest[parent as usize].min(lowest[state]);
        let is_everything = parent == 0 && turns[state] == 2 && turn as usize == links.state_count();
        if lowest[state] >= turns[parent as usize] && !is_everything {
            if is_closed || last_region.is_some_and(|earlier| earlier < turns[state]) {
                return Err(Obstacle::Bottleneck(parent));
            }
            last_region = Some(turns[state]);
        }
    }
    Ok(())
}
