//! State merging, as in symbolic execution: branches that exclude each other and differ only in values become one, so
//! that choices add and do not multiply.
//!
//! `check(-1)` under `x < 0` and `check(1)` under `x >= 0` become `check(if x < 0 then -1 else 1)`, under no guard.

use std::rc::Rc;

use super::branch::{Branch, Phase, Work};
use super::lists::{Alignment, alignment, hold_other_sets};
use super::symbol::Symbol;
use super::{Answer, Unfolder};
use crate::model::graph::{Condition, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Likeness {
    Different,
    SameShape,
    /// The same but for the names of variables.
    Same,
}

/// Compares two sequences of symbols under one renaming of variables. With `merges_lists`, lists of different lengths
/// may have the same shape.
pub(super) fn likeness<'a>(
    lefts: impl Iterator<Item = &'a Symbol>,
    rights: impl Iterator<Item = &'a Symbol>,
    merges_lists: bool,
) -> Likeness {
    let mut pending: Vec<(&Symbol, &Symbol)> = lefts.zip(rights).collect();
    let (mut renaming, mut likeness) = (Vec::<(u32, u32)>::new(), Likeness::Same);
    while let Some(pair) = pending.pop() {
        match pair {
            (&Symbol::Variable(left), &Symbol::Variable(right)) => {
                match renaming.iter().find(|seen| seen.0 == left || seen.1 == right) {
                    None => renaming.push((left, right)),
                    Some(&seen) if seen == (left, right) => {}
                    Some(_) => return Likeness::Different,
                }
            }
            (Symbol::Scalar(left), Symbol::Scalar(right)) | (Symbol::Float(left), Symbol::Float(right)) => {
                likeness = if left == right { likeness } else { Likeness::SameShape };
            }
            (Symbol::Fixed(left), Symbol::Fixed(right)) if left == right => {}
            (Symbol::Compound(left), Symbol::Compound(right)) if Rc::ptr_eq(left, right) && pair.0.is_ground() => {}
            (left, right) if merges_lists && let Some(alignment) = alignment(left, right) => match alignment {
                Alignment::ByParts(parts) => pending.extend(parts),
                Alignment::Whole(Likeness::Different) => return Likeness::Different,
                Alignment::Whole(Likeness::SameShape) => likeness = Likeness::SameShape,
                Alignment::Whole(Likeness::Same) => {}
            },
            (Symbol::Compound(left), Symbol::Compound(right))
                if left.name == right.name && (merges_lists || pair.0.size() == pair.1.size()) =>
            {
                if left.arguments.len() != right.arguments.len() {
                    return Likeness::Different;
                }
                pending.extend(left.arguments.iter().zip(&right.arguments));
            }
            _ => return Likeness::Different,
        }
    }
    likeness
}

/// Branches that will be one, at the place of the first.
struct Group {
    any: Condition,
    members: Vec<Branch>,
}

