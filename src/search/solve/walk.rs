//! The inner loop of IDA*: a depth-first walk through everything below one state whose total is within a bound.
//!
//! A table's index is a sum over the facts of a state, so a move changes it by a step that is looked up for each cell
//! that the move takes from. Four indexes go together as a *stage*. A state's children pass through the stages side by
//! side, with no branch on an entry, so that their reads of memory overlap. Only those that pass them all get a board.

use std::ops::Range;

use super::estimator::Reading;
use super::{Estimator, Hint};
use crate::analysis::pieces::Pieces;
use crate::analysis::pruning::Followers;
use crate::analysis::puzzle::Contents;
use crate::search::store::prefetch;

const LANES: usize = 4;
/// Boards are copied in blocks of this many cells.
const BLOCK: usize = 32;
/// About how many stages a child passes through, where there are many.
const USUAL_STAGES: usize = 3;

type Indexes = [u32; LANES];

/// A rule, as it is tried after another.
#[derive(Clone)]
struct Move {
    rule: u32,
    cost: u32,
    /// The list of moves that may follow.
    list: u32,
    checks: Range<u32>,
    sources: Range<u32>,
}

struct Stage {
    readings: [Option<Reading>; LANES],
    /// For each lane, all ones where the next lane is added to it.
    carries: Indexes,
    /// What the indexes change by, for each source and content.
    steps: Vec<Indexes>,
}

/// The rules and the estimator, laid out for the walk.
pub(crate) struct Walkway {
    pub(crate) estimator: Estimator,
    lists: Vec<Range<u32>>,
    moves: Vec<Move>,
    checks: Vec<(usize, Contents)>,
    /// A cell that a rule takes from, and where in a stage's steps its contents begin.
    sources: Vec<(u32, u32)>,
    stages: Vec<Stage>,
    /// By a sum of entries, the real cost that it stands for.
    worths: Vec<u64>,
    /// Whether a state is at most the cost of a move nearer to a goal than the state after that move.
    is_reversible: bool,
}

impl Walkway {
    pub(crate) fn new(pieces: &Pieces, followers: &Followers, is_reversible: bool, estimator: Estimator) -> Self {
        let (mut stages, puzzle) = (stages_of(&estimator), &pieces.puzzle);
        let (mut sources, mut sources_by_rule, mut first_step) = (Vec::new(), Vec::new(), 0);
        for rule in &puzzle.rules {
            let first = sources.len() as u32;
            for change in &rule.changes {
                let step = |stage: &Stage, content: u8| -> Indexes {
                    let ends = [(change.from, content), (change.to, change.apply(content))];
                    let [before, after] = ends.map(|fact| pieces.numbering.of(fact));
                    let step = |reading: &Reading| reading.weights[after].wrapping_sub(reading.weights[before]);
                    std::array::from_fn(|lane| stage.readings[lane].as_ref().map_or(0, step))
                };
                let matters =
                    |stage: &Stage| rule.guard[change.from].iter().any(|content| step(stage, content) != [0; LANES]);
                if stages.iter().any(matters) {
                    for stage in &mut stages {
                        let steps: Vec<Indexes> =
                            (0..change.map.len()).map(|content| step(stage, content as u8)).collect();
                        stage.steps.extend(steps);
                    }
                    sources.push((change.from as u32, first_step));
                    first_step += change.map.len() as u32;
                }
            }
            sources_by_rule.push(first..sources.len() as u32);
        }
        let (mut lists, mut moves, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for list in &followers.lists {
            lists.push(moves.len() as u32..(moves.len() + list.len()) as u32);
            for follower in list {
                let (rule, first) = (&puzzle.rules[follower.rule], checks.len() as u32);
                checks.extend(follower.checks.iter().map(|&cell| (cell, rule.guard[cell])));
                moves.push(Move {
                    rule: follower.rule as u32,
                    cost: rule.cost,
                    list: followers.list_after(follower.rule) as u32,
                    checks: first..checks.len() as u32,
                    sources: sources_by_rule[follower.rule].clone(),
                });
            }
        }
        let longest = estimator.views.iter().map(|view| view.readings.len()).max().unwrap_or(0);
        let worths = (0..=255 * longest as u64).map(|sum| estimator.charges.worth(sum)).collect();
        Self { estimator, lists, moves, checks, sources, stages, worths, is_reversible }
    }

    /// How many times as long a child takes as one whose move changes a single index.
    pub(crate) fn work_per_child(&self) -> u64 {
        let sources: usize = self.moves.iter().map(|next| next.sources.len()).sum();
        1 + (sources * self.stages.len().min(USUAL_STAGES) / (4 * self.moves.len().max(1))) as u64
    }
}

/// The readings in stages, with no view divided that a stage can hold.
fn stages_of(estimator: &Estimator) -> Vec<Stage> {
    let mut lanes: Vec<(Option<Reading>, u32)> = Vec::new();
    for readings in estimator.views.iter().map(|view| &view.readings) {
        if lanes.len() % LANES + readings.len() > LANES {
            lanes.resize(lanes.len().next_multiple_of(LANES), (None, 0));
        }
        let carry = |index: usize| if index + 1 < readings.len() { u32::MAX } else { 0 };
        lanes.extend(readings.iter().enumerate().map(|(index, reading)| (Some(reading.clone()), carry(index))));
    }
    lanes.resize(lanes.len().next_multiple_of(LANES), (None, 0));
    let stage = |lanes: &[(Option<Reading>, u32); LANES]| Stage {
        readings: lanes.clone().map(|lane| lane.0),
        carries: lanes.each_ref().map(|lane| lane.1),
        steps: Vec::new(),
    };
    lanes.as_chunks().0.iter().map(stage).collect()
}

fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// What a walk tells as it goes. Each call gives the bound to go on with, or `None` to end the walk.
pub(super) trait Listener {
    /// Also gives the expansions until the next call.
    fn poll(&mut self, expanded: u64, generated: u64) -> Option<(u64, u64)>;

