//! Pictures as SVG.

mod board;
mod chain;
mod page;

pub(crate) use board::{heat_map, route};
pub(crate) use chain::chain;
