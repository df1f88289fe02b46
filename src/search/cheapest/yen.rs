//! Yen's algorithm for the cheapest ways through a network that repeat no vertex.
//!
//! The ways that are not yet listed fall into families. A family shares its first edges with a listed way, and then
//! turns off by any edge but some barred ones. Once `a b c d` is listed, the rest are those that do not start at `a`,
//! those that leave after `a`, those that leave after `a b`, and those that leave after `a b c`. The best way of the
//! best family comes next, and splits that family in the same manner.
//!
//! A family first waits under a bound that lets it repeat vertices, so most are never searched.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::search::budget::Meter;
use crate::search::run::add;
use crate::search::{Cost, Limit};

/// The limits are checked once in this many steps.
const PERIOD: usize = 1024;
const NOWHERE: usize = usize::MAX;

pub(super) struct Network<C> {
    pub(super) vertices: Vec<Vertex>,
    pub(super) edges: Vec<Edge<C>>,
    /// The edges that come from no vertex. Every way begins with one.
    pub(super) entries: Range<usize>,
}

#[derive(Default)]
pub(super) struct Vertex {
    /// No two lead to the same vertex. A goal has none.
    pub(super) edges: Range<usize>,
    pub(super) is_goal: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Edge<C> {
    pub(super) to: u32,
    pub(super) cost: C,
}

/// The numbers of some edges, each of which begins where the one before it ends.
type Way = Vec<usize>;

/// Up to `most` ways to a goal, cheapest first, whose costs rank no higher than `bound`.
pub(super) fn cheapest_ways<C: Cost>(
    network: &Network<C>,
    most: usize,
    bound: Option<i128>,
    meter: &mut Meter,
) -> Result<Vec<Way>, Limit> {
    meter.borrowing(|meter| {
        let (remaining, bound) = (network.costs_to_goals(meter)?, bound.unwrap_or(i128::MAX));
        let (places, queue) = (vec![NOWHERE; network.vertices.len()], BinaryHeap::new());
        let mut yen =
            Yen { network, remaining, bound, listed: Vec::new(), families: Vec::new(), queue, places, marked: None };
        yen.add_family(Family { base: None, shared: 0, cost: C::ZERO, barred: Vec::new(), best: None }, meter)?;
        while yen.listed.len() < most
            && let Some(Reverse((_, _, Reverse(family)))) = yen.queue.pop()
        {
            meter.check()?;
            match yen.families[family].best.take() {
                Some(rest) => yen.list(family, rest, meter)?,
                None => yen.search_family(family, meter)?,
            }
        }
        Ok(yen.listed)
    })
}

struct Family<C> {
    /// The listed way whose first `shared` edges it has, and what those cost.
    base: Option<usize>,
    shared: usize,
    cost: C,
    /// The edges that it may not take next.
    barred: Vec<usize>,
    /// The rest of its best way, once that has been searched for.
    best: Option<Way>,
}

struct Yen<'a, C> {
    network: &'a Network<C>,
    /// The least cost from each vertex to a goal.
    remaining: Vec<Option<C>>,
    bound: i128,
    listed: Vec<Way>,
    families: Vec<Family<C>>,
    /// The rank of a cost, whether that is only a bound, and the family.
    queue: BinaryHeap<Reverse<(i128, bool, Reverse<usize>)>>,
    /// Each vertex's place on the listed way that is `marked`.
    places: Vec<usize>,
    marked: Option<usize>,
}

