//! The options that the commands on rules share.

mod data;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use data::DataOptions;

use super::{Failure, forms, interrupt};
use crate::api::{Limits, Origin, Sources, Tier};

const TIERS: &[(&str, Tier)] = &[("auto", Tier::Auto), ("engine", Tier::Engine), ("native", Tier::Native)];

#[derive(clap::Args)]
pub(super) struct Ends {
    /// The state to start from, as a Prolog term [default: start/1]
    pub(super) from: Option<String>,

    /// The state to reach, which may hold variables [default: goal/1]
    pub(super) to: Option<String>,
}

impl Ends {
    pub(super) fn texts(&self) -> (Option<&str>, Option<&str>) {
        (self.from.as_deref(), self.to.as_deref())
    }
}

#[derive(clap::Args)]
pub(super) struct Loading {
    /// Load one more file after RULES; may be repeated
    #[arg(long, value_name = "FILE")]
    pub(super) with: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) data: DataOptions,
}

impl Loading {
    /// What every command on rules, and the prompt, loads.
    pub(super) fn sources(&self, rules: Option<&Path>) -> Result<Sources, Failure> {
        let rules = rules.map(|path| Origin::File(path.to_owned()));
        Ok(Sources { data: self.data.read()?, rules, with: self.with.clone(), input: None })
    }

    /// The files of `--with`, `--grid` and `--facts`.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.with.iter().map(PathBuf::as_path).chain(self.data.files())
    }
}

#[derive(clap::Args, Clone, Default)]
#[group(skip)]
pub(super) struct Limiting {
    /// Stop after this long, such as 30 or 2m
    #[arg(long, value_name = "SECONDS", value_parser = forms::seconds, help_heading = "Limits")]
    pub(super) timeout: Option<Duration>,

    /// Stop after trying the moves of this many states
    #[arg(long, value_name = "N", value_parser = forms::count, help_heading = "Limits")]
    pub(super) max_expanded: Option<u64>,

    /// Stop at this much memory, such as 500M or 4G [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = forms::size, help_heading = "Limits")]
    pub(super) max_memory: Option<usize>,

    /// The Prolog goals that one call of the rules may run [default: 50 million in a search, no limit in a query]
    #[arg(long, value_name = "N", value_parser = forms::count, help_heading = "Limits")]
    pub(super) max_inferences: Option<u64>,
}

impl Limiting {
    /// From this call on, Ctrl-C stops the work in place of the process.
    pub(super) fn limits(&self) -> Limits {
        let mut limits = Limits::new().interrupt(interrupt::flag());
        limits = self.max_expanded.into_iter().fold(limits, Limits::max_expanded);
        limits = self.max_memory.into_iter().fold(limits, Limits::max_memory);
        limits = self.max_inferences.into_iter().fold(limits, Limits::max_inferences);
        self.timeout.into_iter().fold(limits, Limits::timeout)
    }
}

#[derive(clap::Args)]
pub(super) struct Searching {
    /// Print the result as JSON
    #[arg(long)]
    pub(super) json: bool,

    #[command(flatten)]
    pub(super) loading: Loading,

    /// The moves, as a goal over From, To and perhaps Action and Cost [default: move/2, or else move/4]
    #[arg(long = "move", value_name = "GOAL")]
    pub(super) moves: Option<String>,

    #[command(flatten)]
    pub(super) limiting: Limiting,

    /// Report states, time and memory on stderr, and whether the rules were compiled or why not
    #[arg(long, help_heading = "Speed")]
    pub(super) stats: bool,

    /// Where the rules run: in the Prolog engine, as native machine code, or whichever suits the search
    #[arg(long, default_value = "auto", value_parser = named(TIERS), help_heading = "Speed")]
    pub(super) tier: Tier,
}

impl Searching {
    /// RULES and the other files that are loaded.
    pub(super) fn files<'a>(&'a self, rules: &'a Path) -> impl Iterator<Item = &'a Path> {
        std::iter::once(rules).chain(self.loading.files())
    }
}

/// Parses one of the library's enums, which know nothing of clap.
pub(super) fn named<T: Copy + Send + Sync>(values: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |name: String| values.iter().find(|value| value.0 == name).map(|value| value.1).ok_or("no such value");
    PossibleValuesParser::new(values.iter().map(|value| value.0)).try_map(value)
}
