//! Opening files and strings for reading, choosing the current input, and splitting CSV.

use super::text::Form;
use super::{Builtin, effect};
use crate::engine::Machine;
use crate::engine::cell::Cell;
use crate::engine::load::unreadable;
use crate::engine::signal::Step;
use crate::syntax;

pub(super) static BUILTINS: &[Builtin] = &[
    effect("open_file_", 4, open_file),
    effect("open_string", 2, open_string),
    effect("close_input_", 1, close_input),
    effect("exists_file", 1, exists_file),
    effect("set_input", 1, set_input),
    effect("current_input", 1, current_input),
    effect("csv_rows_", 5, csv_rows),
];

/// `open_file_(Name, Type, Alias, Stream)`, where Alias may be unbound.
fn open_file(machine: &mut Machine) -> Step {
    let [name, kind, alias, stream] = machine.arguments();
    let name = machine.text(name)?;
    let bytes = machine.read_bytes(&machine.readable_file(&name)?, &name)?;
    let text = match machine.atom(kind)?.name() {
        "binary" => bytes.into_iter().map(char::from).collect(),
        _ => syntax::decode(&bytes).map_err(|error| unreadable(&name, &error))?,
    };
    let input = machine.open_input(text, alias.as_atom())?;
    machine.unify(stream, machine.input_handle(input))
}

fn open_string(machine: &mut Machine) -> Step {
    let [text, stream] = machine.arguments();
    let input = machine.open_input(machine.text(text)?.into_owned(), None)?;
    machine.unify(stream, machine.input_handle(input))
}

fn close_input(machine: &mut Machine) -> Step {
    let input = machine.input_stream(machine.arguments::<1>()[0])?;
    machine.close_input(input);
    Ok(true)
}

/// A file that may not be read counts as missing.
fn exists_file(machine: &mut Machine) -> Step {
    Ok(machine.readable_file(&machine.text(machine.arguments::<1>()[0])?).is_ok())
}

fn set_input(machine: &mut Machine) -> Step {
    machine.streams.inputs.current = machine.input_stream(machine.arguments::<1>()[0])?;
    Ok(true)
}

fn current_input(machine: &mut Machine) -> Step {
    machine.unify(machine.registers[0], machine.input_handle(machine.streams.inputs.current))
}

/// `csv_rows_(Stream, Separator, Strips, Form, Rows)`, where a row is a list of its line number and its fields.
fn csv_rows(machine: &mut Machine) -> Step {
    let [stream, separator, strips, form, rows] = machine.arguments();
    let delimiter = u8::try_from(machine.integer(separator)?).ok().filter(u8::is_ascii);
    let delimiter = delimiter.ok_or_else(|| machine.heap.out_of_domain("ascii_separator", separator))?;
    let text = machine.take_rest(machine.input_stream(stream)?)?;
    let trim = if strips == Cell::TRUE { csv::Trim::All } else { csv::Trim::None };
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).trim(trim).from_reader(text.as_bytes());
    let (mut record, mut found) = (csv::StringRecord::new(), Vec::new());
    while reader.read_record(&mut record).map_err(|error| unreadable("the table", &error))? {
        machine.check_clock()?;
        // The reader's position is from before the empty lines that it skips.
        let (line, offset) = record.position().map_or((1, 0), |start| (start.line() as usize, start.byte() as usize));
        let mut row = vec![Cell::count(line + text[offset..].bytes().take_while(|&byte| byte == b'\n').count())];
        for field in &record {
            row.push(machine.make_text(Form::named(form), field)?);
        }
        found.push(machine.heap.list(&row)?);
    }
    machine.unify_list(rows, &found)
}
