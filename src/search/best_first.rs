//! Best-first search: A*, Dijkstra's algorithm and greedy search.

use super::frontier::{Frontier, Waiting};
use super::run::{Halt, Halting, Run, add};
use super::store::{Node, Sieve, Tree, prefetch};
use super::{Cost, Limit, PathOf, Space, Starts, StepOf};

/// What makes a node the best. The newest wins any tie that is left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// Lowest cost plus estimate, then highest cost. A state is queued again at a strictly lower cost.
    Total,
    /// Lowest estimate, then lowest cost. A state is queued once.
    Estimate,
}

pub(super) fn search<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    order: Order,
) -> Halting<Option<PathOf<S>>, S> {
    let mut search = BestFirst::new(run, starts, order)?;
    // An estimate below zero brings a goal out of the queue ahead of its turn, which comes at the rank of its cost.
    let mut early_goal: Option<(i128, u32)> = None;
    while let Some(best) = search.next(run) {
        if early_goal.is_some_and(|(turn, _)| turn <= best.key.0) {
            break;
        }
        let node = search.node(&best);
        if !run.is_goal(&node.state)? {
            search.advance(run, &best)?;
        } else if order == Order::Estimate || node.cost.rank() <= best.key.0 {
            return Ok(Some(search.tree.path_to(best.node)));
        } else if early_goal.is_none_or(|(turn, _)| node.cost.rank() < turn) {
            early_goal = Some((node.cost.rank(), best.node));
        }
    }
    Ok(early_goal.map(|(_, goal)| search.tree.path_to(goal)))
}

/// A search that its caller drives, node by node.
pub(super) struct BestFirst<S: Space> {
    order: Order,
    pub(super) tree: Tree<S>,
    frontier: Frontier<S::Cost>,
    steps: Vec<StepOf<S>>,
    sieve: Option<Sieve>,
    /// The number of nodes at which to make the sieve.
    sieve_due_at: usize,
}

impl<S: Space> BestFirst<S> {
    pub(super) fn new(run: &mut Run<S>, starts: &Starts<S::State>, order: Order) -> Halting<Self, S> {
        let (tree, frontier) = (Tree::new(run.space), Frontier::new());
        let sieve_due_at = Sieve::due_at(run.space.dense_size().filter(|_| !run.is_watched));
        let mut search = Self { order, tree, frontier, steps: Vec::new(), sieve: None, sieve_due_at };
        for start in starts.all().iter().rev() {
            let estimate = run.estimate(start, None)?;
            let node = search.tree.add_start(start, &mut run.meter)?;
            search.frontier.push(order.waiting(node, S::Cost::ZERO, estimate)?, &mut run.meter)?;
        }
        run.states = search.tree.states();
        Ok(search)
    }

    #[inline]
    pub(super) fn node(&self, waiting: &Waiting<S::Cost>) -> &Node<S> {
        &self.tree.nodes[waiting.node as usize]
    }

    /// Takes the best node out of the queue.
    #[inline(always)]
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

    /// Queues the successors of `best`.
    #[inline]
    pub(super) fn advance(&mut self, run: &mut Run<S>, best: &Waiting<S::Cost>) -> Halting<(), S> {
        let Some(sieve) = &mut self.sieve else {
            if self.tree.nodes.len() >= self.sieve_due_at {
                self.sieve = run.space.dense_size().and_then(|size| Sieve::new(size, &mut run.meter));
                self.sieve_due_at = usize::MAX;
            }
            return self.expand(run, best, |_, _, _| Ok(()));
        };
        let (node, mut passes) = (&self.tree.nodes[best.node as usize], sieve.test());
        let is_wanted = move |state: &S::State, cost| {
            S::code(state).zip(node.cost.plus(cost)).is_none_or(|(code, total)| passes(code, total))
        };
        run.count(&node.state)?;
        self.steps.clear();
        let estimate = (!run.is_blind).then_some(best.estimate);
        run.space.sifted_steps(&node.state, estimate, &mut self.steps, is_wanted).map_err(Halt::Failed)?;
        self.queue_steps(run, best.node, |_, _, _| Ok(()))
    }

    /// The same, where `on_duplicate` hears of each move that is no better than a known node: that
    /// node with its cost, and the action with the cost that it would have given.
    #[inline]
    pub(super) fn expand(
        &mut self,
        run: &mut Run<S>,
        best: &Waiting<S::Cost>,
        on_duplicate: impl FnMut(&mut Run<S>, (u32, S::Cost), (&S::Action, S::Cost)) -> Result<(), Limit>,
    ) -> Halting<(), S> {
        let node = &self.tree.nodes[best.node as usize];
        run.came_from(|| self.tree.before(best.node));
        run.expand(&node.state, node.cost, best.estimate, &mut self.steps)?;
        self.queue_steps(run, best.node, on_duplicate)
    }

    /// Queues those of `self.steps`, which lead out of the node `parent`, that are new or cheaper.
    #[inline(always)]
    fn queue_steps(
        &mut self,
        run: &mut Run<S>,
        parent: u32,
        mut on_duplicate: impl FnMut(&mut Run<S>, (u32, S::Cost), (&S::Action, S::Cost)) -> Result<(), Limit>,
    ) -> Halting<(), S> {
        let Self { order, tree, frontier, steps, .. } = self;
        let from = parent as usize;
        let cost_so_far = tree.nodes[from].cost;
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
                let known_cost = tree.nodes[known as usize].cost;
                if known_cost.rank() <= cost.rank() || *order == Order::Estimate {
                    on_duplicate(run, (known, known_cost), (&step.action, cost))?;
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
    #[inline(always)]
    fn waiting<C: Cost>(self, node: u32, cost: C, estimate: C) -> Result<Waiting<C>, Limit> {
        let key = match self {
            Self::Total => (add(cost, estimate)?.rank(), -cost.rank()),
            Self::Estimate => (estimate.rank(), cost.rank()),
        };
        Ok(Waiting { key, node, estimate })
    }
}
