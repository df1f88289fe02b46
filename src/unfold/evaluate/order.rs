//! The standard order of terms, in which atoms go by their text and not by their words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::arithmetic::signs;
use super::lists::compare_cells;
use super::symbol::{Structure, Symbol};
use super::{Answers, Call, Unfolder};
use crate::model::graph::{Condition, Graph, INTEGERS, Kind, Operator, Range, Value, atom_word};
use crate::term::{Atom, Term};

const UNORDERED: &str = "this compares unbound variables, or values whose order is not known when compiling";
/// The most atoms that are ranked for one comparison.
const MOST_RANKED: usize = 1 << 14;

/// Where one term comes before another, and where the two are the same.
#[derive(Clone, Copy)]
pub(super) struct Order {
    pub(super) less: Condition,
    pub(super) same: Condition,
}

impl Order {
    /// This order, with its ties broken by `next`.
    pub(super) fn then(self, next: Self, graph: &mut Graph) -> Self {
        let decides = graph.and(self.same, next.less);
        Self { less: graph.or(self.less, decides), same: graph.and(self.same, next.same) }
    }
}

impl From<std::cmp::Ordering> for Order {
    fn from(order: std::cmp::Ordering) -> Self {
        let truth = |holds: bool| if holds { Condition::TRUE } else { Condition::FALSE };
        Self { less: truth(order.is_lt()), same: truth(order.is_eq()) }
    }
}

impl Unfolder<'_> {
    /// The condition for each of `<`, `=` and `>`.
    fn outcomes(&mut self, left: &Symbol, right: &Symbol) -> Option<[Condition; 3]> {
        let Order { less, same } = order(left, right, self.graph)?;
        let not_greater = self.graph.or(less, same);
        Some([less, same, self.graph.not(not_greater)])
    }

    pub(super) fn test_order(&mut self, call: &Call, test: &str, left: &Symbol, right: &Symbol) -> Answers {
        let Some(outcomes) = self.outcomes(left, right) else { return call.bail(UNORDERED) };
        let accepted = (-1..=1).zip(outcomes).filter(|&(sign, _)| signs(test).holds(sign));
        let holds = accepted.fold(Condition::FALSE, |any, (_, outcome)| self.graph.or(any, outcome));
        Ok(self.succeed_if(call, holds))
    }

    pub(super) fn compare_terms(&mut self, call: &Call, order: &Symbol, left: &Symbol, right: &Symbol) -> Answers {
        const NAMES: [&str; 3] = ["<", "=", ">"];
        let is_named =
            order.as_callable(self.graph).is_some_and(|(name, rest)| rest.is_empty() && NAMES.contains(&name.name()));
        let outcomes = self.outcomes(left, right).filter(|_| is_named || matches!(order, Symbol::Variable(_)));
        let Some(outcomes) = outcomes else { return call.bail(UNORDERED) };
        let mut answers = Vec::new();
        for (name, outcome) in NAMES.into_iter().zip(outcomes) {
            let name = self.integer(atom_word(Atom::new(name)));
            answers.extend(self.unify_if(call, outcome, order, &name));
        }
        Ok(answers)
    }
}

/// Neither term holds a list that is yet to be sorted.
pub(super) fn order(left: &Symbol, right: &Symbol, graph: &mut Graph) -> Option<Order> {
    match (left, right) {
        (Symbol::Variable(first), Symbol::Variable(second)) => (first == second).then(|| first.cmp(second).into()),
        (Symbol::List(_), _) | (_, Symbol::List(_)) => {
            compare_cells([&left.cells(graph)?, &right.cells(graph)?], &mut order, graph)
        }
        (Symbol::Compound(first), Symbol::Compound(second)) => {
            let by_arity = first.arguments.len().cmp(&second.arguments.len());
            let mut whole = Order::from(by_arity.then_with(|| first.name.standard_order(second.name)));
            for (left, right) in first.arguments.iter().zip(&second.arguments) {
                if whole.same == Condition::FALSE {
                    break;
                }
                whole = whole.then(order(left, right, graph)?, graph);
            }
            Some(whole)
        }
        (&Symbol::Scalar(value), Symbol::Compound(like)) if graph.is_box(value) != Condition::FALSE => {
            order_box(value, like, graph)
        }
        (Symbol::Compound(like), &Symbol::Scalar(value)) if graph.is_box(value) != Condition::FALSE => {
            let Order { less: greater, same } = order_box(value, like, graph)?;
            let not_less = graph.or(greater, same);
            Some(Order { less: graph.not(not_less), same })
        }
        (Symbol::Variable(_), _) | (_, Symbol::Compound(_)) => Some(std::cmp::Ordering::Less.into()),
        (_, Symbol::Variable(_)) | (Symbol::Compound(_), _) => Some(std::cmp::Ordering::Greater.into()),
        (&Symbol::Scalar(first), &Symbol::Scalar(second))
            if [first, second].iter().any(|&side| graph.range(side).within(INTEGERS)) =>
        {
            Some(order_words(first, second, graph))
        }
        _ => order_by_rank(left, right, graph).or_else(|| order_numbers(left, right, graph)),
    }
}

