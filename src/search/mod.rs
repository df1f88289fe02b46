//! Search algorithms over a space of states. Nothing here knows of Prolog.

mod space;

pub(crate) use space::{Space, Step};
