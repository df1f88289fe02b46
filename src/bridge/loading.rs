//! Loading rules with their data, and where they print.

use std::io::{self, Write};
use std::path::PathBuf;

use super::named;
use crate::api::{Data, Fault, Header, Origin, Scalar, Sources, Streams};
use crate::render::picture;
use crate::syntax::{Diagnostic, Topic};
use crate::{Error, Limits, Rules, Term, term};

const HEADERS: &[(&str, Header)] = &[("auto", Header::Auto), ("yes", Header::Yes), ("no", Header::No)];

/// Where rules come from.
pub enum Source {
    /// A file or, where there is none, the bundled rules of that name.
    File(PathBuf),
    /// What messages call a text, and its bytes.
    Named(String, Vec<u8>),
}

/// A grid, or the rows of some facts.
pub enum Table {
    /// The name and the bytes of a file.
    File(String, Vec<u8>),
    /// Numbers and atoms.
    Rows(Vec<Vec<Term>>),
}

/// Takes what a program prints, a line at a time and on any thread.
#[derive(Clone, Copy)]
pub struct Console {
    /// For its output.
    pub print: fn(&str),
    /// For its error output and its warnings.
    pub complain: fn(&str),
}

/// Rules on which commands can be run.
pub struct Loaded {
    pub(super) rules: Rules,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Loaded {
    /// Loads the data, and then each of `sources`.
    pub fn new(
        sources: Vec<Source>,
        grid: Option<Table>,
        facts: Vec<(String, Table)>,
        header: &str,
        console: Console,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let mut data = Some(read(grid, facts, named("header", header, HEADERS)?)?);
        let mut loaded = Self { rules: Rules::empty(console.streams()), warnings: Vec::new() };
        let is_extended = sources.len() > 1;
        for source in sources {
            let rules = Some(match source {
                Source::File(path) => Origin::File(path),
                Source::Named(name, bytes) => Origin::Named(name, bytes),
            });
            let sources = Sources { data: data.take().unwrap_or_default(), rules, ..Sources::default() };
            loaded.rules = loaded.rules.extended(&sources, limits, &mut loaded.warnings)?;
        }
        // Replacing predicates is what a further source is for.
        loaded.warnings.retain(|warning| !is_extended || !matches!(warning.topic, Some(Topic::Redefinition(_))));
        Ok(loaded)
    }

    /// What loading warned of.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.iter().map(Diagnostic::to_string).collect()
    }

    /// Reads a term, with the operators that the rules declare.
    pub fn term(&self, text: &str) -> Result<Term, Error> {
        self.rules.term(text)
    }
}

fn read(grid: Option<Table>, facts: Vec<(String, Table)>, header: Header) -> Result<Data, Fault> {
    let mut data = Data::default();
    match grid {
        Some(Table::File(file, bytes)) => picture::read_grid(&mut data, &file, &bytes, header)?,
        Some(Table::Rows(rows)) => data.add_grid("the grid", scalars("the grid", rows)?)?,
        None => {}
    }
    for (name, table) in facts {
        let origin = format!("the table `{name}`");
        match table {
            Table::File(file, bytes) => data.read_facts(&name, &file, &bytes, header)?,
            Table::Rows(rows) => data.add_facts(&name, &origin, scalars(&origin, rows)?)?,
        }
    }
    Ok(data)
}

fn scalars(origin: &str, rows: Vec<Vec<Term>>) -> Result<Vec<Vec<Scalar>>, Diagnostic> {
    let scalar = |row: usize, field: &Term| match field.0 {
        term::Term::Atom(atom) if atom != term::Atom::NIL => Ok(Scalar::Atom(atom)),
        ref other => other.as_number().map(Scalar::from).ok_or_else(|| {
            Diagnostic::error(format!("row {row} of {origin} holds {field}, which is neither a number nor an atom"))
        }),
    };
    rows.into_iter().enumerate().map(|(row, fields)| fields.iter().map(|field| scalar(row, field)).collect()).collect()
}

impl Console {
    fn streams(self) -> Streams {
        Streams::new(move |machine| {
            machine.set_output(Box::new(Lines { pending: Vec::new(), take: self.print }));
            machine.set_error_output(Box::new(Lines { pending: Vec::new(), take: self.complain }));
            machine.set_warnings(Box::new(move |warning| (self.complain)(&format!("{warning}\n"))));
        })
    }
}

/// Passes text on at the end of a line, and never in the middle of a character.
struct Lines {
    pending: Vec<u8>,
    take: fn(&str),
}

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const LONGEST_WAIT: usize = 1 << 16;
        self.pending.extend_from_slice(bytes);
        if bytes.contains(&b'\n') || self.pending.len() > LONGEST_WAIT {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.pending.is_empty() {
            (self.take)(&String::from_utf8_lossy(&std::mem::take(&mut self.pending)));
        }
        Ok(())
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
