//! Partial evaluation of Prolog, to the rule sets of a model.
//!
//! A query is run once, on a state whose shape is known and whose slots are not. Its answers come out as guarded
//! rules in Prolog's order. Where a state would raise an error, or needs what cannot be followed, it bails instead.

mod evaluate;
mod invariants;
mod rules;

use crate::engine::Program;
use crate::model::{Amount, Layout, Move, Obstacle, RuleSet};
use crate::term::Term;
use evaluate::Settings;
pub(crate) use evaluate::Tables;
use rules::Derivation;

/// Rules that unfold well need less work than this, so past it the next approach is tried before more work.
pub(crate) const FIRST_BUDGET: usize = 1_000_000;

/// A goal whose variable 0 is the state, and the variables that it gives a value.
pub(crate) struct Query {
    pub(crate) term: Term,
    pub(crate) outputs: Vec<u32>,
}

/// How cases are kept from multiplying. The rules that come of each are exact wherever they do not bail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Approach {
    /// Follows every case.
    Exhaustive,
    /// The same, with one symbol for lists of different lengths, which a state with collections always has.
    Merging,
    /// Bails for the cases that look rare.
    Speculative,
}

/// The program, and what unfolding it may spend. Work is counted in steps of some 100 ns.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) program: &'a Program,
    /// Its large predicates.
    pub(crate) tables: &'a Tables,
    /// Whether dynamic predicates will stay as they are.
    pub(crate) is_database_fixed: bool,
    /// Is told of the steps that come next. It may wait, and says whether to go on.
    pub(crate) proceed: &'a dyn Fn(usize) -> bool,
    /// The most steps for one rule set.
    pub(crate) budget: usize,
    /// In the order in which to try them.
    pub(crate) approaches: &'a [Approach],
}

/// Why there is no rule set.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(crate) obstacle: Obstacle,
    /// No smaller budget will do.
    pub(crate) least_budget: usize,
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, least_budget: usize::MAX }
    }
}

/// The moves of the states with this tag, less those for which `unsafe_test` holds. `query` gives the next state and,
/// unless it is 1, the cost. The layout gains the shapes that they lead to, and loses the invariants that they break.
pub(crate) fn moves(
    source: Source<'_>,
    query: &Query,
    unsafe_test: Option<&Query>,
    layout: &mut Layout,
    tag: usize,
) -> Result<RuleSet<Move>, Refusal> {
    by_some_approach(source, true, !layout.collections.is_empty(), |settings| {
        loop {
            let mut derivation = Derivation::new(source, layout, tag, settings);
            let rules = derivation.moves(query, unsafe_test, layout);
            let mut moves = derivation.finish(rules)?;
            if invariants::confirm(&mut moves, layout) {
                return Ok(moves);
            }
        }
    })
}

/// The first answer of a heuristic. Its graph grows from that of `moves`, so that the two can be combined.
pub(crate) fn estimates(
    source: Source<'_>,
    query: &Query,
    layout: &Layout,
    tag: usize,
    moves: Option<&RuleSet<Move>>,
) -> Result<RuleSet<Amount>, Refusal> {
    by_some_approach(source, false, !layout.collections.is_empty(), |settings| {
        let mut derivation = match moves {
            Some(moves) => Derivation::continuing(source, moves, tag, settings),
            None => Derivation::new(source, layout, tag, settings),
        };
        let rules = derivation.estimates(query, layout);
        derivation.finish(rules)
    })
}

/// Rules of which some fires wherever `query` succeeds.
pub(crate) fn test(source: Source<'_>, query: &Query, layout: &Layout, tag: usize) -> Result<RuleSet<()>, Refusal> {
    by_some_approach(source, false, !layout.collections.is_empty(), |settings| {
        let mut derivation = Derivation::new(source, layout, tag, settings);
        let rules = derivation.test(query, layout);
        derivation.finish(rules)
    })
}

/// Tries each approach briefly, and then each at length. The first refusal is the one that names the cause best.
fn by_some_approach<T>(
    source: Source<'_>,
    is_moves: bool,
    has_collections: bool,
    mut attempt: impl FnMut(Settings) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let (brief, long) = (source.budget.min(FIRST_BUDGET), source.budget / source.approaches.len().min(2));
    let briefly = source.approaches.iter().map(|&approach| (approach, brief));
    let at_length = source.approaches.iter().rev().map(|&approach| (approach, long)).filter(|_| long > brief);
    let mut attempts: Vec<(Approach, usize)> = briefly.chain(at_length).collect();
    if has_collections {
        // These make many small rules, which take longer though nothing is wrong. Past that, more time seldom helps.
        attempts.truncate(source.approaches.len());
        if source.budget >= FIRST_BUDGET {
            attempts[0].1 = if is_moves { 4 } else { 2 } * FIRST_BUDGET;
        }
        attempts.dedup_by(|later, _| later.0 == Approach::Merging);
    }
    let mut first_refusal = None;
    for (approach, budget) in attempts {
        match attempt(approach.settings(budget, is_moves)) {
            Ok(rules) => return Ok(rules),
            Err(refusal) => drop(first_refusal.get_or_insert(refusal)),
        }
        if !(source.proceed)(0) {
            break;
        }
    }
    Err(first_refusal.expect("there is an approach"))
}

impl Approach {
    fn settings(self, budget: usize, is_moves: bool) -> Settings {
        let is_exhaustive = self != Self::Speculative;
        Settings {
            budget,
            most_filtering: if is_exhaustive { 150_000 } else { 0 },
            fuel: if is_exhaustive { 64 } else { 8 },
            keeps_places_apart: is_exhaustive && is_moves,
            merges_lists: self == Self::Merging,
            summarises_tests: !is_exhaustive,
            trusts_samples: !is_exhaustive && is_moves,
            expects_first_answers: !is_exhaustive && !is_moves,
        }
    }
}
