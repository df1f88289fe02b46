//! Guarded rules to machine code, through Cranelift.

mod control;
mod executable;
mod values;

use crate::model::graph::{Condition, Graph, Value};
use crate::model::layout::Field;
use crate::unfold::rules::{RuleSet, UNPACKABLE};
use crate::unfold::{Obstacle, TOO_MANY_CASES};
pub(crate) use executable::Function;

/// A word of output: the constant, and each value shifted left into its own bits.
#[derive(Clone, Default)]
pub(crate) struct Word {
    pub(crate) constant: u64,
    pub(crate) parts: Vec<(Value, u32)>,
}

/// What a rule appends to the output. Where it fires without `fits`, the function bails.
pub(crate) struct Record {
    pub(crate) fits: Condition,
    pub(crate) words: Vec<Word>,
}

pub(crate) fn generate(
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
