//! Every tour, by backtracking in Warnsdorff's order.
//!
//! A state that is left with a single link can only be the tour's end, and one that is left with no way in must come
//! next. That prunes most branches, and forces most moves.

use super::{Pace, Terrain};
use crate::search::{Limit, StateGraph};

pub(super) struct Backtrack<'a> {
    terrain: &'a Terrain,
    is_visited: Vec<bool>,
    /// Each state's links to states still to be visited; the start is one of those while a tour must return to it.
    links: Vec<u32>,
    /// Each state's moves from and to such states, where that is not the same thing.
    ways_in: Vec<u32>,
    ways_out: Vec<u32>,
    path: Vec<u32>,
    /// The moves still to be tried, the next one last.
    pending: Vec<Choice>,
}

#[derive(Clone, Copy)]
struct Choice {
    state: u32,
    /// The length of the path before it.
    depth: u32,
    /// Whether no state is yet bound to be the end, in a tour that may end anywhere.
    is_end_free: bool,
}

impl<'a> Backtrack<'a> {
    pub(super) fn new(terrain: &'a Terrain) -> Self {
        let moves = &terrain.moves;
        let degrees = |graph: &StateGraph| graph.states().map(|state| graph.edges(state).len() as u32).collect();
        let links: Vec<u32> = degrees(terrain.links());
        let (ways_in, ways_out) =
            terrain.one_way.as_ref().map(|one_way| (degrees(&one_way.reversed), degrees(moves))).unwrap_or_default();
        let is_end_free = !terrain.is_closed && !links[1..].contains(&1);
        let (is_visited, pending) =
            (vec![false; moves.state_count()], vec![Choice { state: 0, depth: 0, is_end_free }]);
        Self { terrain, is_visited, links, ways_in, ways_out, path: Vec::new(), pending }
    }

    pub(super) fn path(&self) -> Vec<u32> {
        self.path.clone()
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.pending.is_empty()
    }

    /// Goes on to the next tour. False if there is none, or none within `effort` steps.
    pub(super) fn next_tour(&mut self, effort: u64, pace: &mut Pace) -> Result<bool, Limit> {
        for _ in 0..effort {
            let Some(choice) = self.pending.pop() else { break };
            pace.step()?;
            while self.path.len() > choice.depth as usize
                && let Some(state) = self.path.pop()
            {
                self.mark(state, false);
            }
            self.path.push(choice.state);
            self.mark(choice.state, true);
            if self.path.len() < self.is_visited.len() {
                self.offer_moves(choice);
            } else if !self.terrain.is_closed || self.terrain.moves.edge(choice.state, 0).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn mark(&mut self, state: u32, is_visited: bool) {
        self.is_visited[state as usize] = is_visited;
        let change = if is_visited { -1 } else { 1 };
        let adjust = |counts: &mut [u32], states: &[u32]| {
            states
                .iter()
                .for_each(|&other| counts[other as usize] = counts[other as usize].wrapping_add_signed(change));
        };
        let is_awaited = state == 0 && self.terrain.is_closed;
        if !is_awaited {
            adjust(&mut self.links, self.terrain.links().successors(state));
        }
        if let Some(one_way) = &self.terrain.one_way {
            adjust(&mut self.ways_in, self.terrain.moves.successors(state));
            if !is_awaited {
                adjust(&mut self.ways_out, one_way.reversed.successors(state));
            }
        }
    }

    /// Stacks the moves from the end of the path that leave a tour possible.
    #[inline]
    fn offer_moves(&mut self, Choice { state, depth, is_end_free }: Choice) {
        let Self { terrain, is_visited, links, ways_in, ways_out, pending, .. } = self;
        let unvisited = |next: &&u32| !is_visited[**next as usize];
        let is_last_move = depth as usize + 2 == is_visited.len();
        let is_one_way = terrain.one_way.is_some();
        if terrain.is_closed && if is_one_way { ways_in[0] } else { links[0] } == 0 {
            return;
        }
        // A neighbour with one link left must be the next state or the end; with none, both.
        let mut cornered = 0;
        for &next in terrain.links().successors(state).iter().filter(unvisited) {
            match links[next as usize] {
                0 if !is_last_move => return,
                1 => cornered += 1,
                _ => {}
            }
        }
        let successors = terrain.moves.successors(state).iter().filter(unvisited);
        let stranded =
            if is_one_way { successors.clone().filter(|&&next| ways_in[next as usize] == 0).count() } else { 0 };

        let first = pending.len();
        for &next in successors.rev() {
            let new_ends = cornered - u32::from(links[next as usize] == 1);
            let strands_another = is_one_way && stranded > usize::from(ways_in[next as usize] == 0);
            if new_ends <= u32::from(is_end_free) && !strands_another {
                pending.push(Choice { state: next, depth: depth + 1, is_end_free: is_end_free && new_ends == 0 });
            }
        }
        let onward = if is_one_way { ways_out } else { links };
        pending[first..].sort_by_key(|choice| std::cmp::Reverse(onward[choice.state as usize]));
    }
}
