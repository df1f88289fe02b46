//! The fast path of IDA*: a subtree beyond the table, searched in the same order on plain integers.

use super::{Deepening, Place, Visit};
use crate::search::run::{Halting, Run};
use crate::search::{Cost, Space};

/// Costs and estimates this small cannot overflow in a sum.
const LARGEST: u64 = 1 << 61;
/// Room that is kept on a stack, so that pushing takes no branch that depends on the bound.
const SPARE: usize = 64;

/// How the search of a subtree ended. In each case the search's own path and pending visits are up to date.
pub(super) enum End {
    Goal,
    Exhausted,
    /// The space has no quick steps for the state that ends the path, which is still to be expanded.
    Unable,
}

#[derive(Clone)]
struct Node<State> {
    state: State,
    estimate: i64,
    /// Moves from the root of the subtree.
    depth: usize,
}

pub(super) struct Stacks<State> {
    /// The root's parent, the root, and the way down from it. Entries past the current depth are stale.
    trail: Vec<Node<State>>,
    pending: Vec<Node<State>>,
}

impl<State> Default for Stacks<State> {
    fn default() -> Self {
        Self { trail: Vec::new(), pending: Vec::new() }
    }
}

impl<S: Space> Deepening<S> {
    /// Searches below the visit that ends the path.
    pub(super) fn search_subtree(&mut self, run: &mut Run<S>) -> Halting<End, S> {
        let (Some((to_integer, to_cost)), [.., parent, root]) = (S::INTEGER_COSTS, &self.path[..]) else {
            return Ok(End::Unable);
        };
        let small = |cost: S::Cost| to_integer(cost).filter(|whole| whole.unsigned_abs() < LARGEST);
        let (Some((action, _)), Some(cost), Some(estimate), Some(bound)) =
            (run.space.unit_move(), small(root.cost), small(root.estimate), run.lower_bound.and_then(small))
        else {
            return Ok(End::Unable);
        };
        let (root_depth, mut node) = (root.depth, Node { state: root.state.clone(), estimate, depth: 0 });
        let Stacks { trail, pending } = &mut self.subtree;
        trail.clear();
        trail.push(Node { state: parent.state.clone(), ..node });
        let (mut height, mut least_excess) = (0, u64::MAX);
        let end = loop {
            if trail.len() < node.depth + 2 {
                run.meter.push(trail, node.clone())?;
            }
            trail[node.depth + 1] = node.clone();
            if node.depth > 0 && run.is_goal(&node.state)? {
                break End::Goal;
            }
            if pending.len() < height + SPARE {
                run.meter.reserve(pending, SPARE)?;
                pending.resize(pending.len() + SPARE, node.clone());
            }
            let (depth, room) = (node.depth + 1, &mut pending[height..height + SPARE]);
            let (slack, mut count, mut least) = (bound - cost - depth as i64, 0, least_excess);
            let parent = &trail[node.depth].state;
            let could = run.space.estimated_neighbours(&node.state, node.estimate, parent, |state, estimate| {
                let is_onward = state != *parent;
                room[count % SPARE] = Node { state, estimate, depth };
                count += usize::from(is_onward & (estimate <= slack));
                // Within the bound this wraps to something huge.
                least = least.min(estimate.wrapping_sub(slack + 1) as u64 | u64::from(!is_onward) << 63);
            });
            if !could || count >= SPARE {
                break End::Unable;
            }
            run.count(&node.state)?;
            (height, least_excess) = (height + count, least);
            if height == 0 {
                break End::Exhausted;
            }
            height -= 1;
            node = pending[height].clone();
        };

        if let Some(total) = i64::try_from(least_excess).ok().map(|excess| to_cost(bound + 1 + excess))
            && total.rank() <= self.next_rank
        {
            (self.next_bound, self.next_rank) = (Some(total), total.rank() - 1);
        }
        if !matches!(end, End::Exhausted) {
            let visit = |node: &Node<S::State>| Visit {
                state: node.state.clone(),
                action: Some(action.clone()),
                cost: to_cost(cost + node.depth as i64),
                estimate: to_cost(node.estimate),
                depth: root_depth + node.depth as u32,
                place: Place::Beyond,
            };
            self.path.extend(trail[2..node.depth + 2].iter().map(visit));
            self.pending.extend(pending[..height].iter().map(visit));
        }
        Ok(end)
    }
}
