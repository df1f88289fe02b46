//! Guarded rules to machine code, through Cranelift.

mod control;
mod executable;
mod values;

use super::graph::{Condition, Graph, Value};
use super::layout::Field;
use super::rules::{RuleSet, UNPACKABLE};
use super::unfold::{Obstacle, TOO_MANY_CASES};
pub(crate) use executable::Function;

/// A word of output: the constant, and each value shifted left into its own bits.
#[derive(Clone, Default)]
pub(super) struct Word {
    pub(super) constant: u64,
    pub(super) parts: Vec<(Value, u32)>,
}

/// What a rule appends to the output. Where it fires without `fits`, the function bails.
pub(super) struct Record {
    pub(super) fits: Condition,
    pub(super) words: Vec<Word>,
}

pub(super) fn generate(
    graph: &mut Graph,
    fields: &[Field],
    key_words: usize,
    rules: &RuleSet<Record>,
    most_instructions: usize,
) -> Result<Function, Obstacle> {
    let mut obstacles: Vec<Obstacle> = rules.bails.iter().map(|(_, obstacle)| Obstacle::clone(obstacle)).collect();
    obstacles.push(Obstacle::new(UNPACKABLE));
    let most_words = rules.rules.iter().map(|(_, record)| record.words.len()).sum();
    let function = Function::build(key_words, most_words, obstacles, |builder, pointer_type| {
        control::write_body(builder, pointer_type, graph, fields, rules, most_instructions)
            .ok_or_else(|| format!("the cases make too much code; {TOO_MANY_CASES}"))
    });
    function.map_err(Obstacle::new)
}
