//! Named texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The text of a file, a query or an argument, with the name that messages call it by.
#[derive(Debug)]
pub(crate) struct Source {
    name: String,
    text: String,
    /// Built on first use: most texts never have a message point into them.
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub(crate) fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte, from 1.
    pub(crate) fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The bytes of the line that holds a byte, without its newline.
    pub(super) fn line_range(&self, offset: u32) -> Range<usize> {
        let (starts, line) = (self.line_starts(), self.line(offset) as usize);
        starts[line - 1] as usize..starts.get(line).map_or(self.text.len(), |&next| next as usize - 1)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1)).collect()
        })
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    pub(super) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of a later one.
    pub(super) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A span together with its source. It displays as `file:line`.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl Place {
    pub(crate) fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    pub(crate) fn line(&self) -> u32 {
        self.source.line(self.span.start)
    }

    /// In characters, from 1.
    pub(crate) fn column(&self) -> u32 {
        let line = self.source.line_range(self.span.start);
        self.source.text[line.start..self.span.start as usize].chars().count() as u32 + 1
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.source.name, self.line())
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{self}:{}", self.column())
    }
}
