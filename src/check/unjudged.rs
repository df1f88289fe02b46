//! Predicates that look like heuristics and were not judged, as they have another name.

use rustc_hash::FxHashSet;

use super::calls::{Predicate, mentioned_names, own_clauses, reachable};
use super::ignored::COSTS;
use super::numbered::is_table_entry;
use super::probe::Probe;
use crate::problem::Task;
use crate::term::Term;

/// Words in the names of heuristics. A trailing number does not count, as in `h2`.
const USUAL: [&str; 12] = [
    "h",
    "hfun",
    "hval",
    "hvalue",
    "heur",
    "heuristic",
    "heuristics",
    "estimate",
    "manhattan",
    "misplaced",
    "euclidean",
    "chebyshev",
];
const MOST_TRIED: usize = 200;

/// Each as `--heuristic` takes it. `goal` is a state to estimate the way to.
pub(super) fn heuristics(task: &Task, goal: Option<&Term>) -> Vec<String> {
    let (program, conventions) = (task.machine.program(), &task.conventions);
    let roots = [&conventions.unsafe_test, &conventions.goal_test, &conventions.heuristic].into_iter().flatten();
    let used = reachable(program, roots.chain([&conventions.moves]));
    let called: FxHashSet<_> =
        mentioned_names(program).filter(|(caller, callee)| caller != callee).map(|(_, callee)| callee).collect();
    let has_usual_name = |(name, _): Predicate| {
        name.name().split('_').any(|word| USUAL.contains(&word.trim_end_matches(|last: char| last.is_ascii_digit())))
    };
    let mut probe = Probe::new(task);
    let mut estimate = |(name, arity): Predicate, state: &Term| {
        let towards = (arity == 3).then(|| goal.unwrap_or(&task.start).clone());
        let arguments: Vec<_> = [Some(state.clone()), towards, Some(Term::Variable(0))].into_iter().flatten().collect();
        probe.first(&Term::compound(name, arguments))?[0].as_number()
    };
    let is_heuristic = |&candidate: &Predicate| {
        let is_spare = !used.contains(&candidate) && Some(candidate) != conventions.heuristic_predicate;
        let is_convention = matches!(candidate.0.name(), "move" | "board" | "square")
            || (candidate.1 == 3 && COSTS.contains(&candidate.0.name()));
        if !is_spare || is_convention || estimate(candidate, &task.start).is_none() {
            return false;
        }
        // Under any other name it must be a rule that nothing calls, or a table that gives 0 at the goal.
        has_usual_name(candidate)
            || (!called.contains(&candidate)
                && (!own_clauses(program, candidate).iter().all(is_table_entry)
                    || goal.and_then(|goal| estimate(candidate, goal)).is_some_and(|left| left.to_float() == 0.0)))
    };
    let candidates = program.user_predicates().into_iter().filter(|(_, arity)| matches!(arity, 2 | 3)).take(MOST_TRIED);
    let option = |(name, arity): Predicate| match arity {
        2 if program.defines(name, 3) => format!("{}/2", name.name()),
        _ => name.name().to_owned(),
    };
    candidates.filter(is_heuristic).map(option).collect()
}
