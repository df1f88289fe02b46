//! The streams that a program reads: standard input, and the files and strings that it has opened.

use super::Machine;
use crate::engine::cell::{Cell, Tag};
use crate::engine::signal::{self, Step};
use crate::term::{Atom, Term};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::engine) enum Input {
    #[default]
    Standard,
    /// A position among the opened texts.
    Opened(usize),
}

/// A file, read whole when it was opened, or a string.
struct Opened {
    /// The term that stands for the stream.
    handle: Atom,
    alias: Option<Atom>,
    text: String,
    /// How many of its bytes have been read.
    position: usize,
}

#[derive(Default)]
pub(in crate::engine) struct Inputs {
    /// Closing a stream leaves a gap, which the next one fills.
    opened: Vec<Option<Opened>>,
    pub(in crate::engine) current: Input,
}

impl Machine {
    pub(in crate::engine) fn open_input(&mut self, text: String, alias: Option<Atom>) -> Step<Input> {
        let opened = &self.streams.inputs.opened;
        let gap = opened.iter().position(Option::is_none).unwrap_or(opened.len());
        self.heap.note_work(gap + text.len() / 8);
        let handle = self.new_atom(&format!("<stream>({gap})"))?;
        self.store(text.capacity() + size_of::<Opened>())?;
        let opened = &mut self.streams.inputs.opened;
        opened.resize_with(opened.len().max(gap + 1), || None);
        opened[gap] = Some(Opened { handle, alias, text, position: 0 });
        Ok(Input::Opened(gap))
    }

    /// Standard input stays open.
    pub(in crate::engine) fn close_input(&mut self, input: Input) {
        let inputs = &mut self.streams.inputs;
        if let Input::Opened(position) = input
            && let Some(opened) = inputs.opened[position].take()
        {
            self.meter.stored = self.meter.stored.saturating_sub(opened.text.capacity() + size_of::<Opened>());
        }
        if inputs.current == input {
            inputs.current = Input::Standard;
        }
    }

    /// The stream that a resolved term stands for.
    pub(in crate::engine) fn input_stream(&self, cell: Cell) -> Step<Input> {
        let Some(name) = cell.as_atom() else {
            return Err(match cell.is(Tag::Reference) {
                true => signal::unbound(),
                false => self.heap.out_of_domain("stream_or_alias", cell),
            });
        };
        let is_named = |opened: &Opened| opened.handle == name || opened.alias == Some(name);
        let opened = self.streams.inputs.opened.iter().position(|opened| opened.as_ref().is_some_and(is_named));
        match (name.name(), opened) {
            (_, Some(position)) => Ok(Input::Opened(position)),
            ("current_input", _) => Ok(self.streams.inputs.current),
            ("user_input" | "user", _) => Ok(Input::Standard),
            ("user_output" | "user_error", _) => Err(signal::forbidden("input", "stream", Term::Atom(name))),
            _ => Err(signal::missing("stream", Term::Atom(name))),
        }
    }

    fn opened(&self, input: Input) -> Option<&Opened> {
        if let Input::Opened(position) = input { self.streams.inputs.opened[position].as_ref() } else { None }
    }

    pub(in crate::engine) fn input_handle(&self, input: Input) -> Cell {
        Cell::atom(self.opened(input).map_or_else(|| Atom::new("user_input"), |opened| opened.handle))
    }

    /// The text that can be read without [`Machine::fetch`].
    pub(in crate::engine) fn unread(&self, input: Input) -> &str {
        self.opened(input).map_or(&self.streams.unread, |opened| &opened.text[opened.position..])
    }

    /// Adds to the unread text, and says whether there was more.
    pub(in crate::engine) fn fetch(&mut self, input: Input) -> Step {
        if input == Input::Standard { self.fetch_line() } else { Ok(false) }
    }

    /// Takes so many bytes of the unread text.
    pub(in crate::engine) fn take_unread(&mut self, input: Input, length: usize) -> String {
        let taken = self.unread(input)[..length].to_owned();
        self.heap.note_work(length / 8);
        match input {
            Input::Standard => self.streams.unread.replace_range(..length, ""),
            Input::Opened(position) => {
                self.streams.inputs.opened[position].iter_mut().for_each(|opened| opened.position += length);
            }
        }
        taken
    }

    pub(in crate::engine) fn take_rest(&mut self, input: Input) -> Step<String> {
        while self.fetch(input)? {}
        Ok(self.take_unread(input, self.unread(input).len()))
    }
}
