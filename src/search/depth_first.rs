//! Depth-first search, which expands no state twice and ignores the heuristic.

use super::run::{Halting, Run, add};
use super::store::{Node, Tree};
use super::{Cost, PathOf, Space, Starts};

pub(super) fn search<S: Space>(run: &mut Run<S>, starts: &Starts<S::State>) -> Halting<Option<PathOf<S>>, S> {
    let zero = S::Cost::ZERO;
    let (mut tree, mut steps) = (Tree::new(run.space), Vec::new());
    let root = |state| Node::<S> { state, cost: zero, parent: 0, action: None, is_superseded: false };
    let mut pending: Vec<_> = starts.all().iter().rev().cloned().map(root).collect();
    while let Some(node) = pending.pop() {
        tree.reserve(1, &mut run.meter)?;
        let slot = tree.find(&node.state);
        if slot.number.is_some() {
            continue;
        }
        let parent = tree.add(slot, node);
        run.states = tree.states();
        let node = &tree.nodes[parent as usize];
        if run.is_goal(&node.state)? {
            return Ok(Some(tree.path_to(parent)));
        }
        run.came_from(|| tree.before(parent));
        run.expand(&node.state, node.cost, zero, &mut steps)?;
        run.meter.reserve(&mut pending, steps.len())?;
        steps.iter().for_each(|step| tree.prefetch(&step.state));
        let first = pending.len();
        for step in steps.drain(..) {
            let (cost, is_new) = (add(node.cost, step.cost)?, tree.find(&step.state).number.is_none());
            run.moved(&node.state, &step, is_new.then_some((cost, zero)))?;
            if is_new {
                pending.push(Node { state: step.state, cost, parent, action: Some(step.action), is_superseded: false });
            }
        }
        pending[first..].reverse();
    }
    Ok(None)
}
