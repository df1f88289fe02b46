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
    effect("current_output", 1, current_output),
    effect("set_output", 1, set_output),
    pure("term_text_", 2, term_text),
    pure("start_capture_", 0, start_capture),
    pure("finish_capture_", 1, finish_capture),
];

/// What the name of the stream of a `with_output_to/2` starts with.
const CAPTURE: &str = "<capture>";

impl Machine {
    pub(super) fn output_stream(&self, cell: Cell) -> Step<Stream> {
        match cell.as_atom().map(Atom::name) {
            Some("current_output") => Ok(Stream::Current),
            Some("user_output" | "user") => Ok(Stream::Output),
            Some("user_error") => Ok(Stream::Error),
            Some(name) if self.input_stream(cell).is_ok() => {
                Err(signal::forbidden("output", "stream", Term::atom(name)))
            }
            Some(name) => {
                let position = name.strip_prefix(CAPTURE).and_then(|position| position.parse().ok());
                let open = position.filter(|&position| self.streams.is_capturing(position));
                open.map(Stream::Capture).ok_or_else(|| signal::missing("stream", Term::atom(name)))
            }
            None if is_unbound(cell) => Err(signal::unbound()),
            None => Err(self.heap.out_of_domain("stream_or_alias", cell)),
        }
    }

    pub(super) fn written(&self, cell: Cell, options: WriteOptions) -> Step<String> {
        Ok(syntax::write_term(&self.heap.term(cell)?, &self.program.operators, options))
    }

    /// As `write_canonical/1`, which calls variables `A`, `B` and, where they occur once, `_`.
    pub(super) fn canonical(&self, cell: Cell) -> Step<String> {
        let term = self.heap.terms(&[cell])?.swap_remove(0);
        let mut counts = Vec::new();
        for part in term.subterms() {
            if let Term::Variable(number) = *part {
                counts.resize(counts.len().max(number as usize + 1), 0);
                counts[number as usize] += 1;
            }
        }
        let mut letters = (0..).map(|number| Term::compound(Atom::NUMBERED_VARIABLE, [Term::Integer(number)]));
        let write = |term: &Term, options| syntax::write_term(term, &self.program.operators, options);
        let mut next_letter = || write(&letters.next().unwrap_or(Term::NIL), WriteOptions::PLAIN);
        let names: Vec<Atom> =
            counts.iter().map(|&count| Atom::new(&if count > 1 { next_letter() } else { "_".into() })).collect();
        Ok(syntax::write_term(
            &term,
            &self.program.operators,
            WriteOptions { variable_names: &names, ..WriteOptions::CANONICAL },
        ))
    }
}

fn current_output(machine: &mut Machine) -> Step {
    let name = match machine.streams.actual(Stream::Current) {
        Stream::Capture(position) => format!("{CAPTURE}{position}"),
        Stream::Error => "user_error".to_owned(),
        _ => "user_output".to_owned(),
    };
    machine.unify_text(machine.registers[0], Form::Atom, &name)
}

fn set_output(machine: &mut Machine) -> Step {
    let stream = machine.output_stream(machine.arguments::<1>()[0])?;
    machine.streams.choose(stream);
    Ok(true)
}

fn write(machine: &mut Machine, options: WriteOptions, end: &str) -> Step {
    let text = machine.written(machine.registers[0], options)? + end;
    machine.emit(Stream::Current, &text)
}

fn write_term(machine: &mut Machine) -> Step {
    let [stream, term, list] = machine.arguments();
    let text = with_options(machine, term, list)?;
    machine.emit(machine.output_stream(stream)?, &text)
}

/// The text of `write_term/2`.
pub(super) fn with_options(machine: &Machine, term: Cell, list: Cell) -> Step<String> {
    let mut options = WriteOptions { number_vars: false, ..WriteOptions::PLAIN };
    let (mut full_stop, mut newline, mut depth, mut named) = (false, false, 0, Vec::new());
    for option in machine.heap.items(list)? {
        let (name, value) = match machine.heap.as_callable(option) {
            Some((name, arguments)) if arguments.len() == 1 => (name.name(), machine.heap.at(arguments.start)),
            _ => return Err(machine.heap.wrong_type("option", option)),
        };
        match name {
            "quoted" => options.quoted = value == Cell::TRUE,
            "ignore_ops" => options.ignore_ops = value == Cell::TRUE,
            "numbervars" => options.number_vars = value == Cell::TRUE,
            "spacing" => options.spacing = machine.atom(value)?.name() == "next_argument",
            "priority" => options.priority = machine.size(value)?.min(1200) as u16,
            "fullstop" => full_stop = value == Cell::TRUE,
            "nl" => newline = value == Cell::TRUE,
            "max_depth" => depth = machine.size(value)?,
            "variable_names" => named = machine.heap.items(value)?,
            _ => {}
        }
    }
    // The named variables are listed first, so that they take the first numbers.
    let (mut names, mut roots) = (Vec::new(), Vec::new());
    for (name, variable) in named.into_iter().filter_map(|pair| machine.heap.as_pair(pair, Atom::EQUALS)) {
        if is_unbound(variable) && !roots.contains(&variable) {
            names.push(machine.atom(name)?);
            roots.push(variable);
        }
    }
    roots.push(term);
    let whole =
        if names.is_empty() { machine.heap.term(term)? } else { machine.heap.terms(&roots)?.swap_remove(names.len()) };
    let shown = if (1..=MAX_SHOWN_DEPTH).contains(&depth) { truncated(&whole, depth) } else { whole };
    let end = [["", "\n"], [". ", ".\n"]][usize::from(full_stop)][usize::from(newline)];
    Ok(syntax::write_term(&shown, &machine.program.operators, WriteOptions { variable_names: &names, ..options }) + end)
}

/// A larger `max_depth` is taken as none, which bounds the recursion below.
const MAX_SHOWN_DEPTH: usize = 200;

/// The term with `...` for what lies deeper than `depth`, where each item of a list is one deeper than the last.
fn truncated(term: &Term, depth: usize) -> Term {
    match term.as_callable() {
        _ if depth == 0 => Term::atom("..."),
        Some((Atom::CONS, [item, rest])) => {
            let rest =
                if *rest == Term::NIL { Term::NIL } else { truncated(rest, if depth > 2 { depth - 1 } else { 0 }) };
            Term::compound(Atom::CONS, [truncated(item, depth - 1), rest])
        }
        Some((name, arguments)) => {
            Term::compound(name, arguments.iter().map(|part| truncated(part, depth - 1)).collect::<Vec<_>>())
        }
        None => term.clone(),
    }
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