impl Unfolder<'_> {
    pub(super) fn merge_answers(&mut self, answers: Vec<Answer>) -> Vec<Answer> {
        let branches = answers.into_iter().map(Branch::finished).collect();
        self.merge(branches, Phase::Finished).into_iter().map(Branch::into_answer).collect()
    }

    /// Merges the branches of `phase`. One moves up only past branches that exclude it, which keeps the order of answers.
    pub(super) fn merge(&mut self, mut branches: Vec<Branch>, phase: Phase) -> Vec<Branch> {
        if phase == Phase::Bailed || branches.iter().filter(|branch| branch.phase() == phase).nth(1).is_none() {
            return branches;
        }
        if phase == Phase::Finished && branches.iter().any(|branch| branch.choice != 0) && self.are_cases(&branches) {
            branches.iter_mut().for_each(|branch| branch.choice = 0);
        }
        let mut groups: Vec<Group> = Vec::new();
        for branch in branches {
            let partner = if branch.phase() == phase { self.find_partner(&groups, &branch, phase) } else { None };
            let Some(position) = partner else {
                groups.push(Group { any: branch.guard, members: vec![branch] });
                continue;
            };
            groups[position].any = self.graph.or(groups[position].any, branch.guard);
            groups[position].members.push(branch);
            // Bailing sooner is always safe, and keeps a cut in the merged branch from hiding an error before it.
            groups[position..].sort_by_key(|group| group.members[0].work.is_ok());
        }
        groups.into_iter().map(|group| self.fuse(group.members)).collect()
    }

    /// Numbers the successors of a branch. Two choices may happen to exclude each other later, as a jump and its
    /// reverse do, but merging them would turn known members into values that depend on the state.
    pub(super) fn number_choices(&mut self, successors: &mut [Branch], inherited: u32) {
        let wants_members_known = self.settings.keeps_places_apart && self.walks == 0 && self.has_slots_for_items();
        let are_choices = wants_members_known && successors.len() > 1 && !self.are_cases(successors);
        for successor in successors {
            self.last_choice += u32::from(are_choices);
            successor.choice = if are_choices { self.last_choice } else { inherited };
        }
    }

    /// Whether no state takes more than one of `branches`, leaving aside those that bail.
    fn are_cases(&mut self, branches: &[Branch]) -> bool {
        let guards: Vec<Condition> =
            branches.iter().filter(|branch| branch.work.is_ok()).map(|branch| branch.guard).collect();
        self.exclude_each_other(&guards)
    }

    fn find_partner(&mut self, groups: &[Group], branch: &Branch, phase: Phase) -> Option<usize> {
        let work = branch.work.as_ref().ok()?;
        let is_bare_test =
            work.answer.arguments().is_empty() && work.goals.iter().all(|goal| goal.symbol.arguments().is_empty());
        for (position, group) in groups.iter().enumerate().rev() {
            let leader = &group.members[0];
            let Ok(other) = &leader.work else { continue };
            self.graph.work += 1;
            if !self.graph.are_exclusive(group.any, branch.guard) {
                return None;
            }
            if leader.phase() == phase
                && other.goals.len() == work.goals.len()
                && self.can_merge(other, work)
                && (is_bare_test || (leader.choice == branch.choice && !self.stay_apart(leader.guard, branch.guard)))
            {
                return Some(position);
            }
        }
        None
    }

    fn can_merge(&self, left: &Work, right: &Work) -> bool {
        match likeness(left.symbols(), right.symbols(), self.merges_lists()) {
            Likeness::SameShape => {
                let keeps_sets_apart = self.settings.keeps_places_apart
                    && left.symbols().zip(right.symbols()).any(|(left, right)| hold_other_sets(left, right));
                !keeps_sets_apart && !left.symbols().chain(right.symbols()).any(|symbol| symbol.contents().has_rest)
            }
            likeness => likeness == Likeness::Same,
        }
    }

    pub(super) fn stay_apart(&mut self, left: Condition, right: Condition) -> bool {
        self.settings.keeps_places_apart && self.graph.differ_in_place(left, right)
    }

    fn fuse(&mut self, mut members: Vec<Branch>) -> Branch {
        if members.len() > 1 {
            let guards: Vec<Condition> = members.iter().map(|member| member.guard).collect();
            let selectors = self.selectors(&guards);
            let rows: Vec<Vec<&Symbol>> =
                members.iter().flat_map(|member| &member.work).map(|work| work.symbols().collect()).collect();
            let columns = (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>());
            let blended: Vec<Symbol> = columns.map(|column| self.blend(&selectors, &column)).collect();
            members[0].guard = self.graph.any(&guards);
            for (symbol, blended) in members[0].work.iter_mut().flat_map(|work| work.symbols_mut()).zip(blended) {
                *symbol = blended;
            }
        }
        members.swap_remove(0)
    }

    /// For each of some exclusive guards, a test that tells it from those after it.
    pub(super) fn selectors(&mut self, guards: &[Condition]) -> Vec<Condition> {
        let mut rest = Condition::FALSE;
        let mut selector = |&guard| {
            rest = self.graph.or(rest, guard);
            self.graph.given(guard, rest)
        };
        let mut selectors: Vec<Condition> = guards.iter().rev().map(&mut selector).collect();
        selectors.reverse();
        selectors
    }

    /// One symbol for several of the same shape, with the variables of the first.
    pub(super) fn blend(&mut self, selectors: &[Condition], symbols: &[&Symbol]) -> Symbol {
        match symbols[0] {
            _ if self.merges_lists()
                && let Some(list) = self.blend_lists(selectors, symbols) =>
            {
                list
            }
            Symbol::Scalar(_) => Symbol::Scalar(self.blend_values(selectors, symbols)),
            Symbol::Float(_) => Symbol::Float(self.blend_values(selectors, symbols)),
            Symbol::Compound(first)
                if !symbols
                    .iter()
                    .all(|other| matches!(other, Symbol::Compound(other) if Rc::ptr_eq(first, other))) =>
            {
                let column =
                    |position: usize| symbols.iter().map(|symbol| &symbol.arguments()[position]).collect::<Vec<_>>();
                let arguments = (0..first.arguments.len()).map(|position| self.blend(selectors, &column(position)));
                Symbol::compound(first.name, arguments.collect())
            }
            same => same.clone(),
        }
    }

    fn blend_values(&mut self, selectors: &[Condition], symbols: &[&Symbol]) -> Value {
        self.graph.work += symbols.len();
        let cases = selectors.iter().zip(symbols).filter_map(|(&selector, symbol)| match symbol {
            Symbol::Scalar(value) | Symbol::Float(value) => Some((selector, *value)),
            _ => None,
        });
        let blended =
            cases.rev().reduce(|(_, rest), (selector, value)| (selector, self.graph.select(selector, value, rest)));
        blended.expect("the first symbol is a value").1
    }
}
