//! The prompt, typed at through a real pseudo-terminal.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use pty_process::blocking::{Command, Pty};

use crate::support::{BINARY, Scratch, stop_ignoring_ctrl_c};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(30);
const RULES: &str = "move(1, 2).\nmove(1, 3).\nmove(1, 4).\nmove(4, 5).\nloop :- write(looping), nl, repeat, fail.\n";

struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    received: Receiver<Vec<u8>>,
    /// All that the terminal was sent, as `script` records it.
    screen: Vec<u8>,
    /// How much of that has been waited for.
    seen: usize,
}

impl Terminal {
    /// Waits for the first prompt.
    fn start(scratch: &Scratch, arguments: &[&str]) -> Self {
        let mut terminal = Self::run(scratch, arguments);
        terminal.sees("?- ");
        terminal
    }

    fn run(scratch: &Scratch, arguments: &[&str]) -> Self {
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        stop_ignoring_ctrl_c();
        let command = Command::new(BINARY).args(arguments).current_dir(scratch.folder());
        let child = command.env("TERM", "xterm").env("XDG_STATE_HOME", scratch.folder()).spawn(other_end).unwrap();
        let (pty, (sender, received)) = (Arc::new(pty), channel());
        let reader = Arc::clone(&pty);
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = (&*reader).read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        Self { pty, child, received, screen: Vec::new(), seen: 0 }
    }

