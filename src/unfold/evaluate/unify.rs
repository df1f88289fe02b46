//! Unification and identity of symbols, which hold under a condition on the state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Unfolder;
use super::lists::{List, identical_lists};
use super::symbol::{LARGEST, Symbol};
use crate::model::graph::{Condition, Graph};
use crate::term::Atom;

#[derive(Clone, Default)]
pub(super) struct Bindings {
    values: FxHashMap<u32, Symbol>,
    /// A binding made a cyclic or a huge term, so the bindings must not be used.
    pub(super) is_unusable: bool,
    /// Pairs that are yet to be unified, in each case of how the list begins.
    deferred: Vec<(Rc<List>, Symbol)>,
}

impl Bindings {
    pub(super) fn resolve(&self, symbol: &Symbol) -> Symbol {
        if self.values.is_empty() {
            return symbol.clone();
        }
        symbol.bind(&mut |number| self.values.get(&number).map(|value| self.resolve(value)))
    }

    fn root(&self, symbol: &Symbol) -> Symbol {
        let mut symbol = symbol;
        while let Symbol::Variable(number) = symbol
            && let Some(value) = self.values.get(number)
        {
            symbol = value;
        }
        symbol.clone()
    }

    /// Where either side holds a list with gaps, only [`Unfolder::unifiers`] finishes the work.
    pub(super) fn unify(&mut self, left: &Symbol, right: &Symbol, graph: &mut Graph) -> Condition {
        match (self.root(left), self.root(right)) {
            (Symbol::Variable(first), Symbol::Variable(second)) if first == second => Condition::TRUE,
            (Symbol::Variable(number), value) | (value, Symbol::Variable(number)) => {
                let value = self.resolve(&value);
                if value.size() > LARGEST || value.mentions(number) {
                    self.is_unusable = true;
                } else {
                    self.values.insert(number, value);
                }
                Condition::TRUE
            }
            (Symbol::List(list), other) | (other, Symbol::List(list)) if list.contents().has_unsorted => {
                self.deferred.push((list, other));
                Condition::TRUE
            }
            (other, Symbol::List(list)) | (Symbol::List(list), other) => {
                let other = self.resolve(&other);
                if other.is_ground() && !other.contents().has_unsorted {
                    return identical_lists(&Symbol::List(list), &other, graph);
                }
                let is_cons = matches!(other.as_callable(graph), Some((Atom::CONS, [_, _])));
                self.deferred.extend(is_cons.then_some((list, other)));
                if is_cons { Condition::TRUE } else { Condition::FALSE }
            }
            (left, right) => agree(&left, &right, graph, &mut |left, right, graph| self.unify(left, right, graph)),
        }
    }
}

impl Unfolder<'_> {
    /// The ways in which `left = right` extends `bindings`, each with its part of `guard` and `condition`. They exclude
    /// each other, and there are several only where a list can begin in several ways.
    pub(super) fn unifiers(
        &mut self,
        guard: Condition,
        condition: Condition,
        mut bindings: Bindings,
        left: &Symbol,
        right: &Symbol,
    ) -> Vec<(Condition, Bindings)> {
        let unifies = bindings.unify(left, right, self.graph);
        let both = self.graph.and(condition, unifies);
        let guard = self.graph.assume(guard, both);
        if guard == Condition::FALSE {
            return Vec::new();
        }
        let Some((list, other)) = bindings.deferred.pop().filter(|_| !bindings.is_unusable) else {
            return vec![(guard, bindings)];
        };
        let Some(cases) = self.cases(&list, guard).filter(|_| self.graph.work <= self.settings.budget) else {
            return vec![(guard, Bindings { is_unusable: true, ..bindings })];
        };
        let unifiers = |(guard, begun): (Condition, Symbol)| {
            self.unifiers(guard, Condition::TRUE, bindings.clone(), &begun, &other)
        };
        cases.into_iter().flat_map(unifiers).collect()
    }
}

/// The condition for `left == right`. Neither holds a list that is yet to be sorted.
pub(super) fn identical(left: &Symbol, right: &Symbol, graph: &mut Graph) -> Condition {
    match (left, right) {
        (Symbol::Variable(first), Symbol::Variable(second)) if first == second => Condition::TRUE,
        _ => agree(left, right, graph, &mut identical),
    }
}

/// Whether the roots are the same and, by `inner`, all arguments agree.
fn agree(
    left: &Symbol,
    right: &Symbol,
    graph: &mut Graph,
    inner: &mut dyn FnMut(&Symbol, &Symbol, &mut Graph) -> Condition,
) -> Condition {
    graph.work += 1;
    match (left, right) {
        (Symbol::Scalar(left), Symbol::Scalar(right)) | (Symbol::Float(left), Symbol::Float(right)) => {
            graph.equal(*left, *right)
        }
        (Symbol::Fixed(left), Symbol::Fixed(right)) if left == right => Condition::TRUE,
        (Symbol::List(_), _) | (_, Symbol::List(_)) => identical_lists(left, right, graph),
        (Symbol::Compound(left), Symbol::Compound(right))
            if left.name == right.name && left.arguments.len() == right.arguments.len() =>
        {
            let mut all = Condition::TRUE;
            for (left, right) in left.arguments.iter().zip(&right.arguments) {
                let condition = inner(left, right, graph);
                all = graph.and(all, condition);
                if all == Condition::FALSE {
                    break;
                }
            }
            all
        }
        (&Symbol::Scalar(value), other @ Symbol::Compound(like))
        | (other @ Symbol::Compound(like), &Symbol::Scalar(value))
            if let Some((is_there, opened)) = Symbol::opened(value, like, graph) =>
        {
            let agrees = agree(&opened, other, graph, inner);
            graph.and(is_there, agrees)
        }
        _ => Condition::FALSE,
    }
}
