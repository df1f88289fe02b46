//! The text of a data file, and messages that point into it.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{MOST_BYTES, too_large};
use crate::syntax::{Diagnostic, decode};

/// How many characters of a field a message shows.
const SHOWN: usize = 40;
/// What encloses text that is copied from Markdown.
const FENCE: &str = "```";

pub(super) struct Text<'a> {
    pub(super) name: &'a str,
    /// With `\n` at the ends of lines.
    pub(super) content: Cow<'a, str>,
}

impl<'a> Text<'a> {
    pub(super) fn new(name: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > MOST_BYTES {
            return Err(too_large(name));
        }
        // Most large files need no decoding, and a copy would double their memory.
        let is_plain = bytes.is_ascii() && !bytes.contains(&0) && !bytes.contains(&b'\r');
        let content = match str::from_utf8(bytes) {
            Ok(text) if is_plain && !text.starts_with(['{', '%']) => Cow::Borrowed(text),
            _ => {
                let text = decode(bytes).map_err(|error| Diagnostic::error(format!("cannot read {name}: {error}")))?;
                Cow::Owned(if is_nfc(&text) { text } else { composed(&text) })
            }
        };
        Ok(Self { name, content: unfenced(&content).map_or(content, Cow::Owned) })
    }

    pub(super) fn has_extension(&self, extensions: &[&str]) -> bool {
        let extension = Path::new(self.name).extension().unwrap_or_default();
        extensions.iter().any(|wanted| extension.eq_ignore_ascii_case(wanted))
    }

    /// Each line, with the offset at which it starts.
    pub(super) fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        self.content.split_terminator('\n').scan(0, |next, line| {
            let offset = std::mem::replace(next, *next + line.len() + 1);
            Some((offset, line))
        })
    }

    /// The number, from 1, of the line that holds a byte.
    pub(super) fn line(&self, offset: usize) -> usize {
        1 + self.content.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count()
    }

    pub(super) fn error(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::error(format!("{}:{}: {message}", self.name, self.line(offset)))
    }

    pub(super) fn warning(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::warning(self.error(offset, message).message)
    }
}

/// `text` with each accent joined to its letter, as a keyboard types it. macOS may store them apart.
pub(crate) fn composed(text: &str) -> String {
    text.nfc().collect()
}

/// The text between two fences, on the lines where it was.
fn unfenced(text: &str) -> Option<String> {
    let (language, rest) = text.strip_prefix(FENCE)?.split_once('\n')?;
    let inner = rest.trim_end().strip_suffix(FENCE)?;
    (language.chars().all(char::is_alphanumeric) && inner.ends_with('\n')).then(|| format!("\n{inner}"))
}

/// A field for a message: short, in backquotes, and with no control character.
pub(super) fn quoted(field: &str) -> String {
    let mut shown = String::new();
    for character in field.chars().take(SHOWN) {
        if character.is_control() { shown.extend(character.escape_debug()) } else { shown.push(character) }
    }
    format!("`{shown}{}`", if field.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
