//! From a closed model to the first draft of its plain form, in which a cell is a slot and a content a code.
//! A slot that holds a set is a cell for each bit: its own for the lowest, and the others after all the slots.

use super::cases::{self, Case, Form, Output, Sets};
use super::draft::{Label, MOST_CASES};
use super::{Change, Contents, Draft, MOST_CELLS, MOST_CONTENTS, Region, Rule, Unfit};
use crate::model::graph::{Graph, Kind};
use crate::model::layout::WIDEST;
use crate::model::layout::collections::{Collection, Encoding};
use crate::model::{Layout, Model, Move, RuleSet};

/// The dearest move. Sums along any path that a search can hold then fit a word.
const MOST_COST: i64 = 1 << 24;
/// What splitting may spend: a few tenths of a second.
const WORK: usize = 4_000_000;

/// Where a path may end.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    States(&'a [[u64; WIDEST]]),
    Test(&'a RuleSet<()>),
}

/// The slots of a model with one shape. Those of a marker say nothing that the others do not, and always hold 0.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a>(pub(crate) &'a Layout);

impl<'a> Slots<'a> {
    /// Refuses a layout that no puzzle has room for.
    pub(crate) fn check(self) -> Result<(), Unfit> {
        let sizes = self.sizes();
        match self.0.shape_count() {
            2.. => Err(Unfit::SeveralShapes),
            _ if sizes.len() > MOST_CELLS || sizes.iter().any(|&size| size > MOST_CONTENTS) => Err(Unfit::ManyValues),
            _ => Ok(()),
        }
    }

    /// The moves of `model`, which is closed and has this layout, with the goals, for states like `start`.
    pub(crate) fn draft(self, model: &Model, start: &[u64], target: Target) -> Result<Draft, Unfit> {
        self.check()?;
        let (moves, sizes, start, mut work) = (&model.moves[0], self.sizes(), self.cells(start), WORK);
        let (regions, sets) = (self.regions(moves, &start)?, self.sets());
        let mut rules = Vec::new();
        for rule in &moves.rules {
            let Move { codes, cost: (Kind::Integer, cost), .. } = &rule.effect else { return Err(Unfit::Costs) };
            let mut results: Vec<Output> = codes.iter().map(|&code| (code, None)).collect();
            results.resize(sizes.len() + 1, (*cost, None));
            for (&slot, bits) in &sets {
                bits.iter().enumerate().for_each(|(place, &cell)| results[cell] = (codes[slot], Some(place)));
            }
            let question = (rule.guard, Some(*cost), &results[..]);
            for case in cases::split(&moves.graph, question, &regions, (&self.0.distinct, &sets), &mut work)? {
                rules.push(self.rule(&case, &sizes)?);
            }
            if rules.len() > MOST_CASES {
                return Err(Unfit::ManyCases);
            }
        }
        let goals = match target {
            Target::States(goals) => {
                goals.iter().map(|goal| self.cells(goal).into_iter().map(Contents::just).collect()).collect()
            }
            Target::Test(test) => self.goals(test, &regions).map_err(|_| Unfit::GoalTest)?,
        };
        Ok(Draft { labels: self.labels(&sizes), rules, goals, start })
    }

    fn labels(self, sizes: &[usize]) -> Vec<Vec<Label>> {
        // That a member is in a set must not look like the number 1 in some other slot.
        let mut labels = vec![vec![vec![i64::MIN], vec![i64::MIN + 1]]; sizes.len()];
        let bits: Vec<usize> = self.slots_of_sets().collect();
        for (slot, field) in self.0.shape(0).1.iter().enumerate().filter(|(slot, _)| !bits.contains(slot)) {
            labels[slot] = (0..sizes[slot] as i64).map(|code| vec![self.0.domain(field).word(code)]).collect();
        }
        labels
    }

    /// Each collection with the slots of its encoding.
    fn collections(self) -> Vec<(&'a Collection, Vec<usize>)> {
        let (collections, slots) = (&self.0.collections, Vec::from_iter(0..self.0.shape(0).1.len()));
        let own = collections.all.iter().zip(collections.split(&slots).1);
        own.map(|(collection, slots)| (collection, collection.split_flag(slots).0.to_vec())).collect()
    }

