//! Solvers for one puzzle each, with packed states and tables sized in advance. They give a length, not a path.

use std::array::from_fn;

use crate::workloads::{DISCS, PANCAKES, Puzzle, SHUFFLED, SIDE, SMALL_TILES, beside, from_home, jumps, place_of};

pub fn solve(puzzle: Puzzle) -> Option<usize> {
    let nibbles = |items: &[u8]| items.iter().rfold(0, |packed, &item| packed << 4 | u64::from(item));
    let hashed = |bits: u32| {
        let mut table = vec![0; 1 << bits];
        move |state: u64| {
            let mut slot = (state.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize;
            while table[slot] != 0 && table[slot] != state {
                slot = (slot + 1) & ((1 << bits) - 1);
            }
            std::mem::replace(&mut table[slot], state) == 0
        }
    };
    let dense = |size: usize| {
        let mut seen = vec![0_u64; size.div_ceil(64)];
        move |state: u64| {
            let (word, bit) = (&mut seen[state as usize / 64], 1 << (state % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        }
    };
    Some(match puzzle {
        Puzzle::Knight => {
            flood(0, Some((SIDE * SIDE - 1) as u64), dense(SIDE * SIDE), |square| jumps(square as u32).map(u64::from))
        }
        Puzzle::SmallTiles => flood(nibbles(&SMALL_TILES) | 9 << 40, None, hashed(22), slides),
        Puzzle::Pancakes => flood(nibbles(&from_fn::<u8, PANCAKES, _>(|size| size as u8)), None, hashed(23), flips),
        Puzzle::Hanoi => flood(0, Some(2 * EACH_DISC), dense(1 << (2 * DISCS)), lifts),
        Puzzle::FifteenBestFirst | Puzzle::Blocks | Puzzle::Lift => return None,
        Puzzle::FifteenDeepening => Deepening::solve()?,
    })
}

/// The depth of `goal` or, without one, the number of states.
fn flood<I: Iterator<Item = u64>>(
    start: u64,
    goal: Option<u64>,
    mut is_new: impl FnMut(u64) -> bool,
    moves: impl Fn(u64) -> I,
) -> usize {
    is_new(start);
    let (mut layer, mut next, mut depth, mut states) = (vec![start], Vec::new(), 0, 0);
    while !layer.is_empty() {
        if goal.is_some_and(|goal| layer.contains(&goal)) {
            return depth;
        }
        (depth, states) = (depth + 1, states + layer.len());
        for state in layer.drain(..) {
            moves(state).filter(|&successor| is_new(successor)).for_each(|successor| next.push(successor));
        }
        std::mem::swap(&mut layer, &mut next);
    }
    states
}

/// Ten nibbles of tiles, and above them the blank's place.
fn slides(state: u64) -> impl Iterator<Item = u64> {
    let blank = (state >> 40) as usize;
    beside(blank, 5, 10).map(move |place| {
        let tile = state >> (4 * place) & 15;
        state ^ tile << (4 * place) ^ tile << (4 * blank) ^ ((blank ^ place) as u64) << 40
    })
}

fn flips(stack: u64) -> impl Iterator<Item = u64> {
    let bytes = stack.swap_bytes();
    let reversed = (bytes & 0x0F0F_0F0F_0F0F_0F0F) << 4 | bytes >> 4 & 0x0F0F_0F0F_0F0F_0F0F;
    (2..=PANCAKES).map(move |count| stack >> (4 * count) << (4 * count) | reversed >> (64 - 4 * count))
}

/// The low bit of each disc's two, which hold its peg.
const EACH_DISC: u64 = ((1 << (2 * DISCS)) - 1) / 3;

fn lifts(pegs: u64) -> impl Iterator<Item = u64> {
    let tops = [!(pegs | pegs >> 1), pegs, pegs >> 1].map(|discs| (discs & EACH_DISC).trailing_zeros());
    let pairs =
        [(0, 1), (0, 2), (1, 2)].into_iter().map(move |(left, right)| (left ^ right, tops[left].min(tops[right])));
    pairs.filter(|&(_, disc)| disc < 64).map(move |(change, disc)| pegs ^ (change as u64) << disc)
}

/// IDA* on one board that is changed in place, with the estimate updated from a table.
struct Deepening {
    tiles: [u8; 16],
    neighbours: [Vec<usize>; 16],
    distance: [[usize; 16]; 16],
}

impl Deepening {
    fn solve() -> Option<usize> {
        let neighbours = from_fn(|place| beside(place, 4, 16).collect());
        let mut search = Self {
            tiles: SHUFFLED,
            neighbours,
            distance: from_fn(|tile| from_fn(|place| from_home(tile as u8, place))),
        };
        let (blank, estimate) = (place_of(0, &SHUFFLED), (0..16).map(|place| from_home(SHUFFLED[place], place)).sum());
        (estimate..).step_by(2).find(|&bound| search.reaches_goal(blank, blank, estimate, bound))
    }

    fn reaches_goal(&mut self, blank: usize, previous: usize, estimate: usize, moves_left: usize) -> bool {
        for index in 0..self.neighbours[blank].len() {
            let place = self.neighbours[blank][index] % 16;
            let tile = self.tiles[place];
            let distance = &self.distance[usize::from(tile % 16)];
            let estimate = estimate + distance[blank] - distance[place];
            if place != previous && estimate < moves_left {
                self.tiles[blank] = tile;
                if estimate == 0 || self.reaches_goal(place, blank, estimate, moves_left - 1) {
                    return true;
                }
                self.tiles[place] = tile;
            }
        }
        false
    }
}
