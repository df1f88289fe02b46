//! Writing terms.

use super::text::Form;
use super::{Builtin, effect, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::machine::Stream;
use crate::engine::signal::{self, Step};
use crate::syntax::{self, WriteOptions};
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    effect("nl", 0, |machine| machine.emit(Stream::Current, "\n")),
    effect("write", 1, |machine| write(machine, WriteOptions::PLAIN, "")),
    effect("print", 1, |machine| write(machine, WriteOptions::PLAIN, "")),
    effect("writeln", 1, |machine| write(machine, WriteOptions::PLAIN, "\n")),
    effect("writeq", 1, |machine| write(machine, WriteOptions::QUOTED, "")),
    effect("write_term", 3, write_term),
    effect("portray_clause", 2, portray_clause),
    effect("flush_output", 0, |machine| Ok(machine.flush().map(|()| true)?)),
    pure("term_text_", 2, term_text),
    pure("start_capture_", 0, start_capture),
    pure("finish_capture_", 1, finish_capture),
];

impl Machine {
    pub(super) fn output_stream(&self, cell: Cell) -> Step<Stream> {
        match cell.as_atom().map(Atom::name) {
            Some("current_output") => Ok(Stream::Current),
            Some("user_output" | "user") => Ok(Stream::Output),
            Some("user_error") => Ok(Stream::Error),
            Some(name) => Err(signal::missing("stream", Term::atom(name))),
            None if is_unbound(cell) => Err(signal::unbound()),
            None => Err(self.heap.out_of_domain("stream_or_alias", cell)),
        }
    }

    pub(super) fn written(&self, cell: Cell, options: WriteOptions) -> Step<String> {
        Ok(syntax::write_term(&self.heap.term(cell)?, &self.program.operators, options))
    }
}

fn write(machine: &mut Machine, options: WriteOptions, end: &str) -> Step {
    let text = machine.written(machine.registers[0], options)? + end;
    machine.emit(Stream::Current, &text)
}

fn write_term(machine: &mut Machine) -> Step {
    let [stream, term, list] = machine.arguments();
    let mut options = WriteOptions { number_vars: false, ..WriteOptions::PLAIN };
    let (mut full_stop, mut newline) = (false, false);
    for option in machine.heap.items(list)? {
        let (name, value) = match machine.heap.as_callable(option) {
            Some((name, arguments)) if arguments.len() == 1 => (name.name(), machine.heap.at(arguments.start)),
            _ if is_unbound(option) => return Err(signal::unbound()),
            _ => return Err(machine.heap.out_of_domain("write_option", option)),
        };
        match name {
            "quoted" => options.quoted = value == Cell::TRUE,
            "ignore_ops" => options.ignore_ops = value == Cell::TRUE,
            "numbervars" => options.number_vars = value == Cell::TRUE,
            "spacing" => options.spacing = machine.atom(value)?.name() == "next_argument",
            "priority" => options.priority = machine.size(value)?.min(1200) as u16,
            "fullstop" => full_stop = value == Cell::TRUE,
            "nl" => newline = value == Cell::TRUE,
            _ => {}
        }
    }
    let end = [["", "\n"], [". ", ".\n"]][usize::from(full_stop)][usize::from(newline)];
    let text = machine.written(term, options)? + end;
    machine.emit(machine.output_stream(stream)?, &text)
}

fn portray_clause(machine: &mut Machine) -> Step {
    let [stream, clause] = machine.arguments();
    let text = syntax::write_clause(&machine.heap.terms(&[clause])?[0], &machine.program.operators, &[]);
    machine.emit(machine.output_stream(stream)?, &text)
}

fn term_text(machine: &mut Machine) -> Step {
    let [term, text] = machine.arguments();
    let written = machine.written(term, WriteOptions::QUOTED)?;
    machine.unify_text(text, Form::String, &written)
}

fn start_capture(machine: &mut Machine) -> Step {
    machine.streams.start_capture(machine.choices.len());
    Ok(true)
}

fn finish_capture(machine: &mut Machine) -> Step {
    let text = machine.streams.finish_capture();
    machine.unify_text(machine.registers[0], Form::String, &text)
}