    /// Those that hold some bits of a set, unless an invariant speaks of their codes.
    fn slots_of_sets(self) -> impl Iterator<Item = usize> {
        let is_set = |(collection, _): &(&Collection, _)| matches!(collection.encoding, Encoding::Bits { .. });
        self.collections().into_iter().filter(is_set).flat_map(|(_, slots)| slots).filter(move |&slot| {
            self.0.shape(0).1[slot].bits > 0
                && !self.is_mark(slot)
                && !self.0.distinct.iter().any(|group| group.contains(&slot))
        })
    }

    fn sets(self) -> Sets {
        if self.0.collections.is_empty() {
            return Sets::new();
        }
        let fields = self.0.shape(0).1;
        let mut later = fields.len()..;
        let cells =
            |slot: usize| (slot, [slot].into_iter().chain((&mut later).take(fields[slot].bits as usize - 1)).collect());
        self.slots_of_sets().filter(|&slot| fields[slot].bits > 1).map(cells).collect()
    }

    pub(crate) fn cells(self, key: &[u64]) -> Vec<u8> {
        let fields = self.0.shape(0).1;
        let content = |slot: usize| if self.is_mark(slot) { 0 } else { fields[slot].code(key) as u8 };
        let mut cells: Vec<u8> = (0..fields.len()).map(content).collect();
        for (slot, bits) in self.sets() {
            cells[slot] &= 1;
            cells.extend((1..bits.len()).map(|place| (fields[slot].code(key) >> place & 1) as u8));
        }
        cells
    }

    /// The inverse of [`Slots::cells`].
    pub(crate) fn key<const WORDS: usize>(self, cells: &[u8]) -> [u64; WORDS] {
        let mut codes: Vec<i64> = cells.iter().map(|&content| content.into()).collect();
        for (slot, bits) in self.sets() {
            codes[slot] = bits.iter().rfold(0, |code, &cell| code << 1 | i64::from(cells[cell]));
        }
        if let Some(marker) = &self.0.marker
            && let Some((marks, _)) = marker.places.iter().find(|(_, place)| codes[**place] == marker.code)
        {
            marker.slots.iter().zip(marks).for_each(|(&slot, &mark)| codes[slot] = mark);
        }
        self.0.key(0, &codes)
    }

    fn sizes(self) -> Vec<usize> {
        let size = |field| usize::try_from(self.0.domain(field).codes().size()).unwrap_or(usize::MAX);
        let mut sizes: Vec<usize> = self.0.shape(0).1.iter().map(size).collect();
        for (slot, bits) in self.sets() {
            sizes[slot] = 2;
            sizes.extend(vec![2; bits.len() - 1]);
        }
        sizes
    }

    fn is_mark(self, slot: usize) -> bool {
        self.0.marker.as_ref().is_some_and(|marker| marker.slots.contains(&slot))
    }

    /// Regions that cover the states which agree with `start` in the slots that no move changes.
    fn regions(self, moves: &RuleSet<Move>, start: &[u8]) -> Result<Vec<Region>, Unfit> {
        let is_kept = |slot: usize| moves.rules.iter().all(|rule| rule.effect.codes[slot] == moves.fields[slot]);
        let (mut whole, sets): (Region, _) = (self.sizes().into_iter().map(Contents::all).collect(), self.sets());
        for slot in (0..moves.fields.len()).filter(|&slot| is_kept(slot) && !self.is_mark(slot)) {
            for &cell in sets.get(&slot).into_iter().flatten().chain([&slot]) {
                whole[cell] = Contents::just(start[cell]);
            }
        }
        let Some(marker) = &self.0.marker else { return Ok(vec![whole]) };
        // The marks can be left out only if they follow from the place.
        if marker.places.values().map(|&place| place as u8).collect::<Contents>().len() < marker.places.len() {
            return Err(Unfit::ManyCases);
        }
        let marked = |(marks, &place): (&Vec<i64>, &usize)| {
            let mut region = whole.clone();
            for (&slot, &code) in marker.slots.iter().zip(marks).chain([(&place, &marker.code)]) {
                region[slot] = region[slot].and(Contents::just(code as u8));
            }
            region
        };
        Ok(marker.places.iter().map(marked).collect())
    }

