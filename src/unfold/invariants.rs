//! Checks that the moves keep the invariants which were guessed from samples, and which unfolding has assumed.
//!
//! This is induction: a state only gets a key if it keeps them, so if every move keeps them too, they always hold.

use crate::model::graph::{Graph, Value};
use crate::model::layout::Marker;
use crate::model::{Layout, Move, Rule, RuleSet};

/// Whether `moves` keep every invariant of `layout`. If not, the layout is mended, and they must be derived again.
pub(super) fn confirm(moves: &mut RuleSet<Move>, layout: &mut Layout) -> bool {
    let assumptions = layout.assumptions();
    layout.distinct.retain(|slots| rearranges(moves, slots));
    let is_sound = layout.assumptions() == assumptions;
    let Some(mut marker) = layout.marker.take() else { return is_sound };
    let known_places = marker.places.len();
    let RuleSet { graph, fields, rules, .. } = moves;
    if !(is_sound && rules.iter().all(|rule| keeps_marker(graph, fields, rule, &mut marker))) {
        return false;
    }
    let is_complete = marker.places.len() == known_places;
    layout.marker = Some(marker);
    is_complete
}

/// Whether every move only rearranges the fields `slots`, which proves that they stay distinct. Where they hold
/// every code, a move may also write a constant over one field, and then fits only if that is where it stood.
fn rearranges(moves: &mut RuleSet<Move>, slots: &[usize]) -> bool {
    let (graph, group) = (&mut moves.graph, slots.iter().map(|&slot| moves.fields[slot]).collect::<Vec<_>>());
    moves.rules.iter_mut().all(|Rule { guard, effect, .. }| {
        let (pins, mut unused, mut written) = (graph.pins(*guard), group.clone(), Vec::new());
        for code in slots.iter().map(|&slot| effect.codes[slot]) {
            let pinned = pins.iter().find(|pin| group.contains(&pin.0) && Some(pin.1) == graph.as_constant(code));
            match unused.iter().position(|&field| field == pinned.map_or(code, |pin| pin.0)) {
                Some(position) => drop(unused.swap_remove(position)),
                None => written.push(code),
            }
        }
        let (&[field], &[code]) = (&unused[..], &written[..]) else { return written.is_empty() };
        let is_checkable = graph.as_constant(code).is_some() && graph.range(field).size() == group.len() as u128;
        if is_checkable {
            let stood_there = graph.equal(field, code);
            effect.fits = graph.and(effect.fits, stood_there);
        }
        is_checkable
    })
}

/// Whether the marks after `rule` tell where it leaves the marked code. A place that no sample showed is added.
fn keeps_marker(graph: &mut Graph, fields: &[Value], rule: &Rule<Move>, marker: &mut Marker) -> bool {
    let pins = graph.pins(rule.guard);
    let next_code = |slot: usize| {
        let code = rule.effect.codes[slot];
        graph.as_constant(code).or_else(|| pins.iter().find(|pin| pin.0 == code).map(|pin| pin.1))
    };
    let Some(marks) = marker.slots.iter().map(|&slot| next_code(slot)).collect::<Option<Vec<i64>>>() else {
        return false;
    };
    if let Some(&place) = marker.places.get(&marks) {
        return next_code(place) == Some(marker.code);
    }
    let is_new = |slot: &usize| !marker.slots.contains(slot) && !marker.places.values().any(|known| known == slot);
    let place = (0..fields.len()).filter(is_new).find(|&slot| next_code(slot) == Some(marker.code));
    place.map(|place| marker.places.insert(marks, place)).is_some()
}
