//! Pictures as SVG.

mod board;
mod chain;
mod histogram;
mod page;

pub(crate) use board::{heat_map, route};
pub(crate) use chain::{Link, chain, shown_steps};
pub(crate) use histogram::histogram;
