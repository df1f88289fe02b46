//! `--heuristic derived`: the tables of `solve` as a predicate, which any search or check can call.
//!
//! Unlike those of `solve` they have one size, so that a state always gets the same estimate, and they leave out what
//! would make the estimate inconsistent.

use std::sync::Arc;

use super::account::Hindrance;
use super::derivations::Derived;
use super::guide::Guidance;
use super::solver::Methods;
use crate::problem::compiled::closed_rules;
use crate::problem::{Fault, Task};
use crate::search::solve::{Control, DEAD_END, Pace};
use crate::search::{Budget, Limit};
use crate::syntax::Diagnostic;
use crate::term::{Atom, Term};

pub(crate) const DERIVED: &str = "derived";
/// The most work for the tables: a few tenths of a second.
const WORK: u64 = 20_000_000;

/// Gives `task` the derived heuristic. Where there is none, it warns and leaves every estimate at 0.
pub(in crate::problem) fn derive_heuristic(task: &mut Task) -> Result<(), Fault> {
    let (derived, guidance) = match tables(task) {
        Ok(tables) => tables,
        // The search is about to stop at the same limit.
        Err(_) if task.budget.check().is_err() => return Ok(()),
        Err(hindrance) => {
            let warning = Diagnostic::warning(format!("no heuristic can be derived, since {}", hindrance.reason()));
            return Ok(task.machine.warn(warning.with_hint("every estimate is 0; `explain` shows the model"))?);
        }
    };
    let estimate = move |state: &Term| {
        let pieces = derived.solver.pieces();
        match derived.encode(state).map_or(0, |state| guidance.estimator.estimate(pieces, &pieces.number(&state))) {
            DEAD_END => Term::Float(f64::INFINITY),
            estimate => Term::Integer(estimate as i64),
        }
    };
    let predicate = move |_: &mut _, arguments: &[Term]| Ok(Some(vec![arguments[0].clone(), estimate(&arguments[0])]));
    task.machine.define_function(DERIVED, 2, Arc::new(predicate));
    task.conventions.heuristic_predicate = Some((Atom::new(DERIVED), 2));
    Ok(())
}

fn tables(task: &Task) -> Result<(Derived, Arc<Guidance>), Hindrance> {
    task.conventions.goal_test.as_ref().ok_or(Hindrance::NoGoal)?;
    let closed = closed_rules(task).map_err(|obstacle| Hindrance::Open(obstacle.reason))?;
    let derived =
        Derived::of(task, closed, Methods { is_consistent: true, ..Methods::ALL }).map_err(Hindrance::Unfit)?;
    let budget = Budget { expanded: None, ..task.budget.clone() };
    let control = Control::new(&budget, 1);
    let guidance = derived.solver.guidance(&derived.start, WORK, &mut Pace::new(&control, &mut |_| {}));
    Ok((derived, guidance.map_err(|_: Limit| Hindrance::Memory)?))
}
