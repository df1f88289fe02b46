//! What each kind of function writes, as words made from the normal form.

use super::rules::{Derivation, RuleSet};
use super::{Layout, Obstacle};
use crate::jit::{Record, Word};
use crate::model::graph::{Condition, Kind, Value};
use crate::term::Number;

/// What a function appends to its output.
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

    fn words((kind, cost): (Kind, Value), estimate: Option<Value>) -> [Word; Self::WORDS] {
        let flags =
            u64::from(kind == Kind::Float) * Self::COST_IS_FLOAT + u64::from(estimate.is_some()) * Self::HAS_ESTIMATE;
        let word = |constant, value: Option<Value>| Word {
            constant,
            parts: value.map(|value| (value, 0)).into_iter().collect(),
        };
        [word(flags, None), word(0, Some(cost)), word(0, estimate)]
    }
}

/// The rules for `purpose`. They must not be used if the layout has withdrawn an assumption meanwhile.
pub(super) fn records(
    derivation: &mut Derivation<'_>,
    layout: &mut Layout,
    purpose: Purpose,
) -> Result<RuleSet<Record>, Obstacle> {
    let plain = |words: Vec<Word>| Record { fits: Condition::TRUE, words };
    match purpose {
        Purpose::Estimate => {
            return Ok(derivation.estimates()?.map(|_, estimate| plain(Trailer::words(estimate, None).into())));
        }
        Purpose::GoalTest | Purpose::UnsafeTest => {
            return Ok(derivation.first_answers(purpose)?.map(|_, _| plain(vec![Word::default()])));
        }
        Purpose::Neighbours | Purpose::Steps | Purpose::InformedSteps => {}
    }
    let (mut moves, assumptions) = (derivation.moves(layout)?, layout.assumptions());
    layout.distinct.retain(|slots| derivation.rearranges(&mut moves, slots));
    let is_informed = purpose == Purpose::InformedSteps && layout.assumptions() == assumptions;
    let total = if is_informed { derivation.total_estimate() } else { None };
    Ok(moves.map(|guard, effect| {
        let mut words = vec![Word::default(); layout.words()];
        words[0].constant = effect.tag as u64;
        for (field, &code) in layout.shape(effect.tag).1.iter().zip(&effect.codes) {
            words[field.word].parts.push((code, field.shift));
        }
        if purpose != Purpose::Neighbours {
            let estimate = total.and_then(|total| derivation.estimate_after(total, guard, &effect));
            words.extend(Trailer::words(effect.cost, estimate));
        }
        Record { fits: effect.fits, words }
    }))
}
