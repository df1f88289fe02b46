//! Running the command, and scratch folders for its files.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_kdsearch");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The values of `--tier` that must give the same results.
pub const TIERS: &[&str] = if cfg!(feature = "native") { &["engine", "native"] } else { &["engine"] };

/// What a finished process left.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, part: &str) -> Self {
        assert!(self.stdout.contains(part), "stdout lacks {part:?}:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(self, part: &str) -> Self {
        assert!(self.stderr.contains(part), "stderr lacks {part:?}:\n{}", self.stderr);
        self
    }

    /// All of stdout, as one JSON value.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// Lets the processes that are started from now on get Ctrl-C. Those of a background job would inherit that it is
/// ignored, and a search that a test interrupts would never end. A handler is not inherited.
#[cfg(unix)]
pub fn stop_ignoring_ctrl_c() {
    static HANDLED: std::sync::Once = std::sync::Once::new();
    HANDLED.call_once(|| {
        let always = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    });
}

/// The command, set to run from the project's root without colour.
pub fn command(arguments: &[&str]) -> Command {
    #[cfg(unix)]
    stop_ignoring_ctrl_c();
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(ROOT).env_remove("CLICOLOR_FORCE");
    command
}

/// Runs the command from the project's root, with empty input.
#[track_caller]
pub fn kdsearch(arguments: &[&str]) -> Run {
    finish(&mut command(arguments), "")
}

/// Runs any process to its end. A panic or death by a signal fails the test.
#[track_caller]
pub fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The process may end without reading it all.
        scope.spawn(move || stdin.write_all(input.as_bytes()).ok());
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(!stderr.contains("panicked"), "{command:?}: {stderr}");
    let code = output.status.code().unwrap_or_else(|| panic!("{command:?}: {}: {stderr}", output.status));
    Run { code, stdout, stderr }
}

/// Whether SWI-Prolog can be run, for live comparisons.
pub fn has_swipl() -> bool {
    Command::new("swipl").arg("--version").output().is_ok()
}

/// A folder that is removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Adds a file.
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the command in this folder, with empty input.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Run {
        finish(command(arguments).current_dir(self.folder()), "")
    }
}
