//! What the Python package in `python/` calls. It is no part of the library's interface, and may change in any release.
//!
//! Each command takes a [`Request`] and gives a [`Reply`]. That holds the JSON which the command line would print, so
//! the two cannot drift apart, and beside it the states as terms.

mod loading;
mod queries;
mod searches;
mod terms;

use serde_json::Value;

pub use loading::{Console, Loaded, Source, Table};
pub use searches::Detail;
pub use terms::{Shape, shape};

use crate::api::{Question, STRATEGIES};
use crate::render::json::Object;
use crate::syntax::Diagnostic;
use crate::{Error, Limits, Strategy, Term, Tier, term};

const TIERS: &[(&str, Tier)] = &[("auto", Tier::Auto), ("engine", Tier::Engine), ("native", Tier::Native)];

/// What every command on rules is asked. Whatever is left out comes from the rules.
pub struct Request {
    /// In place of `start/1`.
    pub start: Option<Term>,
    /// In place of `goal/1`.
    pub goal: Option<Term>,
    /// As `--all-starts`.
    pub all_starts: bool,
    /// As `--move`.
    pub moves: Option<String>,
    /// As `--heuristic`.
    pub heuristic: Option<String>,
    /// As `--tier`.
    pub tier: String,
    /// What the command may spend.
    pub limits: Limits,
}

/// What a command gives.
#[derive(Default)]
pub struct Reply {
    /// An object, as `--json` prints it.
    pub json: String,
    /// More fields, or the same ones as terms in place of text.
    pub terms: Vec<(&'static str, Vec<Term>)>,
    /// The result in words, or else a picture of it.
    pub text: String,
    /// What the command line would say on stderr.
    pub warnings: Vec<String>,
}

impl Request {
    fn question(&self) -> Result<Question, Error> {
        Ok(Question {
            from: self.start.clone().map(|start| start.0),
            all_starts: self.all_starts,
            to: self.goal.clone().map(|goal| goal.0),
            moves: self.moves.clone(),
            tier: named("tier", &self.tier, TIERS)?,
            limits: self.limits.clone(),
        })
    }
}

impl Reply {
    fn new(json: Object, text: String, warnings: &[Diagnostic]) -> Self {
        let warnings = warnings.iter().map(Diagnostic::to_string).collect();
        Self { json: Value::from(json).to_string(), terms: Vec::new(), text, warnings }
    }

    fn with(mut self, name: &'static str, terms: impl IntoIterator<Item = term::Term>) -> Self {
        self.terms.push((name, terms.into_iter().map(Term).collect()));
        self
    }
}

fn strategy(name: &str) -> Result<Strategy, Error> {
    named("strategy", name, STRATEGIES)
}

/// The value of the option `what` that goes by `name`.
fn named<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
        Error::bad_input(format!("there is no {what} `{name}`; the choices are {}", names.join(", ")))
    })
}
