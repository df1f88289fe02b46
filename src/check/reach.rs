//! What the moves never reach: the goal, and squares of the board. Both need the whole space.

use rustc_hash::FxHashSet;

use super::Numbering;
use super::calls::{own_clauses, predicate_of, reachable_clauses};
use super::finding::{Finding, Findings, Kind};
use super::moves::note_undefined;
use super::numbered::is_table_entry;
use super::probe::Probe;
use super::survey::Survey;
use crate::problem::conventions::{STATE, own};
use crate::problem::{Board, EngineSpace, Fault, Task};
use crate::search::Space;
use crate::syntax::goals;
use crate::term::{Atom, Term};

/// How many answers of `goal/1` are compared with the states.
const MOST_GOALS: usize = 64;
/// How many squares a message lists.
const MOST_LISTED: usize = 6;
/// With more squares unreached than this, none is asked whether it is a wall.
const MOST_EXCUSED: u64 = 100_000;

/// The numbers of the states that pass the goal test.
pub(super) fn goals_among(task: &mut Task, survey: &Survey, findings: &mut Findings) -> Result<Vec<u32>, Fault> {
    let (mut space, mut goals) = (EngineSpace::new(task), Vec::new());
    for (number, state) in (0..).zip(&survey.explored.states) {
        match space.is_goal(state) {
            Err(Fault::Engine(raised)) if note_undefined(&raised.stop, findings) => {}
            is_goal => goals.extend(is_goal?.then_some(number)),
        }
    }
    Ok(goals)
}

/// For a whole space that holds no goal.
pub(super) fn report_goal(task: &Task, survey: &Survey, findings: &mut Findings) {
    let Some(test) = &task.conventions.goal_test else { return };
    let mut probe = Probe::new(task);
    let answers = probe.answers(test, MOST_GOALS).into_iter().map(|mut values| values.swap_remove(STATE as usize));
    let wanted: Vec<Term> = answers.filter(|goal| !matches!(goal, Term::Variable(_))).collect();
    let place = predicate_of(test).and_then(|test| own_clauses(task.machine.program(), test).first()?.place());
    let message = format!("no state that {} can reach is a goal", survey.show(task, 0));

    let mut is_unsafe = |goal: &&Term| {
        let test = task.conventions.unsafe_test.as_ref().filter(|_| goal.is_ground());
        test.is_some_and(|test| probe.first(&test.replace_variables(|_| (*goal).clone())).is_some())
    };
    let finding = if let Some((state, goal)) = reordered(task, survey, &wanted) {
        let message = format!("{message}, but {} differs from it only in order", task.abridge(&state));
        let hint = format!(
            "lists are equal only in the same order: keep states sorted with msort/2, or let goal/1 accept {} in any order",
            task.abridge(goal)
        );
        Finding::new(Kind::GoalUnreached, message, place, hint).at_state(state)
    } else if let Some(goal) = wanted.iter().find(&mut is_unsafe) {
        Finding::new(
            Kind::GoalUnreached,
            message,
            place,
            format!("unsafe/1 holds for the goal, {}", task.abridge(goal)),
        )
    } else {
        let hint = "unless the puzzle has no solution, a move is missing, or the goal is not written as the states are";
        Finding::new(Kind::GoalUnreached, message, place, hint)
    };
    findings.add(finding);
}

/// A state that is one of `goals` but for the order of its lists.
fn reordered<'a>(task: &Task, survey: &Survey, goals: &'a [Term]) -> Option<(Term, &'a Term)> {
    let sorted_goals = goals.iter().filter(|goal| goal.is_ground()).map(|goal| (sorted(goal, 0), goal));
    // Where the start is the goal in another order, as in a sliding puzzle, order is what the puzzle is about.
    let start = sorted(&task.start, 0);
    let sorted_goals: Vec<_> = sorted_goals.filter(|(goal, _)| *goal != start).collect();
    survey.explored.states.iter().take_while(|_| !sorted_goals.is_empty()).find_map(|&state| {
        let state = task.machine.outline(state);
        let in_order = sorted(&state, 0);
        sorted_goals.iter().find(|(goal, _)| *goal == in_order).map(|&(_, goal)| (state, goal))
    })
}

/// A term with its lists sorted, down to a depth that no state of a puzzle passes.
pub(super) fn sorted(term: &Term, depth: usize) -> Term {
    const DEEPEST: usize = 16;
    match term.as_callable().filter(|_| depth < DEEPEST) {
        Some((Atom::CONS, _)) => {
            let (items, tail) = term.split_list();
            let mut items: Vec<_> = items.into_iter().map(|item| sorted(item, depth + 1)).collect();
            items.sort();
            Term::list_with_tail(items, tail.clone())
        }
        Some((name, parts)) => {
            Term::compound(name, parts.iter().map(|part| sorted(part, depth + 1)).collect::<Vec<_>>())
        }
        None => term.clone(),
    }
}

