//! What follows from a guard: the fields it pins to one code and, where fields never share a code, what the others are not.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Condition, Graph, Node, Range, Value};

/// A guard with more choices than this is a list of cases.
const MOST_FORKS: usize = 6;

/// A field and the code that a guard pins it to.
pub(crate) type Pin = (Value, i64);

#[derive(Clone, Default)]
pub(super) struct Knowledge {
    /// Sets of fields of which no two hold the same code.
    groups: Vec<Vec<Value>>,
    group_of: FxHashMap<Value, usize>,
    pins: FxHashMap<Condition, Vec<Pin>>,
    nowhere_else: FxHashMap<Pin, Condition>,
}

impl Knowledge {
    pub(super) fn forget_results(&mut self) {
        (self.pins, self.nowhere_else) = Default::default();
    }
}

impl Graph {
    pub(crate) fn declare_distinct(&mut self, fields: Vec<Value>) {
        let Knowledge { groups, group_of, .. } = &mut self.knowledge;
        group_of.extend(fields.iter().map(|&field| (field, groups.len())));
        groups.push(fields);
    }

    pub(super) fn are_distinct(&self, left: Value, right: Value) -> bool {
        let group_of = &self.knowledge.group_of;
        left != right && group_of.get(&left).is_some_and(|group| group_of.get(&right) == Some(group))
    }

    /// The fields that have one code in every state where `guard` holds.
    pub(crate) fn pins(&mut self, guard: Condition) -> Vec<Pin> {
        if let Some(pins) = self.knowledge.pins.get(&guard) {
            return pins.clone();
        }
        let Some(test) = self.test(guard) else { return Vec::new() };
        let (subject, mut runs) = (test.subject, self.runs(test));
        self.work += 2;
        runs.retain(|&(_, child)| child != Condition::FALSE);
        let mut pins = self.pins(runs[0].1);
        for &(_, child) in &runs[1..] {
            let others = self.pins(child);
            pins.retain(|pin| others.contains(pin));
        }
        if let ([(run, _)], Node::Field(_)) = (&runs[..], self.node(subject))
            && run.low == run.high
        {
            pins.push((subject, run.low));
        }
        self.knowledge.pins.insert(guard, pins.clone());
        pins
    }

    /// That no other field of its group holds the pinned code.
    fn nowhere_else(&mut self, pin @ (field, code): Pin) -> Condition {
        let Some(&group) = self.knowledge.group_of.get(&field) else { return Condition::TRUE };
        if let Some(&known) = self.knowledge.nowhere_else.get(&pin) {
            return known;
        }
        let mut nowhere_else = Condition::TRUE;
        for other in self.knowledge.groups[group].clone().into_iter().filter(|&other| other != field) {
            let here = self.inside(other, Range::point(code));
            nowhere_else = self.without(nowhere_else, here);
        }
        self.knowledge.nowhere_else.insert(pin, nowhere_else);
        nowhere_else
    }

    /// What `guard` implies about other fields through their being distinct.
    fn consequences(&mut self, guard: Condition) -> Condition {
        if self.knowledge.groups.is_empty() {
            return Condition::TRUE;
        }
        self.pins(guard).into_iter().fold(Condition::TRUE, |all, pin| {
            let nowhere_else = self.nowhere_else(pin);
            self.and(all, nowhere_else)
        })
    }

    /// `guard` and `condition`, leaving out what distinct fields make certain.
    pub(crate) fn assume(&mut self, guard: Condition, condition: Condition) -> Condition {
        if condition <= Condition::TRUE {
            return self.and(guard, condition);
        }
        let implied = self.consequences(guard);
        let condition = self.given(condition, implied);
        let both = self.and(guard, condition);
        let implied = self.consequences(both);
        if self.and(both, implied) == Condition::FALSE { Condition::FALSE } else { both }
    }

    /// `guard` and not `condition`.
    pub(crate) fn deny(&mut self, guard: Condition, condition: Condition) -> Condition {
        let opposite = self.not(condition);
        self.assume(guard, opposite)
    }

    pub(crate) fn are_exclusive(&mut self, left: Condition, right: Condition) -> bool {
        self.assume(right, left) == Condition::FALSE
    }

    /// Whether two guards find the same code in different fields, as the answers of a search for the blank do.
    pub(crate) fn differ_in_place(&mut self, left: Condition, right: Condition) -> bool {
        if self.knowledge.groups.is_empty() {
            return false;
        }
        let (lefts, rights) = (self.pins(left), self.pins(right));
        lefts.iter().any(|left| rights.iter().any(|right| left.1 == right.1 && self.are_distinct(left.0, right.0)))
    }

    /// The disjunction of `guards`. Where a group has as many fields as codes, every code is somewhere.
    pub(crate) fn any(&mut self, guards: &[Condition]) -> Condition {
        let mut any = guards.iter().fold(Condition::FALSE, |any, &guard| self.or(any, guard));
        if guards.len() < 2 || self.knowledge.groups.is_empty() {
            return any;
        }
        let shared = self.pins(any);
        for (field, code) in self.pins(guards[0]).into_iter().filter(|pin| !shared.contains(pin)) {
            let Some(&group) = self.knowledge.group_of.get(&field) else { continue };
            if self.range(field).size() == self.knowledge.groups[group].len() as u128 {
                let (here, nowhere_else) = (self.inside(field, Range::point(code)), self.nowhere_else((field, code)));
                let nowhere = self.without(nowhere_else, here);
                let somewhere = self.not(nowhere);
                any = self.given(any, somewhere);
            }
        }
        any
    }

    /// `guard`, which implies `outer`, with what it adds made opaque if that is a long list of cases. Several such
    /// lists in one guard would multiply.
    pub(crate) fn summarise(&mut self, guard: Condition, outer: Condition) -> Condition {
        let added = self.given(guard, outer);
        let (mut pending, mut seen, mut forks) = (vec![added], FxHashSet::default(), 0);
        while let Some(condition) = pending.pop().filter(|_| forks <= MOST_FORKS) {
            if let Some(test) = self.test(condition).filter(|_| seen.insert(condition)) {
                let mut children: Vec<Condition> = self.runs(test).into_iter().map(|run| run.1).collect();
                children.retain(|&child| child != Condition::FALSE);
                forks += usize::from(children.iter().any(|&child| child != children[0]));
                pending.extend(children);
            }
        }
        if forks <= MOST_FORKS {
            return guard;
        }
        let flag = self.opaque(added);
        self.and(outer, flag)
    }

    /// Conditions that hold together exactly where `guard` does: pins first, then the oldest tests.
    pub(crate) fn conjuncts(&mut self, guard: Condition) -> Vec<Condition> {
        let pins = self.pins(guard).into_iter();
        let mut pinned: Vec<Condition> = pins.map(|(field, code)| self.inside(field, Range::point(code))).collect();
        let implied = self.consequences(guard);
        let mut rest = pinned.iter().chain([&implied]).fold(guard, |rest, &known| self.given(rest, known));
        let mut others = Vec::new();
        while let Some(test) = self.test(rest) {
            let (subject, runs) = (test.subject, self.runs(test));
            let next = runs.iter().map(|run| run.1).max().unwrap_or(Condition::FALSE);
            if runs.iter().any(|&(_, child)| child != next && child != Condition::FALSE) {
                break;
            }
            let truth = |child| if child == next { Condition::TRUE } else { Condition::FALSE };
            others.push(self.branch(subject, runs.into_iter().map(|(run, child)| (run.high, truth(child)))));
            rest = next;
        }
        others.extend((rest != Condition::TRUE).then_some(rest));
        pinned.extend(others.into_iter().rev());
        pinned
    }
}
