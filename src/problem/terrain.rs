//! The walls of a board, and the names of its squares, as the moves reveal them.
//!
//! Rules keep their walls in many ways: as facts, as characters of a grid, in `unsafe/1`. What these share is that no
//! move ends on a wall. So the moves are followed from the start, and then from a state on each square that is left,
//! which tells a closed room, whose squares lead to one another, from the wall around it.

use rustc_hash::FxHashSet;

use super::{Board, EngineSpace, Task};
use crate::engine::{Ground, Prepared};
use crate::search::Space;
use crate::term::{Atom, Term};

/// A row and a column.
pub(crate) type Square = (u64, u64);

/// A larger board is drawn bare.
pub(crate) const MOST_SQUARES: u64 = 512 * 512;
/// The work that the survey may take, for each square, and for a small board in all.
const INFERENCES_A_SQUARE: u64 = 1000;
const LEAST_INFERENCES: u64 = 2_000_000;
/// The most characters in a square's name.
const LONGEST_LABEL: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Terrain {
    /// In order of rows, then columns.
    pub(crate) walls: Vec<Square>,
    /// The states that are short numbers or atoms, each on its square.
    pub(crate) labels: Vec<(Square, String)>,
}

impl Task {
    /// Empty where there is no board, or where the survey meets an error, an effect or too much work.
    pub(crate) fn terrain(&mut self) -> Terrain {
        let Some(board) = self.board.filter(|board| board.rows.saturating_mul(board.columns) <= MOST_SQUARES) else {
            return Terrain::default();
        };
        let allowance = (board.rows * board.columns * INFERENCES_A_SQUARE).max(LEAST_INFERENCES);
        self.aside(LEAST_INFERENCES, |task| Survey::new(task, board, allowance).run()).unwrap_or_default()
    }
}

struct Survey<'a> {
    space: EngineSpace<'a>,
    board: Board,
    square_goal: Prepared,
    /// The machine's count of inferences at which to give up.
    last_inference: u64,
    met: FxHashSet<Ground>,
    pending: Vec<Ground>,
    /// The squares on which a move ends, and those of the starts.
    open: FxHashSet<Square>,
    labels: Vec<(Square, String)>,
}

impl<'a> Survey<'a> {
    fn new(task: &'a mut Task, board: Board, allowance: u64) -> Self {
        let last_inference = task.machine.inferences() + allowance;
        let square_goal = Board::prepare_square(&mut task.machine);
        let (met, pending, open, labels) = Default::default();
        Self { space: EngineSpace::new(task), board, square_goal, last_inference, met, pending, open, labels }
    }

    fn run(mut self) -> Option<Terrain> {
        for start in self.space.task().starts().cloned().collect::<Vec<_>>() {
            let start = self.space.state(&start).ok()?;
            self.enter(start)?;
        }
        self.spread()?;
        let Board { rows, columns } = self.board;
        let squares = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        for square in squares.clone() {
            if !self.open.contains(&square) {
                let state = self.state_on(square);
                self.pending.extend(state);
                self.spread()?;
            }
        }
        self.labels.sort();
        Some(Terrain { walls: squares.filter(|square| !self.open.contains(square)).collect(), labels: self.labels })
    }

    /// Follows the moves from the pending states, until they lead nowhere new or every square is open.
    fn spread(&mut self) -> Option<()> {
        let mut steps = Vec::new();
        while self.space.task().machine.inferences() <= self.last_inference {
            let is_bare = self.open.len() as u64 == self.board.rows * self.board.columns;
            let Some(state) = self.pending.pop().filter(|_| !is_bare) else { return Some(()) };
            self.space.steps(&state, None, &mut steps).ok()?;
            steps.drain(..).try_for_each(|step| self.enter(step.state))?;
        }
        None
    }

    fn enter(&mut self, state: Ground) -> Option<()> {
        if !self.met.insert(state) {
            return Some(());
        }
        let task = self.space.task();
        let answers = task.machine.call(self.square_goal, &[state]);
        let Some(square) = self.board.square_among(answers).ok()? else { return Some(()) };
        self.pending.push(state);
        if self.open.insert(square)
            && let term @ (Term::Integer(_) | Term::Atom(_)) = task.machine.to_term(state)
        {
            let label = task.abridge(&term);
            self.labels.extend((label.chars().count() <= LONGEST_LABEL).then_some((square, label)));
        }
        Some(())
    }

    /// What `square/3` gives when it is asked backwards, as most can be.
    fn state_on(&mut self, (row, column): Square) -> Option<Ground> {
        let place = [row, column].map(|index| Term::Integer(index as i64));
        let goal = Term::compound(Atom::new("square"), [[Term::Variable(0)].as_slice(), &place].concat());
        let machine = &mut self.space.task().machine;
        let mut answers = machine.solve(&goal);
        let state = answers.next().ok()?.then(|| answers.term(0))?.ok()?;
        drop(answers);
        machine.intern(&state)
    }
}
