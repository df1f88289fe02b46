//! Watchers that keep what a search does, for pictures and replays.

use rustc_hash::FxHashSet;

use crate::problem::{Fault, Interest, MOST_SQUARES, Move, Task, Watcher};
use crate::search::Counts;
use crate::term::{Number, Term};

/// A replay holds this many steps, unless they pass the number of moves, or of terms in their states, first.
const MOST_STEPS: usize = 5000;
const MOST_MOVES: usize = 50_000;
const MOST_TERMS: usize = 20_000_000;

/// Several watchers as one. Each hears what it is interested in.
pub(crate) struct Watchers<'a>(Vec<&'a mut dyn Watcher>);

impl<'a> Watchers<'a> {
    pub(crate) fn of(first: &'a mut dyn Watcher) -> Self {
        Self(vec![first])
    }

    pub(crate) fn and(mut self, another: Option<&'a mut (impl Watcher + 'a)>) -> Self {
        self.0.extend(another.map(|watcher| watcher as &mut dyn Watcher));
        self
    }

    fn wanting(&mut self, interest: Interest) -> impl Iterator<Item = &mut &'a mut dyn Watcher> {
        self.0.iter_mut().filter(move |watcher| watcher.interest() >= interest)
    }
}

impl Watcher for Watchers<'_> {
    fn interest(&self) -> Interest {
        self.0.iter().map(|watcher| watcher.interest()).fold(Interest::Ticks, Ord::max)
    }

    fn round_began(&mut self, bound: Number) {
        self.wanting(Interest::Moves).for_each(|watcher| watcher.round_began(bound));
    }

    fn came_from(&mut self, parent: &Term) {
        self.wanting(Interest::Moves).for_each(|watcher| watcher.came_from(parent));
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        self.wanting(Interest::Expansions).try_for_each(|watcher| watcher.expanding(state, cost, estimate))
    }

    fn moved(&mut self, step: Move) {
        self.wanting(Interest::Moves).for_each(|watcher| watcher.moved(step.clone()));
    }

    fn cut_off(&mut self, state: &Term, cost: Number, estimate: Number) {
        self.wanting(Interest::Moves).for_each(|watcher| watcher.cut_off(state, cost, estimate));
    }

    fn stage(&mut self, name: &'static str) {
        self.0.iter_mut().for_each(|watcher| watcher.stage(name));
    }

    fn wants_sample(&self) -> bool {
        self.0.iter().any(|watcher| watcher.wants_sample())
    }

    fn sample(&mut self, state: &Term) {
        self.0.iter_mut().filter(|watcher| watcher.wants_sample()).for_each(|watcher| watcher.sample(state));
    }

    fn tick(&mut self, counts: Counts, lower_bound: Option<Number>) {
        self.0.iter_mut().for_each(|watcher| watcher.tick(counts, lower_bound));
    }

    fn finish(&mut self) {
        self.0.iter_mut().for_each(|watcher| watcher.finish());
    }
}

/// A state with its g and h.
pub(crate) struct Valued {
    pub(crate) state: Term,
    pub(crate) cost: Number,
    pub(crate) estimate: Number,
}

/// One step of a search: a state that left the queue, and what became of its successors.
pub(crate) struct Expansion {
    pub(crate) of: Valued,
    pub(crate) parent: Option<Term>,
    /// Where the search deepens in rounds.
    pub(crate) bound: Option<Number>,
    pub(crate) begins_round: bool,
    pub(crate) queued: Vec<Valued>,
    /// Left out because they lie beyond the bound.
    pub(crate) beyond: Vec<Valued>,
    /// Left out because they were met before, each with the cost of the move.
    pub(crate) known: Vec<(Term, Number)>,
}

/// Keeps the first steps of a search, each of them whole.
pub(crate) struct Recorder {
    pub(crate) steps: Vec<Expansion>,
    /// `None` where there is no cap.
    room: Option<Room>,
    is_full: bool,
    parent: Option<Term>,
    bound: Option<Number>,
    begins_round: bool,
}

