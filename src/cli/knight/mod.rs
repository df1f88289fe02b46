//! `kdsearch knight`: the geometry that needs no rules.

mod between;
mod questions;
mod shape;
mod table;
mod transform;

use clap::Subcommand;

use super::{Exit, Failure, Output, forms};
use crate::knight::Leaper;
use crate::{Error, ErrorKind};

/// A table or a drawing of more squares is gigabytes of text, and more likely a slip than a wish.
const MOST_PRINTED_SQUARES: u64 = 1_000_000_000;

const EXAMPLES: &str = "\
Examples:
  kdsearch knight table 6x5 4,2                   the distance to every square of a board
  kdsearch knight distance 0,0 -1000,2000         a distance on the infinite grid
  kdsearch knight path 0,0 7,7 --board 8x8        a shortest path
  kdsearch knight disk 4 --leaper 2,3             the cells within 4 moves of a zebra
  kdsearch knight transform in.png -o out.pgm     each pixel's distance to a dark one

Squares are ROW,COLUMN, from 0.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A piece that jumps P squares one way and Q the other, in place of the knight
    #[arg(long, global = true, value_name = "P,Q", value_parser = leaper, display_order = 100)]
    leaper: Option<Leaper>,

    /// Print one JSON object
    #[arg(long, global = true, display_order = 101)]
    json: bool,

    /// The memory that a search or a transform may take [default: 1G, or less on a small machine]
    #[arg(long, global = true, value_name = "SIZE", value_parser = forms::size, display_order = 102)]
    max_memory: Option<usize>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// The distance from one square to every square of a board
    #[command(after_help = table::EXAMPLES)]
    Table(table::Arguments),
    /// The fewest moves between two squares
    #[command(after_help = between::DISTANCE_EXAMPLES)]
    Distance(between::Arguments),
    /// A shortest path between two squares, one square on each line
    #[command(after_help = between::PATH_EXAMPLES)]
    Path(between::Arguments),
    /// The cells at exactly RADIUS moves
    #[command(after_help = shape::CIRCLE_EXAMPLES)]
    Circle(shape::Arguments),
    /// The cells within RADIUS moves
    #[command(after_help = shape::DISK_EXAMPLES)]
    Disk(shape::Arguments),
    /// Every pixel's distance to the nearest dark pixel of a picture
    #[command(after_help = transform::EXAMPLES)]
    Transform(transform::Arguments),
}

/// What every one of the commands is given.
struct Setting {
    leaper: Leaper,
    json: bool,
}

impl Setting {
    /// `Knight` or `(2,3)-leaper`, to start a title.
    fn piece(&self) -> String {
        let (p, q) = self.leaper.steps();
        if self.leaper.is_knight() { "Knight".into() } else { format!("({p},{q})-leaper") }
    }
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit, Failure> {
    let max_memory = arguments.max_memory.unwrap_or_else(|| Leaper::DEFAULT_MEMORY.min(crate::api::default_memory()));
    let leaper = arguments.leaper.unwrap_or(Leaper::KNIGHT).max_memory(max_memory);
    let setting = &Setting { leaper, json: arguments.json };
    match &arguments.command {
        Command::Table(arguments) => table::run(arguments, setting, output),
        Command::Distance(arguments) => between::distance(arguments, setting, output),
        Command::Path(arguments) => between::path(arguments, setting, output),
        Command::Circle(arguments) => shape::run(shape::Kind::Circle, arguments, setting, output),
        Command::Disk(arguments) => shape::run(shape::Kind::Disk, arguments, setting, output),
        Command::Transform(arguments) => transform::run(arguments, setting, output),
    }
}

fn leaper(text: &str) -> Result<Leaper, String> {
    let (p, q) = forms::square(text).map_err(|_| "expected P,Q, such as 2,3")?;
    let step = |step: i64| u32::try_from(step.unsigned_abs()).unwrap_or(u32::MAX);
    Leaper::new(step(p), step(q)).map_err(|error| error.to_string())
}

/// An error of the geometry, whose one limit is memory.
fn explain(error: Error) -> Failure {
    match error.kind() {
        ErrorKind::Limit => Failure::from(error).hint("--max-memory raises the limit"),
        _ => error.into(),
    }
}

fn found_or_not(found: bool) -> Exit {
    if found { Exit::Done } else { Exit::No }
}
