//! Why work on a set of rules could not go on.

use std::io;

use crate::Error;
use crate::engine::{self, Stop};
use crate::model::Obstacle;
use crate::search::Limit;
use crate::syntax::Diagnostic;

#[derive(Debug)]
pub(crate) enum Fault {
    Engine(Box<Raised>),
    /// Bad input: a file, an argument, or an answer of the rules that no search can use.
    Invalid(Vec<Diagnostic>),
    /// A watcher could not write.
    Output(io::Error),
}

/// A call that the engine ended.
#[derive(Debug)]
pub(crate) struct Raised {
    pub(crate) stop: Stop,
    /// The call that the search made, such as `move(5,_)`.
    pub(crate) call: Option<String>,
}

impl Fault {
    /// A limit that was met outside the engine's own calls.
    pub(super) fn exceeded(limit: engine::Limit, diagnostic: Diagnostic) -> Self {
        Stop::Limit(Box::new(engine::Exceeded { limit, diagnostic })).into()
    }

    /// What ends work that is no search: Ctrl-C, or else the time limit.
    pub(super) fn stopped_by(limit: Limit) -> Self {
        match limit {
            Limit::Interrupt => Stop::Interrupted.into(),
            _ => Self::exceeded(engine::Limit::Time, Diagnostic::error("the time limit was reached")),
        }
    }

    /// A search's limit, with the words for it.
    pub(crate) fn at_limit(limit: Limit, diagnostic: Diagnostic) -> Self {
        match limit {
            Limit::Interrupt => Stop::Interrupted.into(),
            Limit::Time => Self::exceeded(engine::Limit::Time, diagnostic),
            Limit::Memory => Self::exceeded(engine::Limit::Memory, diagnostic),
            _ => Self::exceeded(engine::Limit::Inferences, diagnostic),
        }
    }

    /// The limit that was met, where this is no error of the rules.
    pub(crate) fn limit(&self) -> Option<Limit> {
        let Self::Engine(raised) = self else { return None };
        match &raised.stop {
            Stop::Interrupted => Some(Limit::Interrupt),
            Stop::Limit(exceeded) => Some(match exceeded.limit {
                engine::Limit::Inferences => Limit::Inferences,
                engine::Limit::Time => Limit::Time,
                engine::Limit::Memory => Limit::Memory,
            }),
            _ => None,
        }
    }

    /// The goal that was about to have an effect while those were forbidden.
    pub(super) fn forbidden_effect(&self) -> Option<Obstacle> {
        let Self::Engine(raised) = self else { return None };
        let Stop::Effect(effect) = &raised.stop else { return None };
        Some(Obstacle::effect(effect.diagnostic.place.clone(), &effect.goal))
    }

    /// The whole message, without a last newline.
    pub(crate) fn render(&self, colour: bool) -> String {
        match self {
            Self::Engine(raised) => {
                let call = raised.call.as_ref().map(|call| format!("\nnote: the search was calling {call}"));
                raised.stop.diagnostic().render(colour) + &call.unwrap_or_default()
            }
            Self::Invalid(diagnostics) => {
                diagnostics.iter().map(|diagnostic| diagnostic.render(colour)).collect::<Vec<_>>().join("\n\n")
            }
            Self::Output(error) => Diagnostic::error(error.to_string()).render(colour),
        }
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Self {
        Self::Engine(Box::new(Raised { stop, call: None }))
    }
}

impl From<Diagnostic> for Fault {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Invalid(vec![diagnostic])
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let text = fault.render(false);
        let message = text.strip_prefix("error: ").unwrap_or(&text);
        if fault.limit().is_some() { Self::limit(message) } else { Self::bad_input(message) }
    }
}
