//! Tests of the command and the public API, from outside.

#[cfg(unix)]
mod docs;
mod support;
mod usage;
