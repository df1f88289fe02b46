//! The puzzles, and how each is put to kdsearch and to SWI-Prolog.

use std::process::Command;

use crate::collections::{BLOCKS, PAIRS};

pub const SIDE: usize = 2000;
pub const PANCAKES: usize = 10;
pub const DISCS: usize = 12;
/// Sliding tiles on two rows of five.
pub const SMALL_TILES: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];
pub const SHUFFLED: [u8; 16] = [10, 11, 14, 2, 7, 12, 9, 6, 15, 0, 13, 1, 5, 8, 3, 4];
pub const SOLVED: [u8; 16] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0];
const SHUFFLED_MOVES: usize = 55;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Puzzle {
    Knight,
    SmallTiles,
    Pancakes,
    Hanoi,
    Blocks,
    Lift,
    FifteenBestFirst,
    FifteenDeepening,
}

pub struct Workload {
    pub name: &'static str,
    pub description: &'static str,
    pub puzzle: Puzzle,
    rules: &'static str,
    /// Whether kdsearch gets no heuristic, and derives one.
    is_derived: bool,
    start: String,
    /// Without one, every state is visited.
    goal: Option<String>,
    /// The moves of the path, or the number of states.
    pub answer: usize,
}

pub fn all() -> Vec<Workload> {
    let list = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
    let blind = |name, description, puzzle, rules, start, goal, answer| Workload {
        name,
        description,
        puzzle,
        rules,
        is_derived: false,
        start,
        goal,
        answer,
    };
    let fifteen = |name, description, rules, write: fn(&[u8; 16]) -> String| Workload {
        name,
        description,
        puzzle: Puzzle::FifteenDeepening,
        rules,
        is_derived: false,
        start: write(&SHUFFLED),
        goal: Some(write(&SOLVED)),
        answer: SHUFFLED_MOVES,
    };
    let (corner, pegs) =
        ((SIDE * SIDE).to_string(), [format!("[{},[],[]]", list(DISCS)), format!("[[],[],{}]", list(DISCS))]);
    let [first_peg, last_peg] = pegs;
    let on_the_table = format!("{:?}", (1..=BLOCKS).map(|block| [block]).collect::<Vec<_>>());
    let on_floor = |floor: u8| format!("{floor}-[{}]", vec![format!("{floor}-{floor}"); PAIRS].join(","));
    vec![
        blind(
            "knight",
            "2000x2000, corner to corner",
            Puzzle::Knight,
            "benches/search/knight.pl",
            "1".into(),
            Some(corner),
            1334,
        ),
        blind(
            "tiles",
            "all of 2x5",
            Puzzle::SmallTiles,
            "benches/search/tiles.pl",
            format!("{SMALL_TILES:?}"),
            None,
            1_814_400,
        ),
        blind(
            "pancakes",
            "all stacks of 10",
            Puzzle::Pancakes,
            "rules/pancakes.rules",
            list(PANCAKES),
            None,
            3_628_800,
        ),
        blind("hanoi", "12 discs", Puzzle::Hanoi, "rules/hanoi.rules", first_peg, Some(last_peg), 4095),
        Workload { puzzle: Puzzle::FifteenBestFirst, ..fifteen("astar", "15-puzzle", "rules/puzzle15.rules", as_list) },
        fifteen("ida-list", "15-puzzle as a list", "rules/puzzle15.rules", as_list),
        fifteen("ida-clauses", "a clause for each case", "tests/data/styles/tiles_search.pl", as_list),
        fifteen("ida-rows", "as a list of rows", "tests/data/styles/tiles_rows.pl", as_rows),
        fifteen("ida-places", "as each tile's place", "tests/data/styles/tiles_places.pl", as_places),
        fifteen("ida-compound", "with the blank's square", "tests/data/styles/tiles_compound.pl", as_compound),
        Workload { is_derived: true, ..fifteen("solve", "with no heuristic", "rules/puzzle15.rules", as_list) },
        blind(
            "blocks",
            "all of 9 blocks, as stacks",
            Puzzle::Blocks,
            "benches/search/blocks.pl",
            on_the_table,
            None,
            4_596_553,
        ),
        blind(
            "lift",
            "16 pairs, as a sorted list",
            Puzzle::Lift,
            "benches/search/lift.pl",
            on_floor(1),
            Some(on_floor(4)),
            183,
        ),
    ]
}

