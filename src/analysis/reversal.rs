//! Proves that one move undoes any move.
//!
//! A rule is composed with each rule in turn, by putting its next values in place of the other's fields. That gives
//! the condition "the second rule fires after the first, and brings every slot back". With
//!
//! ```text
//! if A =< 8 then A := A + 1
//! if A >= 1 then A := A - 1
//! ```
//!
//! the second undoes the first where `A + 1 >= 1` and `A + 1 - 1 = A`, which is everywhere. What is left of a rule's
//! guard when all such conditions are taken away must hold in no state.

use super::closure::{Sought, find_state};
use crate::model::graph::{Condition, Graph, Range, Substitution, Value};
use crate::model::{Model, Move, Rule};

/// Whether, in every state that fits a closed model, each successor has that state as a successor. It says no for
/// models of several shapes, and where the proof would take more than `budget` steps.
pub(crate) fn is_reversible(model: &Model, budget: usize) -> bool {
    let [moves] = &model.moves[..] else { return false };
    let mut graph = moves.graph.clone();
    let whole: Vec<Range> = moves.fields.iter().map(|&field| graph.range(field)).collect();
    let mut most_work = graph.work.saturating_add(budget);
    moves.rules.iter().all(|rule| {
        let confined = rule.effect.codes.iter().zip(&whole).map(|(&code, &range)| graph.confine(code, range).0);
        let mut after: Substitution = moves.fields.iter().copied().zip(confined).collect();
        let mut stranded = rule.guard;
        for other in &moves.rules {
            if stranded == Condition::FALSE || graph.work > most_work {
                break;
            }
            let undone = undoes(other, stranded, &moves.fields, &mut after, &mut graph);
            stranded = graph.deny(stranded, undone);
        }
        let mut spend = |work: usize| {
            most_work = most_work.saturating_sub(work);
            graph.work < most_work
        };
        find_state(&graph, stranded, &whole, &model.layout, &mut spend) == Sought::Impossible
    })
}

/// Where, within `guard`, `rule` fires in the state `after` and leads back to `fields`.
fn undoes(
    rule: &Rule<Move>,
    guard: Condition,
    fields: &[Value],
    after: &mut Substitution,
    graph: &mut Graph,
) -> Condition {
    let fires = graph.substitute_condition(rule.guard, after);
    let mut undone = graph.assume(guard, fires);
    for (&code, &field) in rule.effect.codes.iter().zip(fields) {
        if undone == Condition::FALSE {
            break;
        }
        graph.work += 1;
        let back = graph.substitute(code, after);
        let is_back = graph.equal(back, field);
        undone = graph.and(undone, is_back);
    }
    undone
}
