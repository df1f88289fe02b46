//! Line editing, history and completion.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fs, io};

use rustyline::completion::{Completer, FilenameCompleter};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Context, Editor, Event, EventContext, EventHandler, Helper,
    KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use unicode_width::UnicodeWidthChar;

use super::Console;
use super::keyboard::{Keyboard, Typed};
use crate::engine::{Command, Program};

const HISTORY_LENGTH: usize = 1000;

/// The keys of each reply to a question, and the word that is shown for it. Any other key gives the last.
type Replies = &'static [(&'static str, &'static str)];

const MORE_ANSWERS: Replies = &[("; n\t", ";"), ("", ".")];
const AT_PORT: Replies =
    &[("c \r", "creep"), ("s", "skip"), ("l", "leap"), ("n", "no debug"), ("a\x03", "abort"), ("", "help")];
/// In the order of the replies.
const COMMANDS: [Command; 5] = [Command::Creep, Command::Skip, Command::Leap, Command::Nodebug, Command::Abort];
const DEBUGGER_HELP: &str = "Enter, space or c: creep to the next port.  s: skip to the end of this goal.\n\
                             l: leap to the next spy point.  n: go on without the debugger.  a: abort.\n";

fn reply_to(replies: Replies, key: char) -> usize {
    replies.iter().position(|(keys, _)| keys.contains(key)).unwrap_or(replies.len() - 1)
}

pub(super) struct Terminal {
    editor: Editor<Assistant, FileHistory>,
    question: Question,
    console: Console,
    history_file: Option<PathBuf>,
}

impl Terminal {
    pub(super) fn new(console: &Console) -> io::Result<Self> {
        let config = Config::builder().completion_type(CompletionType::List).max_history_size(HISTORY_LENGTH);
        let mut editor = Editor::with_config(config.map_err(as_io)?.build()).map_err(as_io)?;
        let question = Question::default();
        editor.set_helper(Some(Assistant { names: BTreeSet::new(), question: question.clone() }));
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(question.clone())));
        // The prompt works as well without a history, so a home that cannot be written is no error.
        let history_file = history_file();
        history_file.iter().for_each(|file| drop(editor.load_history(file)));
        Ok(Self { editor, question, console: console.clone(), history_file })
    }

    /// The editor draws its whole row, so what is already on it becomes part of the prompt.
    fn edit(&mut self, prompt: &str) -> io::Result<Typed> {
        self.console.flush()?;
        let width = self.editor.dimensions().map_or(usize::MAX, |(width, _)| width.into());
        let is_redrawn = !env::var("TERM").is_ok_and(|name| matches!(&*name, "dumb" | "cons25" | "emacs"));
        let shown = if is_redrawn {
            format!("{}{prompt}", last_row(&self.console.open_line(), width))
        } else {
            prompt.to_owned()
        };
        match self.editor.readline(&shown) {
            Ok(line) => Ok(Typed::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Typed::Cancelled),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                self.console.complain(
                    "warning: that key did not send UTF-8, so the line is dropped; set the terminal to UTF-8",
                )?;
                Ok(Typed::Cancelled)
            }
            Err(error) => Err(as_io(error)),
        }
    }

    /// Waits for one key after `prompt`, and gives the position of its reply.
    fn ask(&mut self, prompt: &str, replies: Replies) -> io::Result<usize> {
        *self.question.state() = Some((replies, None));
        let typed = self.edit(prompt);
        let by_key = self.question.state().take().and_then(|(_, reply)| reply);
        // A terminal without line editing sends a whole line.
        let key = if let Typed::Line(line) = typed? { line.chars().next().unwrap_or('\r') } else { '\x03' };
        let reply = by_key.unwrap_or_else(|| reply_to(replies, key));
        self.console.record_typed(&format!("{prompt}{}", replies[reply].1))?;
        Ok(reply)
    }
}

impl Keyboard for Terminal {
    fn line(&mut self, prompt: &str) -> io::Result<Typed> {
        let typed = self.edit(prompt)?;
        match &typed {
            Typed::Line(line) => self.console.record_typed(&format!("{prompt}{}", super::continued(line)))?,
            Typed::Cancelled | Typed::End => self.console.record_typed("")?,
        }
        Ok(typed)
    }

