//! Tests of the command and the public API, from outside.

mod answers;
mod batch;
mod bundled;
mod check;
mod check_mistakes;
mod check_planted;
#[cfg(feature = "cluster")]
mod cluster;
mod compare;
mod course;
#[cfg(unix)]
mod data;
mod distances;
mod docs;
mod knight;
mod knight_rules;
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod memory;
mod order;
mod path;
mod pictures;
mod prompt;
mod replay;
mod scale;
mod solve;
mod support;
#[cfg(unix)]
mod terminal;
mod tiers;
mod tour;
mod usage;
mod version1;
mod watching;