impl<C: Cost> Yen<'_, C> {
    fn mark(&mut self, way: Option<usize>) {
        if way == self.marked {
            return;
        }
        for &edge in self.marked.iter().flat_map(|&old| &self.listed[old]) {
            self.places[self.network.edges[edge].to as usize] = NOWHERE;
        }
        for (place, &edge) in way.iter().flat_map(|&new| &self.listed[new]).enumerate() {
            self.places[self.network.edges[edge].to as usize] = place;
        }
        self.marked = way;
    }

    /// The edges by which a family may turn off.
    fn turns(&self, family: &Family<C>) -> impl Iterator<Item = usize> {
        let last_shared = family.base.zip(family.shared.checked_sub(1)).map(|(base, last)| self.listed[base][last]);
        let onward = last_shared.map_or(self.network.entries.clone(), |edge| self.network.after(edge));
        onward.filter(|edge| !family.barred.contains(edge))
    }

    /// The cost after `edge` and the least total by it, if a way of the marked `family` may take it.
    fn costs_by(&self, family: &Family<C>, cost: C, edge: usize) -> Option<(C, i128)> {
        let Edge { to, cost: step } = self.network.edges[edge];
        let remaining = self.remaining[to as usize].filter(|_| self.places[to as usize] >= family.shared)?;
        let cost = cost.plus(step)?;
        Some((cost, cost.plus(remaining)?.rank())).filter(|&(_, total)| total <= self.bound)
    }

    fn add_family(&mut self, family: Family<C>, meter: &mut Meter) -> Result<(), Limit> {
        let totals = self.turns(&family).filter_map(|edge| self.costs_by(&family, family.cost, edge));
        if let Some(least) = totals.map(|(_, total)| total).min() {
            meter.claim(size_of_val(&family.barred[..]) + size_of::<(i128, bool, usize)>())?;
            self.queue.push(Reverse((least, true, Reverse(self.families.len()))));
            meter.push(&mut self.families, family)?;
        }
        Ok(())
    }

    /// Lists the best way of a family, and splits the others into new families.
    fn list(&mut self, family: usize, rest: Way, meter: &mut Meter) -> Result<(), Limit> {
        let Family { base, shared, mut cost, ref mut barred, .. } = self.families[family];
        let mut barred = std::mem::take(barred);
        let way = [base.map_or(&[][..], |base| &self.listed[base][..shared]), &rest].concat();
        meter.claim(size_of_val(&way[..]))?;
        let base = Some(self.listed.len());
        meter.push(&mut self.listed, way)?;
        self.mark(base);
        for (shared, edge) in (shared..).zip(rest) {
            barred.push(edge);
            self.add_family(Family { base, shared, cost, barred: std::mem::take(&mut barred), best: None }, meter)?;
            cost = add(cost, self.network.edges[edge].cost)?;
        }
        Ok(())
    }

    /// Finds the best way of a family by A*, and queues the family again under its true cost.
    fn search_family(&mut self, number: usize, meter: &mut Meter) -> Result<(), Limit> {
        self.mark(self.families[number].base);
        let family = &self.families[number];
        // For each vertex that is settled: the edge into it, and the vertex before.
        let mut arrivals = FxHashMap::<u32, (usize, Option<u32>)>::default();
        let (mut open, mut costs) = (BinaryHeap::new(), Vec::new());
        let (mut edges, mut from, mut cost): (Vec<_>, _, _) = (self.turns(family).collect(), None, family.cost);
        let goal = loop {
            for edge in edges.drain(..) {
                if let Some((cost, total)) = self.costs_by(family, cost, edge) {
                    open.push((Reverse(total), cost.rank(), costs.len(), edge, from));
                    costs.push(cost);
                }
            }
            let is_new = |edge: usize| !arrivals.contains_key(&self.network.edges[edge].to);
            let best = std::iter::from_fn(|| open.pop()).find(|&(.., edge, _)| is_new(edge));
            let Some((_, _, place, edge, before)) = best else { return Ok(()) };
            let vertex = self.network.edges[edge].to;
            arrivals.insert(vertex, (edge, before));
            (from, cost) = (Some(vertex), costs[place]);
            if self.network.vertices[vertex as usize].is_goal {
                break vertex;
            }
            if arrivals.len().is_multiple_of(PERIOD) {
                meter.check()?;
            }
            edges.extend(self.network.after(edge));
        };
        let backwards = std::iter::successors(arrivals.get(&goal), |(_, before)| arrivals.get(before.as_ref()?));
        let mut rest: Way = backwards.map(|&(edge, _)| edge).collect();
        rest.reverse();
        meter.claim(size_of_val(&rest[..]))?;
        self.families[number].best = Some(rest);
        self.queue.push(Reverse((cost.rank(), false, Reverse(number))));
        Ok(())
    }
}

impl<C: Cost> Network<C> {
    /// The edges that may follow `edge`.
    fn after(&self, edge: usize) -> Range<usize> {
        self.vertices[self.edges[edge].to as usize].edges.clone()
    }

    /// By Dijkstra's algorithm, backwards from the goals.
    fn costs_to_goals(&self, meter: &mut Meter) -> Result<Vec<Option<C>>, Limit> {
        meter
            .claim(self.edges.len() * size_of::<(usize, u32)>() + self.vertices.len() * size_of::<(C, [usize; 3])>())?;
        // The edges into a vertex form a chain: the last of them, and for each the one before it and where it begins.
        let (mut last, mut chain) = (vec![NOWHERE; self.vertices.len()], vec![(NOWHERE, 0); self.edges.len()]);
        let (mut costs, mut queue) = (vec![None; self.vertices.len()], BinaryHeap::new());
        for (number, vertex) in (0_u32..).zip(&self.vertices) {
            for edge in vertex.edges.clone() {
                chain[edge] = (std::mem::replace(&mut last[self.edges[edge].to as usize], edge), number);
            }
            if vertex.is_goal {
                costs[number as usize] = Some(C::ZERO);
                queue.push(Reverse((C::ZERO.rank(), number)));
            }
        }
        while let Some(Reverse((rank, vertex))) = queue.pop() {
            let Some(cost) = costs[vertex as usize].filter(|cost| cost.rank() == rank) else { continue };
            if (vertex as usize).is_multiple_of(PERIOD) {
                meter.check()?;
            }
            let mut edge = last[vertex as usize];
            while let Some(&(earlier, from)) = chain.get(edge) {
                let cost = add(self.edges[edge].cost, cost)?;
                if costs[from as usize].is_none_or(|known| cost.rank() < known.rank()) {
                    costs[from as usize] = Some(cost);
                    queue.push(Reverse((cost.rank(), from)));
                }
                edge = earlier;
            }
        }
        Ok(costs)
    }
}
