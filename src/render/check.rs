//! The findings of a check, as text and as JSON.

use std::io::{self, Write};

use serde_json::Value;

use super::json::{self, Object};
use super::words::{counted, grouped};
use crate::check::{Checked, Finding, Judged, Kind};
use crate::problem::Task;
use crate::search::Limit;
use crate::syntax::{Diagnostic, Severity};

pub(crate) fn print(writer: &mut dyn Write, checked: &Checked, colour: bool) -> io::Result<()> {
    for finding in &checked.findings {
        let message = format!("{}: {}", finding.kind.name(), message(finding));
        writeln!(writer, "{}\n", Diagnostic { message, ..finding.diagnostic.clone() }.render(colour))?;
    }
    let tally = |severity, noun| {
        let count = checked.findings.iter().filter(|finding| finding.kind.severity() == severity).count();
        (count > 0).then(|| counted(count as u64, noun))
    };
    let tallies: Vec<_> =
        [tally(Severity::Error, "error"), tally(Severity::Warning, "warning")].into_iter().flatten().collect();
    let (states, moves) = (counted(checked.counts.states, "state"), counted(checked.edges as u64, "move"));
    let others = counted(checked.other_warnings as u64, "warning");
    match (tallies.is_empty(), checked.is_complete()) {
        (false, _) => writeln!(writer, "{} in {states} and {moves}.", tallies.join(" and "))?,
        (true, false) => {
            writeln!(writer, "Not all was checked. Nothing showed in the {states} and {moves} that were met.")?
        }
        (true, true) if checked.other_warnings > 0 => {
            writeln!(writer, "{others} on reading the rules, and nothing more in {states} and {moves}.")?;
        }
        (true, true) => writeln!(writer, "No faults found in {states} and {moves}.")?,
    }
    notes(checked).try_for_each(|note| writeln!(writer, "{note}"))
}

pub(crate) fn json(task: &Task, checked: &Checked) -> Object {
    let finding = |finding: &Finding| {
        let Diagnostic { place, hint, .. } = &finding.diagnostic;
        let severity = if finding.kind.severity() == Severity::Error { "error" } else { "warning" };
        let fields: [(_, Option<Value>); 8] = [
            ("kind", Some(finding.kind.name().into())),
            ("severity", Some(severity.into())),
            ("message", Some(message(finding).into())),
            ("hint", hint.clone().map(Value::from)),
            ("file", place.as_ref().map(|place| place.source.name().into())),
            ("line", place.as_ref().map(|place| place.line().into())),
            ("state", finding.state.as_ref().map(|state| task.write(state).into())),
            ("count", finding.count.map(Value::from)),
        ];
        json::object(fields.into_iter().filter_map(|(name, value)| Some((name, value?))))
    };
    json::object([
        ("states", checked.counts.states.into()),
        ("edges", checked.edges.into()),
        ("complete", checked.is_complete().into()),
        ("findings", checked.findings.iter().map(finding).collect()),
        ("notes", notes(checked).collect()),
    ])
}

/// The counterexample, and how many more there are.
fn message(finding: &Finding) -> String {
    let noun = if finding.kind == Kind::OneWay { "move" } else { "state" };
    let more = finding.count.filter(|&count| count > 1 && finding.kind != Kind::Unreached);
    let count = more.map(|count| format!(" (one of {})", counted(count, noun)));
    format!("{}{}", finding.diagnostic.message, count.unwrap_or_default())
}

/// What the check covered, and what it did not.
fn notes(checked: &Checked) -> impl Iterator<Item = String> {
    let partial = checked.stop.as_ref().map(|stop| {
        let cause = match stop.limit {
            Limit::Expanded => {
                format!("after {}; --max-expanded raises that", counted(checked.counts.expanded, "expanded state"))
            }
            Limit::Time => "when its share of the time was up; --timeout raises that".into(),
            Limit::Memory => "when its share of the memory was full; --max-memory raises that".into(),
            Limit::Interrupt | Limit::Inferences | Limit::CostOverflow => "early".into(),
        };
        format!("The check is partial: it stopped {cause}.")
    });
    let growing = checked.growing.as_ref().map(|state| {
        format!(
            "The numbers in the states were still growing, as in {state}. Unless that is meant, a bound is missing."
        )
    });
    let ended = checked.ended_by.map(|kind| match kind {
        Kind::Undefined => "The check is partial: an undefined predicate hides some moves.".into(),
        _ => format!("The check is partial: it ended at the {} error. Repair that, and check again.", kind.name()),
    });
    let board = (checked.lacks_board && checked.ended_by.is_none())
        .then(|| "If the states number a board, give --board RxC: no move was checked against its edges.".into());
    let unjudged = (checked.unjudged.iter())
        .map(|name| format!("{name} looks like a heuristic, and was not judged; give --heuristic {name}."));
    let heuristic = match checked.judged {
        Judged::NoHeuristic | Judged::Unfinished => None,
        Judged::NoGoal => Some("There is no goal, so the heuristic was not judged for overestimates; give TO.".into()),
        Judged::GoalNotMet => Some("No goal was reached, so the heuristic was not judged for overestimates.".into()),
        Judged::Goal => Some("The heuristic was judged against the costs to the goal.".into()),
        Judged::NearGoal => {
            Some("The goal was not reached, so overestimates were sought among the states around it.".into())
        }
        Judged::EveryGoal => Some("The heuristic was judged with each state as the goal.".into()),
        Judged::SomeGoals(goals) => Some(format!(
            "The check is partial: the heuristic was judged with {} of the states as the goal; give TO to choose one.",
            grouped(goals as u64)
        )),
    };
    [partial, growing, ended, board, heuristic].into_iter().flatten().chain(unjudged)
}