fn as_list(tiles: &[u8; 16]) -> String {
    format!("{tiles:?}")
}

fn as_rows(tiles: &[u8; 16]) -> String {
    let cells = tiles.map(|tile| if tile == 0 { "x".into() } else { tile.to_string() });
    format!("[{}]", cells.chunks(4).map(|row| format!("[{}]", row.join(","))).collect::<Vec<_>>().join(","))
}

fn as_places(tiles: &[u8; 16]) -> String {
    let places = (0..16).map(|tile| place_of(tile, tiles)).map(|place| format!("{}/{}", place / 4, place % 4));
    format!("[{}]", places.collect::<Vec<_>>().join(","))
}

fn as_compound(tiles: &[u8; 16]) -> String {
    format!("{}-b({})", place_of(0, tiles) + 1, tiles.map(|tile| tile.to_string()).join(","))
}

pub fn place_of(tile: u8, tiles: &[u8]) -> usize {
    tiles.iter().position(|&other| other == tile).expect("every tile is somewhere")
}

/// The places next to `place` on a board of `cells` places and `width` columns.
pub fn beside(place: usize, width: usize, cells: usize) -> impl Iterator<Item = usize> {
    let (up, left) = (place.checked_sub(width), (!place.is_multiple_of(width)).then(|| place - 1));
    let (right, down) = (
        Some(place + 1).filter(|right| !right.is_multiple_of(width)),
        Some(place + width).filter(|&down| down < cells),
    );
    [up, down, left, right].into_iter().flatten()
}

/// The rows and columns between a tile of the 15-puzzle at `place` and its home.
pub fn from_home(tile: u8, place: usize) -> usize {
    let Some(home) = usize::from(tile).checked_sub(1) else { return 0 };
    (home / 4).abs_diff(place / 4) + (home % 4).abs_diff(place % 4)
}

/// The squares, numbered from 0, that a knight reaches from `square`.
pub fn jumps(square: u32) -> impl Iterator<Item = u32> {
    const JUMPS: [(i32, i32); 8] = [(2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2), (1, -2), (2, -1)];
    let side = SIDE as u32;
    let landings = JUMPS.into_iter().map(move |(down, across)| {
        ((square / side).wrapping_add_signed(down), (square % side).wrapping_add_signed(across))
    });
    landings.filter(move |&(row, column)| row < side && column < side).map(move |(row, column)| row * side + column)
}

impl Workload {
    pub fn kdsearch(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kdsearch"));
        let (name, options): (_, &[&str]) = match self.puzzle {
            _ if self.goal.is_none() => ("distances", &["--threads", "1"]),
            _ if self.is_derived => ("solve", &["--threads", "1", "--heuristic", "zero"]),
            Puzzle::FifteenDeepening => ("path", &["--strategy", "ida"]),
            _ => ("path", &[]),
        };
        command.args([self.rules, name, &self.start]).args(&self.goal).args(options).arg("--json");
        command
    }

    pub fn swipl(&self) -> Option<Command> {
        let search = match self.puzzle {
            // One style stands for all, since each takes minutes.
            Puzzle::FifteenDeepening if self.name == "ida-list" => "deepen",
            Puzzle::FifteenBestFirst | Puzzle::FifteenDeepening | Puzzle::Blocks | Puzzle::Lift => return None,
            _ => "flood",
        };
        let goal = format!(
            "consult('{}'), drivers:{search}({}, {})",
            self.rules,
            self.start,
            self.goal.as_deref().unwrap_or("none")
        );
        let mut command = Command::new("swipl");
        command.args(["-O", "-q", "-g", &goal, "-t", "halt", "benches/search/drivers.pl"]);
        Some(command)
    }
}
