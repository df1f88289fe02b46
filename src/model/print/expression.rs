//! Values and conditions as text, in terms of what slots hold and not of their codes.
//!
//! A slot over 1..64 holds the code `A - 1`, so the next code `code + 17` prints as `A + 17`. Tables, and whatever is
//! long and used twice, get a name and are defined once, so the text is no larger than the graph.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Detail;
use crate::model::boxes::Boxes;
use crate::model::graph::{Array, Condition, Graph, INTEGERS, Kind, Node, Operator, Part, Range, Value, word_atom};
use crate::model::layout::{Domain, Field};
use crate::model::{Amount, Layout, Move, RuleSet};
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::Atom;

/// Text that is longer than this gets a name.
const LONGEST_INLINE: usize = 100;
/// How many entries of a table, or runs of a set, a reader is shown.
const MOST_ITEMS: usize = 24;

/// A to Z, then A1 to Z1, and so on.
pub(super) fn slot_name(slot: usize) -> String {
    let letter = char::from(b'A' + (slot % 26) as u8);
    if slot < 26 { letter.into() } else { format!("{letter}{}", slot / 26) }
}

fn word_text(boxes: &Boxes, word: i64) -> String {
    // The bits of a float, or a sum, may look like an atom that does not exist.
    if word_atom(word).is_some_and(|atom| atom.index() < Atom::count()) || boxes.contents(word).is_some() {
        thread_local!(static STANDARD: Operators = Operators::default());
        return STANDARD.with(|operators| write_term(&boxes.term(word), operators, WriteOptions::QUOTED));
    }
    word.to_string()
}

fn list(items: impl Iterator<Item = String>, detail: Detail) -> String {
    let most = if detail == Detail::Reader { MOST_ITEMS } else { usize::MAX - 1 };
    let mut items: Vec<String> = items.take(most + 1).collect();
    if items.len() > most {
        items[most] = "...".into();
    }
    items.join(", ")
}

fn range_text(Range { low, high }: Range, text: impl Fn(i64) -> String) -> String {
    if low == high { text(low) } else { format!("{}..{}", text(low), text(high)) }
}

fn float_text(bits: i64) -> String {
    format!("{:?}", f64::from_bits(bits as u64))
}

/// A word in an expression. Arrays and ranges go by the numbers of atoms, of which names say nothing, so two models
/// that differ could have the same text by names.
fn operand_text(boxes: &Boxes, detail: Detail, word: i64) -> String {
    if detail == Detail::Identity { word.to_string() } else { word_text(boxes, word) }
}

/// What a slot of `domain` holds where its code is in `runs`.
pub(super) fn words_text(layout: &Layout, domain: &Domain, runs: &[Range], detail: Detail) -> String {
    let integers = runs.iter().filter_map(|run| run.meet(Range::up_to(domain.integer_count() - 1)));
    let integers = integers.map(|run| range_text(run, |code| domain.word(code).to_string()));
    let others = runs.iter().flat_map(|run| run.low.max(domain.integer_count())..=run.high);
    let text = list(integers.chain(others.map(|code| word_text(&layout.boxes, domain.word(code)))), detail);
    match runs {
        [run] if run.size() == 1 || run.high < domain.integer_count() => text,
        _ => format!("{{{text}}}"),
    }
}

