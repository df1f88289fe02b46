//! Many ground facts as tables: the unknown arguments of a goal are the key, and its variables the columns.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::symbol::{LARGEST, Symbol};
use super::{Answer, Answers, Call, UNUSABLE_TERM, Unfolder};
use crate::model::graph::{Condition, Graph, Kind, Range, Value};
use crate::model::shape::{self, Token};
use crate::term::{Atom, Term};

/// The most facts that may share a key.
const MOST_MATCHES: usize = 1024;

/// A shape, and the kind of number in each of its slots. Unlike a state, a column may hold floats.
type Form = (Vec<Token>, Vec<Kind>);

/// The facts of one form that are the nth match for their key: the key's number, and where the fact's words start.
type Layer = Vec<(usize, usize)>;

/// One fact set against a goal.
#[derive(Default)]
struct Match<'a> {
    key: Vec<(Value, i64)>,
    bindings: Vec<(u32, &'a Term)>,
}

impl<'a> Match<'a> {
    fn extend(&mut self, pattern: &Symbol, term: &'a Term, graph: &Graph) -> bool {
        let (value, word) = match (pattern, term) {
            (Symbol::Variable(number), _) => {
                let earlier = self.bindings.iter().find(|binding| binding.0 == *number).map(|binding| binding.1);
                self.bindings.push((*number, term));
                return earlier.is_none_or(|earlier| earlier == term);
            }
            (Symbol::Fixed(fixed), _) => return fixed == term,
            (Symbol::Compound(structure), Term::Compound(compound)) => {
                return structure.name == compound.name
                    && structure.arguments.len() == compound.arguments.len()
                    && structure
                        .arguments
                        .iter()
                        .zip(&compound.arguments)
                        .all(|(pattern, term)| self.extend(pattern, term, graph));
            }
            (Symbol::Scalar(value), _) if let Some(word) = shape::scalar_word(term) => (*value, word),
            (Symbol::Scalar(value), Term::Compound(_)) if let Some((_, words)) = graph.boxes.take_apart(term, 1) => {
                (*value, words[0])
            }
            (Symbol::Float(value), Term::Float(float)) => (*value, float.to_bits() as i64),
            _ => return false,
        };
        if graph.as_constant(value).is_none() {
            self.key.push((value, word));
        }
        graph.range(value).holds(word)
    }

    fn value(&self, variable: u32) -> Option<&'a Term> {
        self.bindings.iter().find(|binding| binding.0 == variable).map(|binding| binding.1)
    }
}

/// The facts that can match a goal.
#[derive(Default)]
struct Selection {
    key_values: Vec<Value>,
    /// The words of each fact's key, one fact after another.
    keys: Vec<i64>,
    forms: IndexSet<Form, FxBuildHasher>,
    /// Each fact's form, and where its words start in `words`.
    facts: Vec<(usize, usize)>,
    words: Vec<i64>,
}

