//! What very many rules use is worked out once, before any of them.
//!
//! A move that picks two of forty things has 1,600 rules, but only forty ways to pick the second. Cranelift computes a
//! value in each branch that uses it, so without this each rule would repeat the lookups for its own second thing.

use rustc_hash::FxHashMap;

use crate::model::graph::{Graph, Node, Part};

/// With fewer rules the code is small anyway, and it is quicker to compute only what is needed.
const MANY_RULES: usize = 512;
const MANY_USES: usize = 16;

/// The parts to compute first. `roots` has each part once for each rule that uses it.
pub(super) fn shared_parts(graph: &Graph, rule_count: usize, roots: impl Iterator<Item = Part>) -> Vec<Part> {
    // What depends on the turn of a loop has no value before it.
    if rule_count < MANY_RULES || graph.may_loop() {
        return Vec::new();
    }
    let roots: Vec<Part> = roots.collect();
    let mut parts = graph.all_parts(roots.iter().copied());
    let mut uses = FxHashMap::<Part, usize>::default();
    for part in parts.iter().flat_map(|&whole| graph.parts(whole)).chain(roots) {
        *uses.entry(part).or_default() += 1;
    }
    let is_trivial = |part: Part| match part {
        Part::Value(value) => matches!(graph.node(value), Node::Constant(_) | Node::Field(_) | Node::Estimate),
        Part::Condition(condition) => graph.test(condition).is_none(),
    };
    parts.retain(|part| uses[part] >= MANY_USES && !is_trivial(*part));
    parts
}