pub(super) struct Printer<'a> {
    layout: &'a Layout,
    fields: &'a [Field],
    graph: &'a Graph,
    detail: Detail,
    texts: FxHashMap<Part, String>,
    arrays: FxHashMap<Array, String>,
    definitions: Vec<(String, String)>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(layout: &'a Layout, tag: usize, moves: &'a RuleSet<Move>, detail: Detail) -> Self {
        let (fields, graph) = (layout.shape(tag).1, &moves.graph);
        Self {
            layout,
            fields,
            graph,
            detail,
            texts: FxHashMap::default(),
            arrays: FxHashMap::default(),
            definitions: Vec::new(),
        }
    }

    pub(super) fn definitions(&self) -> String {
        let mut text = String::new();
        for (name, definition) in &self.definitions {
            let _ = writeln!(text, "  {name} = {definition}");
        }
        text
    }

    fn define(&mut self, kind: &str, definition: String) -> String {
        let name = format!("{kind}{}", self.definitions.len() + 1);
        self.definitions.push((name.clone(), definition));
        name
    }

    fn domain_of(&self, value: Value) -> Option<(usize, &'a Domain)> {
        let Node::Field(slot) = *self.graph.node(value) else { return None };
        Some((slot, self.layout.domain(&self.fields[slot])))
    }

    pub(super) fn amount(&mut self, (kind, value): Amount) -> String {
        match (kind, self.graph.node(value)) {
            (Kind::Float, &Node::Constant(bits)) => float_text(bits),
            (Kind::Float, Node::Lookup { index, first, table }) => self.lookup(*index, *first, table, &float_text),
            (Kind::Float, &Node::Select(condition, then, otherwise)) if self.graph.as_constant(then).is_some() => {
                let [then, otherwise] = [then, otherwise].map(|arm| self.amount((kind, arm)));
                format!("(if {} then {then} else {otherwise})", self.text(Part::Condition(condition)))
            }
            (Kind::Integer, _) | (_, Node::Operation(Operator::Unary { .. } | Operator::Binary { .. }, ..)) => {
                self.text(Part::Value(value))
            }
            (Kind::Float, _) => format!("float_of_bits({})", self.text(Part::Value(value))),
        }
    }

    /// The text of a word, which does not borrow the printer.
    fn words(&self) -> impl Fn(i64) -> String + Copy + use<'a> {
        let (boxes, detail) = (&self.graph.boxes, self.detail);
        move |word| operand_text(boxes, detail, word)
    }

    /// What a slot of `domain` holds where its code is `code`.
    pub(super) fn code(&mut self, code: Value, domain: &Domain) -> String {
        let boxes = &self.graph.boxes;
        let decoded = |code| if domain.codes().holds(code) { word_text(boxes, domain.word(code)) } else { "_".into() };
        match (self.graph.node(code), domain.first_of_integers()) {
            (&Node::Constant(code), _) => decoded(code),
            _ if let Some((slot, _)) = self.domain_of(code).filter(|source| source.1 == domain) => slot_name(slot),
            (Node::Lookup { index, first, table }, _) => self.lookup(*index, *first, table, &decoded),
            (_, Some(first)) => self.linear(code, first).0,
            (_, None) => format!("value_number({})", self.text(Part::Value(code))),
        }
    }

    pub(super) fn text(&mut self, part: Part) -> String {
        if let Some(text) = self.texts.get(&part) {
            return text.clone();
        }
        // Parts first, from a stack of our own, as a graph may be deeper than a thread's.
        let mut pending = vec![part];
        while let Some(&whole) = pending.last() {
            let missing: Vec<Part> =
                self.graph.parts(whole).into_iter().filter(|part| !self.texts.contains_key(part)).rev().collect();
            if !missing.is_empty() {
                pending.extend(missing);
                continue;
            }
            pending.pop();
            if !self.texts.contains_key(&whole) {
                let (kind, text) = match whole {
                    Part::Value(value) => ("value", self.value(value)),
                    Part::Condition(condition) => ("test", self.condition(condition)),
                };
                let text = if text.len() > LONGEST_INLINE { self.define(kind, text) } else { text };
                self.texts.insert(whole, text);
            }
        }
        self.texts[&part].clone()
    }

    /// The text of a value, in brackets unless it is one word or call.
    fn operand(&mut self, value: Value) -> String {
        let text = self.text(Part::Value(value));
        let mut depth = 0;
        let is_outer_space = |character| {
            depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
            character == ' ' && depth == 0
        };
        if text.chars().any(is_outer_space) { format!("({text})") } else { text }
    }

    /// `value + added` as text, and also as the text of its terms and the number that is added to those.
    fn linear(&mut self, value: Value, added: i64) -> (String, String, i64) {
        let sum = self.graph.as_sum(value);
        let (mut terms, mut offset) = (String::new(), sum.offset.wrapping_add(added));
        let is_alone = matches!(sum.terms[..], [(_, 1)]);
        for (term, factor) in sum.terms {
            let text = match self.domain_of(term) {
                Some((slot, domain)) if let Some(first) = domain.first_of_integers() => {
                    offset = offset.wrapping_sub(first.wrapping_mul(factor));
                    slot_name(slot)
                }
                Some((slot, _)) => format!("number({})", slot_name(slot)),
                None if is_alone && offset == 0 => self.text(Part::Value(term)),
                None => self.operand(term),
            };
            terms += [["", "-"], [" + ", " - "]][usize::from(!terms.is_empty())][usize::from(factor < 0)];
            terms += &if factor.unsigned_abs() == 1 { text } else { format!("{} * {text}", factor.unsigned_abs()) };
        }
        let whole = match offset {
            0 => terms.clone(),
            _ if offset > INTEGERS.high => format!("{terms} + {}", self.words()(offset)),
            _ if (-i64::MAX..INTEGERS.low).contains(&offset) => format!("{terms} - {}", self.words()(-offset)),
            ..0 => format!("{terms} - {}", offset.unsigned_abs()),
            _ if let Some(subtracted) = terms.strip_prefix('-') => format!("{offset} - {subtracted}"),
            _ => format!("{terms} + {offset}"),
        };
        (whole, terms, offset)
    }

    fn value(&mut self, value: Value) -> String {
        let words = self.words();
        match self.graph.node(value) {
            &Node::Constant(word) => words(word),
            Node::Estimate => "estimate".into(),
            &Node::Turn { count, .. } => {
                let count = self.text(Part::Value(count));
                self.define("turn", format!("each number from 0 to below {count}, for the rules that use it"))
            }
            Node::Field(_) | Node::Sum(_) => self.linear(value, 0).0,
            Node::Operation(operator, left, right) => self.operation(operator, *left, *right),
            Node::Lookup { index, first, table } => self.lookup(*index, *first, table, &words),
            &Node::Select(condition, then, otherwise) => {
                let parts = [Part::Condition(condition), Part::Value(then), Part::Value(otherwise)];
                let [condition, then, otherwise] = parts.map(|part| self.text(part));
                format!("(if {condition} then {then} else {otherwise})")
            }
        }
    }

    fn operation(&mut self, operator: &Operator, left: Value, right: Value) -> String {
        let [first, second] = [left, right].map(|operand| self.text(Part::Value(operand)));
        let symbol = match operator {
            Operator::Multiply => "*",
            Operator::Quotient => "//",
            Operator::Remainder => "rem",
            Operator::And => "/\\",
            Operator::Or => "\\/",
            Operator::Xor => "xor",
            Operator::ShiftLeft => "<<",
            Operator::ShiftRight => ">>",
            Operator::Minimum => return format!("min({first}, {second})"),
            Operator::Maximum => return format!("max({first}, {second})"),
            Operator::Absolute => return format!("abs({first})"),
            Operator::Find(dictionary) => {
                let words = self.words();
                let entry = |(key, word)| format!("{}: {}", words(key), words(word));
                let mut entries: Vec<String> = dictionary.entries().map(entry).collect();
                entries.sort_unstable();
                let table = format!("{{{}, else {second}}}", list(entries.into_iter(), self.detail));
                return format!("{}[{first}]", self.define("table", table));
            }
            Operator::Read(array) => return format!("{}[{first}]", self.array(array)),
            Operator::Unary { .. } | Operator::Binary { .. } | Operator::Compare(_)
                if self.detail == Detail::Identity =>
            {
                return format!("{operator:?}({first}, {second})");
            }
            Operator::Unary { function, operand, .. } => {
                return self.call(&format!("{function:?}"), &[(*operand, left)]);
            }
            Operator::Binary { function, operands: [of_left, of_right], .. } => {
                return self.call(&format!("{function:?}"), &[(*of_left, left), (*of_right, right)]);
            }
            Operator::Compare([of_left, of_right]) => {
                return self.call("compare", &[(*of_left, left), (*of_right, right)]);
            }
        };
        format!("{} {symbol} {}", self.operand(left), self.operand(right))
    }

    fn call(&mut self, function: &str, operands: &[Amount]) -> String {
        let operands: Vec<String> = operands.iter().map(|&operand| self.amount(operand)).collect();
        format!("{}({})", function.to_lowercase(), operands.join(", "))
    }

    /// The name of an array. It is too long to show, so its identity is a hash of its entries.
    fn array(&mut self, array: &Array) -> String {
        if let Some(name) = self.arrays.get(array) {
            return name.clone();
        }
        let mut definition = format!("{} entries: {}", array.spacing.length, array.name);
        if self.detail == Detail::Identity {
            let mix = |hash: u64, word: i64| (hash.rotate_left(29) ^ word as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            let hash = (0..array.spacing.length as i64).map(|index| array.get(index)).fold(1, mix);
            definition = format!("{} entries: {hash:x}", array.spacing.length);
        }
        let name = self.define("array", definition);
        self.arrays.insert(array.clone(), name.clone());
        name
    }

    fn lookup(&mut self, index: Value, first: i64, table: &[i64], entry_text: &dyn Fn(i64) -> String) -> String {
        let (boxes, words, source) = (&self.graph.boxes, self.words(), self.domain_of(index));
        let entry = |(position, &word): (i64, &i64)| {
            let key = match source {
                Some((_, domain)) => domain.codes().holds(position).then(|| word_text(boxes, domain.word(position)))?,
                None => words(position),
            };
            Some(format!("{key}: {}", entry_text(word)))
        };
        let entries = list((first..).zip(table).filter_map(entry), self.detail);
        let index = source.map_or_else(|| self.text(Part::Value(index)), |(slot, _)| slot_name(slot));
        format!("{}[{index}]", self.define("table", format!("{{{entries}}}")))
    }

    fn condition(&mut self, condition: Condition) -> String {
        let Some(test) = self.graph.test(condition) else { return (condition == Condition::TRUE).to_string() };
        let mut ways: Vec<(Condition, Vec<Range>)> = Vec::new();
        for (run, child) in self.graph.runs(test).into_iter().filter(|way| way.1 != Condition::FALSE) {
            match ways.iter_mut().find(|way| way.0 == child) {
                Some(way) => way.1.push(run),
                None => ways.push((child, vec![run])),
            }
        }
        let mut case = |(child, runs): (Condition, Vec<Range>)| match (child, self.membership(test.subject, &runs)) {
            (Condition::TRUE, here) => here,
            (_, here) => format!("{} and {here}", self.text(Part::Condition(child))),
        };
        let cases: Vec<String> = ways.into_iter().map(&mut case).collect();
        if cases.len() == 1 { cases.concat() } else { format!("({})", cases.join(" or ")) }
    }

    /// That `subject` lies in one of `runs`.
    fn membership(&mut self, subject: Value, runs: &[Range]) -> String {
        let whole = self.graph.range(subject);
        let left_out = match *runs {
            _ if whole.size() == 2 || runs.iter().map(|run| run.size()).sum::<u128>() + 1 != whole.size() => None,
            [first, ..] if first.low > whole.low => Some(whole.low),
            [first, ..] => Some(first.high + 1),
            [] => None,
        };
        let (name, added) = match self.domain_of(subject) {
            Some((slot, domain)) if domain.first_of_integers().is_none() => {
                let only = left_out.map(|code| [Range::point(code)]);
                let words = words_text(self.layout, domain, only.as_ref().map_or(runs, |only| only), self.detail);
                let is_one = matches!(runs, [run] if run.size() == 1);
                let relation = if left_out.is_some() {
                    "\\="
                } else if is_one {
                    "="
                } else {
                    "in"
                };
                return format!("{} {relation} {words}", slot_name(slot));
            }
            _ => {
                let (_, terms, offset) = self.linear(subject, 0);
                (terms, offset.wrapping_neg())
            }
        };
        let word = |word: i64| self.words()(word.wrapping_add(added));
        match (runs, left_out) {
            ([run], _) if run.size() == 1 => format!("{name} = {}", word(run.low)),
            ([run], _) if run.low == whole.low => format!("{name} =< {}", word(run.high)),
            ([run], _) if run.high == whole.high => format!("{name} >= {}", word(run.low)),
            (_, Some(left_out)) => format!("{name} \\= {}", word(left_out)),
            ([run], _) => format!("{name} in {}", range_text(*run, word)),
            _ => format!("{name} in {{{}}}", list(runs.iter().map(|&run| range_text(run, word)), self.detail)),
        }
    }
}
