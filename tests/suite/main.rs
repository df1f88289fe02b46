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
#[cfg(target_os = "linux")]
mod files_and_signals;
mod knight;
mod knight_rules;
mod layers;
mod library;
mod mark;
#[cfg(target_os = "linux")]
mod memory;
mod messages;
mod mutants;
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
