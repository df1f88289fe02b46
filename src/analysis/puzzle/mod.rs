//! The plain form of a task, from which heuristics and proofs are derived.
//!
//! A state is a row of *cells*, each with one of at most 256 *contents*. A cell with a content is a *fact*. A rule
//! allows each cell a set of contents, and then carries the contents of some cells to others, perhaps changing them on
//! the way. No two states lead to the same one by the same rule, so every rule can be run backwards. One slide of the
//! 15-puzzle is
//!
//! ```text
//! if cell 5 holds the blank and cell 6 any tile, then 5 → 6 and 6 → 5, at cost 1
//! ```
//!
//! The form has exactly the moves of the model, at the same costs, in every state that the start can reach. It is found
//! by trying values and never by the look of a clause, so a puzzle gets the same form however it was written:
//!
//! 1. [`cases`] splits each rule of the model until every next value depends on one slot.
//! 2. [`draft`] reads the result both as contents that travel and as cells that change where they stand.
//! 3. [`blocks`] joins the slots that go together, such as a row and a column or the stickers of one piece.
//! 4. [`places`] turns a place for each piece into a piece for each place.
//! 5. [`plain`] keeps the reading that has a blank, or else the fewest rules.

mod blocks;
mod cases;
mod contents;
mod draft;
mod kinds;
mod places;
mod plain;
mod slots;

pub(crate) use contents::{Contents, MOST_CONTENTS};
pub(crate) use draft::Draft;
pub(crate) use kinds::Kinds;
pub(crate) use plain::Plain;
pub(crate) use slots::{Slots, Target};

/// The most cells in a state.
pub(crate) const MOST_CELLS: usize = 256;

/// The contents that each cell may have.
pub(crate) type Region = Vec<Contents>;

/// A cell and its content.
pub(crate) type Fact = (usize, u8);

/// Why a task has no plain form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
    SeveralShapes,
    ManyValues,
    ManyCases,
    Costs,
    GoalTest,
}

/// What a rule does with the content of one cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Change {
    pub(crate) from: usize,
    pub(crate) to: usize,
    /// What arrives for each content that leaves. It is 0 for those that the guard rules out.
    pub(crate) map: Vec<u8>,
}

impl Change {
    pub(crate) fn new(from: usize, to: usize, allowed: Contents, size: usize, mut map: impl FnMut(u8) -> u8) -> Self {
        let entry = |content: usize| if allowed.has(content as u8) { map(content as u8) } else { 0 };
        Self { from, to, map: (0..size).map(entry).collect() }
    }

    #[inline]
    pub(crate) fn apply(&self, content: u8) -> u8 {
        self.map[usize::from(content)]
    }

