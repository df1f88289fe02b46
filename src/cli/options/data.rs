//! `--grid`, `--facts` and `--header`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::ValueHint;

use super::named;
use crate::api::{Data, Fault, Header};
use crate::cli::Failure;
use crate::cli::files::{is_standard, read_file};
use crate::data::{MOST_BYTES, too_large};
use crate::render::picture;

const HEADERS: &[(&str, Header)] = &[("auto", Header::Auto), ("yes", Header::Yes), ("no", Header::No)];

#[derive(clap::Args)]
#[group(skip)]
pub(in crate::cli) struct DataOptions {
    /// Load a map as cell(Row, Col, Value) and grid_size(Rows, Cols): text, CSV, a Moving AI map or a picture
    #[arg(long, value_name = "FILE", help_heading = "Data")]
    grid: Option<PathBuf>,

    /// Load a fact NAME(Field, ...) for each row of a table or a DIMACS graph; may be repeated
    #[arg(long, value_name = "NAME=FILE", value_parser = named_file, value_hint = ValueHint::Other, help_heading = "Data")]
    facts: Vec<(String, PathBuf)>,

    /// Whether the first row of a table names its columns
    #[arg(long, value_name = "WHEN", default_value = "auto", value_parser = named(HEADERS), help_heading = "Data")]
    pub(in crate::cli) header: Header,

    /// A replay loads it once for each recorded run, and a pipe can be read only once.
    #[arg(skip)]
    loaded: OnceLock<Data>,
}

impl DataOptions {
    pub(in crate::cli) fn read(&self) -> Result<Data, Failure> {
        if let Some(data) = self.loaded.get() {
            return Ok(data.clone());
        }
        let mut data = Data::default();
        if let Some(path) = &self.grid {
            let (file, bytes) = contents(path)?;
            picture::read_grid(&mut data, &file, &bytes, self.header).map_err(Fault::from)?;
        }
        for (name, path) in &self.facts {
            let (file, bytes) = contents(path)?;
            data.read_facts(name, &file, &bytes, self.header).map_err(Fault::from)?;
        }
        Ok(self.loaded.get_or_init(|| data).clone())
    }

    pub(in crate::cli) fn files(&self) -> impl Iterator<Item = &Path> {
        self.grid.iter().chain(self.facts.iter().map(|(_, path)| path)).map(PathBuf::as_path)
    }

    /// The options as words of a command line.
    pub(in crate::cli) fn words(&self) -> impl Iterator<Item = String> {
        let grid = self.grid.iter().map(|path| ["--grid".into(), path.display().to_string()]);
        let facts = self.facts.iter().map(|(name, path)| ["--facts".into(), format!("{name}={}", path.display())]);
        let header = HEADERS[1..].iter().filter(|entry| entry.1 == self.header);
        grid.chain(facts).chain(header.map(|entry| ["--header".into(), entry.0.into()])).flatten()
    }
}

/// What messages call a file, and its bytes.
fn contents(path: &Path) -> Result<(String, Vec<u8>), Failure> {
    let file = if is_standard(path) { "stdin".into() } else { path.display().to_string() };
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > MOST_BYTES as u64) {
        return Err(Fault::from(too_large(&file)).into());
    }
    Ok((file, read_file(path)?))
}

fn named_file(text: &str) -> Result<(String, PathBuf), String> {
    let is_name = |name: &str| {
        name.starts_with(char::is_lowercase) && name.chars().all(|sign| sign.is_alphanumeric() || sign == '_')
    };
    match text.split_once('=') {
        Some((name, file)) if is_name(name) && !file.is_empty() => Ok((name.into(), file.into())),
        Some((_, "")) => Err("name a file after the `=`, or `-` for stdin".into()),
        Some((_, file)) => Err(format!("NAME is a predicate's name, with a small first letter: edge={file}")),
        None => Err(format!("say what to call the facts, as in edge={text}")),
    }
}
