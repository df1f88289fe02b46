//! Write the moves as Prolog rules, and get shortest paths from compiled code.
//!
//! ```
//! use kdsearch::Rules;
//!
//! let rules = Rules::parse("move(N, M) :- M is N + 1 ; M is N * 2.")?;
//! let outcome = rules.search().from(1).to(100).run()?;
//! assert_eq!(outcome.path().map(|path| path.moves()), Some(8));
//! # Ok::<(), kdsearch::Error>(())
//! ```
//!
//! - [`Rules`] loads a program, and a [`Search`] finds a [`Path`] by it. States are [`Term`]s.
//! - A [`Problem`] is the same search over types of your own, with no Prolog.
//! - [`knight`] has the knight's distances in closed form, with no search.
//!
//! # Features
//!
//! All are on by default. `native` compiles rules to machine code with Cranelift; without it they are interpreted,
//! with the same results. `cli` is the `kdsearch` command and `cluster` its `--hosts`, which a library user can leave out.

// Parts of the crate serve only the command or only the native tier. The default build checks that all of it is used.
#![cfg_attr(not(all(feature = "cli", feature = "native")), allow(dead_code, unused_imports))]

mod analysis;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bridge;
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod data;
mod engine;
mod error;
mod figures;
mod files;
#[cfg(test)]
mod fuzz;
#[cfg(feature = "native")]
mod jit;
pub mod knight;
mod model;
#[cfg(feature = "playground")]
mod playground;
mod problem;
#[cfg(any(feature = "cli", feature = "playground"))]
mod render;
mod search;
mod spelling;
mod syntax;
mod term;
mod unfold;

pub use api::{Limits, Outcome, Path, Problem, Rules, Search, Solved, Term};
pub use error::{Error, ErrorKind};
pub use problem::Tier;
pub use search::{Cost, Limit, Strategy};

/// Runs the Rust of the manual as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
