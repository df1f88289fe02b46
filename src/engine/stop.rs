//! Why a goal ended with neither an answer nor a failure.

use std::{fmt, io};

use crate::syntax::Diagnostic;
use crate::term::{Atom, Term};

#[derive(Debug)]
pub(crate) enum Stop {
    /// An exception that nothing caught.
    Exception(Box<Exception>),
    Limit(Box<Exceeded>),
    /// A built-in with an effect was about to run where effects are forbidden.
    Effect(Box<Effect>),
    Halt(i32),
    Interrupted,
    /// The output could not be written.
    Output(io::Error),
}

#[derive(Debug)]
pub(crate) struct Exception {
    pub(crate) ball: Term,
    pub(crate) diagnostic: Diagnostic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Inferences,
    Time,
    Memory,
}

#[derive(Debug)]
pub(crate) struct Exceeded {
    pub(crate) limit: Limit,
    /// It names the user's predicate that was running.
    pub(crate) diagnostic: Diagnostic,
}

#[derive(Debug)]
pub(crate) struct Effect {
    /// The predicate that the user's code called, as `assertz/1`.
    pub(crate) goal: String,
    pub(crate) diagnostic: Diagnostic,
}

impl Stop {
    /// An exception with this message, which a program may catch.
    pub(crate) fn error(message: &str) -> Self {
        let formal = Term::compound(Atom::new("system_error"), [Term::Text(message.to_owned().into())]);
        let ball = Term::compound(Atom::new("error"), [formal, Term::Variable(0)]);
        Self::Exception(Box::new(Exception { ball, diagnostic: Diagnostic::error(message) }))
    }

    pub(crate) fn diagnostic(&self) -> Diagnostic {
        match self {
            Self::Exception(exception) => exception.diagnostic.clone(),
            Self::Limit(exceeded) => exceeded.diagnostic.clone(),
            Self::Effect(effect) => effect.diagnostic.clone(),
            Self::Halt(code) => Diagnostic::error(format!("the program called halt({code})")),
            Self::Interrupted => Diagnostic::error("interrupted"),
            Self::Output(error) => Diagnostic::error(format!("cannot write the output: {error}")),
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let diagnostic = self.diagnostic();
        if let Some(place) = &diagnostic.place {
            write!(formatter, "{place}: ")?;
        }
        formatter.write_str(&diagnostic.message)
    }
}
