//! The `?-` prompt, and the session under it that `query` and `replay` share.

mod console;
mod keyboard;
mod session;
mod terminal;

use std::fs::{self, File};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(super) use crate::render::answer::Answer;
pub(super) use console::{Console, input};
pub(super) use keyboard::StandardInput;
use keyboard::{Keyboard, Pipe, Typed};
pub(super) use session::{Ending, Loading, Session};
use terminal::Terminal;

use super::failure::{Exit, Failure};
use super::options::{self, Limiting};
use super::{files, interrupt};
use crate::syntax::{is_blank, query_end};

pub(super) const PROMPT: &str = "?- ";
const CONTINUATION: &str = "|    ";
/// Shown where a program reads at the start of a line.
const INPUT_PROMPT: &str = "|: ";
const BANNER: &str = concat!("kdsearch ", env!("CARGO_PKG_VERSION"), ". Type `help.` for help and `halt.` to leave.\n");

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Record what is typed and printed at the prompt, for `replay`
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,

    #[command(flatten)]
    loading: options::Loading,

    #[command(flatten)]
    limiting: Limiting,
}

pub(super) fn run(rules: Option<&Path>, arguments: &Arguments) -> Result<Exit, Failure> {
    let loading = &arguments.loading;
    let sources = loading.sources(rules)?;
    let console =
        Console::new(arguments.transcript.as_deref().map(|path| start_transcript(path, rules, loading)).transpose()?);
    let at_terminal = io::stdin().is_terminal();
    let keyboard = SharedKeyboard(match at_terminal {
        true => Arc::new(Mutex::new(Terminal::new(&console)?)),
        false => Arc::new(Mutex::new(Pipe::new(&console))),
    });
    if at_terminal {
        console.print(BANNER)?;
    }
    let mut session = Session::new(&console, keyboard.as_input(&console), &arguments.limiting);
    let asked = keyboard.clone();
    session.machine().set_debugger_input(Box::new(move |port| asked.get().debugger_command(port)));
    let mut prompt = Prompt { session, console, keyboard, at_terminal };
    let exit = match prompt.session.load(&sources)? {
        Loading::Ended(Ending::Halted(code)) => Exit::Halted(code),
        _ => prompt.converse()?,
    };
    prompt.console.flush()?;
    Ok(exit)
}

/// Opens the file with the command that loads the same rules, which `replay` reads.
fn start_transcript(path: &Path, rules: Option<&Path>, loading: &options::Loading) -> Result<File, Failure> {
    if files::is_standard(path) {
        return Err(Failure::bad_input("the transcript needs a file, as standard output already shows the session"));
    }
    let is_loaded =
        |file: &Path| fs::canonicalize(file).is_ok_and(|file| fs::canonicalize(path).is_ok_and(|path| path == file));
    if rules.into_iter().chain(loading.files()).any(is_loaded)
        || (path.exists() && path.extension().is_some_and(|extension| extension == "pl" || extension == "rules"))
    {
        return Err(Failure::bad_input(format!("the transcript would overwrite the rules in {}", path.display()))
            .hint("name a file of its own, as in `--transcript session.txt`"));
    }
    let mut words = vec!["kdsearch".into()];
    words.extend(rules.map(Path::to_string_lossy));
    words.extend(loading.with.iter().flat_map(|file| ["--with".into(), file.to_string_lossy()]));
    words.extend(loading.data.words().map(Into::into));
    let command = shlex::try_join(words.iter().map(AsRef::as_ref)).map_err(Failure::bad_input)?;
    files::write_file(path, |file| writeln!(file, "$ {command}"))?;
    // From here on it grows query by query, so that a session that is killed keeps its record.
    let opened = File::options().append(true).open(path);
    opened.map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}

/// A query as it is echoed, with a mark at the start of each further line.
pub(super) fn continued(query: &str) -> String {
    query.replace('\n', &format!("\n{CONTINUATION}"))
}

/// Both the prompt and the program read from it.
#[derive(Clone)]
struct SharedKeyboard(Arc<Mutex<dyn Keyboard>>);

impl SharedKeyboard {
    fn get(&self) -> MutexGuard<'_, dyn Keyboard + 'static> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn as_input(&self, console: &Console) -> Box<dyn io::BufRead + Send> {
        let (keyboard, console) = (self.clone(), console.clone());
        input(move || {
            let typed = keyboard.get().line(input_prompt(&console))?;
            if matches!(typed, Typed::Cancelled) {
                interrupt::flag().store(true, Ordering::Relaxed);
            }
            Ok(if let Typed::Line(line) = typed { Some(line) } else { None })
        })
    }
}

pub(super) fn input_prompt(console: &Console) -> &'static str {
    if console.open_line().is_empty() { INPUT_PROMPT } else { "" }
}

struct Prompt {
    session: Session,
    console: Console,
    keyboard: SharedKeyboard,
    at_terminal: bool,
}

impl Prompt {
    fn converse(&mut self) -> Result<Exit, Failure> {
        self.keyboard.get().learn("", self.session.machine().program());
        let mut typed = String::new();
        while let Some(query) = self.next_query(&mut typed)? {
            let ending = self.answer(&query)?;
            self.keyboard.get().learn(&query, self.session.machine().program());
            match ending {
                Ending::Halted(code) => return Ok(Exit::Halted(code)),
                Ending::Stopped(Exit::Interrupted) if !self.at_terminal => return Ok(Exit::Interrupted),
                _ => self.console.print("\n")?,
            }
        }
        Ok(Exit::Done)
    }

    /// Reads lines up to a full stop. What follows it stays in `typed`.
    fn next_query(&mut self, typed: &mut String) -> Result<Option<String>, Failure> {
        self.console.start_line()?;
        if is_blank(typed) {
            typed.clear();
        } else {
            // The second query of a line gets a prompt of its own, so that a transcript shows whose answer follows.
            let shown = typed[..query_end(typed).unwrap_or(typed.len())].trim();
            self.console.print(&format!("{PROMPT}{}\n", continued(shown)))?;
        }
        let mut end = query_end(typed);
        while end.is_none() {
            let prompt = if is_blank(typed) { PROMPT } else { CONTINUATION };
            match self.keyboard.get().line(prompt).map_err(unreadable_input)? {
                Typed::Line(line) => {
                    typed.extend([&line, "\n"]);
                    end = line.contains('.').then(|| query_end(typed)).flatten();
                }
                Typed::Cancelled => typed.clear(),
                Typed::End if self.at_terminal || is_blank(typed) => return Ok(None),
                // The last query of a pipe needs no full stop.
                Typed::End => end = Some(typed.len()),
            }
        }
        Ok(end.map(|end| typed.drain(..end).collect()))
    }

    fn answer(&mut self, text: &str) -> io::Result<Ending> {
        let Some(query) = self.session.read(text.trim())? else { return Ok(Ending::Stopped(Exit::BadInput)) };
        let ending = self.session.ask(&query, |answer| {
            self.console.print(&answer.text)?;
            if answer.may_have_more {
                self.keyboard.get().wants_more()
            } else {
                self.console.print(".\n").map(|()| false)
            }
        })?;
        self.session.conclude(ending)?;
        Ok(ending)
    }
}

fn unreadable_input(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::InvalidData => Failure::bad_input(format!("cannot read the queries: {error}")),
        _ => error.into(),
    }
}
