//! The distance from one state to every other.

use super::best_first::{BestFirst, Order};
use super::layered::{self, Flood, Keep};
use super::run::{Halting, Run};
use super::{Budget, Cost, Counts, Observer, Space, Starts, Stop};

/// The states that were expanded, by distance. After a stop they are the nearest ones, and the last layer may be short.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Distances<State, Cost> {
    /// Each distance, rising, with the number of states at it.
    pub(crate) layers: Vec<(Cost, u64)>,
    /// The states, if they were asked for: those of the first layer, then those of the second, and so on.
    pub(crate) states: Vec<State>,
    pub(crate) stop: Option<Stop<State, Cost>>,
    pub(crate) counts: Counts,
}

/// Visits every state that can be reached from `starts`, whatever the goal and the heuristic.
pub(crate) fn distances<S: Space>(
    space: &mut S,
    starts: impl Into<Starts<S::State>>,
    keep_states: bool,
    budget: &Budget,
    observer: &mut dyn Observer<S>,
) -> Result<Distances<S::State, S::Cost>, S::Error> {
    let starts = &starts.into();
    let mut run = Run::new(space, starts.first(), budget, observer);
    run.is_blind = true;
    let mut found = Distances { layers: Vec::new(), states: Vec::new(), stop: None, counts: Counts::default() };
    let result = match layered::unit_move(&run) {
        Some((_, unit)) => by_layers(&mut run, starts, unit, keep_states, &mut found),
        None => by_cost(&mut run, starts, keep_states, &mut found),
    };
    found.counts = run.counts();
    found.stop = result.err().map(|halt| run.stop(halt)).transpose()?;
    Ok(found)
}

fn by_layers<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    unit: S::Cost,
    keep_states: bool,
    found: &mut Distances<S::State, S::Cost>,
) -> Halting<(), S> {
    let mut flood = Flood::new(run, starts.first(), if keep_states { Keep::States } else { Keep::Counts });
    let result = flood.spread(run, starts, unit);
    let mut first = 0;
    for (_, size) in &mut flood.layers {
        if keep_states {
            // Into the order of expansion, which is the one that `by_cost` gives.
            flood.states[first as usize..][..*size as usize].reverse();
        }
        *size = (run.meter.expanded - first).min(*size);
        first += *size;
    }
    flood.layers.pop_if(|(_, size)| *size == 0);
    found.layers = flood.layers;
    if keep_states {
        flood.states.truncate(first as usize);
        found.states = flood.states;
    }
    result.map(drop)
}

fn by_cost<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
    keep_states: bool,
    found: &mut Distances<S::State, S::Cost>,
) -> Halting<(), S> {
    let mut search = BestFirst::new(run, starts, Order::Total)?;
    while let Some(best) = search.next(run) {
        search.advance(run, &best)?;
        let node = search.node(&best);
        run.meter.reserve(&mut found.layers, 1)?;
        if keep_states {
            run.meter.push(&mut found.states, node.state.clone())?;
        }
        match found.layers.last_mut() {
            Some((cost, size)) if cost.rank() == node.cost.rank() => *size += 1,
            _ => found.layers.push((node.cost, 1)),
        }
    }
    Ok(())
}
