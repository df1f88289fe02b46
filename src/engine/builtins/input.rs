//! Reading terms and characters, from a stream or from text.

use super::text::Form;
use super::{Builtin, effect, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::{self, Step};
use crate::syntax;
use crate::term::{Atom, Term};

pub(super) static BUILTINS: &[Builtin] = &[
    effect("read_", 3, read),
    pure("parse_", 3, |machine| unify_parsed(machine, &machine.text(machine.arguments::<3>()[2])?)),
    effect("get_code", 2, |machine| next_code(machine, true)),
    effect("peek_code", 2, |machine| next_code(machine, false)),
    effect("read_until_", 5, read_until),
    effect("read_characters_", 4, read_characters),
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

/// `read_(Term, Bindings, Stream)`.
fn read(machine: &mut Machine) -> Step {
    let input = machine.input_stream(machine.arguments::<3>()[2])?;
    let end = loop {
        match syntax::clause_end(machine.unread(input)) {
            Some(end) => break end,
            None if machine.fetch(input)? => {}
            None if syntax::is_blank(machine.unread(input)) => break machine.unread(input).len(),
            None => {
                machine.take_unread(input, machine.unread(input).len());
                return Err(signal::error("syntax_error", &["end_of_file"], None));
            }
        }
    };
    let text = machine.take_unread(input, end);
    unify_parsed(machine, &text)
}

fn code_of(character: Option<char>) -> i64 {
    character.map_or(-1, |character| u32::from(character).into())
}

/// Gives -1 at the end of the input.
fn next_code(machine: &mut Machine, consumes: bool) -> Step {
    let [stream, code] = machine.arguments();
    let input = machine.input_stream(stream)?;
    if machine.unread(input).is_empty() {
        machine.fetch(input)?;
    }
    let next = machine.unread(input).chars().next();
    if consumes {
        machine.take_unread(input, next.map_or(0, char::len_utf8));
    }
    machine.unify_integer(code, code_of(next))
}

/// `read_until_(Stream, Separators, Separator, Form, Text)`, where Separator is -1 at the end of the input.
fn read_until(machine: &mut Machine) -> Step {
    let [stream, separators, separator, form, text] = machine.arguments();
    let (input, separators) = (machine.input_stream(stream)?, machine.text(separators)?);
    let mut searched = 0;
    let length = loop {
        let unread = machine.unread(input);
        if let Some(offset) = unread[searched..].find(|character| separators.contains(character)) {
            break searched + offset;
        }
        searched = unread.len();
        if !machine.fetch(input)? {
            break searched;
        }
    };
    let found = machine.take_unread(input, length);
    let end = machine.unread(input).chars().next();
    machine.take_unread(input, end.map_or(0, char::len_utf8));
    Ok(machine.unify_integer(separator, code_of(end))? && machine.unify_text(text, Form::named(form), &found)?)
}

/// `read_characters_(Stream, Count, Form, Text)`, which reads fewer only at the end of the input.
fn read_characters(machine: &mut Machine) -> Step {
    let [stream, count, form, text] = machine.arguments();
    let (input, count) = (machine.input_stream(stream)?, machine.size(count)?);
    let (mut length, mut missing) = (0, count);
    loop {
        for character in machine.unread(input)[length..].chars().take(missing) {
            (length, missing) = (length + character.len_utf8(), missing - 1);
        }
        if missing == 0 || !machine.fetch(input)? {
            break;
        }
    }
    let found = machine.take_unread(input, length);
    machine.unify_text(text, Form::named(form), &found)
}
