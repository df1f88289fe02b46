//! Rules in the form in which they run: from a key to words of output. The interpreter here runs any routine, and
//! machine code is made from the same.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::graph::{Condition, Evaluation, Graph, Kind, Node, Part, Range, Value};
use super::layout::Field;
use super::{Amount, Bail, Layout, Move, Obstacle, RuleSet, incremental};
use crate::term::Number;

/// What a routine appends to its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The key of each successor.
    Neighbours,
    /// For each successor its key, then a [`Trailer`].
    Steps,
    /// The same, with estimates where they follow cheaply from the one passed in.
    InformedSteps,
    /// One [`Trailer`], whose cost is the estimate.
    Estimate,
    /// One word if the state is a goal.
    GoalTest,
    /// One word if the state is unsafe.
    UnsafeTest,
}

impl Purpose {
    pub(crate) fn gives_moves(self) -> bool {
        !matches!(self, Self::Estimate | Self::GoalTest | Self::UnsafeTest)
    }
}

/// The words of a step that follow its key: flags, cost and estimate.
#[derive(Clone, Copy)]
pub(crate) struct Trailer(pub(crate) [u64; Trailer::WORDS]);

impl Trailer {
    pub(crate) const WORDS: usize = 3;
    const COST_IS_FLOAT: u64 = 1;
    const HAS_ESTIMATE: u64 = 2;

    #[inline]
    pub(crate) fn cost(self) -> Number {
        let [flags, cost, _] = self.0;
        (if flags & Self::COST_IS_FLOAT == 0 { Kind::Integer } else { Kind::Float }).read(cost as i64)
    }

    #[inline]
    pub(crate) fn estimate(self) -> Option<Number> {
        let [flags, _, estimate] = self.0;
        (flags & Self::HAS_ESTIMATE != 0).then_some(Number::Integer(estimate as i64))
    }

    fn words((kind, cost): Amount, estimate: Option<Value>) -> [Word; Self::WORDS] {
        let flags =
            u64::from(kind == Kind::Float) * Self::COST_IS_FLOAT + u64::from(estimate.is_some()) * Self::HAS_ESTIMATE;
        let word = |constant, value: Option<Value>| Word {
            constant,
            parts: value.map(|value| (value, 0)).into_iter().collect(),
        };
        [word(flags, None), word(0, Some(cost)), word(0, estimate)]
    }
}

/// The key and the trailer of each step in the output of a routine.
#[inline]
pub(crate) fn read_steps<const WORDS: usize>(mut output: &[u64]) -> impl Iterator<Item = ([u64; WORDS], Trailer)> {
    std::iter::from_fn(move || {
        let (&key, rest) = output.split_first_chunk()?;
        let (&trailer, rest) = rest.split_first_chunk()?;
        output = rest;
        Some((key, Trailer(trailer)))
    })
}

/// A word of output: the constant, and each value shifted left into its own bits.
#[derive(Clone, Default)]
pub(crate) struct Word {
    pub(crate) constant: u64,
    pub(crate) parts: Vec<(Value, u32)>,
}

/// What a rule appends to the output where its guard holds. Should it not fit there, the routine bails.
pub(crate) struct Record {
    pub(crate) guard: Condition,
    pub(crate) fits: Condition,
    pub(crate) words: Vec<Word>,
}

/// A function of the key of a state of one shape, and of that state's estimate.
pub(crate) struct Routine {
    pub(crate) graph: Graph,
    pub(crate) fields: Vec<Field>,
    pub(crate) key_words: usize,
    pub(crate) bails: Vec<Bail>,
    pub(crate) records: Vec<Record>,
    /// By their guards, the loops of those bails and records that are in one.
    pub(crate) loops: FxHashMap<Condition, Loop>,
}

/// A [`Node::Turn`], and how many turns there are: `count`, or `most` if that is less.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Loop {
    pub(crate) turn: Value,
    pub(crate) count: Value,
    pub(crate) most: i64,
}

/// How the moves are to be run.
#[derive(Clone, Copy)]
pub(crate) struct MoveOutput<'a> {
    pub(crate) purpose: Purpose,
    /// Whether the search takes every move to cost 1, so that any other must bail.
    pub(crate) is_unit: bool,
    /// For [`Purpose::InformedSteps`], the heuristic, in a graph that has grown from that of the moves.
    pub(crate) estimates: Option<&'a RuleSet<Amount>>,
}

impl Routine {
    fn new<E>(layout: &Layout, tag: usize, set: &RuleSet<E>, graph: &Graph) -> Self {
        let (fields, bails) = (layout.shape(tag).1.to_vec(), set.bails.clone());
        Self {
            graph: graph.clone(),
            fields,
            key_words: layout.words(),
            bails,
            records: Vec::new(),
            loops: FxHashMap::default(),
        }
    }

