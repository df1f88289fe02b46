//! Abstractions: the puzzle as it looks when all but a few pieces, the *pattern*, are forgotten.
//!
//! Every real move is a move of the abstraction, so its distances never overestimate. They may be added over patterns
//! with no piece in common if each move's cost is shared out among the pieces that it changes: a slide is charged to
//! the one tile that slides, and a turn of four counters a quarter to each.
//!
//! An abstract state is a number with a digit for each piece. What a rule makes of each digit does not depend on the
//! others, so one word for each digit, added up, gives the state before the rule, its cost and whether it applies.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::pieces::Pieces;
use super::puzzle::{Change, Rule};

/// In a sum of terms, the state is below this bit and the cost from it.
pub(crate) const COST_SHIFT: u32 = 32;
/// A sum of terms is at least this where the rule does not apply.
pub(crate) const BARRED: u64 = 1 << 52;
/// Rules are taken this many at a time.
pub(crate) const RULES_IN_A_ROW: usize = 4;
/// The most that a table charges for one move, so that a byte holds useful distances.
const DEAREST: u64 = 32;
/// The finest division of a cost.
const MOST_SHARES: u64 = 12;

/// Who pays for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Every table pays in full, and the largest distance is taken.
    Whole,
    /// The pieces that it changes, in equal parts.
    Even,
    /// The piece in the one of its cells that most rules change.
    Busiest,
}

/// What tables charge for each rule, in units of `down / up` of the real costs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Charges {
    pub(crate) is_additive: bool,
    pub(crate) up: u64,
    pub(crate) down: u64,
    /// By rule, the charge and the cells whose pieces each pay it. Where tables are not added, the table pays it.
    by_rule: Vec<(u64, Vec<usize>)>,
}

impl Charges {
    pub(crate) fn new(pieces: &Pieces, sharing: Sharing) -> Self {
        let rules = &pieces.puzzle.rules;
        let mut traffic = vec![0; pieces.puzzle.sizes.len()];
        rules.iter().flat_map(|rule| &rule.changes).for_each(|change| traffic[change.from] += 1);
        let payers = |rule: &Rule| -> Vec<usize> {
            let can_pay = |change: &&Change| {
                let mut owners =
                    rule.guard[change.from].iter().filter_map(|content| pieces.owner((change.from, content)));
                owners.any(|(piece, _)| Some(piece) != pieces.mover)
            };
            let cells = rule.changes.iter().filter(can_pay).map(|change| change.from);
            match sharing {
                Sharing::Whole => Vec::new(),
                Sharing::Even => cells.collect(),
                Sharing::Busiest => cells.max_by_key(|&cell| traffic[cell]).into_iter().collect(),
            }
        };
        let payers: Vec<Vec<usize>> = rules.iter().map(payers).collect();
        let parts = |cells: &Vec<usize>| cells.len().max(1) as u64;
        let common =
            payers.iter().map(parts).fold(1, |common, parts| (common / gcd(common, parts) * parts).min(1 << 20));
        let up = if common <= MOST_SHARES {
            common
        } else {
            payers.iter().map(parts).fold(MOST_SHARES, u64::max).min(DEAREST)
        };
        let costs = || rules.iter().map(|rule| u64::from(rule.cost));
        let down = costs().fold(0, gcd).max((costs().max().unwrap_or(1) * up).div_ceil(DEAREST)).max(1);
        let by_rule = costs().zip(payers).map(|(cost, cells)| (cost * up / (down * parts(&cells)), cells)).collect();
        Self { is_additive: sharing != Sharing::Whole, up, down, by_rule }
    }

    /// The least real cost of a path for which tables charge `sum`.
    pub(crate) fn worth(&self, sum: u64) -> u64 {
        (sum * self.down).div_ceil(self.up)
    }
}

fn gcd(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { gcd(second, first % second) }
}

/// The rules that end with the mover at one value, run backwards.
pub(crate) struct Fan {
    /// For each row of rules: a term that is always added, and then one for each value of each piece of the pattern.
    pub(crate) terms: Vec<[u64; RULES_IN_A_ROW]>,
}

