//! `knight distance` and `knight path`.

use std::fmt::Display;
use std::io::Write;

use super::{Exit, Failure, Output, Setting, explain, forms, found_or_not};
use crate::render::knight::text;

pub(super) const DISTANCE_EXAMPLES: &str = "\
Examples:
  kdsearch knight distance 0,0 -2,2                   on the infinite grid
  kdsearch knight distance 0,0 1,1 --board 8x8        a corner is cramped: 4 moves, not 2
  kdsearch knight distance 0,0 1,0 --leaper 1,3       unreachable, with exit code 1";

pub(super) const PATH_EXAMPLES: &str = "\
Examples:
  kdsearch knight path 0,0 4,2                        on the infinite grid
  kdsearch knight path 0,0 7,7 --board 8x8            within a board
  kdsearch knight path 0,0 0,1000000000000 | head     it starts at once, however long it is";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The first square, as ROW,COLUMN
    #[arg(value_parser = forms::square)]
    from: (i64, i64),

    /// The last square, as ROW,COLUMN
    #[arg(value_parser = forms::square)]
    to: (i64, i64),

    /// Stay on a board of this size. Without it the grid is infinite
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = forms::board)]
    board: Option<(u64, u64)>,
}

pub(super) fn distance(arguments: &Arguments, setting: &Setting, output: &mut Output) -> Result<Exit, Failure> {
    let Arguments { from, to, board } = *arguments;
    let distance = match board {
        Some((rows, columns)) => {
            setting.leaper.board(rows, columns).distance(from, to).map_err(explain)?.map(u128::from)
        }
        None => setting.leaper.distance(from, to),
    };
    match (distance, setting.json) {
        (Some(distance), false) => writeln!(output, "{distance}"),
        (None, false) => writeln!(output, "unreachable"),
        (Some(distance), true) => writeln!(output, r#"{{"outcome":"found","distance":{distance}}}"#),
        (None, true) => writeln!(output, r#"{{"outcome":"unreachable","distance":null}}"#),
    }?;
    Ok(found_or_not(distance.is_some()))
}

pub(super) fn path(arguments: &Arguments, setting: &Setting, output: &mut Output) -> Result<Exit, Failure> {
    let Arguments { from, to, board } = *arguments;
    match board {
        Some((rows, columns)) => {
            print(setting.leaper.board(rows, columns).path(from, to).map_err(explain)?, setting, output)
        }
        None => print(setting.leaper.path(from, to), setting, output),
    }
}

fn print<Coordinate: Display>(
    path: Option<impl Iterator<Item = (Coordinate, Coordinate)>>,
    setting: &Setting,
    output: &mut Output,
) -> Result<Exit, Failure> {
    let exit = found_or_not(path.is_some());
    match path {
        _ if setting.json => {
            write!(output, "{{")?;
            text::json_path(output, path)?;
            writeln!(output, "}}")?;
        }
        Some(mut path) => path.try_for_each(|(row, column)| writeln!(output, "{row},{column}"))?,
        None => writeln!(output, "unreachable")?,
    }
    Ok(exit)
}
