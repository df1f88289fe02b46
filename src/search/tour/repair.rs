//! Warnsdorff's rule, with Pósa's rotations where it gets stuck.
//!
//! The rule goes to the neighbour with the fewest onward moves. A rotation links the path's end to an earlier state and
//! turns the rest round, which gives a path over the same states with another end. Rotations are steered towards the
//! nearest state from which the path can go on.

use super::rope::Rope;
use super::{Pace, Terrain};
use crate::search::{Limit, StateGraph};

/// The rotations that are spent on a target besides those that it takes to get there.
const PATIENCE: u32 = 64;

/// A tour, if one turns up within `effort` steps. Even seeds break ties towards the start, so that the path sweeps the
/// graph and leaves few holes; odd seeds break them at random.
pub(super) fn search(terrain: &Terrain, seed: u64, effort: u64, pace: &mut Pace) -> Result<Option<Vec<u32>>, Limit> {
    let (moves, size) = (&terrain.moves, terrain.moves.state_count());
    if terrain.one_way.is_some() || size < 3 {
        return Ok(None);
    }
    let dead_end = moves.states().skip(1).find(|&state| moves.edges(state).len() == 1);
    let mut walk = Walk {
        terrain,
        path: Rope::new(size),
        finish: if terrain.is_closed { Some(0) } else { dead_end },
        length: size - usize::from(dead_end.is_some()),
        onward: moves.states().map(|state| moves.edges(state).len() as u32).collect(),
        random: fastrand::Rng::with_seed(seed),
        is_sweeping: seed.is_multiple_of(2),
        patience: PATIENCE,
        ripple: Ripple { marks: vec![(0, 0); size], round: 0, queue: Vec::new() },
    };
    [0].into_iter().chain(dead_end).for_each(|state| walk.take(state));

    let last_step = pace.steps().saturating_add(effort);
    while pace.steps() < last_step {
        pace.step()?;
        if !walk.is_open(walk.path.end()) {
            if !walk.steer(pace)? {
                break;
            }
        } else if walk.path.len() < walk.length {
            walk.extend();
        } else {
            return Ok(Some(walk.path.to_vec().into_iter().chain(dead_end).collect()));
        }
    }
    Ok(None)
}

struct Walk<'a> {
    terrain: &'a Terrain,
    path: Rope,
    /// The state beside which the path must end: the start of a closed tour, or a dead end that is kept for last.
    finish: Option<u32>,
    /// The number of states that the path must have.
    length: usize,
    /// How many of each state's neighbours are still to be visited.
    onward: Vec<u32>,
    random: fastrand::Rng,
    is_sweeping: bool,
    /// Grows while a target stays out of reach, so that the rotations range further from it.
    patience: u32,
    ripple: Ripple,
}

impl Walk<'_> {
    fn take(&mut self, state: u32) {
        self.terrain.moves.successors(state).iter().for_each(|&neighbour| self.onward[neighbour as usize] -= 1);
    }

    /// Whether a path that ended at `state` could go on, or would be finished.
    fn is_open(&self, state: u32) -> bool {
        if self.path.len() < self.length {
            return self.onward[state as usize] > 0;
        }
        self.finish.is_none_or(|finish| self.terrain.moves.edge(finish, state).is_some())
    }

    fn extend(&mut self) {
        let neighbours = self.terrain.moves.successors(self.path.end()).iter().copied();
        let unvisited = neighbours.filter(|&next| !self.path.contains(next) && Some(next) != self.finish);
        let rank =
            |&next: &u32| (self.onward[next as usize], if self.is_sweeping { next } else { self.random.u32(..) });
        if let Some(next) = unvisited.min_by_key(rank) {
            self.path.push(next);
            self.take(next);
        }
    }

    /// Rotates for a while, or until the end is open. False if there is nowhere to go.
    fn steer(&mut self, pace: &mut Pace) -> Result<bool, Limit> {
        let (moves, end) = (&self.terrain.moves, self.path.end());
        let mut ripple = std::mem::take(&mut self.ripple);
        // Where moves alternate in colour, no rotation changes the colour of the end.
        let colour = |state: u32| self.terrain.colours.as_ref().map(|colours| colours[state as usize]);
        let is_target =
            |state| state != 0 && self.path.contains(state) && colour(state) == colour(end) && self.is_open(state);
        let Some(target) = ripple.spread(moves, end, is_target, pace)? else { return Ok(false) };
        ripple.spread(moves, target, |state| state == end, pace)?;
        self.ripple = ripple;

        for _ in 0..8 * self.ripple.distance(end) + self.patience {
            pace.step()?;
            let end = self.path.end();
            let mut best = None;
            for &pivot in moves.successors(end).iter().filter(|&&pivot| self.path.contains(pivot)) {
                let new_end = self.path.after(pivot);
                if new_end != end {
                    let rank = (!self.is_open(new_end), self.ripple.distance(new_end), self.random.u32(..));
                    best = best.into_iter().chain([(rank, pivot)]).min();
                }
            }
            let Some(((is_stuck, ..), pivot)) = best else { return Ok(false) };
            self.path.reverse_after(pivot);
            if !is_stuck {
                self.patience = PATIENCE;
                return Ok(true);
            }
            self.ripple.shun(end);
        }
        self.patience = self.patience.saturating_mul(2).min(moves.state_count() as u32 + PATIENCE);
        Ok(true)
    }
}

/// Breadth-first searches that cost only as much as they cover.
#[derive(Default)]
struct Ripple {
    /// For each state, the round that last reached it and its distance then.
    marks: Vec<(u32, u32)>,
    round: u32,
    queue: Vec<u32>,
}

impl Ripple {
    /// The state nearest to `from` that is wanted.
    fn spread(
        &mut self,
        graph: &StateGraph,
        from: u32,
        is_wanted: impl Fn(u32) -> bool,
        pace: &mut Pace,
    ) -> Result<Option<u32>, Limit> {
        self.round = self.round.wrapping_add(1);
        self.queue.clear();
        self.queue.push(from);
        self.marks[from as usize] = (self.round, 0);
        let mut done = 0;
        while let Some(&state) = self.queue.get(done) {
            if is_wanted(state) {
                return Ok(Some(state));
            }
            pace.step()?;
            done += 1;
            let mark = (self.round, self.marks[state as usize].1 + 1);
            for &next in graph.successors(state) {
                if self.marks[next as usize].0 != self.round {
                    self.marks[next as usize] = mark;
                    self.queue.push(next);
                }
            }
        }
        Ok(None)
    }

    /// The distance in the last round; a state that it did not reach counts as just beyond the last that it did.
    fn distance(&self, state: u32) -> u32 {
        match self.marks[state as usize] {
            (round, distance) if round == self.round => distance,
            _ => self.queue.last().map_or(0, |&last| self.marks[last as usize].1 + 2),
        }
    }

    /// Makes `state` seem further away, so that rotations do not keep coming back to it.
    fn shun(&mut self, state: u32) {
        self.marks[state as usize] = (self.round, self.distance(state) + 2);
    }
}
