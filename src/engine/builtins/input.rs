//! Reading terms and characters, from the input or from text.

use super::text::Form;
use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::{self, Step};
use crate::syntax;
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    effect("read_", 2, read),
    pure("parse_", 3, |machine| unify_parsed(machine, &machine.text(machine.arguments::<3>()[2])?)),
    effect("get_code", 1, |machine| next_code(machine, true)),
    effect("peek_code", 1, |machine| next_code(machine, false)),
    effect("read_line_", 1, read_line),
];

/// Unifies the first argument with the term in `text`, and the second with its `Name = Variable` pairs.
fn unify_parsed(machine: &mut Machine, text: &str) -> Step {
    let [term, bindings] = machine.arguments();
    if syntax::is_blank(text) {
        return Ok(machine.heap.unify(term, Cell::atom(Atom::END_OF_FILE)) && machine.heap.unify(bindings, Cell::NIL));
    }
    let read = syntax::read_term(text, &machine.program.operators);
    let read = read.map_err(|diagnostic| signal::error("syntax_error", &[&diagnostic.message], None))?;
    let named = read.variable_names.iter().enumerate().filter(|(_, name)| name.name() != "_");
    let pairs =
        named.map(|(number, &name)| Term::compound(Atom::EQUALS, [Term::Atom(name), Term::Variable(number as u32)]));
    let start = machine.heap.build_all([&read.term, &Term::list(pairs)]);
    Ok(machine.heap.unify(term, Cell::reference(start)) && machine.heap.unify(bindings, Cell::reference(start + 1)))
}

fn read(machine: &mut Machine) -> Step {
    let end = loop {
        match syntax::clause_end(&machine.streams.unread) {
            Some(end) => break end,
            None if machine.fetch_line()? => {}
            None if syntax::is_blank(&machine.streams.unread) => break machine.streams.unread.len(),
            None => {
                machine.streams.unread.clear();
                return Err(signal::error("syntax_error", &["end_of_file"], None));
            }
        }
    };
    let text: String = machine.streams.unread.drain(..end).collect();
    unify_parsed(machine, &text)
}

/// Gives -1 at the end of the input.
fn next_code(machine: &mut Machine, consumes: bool) -> Step {
    let has_more = !machine.streams.unread.is_empty() || machine.fetch_line()?;
    let next = machine.streams.unread.chars().next();
    if has_more && consumes {
        machine.streams.unread.remove(0);
    }
    machine.unify_integer(machine.registers[0], next.map_or(-1, |character| u32::from(character).into()))
}

/// Fails at the end of the input.
fn read_line(machine: &mut Machine) -> Step {
    if machine.streams.unread.is_empty() && !machine.fetch_line()? {
        return Ok(false);
    }
    let unread = &mut machine.streams.unread;
    let line: String = unread.drain(..unread.find('\n').map_or(unread.len(), |end| end + 1)).collect();
    machine.unify_text(machine.registers[0], Form::String, line.trim_end_matches('\n'))
}
