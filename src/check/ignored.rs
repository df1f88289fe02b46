//! What the user wrote and a search does not use, as far as the clauses and a few trial calls show.

use rustc_hash::FxHashSet;

use super::calls::{
    Predicate, clause_count, may_vary, mentioned_names, own_clauses, own_rules, predicate_of, reachable,
};
use super::numbered::conjunction;
use super::probe::Probe;
use crate::engine::{Clause, Program};
use crate::problem::Task;
use crate::problem::conventions::{ACTION, COST, NEXT, STATE, own};
use crate::spelling::slips;
use crate::syntax::{Diagnostic, Place};
use crate::term::{Atom, Term};

/// The predicates that a search looks for, with the arities that it takes.
const CONVENTIONS: [(&str, &[usize]); 3] = [("move", &[2, 4]), ("unsafe", &[1]), ("heuristic", &[3, 2])];
/// Names that people give to the test that kdsearch calls `unsafe/1`, or to its opposite.
const SAFETY_TESTS: [&str; 7] = ["safe", "legal", "illegal", "valid", "invalid", "forbidden", "dangerous"];
/// Names that people give to the cost of a move, with its two states as arguments.
pub(super) const COSTS: [&str; 5] = ["cost", "move_cost", "step_cost", "edge_cost", "arc_cost"];
/// Names that a search looks for with one arity, and that programs also use with another.
const SHARED_NAMES: [&str; 4] = ["start", "goal", "board", "square"];
/// More facts than this are a table of their own, and no slip in another.
const MOST_STRAY_FACTS: usize = 2;
/// How many moves from the start are looked at for a cost.
const MOST_MOVES: usize = 64;

/// Predicates that the search passes over, though they look meant for it.
pub(super) fn predicates(task: &Task) -> Vec<Diagnostic> {
    hidden_costs(task).into_iter().chain(shadowed_heuristic(task)).chain(misnamed(task)).collect()
}

/// A second answer of `start/1`, where the search began at the first.
pub(super) fn second_start(task: &Task) -> Option<Diagnostic> {
    let start = own(task.machine.program(), "start", &[0])?;
    let is_at_first = Probe::new(task).first(&start)?.first() == Some(&task.start);
    let second = &task.second_start().filter(|_| is_at_first)?;
    let clauses = own_clauses(task.machine.program(), predicate_of(&start)?);
    let is_its_fact = |head: &Term| head.as_callable().is_some_and(|(_, arguments)| arguments[0] == *second);
    let place = clauses.iter().find(|clause| is_its_fact(&clause.head)).or(clauses.first())?.place();
    let message = format!("only the first answer of start/1 is used, and not {}", task.abridge(second));
    Some(warning(message, place, "check it too by giving it as FROM; `path --all-starts` searches from every start"))
}

/// A fact that stands in a table which is used, but has a slip in its name or another number of arguments.
pub(super) fn stray_facts(task: &Task) -> Vec<Diagnostic> {
    let (program, conventions) = (task.machine.program(), &task.conventions);
    let tests = [&conventions.unsafe_test, &conventions.goal_test, &conventions.heuristic];
    let mut tables = reachable(program, tests.into_iter().flatten().chain([&conventions.moves]));
    // `misnamed` reports those that miss a convention.
    tables.retain(|&table| {
        clause_count(program, table) > MOST_STRAY_FACTS && CONVENTIONS.iter().all(|(name, _)| *name != table.0.name())
    });
    let stray = |own @ (name, arity): Predicate| {
        let text = name.name();
        if !(1..=MOST_STRAY_FACTS).contains(&clause_count(program, own)) || SHARED_NAMES.contains(&text) {
            return None;
        }
        let is_numbered = text.ends_with(|last: char| last.is_ascii_digit());
        let &table = tables.iter().find(|&&(meant, count)| {
            if count == arity { !is_numbered && is_slip_for(text, meant.name()) } else { meant == name }
        })?;
        let fact = own_clauses(program, own).into_iter().find(|clause| clause.body == Term::Atom(Atom::TRUE))?;
        let place = fact.place()?;
        let is_beside =
            |other: Place| other.source.name() == place.source.name() && other.line().abs_diff(place.line()) <= 1;
        if !own_clauses(program, table).iter().filter_map(Clause::place).any(is_beside)
            || mentioned_elsewhere(program, own)
        {
            return None;
        }
        let message = format!("{} is not used: nothing calls {}", task.abridge(&fact.head), indicator(task, own));
        Some(warning(message, Some(place), &format!("the facts beside it are of {}", indicator(task, table))))
    };
    program.user_predicates().into_iter().filter_map(stray).collect()
}

