//! Every strategy stops at every limit, and says what it knows.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::{Map, found};
use crate::search::{Budget, Ending, Limit, Space, Step, StepOf, Strategy, find_path};

const STRATEGIES: [Strategy; 4] = [Strategy::BestFirst, Strategy::Ida, Strategy::Greedy, Strategy::DepthFirst];

/// An endless space without a goal, whose calls fail once `fuel` has run out.
struct Endless {
    cost: u32,
    fuel: u64,
    error: Option<Limit>,
}

impl Endless {
    fn new(cost: u32) -> Self {
        Self { cost, fuel: u64::MAX, error: None }
    }
}

impl Space for Endless {
    type State = u64;
    type Action = ();
    type Cost = u32;
    type Error = Option<Limit>;

    fn steps(&mut self, state: &u64, _: Option<u32>, steps: &mut Vec<StepOf<Self>>) -> Result<(), Self::Error> {
        let mut states = Vec::new();
        self.neighbours(state, &mut states)?;
        steps.extend(states.into_iter().map(|state| Step { state, action: (), cost: self.cost, estimate: None }));
        Ok(())
    }

    fn neighbours(&mut self, state: &u64, states: &mut Vec<u64>) -> Result<(), Self::Error> {
        self.fuel = self.fuel.checked_sub(1).ok_or(self.error)?;
        states.extend([1, 2].map(|turn| state.wrapping_mul(3).wrapping_add(turn)));
        Ok(())
    }

    fn estimate(&mut self, _: &u64) -> Result<u32, Self::Error> {
        Ok(0)
    }

    fn is_goal(&mut self, _: &u64) -> Result<bool, Self::Error> {
        Ok(false)
    }

    fn unit_move(&self) -> Option<((), u32)> {
        (self.cost == 1).then_some(((), 1))
    }

    fn is_blind(&self) -> bool {
        true
    }

    fn limit_behind(error: &Self::Error) -> Option<Limit> {
        *error
    }
}

#[test]
fn each_limit_is_named() {
    let budgets = [
        (Limit::Expanded, Budget { expanded: Some(1000), ..Budget::default() }),
        (Limit::Memory, Budget { memory: Some(1 << 20), ..Budget::default() }),
        (Limit::Time, Budget { deadline: Some(Instant::now()), ..Budget::default() }),
        (Limit::Interrupt, Budget { interrupt: Some(Arc::new(AtomicBool::new(true))), ..Budget::default() }),
    ];
    for (limit, budget) in budgets {
        for (strategy, cost) in STRATEGIES.into_iter().flat_map(|strategy| [0, 1, 2].map(|cost| (strategy, cost))) {
            let report = find_path(&mut Endless::new(cost), 0, strategy, &budget, &mut ()).unwrap();
            let Ending::Stopped(stop) = report.ending else { panic!("{strategy:?} passed {limit:?}") };
            assert_eq!((stop.limit, stop.lower_bound.is_some()), (limit, strategy.is_shortest()));
            assert!(budget.expanded.is_none_or(|most| report.counts.expanded == most));
            assert!(budget.memory.is_none_or(|most| (most / 4..=most).contains(&report.counts.memory)));
        }
    }
}

#[test]
fn a_cost_that_overflows_stops_the_search() {
    for strategy in STRATEGIES {
        let report = find_path(&mut Endless::new(u32::MAX / 3), 0, strategy, &Budget::default(), &mut ()).unwrap();
        assert!(matches!(report.ending, Ending::Stopped(stop) if stop.limit == Limit::CostOverflow));
    }
}

#[test]
fn a_limit_inside_the_space_is_a_stop_and_any_other_error_is_passed_on() {
    for strategy in STRATEGIES {
        let search =
            |error| find_path(&mut Endless { cost: 1, fuel: 9, error }, 0, strategy, &Budget::default(), &mut ());
        assert_eq!(search(None), Err(None));
        assert!(
            matches!(search(Some(Limit::Time)).unwrap().ending, Ending::Stopped(stop) if stop.limit == Limit::Time)
        );
    }
}

#[test]
fn the_lower_bound_rises_and_never_passes_the_answer() {
    for seed in 0..200 {
        let mut map = Map::random(seed, 30, seed % 2 == 0, [0, 9, 9][seed as usize % 3]).admissible();
        for strategy in [Strategy::BestFirst, Strategy::Ida] {
            let whole = map.search(strategy, &Budget::default());
            let needed = whole.counts.expanded;
            assert_eq!(map.search(strategy, &Budget { expanded: Some(needed), ..Budget::default() }), whole);
            let Some(path) = found(whole.ending) else { continue };
            let bounds = (0..needed).map(|most| {
                match map.search(strategy, &Budget { expanded: Some(most), ..Budget::default() }).ending {
                    Ending::Stopped(stop) => stop.lower_bound.unwrap(),
                    _ => panic!("{most} expansions of {needed} were enough"),
                }
            });
            assert!(bounds.chain([path.cost]).is_sorted());
        }
    }
}