impl Unfolder<'_> {
    pub(super) fn look_up(&mut self, call: &Call, facts: &[Term]) -> Answers {
        self.charge(facts.len() / 2, call)?;
        let variables = call.wanted.variables();
        let outputs: Vec<u32> = variables.into_iter().filter(|&variable| call.goal.mentions(variable)).collect();
        let Some(selection) = select(call, &outputs, facts, self.graph) else { return call.bail(UNUSABLE_TERM) };
        let (group, groups, group_count) = self.number_keys(&selection);
        let (mut matches, mut layers) = (vec![0; group_count], BTreeMap::<(usize, usize), Layer>::new());
        for (&group, &(form, start)) in groups.iter().zip(&selection.facts) {
            layers.entry((matches[group], form)).or_default().push((group, start));
            matches[group] += 1;
            if matches[group] > MOST_MATCHES {
                return call.bail(format!("this goal matches more than {MOST_MATCHES} facts at once"));
            }
        }
        let mut answers = Vec::new();
        for ((_, form), layer) in layers {
            self.charge(group_count / 8, call)?;
            let mut column = |absent: i64, entry: &dyn Fn(usize) -> i64| {
                let mut table = vec![absent; group_count];
                layer.iter().for_each(|&(group, start)| table[group] = entry(start));
                self.graph.lookup(group, 0, table.into())
            };
            let (shape, kinds) = &selection.forms[form];
            let is_there = column(0, &|_| 1);
            let slots = kinds.iter().enumerate().map(|(slot, &kind)| {
                let word = |start: usize| selection.words[start + slot];
                Symbol::number(kind, column(word(layer[0].1), &word))
            });
            let slots = slots.collect();
            let values = Symbol::assemble(shape, slots, self.graph);
            let is_there = self.graph.inside(is_there, Range::point(1));
            let guard = self.graph.assume(call.guard, is_there);
            if guard != Condition::FALSE {
                let value =
                    |number| Some(values.arguments()[outputs.iter().position(|&other| other == number)?].clone());
                answers.push(Answer::new(guard, Ok(call.wanted.bind(&mut { value }))));
            }
        }
        Ok(answers)
    }

    /// Numbers the keys from 1, leaving 0 for all others: the goal's number, each fact's, and how many there are.
    fn number_keys(&mut self, selection: &Selection) -> (Value, Vec<usize>, usize) {
        let width = selection.key_values.len();
        let (mut group, mut groups, mut count) = (self.graph.constant(0), vec![0; selection.facts.len()], 1);
        for (position, &value) in selection.key_values.iter().enumerate() {
            let words: Vec<i64> = selection.keys.iter().skip(position).step_by(width).copied().collect();
            let (ordinal, ordinals, size) = self.renumber(value, &words);
            group = self.graph.sum([(group, size as i64), (ordinal, 1)], 0);
            groups.iter_mut().zip(ordinals).for_each(|(group, ordinal)| *group = *group * size + ordinal);
            count *= size;
            if count > 16 * groups.len() + 1024 {
                (group, groups, count) =
                    self.renumber(group, &groups.iter().map(|&group| group as i64).collect::<Vec<_>>());
            }
        }
        (group, groups, count)
    }

    fn renumber(&mut self, value: Value, words: &[i64]) -> (Value, Vec<usize>, usize) {
        let mut sorted = words.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        let numbers: FxHashMap<i64, i64> = sorted.into_iter().zip(1..).collect();
        let (ordinals, size) = (words.iter().map(|word| numbers[word] as usize).collect(), numbers.len() + 1);
        (self.graph.translate(value, numbers, 0), ordinals, size)
    }
}

/// `None` where a fact holds a term that is too large.
fn select(call: &Call, outputs: &[u32], facts: &[Term], graph: &Graph) -> Option<Selection> {
    let (mut selection, mut found, mut form) = (Selection::default(), Match::default(), Form::default());
    for fact in facts {
        found.key.clear();
        found.bindings.clear();
        if !found.extend(&call.goal, fact, graph) {
            continue;
        }
        if selection.facts.is_empty() {
            selection.key_values = found.key.iter().map(|part| part.0).collect();
        }
        selection.keys.extend(found.key.iter().map(|part| part.1));
        let start = selection.words.len();
        form.0.splice(.., [Token::Compound(Atom::CURLY, outputs.len())]);
        form.1.clear();
        for term in outputs.iter().filter_map(|&output| found.value(output)).flat_map(Term::subterms) {
            let (token, word, kind) = match (term, shape::token(term)) {
                (Term::Float(float), _) => (Token::Slot, Some(float.to_bits() as i64), Kind::Float),
                (_, (token, word)) => (token, word, Kind::Integer),
            };
            form.0.push(token);
            form.1.extend(word.map(|_| kind));
            selection.words.extend(word);
            if form.0.len() > LARGEST {
                return None;
            }
        }
        let number = selection.forms.get_index_of(&form).unwrap_or_else(|| selection.forms.insert_full(form.clone()).0);
        selection.facts.push((number, start));
    }
    Some(selection)
}
