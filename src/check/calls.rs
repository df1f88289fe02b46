//! Which predicates a goal can call, read from the clauses without running them.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::finding::{Finding, Findings, Kind};
use crate::engine::{Clause, Program, Resolved, Scope};
use crate::problem::Task;
use crate::syntax::goals;
use crate::term::{Atom, Term};

pub(super) type Predicate = (Atom, usize);

/// The clauses of a predicate that the user wrote; none for data, or for any other.
pub(super) fn own_clauses(program: &Program, (name, arity): Predicate) -> Vec<Clause> {
    match program.resolve(Scope::User, name, arity) {
        Resolved::Predicate(found) if found.scope() == Scope::User && found.rows().is_none() => found.clauses(),
        _ => Vec::new(),
    }
}

/// The cells of a column, where the predicate is a table of data.
pub(super) fn data_column(program: &Program, (name, arity): Predicate, column: usize) -> impl Iterator<Item = Term> {
    let rows = match program.resolve(Scope::User, name, arity) {
        Resolved::Predicate(definition) => definition.rows(),
        _ => None,
    };
    rows.into_iter().flat_map(move |rows| (0..rows.len()).map(move |row| rows.get(row, column).into()))
}

pub(super) fn clause_count(program: &Program, (name, arity): Predicate) -> usize {
    match program.resolve(Scope::User, name, arity) {
        Resolved::Predicate(definition) if definition.scope() == Scope::User => definition.clause_count(),
        _ => 0,
    }
}

/// The clauses that may have a body. Reading a large table clause by clause would cost more than the search.
pub(super) fn own_rules(program: &Program, predicate: Predicate) -> Vec<Clause> {
    match program.resolve(Scope::User, predicate.0, predicate.1) {
        Resolved::Predicate(definition) if definition.scope() == Scope::User => definition.rules(),
        _ => Vec::new(),
    }
}

pub(super) fn predicate_of(goal: &Term) -> Option<Predicate> {
    goal.as_callable().map(|(name, arguments)| (name, arguments.len()))
}

/// Each predicate that `body` calls with `variable` as an argument, and the position of that.
pub(super) fn passed_to<'a>(body: &'a Term, variable: &'a Term) -> impl Iterator<Item = (Predicate, usize)> {
    goals(body).filter_map(move |goal| {
        let position = goal.as_callable()?.1.iter().position(|argument| argument == variable)?;
        Some((predicate_of(goal)?, position))
    })
}

pub(super) fn is_arithmetic_goal(goal: &Term) -> bool {
    predicate_of(goal).is_some_and(|(name, _)| matches!(name.name(), "is" | "<" | ">" | "=<" | ">=" | "=:=" | "=\\="))
}

/// The predicates that `roots` can lead to, their own included.
pub(super) fn reachable<'a>(program: &Program, roots: impl Iterator<Item = &'a Term>) -> IndexSet<Predicate> {
    let mut reached = IndexSet::new();
    walk(program, roots, |_, _, predicate| _ = reached.insert(predicate));
    reached
}

/// The user's clauses that `roots` can lead to, less the facts without variables.
pub(super) fn reachable_clauses<'a>(program: &Program, roots: impl Iterator<Item = &'a Term>) -> Vec<Clause> {
    reachable(program, roots).into_iter().flat_map(|predicate| own_rules(program, predicate)).collect()
}

/// Each predicate of the user, with each name that stands anywhere in its bodies and so may be called.
pub(super) fn mentioned_names(program: &Program) -> impl Iterator<Item = (Predicate, Predicate)> {
    program.user_predicates().into_iter().flat_map(|caller| {
        let rules = own_rules(program, caller);
        let names = rules.iter().flat_map(|rule| rule.body.subterms()).filter_map(predicate_of);
        names.map(|callee| (caller, callee)).collect::<Vec<_>>()
    })
}

/// Whether `roots` can lead to a built-in that changes the database or is random.
pub(super) fn may_vary<'a>(program: &Program, roots: impl Iterator<Item = &'a Term>) -> bool {
    let varies = |name: &str| {
        ["assert", "retract", "random", "nb_set", "b_set", "flag"].iter().any(|start| name.starts_with(start))
    };
    reachable(program, roots).into_iter().any(|(name, arity)| varies(name.name()) && !program.defines(name, arity))
}

