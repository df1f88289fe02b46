//! The engine prints what SWI-Prolog prints.
//!
//! Each file in tests/data/prolog has SWI-Prolog's output recorded beside it. Where `swipl` is installed the recordings
//! are checked against it, and `KDSEARCH_RECORD=1` writes them anew.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::*;
use crate::syntax::{Reader, Source};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/prolog").join(name)
}

/// The files to load for each comparison; the last is the one compared.
fn comparisons() -> Vec<Vec<PathBuf>> {
    let files = |folder| {
        let paths = fs::read_dir(data(folder)).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "pl"))
    };
    files("cases").map(|path| vec![data("driver.pl"), path]).chain(files("programs").map(|path| vec![path])).collect()
}

fn recording(files: &[PathBuf]) -> PathBuf {
    files[files.len() - 1].with_extension("out")
}

fn run_engine(files: &[PathBuf]) -> String {
    let mut machine = Machine::new(&Program::default());
    let printed = Printed::of(&mut machine);
    machine.set_folders(vec![data("")]);
    machine.set_input(Box::new(io::Cursor::new(fs::read(data("input.txt")).unwrap())));
    for file in files {
        let diagnostics = machine.consult_file(file).unwrap();
        assert!(diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error), "{diagnostics:?}");
    }
    let outcome = answers(&mut machine, "once(main)");
    printed.take() + &outcome.err().map(|stop| stop.to_string()).unwrap_or_default()
}

/// `None` where SWI-Prolog is not installed.
fn run_swipl(files: &[PathBuf]) -> Option<String> {
    let unquoted_print = "set_prolog_flag(print_write_options, [numbervars(true)])";
    let mut command = Command::new("swipl");
    command.args(["-q", "-f", "none", "-g", unquoted_print, "-g", "ignore(main)", "-t", "halt"]).args(files);
    command
        .current_dir(data(""))
        .env("LC_ALL", "C.UTF-8")
        .stdin(fs::File::open(data("input.txt")).unwrap())
        .stderr(Stdio::null());
    command.output().ok().map(|output| String::from_utf8(output.stdout).unwrap())
}

/// The cases, or for a program the whole outputs, that differ.
fn differences(file: &Path, expected: &str, found: &str) -> String {
    let (expected, found): (Vec<_>, Vec<_>) = (expected.split("?- ").collect(), found.split("?- ").collect());
    let pairs = (0..expected.len().max(found.len())).map(|case| (expected.get(case), found.get(case)));
    let describe = |(expected, found): (Option<&&str>, Option<&&str>)| {
        format!("{}\nexpected: {}found:    {}\n", file.display(), expected.unwrap_or(&"\n"), found.unwrap_or(&"\n"))
    };
    pairs.filter(|(expected, found)| expected != found).map(describe).collect()
}

#[test]
fn the_engine_prints_the_recordings() {
    let mut report = String::new();
    for files in comparisons() {
        let path = recording(&files);
        if let Some(live) = run_swipl(&files) {
            if std::env::var_os("KDSEARCH_RECORD").is_some() {
                fs::write(&path, &live).unwrap();
            }
            assert_eq!(differences(&path, &fs::read_to_string(&path).unwrap(), &live), "", "swipl disagrees");
        }
        report += &differences(&path, &fs::read_to_string(&path).unwrap(), &run_engine(&files));
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
fn every_built_in_has_a_case() {
    let mut used = HashSet::new();
    for file in comparisons().iter().flatten().chain([&data("extras.pl")]) {
        let mut reader = Reader::new(Source::new("case", fs::read_to_string(file).unwrap()));
        while let Some(clause) = reader.next_clause(&Default::default()) {
            let term = clause.map_or(Term::NIL, |clause| clause.term);
            used.extend(term.subterms().filter_map(Term::as_callable).map(|(name, arguments)| (name, arguments.len())));
        }
    }
    let untested: Vec<_> = Program::default().known_names().into_iter().filter(|name| !used.contains(name)).collect();
    assert_eq!(untested, []);
}

#[test]
fn built_ins_beyond_swipl_do_what_they_say() {
    let mut machine = Machine::new(&Program::default());
    machine.set_folders(vec![data("")]);
    assert!(machine.consult_file(&data("extras.pl")).unwrap().is_empty());
    assert_eq!(answers(&mut machine, "holds(Goal), \\+ Goal").unwrap(), [""; 0]);
    for code in [0, 3] {
        let outcome = answers(&mut machine, &format!("halts(Goal, {code}), Goal"));
        assert!(matches!(outcome, Err(Stop::Halt(found)) if found == code));
    }
}

#[test]
fn every_built_in_is_on_the_reference_page() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/prolog.md")).unwrap();
    let is_listed = |name: &str| [format!("`{name}/"), format!("`{name}`")].iter().any(|form| page.contains(form));
    let names = Program::default().known_names().into_iter().map(|(name, _)| name.name());
    let missing: Vec<_> = names.filter(|name| name.starts_with(char::is_alphabetic) && !is_listed(name)).collect();
    assert_eq!(missing, [""; 0]);
}
