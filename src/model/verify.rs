//! What every model must satisfy. Machine code and every analysis rely on these, so a model that breaks one is not used.
//!
//! 1. A rule set reads the fields of its own shape, each over exactly its domain, and never the search's estimate.
//! 2. A value is made of older values, and a test leads only to tests of older values, so there are no cycles.
//! 3. A move leads to a shape that has a tag, and gives a code for each of its fields.
//! 4. Distinct slots have one domain, and there are invariants only where there is one shape.
//! 5. A closed model has moves for every shape, none of which bails, may fail to fit or awaits a test of safety.
//! 6. A rule is in at most one loop, which its guard names. The rules of a loop are together, and their model is open.

use super::graph::{Condition, Graph, Node, Part, Value};
use super::{Effect, Layout, Model, Move, RuleSet};

/// The first statement that does not hold.
pub(crate) type Verdict = Result<(), &'static str>;

fn require(holds: bool, statement: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(statement) }
}

impl Model {
    pub(crate) fn verify(&self) -> Verdict {
        let layout = &self.layout;
        require(self.moves.len() <= layout.shape_count(), "each rule set has a shape")?;
        require(layout.assumptions() == 0 || layout.tag_bits() == 0, "invariants are of a single shape")?;
        let domain = |slot: usize| layout.domain(&layout.shape(0).1[slot]);
        let has_one_domain = |slots: &Vec<usize>| slots.iter().all(|&slot| domain(slot) == domain(slots[0]));
        require(layout.distinct.iter().all(has_one_domain), "distinct slots have one domain")?;
        self.moves.iter().enumerate().try_for_each(|(tag, moves)| moves.verify_moves(layout, tag))?;
        if self.is_closed() {
            require(self.moves.len() == layout.shape_count(), "a closed model has moves for every shape")?;
            for moves in &self.moves {
                require(moves.bails.is_empty() && !moves.keeps_unsafe, "a closed model never asks the engine")?;
                let always_fit = moves.rules.iter().all(|rule| rule.effect.fits == Condition::TRUE);
                require(!moves.has_loop(), "a closed model has no loop")?;
                require(always_fit, "the moves of a closed model always fit")?;
            }
        }
        Ok(())
    }
}

impl RuleSet<Move> {
    pub(crate) fn verify_moves(&self, layout: &Layout, tag: usize) -> Verdict {
        for Move { tag, codes, .. } in self.rules.iter().map(|rule| &rule.effect) {
            require(*tag < layout.shape_count(), "a move leads to a known shape")?;
            require(codes.len() == layout.shape(*tag).1.len(), "a move gives a code for each field")?;
        }
        if self.has_loop() {
            self.verify_loops()?;
        }
        self.verify(layout, tag)
    }

    fn verify_loops(&self) -> Verdict {
        let turns_of = |guard| self.graph.turns([Part::Condition(guard)]);
        require(self.bails.iter().all(|bail| turns_of(bail.guard).len() <= 1), "loops are not nested")?;
        let mut order = Vec::new();
        for rule in &self.rules {
            let turns = turns_of(rule.guard);
            require(turns.len() <= 1, "loops are not nested")?;
            let is_named = self.graph.turns(rule.effect.parts()).iter().all(|turn| turns.contains(turn));
            require(is_named, "a rule's guard names its loop")?;
            order.push(turns.first().copied());
        }
        order.dedup();
        let is_new = |(place, turn): (usize, &Option<Value>)| turn.is_none() || !order[..place].contains(turn);
        require(order.iter().enumerate().all(is_new), "the rules of a loop are together")
    }
}

impl<E: Effect> RuleSet<E> {
    pub(crate) fn verify(&self, layout: &Layout, tag: usize) -> Verdict {
        let (graph, fields) = (&self.graph, layout.shape(tag).1);
        require(self.fields.len() == fields.len(), "there is a value for each field")?;
        let covers_domain = |(&value, field)| graph.range(value) == layout.domain(field).codes();
        require(self.fields.iter().zip(fields).all(covers_domain), "a field ranges over its domain")?;
        for whole in self.all_parts() {
            if let Part::Value(value) = whole {
                match *graph.node(value) {
                    Node::Field(slot) => require(self.fields.get(slot) == Some(&value), "a field is of this shape")?,
                    Node::Estimate => return Err("rules depend on the state alone"),
                    _ => {}
                }
            }
            let is_older = |part: &Part| match (whole, *part) {
                (Part::Condition(_), Part::Value(_)) => true,
                _ => newest(graph, *part) < newest(graph, whole),
            };
            require(graph.parts(whole).iter().all(is_older), "everything is made of older parts")?;
        }
        Ok(())
    }
}

/// A value itself, or the subject of a condition's first test.
fn newest(graph: &Graph, part: Part) -> Option<Value> {
    match part {
        Part::Value(value) => Some(value),
        Part::Condition(condition) => graph.test(condition).map(|test| test.subject),
    }
}
