//! A range for each slot that no move leaves, by interval arithmetic.
//!
//! A domain is a guess with room to spare, and slots that look alike share one. Here the ranges begin as those of the
//! starts, and grow by what each rule can give until none gives more. `Y is (X + 1) mod 5` ends at 0..=4, whatever the
//! domain. A range that creeps, as under `X < 999, Y is X + 1`, is soon given its whole domain.

use crate::model::graph::{Bounds, Range};
use crate::model::{Move, RuleSet};

/// After so many rounds or so much work, a range that still grows becomes its domain.
const PATIENT_ROUNDS: usize = 32;
const PATIENT_WORK: usize = 20_000;

/// Widens `region`, a range of codes for each slot, until `moves` lead from each of its states to another of them.
/// They must be closed, and keep the shape.
pub(super) fn widen_until_closed(moves: &RuleSet<Move>, region: &mut Vec<Range>) {
    let domains: Vec<Range> = moves.fields.iter().map(|&field| moves.graph.range(field)).collect();
    let (mut rounds, mut work) = (0, 0);
    while *region != domains {
        let (mut bounds, mut wider) = (Bounds::new(&moves.graph, region), region.clone());
        for rule in &moves.rules {
            if bounds.verdict(rule.guard) == Some(false) {
                continue;
            }
            for ((range, &code), &domain) in wider.iter_mut().zip(&rule.effect.codes).zip(&domains) {
                if *range != domain {
                    *range = bounds.range(code).meet(domain).map_or(*range, |next| range.join(next));
                }
            }
        }
        (rounds, work) = (rounds + 1, work + bounds.work());
        if wider == *region {
            return;
        }
        let is_patient = rounds < PATIENT_ROUNDS && work < PATIENT_WORK;
        for ((range, wider), &domain) in region.iter_mut().zip(wider).zip(&domains) {
            *range = if is_patient || wider == *range { wider } else { domain };
        }
    }
}
