//! The facts of a table as arrays, sorted for one pattern of call.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::keys::Keys;
use super::pattern::{Extent, FEW_WORDS, Pattern, Role};
use super::word;
use crate::data::{Relation, Scalar};
use crate::model::graph::{Array, Condition, Graph, Kind, Operator, Range, Rows, Value};

const KINDS: [Kind; 2] = [Kind::Integer, Kind::Float];
/// Each output in which only some are floats doubles the answers.
const MOST_MIXED_OUTPUTS: usize = 4;

/// `None` where no fact can match, and an error where compiled code cannot hold them.
pub(super) type Sorted = Result<Option<Arc<Lookup>>, &'static str>;

pub(super) struct Lookup {
    pub(super) keys: Keys,
    /// The most facts that share a key.
    pub(super) most_matches: usize,
    matches: Matches,
    pub(super) outputs: Vec<Output>,
}

/// By the position of a key, its facts.
enum Matches {
    /// A code for the outputs of its one fact, or 0. The position is also the row.
    Coded(Array),
    /// Its first row, and in so many low bits the number of its rows.
    Spans(Array, u32),
}

/// By row, a word.
struct Stored {
    array: Array,
    /// Where the array holds codes, their words.
    words: Option<Arc<[i64]>>,
}

pub(super) struct Output {
    /// For each kind that occurs. In the rows of the other kind it has any word of its own.
    by_kind: Vec<(Kind, Stored)>,
    /// Where both occur, the place in `by_kind` of each row's.
    which: Option<Stored>,
}

/// What one pass over the facts tells.
#[derive(Default)]
struct Census {
    facts: usize,
    keys: Vec<Extent>,
    /// For each output, by kind.
    outputs: Vec<[Extent; 2]>,
    /// The outputs of the facts. It stops growing at one more than [`FEW_WORDS`].
    tuples: IndexSet<Vec<Scalar>, FxBuildHasher>,
    has_wordless_output: bool,
}

impl Census {
    fn of(rows: &Relation, pattern: &Pattern) -> Self {
        let mut census = Self::default();
        pattern.each_fact(rows, |key, outputs| {
            if census.facts == 0 {
                census.keys = vec![Extent::default(); key.len()];
                census.outputs = vec![Default::default(); outputs.len()];
            }
            census.facts += 1;
            census.keys.iter_mut().zip(key).for_each(|(extent, &word)| extent.add(word));
            if census.tuples.len() <= FEW_WORDS {
                if census.tuples.contains(outputs) {
                    return;
                }
                census.tuples.insert(outputs.to_vec());
            }
            for (extents, &field) in census.outputs.iter_mut().zip(outputs) {
                match word(field) {
                    Some((kind, word)) => extents[kind as usize].add(word),
                    None => census.has_wordless_output = true,
                }
            }
        });
        census
    }

    /// The kinds that occur in an output, with their words.
    fn kinds(&self, output: usize) -> impl Iterator<Item = (Kind, &Extent, Range)> {
        KINDS.into_iter().zip(&self.outputs[output]).filter_map(|(kind, extent)| Some((kind, extent, extent.range?)))
    }

    fn is_mixed(&self, output: usize) -> bool {
        self.kinds(output).count() > 1
    }
}

/// What is needed to fill the arrays of a lookup.
struct Sorting<'a> {
    name: &'a str,
    rows: &'a Relation,
    pattern: &'a Pattern,
    census: &'a Census,
    keys: &'a Keys,
}

impl Lookup {
    pub(super) fn new(name: &str, rows: &Relation, pattern: &Pattern) -> Sorted {
        let census = Census::of(rows, pattern);
        if census.facts == 0 {
            return Ok(None);
        }
        if census.has_wordless_output {
            return Err("these facts hold [] or an integer past 2^61, which compiled code has no word for");
        }
        if (0..census.outputs.len()).filter(|&output| census.is_mixed(output)).count() > MOST_MIXED_OUTPUTS {
            return Err("too many columns of these facts hold both floats and other values");
        }
        let keys = Keys::new(rows, pattern, census.facts, &census.keys);
        let sorting = Sorting { name, rows, pattern, census: &census, keys: &keys };
        let (most_matches, matches, outputs) = sorting.coded().unwrap_or_else(|| sorting.in_spans());
        Ok(Some(Arc::new(Self { keys, most_matches, matches, outputs })))
    }

    /// The first row of the key at `position`, and how many rows it has.
    pub(super) fn matches(&self, position: Value, graph: &mut Graph) -> (Value, Value) {
        match &self.matches {
            Matches::Coded(codes) => {
                let code = graph.read(codes, position);
                (position, graph.clamp(code, Range { low: 0, high: 1 }))
            }
            Matches::Spans(spans, bits) => {
                let span = graph.read(spans, position);
                let (shift, mask) = (graph.constant((*bits).into()), graph.constant((1 << bits) - 1));
                (graph.operate(Operator::ShiftRight, span, shift), graph.operate(Operator::And, span, mask))
            }
        }
    }
}

