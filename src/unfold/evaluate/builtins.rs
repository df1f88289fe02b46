//! Built-ins that test, take apart and build terms.

use std::rc::Rc;

use super::collect::FOLD;
use super::lists::List;
use super::symbol::{LARGEST, Symbol};
use super::unify::identical;
use super::{Answers, Call, Unfolder};
use crate::model::graph::{Condition, INTEGERS, Range};
use crate::model::shape::scalar_word;
use crate::term::{Atom, Term};

/// The most answers of `between/3` that are unrolled, where its bounds are known and where they depend on the state.
const LONGEST_COUNT: i64 = 4096;
const LONGEST_OPEN_COUNT: i64 = 128;
/// The size of the largest list that is split into all its cases.
const LONGEST_SPLIT: usize = 17;

const UNSORTABLE: &str = "this needs the order of a sorted list whose items are too unlike or too many to compile";

pub(super) const WAITS: &str =
    "this goal may wait for a variable, which compiled code cannot do; put it after the goals that bind its arguments";

impl Unfolder<'_> {
    pub(super) fn builtin(&mut self, call: &Call, name: Atom, arguments: &[Symbol]) -> Answers {
        if let Some(answers) = self.builtin_on_lists(call, name) {
            return answers;
        }
        let condition = match (name.name(), arguments) {
            ("=", [left, right]) => return self.unify(call, left, right),
            ("\\=", [left, right]) => {
                let unifies = Symbol::compound(Atom::EQUALS, vec![left.clone(), right.clone()]);
                return self.solve_body(&call.for_goal(Symbol::compound(Atom::NOT_PROVABLE, vec![unifies])));
            }
            ("==", [left, right]) => identical(left, right, self.graph),
            ("\\==", [left, right]) => {
                let same = identical(left, right, self.graph);
                self.graph.not(same)
            }
            ("is", [result, expression]) => return self.assign(call, result, expression),
            (test @ ("<" | ">" | "=<" | ">=" | "=:=" | "=\\="), [left, right]) => {
                return self.compare_numbers(call, test, left, right);
            }
            (test @ ("@<" | "@>" | "@=<" | "@>="), [left, right]) => {
                return self.test_order(call, &test[1..], left, right);
            }
            ("compare", [order, left, right]) => return self.compare_terms(call, order, left, right),
            ("between", [low, high, count]) => return self.between(call, low, high, count),
            ("length", [list, length]) => return self.length(call, list, length),
            ("functor" | "=..", [term @ Symbol::Scalar(value), ..])
                if self.graph.is_box(*value) != Condition::FALSE =>
            {
                return self.split_cases(call, term);
            }
            ("functor", [term, name, arity]) => return self.functor(call, term, name, arity),
            ("arg", [position, Symbol::Compound(term), argument]) => {
                return self.argument(call, position, &term.arguments, argument);
            }
            ("=..", [term, list]) => return self.univ(call, term, list),
            ("copy_term", [term, copy]) => {
                let renamed = self.renamed(term);
                return self.unify(call, copy, &renamed);
            }
            ("term_variables", [term, list]) if list.is_nil() || matches!(list, Symbol::Variable(_)) => {
                return self.unify(
                    call,
                    list,
                    &Symbol::list(term.variables().into_iter().map(Symbol::Variable), Symbol::NIL),
                );
            }
            ("findall", [item, goal, list]) => return self.find_all(call, item, goal, list),
            (FOLD, [summary, item, goal, result]) => return self.fold(call, summary, item, goal, result),
            ("setarg" | "nb_setarg", [_, _, _]) => return self.changes_in_place(call),
            ("$wait", []) => return call.bail(WAITS),
            ("throw", [_]) => {
                return call.bail("this goal raises an error, or is used in a way that only the engine handles");
            }
            (test, [term]) if let Some(condition) = self.type_test(test, term) => condition,
            _ => return self.tabulate(call, name),
        };
        Ok(self.succeed_if(call, condition))
    }

    /// Shows a built-in as much of its lists as it must see, unless it sees enough already.
    fn builtin_on_lists(&mut self, call: &Call, name: Atom) -> Option<Answers> {
        let (goal, arguments) = (&call.goal, call.goal.arguments());
        let first = goal.first_list()?;
        let list = match name.name() {
            "=" | "\\=" | "var" | "nonvar" | "ground" | "is_list" | "copy_term" | "term_variables" => return None,
            "findall" | FOLD | "throw" | "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\=" | "between" => return None,
            _ if goal.contents().has_unsorted => {
                let sorted = self.all_sorted(goal, call.guard);
                return Some(sorted.map_or_else(|| call.bail(UNSORTABLE), |goal| self.solve(&call.for_goal(goal))));
            }
            "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "compare" | "length" => return None,
            "functor" | "arg" | "compound" | "atomic" | "atom" | "integer" | "number" | "float" | "callable" => {
                arguments
                    .iter()
                    .find_map(|argument| argument.list_tail().filter(|_| argument.arguments().is_empty()))?
            }
            "=.." if arguments[0].arguments().len() > 1 && !arguments[1].contents().has_list => return None,
            _ if first.size() > LONGEST_SPLIT => return Some(call.bail(self.cannot_take_list(call))),
            _ => first,
        };
        Some(self.split_list(call, list))
    }

    /// Solves the goal again for each way that `list` can begin.
    fn split_list(&mut self, call: &Call, list: &Rc<List>) -> Answers {
        let Some(cases) = self.cases(list, call.guard) else { return call.bail(UNSORTABLE) };
        let mut answers = Vec::new();
        for (guard, begun) in cases {
            answers.extend(self.solve(&Call { guard, ..call.for_goal(call.goal.with_list(list, &begun)) })?);
        }
        Ok(self.merge_answers(answers))
    }

    fn cannot_take_list(&self, call: &Call) -> String {
        let goal = self.describe(call);
        format!(
            "{goal} cannot be compiled for a long list whose length varies; go through it with member/2 or a recursion"
        )
    }

    fn type_test(&mut self, test: &str, term: &Symbol) -> Option<Condition> {
        let truth = |holds: bool| if holds { Condition::TRUE } else { Condition::FALSE };
        let is_variable = matches!(term, Symbol::Variable(_));
        let (integer, atom, compound) = match term {
            Symbol::Scalar(value) => {
                let (integer, compound) = (self.graph.inside(*value, INTEGERS), self.graph.is_box(*value));
                let either = self.graph.or(integer, compound);
                (integer, self.graph.not(either), compound)
            }
            Symbol::Compound(_) => (Condition::FALSE, Condition::FALSE, Condition::TRUE),
            _ => (truth(matches!(term, Symbol::Fixed(Term::Integer(_)))), Condition::FALSE, Condition::FALSE),
        };
        let float = truth(matches!(term, Symbol::Float(_)));
        Some(match test {
            "var" => truth(is_variable),
            "nonvar" => truth(!is_variable),
            "compound" => compound,
            "atomic" if is_variable => Condition::FALSE,
            "atomic" => self.graph.not(compound),
            "ground" => truth(term.is_ground()),
            "is_list" => truth(term.split_list().1.is_nil() || term.list_tail().is_some()),
            "string" => truth(matches!(term, Symbol::Fixed(Term::Text(_)))),
            "integer" => integer,
            "float" => float,
            "atom" => atom,
            "number" => self.graph.or(integer, float),
            "callable" => self.graph.or(atom, compound),
            _ => return None,
        })
    }

    fn between(&mut self, call: &Call, low: &Symbol, high: &Symbol, count: &Symbol) -> Answers {
        const NOT_INTEGERS: &str = "between/3 is given something other than integers";
        let is_endless =
            matches!(high.as_callable(self.graph), Some((name, [])) if matches!(name.name(), "inf" | "infinite"));
        let high = if is_endless { self.integer(INTEGERS.high) } else { high.clone() };
        let (mut values, mut valid) = (Vec::new(), Condition::TRUE);
        for operand in [low, &high].into_iter().chain(Some(count).filter(|count| !matches!(count, Symbol::Variable(_))))
        {
            let Symbol::Scalar(value) = operand else { return call.bail(NOT_INTEGERS) };
            let (value, fits) = self.graph.confine(*value, INTEGERS);
            valid = self.graph.and(valid, fits);
            values.push(value);
        }
        let mut answers = call.bail_if(self.graph.deny(call.guard, valid), NOT_INTEGERS);
        if let [low, high, count] = values[..] {
            let [above, below] = [(count, low), (high, count)].map(|(larger, smaller)| {
                let gap = self.graph.subtract(larger, smaller);
                self.graph.inside(gap, Range::from(0))
            });
            let within = self.graph.and(above, below);
            answers.extend(self.succeed_if(call, within));
            return Ok(answers);
        }
        let span = self.graph.subtract(values[1], values[0]);
        let most =
            if self.graph.as_constant(span).is_some() && !is_endless { LONGEST_COUNT } else { LONGEST_OPEN_COUNT };
        for step in 0..=most {
            let reaches = self.graph.inside(span, Range::from(step));
            if is_endless {
                // `inf` stands here for the largest integer of compiled code, but the engine counts on past it.
                let passes = self.graph.inside(span, Range::point(step - 1));
                let guard = self.graph.assume(call.guard, passes);
                answers.extend(call.bail_for_values(guard, "between/3 counts past the 2^61 of compiled code"));
            }
            let guard = self.graph.assume(call.guard, reaches);
            if step == most || guard == Condition::FALSE {
                answers
                    .extend(call.bail_for_values(guard, format!("between/3 counts through more than {most} numbers")));
                break;
            }
            let number = self.graph.offset(values[0], step);
            let number = self.graph.clamp(number, INTEGERS);
            answers.extend(self.unify_if(call, reaches, count, &Symbol::Scalar(number)));
        }
        Ok(answers)
    }

    /// A known count, of a size that can be built.
    fn as_count(&self, symbol: &Symbol) -> Option<usize> {
        let Symbol::Scalar(value) = symbol else { return None };
        usize::try_from(self.graph.as_constant(*value)?).ok().filter(|&count| count < LARGEST / 4)
    }

    fn length(&mut self, call: &Call, list: &Symbol, length: &Symbol) -> Answers {
        let (items, tail) = list.split_list();
        let is_count = match length {
            Symbol::Scalar(value) => self.graph.inside(*value, Range { low: 0, ..INTEGERS }),
            Symbol::Variable(_) => Condition::TRUE,
            _ => Condition::FALSE,
        };
        let more = match tail {
            Symbol::List(list) => list.length(self.graph),
            _ => tail.is_nil().then(|| self.graph.constant(0)),
        };
        if let Some(more) = more {
            let mut answers =
                call.bail_if(self.graph.deny(call.guard, is_count), "length/2 is given a length that is no count");
            let found = Symbol::Scalar(self.graph.offset(more, items.len() as i64));
            answers.extend(self.unify(call, length, &found)?);
            return Ok(answers);
        }
        match (tail, self.as_count(length)) {
            (Symbol::Variable(_), Some(count)) if count < items.len() => Ok(Vec::new()),
            (Symbol::Variable(_), Some(count)) => {
                let rest: Vec<Symbol> = (items.len()..count).map(|_| self.new_variable()).collect();
                self.unify(call, tail, &Symbol::list(rest.into_iter(), Symbol::NIL))
            }
            _ => self.split_cases(call, length),
        }
    }

    /// The name of a term and its arguments, unless it is a variable.
    fn parts<'t>(&mut self, term: &'t Symbol) -> Option<(Symbol, &'t [Symbol])> {
        match term {
            Symbol::Variable(_) => None,
            Symbol::Compound(structure) => {
                let word = scalar_word(&Term::Atom(structure.name));
                Some((word.map_or(Symbol::NIL, |word| self.integer(word)), &structure.arguments))
            }
            atomic => Some((atomic.clone(), &[])),
        }
    }

    fn build(&mut self, call: &Call, term: &Symbol, name: &Symbol, arguments: Vec<Symbol>) -> Answers {
        match name.as_callable(self.graph) {
            Some((_, [])) if arguments.is_empty() => self.unify(call, term, name),
            Some((name, [])) => self.unify(call, term, &Symbol::compound(name, arguments)),
            _ => self.split_cases(call, name),
        }
    }

    fn functor(&mut self, call: &Call, term: &Symbol, name: &Symbol, arity: &Symbol) -> Answers {
        if let Some((found, arguments)) = self.parts(term) {
            let found = Symbol::tuple(vec![found, self.integer(arguments.len() as i64)]);
            return self.unify(call, &Symbol::tuple(vec![name.clone(), arity.clone()]), &found);
        }
        let Some(count) = self.as_count(arity) else { return self.split_cases(call, arity) };
        let arguments = (0..count).map(|_| self.new_variable()).collect();
        self.build(call, term, name, arguments)
    }

    fn univ(&mut self, call: &Call, term: &Symbol, list: &Symbol) -> Answers {
        let (items, tail) = list.split_list();
        match (self.parts(term), items.split_first()) {
            (Some((name, arguments)), _)
                if !list.is_nil() && (tail.is_nil() || matches!(tail, Symbol::Variable(_))) =>
            {
                self.unify(call, list, &Symbol::list([name].iter().chain(arguments).cloned(), Symbol::NIL))
            }
            (None, Some((name, arguments))) if tail.is_nil() => {
                self.build(call, term, name, arguments.iter().map(|&argument| argument.clone()).collect())
            }
            _ => call.bail("=../2 is given neither a term nor a whole list"),
        }
    }

    fn argument(&mut self, call: &Call, position: &Symbol, arguments: &[Symbol], argument: &Symbol) -> Answers {
        let is_position = match position {
            Symbol::Scalar(value) => self.graph.inside(*value, Range { low: 0, ..INTEGERS }),
            Symbol::Variable(_) => Condition::TRUE,
            _ => Condition::FALSE,
        };
        let mut answers =
            call.bail_if(self.graph.deny(call.guard, is_position), "arg/3 is given a position that is no count");
        let sought = Symbol::tuple(vec![position.clone(), argument.clone()]);
        for (number, found) in (1..).zip(arguments) {
            let found = Symbol::tuple(vec![self.integer(number), found.clone()]);
            answers.extend(self.unify(call, &sought, &found)?);
        }
        Ok(answers)
    }
}