/// Reports the squares that are not among `reached`, walls aside.
pub(super) fn find_squares(
    task: &Task,
    board: Board,
    numbering: Option<Numbering>,
    reached: &FxHashSet<(u64, u64)>,
    findings: &mut Findings,
) {
    let all = (0..board.rows).flat_map(|row| (0..board.columns).map(move |column| (row, column)));
    let missing = all.filter(|square| !reached.contains(square));
    let mut count = board.rows.saturating_mul(board.columns).saturating_sub(reached.len() as u64);
    if count == 0 {
        return;
    }
    let mut walls = Walls::new(task, board, numbering);
    let listed: Vec<_> = if count <= MOST_EXCUSED {
        let open: Vec<_> = missing.filter(|&square| !walls.has(square)).collect();
        count = open.len() as u64;
        open.into_iter().take(MOST_LISTED).collect()
    } else {
        missing.take(MOST_LISTED).collect()
    };
    if count == 0 {
        return;
    }
    let name = |&(row, column): &(u64, u64)| match walls.state_on((row, column)) {
        Some(state) => task.abridge(&state),
        None => format!("row {row} column {column}"),
    };
    let names: Vec<_> = listed.iter().map(name).collect();
    let more = if count > names.len() as u64 { ", ..." } else { "" };
    let message = format!(
        "no move reaches {count} of the squares of the {}x{} board: {}{more}",
        board.rows,
        board.columns,
        names.join(", ")
    );
    let hint = "if the piece should get there, look for a missing clause, a guard that is too strict, or a cut";
    findings.add(Finding { count: Some(count), ..Finding::new(Kind::Unreached, message, None, hint) });
}

/// The squares that the rules keep out of on purpose.
struct Walls<'a> {
    task: &'a Task,
    board: Board,
    numbering: Option<Numbering>,
    probe: Probe,
    /// The integers of each fact that the moves test under a negation, as in `\+ wall(Row, Col)`.
    listed: FxHashSet<Vec<i64>>,
    /// Whether the moves read a grid, whose walls only they can tell.
    is_maze: bool,
}

impl<'a> Walls<'a> {
    fn new(task: &'a Task, board: Board, numbering: Option<Numbering>) -> Self {
        let program = task.machine.program();
        let roots = [&task.conventions.moves].into_iter().chain(&task.conventions.unsafe_test);
        let clauses = reachable_clauses(program, roots);
        let parts = || clauses.iter().flat_map(|clause| clause.body.subterms());
        let negated = parts().filter_map(|term| match term.as_callable() {
            Some((name, [goal])) if matches!(name.name(), "\\+" | "not") => Some(goal),
            _ => None,
        });
        let tables: FxHashSet<_> = negated.flat_map(goals).filter_map(predicate_of).collect();
        let facts = tables.into_iter().flat_map(|table| own_clauses(program, table)).filter(is_table_entry);
        Self {
            listed: facts.map(|fact| integers(&fact.head)).collect(),
            is_maze: parts().filter_map(predicate_of).any(|called| called == (Atom::new("cell"), 3)),
            probe: Probe::new(task),
            task,
            board,
            numbering,
        }
    }

    fn has(&mut self, square: (u64, u64)) -> bool {
        if self.is_maze || self.listed.contains(&vec![square.0 as i64, square.1 as i64]) {
            return true;
        }
        let unsafe_test = self.task.conventions.unsafe_test.as_ref();
        let state = (unsafe_test.is_some() || !self.listed.is_empty()).then(|| self.state_on(square)).flatten();
        state.is_some_and(|state| {
            self.listed.contains(&integers(&state))
                || unsafe_test
                    .is_some_and(|test| self.probe.first(&test.replace_variables(|_| state.clone())).is_some())
        })
    }

    /// The state on a square, where the numbering or `square/3`, run backwards, can tell.
    fn state_on(&mut self, (row, column): (u64, u64)) -> Option<Term> {
        if let Some(Numbering { first, .. }) = self.numbering {
            return first.checked_add_unsigned(row.checked_mul(self.board.columns)? + column).map(Term::Integer);
        }
        let arguments = [Term::Variable(0), Term::Integer(row as i64), Term::Integer(column as i64)];
        let square = own(self.task.machine.program(), "square", &[0, 1, 2])?;
        let call = square.replace_variables(|variable| arguments[variable as usize].clone());
        self.probe.first(&call)?.pop().filter(Term::is_ground)
    }
}

fn integers(term: &Term) -> Vec<i64> {
    term.subterms().filter_map(|part| if let Term::Integer(value) = part { Some(*value) } else { None }).collect()
}
