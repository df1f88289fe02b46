//! What the page is told when a request ends.

use serde_json::{Value, json};

use crate::api::{Counts, Fault, Limit, Origin, Stop, Task};
use crate::render::words::{bytes, counted, number};
use crate::syntax::{Diagnostic, Severity};
use crate::term::{Number, Term};

#[derive(Default)]
pub(super) struct Reply {
    pub(super) text: String,
    /// These are shown, and marked in the editor.
    pub(super) warnings: Vec<Diagnostic>,
    /// These are only marked, as the text or the error has them.
    pub(super) marks: Vec<Diagnostic>,
    pub(super) error: Option<String>,
    pub(super) replay: Option<Value>,
    /// Whether a query waits to be asked for its next answer.
    pub(super) has_more: bool,
}

impl Reply {
    pub(super) fn fail(&mut self, fault: &Fault) {
        match fault {
            Fault::Invalid(diagnostics) => self.marks.extend_from_slice(diagnostics),
            Fault::Engine(raised) => self.marks.push(raised.stop.diagnostic()),
            _ => {}
        }
        self.error = Some(fault.render(false));
    }

    /// Says why a search gave up. The page sets no limit on time or states: it has a button for that.
    pub(super) fn stop(&mut self, task: &Task, stop: &Stop<Term, Number>, counts: Counts) {
        let cause = match (stop.limit, &task.exceeded) {
            (Limit::CostOverflow, _) => "stopped: the cost of a path no longer fits in 64 bits".into(),
            (_, Some(exceeded)) => exceeded.render(false),
            (_, None) => format!("stopped: the search needs more than the {} that a page has", bytes(super::MEMORY)),
        };
        self.marks.extend(task.exceeded.clone());
        let bound = stop.lower_bound.map(|bound| format!(", up to a cost of {}", number(bound))).unwrap_or_default();
        let (states, recent) = (counted(counts.states, "state"), task.abridge(&stop.recent));
        self.error = Some(format!("{cause}\nnote: {states} met{bound}\nnote: a recent state: {recent}"));
    }

    pub(super) fn into_json(self, rules: &str) -> Value {
        let marks: Value = self.warnings.iter().chain(&self.marks).filter_map(|found| mark(found, rules)).collect();
        let warnings: Value = self.warnings.iter().map(|warning| warning.render(false)).collect();
        let mut reply = json!({
            "text": self.text,
            "warnings": warnings,
            "marks": marks,
            "error": self.error,
            "hasMore": self.has_more,
        });
        reply["replay"] = self.replay.into();
        reply
    }
}

/// A message about a place in the editor, which counts in UTF-16.
fn mark(diagnostic: &Diagnostic, rules: &str) -> Option<Value> {
    let place = diagnostic.place.as_ref().filter(|place| place.source.name() == Origin::TEXT_NAME)?;
    let offset = |bytes: u32| Some(rules.get(..(bytes as usize).min(rules.len()))?.encode_utf16().count());
    let hint = diagnostic.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
    Some(json!({
        "from": offset(place.span.start)?,
        "to": offset(place.span.end)?,
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "message": format!("{}{hint}", diagnostic.message),
    }))
}
