//! Maps and networks from files, beside `pathfinding`. The data is generated, and both sides load it on the clock.

use std::collections::HashMap;
use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use arrayvec::ArrayVec;
use fastrand::Rng;
use pathfinding::prelude::{astar, bfs, dijkstra};

const MAP_SIDE: usize = 1024;
const TOWNS_SIDE: usize = 700;
const MEMBERS: usize = 200_000;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// The start and the goal of a query.
type Ends = [String; 2];

pub struct Workload {
    pub name: &'static str,
    pub description: &'static str,
    rules: &'static str,
    /// Writes the data, and gives the queries.
    generate: fn(&mut Rng, &mut dyn Write) -> Outcome<Vec<Ends>>,
    /// The sum of the costs of some queries, from the text of the data.
    peer: fn(&str, &[[&str; 2]]) -> Option<f64>,
}

pub const ALL: [Workload; 5] = [
    Workload {
        name: "maze",
        description: "1024x1024, 10 queries",
        rules: "maze",
        generate: |random, file| rooms(random, file, 10),
        peer: maze,
    },
    Workload {
        name: "octile",
        description: "1024x1024, 10 queries",
        rules: "octile",
        generate: |random, file| rooms(random, file, 10),
        peer: octile,
    },
    Workload {
        name: "roads",
        description: "1.7 million arcs, 10 queries",
        rules: "graph",
        generate: |random, file| towns(random, file, 10),
        peer: numbered_graph,
    },
    Workload {
        name: "roads-once",
        description: "the same, one query",
        rules: "graph",
        generate: |random, file| towns(random, file, 1),
        peer: numbered_graph,
    },
    Workload {
        name: "hubs",
        description: "2 million links between names, 10 queries",
        rules: "graph",
        generate: members,
        peer: named_graph,
    },
];

impl Workload {
    fn file(&self, kind: &str) -> PathBuf {
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{kind}.txt", self.name))
    }

    pub fn write_files(&self) -> Outcome<()> {
        let mut data = BufWriter::new(File::create(self.file("data"))?);
        let queries = (self.generate)(&mut Rng::with_seed(1), &mut data)?;
        data.flush()?;
        Ok(fs::write(self.file("queries"), queries.iter().map(|ends| ends.join("\t") + "\n").collect::<String>())?)
    }

    pub fn kdsearch(&self) -> Command {
        let (mut command, data) = (Command::new(env!("CARGO_BIN_EXE_kdsearch")), self.file("data"));
        let (option, name) = if self.rules == "graph" { ("--facts", "edge=") } else { ("--grid", "") };
        command.args([self.rules, option, &format!("{name}{}", data.display()), "path", "--json", "--threads", "1"]);
        command.arg("--batch").arg(self.file("queries"));
        command
    }

    /// The sum of the costs, rounded.
    pub fn solve(&self) -> Outcome<usize> {
        let (data, queries) = (fs::read_to_string(self.file("data"))?, fs::read_to_string(self.file("queries"))?);
        let queries: Vec<[&str; 2]> = queries.lines().filter_map(|line| Some(line.split_once('\t')?.into())).collect();
        Ok((self.peer)(&data, &queries).ok_or("no answer")?.round() as usize)
    }
}

/// Rooms of 15 by 15 with a door in each wall, and queries from the top row of rooms to the bottom one.
fn rooms(random: &mut Rng, file: &mut dyn Write, queries: usize) -> Outcome<Vec<[String; 2]>> {
    const ROOM: usize = 16;
    let mut rows = vec![vec![b'.'; MAP_SIDE]; MAP_SIDE];
    for wall in (0..MAP_SIDE).step_by(ROOM) {
        for corner in (0..MAP_SIDE).step_by(ROOM) {
            let doors = [random.usize(1..ROOM), random.usize(1..ROOM)];
            for along in 0..ROOM {
                rows[wall][corner + along] = if along == doors[0] && wall > 0 { b'.' } else { b'#' };
                rows[corner + along][wall] = if along == doors[1] && wall > 0 { b'.' } else { b'#' };
            }
        }
    }
    file.write_all(&rows.join(&b'\n'))?;
    let mut square = |row| format!("{row}-{}", random.usize(..MAP_SIDE) | 1);
    Ok((0..queries).map(|_| [square(1), square(MAP_SIDE - 1)]).collect())
}