/// A value that may be a box against a compound, whose arguments matter only where the box has its functor.
fn order_box(value: Value, compound: &Rc<Structure>, graph: &mut Graph) -> Option<Order> {
    let blank = Symbol::compound(compound.name, vec![Symbol::NIL; compound.arguments.len()]);
    let by_functor = order_by_rank(&Symbol::Scalar(value), &blank, graph)?;
    let Some((is_alike, opened)) = Symbol::opened(value, compound, graph) else { return Some(by_functor) };
    let inner = order(&opened, &Symbol::Compound(Rc::clone(compound)), graph)?;
    let (inside, outside) = (graph.and(is_alike, inner.less), graph.deny(by_functor.less, is_alike));
    Some(Order { less: graph.or(inside, outside), same: graph.and(is_alike, inner.same) })
}

fn order_words(left: Value, right: Value, graph: &mut Graph) -> Order {
    let difference = graph.subtract(left, right);
    Order { less: graph.inside(difference, Range::up_to(-1)), same: graph.inside(difference, Range::point(0)) }
}

/// Sorts all that either side can be, and compares places in that order.
fn order_by_rank(left: &Symbol, right: &Symbol, graph: &mut Graph) -> Option<Order> {
    let sides = [possibilities(left, graph)?, possibilities(right, graph)?];
    let mut all: Vec<&Term> = sides.iter().flat_map(|(_, terms)| terms).map(|(_, term)| term).collect();
    all.sort_unstable();
    all.dedup();
    graph.work += all.len();
    let [left, right] = sides.each_ref().map(|(value, terms)| {
        let rank = |(word, term): &(i64, Term)| (*word, all.partition_point(|&other| other < term) as i64);
        graph.translate(*value, terms.iter().map(rank).collect::<FxHashMap<_, _>>(), 0)
    });
    Some(order_words(left, right, graph))
}

/// A value, and the term for each word that it can be.
fn possibilities(atomic: &Symbol, graph: &mut Graph) -> Option<(Value, Vec<(i64, Term)>)> {
    let (Symbol::Scalar(value) | Symbol::Float(value)) = *atomic else {
        return Some((graph.constant(0), vec![(0, atomic.to_term(&[], graph)?)]));
    };
    let words = graph.words(value, MOST_RANKED)?;
    let term = |word| match atomic {
        Symbol::Float(_) => Kind::Float.read(word).into(),
        _ => graph.boxes.term(word),
    };
    Some((value, words.into_iter().map(|word| (word, term(word))).collect()))
}

/// An integer against a float that is known, where a tie puts the float first.
fn order_numbers(left: &Symbol, right: &Symbol, graph: &mut Graph) -> Option<Order> {
    let amount = |symbol: &Symbol| match *symbol {
        Symbol::Scalar(value) if graph.range(value).within(INTEGERS) => Some((Kind::Integer, value)),
        Symbol::Float(value) if !f64::from_bits(graph.as_constant(value)? as u64).is_nan() => {
            Some((Kind::Float, value))
        }
        _ => None,
    };
    let [(left_kind, left), (right_kind, right)] = [amount(left)?, amount(right)?];
    let sign = graph.operate(Operator::Compare([left_kind, right_kind]), left, right);
    let less = graph.inside(sign, Range::up_to(if left_kind == Kind::Float { 0 } else { -1 }));
    Some(Order { less, same: Condition::FALSE })
}
