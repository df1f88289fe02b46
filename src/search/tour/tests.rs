//! Tours against brute force, published counts and Schwenk's theorem.

use super::{Obstacle, Toured, Tours};
use crate::search::{Budget, Counts, Limit, StateGraph};

/// The squares that a leaper reaches from `start`, numbered as `explore` would.
fn leaper(rows: i32, columns: i32, start: (i32, i32), leaps: &[(i32, i32)]) -> StateGraph {
    let mut squares = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter([start]);
    let mut successors = Vec::new();
    while let Some(&(row, column)) = squares.get_index(successors.len()) {
        let turns = |&(p, q): &(i32, i32)| [(p, q), (p, -q), (-p, q), (-p, -q), (q, p), (q, -p), (-q, p), (-q, -p)];
        let ends = leaps.iter().flat_map(turns).map(|(down, right)| (row + down, column + right));
        let inside = ends.filter(|(row, column)| (0..rows).contains(row) && (0..columns).contains(column));
        successors.push(inside.map(|square| squares.insert_full(square).0 as u32).collect::<Vec<_>>());
    }
    StateGraph::new(successors)
}

fn knight(rows: i32, columns: i32, start: (i32, i32)) -> StateGraph {
    leaper(rows, columns, start, &[(2, 1)])
}

/// Checks any tour that it finds.
fn find(graph: &StateGraph, is_closed: bool) -> Toured<()> {
    let budget = Budget { expanded: Some(20_000_000), ..Budget::default() };
    match Tours::new(graph, is_closed, &budget, Counts::default(), &mut |_| ()).find() {
        Toured::Found(mut tour) => {
            assert!(tour[0] == 0 && tour.windows(2).all(|step| graph.edge(step[0], step[1]).is_some()));
            assert!(!is_closed || tour.pop() == Some(0));
            tour.sort_unstable();
            assert!(tour.into_iter().eq(graph.states()));
            Toured::Found(())
        }
        Toured::Impossible(obstacle) => Toured::Impossible(obstacle),
        Toured::Stopped(limit) => Toured::Stopped(limit),
    }
}

fn count(graph: &StateGraph, is_closed: bool) -> u64 {
    match Tours::new(graph, is_closed, &Budget::default(), Counts::default(), &mut |_| ()).count() {
        Toured::Found(count) => count,
        Toured::Impossible(_) => 0,
        Toured::Stopped(limit) => panic!("stopped at {limit:?}"),
    }
}

fn count_by_brute_force(graph: &StateGraph, is_closed: bool, state: u32, visited: u32) -> u64 {
    if visited.count_ones() as usize == graph.state_count() {
        return u64::from(!is_closed || graph.edge(state, 0).is_some());
    }
    let unvisited = graph.successors(state).iter().filter(|&&next| visited >> next & 1 == 0);
    unvisited.map(|&next| count_by_brute_force(graph, is_closed, next, visited | 1 << next)).sum()
}

#[test]
fn small_graphs_agree_with_brute_force() {
    let (mut random, mut obstacles) = (fastrand::Rng::with_seed(1), std::collections::HashSet::new());
    for round in 0..12_000 {
        let size = random.u32(1..12);
        let tree: Vec<_> = (1..size).map(|state| (random.u32(state.saturating_sub(3)..state), state)).collect();
        let more: Vec<_> = (0..random.u32(..=2 * size)).map(|_| (random.u32(..size), random.u32(..size))).collect();
        let mut edges = [tree, more].concat();
        for (from, to) in edges.clone() {
            edges.extend((round % 3 == 0 || (round % 3 == 1 && random.bool())).then_some((to, from)));
        }
        let edges = &edges;
        let graph =
            StateGraph::new((0..size).map(|state| edges.iter().filter(move |edge| edge.0 == state).map(|edge| edge.1)));
        for is_closed in [false, true] {
            let expected = count_by_brute_force(&graph, is_closed, 0, 1);
            assert_eq!(count(&graph, is_closed), expected, "{graph:?}, closed: {is_closed}");
            match find(&graph, is_closed) {
                Toured::Impossible(obstacle) if expected == 0 => {
                    obstacles.insert(std::mem::discriminant(&obstacle));
                }
                other => assert_eq!(other, Toured::Found(()), "{graph:?}, closed: {is_closed}"),
            }
        }
    }
    assert_eq!(obstacles.len(), 9, "every kind of obstacle has been met");
}

#[test]
fn knights_tours_have_their_published_counts() {
    let from_all =
        |side| (0..side * side).map(|at| count(&knight(side, side, (at / side, at % side)), false)).sum::<u64>();
    assert_eq!([from_all(4), from_all(5)], [0, 1728]);
    assert_eq!(count(&knight(5, 6, (0, 0)), true), 2 * 8);
    assert_eq!(count(&knight(6, 6, (0, 0)), true), 2 * 9862);
}

#[test]
fn a_knight_tours_square_boards_from_a_corner() {
    for side in (5..=64).chain([99, 100, 150, 199, 200]) {
        let graph = knight(side, side, (0, 0));
        assert_eq!(find(&graph, false), Toured::Found(()), "side {side}");
        match find(&graph, true) {
            Toured::Impossible(Obstacle::Colours { same, other }) => assert_eq!((side % 2, same), (1, other + 1)),
            closed => assert_eq!((side % 2, closed), (0, Toured::Found(())), "side {side}"),
        }
    }
}

#[test]
fn closed_tours_of_oblong_boards_follow_schwenks_theorem() {
    for (rows, columns) in (3..=8).flat_map(|rows| (rows.max(4)..=32).map(move |columns| (rows, columns))) {
        let has_none = rows * columns % 2 == 1 || rows == 4 || matches!((rows, columns), (3, 4 | 6 | 8));
        let toured = find(&knight(rows, columns, (0, 0)), true);
        let is_right = if has_none { matches!(toured, Toured::Impossible(_)) } else { toured == Toured::Found(()) };
        assert!(is_right, "{rows}x{columns}: {toured:?}");
    }
}

#[test]
fn narrow_boards_have_open_tours() {
    for (rows, columns) in (3..=5).flat_map(|rows| (7..=40).map(move |columns| (rows, columns))) {
        assert_eq!(find(&knight(rows, columns, (0, 0)), false), Toured::Found(()), "{rows}x{columns}");
    }
    assert!(matches!(find(&knight(4, 40, (1, 7)), false), Toured::Impossible(Obstacle::CutOff(_))));
}

#[test]
fn a_search_that_is_cut_short_claims_nothing() {
    let (graph, budget) = (knight(8, 8, (0, 0)), Budget { expanded: Some(5000), ..Budget::default() });
    let mut tick = |_| ();
    let mut tours = Tours::new(&graph, false, &budget, Counts::default(), &mut tick);
    assert_eq!((tours.count(), tours.counts().expanded), (Toured::Stopped(Limit::Expanded), 5000));
}
