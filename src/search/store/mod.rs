//! Where searches keep the states that they have met.

mod index;
mod lineage;
mod seen;
mod sieve;
mod table;
mod tree;

pub(super) use index::Index;
pub(super) use lineage::Lineage;
pub(super) use seen::Seen;
pub(super) use sieve::Sieve;
pub(super) use table::{Table, prefetch, scramble, slots_for, unscramble};
pub(super) use tree::{Node, Tree};
