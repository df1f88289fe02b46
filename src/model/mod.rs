//! The compiled rules as a value.

pub(crate) mod boxes;
pub(crate) mod graph;
pub(crate) mod layout;
pub(crate) mod shape;
