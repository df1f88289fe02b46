//! A Prolog program as a search problem.

mod board;
pub(crate) mod compiled;
pub(crate) mod conventions;
mod cost;
mod distances;
mod drawing;
mod engine_space;
pub(crate) mod explore;
mod fault;
mod guided;
mod path;
mod paths;
mod route;
mod solve;
mod starts;
mod suggestion;
mod sweep;
mod task;
mod terrain;
pub(crate) mod tier;
mod tour;
mod watcher;

pub(crate) use board::Board;
pub(crate) use compiled::{Explanation, Models, explain};
pub(crate) use conventions::Heuristic;
pub(crate) use distances::{Spread, Visitor, distances};
pub(crate) use drawing::Drawing;
pub(crate) use engine_space::EngineSpace;
pub(crate) use engine_space::number_hint;
pub(crate) use fault::Fault;
pub(crate) use guided::{Guide, guided_path};
pub(crate) use path::{Searched, shortest_path};
pub(crate) use paths::{ShortestPaths, cheapest_paths, shortest_paths, states_on_paths};
pub(crate) use route::{Route, replay};
pub(crate) use solve::{Account, DERIVED, solve};
#[cfg(feature = "cluster")]
pub(crate) use sweep::Hosts;
pub(crate) use sweep::Scale;
pub use task::Tier;
pub(crate) use task::{Aim, DEFAULT_INFERENCES, LOADING_INFERENCES, Request, Task, engine_limits, read_state};
pub(crate) use terrain::{MOST_SQUARES, Square, Terrain};
pub(crate) use tier::{Break, Job, RuleSpace, TierReport};
pub(crate) use tour::{TourEnding, TourReport, tour};
pub(crate) use watcher::{Interest, Move, Watcher, Watching};
