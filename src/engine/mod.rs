//! The Prolog machine, its built-ins, and a library written in Prolog.
//!
//! `compile` turns clauses into a [`Program`], kept in `database`, which a [`Machine`] runs over the cells of `heap`.

mod builtins;
mod cell;
mod compile;
mod database;
mod heap;
mod library;
mod load;
mod machine;
mod signal;
mod stop;
#[cfg(test)]
mod tests;
mod unsupported;

pub(crate) use database::{Clause, Definition, Functions, Program, Resolved, Scope};
pub(crate) use heap::Ground;
pub(crate) use machine::{Answers, Command, Limits, Machine, Prepared};
pub(crate) use stop::{Exceeded, Limit, Stop};
