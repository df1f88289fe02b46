//! The order of expansion, which is the same on every fast path and with every kind of table.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::convert::Infallible;

use super::{CODED, DENSE, HASHED, Map, found};
use crate::search::{Budget, Ending, Observer, Strategy, distances, find_path};

/// Each expansion: the state, its cost and its estimate.
#[derive(Debug, Default, PartialEq)]
struct Trace(Vec<(usize, u32, u32)>);

impl Observer<Map<HASHED>> for Trace {
    fn watches(&self) -> bool {
        true
    }

    fn expanding(&mut self, _: &mut Map<HASHED>, &state: &usize, cost: u32, estimate: u32) -> Result<(), Infallible> {
        self.0.push((state, cost, estimate));
        Ok(())
    }
}

/// The promised order, with one heap and a whole path in each entry.
fn plain_best_first(map: &Map<HASHED>, is_greedy: bool) -> (Trace, Option<Vec<usize>>) {
    let key = |state: usize, cost: u32| match (map.estimates[state], i64::from(cost)) {
        (estimate, cost) if is_greedy => (Reverse(estimate), -cost),
        (estimate, deep) => (Reverse(cost + estimate), deep),
    };
    let (mut trace, mut best, mut age) = (Trace::default(), HashMap::from([(0, 0)]), 0);
    let mut heap = BinaryHeap::from([(key(0, 0), age, 0, vec![0])]);
    while let Some((_, _, cost, path)) = heap.pop() {
        let state = *path.last().unwrap();
        if best[&state] < cost {
            continue;
        }
        if map.goals.contains(&state) {
            return (trace, Some(path));
        }
        trace.0.push((state, cost, map.estimates[state]));
        for &(to, step) in &map.moves[state] {
            if best.get(&to).is_none_or(|&known| !is_greedy && cost + step < known) {
                best.insert(to, cost + step);
                age += 1;
                heap.push((key(to, cost + step), age, cost + step, [&path[..], &[to]].concat()));
            }
        }
    }
    (trace, None)
}

fn maps() -> impl Iterator<Item = Map<HASHED>> {
    let most_states = |seed| if seed % 23 == 0 { 3000 } else { 40 };
    (0..1200).map(move |seed| Map::random(seed, most_states(seed), seed % 2 == 0, [0, 2, 12][seed as usize % 3]))
}

#[test]
fn best_first_and_greedy_keep_the_promised_order() {
    for mut map in maps() {
        for strategy in [Strategy::BestFirst, Strategy::Greedy] {
            let (expected, path) = plain_best_first(&map, strategy == Strategy::Greedy);
            let mut trace = Trace::default();
            let mut watched = find_path(&mut map, 0, strategy, &Budget::default(), &mut trace).unwrap();
            assert_eq!(trace, expected, "{map:?}");
            assert_eq!(watched.counts.expanded, expected.0.len() as u64);
            watched.counts.memory = 0;
            let mut unwatched = map.search(strategy, &Budget::default());
            // The search by layers leaves them out.
            for ending in [&mut watched.ending, &mut unwatched.ending] {
                if let Ending::Found(path) = ending {
                    path.totals.clear();
                }
            }
            assert_eq!(unwatched, watched, "{map:?}");
            assert_eq!(found(watched.ending).inspect(|path| map.assert_real(path)).map(|path| path.states), path);
        }
    }
}

#[test]
fn depth_first_follows_the_order_of_the_moves() {
    fn visit(map: &Map<HASHED>, state: usize, expanded: &mut Vec<usize>) -> bool {
        if expanded.contains(&state) || map.goals.contains(&state) {
            return map.goals.contains(&state);
        }
        expanded.push(state);
        map.moves[state].iter().any(|&(to, _)| visit(map, to, expanded))
    }
    for mut map in maps().filter(|map| map.moves.len() <= 40) {
        let (mut expected, mut trace) = (Vec::new(), Trace::default());
        let has_path = visit(&map, 0, &mut expected);
        let report = find_path(&mut map, 0, Strategy::DepthFirst, &Budget::default(), &mut trace).unwrap();
        assert!(trace.0.iter().map(|&(state, ..)| state).eq(expected));
        assert_eq!(found(report.ending).inspect(|path| map.assert_real(path)).is_some(), has_path);
    }
}

#[test]
fn the_kind_of_table_changes_nothing() {
    for (mut map, number) in maps().zip(0..) {
        let budget = Budget { expanded: Some(if number % 5 == 0 { number / 50 } else { 20_000 }), ..Budget::default() };
        for strategy in [Strategy::BestFirst, Strategy::Greedy, Strategy::DepthFirst, Strategy::Ida] {
            let report = map.search(strategy, &budget);
            assert_eq!(map.stored::<CODED>().search(strategy, &budget), report);
            assert_eq!(map.stored::<DENSE>().search(strategy, &budget), report);
        }
    }
}

#[test]
fn distances_are_the_same_by_layers_and_by_cost() {
    for (mut map, number) in maps().filter(|map| map.is_unit).zip(0..) {
        let budget = Budget { expanded: (number % 2 == 0).then_some(number / 20), ..Budget::default() };
        let by_cost = distances(&mut map, 0, true, &budget, &mut Trace::default()).unwrap();
        let by_layers = distances(&mut map.stored::<DENSE>(), 0, true, &budget, &mut ()).unwrap();
        let counted = distances(&mut map.stored::<CODED>(), 0, false, &budget, &mut ()).unwrap();
        assert_eq!(by_layers.states, by_cost.states);
        for other in [by_layers, counted] {
            assert_eq!((other.layers, other.stop), (by_cost.layers.clone(), by_cost.stop.clone()));
            assert_eq!(other.counts.states, by_cost.counts.states);
        }
    }
}
