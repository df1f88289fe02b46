//! Keys with many facts, such as the hubs of a network: a loop over the matches, in place of an answer for each.
//!
//! ```text
//! move(From, To) :- link(From, To), \+ closed(To).
//! ```
//!
//! The call of `link/2` gets one answer, in terms of a [`Node::Turn`] that counts the facts of `From`. The rest of the
//! clause is unfolded once, and the rules that come of it are run for each turn.
//!
//! That is right only if nothing looks at the answers as a whole, as a cut, a negation or `findall/3` does, and if they
//! merge with no answer from outside the loop. So the way from the query to the call is walked here, one branch at a
//! time, through conjunctions, disjunctions and predicates without cuts. Any other call of the table is unrolled.

use std::rc::Rc;
use std::sync::Arc;

use super::Table;
use crate::engine::Scope;
use crate::model::graph::{Node, Range};
use crate::term::Atom;
use crate::unfold::evaluate::branch::{Branch, Goal, Work, control_parts};
use crate::unfold::evaluate::clauses::{Callee, Part, Rule, has_cut};
use crate::unfold::evaluate::symbol::Symbol;
use crate::unfold::evaluate::{Answers, Call, Obstacle, Unfolder};

/// With more facts of one key than this, a loop is worth giving up a closed model for.
const MOST_WITHOUT_A_LOOP: usize = 16;
/// How many predicates may lie between the query and a loop.
const DEEPEST: usize = 4;
/// The goals on the way to a loop, which also ends the walk into a recursion.
const MOST_STEPS: usize = 64;

#[derive(Default)]
pub(in crate::unfold::evaluate) struct Loops {
    /// Whether the query under way wants all its answers, so that it could have loops.
    are_possible: bool,
    /// The tables that have been called with a key of many facts.
    crowded: Vec<Arc<Table>>,
}

impl Loops {
    fn has(&self, table: &Arc<Table>) -> bool {
        self.crowded.iter().any(|other| Arc::ptr_eq(other, table))
    }

    /// Hears of a call that is about to be unrolled, and says whether the query should rather start again.
    pub(super) fn are_wanted_for(&mut self, table: &Arc<Table>, matches: usize) -> bool {
        let is_news = self.are_possible && matches > MOST_WITHOUT_A_LOOP && !self.has(table);
        self.crowded.extend(is_news.then(|| table.clone()));
        is_news
    }
}