    fn found(&mut self, path: &[usize], cost: u64) -> Option<u64>;

    /// The walk has come to the depth at which it was told to turn back.
    fn cut(&mut self, path: &[usize]);
}

/// A state that is within the bound as far as is known.
#[derive(Clone, Copy, Default)]
struct Child {
    /// Its place in [`Walkway::moves`], and that of its first stage in [`Walk::indexes`].
    made_by: u32,
    indexes: u32,
    gaps: u32,
    /// The sum of a view that goes on in the next stage, and the largest so far.
    partial: u32,
    largest: u32,
}

pub(super) struct Walk<'a, 'h> {
    pieces: &'a Pieces,
    way: &'a Walkway,
    /// For each stage, the entries of its lanes.
    entries: Vec<[&'a [u8]; LANES]>,
    listener: &'a mut dyn Listener,
    hint: Option<Hint<'h>>,
    bound: u64,
    /// The least total above the bound, of all that have been turned away.
    pub(super) next_bound: u64,
    pub(super) cut_depth: usize,
    path: Vec<usize>,
    /// A board for each depth.
    boards: Vec<[u8; BLOCK]>,
    blocks: usize,
    children: Vec<Child>,
    indexes: Vec<Indexes>,
    /// Since the last poll.
    pub(super) expanded: u64,
    pub(super) generated: u64,
    stride: u64,
}

impl<'a, 'h> Walk<'a, 'h> {
    pub(super) fn new(
        pieces: &'a Pieces,
        way: &'a Walkway,
        listener: &'a mut dyn Listener,
        hint: Option<Hint<'h>>,
    ) -> Self {
        let entries = |stage: &'a Stage| {
            stage.readings.each_ref().map(|reading| reading.as_ref().map_or(&[0][..], |reading| &reading.table.entries))
        };
        Self {
            pieces,
            way,
            entries: way.stages.iter().map(entries).collect(),
            listener,
            hint,
            bound: 0,
            next_bound: u64::MAX,
            cut_depth: usize::MAX,
            path: Vec::new(),
            boards: Vec::new(),
            blocks: pieces.puzzle.sizes.len().div_ceil(BLOCK),
            children: Vec::new(),
            indexes: Vec::new(),
            expanded: 0,
            generated: 0,
            stride: 0,
        }
    }