    pub(crate) fn travels(&self) -> bool {
        self.from != self.to
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rule {
    pub(crate) guard: Region,
    /// The cells that they take from are the cells that they fill.
    pub(crate) changes: Vec<Change>,
    pub(crate) cost: u32,
}

impl Rule {
    pub(crate) fn admits(&self, state: &[u8]) -> bool {
        holds(&self.guard, state)
    }

    /// The state after the rule, which must admit `state`.
    pub(crate) fn apply(&self, state: &[u8]) -> Vec<u8> {
        let mut next = state.to_vec();
        self.changes.iter().for_each(|change| next[change.to] = change.apply(state[change.from]));
        next
    }

    pub(crate) fn change_from(&self, cell: usize) -> Option<&Change> {
        self.changes.iter().find(|change| change.from == cell)
    }

    /// Where the content of `cell` ends up.
    pub(crate) fn destination(&self, cell: usize) -> usize {
        self.change_from(cell).map_or(cell, |change| change.to)
    }

    /// What becomes of a fact, unless it keeps the rule from being used.
    pub(crate) fn image(&self, (cell, content): Fact) -> Option<Fact> {
        let moved = |change: &Change| (change.to, change.apply(content));
        self.guard[cell].has(content).then(|| self.change_from(cell).map_or((cell, content), moved))
    }

    /// What holds after the rule.
    pub(crate) fn outcome(&self) -> Region {
        let mut region = self.guard.clone();
        for change in &self.changes {
            region[change.to] = self.guard[change.from].iter().map(|content| change.apply(content)).collect();
        }
        region
    }

    /// The rule that undoes this one, in cells of the given sizes.
    pub(crate) fn reversed(&self, sizes: &[usize]) -> Self {
        let undo = |change: &Change| {
            let mut map = vec![0; sizes[change.to]];
            self.guard[change.from].iter().for_each(|content| map[usize::from(change.apply(content))] = content);
            Change { from: change.to, to: change.from, map }
        };
        let mut rule =
            Self { guard: self.outcome(), changes: self.changes.iter().map(undo).collect(), cost: self.cost };
        rule.tidy();
        rule
    }

    /// Writes the rule in the one way that makes equal rules compare equal.
    fn tidy(&mut self) {
        for change in &mut self.changes {
            let allowed = self.guard[change.from];
            *change = Change::new(change.from, change.to, allowed, change.map.len(), |content| change.apply(content));
        }
        let is_idle = |change: &Change| {
            !change.travels() && self.guard[change.from].iter().all(|content| change.apply(content) == content)
        };
        self.changes.retain(|change| !is_idle(change));
        self.changes.sort_by_key(|change| change.to);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Puzzle {
    /// How many contents each cell has.
    pub(crate) sizes: Vec<usize>,
    pub(crate) rules: Vec<Rule>,
    /// A goal is a state in any of these.
    pub(crate) goals: Vec<Region>,
}

impl Puzzle {
    pub(crate) fn is_goal(&self, state: &[u8]) -> bool {
        self.goals.iter().any(|goal| holds(goal, state))
    }

    pub(crate) fn facts(&self) -> impl Iterator<Item = Fact> + '_ {
        self.sizes.iter().enumerate().flat_map(|(cell, &size)| (0..size).map(move |content| (cell, content as u8)))
    }

    /// The cost that every rule has, if they have the same.
    pub(crate) fn uniform_cost(&self) -> Option<u32> {
        let first = self.rules.first().map_or(1, |rule| rule.cost);
        self.rules.iter().all(|rule| rule.cost == first).then_some(first)
    }

    /// Each rule run backwards, under the same number.
    pub(crate) fn reversed_rules(&self) -> Vec<Rule> {
        self.rules.iter().map(|rule| rule.reversed(&self.sizes)).collect()
    }

    /// Whether each rule is undone by a rule of the same cost.
    pub(crate) fn is_reversible(&self) -> bool {
        let rules: rustc_hash::FxHashSet<&Rule> = self.rules.iter().collect();
        self.reversed_rules().iter().all(|reversed| rules.contains(reversed))
    }

    /// The states along a path that is given as the numbers of its rules.
    pub(crate) fn states_along(&self, start: &[u8], path: &[usize]) -> Vec<Vec<u8>> {
        let mut states = vec![start.to_vec()];
        for &rule in path {
            states.push(self.rules[rule].apply(&states[states.len() - 1]));
        }
        states
    }

    pub(crate) fn cost_of(&self, path: &[usize]) -> u64 {
        path.iter().map(|&rule| u64::from(self.rules[rule].cost)).sum()
    }
}

fn holds(region: &[Contents], state: &[u8]) -> bool {
    region.iter().zip(state).all(|(allowed, &content)| allowed.has(content))
}

/// Numbers all the facts from 0, cell by cell.
#[derive(Clone, Debug)]
pub(crate) struct Numbering {
    firsts: Vec<usize>,
}

impl Numbering {
    pub(crate) fn new(sizes: &[usize]) -> Self {
        let mut firsts = vec![0];
        sizes.iter().for_each(|size| firsts.push(firsts[firsts.len() - 1] + size));
        Self { firsts }
    }

    #[inline]
    pub(crate) fn of(&self, (cell, content): Fact) -> usize {
        self.firsts[cell] + usize::from(content)
    }

    pub(crate) fn count(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    /// The numbers of the facts that make up `state`.
    pub(crate) fn of_state<'a>(&'a self, state: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        self.firsts.iter().zip(state).map(|(first, &content)| first + usize::from(content))
    }
}
