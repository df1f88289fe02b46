//! `findall/3`, and sums and counts of its answers that need no list.

use super::branch::Work;
use super::clauses::Callee;
use super::lists::Cell;
use super::symbol::Symbol;
use super::{Answer, Answers, Call, Obstacle, Unfolder};
use crate::engine::Scope;
use crate::model::graph::{Condition, INTEGERS, Operator, Range, Value};
use crate::term::Atom;

/// The goal `'$fold'(Summary, Item, Goal, Result)`, which only the kernel has.
pub(super) const FOLD: &str = "$fold";

const SUMMARIES: [&str; 5] = ["length", "sum_list", "sumlist", "max_list", "min_list"];

/// An answer of the inner goal, and the condition under which there is one.
type Item = (Condition, Symbol);

impl Unfolder<'_> {
    /// Turns `findall(Item, Goal, List), length(List, Count)` and its like into one goal, if the list has no other use.
    pub(super) fn fuse_findall(&mut self, call: &mut Call, work: &mut Work) {
        let Some((name, [item, goal, Symbol::Variable(list)])) = call.goal.as_callable(self.graph) else { return };
        let Some(next) = work.goals.last().map(|next| next.symbol.clone()) else { return };
        let (summary, input, result) = match next.as_callable(self.graph) {
            Some((summary, [result, Symbol::Variable(input)])) if summary.name() == "member" => {
                (summary, input, result)
            }
            Some((summary, [Symbol::Variable(input), result])) if SUMMARIES.contains(&summary.name()) => {
                (summary, input, result)
            }
            _ => return,
        };
        let others = work.goals.iter().rev().skip(1).map(|goal| &goal.symbol);
        if name.name() != "findall"
            || input != list
            || others.chain([&work.answer, item, goal, result]).any(|symbol| symbol.mentions(*list))
            || [(name, 3), (summary, 2)].into_iter().any(|(name, arity)| {
                !matches!(self.callee(call.scope, name, arity), Callee::Builtin | Callee::Clauses(Scope::Library, _))
            })
        {
            return;
        }
        let arguments = vec![Symbol::compound(summary, Vec::new()), item.clone(), goal.clone(), result.clone()];
        call.goal = Symbol::compound(Atom::new(FOLD), arguments);
        work.goals.pop();
    }

    /// The obstacles that `goal` meets, and its answers.
    fn gather(&mut self, call: &Call, item: &Symbol, goal: &Symbol) -> Result<(Vec<Answer>, Vec<Item>), Obstacle> {
        let inner = Call { wanted: item.clone(), is_first_enough: false, ..call.for_goal(goal.clone()) };
        let (mut bails, mut items) = (Vec::new(), Vec::new());
        for answer in self.ignoring_repeats(false, |this| this.solve_body(&inner))? {
            match &answer.outcome {
                Ok(item) => items.push((self.graph.given(answer.guard, call.guard), self.renamed(item))),
                Err(_) => bails.push(answer),
            }
        }
        Ok((bails, items))
    }

    /// Each list that the items can make, with its guard. Those that are guessed not to occur are added to `bails`.
    fn lists(&mut self, call: &Call, items: Vec<Item>, bails: &mut Vec<Answer>) -> Result<Vec<Item>, Obstacle> {
        if self.merges_lists() && items.iter().all(|(_, item)| item.is_ground() && !item.contents().has_unsorted) {
            let cells = items.into_iter().map(|(is_there, item)| Cell::new(is_there, item, self.graph));
            return Ok(vec![(call.guard, Symbol::of_cells(cells.collect()))]);
        }
        let mut lists = vec![(call.guard, Symbol::NIL)];
        for (is_there, item) in items.into_iter().rev() {
            self.charge(lists.len(), call)?;
            let mut cases = Vec::new();
            for (guard, list) in std::mem::take(&mut lists) {
                let longer = Symbol::compound(Atom::CONS, vec![item.clone(), list.clone()]);
                cases.push(Answer::new(self.graph.deny(guard, is_there), Ok(list)));
                cases.push(Answer::new(self.graph.assume(guard, is_there), Ok(longer)));
            }
            cases.retain(|case| case.guard != Condition::FALSE);
            let cases = self.merge_answers(cases);
            for case in self.drop_unseen(call, cases) {
                match case.outcome {
                    Ok(list) => lists.push((case.guard, list)),
                    Err(_) => bails.push(case),
                }
            }
        }
        Ok(lists)
    }

    pub(super) fn find_all(&mut self, call: &Call, item: &Symbol, goal: &Symbol, list: &Symbol) -> Answers {
        let tail = list.split_list().1;
        if !tail.is_nil() && !matches!(tail, Symbol::Variable(_) | Symbol::List(_)) {
            return call.bail("findall/3 is given a result that is no list");
        }
        let (mut answers, items) = self.gather(call, item, goal)?;
        for (guard, found) in self.lists(call, items, &mut answers)? {
            answers.extend(self.unify(&Call { guard, ..call.clone() }, list, &found)?);
        }
        Ok(answers)
    }

    /// `findall(item, goal, List), summary(List, result)`, or with `member(result, List)`.
    pub(super) fn fold(
        &mut self,
        call: &Call,
        summary: &Symbol,
        item: &Symbol,
        goal: &Symbol,
        result: &Symbol,
    ) -> Answers {
        let Some((summary, _)) = summary.as_callable(self.graph) else { return call.bail("this is not a goal") };
        let is_count = summary.name() == "length";
        let one = self.integer(1);
        let (mut answers, items) = self.gather(call, if is_count { &one } else { item }, goal)?;
        if summary.name() == "member" {
            items.iter().for_each(|(is_there, item)| answers.extend(self.unify_if(call, *is_there, result, item)));
            return Ok(answers);
        }
        let is_plain = match result {
            Symbol::Scalar(value) => self.graph.range(*value).within(Range { low: 0, ..INTEGERS }),
            other => matches!(other, Symbol::Variable(_)),
        };
        if is_plain && let Some((exists, total)) = self.fold_integers(summary.name(), &items) {
            answers.extend(self.unify_if(call, exists, result, &Symbol::Scalar(total)));
            return Ok(answers);
        }
        for (guard, list) in self.lists(call, items, &mut answers)? {
            let goal = Symbol::compound(summary, vec![list, result.clone()]);
            answers.extend(self.solve(&Call { guard, scope: Scope::Library, ..call.for_goal(goal) })?);
        }
        Ok(answers)
    }

    /// The condition under which there is a result, and the result, where no item can be anything but an integer.
    fn fold_integers(&mut self, summary: &str, items: &[Item]) -> Option<(Condition, Value)> {
        let integer = |(is_there, item): &Item| match *item {
            Symbol::Scalar(value) if self.graph.range(value).within(INTEGERS) => Some((*is_there, value)),
            _ => None,
        };
        let items: Vec<(Condition, Value)> = items.iter().map(integer).collect::<Option<_>>()?;
        let all = items.iter().map(|item| self.graph.range(item.1)).reduce(|all, range| all.join(range));
        let (operator, neutral) = match summary {
            "max_list" => (Some(Operator::Maximum), all?.low),
            "min_list" => (Some(Operator::Minimum), all?.high),
            _ => (None, 0),
        };
        let neutral = self.graph.constant(neutral);
        let (mut exists, mut total) = (if operator.is_some() { Condition::FALSE } else { Condition::TRUE }, neutral);
        for (is_there, value) in items {
            let term = self.graph.select(is_there, value, neutral);
            exists = self.graph.or(exists, is_there);
            total = match &operator {
                Some(operator) => self.graph.operate(operator.clone(), total, term),
                None => Some(self.graph.add(total, term)).filter(|&sum| self.graph.range(sum).within(INTEGERS))?,
            };
        }
        Some((exists, total))
    }
}
