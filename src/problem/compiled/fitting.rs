//! Slots that a large table bounds are given just the values that it allows.
//!
//! Samples from one corner of a map say little about its size, so the guess is too narrow, or wide enough to need a
//! hash table where an array would do. But the moves know: each tests `cell(Row, Col, _)`, and so has `Row` in 0..=511
//! in its guard. Where a slot is too narrow to show that bound, the moves are unfolded once with far more room.

use std::collections::BTreeMap;

use crate::model::graph::{Condition, Graph, INTEGERS, Node, Operator, Part, Range, Value};
use crate::model::layout::Field;
use crate::model::{Layout, Model, shape};

/// The room on each side of a slot that is too narrow.
const ROOM: i64 = 1 << 24;
const MOST_WORK: usize = 200_000;

/// By the number of a domain, the integers that it has and those that it is to have.
type Extents = BTreeMap<usize, [Range; 2]>;

/// The model in a layout that fits its tables, if it has any and that layout is new. `unfold` makes a model of a layout.
pub(super) fn fitted(first: &Model, unfold: &mut dyn FnMut(Layout) -> Option<Model>) -> Option<Model> {
    let mut wanted = extents(first).filter(|_| reads_a_table(first))?;
    let with_room = |(&domain, &[has, needs]): (&usize, &[Range; 2])| {
        let room = Range { low: needs.low.saturating_sub(ROOM), high: needs.high.saturating_add(ROOM) };
        (!needs.within(has)).then_some((domain, room.meet(INTEGERS)?))
    };
    let narrow: Vec<(usize, Range)> = wanted.iter().filter_map(with_room).collect();
    if !narrow.is_empty() {
        wanted = extents(&unfold(first.layout.resized(narrow)?)?)?;
    }
    let bounded = wanted.into_iter().filter(|(_, [has, needs])| needs.within(*has));
    let layout = first.layout.resized(bounded.map(|(domain, [_, needs])| (domain, needs)))?;
    if layout.has_domains_of(&first.layout) {
        return None;
    }
    unfold(layout).filter(|model| model.is_closed() || !first.is_closed())
}

fn reads_a_table(model: &Model) -> bool {
    model.moves.iter().any(|moves| {
        let is_read = |part| matches!(part, Part::Value(value) if matches!(moves.graph.node(value), Node::Operation(Operator::Read(_), ..)));
        moves.all_parts().into_iter().any(is_read)
    })
}

/// For each domain of integers, the least run that holds the samples and all that any move puts there.
fn extents(model: &Model) -> Option<Extents> {
    let (layout, [moves]) = (&model.layout, &model.moves[..]) else { return None };
    let (tokens, fields) = layout.shape(0);
    let (mut graph, mut extents) = (moves.graph.clone(), Extents::new());
    let samples = layout.samples(0).filter(|_| layout.tag_bits() == 0)?;
    for (slot, field) in fields.iter().enumerate().take(shape::slot_count(tokens)) {
        let domain = layout.domain(field);
        let Some(first) = domain.first_of_integers() else { continue };
        let mut codes = samples.iter().map(|codes| Range::point(codes[slot])).reduce(Range::join)?;
        for rule in &moves.rules {
            let code = rule.effect.codes[slot];
            if !is_copy(&graph, code, fields, field) {
                codes = joined(&mut graph, codes, code, rule.guard);
            }
            (graph.work <= MOST_WORK).then_some(())?;
        }
        let words =
            |codes: Range| Range { low: codes.low.saturating_add(first), high: codes.high.saturating_add(first) };
        let [_, needs] = extents.entry(field.domain_number()).or_insert([words(domain.codes()), words(codes)]);
        *needs = needs.join(words(codes));
    }
    Some(extents)
}

/// Whether `code` is that of a field with the same domain as `field`, which brings no new value.
fn is_copy(graph: &Graph, code: Value, fields: &[Field], field: &Field) -> bool {
    matches!(*graph.node(code), Node::Field(source) if fields[source].domain_number() == field.domain_number())
}

/// `known`, with all that `value` may be where `guard` holds. Each end is found by bisection.
fn joined(graph: &mut Graph, known: Range, value: Value, guard: Condition) -> Range {
    let whole = graph.range(value).join(known);
    let mut furthest = |mut reached: i64, mut limit: i64, beyond: fn(i64) -> Range| {
        while reached != limit {
            let step = if limit > reached { 1 } else { -1 };
            let middle = reached.midpoint(limit - step) + step;
            let is_beyond = graph.inside(value, beyond(middle));
            if graph.are_exclusive(guard, is_beyond) { limit = middle - step } else { reached = middle }
        }
        reached
    };
    Range { low: furthest(known.low, whole.low, Range::up_to), high: furthest(known.high, whole.high, Range::from) }
}
