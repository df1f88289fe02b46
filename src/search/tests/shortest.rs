//! Costs and counts against brute force.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::{DENSE, HASHED, Map, found};
use crate::search::run::Run;
use crate::search::{Budget, Strategy, deepening, distances, find_routes};

fn maps(most_states: usize) -> impl Iterator<Item = Map<HASHED>> {
    (0..1500).map(move |seed| Map::random(seed, most_states, seed % 3 == 0, [0, 9][seed as usize % 2]).admissible())
}

#[test]
fn best_first_and_ida_find_the_least_cost() {
    for mut map in maps(30) {
        for strategy in [Strategy::BestFirst, Strategy::Ida] {
            let path = found(map.search(strategy, &Budget::default()).ending).inspect(|path| map.assert_real(path));
            assert_eq!(path.map(|path| path.cost), map.least_cost(0), "{strategy:?} on {map:?}");
        }
    }
}

#[test]
fn the_textbook_searches_ignore_what_they_should() {
    for seed in 0..1500 {
        // The estimates follow no rule, so a search that heeded them would go wrong.
        let mut map = Map::random(seed, 30, seed % 3 == 0, 40);
        let mut by_moves = map.clone();
        by_moves.moves.iter_mut().flatten().for_each(|(_, cost)| *cost = 1);
        let mut path_by = |strategy| found(map.search(strategy, &Budget::default()).ending);
        let [cheapest, fewest @ ..] =
            [Strategy::Dijkstra, Strategy::BreadthFirst, Strategy::IterativeDeepening].map(&mut path_by);
        assert_eq!(cheapest.map(|path| path.cost), map.least_cost(0), "{map:?}");
        for path in fewest {
            path.iter().for_each(|path| map.assert_real(path));
            assert_eq!(path.map(|path| path.actions.len() as u32), by_moves.least_cost(0), "{map:?}");
        }
    }
}

#[test]
fn ida_is_right_beyond_its_table_too() {
    let budget = Budget::default();
    for (mut map, number) in maps(12).filter(|map| map.least_cost(0).is_some()).zip(0..) {
        let mut silent = ();
        let mut run = Run::new(&mut map, &0, &budget, &mut silent);
        let result = deepening::search_remembering(&mut run, &0.into(), 1 + number % 4);
        let path = found(run.report(result).unwrap().ending).unwrap();
        map.assert_real(&path);
        assert_eq!(Some(path.cost), map.least_cost(0), "{map:?}");
    }
}

#[test]
fn ida_expands_a_cell_of_a_grid_once_a_round() {
    let report = Map::grid(30).search(Strategy::Ida, &Budget::default());
    let once_a_round: u64 = (0..900).map(|cell| 59 - (cell / 30 + cell % 30)).sum();
    assert_eq!((found(report.ending), report.counts.expanded), (None, once_a_round));
}

#[test]
fn distances_match_bellman_and_ford() {
    for mut map in maps(30) {
        let found = distances(&mut map, 0, true, &Budget::default(), &mut ()).unwrap();
        assert!(found.stop.is_none() && found.layers.is_sorted_by(|near, far| near.0 < far.0));
        let mut costs = vec![None; map.moves.len()];
        let each = found.layers.iter().flat_map(|&(cost, size)| (0..size).map(move |_| cost));
        found.states.iter().zip(each).for_each(|(&state, cost)| assert_eq!(costs[state].replace(cost), None));
        assert_eq!(costs, map.costs_from(0));
    }
}

pub(super) fn is_same(left: u32, right: u32) -> bool {
    left == right
}

/// Adds every walk on from `walk` that costs exactly `left` more and has at most `repeats` repeated states.
fn walks(map: &Map<HASHED>, walk: &mut Vec<usize>, left: u32, repeats: usize, all: &mut BTreeSet<Vec<usize>>) {
    let state = *walk.last().unwrap();
    if map.goals.contains(&state) {
        all.extend((left == 0).then(|| walk.clone()));
        return;
    }
    for &(to, cost) in &map.moves[state] {
        if let (Some(left), Some(repeats)) = (left.checked_sub(cost), repeats.checked_sub(walk.contains(&to).into())) {
            walk.push(to);
            walks(map, walk, left, repeats, all);
            walk.pop();
        }
    }
}

#[test]
fn routes_are_every_shortest_path_once() {
    let mut endless = 0;
    for mut map in maps(7) {
        let routes = found(find_routes(&mut map, 0, is_same, &Budget::default(), &mut ()).unwrap().ending);
        assert_eq!(routes.is_some(), map.least_cost(0).is_some());
        let (Some(routes), Some(least)) = (routes, map.least_cost(0)) else { continue };
        let (mut simple, mut any) = (BTreeSet::new(), BTreeSet::new());
        walks(&map, &mut vec![0], least, 0, &mut simple);
        walks(&map, &mut vec![0], least, 5, &mut any);

        let mut listed: Vec<_> = routes
            .paths(&Budget::default())
            .map(Result::unwrap)
            .inspect(|path| map.assert_real(path))
            .map(|path| path.states)
            .collect();
        assert_eq!(listed[0], routes.first_path().states);
        assert_eq!(listed[0], found(map.search(Strategy::BestFirst, &Budget::default()).ending).unwrap().states);
        listed.sort();
        assert!(listed.iter().eq(&simple), "{map:?}");
        match routes.count(&Budget::default()).unwrap() {
            Ok(count) => assert_eq!((count, any.len()), (BigUint::from(simple.len()), simple.len()), "{map:?}"),
            Err(state) => {
                assert!(any.iter().any(|walk| walk.iter().filter(|&&met| met == state).count() > 1), "{map:?}");
                endless += 1;
            }
        }
    }
    assert!(endless > 10);
}

#[test]
fn counts_outgrow_64_bits() {
    let mut grid = Map::grid(51).stored::<DENSE>();
    grid.goals.push(51 * 51 - 1);
    let routes = found(find_routes(&mut grid, 0, is_same, &Budget::default(), &mut ()).unwrap().ending).unwrap();
    let choose_50_of_100 = (1..=50u32).fold(BigUint::from(1u8), |ways, chosen| ways * (50 + chosen) / chosen);
    assert_eq!(routes.count(&Budget::default()).unwrap(), Ok(choose_50_of_100));
}