/// Reports each call of a predicate that does not exist, even where no state has yet led to it.
pub(super) fn find_undefined(task: &Task, findings: &mut Findings) {
    let (program, conventions) = (task.machine.program(), &task.conventions);
    let roots = [
        Some(&conventions.moves),
        conventions.unsafe_test.as_ref(),
        conventions.goal_test.as_ref(),
        conventions.heuristic.as_ref(),
    ];
    let (mut unknown, mut created) = (Vec::new(), FxHashSet::default());
    walk(program, roots.into_iter().flatten(), |clause, goal, predicate| {
        if matches!(program.resolve(Scope::User, predicate.0, predicate.1), Resolved::Unknown) {
            unknown.push((predicate, clause.and_then(|clause| clause.goal_place(goal).or_else(|| clause.place()))));
        }
        created.extend(creates(goal));
    });
    let mut reported = FxHashSet::default();
    for ((name, arity), place) in unknown.into_iter().filter(|(predicate, _)| !created.contains(predicate)) {
        if reported.insert((name, arity, place.as_ref().map(ToString::to_string))) {
            let message = format!("{}/{arity} is called but not defined", task.write(&Term::Atom(name)));
            let hint = match program.nearest(name, arity) {
                Some(nearest) => format!("did you mean {nearest}?"),
                None => "define it, load its file with --with, or declare it dynamic if it may have no clauses".into(),
            };
            findings.add(Finding::new(Kind::Undefined, message, place, hint));
        }
    }
}

/// Whether calling `predicate` again shows every use of its clauses. It does not if the predicate can call itself,
/// since only the outermost call tells its clause, or if its answers can change.
pub(super) fn shows_its_clauses(program: &Program, predicate: Predicate) -> bool {
    let rules = own_rules(program, predicate);
    let bodies = || rules.iter().map(|rule| &rule.body);
    !reachable(program, bodies()).contains(&predicate) && !may_vary(program, bodies())
}

/// Visits each goal that `roots` can lead to in the user's clauses, with its clause and the predicate that it calls.
fn walk<'a>(
    program: &Program,
    roots: impl Iterator<Item = &'a Term>,
    mut visit: impl FnMut(Option<&Clause>, &Term, Predicate),
) {
    let mut reached = IndexSet::new();
    let mut scan = |clause: Option<&Clause>, body: &Term, reached: &mut IndexSet<Predicate>| {
        let mut pending = vec![(body, 0)];
        while let Some((goal, added)) = pending.pop() {
            let Some((name, arguments)) = goal.as_callable() else { continue };
            let arity = arguments.len() + added;
            // Course programs define their own not/1 and the like, with the usual meaning.
            let is_taken_over =
                program.defines(name, arity) && !matches!(name.name(), "not" | "once" | "ignore" | "forall");
            let inner = inner_goals(name.name(), arity).into_iter().rev().filter(|_| !is_taken_over);
            pending.extend(inner.filter_map(|(place, added)| Some((arguments.get(place)?, added))));
            if !is_control(name.name(), arity) {
                visit(clause, goal, (name, arity));
                reached.insert((name, arity));
            }
        }
    };
    roots.for_each(|root| scan(None, root, &mut reached));
    let mut done = 0;
    while let Some(&predicate) = reached.get_index(done) {
        own_rules(program, predicate).iter().for_each(|clause| scan(Some(clause), &clause.body, &mut reached));
        done += 1;
    }
}

fn is_control(name: &str, arity: usize) -> bool {
    matches!(
        (name, arity),
        ("," | ";" | "|" | "->" | "*->" | "^" | ":", 2) | ("\\+", 1) | ("!" | "true", 0) | ("call", 1..)
    )
}

/// The arguments that are called, each with the number of arguments that the call adds.
fn inner_goals(name: &str, arity: usize) -> Vec<(usize, usize)> {
    match (name, arity) {
        ("," | ";" | "|" | "->" | "*->" | "forall", 2) => vec![(0, 0), (1, 0)],
        ("\\+" | "not" | "once" | "ignore" | "time", 1) => vec![(0, 0)],
        ("^" | ":", 2) | ("findall", 3 | 4) | ("bagof" | "setof" | "aggregate_all", 3) => vec![(1, 0)],
        ("catch", 3) => vec![(0, 0), (2, 0)],
        ("call" | "maplist" | "foldl", 1..) => vec![(0, arity - 1)],
        ("include" | "exclude", 3) | ("partition", 4) => vec![(0, 1)],
        ("predsort", 3) => vec![(0, 3)],
        _ => Vec::new(),
    }
}

/// The predicate that `goal` brings into being.
fn creates(goal: &Term) -> Option<Predicate> {
    let (name, [clause]) = goal.as_callable()? else { return None };
    let head = match (name.name(), clause.as_callable()?) {
        ("dynamic", (Atom::SLASH, [Term::Atom(name), Term::Integer(arity)])) => return Some((*name, *arity as usize)),
        ("assert" | "asserta" | "assertz", (neck, [head, _])) if neck.name() == ":-" => head,
        ("assert" | "asserta" | "assertz" | "retractall", _) => clause,
        _ => return None,
    };
    head.as_callable().map(|(name, arguments)| (name, arguments.len()))
}
