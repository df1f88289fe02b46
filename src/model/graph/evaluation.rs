//! What values and conditions come to in one state. This is their meaning, which machine code is tested against.

use rustc_hash::FxHashSet;

use super::table::entry;
use super::{Condition, Graph, Node, Value};

/// Past this depth a value's parts are worked out first, from the top of the stack, so any graph fits any thread.
const DEEPEST: usize = 128;

/// One state, with the values that have been worked out for it. It serves any graph, and is cheap to use again.
#[derive(Default)]
pub(crate) struct Evaluation {
    codes: Vec<i64>,
    estimate: i64,
    turn: i64,
    /// For each value, the round in which it was last worked out, and its word then.
    words: Vec<(u64, i64)>,
    round: u64,
}

impl Evaluation {
    /// Moves to the state whose fields hold `codes`. Call it also before turning to another graph.
    pub(crate) fn set_state(&mut self, codes: impl IntoIterator<Item = i64>) {
        self.codes.clear();
        self.codes.extend(codes);
        self.round += 1;
    }

    /// Gives [`Node::Estimate`] its word, straight after [`Evaluation::set_state`].
    pub(crate) fn set_estimate(&mut self, estimate: i64) {
        self.estimate = estimate;
    }

    /// Moves to a turn of the loop that is under way.
    pub(crate) fn set_turn(&mut self, turn: i64) {
        (self.turn, self.round) = (turn, self.round + 1);
    }

    pub(crate) fn value(&mut self, graph: &Graph, value: Value) -> i64 {
        if self.words.len() < graph.nodes.len() {
            self.words.resize(graph.nodes.len(), (0, 0));
        }
        let (mut wanted, mut waiting) = (value, Vec::new());
        loop {
            match self.work_out(graph, wanted, 0) {
                Err(deeper) => waiting.push(std::mem::replace(&mut wanted, deeper)),
                Ok(word) => match waiting.pop() {
                    Some(outer) => wanted = outer,
                    None => return word,
                },
            }
        }
    }

    pub(crate) fn holds(&mut self, graph: &Graph, mut condition: Condition) -> bool {
        while let Some(test) = graph.test(condition) {
            condition = test.follow(self.value(graph, test.subject));
        }
        condition == Condition::TRUE
    }

    /// The word of `value`, or a part of it that lies too deep.
    fn work_out(&mut self, graph: &Graph, value: Value, depth: usize) -> Result<i64, Value> {
        let (round, word) = self.words[value.0 as usize];
        if round == self.round {
            return Ok(word);
        }
        if depth == DEEPEST {
            return Err(value);
        }
        let word = match *graph.node(value) {
            Node::Field(slot) => self.codes[slot],
            Node::Estimate => self.estimate,
            Node::Turn { .. } => self.turn,
            _ => graph.compute(value, |part| self.work_out(graph, part, depth + 1))?,
        };
        self.words[value.0 as usize] = (self.round, word);
        Ok(word)
    }
}

/// A value or a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Value(Value),
    Condition(Condition),
}

impl Graph {
    /// The word of a value that is made of others, from the words that `part` gives for them.
    #[inline]
    pub(crate) fn compute<E>(&self, value: Value, mut part: impl FnMut(Value) -> Result<i64, E>) -> Result<i64, E> {
        Ok(match self.node(value) {
            &Node::Constant(word) => word,
            Node::Field(_) | Node::Estimate | Node::Turn { .. } => unreachable!("an input is not made of parts"),
            Node::Sum(sum) => {
                let mut total = sum.offset;
                for &(term, factor) in &sum.terms {
                    total = total.wrapping_add(part(term)?.wrapping_mul(factor));
                }
                total
            }
            Node::Operation(operator, left, right) => operator.apply(part(*left)?, part(*right)?),
            Node::Lookup { index, first, table } => entry(table, *first, part(*index)?),
            &Node::Select(mut condition, then, otherwise) => {
                while let Some(test) = self.test(condition) {
                    condition = test.follow(part(test.subject)?);
                }
                part(if condition == Condition::TRUE { then } else { otherwise })?
            }
        })
    }

    /// What `whole` is directly made of.
    pub(crate) fn parts(&self, whole: Part) -> Vec<Part> {
        match whole {
            Part::Condition(condition) => self.test(condition).map_or_else(Vec::new, |test| {
                let children = self.runs(test).into_iter().map(|(_, child)| Part::Condition(child));
                std::iter::once(Part::Value(test.subject)).chain(children).collect()
            }),
            Part::Value(value) => match *self.node(value) {
                Node::Constant(_) | Node::Field(_) | Node::Estimate => Vec::new(),
                Node::Sum(ref sum) => sum.terms.iter().map(|&(term, _)| Part::Value(term)).collect(),
                Node::Operation(_, left, right) => vec![Part::Value(left), Part::Value(right)],
                Node::Lookup { index, .. } => vec![Part::Value(index)],
                Node::Turn { count, .. } => vec![Part::Value(count)],
                Node::Select(condition, then, otherwise) => {
                    vec![Part::Condition(condition), Part::Value(then), Part::Value(otherwise)]
                }
            },
        }
    }

    /// `roots` and all that they are made of, each once.
    pub(crate) fn all_parts(&self, roots: impl IntoIterator<Item = Part>) -> Vec<Part> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<Part> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&whole) = found.get(next) {
            found.extend(self.parts(whole).into_iter().filter(|&part| seen.insert(part)));
            next += 1;
        }
        found
    }

    /// The [`Node::Turn`]s that `roots` depend on.
    pub(crate) fn turns(&self, roots: impl IntoIterator<Item = Part>) -> Vec<Value> {
        let turn = |part| match part {
            Part::Value(value) if let Node::Turn { .. } = self.node(value) => Some(value),
            _ => None,
        };
        self.all_parts(roots).into_iter().filter_map(turn).collect()
    }

    /// Whether any loop was ever made in this graph. Most have none, and need no search for [`Graph::turns`].
    pub(crate) fn may_loop(&self) -> bool {
        self.nodes.keys().any(|node| matches!(node, Node::Turn { .. }))
    }

    /// The slots that `roots` depend on, in order.
    pub(crate) fn slots_read(&self, roots: impl IntoIterator<Item = Part>) -> Vec<usize> {
        let slot = |part| match part {
            Part::Value(value) if let Node::Field(slot) = *self.node(value) => Some(slot),
            _ => None,
        };
        let mut slots: Vec<usize> = self.all_parts(roots).into_iter().filter_map(slot).collect();
        slots.sort_unstable();
        slots
    }
}
