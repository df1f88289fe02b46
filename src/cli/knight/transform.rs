//! `knight transform`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::super::failure::warn;
use super::super::files::{is_standard, read_file, write_file};
use super::super::replace::is_same_file;
use super::{Exit, Failure, Output, Setting, explain};
use crate::ErrorKind;
use crate::knight::{Bitmap, Paths, Transform};
use crate::render::knight::{Distances, binary, heat_svg, text};
use crate::render::picture;

pub(super) const EXAMPLES: &str = "\
Examples:
  kdsearch knight transform shape.txt                     print the distances
  kdsearch knight transform scan.png -o distances.npy     write them for NumPy
  kdsearch knight transform scan.png --heat heat.png      draw them in colour
  kdsearch knight transform board.pbm --inside            no path leaves the picture";

#[derive(clap::Args)]
#[command(override_usage = "kdsearch knight transform [OPTIONS] <PICTURE>")]
pub(super) struct Arguments {
    /// A PNG, PBM, PGM or PPM file, or text with # for dark and . for light; - reads standard input
    #[arg(required_unless_present = "heat")]
    picture: Option<PathBuf>,

    /// Write the distances to a .txt, .csv, .pgm, .png or .npy file, or draw them in a .svg file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw a colour heat map in this .png or .svg file or, with none, in place of the distances
    #[arg(long, value_name = "FILE")]
    heat: Option<Option<PathBuf>>,

    /// Keep paths within the picture
    #[arg(long)]
    inside: bool,

    /// A pixel is dark below this level, where white is 255, or as the file says [default: half of white]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=65536))]
    threshold: Option<u32>,

    /// Swap dark and light
    #[arg(long)]
    invert: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Text,
    Csv,
    Pgm,
    Png,
    Npy,
    HeatPng,
    HeatSvg,
}

impl Format {
    fn of(file: &Path, heat: bool) -> Result<Self, Failure> {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let refuse = |choices| Err(Failure::bad_input(format!("cannot write {}: {choices}", file.display())));
        Ok(match (extension.as_str(), heat) {
            ("svg", _) => Self::HeatSvg,
            (_, true) if is_standard(file) => Self::HeatSvg,
            ("png", true) => Self::HeatPng,
            (_, true) => return refuse("a heat map's name must end in .png or .svg"),
            ("txt" | "", _) => Self::Text,
            ("csv", _) => Self::Csv,
            ("pgm", _) => Self::Pgm,
            ("png", _) => Self::Png,
            ("npy", _) => Self::Npy,
            _ => return refuse("the name must end in .txt, .csv, .pgm, .png, .npy or .svg"),
        })
    }
}

pub(super) fn run(arguments: &Arguments, setting: &Setting, output: &mut Output) -> Result<Exit, Failure> {
    let (source, heat) = match (&arguments.picture, &arguments.heat) {
        (Some(picture), heat) => (picture, heat.as_ref().map(Option::as_deref)),
        // In `--heat in.png`, the one file is the picture.
        (None, Some(Some(picture))) => (picture, Some(None)),
        (None, _) => return Err(Failure::bad_input("no picture was given")),
    };
    let heat_in_place = heat == Some(None);
    let distances_file = arguments.output.as_deref().filter(|file| !is_standard(file));
    let files = [distances_file.map(|file| (file, heat_in_place)), heat.flatten().map(|file| (file, true))];
    let files = files.into_iter().flatten().map(|(file, heat)| Ok((file, Format::of(file, heat)?)));
    let files = files.collect::<Result<Vec<_>, Failure>>()?;

    if let Some((file, _)) = files.iter().find(|(file, _)| is_same_file(file, source)) {
        return Err(Failure::bad_input(format!("the result would replace the picture in {}", file.display()))
            .hint("give the result a name of its own"));
    }
    if let [(one, _), (other, _)] = files[..]
        && (one == other || is_same_file(one, other))
    {
        return Err(Failure::bad_input(format!("the distances and the heat map would both go to {}", one.display())));
    }

    if heat.flatten().is_some_and(is_standard) {
        output.make_way_for(heat.flatten().into_iter().chain(arguments.output.as_deref()))?;
    }

    let picture = read_picture(source, arguments.threshold, arguments.invert)?;
    let dark = picture.count_dark();
    if dark == 0 {
        let (cause, remedy) = match arguments.invert {
            true => {
                ("with --invert, ", "; without it all are dark, and --threshold sets the level below which they are")
            }
            false => ("", ""),
        };
        warn(format!("{cause}{} has no dark pixel, so no pixel has a distance{remedy}", source.display()));
    } else if dark as usize == picture.rows() * picture.columns() && !arguments.invert {
        warn(format!(
            "every pixel of {} is dark, so every distance is 0; --threshold sets the level below which a pixel is \
             dark, and for a mask of 0 and 1 that is 1",
            source.display()
        ));
    }
    let paths = if arguments.inside { Paths::Inside } else { Paths::Anywhere };
    let transform = Transform::new(&setting.leaper, &picture, paths).map_err(explain)?;

    for &(file, format) in &files {
        save(file, format, &transform, setting)?;
    }
    let printed = files.is_empty() || distances_file != arguments.output.as_deref();
    if setting.json {
        let (rows, columns) = transform.size();
        let farthest = serde_json::Value::from(transform.farthest());
        write!(output, r#"{{"rows":{rows},"columns":{columns},"dark":{dark},"farthest":{farthest}"#)?;
        if printed {
            write!(output, r#","distances":"#)?;
            text::json_rows(output, &transform)?;
        }
        writeln!(output, "}}")?;
    } else if printed {
        let colour = output.colour() || heat_in_place;
        text::columns(output, &transform, colour)?;
    }
    Ok(Exit::Done)
}

fn read_picture(source: &Path, threshold: Option<u32>, invert: bool) -> Result<Bitmap, Failure> {
    let mut picture = picture::read(&read_file(source)?, threshold).map_err(|error| match error.kind() {
        ErrorKind::BadInput => Failure::bad_input(format!("{}: {error}", source.display())),
        _ => error.into(),
    })?;
    if invert {
        picture.invert();
    }
    Ok(picture)
}

fn save(file: &Path, format: Format, transform: &Transform, setting: &Setting) -> Result<(), Failure> {
    if matches!(format, Format::Pgm | Format::Png) && !binary::fits_16_bits(transform) {
        let (file, greatest, limit) = (file.display(), transform.greatest(), binary::GREATEST_GREY);
        let message = format!("cannot write {file}: distances reach {greatest}, and 16 bits hold only {limit}");
        return Err(Failure::bad_input(message).hint("a .npy, .csv or .txt file holds any distance"));
    }
    write_file(file, |writer| match format {
        Format::Text => text::columns(writer, transform, false),
        Format::Csv => text::csv(writer, transform),
        Format::Pgm => binary::pgm(writer, transform),
        Format::Png => binary::png(writer, transform),
        Format::Npy => binary::npy(writer, transform),
        Format::HeatPng => binary::heat_png(writer, transform),
        Format::HeatSvg => heat_svg(writer, transform, &format!("{} moves to the nearest dark pixel", setting.piece())),
    })
}
