//! The normal form: for one shape, a list of guarded rules over the fields of its key.

use std::rc::Rc;

use super::evaluate::{Answer, Obstacle, Settings, Symbol, Unfolder};
use super::{Goal, Purpose, Source};
use crate::model::graph::{Condition, Graph, INTEGERS, Kind, Node, Range, SampledStates, Value};
use crate::model::layout::Layout;

/// The bits of the largest finite float.
const FINITE: i64 = f64::MAX.to_bits() as i64;

/// The most combinations of fields for which the moves are unfolded one by one.
const MOST_CASES: u128 = 64;

/// Rules in Prolog's order, which hold for every state that meets none of the bails.
pub(crate) struct RuleSet<Effect> {
    pub(crate) bails: Vec<(Condition, Rc<Obstacle>)>,
    pub(crate) rules: Vec<(Condition, Effect)>,
}

pub(crate) struct Move {
    pub(crate) tag: usize,
    /// The code for each field of the next state.
    pub(crate) codes: Vec<Value>,
    /// Where, given the guard, each code is in its domain.
    pub(crate) fits: Condition,
    pub(crate) cost: (Kind, Value),
}

/// Unfolds goals on a state of one shape.
pub(crate) struct Derivation<'a> {
    pub(crate) graph: Graph,
    pub(crate) fields: Vec<Value>,
    source: Source<'a>,
    pub(crate) settings: Settings,
    pub(crate) tag: usize,
    /// Whether the moves include those to unsafe states, since a copy of the test in each would be too much.
    pub(crate) keeps_unsafe: bool,
    state: Symbol,
}

impl<'a> Derivation<'a> {
    pub(crate) fn new(source: Source<'a>, layout: &Layout, tag: usize, settings: Settings) -> Self {
        let mut graph = Graph::new(layout.boxes.clone());
        let domains = layout.shape(tag).1.iter().map(|field| layout.domain(field));
        let fields: Vec<Value> =
            domains.enumerate().map(|(slot, domain)| graph.add_node(Node::Field(slot), domain.codes())).collect();
        for slots in &layout.distinct {
            graph.declare_distinct(slots.iter().map(|&slot| fields[slot]).collect());
        }
        let state = state(layout, tag, &fields, &mut graph);
        Self { graph, fields, source, settings, tag, keeps_unsafe: false, state }
    }

    /// The state for each combination of the few fields that stand beside distinct ones. Such a field often gives a
    /// place among them, and with that known a move is plainly a rearrangement.
    fn cases(&mut self, layout: &Layout) -> Vec<(Condition, Symbol)> {
        let graph = &mut self.graph;
        let others = (0..self.fields.len()).filter(|slot| !layout.distinct.iter().any(|slots| slots.contains(slot)));
        let count = others.clone().map(|slot| graph.range(self.fields[slot]).size()).fold(1, u128::saturating_mul);
        let mut cases = vec![(Condition::TRUE, self.fields.clone())];
        for slot in
            others.filter(|_| count <= MOST_CASES && self.settings.keeps_places_apart && !layout.distinct.is_empty())
        {
            for (guard, codes) in std::mem::take(&mut cases) {
                for code in 0..=graph.range(codes[slot]).high {
                    let (is_code, mut codes) = (graph.inside(codes[slot], Range::point(code)), codes.clone());
                    codes[slot] = graph.constant(code);
                    cases.push((graph.and(guard, is_code), codes));
                }
            }
        }
        cases.into_iter().map(|(guard, codes)| (guard, state(layout, self.tag, &codes, graph))).collect()
    }

