//! The moves of puzzles whose rules keep sets and stacks, with their states encoded by hand for `pathfinding`.

use arrayvec::ArrayVec;

pub const BLOCKS: usize = 9;
pub const PAIRS: usize = 16;

/// What each block stands on, where `BLOCKS` is the table.
pub fn restackings(below: &[u8; BLOCKS]) -> ArrayVec<[u8; BLOCKS], { BLOCKS * BLOCKS }> {
    let table = BLOCKS as u8;
    let clear: ArrayVec<u8, BLOCKS> = (0..table).filter(|block| !below.contains(block)).collect();
    let mut found = ArrayVec::new();
    for &block in &clear {
        for &place in clear.iter().chain([&table]).filter(|&&place| place != block && place != below[usize::from(block)]) {
            let mut next = *below;
            next[usize::from(block)] = place;
            found.push(next);
        }
    }
    found
}

/// The pusher's square and a bit for each crate, on a board of 6x6 inside a wall.
pub type Warehouse = (u8, u64);

pub fn warehouse() -> Warehouse {
    (square(4, 4), [(2, 3), (3, 5), (4, 3), (5, 5)].iter().map(|&(x, y)| 1 << square(x, y)).sum())
}

const fn square(x: u8, y: u8) -> u8 {
    8 * x + y
}

pub fn pushes(&(pusher, crates): &Warehouse) -> ArrayVec<Warehouse, 4> {
    const FLOOR: u64 = 0x007E_7E7E_7E7E_7E00 & !(1 << square(3, 3)) & !(1 << square(5, 2));
    let has = |squares: u64, square: u8| squares >> square & 1 == 1;
    let step = |step: i8| {
        let (next, beyond) = (pusher.wrapping_add_signed(step), pusher.wrapping_add_signed(2 * step));
        match has(crates, next) {
            true => has(FLOOR & !crates, beyond).then(|| (next, crates ^ 1 << next ^ 1 << beyond)),
            false => has(FLOOR, next).then_some((next, crates)),
        }
    };
    [8, -8, 1, -1].into_iter().filter_map(step).collect()
}

/// The lift's floor, and the floors of each generator and its chip, sorted.
pub type Building = (u8, [[u8; 2]; PAIRS]);

pub fn rides(&(floor, pairs): &Building) -> Vec<Building> {
    let is_safe = |pairs: &[[u8; 2]; PAIRS]| {
        let generators = pairs.iter().fold(0, |floors, pair| floors | 1 << pair[0]);
        pairs.iter().all(|&[generator, chip]| generator == chip || generators >> chip & 1 == 0)
    };
    let here: ArrayVec<usize, { 2 * PAIRS }> = (0..2 * PAIRS).filter(|&item| pairs.as_flattened()[item] == floor).collect();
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

/// Each tube is a byte for each unit of colour, the top one lowest.
pub type Tubes = [u32; 8];

pub fn tubes() -> Tubes {
    [b"rgby", b"gpyr", b"obrp", b"yogb", b"proy", b"bgpo", &[0; 4], &[0; 4]].map(|tube| u32::from_le_bytes(*tube))
}

pub fn pours(tubes: &Tubes) -> ArrayVec<Tubes, 56> {
    let mut found = ArrayVec::new();
    for from in (0..8).filter(|&from| tubes[from] != 0) {
        let colour = tubes[from] & 0xFF;
        let takes = |tube: u32| tube == 0 || (tube & 0xFF == colour && tube >> 24 == 0);
        for to in (0..8).filter(|&to| to != from && takes(tubes[to])) {
            let mut next = *tubes;
            (next[from], next[to]) = (tubes[from] >> 8, tubes[to] << 8 | colour);
            found.push(next);
        }
    }
    found
}
