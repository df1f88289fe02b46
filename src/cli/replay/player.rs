//! Runs the queries of a transcript, and prints the new one.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Arguments;
use super::comparison::Comparison;
use super::feed::Feed;
use super::messages::printed_lines;
use super::named::Named;
use super::report::{Finding, Verdict};
use super::response::{Attempt, Dialect, Outcome, Response, correction, is_result};
use super::transcript::{Exchange, Run, ShownFile, Transcript};
use crate::api::{Query, bundled};
use crate::cli::failure::{Exit, Failure, warn};
use crate::cli::options::Limiting;
use crate::cli::prompt::{Answer, Console, Ending, Loading, PROMPT, Session, continued};
use crate::files::folder_of;
use crate::syntax::read_term;
use crate::term::{Atom, Term};

/// How much more than the recording a query may print before the rest is no longer kept for the comparison.
const CAPTURE_MARGIN: usize = 1 << 20;
/// Commands to the recorded system's debugger or help, which say nothing about the program.
const NOT_RUN: &[&str] = &["trace", "notrace", "debug", "nodebug", "spy", "nospy", "nospyall", "leash", "apropos"];
/// Each system has its own layout for these.
const OUTPUT_IGNORED: &[&str] = &["listing", "statistics", "help"];

pub(super) struct Player<'a> {
    console: &'a Console,
    rules: Option<&'a Path>,
    arguments: &'a Arguments,
    limiting: Limiting,
    feed: Feed,
    /// Holds the files that the transcript shows.
    shown: Option<TempDir>,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        console: &'a Console,
        rules: Option<&'a Path>,
        arguments: &'a Arguments,
        limiting: Limiting,
    ) -> Self {
        Self { console, rules, arguments, limiting, feed: Feed::default(), shown: None }
    }

    pub(super) fn play<'t>(mut self, transcript: &'t Transcript) -> Result<Vec<Verdict<'t>>, Failure> {
        // A file may be shown only after the run that loads it. Shown twice, each run gets the last before it.
        self.save(transcript.runs.iter().flat_map(|run| &run.shown).rev())?;
        let mut verdicts = Vec::new();
        for run in &transcript.runs {
            self.save(run.shown.iter())?;
            let mut running = None;
            for exchange in &run.exchanges {
                let (mut session, mut named) =
                    running.take().map_or_else(|| self.start(run, !verdicts.is_empty()), Ok)?;
                let (mut finding, ending) = self.play_exchange(&mut session, exchange, run.dialect)?;
                if let Some(usurper) = named.as_mut().and_then(|named| named.usurper(&session, run, exchange)) {
                    warn(format_args!("{usurper} would replace the rules that were named, which are loaded again"));
                    session.load(&self.arguments.loading.sources(self.rules)?)?;
                    session.machine().set_folders(self.folders());
                    named.iter_mut().for_each(|named| named.restored(&session));
                    if !matches!(finding, Finding::Differs(_)) && !only_loads(&exchange.query, &session) {
                        finding = Finding::Unknown(format!("it ran {usurper} in place of the rules that were named"));
                    }
                }
                verdicts.push(Verdict { exchange, finding });
                match ending {
                    Ending::Stopped(Exit::Interrupted) => {
                        return Err(Failure::rendered(Exit::Interrupted, String::new()));
                    }
                    Ending::Halted(_) => {}
                    _ => running = Some((session, named)),
                }
            }
        }
        Ok(verdicts)
    }

    fn save<'t>(&mut self, files: impl Iterator<Item = &'t ShownFile>) -> Result<(), Failure> {
        let failure = |error| Failure::bad_input(format!("cannot keep the files that the transcript shows: {error}"));
        for (name, text) in files.filter_map(|file| Some((Path::new(&file.name).file_name()?, &file.text))) {
            let folder = self.shown.take().map_or_else(TempDir::new, Ok).map_err(failure)?;
            // A name that no file can have is one that no query can load.
            drop(fs::write(self.shown.insert(folder).path().join(name), text));
        }
        Ok(())
    }

    /// Where a file is looked for, in order.
    fn folders(&self) -> Vec<PathBuf> {
        let given = [self.rules.filter(|rules| rules.is_file()), Some(self.arguments.transcript.as_path())]
            .into_iter()
            .flatten()
            .map(folder_of);
        given.chain([Path::new(".")]).chain(self.shown.as_ref().map(TempDir::path)).map(Path::to_owned).collect()
    }

    /// The recording may have been made in another folder, so in the end the name of a file is enough.
    fn find(&self, name: &str) -> Option<PathBuf> {
        let endings = ["", ".pl", ".rules"].map(|extension| PathBuf::from(format!("{name}{extension}")));
        let names = endings
            .iter()
            .map(PathBuf::as_path)
            .chain(endings.iter().filter_map(|path| path.file_name().map(Path::new)));
        let folders = self.folders();
        let mut places = names.flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
        places.find(|path| path.is_file()).or_else(|| bundled(name).map(|_| name.into()))
    }

    /// A query that loads files from folders of the recording's machine, with the names that they have here.
    fn with_files_found(&self, query: &Term) -> Option<Term> {
        let found = |file: &Term| {
            let (name, _) = file.as_callable().filter(|(name, parts)| parts.is_empty() && name.name().contains('/'))?;
            Some(Term::atom(std::path::absolute(self.find(name.name())?).ok()?.to_str()?))
        };
        Some(Term::list(loaded_by(query)?.into_iter().map(|file| found(file).unwrap_or_else(|| file.clone()))))
    }

    fn start(&self, run: &Run, is_restart: bool) -> Result<(Session, Option<Named>), Failure> {
        if is_restart {
            self.console.print("% Prolog was started again here.\n\n")?;
        }
        self.feed.expect(&[]);
        let mut session = Session::new(self.console, self.feed.as_input(self.console), &self.limiting);
        if run.dialect == Dialect::Gnu
            && let Some(setting) = session.read("set_prolog_flag(double_quotes, codes)")?
        {
            session.solve(&setting, |_| Ok(false))?;
        }
        if run.is_foreign && self.rules.is_none() {
            session.withhold_searches();
        }
        let recorded = if self.rules.is_none() { &run.files[..] } else { &[] };
        let mut files = Vec::new();
        for name in recorded {
            match self.find(name) {
                Some(file) => files.push(file),
                None if self.arguments.check => {
                    return Err(Failure::bad_input(format!(
                        "the recorded Prolog was started with {name}, which was not found"
                    ))
                    .hint("put it beside the transcript, or name the rules before `replay`"));
                }
                None => warn(format_args!("the recorded Prolog was started with {name}, which was not found")),
            }
        }
        let mut folders = self.folders();
        folders.splice(1..1, files.first().map(|file| folder_of(file).to_owned()));
        let mut sources = self.arguments.loading.sources(self.rules)?;
        sources.with.splice(0..0, files);
        session.machine().set_folders(folders.clone());
        let loading = session.load(&sources)?;
        session.machine().set_folders(folders);
        session.conclude(Ending::Answered)?;
        match loading {
            Loading::Partial if self.rules.is_some() => Err(Failure::rendered(Exit::BadInput, String::new())),
            Loading::Ended(Ending::Stopped(exit)) => Err(Failure::rendered(exit, String::new())),
            _ => {
                let named = self.rules.map(|_| Named::new(&session, run));
                Ok((session, named))
            }
        }
    }

    fn play_exchange(
        &self,
        session: &mut Session,
        exchange: &Exchange,
        dialect: Dialect,
    ) -> Result<(Finding, Ending), Failure> {
        let text = correction(&exchange.response).map_or_else(|| exchange.query.clone(), |query| format!("{query}."));
        let query = read_term(&text, session.operators()).ok();
        let variables = query.as_ref().map_or(&[][..], |query| &query.variable_names);
        let recorded = Response::parse(&exchange.response, dialect, variables);
        // After Ctrl-D, what stands at a prompt is the shell's.
        if query.is_none() && recorded.steps.is_empty() {
            let hides_result = text.lines().skip(1).any(is_result);
            let finding =
                if hides_result { Finding::Unknown("it cannot be read as a query".into()) } else { Finding::Nothing };
            return Ok((finding, Ending::Answered));
        }
        self.console.print(&format!("{PROMPT}{}\n", continued(&text)))?;
        let name = query.as_ref().and_then(|query| query.term.as_callable()).map_or("", |(name, _)| name.name());
        let is_own = session.machine().program().user_predicates().iter().any(|(own, _)| own.name() == name);
        let excuse = match () {
            () if recorded.aborted && recorded.steps.is_empty() => Some("it was cut short in the recording"),
            () if NOT_RUN.contains(&name) && !is_own => Some("it is a command to the recorded system"),
            () => None,
        };
        if let Some(excuse) = excuse {
            self.console.print(&format!("% Not run: {excuse}.\n\n"))?;
            return Ok((Finding::Unchecked(excuse), Ending::Answered));
        }
        let (steps, ending) = match session.read(&text)? {
            Some(mut query) => {
                query.clause.term = self.with_files_found(&query.clause.term).unwrap_or(query.clause.term);
                self.ask(session, &query, &recorded)?
            }
            None => (vec![Attempt { printed: Vec::new(), outcome: Outcome::Error }], Ending::Stopped(Exit::BadInput)),
        };
        self.console.print("\n")?;
        let output_counts = is_own || !OUTPUT_IGNORED.contains(&name);
        let comparison = Comparison { variables, operators: session.operators(), output_counts };
        let finding = match comparison.first_difference(&recorded.steps, &steps) {
            None if name == "halt" => Finding::Nothing,
            None if recorded.steps.is_empty() => Finding::Unchecked("the recording holds no result"),
            None => Finding::Same,
            Some(_) if ending == Ending::Stopped(Exit::Stopped) => Finding::Unknown("it stopped at a limit".into()),
            Some(difference) => Finding::Differs(difference),
        };
        Ok((finding, ending))
    }

    /// Asks for as many answers as were asked for in the recording.
    fn ask(
        &self,
        session: &mut Session,
        query: &Query,
        recorded: &Response,
    ) -> Result<(Vec<Attempt<Answer>>, Ending), Failure> {
        let begin_step = |index: usize| {
            let lines = recorded.steps.get(index).map_or(&[][..], |step| &step.printed);
            self.feed.expect(lines);
            self.console.restart_capture(2 * lines.iter().map(String::len).sum::<usize>() + CAPTURE_MARGIN);
        };
        let step = |outcome| Attempt { printed: printed_lines(&self.console.captured()), outcome };
        let mut steps = Vec::new();
        begin_step(0);
        let ending = session.ask(query, |answer| {
            let more = steps.len() + 1 < recorded.steps.len();
            let text = format!("{}{}\n", answer.text, if more { " ;" } else { "." });
            steps.push(step(Outcome::Answer(answer)));
            self.console.print(&text)?;
            begin_step(steps.len());
            Ok(more)
        })?;
        steps.extend(match ending {
            Ending::Answered => None,
            Ending::Exhausted => Some(step(Outcome::Failure)),
            Ending::Stopped(_) => Some(step(Outcome::Error)),
            Ending::Halted(_) => Some(step(Outcome::Halt)),
        });
        session.conclude(ending)?;
        Ok((steps, ending))
    }
}

/// The files of a query that does nothing but load them.
fn loaded_by(query: &Term) -> Option<Vec<&Term>> {
    match query.as_callable()? {
        (Atom::CONS, _) => Some(query.split_list().0),
        (name, [files]) if matches!(name.name(), "consult" | "reconsult") => loaded_by(files).or(Some(vec![files])),
        _ => None,
    }
}

fn only_loads(query: &str, session: &Session) -> bool {
    read_term(query, session.operators()).is_ok_and(|query| loaded_by(&query.term).is_some())
}
