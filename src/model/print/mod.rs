//! A model as text: its slots, what is invariant, and each rule.

mod collections;
mod expression;

use std::fmt::Write;

use super::graph::{Condition, Kind, Part};
use super::shape;
use super::{Layout, Model, Move, Rule, RuleSet};
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::{Atom, Term};
use expression::{Printer, slot_name, words_text};

/// How many rules a reader is shown.
const MOST_RULES_SHOWN: usize = 200;

/// Whom the text is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    /// With source lines and actions, and cut short where it is long.
    Reader,
    /// All that decides the keys and the moves, and nothing else. Two models with the same text are the same, whatever
    /// their files are called, so its hash can name a model.
    Identity,
}

impl Model {
    pub(crate) fn text(&self, detail: Detail, operators: &Operators) -> String {
        let (mut text, mut shown) = (String::new(), 0);
        let most = if detail == Detail::Reader { MOST_RULES_SHOWN } else { usize::MAX };
        for (tag, moves) in self.moves.iter().enumerate() {
            if shown >= most {
                break;
            }
            let shape = ShapeText { layout: &self.layout, tag, detail, operators };
            text += if tag > 0 { "\n" } else { "" };
            text += &shape.slots();
            text += &shape.invariants();
            text += &shape.rules(moves, shown, most - shown);
            shown += moves.rules.len().min(most - shown);
        }
        if shown < self.rule_count() {
            let _ = writeln!(text, "\n... and {} more rules.", self.rule_count() - shown);
        }
        text
    }
}

struct ShapeText<'a> {
    layout: &'a Layout,
    tag: usize,
    detail: Detail,
    operators: &'a Operators,
}

impl ShapeText<'_> {
    /// The shape with this tag, with the given text in its slots.
    fn pattern(&self, tag: usize, slots: impl Iterator<Item = String>) -> String {
        let variable_names: Vec<Atom> = slots.map(|text| Atom::new(&text)).collect();
        let variables = (0..variable_names.len() as u32).map(Term::Variable).collect();
        let term = shape::assemble(self.layout.shape(tag).0, variables, Term::clone, Term::compound);
        write_term(&term, self.operators, WriteOptions { variable_names: &variable_names, ..WriteOptions::QUOTED })
    }

    fn slots(&self) -> String {
        let (layout, fields) = (self.layout, self.layout.shape(self.tag).1);
        let pattern = self.pattern(self.tag, (0..shape::slot_count(layout.shape(self.tag).0)).map(slot_name));
        let mut text = match layout.shape_count() {
            1 => format!("State: {pattern}\n"),
            count => format!("State, shape {} of {count}: {pattern}\n", self.tag + 1),
        };
        let slots: Vec<usize> = (0..fields.len()).collect();
        for alike in slots.chunk_by(|&left, &right| layout.domain(&fields[left]) == layout.domain(&fields[right])) {
            let domain = layout.domain(&fields[alike[0]]);
            let values = words_text(layout, domain, &[domain.codes()], self.detail);
            let _ = writeln!(text, "  {} in {values}", slot_list(alike));
        }
        text += &self.collections(&slots);
        if self.detail == Detail::Identity {
            let places: Vec<_> = fields.iter().map(|field| (field.word, field.shift, field.bits)).collect();
            let _ = writeln!(text, "  {} words, {} bits of tag, fields {places:?}", layout.words(), layout.tag_bits());
        }
        text
    }

    fn invariants(&self) -> String {
        let layout = self.layout;
        let distinct = layout.distinct.iter().map(|slots| format!("{} are all different", slot_list(slots)));
        let marker = layout.marker.iter().map(|marker| {
            let places: Vec<usize> = marker.places.values().copied().collect();
            let word = layout.domain(&layout.shape(0).1[places[0]]).word(marker.code);
            let value = write_term(&layout.boxes.term(word), self.operators, WriteOptions::QUOTED);
            format!("{} tells which of {} is {value}", slot_list(&marker.slots), slot_list(&places))
        });
        let lines: String = distinct.chain(marker).map(|line| format!("  {line}\n")).collect();
        if lines.is_empty() { lines } else { format!("\nAlways true:\n{lines}") }
    }

    /// At most `most` rules, numbered on from `earlier`.
    fn rules(&self, moves: &RuleSet<Move>, earlier: usize, most: usize) -> String {
        let mut printer = Printer::new(self.layout, self.tag, moves, self.detail);
        let mut text = String::from(if moves.rules.is_empty() { "\nNo moves.\n" } else { "\nMoves:\n" });
        for (number, rule) in (earlier + 1..).zip(moves.rules.iter().take(most)) {
            let _ = writeln!(text, "  {number}.{}", self.heading(rule));
            if rule.guard != Condition::TRUE {
                let _ = writeln!(text, "       if   {}", printer.text(Part::Condition(rule.guard)));
            }
            let _ = writeln!(text, "       then {}", self.effect(&mut printer, moves, &rule.effect));
            let (kind, cost) = rule.effect.cost;
            if kind != Kind::Integer || moves.graph.as_constant(cost) != Some(1) {
                let _ = writeln!(text, "       cost {}", printer.amount(rule.effect.cost));
            }
        }
        if !moves.bails.is_empty() {
            text += "\nLeft to the Prolog engine:\n";
        }
        for bail in moves.bails.iter().take(most) {
            let _ = writeln!(text, "  if {}", printer.text(Part::Condition(bail.guard)));
            if self.detail == Detail::Reader {
                let _ = writeln!(text, "       because {}", bail.obstacle.reason);
            }
        }
        let definitions = printer.definitions();
        if definitions.is_empty() { text } else { format!("{text}\nWhere:\n{definitions}") }
    }

    fn heading(&self, rule: &Rule<Move>) -> String {
        if self.detail == Detail::Identity {
            return String::new();
        }
        let place = rule.place.iter().map(|place| format!(" {}:{}", place.source.name(), place.line()));
        let action = rule.effect.action.iter().map(|action| write_term(action, self.operators, WriteOptions::QUOTED));
        place.chain(action.map(|action| format!(" (as in {action})"))).collect()
    }

    fn effect(&self, printer: &mut Printer, moves: &RuleSet<Move>, effect: &Move) -> String {
        let fields = self.layout.shape(effect.tag).1;
        let keeps_shape = effect.tag == self.tag;
        let changes = |slot: &usize| !keeps_shape || effect.codes[*slot] != moves.fields[*slot];
        let assignment = |slot: usize| {
            format!("{} := {}", slot_name(slot), printer.code(effect.codes[slot], self.layout.domain(&fields[slot])))
        };
        let assignments = (0..fields.len()).filter(changes).map(assignment).collect::<Vec<_>>().join(", ");
        match (keeps_shape, assignments.is_empty()) {
            (true, true) => "nothing changes".into(),
            (true, false) => assignments,
            (false, true) => format!("shape {}", effect.tag + 1),
            (false, false) => format!("shape {} with {assignments}", effect.tag + 1),
        }
    }
}

/// The names of `slots`, with a long run as its ends.
fn slot_list(slots: &[usize]) -> String {
    let run = |run: &[usize]| match *run {
        [first, _, _, .., last] => format!("{} to {}", slot_name(first), slot_name(last)),
        _ => run.iter().copied().map(slot_name).collect::<Vec<_>>().join(", "),
    };
    slots.chunk_by(|left, right| left + 1 == *right).map(run).collect::<Vec<_>>().join(", ")
}
