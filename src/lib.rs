//! Write the moves as Prolog rules, and get shortest paths.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
#[cfg(test)]
mod fuzz;
#[cfg(feature = "native")]
mod kernel;
pub mod knight;
mod problem;
#[cfg(feature = "cli")]
mod render;
mod search;
mod syntax;
mod term;

pub use error::{Error, ErrorKind};
