//! Unification and identity of symbols, which hold under a condition on the state.

use rustc_hash::FxHashMap;

use super::symbol::{LARGEST, Symbol};
use crate::model::graph::{Condition, Graph};

#[derive(Default)]
pub(super) struct Bindings {
    values: FxHashMap<u32, Symbol>,
    /// A binding made a cyclic or a huge term, so the bindings must not be used.
    pub(super) is_unusable: bool,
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
            (left, right) => agree(&left, &right, graph, &mut |left, right, graph| self.unify(left, right, graph)),
        }
    }
}

/// The condition for `left == right`.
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
