//! Breadth-first search as textbooks give it: first in, first out, whatever the costs and the heuristic say.

use super::run::{Halting, Run, add};
use super::store::{Node, Tree};
use super::{Cost, PathOf, Space, Starts};

pub(super) fn search<S: Space>(run: &mut Run<S>, starts: &Starts<S::State>) -> Halting<Option<PathOf<S>>, S> {
    let zero = S::Cost::ZERO;
    let (mut tree, mut steps) = (Tree::<S>::new(run.space), Vec::new());
    for start in starts.all() {
        tree.add_start(start, &mut run.meter)?;
    }
    // Nodes are numbered as they are met, so those from `head` on are the queue.
    let mut head = 0;
    while let Some(node) = tree.nodes.get(head) {
        let (state, cost_so_far, parent) = (node.state.clone(), node.cost, head as u32);
        if run.is_goal(&state)? {
            return Ok(Some(tree.path_to(parent)));
        }
        run.came_from(|| tree.before(parent));
        run.expand(&state, cost_so_far, zero, &mut steps)?;
        tree.reserve(steps.len(), &mut run.meter)?;
        steps.iter().for_each(|step| tree.prefetch(&step.state));
        for step in steps.drain(..) {
            let (cost, slot) = (add(cost_so_far, step.cost)?, tree.find(&step.state));
            let is_new = slot.number.is_none();
            run.moved(&state, &step, is_new.then_some((cost, zero)))?;
            if is_new {
                tree.add(
                    slot,
                    Node { state: step.state, cost, parent, action: Some(step.action), is_superseded: false },
                );
            }
        }
        run.states = tree.states();
        head += 1;
    }
    Ok(None)
}
