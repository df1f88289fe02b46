//! Standard output, and the choice of colour.

use std::io::{self, BufWriter, Stdout, Write};

use anstream::{AutoStream, ColorChoice};

/// Buffered stdout. `?` on a failed write gives a [`super::Failure`], which is quiet for a closed pipe.
pub(super) struct Output {
    writer: BufWriter<Stdout>,
    colour: bool,
}

impl Output {
    pub(super) fn new() -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self { writer: BufWriter::with_capacity(1 << 16, io::stdout()), colour }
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
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}
