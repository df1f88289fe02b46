//! A* on the plain form, for puzzles in which many paths lead to each state.

use std::convert::Infallible;

use super::packing::{Key, PackedRules, by_width};
use super::{DEAD_END, Exhausted, Hint, Pace, Packing, Verdict};
use crate::analysis::puzzle::Puzzle;
use crate::search::best_first::{BestFirst, Order};
use crate::search::run::{Halt, Run};
use crate::search::{Budget, Limit, Space, Step, StepOf};

/// The work of generating, estimating and queueing a state.
const WORK_OF_A_STATE: u64 = 12;

/// What one run has shown, however it ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    pub(crate) lower_bound: u64,
    pub(crate) work: u64,
    pub(crate) states: u64,
}

/// Searches afresh, until its work passes `allowance`.
pub(crate) fn best_first(
    (puzzle, packing): (&Puzzle, &Packing),
    start: &[u8],
    estimate: Hint,
    allowance: u64,
    pace: &mut Pace,
) -> (Result<Verdict, Limit>, Findings) {
    by_width!(packing, search(puzzle, packing, start, estimate, allowance, pace))
}

fn search<const WORDS: usize>(
    puzzle: &Puzzle,
    packing: &Packing,
    start: &[u8],
    estimate: Hint,
    allowance: u64,
    pace: &mut Pace,
) -> (Result<Verdict, Limit>, Findings) {
    let rules = PackedRules::<WORDS>::new(packing, &puzzle.sizes, &puzzle.rules);
    let mut space = PlainSpace { puzzle, packing, rules, estimate, cells: Vec::new(), generated: 0 };
    let (start, budget) = (packing.pack(start), Budget { memory: Some(pace.control.room()), ..Budget::default() });
    let mut observer = ();
    let mut run = Run::new(&mut space, &start, &budget, &mut observer);
    let (mut expanded, mut stride) = (0, 0);
    let search = || {
        let mut search = BestFirst::new(&mut run, &start.into(), Order::Total)?;
        while let Some(best) = search.next(&mut run).filter(|best| best.estimate < DEAD_END) {
            if best.estimate == 0 && run.is_goal(&search.node(&best).state)? {
                return Ok(Verdict::Cheapest(
                    search.tree.path_to(best.node).actions.into_iter().map(usize::from).collect(),
                ));
            }
            if run.space.generated * WORK_OF_A_STATE >= allowance {
                return Ok(Verdict::Paused);
            }
            if expanded == stride {
                stride = pace.spend(std::mem::take(&mut expanded))?;
            }
            expanded += 1;
            search.expand(&mut run, &best, |_, _, _| Ok(()))?;
        }
        Ok(Verdict::NoPath(Exhausted::LiveStates))
    };
    let verdict = { search }().map_err(|Halt::Limit(limit): Halt<Infallible>| limit);
    pace.settle(expanded);
    // The run had its own meter, and the peak is told to the search's.
    drop(pace.control.claim(run.meter.peak));
    let lower_bound = run.lower_bound.filter(|&bound| bound < DEAD_END).unwrap_or(0);
    (verdict, Findings { lower_bound, work: run.space.generated * WORK_OF_A_STATE, states: run.states as u64 })
}

struct PlainSpace<'a, 'h, const WORDS: usize> {
    puzzle: &'a Puzzle,
    packing: &'a Packing,
    rules: PackedRules<WORDS>,
    estimate: Hint<'h>,
    cells: Vec<u8>,
    generated: u64,
}

impl<const WORDS: usize> Space for PlainSpace<'_, '_, WORDS> {
    type State = Key<WORDS>;
    type Action = u16;
    type Cost = u64;
    type Error = Infallible;

    fn steps(&mut self, key: &Key<WORDS>, _: Option<u64>, steps: &mut Vec<StepOf<Self>>) -> Result<(), Infallible> {
        self.rules.each_step(key, |rule, state| {
            self.generated += 1;
            steps.push(Step { state, action: rule as u16, cost: self.puzzle.rules[rule].cost.into(), estimate: None });
        });
        Ok(())
    }

    fn neighbours(&mut self, key: &Key<WORDS>, states: &mut Vec<Key<WORDS>>) -> Result<(), Infallible> {
        self.rules.each_step(key, |_, state| states.push(state));
        Ok(())
    }

    /// A goal gets 0, whatever a hint says of it.
    fn estimate(&mut self, key: &Key<WORDS>) -> Result<u64, Infallible> {
        Ok(if self.is_goal(key)? { 0 } else { (self.estimate)(&self.cells) })
    }

    fn is_goal(&mut self, key: &Key<WORDS>) -> Result<bool, Infallible> {
        self.packing.unpack(key, &mut self.cells);
        Ok(self.puzzle.is_goal(&self.cells))
    }

    fn unit_move(&self) -> Option<(u16, u64)> {
        None
    }

    fn is_blind(&self) -> bool {
        false
    }

    fn code(key: &Key<WORDS>) -> Option<u64> {
        (WORDS <= 2).then(|| key.iter().fold(0, |code, &word| code << 32 | u64::from(word)))
    }
}
