//! Any other built-in is tabulated: the engine runs it now, once for each combination of the values it can be given.
//!
//! Where `x` is `a` or `bc`, `atom_length(X, N)` has the answer 1 under `x = a` and 2 under `x = bc`.

use super::symbol::Symbol;
use super::{Answers, Call, Obstacle, UNUSABLE_TERM, Unfolder, variable_count};
use crate::engine::{Limits, Machine, Resolved, Scope, Stop};
use crate::model::graph::{Condition, Range, Value};
use crate::term::{Atom, Term};

/// The most combinations of values that are tried for one goal, and the most answers taken for each.
const MOST_CASES: usize = 4096;
const MOST_ANSWERS: usize = 512;

/// What the engine makes of a goal.
enum Reply {
    /// The goal as each of its answers leaves it.
    Solutions(Vec<Term>),
    /// An answer may have left a goal waiting.
    Waits,
    /// It changes one of its own terms for good.
    Changes,
}

impl Unfolder<'_> {
    /// The values that depend on the state, and the boxes, whose compounds are hidden.
    fn unknowns(&self, symbol: &Symbol) -> Vec<Value> {
        let is_box =
            |part: &Symbol, word| matches!(part, Symbol::Scalar(_)) && self.graph.boxes.contents(word).is_some();
        let mut unknowns = Vec::new();
        for part in symbol.subterms() {
            if let Symbol::Scalar(value) | Symbol::Float(value) = *part
                && self.graph.as_constant(value).is_none_or(|word| is_box(part, word))
                && !unknowns.contains(&value)
            {
                unknowns.push(value);
            }
        }
        unknowns
    }

    pub(super) fn describe(&self, call: &Call) -> String {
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
                "{} cannot be compiled for so many values; keep letters or digits in the state as a list, \
                 use arithmetic, or assert the answers as facts first",
                self.describe(call)
            ));
        };
        let mut answers = Vec::new();
        for &word in &cases[0] {
            let is_word = self.graph.inside(unknown, Range::point(word));
            let (guard, known) = (self.graph.assume(call.guard, is_word), self.graph.constant(word));
            let opened = self.graph.boxes.contents(word).map(|_| self.graph.boxes.term(word));
            let scalar = opened.and_then(|term| Symbol::from_term(&term, 0, self.graph));
            let goal = call.goal.replace(&mut |leaf| match *leaf {
                Symbol::Scalar(value) if value == unknown => scalar.clone().or(Some(Symbol::Scalar(known))),
                Symbol::Float(value) if value == unknown => Some(Symbol::Float(known)),
                _ => None,
            });
            if guard != Condition::FALSE {
                answers.extend(self.solve(&Call { guard, ..call.for_goal(goal) })?);
            }
        }
        Ok(self.merge_answers(answers))
    }

    pub(super) fn tabulate(&mut self, call: &Call, name: Atom) -> Answers {
        let arity = call.goal.arguments().len();
        if !self.source.is_database_fixed
            || call.goal.contents().has_list
            || !matches!(self.source.program.resolve(Scope::User, name, arity), Resolved::Builtin)
        {
            return call.bail(format!("{} cannot be compiled here", self.describe(call)));
        }
        let variables = call.goal.variables();
        let goal = call.goal.to_term(&variables, self.graph);
        self.charge(40, call)?;
        if goal.is_none() && self.makes_unused_text(call, name) {
            return Ok(self.succeed_if(call, Condition::TRUE));
        }
        // A built-in with an effect stops whatever its values are, so any will find that out before a split.
        let probe = goal.clone().unwrap_or_else(|| self.with_stand_in(call, Term::Integer(0)));
        let solutions = match (self.ask_engine(&probe, goal.is_some()), goal) {
            (Err(Stop::Effect(_)), _) => return call.bail(Obstacle::effect(None, &self.describe(call)).reason),
            (_, None) => return self.split_cases(call, &call.goal),
            (Ok(Reply::Waits), _) => return call.bail(super::builtins::WAITS),
            (Ok(Reply::Changes), _) => return self.changes_in_place(call),
            (Ok(Reply::Solutions(solutions)), _) if solutions.len() <= MOST_ANSWERS => solutions,
            _ => return call.bail(format!("{} raises an error here, or has too many answers", self.describe(call))),
        };
        let mut answers = Vec::new();
        for solution in solutions {
            let first = self.reserve_variables(variable_count(&solution));
            let Some(found) = Symbol::from_term(&solution, first, self.graph) else { return call.bail(UNUSABLE_TERM) };
            let answer = self.unify(call, &self.as_body(&call.goal), &self.as_body(&found))?;
            if answer.is_empty() {
                return self.changes_in_place(call);
            }
            answers.extend(answer);
        }
        Ok(answers)
    }

    pub(super) fn changes_in_place(&self, call: &Call) -> Answers {
        call.bail(format!("{} changes a term in place, which compiled code cannot do", self.describe(call)))
    }

    /// The goal with `stand_in` for each value that depends on the state.
    fn with_stand_in(&mut self, call: &Call, stand_in: Term) -> Term {
        let stand_in = Symbol::from_term(&stand_in, 0, self.graph);
        let goal = call.goal.replace(&mut |leaf| match *leaf {
            Symbol::Scalar(value) | Symbol::Float(value) if self.graph.as_constant(value).is_none() => stand_in.clone(),
            _ => None,
        });
        goal.to_term(&goal.variables(), self.graph).expect("every value is known")
    }

    /// Whether the goal is sure to succeed once, and only makes text that nothing reads, such as the name of a move.
    fn makes_unused_text(&mut self, call: &Call, name: Atom) -> bool {
        // A list among the other arguments would be read as character codes, of which not all are valid.
        let are_atomic = |parts: &[Symbol]| parts.iter().all(|part| part.arguments().is_empty());
        let result = match (name.name(), call.goal.arguments()) {
            ("atomic_list_concat", [_, parts @ .., result]) if are_atomic(parts) => result,
            ("atom_concat" | "string_concat", [parts @ .., result]) if are_atomic(parts) => result,
            ("format", [sink, template, _])
                if let [result] = sink.arguments()
                    && template.to_term(&[], self.graph).is_some_and(|template| only_writes(&template)) =>
            {
                result
            }
            _ => return false,
        };
        let is_unused = matches!(*result, Symbol::Variable(number) if !call.wanted.mentions(number));
        if !is_unused || call.goal.subterms().filter(|part| matches!(part, Symbol::Variable(_))).count() > 1 {
            return false;
        }
        // Of these goals, one that takes both an integer and an atom at some place takes any atomic term there.
        self.unknowns(&call.goal).into_iter().all(|value| self.graph.is_box(value) == Condition::FALSE)
            && [Term::Integer(0), Term::atom("x")].into_iter().all(|stand_in| {
                let goal = self.with_stand_in(call, stand_in);
                matches!(self.ask_engine(&goal, true), Ok(Reply::Solutions(all)) if all.len() == 1)
            })
    }

    /// The variables of `goal` are numbered in order of their first occurrence.
    fn ask_engine(&mut self, goal: &Term, wants_all: bool) -> Result<Reply, Stop> {
        let machine = self.machine.get_or_insert_with(|| {
            let mut machine = Machine::new(self.source.program);
            machine.forbid_effects(true);
            machine.set_limits(Limits { inferences: Some(100_000), memory: 64 << 20, ..Limits::default() });
            machine
        });
        // `Whole = goal, ( Whole ; HasEnded = [] )`, whose last answer shows what outlasts backtracking.
        let whole = variable_count(goal);
        let ending = Term::compound(Atom::EQUALS, [Term::Variable(whole + 1), Term::NIL]);
        let named = Term::compound(Atom::EQUALS, [Term::Variable(whole), goal.clone()]);
        let query =
            Term::compound(Atom::COMMA, [named, Term::compound(Atom::SEMICOLON, [Term::Variable(whole), ending])]);
        let (mut answers, mut solutions) = (machine.solve(&query), Vec::new());
        while solutions.len() <= if wants_all { MOST_ANSWERS } else { 0 } && answers.next()? {
            if answers.term(whole as usize + 1)? == Term::NIL {
                let is_unchanged = answers.term(whole as usize)? == *goal;
                return Ok(if is_unchanged { Reply::Solutions(solutions) } else { Reply::Changes });
            }
            if answers.has_waited() {
                return Ok(Reply::Waits);
            }
            solutions.push(answers.term(whole as usize)?);
        }
        Ok(Reply::Solutions(solutions))
    }
}

/// Whether each directive of a template of `format/3` takes any atomic term.
fn only_writes(template: &Term) -> bool {
    let text = match template {
        Term::Atom(name) => name.name(),
        Term::Text(text) => text,
        _ => return false,
    };
    text.split('~').skip(1).all(|directive| directive.starts_with(['w', 'a', 'q', 'p']))
}
