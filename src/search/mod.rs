//! Search algorithms over a space of states. Nothing here knows of Prolog.
//!
//! No result depends on how states are represented or hashed: tables only ever answer "have I met this state?".

mod best_first;
mod breadth_first;
mod budget;
mod cheapest;
mod cost;
mod deepening;
mod depth_first;
mod distances;
mod explore;
mod frontier;
mod graph;
mod layered;
mod memory;
mod observer;
mod report;
mod routes;
mod run;
pub(crate) mod solve;
mod space;
mod starts;
mod store;
mod strategy;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod threads;
mod tour;

pub(crate) use budget::Budget;
pub use budget::Limit;
pub(crate) use cheapest::find_cheapest;
pub use cost::Cost;
pub(crate) use distances::distances;
pub(crate) use explore::{Explored, Way, explore};
pub(crate) use graph::StateGraph;
pub(crate) use memory::default_memory;
pub(crate) use observer::{Bound, Observer};
pub(crate) use report::{Counts, Ending, Path, PathOf, Report, ReportOf, Stop};
pub(crate) use routes::{Routes, find_routes};
pub(crate) use space::{IntegerCosts, Space, Step, StepOf};
pub(crate) use starts::Starts;
pub use strategy::Strategy;
pub(crate) use strategy::find_path;
pub(crate) use threads::{DeepThread, usable_threads};
pub(crate) use tour::{Obstacle, Toured, Tours};