    /// Walks below the end of `path`, which is no goal. `list` is the moves that may follow. `None` if it was ended.
    pub(super) fn below(&mut self, start: &[u8], path: &[usize], list: usize) -> Option<()> {
        let (pieces, way) = (self.pieces, self.way);
        let state = path.iter().fold(start.to_vec(), |state, &rule| pieces.puzzle.rules[rule].apply(&state));
        self.path = path.to_vec();
        self.boards.resize((path.len() + 1) * self.blocks, [0; BLOCK]);
        self.boards[path.len() * self.blocks..].as_flattened_mut()[..state.len()].copy_from_slice(&state);
        let index = |reading: &Reading| pieces.numbering.of_state(&state).map(|fact| reading.weights[fact]).sum();
        let indexes = |stage: &Stage| stage.readings.each_ref().map(|reading| reading.as_ref().map_or(0, index));
        self.indexes.resize(self.indexes.len().max(way.stages.len()), [0; LANES]);
        self.indexes.iter_mut().zip(&way.stages).for_each(|(own, stage)| *own = indexes(stage));
        let gaps = way.estimator.relation.as_ref().map_or(0, |relation| relation.gaps(&state)) as u32;
        self.visit(Child { gaps, ..Child::default() }, list, pieces.puzzle.cost_of(path), 1).map(drop)
    }

    /// Expands the state on the last board. Its children may use the places from `free`. Gives a bound on the cost from
    /// the state to a goal, where it has learnt one that takes the state itself beyond the bound, and otherwise 0.
    fn visit(&mut self, node: Child, list: usize, cost: u64, free: usize) -> Option<u64> {
        if self.expanded == self.stride {
            let counts = (std::mem::take(&mut self.expanded), std::mem::take(&mut self.generated));
            (self.bound, self.stride) = self.listener.poll(counts.0, counts.1)?;
        }
        self.expanded += 1;
        let (way, depth) = (self.way, self.path.len());
        let moves = &way.lists[list];
        if self.children.len() < free + moves.len() || self.boards.len() < (depth + 2) * self.blocks {
            self.make_room(free + moves.len(), depth + 2);
        }
        let mut end = self.generate(node, moves, cost, free);
        for stage in 0..way.stages.len() {
            let at_least;
            (end, at_least) = self.sift(node, stage, cost, free..end);
            if self.is_beyond(cost, at_least) {
                return Some(at_least);
            }
            if end == free {
                return Some(0);
            }
        }
        for child in free..end {
            let child = self.children[child];
            let made_by = &way.moves[child.made_by as usize];
            self.path.push(made_by.rule as usize);
            let beyond = self.enter(child, made_by, cost + u64::from(made_by.cost), free + moves.len())?;
            self.path.pop();
            let at_least = beyond.saturating_sub(made_by.cost.into());
            if self.is_beyond(cost, at_least) {
                return Some(at_least);
            }
        }
        Some(0)
    }

    /// Whether a bound that came from a child takes its parent beyond the bound: bidirectional pathmax.
    #[inline]
    fn is_beyond(&mut self, cost: u64, at_least: u64) -> bool {
        let is_beyond = self.way.is_reversible && cost + at_least > self.bound;
        if is_beyond {
            self.next_bound = self.next_bound.min(cost + at_least);
        }
        is_beyond
    }

    #[cold]
    fn make_room(&mut self, children: usize, boards: usize) {
        self.children.resize(self.children.len().max(children), Child::default());
        self.indexes.resize(self.children.len() * self.way.stages.len(), [0; LANES]);
        self.boards.resize(self.boards.len().max(boards * self.blocks), [0; BLOCK]);
    }

