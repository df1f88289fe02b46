//! The nodes of a search, each a state with the way that led to it.

use super::index::{Index, Slot};
use crate::search::budget::Meter;
use crate::search::{Cost, Limit, Path, PathOf, Space};

pub(in crate::search) struct Node<S: Space> {
    pub(in crate::search) state: S::State,
    pub(in crate::search) cost: S::Cost,
    pub(in crate::search) parent: u32,
    /// The action from the parent; `None` for a start, whose `parent` is any start.
    pub(in crate::search) action: Option<S::Action>,
    /// Whether a later node has the same state at a lower cost.
    pub(in crate::search) is_superseded: bool,
}

/// A better way to a state makes a new node, so the path to a node is always the one that its cost was summed over.
pub(in crate::search) struct Tree<S: Space> {
    pub(in crate::search) nodes: Vec<Node<S>>,
    index: Index<S>,
}

impl<S: Space> Tree<S> {
    pub(in crate::search) fn new(space: &S) -> Self {
        Self { nodes: Vec::new(), index: Index::new(space) }
    }

    /// The number of distinct states.
    pub(in crate::search) fn states(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub(in crate::search) fn reserve(&mut self, additional: usize, meter: &mut Meter) -> Result<(), Limit> {
        if self.nodes.len() + additional > Index::<S>::LAST_NUMBER {
            return Err(Limit::Memory);
        }
        meter.reserve(&mut self.nodes, additional)?;
        self.index.reserve(additional, |number| &self.nodes[number].state, meter)
    }

    #[inline]
    pub(in crate::search) fn prefetch(&self, state: &S::State) {
        self.index.prefetch(state);
    }

    /// The slot with the number of the latest node for `state`.
    #[inline(always)]
    pub(in crate::search) fn find(&self, state: &S::State) -> Slot {
        self.index.find(state, |number| &self.nodes[number].state)
    }

    /// Adds a node for the state of `slot`, in room that was reserved.
    #[inline(always)]
    pub(in crate::search) fn add(&mut self, slot: Slot, node: Node<S>) -> u32 {
        if let Some(earlier) = slot.number {
            self.nodes[earlier as usize].is_superseded = true;
        }
        let number = self.nodes.len() as u32;
        self.nodes.push(node);
        self.index.set(slot, number);
        number
    }

    /// Adds a node that no move leads to.
    pub(in crate::search) fn add_start(&mut self, state: &S::State, meter: &mut Meter) -> Result<u32, Limit> {
        self.reserve(1, meter)?;
        let (cost, parent) = (S::Cost::ZERO, self.nodes.len() as u32);
        Ok(self.add(self.find(state), Node { state: state.clone(), cost, parent, action: None, is_superseded: false }))
    }

    /// The state before that of a node, unless it is a start.
    pub(in crate::search) fn before(&self, number: u32) -> Option<&S::State> {
        let node = &self.nodes[number as usize];
        node.action.as_ref().map(|_| &self.nodes[node.parent as usize].state)
    }

    pub(in crate::search) fn path_to(&self, number: u32) -> PathOf<S> {
        let mut node = &self.nodes[number as usize];
        let mut path =
            Path { states: vec![node.state.clone()], actions: Vec::new(), cost: node.cost, totals: vec![node.cost] };
        while let Some(action) = &node.action {
            node = &self.nodes[node.parent as usize];
            path.states.push(node.state.clone());
            path.totals.push(node.cost);
            path.actions.push(action.clone());
        }
        path.states.reverse();
        path.actions.reverse();
        path.totals.reverse();
        path
    }
}
