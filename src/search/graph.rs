//! A graph held in full, with its states known by number.

use std::ops::Range;

/// Each state's successors are distinct and in rising order.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StateGraph {
    /// Where each state's edges begin in `ends`, and where the last one's end.
    pub(super) firsts: Vec<usize>,
    pub(super) ends: Vec<u32>,
}

impl StateGraph {
    /// The graph in which each state has the next of `successors`, given in any order.
    pub(crate) fn new<Ends: IntoIterator<Item = u32>>(successors: impl IntoIterator<Item = Ends>) -> Self {
        let (mut graph, mut row) = (Self { firsts: vec![0], ends: Vec::new() }, Vec::new());
        for ends in successors {
            row.extend(ends);
            row.sort_unstable();
            row.dedup();
            graph.ends.append(&mut row);
            graph.firsts.push(graph.ends.len());
        }
        graph
    }

    pub(crate) fn state_count(&self) -> usize {
        self.firsts.len() - 1
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn states(&self) -> Range<u32> {
        0..self.state_count() as u32
    }

    /// The numbers of the edges out of `state`.
    #[inline]
    pub(crate) fn edges(&self, state: u32) -> Range<usize> {
        self.firsts[state as usize]..self.firsts[state as usize + 1]
    }

    #[inline]
    pub(crate) fn successors(&self, state: u32) -> &[u32] {
        &self.ends[self.edges(state)]
    }

    /// The number of the edge from `from` to `to`.
    #[inline]
    pub(crate) fn edge(&self, from: u32, to: u32) -> Option<usize> {
        self.successors(from).binary_search(&to).ok().map(|place| self.firsts[from as usize] + place)
    }

    pub(crate) fn reversed(&self) -> Self {
        let mut firsts = vec![0; self.firsts.len()];
        self.ends.iter().for_each(|&to| firsts[to as usize] += 1);
        (1..firsts.len()).for_each(|state| firsts[state] += firsts[state - 1]);
        // Filling each row from its end leaves `firsts` at its beginning.
        let mut ends = vec![0; self.ends.len()];
        for from in self.states().rev() {
            for &to in self.successors(from) {
                firsts[to as usize] -= 1;
                ends[firsts[to as usize]] = from;
            }
        }
        Self { firsts, ends }
    }

    /// The strongly connected part of each state, by Kosaraju's algorithm. No edge leads to a lower-numbered part.
    pub(super) fn parts(&self) -> Vec<u32> {
        let (mut finished, mut is_met) = (Vec::with_capacity(self.state_count()), vec![false; self.state_count()]);
        let mut trail = Vec::new();
        for root in self.states() {
            if !std::mem::replace(&mut is_met[root as usize], true) {
                trail.push((root, self.successors(root).iter()));
            }
            while let Some((state, successors)) = trail.last_mut() {
                if let Some(&next) = successors.find(|&&next| !is_met[next as usize]) {
                    is_met[next as usize] = true;
                    trail.push((next, self.successors(next).iter()));
                } else {
                    finished.push(*state);
                    trail.pop();
                }
            }
        }
        let (reversed, mut parts, mut count) = (self.reversed(), vec![u32::MAX; self.state_count()], 0);
        let mut pending = Vec::new();
        for &root in finished.iter().rev() {
            if parts[root as usize] != u32::MAX {
                continue;
            }
            parts[root as usize] = count;
            pending.push(root);
            while let Some(state) = pending.pop() {
                for &before in reversed.successors(state) {
                    if parts[before as usize] == u32::MAX {
                        parts[before as usize] = count;
                        pending.push(before);
                    }
                }
            }
            count += 1;
        }
        parts
    }
}
