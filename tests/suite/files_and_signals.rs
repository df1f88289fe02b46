//! The command among other programs: redirections, links, pipes and Ctrl-C.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::support::{BINARY, Run, Scratch, command, finish};

const SIGINT: i32 = 2;

/// Runs a line of the shell, in which `$0` is the command.
fn shell(scratch: &Scratch, line: &str) -> Run {
    finish(Command::new("sh").args(["-c", line, BINARY]).current_dir(scratch.folder()), "")
}

fn interrupt(child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
}

/// Starts a process and waits for its first line on stderr.
fn started(command: &mut Command) -> (Child, impl BufRead + use<>) {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    messages.read_line(&mut String::new()).unwrap();
    (child, messages)
}

#[test]
fn a_picture_for_an_open_stream_is_added_to_it() {
    for redirection in ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/3 3>> log", "log >> log"] {
        let scratch = Scratch::new().with("log", "earlier\n");
        shell(&scratch, &format!("\"$0\" roads path --dot {redirection}")).exits(0);
        let log = scratch.read("log");
        assert!(log.starts_with("earlier\n") && log.contains("digraph"), "{redirection}: {log}");
    }
}

#[test]
fn links_stay_as_they_are_and_a_read_only_folder_is_no_obstacle() {
    let scratch = Scratch::new().with("one.dot", "old");
    fs::hard_link(scratch.path("one.dot"), scratch.path("two.dot")).unwrap();
    std::os::unix::fs::symlink("absent.dot", scratch.path("link.dot")).unwrap();
    fs::create_dir(scratch.path("shut")).unwrap();
    let scratch = scratch.with("shut/in.dot", "old");
    let set_mode = |mode| fs::set_permissions(scratch.path("shut"), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    for (written, read) in [("one.dot", "two.dot"), ("link.dot", "absent.dot"), ("shut/in.dot", "shut/in.dot")] {
        scratch.run(&["roads", "path", "--dot", written]).exits(0);
        assert!(scratch.read(read).starts_with("digraph"), "{written}");
    }
    set_mode(0o755);
    assert!(scratch.path("link.dot").is_symlink());
    assert_eq!(fs::read_dir(scratch.folder()).unwrap().count(), 5);
}

#[test]
fn a_transform_does_not_replace_its_picture() {
    let scratch = Scratch::new().with("in.txt", "#.\n..\n");
    fs::hard_link(scratch.path("in.txt"), scratch.path("in.png")).unwrap();
    for [option, file] in [["--heat", "in.png"], ["-o", "./in.txt"]] {
        scratch.run(&["knight", "transform", "in.txt", option, file]).exits(2).complains("would replace the picture");
    }
    assert_eq!(scratch.read("in.txt"), "#.\n..\n");
}

#[test]
fn ctrl_c_while_a_file_is_written_leaves_nothing_behind() {
    let mut picture = b"P4\n4096 4096\n\x80".to_vec();
    picture.resize(picture.len() + 4096 * 512 - 1, 0);
    let scratch = Scratch::new().with("in.pbm", picture);
    let mut child =
        command(&["knight", "transform", "in.pbm", "-o", "big.csv"]).current_dir(scratch.folder()).spawn().unwrap();
    let files = || fs::read_dir(scratch.folder()).unwrap().flatten();
    let is_begun =
        |file: fs::DirEntry| file.file_name() != "in.pbm" && file.metadata().is_ok_and(|file| file.len() > 0);
    while !files().any(is_begun) && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    interrupt(&child);
    child.wait().unwrap();
    assert!(files().all(|file| !file.file_name().to_string_lossy().starts_with('.')));
}

#[test]
fn ctrl_c_gives_a_report_and_then_kills_unless_it_is_ignored() {
    let scratch = Scratch::new().with("t.pl", "move(N, M) :- ( N = 0 -> write(begun), nl ; sleep(0.01) ), M is N + 1.");
    let run = |prepare: &[&str], limit: &str| {
        let mut command = Command::new("env");
        command.args(prepare).args([BINARY, "t.pl", "path", "0", "a", "--max-expanded", limit]);
        let (mut child, messages) = started(command.current_dir(scratch.folder()));
        interrupt(&child);
        (std::io::read_to_string(messages).unwrap(), child.wait().unwrap())
    };
    let (report, status) = run(&["--default-signal=INT"], "6000");
    assert!(report.contains("interrupted") && status.signal() == Some(SIGINT), "{status}: {report}");
    assert_eq!(run(&["--ignore-signal=INT"], "50").1.code(), Some(3));
}

#[test]
fn a_reader_that_leaves_early_does_not_turn_a_failure_into_a_success() {
    let good = "1\t64\n".repeat(3000);
    let transcript = "?- X = 1.\nX = 1.\n".repeat(10_000) + "?- X = 1.\nX = 2.\n";
    let scratch = Scratch::new().with("first.tsv", format!("1\t99\n{good}")).with("last.tsv", format!("{good}1\t(\n"));
    let scratch = scratch.with("t.txt", transcript).with("t.pl", "move(N, M) :- M = N + 1.");
    for (arguments, code) in [
        (&["knight8x8", "path", "--batch", "first.tsv"][..], 2),
        (&["knight8x8", "path", "--batch", "last.tsv"], 2),
        (&["replay", "t.txt", "--check"], 3),
        (&["t.pl", "check", "0"], 1),
        (&["knight8x8", "mark", "t.pl"], 3),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = command(arguments);
        let status = command.current_dir(scratch.folder()).stdout(writer).stderr(Stdio::null()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments:?}");
    }
}

#[test]
fn help_that_cannot_be_written_is_an_error() {
    for flag in ["--help", "--version"] {
        shell(&Scratch::new(), &format!("\"$0\" {flag} > /dev/full")).exits(2).complains("cannot write");
    }
}

#[test]
fn escapes_in_names_and_batches_do_not_reach_the_terminal() {
    let name = "\x1b[2J.pl";
    let scratch = Scratch::new().with(name, "move(a, Lonely).").with("\x1b.tsv", "\x1b[2J\t\u{9b}15\n");
    for arguments in [
        &[name, "check", "a"][..],
        &["\x1b[2J.p", "path"],
        &["knight8x8", "path", "--batch", "\x1b.tsv"],
        &["roads", "path", "--dot", "\x1b/x.dot"],
        &["roads", "compare", "--heuristic", name],
        &["replay", name],
        &["knight", "transform", name],
    ] {
        let run = scratch.run(arguments);
        assert!(run.code != 0 && !format!("{}{}", run.stdout, run.stderr).contains(['\x1b', '\u{9b}']), "{run:?}");
    }
}