    pub(crate) fn of_moves(layout: &Layout, tag: usize, moves: &RuleSet<Move>, output: MoveOutput) -> Self {
        let mut routine = Self::new(layout, tag, moves, output.estimates.map_or(&moves.graph, |set| &set.graph));
        let total = output.estimates.and_then(incremental::total_estimate);
        for rule in &moves.rules {
            let effect = &rule.effect;
            if output.is_unit {
                routine.bail_unless_unit(rule.guard, effect.cost);
            }
            let mut words = vec![Word::default(); layout.words()];
            words[0].constant = effect.tag as u64;
            for (field, &code) in layout.shape(effect.tag).1.iter().zip(&effect.codes) {
                words[field.word].parts.push((code, field.shift));
            }
            if output.purpose != Purpose::Neighbours {
                let after = |total| incremental::estimate_after(&mut routine.graph, &moves.fields, total, rule);
                words.extend(Trailer::words(effect.cost, total.filter(|_| effect.tag == tag).and_then(after)));
            }
            routine.records.push(Record { guard: rule.guard, fits: effect.fits, words });
        }
        if routine.graph.may_loop() {
            let guards = routine.bails.iter().map(|bail| bail.guard).chain(moves.rules.iter().map(|rule| rule.guard));
            routine.loops = guards.filter_map(|guard| Some((guard, routine.loop_of(guard)?))).collect();
        }
        routine
    }

    fn loop_of(&self, guard: Condition) -> Option<Loop> {
        let turn = self.graph.turns([Part::Condition(guard)]).pop()?;
        let Node::Turn { count, .. } = *self.graph.node(turn) else { return None };
        Some(Loop { turn, count, most: self.graph.range(turn).high })
    }

    /// The words written if every record is, in every turn.
    pub(crate) fn most_words(&self) -> usize {
        let turns = |record: &Record| self.loops.get(&record.guard).map_or(1, |found| found.most as usize);
        self.records.iter().map(|record| record.words.len() * turns(record)).sum()
    }

    pub(crate) fn of_estimates(layout: &Layout, tag: usize, estimates: &RuleSet<Amount>) -> Self {
        Self::of_answers(layout, tag, estimates, |&estimate| Trailer::words(estimate, None).into())
    }

    pub(crate) fn of_test(layout: &Layout, tag: usize, test: &RuleSet<()>) -> Self {
        Self::of_answers(layout, tag, test, |()| vec![Word::default()])
    }

    fn of_answers<E>(layout: &Layout, tag: usize, set: &RuleSet<E>, words: impl Fn(&E) -> Vec<Word>) -> Self {
        let records = set.rules.iter().map(|rule| Record {
            guard: rule.guard,
            fits: Condition::TRUE,
            words: words(&rule.effect),
        });
        Self { records: records.collect(), ..Self::new(layout, tag, set, &set.graph) }
    }

    fn bail_unless_unit(&mut self, guard: Condition, (kind, cost): Amount) {
        let is_one = if kind == Kind::Integer { self.graph.inside(cost, Range::point(1)) } else { Condition::FALSE };
        let guard = self.graph.deny(guard, is_one);
        if guard != Condition::FALSE {
            self.bails.push(Bail { guard, obstacle: Obstacle::new("a move does not cost 1, as all before it did") });
        }
    }

    /// Why it bails, by the numbers that running it gives: its own bails, and then a record that does not fit.
    pub(crate) fn obstacles(&self) -> Vec<Obstacle> {
        self.bails.iter().map(|bail| bail.obstacle.clone()).chain([Obstacle::unpackable()]).collect()
    }

    /// Gives `write` each word of output, or stops with the number of one of the [`Routine::obstacles`].
    pub(crate) fn interpret(&self, key: &[u64], estimate: i64, write: &mut dyn FnMut(u64)) -> Result<(), usize> {
        thread_local!(static EVALUATION: RefCell<Evaluation> = RefCell::default());
        EVALUATION.with_borrow_mut(|state| {
            let graph = &self.graph;
            state.set_state(self.fields.iter().map(|field| field.code(key)));
            state.set_estimate(estimate);
            for (number, bail) in self.bails.iter().enumerate() {
                self.each_turn(
                    bail.guard,
                    state,
                    |state| if state.holds(graph, bail.guard) { Err(number) } else { Ok(()) },
                )?;
            }
            for run in self.records.chunk_by(|left, right| self.loops.get(&left.guard) == self.loops.get(&right.guard))
            {
                self.each_turn(run[0].guard, state, |state| {
                    run.iter().try_for_each(|record| self.write(record, state, write))
                })?;
            }
            Ok(())
        })
    }

    /// Does `work` once or, where `guard` is in a loop, in each turn.
    fn each_turn(
        &self,
        guard: Condition,
        state: &mut Evaluation,
        mut work: impl FnMut(&mut Evaluation) -> Result<(), usize>,
    ) -> Result<(), usize> {
        let Some(&Loop { count, most, .. }) = self.loops.get(&guard) else { return work(state) };
        (0..state.value(&self.graph, count).min(most)).try_for_each(|turn| {
            state.set_turn(turn);
            work(state)
        })
    }

    fn write(&self, record: &Record, state: &mut Evaluation, write: &mut dyn FnMut(u64)) -> Result<(), usize> {
        let graph = &self.graph;
        if !state.holds(graph, record.guard) {
            return Ok(());
        }
        if !state.holds(graph, record.fits) {
            return Err(self.bails.len());
        }
        for word in &record.words {
            let parts = word.parts.iter().map(|&(value, shift)| (state.value(graph, value) as u64) << shift);
            write(parts.fold(word.constant, |word, part| word | part));
        }
        Ok(())
    }
}
