//! Joins the cells that go together, and keeps only the contents and rules that the start may lead to.
//!
//! The three stickers on a corner of a cube are moved by the same turns, and each turn takes them to three stickers of
//! which that is true as well. So they become one cell, whose contents are the 24 triples of colours that can arrive
//! there. A sticker's colour does not say which piece it is on, but the triple does.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Change, Contents, Draft, Fact, MOST_CONTENTS, Region, Rule, Unfit};

/// The most facts times rules.
const MOST_WORK: usize = 20_000_000;

/// How the cells of one draft make up those of the next.
#[derive(Clone, Debug)]
pub(super) struct Blocks {
    /// The old cells of each new one.
    members: Vec<Vec<usize>>,
    /// For each new cell and content, the contents of its members.
    tuples: Vec<IndexSet<Vec<u8>, FxBuildHasher>>,
    /// The cells that no rule changes, with what they hold.
    constants: Vec<Fact>,
}

/// For each member of the block that a rule fills, the change that fills it and the member that it takes from.
struct Passage<'a> {
    to: usize,
    sources: Vec<(usize, Option<&'a Change>)>,
}

impl Passage<'_> {
    fn carry(&self, tuple: &[u8]) -> Vec<u8> {
        let arrival = |&(member, change): &(usize, Option<&Change>)| {
            change.map_or(tuple[member], |change| change.apply(tuple[member]))
        };
        self.sources.iter().map(arrival).collect()
    }
}

impl Blocks {
    /// The rules of `draft` must take from the cells that they fill.
    pub(super) fn of(draft: &Draft) -> Result<(Self, Draft), Unfit> {
        let mut is_changed = vec![false; draft.labels.len()];
        draft.rules.iter().flat_map(|rule| &rule.changes).for_each(|change| is_changed[change.to] = true);
        let (changed, unchanged): (Vec<usize>, Vec<usize>) = (0..is_changed.len()).partition(|&cell| is_changed[cell]);
        let constants: Vec<Fact> = unchanged.into_iter().map(|cell| (cell, draft.start[cell])).collect();
        let with_members = |members: Vec<Vec<usize>>| {
            let mut blocks =
                Self { tuples: vec![IndexSet::default(); members.len()], members, constants: constants.clone() };
            blocks.reach(draft)?;
            let next = blocks.rewrite(draft);
            Ok((blocks, next))
        };
        with_members(companions(draft, &changed))
            .or_else(|_: Unfit| with_members(changed.iter().map(|&cell| vec![cell]).collect()))
    }

    pub(super) fn encode(&self, state: &[u8]) -> Option<Vec<u8>> {
        let content = |block: usize| Some(self.tuples[block].get_index_of(&self.tuple_in(block, state))? as u8);
        self.constants.iter().all(|&(cell, content)| state[cell] == content).then_some(())?;
        (0..self.members.len()).map(content).collect()
    }

    pub(super) fn decode(&self, state: &[u8]) -> Vec<u8> {
        let mut cells = vec![0; self.constants.len() + self.members.iter().map(Vec::len).sum::<usize>()];
        self.constants.iter().for_each(|&(cell, content)| cells[cell] = content);
        for ((members, tuples), &content) in self.members.iter().zip(&self.tuples).zip(state) {
            members.iter().zip(&tuples[usize::from(content)]).for_each(|(&cell, &content)| cells[cell] = content);
        }
        cells
    }

    fn tuple_in(&self, block: usize, state: &[u8]) -> Vec<u8> {
        self.members[block].iter().map(|&cell| state[cell]).collect()
    }

    fn allows(&self, region: &Region, block: usize, tuple: &[u8]) -> bool {
        self.members[block].iter().zip(tuple).all(|(&cell, &content)| region[cell].has(content))
    }

    fn allows_constants(&self, region: &Region) -> bool {
        self.constants.iter().all(|&(cell, content)| region[cell].has(content))
    }

