//! Best-first search: A*, Dijkstra's algorithm and greedy search.

use super::frontier::{Frontier, Waiting};
use super::run::{Halting, Run, add};
use super::store::{Node, Tree, prefetch};
use super::{Cost, Limit, PathOf, Space, StepOf};

/// What makes a node the best. The newest wins any tie that is left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// Lowest cost plus estimate, then highest cost. A state is queued again at a strictly lower cost.
    Total,
    /// Lowest estimate, then lowest cost. A state is queued once.
    Estimate,
}

pub(super) fn search<S: Space>(run: &mut Run<S>, start: S::State, order: Order) -> Halting<Option<PathOf<S>>, S> {
    let mut search = BestFirst::new(run, start, order)?;
    while let Some(best) = search.next(run) {
        if run.is_goal(&search.node(&best).state)? {
            return Ok(Some(search.tree.path_to(best.node)));
        }
        search.expand(run, &best, |_, _, _| Ok(()))?;
    }
    Ok(None)
}

/// A search that its caller drives, node by node.
pub(super) struct BestFirst<S: Space> {
    order: Order,
    pub(super) tree: Tree<S>,
    frontier: Frontier<S::Cost>,
    steps: Vec<StepOf<S>>,
}

impl<S: Space> BestFirst<S> {
    pub(super) fn new(run: &mut Run<S>, start: S::State, order: Order) -> Halting<Self, S> {
        let mut search = Self { order, tree: Tree::new(run.space), frontier: Frontier::new(), steps: Vec::new() };
        let (cost, estimate) = (S::Cost::ZERO, run.estimate(&start, None)?);
        search.tree.reserve(1, &mut run.meter)?;
        let slot = search.tree.find(&start);
        let node = search.tree.add(slot, Node { state: start, cost, parent: 0, action: None, is_superseded: false });
        search.frontier.push(order.waiting(node, cost, estimate)?, &mut run.meter)?;
        Ok(search)
    }

    #[inline]
    pub(super) fn node(&self, waiting: &Waiting<S::Cost>) -> &Node<S> {
        &self.tree.nodes[waiting.node as usize]
    }

    /// Takes the best node out of the queue.
    #[inline]
    pub(super) fn next(&mut self, run: &mut Run<S>) -> Option<Waiting<S::Cost>> {
        loop {
            let (best, soon) = self.frontier.pop(&mut run.meter)?;
            prefetch(&self.tree.nodes, soon as usize);
            let node = self.node(&best);
            if node.is_superseded {
                continue;
            }
            prefetch(&self.tree.nodes, node.parent as usize);
            if self.order == Order::Total && run.lower_bound.is_none_or(|bound| bound.rank() < best.key.0) {
                run.lower_bound = node.cost.plus(best.estimate);
            }
            return Some(best);
        }
    }

    /// Queues the successors of `best`. `on_tie` hears of each move to a node that already has that very cost.
    #[inline]
    pub(super) fn expand(
        &mut self,
        run: &mut Run<S>,
        best: &Waiting<S::Cost>,
        mut on_tie: impl FnMut(&mut Run<S>, u32, &S::Action) -> Result<(), Limit>,
    ) -> Halting<(), S> {
        let Self { order, tree, frontier, steps } = self;
        let (parent, from) = (best.node, best.node as usize);
        let cost_so_far = tree.nodes[from].cost;
        run.came_from(|| (from > 0).then(|| &tree.nodes[tree.nodes[from].parent as usize].state));
        run.expand(&tree.nodes[from].state, cost_so_far, best.estimate, steps)?;
        tree.reserve(steps.len(), &mut run.meter)?;
        steps.iter().for_each(|step| tree.prefetch(&step.state));
        let before = tree.nodes[from].parent as usize;
        for step in steps.drain(..) {
            let cost = add(cost_so_far, step.cost)?;
            // Undoing the last move is the commonest duplicate, and needs no table.
            if tree.nodes[before].state == step.state && tree.nodes[before].cost.rank() < cost.rank() {
                run.moved(&tree.nodes[from].state, &step, None)?;
                continue;
            }
            let slot = tree.find(&step.state);
            if let Some(known) = slot.number {
                let known_rank = tree.nodes[known as usize].cost.rank();
                if known_rank <= cost.rank() || *order == Order::Estimate {
                    if known_rank == cost.rank() {
                        on_tie(run, known, &step.action)?;
                    }
                    run.moved(&tree.nodes[from].state, &step, None)?;
                    continue;
                }
            }
            let estimate = run.estimate(&step.state, step.estimate)?;
            run.moved(&tree.nodes[from].state, &step, Some((cost, estimate)))?;
            let node = Node { state: step.state, cost, parent, action: Some(step.action), is_superseded: false };
            frontier.push(order.waiting(tree.add(slot, node), cost, estimate)?, &mut run.meter)?;
        }
        run.states = tree.states();
        Ok(())
    }
}

impl Order {
    #[inline]
    fn waiting<C: Cost>(self, node: u32, cost: C, estimate: C) -> Result<Waiting<C>, Limit> {
        let key = match self {
            Self::Total => (add(cost, estimate)?.rank(), -cost.rank()),
            Self::Estimate => (estimate.rank(), cost.rank()),
        };
        Ok(Waiting { key, node, estimate })
    }
}
