//! Each puzzle as a Rust programmer would write it on the `pathfinding` crate, without allocating for successors.

use std::array::from_fn;

use arrayvec::ArrayVec;
use pathfinding::prelude::{astar, bfs, bfs_reach, idastar};

use crate::collections::{BLOCKS, PAIRS, restackings, rides};
use crate::workloads::{
    DISCS, PANCAKES, Puzzle, SHUFFLED, SIDE, SMALL_TILES, SOLVED, beside, from_home, jumps, place_of,
};

pub fn solve(puzzle: Puzzle) -> Option<usize> {
    let costed_slides = |tiles: &[u8; 16]| slides(*tiles, 4).map(|next| (next, 1)).collect::<ArrayVec<_, 4>>();
    let manhattan =
        |tiles: &[u8; 16]| tiles.iter().enumerate().map(|(place, &tile)| from_home(tile, place)).sum::<usize>();
    Some(match puzzle {
        Puzzle::Knight => {
            bfs(&0, |&square| jumps(square).collect::<ArrayVec<_, 8>>(), |&square| square as usize == SIDE * SIDE - 1)?
                .len()
                - 1
        }
        Puzzle::SmallTiles => bfs_reach(SMALL_TILES, |&tiles| slides(tiles, 5).collect::<ArrayVec<_, 4>>()).count(),
        Puzzle::Pancakes => bfs_reach(from_fn(|size| size as u8 + 1), |&stack| flips(stack)).count(),
        Puzzle::Hanoi => {
            bfs(&[0; DISCS], |&pegs| lifts(pegs).collect::<ArrayVec<_, 3>>(), |pegs| *pegs == [2; DISCS])?.len() - 1
        }
        Puzzle::Blocks => bfs_reach([BLOCKS as u8; BLOCKS], restackings).count(),
        Puzzle::Lift => bfs(&(1, [[1, 1]; PAIRS]), rides, |(_, pairs)| *pairs == [[4, 4]; PAIRS])?.len() - 1,
        Puzzle::FifteenBestFirst => astar(&SHUFFLED, costed_slides, manhattan, |tiles| *tiles == SOLVED)?.1,
        Puzzle::FifteenDeepening => idastar(&SHUFFLED, costed_slides, manhattan, |tiles| *tiles == SOLVED)?.1,
    })
}

fn slides<const CELLS: usize>(tiles: [u8; CELLS], width: usize) -> impl Iterator<Item = [u8; CELLS]> {
    let blank = place_of(0, &tiles);
    beside(blank, width, CELLS).map(move |place| {
        let mut next = tiles;
        next.swap(blank, place);
        next
    })
}

fn flips(stack: [u8; PANCAKES]) -> [[u8; PANCAKES]; PANCAKES - 1] {
    from_fn(|flip| {
        let mut next = stack;
        next[..flip + 2].reverse();
        next
    })
}

/// A state gives the peg of each disc, smallest first.
fn lifts(pegs: [u8; DISCS]) -> impl Iterator<Item = [u8; DISCS]> {
    let tops: [usize; 3] = from_fn(|peg| pegs.iter().position(|&on| usize::from(on) == peg).unwrap_or(DISCS));
    (0..9).map(|pair| (pair / 3, pair % 3)).filter(move |&(from, to)| tops[from] < tops[to]).map(move |(from, to)| {
        let mut next = pegs;
        next[tops[from]] = to as u8;
        next
    })
}
