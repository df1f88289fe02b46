//! `explain`: the rules as the compiler sees them.

use crate::problem::{self, Explanation, Fault, Task};

pub(crate) fn explain(task: &mut Task) -> Result<Explanation, Fault> {
    task.machine.flush()?;
    problem::explain(task)
}
