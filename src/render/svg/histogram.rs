//! Distances as a bar chart, for rules that have no board.

use std::io::{self, Write};

use super::page::{FAINT_INK, INK, hex, page, text, text_width};
use crate::render::heat;
use crate::render::histogram::Bar;
use crate::render::words::grouped;

const HEIGHT: f64 = 380.0;
const AXIS_HEIGHT: f64 = 50.0;
const LABEL_SIZE: f64 = 14.0;

pub(crate) fn histogram(writer: &mut dyn Write, bars: &[Bar], title: &str) -> io::Result<()> {
    let most = bars.iter().map(|bar| bar.states).max().unwrap_or(1);
    // The grid's step is 1, 2 or 5 times a power of ten.
    let mut steps = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let step = steps.find(|&step| most.div_ceil(step) <= 6).unwrap_or(most);
    let top = most.next_multiple_of(step);
    let left = text_width(&grouped(top), LABEL_SIZE) + 14.0;
    let pitch = (860.0 / bars.len() as f64).min(56.0);
    let width = left + pitch * bars.len() as f64;
    let level = |states: u64| HEIGHT * (1.0 - states as f64 / top as f64);
    let widest = bars.iter().map(|bar| text_width(&bar.label, LABEL_SIZE)).fold(0.0, f64::max);
    let labelled_every = ((widest + 8.0) / pitch).ceil() as usize;
    page(writer, (width, HEIGHT + AXIS_HEIGHT), title, |writer| {
        for states in (0..=top / step).map(|line| line * step) {
            let (label, y) = (grouped(states), level(states));
            writeln!(writer, r##"<path d="M{left:.1} {y:.1}H{width:.1}" stroke="#d8dbe0"/>"##)?;
            text(writer, (left - 8.0 - text_width(&label, LABEL_SIZE) / 2.0, y), LABEL_SIZE, FAINT_INK, &label)?;
        }
        for (index, bar) in bars.iter().enumerate() {
            let (x, y) = (left + pitch * (index as f64 + 0.1), level(bar.states));
            let fill = hex(heat::colour(index as f64 / (bars.len() - 1) as f64));
            writeln!(
                writer,
                r#"<rect x="{x:.1}" y="{y:.1}" width="{:.1}" height="{:.1}" fill="{fill}" stroke="{FAINT_INK}"/>"#,
                pitch * 0.8,
                (HEIGHT - y).max(0.5)
            )?;
            if index % labelled_every == 0 {
                text(writer, (x + pitch * 0.4, HEIGHT + 16.0), LABEL_SIZE, INK, &bar.label)?;
            }
        }
        text(writer, ((left + width) / 2.0, HEIGHT + 44.0), 16.0, FAINT_INK, "states at each distance")
    })
}