impl Sorting<'_> {
    /// A byte for each position, where no two facts share a key and their outputs are few.
    fn coded(&self) -> Option<(usize, Matches, Vec<Output>)> {
        let Self { census, keys, .. } = self;
        if census.tuples.len() > FEW_WORDS || census.facts > keys.size {
            return None;
        }
        let mut codes = Rows::new(keys.size, &[Range { low: 0, high: census.tuples.len() as i64 }]);
        let (mut is_taken, mut is_shared) = (vec![false; keys.size], false);
        self.pattern.each_fact(self.rows, |key, outputs| {
            let position = keys.position(key) as usize;
            is_shared |= std::mem::replace(&mut is_taken[position], true);
            codes.set(position, 0, census.tuples.get_index_of(outputs).map_or(0, |number| number as i64 + 1));
        });
        let codes =
            codes.finish([format!("which {} fact has each key, or 0", self.name)]).pop().filter(|_| !is_shared)?;
        let output = |output: usize| {
            // Code 0 is given the words of code 1.
            let fields = || census.tuples.iter().take(1).chain(&census.tuples).filter_map(|tuple| word(tuple[output]));
            let stored = |words: Arc<[i64]>| Stored { array: codes.clone(), words: Some(words) };
            let words = |(kind, _, range): (Kind, _, Range)| {
                (kind, stored(fields().map(|(found, word)| if found == kind { word } else { range.low }).collect()))
            };
            let which = census.is_mixed(output).then(|| stored(fields().map(|(kind, _)| kind as i64).collect()));
            Output { by_kind: census.kinds(output).map(words).collect(), which }
        };
        let outputs = (0..census.outputs.len()).map(output).collect();
        Some((1, Matches::Coded(codes), outputs))
    }

    /// A row for each fact, sorted by key and otherwise in their order.
    fn in_spans(&self) -> (usize, Matches, Vec<Output>) {
        let Self { name, census, keys, .. } = self;
        let mut counts = vec![0u32; keys.size];
        self.pattern.each_fact(self.rows, |key, _| counts[keys.position(key) as usize] += 1);
        let most_matches = counts.iter().copied().max().unwrap_or(1);
        let bits = u32::BITS - most_matches.leading_zeros();
        let mut spans = Rows::new(keys.size, &[Range { low: 0, high: ((census.facts as i64 + 1) << bits) - 1 }]);
        let (mut next_rows, mut total) = (counts, 0);
        for (position, next_row) in next_rows.iter_mut().enumerate() {
            spans.set(position, 0, i64::from(total) << bits | i64::from(*next_row));
            total += std::mem::replace(next_row, total);
        }
        let spans = spans.finish([format!("the first {name} fact of each key * {} + their number", 1u64 << bits)]);
        let mut arrays = self.columns(next_rows).into_iter();
        let mut stored = |words| Stored { array: arrays.next().expect("each part of an output has an array"), words };
        let output = |output: usize| {
            let words = |extent: &Extent| extent.scattered().map(|words| words.iter().copied().collect());
            let by_kind = census.kinds(output).map(|(kind, extent, _)| (kind, stored(words(extent)))).collect();
            Output { by_kind, which: census.is_mixed(output).then(|| stored(None)) }
        };
        let outputs = (0..census.outputs.len()).map(output).collect();
        (most_matches as usize, Matches::Spans(spans[0].clone(), bits), outputs)
    }

    /// For each output an array for each of its kinds, and then one that tells them apart if it has two.
    /// `next_rows` is where the facts of each position start.
    fn columns(&self, mut next_rows: Vec<u32>) -> Vec<Array> {
        let Self { name, census, keys, .. } = self;
        let numbers = (1..).zip(&self.pattern.roles).filter(|(_, role)| **role == Role::Output);
        let (mut ranges, mut names, mut first_arrays) = (Vec::new(), Vec::new(), Vec::new());
        for (output, (number, _)) in numbers.enumerate() {
            first_arrays.push((ranges.len(), census.is_mixed(output)));
            for (_, extent, range) in census.kinds(output) {
                ranges.push(extent.scattered().map_or(range, |words| Range { low: 0, high: words.len() as i64 - 1 }));
                names.push(format!("column {number} of {name}"));
            }
            if census.is_mixed(output) {
                ranges.push(Range { low: 0, high: 1 });
                names.push(format!("whether column {number} of {name} is a float"));
            }
        }
        let mut rows = Rows::new(census.facts, &ranges);
        self.pattern.each_fact(self.rows, |key, outputs| {
            let next_row = &mut next_rows[keys.position(key) as usize];
            let row = std::mem::replace(next_row, *next_row + 1) as usize;
            for (output, (kind, word)) in outputs.iter().filter_map(|&field| word(field)).enumerate() {
                let (first, is_mixed) = first_arrays[output];
                let code =
                    census.outputs[output][kind as usize].scattered().and_then(|words| words.get_index_of(&word));
                rows.set(row, first + if is_mixed { kind as usize } else { 0 }, code.map_or(word, |code| code as i64));
                if is_mixed {
                    rows.set(row, first + KINDS.len(), kind as i64);
                }
            }
        });
        rows.finish(names)
    }
}

impl Stored {
    fn value(&self, row: Value, graph: &mut Graph) -> Value {
        let entry = graph.read(&self.array, row);
        self.words.as_ref().map_or(entry, |words| graph.lookup(entry, 0, words.clone()))
    }
}

impl Output {
    /// What it is in `row`: for each kind, the condition that it is of that kind, and then its value.
    pub(super) fn forms(&self, row: Value, graph: &mut Graph) -> Vec<(Condition, Kind, Value)> {
        let which = self.which.as_ref().map(|which| which.value(row, graph));
        let form = |(kind, stored): &(Kind, Stored)| {
            let holds = which.map_or(Condition::TRUE, |which| graph.inside(which, Range::point(*kind as i64)));
            (holds, *kind, stored.value(row, graph))
        };
        self.by_kind.iter().map(form).collect()
    }
}
