//! Tests of the command and the public API, from outside.
