//! The ways to read: a file clause by clause, one term, one number.

use std::sync::Arc;

use super::lexer::{Flaw, Kind, Lexer};
use super::literals::number;
use super::parser::{Parser, Stacks, signed};
use super::{Clause, Diagnostic, Operators, Place, Source};
use crate::term::{Atom, Number, Term};

/// With more errors than this, a text is not Prolog at all.
const MOST_ERRORS: usize = 1000;

/// Gives one clause at a time, so that a directive can change how the next is read.
pub(crate) struct Reader {
    source: Arc<Source>,
    offset: usize,
    errors: usize,
    stacks: Stacks,
}

impl Reader {
    pub(crate) fn new(source: Arc<Source>) -> Self {
        // The first line of a script names its interpreter.
        let offset = if source.text().starts_with("#!") { source.line_range(0).end } else { 0 };
        Self { source, offset, errors: 0, stacks: Stacks::default() }
    }

    /// `None` at the end of the text. After an error it goes on with the next clause.
    pub(crate) fn next_clause(&mut self, operators: &Operators) -> Option<Result<Clause, Diagnostic>> {
        let text = self.source.text();
        let offset = std::mem::replace(&mut self.offset, text.len());
        if offset == text.len() {
            return None;
        }
        if let Err(too_long) = check_length(&self.source) {
            return Some(Err(too_long));
        }
        let mut parser = Parser::new(Lexer::new(text, offset), operators, &mut self.stacks);
        if parser.at_end() {
            return None;
        }
        match parser.clause() {
            Ok(Clause { term: Term::Atom(Atom::END_OF_FILE), .. }) => None,
            Ok(clause) => {
                self.offset = parser.offset();
                Some(Ok(clause))
            }
            Err(_) if self.errors == MOST_ERRORS => Some(Err(Diagnostic::error(format!(
                "{} has more than {MOST_ERRORS} syntax errors, and the rest of it was not read",
                self.source.name()
            )))),
            Err(mistake) => {
                let (diagnostic, resume) = mistake.explain(&self.source);
                (self.offset, self.errors) = (resume, self.errors + 1);
                Some(Err(diagnostic))
            }
        }
    }
}

/// Spans count bytes in 32 bits.
fn check_length(source: &Source) -> Result<(), Diagnostic> {
    match u32::try_from(source.text().len()) {
        Ok(_) => Ok(()),
        Err(_) => Err(Diagnostic::error(format!("{} is larger than 4 GB, the limit for Prolog text", source.name()))),
    }
}

/// Reads a text that is one term, with or without a full stop.
pub(crate) fn read_term(text: &str, operators: &Operators) -> Result<Clause, Diagnostic> {
    read_term_from(Source::new("input", text), operators)
}

/// [`read_term`] for a text that has a name.
pub(crate) fn read_term_from(source: Arc<Source>, operators: &Operators) -> Result<Clause, Diagnostic> {
    check_length(&source)?;
    let mut stacks = Stacks::default();
    let mut parser = Parser::new(Lexer::new(source.text(), 0), operators, &mut stacks).with_optional_full_stop();
    let clause = parser.clause().map_err(|mistake| mistake.explain(&source).0)?;
    let next = Lexer::new(source.text(), parser.offset()).next_token();
    if next.kind == Kind::EndOfText {
        return Ok(clause);
    }
    Err(Diagnostic::syntax_error("expected one term, but more follows its full stop")
        .at(Place::new(&source, next.span)))
}

/// The offset just past the first full stop; `None` where more text is needed to reach one.
pub(crate) fn clause_end(text: &str) -> Option<usize> {
    let (kind, end) = first_stop(text);
    (kind == Kind::FullStop).then_some(end)
}

/// As [`clause_end`], but a full stop at the very end also counts after an open quote, which is most likely a slip.
pub(crate) fn query_end(text: &str) -> Option<usize> {
    match first_stop(text) {
        (Kind::FullStop, end) => Some(end),
        (Kind::Bad(_), _) if text.trim_end().ends_with('.') => Some(text.trim_end().len()),
        _ => None,
    }
}

/// The first full stop, unclosed quote or end of the text, and the offset just past it.
fn first_stop(text: &str) -> (Kind, usize) {
    let mut lexer = Lexer::new(text, 0);
    loop {
        let kind = lexer.next_token().kind;
        if matches!(kind, Kind::FullStop | Kind::EndOfText | Kind::Bad(Flaw::UnclosedQuote)) {
            return (kind, lexer.offset());
        }
    }
}

/// Whether there is nothing but layout and comments.
pub(crate) fn is_blank(text: &str) -> bool {
    Lexer::new(text, 0).peek() == Kind::EndOfText
}

/// A number with an optional sign, and nothing else.
pub(crate) fn parse_number(text: &str) -> Option<Number> {
    let Ok(("", magnitude)) = number(text.strip_prefix(['-', '+']).unwrap_or(text)) else { return None };
    signed(magnitude, text.starts_with('-'))
}
