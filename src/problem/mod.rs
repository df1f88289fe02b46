//! A Prolog program as a search problem.

mod cost;
