//! The library's one error.

use std::fmt;

/// Why a call gave no answer.
///
/// It displays as the message that the `kdsearch` command would print, with the file, line and source text where
/// there are any. A search that finds no path, or that stops at a limit, is not an error but an outcome.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or an argument is at fault, or the rules raised an error.
    BadInput,
    /// The work needs more time or memory than it is allowed.
    Limit,
}

impl Error {
    pub(crate) fn bad_input(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.to_string() }
    }

    pub(crate) fn limit(message: impl fmt::Display) -> Self {
        Self { kind: ErrorKind::Limit, message: message.to_string() }
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