    fn types(&mut self, keys: &str) -> &mut Self {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        loop {
            if let Some(offset) = self.screen[self.seen..].windows(text.len()).position(|part| part == text.as_bytes())
            {
                self.seen += offset + text.len();
                return self;
            }
            let Ok(bytes) = self.received.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in {:?}", String::from_utf8_lossy(&self.screen[self.seen..]));
            };
            self.screen.extend(bytes);
        }
    }

    /// Waits for a result and the next prompt.
    #[track_caller]
    fn gets(&mut self, result: &str) -> &mut Self {
        self.sees(result).sees("?- ")
    }

    /// Waits for the end of an answer that may have another.
    #[track_caller]
    fn is_asked(&mut self, answer: &str) -> &mut Self {
        self.sees(&format!("{answer} "))
    }

    fn exit_code(&mut self) -> Option<i32> {
        while let Ok(bytes) = self.received.recv_timeout(PATIENCE) {
            self.screen.extend(bytes);
        }
        self.child.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_session_is_recorded_and_replays_both_ways() {
    let scratch = Scratch::new().with("t.pl", RULES);
    let mut terminal = Terminal::start(&scratch, &["t.pl", "--transcript", "own.txt"]);
    terminal.types("move(1, X).\r").is_asked("X = 2").types(";").is_asked("X = 3").types("\r").gets("X = 3 .");
    terminal.types("mvoe\x7f\x7f\x7fove(4,\r").sees("|    ").types("Y).\r").gets("Y = 5.");
    terminal
        .types("write('Name? '), read(N).\r")
        .sees("\nName? ")
        .sees("Name? ")
        .types("knight.\r")
        .gets("N = knight.");
    terminal.types("nope.\r").gets("nope/0");
    terminal.types("loop.\r").sees("looping").types("\x03").gets("interrupted");
    let long = "a".repeat(100);
    terminal.types(&format!("atom_length({long}, L).\r")).gets("L = 100.");
    terminal
        .types("between(60, 70, N), numlist(1, N, L).\r")
        .is_asked("60]")
        .types(";")
        .is_asked("61]")
        .types("x")
        .sees("?- ");
    assert_eq!(terminal.types("halt.\r").exit_code(), Some(0));

    let recorded = scratch.read("own.txt");
    assert!(recorded.starts_with("$ kdsearch t.pl\n") && !recorded.contains('\x1b'), "{recorded}");
    for part in
        ["?- move(1, X).\nX = 2 ;\nX = 3 .\n", "?- move(4,\n|    Y).\nY = 5.\n", "\nName? knight.\nN = knight.\n"]
    {
        assert!(recorded.contains(part), "{recorded}");
    }
    let scratch = scratch.with("screen.txt", &terminal.screen);
    for arguments in [&["replay", "own.txt", "--check"][..], &["t.pl", "replay", "screen.txt", "--check"]] {
        scratch.run(arguments).exits(0).prints("6 as recorded, 0 different, 1 not checked");
    }
}

#[test]
fn names_complete_and_history_outlives_the_session() {
    let scratch = Scratch::new().with("t.pl", format!("{RULES}distinctive(7).\n"));
    let mut terminal = Terminal::start(&scratch, &["t.pl"]);
    terminal.types("distincti\t(X).\r").gets("X = 7.");
    terminal.types("half a query\r").sees("|    ").types("\x03").sees("?- ");
    terminal.types("\x1b[A\r").gets("X = 7.");
    assert_eq!(terminal.types("\x04").exit_code(), Some(0));
    Terminal::start(&scratch, &["t.pl"]).types("\x1b[A\r").gets("X = 7.");
}

#[test]
fn make_loads_a_file_that_was_repaired() {
    let scratch = Scratch::new().with("t.pl", "p(1).\nq(2.\n");
    let mut terminal = Terminal::start(&scratch, &["t.pl"]);
    terminal.types("p(X).\r").gets("X = 1.");
    std::fs::write(scratch.path("t.pl"), "p(1).\nq(22).\n").unwrap();
    terminal.types("make.\r").gets("true.").types("q(X).\r").gets("X = 22.");
}

#[test]
fn keys_that_are_typed_ahead_are_kept() {
    let scratch = Scratch::new().with("t.pl", RULES);
    let mut terminal = Terminal::start(&scratch, &["t.pl"]);
    terminal.types("move(1, X).\r;;move(4, Y). move(5, _).\rhalt.\r").sees("X = 4.").sees("Y = 5.").sees("false.");
    assert_eq!(terminal.exit_code(), Some(0));
}

#[test]
fn ctrl_c_stops_a_search_and_keeps_the_prompt() {
    let scratch = Scratch::new().with("t.pl", "move(N, M) :- ( N = 0 -> write(begun), nl ; true ), M is N + 1.");
    let mut terminal = Terminal::start(&scratch, &["t.pl"]);
    terminal.types("catch(path(0, -1), _, true).\r").sees("begun").types("\x03").gets("interrupted");
    terminal.types("path(1, 3, P).\r").gets("P = [1,2,3].");
}

#[test]
fn a_long_search_shows_its_progress_until_ctrl_c() {
    let scratch = Scratch::new().with("t.pl", "move(N, M) :- forall(between(1, 9000, _), true), M is N + 1.");
    let mut terminal = Terminal::run(&scratch, &["t.pl", "path", "0", "-1", "--tier", "engine"]);
    terminal.sees(" expanded (").sees("cost >= ").types("\x03").sees("interrupted").sees("no path costs less than");
    assert_eq!((terminal.exit_code(), terminal.child.wait().unwrap().signal()), (None, Some(2)));
}

#[test]
fn a_key_that_sends_no_utf_8_costs_only_its_line() {
    let scratch = Scratch::new();
    let mut terminal = Terminal::start(&scratch, &[]);
    (&*terminal.pty).write_all(b"caf\xe9 ").unwrap();
    terminal.gets("UTF-8").types("X is 6 * 7.\r").gets("X = 42.");
}

#[test]
fn the_debugger_creeps_skips_leaps_and_aborts() {
    let rules = "e(a, b). e(a, c). ok(c).\np(Y, N) :- e(a, Y), ok(Y), N is 1 + 2.\nq :- p(_, _), p(_, _).\n";
    let scratch = Scratch::new().with("t.pl", rules);
    let mut terminal = Terminal::start(&scratch, &["t.pl", "--transcript", "own.txt"]);
    let steps = [
        ("Call: (1) q", "?"),
        ("Call: (1) q", "\r"),
        ("Call: (2) p(_", "s"),
        ("Exit: (2) p(c, 3)", " "),
        ("Call: (2) p(_", "l"),
        ("Call: (3) ok(b)", "c"),
        ("Fail: (3) ok(b)", "c"),
        ("Redo: (3) e(a, _", "l"),
        ("Call: (3) ok(c)", "s"),
        ("Exit: (3) ok(c)", "c"),
        ("is 1+2", "a"),
    ];
    terminal.types("spy(ok/1), trace.\r").gets("true.").types("q.\r");
    for (port, key) in steps {
        terminal.sees(port).sees(" ? ").types(key).sees("\n");
    }
    terminal.gets("interrupted").types("ok(X).\r").sees("Call: (1) ok(_").sees(" ? ").types("n").gets("X = c.");
    terminal.types("q.\r").gets("true.").types("halt.\r");
    assert_eq!(terminal.exit_code(), Some(0));
    let transcript = std::fs::read_to_string(scratch.folder().join("own.txt")).unwrap();
    assert!(transcript.contains("   Exit: (2) p(c, 3) ? creep\n   Call: (2) p(_"), "{transcript}");
    assert_eq!(transcript.matches(" ? ").count(), steps.len() + 1, "{transcript}");
}
