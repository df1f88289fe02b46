//! Joining, splitting and searching text.

use super::text::Form;
use super::{Builtin, is_unbound, pure};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::signal::{self, Step};

pub(super) static BUILTINS: &[Builtin] = &[
    pure("atomic_list_concat", 3, join_or_split),
    pure("concatenate_", 4, concatenate),
    pure("slice_", 5, slice),
    pure("occurrences_", 3, occurrences),
    pure("split_string", 4, split_string),
];

fn join(machine: &mut Machine, items: &[Cell], separator: &str) -> Step<String> {
    let mut joined = String::new();
    for (position, &item) in items.iter().enumerate() {
        let text = machine.atomic_text(item).ok_or_else(|| machine.heap.wrong_type("text", item))?;
        // The buffer may double, and is then copied into an atom.
        if (joined.len() + separator.len() + text.len()) / 2 > machine.heap.available() {
            return Err(signal::out_of_memory());
        }
        joined.extend([if position > 0 { separator } else { "" }, &text]);
    }
    Ok(joined)
}

fn concatenate(machine: &mut Machine) -> Step {
    let [kind, first, second, whole] = machine.arguments();
    let joined = join(machine, &[first, second], "")?;
    machine.unify_text(whole, Form::named(kind), &joined)
}

fn join_or_split(machine: &mut Machine) -> Step {
    let [list, separator_cell, whole] = machine.arguments();
    let separator = machine.atomic(separator_cell)?;
    if machine.heap.is_ground(list) || is_unbound(whole) {
        let joined = join(machine, &machine.heap.items(list)?, &separator)?;
        return machine.unify_text(whole, Form::Atom, &joined);
    }
    if separator.is_empty() {
        return Err(machine.heap.out_of_domain("non_empty_atom", separator_cell));
    }
    let text = machine.atomic(whole)?;
    let parts = text.split(&*separator).map(|part| machine.make_text(Form::Atom, part)).collect::<Step<Vec<_>>>()?;
    machine.unify_list(list, &parts)
}

/// `slice_(Form, Text, Before, Length, Part)`, in characters.
fn slice(machine: &mut Machine) -> Step {
    let [kind, text, before, length, part] = machine.arguments();
    let (text, before, length) = (machine.atomic(text)?, machine.size(before)?, machine.size(length)?);
    machine.heap.note_work(before / 8);
    let slice: String = text.chars().skip(before).take(length).collect();
    machine.unify_text(part, Form::named(kind), &slice)
}

/// The positions, in characters, at which a part occurs in a text, overlaps included.
fn occurrences(machine: &mut Machine) -> Step {
    let [text, part, positions] = machine.arguments();
    let (text, part) = (machine.atomic(text)?, machine.atomic(part)?);
    machine.heap.note_work(text.len());
    let starts = text.char_indices().map(|(offset, _)| offset).chain([text.len()]).enumerate();
    let found =
        starts.filter(|&(_, offset)| text[offset..].starts_with(&*part)).map(|(position, _)| Cell::count(position));
    machine.unify_list(positions, &found.collect::<Vec<_>>())
}

fn split_string(machine: &mut Machine) -> Step {
    let [text, separators, padding, list] = machine.arguments();
    let (text, separators, padding) = (machine.text(text)?, machine.text(separators)?, machine.text(padding)?);
    let is_padding = |character| padding.contains(character);
    let (mut rest, mut parts) = (Some(text.trim_matches(is_padding)), Vec::new());
    while let Some(text) = rest {
        // Padding is skipped before the search, so a run of separators that are also padding counts as one.
        let text = text.trim_start_matches(is_padding);
        let (part, after) = text.split_once(|character| separators.contains(character)).unzip();
        parts.push(machine.make_text(Form::String, part.unwrap_or(text).trim_end_matches(is_padding))?);
        rest = after;
    }
    machine.unify_list(list, &parts)
}