fn indicator(task: &Task, (name, arity): Predicate) -> String {
    format!("{}/{arity}", task.write(&Term::Atom(name)))
}

/// Moves that never look at their state, and change the database: the position is kept there.
pub(super) fn state(task: &Task) -> Option<Diagnostic> {
    let (program, moves) = (task.machine.program(), &task.conventions.moves);
    let position = moves.as_callable()?.1.iter().position(|argument| *argument == Term::Variable(STATE))?;
    let ignores_state = |clause: &Clause| {
        let state = clause.head.as_callable().map(|(_, arguments)| &arguments[position]);
        let uses = clause.head.subterms().chain(clause.body.subterms()).filter(|&term| Some(term) == state);
        matches!(state, Some(Term::Variable(_))) && uses.count() == 1
    };
    let predicate = predicate_of(moves)?;
    let rules = own_rules(program, predicate);
    let all_ignore_state = rules.len() == clause_count(program, predicate) && rules.iter().all(ignores_state);
    let hint = "the whole position must be that term: a search goes back to earlier states, and asserted facts do not";
    let place = rules.first()?.place();
    (all_ignore_state && may_vary(program, [moves].into_iter()))
        .then(|| warning("the moves do not use the state that they are given".into(), place, hint))
}

/// `move/4` behind `move/2`, unless it only helps that, as `move(X, Y, NextX, NextY)` would.
fn hidden_costs(task: &Task) -> Option<Diagnostic> {
    let (program, name) = (task.machine.program(), Atom::new("move"));
    let costed = own(program, "move", &[STATE, NEXT, ACTION, COST])?;
    if predicate_of(&task.conventions.moves) != Some((name, 2)) {
        return None;
    }
    let is_called = reachable(program, [&task.conventions.moves].into_iter()).contains(&(name, 4));
    let from_start =
        conjunction(vec![Term::compound(Atom::EQUALS, [Term::Variable(STATE), task.start.clone()]), costed]);
    let answers = Probe::new(task).answers(&from_start, MOST_MOVES);
    let makes_moves = answers.iter().any(|values| values[COST as usize].as_number().is_some());
    let clauses = own_clauses(program, (name, 4));
    let costs_one = |head: &Term| matches!(head.as_callable(), Some((_, [.., Term::Integer(1)])));
    let is_helper = mentioned_elsewhere(program, (name, 4)) && !makes_moves;
    if is_helper || (is_called && clauses.iter().all(|clause| costs_one(&clause.head))) {
        return None;
    }
    let message = "move/4 and its costs are not used: there is a move/2, so every move costs 1";
    let hint = "take move/2 out, or give --move 'move(From,To,Action,Cost)'";
    Some(warning(message.into(), clauses.first()?.place(), hint))
}

/// `h/2` beside an `h/3` that is used, and is neither its wrapper nor its general form.
fn shadowed_heuristic(task: &Task) -> Option<Diagnostic> {
    let program = task.machine.program();
    let (name, _) =
        task.conventions.heuristic_predicate.filter(|&(name, arity)| arity == 3 && program.defines(name, 2))?;
    let calls = |caller, callee| {
        let goal = Term::compound(name, vec![Term::NIL; caller]);
        reachable(program, [&goal].into_iter()).contains(&(name, callee))
    };
    let shown = task.write(&Term::Atom(name));
    let message = format!("{shown}/2 is not used: the heuristic is {shown}/3");
    let place = own_clauses(program, (name, 2)).first()?.place();
    // A third argument that a recursion passes on is more likely a running total than the goal.
    let is_recursive = || mentioned_names(program).any(|pair| pair == ((name, 3), (name, 3)));
    (!calls(3, 2) && (!calls(2, 3) || is_recursive()))
        .then(|| warning(message, place, &format!("--heuristic {shown}/2 chooses it")))
}