/// Towns on a lattice, from which some of the streets that run across are missing.
fn towns(random: &mut Rng, file: &mut dyn Write, queries: usize) -> Outcome<Vec<[String; 2]>> {
    let count = TOWNS_SIDE * TOWNS_SIDE;
    for town in 0..count {
        let across = (!(town + 1).is_multiple_of(TOWNS_SIDE) && random.u8(..4) > 0).then_some(town + 1);
        for other in across.into_iter().chain(Some(town + TOWNS_SIDE).filter(|&below| below < count)) {
            let length = random.u32(100..5000);
            writeln!(file, "{town},{other},{length}\n{other},{town},{length}")?;
        }
    }
    let mut town = |first: usize| (first + random.usize(..TOWNS_SIDE)).to_string();
    Ok((0..queries).map(|_| [town(0), town(count - TOWNS_SIDE)]).collect())
}

/// Each new member is linked to five earlier ones, most often to the earliest, which become hubs.
fn members(random: &mut Rng, file: &mut dyn Write) -> Outcome<Vec<[String; 2]>> {
    for member in (1..MEMBERS).flat_map(|member| [member; 5]) {
        let (other, weight) = ((random.f64().powi(3) * member as f64) as usize, random.u32(1..1000));
        writeln!(file, "m{member},m{other},{weight}\nm{other},m{member},{weight}")?;
    }
    Ok((0..10).map(|_| [0, 1].map(|_| format!("m{}", random.usize(..MEMBERS)))).collect())
}

type Square = (i32, i32);

fn square(text: &str) -> Option<Square> {
    let (row, column) = text.split_once('-')?;
    row.parse().ok().zip(column.parse().ok())
}

fn is_free(map: &str, (row, column): Square) -> bool {
    let is_inside = |place| (0..MAP_SIDE as i32).contains(&place);
    is_inside(row) && is_inside(column) && map.as_bytes()[row as usize * (MAP_SIDE + 1) + column as usize] == b'.'
}

fn maze(map: &str, queries: &[[&str; 2]]) -> Option<f64> {
    let steps = |&(row, column): &Square| {
        let beside = [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)];
        beside.into_iter().filter(|&next| is_free(map, next))
    };
    let moves = |&[from, to]: &[&str; 2]| {
        let goal = square(to)?;
        Some(bfs(&square(from)?, steps, |&at| at == goal)?.len() as f64 - 1.0)
    };
    queries.iter().map(moves).sum()
}

/// Costs are in fixed point, since `pathfinding` needs them ordered.
fn octile(map: &str, queries: &[[&str; 2]]) -> Option<f64> {
    const STRAIGHT: u64 = 1 << 32;
    const DIAGONAL: u64 = (STRAIGHT as f64 * std::f64::consts::SQRT_2) as u64;
    let steps = |&(row, column): &Square| {
        let mut steps = ArrayVec::<_, 8>::new();
        for (down, across) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
            let next = (row + down, column + across);
            if is_free(map, next) && is_free(map, (row, next.1)) && is_free(map, (next.0, column)) {
                steps.push((next, if down * across == 0 { STRAIGHT } else { DIAGONAL }));
            }
        }
        steps
    };
    let cost = |&[from, to]: &[&str; 2]| {
        let goal = square(to)?;
        let estimate = |&(row, column): &Square| {
            let (rows, columns) = (u64::from(row.abs_diff(goal.0)), u64::from(column.abs_diff(goal.1)));
            rows.max(columns) * STRAIGHT + rows.min(columns) * (DIAGONAL - STRAIGHT)
        };
        Some(astar(&square(from)?, steps, estimate, |&at| at == goal)?.1 as f64 / STRAIGHT as f64)
    };
    queries.iter().map(cost).sum()
}

fn numbered_graph(edges: &str, queries: &[[&str; 2]]) -> Option<f64> {
    graph(edges, queries, |node| node.parse().ok())
}

fn named_graph(edges: &str, queries: &[[&str; 2]]) -> Option<f64> {
    let mut numbers = HashMap::new();
    graph(edges, queries, |name| {
        let next = numbers.len() as u32;
        Some(*numbers.entry(name).or_insert(next))
    })
}

fn graph<'a>(edges: &'a str, queries: &[[&'a str; 2]], mut number: impl FnMut(&'a str) -> Option<u32>) -> Option<f64> {
    let mut arcs: Vec<Vec<(u32, u32)>> = Vec::new();
    for line in edges.lines() {
        let mut fields = line.split(',');
        let from = number(fields.next()?)? as usize;
        arcs.resize(arcs.len().max(from + 1), Vec::new());
        arcs[from].push((number(fields.next()?)?, fields.next()?.parse().ok()?));
    }
    let cost = |&[from, to]: &[&'a str; 2]| {
        let (start, goal) = (number(from)?, number(to)?);
        Some(f64::from(dijkstra(&start, |&node| arcs[node as usize].iter().copied(), |&node| node == goal)?.1))
    };
    queries.iter().map(cost).sum()
}