    pub(crate) fn moves(&mut self, layout: &mut Layout) -> Result<RuleSet<Move>, Obstacle> {
        let (goals, cases) = (self.source.goals, self.cases(layout));
        let (mut unfolder, mut answers) = (Unfolder::new(&mut self.graph, self.source, self.settings), Vec::new());
        let samples = layout.samples(self.tag).filter(|_| self.settings.trusts_samples);
        unfolder.samples = samples.map(|samples| SampledStates::new(&self.fields, &samples));
        for (guard, state) in cases {
            answers.extend(unfolder.answers(&goals.moves, &state, guard, false)?);
        }
        let RuleSet { mut bails, rules: candidates } = RuleSet::sorted(answers);
        let mut safe_guards: Vec<Condition> = candidates.iter().map(|candidate| candidate.0).collect();
        if let Some(test) = &goals.unsafe_test {
            let most = self.settings.most_filtering;
            let safe = unfolder.within(most, |unfolder| safe_moves(unfolder, test, &candidates).ok());
            self.keeps_unsafe = safe.is_none();
            if let Some(safe) = safe {
                safe_guards = safe.rules.into_iter().map(|rule| rule.0).collect();
                bails.extend(safe.bails);
            }
        }
        let mut set = RuleSet { bails, rules: Vec::new() };
        for ((made, outputs), guard) in candidates.into_iter().zip(safe_guards) {
            let one = Symbol::Scalar(self.graph.constant(1));
            let cost = outputs.arguments().get(1).unwrap_or(&one);
            // A bad cost is an error even where the move is then dropped as unsafe.
            let (_, is_valid) = self.number(cost, Range { low: 0, ..INTEGERS }, &[Range { low: 0, high: FINITE }]);
            set.bail(self.graph.deny(made, is_valid), "a move's cost is negative or not a number");
            let (cost, is_one) = self.number(cost, Range::point(1), &[]);
            if self.source.is_unit {
                set.bail(self.graph.deny(guard, is_one), "a move does not cost 1, as all before it did");
            }
            if guard == Condition::FALSE {
                continue;
            }
            let next = outputs.arguments()[0].take_apart_boxed(&mut self.graph);
            let Some((tag, words)) = next.and_then(|(shape, words)| Some((layout.admit(shape)?, words))) else {
                set.bail(guard, UNPACKABLE);
                continue;
            };
            let (mut codes, mut fits) = (Vec::new(), Condition::TRUE);
            for (field, word) in layout.shape(tag).1.iter().zip(words) {
                let (code, has_code) = layout.domain(field).encode(word, &mut self.graph);
                let has_code = self.graph.given(has_code, guard);
                fits = self.graph.and(fits, has_code);
                codes.push(code);
            }
            set.rules.push((guard, Move { tag, codes, fits, cost }));
        }
        Ok(set)
    }

    /// The heuristic's first answer. A state with none bails, so that the engine reports it.
    pub(crate) fn estimates(&mut self) -> Result<RuleSet<(Kind, Value)>, Obstacle> {
        let RuleSet { bails, rules: answers } = self.first_answers(Purpose::Estimate)?;
        let mut set = RuleSet { bails, rules: Vec::new() };
        let answered = self.graph.any(&answers.iter().map(|answer| answer.0).collect::<Vec<_>>());
        let mut is_bad = self.graph.deny(Condition::TRUE, answered);
        for (guard, outputs) in answers {
            let not_nan = [Range { low: 0, high: FINITE + 1 }, Range::up_to(i64::MIN + FINITE + 1)];
            let ((kind, value), is_valid) = self.number(&outputs.arguments()[0], INTEGERS, &not_nan);
            let is_invalid = self.graph.deny(guard, is_valid);
            is_bad = self.graph.or(is_bad, is_invalid);
            set.rules.push((guard, (kind, if kind == Kind::Integer { self.graph.spread(value) } else { value })));
        }
        set.bail(is_bad, "the heuristic has no answer that is a number");
        Ok(set)
    }

    pub(crate) fn first_answers(&mut self, purpose: Purpose) -> Result<RuleSet<Symbol>, Obstacle> {
        let goal = self.source.goals.behind(purpose);
        let settings = Settings { keeps_places_apart: false, ..self.settings };
        let mut unfolder = Unfolder::new(&mut self.graph, self.source, settings);
        let answers = goal.map(|goal| unfolder.answers(goal, &self.state, Condition::TRUE, true));
        Ok(RuleSet::sorted(answers.transpose()?.unwrap_or_default()))
    }

