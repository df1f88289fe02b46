//! Where a session's text goes: to stdout or stderr, and to whatever records it.

use std::fs::File;
use std::io::{self, BufRead, BufWriter, IsTerminal, Read, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

use crate::cli::failure::say;
use crate::cli::output::{Output, colour_on_stderr};
use crate::syntax::{Diagnostic, Severity};

/// Of a line longer than this, only the end is remembered.
const LONGEST_LINE: usize = 1 << 12;

/// A handle that the machine and the prompt share, so that their texts keep their order.
#[derive(Clone)]
pub(in crate::cli) struct Console(Arc<Mutex<State>>);

struct State {
    output: Output,
    /// Someone is watching, so nothing waits in a buffer.
    live: bool,
    transcript: Option<BufWriter<File>>,
    /// What has been printed since the last newline.
    open_line: Vec<u8>,
    /// Is printed only if something follows it.
    separator: Option<&'static str>,
    captured: Vec<u8>,
    capture_limit: usize,
    /// The warnings so far, where none is to be shown twice.
    warned: Option<FxHashSet<String>>,
}

impl State {
    fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(separator) = self.separator.take() {
            self.print(separator.as_bytes())?;
        }
        self.output.write_all(bytes)?;
        if self.live {
            self.output.flush()?;
        }
        match bytes.iter().rposition(|&byte| byte == b'\n') {
            Some(newline) => self.open_line = bytes[newline + 1..].to_vec(),
            None if self.open_line.len() > LONGEST_LINE => self.open_line = bytes.to_vec(),
            None => self.open_line.extend(bytes),
        }
        self.keep(bytes)
    }

    fn keep(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.captured.len() < self.capture_limit {
            self.captured.extend(bytes);
        }
        self.record(bytes)
    }

    fn record(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.transcript.as_mut().map_or(Ok(()), |transcript| transcript.write_all(bytes))
    }
}

impl Console {
    pub(in crate::cli) fn new(transcript: Option<File>) -> Self {
        Self(Arc::new(Mutex::new(State {
            output: Output::new(),
            live: io::stdout().is_terminal(),
            transcript: transcript.map(BufWriter::new),
            open_line: Vec::new(),
            separator: None,
            captured: Vec::new(),
            capture_limit: 0,
            warned: None,
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(in crate::cli) fn print(&self, text: &str) -> io::Result<()> {
        self.state().print(text.as_bytes())
    }

    /// Ends the line, if one is open.
    pub(in crate::cli) fn start_line(&self) -> io::Result<()> {
        let mut state = self.state();
        if state.open_line.is_empty() || state.separator.is_some() { Ok(()) } else { state.print(b"\n") }
    }

    pub(in crate::cli) fn open_line(&self) -> String {
        String::from_utf8_lossy(&self.state().open_line).into_owned()
    }

    /// Records the rest of a line that the terminal has shown already.
    pub(super) fn record_typed(&self, text: &str) -> io::Result<()> {
        let mut state = self.state();
        state.open_line.clear();
        state.record(format!("{text}\n").as_bytes())
    }

    /// Sets the text that goes before whatever is printed next, and gives the one that was still waiting.
    pub(in crate::cli) fn replace_separator(&self, separator: Option<&'static str>) -> Option<&'static str> {
        std::mem::replace(&mut self.state().separator, separator)
    }

    pub(in crate::cli) fn show_warnings_once(&self) {
        self.state().warned = Some(FxHashSet::default());
    }

    pub(super) fn show(&self, diagnostic: &Diagnostic) -> io::Result<()> {
        let text = diagnostic.render(colour_on_stderr());
        let is_repeat = diagnostic.severity == Severity::Warning
            && self.state().warned.as_mut().is_some_and(|warned| !warned.insert(text.clone()));
        if is_repeat { Ok(()) } else { self.complain(&text) }
    }

    /// Prints a message on stderr.
    pub(super) fn complain(&self, message: &str) -> io::Result<()> {
        let mut state = self.state();
        // Where stdout is kept apart from the messages, it holds only what the program printed.
        let break_line = if state.open_line.is_empty() { "" } else { "\n" };
        state.output.flush()?;
        say(format_args!("{}{message}", if state.live { break_line } else { "" }));
        if state.live {
            state.open_line.clear();
        }
        state.record(format!("{break_line}{}\n", anstream::adapter::strip_str(message)).as_bytes())
    }

    /// Starts to keep what is printed, up to about `limit` bytes, and gives what was kept before.
    pub(in crate::cli) fn restart_capture(&self, limit: usize) -> String {
        let captured = self.captured();
        let mut state = self.state();
        (state.captured, state.capture_limit) = (Vec::new(), limit);
        captured
    }

    pub(in crate::cli) fn captured(&self) -> String {
        String::from_utf8_lossy(&self.state().captured).into_owned()
    }

    pub(in crate::cli) fn flush(&self) -> io::Result<()> {
        let mut state = self.state();
        state.transcript.as_mut().map_or(Ok(()), Write::flush)?;
        state.output.flush()
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state().print(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::flush(self)
    }
}

/// A program's `user_error`, which a terminal shows among its output.
pub(super) struct Errors(pub(super) Console);

impl Write for Errors {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stderr().write_all(bytes)?;
        self.0.state().keep(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A program's input, asked for one line at a time. `None` is the end of the input, for now.
pub(in crate::cli) fn input(
    next_line: impl FnMut() -> io::Result<Option<String>> + Send + 'static,
) -> Box<dyn BufRead + Send> {
    Box::new(io::BufReader::new(Lines { next_line, unread: io::Cursor::default() }))
}

struct Lines<F> {
    next_line: F,
    unread: io::Cursor<String>,
}

impl<F: FnMut() -> io::Result<Option<String>>> Read for Lines<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.fill_buf()?.is_empty() {
            self.unread = io::Cursor::new((self.next_line)()?.map_or_else(String::new, |line| line + "\n"));
        }
        self.unread.read(buffer)
    }
}
