//! Results as JSON. States are strings, as `writeq` writes them.

use serde_json::{Map, Value, json};

use crate::problem::{Route, Task, TierReport};
use crate::search::{Limit, Stop};
use crate::term::{Number, Term};

pub(crate) type Object = Map<String, Value>;

/// An object whose first field is `outcome`.
pub(crate) fn outcome(outcome: &str) -> Object {
    object([("outcome", outcome.into())])
}

/// `path`, `moves`, `cost` and, where moves are named, `actions`.
pub(crate) fn route(task: &Task, route: &Route) -> Object {
    let written = |terms: &[Term]| terms.iter().map(|term| task.write(term)).collect::<Value>();
    let mut fields =
        object([("path", written(&route.states)), ("moves", route.moves().into()), ("cost", number(route.cost))]);
    fields.extend(route.actions.as_ref().map(|actions| ("actions".into(), written(actions))));
    fields
}

/// `outcome`, `limit` and, where there is one, `lower_bound`.
pub(crate) fn stopped(stop: &Stop<Term, Number>) -> Object {
    let limit = match stop.limit {
        Limit::Expanded => "expanded",
        Limit::Time => "time",
        Limit::Memory => "memory",
        Limit::Inferences => "inferences",
        Limit::Interrupt => "interrupt",
        Limit::CostOverflow => "cost",
    };
    let mut fields = object([("outcome", "stopped".into()), ("limit", limit.into())]);
    fields.extend(stop.lower_bound.map(|bound| ("lower_bound".into(), number(bound))));
    fields
}

pub(crate) fn tier(report: &TierReport) -> Value {
    json!(if report.native { "native" } else { "engine" })
}

pub(crate) fn number(number: Number) -> Value {
    match number {
        Number::Integer(value) => value.into(),
        // JSON has no infinity, and the largest number is still a true bound.
        Number::Float(value) => value.get().clamp(f64::MIN, f64::MAX).into(),
    }
}

pub(crate) fn object(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Object {
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}
