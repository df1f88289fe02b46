//! Iterative deepening on the number of moves, whatever the costs and the heuristic say.
//!
//! It is the search that IDA* would make if every move cost 1 and every estimate were 0, and has the same table.

use super::{Memory, Place, REMEMBERED, Visit, path_of};
use crate::search::run::{Halting, Run, add};
use crate::search::{Bound, Cost, Limit, PathOf, Space, Starts};

pub(in crate::search) fn search<S: Space>(
    run: &mut Run<S>,
    starts: &Starts<S::State>,
) -> Halting<Option<PathOf<S>>, S> {
    let zero = S::Cost::ZERO;
    let mut memory = Memory::<S, u32>::new(run.space, REMEMBERED);
    let (mut path, mut pending, mut steps) = (Vec::<Visit<S>>::new(), Vec::new(), Vec::new());
    for bound in 0..u32::MAX {
        run.begin_round(Bound::Moves(bound));
        for start in starts.all().iter().rev() {
            let Some(place) = memory.offer(run, start, 0, bound)? else { continue };
            pending.push(Visit { state: start.clone(), action: None, cost: zero, estimate: zero, depth: 0, place });
        }
        let mut was_cut_off = false;
        while let Some(visit) = pending.pop() {
            if matches!(visit.place, Place::Remembered(number) if !memory.enter(number, visit.depth)) {
                continue;
            }
            path.truncate(visit.depth as usize);
            run.meter.push(&mut path, visit)?;
            let (visit, parent) = (&path[path.len() - 1], path.iter().nth_back(1).map(|parent| &parent.state));
            if run.is_goal(&visit.state)? {
                return Ok(Some(path_of(path)));
            }
            run.came_from(|| parent);
            run.expand(&visit.state, visit.cost, zero, &mut steps)?;
            run.meter.reserve(&mut pending, steps.len())?;
            let (first, depth) = (pending.len(), visit.depth + 1);
            for step in steps.drain(..) {
                let cost = add(visit.cost, step.cost)?;
                let place = match visit.place {
                    Place::Remembered(_) => memory.offer(run, &step.state, depth, bound)?,
                    _ => Some(Place::Beyond),
                };
                let place = place.filter(|_| Some(&step.state) != parent);
                run.moved(&visit.state, &step, place.filter(|_| depth <= bound).map(|_| (cost, zero)))?;
                let Some(place) = place else { continue };
                if depth <= bound {
                    let action = Some(step.action);
                    pending.push(Visit { state: step.state, action, cost, estimate: zero, depth, place });
                } else {
                    was_cut_off = true;
                    run.cut_off(&step.state, cost, zero);
                }
            }
            pending[first..].reverse();
        }
        if !was_cut_off || memory.is_exhausted() {
            return Ok(None);
        }
    }
    Err(Limit::Memory.into())
}
