//! Converting between the forms of text: atoms, strings, lists of codes or characters, and numbers.

use std::borrow::Cow;

use super::{Builtin, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};
use crate::syntax;
use crate::term::{Atom, Number};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Atom,
    String,
    Codes,
    Chars,
    /// Text that is not a number is a syntax error.
    Number,
    NumberOrAtom,
}

impl Form {
    /// The form that the library names by an atom.
    pub(super) fn named(name: Cell) -> Self {
        match name.name().name() {
            "string" => Self::String,
            "codes" => Self::Codes,
            "value" => Self::NumberOrAtom,
            _ => Self::Atom,
        }
    }
}

pub(super) static BUILTINS: &[Builtin] = &[
    pure("atom_chars", 2, |machine| convert(machine, Form::Atom, Form::Chars)),
    pure("atom_codes", 2, |machine| convert(machine, Form::Atom, Form::Codes)),
    pure("atom_string", 2, |machine| convert(machine, Form::Atom, Form::String)),
    pure("string_chars", 2, |machine| convert(machine, Form::String, Form::Chars)),
    pure("string_codes", 2, |machine| convert(machine, Form::String, Form::Codes)),
    pure("string_to_atom", 2, |machine| convert(machine, Form::String, Form::Atom)),
    pure("number_chars", 2, |machine| convert(machine, Form::Number, Form::Chars)),
    pure("number_codes", 2, |machine| convert(machine, Form::Number, Form::Codes)),
    pure("name", 2, |machine| convert(machine, Form::NumberOrAtom, Form::Codes)),
    pure("text_to_string", 2, |machine| transform(machine, Form::String, str::to_owned)),
    pure("upcase_atom", 2, |machine| transform(machine, Form::Atom, str::to_uppercase)),
    pure("downcase_atom", 2, |machine| transform(machine, Form::Atom, str::to_lowercase)),
    pure("string_upper", 2, |machine| transform(machine, Form::String, str::to_uppercase)),
    pure("string_lower", 2, |machine| transform(machine, Form::String, str::to_lowercase)),
    pure("atom_length", 2, text_length),
    pure("string_length", 2, text_length),
    pure("char_code", 2, char_code),
    pure("parse_number_", 2, parse_number),
    pure("has_class_", 2, has_class),
];

impl Machine {
    /// The text of an atom, a string or a number.
    pub(super) fn atomic_text(&self, cell: Cell) -> Option<Cow<'static, str>> {
        match self.heap.as_number(cell) {
            Some(Number::Integer(value)) => Some(value.to_string().into()),
            Some(Number::Float(value)) => Some(syntax::format_float(value.get()).into()),
            None => (cell.is(Tag::Atom) || cell.is(Tag::Text)).then(|| cell.name().name().into()),
        }
    }

    pub(super) fn atomic(&self, cell: Cell) -> Step<Cow<'static, str>> {
        self.atomic_text(cell).ok_or_else(|| self.heap.wrong_type("atom", cell))
    }

    /// The text of something atomic, or of a list of codes or characters.
    pub(super) fn text(&self, cell: Cell) -> Step<Cow<'static, str>> {
        if !cell.is(Tag::List) && cell != Cell::NIL {
            return self.atomic_text(cell).ok_or_else(|| self.heap.wrong_type("text", cell));
        }
        let items = self.heap.items(cell)?;
        let wrong = |item| {
            let kind = if as_character(items[0]).is_some() { "character" } else { "character_code" };
            self.heap.wrong_type(kind, item)
        };
        let character = |&item: &Cell| match item.as_small() {
            Some(code @ 0..) => self.character(code),
            _ => as_character(item).ok_or_else(|| wrong(item)),
        };
        items.iter().map(character).collect::<Step<String>>().map(Cow::Owned)
    }

    pub(super) fn make_text(&mut self, form: Form, text: &str) -> Step<Cell> {
        Ok(match form {
            Form::Atom => Cell::atom(self.new_atom(text)?),
            Form::String => Cell::text(self.new_atom(text)?),
            Form::Codes | Form::Chars => {
                self.heap.reserve(text.len().saturating_mul(2))?;
                let cell = |character| {
                    if form == Form::Codes { Cell::count(character as usize) } else { char_cell(character) }
                };
                self.heap.list(&text.chars().map(cell).collect::<Vec<_>>())?
            }
            Form::Number => {
                let number = syntax::parse_number(text.trim_start());
                self.heap.number(number.ok_or_else(|| signal::error("syntax_error", &["illegal_number"], None))?)
            }
            Form::NumberOrAtom => match syntax::parse_number(text) {
                Some(number) => self.heap.number(number),
                None => Cell::atom(self.new_atom(text)?),
            },
        })
    }

    /// Unifies with text in some form. An atom and a number or string with the same text count as equal.
    pub(super) fn unify_text(&mut self, cell: Cell, form: Form, text: &str) -> Step {
        if let (Form::Atom | Form::String, Some(given)) = (form, self.atomic_text(self.heap.resolve(cell))) {
            return Ok(given == text);
        }
        let made = self.make_text(form, text)?;
        self.unify(cell, made)
    }
}

