//! From the answers of a query to a rule set: states become fields, and costs and estimates are checked to be numbers.

use super::evaluate::{Answer, Settings, Stored, Symbol, Unfolder};
use super::{Query, Refusal, Source};
use crate::model::graph::{Condition, Graph, INTEGERS, Kind, Node, Range, SampledStates, Value};
use crate::model::{Amount, Bail, Layout, Move, Obstacle, Rule, RuleSet};

/// The bits of the largest finite float.
const FINITE: i64 = f64::MAX.to_bits() as i64;

/// The most combinations of fields for which the moves are unfolded one by one.
const MOST_CASES: u128 = 64;

/// More rules than this are too much for machine code.
const MOST_RULES: usize = 40_000;

/// The first moves make much that later ones use, so this many are judged together.
const MOVES_FOR_A_FORECAST: usize = 32;

/// A rule set that is being made.
pub(super) struct Draft<Effect> {
    bails: Vec<Bail>,
    rules: Vec<Rule<Effect>>,
}

/// Unfolds one query on a state of one shape.
pub(super) struct Derivation<'a> {
    graph: Graph,
    fields: Vec<Value>,
    source: Source<'a>,
    settings: Settings,
    tag: usize,
    keeps_unsafe: bool,
}

impl<'a> Derivation<'a> {
    pub(super) fn new(source: Source<'a>, layout: &Layout, tag: usize, settings: Settings) -> Self {
        let mut graph = Graph::new(layout.boxes.clone());
        let domains = layout.shape(tag).1.iter().map(|field| layout.domain(field));
        let fields: Vec<Value> =
            domains.enumerate().map(|(slot, domain)| graph.add_node(Node::Field(slot), domain.codes())).collect();
        for slots in &layout.distinct {
            graph.declare_distinct(slots.iter().map(|&slot| fields[slot]).collect());
        }
        Self { graph, fields, source, settings, tag, keeps_unsafe: false }
    }

    /// In a copy of the graph of `moves`.
    pub(super) fn continuing(source: Source<'a>, moves: &RuleSet<Move>, tag: usize, settings: Settings) -> Self {
        Self { graph: moves.graph.clone(), fields: moves.fields.clone(), source, settings, tag, keeps_unsafe: false }
    }

    pub(super) fn finish<E>(mut self, draft: Result<Draft<E>, Obstacle>) -> Result<RuleSet<E>, Refusal> {
        let Draft { bails, rules } = draft.map_err(|obstacle| Refusal { obstacle, least_budget: self.graph.work })?;
        let (work, keeps_unsafe) = (self.graph.work, self.keeps_unsafe);
        self.graph.settle();
        Ok(RuleSet { graph: self.graph, fields: self.fields, bails, rules, keeps_unsafe, work })
    }

    /// The codes for each combination of the few fields that stand beside distinct ones. Such a field often gives a
    /// place among them, and with that known a move is plainly a rearrangement.
    fn cases(&mut self, layout: &Layout) -> Vec<(Condition, Vec<Value>)> {
        let graph = &mut self.graph;
        let others = (0..self.fields.len()).filter(|slot| !layout.distinct.iter().any(|slots| slots.contains(slot)));
        let count = others.clone().map(|slot| graph.range(self.fields[slot]).size()).fold(1, u128::saturating_mul);
        let has_places = self.settings.keeps_places_apart && !layout.distinct.is_empty();
        let are_few = count <= MOST_CASES && has_places && layout.collections.is_empty();
        let mut cases = vec![(Condition::TRUE, self.fields.clone())];
        for slot in others.filter(|_| are_few) {
            for (guard, codes) in std::mem::take(&mut cases) {
                for code in 0..=graph.range(codes[slot]).high {
                    let (is_code, mut codes) = (graph.inside(codes[slot], Range::point(code)), codes.clone());
                    codes[slot] = graph.constant(code);
                    cases.push((graph.and(guard, is_code), codes));
                }
            }
        }
        if let Some(marker) = layout.marker.as_ref().filter(|_| are_few) {
            cases.retain_mut(|(guard, codes)| {
                let marks: Vec<i64> = marker.slots.iter().filter_map(|&slot| graph.as_constant(codes[slot])).collect();
                let Some(&place) = marker.places.get(&marks) else { return false };
                let is_there = graph.inside(codes[place], Range::point(marker.code));
                *guard = graph.and(*guard, is_there);
                true
            });
        }
        cases
    }

