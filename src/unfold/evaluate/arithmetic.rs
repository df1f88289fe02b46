//! `is/2` and the comparisons of numbers. Whatever would raise an error bails, under its own guard.

use super::symbol::Symbol;
use super::{Answer, Answers, Call, Unfolder};
use crate::model::graph::{Condition, INTEGERS, Kind, Operator, Range, Value};
use crate::term::arithmetic::{self, Binary, Unary};
use crate::term::{Atom, Number};

/// What an expression comes to where `guard` holds. There are several where it is an integer in only some states.
#[derive(Clone, Copy)]
pub(super) struct Amount {
    pub(super) guard: Condition,
    pub(super) kind: Kind,
    pub(super) value: Value,
}

/// The states in which an evaluation does not give a word, and why.
struct Traps {
    guard: Condition,
    /// A function that only the engine has.
    unknown: Option<String>,
}

impl Traps {
    fn new() -> Self {
        Self { guard: Condition::FALSE, unknown: None }
    }

    fn into_answers(self, call: &Call) -> Vec<Answer> {
        match self.unknown {
            Some(function) => call.bail_if(self.guard, format!("{function} is not arithmetic that can be compiled")),
            None => call.bail_for_values(self.guard, "this arithmetic fails, or goes past the 2^61 of compiled code"),
        }
    }
}

/// The signs of `left - right` for which a comparison holds.
pub(super) fn signs(test: &str) -> Range {
    match test {
        "<" => Range::up_to(-1),
        "=<" => Range::up_to(0),
        ">" => Range::from(1),
        ">=" => Range::from(0),
        _ => Range::point(0),
    }
}

