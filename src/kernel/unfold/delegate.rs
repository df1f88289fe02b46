//! Any other built-in is run by the engine, once for each combination of the values it is given.

use super::symbol::Symbol;
use super::{Answers, Call, Obstacle, UNUSABLE_TERM, Unfolder, variable_count};
use crate::engine::{Limits, Machine, Resolved, Scope, Stop};
use crate::kernel::graph::{Condition, Range, Value};
use crate::term::{Atom, Term};

/// The most combinations of values that are tried for one goal, and the most answers taken for each.
const MOST_CASES: usize = 4096;
const MOST_ANSWERS: usize = 512;

impl Unfolder<'_> {
    fn unknowns(&self, symbol: &Symbol) -> Vec<Value> {
        let mut unknowns = Vec::new();
        for part in symbol.subterms() {
            if let Symbol::Scalar(value) | Symbol::Float(value) = *part
                && self.graph.as_constant(value).is_none()
                && !unknowns.contains(&value)
            {
                unknowns.push(value);
            }
        }
        unknowns
    }

    fn describe(&self, call: &Call) -> String {
        let callable = call.goal.as_callable(self.graph);
        callable.map_or_else(|| "this goal".into(), |(name, arguments)| format!("{}/{}", name.name(), arguments.len()))
    }

    /// Solves the goal again for each word that the first unknown value in `part` can be.
    pub(super) fn split_cases(&mut self, call: &Call, part: &Symbol) -> Answers {
        let unknowns = self.unknowns(part);
        let cases: Option<Vec<_>> = unknowns.iter().map(|&unknown| self.graph.words(unknown, MOST_CASES)).collect();
        let is_few = |cases: &Vec<std::collections::BTreeSet<i64>>| {
            cases.iter().map(|words| words.len()).fold(1, usize::saturating_mul) <= MOST_CASES
        };
        let (Some(&unknown), Some(cases)) = (unknowns.first(), cases.filter(is_few)) else {
            return call.bail(format!(
                "{} cannot be compiled for these arguments; arithmetic, comparison, unification and lists of known length can",
                self.describe(call)
            ));
        };
        let mut answers = Vec::new();
        for &word in &cases[0] {
            let is_word = self.graph.inside(unknown, Range::point(word));
            let (guard, known) = (self.graph.assume(call.guard, is_word), self.graph.constant(word));
            let goal = call.goal.replace(&mut |leaf| match *leaf {
                Symbol::Scalar(value) if value == unknown => Some(Symbol::Scalar(known)),
                Symbol::Float(value) if value == unknown => Some(Symbol::Float(known)),
                _ => None,
            });
            if guard != Condition::FALSE {
                answers.extend(self.solve(&Call { guard, ..call.for_goal(goal) })?);
            }
        }
        Ok(self.merge_answers(answers))
    }

    pub(super) fn delegate(&mut self, call: &Call, name: Atom) -> Answers {
        let arity = call.goal.arguments().len();
        if !self.source.is_database_fixed
            || !matches!(self.source.program.resolve(Scope::User, name, arity), Resolved::Builtin)
        {
            return call.bail(format!("{} cannot be compiled here", self.describe(call)));
        }
        let variables = call.goal.variables();
        let goal = call.goal.to_term(&variables, self.graph);
        // A built-in with an effect stops whatever its arguments are, so a bare goal finds that out before any split.
        let bare = || Term::compound(name, (0..arity as u32).map(Term::Variable).collect::<Vec<_>>());
        self.charge(40, call)?;
        let solutions = match (self.ask_engine(&goal.clone().unwrap_or_else(bare), goal.is_some()), goal) {
            (Err(Stop::Effect(effect)), _) => return call.bail(Obstacle::effect(None, &effect.goal).reason),
            (_, None) => return self.split_cases(call, &call.goal),
            (Ok(solutions), _) if solutions.len() <= MOST_ANSWERS => solutions,
            _ => return call.bail(format!("{} raises an error here, or has too many answers", self.describe(call))),
        };
        let mut answers = Vec::new();
        for solution in solutions {
            let first = self.reserve_variables(variable_count(&solution));
            let Some(found) = Symbol::from_term(&solution, first, self.graph) else { return call.bail(UNUSABLE_TERM) };
            let answer = self.unify(call, &self.as_body(&call.goal), &self.as_body(&found))?;
            if answer.is_empty() {
                return call
                    .bail(format!("{} changes a term in place, which compiled code cannot do", self.describe(call)));
            }
            answers.extend(answer);
        }
        Ok(answers)
    }

    /// The goal as each of its answers leaves it.
    fn ask_engine(&mut self, goal: &Term, wants_all: bool) -> Result<Vec<Term>, Stop> {
        let machine = self.machine.get_or_insert_with(|| {
            let mut machine = Machine::new(self.source.program);
            machine.forbid_effects(true);
            machine.set_limits(Limits { inferences: Some(100_000), memory: 64 << 20, ..Limits::default() });
            machine
        });
        let whole = variable_count(goal);
        let named = Term::compound(Atom::EQUALS, [Term::Variable(whole), goal.clone()]);
        let query = Term::compound(Atom::COMMA, [named, Term::Variable(whole)]);
        let (mut answers, mut solutions) = (machine.solve(&query), Vec::new());
        while solutions.len() <= if wants_all { MOST_ANSWERS } else { 0 } && answers.next()? {
            solutions.push(answers.term(whole as usize)?);
        }
        Ok(solutions)
    }
}
