//! Pictures as SVG.

mod board;
mod chain;
mod drawing;
mod histogram;
mod page;

pub(crate) use board::{Backdrop, heat_map, route};
pub(crate) use chain::{Link, chain, shown_steps};
pub(crate) use histogram::histogram;
pub(super) use page::{WALL, escaped};