    pub(super) fn moves(
        &mut self,
        query: &Query,
        unsafe_test: Option<&Query>,
        layout: &mut Layout,
    ) -> Result<Draft<Move>, Obstacle> {
        let cases = self.cases(layout);
        let (mut unfolder, mut answers) =
            (Unfolder::new(&mut self.graph, &self.fields, self.source, self.settings), Vec::new());
        let samples = layout.samples(self.tag).filter(|_| self.settings.trusts_samples);
        unfolder.samples = samples.map(|samples| SampledStates::new(&self.fields, &samples));
        for (guard, codes) in cases {
            for (guard, state) in unfolder.states(layout, self.tag, &codes, guard) {
                answers.extend(unfolder.answers(query, &state, guard, false)?);
            }
        }
        let Draft { mut bails, rules: candidates } = Draft::sorted(answers);
        if candidates.len() > MOST_RULES {
            return Err(unfolder.too_many_cases());
        }
        let mut safe_guards: Vec<Condition> = candidates.iter().map(|candidate| candidate.guard).collect();
        if let Some(test) = unsafe_test {
            // A test of a few bits folds to little code, though finding that out takes as long as for any other.
            let most = self.settings.most_filtering * if layout.collections.is_empty() { 1 } else { 20 };
            let safe = unfolder.within(most, |unfolder| safe_moves(unfolder, test, &candidates, most));
            self.keeps_unsafe = safe.is_none();
            if let Some((guards, more_bails)) = safe {
                safe_guards = guards;
                bails.extend(more_bails);
            }
        }
        let mut next_states = Vec::new();
        for (candidate, guard) in candidates.iter().zip(safe_guards) {
            next_states.push(unfolder.store(&layout.collections, &candidate.effect.arguments()[0], guard)?);
        }
        layout.collections.note(unfolder.take_lessons());
        let mut draft = Draft { bails, rules: Vec::new() };
        for (Rule { guard: made, effect: outputs, place }, cases) in candidates.into_iter().zip(next_states) {
            let here = |obstacle: Obstacle| Obstacle { place: place.clone(), ..obstacle };
            let one = Symbol::Scalar(self.graph.constant(1));
            let cost = outputs.arguments().get(1).unwrap_or(&one);
            // A bad cost is an error even where the move is then dropped as unsafe.
            let (cost, is_valid) = self.number(cost, Range { low: 0, ..INTEGERS }, &[Range { low: 0, high: FINITE }]);
            let bad_cost = Obstacle::new("a move's cost is negative or not a number");
            draft.bail(self.graph.deny(made, is_valid), here(bad_cost));
            for (guard, next) in cases {
                match next.and_then(|next| self.encode(next, guard, cost, layout)) {
                    Some(effect) => draft.rules.push(Rule { guard, effect, place: place.clone() }),
                    None => draft.bail(guard, here(Obstacle::unpackable())),
                }
            }
        }
        Ok(draft)
    }

    /// The move to `next`, unless the layout has no room for its shape.
    fn encode(&mut self, next: Stored, guard: Condition, cost: Amount, layout: &mut Layout) -> Option<Move> {
        let (shape, words) = next.frame.take_apart_boxed(&mut self.graph)?;
        let tag = layout.admit(shape)?;
        let is_held = self.graph.not(next.misfits);
        let (mut codes, mut fits) = (Vec::new(), self.graph.given(is_held, guard));
        for (field, word) in layout.shape(tag).1.iter().zip(words.into_iter().chain(next.codes)) {
            let (code, has_code) = layout.domain(field).encode(word, &mut self.graph);
            let has_code = self.graph.given(has_code, guard);
            fits = self.graph.and(fits, has_code);
            codes.push(code);
        }
        Some(Move { tag, codes, fits, cost, action: None })
    }

