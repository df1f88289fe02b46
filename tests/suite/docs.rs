//! Runs the commands in the `console` blocks of the README and docs, and compares what they print.
//!
//! A command starts with `$ ` and continues on lines that start with `> `; `sh` runs it. What follows is its stdout
//! and stderr together, where `[..]` stands for any text in a line and `...` for any lines. Each page has its own
//! copy of the project's data, so a command may write a file and a later one read it.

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

/// Editors drop spaces at the ends of lines, so those do not count.
fn trimmed(text: &str) -> String {
    // On a slow machine, a search says now and then that it is still running.
    let lines = text.trim_end().lines().filter(|line| !line.starts_with("still searching after "));
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

fn differences(page: &Path) -> Vec<String> {
    let scratch = copy_of_project();
    let search_path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let difference = |example: Example| {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("exec 2>&1\n{}", example.command));
        let run = finish(shell.current_dir(scratch.folder()).env("PATH", &search_path).env("NO_COLOR", "1"), "");
        let comparison = snapbox::Assert::new().normalize_paths(false);
        let (actual, expected) = (trimmed(&run.stdout), trimmed(&example.expected));
        let same = !actual.contains("panicked") && comparison.try_eq(None, actual.into(), expected.into()).is_ok();
        (!same).then(|| format!("{}:{}: `{}` printed:\n{}", page.display(), example.line, example.command, run.stdout))
    };
    examples(&fs::read_to_string(page).unwrap()).into_iter().filter_map(difference).collect()
}

/// `KDSEARCH_PAGE=rules` narrows the test to the pages with that in their name.
#[test]
fn commands_print_what_the_docs_show() {
    let wanted = std::env::var("KDSEARCH_PAGE").unwrap_or_default();
    let mut pages = files_under(&Path::new(ROOT).join("docs"));
    pages.push(Path::new(ROOT).join("README.md"));
    pages.retain(|page| page.file_name().unwrap().to_str().is_some_and(|n| n.ends_with(".md") && n.contains(&wanted)));
    assert!(!pages.is_empty(), "no page is named {wanted}");
    let differences: Vec<String> = pages.iter().flat_map(|page| differences(page)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