/// Predicates that nothing calls, whose name or arity is a slip away from one that would be used.
fn misnamed(task: &Task) -> Vec<Diagnostic> {
    let program = task.machine.program();
    let is_searched = |name: &str| {
        name != "move" || predicate_of(&task.conventions.moves).is_some_and(|(moves, _)| moves.name() == name)
    };
    let is_plain_move = predicate_of(&task.conventions.moves) == Some((Atom::new("move"), 2));
    let suspicion = |(name, arity): Predicate| {
        let text = name.name();
        if arity == 1 && SAFETY_TESTS.contains(&text) && task.conventions.unsafe_test.is_none() {
            return Some("call it from the moves, or say which states to avoid with unsafe/1".to_owned());
        }
        if arity == 3 && COSTS.contains(&text) && is_plain_move {
            return Some(format!(
                "every move costs 1: write move/4, or give --move 'move(From,To), {text}(From,To,Cost)'"
            ));
        }
        let &(meant, arities) = CONVENTIONS.iter().find(|(meant, _)| is_slip_for(text, meant) && is_searched(meant))?;
        let has_arity = arities.contains(&arity);
        // With both wrong it is another predicate, and with neither it is used.
        ((text == meant) != has_arity).then(|| {
            let forms: Vec<_> = arities.iter().map(|arity| format!("{meant}/{arity}")).collect();
            format!("a search looks for {}", forms.join(" or "))
        })
    };
    let suspects: Vec<_> =
        program.user_predicates().into_iter().filter_map(|own| Some((own, suspicion(own)?))).collect();
    let given = task.conventions.moves.subterms().filter_map(predicate_of).chain(task.conventions.heuristic_predicate);
    let given: FxHashSet<_> = given.collect();
    let unused = suspects.into_iter().filter(|&(own, _)| {
        !given.contains(&own)
            && clause_count(program, own) > 0
            && !mentioned_elsewhere(program, own)
            && !wraps(program, own)
    });
    let report = |(own, hint): (Predicate, String)| {
        let message = format!("{} is not used: nothing calls it", indicator(task, own));
        warning(message, own_clauses(program, own).first().and_then(Clause::place), &hint)
    };
    unused.map(report).collect()
}

/// `move2` and `moves` are names of their own, where `mvoe` and `huristic` are not.
fn is_slip_for(name: &str, meant: &str) -> bool {
    let is_variant = name.len() > meant.len() && (name.starts_with(meant) || name.ends_with(meant));
    let keeps_initial = name.to_lowercase().chars().next() == meant.chars().next();
    let same_letters = name.chars().all(|letter| meant.contains(letter.to_ascii_lowercase()));
    !is_variant && keeps_initial && slips(name, meant).is_some() && (same_letters || meant.len() > 4)
}

fn mentioned_elsewhere(program: &Program, (name, arity): Predicate) -> bool {
    mentioned_names(program)
        .any(|(caller, callee)| caller != (name, arity) && (callee == (name, arity) || callee == (name, 0)))
}

/// Whether a predicate is built on one that a search uses, as a driver `move/3` may be on `move/2`.
fn wraps(program: &Program, (name, arity): Predicate) -> bool {
    let goal = Term::compound(name, vec![Term::NIL; arity]);
    let is_convention = |&(called, count): &Predicate| {
        CONVENTIONS.iter().any(|(meant, arities)| called.name() == *meant && arities.contains(&count))
    };
    reachable(program, [&goal].into_iter()).iter().any(is_convention)
}

fn warning(message: String, place: Option<Place>, hint: &str) -> Diagnostic {
    Diagnostic { place, ..Diagnostic::warning(message).with_hint(hint) }
}
