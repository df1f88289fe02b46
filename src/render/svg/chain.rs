//! A path as a chain of states, for rules that have no board.

use std::io::{self, Write};

use super::drawing::Tiles;
use super::page::{BETWEEN, FAINT_INK, FIRST, INK, LAST, page, text, text_width};
use crate::problem::Drawing;
use crate::render::words::counted;

/// A longer chain shows its two ends.
const MOST_STATES: usize = 60;
const WIDEST_CHAIN: f64 = 1150.0;
const STATE_SIZE: f64 = 16.0;
const LABEL_SIZE: f64 = 14.0;
const TEXT_HEIGHT: f64 = 16.0;
const PADDING: f64 = 14.0;
const ROW_GAP: f64 = 56.0;

pub(crate) struct Link {
    pub(crate) step: usize,
    pub(crate) state: String,
    /// Shown in place of the state's text.
    pub(crate) drawing: Option<Drawing>,
    /// Of the move that leads here.
    pub(crate) label: String,
}

/// The steps that the picture of a path of `length` states has room for.
pub(crate) fn shown_steps(length: usize) -> impl Iterator<Item = usize> {
    (0..length).filter(move |step| (*step).min(length - 1 - step) < MOST_STATES / 2)
}

/// The states in rows that wind down the page. An arrow over steps that are left out says how many they are.
pub(crate) fn chain(writer: &mut dyn Write, links: &[Link], title: &str) -> io::Result<()> {
    let label = |pair: &[Link]| match pair[1].step - pair[0].step {
        1 => pair[1].label.clone(),
        moves => format!("... {} ...", counted(moves as u64, "move")),
    };
    let labels: Vec<String> = links.windows(2).map(label).collect();
    let tiles = Tiles::fitting(links.iter().filter_map(|link| link.drawing.as_ref()));
    let content = |link: &Link| match &link.drawing {
        Some(drawing) => tiles.size(drawing),
        None => (text_width(&link.state, STATE_SIZE) + 4.0, TEXT_HEIGHT),
    };
    let box_width = links.iter().map(|link| content(link).0).fold(40.0, f64::max) + 2.0 * PADDING;
    let box_height = links.iter().map(|link| content(link).1).fold(TEXT_HEIGHT, f64::max) + 2.0 * PADDING;
    let gap = labels.iter().map(|label| text_width(label, LABEL_SIZE)).fold(24.0, f64::max) + 32.0;
    let most_columns = (((WIDEST_CHAIN + gap) / (box_width + gap)) as usize).max(2);
    let rows = links.len().div_ceil(most_columns).max(1);
    let columns = links.len().div_ceil(rows).max(1);
    let centre = |index: usize| {
        let (row, place) = (index / columns, index % columns);
        let column = if row % 2 == 0 { place } else { columns - 1 - place };
        (column as f64 * (box_width + gap) + box_width / 2.0, row as f64 * (box_height + ROW_GAP) + box_height / 2.0)
    };
    let size = (columns as f64 * (box_width + gap) - gap, rows as f64 * (box_height + ROW_GAP) - ROW_GAP);
    page(writer, size, title, |writer| {
        writeln!(writer, r#"<g font-family="'DejaVu Sans Mono', Menlo, Consolas, monospace">"#)?;
        for (index, link) in links.iter().enumerate() {
            if index > 0 {
                arrow(writer, centre(index - 1), centre(index), box_width, &labels[index - 1])?;
            }
            draw_box(writer, centre(index), (box_width, box_height), link.step, index + 1 == links.len())?;
            match &link.drawing {
                Some(drawing) => tiles.draw(writer, centre(index), drawing)?,
                None => text(writer, centre(index), STATE_SIZE, INK, &link.state)?,
            }
        }
        writeln!(writer, "</g>")
    })
}

fn draw_box(
    writer: &mut dyn Write,
    (x, y): (f64, f64),
    (width, height): (f64, f64),
    step: usize,
    is_last: bool,
) -> io::Result<()> {
    let (stroke, fill) = match step {
        0 => (FIRST, "#e8f6ec"),
        _ if is_last => (LAST, "#fcebea"),
        _ => (BETWEEN, "#eef4fb"),
    };
    let (left, top) = (x - width / 2.0, y - height / 2.0);
    writeln!(
        writer,
        "<rect x=\"{left:.1}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height}\" rx=\"9\" fill=\"{fill}\" \
         stroke=\"{stroke}\" stroke-width=\"1.8\"/>"
    )?;
    let number = step.to_string();
    let badge = (text_width(&number, 12.0) + 8.0).max(20.0);
    writeln!(
        writer,
        r#"<rect x="{:.1}" y="{}" width="{badge:.1}" height="20" rx="10" fill="{stroke}"/>"#,
        left - 8.0,
        top - 10.0
    )?;
    text(writer, (left - 8.0 + badge / 2.0, top), 12.0, "white", &number)
}

/// From one box to the next, which is beside or below it.
fn arrow(writer: &mut dyn Write, from: (f64, f64), to: (f64, f64), box_width: f64, label: &str) -> io::Result<()> {
    let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
    let (angle, reach, label_at) = if to.1 > from.1 {
        // The label goes on the side that faces the middle of the page.
        let inwards = if x > box_width { -1.0 } else { 1.0 };
        (90, ROW_GAP / 2.0, (x + inwards * (text_width(label, LABEL_SIZE) / 2.0 + 12.0), y))
    } else {
        (if to.0 > from.0 { 0 } else { 180 }, ((to.0 - from.0).abs() - box_width) / 2.0, (x, y - 14.0))
    };
    let (tail, neck, tip) = (5.0 - reach, reach - 15.0, reach - 5.0);
    writeln!(
        writer,
        "<path transform=\"translate({x:.1} {y:.1}) rotate({angle})\" fill=\"{FAINT_INK}\" \
         d=\"M{tail:.1} -1H{neck:.1}V-5L{tip:.1} 0L{neck:.1} 5V1H{tail:.1}Z\"/>"
    )?;
    if label.is_empty() { Ok(()) } else { text(writer, label_at, LABEL_SIZE, INK, label) }
}
