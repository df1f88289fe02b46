//! A successor's estimate from its parent's: the terms of a sum that a move leaves alone cancel.
//!
//! Manhattan distance is a table for each of 16 squares. A slide changes two squares, so the next estimate is this one
//! plus the change in two tables.

use super::graph::{Graph, INTEGERS, Kind, Node, Substitution, Value};
use super::{Amount, Move, Rule, RuleSet};

/// The most terms that a move may change. Beyond that, estimating only the states that the search keeps is cheaper.
const MOST_CHANGED: usize = 12;
/// Past this much work on a graph, the remaining moves go without an estimate.
const MOST_WORK: usize = 500_000;

/// The heuristic as one integer that every state has.
pub(super) fn total_estimate(estimates: &RuleSet<Amount>) -> Option<Value> {
    match estimates.rules[..] {
        [Rule { effect: (Kind::Integer, total), .. }] if estimates.bails.is_empty() => Some(total),
        _ => None,
    }
}

/// What `total` comes to after a move that keeps the shape, where that takes less than working it out afresh.
pub(super) fn estimate_after(graph: &mut Graph, fields: &[Value], total: Value, rule: &Rule<Move>) -> Option<Value> {
    if graph.work > MOST_WORK {
        return None;
    }
    let guard = graph.and(rule.guard, rule.effect.fits);
    let mut now: Substitution =
        graph.pins(guard).into_iter().map(|(field, code)| (field, graph.constant(code))).collect();
    let next_code = |(&field, &code): (&Value, &Value)| {
        let code = graph.substitute(code, &mut now);
        (field, graph.clamp(code, graph.range(field)))
    };
    let mut next: Substitution = fields.iter().zip(&rule.effect.codes).map(next_code).collect();
    let (before, after) = (graph.substitute(total, &mut now), graph.substitute(total, &mut next));
    let change = graph.subtract(after, before);
    let terms = graph.as_sum(change).terms;
    if terms.len() > MOST_CHANGED || !terms.iter().all(|term| is_cheap(graph, term.0, 4)) {
        return None;
    }
    let estimate = graph.add_node(Node::Estimate, INTEGERS);
    Some(graph.add(estimate, change))
}

/// Whether `value` is arithmetic of at most `depth` levels, with no choice and no call.
fn is_cheap(graph: &Graph, value: Value, depth: usize) -> bool {
    let are_cheap =
        |parts: &[Value]| depth > 0 && parts.len() <= 3 && parts.iter().all(|&part| is_cheap(graph, part, depth - 1));
    match graph.node(value) {
        Node::Constant(_) | Node::Field(_) | Node::Estimate | Node::Turn { .. } => true,
        Node::Sum(sum) => are_cheap(&sum.terms.iter().map(|term| term.0).collect::<Vec<_>>()),
        Node::Operation(operator, left, right) => !operator.is_call() && are_cheap(&[*left, *right]),
        Node::Lookup { index, .. } => are_cheap(&[*index]),
        Node::Select(..) => false,
    }
}
