//! Rules and the shape of a state, to guarded integer rules, to machine code.
//!
//! Compiled code gives all of a state's answers in Prolog's order, or it bails and the engine runs that state.
//! It never builds an error.

mod code;
mod graph;
mod incremental;
mod layout;
mod rules;
mod shape;
mod unfold;

use crate::engine::Program;
use crate::term::{Number, Term};
pub(crate) use code::Function;
use code::{Record, Word};
use graph::{Condition, Kind, Value};
pub(crate) use layout::{Layout, Samples};
use rules::{Derivation, RuleSet};
pub(crate) use unfold::Obstacle;
use unfold::Settings;

/// Unfolding recurses as the rules do, to a bounded depth. The stack is only reserved, and little of it is touched.
const STACK_BYTES: usize = 192 << 20;

/// Rules that unfold well need less work than this, so past it a more modest way is tried before a longer one.
const FIRST_BUDGET: usize = 1_500_000;

/// A goal whose variable 0 is the state.
pub(crate) struct Goal {
    pub(crate) term: Term,
    pub(crate) outputs: Vec<u32>,
}

pub(crate) struct Goals {
    /// Gives the next state and, unless it is 1, the cost.
    pub(crate) moves: Goal,
    pub(crate) unsafe_test: Option<Goal>,
    pub(crate) goal_test: Option<Goal>,
    /// Gives the estimate.
    pub(crate) heuristic: Option<Goal>,
}

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) program: &'a Program,
    pub(crate) goals: &'a Goals,
    /// Whether dynamic predicates will stay as they are.
    pub(crate) is_database_fixed: bool,
    /// Whether the search takes every move to cost 1, so that any other must bail.
    pub(crate) is_unit: bool,
    /// The most work to spend on one function, in steps of some 100 ns.
    pub(crate) budget: usize,
}

/// What a function appends to its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The key of each successor.
    Neighbours,
    /// For each successor its key, then a [`Trailer`].
    Steps,
    /// The same, with estimates where they follow cheaply from the one passed in.
    InformedSteps,
    /// One [`Trailer`], whose cost is the estimate.
    Estimate,
    /// One word if the state is a goal.
    GoalTest,
}

impl Purpose {
    pub(crate) fn gives_moves(self) -> bool {
        !matches!(self, Self::Estimate | Self::GoalTest)
    }
}

/// The words of a step that follow its key: flags, cost and estimate.
#[derive(Clone, Copy)]
pub(crate) struct Trailer(pub(crate) [u64; 3]);

impl Trailer {
    const COST_IS_FLOAT: u64 = 1;
    const HAS_ESTIMATE: u64 = 2;

    #[inline]
    pub(crate) fn cost(self) -> Number {
        let [flags, cost, _] = self.0;
        (if flags & Self::COST_IS_FLOAT == 0 { Kind::Integer } else { Kind::Float }).read(cost as i64)
    }

    #[inline]
    pub(crate) fn estimate(self) -> Option<Number> {
        let [flags, _, estimate] = self.0;
        (flags & Self::HAS_ESTIMATE != 0).then_some(Number::Integer(estimate as i64))
    }

    fn words((kind, cost): (Kind, Value), estimate: Option<Value>) -> [Word; 3] {
        let flags =
            u64::from(kind == Kind::Float) * Self::COST_IS_FLOAT + u64::from(estimate.is_some()) * Self::HAS_ESTIMATE;
        let word = |constant, value: Option<Value>| Word {
            constant,
            parts: value.map(|value| (value, 0)).into_iter().collect(),
        };
        [word(flags, None), word(0, Some(cost)), word(0, estimate)]
    }
}

/// Compiles one function for the states with the tag `tag`. Compiling moves may change [`Layout::assumptions`].
pub(crate) fn compile(
    source: Source<'_>,
    layout: &mut Layout,
    tag: usize,
    purpose: Purpose,
) -> Result<Function, Obstacle> {
    let no_room =
        |error: std::io::Error| Obstacle { place: None, reason: format!("there is no memory for compiling: {error}") };
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || compile_here(source, layout, tag, purpose)).map_err(no_room)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn compile_here(source: Source<'_>, layout: &mut Layout, tag: usize, purpose: Purpose) -> Result<Function, Obstacle> {
    let (budget, is_database_fixed) = (source.budget.min(FIRST_BUDGET), source.is_database_fixed);
    let exact =
        Settings { budget, fuel: 64, keeps_places_apart: true, expects_first_answers: false, is_database_fixed };
    let expects_first_answers = !purpose.gives_moves();
    let modest = Settings { fuel: 8, keeps_places_apart: false, expects_first_answers, ..exact };
    let patient = (source.budget > budget).then_some(Settings { budget: source.budget, ..exact });
    let mut result = attempt(source, layout, tag, purpose, exact);
    for settings in [modest].into_iter().chain(patient) {
        result = result.or_else(|obstacle| attempt(source, layout, tag, purpose, settings).map_err(|_| obstacle));
    }
    result
}

fn attempt(
    source: Source<'_>,
    layout: &mut Layout,
    tag: usize,
    purpose: Purpose,
    settings: Settings,
) -> Result<Function, Obstacle> {
    let mut derivation = Derivation::new(source, layout, tag, settings);
    let record = |words: Vec<Word>| Record { fits: Condition::TRUE, words };
    let records = match purpose {
        Purpose::Estimate => {
            with_effects(derivation.estimates()?, |_, estimate| record(Trailer::words(estimate, None).into()))
        }
        Purpose::GoalTest => with_effects(derivation.goal_test()?, |_, _| record(vec![Word::default()])),
        Purpose::Neighbours | Purpose::Steps | Purpose::InformedSteps => {
            let mut moves = derivation.moves(layout)?;
            let guessed = layout.distinct.len();
            layout.distinct.retain(|slots| derivation.rearranges(&mut moves, slots));
            if layout.distinct.len() < guessed {
                return attempt(source, layout, tag, purpose, settings);
            }
            let total = if purpose == Purpose::InformedSteps { derivation.total_estimate() } else { None };
            with_effects(moves, |guard, effect| {
                let mut words = vec![Word::default(); layout.words()];
                words[0].constant = effect.tag as u64;
                for (field, &code) in layout.shape(effect.tag).1.iter().zip(&effect.codes) {
                    words[field.word].parts.push((code, field.shift));
                }
                if purpose != Purpose::Neighbours {
                    let total = total.filter(|_| effect.tag == tag && derivation.graph.work < settings.budget);
                    words.extend(Trailer::words(
                        effect.cost,
                        total.and_then(|total| derivation.estimate_after(total, guard, &effect)),
                    ));
                }
                Record { fits: effect.fits, words }
            })
        }
    };
    code::generate(&mut derivation.graph, layout.shape(tag).1, layout.words(), &records, source.budget)
}

fn with_effects<Effect>(set: RuleSet<Effect>, mut record: impl FnMut(Condition, Effect) -> Record) -> RuleSet<Record> {
    RuleSet {
        bails: set.bails,
        rules: set.rules.into_iter().map(|(guard, effect)| (guard, record(guard, effect))).collect(),
    }
}