impl Unfolder<'_> {
    pub(super) fn assign(&mut self, call: &Call, result: &Symbol, expression: &Symbol) -> Answers {
        let mut traps = Traps::new();
        let amounts = self.evaluate(expression, call.guard, &mut traps);
        let mut answers = traps.into_answers(call);
        for Amount { guard, kind, value } in amounts {
            answers.extend(self.unify(&Call { guard, ..call.clone() }, result, &Symbol::number(kind, value))?);
        }
        Ok(answers)
    }

    pub(super) fn compare_numbers(&mut self, call: &Call, test: &str, left: &Symbol, right: &Symbol) -> Answers {
        let (mut traps, mut holds) = (Traps::new(), Condition::FALSE);
        for [left, right] in self.evaluate_pair(left, right, call.guard, &mut traps) {
            let mut condition =
                if left.kind == Kind::Integer && right.kind == Kind::Integer && signs(test) == Range::point(0) {
                    self.graph.equal(left.value, right.value)
                } else {
                    let (difference, is_ordered) = self.difference(left, right);
                    self.require(right.guard, is_ordered, &mut traps);
                    self.graph.inside(difference, signs(test))
                };
            if test == "=\\=" {
                condition = self.graph.not(condition);
            }
            let guard = self.graph.assume(right.guard, condition);
            holds = self.graph.or(holds, guard);
        }
        let mut answers = traps.into_answers(call);
        answers.extend(self.succeed_if(&Call { guard: holds, ..call.clone() }, Condition::TRUE));
        Ok(answers)
    }

    /// A value with the sign of `left - right`, and the condition that neither is NaN.
    pub(super) fn difference(&mut self, left: Amount, right: Amount) -> (Value, Condition) {
        if left.kind == Kind::Integer && right.kind == Kind::Integer {
            return (self.graph.subtract(left.value, right.value), Condition::TRUE);
        }
        let order = self.graph.operate(Operator::Compare([left.kind, right.kind]), left.value, right.value);
        (order, self.graph.inside(order, Range::up_to(1)))
    }

    /// Traps the states of `guard` that lack `condition`, and says whether any are left.
    fn require(&mut self, guard: Condition, condition: Condition, traps: &mut Traps) -> bool {
        let lacking = self.graph.deny(guard, condition);
        traps.guard = self.graph.or(traps.guard, lacking);
        lacking != guard
    }

    fn evaluate_pair(
        &mut self,
        left: &Symbol,
        right: &Symbol,
        guard: Condition,
        traps: &mut Traps,
    ) -> Vec<[Amount; 2]> {
        let mut pairs = Vec::new();
        for left in self.evaluate(left, guard, traps) {
            pairs.extend(self.evaluate(right, left.guard, traps).into_iter().map(|right| [left, right]));
        }
        pairs
    }

    fn evaluate(&mut self, expression: &Symbol, guard: Condition, traps: &mut Traps) -> Vec<Amount> {
        self.graph.work += 1;
        let mut amounts = Vec::new();
        match (expression, expression.as_callable(self.graph)) {
            // Each choice of kind doubles the cases, and the budget is otherwise checked only between goals.
            _ if self.graph.work > self.settings.budget => {
                self.require(guard, Condition::FALSE, traps);
            }
            (_, Some((name, []))) if let Ok(number) = arithmetic::apply(name, &[]) => {
                amounts.extend(self.known(number, guard, traps))
            }
            (_, Some((name, [operand]))) if Unary::named(name).is_some() => {
                for operand in self.evaluate(operand, guard, traps) {
                    amounts.extend(self.apply(name, &[operand], traps));
                }
            }
            (_, Some((name, [left, right]))) if Binary::named(name).is_some() => {
                for operands in self.evaluate_pair(left, right, guard, traps) {
                    amounts.extend(self.apply(name, &operands, traps));
                }
            }
            (_, Some((name, operands))) => {
                traps.unknown = Some(format!("{}/{}", name.name(), operands.len()));
                self.require(guard, Condition::FALSE, traps);
            }
            (&Symbol::Float(value), _) => amounts.push(Amount { guard, kind: Kind::Float, value }),
            (&Symbol::Scalar(value), _) => amounts.extend(self.checked(value, Condition::TRUE, guard, traps)),
            _ => {
                self.require(guard, Condition::FALSE, traps);
            }
        }
        amounts
    }

    fn known(&mut self, number: Number, guard: Condition, traps: &mut Traps) -> Option<Amount> {
        let kind = kind_of(number);
        let word = kind.write(number);
        if word.is_none() {
            self.require(guard, Condition::FALSE, traps);
        }
        Some(Amount { guard, kind, value: self.graph.constant(word?) })
    }

    /// An integer that is `value` wherever `is_right` holds and it fits.
    fn checked(&mut self, value: Value, is_right: Condition, guard: Condition, traps: &mut Traps) -> Option<Amount> {
        let (value, fits) = self.graph.confine(value, INTEGERS);
        let both = self.graph.and(is_right, fits);
        self.require(guard, both, traps).then_some(Amount { guard, kind: Kind::Integer, value })
    }

    fn apply(&mut self, name: Atom, operands: &[Amount], traps: &mut Traps) -> Vec<Amount> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let constant = |amount: &Amount| Some(amount.kind.read(self.graph.as_constant(amount.value)?));
        if let Some(Ok(number)) =
            operands.iter().map(constant).collect::<Option<Vec<_>>>().map(|all| arithmetic::apply(name, &all))
        {
            return self.known(number, last.guard, traps).into_iter().collect();
        }
        if operands.iter().all(|operand| operand.kind == Kind::Integer)
            && let Some((value, is_right)) = self.inline(name.name(), operands.len(), first.value, last.value)
        {
            return self.checked(value, is_right, last.guard, traps).into_iter().collect();
        }
        let (mut amounts, mut rest) = (Vec::new(), last.guard);
        let kinds = result_kinds(name, operands);
        for &result in &kinds {
            let operator = match (Unary::named(name), Binary::named(name)) {
                (Some(function), _) if operands.len() == 1 => Operator::Unary { function, operand: first.kind, result },
                (_, Some(function)) => Operator::Binary { function, operands: [first.kind, last.kind], result },
                _ => continue,
            };
            let value = self.graph.operate(operator, first.value, last.value);
            let (value, gives_result) = match result {
                Kind::Integer => self.graph.confine(value, INTEGERS),
                Kind::Float => (value, self.graph.inside(value, Range::up_to(Operator::FAILED - 1))),
            };
            let guard = self.graph.assume(rest, gives_result);
            if guard != Condition::FALSE {
                amounts.push(Amount {
                    guard: if kinds.last() == Some(&result) { rest } else { guard },
                    kind: result,
                    value,
                });
            }
            rest = self.graph.deny(rest, gives_result);
        }
        self.require(rest, Condition::FALSE, traps);
        amounts
    }

    /// An integer function as machine operations, with the condition under which they give its value.
    fn inline(&mut self, name: &str, arity: usize, left: Value, right: Value) -> Option<(Value, Condition)> {
        let graph = &mut *self.graph;
        let operator = match (name, arity) {
            ("+" | "truncate" | "integer" | "floor" | "ceiling" | "round", 1) => return Some((left, Condition::TRUE)),
            ("-", 1) => return Some((graph.sum([(left, -1)], 0), Condition::TRUE)),
            ("\\", 1) => return Some((graph.sum([(left, -1)], -1), Condition::TRUE)),
            ("sign", 1) => return Some((graph.clamp(left, Range { low: -1, high: 1 }), Condition::TRUE)),
            ("+", 2) => return Some((graph.add(left, right), Condition::TRUE)),
            ("-", 2) => return Some((graph.subtract(left, right), Condition::TRUE)),
            ("*", 2) => return graph.multiply(left, right),
            ("**" | "^", 2) if graph.as_constant(right) == Some(2) => return graph.multiply(left, left),
            ("//" | "rem" | "div" | "mod", 2) => {
                let (quotient, remainder) = graph.divide(left, right, matches!(name, "div" | "mod"));
                let by_zero = graph.inside(right, Range::point(0));
                return Some((if matches!(name, "//" | "div") { quotient } else { remainder }, graph.not(by_zero)));
            }
            ("<<" | ">>", 2) => {
                let operator = if name == "<<" { Operator::ShiftLeft } else { Operator::ShiftRight };
                let (count, fits) = graph.confine(right, Range { low: 0, high: 62 });
                let is_safe = operator.range(graph.range(left), graph.range(count)) != Range::ALL;
                return is_safe.then(|| (graph.operate(operator, left, count), fits));
            }
            ("abs", 1) => Operator::Absolute,
            ("min", 2) => Operator::Minimum,
            ("max", 2) => Operator::Maximum,
            ("/\\", 2) => Operator::And,
            ("\\/", 2) => Operator::Or,
            ("xor", 2) => Operator::Xor,
            _ => return None,
        };
        Some((graph.operate(operator, left, right), Condition::TRUE))
    }
}

fn kind_of(number: Number) -> Kind {
    match number {
        Number::Integer(_) => Kind::Integer,
        Number::Float(_) => Kind::Float,
    }
}

/// The kinds that a function gives for a few operands. A kind that this misses only bails.
fn result_kinds(name: Atom, operands: &[Amount]) -> Vec<Kind> {
    let probe = |amount: &Amount, large: bool| match amount.kind {
        Kind::Integer => Number::Integer(if large { 2 } else { 1 }),
        Kind::Float => Number::float(if large { 2.5 } else { 0.5 }),
    };
    let results = [[false, true], [true, false]].map(|sizes| {
        let numbers: Vec<Number> = operands.iter().zip(sizes).map(|(amount, large)| probe(amount, large)).collect();
        arithmetic::apply(name, &numbers).ok().map(kind_of)
    });
    [Kind::Integer, Kind::Float].into_iter().filter(|&kind| results.contains(&Some(kind))).collect()
}
