//! Conditions as decision diagrams over ranges of values, in which a contradiction is plain to see.

use super::{Graph, Node, Operator, Range, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Condition(u32);

impl Condition {
    pub(crate) const FALSE: Self = Self(0);
    pub(crate) const TRUE: Self = Self(1);
}

/// A node of a diagram. Its children test only values that are older than `subject`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test {
    pub(crate) subject: Value,
    /// The last word of each run and where that run leads. Together the runs cover the subject's range.
    edges: Vec<(i64, Condition)>,
}

impl Test {
    pub(super) fn is_leaf(&self) -> bool {
        self.edges.iter().all(|&(_, child)| child <= Condition::TRUE)
    }

    pub(crate) fn follow(&self, word: i64) -> Condition {
        self.edges[self.run_of(word)].1
    }

    fn run_of(&self, word: i64) -> usize {
        self.edges.partition_point(|&(last, _)| last < word).min(self.edges.len() - 1)
    }

    /// `words` cut into the runs that they fall in, each with where it leads.
    pub(super) fn ways_within(&self, words: Range) -> Vec<(Range, Condition)> {
        let mut low = words.low;
        let way = |&(last, child): &(i64, Condition)| {
            (Range { low: std::mem::replace(&mut low, last.wrapping_add(1)), high: last.min(words.high) }, child)
        };
        self.edges[self.run_of(words.low)..=self.run_of(words.high)].iter().map(way).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Connective {
    And,
    Or,
    Without,
    Given,
}

/// The steps that one operation may take before its operands are treated as opaque.
const ALLOWANCE: usize = 4000;

impl Graph {
    pub(crate) fn test(&self, condition: Condition) -> Option<&Test> {
        self.tests.get_index((condition.0 as usize).checked_sub(2)?)
    }

    /// The runs of a test's subject, each with where it leads.
    pub(crate) fn runs(&self, test: &Test) -> Vec<(Range, Condition)> {
        let mut low = self.range(test.subject).low;
        let run =
            |&(high, child): &(i64, _)| (Range { low: std::mem::replace(&mut low, high.wrapping_add(1)), high }, child);
        test.edges.iter().map(run).collect()
    }

    pub(super) fn branch(&mut self, subject: Value, runs: impl IntoIterator<Item = (i64, Condition)>) -> Condition {
        let mut edges: Vec<(i64, Condition)> = Vec::new();
        for (last, child) in runs {
            match edges.last_mut() {
                Some(edge) if edge.1 == child => edge.0 = last,
                _ => edges.push((last, child)),
            }
        }
        match edges[..] {
            [(_, child)] => child,
            _ => Condition(self.tests.insert_full(Test { subject, edges }).0 as u32 + 2),
        }
    }

    /// The condition that `value` lies in `range`.
    pub(crate) fn inside(&mut self, value: Value, range: Range) -> Condition {
        let known = self.range(value);
        let (low, high) = (range.low.max(known.low), range.high.min(known.high));
        if low > high || known.within(range) {
            return Condition(u32::from(low <= high));
        }
        if let Some((base, column)) = self.view(value) {
            let truth = |word: i64| Condition(u32::from(range.holds(word)));
            let first = self.range(base).low;
            if let Some((condition, then, otherwise)) = self.as_choice(base) {
                let [then, otherwise] = [then, otherwise].map(|word| truth(column[(word - first) as usize]));
                return self.either(condition, then, otherwise);
            }
            return self
                .branch(base, column.into_iter().enumerate().map(|(at, word)| (first + at as i64, truth(word))));
        }
        if let Some((condition, then, otherwise)) = self.as_choice(value) {
            return self.either(
                condition,
                Condition(range.holds(then).into()),
                Condition(range.holds(otherwise).into()),
            );
        }
        let (core, factor, offset) = self.split(value);
        if core != value {
            let ends = [low, high].map(|end| (i128::from(end) - i128::from(offset)) * i128::from(factor.signum()));
            let step = i128::from(factor).abs();
            let low = -(-ends[0].min(ends[1])).div_euclid(step);
            return self.inside(core, Range { low: low as i64, high: ends[0].max(ends[1]).div_euclid(step) as i64 });
        }
        let before = (low > known.low).then(|| (low - 1, Condition::FALSE));
        let after = (high < known.high).then_some((known.high, Condition::FALSE));
        self.branch(value, before.into_iter().chain([(high, Condition::TRUE)]).chain(after))
    }

    fn as_choice(&self, value: Value) -> Option<(Condition, i64, i64)> {
        let Node::Select(condition, then, otherwise) = *self.node(value) else { return None };
        Some((condition, self.as_constant(then)?, self.as_constant(otherwise)?))
    }

    /// The condition that two words are the same.
    pub(crate) fn equal(&mut self, left: Value, right: Value) -> Condition {
        let (mut left, mut right) = (left.min(right), left.max(right));
        if left == right {
            return Condition::TRUE;
        }
        for (value, other) in [(left, right), (right, left)] {
            if let Some(word) = self.as_constant(other) {
                return self.inside(value, Range::point(word));
            }
        }
        // Fields that decode alike are compared by their codes.
        if let (Some((first, mut words)), Some((second, other_words))) = (self.view(left), self.view(right))
            && words == other_words
            && self.range(first) == self.range(second)
        {
            words.sort_unstable();
            if words.windows(2).all(|pair| pair[0] != pair[1]) {
                (left, right) = (first, second);
            }
        }
        if self.are_distinct(left, right) {
            return Condition::FALSE;
        }
        let mut difference = self.subtract(left, right);
        if self.range(difference) == Range::ALL {
            difference = self.operate(Operator::Xor, left, right);
        }
        self.inside(difference, Range::point(0))
    }

    pub(crate) fn and(&mut self, left: Condition, right: Condition) -> Condition {
        self.connect(Connective::And, left.min(right), left.max(right))
    }

    pub(crate) fn or(&mut self, left: Condition, right: Condition) -> Condition {
        self.connect(Connective::Or, left.min(right), left.max(right))
    }

    /// `left` and not `right`.
    pub(crate) fn without(&mut self, left: Condition, right: Condition) -> Condition {
        self.connect(Connective::Without, left, right)
    }

    pub(crate) fn not(&mut self, condition: Condition) -> Condition {
        self.without(Condition::TRUE, condition)
    }

    pub(crate) fn either(&mut self, condition: Condition, then: Condition, otherwise: Condition) -> Condition {
        let (then, otherwise) = (self.and(condition, then), self.without(otherwise, condition));
        self.or(then, otherwise)
    }

    /// A simpler condition that agrees with `condition` wherever `known` holds.
    pub(crate) fn given(&mut self, condition: Condition, known: Condition) -> Condition {
        self.allowance = ALLOWANCE;
        self.apply(Connective::Given, condition, known).unwrap_or(condition)
    }

    fn connect(&mut self, connective: Connective, left: Condition, right: Condition) -> Condition {
        self.allowance = ALLOWANCE;
        self.apply(connective, left, right).unwrap_or_else(|| {
            let (left_flag, right_flag) = (self.opaque(left), self.opaque(right));
            let result = self.connect(connective, left_flag, right_flag);
            self.results.insert((connective, left, right), result);
            result
        })
    }

    /// The same condition as one test, about which nothing more is known.
    pub(crate) fn opaque(&mut self, condition: Condition) -> Condition {
        let (one, zero) = (self.constant(1), self.constant(0));
        let flag = self.plain_select(condition, one, zero);
        self.branch(flag, [(0, Condition::FALSE), (1, Condition::TRUE)])
    }

    fn apply(&mut self, connective: Connective, left: Condition, right: Condition) -> Option<Condition> {
        if let Some(result) =
            shortcut(connective, left, right).or_else(|| self.results.get(&(connective, left, right)).copied())
        {
            return Some(result);
        }
        self.allowance = self.allowance.checked_sub(1)?;
        let subject = [left, right].into_iter().filter_map(|side| Some(self.test(side)?.subject)).max()?;
        let [left_edges, right_edges] = [left, right].map(|side| match self.test(side) {
            Some(test) if test.subject == subject => test.edges.clone(),
            _ => vec![(self.range(subject).high, side)],
        });
        self.work += 4 + (left_edges.len() + right_edges.len()) / 4;
        let result = if connective == Connective::Given && left_edges.len() == 1 {
            let mut known = Condition::FALSE;
            for (_, child) in right_edges {
                known = self.apply(Connective::Or, known.min(child), known.max(child))?;
            }
            self.apply(connective, left, known)?
        } else {
            let mut runs: Vec<(i64, Condition)> = Vec::new();
            let (mut lefts, mut rights) = (&left_edges[..], &right_edges[..]);
            while let ([(left_last, left_child), ..], [(right_last, right_child), ..]) = (lefts, rights) {
                let last = *left_last.min(right_last);
                if connective != Connective::Given || *right_child != Condition::FALSE {
                    runs.push((last, self.apply(connective, *left_child, *right_child)?));
                } else if let Some(run) = runs.last_mut() {
                    // These words cannot occur, so they go with their neighbours.
                    run.0 = last;
                }
                lefts = &lefts[usize::from(*left_last == last)..];
                rights = &rights[usize::from(*right_last == last)..];
            }
            self.branch(subject, runs)
        };
        self.results.insert((connective, left, right), result);
        Some(result)
    }
}

fn shortcut(connective: Connective, left: Condition, right: Condition) -> Option<Condition> {
    const FALSE: Condition = Condition::FALSE;
    const TRUE: Condition = Condition::TRUE;
    match (connective, left, right) {
        (Connective::And, FALSE, _) | (Connective::And, _, FALSE) => Some(FALSE),
        (Connective::Or, TRUE, _) | (Connective::Or, _, TRUE) => Some(TRUE),
        (Connective::And, TRUE, other) | (Connective::And, other, TRUE) => Some(other),
        (Connective::Or, FALSE, other) | (Connective::Or, other, FALSE) => Some(other),
        (Connective::Without, FALSE, _) | (Connective::Without, _, TRUE) => Some(FALSE),
        (Connective::Without, _, FALSE) => Some(left),
        (Connective::Given, FALSE | TRUE, _) | (Connective::Given, _, FALSE | TRUE) => Some(left),
        _ if left != right => None,
        (Connective::And | Connective::Or, ..) => Some(left),
        (Connective::Without, ..) => Some(FALSE),
        (Connective::Given, ..) => Some(TRUE),
    }
}
