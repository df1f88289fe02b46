//! Which rules are worth trying after which: move pruning, after Burch and Holte (2012).
//!
//! Sequences are ordered by length and then by the numbers of their rules. A pair is dropped where an earlier sequence
//! costs no more, can be used wherever the pair can, and has the same effect there. So sliding a tile back is dropped
//! for doing nothing, and of two turns that commute only one order is kept. The first of the cheapest paths holds no
//! such pair, so it survives. That is true only of a search that keeps no table of states.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::puzzle::{Contents, Fact, Plain, Region, Rule};

/// With more rules than this, pairs are not looked at.
const MOST_RULES: usize = 1024;
/// The most facts that are followed through pairs of rules.
const MOST_WORK: usize = 30_000_000;
/// The nodes of the tree by which duplicates are judged.
const SAMPLED_NODES: usize = 5000;

/// A rule that may come next.
#[derive(Clone, Debug)]
pub(crate) struct Follower {
    pub(crate) rule: usize,
    /// The cells whose part of the guard is not known to hold.
    pub(crate) checks: Vec<usize>,
}

pub(crate) struct Followers {
    /// The first list is for the start. The others, if there are any, are for the state after each rule.
    pub(crate) lists: Vec<Vec<Follower>>,
    /// How many possible pairs are dropped.
    pub(crate) pruned: usize,
}

/// One or two rules in a row, or none.
struct Sequence {
    rules: Vec<usize>,
    guard: Region,
    cost: u64,
}

impl Followers {
    pub(crate) fn of(plain: &Plain) -> Self {
        let rules = &plain.puzzle.rules;
        let everything: Region = plain.puzzle.sizes.iter().map(|&size| Contents::all(size)).collect();
        let essential = |rule: &Rule| {
            let implied = plain.kinds.ruled_out(&rule.guard);
            let is_essential = |&cell: &usize| {
                let is_pin = plain.kinds.pinned(&rule.guard, cell).is_some();
                everything[cell] != if is_pin { rule.guard[cell] } else { rule.guard[cell].or(implied[cell]) }
            };
            (0..everything.len()).filter(is_essential).collect()
        };
        let first: Vec<Follower> =
            rules.iter().enumerate().map(|(index, rule)| Follower { rule: index, checks: essential(rule) }).collect();
        let after_each = if rules.len() <= MOST_RULES { pairs(rules, &first, everything) } else { None };
        let (after_each, pruned) = after_each.unwrap_or_default();
        Self { lists: [vec![first], after_each].concat(), pruned }
    }

    /// The index of the list that holds after `rule`.
    pub(crate) fn list_after(&self, rule: usize) -> usize {
        if self.lists.len() > 1 { rule + 1 } else { 0 }
    }

    /// How many nodes the top of the pruned tree has for each distinct state in it.
    pub(crate) fn duplication(&self, rules: &[Rule], start: &[u8]) -> f64 {
        let (mut nodes, mut next) = (vec![(start.to_vec(), 0)], 0);
        while let Some((state, list)) = nodes.get(next).filter(|_| nodes.len() < SAMPLED_NODES).cloned() {
            let usable =
                self.lists[list].iter().map(|follower| follower.rule).filter(|&rule| rules[rule].admits(&state));
            nodes.extend(usable.map(|rule| (rules[rule].apply(&state), self.list_after(rule))));
            next += 1;
        }
        let states: FxHashSet<&[u8]> = nodes.iter().map(|node| &node.0[..]).collect();
        nodes.len() as f64 / states.len() as f64
    }
}

/// The list after each rule and the number of pairs dropped, unless that is too much work.
fn pairs(rules: &[Rule], all: &[Follower], everything: Region) -> Option<(Vec<Vec<Follower>>, usize)> {
    let mut kept = FxHashMap::<u64, Vec<Sequence>>::default();
    let mut work = 0;
    let mut is_needed = |sequence: Sequence| {
        let effect = sequence.effect(rules);
        let earlier = kept.entry(FxBuildHasher.hash_one(&effect)).or_default();
        work += 4 * effect.len() + (1 + earlier.len()) * sequence.guard.len();
        let replaces = |other: &Sequence| {
            let is_as_general = sequence.guard.iter().zip(&other.guard).all(|(own, other)| own.is_within(*other));
            other.cost <= sequence.cost && is_as_general && other.effect(rules) == effect
        };
        let is_needed = !earlier.iter().any(replaces);
        earlier.extend(is_needed.then_some(sequence));
        (work <= MOST_WORK).then_some(is_needed)
    };
    is_needed(Sequence { rules: Vec::new(), guard: everything, cost: 0 })?;
    for (index, rule) in rules.iter().enumerate() {
        is_needed(Sequence { rules: vec![index], guard: rule.guard.clone(), cost: rule.cost.into() })?;
    }
    let (mut lists, mut pruned) = (Vec::new(), 0);
    for (first, rule) in rules.iter().enumerate() {
        let (outcome, mut list) = (rule.outcome(), Vec::new());
        for follower in all {
            let next = &rules[follower.rule];
            if follower.checks.iter().any(|&cell| outcome[cell].and(next.guard[cell]).is_empty()) {
                continue;
            }
            let cost = u64::from(rule.cost) + u64::from(next.cost);
            if is_needed(Sequence { rules: vec![first, follower.rule], guard: joint_guard(rule, next), cost })? {
                let checks = follower.checks.iter().copied().filter(|&cell| !outcome[cell].is_within(next.guard[cell]));
                list.push(Follower { rule: follower.rule, checks: checks.collect() });
            } else {
                pruned += 1;
            }
        }
        lists.push(list);
    }
    Some((lists, pruned))
}

/// Where `first` can be used, and then `second`.
fn joint_guard(first: &Rule, second: &Rule) -> Region {
    let mut guard: Region = first.guard.iter().zip(&second.guard).map(|(own, next)| own.and(*next)).collect();
    for change in &first.changes {
        let passes = |&content: &u8| second.guard[change.to].has(change.apply(content));
        guard[change.from] = first.guard[change.from].iter().filter(passes).collect();
    }
    guard
}

impl Sequence {
    /// Each fact that the guard allows and the sequence changes, with what it becomes.
    fn effect(&self, rules: &[Rule]) -> Vec<(Fact, Fact)> {
        let mut effect = Vec::new();
        for (cell, allowed) in self.guard.iter().enumerate() {
            let (mut end, mut changes) = (cell, [None; 2]);
            for (change, &rule) in changes.iter_mut().zip(&self.rules) {
                *change = rules[rule].change_from(end);
                end = change.map_or(end, |change| change.to);
            }
            if changes.iter().any(Option::is_some) {
                let arrival = |content: u8| changes.iter().flatten().fold(content, |held, change| change.apply(held));
                let images = allowed.iter().map(|content| ((cell, content), (end, arrival(content))));
                effect.extend(images.filter(|(fact, image)| fact != image));
            }
        }
        effect
    }
}
