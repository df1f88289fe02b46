//! Standard output, and the choice of colour.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::Failure;
use super::files::is_standard;

/// Buffered stdout. `?` on a failed write gives a [`super::Failure`], which is quiet for a closed pipe.
pub(super) struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    colour: bool,
}

impl Output {
    pub(super) fn new() -> Self {
        let colour = takes_colour(&io::stdout());
        Self { writer: BufWriter::with_capacity(1 << 16, Box::new(io::stdout())), colour }
    }

    /// Where one of the `files` to be written is `-`, leaves stdout to it and goes on on stderr.
    pub(super) fn make_way_for(&mut self, files: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Failure> {
        match files.into_iter().filter(|file| is_standard(file.as_ref())).count() {
            0 => {}
            1 => *self = Self { writer: BufWriter::new(Box::new(io::stderr())), colour: colour_on_stderr() },
            _ => return Err(Failure::bad_input("only one file can be `-`, which is standard output")),
        }
        Ok(())
    }

    /// Whether colour codes are wanted, by `--color`, `NO_COLOR` and whether this is a terminal.
    pub(super) fn colour(&self) -> bool {
        self.colour
    }

    /// Prints a JSON value on a line of its own.
    pub(super) fn json(&mut self, value: &serde_json::Value) -> io::Result<()> {
        serde_json::to_writer(&mut self.writer, value)?;
        self.writer.write_all(b"\n")
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

pub(super) fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

pub(super) fn colour_on_stderr() -> bool {
    takes_colour(&io::stderr())
}

fn takes_colour(stream: &impl RawStream) -> bool {
    // An older console of Windows prints the codes as text until it is asked not to. Elsewhere this is `None`.
    let is_refused = || stream.is_terminal() && anstyle_query::windows::enable_ansi_colors() == Some(false);
    AutoStream::choice(stream) != ColorChoice::Never && !is_refused()
}
