//! Tests of the command and the public API, from outside.

#[cfg(unix)]
mod docs;
mod knight;
mod support;
mod usage;