    /// A number, and the condition that it is one of `integers` or that its bits are among `floats`.
    fn number(&mut self, symbol: &Symbol, integers: Range, floats: &[Range]) -> ((Kind, Value), Condition) {
        match *symbol {
            Symbol::Scalar(value) => ((Kind::Integer, value), self.graph.inside(value, integers)),
            Symbol::Float(value) => {
                let within: Vec<Condition> = floats.iter().map(|&range| self.graph.inside(value, range)).collect();
                ((Kind::Float, value), self.graph.any(&within))
            }
            _ => ((Kind::Integer, self.graph.constant(0)), Condition::FALSE),
        }
    }

    /// Whether every move only rearranges the fields `slots`, which proves that they stay distinct. Where they hold
    /// every code, a move may also write a constant over one field, and then fits only if that is where it stood.
    pub(crate) fn rearranges(&mut self, moves: &mut RuleSet<Move>, slots: &[usize]) -> bool {
        let (graph, group) = (&mut self.graph, slots.iter().map(|&slot| self.fields[slot]).collect::<Vec<_>>());
        moves.rules.iter_mut().all(|(guard, effect)| {
            let (pins, mut unused, mut written) = (graph.pins(*guard), group.clone(), Vec::new());
            for code in slots.iter().map(|&slot| effect.codes[slot]) {
                let pinned = pins.iter().find(|pin| group.contains(&pin.0) && Some(pin.1) == graph.as_constant(code));
                match unused.iter().position(|&field| field == pinned.map_or(code, |pin| pin.0)) {
                    Some(position) => drop(unused.swap_remove(position)),
                    None => written.push(code),
                }
            }
            let (&[field], &[code]) = (&unused[..], &written[..]) else { return written.is_empty() };
            let is_checkable = graph.as_constant(code).is_some() && graph.range(field).size() == group.len() as u128;
            if is_checkable {
                let stood_there = graph.equal(field, code);
                effect.fits = graph.and(effect.fits, stood_there);
            }
            is_checkable
        })
    }
}

/// For each of `moves`, the guard under which it leads to a safe state.
fn safe_moves(unfolder: &mut Unfolder, test: &Goal, moves: &[(Condition, Symbol)]) -> Result<RuleSet<()>, Obstacle> {
    let mut set = RuleSet { bails: Vec::new(), rules: Vec::new() };
    for (guard, outputs) in moves {
        let next = &outputs.arguments()[0];
        let answers = if next.is_ground() { unfolder.answers(test, next, *guard, true)? } else { Vec::new() };
        let verdicts = RuleSet::sorted(answers);
        set.rules.push((verdicts.rules.iter().fold(*guard, |safe, verdict| unfolder.graph.deny(safe, verdict.0)), ()));
        set.bails.extend(verdicts.bails);
    }
    Ok(set)
}

fn state(layout: &Layout, tag: usize, codes: &[Value], graph: &mut Graph) -> Symbol {
    let (shape, fields) = layout.shape(tag);
    let slots = fields.iter().zip(codes).map(|(field, &code)| Symbol::Scalar(layout.domain(field).decode(code, graph)));
    let slots = slots.collect();
    Symbol::assemble(shape, slots, graph)
}

pub(crate) const UNPACKABLE: &str =
    "a move leads to a state that is too large or holds a float; only integers and atoms are packed";

impl RuleSet<Symbol> {
    fn sorted(answers: Vec<Answer>) -> Self {
        let mut set = Self { bails: Vec::new(), rules: Vec::new() };
        for Answer { guard, outcome, .. } in answers {
            match outcome {
                Ok(outputs) => set.rules.push((guard, outputs)),
                Err(obstacle) => set.bails.push((guard, obstacle)),
            }
        }
        set
    }
}

impl<Effect> RuleSet<Effect> {
    pub(crate) fn map<Other>(self, mut other: impl FnMut(Condition, Effect) -> Other) -> RuleSet<Other> {
        let rules = self.rules.into_iter().map(|(guard, effect)| (guard, other(guard, effect)));
        RuleSet { bails: self.bails, rules: rules.collect() }
    }

    fn bail(&mut self, guard: Condition, reason: &str) {
        if guard != Condition::FALSE {
            self.bails.push((guard, Rc::new(Obstacle::new(reason))));
        }
    }
}
