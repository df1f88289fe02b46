//! Chooses among the readings of a draft, and carries states to the plain form and back.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::blocks::Blocks;
use super::places::Places;
use super::{Draft, Kinds, Puzzle, Rule, Unfit};

/// With more rules than this, finding those that apply is slower than the compiled moves.
const MOST_RULES: usize = 4096;

#[derive(Clone, Debug)]
enum Recoding {
    Blocks(Blocks),
    Places(Places),
}

/// A puzzle in plain form. It holds for every state that [`Plain::encode`] takes, and all that such a state reaches.
#[derive(Clone, Debug)]
pub(crate) struct Plain {
    pub(crate) puzzle: Puzzle,
    pub(crate) kinds: Kinds,
    recodings: Vec<Recoding>,
}

impl Plain {
    pub(crate) fn of(draft: &Draft) -> Result<Self, Unfit> {
        let travelling = draft.travelling().map(|travelling| Self::finish(&travelling, Vec::new()));
        let has_guards = |rule: &Rule| rule.guard.iter().zip(&draft.labels).any(|(set, all)| set.len() < all.len());
        if let Some(Ok(plain)) = &travelling
            && !draft.rules.iter().any(has_guards)
        {
            return Ok(plain.clone());
        }
        let mut readings: Vec<Result<Self, Unfit>> = travelling.into_iter().collect();
        match draft.standing().and_then(|standing| Blocks::of(&standing)) {
            Ok((blocks, standing)) => {
                let recodings = vec![Recoding::Blocks(blocks)];
                if let Some((places, board)) = Places::of(&standing) {
                    readings.push(Self::finish(&board, [&recodings[..], &[Recoding::Places(places)]].concat()));
                }
                readings.push(Self::tightened(standing, recodings));
            }
            Err(unfit) => readings.push(Err(unfit)),
        }
        let best = readings.into_iter().min_by_key(|reading| reading.as_ref().map(Self::drawbacks).map_err(|_| ()));
        best.expect("the standing reading is always tried")
    }

    fn finish(draft: &Draft, mut recodings: Vec<Recoding>) -> Result<Self, Unfit> {
        let (blocks, mut draft) = Blocks::of(draft)?;
        recodings.push(Recoding::Blocks(blocks));
        draft.join_rules();
        Self::tightened(draft, recodings)
    }

    /// Drops the rules that do nothing or cannot be used, and makes each guard say all that follows from it.
    fn tightened(draft: Draft, recodings: Vec<Recoding>) -> Result<Self, Unfit> {
        let start = draft.start.clone();
        let mut puzzle = draft.into_puzzle()?;
        let kinds = Kinds::of(&puzzle, &start);
        puzzle.goals.retain_mut(|goal| kinds.tighten(goal));
        puzzle.rules.retain_mut(|rule| kinds.tighten(&mut rule.guard));
        puzzle.rules.iter_mut().for_each(Rule::tidy);
        let rules: IndexSet<Rule, FxBuildHasher> = puzzle.rules.drain(..).collect();
        puzzle.rules = rules.into_iter().filter(|rule| !rule.changes.is_empty()).collect();
        if puzzle.rules.len() > MOST_RULES { Err(Unfit::ManyCases) } else { Ok(Self { puzzle, kinds, recodings }) }
    }

    /// The reading with the least of these is the one that shows most of the puzzle's structure.
    fn drawbacks(&self) -> (bool, usize, bool) {
        let kinds = &self.kinds;
        let has_blank = kinds.mover(&self.puzzle).is_some_and(|kind| kinds.travels(kind));
        // Like pieces say something only beside another kind, as boxes do beside empty places.
        let travellers = (0..kinds.counts.len()).filter(|&kind| kinds.counts[kind] > 0 && kinds.travels(kind)).count();
        (!has_blank, self.puzzle.rules.len(), travellers < 2 && kinds.counts.iter().any(|&count| count > 1))
    }

    /// The state for the cells of the first draft, unless it has other pieces or constants than the start.
    pub(crate) fn encode(&self, cells: &[u8]) -> Option<Vec<u8>> {
        let state = self.recodings.iter().try_fold(cells.to_vec(), |state, recoding| match recoding {
            Recoding::Blocks(blocks) => blocks.encode(&state),
            Recoding::Places(places) => places.encode(&state),
        })?;
        (self.kinds.census(&state) == self.kinds.counts).then_some(state)
    }

    pub(crate) fn decode(&self, state: &[u8]) -> Vec<u8> {
        self.recodings.iter().rev().fold(state.to_vec(), |state, recoding| match recoding {
            Recoding::Blocks(blocks) => blocks.decode(&state),
            Recoding::Places(places) => places.decode(&state),
        })
    }
}
