//! Rules and the shape of a state, to guarded integer rules, to machine code.
//!
//! Compiled code gives all of a state's answers in Prolog's order, or it bails and the engine runs that state.
//! It never builds an error.

mod evaluate;
mod incremental;
mod output;
pub(crate) mod rules;

use crate::engine::Program;
pub(crate) use crate::jit::Function;
pub(crate) use crate::model::layout::{Layout, Samples};
use crate::term::Term;
use evaluate::Settings;
pub(crate) use evaluate::{Obstacle, TOO_MANY_CASES};
pub(crate) use output::{Purpose, Trailer};
use rules::Derivation;

/// Unfolding recurses as the rules do, to a bounded depth. The stack is only reserved, and little of it is touched.
const STACK_BYTES: usize = 192 << 20;

/// Rules that unfold well need less work than this, so past it a more modest way is tried before a longer one.
const FIRST_BUDGET: usize = 1_000_000;

/// An instruction takes Cranelift about as long as this many steps of unfolding.
const WORK_PER_INSTRUCTION: usize = 20;
const MOST_INSTRUCTIONS: usize = 300_000;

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

impl Goals {
    /// The goal that a function of this purpose answers.
    pub(crate) fn behind(&self, purpose: Purpose) -> Option<&Goal> {
        match purpose {
            Purpose::Neighbours | Purpose::Steps | Purpose::InformedSteps => Some(&self.moves),
            Purpose::Estimate => self.heuristic.as_ref(),
            Purpose::GoalTest => self.goal_test.as_ref(),
            Purpose::UnsafeTest => self.unsafe_test.as_ref(),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) program: &'a Program,
    pub(crate) goals: &'a Goals,
    /// Whether dynamic predicates will stay as they are.
    pub(crate) is_database_fixed: bool,
    /// Whether the search takes every move to cost 1, so that any other must bail.
    pub(crate) is_unit: bool,
    /// Whether the search has run out of time or been interrupted.
    pub(crate) is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// The most work to spend on one function, in steps of some 100 ns.
    pub(crate) budget: usize,
}

/// Why a function was not compiled.
pub(crate) struct Refusal {
    pub(crate) obstacle: Obstacle,
    /// No smaller budget will do.
    pub(crate) least_budget: usize,
}

impl From<Obstacle> for Refusal {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle, least_budget: usize::MAX }
    }
}

/// Compiles one function for the states with the tag `tag`. Compiling moves may change [`Layout::assumptions`].
pub(crate) fn compile(
    source: Source<'_>,
    layout: &mut Layout,
    tag: usize,
    purpose: Purpose,
) -> Result<Function, Refusal> {
    let no_room = |error: std::io::Error| Obstacle::new(format!("there is no memory for compiling: {error}"));
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, || compile_here(source, layout, tag, purpose)).map_err(no_room)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn compile_here(source: Source<'_>, layout: &mut Layout, tag: usize, purpose: Purpose) -> Result<Function, Refusal> {
    let budget = source.budget.min(FIRST_BUDGET);
    let exact = Settings {
        budget,
        most_filtering: 150_000,
        fuel: 64,
        keeps_places_apart: true,
        summarises_tests: false,
        trusts_samples: false,
        expects_first_answers: false,
    };
    let is_moves = purpose.gives_moves();
    let modest = Settings {
        most_filtering: 0,
        fuel: 8,
        keeps_places_apart: false,
        summarises_tests: true,
        trusts_samples: is_moves,
        expects_first_answers: !is_moves,
        ..exact
    };
    // Generated programs are too small to need the guesses, so they ask for them.
    #[cfg(test)]
    let exact = if source.program.defines(crate::term::Atom::new("unfold_modestly"), 0) { modest } else { exact };
    let patient = [Settings { budget: source.budget / 2, ..modest }, Settings { budget: source.budget / 2, ..exact }];
    let mut result = attempt(source, layout, tag, purpose, exact);
    for settings in [modest].into_iter().chain(patient.into_iter().filter(|patient| patient.budget > budget)) {
        result = result.or_else(|refusal| attempt(source, layout, tag, purpose, settings).map_err(|_| refusal));
    }
    result
}

fn attempt(
    source: Source<'_>,
    layout: &mut Layout,
    tag: usize,
    purpose: Purpose,
    settings: Settings,
) -> Result<Function, Refusal> {
    let (mut derivation, assumptions) = (Derivation::new(source, layout, tag, settings), layout.assumptions());
    let records = output::records(&mut derivation, layout, purpose);
    if layout.assumptions() != assumptions {
        return attempt(source, layout, tag, purpose, settings);
    }
    let graph = &mut derivation.graph;
    // A test or an estimate runs whole at every call, so past some size the engine, which branches, is quicker.
    let most = if purpose.gives_moves() { MOST_INSTRUCTIONS } else { MOST_INSTRUCTIONS / 10 };
    let most_instructions = most.min(source.budget / WORK_PER_INSTRUCTION);
    let function = records.and_then(|records| {
        crate::jit::generate(graph, layout.shape(tag).1, layout.words(), &records, most_instructions)
    });
    let mut function = function.map_err(|obstacle| Refusal { obstacle, least_budget: graph.work })?;
    function.keeps_unsafe = derivation.keeps_unsafe;
    Ok(function)
}
