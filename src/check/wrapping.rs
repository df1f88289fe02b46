//! Moves that run over the edge of a board whose squares are numbered.
//!
//! Adding one offset to a square's number makes one jump from most squares and, from those near an edge, a second that
//! lands on the far side of the next line. A clause that makes both has lost a guard, unless the long jump is plainly a
//! move of the piece: a queen's slide along a row, or on a narrow board a knight's leap that it also makes turned.
//! A clause may also make the long jump alone, if its guard is the wrong way round or it fires in few positions. That is
//! reported where the offset is written in the clause, and would be a step of one or two squares from elsewhere.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Numbering;
use super::finding::{Case, Finding, Findings, Kind};
use super::numbered::{Numbered, is_table_entry};
use super::reach;
use super::survey::Survey;
use crate::problem::{Board, Fault, Task};
use crate::term::Term;

/// Rows down and columns to the right.
type Jump = (i128, i128);

#[derive(Clone, Copy)]
struct Square {
    /// The state itself if it is an integer, and otherwise the square's place, row by row.
    number: i128,
    row: i128,
    column: i128,
}

impl Square {
    fn jump_to(self, to: Self) -> Jump {
        (to.row - self.row, to.column - self.column)
    }
}

pub(super) fn find(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    numbering: Option<Numbering>,
    findings: &mut Findings,
) -> Result<(), Fault> {
    let Some(board) = numbering.map(|numbering| numbering.board).or(task.board) else { return Ok(()) };
    let squares = &squares(task, survey, moves, board, numbering, findings)?;
    if survey.explored.stop.is_none() && survey.explored.states.len() > 1 {
        let reached = squares.iter().flatten().map(|square| (square.row as u64, square.column as u64)).collect();
        reach::find_squares(task, board, numbering, &reached, findings);
    }
    let jumps_from = |from: u32| {
        let ends = survey.explored.graph.successors(from).iter();
        ends.filter_map(move |&to| Some((to, squares[from as usize]?, squares[to as usize]?)))
    };
    let all = survey.expanded().flat_map(|(from, _)| jumps_from(from));
    let jumps: FxHashSet<_> = all.map(|(_, from, to)| (to.number - from.number, from.jump_to(to))).collect();
    let shapes: FxHashSet<_> = jumps.iter().map(|(_, jump)| (jump.0.abs(), jump.1.abs())).collect();
    // For each offset and suspect jump, the short jump that the offset makes from other squares.
    let suspects: FxHashMap<_, _> = jumps
        .iter()
        .filter(|(_, (down, right))| down.abs() == right.abs() || !shapes.contains(&(right.abs(), down.abs())))
        .filter_map(|&(offset, long)| {
            let made = unwrapped(long, board).find(|&short| jumps.contains(&(offset, short)));
            let short = made.or_else(|| small_step(offset, long, board, &shapes))?;
            Some(((offset, long), short))
        })
        .collect();
    let offsets: FxHashSet<_> = suspects.keys().map(|&(offset, _)| offset).collect();

    let (mut made, mut wraps) = (FxHashSet::default(), Vec::new());
    for (from, state) in survey.expanded() {
        let doubtful = || jumps_from(from).filter(|(_, from, to)| offsets.contains(&(to.number - from.number)));
        if doubtful().next().is_none() {
            continue;
        }
        let successors = moves.successors(&mut task.machine, state)?;
        for (to, start, end) in doubtful() {
            let (offset, jump) = (end.number - start.number, start.jump_to(end));
            let has_jump = |wanted| jumps_from(from).any(|(_, start, end)| start.jump_to(end) == wanted);
            for &(_, clause) in successors.iter().filter(|successor| successor.0 == survey.state(to)) {
                // The entries of a table count as one rule.
                let rule = clause.filter(|&clause| !is_table_entry(&moves.clauses[clause]));
                made.insert((rule, offset, jump));
                if let Some(&short) = suspects.get(&(offset, jump)).filter(|_| !is_slide(jump, has_jump)) {
                    wraps.push(((rule, offset, short), clause, (from, start), (to, end)));
                }
            }
        }
    }
    let is_written = |rule: Option<usize>, offset: i128| {
        let is_offset = |term: &Term| matches!(*term, Term::Integer(value) if i128::from(value).abs() == offset.abs());
        rule.is_some_and(|rule| moves.clauses[rule].body.subterms().any(is_offset))
    };
    for ((rule, offset, short), clause, (from, start), (to, end)) in wraps {
        let is_only_long = small_step(offset, start.jump_to(end), board, &shapes).is_some() && is_written(rule, offset);
        if !made.contains(&(rule, offset, short)) && !is_only_long {
            continue;
        }
        let state = survey.state(from);
        findings.count(Case::of_state(Kind::WrapsEdge, rule, state), || {
            let message = format!(
                "{} -> {} jumps across the board: adding {offset} goes {} here, and {} from other squares",
                survey.show(task, from),
                survey.show(task, to),
                in_words(start.jump_to(end)),
                in_words(short),
            );
            let hint = guard_for(short, start.jump_to(end), board);
            Finding::new(Kind::WrapsEdge, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
        });
    }
    Ok(())
}

/// Each state's square. A number or a pair that has none is reported, with the clause that first led to it.
fn squares(
    task: &mut Task,
    survey: &Survey,
    moves: &Numbered,
    board: Board,
    numbering: Option<Numbering>,
    findings: &mut Findings,
) -> Result<Vec<Option<Square>>, Fault> {
    let Board { rows, columns } = board;
    let states = &survey.explored.states;
    let places: Vec<_> = match numbering {
        Some(numbering) => states.iter().map(|state| numbering.square(state.as_integer()?)).collect(),
        None => board.squares(&mut task.machine, states).collect::<Result<_, _>>()?,
    };
    let mut squares: Vec<Option<Square>> = Vec::with_capacity(states.len());
    for ((to, &state), square) in (0..).zip(states).zip(places) {
        let integer = state.as_integer();
        squares.push(square.map(|(row, column)| {
            let (row, column) = (i128::from(row), i128::from(column));
            Square { number: integer.map_or(row * i128::from(columns) + column, i128::from), row, column }
        }));
        let from = survey
            .reversed
            .successors(to)
            .first()
            .copied()
            .filter(|&from| from < to && squares[from as usize].is_some());
        if let (None, Some(from)) = (square, from)
            && (integer.is_some() || is_like(&task.machine.outline(state), &task.machine.outline(survey.state(from))))
        {
            let successors = moves.successors(&mut task.machine, survey.state(from))?;
            let clause = successors.iter().find(|successor| successor.0 == state).and_then(|successor| successor.1);
            findings.count(Case::of_state(Kind::OffBoard, clause, state), || {
                let message = format!(
                    "{} -> {} leaves the {rows}x{columns} board",
                    survey.show(task, from),
                    survey.show(task, to)
                );
                let hint = match numbering {
                    Some(Numbering { first, .. }) => {
                        format!("test the row; or, if the first square is not {first}, give --first")
                    }
                    None if integer.is_some() => "test the row before making the move".into(),
                    None => "test the row and the column at both ends before making the move".into(),
                };
                Finding::new(Kind::OffBoard, message, moves.place(clause), hint).at_state(task.machine.to_term(state))
            });
        }
    }
    Ok(squares)
}

/// Whether two terms differ only in their integers, as `3/8` and `3/7` do.
fn is_like(one: &Term, other: &Term) -> bool {
    one.subterms().zip(other.subterms()).all(|pair| match pair {
        (Term::Integer(_), Term::Integer(_)) => true,
        (Term::Compound(left), Term::Compound(right)) => {
            (left.name, left.arguments.len()) == (right.name, right.arguments.len())
        }
        (left, right) => left == right,
    })
}

/// The jumps that `long` would be if it had wrapped round a side, or round the top or bottom.
fn unwrapped((down, right): Jump, board: Board) -> impl Iterator<Item = Jump> {
    let (rows, columns) = (i128::from(board.rows), i128::from(board.columns));
    let sideways = (2 * right.abs() >= columns).then(|| (down + right.signum(), right - right.signum() * columns));
    let upright = (2 * down.abs() >= rows).then(|| (down - down.signum() * rows, right + down.signum()));
    sideways.into_iter().chain(upright)
}

/// The step of one or two squares that `offset` stands for, where it has made the `long` jump from side to side.
fn small_step(offset: i128, long: Jump, board: Board, shapes: &FxHashSet<Jump>) -> Option<Jump> {
    let ((down, right), columns) = (long, i128::from(board.columns));
    let step = (down + right.signum(), right - right.signum() * columns);
    let is_by_rows = offset == down * columns + right;
    let crosses = right.abs() >= 3 && 2 * right.abs() > columns;
    // On a board that is a cylinder by design, the jump is one that the piece also makes away from the edge.
    let is_cylinder = shapes.contains(&(down.abs(), step.1.abs()));
    (is_by_rows && crosses && !is_cylinder && step.0.abs() <= 2 && step.1.abs() <= 2).then_some(step)
}

/// Whether `jump` is a straight line of which every shorter part is a move too.
fn is_slide((down, right): Jump, has_jump: impl Fn(Jump) -> bool) -> bool {
    let length = down.abs().max(right.abs());
    let is_straight = down == 0 || right == 0 || down.abs() == right.abs();
    is_straight && (1..length).all(|part| has_jump((down.signum() * part, right.signum() * part)))
}

fn in_words((down, right): Jump) -> String {
    let part = |length: i128, forwards, backwards| {
        (length != 0).then(|| format!("{} {}", length.abs(), if length > 0 { forwards } else { backwards }))
    };
    [part(down, "down", "up"), part(right, "right", "left")].into_iter().flatten().collect::<Vec<_>>().join(" and ")
}

fn guard_for(short: Jump, long: Jump, board: Board) -> String {
    let is_sideways = (short.1 - long.1).abs() == i128::from(board.columns);
    let (line, step, size) =
        if is_sideways { ("column", short.1, board.columns) } else { ("row", short.0, board.rows) };
    let bound = if step < 0 { format!("at least {}", -step) } else { format!("below {}", i128::from(size) - step) };
    format!("test the {line} first: counted from 0, it must be {bound} for this move")
}
