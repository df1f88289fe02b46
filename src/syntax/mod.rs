//! Text to terms and back, and the messages that point into text.

mod characters;
mod clause;
mod decode;
mod diagnostic;
mod hints;
mod layout;
mod lexer;
mod literals;
mod mistake;
mod operators;
mod parser;
mod printable;
mod reader;
mod source;
mod spelling;
mod suspicions;
#[cfg(test)]
mod tests;
mod writer;

pub(crate) use clause::{Clause, goals};
pub(crate) use decode::{decode, decode_characters};
pub(crate) use diagnostic::{Diagnostic, Severity, Topic};
pub(crate) use layout::write_clause;
pub(crate) use operators::{DoubleQuotes, Operator, OperatorKind, Operators};
pub(crate) use printable::{printable, printable_lines};
pub(crate) use reader::{Reader, clause_end, is_blank, parse_number, query_end, read_term, read_term_from};
pub(crate) use source::{Place, Source, Span};
pub(crate) use spelling::{format_float, variable_letter};
pub(crate) use suspicions::suspicions;
pub(crate) use writer::{WriteOptions, write_abridged, write_term};
