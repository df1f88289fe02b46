//! The moves of puzzles whose rules keep sorted lists and stacks, with their states encoded by hand for `pathfinding`.

use arrayvec::ArrayVec;

pub const BLOCKS: usize = 9;
pub const PAIRS: usize = 16;

/// What each block stands on, where `BLOCKS` is the table.
pub fn restackings(below: &[u8; BLOCKS]) -> ArrayVec<[u8; BLOCKS], { BLOCKS * BLOCKS }> {
    let table = BLOCKS as u8;
    let clear: ArrayVec<u8, BLOCKS> = (0..table).filter(|block| !below.contains(block)).collect();
    let mut found = ArrayVec::new();
    for &block in &clear {
        for &place in
            clear.iter().chain([&table]).filter(|&&place| place != block && place != below[usize::from(block)])
        {
            let mut next = *below;
            next[usize::from(block)] = place;
            found.push(next);
        }
    }
    found
}

/// The lift's floor, and the floors of each generator and its chip, sorted.
pub type Building = (u8, [[u8; 2]; PAIRS]);

pub fn rides(&(floor, pairs): &Building) -> Vec<Building> {
    let is_safe = |pairs: &[[u8; 2]; PAIRS]| {
        let generators = pairs.iter().fold(0, |floors, pair| floors | 1 << pair[0]);
        pairs.iter().all(|&[generator, chip]| generator == chip || generators >> chip & 1 == 0)
    };
    let here: ArrayVec<usize, { 2 * PAIRS }> =
        (0..2 * PAIRS).filter(|&item| pairs.as_flattened()[item] == floor).collect();
    let mut found = Vec::new();
    for to in [floor + 1, floor - 1].into_iter().filter(|to| (1..=4).contains(to)) {
        for (position, &first) in here.iter().enumerate() {
            for &second in &here[position..] {
                let mut next = pairs;
                (next.as_flattened_mut()[first], next.as_flattened_mut()[second]) = (to, to);
                if is_safe(&next) {
                    next.sort_unstable();
                    found.push((to, next));
                }
            }
        }
    }
    found
}
