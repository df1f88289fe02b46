//! Every command as a function. The library, the command line, Python and the page all go through here.
//!
//! The public names wrap the layers below, so that those stay free to change. What only our own front ends need is
//! private to the crate, and always goes the same way:
//!
//! ```text
//! let rules = Rules::empty(streams).extended(&sources, &limits, &mut warnings)?;
//! let mut task = rules.task(&question, Aim::Goal)?;       // for each search, on a fresh machine
//! let answer = api::path(&mut task, options, watcher)?;   // or distances, tour, check
//! ```
//!
//! A command is a file of this folder. It prints nothing and writes no file: it returns data, which `render` shows.

mod batch;
mod bundled;
mod check;
mod compare;
mod distances;
mod explain;
mod heuristic;
mod limits;
mod loading;
mod mark;
mod outcome;
mod path;
mod path_predicates;
mod problem;
mod question;
mod rules;
mod search;
mod session;
mod solve;
mod streams;
mod term;
mod tour;
mod watching;

pub use limits::Limits;
pub use outcome::{Outcome, Path};
pub use problem::Problem;
pub use rules::Rules;
pub use search::Search;
pub use solve::Solved;
pub use term::Term;

pub(crate) use batch::{Replies, batch, threads_of_a_query};
pub(crate) use bundled::{BUNDLED, bundled, nearest_bundled};
pub(crate) use check::check;
pub(crate) use compare::{Comparison, NamedStrategy, Trial};
pub(crate) use distances::{DistanceOptions, Distances, distances};
pub(crate) use explain::explain;
pub(crate) use loading::{Origin, Sources};
pub(crate) use mark::Marking;
pub(crate) use path::{PathAnswer, PathOptions, STRATEGIES, Wanted, guided_path, path};
pub(crate) use path_predicates::SearchFailure;
pub(crate) use question::Question;
pub(crate) use session::{Query, Session};
pub(crate) use solve::solve;
pub(crate) use streams::{Streams, failed_write};
pub(crate) use tour::tour;
pub(crate) use watching::{Expansion, Recorder, Region, Valued, Watchers};

// What the commands take and give.
pub(crate) use crate::check::{Checked, Mark, Numbering, Verdict};
pub(crate) use crate::data::{Data, Header, Scalar};
#[cfg(feature = "cluster")]
pub(crate) use crate::problem::Hosts;
pub(crate) use crate::problem::{Aim, Board, Fault, Route, Spread, Task, Tier, TierReport, TourEnding, TourReport};
pub(crate) use crate::problem::{Explanation, Guide, Interest, Move, Scale, Watcher};
pub(crate) use crate::search::{Cost, Counts, Ending, Limit, Stop, Strategy, default_memory};