    fn wants_more(&mut self) -> io::Result<bool> {
        Ok(self.ask(" ", MORE_ANSWERS)? == 0)
    }

    fn debugger_command(&mut self, port: &str) -> io::Result<Option<Command>> {
        self.console.start_line()?;
        loop {
            match COMMANDS.get(self.ask(&format!("{port} ? "), AT_PORT)?) {
                Some(&command) => return Ok(Some(command)),
                None => self.console.print(DEBUGGER_HELP)?,
            }
        }
    }

    fn learn(&mut self, query: &str, program: &Program) {
        let entry = if query.contains('%') { query.trim().to_owned() } else { query.trim().replace('\n', " ") };
        if matches!(self.editor.add_history_entry(entry), Ok(true))
            && let Some(file) = &self.history_file
        {
            drop(self.editor.append_history(file));
        }
        if let Some(assistant) = self.editor.helper_mut() {
            assistant.names = program.known_names().into_iter().map(|(name, _)| name.name()).collect();
        }
    }
}

/// The part of a line that is left for the last of the rows that it wraps over.
fn last_row(line: &str, width: usize) -> &str {
    let (mut start, mut column) = (0, 0);
    for (offset, character) in line.char_indices() {
        let cells = character.width().unwrap_or(0);
        (start, column) = if column + cells > width { (offset, cells) } else { (start, column + cells) };
    }
    &line[start..]
}

fn history_file() -> Option<PathBuf> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?.join("kdsearch");
    fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

fn as_io(error: ReadlineError) -> io::Error {
    match error {
        ReadlineError::Io(error) => error,
        other => io::Error::other(other),
    }
}

/// While it is `Some`, one key chooses among the replies.
///
/// The editor reads that key too, because it may hold keys that were typed ahead.
#[derive(Clone, Default)]
struct Question(Arc<Mutex<Option<Asked>>>);

/// The replies, and the position of the one that was given.
type Asked = (Replies, Option<usize>);

impl Question {
    fn state(&self) -> MutexGuard<'_, Option<Asked>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Question {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, context: &EventContext<'_>) -> Option<Cmd> {
        let key = *event.get(0)?;
        match self.state().as_mut() {
            Some((replies, reply)) => {
                let typed = match key {
                    KeyEvent(KeyCode::Char(character), Modifiers::NONE) => character,
                    KeyEvent(KeyCode::Tab, Modifiers::NONE) => '\t',
                    KeyEvent(KeyCode::Enter, _) | KeyEvent(KeyCode::Char('J'), Modifiers::CTRL) => '\r',
                    KeyEvent(KeyCode::Char('C' | 'D'), Modifiers::CTRL) => '\x03',
                    _ => '\0',
                };
                *reply = Some(reply_to(replies, typed));
                Some(Cmd::AcceptLine)
            }
            // A Ctrl-D that was typed ahead, while the terminal was reading lines, arrives as a zero.
            None => (key == KeyEvent::ctrl('@') && context.line().is_empty()).then_some(Cmd::EndOfFile),
        }
    }
}

struct Assistant {
    names: BTreeSet<&'static str>,
    question: Question,
}

impl Completer for Assistant {
    type Candidate = String;

    /// Completes the name of a predicate or, inside quotes, of a file.
    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let typed = &line[..cursor];
        if typed.matches('\'').count() % 2 == 1 {
            let (start, files) = FilenameCompleter::new().complete_path(line, cursor)?;
            return Ok((start, files.into_iter().map(|file| file.replacement).collect()));
        }
        let start = typed.trim_end_matches(|last: char| last.is_alphanumeric() || last == '_').len();
        let stem = &typed[start..];
        let names = self.names.iter().filter(|name| !stem.is_empty() && name.starts_with(stem));
        Ok((start, names.map(|&name| name.to_owned()).collect()))
    }
}

impl Validator for Assistant {
    /// Shows the reply to a question.
    fn validate(&self, _: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        Ok(ValidationResult::Valid(
            self.question.state().and_then(|(replies, reply)| Some(replies[reply?].1.to_owned())),
        ))
    }
}

impl Hinter for Assistant {
    type Hint = String;
}

impl Highlighter for Assistant {}

impl Helper for Assistant {}