    /// By block, where `rule` changes it.
    fn passages<'a>(&self, rule: &'a Rule) -> Vec<Option<Passage<'a>>> {
        let passage = |members: &Vec<usize>| {
            members.iter().find_map(|&cell| rule.change_from(cell))?;
            let arrival = rule.destination(members[0]);
            let to =
                self.members.iter().position(|block| block.contains(&arrival)).expect("a changed cell has a block");
            let source = |&filled: &usize| {
                let member = members.iter().position(|&cell| rule.destination(cell) == filled);
                let member = member.expect("a rule takes a block to a block");
                (member, rule.change_from(members[member]))
            };
            Some(Passage { to, sources: self.members[to].iter().map(source).collect() })
        };
        self.members.iter().map(passage).collect()
    }

    /// Finds the tuples of each block, taking a rule to be usable once each block has had one that it allows.
    fn reach(&mut self, draft: &Draft) -> Result<(), Unfit> {
        let blocks = self.members.len();
        let rules: Vec<&Rule> = draft.rules.iter().filter(|rule| self.allows_constants(&rule.guard)).collect();
        let passages: Vec<_> = rules.iter().map(|rule| self.passages(rule)).collect();
        let mut is_met = vec![vec![false; blocks]; rules.len()];
        let mut unmet = vec![blocks; rules.len()];
        let mut pending: Vec<_> = (0..blocks).map(|block| (block, self.tuple_in(block, &draft.start))).collect();
        let mut work = 0;
        while let Some((block, tuple)) = pending.pop() {
            if !self.tuples[block].insert(tuple.clone()) {
                continue;
            }
            work += rules.len();
            if self.tuples[block].len() > MOST_CONTENTS || work > MOST_WORK {
                return Err(Unfit::ManyValues);
            }
            for (index, rule) in rules.iter().enumerate().filter(|(_, rule)| self.allows(&rule.guard, block, &tuple)) {
                let mut follow = |block: usize, tuple: &[u8]| {
                    let Some(passage) = &passages[index][block] else { return };
                    if self.allows(&rule.guard, block, tuple) {
                        pending.push((passage.to, passage.carry(tuple)));
                    }
                };
                if unmet[index] == 0 {
                    follow(block, &tuple);
                } else if !std::mem::replace(&mut is_met[index][block], true) {
                    unmet[index] -= 1;
                    for block in (0..blocks).filter(|_| unmet[index] == 0) {
                        self.tuples[block].iter().for_each(|tuple| follow(block, tuple));
                    }
                }
            }
        }
        self.tuples.iter_mut().for_each(IndexSet::sort_unstable);
        Ok(())
    }

    fn rewrite(&self, draft: &Draft) -> Draft {
        let region = |region: &Region| {
            let allowed = |block: usize| {
                let tuples = self.tuples[block].iter().enumerate();
                let fitting = tuples.filter(|(_, tuple)| self.allows(region, block, tuple));
                Some(fitting.map(|(content, _)| content as u8).collect::<Contents>()).filter(|set| !set.is_empty())
            };
            self.allows_constants(region).then_some(())?;
            (0..self.members.len()).map(allowed).collect::<Option<Region>>()
        };
        let rule = |rule: &Rule| {
            let guard = region(&rule.guard)?;
            let change = |(from, passage): (usize, Option<Passage>)| {
                let (passage, tuples) = (passage?, &self.tuples[from]);
                Some(Change::new(from, passage.to, guard[from], tuples.len(), |content| {
                    let arrival = self.tuples[passage.to].get_index_of(&passage.carry(&tuples[usize::from(content)]));
                    arrival.expect("what a usable rule leads to has been reached") as u8
                }))
            };
            let changes = self.passages(rule).into_iter().enumerate().filter_map(change).collect();
            let mut rule = Rule { guard, changes, cost: rule.cost };
            rule.tidy();
            Some(rule)
        };
        let labels = |(members, tuples): (&Vec<usize>, &IndexSet<Vec<u8>, FxBuildHasher>)| {
            let words = |(&cell, &content): (&usize, &u8)| draft.labels[cell][usize::from(content)].clone();
            tuples.iter().map(|tuple| members.iter().zip(tuple).flat_map(words).collect()).collect()
        };
        Draft {
            labels: self.members.iter().zip(&self.tuples).map(labels).collect(),
            rules: draft.rules.iter().filter_map(rule).collect(),
            goals: draft.goals.iter().filter_map(region).collect(),
            start: self.encode(&draft.start).expect("the start has been reached"),
        }
    }
}

/// The largest blocks whose members the same rules use, such that every rule takes a block to a block.
fn companions(draft: &Draft, cells: &[usize]) -> Vec<Vec<usize>> {
    let destinations = |cell: usize| draft.rules.iter().map(|rule| rule.destination(cell)).collect::<Vec<_>>();
    let destinations: Vec<Vec<usize>> = (0..draft.labels.len()).map(destinations).collect();
    let users = |cell: usize| -> Vec<bool> {
        let is_left: Vec<bool> = destinations[cell].iter().map(|&to| to != cell).collect();
        let uses = |rule: &Rule| rule.change_from(cell).is_some() || rule.guard[cell].len() < draft.labels[cell].len();
        if is_left.contains(&true) { is_left } else { draft.rules.iter().map(uses).collect() }
    };
    let (mut block_of, mut count) = classify(draft.labels.len(), cells, users);
    loop {
        let fate =
            |cell: usize| (block_of[cell], destinations[cell].iter().map(|&to| block_of[to]).collect::<Vec<_>>());
        let (finer, finer_count) = classify(draft.labels.len(), cells, fate);
        if finer_count == count {
            let members = |block: usize| cells.iter().copied().filter(|&cell| block_of[cell] == block).collect();
            return (0..count).map(members).collect();
        }
        (block_of, count) = (finer, finer_count);
    }
}

/// A number for each of `cells` that is the same where `key` is, and how many numbers there are.
fn classify<Key: Hash + Eq>(length: usize, cells: &[usize], key: impl Fn(usize) -> Key) -> (Vec<usize>, usize) {
    let (mut keys, mut numbers) = (IndexSet::<Key, FxBuildHasher>::default(), vec![0; length]);
    cells.iter().for_each(|&cell| numbers[cell] = keys.insert_full(key(cell)).0);
    (numbers, keys.len())
}