/// The lowest digit of a state is the mover's, which is in every abstraction. The pattern's follow.
pub(crate) struct Abstraction<'a> {
    pieces: &'a Pieces,
    pattern: &'a [usize],
    /// The values of each piece of the pattern.
    pub(crate) radices: Vec<usize>,
    /// The terms in a row of a fan.
    pub(crate) row_length: usize,
    /// By the mover's value. With no mover there is one.
    pub(crate) fans: Vec<Fan>,
}

impl<'a> Abstraction<'a> {
    /// `reversed` are the rules run backwards. The states must number less than 2^32.
    pub(crate) fn new(pieces: &'a Pieces, reversed: &[Rule], charges: &Charges, pattern: &'a [usize]) -> Self {
        let radices: Vec<usize> = pattern.iter().map(|&piece| pieces.values[piece].len()).collect();
        let mover_values = pieces.mover.map_or(1, |mover| pieces.values[mover].len());
        let mut columns = vec![IndexSet::<Vec<u64>, FxBuildHasher>::default(); mover_values];
        for (rule, (charge, payers)) in reversed.iter().zip(&charges.by_rule) {
            let mover_step = |after: usize| pieces.mover.map_or(Some(0), |mover| pieces.step(rule, mover, after));
            let mut column = vec![if charges.is_additive { 0 } else { charge << COST_SHIFT }];
            let (mut stride, mut is_idle) = (mover_values, true);
            for (&piece, &radix) in pattern.iter().zip(&radices) {
                column.extend((0..radix).map(|after| {
                    let Some(before) = pieces.step(rule, piece, after) else { return BARRED };
                    is_idle &= before == after;
                    let pays = payers.contains(&pieces.values[piece][before].0);
                    (before * stride) as u64 + if pays { charge << COST_SHIFT } else { 0 }
                }));
                stride *= radix;
            }
            for (after, before) in (0..mover_values).filter_map(|after| Some((after, mover_step(after)?))) {
                if !is_idle || before != after {
                    columns[after].insert([&[column[0] + before as u64], &column[1..]].concat());
                }
            }
        }
        let length = 1 + radices.iter().sum::<usize>();
        let fan = |columns: IndexSet<Vec<u64>, FxBuildHasher>| {
            let padding = |term: usize| if term == 0 { BARRED } else { 0 };
            let row = |first: usize, term: usize| {
                std::array::from_fn(|rule| columns.get_index(first + rule).map_or(padding(term), |column| column[term]))
            };
            let firsts = (0..columns.len()).step_by(RULES_IN_A_ROW);
            Fan {
                terms: firsts
                    .flat_map(|first| (0..length).map(move |term| (first, term)))
                    .map(|(first, term)| row(first, term))
                    .collect(),
            }
        };
        Self { pieces, pattern, radices, row_length: length, fans: columns.into_iter().map(fan).collect() }
    }

    /// How many numbers there are for states, of which those with two pieces in one cell go unused.
    pub(crate) fn size(&self) -> usize {
        self.fans.len() * self.radices.iter().product::<usize>()
    }

    /// Gives `visit` every abstract goal, perhaps more than once.
    pub(crate) fn each_goal<E>(&self, mut visit: impl FnMut(usize) -> Result<(), E>) -> Result<(), E> {
        let digits: Vec<usize> = self.pieces.mover.iter().chain(self.pattern).copied().collect();
        let choices =
            |goal| digits.iter().map(|&piece| (piece, self.pieces.values_in(goal, piece))).collect::<Vec<_>>();
        let cases: IndexSet<_, FxBuildHasher> = self.pieces.puzzle.goals.iter().map(choices).collect();
        cases.iter().try_for_each(|case| self.place(case, 0, &mut Vec::new(), &mut visit))
    }

    /// Places the pieces of `choices`, the highest digit first, in cells that are not `taken`.
    fn place<E>(
        &self,
        choices: &[(usize, Vec<usize>)],
        high_digits: usize,
        taken: &mut Vec<usize>,
        visit: &mut impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(((piece, values), lower)) = choices.split_last() else { return visit(high_digits) };
        let facts = &self.pieces.values[*piece];
        for &value in values {
            if !taken.contains(&facts[value].0) {
                taken.push(facts[value].0);
                self.place(lower, high_digits * facts.len() + value, taken, visit)?;
                taken.pop();
            }
        }
        Ok(())
    }
}
