//! `knight circle` and `knight disk`.

use std::io::Write;
use std::path::PathBuf;

use super::super::files::write_file;
use super::{Exit, Failure, MOST_PRINTED_SQUARES, Output, Setting, explain, forms};
use crate::render::knight::{heat_svg, text};

pub(super) const CIRCLE_EXAMPLES: &str = "\
Examples:
  kdsearch knight circle 3                      drawn in the terminal
  kdsearch knight circle 1000000 --count        only the number of cells
  kdsearch knight circle 5 --svg circle.svg     drawn in a file";

pub(super) const DISK_EXAMPLES: &str = "\
Examples:
  kdsearch knight disk 3                        drawn in the terminal
  kdsearch knight disk 1000000 --json           its cells, extent and holes
  kdsearch knight disk 5 --svg disk.svg         drawn in a file";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A number of moves
    #[arg(value_parser = radius)]
    radius: u64,

    /// Print only the number of cells
    #[arg(long)]
    count: bool,

    /// Draw it in this file, and not in the terminal
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Circle,
    Disk,
}

pub(super) fn run(kind: Kind, arguments: &Arguments, setting: &Setting, output: &mut Output) -> Result<Exit, Failure> {
    let radius = arguments.radius;
    let (name, shape) = match kind {
        Kind::Circle => ("circle", setting.leaper.circle(radius)),
        Kind::Disk => ("disk", setting.leaper.disk(radius)),
    };
    let shape = shape.map_err(explain)?;
    let (cells, extent) = (shape.exact_cells(), shape.extent());
    let side = 2 * extent + 1;
    let drawn = arguments.svg.is_some() || !(setting.json || arguments.count);
    if drawn && side.saturating_mul(side) > MOST_PRINTED_SQUARES.into() {
        let message = format!("a {side}x{side} drawing is above the limit of {MOST_PRINTED_SQUARES} squares");
        return Err(
            Failure::bad_input(message).hint(format!("--count and --json describe the {name} without drawing it"))
        );
    }
    if let Some(file) = &arguments.svg {
        output.make_way_for([file])?;
        let title = format!("{} {name} of radius {radius}", setting.piece());
        write_file(file, |writer| heat_svg(writer, &shape, &title))?;
    }
    if setting.json {
        let holes = shape.holes().map_err(explain)?;
        let fields = format!(r#""radius":{radius},"cells":{cells},"extent":{extent},"side":{side},"holes":{holes}"#);
        writeln!(output, r#"{{"shape":"{name}",{fields}}}"#)?;
    } else if arguments.count {
        writeln!(output, "{cells}")?;
    } else if arguments.svg.is_none() {
        let colour = output.colour();
        text::shape(output, &shape, colour)?;
    }
    Ok(Exit::Done)
}

/// [`forms::count`] reads limits, and may round a large one. A radius must be exact.
fn radius(text: &str) -> Result<u64, String> {
    const EXACT_IN_A_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;
    let count = forms::count(text).ok();
    let exact =
        count.filter(|count| *count < EXACT_IN_A_FLOAT || text.trim().replace(['_', ','], "") == count.to_string());
    exact.ok_or_else(|| format!("expected a whole number from 0 to {}, in digits", u64::MAX))
}