    /// Lists the children that the guards and the relation let through, and gives the place after them.
    #[inline]
    fn generate(&mut self, node: Child, moves: &Range<u32>, cost: u64, free: usize) -> usize {
        let way = self.way;
        let board = &self.boards[self.path.len() * self.blocks..].as_flattened()[..self.pieces.puzzle.sizes.len()];
        let mut end = free;
        for (made_by, next) in moves.clone().zip(&way.moves[span(moves)]) {
            if !next.checks.is_empty()
                && !way.checks[span(&next.checks)].iter().all(|(cell, allowed)| allowed.has(board[*cell]))
            {
                continue;
            }
            self.generated += 1;
            let (mut gaps, mut total) = (node.gaps as usize, cost + u64::from(next.cost));
            if let Some(relation) = &way.estimator.relation {
                for &(broken, made) in &relation.exchanges[next.rule as usize] {
                    gaps = gaps + relation.gap(board, made) - relation.gap(board, broken);
                }
                total += relation.price(gaps);
            }
            let indexes = (end * way.stages.len()) as u32;
            self.children[end] = Child { made_by, indexes, gaps: gaps as u32, partial: 0, largest: 0 };
            self.next_bound = self.next_bound.min(if total > self.bound { total } else { u64::MAX });
            end += usize::from(total <= self.bound);
        }
        end
    }

    /// Keeps the children that one stage lets through. Gives the place after them, and a bound for their parent.
    #[inline]
    fn sift(&mut self, node: Child, stage: usize, cost: u64, places: Range<usize>) -> (usize, u64) {
        let (way, bound, entries) = (self.way, self.bound, self.entries[stage]);
        let Stage { carries, steps, .. } = &way.stages[stage];
        let board = self.boards[self.path.len() * self.blocks..].as_flattened();
        let parent = self.indexes[node.indexes as usize + stage];
        for child in &self.children[places.clone()] {
            let mut indexes = parent;
            for &(cell, first) in &way.sources[span(&way.moves[child.made_by as usize].sources)] {
                let step = steps[first as usize + usize::from(board[cell as usize])];
                indexes = std::array::from_fn(|lane| indexes[lane].wrapping_add(step[lane]));
            }
            self.indexes[child.indexes as usize + stage] = indexes;
            (0..LANES).for_each(|lane| prefetch(entries[lane], indexes[lane] as usize));
        }
        let (mut end, mut next_bound, mut at_least) = (places.start, self.next_bound, 0);
        for place in places {
            let mut child = self.children[place];
            let (made_by, indexes) = (&way.moves[child.made_by as usize], self.indexes[child.indexes as usize + stage]);
            for lane in 0..LANES {
                child.partial += u32::from(entries[lane][indexes[lane] as usize]);
                child.largest = child.largest.max(child.partial);
                child.partial &= carries[lane];
            }
            let (estimate, step) = (way.worths[child.largest as usize], u64::from(made_by.cost));
            let total = cost + step + estimate;
            at_least = estimate.saturating_sub(step).max(at_least);
            next_bound = next_bound.min(if total > bound { total } else { u64::MAX });
            self.children[end] = child;
            end += usize::from(total <= bound);
        }
        self.next_bound = next_bound;
        (end, at_least)
    }

    /// Makes the board of a child, whose rule is the last of the path, and goes on from it.
    #[inline]
    fn enter(&mut self, child: Child, made_by: &Move, cost: u64, free: usize) -> Option<u64> {
        let puzzle = &self.pieces.puzzle;
        let (earlier, later) = self.boards.split_at_mut(self.path.len() * self.blocks);
        let parent = &earlier[earlier.len() - self.blocks..];
        later[0] = parent[0];
        if self.blocks > 1 {
            later[..self.blocks].copy_from_slice(parent);
        }
        let (parent, board) = (parent.as_flattened(), later.as_flattened_mut());
        for change in &puzzle.rules[made_by.rule as usize].changes {
            board[change.to] = change.apply(parent[change.from]);
        }
        let board = &board[..puzzle.sizes.len()];
        if child.largest | child.gaps == 0 && puzzle.is_goal(board) {
            self.bound = self.listener.found(&self.path, cost)?;
            return Some(0);
        }
        if let Some(hint) = &mut self.hint
            && let total = cost + hint(board)
            && total > self.bound
        {
            self.next_bound = self.next_bound.min(total);
            return Some(0);
        }
        if self.path.len() == self.cut_depth {
            self.listener.cut(&self.path);
            return Some(0);
        }
        self.visit(child, made_by.list as usize, cost, free)
    }
}
