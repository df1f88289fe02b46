//! Paths from state 0 that visit every state of a graph once.
//!
//! Quick arguments come first, and explain a "no". Then two searches take turns: Warnsdorff's rule with repair, which
//! is fast but can prove nothing, and backtracking, which tries everything.

mod backtrack;
mod cover;
mod obstacle;
mod repair;
mod rope;
#[cfg(test)]
mod tests;

use super::budget::Meter;
use super::{Budget, Counts, Limit, StateGraph};
use backtrack::Backtrack;
pub(crate) use obstacle::Obstacle;

/// What the searches and arguments hold at most, besides the graph that they are given.
const BYTES_PER_STATE: usize = 96;
const BYTES_PER_EDGE: usize = 20;

/// How a search for tours ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Toured<T> {
    Found(T),
    Impossible(Obstacle),
    Stopped(Limit),
}

/// A graph whose states can all be reached from state 0, and the kind of tour that is wanted on it.
pub(crate) struct Tours<'a> {
    graph: &'a StateGraph,
    is_closed: bool,
    pace: Pace<'a>,
}

impl<'a> Tours<'a> {
    /// `spent` is what it took to make the graph. Each step of a search counts as an expansion.
    pub(crate) fn new(
        graph: &'a StateGraph,
        is_closed: bool,
        budget: &'a Budget,
        spent: Counts,
        tick: &'a mut dyn FnMut(Counts),
    ) -> Self {
        let mut meter = Meter::new(budget);
        (meter.expanded, meter.peak) = (spent.expanded, spent.memory);
        Self { graph, is_closed, pace: Pace { meter, spent, tick } }
    }

    pub(crate) fn counts(&self) -> Counts {
        self.pace.counts()
    }

    /// One tour. A closed one has state 0 at both ends.
    pub(crate) fn find(&mut self) -> Toured<Vec<u32>> {
        self.solve(|terrain, pace| {
            let mut tour = find(terrain, pace)?;
            tour.extend(terrain.is_closed.then_some(0));
            Ok(tour)
        })
    }

    /// The number of tours, which is not 0. A closed tour and its reverse are two.
    pub(crate) fn count(&mut self) -> Toured<u64> {
        self.solve(|terrain, pace| {
            cover::check(terrain, pace)?;
            let (mut search, mut count) = (Backtrack::new(terrain), 0);
            while search.next_tour(u64::MAX, pace)? {
                count += 1;
            }
            if count == 0 { Err(Obstacle::Exhausted.into()) } else { Ok(count) }
        })
    }

    fn solve<T>(&mut self, search: impl FnOnce(&Terrain, &mut Pace) -> Result<T, End>) -> Toured<T> {
        let bytes = self.graph.state_count() * BYTES_PER_STATE + self.graph.edge_count() * BYTES_PER_EDGE;
        let result = self.pace.meter.claim(self.pace.spent.memory + bytes).map_err(End::from).and_then(|()| {
            let terrain = Terrain::new(self.graph, self.is_closed);
            obstacle::check(&terrain)?;
            search(&terrain, &mut self.pace)
        });
        match result {
            Ok(found) => Toured::Found(found),
            Err(End::Obstacle(obstacle)) => Toured::Impossible(obstacle),
            Err(End::Limit(limit)) => Toured::Stopped(limit),
        }
    }
}

fn find(terrain: &Terrain, pace: &mut Pace) -> Result<Vec<u32>, End> {
    let mut backtrack = None;
    let mut effort = 64 * terrain.moves.state_count() as u64 + 1000;
    for seed in 0.. {
        if let Some(tour) = repair::search(terrain, seed, effort, pace)? {
            return Ok(tour);
        }
        if backtrack.is_none() {
            cover::check(terrain, pace)?;
        }
        let backtrack = backtrack.get_or_insert_with(|| Backtrack::new(terrain));
        if backtrack.next_tour(effort / 4, pace)? {
            return Ok(backtrack.path());
        }
        if backtrack.is_exhausted() {
            break;
        }
        effort = effort.saturating_add(effort / 4);
    }
    Err(Obstacle::Exhausted.into())
}

/// What ends a search that has no tour to show.
enum End {
    Obstacle(Obstacle),
    Limit(Limit),
}

impl From<Obstacle> for End {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

impl From<Limit> for End {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// The graph as tours see it.
struct Terrain {
    is_closed: bool,
    /// Without moves from a state to itself, unless it is the only one.
    moves: StateGraph,
    /// Where some move cannot be undone.
    one_way: Option<OneWay>,
    /// Whether each state has the start's colour, where every move changes colour.
    colours: Option<Vec<bool>>,
}

struct OneWay {
    reversed: StateGraph,
    links: StateGraph,
}

impl Terrain {
    fn new(graph: &StateGraph, is_closed: bool) -> Self {
        let is_useful = |from, to| from != to || graph.state_count() == 1;
        let useful = |from| graph.successors(from).iter().copied().filter(move |&to| is_useful(from, to));
        let moves = StateGraph::new(graph.states().map(useful));
        let one_way = Some(moves.reversed()).filter(|reversed| *reversed != moves).map(|reversed| {
            let either_way = |state| moves.successors(state).iter().chain(reversed.successors(state)).copied();
            OneWay { links: StateGraph::new(moves.states().map(either_way)), reversed }
        });
        Self { is_closed, colours: two_colours(&moves), moves, one_way }
    }

    /// The moves with their directions forgotten.
    fn links(&self) -> &StateGraph {
        self.one_way.as_ref().map_or(&self.moves, |one_way| &one_way.links)
    }
}

fn two_colours(moves: &StateGraph) -> Option<Vec<bool>> {
    let (mut colours, mut pending) = (vec![None; moves.state_count()], vec![(0, true)]);
    colours[0] = Some(true);
    while let Some((state, colour)) = pending.pop() {
        for &next in moves.successors(state) {
            match colours[next as usize].replace(!colour) {
                None => pending.push((next, !colour)),
                Some(known) if known == colour => return None,
                Some(_) => {}
            }
        }
    }
    colours.into_iter().collect()
}

/// Holds the searches to their limits.
struct Pace<'a> {
    meter: Meter<'a>,
    spent: Counts,
    tick: &'a mut dyn FnMut(Counts),
}

impl Pace<'_> {
    #[inline]
    fn step(&mut self) -> Result<(), Limit> {
        if self.meter.is_due() && self.meter.poll(0)? {
            let counts = self.counts();
            (self.tick)(counts);
        }
        self.meter.expanded += 1;
        Ok(())
    }

    fn steps(&self) -> u64 {
        self.meter.expanded
    }

    fn counts(&self) -> Counts {
        Counts { expanded: self.meter.expanded, memory: self.meter.peak, ..self.spent }
    }
}