struct Room {
    moves: usize,
    terms: usize,
}

impl Recorder {
    /// For a replay, which must stay small.
    pub(crate) fn capped() -> Self {
        Self { room: Some(Room { moves: MOST_MOVES, terms: MOST_TERMS }), ..Self::endless() }
    }

    /// For a caller that takes the steps away as they come.
    pub(crate) fn endless() -> Self {
        Self { steps: Vec::new(), room: None, is_full: false, parent: None, bound: None, begins_round: false }
    }
}

impl Room {
    /// States share their parts, and may double in size at each move. Drawing one means walking all of it.
    fn take(&mut self, state: &Term) -> Option<()> {
        self.moves = self.moves.checked_sub(1)?;
        self.terms = self.terms.checked_sub(state.subterms().take(self.terms + 1).count())?;
        Some(())
    }
}

impl Watcher for Recorder {
    fn interest(&self) -> Interest {
        if self.is_full { Interest::Ticks } else { Interest::Moves }
    }

    fn round_began(&mut self, bound: Number) {
        (self.bound, self.begins_round) = (Some(bound), true);
    }

    fn came_from(&mut self, parent: &Term) {
        self.parent = Some(parent.clone());
    }

    fn expanding(&mut self, state: &Term, cost: Number, estimate: Number) -> Result<(), Fault> {
        self.is_full |= self.room.is_some() && self.steps.len() == MOST_STEPS;
        if !self.is_full {
            self.steps.push(Expansion {
                of: Valued { state: state.clone(), cost, estimate },
                parent: self.parent.take(),
                bound: self.bound,
                begins_round: std::mem::take(&mut self.begins_round),
                queued: Vec::new(),
                beyond: Vec::new(),
                known: Vec::new(),
            });
        }
        Ok(())
    }

    fn moved(&mut self, step: Move) {
        if self.room.as_mut().is_some_and(|room| room.take(&step.to).is_none()) {
            self.is_full = true;
            self.steps.pop();
        } else if let Some(last) = self.steps.last_mut() {
            match step.queued {
                Some((cost, estimate)) => last.queued.push(Valued { state: step.to, cost, estimate }),
                None => last.known.push((step.to, step.cost)),
            }
        }
    }

    fn cut_off(&mut self, state: &Term, cost: Number, estimate: Number) {
        if let Some(last) = self.steps.last_mut() {
            // It has just been heard of as a move that was not queued.
            last.known.pop();
            last.beyond.push(Valued { state: state.clone(), cost, estimate });
        }
    }
}

/// Keeps the states that a search expands, to shade their squares.
#[derive(Default)]
pub(crate) struct Region {
    states: FxHashSet<Term>,
    expansions: u64,
}

impl Region {
    /// Iterative deepening expands the same states many times.
    const MOST_EXPANSIONS: u64 = 4 * MOST_SQUARES;

    /// `None` where the task has no board to shade, as watching slows a search.
    pub(crate) fn on_board(task: &Task) -> Option<Self> {
        task.board.filter(|board| board.rows.saturating_mul(board.columns) <= MOST_SQUARES).map(|_| Self::default())
    }

    /// None of them, where the search was too long to follow.
    pub(crate) fn states(&self) -> impl Iterator<Item = &Term> {
        self.states.iter()
    }
}

impl Watcher for Region {
    fn interest(&self) -> Interest {
        if self.expansions > Self::MOST_EXPANSIONS { Interest::Ticks } else { Interest::Expansions }
    }

    fn expanding(&mut self, state: &Term, _: Number, _: Number) -> Result<(), Fault> {
        self.expansions += 1;
        self.states.insert(state.clone());
        if self.expansions > Self::MOST_EXPANSIONS {
            self.states = FxHashSet::default();
        }
        Ok(())
    }
}
