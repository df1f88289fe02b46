//! From a closed model to the first draft of its plain form, in which a cell is a slot and a content a code.

use super::cases::{self, Case, Form};
use super::draft::MOST_CASES;
use super::{Change, Contents, Draft, MOST_CELLS, MOST_CONTENTS, Region, Rule, Unfit};
use crate::model::graph::{Graph, Kind};
use crate::model::layout::WIDEST;
use crate::model::{Layout, Model, Move, RuleSet};

/// The dearest move. Sums along any path that a search can hold then fit a word.
const MOST_COST: i64 = 1 << 24;
/// What splitting may spend: about a tenth of a second.
const WORK: usize = 2_000_000;

/// Where a path may end.
#[derive(Clone, Copy)]
pub(crate) enum Target<'a> {
    States(&'a [[u64; WIDEST]]),
    Test(&'a RuleSet<()>),
}

/// The slots of a model with one shape. Those of a marker say nothing that the others do not, and always hold 0.
#[derive(Clone, Copy)]
pub(crate) struct Slots<'a>(pub(crate) &'a Layout);

impl Slots<'_> {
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
        let regions = self.regions(moves, &start)?;
        let mut rules = Vec::new();
        for rule in &moves.rules {
            let Move { codes, cost: (Kind::Integer, cost), .. } = &rule.effect else { return Err(Unfit::Costs) };
            let results = [&codes[..], &[*cost]].concat();
            let question = (rule.guard, Some(*cost), &results[..]);
            for case in cases::split(&moves.graph, question, regions.clone(), &self.0.distinct, &mut work)? {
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
        let labels = self
            .0
            .shape(0)
            .1
            .iter()
            .zip(&sizes)
            .map(|(field, &size)| (0..size as i64).map(|code| vec![self.0.domain(field).word(code)]).collect());
        Ok(Draft { labels: labels.collect(), rules, goals, start })
    }

    pub(crate) fn cells(self, key: &[u64]) -> Vec<u8> {
        let fields = self.0.shape(0).1.iter().enumerate();
        fields.map(|(slot, field)| if self.is_mark(slot) { 0 } else { field.code(key) as u8 }).collect()
    }

    /// The inverse of [`Slots::cells`].
    pub(crate) fn key<const WORDS: usize>(self, cells: &[u8]) -> [u64; WORDS] {
        let mut codes: Vec<i64> = cells.iter().map(|&content| content.into()).collect();
        if let Some(marker) = &self.0.marker
            && let Some((marks, _)) = marker.places.iter().find(|(_, place)| codes[**place] == marker.code)
        {
            marker.slots.iter().zip(marks).for_each(|(&slot, &mark)| codes[slot] = mark);
        }
        self.0.key(0, &codes)
    }

    fn sizes(self) -> Vec<usize> {
        let size = |field| usize::try_from(self.0.domain(field).codes().size()).unwrap_or(usize::MAX);
        self.0.shape(0).1.iter().map(size).collect()
    }

    fn is_mark(self, slot: usize) -> bool {
        self.0.marker.as_ref().is_some_and(|marker| marker.slots.contains(&slot))
    }

    /// Regions that cover the states which agree with `start` in the slots that no move changes.
    fn regions(self, moves: &RuleSet<Move>, start: &[u8]) -> Result<Vec<Region>, Unfit> {
        let is_kept = |slot: usize| moves.rules.iter().all(|rule| rule.effect.codes[slot] == moves.fields[slot]);
        let codes = |(slot, size)| {
            if is_kept(slot) && !self.is_mark(slot) { Contents::just(start[slot]) } else { Contents::all(size) }
        };
        let whole: Region = self.sizes().into_iter().enumerate().map(codes).collect();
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
        let mut split = |guard| cases::split(graph, (guard, None, &[]), regions.to_vec(), &self.0.distinct, &mut work);
        for bail in &test.bails {
            split(bail.guard)?.is_empty().then_some(()).ok_or(Unfit::GoalTest)?;
        }
        let mut goals = Vec::new();
        for rule in &test.rules {
            goals.extend(split(rule.guard)?.iter().map(|case| self.guard(case, &sizes)));
        }
        Ok(goals)
    }
}
