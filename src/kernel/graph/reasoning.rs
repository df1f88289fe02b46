//! What follows from a guard: the fields it pins to one code and, where fields never share a code, what the others are not.

use rustc_hash::FxHashMap;

use super::{Condition, Graph, Node, Range, Value};

/// A field and the code that a guard pins it to.
pub(in crate::kernel) type Pin = (Value, i64);

#[derive(Default)]
pub(super) struct Knowledge {
    /// Sets of fields of which no two hold the same code.
    groups: Vec<Vec<Value>>,
    group_of: FxHashMap<Value, usize>,
    pins: FxHashMap<Condition, Vec<Pin>>,
    consequences: FxHashMap<Pin, Condition>,
}

impl Graph {
    pub(in crate::kernel) fn declare_distinct(&mut self, fields: Vec<Value>) {
        let Knowledge { groups, group_of, .. } = &mut self.knowledge;
        group_of.extend(fields.iter().map(|&field| (field, groups.len())));
        groups.push(fields);
    }

    pub(super) fn are_distinct(&self, left: Value, right: Value) -> bool {
        let group_of = &self.knowledge.group_of;
        left != right && group_of.get(&left).is_some_and(|group| group_of.get(&right) == Some(group))
    }

    /// The fields that have one code in every state where `guard` holds.
    pub(in crate::kernel) fn pins(&mut self, guard: Condition) -> Vec<Pin> {
        if let Some(pins) = self.knowledge.pins.get(&guard) {
            return pins.clone();
        }
        let Some(test) = self.test(guard) else { return Vec::new() };
        let subject = test.subject;
        let mut runs = self.runs(test);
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

    /// What `guard` implies about other fields through their being distinct.
    fn consequences(&mut self, guard: Condition) -> Condition {
        let mut all = Condition::TRUE;
        if self.knowledge.groups.is_empty() {
            return all;
        }
        for pin @ (field, code) in self.pins(guard) {
            let Some(&group) = self.knowledge.group_of.get(&field) else { continue };
            if !self.knowledge.consequences.contains_key(&pin) {
                let mut nowhere_else = Condition::TRUE;
                for other in self.knowledge.groups[group].clone().into_iter().filter(|&other| other != field) {
                    let here = self.inside(other, Range::point(code));
                    nowhere_else = self.without(nowhere_else, here);
                }
                self.knowledge.consequences.insert(pin, nowhere_else);
            }
            all = self.and(all, self.knowledge.consequences[&pin]);
        }
        all
    }

    /// `guard` and `condition`, leaving out what distinct fields make certain.
    pub(in crate::kernel) fn assume(&mut self, guard: Condition, condition: Condition) -> Condition {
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
    pub(in crate::kernel) fn deny(&mut self, guard: Condition, condition: Condition) -> Condition {
        let opposite = self.not(condition);
        self.assume(guard, opposite)
    }

    pub(in crate::kernel) fn are_exclusive(&mut self, left: Condition, right: Condition) -> bool {
        self.assume(right, left) == Condition::FALSE
    }

    /// The group and code for which two guards name different places.
    fn disputed(&mut self, left: Condition, right: Condition) -> Option<(usize, i64)> {
        if self.knowledge.groups.is_empty() {
            return None;
        }
        let (lefts, rights) = (self.pins(left), self.pins(right));
        let is_elsewhere =
            |&(field, code): &Pin| rights.iter().any(|other| other.1 == code && self.are_distinct(field, other.0));
        lefts.into_iter().find(is_elsewhere).map(|(field, code)| (self.knowledge.group_of[&field], code))
    }

    /// Whether two guards find the same code in different fields, as the answers of a search for the blank do.
    pub(in crate::kernel) fn differ_in_place(&mut self, left: Condition, right: Condition) -> bool {
        self.disputed(left, right).is_some()
    }

    /// The disjunction of `guards`. Where a group has as many fields as codes, every code is somewhere.
    pub(in crate::kernel) fn any(&mut self, guards: &[Condition]) -> Condition {
        let any = guards.iter().fold(Condition::FALSE, |any, &guard| self.or(any, guard));
        let [.., before, last] = *guards else { return any };
        let Some((group, code)) = self.disputed(guards[0], last).or_else(|| self.disputed(guards[0], before)) else {
            return any;
        };
        let fields = self.knowledge.groups[group].clone();
        if self.range(fields[0]).size() != fields.len() as u128 {
            return any;
        }
        let mut nowhere = Condition::TRUE;
        for field in fields {
            let here = self.inside(field, Range::point(code));
            nowhere = self.without(nowhere, here);
        }
        let somewhere = self.not(nowhere);
        self.given(any, somewhere)
    }

    /// Conditions that hold together exactly where `guard` does: pins first, then the oldest tests.
    pub(in crate::kernel) fn conjuncts(&mut self, guard: Condition) -> Vec<Condition> {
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
