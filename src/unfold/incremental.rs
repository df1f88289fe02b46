//! A successor's estimate from its parent's: the terms of a sum that a move leaves alone cancel.

use super::rules::{Derivation, Move};
use crate::model::graph::{Condition, Graph, INTEGERS, Kind, Node, Substitution, Value};

/// The most terms that a move may change. Beyond that, estimating only the states that the search keeps is cheaper.
const MOST_CHANGED: usize = 12;

impl Derivation<'_> {
    /// The heuristic as one integer that every state has.
    pub(super) fn total_estimate(&mut self) -> Option<Value> {
        let set = self.estimates().ok().filter(|set| set.bails.is_empty())?;
        let [(_, (Kind::Integer, total))] = set.rules[..] else { return None };
        Some(total)
    }

    /// What `total` comes to after a move, where it keeps the shape and that takes less than working it out afresh.
    pub(super) fn estimate_after(&mut self, total: Value, guard: Condition, effect: &Move) -> Option<Value> {
        let graph = &mut self.graph;
        if effect.tag != self.tag || graph.work > self.settings.budget {
            return None;
        }
        let guard = graph.and(guard, effect.fits);
        let mut now: Substitution =
            graph.pins(guard).into_iter().map(|(field, code)| (field, graph.constant(code))).collect();
        let next_code = |(&field, &code): (&Value, &Value)| {
            let code = graph.substitute(code, &mut now);
            (field, graph.clamp(code, graph.range(field)))
        };
        let mut next: Substitution = self.fields.iter().zip(&effect.codes).map(next_code).collect();
        let (before, after) = (graph.substitute(total, &mut now), graph.substitute(total, &mut next));
        let change = graph.subtract(after, before);
        let terms = graph.as_sum(change).terms;
        if terms.len() > MOST_CHANGED || !terms.iter().all(|term| is_cheap(graph, term.0, 4)) {
            return None;
        }
        let estimate = graph.add_node(Node::Estimate, INTEGERS);
        Some(graph.add(estimate, change))
    }
}

/// Whether `value` is arithmetic of at most `depth` levels, with no choice and no call.
fn is_cheap(graph: &Graph, value: Value, depth: usize) -> bool {
    let are_cheap =
        |parts: &[Value]| depth > 0 && parts.len() <= 3 && parts.iter().all(|&part| is_cheap(graph, part, depth - 1));
    match graph.node(value) {
        Node::Constant(_) | Node::Field(_) | Node::Estimate => true,
        Node::Sum(sum) => are_cheap(&sum.terms.iter().map(|term| term.0).collect::<Vec<_>>()),
        Node::Operation(operator, left, right) => !operator.is_call() && are_cheap(&[*left, *right]),
        Node::Lookup { index, .. } => are_cheap(&[*index]),
        Node::Select(..) => false,
    }
}
