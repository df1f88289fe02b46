//! Moves that write their next state in another form than was meant, as `state(0, 3)` or `s(0, 3.0)` for `s(0, 3)`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::predicate_of;
use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::Numbered;
use super::survey::Survey;
use crate::problem::{Fault, Task};
use crate::term::Term;

/// How many states, from the start on, are searched for twins.
const STATES_FOR_TWINS: usize = 2000;

/// Two states that differ only in that one has a float where the other has the equal integer.
pub(super) fn twins(task: &Task, survey: &Survey) -> Option<Finding> {
    let whole = |part: &Term| match *part {
        Term::Float(value) if value.to_bits() == (value as i64 as f64).to_bits() => Some(value as i64),
        _ => None,
    };
    let by_value = |part: &Term| match part.as_callable() {
        Some((name, arguments)) => (Term::Atom(name), arguments.len()),
        None => (whole(part).map_or_else(|| part.clone(), Term::Integer), 0),
    };
    let states = survey.explored.states.iter().take(STATES_FOR_TWINS).map(|&state| task.machine.outline(state));
    let mut earlier = FxHashMap::<Vec<_>, Term>::default();
    for state in states {
        let twin = earlier.insert(state.subterms().map(by_value).collect(), state.clone());
        // The outlines of two large states may be the same.
        if let Some(twin) = twin.filter(|twin| *twin != state) {
            let message = format!("{} and {} are different states", task.abridge(&twin), task.abridge(&state));
            let hint = "a float never equals an integer in a state: keep to whole numbers with `//` or round/1";
            return Some(Finding::new(Kind::MixedNumbers, message, None, hint).at_state(state));
        }
    }
    None
}

/// A form is a name and an arity. It is a slip where just one of the two is new, and no state of it moves or is a goal.
pub(super) fn find(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    goals: &[u32],
    findings: &mut Findings,
) -> Result<(), Fault> {
    let form = |number| predicate_of(&task.machine.outline(survey.state(number))).filter(|&(_, arity)| arity > 0);
    let Some((name, arity)) = form(0) else { return Ok(()) };
    let is_dead_end =
        |number: &u32| survey.successors(*number).next().is_none() && goals.binary_search(number).is_err();
    let states = || survey.expanded().map(|(number, _)| number);
    let mut suspects: Vec<_> = states().filter(is_dead_end).filter_map(|end| Some((end, form(end)?))).collect();
    suspects.retain(|(_, form)| (form.0 == name) != (form.1 == arity));
    if suspects.is_empty() {
        return Ok(());
    }
    let read: FxHashSet<_> = states().filter(|number| !is_dead_end(number)).filter_map(form).collect();
    for (to, _) in suspects.into_iter().filter(|(_, form)| !read.contains(form)) {
        let Some(&from) = survey.reversed.successors(to).first() else { continue };
        let (state, next) = (survey.state(from), survey.state(to));
        let made = moves.successors(&mut task.machine, state)?;
        let clause = made.iter().find(|made| made.0 == next).and_then(|made| made.1);
        findings.count(Case { kind: Kind::OneWay, clause, subject: (state, next), size: -1 }, || {
            let (from, to) = (survey.show(task, from), survey.show(task, to));
            let message = format!("{from} -> {to} leads to a state of another form, which has no moves and is no goal");
            let hint = "write the next state as the others are written: the same name, and as many parts";
            Finding::new(Kind::OneWay, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
        });
    }
    Ok(())
}
