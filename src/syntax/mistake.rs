//! A syntax error: what to say of it, and where to go on reading.

use std::sync::Arc;

use super::characters::is_curly_quote;
use super::lexer::{Flaw, Kind, Lexer, Token};
use super::{Diagnostic, Place, Source, Span, hints};
use crate::term::Atom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Flaw(Flaw),
    TermExpected,
    OperatorExpected,
    /// An operand is built with `inner`, which binds too loosely for the operator.
    Clash {
        operator: Span,
        inner: Atom,
    },
    Unclosed,
    Unopened,
    SecondTail,
    NumberTooLarge,
}

/// Where the parser stood when it gave up.
pub(super) struct Mistake {
    pub(super) cause: Cause,
    pub(super) clause_start: u32,
    pub(super) token: Token,
    pub(super) previous: Option<Token>,
    pub(super) open_bracket: Option<Span>,
}

impl Mistake {
    /// The message, and the offset at which the next clause most likely starts.
    pub(super) fn explain(&self, source: &Arc<Source>) -> (Diagnostic, usize) {
        let text = source.text();
        let error = |span, message: &str| Diagnostic::syntax_error(message).at(Place::new(source, span));
        if let Some(marker) = self.foreign_comment(text) {
            let message = format!("`{}` does not start a comment", &text[marker.range()]);
            let next_line = source.line_range(marker.start).end;
            let resume = if marker.start == self.clause_start { next_line } else { next_clause(text, next_line) };
            return (error(marker, &message).with_hint("comments start with `%`, or stand in `/* ... */`"), resume);
        }
        if let Some(quote) = self.runaway_quote(text) {
            let hint = "close it on this line; a quote inside quotes is written twice, as in 'it''s'";
            let line_end = source.line_range(quote.start).end;
            let ends_clause = text[..line_end].trim_end().ends_with('.');
            let resume = if ends_clause { line_end } else { next_clause(text, line_end) };
            return (error(quote, "this quote is never closed").with_hint(hint), resume);
        }
        if let Some(last) = self.end_of_unfinished_clause(text) {
            let diagnostic = error(last, "the clause has no full stop at its end");
            return (diagnostic.with_hint(hints::for_missing_full_stop(text, last)), self.token.span.start as usize);
        }
        let (span, message) = self.describe(text);
        let diagnostic = Diagnostic { hint: hints::for_mistake(self, text), ..error(span, &message) };
        (diagnostic, next_clause(text, self.clause_start as usize))
    }

    fn describe(&self, text: &str) -> (Span, String) {
        let Token { kind, span } = self.token;
        let found = excerpt(&text[span.range()]);
        let opener = self.open_bracket.map(|bracket| (bracket, &text[bracket.range()]));
        let message = match (self.cause, opener) {
            (Cause::Flaw(Flaw::UnclosedQuote | Flaw::UnclosedComment), _) => format!("this `{found}` is never closed"),
            (Cause::Flaw(Flaw::Escape), _) => format!("`{found}` is not an escape sequence"),
            (Cause::Flaw(Flaw::Character(quote)), _) if is_curly_quote(quote) => format!("{quote} is a curly quote"),
            (Cause::Flaw(Flaw::Character(other)), _) => {
                format!("the character U+{:04X} cannot stand outside quotes", u32::from(other))
            }
            (Cause::TermExpected, _) if kind == Kind::EndOfText => {
                return (self.previous.map_or(span, |last| last.span), "the text ends where a term should be".into());
            }
            (Cause::TermExpected, _) => format!("expected a term before `{found}`"),
            (Cause::OperatorExpected, None) => format!("expected an operator, a comma or a full stop before `{found}`"),
            (Cause::OperatorExpected, Some(_)) => {
                format!("expected an operator, a comma or a closing bracket before `{found}`")
            }
            (Cause::Clash { operator, inner }, _) => {
                let outer = &text[operator.range()];
                return (operator, format!("`{outer}` and `{}` cannot be combined without brackets", inner.name()));
            }
            (Cause::Unclosed, Some((bracket, opener))) => return (bracket, format!("this `{opener}` is never closed")),
            (Cause::Unopened, Some((_, opener))) => format!("`{found}` does not match the `{opener}` before it"),
            (Cause::Unopened | Cause::Unclosed, None) => format!("this `{found}` closes nothing"),
            (Cause::SecondTail, _) => "only one term may follow the `|` of a list".into(),
            (Cause::NumberTooLarge, _) => "this number does not fit in 64 bits".into(),
        };
        (span, message)
    }

