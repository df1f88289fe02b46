//! Imports run one way, as docs/architecture.md draws them.

use std::path::{Path, PathBuf};

use crate::support::ROOT;

const LAYERS: &[(&str, &[&str])] = &[
    ("term", &[]),
    ("syntax", &["term"]),
    ("data", &["term", "syntax"]),
    ("engine", &["term", "syntax", "data"]),
    ("model", &["term", "syntax"]),
    ("unfold", &["term", "syntax", "data", "engine", "model"]),
    ("jit", &["term", "model"]),
    ("analysis", &["term", "model"]),
    ("search", &["analysis"]),
    ("knight", &[]),
    ("problem", &["term", "syntax", "engine", "model", "unfold", "jit", "analysis", "search"]),
    ("check", &["term", "syntax", "engine", "search", "problem"]),
    ("api", &["term", "syntax", "data", "engine", "search", "problem", "check"]),
    ("render", &["term", "syntax", "data", "search", "problem", "check", "api", "knight"]),
    ("bridge", &["term", "syntax", "api", "render"]),
    ("cli", &["term", "syntax", "data", "api", "knight", "render"]),
    ("playground", &["term", "syntax", "api", "render"]),
];

/// The prompt is a Prolog top level, so it also drives a machine itself.
const EXCEPTIONS: &[(&str, &str)] = &[("src/cli/prompt", "engine"), ("src/playground/prompt.rs", "engine")];

/// The files of a folder, less its tests, which may reach for an independent check anywhere.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let product = entries.filter(|path| path.file_stem().is_some_and(|name| name != "tests"));
    product.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn each_layer_uses_only_those_below_it() {
    for &(layer, allowed) in LAYERS {
        for path in sources(&Path::new(ROOT).join("src").join(layer)) {
            let text = std::fs::read_to_string(&path).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for (other, _) in LAYERS.iter().filter(|(other, _)| *other != layer && !allowed.contains(other)) {
                let is_excepted =
                    |&(folder, used): &(&str, &str)| used == *other && path.starts_with(Path::new(ROOT).join(folder));
                assert!(
                    EXCEPTIONS.iter().any(is_excepted) || !product.contains(&format!("crate::{other}")),
                    "{} uses {other}",
                    path.display()
                );
            }
        }
    }
}