impl Unfolder<'_> {
    /// Solves the whole of a query. Those of the moves may have loops.
    pub(in crate::unfold::evaluate) fn solve_query(&mut self, query: &Call) -> Answers {
        self.loops.are_possible = !query.is_first_enough && !has_cut(&query.goal, self.graph);
        loop {
            let known = self.loops.crowded.len();
            let answers = if self.loops.are_possible && known > 0 {
                let mut work = self.new_work(query, query.wanted.clone());
                self.push(&mut work, &self.as_body(&query.goal), &query.place);
                self.walk_to_loops(query, Branch::new(query.guard, Ok(work)), MOST_STEPS)
            } else {
                self.solve_body(query)
            };
            if self.loops.crowded.len() == known {
                return answers;
            }
            (self.active, self.depth, self.walks) = Default::default();
        }
    }

    fn walk_to_loops(&mut self, query: &Call, branch: Branch, steps: usize) -> Answers {
        self.charge(1, query)?;
        let goals = branch.work.iter().flat_map(|work| &work.goals);
        let may_loop = steps > 0 && goals.clone().any(|goal| self.leads_to_crowd(&goal.symbol, DEEPEST));
        let (true, Ok(work)) = (may_loop, &branch.work) else { return self.run(vec![branch], Scope::User, query) };
        let mut work = work.clone();
        let Goal { symbol, place, .. } = work.goals.pop().expect("some goal leads to a table");
        let call = Call { goal: symbol, guard: branch.guard, place, ..query.clone() };
        let is_on_the_way = control_parts(&call.goal).is_none() && self.leads_to_crowd(&call.goal, DEEPEST);
        let continuing = |next: Branch| next.continuing(0, &branch.origin);
        let successors = match self.parts_of(&call.goal).filter(|_| is_on_the_way).as_deref() {
            Some([Part::Table(table, place)]) => match self.looped(&call, &work, table)? {
                Some(turns) => {
                    self.first_clause = self.first_clause.take().or_else(|| place.clone());
                    return self.run(turns.into_iter().map(continuing).collect(), Scope::User, query);
                }
                None => self.step(call, work)?,
            },
            Some(parts) => {
                let rules = parts.iter().filter_map(|part| if let Part::Rule(rule) = part { Some(rule) } else { None });
                rules.map(|rule| self.inlined(&call, work.clone(), rule, parts.len() > 1)).collect()
            }
            None => self.step(call, work)?,
        };
        let mut answers = Vec::new();
        for successor in successors {
            answers.extend(self.walk_to_loops(query, continuing(successor), steps - 1)?);
        }
        Ok(answers)
    }

    /// The clauses of a goal that calls one of the user's predicates.
    fn parts_of(&mut self, goal: &Symbol) -> Option<Rc<[Part]>> {
        let (name, arguments) = goal.as_callable(self.graph)?;
        if let Callee::Clauses(Scope::User, parts) = self.callee(Scope::User, name, arguments.len()) {
            Some(parts)
        } else {
            None
        }
    }

    /// Whether `goal` may call a crowded table, through nothing but control and predicates that can be inlined.
    fn leads_to_crowd(&mut self, goal: &Symbol, depth: usize) -> bool {
        self.graph.work += 1;
        match control_parts(goal) {
            Some((Atom::NOT_PROVABLE, _)) => return false,
            Some((Atom::IF_THEN | Atom::SOFT_IF_THEN, [_, then])) => return self.leads_to_crowd(then, depth),
            Some((_, parts)) => return parts.iter().any(|part| self.leads_to_crowd(part, depth)),
            None => {}
        }
        let Some(parts) = self.parts_of(goal) else { return false };
        let mut goals = Vec::new();
        for part in parts.iter() {
            match part {
                Part::Table(table, _) => return self.loops.has(table),
                Part::Rule(rule) if depth > 0 => goals.extend(rule.goals.iter().map(|goal| &goal.0)),
                _ => return false,
            }
        }
        !goals.iter().any(|goal| has_cut(goal, self.graph))
            && goals.iter().any(|goal| self.leads_to_crowd(goal, depth - 1))
    }

    /// The branch that does `Head = Goal`, the body of `rule`, and then `work`.
    fn inlined(&mut self, call: &Call, mut work: Work, rule: &Rule, is_one_of_several: bool) -> Branch {
        let first = self.reserve_variables(rule.variable_count);
        let rename = |symbol: &Symbol| symbol.bind(&mut |number| Some(Symbol::Variable(first + number)));
        for (goal, place) in rule.goals.iter().rev() {
            self.push(&mut work, &rename(goal), place);
        }
        self.push(&mut work, &Symbol::compound(Atom::EQUALS, vec![rename(&rule.head), call.goal.clone()]), &call.place);
        self.first_clause = self.first_clause.take().or_else(|| rule.place.clone());
        Branch::new(call.guard, Ok(work)).continuing(0, &rule.place.clone().filter(|_| is_one_of_several))
    }

    /// The branches that do `work` in each turn of a loop over the matches of `call`, unless those are few.
    fn looped(&mut self, call: &Call, work: &Work, table: &Table) -> Result<Option<Vec<Branch>>, Obstacle> {
        let wanted: Vec<u32> = call.goal.variables().into_iter().filter(|&variable| work.mentions(variable)).collect();
        let call =
            Call { wanted: Symbol::tuple(wanted.iter().copied().map(Symbol::Variable).collect()), ..call.clone() };
        let Some(access) =
            self.access(&call, table)?.ok().filter(|access| access.lookup.most_matches > MOST_WITHOUT_A_LOOP)
        else {
            return Ok(None);
        };
        // The range runs one past the last turn, so the test below stays in every guard and tells whose loop it is.
        let turns = Range { low: 0, high: access.lookup.most_matches as i64 };
        let turn = self.graph.add_node(Node::Turn { count: access.count, number: self.next_variable }, turns);
        let (row, left) = (self.graph.add(access.first, turn), self.graph.subtract(access.count, turn));
        let is_a_match = self.graph.inside(left, Range::from(1));
        let guard = self.graph.assume(access.call.guard, is_a_match);
        let answers = self.answers_in_row(&access, row, guard);
        Ok(Some(answers.into_iter().map(|answer| self.resume(&call, work, &wanted, answer)).collect()))
    }
}