pub(super) fn char_cell(character: char) -> Cell {
    Cell::atom(Atom::new(character.encode_utf8(&mut [0; 4])))
}

pub(super) fn as_character(cell: Cell) -> Option<char> {
    cell.as_atom()?.name().parse().ok()
}

/// Converts whichever way the bound argument allows.
fn convert(machine: &mut Machine, first_form: Form, second_form: Form) -> Step {
    let [first, second] = machine.arguments();
    if is_unbound(first) || first_form == Form::Number && machine.heap.is_ground(second) {
        let is_text = second.is(Tag::List) || machine.atomic_text(second).is_some();
        if !is_text && matches!(second_form, Form::Codes | Form::Chars) {
            return Err(machine.heap.wrong_type("list", second));
        }
        let text = machine.text(second)?;
        return machine.unify_text(first, first_form, &text);
    }
    let text = match first_form {
        Form::Number if machine.heap.as_number(first).is_none() => {
            return Err(machine.heap.wrong_type("number", first));
        }
        Form::String => machine.text(first)?,
        _ => machine.atomic(first)?,
    };
    // Any form of the same text will do for a list.
    if machine.heap.is_ground(second)
        && let Ok(given) = machine.text(second)
    {
        return Ok(given == text);
    }
    machine.unify_text(second, second_form, &text)
}

fn transform(machine: &mut Machine, form: Form, change: fn(&str) -> String) -> Step {
    let [original, changed] = machine.arguments();
    let text = change(&machine.text(original)?);
    machine.unify_text(changed, form, &text)
}

fn text_length(machine: &mut Machine) -> Step {
    let [text, length] = machine.arguments();
    let count = machine.text(text)?.chars().count();
    if machine.optional_integer(length)?.is_some_and(i64::is_negative) {
        return Err(machine.heap.wrong_type("not_less_than_zero", length));
    }
    machine.unify(length, Cell::count(count))
}

fn char_code(machine: &mut Machine) -> Step {
    let [character, code] = machine.arguments();
    if is_unbound(character) {
        return machine.unify(character, char_cell(machine.character(machine.integer(code)?)?));
    }
    let found = as_character(character).ok_or_else(|| machine.heap.wrong_type("character", character))?;
    machine.unify(code, Cell::count(found as usize))
}

/// Fails where the text is not a number.
fn parse_number(machine: &mut Machine) -> Step {
    let [text, number] = machine.arguments();
    let Some(parsed) = syntax::parse_number(&machine.text(text)?) else { return Ok(false) };
    let parsed = machine.heap.number(parsed);
    machine.unify(number, parsed)
}

fn has_class(machine: &mut Machine) -> Step {
    let [code, class] = machine.arguments();
    let character = machine.character(machine.integer(code)?)?;
    Ok(match machine.atom(class)?.name() {
        "alnum" => character.is_alphanumeric(),
        "alpha" => character.is_alphabetic(),
        "csym" => character.is_alphanumeric() || character == '_',
        "csymf" => character.is_alphabetic() || character == '_',
        "digit" => character.is_ascii_digit(),
        "space" => character.is_whitespace(),
        "white" => matches!(character, ' ' | '\t'),
        "upper" => character.is_uppercase(),
        "lower" => character.is_lowercase(),
        "punct" => character.is_ascii_punctuation(),
        "graph" => !character.is_whitespace() && !character.is_control(),
        "print" => !character.is_control(),
        "cntrl" => character.is_control(),
        "ascii" => character.is_ascii(),
        "end_of_line" => matches!(character, '\n' | '\r'),
        "newline" => character == '\n',
        "period" => matches!(character, '.' | '?' | '!'),
        "quote" => matches!(character, '\'' | '"' | '`'),
        "paren" => "()[]{}".contains(character),
        _ => return Err(machine.heap.out_of_domain("char_type", class)),
    })
}
