//! What a recorded query printed and answered, in any of the systems' styles.

use super::messages::Filter;
use crate::term::Atom;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    /// `| ?-`, `X = 1 ?`, `yes` and `no`.
    Gnu,
    /// `?-`, `X = 1 ;`, `true.` and `false.`: SWI-Prolog and kdsearch.
    #[default]
    Standard,
}

/// One attempt at an answer.
#[derive(Debug, PartialEq)]
pub(super) struct Attempt<Bindings> {
    pub(super) printed: Vec<String>,
    pub(super) outcome: Outcome<Bindings>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Outcome<Bindings> {
    Answer(Bindings),
    Failure,
    Error,
    /// The program ended Prolog. A recording does not show this.
    Halt,
}

/// A step as it was recorded: each binding is a text such as `X = 1`.
pub(super) type RecordedAttempt = Attempt<Vec<String>>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Response {
    /// None where the transcript holds no result.
    pub(super) steps: Vec<RecordedAttempt>,
    /// The query was interrupted after these steps, or brought the system down.
    pub(super) aborted: bool,
}

pub(super) fn is_error(line: &str) -> bool {
    ["uncaught exception:", "ERROR:", "error: ", "stopped: "].iter().any(|start| line.trim_start().starts_with(start))
}

/// Whether a line is like the last of a response, whatever the query and the system were.
pub(super) fn is_result(line: &str) -> bool {
    let bare = without_note(line);
    let word = bare.split_once(" ms) ").map_or(bare, |(_, word)| word);
    let is_variable = |name: &str| {
        name.starts_with(|first: char| first.is_uppercase())
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let is_last_binding = bare.ends_with('.') && bare.split_once(" = ").is_some_and(|(name, _)| is_variable(name));
    matches!(word, "true." | "true ." | "false." | "yes" | "no") || is_last_binding || is_error(line)
}

pub(super) fn is_abort(line: &str) -> bool {
    line.contains("(h for help) ?")
        || line.starts_with("Fatal Error: ")
        || line.ends_with("^Z")
        || matches!(line.trim_start_matches("^C"), "interrupted" | "execution aborted" | "Segmentation fault")
}

/// The query that SWI-Prolog ran in place of a misspelt one.
pub(super) fn correction(lines: &[String]) -> Option<&str> {
    lines.first()?.strip_prefix("Correct to: \"")?.strip_suffix("\"? yes")
}

impl Response {
    /// `variables` are those of the query: only a line that starts with one of them can be a binding.
    pub(super) fn parse(lines: &[String], dialect: Dialect, variables: &[Atom]) -> Self {
        let mut parser = Parser { dialect, variables, steps: Vec::new(), pending: Vec::new(), asking: Asking::Next };
        // A program may print `yes` too, and notes may follow the end, so the last verdict is the one.
        let end = lines.iter().enumerate().rev().find_map(|(index, line)| Some((index, parser.verdict(line)?)));
        let mut filter = Filter::default();
        for line in &lines[..end.as_ref().map_or(lines.len(), |(index, _)| *index)] {
            filter.keep(line).into_iter().for_each(|line| parser.take(line));
        }
        let aborted = matches!(end, Some((_, Verdict::Aborted)));
        match end {
            // The file has changed since, or else no later query of that run means anything.
            _ if lines.iter().any(|line| line == "compilation failed") => parser.steps.clear(),
            Some((_, Verdict::Yes)) if parser.is_answered() => {}
            Some((_, Verdict::Yes)) => parser.close_answer(None),
            Some((_, Verdict::Last(line))) => parser.close_answer(Some(line)),
            Some((_, Verdict::No)) => parser.close(Outcome::Failure),
            Some((_, Verdict::Error)) => parser.close(Outcome::Error),
            Some((_, Verdict::Aborted)) | None => {}
        }
        Self { steps: parser.steps, aborted }
    }
}

/// A line that can end a response.
enum Verdict<'a> {
    Yes,
    /// The last line of an answer, without its full stop.
    Last(&'a str),
    No,
    Error,
    Aborted,
}

/// What the user asked for after the last answer.
#[derive(Clone, Copy, PartialEq)]
enum Asking {
    Next,
    All,
    NoMore,
}

struct Parser<'a> {
    dialect: Dialect,
    variables: &'a [Atom],
    steps: Vec<RecordedAttempt>,
    /// The lines since the last answer.
    pending: Vec<String>,
    asking: Asking,
}

impl Parser<'_> {
    fn verdict<'a>(&self, line: &'a str) -> Option<Verdict<'a>> {
        if is_abort(line) {
            return Some(Verdict::Aborted);
        }
        if is_error(line) {
            return Some(Verdict::Error);
        }
        let line = without_note(line);
        match self.dialect {
            Dialect::Gnu => {
                match line.split_once(" ms) ").filter(|_| line.starts_with('(')).map_or(line, |(_, word)| word) {
                    "yes" => Some(Verdict::Yes),
                    "no" => Some(Verdict::No),
                    _ => None,
                }
            }
            Dialect::Standard => match line.strip_suffix('.')?.trim_end() {
                "false" => Some(Verdict::No),
                last => self.ends_answer(last).then_some(Verdict::Last(last)),
            },
        }
    }

    /// The variable that a line binds.
    fn bound<'a>(&self, line: &'a str) -> Option<&'a str> {
        let name = line.split_once('=')?.0.trim();
        self.variables.iter().any(|variable| variable.name() == name && name != "_").then_some(name)
    }

    fn ends_answer(&self, line: &str) -> bool {
        line == "true" || self.bound(line).is_some()
    }

    /// A line that ends with what the user asked for, and the part of it before that.
    fn question<'a>(&self, line: &'a str) -> Option<(&'a str, Asking)> {
        if self.dialect == Dialect::Standard {
            return Some((line.strip_suffix(';')?.trim_end(), Asking::Next));
        }
        let (answer, key) = line.rsplit_once(" ?")?;
        let asking = match key.trim() {
            ";" => Asking::Next,
            "a" => Asking::All,
            key if key.chars().count() <= 1 => Asking::NoMore,
            _ => return None,
        };
        Some((answer, asking))
    }

    fn take(&mut self, line: String) {
        let bare = without_note(&line);
        // SWI-Prolog's keys `w` and `p` show the same answer again, in full or abridged.
        let shown_again = ["[write]", "[print]"].iter().find_map(|note| bare.strip_suffix(note));
        if let Some(answer) = shown_again.filter(|answer| self.ends_answer(answer.trim_end())) {
            self.close_answer(Some(answer.trim_end()));
            self.pending = self.steps.pop().map(|shown| shown.printed).unwrap_or_default();
            return;
        }
        match self.question(bare) {
            // GNU Prolog asks again after a key that it does not know.
            Some((again, asking)) if again.starts_with("Action (; for next") => self.asking = asking,
            Some((answer, asking)) if self.ends_answer(answer) => {
                self.close_answer(Some(answer));
                self.asking = asking;
            }
            _ if self.asking == Asking::All && self.ends_answer(bare) => self.take_one_of_all(bare),
            _ => self.pending.push(line),
        }
    }

    /// After `a` nothing parts the answers, so one ends where a variable comes again.
    fn take_one_of_all(&mut self, line: &str) {
        let name = self.bound(line);
        let goes_on = self.pending.is_empty()
            && matches!(self.steps.last(), Some(Attempt { outcome: Outcome::Answer(bindings), .. })
                if name.is_some() && bindings.iter().all(|binding| self.bound(binding) != name));
        match self.steps.last_mut() {
            Some(Attempt { outcome: Outcome::Answer(bindings), .. }) if goes_on => bindings.push(line.to_owned()),
            _ => self.close_answer(Some(line)),
        }
    }

    /// Whether GNU Prolog's last `yes` only confirms the answer before it.
    fn is_answered(&self) -> bool {
        let has_bindings =
            matches!(self.steps.last(), Some(Attempt { outcome: Outcome::Answer(bound), .. }) if !bound.is_empty());
        self.asking == Asking::NoMore || (self.asking == Asking::All && has_bindings)
    }

    /// Ends an answer at its `last` line, with the bindings that stand just before that.
    fn close_answer(&mut self, last: Option<&str>) {
        let mut bindings: Vec<String> = last.into_iter().filter(|&last| last != "true").map(str::to_owned).collect();
        while last != Some("true")
            && let Some(line) = self.pending.last().map(|line| without_note(line))
            && let Some(binding) = if self.dialect == Dialect::Gnu { Some(line) } else { line.strip_suffix(',') }
            && let Some(name) = self.bound(binding)
            && bindings.iter().all(|other| self.bound(other) != Some(name))
        {
            bindings.push(binding.to_owned());
            self.pending.pop();
        }
        bindings.reverse();
        self.close(Outcome::Answer(bindings));
    }

    fn close(&mut self, outcome: Outcome<Vec<String>>) {
        self.steps.push(Attempt { printed: std::mem::take(&mut self.pending), outcome });
    }
}

/// Drops a remark that was added at the end of a line of an answer.
fn without_note(line: &str) -> &str {
    let mut quote = None;
    for (offset, character) in line.char_indices() {
        let starts_note = || ["%", "/*", "<--"].iter().any(|marker| line[offset + 1..].starts_with(marker));
        match (quote, character) {
            (None, ' ' | '\t') if starts_note() => return line[..offset].trim(),
            (None, '\'' | '"') => quote = Some(character),
            _ if quote == Some(character) && !line[..offset].ends_with('\\') => quote = None,
            _ => {}
        }
    }
    line.trim()
}
