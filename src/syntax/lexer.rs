//! Text to tokens.

use nom::Parser;
use nom::bytes::complete::{tag, take_till, take_until, take_while};
use nom::sequence::{delimited, preceded};

use super::Span;
use super::characters::{is_layout, is_symbol, is_word, starts_name, starts_variable};
use super::literals::{Magnitude, Parsed, Quoted, number, quoted};

/// The text of a token is its span, or for a quoted one [`Lexer::unquoted`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    QuotedName,
    Variable,
    Number(Magnitude),
    DoubleQuoted,
    BackQuoted,
    /// One of `( [ {`.
    Open(char),
    /// One of `) ] }`.
    Close(char),
    Comma,
    Bar,
    FullStop,
    EndOfText,
    Bad(Flaw),
}

/// Why some text is no token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    UnclosedQuote,
    UnclosedComment,
    Escape,
    Character(char),
}

impl Kind {
    pub(super) fn starts_term(self) -> bool {
        !matches!(self, Self::Close(_) | Self::Comma | Self::Bar | Self::FullStop | Self::EndOfText)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    unquoted: String,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, offset: usize) -> Self {
        Self { text, rest: &text[offset..], unquoted: String::new() }
    }

    pub(super) fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn text(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    /// What the last quoted token stands for.
    pub(super) fn unquoted(&self) -> &str {
        &self.unquoted
    }

    /// Takes a `(` that follows at once, as it does after a functor.
    pub(super) fn take_open_parenthesis(&mut self) -> Option<Span> {
        self.rest = self.rest.strip_prefix('(')?;
        Some(Span::new(self.offset() - 1, self.offset()))
    }

    pub(super) fn peek(&self) -> Kind {
        Self::new(self.text, self.offset()).next_token().kind
    }

    #[inline]
    pub(super) fn next_token(&mut self) -> Token {
        self.skip_layout();
        let (start, mut characters) = (self.offset(), self.rest.chars());
        let first = characters.next();
        let after = characters.as_str();
        let (rest, kind) = match first {
            None => (after, Kind::EndOfText),
            Some(',') => (after, Kind::Comma),
            Some('|') => (after, Kind::Bar),
            Some(bracket @ ('(' | '[' | '{')) => (after, Kind::Open(bracket)),
            Some(bracket @ (')' | ']' | '}')) => (after, Kind::Close(bracket)),
            Some('!' | ';') => (after, Kind::Name),
            Some('\'') => return self.quoted_token('\'', Kind::QuotedName),
            Some('"') => return self.quoted_token('"', Kind::DoubleQuoted),
            Some('`') => return self.quoted_token('`', Kind::BackQuoted),
            Some('.') if after.chars().next().is_none_or(|next| next == '%' || is_layout(next)) => {
                (after, Kind::FullStop)
            }
            Some('/') if after.starts_with('*') => {
                self.rest = "";
                return Token { kind: Kind::Bad(Flaw::UnclosedComment), span: Span::new(start, start + 2) };
            }
            Some('0'..='9') if let Ok((rest, magnitude)) = number(self.rest) => (rest, Kind::Number(magnitude)),
            Some(first) if starts_name(first) => (skip(after, is_word), Kind::Name),
            Some(first) if starts_variable(first) => (skip(after, is_word), Kind::Variable),
            Some(first) if is_symbol(first) => (skip(after, is_symbol), Kind::Name),
            Some(other) => (after, Kind::Bad(Flaw::Character(other))),
        };
        self.rest = rest;
        Token { kind, span: Span::new(start, self.offset()) }
    }

    fn quoted_token(&mut self, quote: char, kind: Kind) -> Token {
        let start = self.offset();
        match quoted(&self.rest[1..], quote, &mut self.unquoted) {
            Quoted::Closed { rest, bad_escape } => {
                self.rest = rest;
                let Some(escape) = bad_escape else { return Token { kind, span: Span::new(start, self.offset()) } };
                let backslash = self.text.len() - escape.len();
                let span = Span::new(backslash, self.text.ceil_char_boundary(backslash + 2));
                Token { kind: Kind::Bad(Flaw::Escape), span }
            }
            Quoted::Unclosed => {
                self.rest = &self.rest[1..];
                Token { kind: Kind::Bad(Flaw::UnclosedQuote), span: Span::new(start, start + 1) }
            }
        }
    }

    #[inline]
    fn skip_layout(&mut self) {
        loop {
            self.rest = skip(self.rest, is_layout);
            let comment = match self.rest.as_bytes() {
                [b'%', ..] => line_comment(self.rest),
                [b'/', b'*', ..] => block_comment(self.rest),
                _ => return,
            };
            let Ok((rest, _)) = comment else { return };
            self.rest = rest;
        }
    }
}

#[inline]
fn skip(input: &str, class: impl Fn(char) -> bool) -> &str {
    take_while::<_, _, ()>(class).parse(input).map_or(input, |(rest, _)| rest)
}

fn line_comment(input: &str) -> Parsed<'_, &str> {
    preceded(tag("%"), take_till(|character| character == '\n')).parse(input)
}

fn block_comment(input: &str) -> Parsed<'_, &str> {
    delimited(tag("/*"), take_until("*/"), tag("*/")).parse(input)
}
