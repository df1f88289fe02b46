//! `--show`: one part of a path, for another program to read.

use std::io::{self, Write};

use super::Failure;
use crate::api::{Route, Task};
use crate::render::words::number;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Part {
    States,
    Actions,
    Cost,
}

impl Part {
    /// Refuses, before any search, to show what the rules do not give.
    pub(super) fn require(self, task: &Task) -> Result<(), Failure> {
        if self == Self::Actions && !task.conventions.named {
            return Err(Failure::bad_input("there are no actions to show, as the moves have no names")
                .hint("write them as move(State, Next, Action, Cost), or use --show states"));
        }
        Ok(())
    }

    /// One item to a line.
    pub(super) fn print(self, task: &Task, route: &Route, output: &mut dyn Write) -> io::Result<()> {
        let terms = match self {
            Self::States => &route.states,
            Self::Actions => route.actions.as_deref().unwrap_or_default(),
            Self::Cost => return writeln!(output, "{}", number(route.cost)),
        };
        terms.iter().try_for_each(|term| writeln!(output, "{}", task.write(term)))
    }
}
