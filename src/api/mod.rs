//! The public face of the library. It wraps the layers below, so that they stay free to change.

mod limits;
mod outcome;
mod problem;
mod rules;
mod search;
mod term;

pub use limits::Limits;
pub use outcome::{Outcome, Path};
pub use problem::Problem;
pub use rules::Rules;
pub use search::Search;
pub use term::Term;