    /// The clause's tokens, up to the one at fault.
    fn tokens<'a>(&self, text: &'a str) -> impl Iterator<Item = Token> + use<'a> {
        let (mut lexer, last) = (Lexer::new(text, self.clause_start as usize), self.token.span.start);
        std::iter::repeat_with(move || lexer.next_token())
            .take_while(move |token| token.span.start <= last && token.kind != Kind::EndOfText)
    }

    /// A `#` or `//` that stands where no operator could.
    fn foreign_comment(&self, text: &str) -> Option<Span> {
        let mut before = Kind::Comma;
        self.tokens(text).find_map(|token| {
            let follows_goal = matches!(std::mem::replace(&mut before, token.kind), Kind::Comma | Kind::Close(')'));
            let (written, line) = (&text[token.span.range()], &text[..token.span.start as usize]);
            let is_marker = written.bytes().all(|byte| byte == b'#') || written.starts_with("//");
            let is_near = || {
                self.previous.is_none_or(|previous| previous.span == token.span)
                    || !text[token.span.to(self.token.span).range()].contains('\n')
            };
            let line = line.trim_end_matches([' ', '\t']);
            let is_placed = line.ends_with('\n') || line.ends_with(":-") || follows_goal;
            // `(A + B) // 2` is a division, whatever went wrong after it.
            let divides = written == "//"
                && line.ends_with(')')
                && !text[token.span.end as usize..].trim_start().starts_with(char::is_lowercase);
            let is_atom = text[token.span.end as usize..].starts_with([',', ')', ']']);
            (is_marker && is_placed && !divides && !is_atom && is_near()).then_some(token.span)
        })
    }

    /// A quote that nothing closes, or that was closed only by one on a later line just before the mistake.
    fn runaway_quote(&self, text: &str) -> Option<Span> {
        let spans_lines = |token: &Token| {
            matches!(token.kind, Kind::QuotedName | Kind::DoubleQuoted | Kind::BackQuoted)
                && text[token.span.range()].contains('\n')
        };
        let unclosed = (self.cause == Cause::Flaw(Flaw::UnclosedQuote)).then_some(self.token);
        let start = self.previous.filter(spans_lines).or(unclosed)?.span.start;
        Some(Span { start, end: start + 1 })
    }

    /// The last token of a whole clause that the end of the text follows, or a name at the start of a line.
    fn end_of_unfinished_clause(&self, text: &str) -> Option<Span> {
        let starts_clause = matches!(self.token.kind, Kind::Name | Kind::QuotedName)
            && text[..self.token.span.start as usize].ends_with('\n');
        let unfinished = self.cause == Cause::OperatorExpected
            && self.open_bracket.is_none()
            && (starts_clause || self.token.kind == Kind::EndOfText);
        self.previous.filter(|_| unfinished).map(|last| last.span)
    }
}

/// Just past the next full stop.
fn next_clause(text: &str, offset: usize) -> usize {
    let mut lexer = Lexer::new(text, offset);
    while !matches!(lexer.next_token().kind, Kind::FullStop | Kind::EndOfText) {}
    lexer.offset()
}

fn excerpt(token: &str) -> String {
    let line = token.lines().next().unwrap_or_default();
    let shown = &line[..line.floor_char_boundary(30)];
    if shown.len() < token.len() { format!("{shown}...") } else { shown.to_owned() }
}
