//! A model for a curious reader: its text, and what follows from it.

use serde_json::{Value, json};

use super::words::counted;
use crate::api::Explanation;

const CLOSED: &str = "\
The model is closed: no move leads outside the values above, and the Prolog engine is never needed to make one.
So threads can share it, and `solve` can try to derive a heuristic from it.";

const OPEN: &str = "\
The model is not closed. A search runs these rules wherever they hold; for any other state it widens the model or asks
the Prolog engine, so its answers are the same. `solve` can derive no heuristic from it.";

const NOT_COMPILED: &str = "The moves do not compile. Every search runs in the Prolog engine, with the same answers.";

pub(crate) fn text(explanation: &Explanation, colour: bool) -> String {
    let mut paragraphs = Vec::new();
    match &explanation.text {
        Some(model) => {
            let verdict = if explanation.leak.is_none() { CLOSED } else { OPEN };
            paragraphs.push(model.trim_end().to_owned());
            paragraphs
                .push(format!("The moves compile to {}.\n{verdict}", counted(explanation.rule_count as u64, "rule")));
        }
        None => paragraphs.push(NOT_COMPILED.into()),
    }
    let reasons = explanation.leak.iter().chain(&explanation.heuristic_obstacle);
    paragraphs.extend(reasons.map(|reason| reason.render(colour)));
    paragraphs.join("\n\n") + "\n"
}

pub(crate) fn json(explanation: &Explanation) -> Value {
    let reason = explanation.leak.as_ref().map(|leak| match &leak.place {
        Some(place) => format!("{}:{}: {}", place.source.name(), place.line(), leak.message),
        None => leak.message.clone(),
    });
    json!({ "closed": explanation.leak.is_none(), "rules": explanation.rule_count, "reason": reason })
}
