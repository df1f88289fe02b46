//! Proves that no state of one shape bails, and that no move from one leaves the layout.
//!
//! Each way out is a condition: a bail's guard, or "this rule fires and its next state does not fit". Most are already
//! false as decision diagrams. For the rest we look for a state that meets the condition, by branch and bound. The
//! region of all states is split, one field at a time, until interval arithmetic decides the condition in each piece.
//!
//! Take `move(N, M) :- N // 10 < 99, M is N + 10.` with `N` in 0..=1023. The move leaves where `N // 10 < 99` and
//! `N + 10 > 1023`. The second part is false on 0..=1013 and the first on 1014..=1023, so two regions are the proof.

use crate::model::graph::{Bounds, Condition, Graph, Part, Range};
use crate::model::{Layout, Move, Obstacle, RuleSet};

/// A way out of a model that could not be ruled out.
pub(crate) struct Leak {
    pub(crate) obstacle: Obstacle,
    /// The codes of a state whose successor does not fit, where one was found. It may not be reachable.
    pub(crate) misfit: Option<Vec<i64>>,
}

/// What a search for a state came to.
#[derive(Debug, PartialEq)]
pub(crate) enum Sought {
    /// There is no such state.
    Impossible,
    Found(Vec<i64>),
    Undecided,
}

/// Takes the bails and the tests of fit out of `moves`, if no state can meet them. `spend` is told of the work as it is
/// done, and says whether to go on.
pub(crate) fn close(
    moves: &mut RuleSet<Move>,
    layout: &Layout,
    spend: &mut dyn FnMut(usize) -> bool,
) -> Result<(), Leak> {
    if moves.keeps_unsafe {
        let obstacle = Obstacle::new("unsafe/1 is too large to be made part of each move");
        return Err(Leak { obstacle, misfit: None });
    }
    if moves.has_loop() {
        let looping = moves.rules.iter().find(|rule| !moves.graph.turns([Part::Condition(rule.guard)]).is_empty());
        let place = looping.and_then(|rule| rule.place.clone());
        return Err(Leak { obstacle: Obstacle { place, ..Obstacle::new(LOOPS) }, misfit: None });
    }
    let whole: Vec<Range> = moves.fields.iter().map(|&field| moves.graph.range(field)).collect();
    for rule in &moves.rules {
        let leaves = moves.graph.deny(rule.guard, rule.effect.fits);
        let (reason, misfit) = match find_state(&moves.graph, leaves, &whole, layout, spend) {
            Sought::Impossible => continue,
            Sought::Found(codes) => (UNBOUNDED, Some(codes)),
            Sought::Undecided => (UNPROVED, None),
        };
        return Err(Leak { obstacle: Obstacle { place: rule.place.clone(), ..Obstacle::new(reason) }, misfit });
    }
    for bail in &moves.bails {
        if find_state(&moves.graph, bail.guard, &whole, layout, spend) != Sought::Impossible {
            return Err(Leak { obstacle: bail.obstacle.clone(), misfit: None });
        }
    }
    moves.bails.clear();
    moves.rules.iter_mut().for_each(|rule| rule.effect.fits = Condition::TRUE);
    moves.graph.settle();
    Ok(())
}

const LOOPS: &str = "this move loops over facts of which more than 16 match at once, and no proof follows a loop";
const UNBOUNDED: &str = "this move can give a slot a value beyond those of the model; \
                         if the value has a bound, test it here, as in `Next =< 100`";
const UNPROVED: &str = "this move may give a slot a value beyond those of the model, and there are too many cases to \
                        rule that out; test the new value here, as in `Next =< 100`";

/// Looks in `region` for a state that meets `condition` and in which distinct slots are distinct.
pub(crate) fn find_state(
    graph: &Graph,
    condition: Condition,
    region: &[Range],
    layout: &Layout,
    spend: &mut dyn FnMut(usize) -> bool,
) -> Sought {
    if condition == Condition::FALSE {
        return Sought::Impossible;
    }
    let (mut pending, slots) = (vec![region.to_vec()], graph.slots_read([Part::Condition(condition)]));
    let slots = &slots[..if layout.collections.is_empty() { 0 } else { slots.len() }];
    while let Some(region) = pending.pop() {
        let mut bounds = Bounds::new(graph, &region);
        let has_states = layout.distinct.iter().all(|slots| can_be_distinct(slots, &region));
        let verdict = if has_states { bounds.verdict(condition) } else { Some(false) };
        let split = if verdict.is_none() { bounds.split(Part::Condition(condition)) } else { None };
        let split = split.map(|split| narrower_split(split, slots, &region));
        let may_go_on = spend(1 + bounds.work() + region.len() / 8);
        match (verdict, split) {
            (Some(false), _) => {}
            (Some(true), _) => return Sought::Found(example(&region, layout)),
            (None, Some((slot, last))) if may_go_on => {
                let (mut lower, mut upper) = (region.clone(), region.clone());
                (lower[slot].high, upper[slot].low) = (last, last + 1);
                pending.extend([upper, lower]);
            }
            (None, _) => return Sought::Undecided,
        }
    }
    Sought::Impossible
}

/// Halving a word of bits tells little about any one of them, so where `split` would, one of `slots` with few codes
/// goes first.
fn narrower_split(split: (usize, i64), slots: &[usize], region: &[Range]) -> (usize, i64) {
    const FEW_CODES: u128 = 256;
    let is_narrow =
        |slot: &&usize| region[split.0].size() > FEW_CODES && (2..=FEW_CODES).contains(&region[**slot].size());
    slots.iter().find(is_narrow).map_or(split, |&slot| (slot, region[slot].low.midpoint(region[slot].high - 1)))
}

fn can_be_distinct(slots: &[usize], region: &[Range]) -> bool {
    distinct_codes(slots, region).is_some()
}

/// A different code for each of `slots` from its range, if there is such a choice. Giving the range that ends first the
/// least code left always finds one.
fn distinct_codes(slots: &[usize], region: &[Range]) -> Option<Vec<(usize, i64)>> {
    let mut slots = slots.to_vec();
    slots.sort_by_key(|&slot| region[slot].high);
    let mut chosen: Vec<(usize, i64)> = Vec::new();
    for slot in slots {
        let code = (region[slot].low..=region[slot].high).find(|&code| chosen.iter().all(|taken| taken.1 != code))?;
        chosen.push((slot, code));
    }
    Some(chosen)
}

/// Some state of a region that has one.
fn example(region: &[Range], layout: &Layout) -> Vec<i64> {
    let mut codes: Vec<i64> = region.iter().map(|range| range.low).collect();
    for (slot, code) in layout.distinct.iter().filter_map(|slots| distinct_codes(slots, region)).flatten() {
        codes[slot] = code;
    }
    codes
}
