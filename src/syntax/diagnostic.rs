//! Errors and warnings, shown with the line that they are about.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Place, printable, printable_lines};
use crate::term::Atom;

/// How many bytes of a line are shown on each side of a place. A generated file may be one line of megabytes.
const CONTEXT: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// What a diagnostic is about, where some caller treats it apart from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    SingletonVariables,
    /// A file replaced the clauses of the predicate with this name.
    Redefinition(Atom),
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) topic: Option<Topic>,
    pub(crate) message: String,
    pub(crate) place: Option<Place>,
    /// The likely repair.
    pub(crate) hint: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, topic: None, message: message.into(), place: None, hint: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    pub(super) fn syntax_error(message: &str) -> Self {
        Self::error(format!("syntax error: {message}"))
    }

    pub(crate) fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub(crate) fn about(self, topic: Topic) -> Self {
        Self { topic: Some(topic), ..self }
    }

    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// The message, the source line and the hint, without a last newline.
    pub(crate) fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(printable_lines(&self.message)));
        if let Some(place) = &self.place {
            group = with_source_line(group, place);
        }
        if let Some(hint) = &self.hint {
            group = group.element(Level::HELP.message(printable_lines(hint)));
        }
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// Shows the first line of a place.
fn with_source_line<'a>(group: Group<'a>, place: &'a Place) -> Group<'a> {
    let (text, start) = (place.source.text(), place.span.start as usize);
    let line = place.source.line_range(place.span.start);
    let first = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line.start);
    let last = text.floor_char_boundary(start + CONTEXT).min(line.end);
    let marked = start - first..(place.span.end as usize).min(last) - first;
    let snippet = Snippet::source(&text[first..last])
        .line_start(place.line() as usize)
        .annotation(AnnotationKind::Primary.span(marked));
    if first == line.start {
        return group.element(snippet.path(printable(place.source.name())));
    }
    // A snippet would count its column from the cut.
    let origin =
        Origin::path(printable(place.source.name())).line(place.line() as usize).char_column(place.column() as usize);
    group.element(origin).element(snippet)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}
