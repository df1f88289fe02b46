//! The kinds of piece: sets of facts that rules turn into one another.
//!
//! "Tile 7 is in cell 5" can become "tile 7 is in cell 6", and never "tile 8 is in cell 6", so the sixteen facts about
//! tile 7 are one kind. A rule takes each fact of a state to a fact of the same kind. So every state that the start
//! reaches has as many facts of each kind as the start has, and those are the pieces.

use super::{Contents, Fact, Numbering, Puzzle, Region};

#[derive(Clone, Debug)]
pub(crate) struct Kinds {
    numbering: Numbering,
    /// By the number of the fact.
    kind_of: Vec<usize>,
    /// By kind, its contents in each cell.
    regions: Vec<Region>,
    /// How many pieces there are of each kind.
    pub(crate) counts: Vec<usize>,
}

impl Kinds {
    pub(crate) fn of(puzzle: &Puzzle, start: &[u8]) -> Self {
        let numbering = Numbering::new(&puzzle.sizes);
        let mut leaders: Vec<usize> = (0..numbering.count()).collect();
        for rule in &puzzle.rules {
            for change in &rule.changes {
                for content in rule.guard[change.from].iter() {
                    let ends = [(change.from, content), (change.to, change.apply(content))];
                    let [first, second] = ends.map(|fact| leader(&mut leaders, numbering.of(fact)));
                    leaders[first.max(second)] = first.min(second);
                }
            }
        }
        let (mut kind_of, mut regions) = (Vec::<usize>::new(), Vec::<Region>::new());
        for (number, (cell, content)) in puzzle.facts().enumerate() {
            let kind = kind_of.get(leader(&mut leaders, number)).copied().unwrap_or_else(|| {
                regions.push(vec![Contents::default(); puzzle.sizes.len()]);
                regions.len() - 1
            });
            regions[kind][cell].insert(content);
            kind_of.push(kind);
        }
        let mut kinds = Self { numbering, kind_of, regions, counts: Vec::new() };
        kinds.counts = kinds.census(start);
        kinds
    }

    pub(crate) fn kind(&self, fact: Fact) -> usize {
        self.kind_of[self.numbering.of(fact)]
    }

    pub(crate) fn facts(&self, kind: usize) -> impl Iterator<Item = Fact> + '_ {
        let cells = self.regions[kind].iter().enumerate();
        cells.flat_map(|(cell, contents)| contents.iter().map(move |content| (cell, content)))
    }

    /// Whether the pieces of this kind can be in more than one cell.
    pub(crate) fn travels(&self, kind: usize) -> bool {
        self.regions[kind].iter().filter(|contents| !contents.is_empty()).count() > 1
    }

    /// How many pieces of each kind `state` has.
    pub(super) fn census(&self, state: &[u8]) -> Vec<usize> {
        let mut counts = vec![0; self.regions.len()];
        self.numbering.of_state(state).for_each(|fact| counts[self.kind_of[fact]] += 1);
        counts
    }

    /// The kind that `region` demands in `cell`, where there is only one piece of it.
    pub(crate) fn pinned(&self, region: &Region, cell: usize) -> Option<usize> {
        let kind = self.kind((cell, region[cell].iter().next()?));
        (self.counts[kind] == 1 && region[cell].is_within(self.regions[kind][cell])).then_some(kind)
    }

    /// For each cell, the contents that `region` rules out by demanding their piece elsewhere.
    pub(crate) fn ruled_out(&self, region: &Region) -> Region {
        let mut excluded = vec![Contents::default(); region.len()];
        for (pin, kind) in (0..region.len()).filter_map(|cell| Some((cell, self.pinned(region, cell)?))) {
            for cell in (0..region.len()).filter(|&cell| cell != pin) {
                excluded[cell] = excluded[cell].or(self.regions[kind][cell]);
            }
        }
        excluded
    }

    /// Takes what is ruled out from `region`, and says whether every cell has something left.
    pub(super) fn tighten(&self, region: &mut Region) -> bool {
        let excluded = self.ruled_out(region);
        region.iter_mut().zip(excluded).for_each(|(allowed, excluded)| *allowed = allowed.without(excluded));
        region.iter().all(|allowed| !allowed.is_empty())
    }

    /// The kind of which there is one piece, whose very fact every rule demands: the blank of a sliding puzzle.
    pub(crate) fn mover(&self, puzzle: &Puzzle) -> Option<usize> {
        let allowed = |region: &Region, kind: usize| -> usize {
            region.iter().zip(&self.regions[kind]).map(|(allowed, own)| allowed.and(*own).len()).sum()
        };
        let is_mover =
            |&kind: &usize| self.counts[kind] == 1 && puzzle.rules.iter().all(|rule| allowed(&rule.guard, kind) == 1);
        let movers = (0..self.counts.len()).filter(is_mover).map(|kind| (self.facts(kind).count(), kind));
        movers.max().filter(|&(facts, _)| facts > 1 && self.counts.len() > 1).map(|(_, kind)| kind)
    }

    /// Every goal that has the right pieces, unless there are more than `most` or they are hard to find.
    pub(crate) fn goal_states(&self, puzzle: &Puzzle, most: usize) -> Option<Vec<Vec<u8>>> {
        let (mut states, mut work) = (Vec::new(), (most + puzzle.goals.len()) * 4 * (puzzle.sizes.len() + 1));
        for goal in &puzzle.goals {
            self.complete(goal, &mut Vec::new(), &mut self.counts.clone(), &mut states, &mut work)?;
        }
        states.sort_unstable();
        states.dedup();
        (states.len() <= most).then_some(states)
    }

    fn complete(
        &self,
        goal: &Region,
        state: &mut Vec<u8>,
        unplaced: &mut [usize],
        states: &mut Vec<Vec<u8>>,
        work: &mut usize,
    ) -> Option<()> {
        let cell = state.len();
        *work = work.checked_sub(1)?;
        if cell == goal.len() {
            states.push(state.clone());
            *work = work.checked_sub(cell)?;
            return Some(());
        }
        for content in goal[cell].iter() {
            let kind = self.kind((cell, content));
            if unplaced[kind] > 0 {
                unplaced[kind] -= 1;
                state.push(content);
                self.complete(goal, state, unplaced, states, work)?;
                state.pop();
                unplaced[kind] += 1;
            }
        }
        Some(())
    }
}

/// The least member of the set of `member`, in a forest of disjoint sets.
fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
