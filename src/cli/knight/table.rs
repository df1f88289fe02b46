//! `knight table`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::super::files::write_file;
use super::questions::Questions;
use super::{Exit, Failure, MOST_PRINTED_SQUARES, Output, Setting, explain, forms, found_or_not};
use crate::knight::Table;
use crate::render::knight::{heat_svg, text};
use crate::render::{board, svg};

const MOST_DRAWN_MOVES: u64 = 1_000_000;

pub(super) const EXAMPLES: &str = "\
Examples:
  kdsearch knight table 6x5 4,2                     from row 4, column 2
  kdsearch knight table 8x8 0,0 --to 7,7            with a path, drawn on the board
  kdsearch knight table 8x8 0,0 --svg table.svg     as a picture too
  kdsearch knight table                             asks for the four numbers";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The board's size. It is asked for where it is left out
    #[arg(value_name = "ROWSxCOLUMNS", value_parser = forms::board)]
    board: Option<(u64, u64)>,

    /// The start. It is asked for where it is left out
    #[arg(value_name = "ROW,COLUMN", value_parser = forms::square)]
    start: Option<(i64, i64)>,

    /// Add a shortest path to this square
    #[arg(long, value_name = "ROW,COLUMN", value_parser = forms::square)]
    to: Option<(i64, i64)>,

    /// Also draw the table in this file or, with --to, the path
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments, setting: &Setting, output: &mut Output) -> Result<Exit, Failure> {
    let mut questions = Questions::default();
    let (rows, columns) = arguments.board.map_or_else(|| questions.board(), Ok)?;
    if rows.saturating_mul(columns) > MOST_PRINTED_SQUARES {
        let message = format!("a {rows}x{columns} table is above the limit of {MOST_PRINTED_SQUARES} squares");
        return Err(Failure::bad_input(message)
            .hint(format!("for one distance: kdsearch knight distance FROM TO --board {rows}x{columns}")));
    }
    let start = arguments.start.map_or_else(|| questions.start(rows, columns), Ok)?;
    let board = setting.leaper.board(rows, columns);
    arguments.to.map_or(Ok(()), |to| board.check(to))?;
    let table = board.table(start).map_err(explain)?;

    if let Some(file) = &arguments.svg {
        output.make_way_for([file])?;
        draw(file, &table, start, arguments.to, setting)?;
    }
    if setting.json {
        write!(output, r#"{{"rows":{rows},"columns":{columns},"start":[{},{}],"distances":"#, start.0, start.1)?;
        text::json_rows(output, &table)?;
        if let Some(to) = arguments.to {
            write!(output, ",")?;
            text::json_path(output, table.path(to))?;
        }
        writeln!(output, "}}")?;
    } else {
        let colour = output.colour();
        text::columns(output, &table, colour)?;
        if let Some(to) = arguments.to {
            print_path(&table, start, to, output)?;
        }
    }
    Ok(found_or_not(arguments.to.is_none_or(|to| table.distance(to).is_some())))
}

fn print_path(table: &Table, start: (i64, i64), to: (i64, i64), output: &mut Output) -> Result<(), Failure> {
    writeln!(output, "\n{}", summary(table, start, to))?;
    let Some(path) = table.path(to) else { return Ok(()) };
    for (step, (row, column)) in path.enumerate() {
        write!(output, "{}{row},{column}", if step == 0 { "" } else { " -> " })?;
    }
    writeln!(output)?;
    if board::may_fit(table.rows(), table.columns())
        && let Some(drawing) = board::steps(table.rows(), table.columns(), &squares(table, to), &[], output.colour())
    {
        write!(output, "\n{drawing}")?;
    }
    Ok(())
}

fn draw(
    file: &Path,
    table: &Table,
    start: (i64, i64),
    to: Option<(i64, i64)>,
    setting: &Setting,
) -> Result<(), Failure> {
    let Some(to) = to else {
        let title = format!("{} moves from {},{}", setting.piece(), start.0, start.1);
        return write_file(file, |writer| heat_svg(writer, table, &title));
    };
    if table.distance(to) > Some(MOST_DRAWN_MOVES) {
        return Err(Failure::bad_input(format!("--svg draws a path of at most {MOST_DRAWN_MOVES} moves")));
    }
    let title = summary(table, start, to);
    write_file(file, |writer| {
        svg::route(writer, table.rows(), table.columns(), &squares(table, to), &svg::Backdrop::default(), &title)
    })
}

fn summary(table: &Table, start: (i64, i64), to: (i64, i64)) -> String {
    let length = match table.distance(to) {
        None => "unreachable".into(),
        Some(1) => "1 move".into(),
        Some(moves) => format!("{moves} moves"),
    };
    format!("From {},{} to {},{}: {length}", start.0, start.1, to.0, to.1)
}

fn squares(table: &Table, to: (i64, i64)) -> Vec<(u64, u64)> {
    table.path(to).into_iter().flatten().map(|(row, column)| (row.unsigned_abs(), column.unsigned_abs())).collect()
}
