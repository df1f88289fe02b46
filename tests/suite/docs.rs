//! Holds the README and docs to the product: their commands, their pictures and their links.
//!
//! In a `console` block, a command starts with `$ ` and continues on lines that start with `> `; `sh` runs it. What
//! follows is its stdout and stderr together, where a line `...` stands for any lines. A command that is shown with no
//! output need only succeed. Each page has its own copy of the project's data, so a command may write a file and a
//! later one read it, and `cd` lasts to the end of the page. An SVG picture must be written by a command of its page.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, ROOT, Scratch, finish};

struct Example {
    line: usize,
    command: String,
    expected: String,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut in_block) = (Vec::<Example>::new(), false);
    for (index, line) in page.lines().enumerate() {
        if line.starts_with("```") {
            in_block = line == "```console";
        } else if in_block && let Some(command) = line.strip_prefix("$ ") {
            let command = command.replace("cargo run --release --", "kdsearch");
            examples.push(Example { line: index + 1, command, expected: String::new() });
        } else if in_block {
            let example = examples.last_mut().expect("a console block starts with a command");
            match line.strip_prefix("> ").filter(|_| example.expected.is_empty()) {
                Some(more) => example.command.extend(["\n", more]),
                None => example.expected.extend([line, "\n"]),
            }
        }
    }
    examples
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn copy_of_project() -> Scratch {
    let scratch = Scratch::new();
    for folder in ["rules", "examples", "docs", "tests/data"] {
        for file in files_under(&Path::new(ROOT).join(folder)) {
            let copy = scratch.folder().join(file.strip_prefix(ROOT).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
    }
    scratch
}

/// A line without what varies from run to run, and without the spaces at its end, which editors drop.
fn steady(line: &str) -> String {
    let line = line.trim_end();
    let is_figure = |sign: char| sign.is_ascii_digit() || sign == '.';
    // The tables of `solve` grow with the time that its search takes.
    if let Some((tables, rest)) = line.strip_prefix("Built ").and_then(|line| line.split_once(')')) {
        return tables.replace(is_figure, "").replace("MB", "KB") + rest;
    }
    // The last column of `compare` is a time, and is as wide as that needs.
    let before_unit = [" ms", " s", "  time"].iter().find_map(|unit| line.strip_suffix(unit));
    before_unit.map_or(line, |rest| rest.trim_end_matches(is_figure).trim_end()).to_owned()
}

fn comparable(text: &str) -> String {
    // On a slow machine, a search says now and then that it is still running.
    let lines = text.trim_end().lines().filter(|line| !line.starts_with("still searching after "));
    lines.map(|line| steady(line) + "\n").collect()
}

fn lines_outside_blocks(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// The targets of a page's links and pictures, other than web addresses.
fn links(page: &str) -> Vec<&str> {
    let mut targets = Vec::new();
    for line in lines_outside_blocks(page) {
        for (opening, closing) in [("](", ')'), ("<img src=\"", '"')] {
            targets.extend(line.split(opening).skip(1).filter_map(|rest| rest.split(closing).next()));
        }
    }
    targets.retain(|target| !target.starts_with("http"));
    targets
}

/// Whether a heading of the page has this anchor, as GitHub makes them.
fn has_anchor(page: &str, anchor: &str) -> bool {
    lines_outside_blocks(page).filter(|line| line.starts_with('#')).any(|line| {
        let words = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|sign: char| !sign.is_alphanumeric() && sign != '-' && sign != '_', "") == anchor
    })
}

fn differences(page: &Path) -> Vec<String> {
    let (text, scratch) = (fs::read_to_string(page).unwrap(), copy_of_project());
    let search_path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let (mut folder, mut differences) = (scratch.folder().to_owned(), Vec::new());
    for Example { line, command, expected } in examples(&text) {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("exec 2>&1\n{command}"));
        let run = finish(shell.current_dir(&folder).env("PATH", &search_path).env("NO_COLOR", "1"), "");
        let is_as_shown = if expected.is_empty() {
            run.code == 0
        } else {
            let (actual, expected) = (comparable(&run.stdout), comparable(&expected));
            snapbox::Assert::new().normalize_paths(false).try_eq(None, actual.into(), expected.into()).is_ok()
        };
        if !is_as_shown || run.stdout.contains("panicked") {
            differences.push(format!("{}:{line}: `{command}` printed:\n{}", page.display(), run.stdout));
        } else if let Some(next) = command.strip_prefix("cd ") {
            folder.push(next);
        }
    }
    // Graphviz drew `search.svg`, from the output of `--dot`.
    for picture in links(&text).into_iter().filter(|link| link.ends_with(".svg") && !link.ends_with("/search.svg")) {
        let shown = page.with_file_name(picture);
        if fs::read(folder.join(shown.file_name().unwrap())).ok() != Some(fs::read(&shown).unwrap()) {
            differences.push(format!("{}: no command there draws {picture} as it is", page.display()));
        }
    }
    differences
}

/// `KDSEARCH_PAGE=rules` narrows the tests to the pages with that in their name.
fn pages() -> Vec<PathBuf> {
    let wanted = std::env::var("KDSEARCH_PAGE").unwrap_or_default();
    let mut pages = files_under(&Path::new(ROOT).join("docs"));
    pages.push(Path::new(ROOT).join("README.md"));
    pages.retain(|page| page.file_name().unwrap().to_str().is_some_and(|n| n.ends_with(".md") && n.contains(&wanted)));
    assert!(!pages.is_empty(), "no page is named {wanted}");
    pages
}

#[test]
fn commands_print_what_the_docs_show() {
    let differences: Vec<String> = pages().iter().flat_map(|page| differences(page)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&fs::read_to_string(&page).unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_anchor(&fs::read_to_string(target).unwrap(), anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
