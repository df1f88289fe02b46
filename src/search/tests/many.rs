//! Several starts, several paths and estimates below zero, against brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;

use num_bigint::BigUint;

use super::shortest::is_same;
use super::{HASHED, Map, found};
use crate::search::run::Run;
use crate::search::{Budget, Space, Starts, Step, StepOf, Strategy};
use crate::search::{deepening, distances, find_cheapest, find_path, find_routes};

/// Small maps, each with up to three starts.
fn maps() -> impl Iterator<Item = (Map<HASHED>, Starts<usize>)> {
    (0..1500).map(|seed| {
        let map = Map::random(seed, 12, seed % 3 == 0, [0, 9][seed as usize % 2]).admissible();
        let starts = Starts::new(0, (1..map.moves.len()).rev().take(seed as usize % 5 / 2));
        (map, starts)
    })
}

/// Every path that repeats no state, with its least cost.
fn simple_paths(map: &Map<HASHED>, starts: &Starts<usize>) -> BTreeMap<Vec<usize>, u32> {
    let (mut paths, mut pending) =
        (BTreeMap::new(), starts.all().iter().map(|&start| (vec![start], 0)).collect::<Vec<_>>());
    while let Some((path, cost)) = pending.pop() {
        let last = path[path.len() - 1];
        if map.goals.contains(&last) {
            paths.entry(path).and_modify(|known| *known = cost.min(*known)).or_insert(cost);
            continue;
        }
        let onward = map.moves[last].iter().filter(|(to, _)| !path.contains(to));
        pending.extend(onward.map(|&(to, step)| ([&path[..], &[to]].concat(), cost + step)));
    }
    paths
}

#[test]
fn every_strategy_searches_from_all_the_starts() {
    use Strategy::*;
    for (mut map, starts) in maps() {
        let paths = simple_paths(&map, &starts);
        for strategy in [BestFirst, Ida, Dijkstra, BreadthFirst, IterativeDeepening, Greedy, DepthFirst] {
            let path =
                found(find_path(&mut map, starts.clone(), strategy, &Budget::default(), &mut ()).unwrap().ending);
            assert_eq!(path.is_some(), !paths.is_empty(), "{strategy:?} on {map:?}");
            let Some(path) = path else { continue };
            assert!(paths.contains_key(&path.states), "{strategy:?} on {map:?}");
            match strategy {
                BestFirst | Ida | Dijkstra => assert_eq!(Some(&path.cost), paths.values().min(), "{map:?}"),
                BreadthFirst | IterativeDeepening => {
                    assert_eq!(Some(path.states.len()), paths.keys().map(Vec::len).min())
                }
                _ => {}
            }
        }
    }
}

#[test]
fn distances_are_from_the_nearest_start() {
    for (mut map, starts) in maps() {
        let from_each: Vec<_> = starts.all().iter().map(|&start| map.costs_from(start)).collect();
        let nearest = |state: usize| Some((state, from_each.iter().filter_map(|costs| costs[state]).min()?));
        let expected: BTreeMap<_, _> = (0..map.moves.len()).filter_map(nearest).collect();
        let found = distances(&mut map, starts, true, &Budget::default(), &mut ()).unwrap();
        let costs = found.layers.iter().flat_map(|&(cost, size)| (0..size).map(move |_| cost));
        assert_eq!(found.states.iter().copied().zip(costs).collect::<BTreeMap<_, _>>(), expected, "{map:?}");
    }
}

#[test]
fn routes_from_several_starts_hold_each_shortest_path_and_its_states() {
    let budget = Budget::default();
    for (mut map, starts) in maps() {
        let paths = simple_paths(&map, &starts);
        let Some(routes) = found(find_routes(&mut map, starts, is_same, &budget, &mut ()).unwrap().ending) else {
            assert!(paths.is_empty());
            continue;
        };
        let shortest = paths.iter().filter(|(_, cost)| Some(*cost) == paths.values().min()).map(|(path, _)| path);
        let mut listed: Vec<_> = routes.paths(&budget).map(|path| path.unwrap().states).collect();
        listed.sort();
        assert!(listed.iter().eq(shortest), "{map:?}");
        if let Ok(count) = routes.count(&budget).unwrap() {
            assert_eq!(count, BigUint::from(listed.len()));
            let mut states: Vec<_> = routes.states().collect();
            states.sort();
            assert!(states.into_iter().eq(listed.iter().flatten().collect::<BTreeSet<_>>()), "{map:?}");
        }
    }
}

#[test]
fn the_cheapest_paths_are_the_first_of_all_paths() {
    let mut longest_list = 0;
    for ((mut map, starts), most) in maps().zip([1, 2, 5, 1000].into_iter().cycle()) {
        let all = simple_paths(&map, &starts);
        let mut costs: Vec<_> = all.values().copied().collect();
        costs.sort();
        costs.truncate(most);
        let paths = find_cheapest(&mut map, starts, most, &Budget::default(), &mut ()).unwrap().paths;
        assert_eq!(paths.iter().map(|path| path.cost).collect::<Vec<_>>(), costs, "{map:?}");
        assert!(paths.iter().all(|path| all[&path.states] == path.cost), "{map:?}");
        assert_eq!(paths.iter().map(|path| &path.states).collect::<BTreeSet<_>>().len(), paths.len());
        longest_list = longest_list.max(paths.len());
    }
    assert!(longest_list > 20);
}

/// A map whose estimates are lowered by an amount that depends on the state, and so still never too high.
struct Lowered(Map<HASHED>);

impl Space for Lowered {
    type State = usize;
    type Action = ();
    type Cost = i64;
    type Error = Infallible;

    fn steps(&mut self, &state: &usize, _: Option<i64>, steps: &mut Vec<StepOf<Self>>) -> Result<(), Infallible> {
        let step = |&(state, cost): &(usize, u32)| Step { state, action: (), cost: cost.into(), estimate: None };
        steps.extend(self.0.moves[state].iter().map(step));
        Ok(())
    }

    fn neighbours(&mut self, state: &usize, states: &mut Vec<usize>) -> Result<(), Infallible> {
        self.0.neighbours(state, states)
    }

    fn estimate(&mut self, &state: &usize) -> Result<i64, Infallible> {
        Ok(i64::from(self.0.estimates[state]) - state as i64 % 3 * 7)
    }

    fn is_goal(&mut self, state: &usize) -> Result<bool, Infallible> {
        self.0.is_goal(state)
    }

    fn unit_move(&self) -> Option<((), i64)> {
        None
    }

    fn is_blind(&self) -> bool {
        false
    }
}

#[test]
fn estimates_below_zero_still_give_the_least_cost() {
    let budget = Budget::default();
    for (map, starts) in maps() {
        let least = simple_paths(&map, &starts).into_values().min().map(i64::from);
        let mut space = Lowered(map);
        for strategy in [Strategy::BestFirst, Strategy::Ida] {
            let path = found(find_path(&mut space, starts.clone(), strategy, &budget, &mut ()).unwrap().ending);
            assert_eq!(path.map(|path| path.cost), least, "{strategy:?} on {:?}", space.0);
        }
        let cheapest = find_cheapest(&mut space, starts.clone(), 1, &budget, &mut ()).unwrap().paths;
        assert_eq!(cheapest.first().map(|path| path.cost), least);
        if least.is_some() {
            let mut silent = ();
            let mut run = Run::new(&mut space, &0, &budget, &mut silent);
            let beyond_the_table = deepening::search_remembering(&mut run, &starts, 1);
            assert_eq!(found(run.report(beyond_the_table).unwrap().ending).map(|path| path.cost), least);
        }
    }
}
