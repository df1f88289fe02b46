//! The ways to look for a path.

use super::run::Run;
use super::{
    Budget, Observer, PathOf, ReportOf, Space, Starts, best_first, breadth_first, deepening, depth_first, layered,
};

/// The order in which a search tries states. Below, g is the cost so far and h the heuristic's estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// A*: lowest g + h, then highest g, then the newest. Without a heuristic it is breadth-first search, or
    /// Dijkstra's where moves have costs.
    #[default]
    BestFirst,
    /// IDA*: depth-first search under a rising bound on g + h, in a few megabytes however large the space.
    Ida,
    /// Lowest h, then lowest g, then the newest. The path may not be shortest.
    Greedy,
    /// Always the first move that leads to a state not yet expanded. The path may not be shortest.
    DepthFirst,
    /// First in, first out. The path has the fewest moves, whatever the costs and the heuristic say.
    BreadthFirst,
    /// [`Strategy::BestFirst`] without the heuristic.
    Dijkstra,
    /// Depth-first search under a rising bound on the number of moves. The path has the fewest moves, whatever the
    /// costs and the heuristic say.
    IterativeDeepening,
}

impl Strategy {
    /// Whether the path has the least cost, given a heuristic that never overestimates.
    pub fn is_shortest(self) -> bool {
        matches!(self, Self::BestFirst | Self::Ida | Self::Dijkstra)
    }

    pub(crate) fn finds_fewest_moves(self) -> bool {
        matches!(self, Self::BreadthFirst | Self::IterativeDeepening)
    }

    pub(crate) fn uses_heuristic(self) -> bool {
        matches!(self, Self::BestFirst | Self::Ida | Self::Greedy)
    }

    /// Whether it searches in rounds, and remembers only the first states that it meets.
    pub(crate) fn deepens(self) -> bool {
        matches!(self, Self::Ida | Self::IterativeDeepening)
    }
}

/// Iterative deepening never fills the memory, so this ends it where nothing else would.
const IDA_EXPANSIONS: u64 = 10_000_000_000;

/// Searches from any of `starts` to a goal.
pub(crate) fn find_path<S: Space>(
    space: &mut S,
    starts: impl Into<Starts<S::State>>,
    strategy: Strategy,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<ReportOf<PathOf<S>, S>, S::Error> {
    let is_unbounded = strategy.deepens() && budget.deadline.is_none();
    let budget = &Budget { expanded: budget.expanded.or(is_unbounded.then_some(IDA_EXPANSIONS)), ..budget.clone() };
    let starts = &starts.into();
    let mut run = Run::new(space, starts.first(), budget, observer);
    run.is_blind |= !strategy.uses_heuristic();
    let result = match strategy {
        Strategy::BestFirst | Strategy::Dijkstra => match layered::unit_move(&run) {
            Some(unit) => layered::search(&mut run, starts, unit),
            None => best_first::search(&mut run, starts, best_first::Order::Total),
        },
        Strategy::Greedy => best_first::search(&mut run, starts, best_first::Order::Estimate),
        Strategy::Ida => deepening::search(&mut run, starts),
        Strategy::DepthFirst => depth_first::search(&mut run, starts),
        Strategy::BreadthFirst => breadth_first::search(&mut run, starts),
        Strategy::IterativeDeepening => deepening::by_moves::search(&mut run, starts),
    };
    run.report(result)
}