    /// A state with no estimate bails, so that the engine reports it.
    pub(super) fn estimates(&mut self, query: &Query, layout: &Layout) -> Result<Draft<Amount>, Obstacle> {
        let Draft { bails, rules: answers } = self.first_answers(query, layout)?;
        let mut draft = Draft { bails, rules: Vec::new() };
        let answered = self.graph.any(&answers.iter().map(|answer| answer.guard).collect::<Vec<_>>());
        let mut is_bad = self.graph.deny(Condition::TRUE, answered);
        for Rule { guard, effect: outputs, place } in answers {
            let not_nan = [Range { low: 0, high: FINITE + 1 }, Range::up_to(i64::MIN + FINITE + 1)];
            let ((kind, value), is_valid) = self.number(&outputs.arguments()[0], INTEGERS, &not_nan);
            let is_invalid = self.graph.deny(guard, is_valid);
            is_bad = self.graph.or(is_bad, is_invalid);
            let value = if kind == Kind::Integer { self.graph.spread(value) } else { value };
            draft.rules.push(Rule { guard, effect: (kind, value), place });
        }
        draft.bail(is_bad, Obstacle::new("the heuristic has no answer that is a number"));
        Ok(draft)
    }

    pub(super) fn test(&mut self, query: &Query, layout: &Layout) -> Result<Draft<()>, Obstacle> {
        let Draft { bails, rules: answers } = self.first_answers(query, layout)?;
        let rules = answers.into_iter().map(|Rule { guard, place, .. }| Rule { guard, effect: (), place });
        Ok(Draft { bails, rules: rules.collect() })
    }

    fn first_answers(&mut self, query: &Query, layout: &Layout) -> Result<Draft<Symbol>, Obstacle> {
        let mut unfolder = Unfolder::new(&mut self.graph, &self.fields, self.source, self.settings);
        let mut answers = Vec::new();
        for (guard, state) in unfolder.states(layout, self.tag, &self.fields, Condition::TRUE) {
            answers.extend(unfolder.answers(query, &state, guard, true)?);
        }
        Ok(Draft::sorted(answers))
    }

    /// A number, and the condition that it is one of `integers` or that its bits are among `floats`.
    fn number(&mut self, symbol: &Symbol, integers: Range, floats: &[Range]) -> (Amount, Condition) {
        match *symbol {
            Symbol::Scalar(value) => ((Kind::Integer, value), self.graph.inside(value, integers)),
            Symbol::Float(value) => {
                let within: Vec<Condition> = floats.iter().map(|&range| self.graph.inside(value, range)).collect();
                ((Kind::Float, value), self.graph.any(&within))
            }
            _ => ((Kind::Integer, self.graph.constant(0)), Condition::FALSE),
        }
    }
}

/// For each of `moves` the guard under which it leads to a safe state, and where that cannot be told. It gives up as
/// soon as it is on course to take much more than `most_work`.
fn safe_moves(
    unfolder: &mut Unfolder,
    test: &Query,
    moves: &[Rule<Symbol>],
    most_work: usize,
) -> Option<(Vec<Condition>, Vec<Bail>)> {
    let (mut guards, mut bails, first_work) = (Vec::new(), Vec::new(), unfolder.graph.work);
    for Rule { guard, effect: outputs, .. } in moves {
        let share = (most_work * 3 / 2 / moves.len()).saturating_mul(MOVES_FOR_A_FORECAST.max(guards.len() + 1));
        let answers = unfolder.within(share.checked_sub(unfolder.graph.work - first_work)?, |unfolder| {
            let next = &unfolder.as_stored(&outputs.arguments()[0], *guard);
            if next.is_ground() { unfolder.answers(test, next, *guard, true).ok() } else { Some(Vec::new()) }
        })?;
        let verdicts = Draft::sorted(answers);
        guards.push(verdicts.rules.iter().fold(*guard, |safe, verdict| unfolder.graph.deny(safe, verdict.guard)));
        bails.extend(verdicts.bails);
    }
    Some((guards, bails))
}

impl Draft<Symbol> {
    /// Parts the answers proper from the obstacles.
    fn sorted(answers: Vec<Answer>) -> Self {
        let mut draft = Self { bails: Vec::new(), rules: Vec::new() };
        for Answer { guard, outcome, origin } in answers {
            match outcome {
                Ok(effect) => draft.rules.push(Rule { guard, effect, place: origin.as_deref().cloned() }),
                Err(obstacle) => draft.bail(guard, Obstacle::clone(&obstacle)),
            }
        }
        draft
    }
}

impl<Effect> Draft<Effect> {
    fn bail(&mut self, guard: Condition, obstacle: Obstacle) {
        if guard != Condition::FALSE {
            self.bails.push(Bail { guard, obstacle });
        }
    }
}
