//! How many states lie at each distance.

use std::io::{self, Write};

use super::words::grouped;
use super::{heat, short_number};
use crate::term::Number;

/// With more distances than this, neighbours share a bar.
const MOST_BARS: usize = 64;
const LONGEST_BAR: u64 = 50;

pub(crate) struct Bar {
    /// A distance, or a range of them.
    pub(super) label: String,
    pub(super) states: u64,
}

/// `layers` has each distance, rising, with its number of states.
pub(crate) fn bars(layers: &[(Number, u64)]) -> Vec<Bar> {
    let text = |distance: Number| match distance {
        Number::Integer(value) => value.to_string(),
        Number::Float(value) => short_number(value.get()),
    };
    let farthest = layers.last().map_or(0.0, |layer| layer.0.to_float());
    let width = ((farthest + 1.0) / MOST_BARS as f64).ceil();
    let width = if layers.iter().all(|layer| layer.0.to_float().fract() == 0.0) {
        width
    } else {
        farthest / (MOST_BARS - 1) as f64
    };
    let place = |distance: Number| (distance.to_float() / width) as usize;
    let groups = layers.chunk_by(|near, far| layers.len() > MOST_BARS && place(near.0) == place(far.0));
    let bar = |group: &[(Number, u64)]| {
        let label = match group {
            [first, .., last] => format!("{}..{}", text(first.0), text(last.0)),
            _ => text(group[0].0),
        };
        Bar { label, states: group.iter().map(|layer| layer.1).sum() }
    };
    groups.map(bar).collect()
}

pub(crate) fn print(writer: &mut dyn Write, bars: &[Bar], colour: bool) -> io::Result<()> {
    let most = bars.iter().map(|bar| bar.states).max().unwrap_or(1);
    let labels = bars.iter().map(|bar| bar.label.len()).fold("distance".len(), usize::max);
    let counts = grouped(most).len().max("states".len());
    writeln!(writer, "{:>labels$}  {:>counts$}", "distance", "states")?;
    for (index, bar) in bars.iter().enumerate() {
        let length = (bar.states * LONGEST_BAR.min(most)).div_ceil(most) as usize;
        write!(writer, "{:>labels$}  {:>counts$}  ", bar.label, grouped(bar.states))?;
        if colour {
            let style = heat::style(index as f64 / (bars.len() - 1) as f64);
            writeln!(writer, "{style}{:length$}{style:#}", "")?;
        } else {
            writeln!(writer, "{}", "#".repeat(length))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_distances_share_bars_and_no_state_is_lost() {
        for distance in [Number::Integer, |step| Number::float(step as f64 / 7.0)] {
            for length in [1, 64, 65, 128, 1335] {
                let bars = bars(&(0..length).map(|step| (distance(step), 3)).collect::<Vec<_>>());
                assert!(bars.len() <= MOST_BARS && bars.len() * 2 >= MOST_BARS.min(length as usize));
                assert_eq!(bars.iter().map(|bar| bar.states).sum::<u64>(), 3 * length as u64);
            }
        }
    }
}
