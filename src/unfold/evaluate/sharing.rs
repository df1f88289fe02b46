//! Branches that each make the same recursive call make it once, or a list of n items would be walked 2^n times.
//!
//! ```text
//! count([X|Xs], N) :- ( X > 0 -> count(Xs, M), N is M + 1 ; count(Xs, N) ).
//! ```
//!
//! The two branches have different goals left, so they cannot merge. But both wait at `count(Xs, _)`, which is solved
//! once under the union of their guards. Each goes on with the answer, and they merge at the end.

use super::branch::{Branch, Goal, Phase, Work};
use super::merge::{Likeness, likeness};
use super::symbol::Symbol;
use super::{Answer, Call, Obstacle, Unfolder};
use crate::engine::Scope;
use crate::model::graph::Condition;

/// A branch that takes part in a shared call.
struct Member {
    position: usize,
    /// The variables of its own form of the goal.
    variables: Vec<u32>,
    rest: Work,
}

impl Unfolder<'_> {
    /// Makes the call of the first waiting branch, for all that can share it.
    pub(super) fn share_call(&mut self, branches: Vec<Branch>, scope: Scope) -> Result<Vec<Branch>, Obstacle> {
        let (mut forms, mut members) = (Vec::<(Condition, Goal)>::new(), Vec::new());
        for (position, branch) in branches.iter().enumerate().filter(|(_, branch)| branch.phase() == Phase::Recursing) {
            let Ok(mut rest) = branch.work.clone() else { continue };
            let Some(goal) = rest.goals.pop() else { continue };
            let variables = goal.symbol.variables();
            if self.admit(&mut forms, branch.guard, goal) {
                members.push(Member { position, variables, rest });
            }
        }
        let guards: Vec<Condition> = forms.iter().map(|form| form.0).collect();
        let selectors = self.selectors(&guards);
        let goal = self.blend(&selectors, &forms.iter().map(|form| &form.1.symbol).collect::<Vec<_>>());
        let is_live = |&index: &usize| members.iter().any(|member| member.rest.mentions(member.variables[index]));
        let live: Vec<usize> = (0..members[0].variables.len()).filter(is_live).collect();
        let wanted = |member: &Member| live.iter().map(|&index| member.variables[index]).collect::<Vec<u32>>();
        let mut call = Call {
            goal,
            wanted: Symbol::tuple(wanted(&members[0]).into_iter().map(Symbol::Variable).collect()),
            guard: self.graph.any(&guards),
            scope,
            place: forms[0].1.place.clone(),
            is_first_enough: members.iter().all(|member| self.commits(&member.rest, member.variables.clone())),
        };
        let answers = self.solve_goal(&mut call)?;
        // Along a list with gaps, members that exclude each other take each answer together, so that they can merge.
        let are_adjacent = members.windows(2).all(|pair| pair[0].position + 1 == pair[1].position);
        let member_guards: Vec<Condition> = members.iter().map(|member| branches[member.position].guard).collect();
        let take_turns = self.walks > 0 && are_adjacent && self.exclude_each_other(&member_guards);
        let mut next = Vec::new();
        for (position, branch) in branches.into_iter().enumerate() {
            let Some(member) = members.iter().find(|member| member.position == position) else {
                next.push(((position, 0), branch));
                continue;
            };
            let position = if take_turns { members[0].position } else { position };
            for (number, answer) in answers.iter().enumerate() {
                let guard =
                    if members.len() == 1 { answer.guard } else { self.graph.assume(branch.guard, answer.guard) };
                if guard != Condition::FALSE {
                    let outcome = answer.outcome.clone().map(|values| self.renamed(&values));
                    let answer = Answer { guard, outcome, origin: answer.origin.clone() };
                    let resumed = self.resume(&call, &member.rest, &wanted(member), answer);
                    let resumed = Branch { choice: branch.choice, ..resumed };
                    next.push(((position, number), resumed.continuing(branch.clause, &branch.origin)));
                }
            }
        }
        next.sort_by_key(|placed| placed.0);
        Ok(next.into_iter().map(|placed| placed.1).collect())
    }

    pub(super) fn exclude_each_other(&mut self, guards: &[Condition]) -> bool {
        let mut earlier = Condition::FALSE;
        guards.iter().all(|&guard| {
            let are_exclusive = self.graph.are_exclusive(earlier, guard);
            earlier = self.graph.or(earlier, guard);
            are_exclusive
        })
    }

    /// Adds `goal` to the forms of the call, provided that no state then needs two different forms.
    fn admit(&mut self, forms: &mut Vec<(Condition, Goal)>, guard: Condition, goal: Goal) -> bool {
        let mut same = None;
        for (position, (other_guard, other)) in forms.iter().enumerate() {
            match likeness([&other.symbol].into_iter(), [&goal.symbol].into_iter(), self.merges_lists()) {
                Likeness::Same => same = Some(position),
                Likeness::SameShape
                    if !self.stay_apart(*other_guard, guard) && self.graph.are_exclusive(*other_guard, guard) => {}
                _ => return false,
            }
        }
        match same {
            Some(position) => forms[position].0 = self.graph.or(forms[position].0, guard),
            None => forms.push((guard, goal)),
        }
        true
    }
}
