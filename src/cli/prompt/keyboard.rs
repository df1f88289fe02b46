//! Where queries come from: a terminal, or a pipe that stands in for one.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::Console;
use crate::engine::{Command, Program};
use crate::syntax::decode;

const LONGEST_LINE: u64 = 256 << 20;

pub(super) enum Typed {
    Line(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

pub(super) trait Keyboard: Send {
    /// Reads a line after `prompt`. The console is left holding both.
    fn line(&mut self, prompt: &str) -> io::Result<Typed>;

    /// Asks whether to look for another answer. The console's open line is the end of the last one.
    fn wants_more(&mut self) -> io::Result<bool>;

    /// Shows a port of the debugger and asks how to go on, unless there is nobody to ask.
    fn debugger_command(&mut self, _port: &str) -> io::Result<Option<Command>> {
        Ok(None)
    }

    /// Is told each whole query, and the program that it left.
    fn learn(&mut self, _query: &str, _program: &Program) {}
}

/// Echoes each line, as a terminal would, and never waits for a key.
pub(super) struct Pipe {
    console: Console,
    lines: StandardInput,
}

impl Pipe {
    pub(super) fn new(console: &Console) -> Self {
        Self { console: console.clone(), lines: StandardInput::default() }
    }
}

impl Keyboard for Pipe {
    fn line(&mut self, prompt: &str) -> io::Result<Typed> {
        // The other end may wait for an answer before it sends more.
        self.console.flush()?;
        while let Some(line) = self.lines.next()? {
            // A lone `;` was meant for a question that is not asked here.
            if prompt == super::PROMPT && matches!(line.trim(), "" | ";") {
                continue;
            }
            let is_note = prompt == super::PROMPT && line.starts_with('%');
            self.console.print(&format!("{}{line}\n", if is_note { "" } else { prompt }))?;
            if !is_note {
                return Ok(Typed::Line(line));
            }
        }
        Ok(Typed::End)
    }

    fn wants_more(&mut self) -> io::Result<bool> {
        self.console.print(".\n").map(|()| false)
    }
}

/// The lines of stdin, in whatever way they were saved.
#[derive(Default)]
pub(in crate::cli) struct StandardInput(VecDeque<String>);

impl StandardInput {
    pub(in crate::cli) fn next(&mut self) -> io::Result<Option<String>> {
        if self.0.is_empty() {
            let (mut stdin, mut bytes) = (io::stdin().lock().take(LONGEST_LINE), Vec::new());
            stdin.read_until(b'\n', &mut bytes)?;
            // UTF-16 cannot be cut at a byte.
            if bytes.starts_with(b"\xff\xfe")
                || bytes.iter().take(2).any(|&byte| byte == 0)
                || bytes.starts_with(b"\xfe\xff")
            {
                stdin.read_to_end(&mut bytes)?;
            }
            if stdin.limit() == 0 {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "a line is longer than 256 MB"));
            }
            let text = decode(&bytes).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))?;
            self.0.extend(text.lines().map(str::to_owned));
        }
        Ok(self.0.pop_front())
    }
}
