//! The standard streams, captured output, and the sink for warnings.

use std::io::{self, BufRead, Write};

use super::Machine;
use super::inputs::Inputs;
use crate::engine::cell::Cell;
use crate::engine::signal::{self, Step};
use crate::engine::stop::Stop;
use crate::syntax::Diagnostic;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::engine) enum Stream {
    /// Whichever of the others `set_output/1` or `with_output_to/2` has chosen.
    #[default]
    Current,
    Output,
    Error,
    /// A position among the captures.
    Capture(usize),
}

/// Without a writer, text is discarded.
#[derive(Default)]
struct Sink {
    writer: Option<Box<dyn Write + Send>>,
    column: usize,
}

struct Capture {
    text: String,
    column: usize,
    /// The number of choice points when it began.
    level: usize,
    /// The stream that was chosen before it.
    outer: Stream,
}

#[derive(Default)]
pub(in crate::engine) struct Streams {
    output: Sink,
    error: Sink,
    captures: Vec<Capture>,
    captured_bytes: usize,
    /// The current output, where that is not standard output.
    chosen: Stream,
    pub(in crate::engine) inputs: Inputs,
    input: Option<Box<dyn BufRead + Send>>,
    /// Input that has been fetched and not yet used.
    pub(in crate::engine) unread: String,
    warnings: Option<Box<dyn FnMut(Diagnostic) + Send>>,
}

/// The column after `text` is written at `column`.
pub(in crate::engine) fn advance_column(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, character| match character {
        '\n' | '\r' => 0,
        '\t' => (column | 7) + 1,
        _ => column + 1,
    })
}

impl Streams {
    /// The stream itself, for [`Stream::Current`].
    pub(in crate::engine) fn actual(&self, stream: Stream) -> Stream {
        match (stream, self.chosen) {
            (Stream::Current, Stream::Current) => Stream::Output,
            (Stream::Current, chosen) => chosen,
            _ => stream,
        }
    }

    pub(in crate::engine) fn choose(&mut self, stream: Stream) {
        self.chosen = self.actual(stream);
    }

    pub(in crate::engine) fn is_capturing(&self, position: usize) -> bool {
        position < self.captures.len()
    }

    pub(in crate::engine) fn column(&self, stream: Stream) -> usize {
        match self.actual(stream) {
            Stream::Capture(position) => self.captures[position].column,
            Stream::Error => self.error.column,
            _ => self.output.column,
        }
    }

    pub(in crate::engine) fn start_capture(&mut self, level: usize) {
        let outer = std::mem::replace(&mut self.chosen, Stream::Capture(self.captures.len()));
        self.captures.push(Capture { text: String::new(), column: 0, level, outer });
    }

    pub(in crate::engine) fn finish_capture(&mut self) -> String {
        let Some(capture) = self.captures.pop() else { return String::new() };
        self.captured_bytes -= capture.text.capacity();
        self.chosen = capture.outer;
        capture.text
    }

    #[inline]
    pub(super) fn abandon_captures(&mut self, level: usize) {
        while self.captures.last().is_some_and(|capture| capture.level >= level) {
            self.finish_capture();
        }
    }

    pub(super) fn captured_bytes(&self) -> usize {
        self.captured_bytes + self.captures.capacity() * size_of::<Capture>()
    }
}

impl Machine {
    /// Until this is called, output is discarded. The machine does no buffering of its own.
    pub(crate) fn set_output(&mut self, output: Box<dyn Write + Send>) {
        self.streams.output = Sink { writer: Some(output), column: 0 };
    }

    /// For `user_error`, and the report of `time/1`.
    pub(crate) fn set_error_output(&mut self, output: Box<dyn Write + Send>) {
        self.streams.error = Sink { writer: Some(output), column: 0 };
    }

    /// For `read/1` and its kind, which take one line at a time.
    pub(crate) fn set_input(&mut self, input: Box<dyn BufRead + Send>) {
        self.streams.input = Some(input);
    }

    /// For the diagnostics of files that a running goal loads.
    pub(crate) fn set_warnings(&mut self, sink: Box<dyn FnMut(Diagnostic) + Send>) {
        self.streams.warnings = Some(sink);
    }

    /// Writes to the current output, as `write/1` does.
    pub(crate) fn write_text(&mut self, text: &str) -> Result<(), Stop> {
        self.send(Stream::Current, text).map_err(Stop::Output)
    }

    pub(crate) fn flush(&mut self) -> Result<(), Stop> {
        let mut writers =
            [&mut self.streams.output, &mut self.streams.error].into_iter().flat_map(|sink| &mut sink.writer);
        writers.try_for_each(Write::flush).map_err(Stop::Output)
    }

    fn send(&mut self, stream: Stream, text: &str) -> io::Result<()> {
        let streams = &mut self.streams;
        let sink = match streams.actual(stream) {
            Stream::Capture(position) => {
                let capture = &mut streams.captures[position];
                streams.captured_bytes -= capture.text.capacity();
                capture.text.push_str(text);
                streams.captured_bytes += capture.text.capacity();
                capture.column = advance_column(capture.column, text);
                return Ok(());
            }
            Stream::Error => {
                // On a terminal the two streams must stay in order.
                streams.output.writer.iter_mut().try_for_each(Write::flush)?;
                &mut streams.error
            }
            _ => &mut streams.output,
        };
        sink.column = advance_column(sink.column, text);
        sink.writer.as_mut().map_or(Ok(()), |writer| writer.write_all(text.as_bytes()))
    }

    pub(in crate::engine) fn emit(&mut self, stream: Stream, text: &str) -> Step {
        if let Stream::Capture(position) = self.streams.actual(stream)
            && (self.streams.captures[position].text.len() + text.len()) / 4 > self.heap.room
        {
            return Err(signal::out_of_memory());
        }
        self.heap.note_work(text.len());
        self.send(stream, text).map_err(Stop::Output)?;
        Ok(true)
    }

    /// What a goal writes on the way to its first answer, or to its failure.
    pub(in crate::engine) fn output_of(&mut self, goal: Cell) -> Step<String> {
        self.streams.start_capture(self.choices.len());
        let outcome = self.prove(goal, false);
        let text = self.streams.finish_capture();
        outcome.map(|_| text)
    }

    pub(crate) fn warn(&mut self, diagnostic: Diagnostic) -> Result<(), Stop> {
        self.flush()?;
        if let Some(sink) = &mut self.streams.warnings {
            sink(diagnostic);
        }
        Ok(())
    }

    /// Adds a line to the unread input, and says whether there was one.
    pub(in crate::engine) fn fetch_line(&mut self) -> Step {
        use std::io::Read;

        self.flush()?;
        let Some(input) = &mut self.streams.input else { return Ok(false) };
        let (mut line, allowed) = (Vec::new(), self.heap.room.saturating_sub(self.streams.unread.len()));
        let outcome = input.take(allowed as u64).read_until(b'\n', &mut line);
        self.check_clock()?;
        outcome.map_err(|error| Stop::error(&format!("cannot read the input: {error}")))?;
        if line.len() == allowed {
            return Err(signal::out_of_memory());
        }
        self.streams.unread += &String::from_utf8_lossy(&line).replace("\r\n", "\n");
        Ok(!line.is_empty())
    }
}
