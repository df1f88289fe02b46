//! Heuristics and strategies side by side, as a table and as JSON.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::json::{self, Object};
use super::words::{grouped, number, time};
use crate::api::Trial;
use crate::check::exceeds;
use crate::problem::Route;
use crate::search::{Cost, Ending};
use crate::term::Number;

const HEADINGS: [&str; 7] = ["strategy", "heuristic", "cost", "moves", "expanded", "branching", "time"];

impl Trial {
    fn route(&self) -> Option<&Route> {
        if let Ending::Found(route) = &self.report.ending { Some(route) } else { None }
    }

    fn is_above(&self, best: Option<Number>) -> bool {
        self.route().zip(best).is_some_and(|(route, best)| exceeds(route.cost, best))
    }

    fn branching(&self) -> Option<f64> {
        branching_factor(self.report.counts.expanded, self.route()?.moves())
    }
}

pub(crate) fn print(writer: &mut dyn Write, trials: &[Trial]) -> io::Result<()> {
    let best = best_cost(trials);
    let cells = |trial: &Trial| {
        let (cost, moves) = match &trial.report.ending {
            Ending::Found(route) => (number(route.cost), grouped(route.moves() as u64)),
            Ending::Unreachable => ("no path".into(), "-".into()),
            Ending::Stopped(_) => ("stopped".into(), "-".into()),
        };
        let mark = if trial.is_above(best) { "* " } else { "" };
        let branching = trial.branching().map_or("-".into(), |factor| format!("{factor:.2}"));
        let expanded = grouped(trial.report.counts.expanded);
        [
            trial.strategy.0.into(),
            trial.heuristic.clone(),
            format!("{mark}{cost}"),
            moves,
            expanded,
            branching,
            time(trial.time),
        ]
    };
    let rows: Vec<_> = std::iter::once(HEADINGS.map(String::from)).chain(trials.iter().map(cells)).collect();
    // One strategy needs no column.
    let first = usize::from(!varies_strategy(trials));
    for row in &rows {
        for (column, cell) in row.iter().enumerate().skip(first) {
            let padding = rows.iter().map(|row| row[column].width()).max().unwrap_or(0) - cell.width();
            if column == first {
                write!(writer, "{cell}{:padding$}", "")?
            } else if column == 1 {
                write!(writer, "  {cell}{:padding$}", "")?
            } else {
                write!(writer, "  {:padding$}{cell}", "")?
            }
        }
        writeln!(writer)?;
    }
    let promises_shortest = |trial: &Trial| trial.strategy.1.is_shortest();
    let mut above = trials.iter().filter(|trial| trial.is_above(best)).peekable();
    if let Some(best) = best.filter(|_| above.peek().is_some()) {
        let cause =
            if above.all(promises_shortest) { ": this heuristic overestimates, and `check` shows where" } else { "" };
        writeln!(writer, "\n* above the best cost, {}{cause}", number(best))?;
    }
    if !trials.iter().any(promises_shortest) {
        let subject = if varies_strategy(trials) { "these strategies" } else { "this strategy" };
        let lack = if trials.iter().all(|trial| trial.strategy.1.finds_fewest_moves()) {
            "have the fewest moves, whatever they cost"
        } else {
            "may not be shortest"
        };
        writeln!(writer, "\nWith {subject}, the paths {lack}.")?;
    }
    Ok(())
}

fn varies_strategy(trials: &[Trial]) -> bool {
    trials.iter().any(|trial| trial.strategy != trials[0].strategy)
}

pub(crate) fn json(trials: &[Trial]) -> Object {
    let best = best_cost(trials);
    let result = |trial: &Trial| {
        let mut fields =
            json::object([("heuristic", trial.heuristic.as_str().into()), ("strategy", trial.strategy.0.into())]);
        fields.extend(match &trial.report.ending {
            Ending::Found(route) => json::object([
                ("outcome", "found".into()),
                ("cost", json::number(route.cost)),
                ("above_best", trial.is_above(best).into()),
                ("moves", route.moves().into()),
                ("branching", trial.branching().into()),
            ]),
            Ending::Unreachable => json::outcome("unreachable"),
            Ending::Stopped(stop) => json::stopped(stop),
        });
        let (expanded, seconds) = (trial.report.counts.expanded.into(), trial.time.as_secs_f64().into());
        fields.extend(json::object([("expanded", expanded), ("seconds", seconds), ("tier", json::tier(&trial.tier))]));
        fields
    };
    json::object([("best", best.map(json::number).into()), ("results", trials.iter().map(result).collect())])
}

fn best_cost(trials: &[Trial]) -> Option<Number> {
    trials.iter().filter_map(|trial| Some(trial.route()?.cost)).min_by_key(|cost| cost.rank())
}

/// The b for which b + b^2 + ... + b^depth is `expanded`: 1 for a search that goes straight to the goal.
fn branching_factor(expanded: u64, depth: usize) -> Option<f64> {
    let size = |factor: f64| factor * (factor.powf(depth as f64) - 1.0) / (factor - 1.0);
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if size(middle) < expanded as f64 { (middle, high) } else { (low, middle) }
    };
    (depth > 0).then(|| (0..128).fold((1.0, expanded as f64), halve).1)
}

#[cfg(test)]
mod tests {
    use super::branching_factor;

    #[test]
    fn the_branching_factor_is_that_of_a_uniform_tree() {
        for (expanded, depth, factor) in
            [(2 + 4 + 8, 3, 2.0), (7, 1, 7.0), (1, 1, 1.0), (5000, 5000, 1.0), (3 + 9, 2, 3.0)]
        {
            assert!((branching_factor(expanded, depth).unwrap() - factor).abs() < 1e-6, "{expanded} at depth {depth}");
        }
        assert_eq!(branching_factor(0, 0), None);
    }
}
