//! Rules on their way to the plain form, and the exact rewritings that take them there.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Change, Contents, Puzzle, Region, Rule, Unfit};

/// The most rules at any stage.
pub(super) const MOST_CASES: usize = 16_384;

/// What a content stands for: a word for each slot of its cell. Labels only suggest a reading, which is then checked.
pub(crate) type Label = Vec<i64>;

/// A puzzle whose rules may still copy one cell to several, overwrite a cell or map two contents to one.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// By cell, then by content.
    pub(crate) labels: Vec<Vec<Label>>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) goals: Vec<Region>,
    pub(crate) start: Vec<u8>,
}

impl Draft {
    fn with_rules(&self, rules: Vec<Rule>) -> Self {
        Self { labels: self.labels.clone(), rules, goals: self.goals.clone(), start: self.start.clone() }
    }

    fn label(&self, cell: usize, content: u8) -> &Label {
        &self.labels[cell][usize::from(content)]
    }

    /// The reading in which contents travel: each rule takes from every cell that it fills, exactly once.
    pub(super) fn travelling(&self) -> Option<Self> {
        let rules: Vec<Rule> = self.rules.iter().map(|rule| self.rearrangement(rule)).collect::<Option<_>>()?;
        rules.iter().any(|rule| rule.changes.iter().any(Change::travels)).then(|| self.with_rules(rules))
    }

    /// A constant can be said to come from any cell, so it takes one that no copy needs: best, one that held it.
    fn rearrangement(&self, rule: &Rule) -> Option<Rule> {
        let mut unclaimed: Vec<usize> = rule.changes.iter().map(|change| change.to).collect();
        let (mut changes, mut constants) = (Vec::new(), Vec::new());
        for change in &rule.changes {
            let results: Contents = rule.guard[change.from].iter().map(|content| change.apply(content)).collect();
            let claim = unclaimed.iter().position(|&cell| cell == change.from);
            match (results.only(), claim) {
                (Some(result), _) if !change.travels() || claim.is_none() => constants.push((change.to, result)),
                (_, Some(claim)) => {
                    unclaimed.remove(claim);
                    changes.push(change.clone());
                }
                _ => return None,
            }
        }
        let held = |from: usize, (to, result): (usize, u8)| {
            rule.guard[from].only().is_some_and(|content| self.label(from, content) == self.label(to, result))
        };
        let preferences: [&dyn Fn(usize, (usize, u8)) -> bool; 3] = [&held, &|from, (to, _)| from == to, &|_, _| true];
        for suits in preferences {
            constants.retain(|&(to, result)| {
                let Some(claim) = unclaimed.iter().position(|&from| suits(from, (to, result))) else { return true };
                let from = unclaimed.remove(claim);
                changes.push(Change::new(from, to, rule.guard[from], self.labels[from].len(), |_| result));
                false
            });
        }
        Some(Rule { guard: rule.guard.clone(), changes, cost: rule.cost })
    }

    /// The reading in which nothing travels: a copy becomes a constant for each content that it may carry.
    pub(super) fn standing(&self) -> Result<Self, Unfit> {
        let cut = |rule: &Rule, cell: usize| {
            let copies = || rule.changes.iter().filter(|change| change.from == cell && change.travels());
            rule.guard[cell].split_by(|content| copies().map(|change| change.apply(content)).collect::<Vec<_>>())
        };
        let mut rules = split_rules(&self.rules, cut)?;
        for rule in &mut rules {
            for change in rule.changes.iter_mut().filter(|change| change.travels()) {
                let (cell, carried) = (change.to, rule.guard[change.from].iter().next());
                let result = change.apply(carried.expect("a guard allows each cell something"));
                *change = Change::new(cell, cell, rule.guard[cell], self.labels[cell].len(), |_| result);
            }
            rule.tidy();
        }
        Ok(self.with_rules(rules))
    }

    /// Joins rules that differ only in what they carry out of one cell.
    pub(super) fn join_rules(&mut self) {
        for cell in 0..self.labels.len() {
            let mut joined: Vec<Rule> = Vec::new();
            let mut by_rest = IndexMap::<Rule, usize, FxBuildHasher>::default();
            for rule in std::mem::take(&mut self.rules) {
                if let Some(index) = rule.changes.iter().position(|change| change.from == cell && change.travels()) {
                    let mut rest = rule.clone();
                    (rest.guard[cell], rest.changes[index].map) = (Contents::default(), Vec::new());
                    let first = *by_rest.entry(rest).or_insert(joined.len());
                    if joined.get_mut(first).is_some_and(|earlier| absorb(earlier, &rule, index)) {
                        continue;
                    }
                }
                joined.push(rule);
            }
            self.rules = joined;
        }
    }

    /// Splits each rule that maps two contents to one, so that it can be run backwards.
    pub(super) fn into_puzzle(self) -> Result<Puzzle, Unfit> {
        let cut = |rule: &Rule, cell: usize| {
            let Some(change) = rule.change_from(cell) else { return vec![rule.guard[cell]] };
            let mut arrivals = [0_usize; 256];
            rule.guard[cell].split_by(|content| {
                let earlier = &mut arrivals[usize::from(change.apply(content))];
                std::mem::replace(earlier, *earlier + 1)
            })
        };
        let sizes = self.labels.iter().map(Vec::len).collect();
        Ok(Puzzle { sizes, rules: split_rules(&self.rules, cut)?, goals: self.goals })
    }
}

/// Adds the cases of `other` to `rule`, if they are new ones. The two differ only in the change at `index`.
fn absorb(rule: &mut Rule, other: &Rule, index: usize) -> bool {
    let cell = rule.changes[index].from;
    let is_new = rule.guard[cell].and(other.guard[cell]).is_empty();
    if is_new {
        rule.guard[cell] = rule.guard[cell].or(other.guard[cell]);
        for content in other.guard[cell].iter() {
            rule.changes[index].map[usize::from(content)] = other.changes[index].apply(content);
        }
    }
    is_new
}

/// A rule for each way to pick one of the parts into which `cut` divides the guard of each cell that it takes from.
fn split_rules(rules: &[Rule], cut: impl Fn(&Rule, usize) -> Vec<Contents>) -> Result<Vec<Rule>, Unfit> {
    let cuts = |rule: &Rule| {
        let sources: IndexSet<usize, FxBuildHasher> = rule.changes.iter().map(|change| change.from).collect();
        sources.into_iter().map(|cell| (cell, cut(rule, cell))).collect::<Vec<_>>()
    };
    let (mut all_cuts, mut count) = (Vec::new(), 0_usize);
    for rule in rules {
        let cuts = cuts(rule);
        count = count.saturating_add(cuts.iter().fold(1_usize, |cases, cut| cases.saturating_mul(cut.1.len())));
        if count > MOST_CASES {
            return Err(Unfit::ManyCases);
        }
        all_cuts.push(cuts);
    }
    let mut split = Vec::with_capacity(count);
    for (rule, cuts) in rules.iter().zip(all_cuts) {
        for mut case in 0..cuts.iter().map(|cut| cut.1.len()).product() {
            let mut part = rule.clone();
            for (cell, parts) in &cuts {
                part.guard[*cell] = parts[case % parts.len()];
                case /= parts.len();
            }
            part.tidy();
            split.push(part);
        }
    }
    Ok(split)
}
