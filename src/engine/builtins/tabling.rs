//! Declaring tables, and dropping them.

use std::sync::Arc;

use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::database::Tabling;
use crate::engine::signal::Step;

pub(super) static BUILTINS: &[Builtin] = &[
    effect("table_", 4, table),
    effect("abolish_all_tables", 0, abolish_all_tables),
    pure("improve_answer_", 3, improve_answer),
];

/// `table_(Name, Arity, Positions, Modes)`, for the arguments that have a mode, counted from 0.
fn table(machine: &mut Machine) -> Step {
    let (id, [_, _, positions, modes]) = (super::database::named(machine)?, machine.arguments());
    let moded =
        machine.heap.items(positions)?.into_iter().map(|position| machine.size(position)).collect::<Step<_>>()?;
    let tabling = Tabling { moded, modes: machine.heap.record(&[modes])? };
    let predicate = machine.program.change(id);
    (predicate.is_declared, predicate.tabling) = (true, Some(Arc::new(tabling)));
    abolish_all_tables(machine)
}

fn abolish_all_tables(machine: &mut Machine) -> Step {
    machine.abolish_tables();
    Ok(true)
}

/// `improve_answer_(Answer, Skeleton, Values)`.
fn improve_answer(machine: &mut Machine) -> Step {
    let [answer, skeleton, values] = machine.arguments();
    machine.set_aggregate(answer.address() as u32, skeleton, values).map(|()| true)
}
