//! Tests of the command and the public API, from outside.

mod batch;
mod bundled;
mod distances;
#[cfg(unix)]
mod docs;
mod knight;
mod library;
mod order;
mod path;
mod pictures;
mod support;
mod usage;