    /// The region of a case, without the tests that follow from slots being distinct.
    fn guard(self, case: &Case, sizes: &[usize]) -> Region {
        let mut guard = case.region.clone();
        for group in &self.0.distinct {
            let (pinned, open): (Vec<usize>, Vec<usize>) =
                group.iter().partition(|&&slot| case.narrowed[slot].len() == 1);
            let taken = pinned.iter().fold(Contents::default(), |taken, &slot| taken.or(case.narrowed[slot]));
            pinned.iter().for_each(|&slot| guard[slot] = case.narrowed[slot]);
            open.iter().for_each(|&slot| guard[slot] = guard[slot].or(taken.and(Contents::all(sizes[slot]))));
        }
        (0..sizes.len()).filter(|&slot| self.is_mark(slot)).for_each(|slot| guard[slot] = Contents::all(sizes[slot]));
        guard
    }

    /// The results of `case` are the next codes and then the cost.
    fn rule(self, case: &Case, sizes: &[usize]) -> Result<Rule, Unfit> {
        let cost = Some(case.forms[sizes.len()].at(0)).filter(|cost| (0..=MOST_COST).contains(cost));
        let mut rule =
            Rule { guard: self.guard(case, sizes), changes: Vec::new(), cost: cost.ok_or(Unfit::Costs)? as u32 };
        for (to, form) in case.forms[..sizes.len()].iter().enumerate().filter(|&(to, _)| !self.is_mark(to)) {
            let from = match *form {
                Form::Of(slot, _) => slot,
                _ => case.copies[to].filter(|&slot| !self.is_mark(slot)).unwrap_or(to),
            };
            let allowed = case.narrowed[from];
            if from == to && allowed.iter().all(|code| form.at(code) == i64::from(code)) {
                continue;
            }
            if !allowed.iter().all(|code| (0..sizes[to] as i64).contains(&form.at(code))) {
                return Err(Unfit::ManyValues);
            }
            (rule.guard[from], rule.guard[to]) = (allowed, case.narrowed[to]);
            rule.changes.push(Change::new(from, to, allowed, sizes[from], |code| form.at(code) as u8));
        }
        Ok(rule)
    }

    fn goals(self, test: &RuleSet<()>, regions: &[Region]) -> Result<Vec<Region>, Unfit> {
        let (graph, sizes, mut work): (&Graph, _, _) = (&test.graph, self.sizes(), WORK / 4);
        let sets = self.sets();
        let mut split = |guard| cases::split(graph, (guard, None, &[]), regions, (&self.0.distinct, &sets), &mut work);
        for bail in &test.bails {
            split(bail.guard)?.is_empty().then_some(()).ok_or(Unfit::GoalTest)?;
        }
        let mut goals = Vec::new();
        for rule in &test.rules {
            goals.extend(split(rule.guard)?.iter().map(|case| self.guard(case, &sizes)));
        }
        goals.iter_mut().for_each(|goal| self.pad(goal));
        goals.retain(|goal| !goal.iter().any(|allowed| allowed.is_empty()));
        Ok(goals)
    }

    /// Beyond the length of a list its slots hold zeros. No test reads them, but a goal that left them open would be
    /// too many states to search backwards from.
    fn pad(self, region: &mut Region) {
        for (collection, slots) in self.collections() {
            let Encoding::Rows { .. } = collection.encoding else { continue };
            for row in collection.by_list(&slots) {
                let longest = region[row[0]].iter().last().map_or(0, usize::from);
                row[1 + longest..].iter().for_each(|&slot| region[slot] = region[slot].and(Contents::just(0)));
            }
        }
    }
}
